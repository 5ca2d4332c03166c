//! A study from outside the crate, with a chart: what does a longer name cost?
//!
//! ```text
//! cargo run --release --example study -- run --quick --studies name-length
//! ```

use internlab::analysis::{By, Cells};
use internlab::chart::{Figure, Section, Table, plot, say};
use internlab::measure::{Call, Measurement};
use internlab::results::metrics::PASS_METRICS;
use internlab::results::{Dimension, Experiment};
use internlab::studies::{Case, Jobs, Plan, Study, Tasks};
use internlab::workload::synthetic::{Length, Synthetic, Uniform};

const STUDY: Study = Study {
    name: "name-length",
    about: "time against the length of the names",
    experiments: &[TIME],
    jobs,
    tasks: Tasks::NONE,
    figures: Section {
        title: "Name length",
        introduction: "Both passes over names that all have one length.",
        questions: &[time_by_length],
    },
};

const TIME: &Experiment = &Experiment::new("name-length", "time", "Both passes at each length.")
    .x(Dimension::logarithmic("bytes per name"))
    .metrics(PASS_METRICS);

fn jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> anyhow::Result<()> {
    for bytes in [8, 16, 32, 64, 128] {
        let names = Uniform { names: 2_000, ops: 50_000, length: Length::Fixed(bytes) };
        let names = jobs.prepare(&names.generate(plan.seed)?)?;
        let case = Case::of(TIME).at(bytes as f64);
        for contestant in plan.contenders() {
            let job = jobs.measure(&case, contestant, &names, Measurement::Passes(Call::LOOP));
            job.rounds(plan.rounds(5));
        }
    }
    Ok(())
}

fn time_by_length(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(TIME).measured()?;
    Some(Figure {
        id: "name-length-time",
        question: "What does a longer name cost?",
        answer: say::extremes(&cells, By::Contestant, say::FASTEST),
        chart: Some(plot::panels(&cells, By::Metric, |pass| {
            plot::lines(pass, By::Contestant, By::X)
        })),
        table: Table::of(&cells, &[By::Contestant, By::X]),
    })
}

fn main() -> std::process::ExitCode {
    let mut registry = internlab::Registry::builtin();
    registry.study(STUDY);
    internlab::cli::main(&registry)
}
