//! Threads that intern the same new names at the same moment.
//!
//! On a busy machine, threads released together tend to run one after another, and test nothing.
//! So they are pinned to different cores, and the first to reach a name waits there for a second.
//! One that gets far ahead all the same naps, and wakes to interrupt another, which is all that a
//! single core allows. Rounds are repeated until threads have met inside enough calls.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::Erased;
use super::erased::{AnySharedTable, AnySymbol, Caller, Symbol};
use super::fault::{Fault, heartbeat};
use super::script::{Quoted, numbered};
use crate::process::host;

/// A meeting is two overlapping calls for the same new name. If a fault shows in one meeting in ten,
/// this many miss it once in a billion runs.
const ENOUGH_MEETINGS: usize = 200;
const MOST_ROUNDS: usize = 40;
/// For how long threads wait for each other, before and after they have met enough.
const WAITING: [Duration; 2] = [Duration::from_secs(5), Duration::from_millis(30)];
/// How many names a thread adds first before it lets the others catch up.
const LEAD: usize = 128;
const BATCH: usize = 16;

/// How a thread calls the table.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Table,
    Handle,
    Batch,
    /// Watches for each name with `find` before interning it.
    Finder,
}

const STYLES: [Style; 4] = [Style::Table, Style::Handle, Style::Batch, Style::Finder];

/// A name, and how the race for it stands.
struct RacedName {
    name: String,
    arrivals: AtomicUsize,
    /// A call to intern it has begun.
    sought: AtomicBool,
    /// A call to intern it has returned.
    won: AtomicBool,
}

pub(super) fn run(strategy: &Erased, threads: usize, names: usize) -> Result<(), Fault> {
    let Some(new_table) = &strategy.new_shared_table else { return Ok(()) };
    let meetings = &AtomicUsize::new(0);
    let began = (host::cores() > 1).then(Instant::now);
    for round in (0..MOST_ROUNDS).take_while(|_| meetings.load(Relaxed) < ENOUGH_MEETINGS) {
        // New names in each round, because a process-wide table remembers.
        let raced_names: Vec<_> = (round * names..(round + 1) * names)
            .map(|number| numbered(number, strategy.longest_name().min(number * 7 % 37)))
            .map(|name| RacedName {
                name,
                arrivals: 0.into(),
                sought: false.into(),
                won: false.into(),
            })
            .collect();
        let mut table = new_table();
        let start = Barrier::new(threads);
        let race =
            Race { strategy, table: &*table, raced_names: &raced_names, start, began, meetings };
        let symbols = race.hold(threads)?;
        table.end_interning();
        for (raced, symbol) in raced_names.iter().zip(symbols) {
            strategy.check_text(&*table, &*symbol, &raced.name)?;
        }
    }
    Ok(())
}

struct Race<'a> {
    strategy: &'a Erased,
    table: &'a dyn AnySharedTable,
    raced_names: &'a [RacedName],
    start: Barrier,
    /// When the first round began, if there is a second core to wait for.
    began: Option<Instant>,
    /// Calls that began while another was in the middle of adding the same name.
    meetings: &'a AtomicUsize,
}

type Symbols = Vec<Box<dyn AnySymbol + Send>>;

