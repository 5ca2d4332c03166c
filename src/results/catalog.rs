//! The names that rows use. `docs/formats.md` says which go together.

/// The `study` column.
pub mod study {
    /// Every contestant on every workload.
    pub const REPLAY: &str = "replay";
    /// The speed and quality of hash functions.
    pub const HASHING: &str = "hashing";
    /// What threads cost each other, and why.
    pub const CONTENTION: &str = "contention";
    /// Bytes held.
    pub const MEMORY: &str = "memory";
    /// The time of single calls.
    pub const LATENCY: &str = "latency";
    /// The design choices of Godot's and Unreal's names.
    pub const ENGINES: &str = "engines";
}

/// The `experiment` column.
pub mod experiment {
    /// replay: a workload through `local().intern`, then the other operations.
    pub const PASSES: &str = "passes";
    /// replay: the same passes through plain `intern` and `intern_batch`.
    pub const WAYS_OF_CALLING: &str = "ways-of-calling";
    /// replay: making and dropping a `local()` handle.
    pub const HANDLE: &str = "handle";
    /// hashing: speed on names of `x` bytes.
    pub const BY_LENGTH: &str = "by-length";
    /// hashing: speed on a workload's own mix of lengths.
    pub const ON_WORKLOAD: &str = "on-workload";
    /// hashing: colliding pairs among a workload's `x` distinct names.
    pub const COLLISIONS: &str = "collisions";
    /// hashing: how evenly `x` bits of the hash share out a workload's distinct names.
    pub const SPREAD: &str = "spread";
    /// hashing: how an input byte moves an output bit; `x` is 64 × byte + bit.
    pub const AVALANCHE: &str = "avalanche";
    /// hashing: whole-table time for each strategy and hasher.
    pub const MATRIX: &str = "matrix";
    /// hashing: `x` names crafted to collide, against ordinary ones.
    pub const FLOODING: &str = "flooding";
    /// contention: time against threads.
    pub const SCALING: &str = "scaling";
    /// contention: Zipf exponent `x`.
    pub const SKEW: &str = "skew";
    /// contention: only `x` distinct names.
    pub const HOT_NAMES: &str = "hot-names";
    /// contention: a share `x` of operations use names common to all threads.
    pub const OVERLAP: &str = "overlap";
    /// contention: a share `x` of operations bring a new name.
    pub const NEW_NAMES: &str = "new-names";
    /// contention: event counts over a first pass.
    pub const EVENTS: &str = "events";
    /// memory: bytes after a workload of `x` distinct names.
    pub const FOOTPRINT: &str = "footprint";
    /// memory: bytes after `x` new names.
    pub const GROWTH: &str = "growth";
    /// memory: bytes with `x` names, 0 or 1.
    pub const EMPTY: &str = "empty";
    /// memory: bytes after `x` throw-away names.
    pub const CHURN: &str = "churn";
    /// latency: the spread of call times over a first pass.
    pub const CALLS: &str = "calls";
    /// latency: the same with no call between the clock readings.
    pub const TIMER: &str = "timer";
    /// latency: the longest call since the previous `x`, on the axis of `growth`.
    pub const PAUSES: &str = "pauses";
    /// latency: the worst batch while growing to `x` names.
    pub const FRAME: &str = "frame";
}

/// The `variant` column, where it is not a hasher's name.
pub mod variant {
    /// `intern(&self)`, with no handle.
    pub const PLAIN: &str = "plain";
    /// A handle's `intern_batch`.
    pub const BATCH: &str = "batch";
    /// Each thread has a table of its own: the ceiling.
    pub const UNSHARED: &str = "unshared";
    /// What a random function would give on average.
    pub const IDEAL: &str = "ideal";
}

