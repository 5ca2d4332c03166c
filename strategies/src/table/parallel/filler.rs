//! Adding names that are known to be new, under symbols that were set aside for them.

use std::vec;

use crate::cpu::{Cpu, Text};
use crate::error::Full;
use crate::lookup::Backend;
use crate::store::{Block, Writer};
use crate::table::{Design, Table};
use crate::{Key, KeyPolicy, Observer, Symbol};

pub(super) struct Filler<'a, I> {
    table: &'a I,
    writer: Writer<'a>,
    /// Each block comes with the number of names that it takes.
    blocks: vec::IntoIter<(Block, usize)>,
    /// The names that the open block still takes.
    room: usize,
}

impl<'a, D: Design, K, O, T: ?Sized> Filler<'a, Table<D, K, O, T>> {
    pub(super) fn new(table: &'a Table<D, K, O, T>, blocks: Vec<(Block, usize)>) -> Self {
        Self { table, writer: Writer::new(&table.store), blocks: blocks.into_iter(), room: 0 }
    }
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Backend
    for Filler<'_, Table<D, K, O, T>>
{
    type Table = Table<D, K, O, T>;

    const CACHED: bool = false;
    const ALL_NEW: bool = true;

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
        if self.room == 0 {
            let (block, room) = self.blocks.next().expect("room for every name");
            self.writer.fill(block);
            self.room = room;
        }
        self.room -= 1;
        self.table.search_or_add(&mut self.writer, cpu, name, hash)
    }

    fn added(&self) -> usize {
        self.writer.added
    }
}
