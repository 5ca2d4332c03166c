//! The recommendation in words, for the page and the terminal alike.

use super::standings::{bytes_kind, of_users, pause_at, threads, workloads};
use crate::analysis::Criteria;
use crate::analysis::ranking::{Basis, Entry, Ranking};
use crate::analysis::recommendation::{Doubt, Margin, Objection, Recommendation, Worth};
use crate::chart::text::{self, count, duration, interval, list, number, times};
use crate::chart::{Table, say};
use crate::results::ContestantInfo;

pub(super) struct Advice {
    /// Reasons to trust it less, which come first.
    pub doubts: Vec<String>,
    /// `Use x`, or that nothing can be recommended.
    pub verdict: String,
    /// What was required, and the winner's figures and ties.
    pub grounds: Vec<String>,
    /// The winner's lead in each pattern.
    pub margins: Table,
    /// What the choice is worth, and what an adopter would not expect.
    pub consequences: Vec<String>,
    /// The command that adds the winner to a project.
    pub dependency: Option<String>,
    /// The code that uses it.
    pub adoption: Vec<String>,
    /// Each faster contestant, and what rules it out.
    pub ruled_out: Vec<(String, String)>,
}

impl Advice {
    pub fn of(found: &Recommendation, ranking: &Ranking, criteria: &Criteria) -> Self {
        let winner = found.winner.and_then(|name| ranking.entry(name));
        let verdict = match winner {
            Some(Entry { name, who, .. }) if who.is_default => {
                format!("Use {name} (DefaultInterner)")
            }
            Some(Entry { name, .. }) => format!("Use {name}"),
            None if ranking.placed().next().is_none() => "No recommendation".to_owned(),
            None => "No contestant meets the constraints".to_owned(),
        };
        let grounds = [
            requirements(criteria),
            ranking.placed().next().is_none().then(|| nothing_ranked(ranking).to_owned()),
            winner.map(|winner| figures(winner, ranking)),
            winner.and_then(|it| {
                Some(format!("Its longest pause was {}.", pause_at(it.longest_pause?)))
            }),
            (!found.tied_with.is_empty())
                .then(|| format!("It is tied with {}.", list(&found.tied_with))),
            found.runner_up.as_ref().map(|lead| {
                let time = |entry: Option<&Entry>| entry?.time_ns;
                let times_of_both = time(winner).zip(time(ranking.entry(lead.over)));
                let overlap = times_of_both.is_some_and(|(own, other)| own.ties(other));
                let next = if found.tied_with.is_empty() {
                    "the next best"
                } else {
                    "the best of the rest"
                };
                let doubt = if overlap { ", though noise could explain that" } else { "" };
                format!(
                    "It is {} as fast as {next}, {}{doubt}.",
                    times(lead.ratio.value),
                    lead.over
                )
            }),
            winner
                .filter(|_| found.tied_with.is_empty() && found.runner_up.is_none())
                .map(|_| "No other contestant qualifies.".to_owned()),
        ];
        let consequences = [
            found
                .worth
                .as_ref()
                .zip(winner)
                .map(|(it, winner)| worth(it, winner.name, &workloads(ranking))),
            // Without code to adopt, its name alone would not say what to use.
            winner
                .filter(|it| it.who.adoption.is_empty() && !it.who.summary.is_empty())
                .map(|it| format!("The design of {}: {}.", it.name, it.who.summary)),
            winner.and_then(|winner| limits(winner.who, criteria)),
        ];
        let ruled_out = found.ruled_out.iter().map(|it| {
            let objections: Vec<_> =
                it.objections.iter().map(|it| objection(it, ranking)).collect();
            (it.name.to_owned(), objections.join("; "))
        });
        let mut adoption = winner.iter().flat_map(|it| it.who.adoption.lines()).peekable();
        let dependency = adoption.next_if(|line| line.starts_with("// cargo add"));
        Self {
            doubts: found.doubts.iter().map(|it| doubt(it, ranking)).collect(),
            verdict,
            grounds: grounds.into_iter().flatten().collect(),
            margins: margins(&found.margins, ranking),
            consequences: consequences
                .into_iter()
                .flatten()
                .chain(of_users(ranking).map(|(_, sentence)| sentence))
                .collect(),
            dependency: dependency.map(|comment| comment.trim_start_matches("// ").to_owned()),
            adoption: adoption.map(str::to_owned).collect(),
            ruled_out: ruled_out.collect(),
        }
    }
}

