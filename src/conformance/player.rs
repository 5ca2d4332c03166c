//! Makes a script's calls, and compares each answer with the oracle.

use std::fmt::Write;
use std::hint::black_box;
use std::mem::ManuallyDrop;
use std::time::Duration;

use super::erased::{AnyTable, Caller};
use super::fault::{Fault, heartbeat};
use super::oracle::Oracle;
use super::script::{Call, Dropped, Quoted, Script, Step, Through, Which};
use super::{Erased, race};
use crate::process::os;

pub(super) struct Player<'a> {
    strategy: &'a Erased,
    overwrites_buffers: bool,
    /// One for each table, or one for both if they are views of a process-wide table.
    /// They hold symbols, and so are dropped before the tables.
    oracles: Vec<Oracle<'a>>,
    tables: Vec<Box<dyn AnyTable>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(strategy: &'a Erased, overwrites_buffers: bool) -> Self {
        let tables = vec![(strategy.new_table)(), (strategy.new_table)()];
        let separate = if strategy.abilities.process_wide { &tables[..1] } else { &tables[..] };
        let oracles = separate.iter().map(|table| Oracle::new(strategy, &**table)).collect();
        Self { strategy, overwrites_buffers, oracles, tables }
    }

    pub(super) fn play(mut self, script: &Script) -> Result<(), Fault> {
        self.strategy.check_declaration()?;
        for stretch in script.0.split_inclusive(|step| matches!(step, Step::Drop(_))) {
            self.play_with_handles(stretch)?;
            if let Some(&Step::Drop(dropped)) = stretch.last() {
                self.drop_one(dropped)?;
            }
        }
        let mut pairs = self.oracles.iter().zip(&mut self.tables);
        pairs.try_for_each(|(oracle, table)| oracle.check_frozen(&mut **table))
    }

    /// Plays `steps` with one handle for each table, made when first used.
    fn play_with_handles(&mut self, steps: &[Step]) -> Result<(), Fault> {
        let mut handles = [None, None];
        for step in steps {
            heartbeat();
            match *step {
                Step::Call { table: which, through, call, ref names } => {
                    let table = &*self.tables[which as usize];
                    let caller = match through {
                        Through::Table => &mut table.direct(),
                        Through::Handle => {
                            handles[which as usize].get_or_insert_with(|| table.handle())
                        }
                    };
                    let mut calls = Calls {
                        strategy: self.strategy,
                        buffer: self.overwrites_buffers.then(|| String::with_capacity(1024)),
                        table,
                        caller: &mut **caller,
                        oracle: oracle_of(&mut self.oracles, which),
                    };
                    calls.make(call, names)?;
                }
                Step::Recheck(which) => {
                    let table = &*self.tables[which as usize];
                    oracle_of(&mut self.oracles, which).recheck(table, &mut *table.direct())?;
                }
                Step::Race { threads, names } => race::run(self.strategy, threads, names)?,
                Step::Crowd { names } => crowd(self.strategy, names)?,
                Step::Drop(_) => {}
            }
        }
        Ok(())
    }

    fn drop_one(&mut self, dropped: Dropped) -> Result<(), Fault> {
        match dropped {
            Dropped::Handles => Ok(()),
            Dropped::Symbols(which, lengths) => {
                let oracle = oracle_of(&mut self.oracles, which);
                oracle.free(&mut *self.tables[which as usize], lengths);
                oracle.check_len(&*self.tables[which as usize])
            }
            Dropped::Table(which) => {
                let index = which as usize;
                let owns_its_names = !self.strategy.abilities.process_wide;
                if owns_its_names {
                    self.oracles.remove(index).check_frozen(&mut *self.tables[index])?;
                }
                // Dropped first, so that the new table is likely to get the old one's address.
                drop(self.tables.remove(index));
                self.tables.insert(index, (self.strategy.new_table)());
                if owns_its_names {
                    self.oracles.insert(index, Oracle::new(self.strategy, &*self.tables[index]));
                }
                Ok(())
            }
        }
    }
}

fn oracle_of<'o, 'a>(oracles: &'o mut [Oracle<'a>], which: Which) -> &'o mut Oracle<'a> {
    &mut oracles[which as usize % oracles.len()]
}

/// One step's calls on one table.
struct Calls<'c, 'a> {
    strategy: &'a Erased,
    /// Holds each name in turn, as a lexer's would, and is freed after the step.
    buffer: Option<String>,
    table: &'c dyn AnyTable,
    caller: &'c mut dyn Caller,
    oracle: &'c mut Oracle<'a>,
}

