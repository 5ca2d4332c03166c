//! A run from its plan to its saved rows: list the jobs, check, measure, save.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::contestants::Contestant;
use crate::measure::allocator;
use crate::printable::notify;
use crate::process::interrupt::Interrupted;
use crate::process::{cores, host};
use crate::results::{Origin, PlanInfo, Row, Run, RunInfo, RunWriter, Status};
use crate::studies::{Jobs, Plan, Schedule, Study};

/// Where a run is saved.
#[derive(Debug)]
pub(crate) enum Destination {
    /// A folder that was found to be unused.
    Folder(PathBuf),
    /// A new folder in `reports/`, whose name begins with this word and the time.
    Dated(&'static str),
}

impl Destination {
    /// The folder that the user gave, if it is free, or else a dated one.
    pub fn new(out: Option<&Path>, word: &'static str) -> Result<Self> {
        out.map_or(Ok(Self::Dated(word)), |out| RunWriter::unused_folder(out).map(Self::Folder))
    }

    fn claim(self) -> Result<PathBuf> {
        let word = match self {
            Self::Folder(folder) => return Ok(folder),
            Self::Dated(word) => word,
        };
        let stem = format!("reports/{word}-{}", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S"));
        fs::create_dir_all("reports")
            .context("cannot write to \"reports\"; give --out a folder")?;
        let (mut folder, mut number) = (stem.clone(), 1);
        // Of two runs that start in one second, only one can make the folder.
        while let Err(error) = fs::create_dir(&folder) {
            ensure!(
                error.kind() == ErrorKind::AlreadyExists,
                "cannot write to {folder:?}: {error}"
            );
            number += 1;
            folder = format!("{stem}-{number}");
        }
        Ok(folder.into())
    }
}

/// Runs those of `studies` that `plan` names, and hands the folder of the saved rows to `report`.
/// After Ctrl-C it does so with the rows so far.
pub(crate) fn run(
    plan: Plan<'_>,
    studies: &[Study],
    destination: Destination,
    report: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let mut listed = Vec::new();
    for study in
        studies.iter().filter(|study| plan.info.studies.iter().any(|name| name == study.name))
    {
        let mut jobs = Jobs::default();
        (study.jobs)(&plan, &mut jobs)?;
        listed.extend((!jobs.list.is_empty()).then_some((study.name, jobs)));
    }
    ensure!(
        !listed.is_empty(),
        "these studies have nothing to measure with these options; `internlab list` says what each needs"
    );

    let (started, folder) = (Instant::now(), destination.claim()?);
    let mut writer = RunWriter::create(&folder, describe(&plan, &listed))?;
    let outcome = measure(&plan, &listed, &mut writer);
    writer.info_mut().seconds = started.elapsed().as_secs_f64();
    let saved = writer.finish(outcome.is_err());
    drop((listed, plan));

    let run = match (outcome, saved) {
        (Ok(()), saved) => saved?,
        (Err(error), Ok(run)) if error.is::<Interrupted>() && !run.rows.is_empty() => {
            notify(format_args!(
                "Interrupted. The {} rows so far are saved in {folder:?}.",
                run.rows.len()
            ));
            let _ = report(&folder).map_err(|error| notify(format_args!("{error:#}")));
            return Err(error);
        }
        (Err(error), _) => return Err(error),
    };
    let reported = report(&folder);
    ensure!(
        measured_anything(&run),
        "every measurement of the workloads failed; the rows in {folder:?} say why"
    );
    reported
}

/// Whether a contestant gave a value on a workload. Where none was asked to, its other rows decide,
/// and in a run that has only controls, theirs.
fn measured_anything(run: &Run) -> bool {
    let weight = |row: &Row| {
        let who = run.info.contestant(&row.strategy);
        who.filter(|who| who.origin != Origin::Control).map(|_| !row.workload.is_empty())
    };
    let greatest = run.rows.iter().map(weight).max();
    run.rows.iter().any(|row| row.status == Status::Ok && Some(weight(row)) == greatest)
}

fn describe(plan: &Plan<'_>, listed: &[(&str, Jobs)]) -> RunInfo {
    let contestants: Vec<_> = plan.contestants.iter().map(|c| c.info().clone()).collect();
    let hashers: Vec<_> = plan.roster.hashers().iter().map(|h| h.info.clone()).collect();
    let crates =
        contestants.iter().map(|c| &c.crate_name).chain(hashers.iter().map(|h| &h.crate_name));
    let allocator = if allocator::is_installed() { "system" } else { "the program's own choice" };
    RunInfo {
        started: format!("{:.0}", jiff::Timestamp::now()),
        pinned: cores::can_pin(),
        seed: plan.seed,
        plan: PlanInfo {
            studies: listed.iter().map(|&(study, _)| study.to_owned()).collect(),
            ..plan.info.clone()
        },
        machine: host::machine(),
        build: host::build(crates.flatten(), allocator),
        workloads: plan
            .inputs
            .iter()
            .map(|input| &input.info)
            .chain(listed.iter().flat_map(|(_, jobs)| &jobs.described))
            .cloned()
            .collect(),
        contestants,
        hashers,
        ..RunInfo::default()
    }
}

fn measure(plan: &Plan<'_>, listed: &[(&'static str, Jobs)], writer: &mut RunWriter) -> Result<()> {
    let mut schedule = Schedule::new(listed.iter().map(|(_, jobs)| jobs), plan.seed);
    schedule.keep_private(&plan.inputs);
    if !host::is_optimized() {
        notify("This is a debug build, whose timings mean little; build with --release.");
    }
    let has_jobs =
        |contestant: &&Contestant| listed.iter().any(|(_, jobs)| jobs.involve(contestant));
    let entered: Vec<_> = plan.contestants.iter().copied().filter(has_jobs).collect();
    let (contestants, workloads, time) =
        (entered.len(), plan.inputs.len(), schedule.time_in_all(entered.len()));
    notify(format_args!(
        "Contestants: {contestants}. Workloads: {workloads}. This will take about {time}."
    ));

    for (name, failure) in schedule.admit(&entered, plan.seed)? {
        let described = writer.info_mut().contestants.iter_mut().find(|info| info.name == *name);
        described.expect("it is in the plan").conformance_failure = Some(failure.clone());
    }
    let outcome = listed
        .iter()
        .try_for_each(|(study, jobs)| schedule.run(study, jobs, &mut |rows| writer.append(rows)));
    let info = writer.info_mut();
    (info.busy, info.repeated_rounds) = (schedule.was_busy(), schedule.repeated_rounds());
    outcome
}
