//! Adding names in order, while keeping a Bloom filter of those that the round has added.

use crate::cpu::{Cpu, Text};
use crate::error::Full;
use crate::lookup::Backend;
use crate::store::Writer;
use crate::table::{Design, Table};
use crate::{Key, KeyPolicy, Observer, Symbol};

pub(super) struct Leader<'a, I> {
    table: &'a I,
    pub(super) writer: Writer<'a>,
    /// It has 32 bits for each name that a round is likely to add, and each added name sets one.
    filter: Vec<u64>,
}

impl<'a, D: Design, K, O, T: ?Sized> Leader<'a, Table<D, K, O, T>> {
    pub(super) fn new(table: &'a Table<D, K, O, T>, names: usize) -> Self {
        Self { table, writer: Writer::repeatable(&table.store), filter: vec![0; names / 2 + 1] }
    }

    pub(super) fn start_round(&mut self) {
        self.filter.fill(0);
    }

    /// Notes that the round adds a name with this hash, and says whether it may have done before.
    #[inline(always)]
    pub(super) fn note(&mut self, hash: u64) -> bool {
        let place = ((u64::from(hash as u32) * self.filter.len() as u64) >> 32) as usize;
        let (word, bit) = (&mut self.filter[place], 1 << (hash >> 58));
        std::mem::replace(word, *word | bit) & bit != 0
    }
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Backend
    for Leader<'_, Table<D, K, O, T>>
{
    type Table = Table<D, K, O, T>;

    const CACHED: bool = true;

    #[inline(always)]
    fn table(&self) -> &Self::Table {
        self.table
    }

    #[inline(always)]
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = T>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.note(hash);
        self.table.search_or_add(&mut self.writer, cpu, name, hash)
    }

    fn added(&self) -> usize {
        self.writer.added
    }
}
