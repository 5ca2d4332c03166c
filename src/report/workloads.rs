//! What each workload is like.

use crate::analysis::{Cells, Estimate};
use crate::chart::tags::Tags;
use crate::chart::text::{count, number, percent};
use crate::chart::{Axis, Chart, Figure, Label, Lines, Panel, Section, Series, Table};
use crate::results::WorkloadInfo;

pub(super) const SECTION: Section = Section {
    title: "Workloads",
    introduction: "A workload is a sequence of operations on names, recorded from real input or generated.",
    questions: &[profiles, commonest, vocabulary],
};

fn tags(workload: &WorkloadInfo) -> Tags {
    Tags { workload: Some(workload.label.clone()), ..Tags::default() }
}

fn profiles(run: &Cells) -> Option<Figure> {
    let numbers = [
        "operations",
        "operations in the whole input",
        "finds",
        "resolves",
        "releases",
        "recorded threads",
        "distinct names",
        "most in use at once",
        "mean length, bytes",
        "longest, bytes",
        "skew",
        "numbered",
        "non-ASCII",
        "differ only in case",
    ];
    let mut table = Table::new(&["workload"], &numbers);
    for workload @ WorkloadInfo { profile, .. } in &run.info.workloads {
        let sizes = [
            profile.operations,
            workload.cut_from.unwrap_or(profile.operations),
            profile.finds,
            profile.resolves,
            profile.releases,
            profile.threads.unwrap_or(1),
            profile.distinct,
            profile.peak_live.unwrap_or(profile.distinct),
        ];
        let numbers = sizes.map(|size| size as f64).into_iter().chain([
            profile.lengths.mean,
            profile.lengths.max as f64,
            profile.skew,
        ]);
        let shares = [profile.numbered_share, profile.non_ascii_share, profile.case_variant_share];
        table.push_tagged(
            tags(workload),
            [workload.label.clone()]
                .into_iter()
                .chain(numbers.map(number))
                .chain(shares.map(percent)),
        );
    }
    let answer = format!(
        "The run has {}. Skew is the exponent of the nearest Zipf law: 0 if all names are equally common, and \
         about 1 in source code. A numbered name ends like Actor_12. Most operations intern a name; a find looks one up \
         without adding it, a resolve gets a symbol's text back, and a release gives up a name.",
        count(table.rows.len(), "workload")
    );
    let question = "What are the workloads like?";
    (!table.rows.is_empty()).then_some(Figure {
        id: "workloads-profiles",
        question,
        answer,
        chart: None,
        table,
    })
}

fn commonest(run: &Cells) -> Option<Figure> {
    let mut table =
        Table::new(&["workload", "commonest names, with their share of the operations"], &[]);
    for workload @ WorkloadInfo { profile, .. } in &run.info.workloads {
        let names = profile.hottest.iter().take(5);
        let names: Vec<_> = names
            .map(|hot| {
                format!(
                    "{} ({})",
                    hot.name,
                    percent(hot.operations as f64 / profile.operations as f64)
                )
            })
            .collect();
        let names = if names.is_empty() { "withheld".to_owned() } else { names.join(", ") };
        table.push_tagged(tags(workload), [workload.label.clone(), names]);
    }
    let answer =
        "Names from your own input are withheld unless the run was made with --show-names."
            .to_owned();
    let question = "Which names are commonest?";
    (!table.rows.is_empty()).then_some(Figure {
        id: "workloads-commonest",
        question,
        answer,
        chart: None,
        table,
    })
}

fn vocabulary(run: &Cells) -> Option<Figure> {
    let mut workloads: Vec<_> =
        run.info.workloads.iter().filter(|it| it.profile.operations > 0).collect();
    let new_share = |it: &WorkloadInfo| it.profile.distinct as f64 / it.profile.operations as f64;
    let mut table = Table::new(&["workload", "digest"], &["operations with a new name"]);
    let mut panels = Vec::new();
    for workload @ WorkloadInfo { label, digest, profile, .. } in &workloads {
        table.push_tagged(
            tags(workload),
            [label.clone(), digest.clone(), percent(new_share(workload))],
        );
        let points = profile
            .growth
            .iter()
            .map(|it| (it.operations as f64, Estimate::exact(it.distinct as f64)));
        let series = Series { label: Label::plain(""), points: points.collect() };
        let mut panel = Panel::new(
            label,
            Lines::new(Axis::log("operations"), Axis::log("distinct names"), vec![series]),
        );
        panel.tags = tags(workload);
        panels.push(panel);
    }
    workloads.sort_by(|one, other| new_share(one).total_cmp(&new_share(other)));
    let [fewest, most] = [workloads.first()?, workloads.last()?].map(|workload| {
        format!("{} of the operations of {}", percent(new_share(workload)), workload.label)
    });
    Some(Figure {
        id: "workloads-vocabulary",
        question: "How often is a name new?",
        answer: if workloads.len() == 1 {
            format!("In {most}.")
        } else {
            format!("The share that brings a new name ranges from {fewest} to {most}.")
        },
        chart: Some(Chart::new(panels)),
        table,
    })
}
