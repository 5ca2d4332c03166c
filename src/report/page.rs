//! Lays the figures out as one self-contained page, and draws their charts.

use std::collections::BTreeSet;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::output::{CHARTS, File, PAGE};
use super::section::Figure;
use super::studies::workloads::{self, Card};
use super::{Findings, SECTIONS, Section, appendix, labels, overview};
use crate::chart::Rendered;
use crate::chart::palette::hex;
use crate::printable::printable;

/// A figure of one run, on its way to the page.
struct Exhibit {
    figure: Figure,
    /// The run's name, if there are several.
    run: String,
    /// The path of the chart's files, without an extension.
    stem: String,
    source: String,
    drawn: Option<Rendered>,
}

impl Exhibit {
    fn new(mut figure: Figure, run: &Findings, number: usize) -> Self {
        figure.chart = figure.chart.map(|chart| labels::explain(chart, run.cells.info));
        let prefix = if run.name.is_empty() { String::new() } else { format!("run-{number}-") };
        let provisional = if run.cells.info.is_provisional() { " Provisional." } else { "" };
        Self {
            stem: format!("{CHARTS}/{prefix}{}", figure.id),
            source: format!("internlab on {}.{provisional}", appendix::machine(run.cells.info)),
            figure,
            run: run.name.clone(),
            drawn: None,
        }
    }

    fn draw(&mut self) -> Result<()> {
        let drawn = self
            .figure
            .chart
            .as_ref()
            .map(|chart| chart.render(self.figure.question, &self.source));
        self.drawn = drawn.transpose()?;
        Ok(())
    }

    fn take_files(&mut self) -> Vec<File> {
        let files = |drawn: Rendered| [("svg", drawn.svg.into_bytes()), ("png", drawn.png)];
        self.drawn
            .take()
            .into_iter()
            .flat_map(files)
            .map(|(extension, contents)| (format!("{}.{extension}", self.stem), contents))
            .collect()
    }
}

/// A section, and for each of its questions the answer of each run that has one.
struct Part {
    section: &'static Section,
    cards: Vec<(String, Card)>,
    questions: Vec<Vec<Exhibit>>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    runs: &'a [Findings<'a>],
    /// The first screen's figures, for each run.
    overviews: Vec<Vec<Exhibit>>,
    together: Option<Exhibit>,
    parts: Vec<Part>,
}

impl Page<'_> {
    /// Each filter's tag, its name, and the values that it offers.
    fn filters(&self) -> [(&str, &str, Vec<String>); 3] {
        let cells = || self.runs.iter().flat_map(|run| run.cells.iter());
        let names = |names: BTreeSet<&str>| {
            names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
        };
        let threads: BTreeSet<_> = cells().map(|cell| cell.threads).collect();
        let contestants = self.runs.iter().flat_map(|run| &run.cells.info.contestants);
        [
            ("w", "Workload", names(cells().map(|cell| cell.workload).collect())),
            ("t", "Threads", threads.iter().map(usize::to_string).collect()),
            ("s", "Contestant", names(contestants.map(|who| who.name.as_str()).collect())),
        ]
    }

    fn exhibits(&mut self) -> impl Iterator<Item = &mut Exhibit> {
        let in_parts = self.parts.iter_mut().flat_map(|part| &mut part.questions);
        self.overviews.iter_mut().chain(in_parts).flatten().chain(&mut self.together)
    }
}

fn part(section: &'static Section, runs: &[Findings]) -> Part {
    let answers = |question: &super::section::Question| -> Vec<_> {
        runs.iter()
            .zip(1..)
            .filter_map(|(run, number)| Some(Exhibit::new(question(&run.cells)?, run, number)))
            .collect()
    };
    let opens_workloads = runs.iter().filter(|_| section.id == workloads::SECTION.id);
    Part {
        section,
        cards: opens_workloads
            .flat_map(|run| {
                workloads::cards(&run.cells).into_iter().map(|card| (run.name.clone(), card))
            })
            .collect(),
        questions: section
            .questions
            .par_iter()
            .map(answers)
            .filter(|answers| !answers.is_empty())
            .collect(),
    }
}

/// The page and its charts.
pub fn files(runs: &[Findings]) -> Result<Vec<File>> {
    let overview = |(run, number): (&Findings, usize)| {
        let figures =
            [overview::ranking(&run.ranking), overview::speed_against_memory(&run.ranking)];
        figures.into_iter().flatten().map(|figure| Exhibit::new(figure, run, number)).collect()
    };
    let rankings: Vec<_> = runs.iter().map(|run| (run.name.as_str(), &run.ranking)).collect();
    let together = overview::side_by_side(&rankings).map(|figure| {
        let sources =
            runs.iter().map(|run| format!("{}: {}.", run.name, appendix::machine(run.cells.info)));
        let (stem, source) =
            (format!("{CHARTS}/{}", figure.id), sources.collect::<Vec<_>>().join(" "));
        Exhibit { stem, source, run: String::new(), ..Exhibit::new(figure, &runs[0], 1) }
    });
    let mut page = Page {
        runs,
        overviews: runs.iter().zip(1..).map(overview).collect(),
        together,
        parts: SECTIONS
            .par_iter()
            .map(|section| part(section, runs))
            .filter(|part| !part.questions.is_empty())
            .collect(),
    };
    page.exhibits().par_bridge().try_for_each(Exhibit::draw)?;
    let html = page.render()?;
    let mut files: Vec<_> = page.exhibits().flat_map(Exhibit::take_files).collect();
    files.push((PAGE.to_owned(), html.into_bytes()));
    Ok(files)
}
