//! Adding names that are known to be new, under symbols that were set aside for them.

use super::Name;
use crate::cpu::Access;
use crate::error::Full;
use crate::lookup::Lookup;
use crate::store::{Block, Writer};
use crate::table::{Design, Table};
use crate::{Key, KeyPolicy, Observer, Symbol};

/// The names between a bucket's prefetch and its use: enough to cover a read of main memory.
const AHEAD: usize = 12;

/// Whole blocks of symbols, and a name for each.
pub(super) struct Filler<'a, T: ?Sized> {
    /// Each block comes with the number of names that it takes.
    pub(super) blocks: Vec<(Block, usize)>,
    pub(super) names: &'a [Name<'a, T>],
    pub(super) symbols: &'a mut [Symbol],
}

impl<T: Key + ?Sized> Filler<'_, T> {
    pub(super) fn fill<D: Design, K: KeyPolicy<T>, O: Observer>(
        self,
        table: &Table<D, K, O, T>,
    ) -> Result<(), Full> {
        table.cpu().run(
            table,
            self,
            #[inline(always)]
            |cpu, table, Self { blocks, names, symbols }| {
                let (mut writer, mut done) = (Writer::new(&table.store), 0);
                for (block, room) in blocks {
                    writer.fill(block);
                    for place in done..done + room {
                        if let Some(&Name(_, hash)) = names.get(place + AHEAD) {
                            table.prefetch_candidate(hash, Access::Write);
                        }
                        let Name(name, hash) = names[place];
                        symbols[place] = table.search_or_add(&mut writer, cpu, name, hash)?;
                    }
                    done += room;
                }
                Ok(())
            },
        )
    }
}
