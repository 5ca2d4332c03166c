//! Runs jobs one at a time, their rounds interleaved in shuffled order.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::job::{Agenda, Job, Outcome, expected_time};
use crate::conformance;
use crate::measure::Size;
use crate::registry::Contestant;
use crate::results::{Failure, Row, Status};
use crate::workload::synthetic::Random;

const SIGNIFICANT_DIGITS: i32 = 4;

/// The state of a run's measuring: its progress, and who has failed.
pub(crate) struct Schedule {
    random: Random,
    /// Counts expected microseconds. It is drawn only between measurements.
    bar: ProgressBar,
    /// The strategies that some job names.
    entered: HashSet<String>,
    /// Contestants that are not to be timed at all.
    barred: Vec<(String, Failure)>,
    /// The row and the size of each job that ran out of time.
    time_outs: Vec<(Row, Size)>,
    /// Runs one round; a field so that tests need no process.
    attempt: fn(&Job, u32) -> Result<Outcome>,
    started: Instant,
}

impl Schedule {
    pub fn new<'a>(agendas: impl IntoIterator<Item = &'a Agenda>, seed: u64) -> Self {
        let jobs: Vec<_> = agendas.into_iter().flat_map(|agenda| &agenda.jobs).collect();
        let total = jobs.iter().map(|job| expected_micros(job) * u64::from(job.rounds)).sum();
        let style = ProgressStyle::with_template("{prefix:10} {wide_bar} {percent:>3}% {msg:18}");
        let bar = ProgressBar::new(total).with_style(style.expect("a valid template"));
        let (barred, time_outs) = Default::default();
        Self {
            random: Random::seed_from_u64(seed),
            bar,
            entered: jobs.iter().map(|job| job.row.strategy.clone()).collect(),
            barred,
            time_outs,
            attempt: Job::attempt,
            started: Instant::now(),
        }
    }

    /// About how long the jobs still to run will take.
    pub fn time_left(&self) -> HumanDuration {
        // Until there is a pace to go by, the expectation itself counts as a few seconds of it.
        const PRIOR_MICROS: f64 = 3e6;
        let done = self.bar.position() as f64;
        let pace =
            (self.started.elapsed().as_micros() as f64 + PRIOR_MICROS) / (done + PRIOR_MICROS);
        let left = self.bar.length().unwrap_or(0) as f64 - done;
        HumanDuration(Duration::from_micros((left * pace) as u64))
    }

    /// Checks those of `contestants` that have jobs. Gives the ones that failed, which are not run.
    pub fn admit(
        &mut self,
        contestants: &[&Contestant],
        seed: u64,
    ) -> Result<&[(String, Failure)]> {
        self.bar.set_prefix("checking");
        self.bar.tick();
        let is_checked = |c: &&Contestant| c.table.checked && self.entered.contains(c.name());
        let checked: Vec<_> = contestants.iter().copied().filter(is_checked).collect();
        for (contestant, breach) in conformance::check(&checked, seed)? {
            let name = contestant.name();
            self.bar.suspend(|| eprintln!("{name} will not be timed:\n{breach}"));
            self.barred.push((name.to_owned(), breach.to_failure()));
        }
        self.started = Instant::now();
        Ok(&self.barred)
    }

    /// Runs `agenda`, handing each round's rows to `save` as they come.
    pub fn run(
        &mut self,
        title: &'static str,
        agenda: &Agenda,
        save: &mut dyn FnMut(Vec<Row>) -> Result<()>,
    ) -> Result<()> {
        self.bar.set_prefix(title);
        if self.bar.is_hidden() {
            eprintln!("{title}: about {} left", self.time_left());
        }
        save(agenda.facts.clone())?;
        let mut jobs: Vec<_> = agenda.jobs.iter().map(|job| (job, None::<Status>)).collect();
        for round in 0.. {
            jobs.retain(|(job, _)| round < job.rounds);
            if jobs.is_empty() {
                break;
            }
            jobs.shuffle(&mut self.random);
            for (job, failed) in &mut jobs {
                match failed {
                    None => match self.attempt(job, round)? {
                        Ok(rows) => save(rows.into_iter().map(rounded).collect())?,
                        Err(failure) => {
                            *failed = Some(failure.status);
                            save(job.failed(round, &failure))?;
                        }
                    },
                    Some(Status::Unsupported | Status::Skipped) => {}
                    Some(status) => {
                        let note = format!("after an earlier round: {}", status.as_str());
                        save(job.failed(round, &Failure::new(Status::Skipped, note)))?;
                    }
                }
                self.bar.inc(expected_micros(job));
                self.bar.set_message(format!("{} left", self.time_left()));
            }
        }
        Ok(())
    }

    fn attempt(&mut self, job: &Job, round: u32) -> Result<Outcome> {
        if let Some((_, failure)) = self.barred.iter().find(|(name, _)| *name == job.row.strategy) {
            return Ok(Err(failure.clone()));
        }
        if self.time_outs.iter().any(|(row, size)| is_no_easier(job, row, *size)) {
            return Ok(Err(Failure::new(Status::Skipped, "after a time-out on no more work")));
        }
        let outcome = (self.attempt)(job, round)?;
        if outcome.as_ref().is_err_and(|failure| failure.status == Status::TimedOut) {
            self.time_outs.push((job.row.clone(), job.size));
        }
        Ok(outcome)
    }
}

