//! The contestants that worked in one run and fail in the next.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use super::is_unchanged;
use crate::analysis::{Cell, Cells};
use crate::results::judged::PASSES;
use crate::results::{ContestantInfo, Origin, Role, Row, Run, Status};

#[derive(Serialize)]
pub struct Broken<'a> {
    pub contestant: &'a str,
    /// None if it has no rows where it should have some.
    pub status: Option<Status>,
    /// None for the conformance suite, and if it has no rows at all.
    pub experiment: Option<&'a str>,
    /// The thread count at which the experiment lacks its rows.
    pub threads: Option<usize>,
    pub workload: Option<&'a str>,
    pub note: &'a str,
    /// It is somebody else's table at the same version, so this is no regression.
    pub is_excused: bool,
}

/// Each run comes with its cells of the workloads that both have.
pub(super) fn between<'a>(
    (old, before): (&'a Run, &Cells<'a>),
    (new, after): (&'a Run, &Cells<'a>),
) -> Vec<Broken<'a>> {
    let is_fault = |row: &&Row| matches!(row.status, Status::Wrong | Status::Crashed);
    let fault = |row: &'a Row| (&row.strategy, &row.study, &row.experiment, row.status);
    let old_faults: HashSet<_> = old.rows.iter().filter(is_fault).map(fault).collect();
    let new_faults =
        new.rows.iter().filter(is_fault).filter(|row| !old_faults.contains(&fault(row)));
    let new_faults: Vec<_> = new_faults.collect();

    // A series that fails has no x, so a job is known by everything else.
    let job = |cell: &Cell<'a>| {
        let measured = (cell.experiment.study, cell.experiment.key, cell.metric.key);
        (cell.contestant, measured, cell.workload, cell.variant, cell.threads)
    };
    let old_failures: HashSet<_> =
        before.iter().filter(|cell| cell.rounds.is_empty()).map(job).collect();
    let worked: HashSet<_> =
        before.iter().map(job).filter(|job| !old_failures.contains(job)).collect();
    // Bytes become unsupported when the harness finds that it cannot see them.
    let stopped = after.filter(|cell| {
        let is_refused = cell.status == Status::Unsupported && cell.metric.unit.is_time();
        (is_refused || cell.status == Status::TimedOut) && worked.contains(&job(cell))
    });

    let measured = |cells: &Cells<'a>| {
        let mut contestants = BTreeMap::<_, HashSet<_>>::new();
        for cell in cells.iter() {
            let place = (cell.experiment.study, cell.experiment.key, cell.threads);
            contestants.entry(place).or_default().insert(cell.contestant);
        }
        contestants
    };
    let (was_measured, is_measured) = (measured(before), measured(after));
    let (old_plan, new_plan) = (&old.info.plan, &new.info.plan);
    let plans_agree =
        (old.info.format_version, old_plan.kind) == (new.info.format_version, new_plan.kind);
    // The first experiment and thread count that still has rows, but no longer those of `who`.
    let first_missing = |who: &ContestantInfo| {
        // A plan of another version, or one that the user narrowed, may leave anyone out.
        let is_expected = new.info.contestant(&who.name).is_some()
            || (matches!(who.origin, Origin::Ours | Origin::Custom)
                && who.role == Role::Contender
                && new_plan.named_contestants.is_empty()
                && plans_agree);
        // Outside the passes, who takes part depends on the release and on the whole field.
        let is_entered_alike = plans_agree
            && old.info.build.version == new.info.build.version
            && old_plan.named_contestants == new_plan.named_contestants
            && new.info.contestants.iter().all(|it| old.info.contestant(&it.name).is_some())
            && old_plan.sweeps == new_plan.sweeps;
        let mut lacking = is_measured.iter().filter(|&(place, now)| {
            ((place.0, place.1) == (PASSES.study, PASSES.key) || is_entered_alike)
                && was_measured.get(place).is_some_and(|then| then.contains(&*who.name))
                && !now.contains(&*who.name)
        });
        lacking.next().map(|(place, _)| *place).filter(|_| is_expected && !new.info.interrupted)
    };

    let broken = |was: Option<&'a ContestantInfo>| {
        let name = was.map_or("", |was| &was.name);
        let now = new.info.contestant(name);
        let is_excused = now.is_some_and(|who| is_unchanged(who, &old.info));
        let broken = |status, experiment, workload: &'a str, note| {
            let workload = (!workload.is_empty()).then_some(workload);
            Some(Broken {
                contestant: name,
                status,
                experiment,
                threads: None,
                workload,
                note,
                is_excused,
            })
        };
        if let Some(failure) = now.and_then(|who| who.conformance_failure.as_ref()) {
            broken(Some(failure.status), None, "", &*failure.note)
        } else if let Some(row) = new_faults.iter().find(|row| row.strategy == name) {
            broken(Some(row.status), Some(&*row.experiment), &row.workload, &row.note)
        } else if let Some(cell) = stopped.iter().find(|cell| cell.contestant == name) {
            broken(Some(cell.status), Some(cell.experiment.key), cell.workload, cell.note)
        } else {
            let (_, experiment, threads) = first_missing(was?)?;
            let has_rows = new.rows.iter().any(|row| row.strategy == name);
            let missing = broken(None, has_rows.then_some(experiment), "", "")?;
            Some(Broken { threads: has_rows.then_some(threads), ..missing })
        }
    };
    let conforming = old.info.contestants.iter().filter(|was| was.conformance_failure.is_none());
    // The last stands for the experiments in which no contestant takes part.
    conforming.map(Some).chain([None]).filter_map(broken).collect()
}
