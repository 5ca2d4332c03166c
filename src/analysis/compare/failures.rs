//! The contestants that worked in one run and fail in the next.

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
    /// None for the conformance suite, and where there are no rows.
    pub experiment: Option<&'a str>,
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

    let timed = |cells: &Cells<'a>| -> HashSet<_> {
        cells
            .iter()
            .filter(|cell| cell.is(PASSES))
            .map(|cell| (cell.contestant, cell.threads))
            .collect()
    };
    let (was_timed, is_timed) = (timed(before), timed(after));
    let is_missing = |who: &ContestantInfo| {
        // A plan of another version, or one that the user narrowed, may leave anyone out.
        let is_expected = new.info.contestant(&who.name).is_some()
            || (matches!(who.origin, Origin::Ours | Origin::Custom)
                && who.role == Role::Contender
                && new.info.plan.named_contestants.is_empty()
                && (old.info.format_version, old.info.plan.kind)
                    == (new.info.format_version, new.info.plan.kind));
        let lacks = |(_, threads): &(&str, usize)| {
            was_timed.contains(&(&who.name, *threads)) && !is_timed.contains(&(&who.name, *threads))
        };
        is_expected && !new.info.interrupted && is_timed.iter().any(lacks)
    };

    let broken = |was: Option<&'a ContestantInfo>| {
        let name = was.map_or("", |was| &was.name);
        let now = new.info.contestant(name);
        let is_excused = now.is_some_and(|who| is_unchanged(who, &old.info));
        let broken = |status, experiment, workload: &'a str, note| {
            let workload = (!workload.is_empty()).then_some(workload);
            Some(Broken { contestant: name, status, experiment, workload, note, is_excused })
        };
        if let Some(failure) = now.and_then(|who| who.conformance_failure.as_ref()) {
            broken(Some(failure.status), None, "", &*failure.note)
        } else if let Some(row) = new_faults.iter().find(|row| row.strategy == name) {
            broken(Some(row.status), Some(&*row.experiment), &row.workload, &row.note)
        } else if let Some(cell) = stopped.iter().find(|cell| cell.contestant == name) {
            broken(Some(cell.status), Some(cell.experiment.key), cell.workload, cell.note)
        } else {
            was.filter(|was| is_missing(was)).and(broken(None, None, "", ""))
        }
    };
    let conforming = old.info.contestants.iter().filter(|was| was.conformance_failure.is_none());
    // The last stands for the experiments in which no contestant takes part.
    conforming.map(Some).chain([None]).filter_map(broken).collect()
}