fn nothing_ranked(ranking: &Ranking) -> &'static str {
    match (ranking.workloads.is_empty(), ranking.basis) {
        (false, _) => "No contestant finished every case.",
        (true, Basis::Passes) => {
            "No contestant that threads can share was timed with this choice of workload and pattern."
        }
        (true, Basis::Releases) => {
            "Freeing is judged on workloads that release names, and none of the chosen ones was measured \
             that way. Choose another, or run the lifetimes study on a trace with releases or on your input \
             with --window."
        }
    }
}

fn requirements(criteria: &Criteria) -> Option<String> {
    let required = [
        criteria.max_bytes_per_name.map(|most| format!("at most {} bytes per name", number(most))),
        criteria.max_pause_ns.map(|most| format!("no pause over {}", duration(most))),
        criteria
            .frame_budget_ns
            .map(|most| format!("1,000 calls in a row within {}", duration(most))),
        criteria.max_names.map(|most| format!("a table of up to {}", count(most.get(), "name"))),
        criteria.must_free.then(|| "frees unused names".to_owned()),
        criteria.must_ignore_case.then(|| "ignores case".to_owned()),
    ];
    let required: Vec<_> = required.into_iter().flatten().collect();
    (!required.is_empty()).then(|| format!("Required: {}.", required.join("; ")))
}

fn figures(winner: &Entry, ranking: &Ranking) -> String {
    let verb = if ranking.added_time { "adds" } else { "takes" };
    let figures = [
        winner.time_ns.map(|time| format!("{verb} {} per operation", duration(time.value))),
        winner.bytes_per_name.map(|bytes| {
            format!("holds {} bytes per name ({})", number(bytes.value), bytes_kind(ranking))
        }),
        winner.held_bytes.map(|bytes| format!("holds up to {} at once", text::bytes(bytes.value))),
    ];
    format!("It {}.", list(figures.into_iter().flatten()))
}

fn margins(margins: &[Margin], ranking: &Ranking) -> Table {
    let has_portable = margins.iter().any(|margin| margin.portable_ratio.is_some());
    let leads = ["lead over it", "without AVX-512"];
    let mut table =
        Table::new(&["call pattern", "fastest rival"], &leads[..=usize::from(has_portable)]);
    for Margin { pattern, lead, portable_ratio } in margins {
        let overall = match ranking.patterns[..] {
            [] => "freeing names",
            [only] => only.variant().label,
            _ => "all",
        };
        let words =
            [pattern.map_or(overall, |it| it.variant().label), lead.over].map(str::to_owned);
        let portable =
            has_portable.then(|| portable_ratio.map(|it| times(it.value)).unwrap_or_default());
        table.push(words.into_iter().chain([interval(lead.ratio, times)]).chain(portable));
    }
    table
}

/// The recommendation under `--must-free`, in brief.
pub(super) fn if_freeing(found: &Recommendation) -> Option<String> {
    let winner = found.winner?;
    let lead = found.margins.first().map(|Margin { lead, .. }| {
        format!(
            " It is {} as fast as {}, the fastest rival that frees them.",
            times(lead.ratio.value),
            lead.over
        )
    });
    let worth =
        found.worth.as_ref().map(|it| worth(it, winner, "the workloads that release names"));
    let sentences = format!(
        "If unused names must be freed, use {winner}.{} {}",
        lead.unwrap_or_default(),
        worth.unwrap_or_default()
    );
    Some(sentences.trim_end().to_owned())
}

