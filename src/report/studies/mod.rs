//! The questions that the page puts to each study's rows.

pub mod contention;
pub mod events;
pub mod hashing;
pub mod latency;
pub mod memory;
pub mod replay;
pub mod workloads;

use super::cells::{By, Cell, Cells};

const FASTEST: [&str; 2] = ["Fastest", "Slowest"];
const LEAST: [&str; 2] = ["Least", "Most"];
const DECADE: By = By::X("names, up to");
const NAMES: By = By::X("distinct names");

impl Cells<'_> {
    /// The contenders that threads can share, which are the ones that an answer compares.
    fn rivals(&self) -> Self {
        self.contenders().contestants(|who| who.concurrent)
    }

    fn on_fewest_threads(&self) -> Self {
        self.threads(self.thread_counts().first().copied().unwrap_or(1))
    }

    fn on_most_threads(&self) -> Self {
        self.threads(self.thread_counts().pop().unwrap_or(1))
    }

    /// The same cells with x raised to a power of ten, since a dense sweep would drown its table.
    fn by_decade(&self) -> Self {
        let raised = |x: f64| 10f64.powf(x.log10().ceil());
        self.with(self.iter().map(|cell| Cell { x: cell.x.map(raised), ..cell.clone() }))
    }

    /// `2 threads`, for cells that share a thread count.
    fn threads_in_words(&self) -> String {
        self.label(By::Threads, 0).text
    }

    /// `sentence` about each group, after the group's name: `First pass: …`.
    fn each(&self, by: By, sentence: impl Fn(&Self) -> String) -> String {
        let about = |(_, group): &(String, Self)| {
            let name = group.label(by, 0).text;
            format!("{} — {}", name.trim_end_matches(", ns"), sentence(group))
        };
        self.groups(by).iter().map(about).collect::<Vec<_>>().join("\n")
    }
}