/// The `metric` column. A name ends in its unit, and less is better unless it says otherwise.
pub mod metric {
    /// Wall time an operation, from an empty table.
    pub const FIRST_PASS_NS: &str = "first_pass_ns";
    /// Wall time an operation, with every name present.
    pub const REPEAT_PASS_NS: &str = "repeat_pass_ns";
    /// Wall time to look for an absent name.
    pub const FIND_MISS_NS: &str = "find_miss_ns";
    /// Wall time to reach a symbol's text.
    pub const RESOLVE_NS: &str = "resolve_ns";
    /// Wall time to look a symbol up in a hash map.
    pub const MAP_KEY_NS: &str = "map_key_ns";
    /// Time to drop the symbols and the table, for each distinct name.
    pub const DROP_NS: &str = "drop_ns";
    /// Time to make a handle, intern one known name and drop the handle.
    pub const HANDLE_NS: &str = "handle_ns";
    /// Time to hash a name.
    pub const HASH_NS: &str = "hash_ns";
    /// Pairs of names with the same whole hash.
    pub const COLLISIONS_64_PAIRS: &str = "collisions_64_pairs";
    /// Pairs of names with the same low 32 bits.
    pub const COLLISIONS_32_PAIRS: &str = "collisions_32_pairs";
    /// Chi-squared of the low bits as a z-score; a random function stays within ±3.
    pub const LOW_BITS_Z: &str = "low_bits_z";
    /// The same for the high bits.
    pub const HIGH_BITS_Z: &str = "high_bits_z";
    /// 0 where an output bit flips half the time, 1 where it always or never does.
    pub const BIAS_SHARE: &str = "bias_share";
    /// Time to intern a name crafted to collide.
    pub const CRAFTED_NS: &str = "crafted_ns";
    /// Time to intern an ordinary name of the same length.
    pub const ORDINARY_NS: &str = "ordinary_ns";
    /// Buckets, slots or links examined.
    pub const PROBES_PER_OP: &str = "probes_per_op";
    /// Stored entries read to check a candidate.
    pub const ENTRY_READS_PER_OP: &str = "entry_reads_per_op";
    /// Stored texts compared.
    pub const TEXT_COMPARISONS_PER_OP: &str = "text_comparisons_per_op";
    /// Locks taken.
    pub const LOCK_ACQUISITIONS_PER_OP: &str = "lock_acquisitions_per_op";
    /// Locks found busy.
    pub const LOCK_WAITS_PER_OP: &str = "lock_waits_per_op";
    /// Compare-and-swaps that lost a race.
    pub const CAS_RETRIES_PER_OP: &str = "cas_retries_per_op";
    /// Answers from a per-thread cache; more is better.
    pub const CACHE_HITS_PER_OP: &str = "cache_hits_per_op";
    /// Bytes of stored text hashed again.
    pub const REHASHED_BYTES_PER_OP: &str = "rehashed_bytes_per_op";
    /// The busiest lock's share of all acquisitions.
    pub const HOTTEST_LOCK_SHARE: &str = "hottest_lock_share";
    /// Bytes allocated and not yet freed.
    pub const LIVE_BYTES: &str = "live_bytes";
    /// The most that were live at once.
    pub const PEAK_BYTES: &str = "peak_bytes";
    /// Growth of anonymous resident memory.
    pub const RESIDENT_BYTES: &str = "resident_bytes";
    /// Calls that allocated or reallocated.
    pub const ALLOCATIONS_COUNT: &str = "allocations_count";
    /// The text of the distinct names; its rows have no strategy.
    pub const TEXT_BYTES: &str = "text_bytes";
    /// The median call.
    pub const P50_NS: &str = "p50_ns";
    /// The 99th percentile.
    pub const P99_NS: &str = "p99_ns";
    /// The 99.9th percentile.
    pub const P999_NS: &str = "p999_ns";
    /// The longest call.
    pub const MAX_NS: &str = "max_ns";
    /// The slowest 1,000 calls in a row.
    pub const WORST_BATCH_NS: &str = "worst_batch_ns";
}
