//! Interning many names on all of rayon's threads, with the result that one thread would get.
//!
//! Threads that race give out numbers in no fixed order. So only the first thread's share goes
//! straight to the table. Each other share goes to a table of its own, which reduces it to its
//! distinct names in order of first sight. Share by share, those that are new then take
//! consecutive numbers, and whole blocks of numbers are filled side by side.

use rayon::prelude::*;

use super::{Design, Handle, Table};
use crate::cached::CachedHandle;
use crate::error::Full;
use crate::store::{BLOCK_NAMES, Writer};
use crate::{InternError, Interner, KeyPolicy, LockFreeInterner, Observer, Options, Symbol};

/// A smaller share would take longer to merge than to intern.
const MIN_SHARE: usize = 1 << 14;
/// Longer inputs go in rounds, so that the shares' own tables stay in the cache and are alike.
const MAX_SHARE: usize = 1 << 18;

impl<D: Design + Sync, K: KeyPolicy + Clone + Send + Sync, O: Observer + Sync> Table<D, K, O> {
    /// Interns `names` in parallel. New names are numbered in order of first sight, so the symbols
    /// are the same for any number of threads, provided that nothing else adds names meanwhile.
    ///
    /// It gains where names repeat. Most new names are stored twice, so two threads can be slower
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
    pub fn par_intern(&self, names: &[&str]) -> Result<Vec<Symbol>, InternError> {
        let mut symbols = Vec::new();
        symbols.par_extend(rayon::iter::repeat_n(Symbol::FIRST, names.len()));
        let round = rayon::current_num_threads() * MAX_SHARE;
        for (names, symbols) in names.chunks(round).zip(symbols.chunks_mut(round)) {
            self.intern_round(names, symbols)?;
        }
        Ok(symbols)
    }

    fn intern_round(&self, names: &[&str], symbols: &mut [Symbol]) -> Result<(), Full> {
        let share = names.len().div_ceil(rayon::current_num_threads()).max(MIN_SHARE);
        let shares = names.par_chunks(share).zip(symbols.par_chunks_mut(share)).enumerate();
        let reduce = |(number, (names, symbols))| {
            if number == 0 {
                return self.intern_into(names, symbols).map(|()| None);
            }
            let own = LockFreeInterner::<K>::from(Options::new().keys(self.context.keys.clone()));
            own.intern_into(names, symbols).map(|()| Some(own))
        };
        let tables: Vec<_> = shares.map(reduce).collect::<Result<_, _>>()?;

        for (own, symbols) in tables.into_iter().zip(symbols.chunks_mut(share)) {
            let Some(own) = own else { continue };
            // One writer leaves no gaps, so a name's index there is its place in this list.
            let merged = self.merge(own.iter().map(|(_, name)| name).collect())?;
            symbols.par_iter_mut().for_each(|symbol| *symbol = merged[symbol.index()]);
        }
        Ok(())
    }

    fn repeatable_handle(&self) -> Handle<'_, D, K, O> {
        Handle { table: self, writer: Writer::repeatable(&self.context.store) }
    }

    fn intern_into(&self, names: &[&str], symbols: &mut [Symbol]) -> Result<(), Full> {
        const PIECE: usize = 4096;
        let (mut handle, mut piece) = (CachedHandle::new(self.repeatable_handle()), Vec::new());
        for (names, symbols) in names.chunks(PIECE).zip(symbols.chunks_mut(PIECE)) {
            piece.clear();
            handle.try_intern_batch(names, &mut piece)?;
            symbols.copy_from_slice(&piece);
        }
        Ok(())
    }

    /// The symbols of `names`, which are distinct.
    fn merge(&self, mut names: Vec<&str>) -> Result<Vec<Symbol>, Full> {
        let known: Vec<_> = names.par_iter().map(|name| self.find(name)).collect();
        let mut is_known = known.iter().map(Option::is_some);
        names.retain(|_| is_known.next() == Some(false));
        let mut added = self.add_in_order(&names)?.into_iter();
        Ok(known
            .into_iter()
            .map(|symbol| symbol.or_else(|| added.next()).expect("found or added"))
            .collect())
    }

    /// Adds `names`, which are all new, under consecutive numbers.
    fn add_in_order(&self, names: &[&str]) -> Result<Vec<Symbol>, Full> {
        let mut symbols = vec![Symbol::FIRST; names.len()];
        let add = |handle: &mut Handle<'_, D, K, O>, names: &[&str], symbols: &mut [Symbol]| {
            handle.intern_each(names, |place, symbol| symbols[place] = symbol)
        };
        // The ordinary writer finishes its open block, and later opens the last, unfilled one.
        let mut ordinary = self.repeatable_handle();
        let start = ordinary.writer.names_before_blocks().min(names.len());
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
