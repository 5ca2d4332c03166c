//! `report`, its recommendation and `compare`, on made-up results whose right answers are known.

#[cfg(unix)]
mod browser;
mod compare;
mod page;
mod recommendation;
mod sample;
mod scorecard;
