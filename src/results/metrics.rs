//! The metrics of the built-in measurements, which any study may use.

use super::{Better, Metric, Unit};

/// Wall time per operation, from an empty table.
pub const FIRST_PASS_NS: &Metric =
    &Metric::new("first_pass_ns", "first pass", Unit::NanosecondsPerOperation);
/// Wall time per operation, with every name present.
pub const REPEAT_PASS_NS: &Metric =
    &Metric::new("repeat_pass_ns", "repeat pass", Unit::NanosecondsPerOperation);
/// Wall time to look for an absent name.
pub const FIND_MISS_NS: &Metric =
    &Metric::new("find_miss_ns", "finding an absent name", Unit::NanosecondsPerOperation);
/// Wall time to reach a symbol's text.
pub const RESOLVE_NS: &Metric =
    &Metric::new("resolve_ns", "resolve", Unit::NanosecondsPerOperation);
/// Wall time to look a symbol up in a hash map.
pub const MAP_KEY_NS: &Metric =
    &Metric::new("map_key_ns", "use as a map key", Unit::NanosecondsPerOperation);
/// Time to drop the symbols and the table, per distinct name.
pub const DROP_NS: &Metric = &Metric::new("drop_ns", "drop", Unit::NanosecondsPerOperation);
/// Time to make a handle, intern one known name and drop the handle.
pub const HANDLE_NS: &Metric =
    &Metric::new("handle_ns", "making a handle", Unit::NanosecondsPerOperation);
/// Wall time per operation of a trace with releases, including drops and garbage collection.
pub const OPERATION_NS: &Metric =
    &Metric::new("operation_ns", "time", Unit::NanosecondsPerOperation);

/// Buckets, slots or links examined.
pub const PROBES_PER_OP: &Metric =
    &Metric::new("probes_per_op", "slots examined", Unit::PerOperation);
/// Stored entries read to check a candidate.
pub const ENTRY_READS_PER_OP: &Metric =
    &Metric::new("entry_reads_per_op", "entry reads", Unit::PerOperation);
/// Stored texts compared.
pub const TEXT_COMPARISONS_PER_OP: &Metric =
    &Metric::new("text_comparisons_per_op", "text comparisons", Unit::PerOperation);
/// Locks taken.
pub const LOCK_ACQUISITIONS_PER_OP: &Metric =
    &Metric::new("lock_acquisitions_per_op", "lock acquisitions", Unit::PerOperation);
/// Locks found busy.
pub const LOCK_WAITS_PER_OP: &Metric =
    &Metric::new("lock_waits_per_op", "lock waits", Unit::PerOperation);
/// Compare-and-swaps that lost a race.
pub const CAS_RETRIES_PER_OP: &Metric =
    &Metric::new("cas_retries_per_op", "compare-and-swap retries", Unit::PerOperation);
/// Answers from a per-thread cache.
pub const CACHE_HITS_PER_OP: &Metric =
    &Metric::new("cache_hits_per_op", "cache hits", Unit::PerOperation).better(Better::More);
/// Bytes of stored text hashed again.
pub const REHASHED_BYTES_PER_OP: &Metric =
    &Metric::new("rehashed_bytes_per_op", "rehashed bytes", Unit::PerOperation);
/// The busiest lock's share of all acquisitions.
pub const HOTTEST_LOCK_SHARE: &Metric =
    &Metric::new("hottest_lock_share", "share of the busiest lock", Unit::Share);

/// Bytes allocated and not yet freed.
pub const LIVE_BYTES: &Metric = &Metric::new("live_bytes", "live bytes", Unit::Bytes);
/// The most bytes that were live at once.
pub const PEAK_BYTES: &Metric = &Metric::new("peak_bytes", "peak bytes", Unit::Bytes);
/// Calls that allocated or reallocated.
pub const ALLOCATIONS_COUNT: &Metric =
    &Metric::new("allocations_count", "allocations", Unit::Count);
/// Growth of anonymous resident memory.
pub const RESIDENT_BYTES: &Metric = &Metric::new("resident_bytes", "resident bytes", Unit::Bytes);
/// The text of the distinct names that are in use. Its rows have no contestant.
pub const TEXT_BYTES: &Metric =
    &Metric::new("text_bytes", "text bytes", Unit::Bytes).better(Better::Neither);

/// The median call.
pub const P50_NS: &Metric = &Metric::new("p50_ns", "median call", Unit::Nanoseconds);
/// The 99th percentile of calls.
pub const P99_NS: &Metric = &Metric::new("p99_ns", "99th percentile", Unit::Nanoseconds);
/// The 99.9th percentile of calls.
pub const P999_NS: &Metric = &Metric::new("p999_ns", "99.9th percentile", Unit::Nanoseconds);
/// The longest call.
pub const MAX_NS: &Metric = &Metric::new("max_ns", "longest call", Unit::Nanoseconds);
/// The slowest 1,000 calls in a row.
pub const WORST_BATCH_NS: &Metric =
    &Metric::new("worst_batch_ns", "slowest 1,000 calls", Unit::Nanoseconds);

/// The two timings of a workload.
pub const PASS_METRICS: &[&Metric] = &[FIRST_PASS_NS, REPEAT_PASS_NS];
/// What one reading of memory gives.
pub const MEMORY_METRICS: &[&Metric] = &[LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES];
/// The distribution of the times of single calls.
pub const CALL_METRICS: &[&Metric] = &[P50_NS, P99_NS, P999_NS, MAX_NS, WORST_BATCH_NS];
/// What an observer counts, in the order of `Event::ALL`, and then the hottest lock.
pub const EVENT_METRICS: &[&Metric] = &[
    PROBES_PER_OP,
    ENTRY_READS_PER_OP,
    TEXT_COMPARISONS_PER_OP,
    LOCK_ACQUISITIONS_PER_OP,
    LOCK_WAITS_PER_OP,
    CAS_RETRIES_PER_OP,
    CACHE_HITS_PER_OP,
    REHASHED_BYTES_PER_OP,
    HOTTEST_LOCK_SHARE,
];
