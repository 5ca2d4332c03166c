//! The `contention` study.

use anyhow::Result;

use crate::measure::{Calling, Entrant, Prepared, Probe, host};
use crate::registry::Contestant;
use crate::results::catalog::{experiment, study::CONTENTION, variant};
use crate::results::{Origin, PlanKind, Row};
use crate::studies::plan::doublings_to;
use crate::studies::{Agenda, Plan};
use crate::workload::Workload;
use crate::workload::limits::MAX_THREADS;
use crate::workload::synthetic::{Mixed, Overlap, Synthetic, Uniform, Zipf};

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    let field = Field::of(plan);
    let most_threads = *plan.threads.last().expect("a plan has threads");

    let mut counts = plan.threads.clone();
    if !plan.named_threads {
        counts.extend(doublings_to((2 * host::cores()).min(plan.kind.pick(16, 16, MAX_THREADS))));
    }
    counts.sort_unstable();
    counts.dedup();
    for input in plan.inputs.iter().take(plan.kind.pick(1, 2, usize::MAX)) {
        for &threads in &counts {
            let row = input.row(CONTENTION, experiment::SCALING, threads);
            field.measure(&row, &input.sample, plan.kind.pick(3, 5, 10), agenda);
        }
        let mut ends = vec![plan.threads[0], most_threads];
        ends.dedup();
        for threads in ends {
            for contestant in plan.on_threads(threads).filter(|c| c.counting.is_some()) {
                let row = input.row(CONTENTION, experiment::EVENTS, threads);
                let job = agenda.measure(&row, contestant, &input.sample, Probe::Events, 1);
                job.on_twin(Entrant::Counting);
            }
        }
    }

    for (experiment, x, workload) in sweeps(plan.sweeps(), most_threads, plan.seed)? {
        let row = Row { threads: most_threads, ..Row::new(CONTENTION, experiment).at(x) };
        let workload = agenda.prepare(&workload)?;
        field.measure(&row, &workload, plan.sweeps().pick(2, 3, 6), agenda);
    }
    Ok(())
}

/// Each point of each sweep, with its workload.
fn sweeps(kind: PlanKind, threads: usize, seed: u64) -> Result<Vec<(&'static str, f64, Workload)>> {
    let ops = kind.pick(100_000, 200_000, 1_000_000);
    let values =
        |quick: &'static [f64], default, full| kind.pick(quick, default, full).iter().copied();
    let mut points = Vec::new();
    for skew in values(
        &[0.0, 1.0, 2.0],
        &[0.0, 0.5, 1.0, 1.5, 2.0],
        &[0.0, 0.4, 0.8, 1.0, 1.2, 1.6, 2.0, 3.0],
    ) {
        let workload = Zipf { names: ops / 10, skew, ops, ..Zipf::default() };
        points.push((experiment::SKEW, skew, workload.generate(seed)?));
    }
    for hot in values(
        &[2.0, 32.0, 512.0],
        &[2.0, 8.0, 64.0, 512.0, 4096.0],
        &[2.0, 4.0, 8.0, 16.0, 64.0, 256.0, 1024.0, 4096.0],
    ) {
        let workload = Uniform { names: hot as usize, ops, ..Uniform::default() };
        points.push((experiment::HOT_NAMES, hot, workload.generate(seed)?));
    }
    for common in values(&[0.0, 0.5, 1.0], &[0.0, 0.5, 1.0], &[0.0, 0.25, 0.5, 0.75, 1.0]) {
        let workload = Overlap { threads, common, names: ops / 20, ops, ..Overlap::default() };
        points.push((experiment::OVERLAP, common, workload.generate(seed)?));
    }
    for new in values(
        &[0.0, 0.25, 1.0],
        &[0.0, 0.1, 0.25, 0.5, 1.0],
        &[0.0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 1.0],
    ) {
        points.push((
            experiment::NEW_NAMES,
            new,
            Mixed { new, ops, ..Mixed::default() }.generate(seed)?,
        ));
    }
    Ok(points)
}

/// Who takes part in the sweeps.
struct Field<'r> {
    shared: Vec<&'r Contestant>,
    /// These give each thread a table of its own.
    ceilings: Vec<&'r Contestant>,
}

impl<'r> Field<'r> {
    /// Everyone if there is time; or else `DefaultInterner`, and the first of each other origin,
    /// family and way with case.
    fn of(plan: &Plan<'r>) -> Self {
        let mut field: Vec<_> = plan.contenders().collect();
        if plan.kind != PlanKind::Full && !plan.named_contestants {
            field.sort_by_key(|contestant| !contestant.info().is_default);
            let mut seen = std::collections::HashSet::new();
            field.retain(|contestant| {
                let info = contestant.info();
                seen.insert((info.origin, info.family, info.abilities.ignores_case))
                    || info.origin == Origin::Custom
            });
        }
        let is_ceiling = |c: &&Contestant| {
            let info = c.info();
            (info.is_default || !info.concurrent) && !info.abilities.process_wide
        };
        let ceilings = field.iter().copied().filter(is_ceiling).collect();
        field.retain(|contestant| contestant.info().concurrent);
        Self { shared: field, ceilings }
    }

    fn measure(&self, row: &Row, workload: &Prepared, rounds: u32, agenda: &mut Agenda) {
        for contestant in &self.shared {
            agenda.measure(row, contestant, workload, Probe::Passes(Calling::Local), rounds);
        }
        let row = &Row { variant: variant::UNSHARED.into(), ..row.clone() };
        for contestant in &self.ceilings {
            agenda.measure(row, contestant, workload, Probe::Unshared, rounds);
        }
    }
}
