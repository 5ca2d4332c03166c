//! Interning many names on all of rayon's threads, with the result that one thread would get.
//!
//! Threads that race give out numbers in no fixed order. So only the first thread's share goes
//! straight to the table. Each other share goes to a helper's table, which reduces it to its
//! distinct names in order of first sight. Share by share, those that are new then take
//! consecutive numbers, and whole blocks of numbers are filled side by side.

use std::ops::Range;

use rayon::prelude::*;

use super::{Design, LocalInterner, Table};
use crate::lookup::Lookup;
use crate::store::{BLOCK_NAMES, Block, Writer};
use crate::{InternError, Key, KeyPolicy, Observer, Symbol, UnsyncTable};

/// A smaller share would take longer to merge than to intern.
const MIN_SHARE: usize = 1 << 14;
/// Longer inputs go in rounds, so that the helpers' tables stay in the processor's cache.
const MAX_SHARE: usize = 1 << 16;
/// The names that a task of the merge takes, so that it outweighs the cost of starting it.
const TASK: usize = 16 * BLOCK_NAMES;

/// What reduces one share of each round.
struct Helper<T: ?Sized, K> {
    /// It is kept from round to round, so that a name is merged only once.
    table: UnsyncTable<T, K>,
    /// The share's symbols in that table.
    symbols: Vec<Symbol>,
    /// For each of that table's names, its symbol in the shared table.
    merged: Vec<Symbol>,
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Helper<T, K> {
    fn reduce(&mut self, names: &[impl AsRef<T>]) -> Result<(), InternError> {
        if self.table.len() >= MAX_SHARE {
            self.table.clear();
            self.merged.clear();
        }
        self.symbols.clear();
        self.table.try_intern_batch(names, &mut self.symbols)
    }
}

/// A name, as the batch methods take it.
struct Name<'a, T: ?Sized>(&'a T);

impl<T: ?Sized> AsRef<T> for Name<'_, T> {
    fn as_ref(&self) -> &T {
        self.0
    }
}

impl<D, K, O, T> Table<D, K, O, T>
where
    Self: Send + Sync,
    D: Design,
    K: KeyPolicy<T> + Clone + Send + Sync,
    O: Observer,
    T: Key + Send + Sync + ?Sized,
{
    /// Interns `names` in parallel. New names are numbered in order of first sight, so the symbols
    /// are the same for any number of threads, provided that nothing else adds names meanwhile.
    ///
    /// It can gain where names repeat. Most new names are stored twice, so two threads are no faster
    /// than one if nearly all are new.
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
    /// If a name would pass one of the table's limits. The names before it have been added, or some of them.
    pub fn par_intern(&self, names: &[impl AsRef<T> + Sync]) -> Result<Vec<Symbol>, InternError> {
        let threads = rayon::current_num_threads();
        let share = names.len().div_ceil(threads).clamp(MIN_SHARE, MAX_SHARE);
        let mut first = self.local();
        first.frontend.backend.writer = Writer::repeatable(&self.store);
        let helper = |_| Helper {
            table: UnsyncTable::empty(self.keys.clone(), 0),
            symbols: Vec::new(),
            merged: Vec::new(),
        };
        let mut helpers: Vec<_> =
            (1..threads.min(names.len().div_ceil(share))).map(helper).collect();
        let mut symbols = Vec::with_capacity(names.len());

        for names in names.chunks(threads * share) {
            let (head, tail) = names.split_at(share.min(names.len()));
            let shares = tail.par_chunks(share).zip(&mut helpers);
            let (direct, reduced) = rayon::join(
                || first.try_intern_batch(head, &mut symbols),
                || shares.try_for_each(|(names, helper)| helper.reduce(names)),
            );
            direct.and(reduced)?;
            for helper in &mut helpers[..tail.len().div_ceil(share)] {
                self.merge(&mut first, helper)?;
                let own = helper.symbols.par_iter().with_min_len(MIN_SHARE);
                symbols.par_extend(own.map(|symbol| helper.merged[symbol.index()]));
            }
        }
        Ok(symbols)
    }

    /// Finds or adds, in order, the names that `helper` has met since it was last merged.
    fn merge(
        &self,
        first: &mut LocalInterner<'_, Self>,
        helper: &mut Helper<T, K>,
    ) -> Result<(), InternError> {
        let Helper { table, merged, .. } = helper;
        let name =
            |place| &table[Symbol::from_index(merged.len() + place).expect("an index of its")];
        let mut known = vec![None; table.len() - merged.len()];
        known.par_chunks_mut(TASK).enumerate().for_each(|(task, known)| {
            let prefetched = |place| {
                let hash = self.hash(self.cpu(), name(task * TASK + place));
                self.prefetch(hash);
                hash
            };
            let hashes: Vec<_> = (0..known.len()).map(prefetched).collect();
            for ((known, hash), place) in known.iter_mut().zip(hashes).zip(task * TASK..) {
                *known = self.search(name(place), hash);
            }
        });
        let new = known.iter().enumerate().filter(|(_, symbol)| symbol.is_none());
        let mut names = Vec::with_capacity(known.len());
        names.extend(new.map(|(place, _)| Name(name(place))));
        let mut added = self.add_in_order(first, &names)?.into_iter();
        merged.extend(
            known
                .into_iter()
                .map(|symbol| symbol.or_else(|| added.next()).expect("found or added")),
        );
        Ok(())
    }

    /// Adds `names`, which are all new, under the symbols that `first` alone would give them.
    fn add_in_order(
        &self,
        first: &mut LocalInterner<'_, Self>,
        names: &[Name<'_, T>],
    ) -> Result<Vec<Symbol>, InternError> {
        // `first` finishes its open block, and later opens the last, unfilled one.
        let mut end = first.frontend.backend.writer.names_before_blocks().min(names.len());
        let mut symbols = Vec::with_capacity(names.len());
        first.try_intern_batch(&names[..end], &mut symbols)?;
        let mut blocks = Vec::new();
        while names.len() - end >= BLOCK_NAMES {
            let (block, start) = (self.store.take_block()?, end);
            end += self.store.room_in(&block);
            blocks.push((block, start..end));
        }
        let fill = |blocks: Vec<(Block, Range<usize>)>| {
            let (mut local, mut symbols) = (self.local(), Vec::with_capacity(TASK));
            for (block, range) in blocks {
                local.frontend.backend.writer.fill(block);
                local.try_intern_batch(&names[range], &mut symbols)?;
            }
            Ok(symbols)
        };
        // A task stops short of the names after which a handle would make a cache.
        let filled = blocks.into_par_iter().chunks(TASK / BLOCK_NAMES - 1).map(fill);
        filled
            .collect::<Result<Vec<_>, InternError>>()?
            .iter()
            .for_each(|task| symbols.extend(task));
        first.try_intern_batch(&names[end..], &mut symbols)?;
        Ok(symbols)
    }
}
