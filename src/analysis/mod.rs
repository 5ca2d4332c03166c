//! What follows from a run's rows, as data. It knows no colour, sentence or terminal.

pub mod stats;
