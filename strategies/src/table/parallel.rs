//! Interning many names on all of rayon's threads, with the result that one thread would get.
//!
//! Threads that race give out numbers in no fixed order. So the names first go to a scratch table,
//! only to learn which are equal. Their first occurrences fix the numbers, and whole blocks of
//! numbers are then filled side by side.

use rayon::prelude::*;

use super::{Design, Handle, Table};
use crate::store::{BLOCK_NAMES, Writer};
use crate::{
    Cached, InternError, Interner, KeyPolicy, Local, LockFreeInterner, Observer, Options, Symbol,
};

/// Enough names to a task that its handle's cache warms up.
const TASK: usize = 1 << 16;

impl<D: Design + Sync, K: KeyPolicy + Clone + Sync, O: Observer + Sync> Table<D, K, O> {
    /// Interns `names` in parallel. The symbols are those that `intern` would give, called on each
    /// name in order, whatever the number of threads, provided that nothing else adds names meanwhile.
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
    /// If a name would pass one of the table's limits. Some of the others may have been added.
    pub fn par_intern(&self, names: &[&str]) -> Result<Vec<Symbol>, InternError> {
        let (mut symbols, scratch_bound) = self.classify(names);
        let mut rank_of_class = vec![u32::MAX; scratch_bound];
        let mut distinct = Vec::new();
        for (class, &name) in symbols.iter().zip(names) {
            let rank = &mut rank_of_class[class.index()];
            if *rank == u32::MAX {
                *rank = distinct.len() as u32;
                distinct.push(name);
            }
        }

        let mut known: Vec<_> = distinct.par_iter().map(|name| self.find(name)).collect();
        let mut is_known = known.iter().map(Option::is_some);
        distinct.retain(|_| is_known.next() == Some(false));
        let added = self.add_in_order(&distinct)?;
        known
            .iter_mut()
            .filter(|symbol| symbol.is_none())
            .zip(added)
            .for_each(|(symbol, added)| *symbol = Some(added));

        symbols.par_iter_mut().for_each(|symbol| {
            *symbol = known[rank_of_class[symbol.index()] as usize].expect("found or added");
        });
        Ok(symbols)
    }

    /// Scratch symbols, equal where the names are, and a bound on their indexes.
    fn classify(&self, names: &[&str]) -> (Vec<Symbol>, usize) {
        let scratch: Cached<LockFreeInterner<K>> =
            Options::new().keys(self.context.keys.clone()).into();
        let mut classes = vec![Symbol::FIRST; names.len()];
        classes.par_chunks_mut(TASK).zip(names.par_chunks(TASK)).for_each_init(
            || (scratch.local(), Vec::new()),
            |(local, symbols), (classes, names)| {
                symbols.clear();
                local.intern_batch(names, symbols);
                classes.copy_from_slice(symbols);
            },
        );
        (classes, scratch.index_bound())
    }

    /// Adds `names`, which are all new, under consecutive numbers.
    fn add_in_order(&self, names: &[&str]) -> Result<Vec<Symbol>, InternError> {
        let mut symbols = vec![Symbol::FIRST; names.len()];
        let add = |handle: &mut Handle<'_, D, K, O>, names: &[&str], symbols: &mut [Symbol]| {
            handle.intern_each(names, |place, symbol| symbols[place] = symbol)
        };
        // The ordinary writer finishes its open block, and later opens the last, unfilled one.
        let mut ordinary = Handle::new(self);
        let start = ordinary.writer.names_left().min(names.len());
        let blocks = (names.len() - start) / BLOCK_NAMES;
        let end = start + blocks * BLOCK_NAMES;
        add(&mut ordinary, &names[..start], &mut symbols[..start])?;
        let first = self.context.store.take_blocks(blocks)?;
        let tasks = names[start..end]
            .par_chunks(BLOCK_NAMES)
            .zip(symbols[start..end].par_chunks_mut(BLOCK_NAMES));
        tasks.enumerate().try_for_each(|(block, (names, symbols))| {
            let writer = Writer::for_block(&self.context.store, first + block);
            add(&mut Handle { table: self, writer }, names, symbols)
        })?;
        add(&mut ordinary, &names[end..], &mut symbols[end..])?;
        Ok(symbols)
    }
}