impl Calls<'_, '_> {
    fn make(&mut self, call: Call, names: &[String]) -> Result<(), Fault> {
        let (within, beyond): (Vec<&str>, Vec<&str>) = names
            .iter()
            .map(String::as_str)
            .partition(|name| name.len() <= self.strategy.longest_name());
        match call {
            Call::InternBatch | Call::InternColumn => self.many(call, &within)?,
            Call::InternRange => within.iter().try_for_each(|name| self.in_sources(name))?,
            _ => within.iter().try_for_each(|name| self.one(call, name))?,
        }
        // The other calls would panic at the limit, as they should.
        let checked = if call == Call::Find { call } else { Call::TryIntern };
        beyond.iter().try_for_each(|name| self.one(checked, name))?;
        self.oracle.check_len(self.table)
    }

    fn one(&mut self, call: Call, name: &str) -> Result<(), Fault> {
        heartbeat();
        if call == Call::Find {
            if !self.strategy.abilities.find {
                return Ok(());
            }
            return self.oracle.found(self.table, name, self.caller.search(name));
        }
        let answer = self.lend(&[name], |caller, lent| match call {
            Call::TryIntern => caller.try_add(lent[0]),
            _ => Ok(caller.add(lent[0])),
        });
        match answer {
            Ok(symbol) => self.oracle.interned(self.table, name, symbol),
            Err(_) if name.len() > self.strategy.longest_name() => Ok(()),
            Err(error) => {
                let message =
                    format!("{} was refused, under no declared limit: {error}", Quoted(name));
                Err(Fault::wrong(message, &[name]))
            }
        }
    }

    /// A table may read what follows a name in its source, and must not be swayed by it.
    fn in_sources(&mut self, name: &str) -> Result<(), Fault> {
        const BEFORE: &str = "let ";
        for after in ["_and_then_enough_of_the_source_to_fill_the_widest_vector_register_twice", ""]
        {
            heartbeat();
            let range = BEFORE.len()..BEFORE.len() + name.len();
            let symbol = self.lend(&[fresh([BEFORE, name, after].concat())], |caller, lent| {
                caller.add_range(lent[0], range)
            });
            self.oracle.interned(self.table, name, symbol)?;
        }
        Ok(())
    }

    fn many(&mut self, call: Call, names: &[&str]) -> Result<(), Fault> {
        let symbols = if call == Call::InternBatch {
            self.lend(names, |caller, lent| caller.add_batch(lent))
        } else {
            let mut offsets = vec![0];
            names
                .iter()
                .for_each(|name| offsets.push(offsets[offsets.len() - 1] + name.len() as u32));
            self.lend(&[fresh(names.concat())], |caller, lent| caller.add_column(lent[0], &offsets))
        };
        if symbols.len() != names.len() {
            let message = format!(
                "{} names in two calls left {} symbols in the vector",
                names.len(),
                symbols.len()
            );
            return Err(Fault::wrong(message, &[]));
        }
        let mut answers = names.iter().zip(symbols);
        answers.try_for_each(|(name, symbol)| self.oracle.interned(self.table, name, symbol))
    }

    /// Hands `names` to `call`, perhaps from a buffer that is overwritten afterwards.
    fn lend<R>(&mut self, names: &[&str], call: impl FnOnce(&mut dyn Caller, &[&str]) -> R) -> R {
        let Some(buffer) = &mut self.buffer else { return call(self.caller, names) };
        buffer.clear();
        buffer.extend(names.iter().copied());
        let mut rest = buffer.as_str();
        let next_copy = |name: &&str| {
            let copy;
            (copy, rest) = rest.split_at(name.len());
            copy
        };
        let answer = call(self.caller, &names.iter().map(next_copy).collect::<Vec<_>>());
        let used = buffer.len();
        buffer.clear();
        buffer.extend(std::iter::repeat_n('#', used));
        black_box(buffer);
        answer
    }
}

/// `text` at an address that is never used again, since only one rule is about reused buffers.
fn fresh(text: String) -> &'static str {
    text.leak()
}

/// Needs no oracle: names that shared a symbol could not all get their own text back.
fn crowd(strategy: &Erased, count: usize) -> Result<(), Fault> {
    // A table that scans a list is slow, not wrong, and would take minutes over the whole crowd.
    let deadline = os::time_worked() + Duration::from_secs(2);
    let mut text = String::with_capacity(16 * count);
    for number in 0..count as u64 {
        // An odd factor keeps the last digits distinct, should a limit allow no more.
        write!(text, "{:016x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15)).expect("a string");
    }
    let length = strategy.longest_name().min(16);
    let names = (1..=count).map(|number| &text[16 * number - length..16 * number]);

    // The process is about to end, and freeing so many names can take longer than adding them.
    let mut table = ManuallyDrop::new((strategy.new_table)());
    let mut symbols = ManuallyDrop::new(Vec::with_capacity(count));
    let mut handle = table.handle();
    for name in names.clone() {
        if symbols.len() % 256 == 0 && os::time_worked() > deadline {
            break;
        }
        heartbeat();
        symbols.push(handle.add(name));
    }
    drop(handle);
    table.end_interning();
    names
        .zip(&*symbols)
        .try_for_each(|(name, symbol)| strategy.check_text(&**table, &**symbol, name))
}
