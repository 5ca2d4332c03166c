//! Runs jobs one at a time, their rounds interleaved in shuffled order.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::round::Reply;
use super::{Input, Job, Jobs};
use crate::contestants::{self, Contestant};
use crate::measure::{Reading, Size};
use crate::printable::{notify, printable};
use crate::process::host;
use crate::process::load::Load;
use crate::results::{Failure, Row, Status};
use crate::workload::synthetic::Random;

/// How often a disturbed round is measured again.
const MOST_REPEATS: usize = 3;
/// The share of a run's work that may go to such repeats, and the time that even a short run may.
const REPEAT_BUDGET: f64 = 0.2;
const LEAST_REPEAT_BUDGET: Duration = Duration::from_secs(5);
/// The machine was busy if more than this share of the rounds stayed disturbed,
const BUSY_ROUNDS: f64 = 0.05;
/// or if other programs had more than this share of its cores during a study.
const BUSY_LOAD: f64 = 0.25;

/// Saved in place of a cause that may quote a name: a wrong answer, a panic, an exception.
const WITHHELD: &str = "the cause may quote a private name, and is saved only with --show-names";

/// The state of a run's measuring: its progress, and who has failed.
pub(crate) struct Schedule {
    random: Random,
    /// Counts expected microseconds. It is drawn only between measurements.
    bar: ProgressBar,
    started: Instant,
    /// Contestants that are not to be timed at all.
    barred: Vec<(String, Failure)>,
    /// The row and the size of each job that ran out of time.
    time_outs: Vec<(Row, Size)>,
    /// The labels of the workloads whose names must not be saved.
    private: Vec<String>,
    /// Each contestant and kind of failure whose withheld cause has been printed.
    explained: foldhash::HashSet<(String, Status)>,
    noise: Noise,
    /// Runs one round; a field so that tests need no process.
    attempt: fn(&Job) -> Result<Result<Reply, Failure>>,
}

/// What other programs have done to a run.
#[derive(Default)]
struct Noise {
    rounds: u32,
    /// Rounds that were discarded, and measured again.
    repeated: u32,
    /// The expected time of those.
    repeated_time: Duration,
    /// Disturbed rounds that had to be kept.
    kept: u32,
    /// The greatest share of the cores that other programs had during a study.
    worst_load: f64,
}