impl Race<'_> {
    /// The symbols on which all threads agreed.
    fn hold(&self, threads: usize) -> Result<Symbols, Fault> {
        let count = || self.strategy.abilities.len.then(|| self.table.count());
        let before = count();
        let mut answers: Vec<Symbols> = thread::scope(|scope| {
            let racers: Vec<_> =
                (0..threads).map(|thread| scope.spawn(move || self.race(thread))).collect();
            let outcomes = racers.into_iter().map(|racer| racer.join());
            outcomes
                .map(|outcome| outcome.expect("a panic ends the trial"))
                .collect::<Result<_, _>>()
        })?;

        let agreed = answers.pop().unwrap_or_default();
        for symbols in &answers {
            let mut all = self.raced_names.iter().zip(symbols).zip(&agreed);
            if let Some(((raced, _), _)) = all.find(|((_, one), other)| !one.equals(&***other)) {
                let message =
                    format!("two threads got different symbols for {}", Quoted(&raced.name));
                return Err(Fault::wrong(message, &[]));
            }
        }
        match before.zip(count()) {
            Some((before, after)) if after != before + self.raced_names.len() => {
                let added = self.raced_names.len();
                let message = format!("len() went from {before} to {after} for {added} new names");
                Err(Fault::wrong(message, &[]))
            }
            _ => Ok(agreed),
        }
    }

    /// One thread's part.
    fn race(&self, thread: usize) -> Result<Symbols, Fault> {
        let style = STYLES[thread % STYLES.len()];
        // Two threads of one style get different cores, and checks that run together spread out.
        let place = thread + thread / STYLES.len() + process::id() as usize;
        if let Some(cores) = core_affinity::get_core_ids().filter(|cores| !cores.is_empty()) {
            core_affinity::set_for_current(cores[place % cores.len()]);
        }
        let mut symbols = Vec::with_capacity(self.raced_names.len());
        self.start.wait();
        let mut caller = match style {
            Style::Table | Style::Finder => self.table.direct(),
            Style::Handle | Style::Batch => self.table.handle(),
        };
        let mut lead = 0;
        for raced_names in self.raced_names.chunks(if style == Style::Batch { BATCH } else { 1 }) {
            heartbeat();
            let first = &raced_names[0];
            self.wait_for_another_thread(first);
            let found = match style {
                Style::Finder if self.strategy.abilities.find => self.watch(&mut *caller, first)?,
                _ => None,
            };
            if !first.won.load(Relaxed) {
                if first.sought.swap(true, Relaxed) {
                    self.meetings.fetch_add(1, Relaxed);
                    lead = 0;
                } else {
                    lead += raced_names.len();
                }
            }
            let mut keep = |raced: &RacedName, symbol: Symbol| {
                raced.won.store(true, Relaxed);
                if found.as_ref().is_some_and(|found| !found.equals(&*symbol)) {
                    let message = format!("find and intern disagree on {}", Quoted(&raced.name));
                    return Err(Fault::wrong(message, &[]));
                }
                self.strategy.check_live_text(self.table, &*symbol, &raced.name)?;
                symbols.push(self.table.sendable(symbol));
                Ok(())
            };
            if style == Style::Batch {
                let names: Vec<_> = raced_names.iter().map(|raced| raced.name.as_str()).collect();
                let mut answers = raced_names.iter().zip(caller.add_batch(&names));
                answers.try_for_each(|(raced, symbol)| keep(raced, symbol))?;
            } else {
                keep(first, caller.add(&first.name))?;
            }
            if lead >= LEAD {
                lead = 0;
                thread::sleep(Duration::from_micros(1));
            }
        }
        Ok(symbols)
    }

    fn wait_for_another_thread(&self, raced: &RacedName) {
        let Some(began) = self.began else { return };
        raced.arrivals.fetch_add(1, Relaxed);
        let is_alone = || raced.arrivals.load(Relaxed) == 1 && !raced.won.load(Relaxed);
        let has_met_enough = || self.meetings.load(Relaxed) >= ENOUGH_MEETINGS;
        while is_alone() && began.elapsed() < WAITING[usize::from(has_met_enough())] {
            heartbeat();
        }
    }

    /// Resolves the name's symbol the moment that `find` shows it, if that is soon.
    fn watch(&self, caller: &mut dyn Caller, raced: &RacedName) -> Result<Option<Symbol>, Fault> {
        let found = (0..4).find_map(|_| caller.search(&raced.name));
        if let Some(symbol) = &found {
            self.strategy.check_live_text(self.table, &**symbol, &raced.name)?;
        }
        Ok(found)
    }
}
