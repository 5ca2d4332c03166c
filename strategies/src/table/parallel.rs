//! Interning many names on all of rayon's threads, with the result that one thread would get.
//!
//! Threads that race give out numbers in no fixed order. So only the first thread's share goes
//! straight to the table. Each other share goes to a table of its own, which reduces it to its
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
/// Longer inputs go in rounds, so that the shares' own tables stay in the processor's cache.
const MAX_SHARE: usize = 1 << 17;
/// The names that a task of the merge takes, so that it outweighs the cost of starting it.
const TASK: usize = 16 * BLOCK_NAMES;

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
        let helper = |_| (UnsyncTable::empty(self.keys.clone(), 0), Vec::new());
        let mut others: Vec<_> =
            (1..threads.min(names.len().div_ceil(share))).map(helper).collect();
        let mut symbols = Vec::with_capacity(names.len());

        for names in names.chunks(threads * share) {
            let (head, tail) = names.split_at(share.min(names.len()));
            let reduce = |(names, (own, symbols)): (_, &mut (UnsyncTable<T, K>, Vec<_>))| {
                own.clear();
                symbols.clear();
                own.try_intern_batch(names, symbols)
            };
            let (direct, reduced) = rayon::join(
                || first.try_intern_batch(head, &mut symbols),
                || tail.par_chunks(share).zip(&mut others).try_for_each(reduce),
            );
            direct.and(reduced)?;
            for (own, own_symbols) in &others[..tail.len().div_ceil(share)] {
                let merged = self.merge(&mut first, own)?;
                let renumbered =
                    own_symbols.par_iter().with_min_len(MIN_SHARE).map(|own| merged[own.index()]);
                symbols.par_extend(renumbered);
            }
        }
        Ok(symbols)
    }

    /// The symbols in this table of the names of `own`, in order.
    fn merge(
        &self,
        first: &mut LocalInterner<'_, Self>,
        own: &UnsyncTable<T, K>,
    ) -> Result<Vec<Symbol>, InternError> {
        let mut names: Vec<_> = own.iter().map(|(_, name)| Name(name)).collect();
        let mut known = vec![None; names.len()];
        names.par_chunks(TASK).zip(known.par_chunks_mut(TASK)).for_each(|(names, known)| {
            names.iter().for_each(|name| self.prefetch(self.hash(self.cpu(), name.0)));
            names.iter().zip(known).for_each(|(name, known)| *known = self.find(name.0));
        });
        let mut is_known = known.iter().map(Option::is_some);
        names.retain(|_| is_known.next() == Some(false));
        let mut added = self.add_in_order(first, &names)?.into_iter();
        Ok(known
            .into_iter()
            .map(|symbol| symbol.or_else(|| added.next()).expect("found or added"))
            .collect())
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
        let filled = blocks.into_par_iter().chunks(TASK / BLOCK_NAMES).map(fill);
        symbols.extend(filled.collect::<Result<Vec<_>, InternError>>()?.into_iter().flatten());
        first.try_intern_batch(&names[end..], &mut symbols)?;
        Ok(symbols)
    }
}