impl Schedule {
    pub fn new<'a>(studies: impl IntoIterator<Item = &'a Jobs>, seed: u64) -> Self {
        let jobs = studies.into_iter().flat_map(|jobs| &jobs.list);
        let total: Duration = jobs.map(|job| job.expected_time() * job.rounds).sum();
        let style = ProgressStyle::with_template("{prefix:10} {wide_bar} {percent:>3}% {msg:18}");
        Self {
            random: Random::seed_from_u64(seed),
            bar: ProgressBar::new(total.as_micros() as u64)
                .with_style(style.expect("a valid template")),
            started: Instant::now(),
            barred: Vec::new(),
            time_outs: Vec::new(),
            private: Vec::new(),
            explained: foldhash::HashSet::default(),
            noise: Noise::default(),
            attempt: Job::attempt,
        }
    }

    /// Keeps the names of those of `inputs` that are private out of the rows.
    pub fn keep_private(&mut self, inputs: &[Input]) {
        let private = inputs.iter().filter(|input| input.is_private);
        self.private = private.map(|input| input.info.label.clone()).collect();
    }

    /// About how long it will take to check so many `contestants`, and then to run every job.
    pub fn time_in_all(&self, contestants: usize) -> HumanDuration {
        let per_check = Duration::from_millis(if host::is_optimized() { 100 } else { 700 });
        HumanDuration(self.time_left().0 + per_check * contestants as u32)
    }

    /// About how long the jobs still to run will take.
    fn time_left(&self) -> HumanDuration {
        // Until there is a pace to go by, the expectation itself counts as a few seconds of it.
        const PRIOR_MICROS: f64 = 3e6;
        let done = self.bar.position() as f64;
        let pace =
            (self.started.elapsed().as_micros() as f64 + PRIOR_MICROS) / (done + PRIOR_MICROS);
        let left = self.bar.length().unwrap_or(0) as f64 - done;
        HumanDuration(Duration::from_micros((left * pace) as u64).max(Duration::from_secs(1)))
    }

    /// How many rounds were discarded as disturbed, and measured again.
    pub fn repeated_rounds(&self) -> u32 {
        self.noise.repeated
    }

    /// Whether other programs disturbed the run more than measuring again could mend.
    pub fn was_busy(&self) -> bool {
        let Noise { rounds, kept, worst_load, .. } = self.noise;
        f64::from(kept) > BUSY_ROUNDS * f64::from(rounds) || worst_load > BUSY_LOAD
    }

    /// Checks `contestants`, and gives the ones that failed, which will not be timed.
    pub fn admit(
        &mut self,
        contestants: &[&Contestant],
        seed: u64,
    ) -> Result<&[(String, Failure)]> {
        self.bar.set_prefix("checking");
        self.bar.tick();
        for (contestant, breach) in contestants::check(contestants, seed)? {
            let name = contestant.name();
            self.bar.suspend(|| notify(format_args!("{name} will not be timed:\n{breach}")));
            self.barred.push((name.to_owned(), breach.to_failure()));
        }
        self.started = Instant::now();
        Ok(&self.barred)
    }

    /// Runs one study's `jobs`, handing each round's rows to `save` as they come.
    pub fn run(
        &mut self,
        title: &'static str,
        jobs: &Jobs,
        save: &mut dyn FnMut(Vec<Row>) -> Result<()>,
    ) -> Result<()> {
        self.bar.set_prefix(title);
        if self.bar.is_hidden() {
            notify(format_args!(
                "Starting the {title} study; about {} left in all",
                self.time_left()
            ));
        }
        save(
            jobs.facts
                .iter()
                .map(|(case, fact)| case.row(fact.clone(), 0))
                .collect::<Result<_>>()?,
        )?;
        let load_before = Load::now();
        let mut open: Vec<_> = jobs.list.iter().map(|job| (job, None::<Status>)).collect();
        for round in 0..jobs.list.iter().map(|job| job.rounds).max().unwrap_or(0) {
            open.retain(|(job, _)| round < job.rounds);
            open.shuffle(&mut self.random);
            for (job, failed) in &mut open {
                match *failed {
                    None => {
                        let outcome = self.measure(job)?;
                        *failed = outcome.as_ref().err().map(|failure| failure.status);
                        let mut rows = job.rows(round, outcome)?;
                        rows.iter_mut().for_each(|row| self.withhold_cause(row));
                        save(rows)?;
                    }
                    Some(Status::Unsupported | Status::Skipped) => {}
                    Some(status) => {
                        let note = format!("an earlier round failed: {}", status.as_str());
                        save(job.rows(round, Err(Failure::new(Status::Skipped, note)))?)?;
                    }
                }
                self.bar.inc(job.expected_time().as_micros() as u64);
                self.bar.set_message(format!("{} left", self.time_left()));
            }
        }
        let load = Load::now().zip(load_before).and_then(|(now, before)| now.others_since(before));
        self.noise.worst_load = self.noise.worst_load.max(load.unwrap_or(0.0));
        Ok(())
    }

    /// Moves the cause of a fault on a private workload from `row` to the terminal.
    fn withhold_cause(&mut self, row: &mut Row) {
        // The conformance suite uses names of its own.
        if !matches!(row.status, Status::Wrong | Status::Crashed)
            || !self.private.contains(&row.workload)
            || self.barred.iter().any(|(name, _)| *name == row.strategy)
        {
            return;
        }
        let cause = std::mem::replace(&mut row.note, WITHHELD.to_owned());
        if self.explained.insert((row.strategy.clone(), row.status)) {
            let who = if row.strategy.is_empty() { &row.study } else { &row.strategy };
            let line = printable(&format!("{who} failed on {}: {cause}", row.workload));
            self.bar.suspend(|| notify(line));
        }
    }

    fn measure(&mut self, job: &Job) -> Result<Result<Vec<Reading>, Failure>> {
        let row = &job.case.row;
        if let Some((_, failure)) = self.barred.iter().find(|(name, _)| *name == row.strategy) {
            return Ok(Err(failure.clone()));
        }
        if job.shares_time_outs()
            && self.time_outs.iter().any(|(other, size)| is_no_easier(job, other, *size))
        {
            return Ok(Err(Failure::new(Status::Skipped, "a smaller job already timed out")));
        }
        let mut outcome = (self.attempt)(job)?;
        let is_disturbed =
            |outcome: &Result<Reply, _>| outcome.as_ref().is_ok_and(|reply| reply.disturbed);
        let budget = Duration::from_micros(self.bar.length().unwrap_or(0))
            .mul_f64(REPEAT_BUDGET)
            .max(LEAST_REPEAT_BUDGET);
        for _ in 0..MOST_REPEATS {
            if !is_disturbed(&outcome) || self.noise.repeated_time >= budget {
                break;
            }
            self.noise.repeated += 1;
            self.noise.repeated_time += job.expected_time();
            outcome = (self.attempt)(job)?;
        }
        self.noise.rounds += u32::from(outcome.is_ok());
        self.noise.kept += u32::from(is_disturbed(&outcome));
        if job.shares_time_outs()
            && outcome.as_ref().is_err_and(|failure| failure.status == Status::TimedOut)
        {
            self.time_outs.push((row.clone(), job.size));
        }
        Ok(outcome.map(|reply| reply.readings))
    }
}

