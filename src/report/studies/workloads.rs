//! What each workload is like, and who wins on it.

use super::FASTEST;
use crate::analysis::stats::Estimate;
use crate::chart::palette::BLUE;
use crate::chart::tags::Tags;
use crate::chart::text::{duration, number, percent};
use crate::chart::{Axis, Chart, Label, Lines, Panel, Series};
use crate::report::cells::{By, Cells};
use crate::report::section::{Figure, Section};
use crate::report::table::Table;
use crate::results::WorkloadInfo;
use crate::workload::Profile;

pub const SECTION: Section = Section {
    id: "workloads",
    title: "Workloads",
    introduction: "The names that were replayed, and who wins on them.",
    questions: &[vocabulary],
};

/// One workload's profile, for the page.
pub struct Card {
    pub label: String,
    pub tags: Tags,
    pub facts: Vec<(&'static str, String)>,
}

fn tags(workload: &WorkloadInfo) -> Tags {
    Tags { workload: Some(workload.label.clone()), ..Tags::default() }
}

pub fn cards(run: &Cells) -> Vec<Card> {
    let passes = run.passes().rivals();
    let card = |workload: &WorkloadInfo| {
        let Profile { lengths, .. } = &workload.profile;
        let profile = &workload.profile;
        let whole = |count: usize| number(count as f64);
        let hottest = profile.hottest.iter().take(5).map(|hot| {
            format!("{} ({})", hot.name, percent(hot.operations as f64 / profile.operations as f64))
        });
        let timings = passes.filter(|cell| cell.workload == workload.label).measured();
        let facts = [
            ("operations", Some(whole(profile.operations))),
            ("cut from", workload.cut_from.map(whole)),
            ("finds", (profile.finds > 0).then(|| whole(profile.finds))),
            ("resolves", (profile.resolves > 0).then(|| whole(profile.resolves))),
            ("threads", profile.threads.map(whole)),
            (
                "distinct",
                Some(format!(
                    "{} names, {} bytes",
                    whole(profile.distinct),
                    whole(profile.distinct_bytes)
                )),
            ),
            (
                "length",
                Some(format!(
                    "mean {}, median {}, p99 {}, longest {}",
                    number(lengths.mean),
                    lengths.median,
                    lengths.p99,
                    lengths.max
                )),
            ),
            ("skew", Some(format!("{:.2}", profile.skew))),
            ("numbered", Some(percent(profile.numbered_share))),
            ("non-ASCII", Some(percent(profile.non_ascii_share))),
            ("equal but for case", Some(percent(profile.case_variant_share))),
            ("hottest", Some(hottest.collect::<Vec<_>>().join(", "))),
            ("result", timings.map(|cells| cells.scores(By::Strategy).summary(FASTEST, duration))),
        ];
        let facts = facts.into_iter().filter_map(|(name, fact)| Some((name, fact?)));
        Card { label: workload.label.clone(), tags: tags(workload), facts: facts.collect() }
    };
    run.info.workloads.iter().map(card).collect()
}

fn vocabulary(run: &Cells) -> Option<Figure> {
    let mut workloads: Vec<_> =
        run.info.workloads.iter().filter(|workload| workload.profile.operations > 0).collect();
    let new_share = |workload: &WorkloadInfo| {
        workload.profile.distinct as f64 / workload.profile.operations as f64
    };
    let mut table = Table::new(
        &["workload", "digest"],
        &["operations", "distinct names", "new names", "mean bytes", "skew"],
    );
    let mut panels = Vec::new();
    for &workload in &workloads {
        let profile = &workload.profile;
        let sizes = [profile.operations, profile.distinct].map(|size| number(size as f64));
        let rest = [
            percent(new_share(workload)),
            number(profile.lengths.mean),
            format!("{:.2}", profile.skew),
        ];
        table.push(
            tags(workload),
            [workload.label.clone(), workload.digest.clone()].into_iter().chain(sizes).chain(rest),
        );
        let points = profile
            .growth
            .iter()
            .map(|point| (point.operations as f64, Estimate::exact(point.distinct as f64)));
        let series = Series { label: Label::new("", BLUE), points: points.collect() };
        let lines = Lines::new(Axis::log("operations"), Axis::log("distinct names"), vec![series]);
        panels.push(Panel { tags: tags(workload), ..Panel::new(&workload.label, lines) });
    }
    workloads.sort_by(|one, other| new_share(one).total_cmp(&new_share(other)));
    let [fewest, most] = [workloads.first()?, workloads.last()?].map(|workload| {
        format!("{} of operations in {}", percent(new_share(workload)), workload.label)
    });
    Some(Figure {
        id: "workloads-vocabulary",
        question: "How often is a name new?",
        answer: if workloads.len() == 1 {
            format!("In {most}.")
        } else {
            format!("From {fewest} to {most}.")
        },
        chart: Some(Chart::new(panels)),
        table,
    })
}
