//! `report`, its recommendation and `compare`, on made-up results whose right answers are known.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod chromium;
mod compare;
mod page;
mod recommendation;
mod sample;
mod scorecard;