impl Drop for Schedule {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Whether `job` would fare no better than one with `row` and `size`, which timed out.
fn is_no_easier(job: &Job, row: &Row, size: Size) -> bool {
    job.case.row.strategy == row.strategy
        && job.case.row.threads >= row.threads
        && job.size.distinct >= size.distinct
        && job.size.operations >= size.operations
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::contestants::Roster;
    use crate::measure::Measurement;
    use crate::results::metrics::HANDLE_NS;
    use crate::studies::{Case, replay};
    use crate::workload::Workload;

    thread_local! {
        static CALLS: Cell<u32> = const { Cell::new(0) };
    }

    /// Acts as the job's contestant is named, and gives the number of the call as its value.
    fn pretend(job: &Job) -> Result<Result<Reply, Failure>> {
        let call = CALLS.replace(CALLS.get() + 1) + 1;
        let reply = |disturbed| {
            Ok(Reply { readings: vec![Reading::new(HANDLE_NS, call.into())], disturbed })
        };
        Ok(match &*job.case.row.strategy {
            "slow" if job.size.distinct >= 100 => Err(Failure::new(Status::TimedOut, "")),
            "buggy" if call == 2 => Err(Failure::new(Status::Wrong, "")),
            "disturbed once" => reply(call == 1),
            name => reply(name == "always disturbed"),
        })
    }

    /// Three rounds for each of `cases`, a contestant and its number of names.
    fn jobs(cases: &[(&str, usize)]) -> Jobs {
        let (roster, mut jobs) = (Roster::with_floor(), Jobs::default());
        for &(name, distinct) in cases {
            let names = Workload::from_names("", (0..distinct).map(|n| n.to_string())).unwrap();
            let names = jobs.prepare(&names).unwrap();
            let job = jobs.measure(
                &Case::of(replay::HANDLE),
                &roster.contestants()[0],
                &names,
                Measurement::Handles,
            );
            job.rounds(3).case.row.strategy = name.into();
        }
        jobs
    }

    fn run(schedule: &mut Schedule, jobs: &Jobs) -> Vec<Row> {
        let mut rows = Vec::new();
        CALLS.set(0);
        schedule.attempt = pretend;
        let mut save = |more| {
            rows.extend(more);
            Ok(())
        };
        schedule.run("", jobs, &mut save).unwrap();
        rows
    }

    #[test]
    fn even_a_tiny_run_is_announced_as_taking_a_second() {
        assert_eq!(Schedule::new([], 1).time_in_all(0).to_string(), "1 second");
    }

    #[test]
    fn rounds_are_interleaved_in_shuffled_order() {
        let rows =
            run(&mut Schedule::new([], 1), &jobs(&["a", "b", "c", "d", "e"].map(|name| (name, 1))));
        assert!(rows.is_sorted_by_key(|row| row.round) && rows.len() == 15);
        let order = |round: usize| {
            rows[5 * round..][..5].iter().map(|row| &*row.strategy).collect::<String>()
        };
        assert!(order(0) != order(1) || order(1) != order(2));
    }

    #[test]
    fn a_failure_skips_later_rounds_and_a_time_out_larger_sizes_too() {
        let schedule = &mut Schedule::new([], 1);
        let mut statuses = |case| {
            run(schedule, &jobs(&[case])).iter().map(|row| row.status.as_str()).collect::<Vec<_>>()
        };
        assert_eq!(statuses(("buggy", 1)), ["ok", "wrong", "skipped"]);
        assert_eq!(statuses(("slow", 100)), ["timed-out", "skipped", "skipped"]);
        assert_eq!(statuses(("slow", 200)), ["skipped"]);
        assert_eq!(statuses(("slow", 50)), ["ok"; 3]);
        assert_eq!(statuses(("other", 200)), ["ok"; 3]);
    }

    #[test]
    fn a_disturbed_round_is_measured_again_within_reason_or_else_the_run_is_busy() {
        let outcome = |name, already_spent| {
            let jobs = jobs(&[(name, 1)]);
            let mut schedule = Schedule::new([&jobs], 1);
            schedule.noise.repeated_time = already_spent;
            let values: Vec<_> =
                run(&mut schedule, &jobs).iter().filter_map(|row| row.value).collect();
            schedule.noise.worst_load = 0.0;
            (values, schedule.repeated_rounds(), schedule.was_busy())
        };
        assert_eq!(outcome("calm", Duration::ZERO), (vec![1.0, 2.0, 3.0], 0, false));
        assert_eq!(outcome("disturbed once", Duration::ZERO), (vec![2.0, 3.0, 4.0], 1, false));
        assert_eq!(outcome("always disturbed", Duration::ZERO), (vec![4.0, 8.0, 12.0], 9, true));
        assert_eq!(outcome("disturbed once", LEAST_REPEAT_BUDGET), (vec![1.0, 2.0, 3.0], 0, true));
    }
}