fn worth(worth: &Worth, winner: &str, workloads: &str) -> String {
    let others =
        worth.others.iter().map(|it| format!("{} more with {}", duration(it.extra_ns), it.name));
    format!(
        "Interning {workloads} once ({} on {}) costs {}.",
        count(worth.operations, "operation"),
        count(worth.threads, "thread"),
        list([format!("{} with {winner}", duration(worth.winner_ns))].into_iter().chain(others))
    )
}

/// What an adopter of `who` would not expect of an interner.
fn limits(who: &ContestantInfo, criteria: &Criteria) -> Option<String> {
    let abilities = who.abilities;
    let longest = abilities.max_name_bytes.filter(|most| *most < 1 << 16);
    let limits = [
        (!who.concurrent).then(|| "cannot be shared between threads".to_owned()),
        (criteria.must_free && !abilities.frees_unused).then(|| {
            "frees names only when the program tells it which symbols are still in use".to_owned()
        }),
        abilities.process_wide.then(|| "is one table for the whole process".to_owned()),
        (!abilities.find).then(|| "cannot look a name up without adding it".to_owned()),
        (!abilities.live_resolve).then(|| "resolves symbols only after it is frozen".to_owned()),
        longest.map(|most| format!("may refuse names over {}", count(most, "byte"))),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("{} {}.", who.name, list(limits)))
}

fn objection(objection: &Objection, ranking: &Ranking) -> String {
    match *objection {
        Objection::TooLarge { bytes_per_name } => {
            format!("up to {} bytes per name ({})", number(bytes_per_name), bytes_kind(ranking))
        }
        Objection::MemoryUnknown => "its memory was not measured".to_owned(),
        Objection::PauseTooLong(pause) => format!("a pause of {}", pause_at(pause)),
        Objection::OverFrameBudget(batch) => format!("1,000 calls took {}", pause_at(batch)),
        Objection::PausesUnknown { names_reached: 0 } => "its pauses were not measured".to_owned(),
        Objection::PausesUnknown { names_reached } => {
            format!("its pauses were measured only up to {}", count(names_reached, "name"))
        }
        Objection::KeepsNames => "does not free names".to_owned(),
        Objection::HeedsCase => "does not ignore case".to_owned(),
        Objection::IgnoresCase => {
            "ignores case, and you did not ask for --must-ignore-case".to_owned()
        }
        Objection::MergedSpellings => "gave one symbol to different names".to_owned(),
        Objection::KnownFault { fault } => format!("has a known fault ({fault})"),
        Objection::Unranked(gap) => say::gap(gap),
    }
}

fn doubt(doubt: &Doubt, ranking: &Ranking) -> String {
    match *doubt {
        Doubt::Busy => "Provisional: the machine was busy with other work. Run again when it is idle.".to_owned(),
        Doubt::Unoptimised => "Provisional: an unoptimised build was timed. Build with --release.".to_owned(),
        Doubt::Interrupted => "Provisional: the run was interrupted.".to_owned(),
        Doubt::Quick => "Provisional: this was a quick run. Run without --quick before deciding.".to_owned(),
        Doubt::RawTimes => "The loop was not timed without an interner, so times include the work around the calls.".to_owned(),
        Doubt::ThreadsNotMeasured { asked } => {
            format!("Nothing was timed on {}, so this rests on {}.", count(asked, "thread"), threads(ranking))
        }
        Doubt::Oversubscribed { cores } => {
            format!("Some timings used more threads than the machine's {}.", count(cores, "core"))
        }
        Doubt::PausesOnlyUpTo { names } => {
            format!("Pauses were measured only up to {}; a larger table may pause for longer.", count(names, "name"))
        }
        Doubt::WinnerFailed { status, experiment } => {
            format!("The winner {} in the {experiment} experiment.", say::status(status))
        }
    }
}
