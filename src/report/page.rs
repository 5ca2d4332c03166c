//! Lays the figures out as one self-contained page, and draws their charts.

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::output::{CHARTS, File, PAGE};
use super::packed::{pack, pack_columns};
use super::standings::{Standings, single_threaded};
use super::views::{self, Menu, Views};
use super::{Findings, appendix, overview, workloads};
use crate::chart::{Figure, Question, Rendered, Section, labels};
use crate::printable::printable;
use crate::results::Run;
use crate::studies::Study;

/// One run's answer to one question.
struct Exhibit {
    figure: Figure,
    /// The run's name, if there are several.
    run: String,
    /// The name of the chart's files, without an extension.
    stem: String,
    /// Where it was measured.
    source: String,
    drawn: Option<Rendered>,
}

impl Exhibit {
    /// The answer of each of `runs` that has one.
    fn of_each(runs: &[Findings], question: impl Fn(&Findings) -> Option<Figure>) -> Vec<Self> {
        let answer = |(run, number): (&Findings, usize)| {
            let figure = question(run)?;
            let prefix = if run.name.is_empty() { String::new() } else { format!("run-{number}-") };
            let (stem, source) = (prefix + figure.id, appendix::source(run.cells.info));
            Some(Self { figure, run: run.name.clone(), stem, source, drawn: None })
        };
        runs.iter().zip(1..).filter_map(answer).collect()
    }

    fn draw(&mut self, is_open: bool) -> Result<()> {
        let Figure { chart, question, .. } = &self.figure;
        self.drawn =
            chart.as_ref().map(|it| it.render(question, &self.source, is_open)).transpose()?;
        Ok(())
    }

    /// What the signs in the answer and in its chart mean.
    fn signs(&self, drawn: &Rendered) -> String {
        labels::explain_signs([&*self.figure.answer, &drawn.panels])
    }

    fn into_files(self) -> impl Iterator<Item = File> {
        let files =
            self.drawn.into_iter().flat_map(|it| [("svg", it.svg.into_bytes()), ("png", it.png)]);
        files.map(move |(extension, contents)| {
            (format!("{CHARTS}/{}.{extension}", self.stem), contents)
        })
    }
}

/// A section, and for each of its questions the answer of each run that has one.
struct Part {
    id: &'static str,
    section: Section,
    /// Whether the first question is shown unfolded.
    is_open: bool,
    questions: Vec<Vec<Exhibit>>,
}

impl Part {
    fn of(id: &'static str, section: Section, is_open: bool, runs: &[Findings]) -> Self {
        let answers = |question: &Question| Exhibit::of_each(runs, |run| question(&run.cells));
        let questions = section.questions.par_iter().map(answers).filter(|it| !it.is_empty());
        Self { id, section, is_open, questions: questions.collect() }
    }

    /// The charts of the ranking.
    fn overview(runs: &[Findings]) -> Self {
        let together = overview::side_by_side(runs).map(|figure| {
            let sources = runs
                .iter()
                .map(|run| format!("{}: {}", run.name, appendix::source(run.cells.info)));
            let (stem, source) = (figure.id.to_owned(), sources.collect::<Vec<_>>().join(" "));
            Exhibit { figure, run: String::new(), stem, source, drawn: None }
        });
        let questions = [
            Vec::from_iter(together),
            Exhibit::of_each(runs, overview::speed_against_memory),
            Exhibit::of_each(runs, overview::ranking),
        ];
        let questions = questions.into_iter().filter(|it| !it.is_empty()).collect();
        Self { id: "overview", section: overview::SECTION, is_open: true, questions }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    runs: &'a [Findings<'a>],
    menus: &'a [Menu; 4],
    /// For each run, its first screens and its rows.
    screens: Vec<(Views, String)>,
    parts: &'a [Part],
}

impl Page<'_> {
    fn contestants(&self) -> Vec<&str> {
        let all = self.runs.iter().flat_map(|run| &run.cells.info.contestants);
        let mut names: Vec<_> = all.map(|who| &*who.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The run's `results.csv`, so that the page can be sent alone.
fn packed_rows(run: &Findings) -> Result<String> {
    Ok(pack_columns(&String::from_utf8(Run::rows_file(run.folder)?)?))
}

fn parts(runs: &[Findings], studies: &[Study]) -> Result<Vec<Part>> {
    let studies = studies.iter().map(|study| (study.name, study.figures, true));
    let appendices =
        [("workloads", workloads::SECTION, false), ("contestants", appendix::SECTION, false)];
    let sections: Vec<_> = studies.chain(appendices).collect();
    let mut parts = vec![Part::overview(runs)];
    parts.par_extend(
        sections.into_par_iter().map(|(id, section, is_open)| Part::of(id, section, is_open, runs)),
    );
    parts.retain(|part| !part.questions.is_empty());
    let questions = parts.iter_mut().flat_map(|part| part.questions.iter_mut().enumerate());
    let exhibits =
        questions.flat_map(|(index, all)| all.iter_mut().map(move |it| (it, index == 0)));
    exhibits.par_bridge().try_for_each(|(exhibit, is_first)| exhibit.draw(is_first))?;
    Ok(parts)
}

/// The page and its charts.
pub(super) fn files(runs: &[Findings], studies: &[Study]) -> Result<Vec<File>> {
    let menus = views::menus(runs);
    let screen = |run| Ok((Views::of(run, &menus)?, packed_rows(run)?));
    let (screens, parts) =
        rayon::join(|| runs.par_iter().map(screen).collect::<Result<_>>(), || parts(runs, studies));
    let parts = parts?;
    let html = Page { runs, menus: &menus, screens: screens?, parts: &parts }.render()?;
    let exhibits = parts.into_iter().flat_map(|part| part.questions).flatten();
    Ok(exhibits
        .flat_map(Exhibit::into_files)
        .chain([(PAGE.to_owned(), html.into_bytes())])
        .collect())
}
