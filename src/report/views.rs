//! The first screen for every workload, thread count and pattern that a reader can choose. They
//! are all worked out here, so that the page's script only switches between them.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use anyhow::Result;
use askama::Template;
use foldhash::HashMap;
use rayon::prelude::*;

use super::Findings;
use super::advice::{Advice, if_freeing};
use super::packed::pack;
use super::standings::Standings;
use crate::analysis::ranking::Ranking;
use crate::analysis::recommendation::Recommendation;
use crate::analysis::{By, Criteria};
use crate::chart::text::list;
use crate::printable::printable;
use crate::results::Pattern;

#[derive(Template)]
#[template(path = "view.html")]
struct View {
    advice: Advice,
    standings: Standings,
    /// The winner if names must be freed, until the reader makes a choice.
    if_freeing: Option<String>,
}

/// Without `--must-free`, and with it.
const FREEING: [&str; 2] = ["may stay", "must be freed"];

/// One of the page's menus.
pub(super) struct Menu {
    /// Its name in the URL.
    pub key: &'static str,
    pub label: &'static str,
    /// What is judged by until the reader chooses.
    pub unchosen: String,
    pub values: Vec<String>,
}

/// The menus of workloads, thread counts and patterns, with every value that any run timed, and of
/// whether names must be freed.
pub(super) fn menus(runs: &[Findings]) -> [Menu; 4] {
    let menu = |key, label, by: By, asked: Vec<String>| {
        let mut values = Vec::new();
        for run in runs {
            let groups = run.evidence.passes.and(&run.evidence.releases).groups(by);
            let keys = groups.iter().filter_map(|group| Some(by.key(group.first()?)));
            let new: Vec<_> = keys.filter(|key| !key.is_empty() && !values.contains(key)).collect();
            values.extend(new);
        }
        Menu {
            key,
            label,
            unchosen: if asked.is_empty() { "all".to_owned() } else { list(asked) },
            values,
        }
    };
    let Criteria { workloads, for_threads, patterns, must_free, .. } = runs[0].criteria;
    [
        menu("workload", "Workload", By::Workload, workloads.clone()),
        menu(
            "threads",
            "Threads",
            By::Threads,
            for_threads.iter().map(NonZeroUsize::to_string).collect(),
        ),
        menu(
            "pattern",
            "Call pattern",
            By::Variant,
            patterns.iter().map(|it| it.variant().key.to_owned()).collect(),
        ),
        Menu {
            key: "unused",
            label: "Unused names",
            unchosen: FREEING[usize::from(*must_free)].to_owned(),
            values: vec![FREEING[usize::from(!must_free)].to_owned()],
        },
    ]
}

/// One run's first screens.
pub(super) struct Views {
    /// The HTML of the one that is shown until the reader chooses.
    pub first: String,
    /// The packed JSON of `[lines, views]`: the distinct lines of HTML, and for each choice the
    /// indexes of its lines. A choice is the position in each menu, where 0 is unchosen: `2,0,1,0`.
    pub packed: String,
}

impl Views {
    pub fn of(
        run: &Findings,
        menus @ [workloads, threads, patterns, _]: &[Menu; 4],
    ) -> Result<Self> {
        let choices = menus.iter().enumerate().fold(vec![[0; 4]], |choices, (index, menu)| {
            let with = |mut choice: [usize; 4], position| {
                choice[index] = position;
                choice
            };
            let each = |choice| (0..=menu.values.len()).map(move |position| with(choice, position));
            choices.into_iter().flat_map(each).collect()
        });
        let render = |choice @ [workload, count, pattern, freeing]: [usize; 4]| {
            let chosen =
                |menu: &Menu, position: usize| Some(menu.values[position.checked_sub(1)?].clone());
            let asked = run.criteria.clone();
            let pattern = chosen(patterns, pattern).and_then(|key| Pattern::from_key(&key));
            let criteria = Criteria {
                workloads: chosen(workloads, workload).map_or(asked.workloads, |label| vec![label]),
                for_threads: chosen(threads, count)
                    .and_then(|it| it.parse().ok())
                    .or(asked.for_threads),
                patterns: pattern.map_or(asked.patterns, |pattern| vec![pattern]),
                must_free: asked.must_free != (freeing == 1),
                ..asked
            };
            let ranking = Ranking::of(&run.evidence, &criteria);
            let advice = Advice::of(
                &Recommendation::of(&run.evidence, &ranking, &criteria),
                &ranking,
                &criteria,
            );
            let if_freeing =
                run.if_freeing.as_ref().filter(|_| choice == [0; 4]).and_then(if_freeing);
            let html =
                View { advice, standings: Standings::of(&ranking, run.cells.info), if_freeing }
                    .render()?;
            Ok((choice.map(|position| position.to_string()).join(","), html))
        };
        let views: BTreeMap<_, _> = choices.into_par_iter().map(render).collect::<Result<_>>()?;

        // Views have most of their lines in common.
        let (mut lines, mut indexes) = (Vec::new(), HashMap::default());
        let mut index = |line| {
            *indexes.entry(line).or_insert_with(|| {
                lines.push(line);
                lines.len() - 1
            })
        };
        let indexed: BTreeMap<_, Vec<_>> = views
            .iter()
            .map(|(choice, html)| (choice, html.lines().map(&mut index).collect()))
            .collect();
        let packed = pack(&serde_json::to_string(&(lines, indexed))?);
        Ok(Self { first: views["0,0,0,0"].clone(), packed })
    }
}