impl Drop for Schedule {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Whether `job` would fare no better than one with `row` and `size`, which timed out.
fn is_no_easier(job: &Job, row: &Row, size: Size) -> bool {
    let same_table = (&job.row.strategy, &job.row.variant) == (&row.strategy, &row.variant);
    let is_larger = job.size.distinct >= size.distinct
        && job.size.operations >= size.operations
        && job.row.threads >= row.threads;
    same_table && !row.strategy.is_empty() && is_larger && !job.stops_by_itself()
}

fn expected_micros(job: &Job) -> u64 {
    if job.refusal.is_some() { 0 } else { expected_time(job.size).as_micros() as u64 }
}

/// Drops the digits of a fraction that are only noise, and would double the size of the file.
fn rounded(row: Row) -> Row {
    let round = |value: f64| {
        let decimals = SIGNIFICANT_DIGITS - 1 - value.abs().log10().floor().max(-9.0) as i32;
        let scale = 10_f64.powi(decimals.max(0));
        (value * scale).round() / scale
    };
    Row { value: row.value.map(round), ..row }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::studies::{Task, hashing};

    /// `slow` times out from 100 names up, `buggy` is wrong in its second round.
    fn pretend(job: &Job, round: u32) -> Result<Outcome> {
        Ok(match (&*job.row.strategy, round) {
            ("slow", _) if job.size.distinct >= 100 => Err(Failure::new(Status::TimedOut, "")),
            ("buggy", 1) => Err(Failure::new(Status::Wrong, "")),
            _ => Ok(vec![Row { round, ..job.row.with("ns", 1.234_56) }]),
        })
    }

    /// The rows of three rounds of each of `jobs`, a strategy and its number of names.
    fn run(schedule: &mut Schedule, jobs: &[(&str, usize)]) -> Vec<Row> {
        let mut agenda = Agenda::default();
        agenda.jobs.extend(jobs.iter().map(|&(strategy, distinct)| Job {
            row: Row { strategy: strategy.into(), ..Row::new("", "") },
            task: Task::Hash(hashing::Task::Avalanche { seed: 0 }),
            metrics: &["ns"],
            rounds: 3,
            size: Size { distinct, ..Size::default() },
            refusal: None,
        }));
        let mut rows = Vec::new();
        schedule.attempt = pretend;
        schedule
            .run("", &agenda, &mut |more| {
                rows.extend(more);
                Ok(())
            })
            .unwrap();
        rows
    }

    #[test]
    fn rounds_are_interleaved_in_shuffled_order() {
        let rows = run(&mut Schedule::new([], 1), &["a", "b", "c", "d", "e"].map(|name| (name, 1)));
        assert!(rows.is_sorted_by_key(|row| row.round) && rows.len() == 15);
        let order = |round: usize| {
            rows[5 * round..][..5].iter().map(|row| &*row.strategy).collect::<String>()
        };
        assert!(order(0) != order(1) || order(1) != order(2));
        assert_eq!(rows[0].value, Some(1.235));
    }

    #[test]
    fn a_failure_skips_later_rounds_and_a_time_out_larger_sizes_too() {
        let schedule = &mut Schedule::new([], 1);
        let mut statuses =
            |job| run(schedule, &[job]).iter().map(|row| row.status.as_str()).collect::<Vec<_>>();
        assert_eq!(statuses(("buggy", 1)), ["ok", "wrong", "skipped"]);
        assert_eq!(statuses(("slow", 100)), ["timed-out", "skipped", "skipped"]);
        assert_eq!(statuses(("slow", 200)), ["skipped"]);
        assert_eq!(statuses(("slow", 50)), ["ok"; 3]);
        assert_eq!(statuses(("other", 200)), ["ok"; 3]);
    }
}
