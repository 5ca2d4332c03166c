//! Interning many names on all of rayon's threads, with the result that one thread would get.
//!
//! Threads that race give out numbers in no fixed order, so the names go in rounds, and only the
//! first thread's share goes straight to the table. A helper looks up each other share meanwhile,
//! and lists the names that are absent. Share by share, those that are still absent then take
//! consecutive numbers, and whole blocks of numbers are filled side by side.

mod filler;
mod helper;
mod leader;

use rayon::prelude::*;

use super::{Design, Table};
use crate::error::Full;
use crate::lookup::{Frontend, Lookup};
use crate::store::BLOCK_NAMES;
use crate::{InternError, Key, KeyPolicy, Observer, Symbol};
use filler::Filler;
use helper::Helper;
use leader::Leader;

/// A smaller share would take longer to merge than to intern.
const MIN_SHARE: usize = 1 << 13;
/// This bounds a helper's memory.
const MAX_SHARE: usize = 1 << 17;
/// Each round wakes the threads, so a share is as long as can be expected to have this many absent
/// names. A list of them stays in the processor's cache.
const ABSENT: usize = 1 << 14;
/// The names that a task of the merge takes, so that it outweighs the cost of starting it.
const TASK: usize = 32 * BLOCK_NAMES;

/// A name and its hash.
struct Name<'a, T: ?Sized>(&'a T, u64);

impl<T: ?Sized> AsRef<T> for Name<'_, T> {
    fn as_ref(&self) -> &T {
        self.0
    }
}

impl<D, K, O, T> Table<D, K, O, T>
where
    Self: Send + Sync,
    D: Design,
    K: KeyPolicy<T>,
    O: Observer,
    T: Key + Sync + ?Sized,
{
    /// Interns `names` in parallel. New names are numbered in order of first sight, so the symbols
    /// are the same for any number of threads, provided that nothing else adds names meanwhile.
    ///
    /// Keeping that order takes extra work. Where it does not matter, a handle per thread is faster.
    ///
    /// ```
    /// use internlab_strategies::DefaultInterner;
    ///
    /// let names = DefaultInterner::default();
    /// let symbols = names.par_intern(&["b", "a", "b"])?;
    /// assert!(symbols.iter().map(|symbol| symbol.index()).eq([0, 1, 0]));
    /// # Ok::<(), internlab_strategies::InternError>(())
    /// ```
    ///
    /// # Errors
    /// If a name would pass one of the table's limits. Some of the names before it may have been added.
    pub fn par_intern(&self, names: &[impl AsRef<T> + Sync]) -> Result<Vec<Symbol>, InternError> {
        let threads = rayon::current_num_threads().min(names.len().div_ceil(MIN_SHARE)).max(1);
        let mut first = Frontend::new(Leader::new(self, names.len().min(threads * ABSENT)));
        let mut helpers: Vec<_> = (1..threads).map(|_| Helper::new(self)).collect();
        let (mut symbols, mut longest) = (Vec::with_capacity(names.len()), ABSENT);

        while let rest @ [_, ..] = &names[symbols.len()..] {
            let share = rest.len().div_ceil(threads).clamp(MIN_SHARE, longest);
            let (head, tail) =
                rest[..rest.len().min(threads * share)].split_at(share.min(rest.len()));
            first.backend.start_round();
            let shares = tail.par_chunks(share).zip(&mut helpers);
            let (direct, looked_up) = rayon::join(
                || first.intern_batch(head, &mut symbols),
                || shares.try_for_each(|(names, helper)| helper.look_up(names)),
            );
            direct.and(looked_up)?;
            let most_absent = helpers.iter().map(|helper| helper.absent.len()).fold(1, usize::max);
            longest = (share * (ABSENT / most_absent)).clamp(ABSENT, MAX_SHARE);
            for helper in &mut helpers[..tail.len().div_ceil(share)] {
                let merged = self.merge(&mut first, &mut helper.absent)?;
                symbols.par_extend(helper.finish(&merged).with_min_len(MIN_SHARE));
            }
        }
        Ok(symbols)
    }

    /// Finds or adds, in order, distinct `names` that were absent at some time in this round.
    fn merge(
        &self,
        first: &mut Frontend<Leader<'_, Self>>,
        names: &mut Vec<Name<'_, T>>,
    ) -> Result<Vec<Symbol>, Full> {
        let mut known = Vec::with_capacity(names.len());
        names.retain(|&Name(name, hash)| {
            let symbol =
                if first.backend.note(hash) { self.search_apart(name, hash) } else { None };
            known.push(symbol);
            symbol.is_none()
        });
        let mut added = self.add_in_order(first, names)?.into_iter();
        Ok(known
            .into_iter()
            .map(|symbol| symbol.or_else(|| added.next()).expect("found or added"))
            .collect())
    }

    /// Adds `names`, which are all new, under the symbols that `first` alone would give them.
    fn add_in_order(
        &self,
        first: &mut Frontend<Leader<'_, Self>>,
        names: &[Name<'_, T>],
    ) -> Result<Vec<Symbol>, Full> {
        // `first` finishes its open block, and later opens the last, unfilled one.
        let (head, mut rest) =
            names.split_at(first.backend.writer.names_before_blocks().min(names.len()));
        let mut symbols = Vec::with_capacity(names.len());
        first.intern_batch(head, &mut symbols)?;
        symbols.resize(names.len(), Symbol::FIRST);
        let (mut unfilled, mut tasks) = (&mut symbols[head.len()..], Vec::new());
        while rest.len() >= BLOCK_NAMES {
            let (mut blocks, mut len) = (Vec::new(), 0);
            while len < TASK && rest.len() - len >= BLOCK_NAMES {
                let block = self.store.take_block()?;
                let room = self.store.room_in(&block);
                blocks.push((block, room));
                len += room;
            }
            let parts = rest.split_off(..len).zip(unfilled.split_off_mut(..len));
            let (names, symbols) = parts.expect("that many are left");
            tasks.push(Filler { blocks, names, symbols });
        }
        tasks.into_par_iter().try_for_each(|task| task.fill(self))?;
        symbols.truncate(names.len() - rest.len());
        first.intern_batch(rest, &mut symbols)?;
        Ok(symbols)
    }
}
