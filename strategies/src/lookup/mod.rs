//! The path of a name to its symbol, written once for the shared tables and the one-thread table.
//!
//! There are three steps, and each settles most of the names that reach it. The handle's cache is
//! read first. Then the table hashes the name, takes a candidate from its home bucket and verifies
//! it. The last is the full search. Only the first step that a call has is inlined into its caller.

mod batch;
mod cache;
mod frontend;
mod methods;
mod tuner;

use crate::cpu::{Access, Cpu, Text};
use crate::error::Full;
use crate::symbol::Candidate;
use crate::{Key, Symbol};
pub(crate) use frontend::Frontend;
pub(crate) use methods::interning_methods;
pub(crate) use tuner::CacheSize;

/// A table, as a look-up sees it. `cpu` is always its own, passed so that the compiler can see it.
pub(crate) trait Lookup {
    type Key: Key + ?Sized;

    fn cpu(&self) -> Cpu;

    /// How many names it has, roughly.
    fn rough_len(&self) -> usize;

    fn cache_size(&self) -> CacheSize;

    fn hash(&self, cpu: Cpu, name: impl Text<Key = Self::Key>) -> u64;

    /// Starts loading what `candidate` will read.
    fn prefetch_candidate(&self, hash: u64, access: Access);

    /// Starts loading what says where the candidate's text is.
    fn prefetch_span(&self, candidate: Candidate);

    /// Starts loading the candidate's text.
    fn prefetch_text(&self, candidate: Candidate);

    /// The likeliest symbol for a name with this hash, found with no lock, loop or call.
    fn candidate(&self, cpu: Cpu, hash: u64) -> Option<Candidate>;

    /// `candidate`, if it is the symbol of `name`.
    fn verify(
        &self,
        cpu: Cpu,
        candidate: Candidate,
        name: impl Text<Key = Self::Key>,
    ) -> Option<Symbol>;

    /// The full search.
    fn search(&self, cpu: Cpu, name: &Self::Key, hash: u64) -> Option<Symbol>;

    /// The symbol of `name` if the candidate is right, and its hash for the search if not.
    #[inline(always)]
    fn first_try(&self, cpu: Cpu, name: impl Text<Key = Self::Key>) -> (Option<Symbol>, u64) {
        let hash = self.hash(cpu, name);
        let Some(candidate) = self.candidate(cpu, hash) else { return (None, hash) };
        (self.verify(cpu, candidate, name), hash)
    }

    #[inline(never)]
    fn search_apart(&self, name: &Self::Key, hash: u64) -> Option<Symbol> {
        self.cpu().run(
            (self, hash),
            name,
            #[inline(always)]
            |cpu, (table, hash), name| table.search(cpu, name, hash),
        )
    }

    #[inline(always)]
    fn find(&self, name: &Self::Key) -> Option<Symbol> {
        self.cpu().specialize(
            self,
            name,
            #[inline(always)]
            |cpu, table, name| {
                let (symbol, hash) = table.first_try(cpu, name);
                symbol.or_else(|| table.search_apart(name.name, hash))
            },
        )
    }
}

type KeyOf<B> = <<B as Backend>::Table as Lookup>::Key;

/// A table, as one thread that adds names to it sees it.
pub(crate) trait Backend {
    type Table: Lookup;

    /// Whether a cache stands in front of the table.
    const CACHED: bool;
    /// Whether the table takes a lock even for a name that it has.
    const HITS_LOCK: bool = false;

    fn table(&self) -> &Self::Table;

    /// The full search, which adds the name if it is new.
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = KeyOf<Self>>,
        hash: u64,
    ) -> Result<Symbol, Full>;

    /// How many names this thread has added, wrapping round.
    fn added(&self) -> usize;

    #[inline(always)]
    fn record_cache_hits(&self, _hits: usize) {}
}
