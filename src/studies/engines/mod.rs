//! The `engines` study: twelve questions on what each of Godot's and Unreal's design choices buys.
//! A row's variant is the design choice, and no row has a contestant.

mod calls;
mod counts;
mod design;
mod figures;
mod godot;
mod jobs;
mod unreal;

use super::{Study, Tasks};
use crate::results::judged::DISTINCT_NAMES;
use crate::results::metrics::*;
use crate::results::{Better, Dimension, Experiment, Metric, Unit, Variant, Variants};
use calls::Calls;
use design::{Design, HashBits};
use jobs::{BOTH_PASSES, EngineTask, Planner};

const NAME: &str = "engines";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "what each design choice of Godot's StringName and Unreal's FName buys",
    experiments: &[
        COMPARISON,
        MAP_KEYS,
        UTF32,
        DJB2_SPREAD,
        BUCKETS,
        THROW_AWAY,
        STATIC_NAME,
        STORED_PATH,
        HASH_BITS,
        SLOT_SIZE,
        SHARDS,
        SHARDS_HOT,
        NUMBERS,
        NUMBERS_RARE,
        CASE,
        CASE_GROWTH,
    ],
    jobs: jobs::add_jobs,
    tasks: Tasks::of::<EngineTask>(),
    figures: figures::SECTION,
};

/// Two `StringName`s.
pub const NAME_WITH_NAME: &Variant = &Variant::new("name-with-name", "name with name");
/// Two `CowString`s.
pub const STRING_WITH_STRING: &Variant = &Variant::new("string-with-string", "string with string");
/// A `StringName` and a `CowString`.
pub const NAME_WITH_STRING: &Variant = &Variant::new("name-with-string", "name with string");
/// A `StringName` and a `&str`.
pub const NAME_WITH_UTF8: &Variant = &Variant::new("name-with-utf8", "name with UTF-8");
/// A map keyed by `CowString`.
pub const STRING_KEYS: &Variant = &Variant::new("string-keys", "string keys");
/// A map keyed by `StringName`.
pub const NAME_KEYS: &Variant = &Variant::new("name-keys", "name keys");
/// A script of 1 byte per character in UTF-8.
pub const LATIN: &Variant = &Variant::new("latin", "Latin");
/// 2 bytes per character.
pub const CYRILLIC: &Variant = &Variant::new("cyrillic", "Cyrillic");
/// 3 bytes per character.
pub const CHINESE: &Variant = &Variant::new("chinese", "Chinese");
/// 4 bytes per character.
pub const EMOJI: &Variant = &Variant::new("emoji", "emoji");
/// Names that differ only in their last digits.
pub const NUMBERED: &Variant = &Variant::new("numbered", "Node0 to Node99999");
/// Names that all have one djb2 hash.
pub const COLLIDING: &Variant = &Variant::new("colliding", "names crafted to collide");
/// Godot's table.
pub const FIXED_BUCKETS: &Variant = &Variant::new("fixed-buckets", "65,536 buckets");
/// The same with at least as many buckets as names.
pub const AMPLE_BUCKETS: &Variant = &Variant::new("ample-buckets", "one bucket per name");
/// The last drop frees an entry.
pub const FREED: &Variant = &Variant::new("freed", "freed, as in Godot");
/// The table keeps every entry.
pub const RETAINED: &Variant = &Variant::new("retained", "never freed");
/// The name or path is made once.
pub const KEPT: &Variant = &Variant::new("kept", "made once");
/// The name is looked up by its narrow text at each call, with no decoding and no allocation.
pub const FROM_LITERAL: &Variant = &Variant::new("from-literal", "from the literal at each call");
/// The literal is decoded to a UTF-32 string at each call, and the name or path is made from that.
pub const BUILT: &Variant = &Variant::new("built", "from a new string at each call");
/// Hash bits in the slot and in the header, as in Unreal.
pub const BOTH_BITS: &Variant = &Variant::new("both-bits", "in slot and header");
/// Hash bits in the slot alone.
pub const SLOT_BITS: &Variant = &Variant::new("slot-bits", "in the slot");
/// Hash bits in the header alone.
pub const HEADER_BITS: &Variant = &Variant::new("header-bits", "in the header");
/// No hash bits.
pub const NO_BITS: &Variant = &Variant::new("no-bits", "no hash bits");
/// Unreal's slot.
pub const COMPACT_SLOTS: &Variant = &Variant::new("compact-slots", "4-byte slots");
/// A slot that keeps the hash.
pub const HASHED_SLOTS: &Variant = &Variant::new("hashed-slots", "8-byte slots");
/// Even a hit takes the write lock and writes to the pool-wide count, as in Unreal.
pub const WRITE_LOCK: &Variant = &Variant::new("write-lock", "as in Unreal");
/// Adding looks under the read lock first.
pub const READ_FIRST: &Variant = &Variant::new("read-first", "read lock first");
/// A hit does not write to the pool-wide count of entries.
pub const UNCOUNTED_HITS: &Variant = &Variant::new("uncounted-hits", "no shared counter");
/// The number is kept in the name, as in Unreal.
pub const SPLIT: &Variant = &Variant::new("split", "split off");
/// The number is part of the entry.
pub const WHOLE: &Variant = &Variant::new("whole", "kept in the text");
/// Case is not preserved.
pub const FIRST_SPELLING: &Variant = &Variant::new("first-spelling", "not preserved");
/// Case is preserved.
pub const PRESERVING: &Variant = &Variant::new("preserving", "preserved");

/// Comparing equal texts.
pub const EQUAL_NS: &Metric =
    &Metric::new("equal_ns", "equal texts", Unit::NanosecondsPerOperation);
/// Comparing texts that differ in the first character.
pub const EARLY_DIFFERENCE_NS: &Metric =
    &Metric::new("early_difference_ns", "first character differs", Unit::NanosecondsPerOperation);
/// Comparing texts that differ in the last character.
pub const LATE_DIFFERENCE_NS: &Metric =
    &Metric::new("late_difference_ns", "last character differs", Unit::NanosecondsPerOperation);
/// Making and dropping a name that the table already has.
pub const KNOWN_NAME_NS: &Metric =
    &Metric::new("known_name_ns", "interning a known name", Unit::NanosecondsPerOperation);
/// Making and freeing a name that is new to the table.
pub const NEW_NAME_NS: &Metric =
    &Metric::new("new_name_ns", "interning a new name", Unit::NanosecondsPerOperation);
/// A `CowString`'s buffer.
pub const UTF32_BYTES: &Metric = &Metric::new("utf32_bytes", "UTF-32 size", Unit::Bytes);
/// A `String`'s buffer.
pub const UTF8_BYTES: &Metric = &Metric::new("utf8_bytes", "UTF-8 size", Unit::Bytes);
/// Reading a `CowString`'s character at a random position.
pub const UTF32_INDEX_NS: &Metric =
    &Metric::new("utf32_index_ns", "indexing UTF-32", Unit::NanosecondsPerOperation);
/// The same for a `String`, which must be scanned.
pub const UTF8_INDEX_NS: &Metric =
    &Metric::new("utf8_index_ns", "indexing UTF-8", Unit::NanosecondsPerOperation);
/// Cloning and dropping a `CowString`.
pub const SHARED_CLONE_NS: &Metric =
    &Metric::new("shared_clone_ns", "sharing the buffer", Unit::NanosecondsPerOperation);
/// The same with a write, which copies the buffer.
pub const WRITTEN_CLONE_NS: &Metric =
    &Metric::new("written_clone_ns", "sharing, then writing", Unit::NanosecondsPerOperation);
/// Copying and dropping a `CowString`'s characters, as a clone would without sharing.
pub const UTF32_COPY_NS: &Metric =
    &Metric::new("utf32_copy_ns", "copying UTF-32", Unit::NanosecondsPerOperation);
/// Cloning and dropping a `String`.
pub const UTF8_COPY_NS: &Metric =
    &Metric::new("utf8_copy_ns", "copying UTF-8", Unit::NanosecondsPerOperation);
/// Buckets that hold a name.
pub const FILLED_BUCKETS_COUNT: &Metric =
    &Metric::new("filled_buckets_count", "filled buckets", Unit::Count).better(Better::More);
/// What a random function would fill, on average.
pub const RANDOM_BUCKETS_COUNT: &Metric = &Metric::new(
    "random_function_buckets_count",
    "buckets that a random function fills",
    Unit::Count,
)
.better(Better::Neither);
/// The entries in the fullest bucket.
pub const LONGEST_CHAIN_COUNT: &Metric =
    &Metric::new("longest_chain_count", "longest chain", Unit::Count);
/// One call of a function that holds a name or a path.
pub const CALL_NS: &Metric = &Metric::new("call_ns", "call", Unit::NanosecondsPerOperation);
/// Entries read to find a name that is present.
pub const HIT_ENTRY_READS_PER_OP: &Metric =
    &Metric::new("hit_entry_reads_per_op", "on a hit, entries read", Unit::PerOperation);
/// Entries read to learn that a name is absent.
pub const MISS_ENTRY_READS_PER_OP: &Metric =
    &Metric::new("miss_entry_reads_per_op", "on a miss, entries read", Unit::PerOperation);
/// Texts compared to find a name that is present.
pub const HIT_TEXT_COMPARISONS_PER_OP: &Metric =
    &Metric::new("hit_text_comparisons_per_op", "on a hit, texts compared", Unit::PerOperation);
/// Texts compared to learn that a name is absent.
pub const MISS_TEXT_COMPARISONS_PER_OP: &Metric =
    &Metric::new("miss_text_comparisons_per_op", "on a miss, texts compared", Unit::PerOperation);
/// The busiest shard's share of all acquisitions of a shard's lock.
pub const HOTTEST_SHARD_SHARE: &Metric =
    &Metric::new("hottest_shard_share", "calls that go to the busiest shard", Unit::Share);
/// The size of a name.
pub const SYMBOL_BYTES: &Metric = &Metric::new("handle_bytes", "size of a symbol", Unit::Bytes);

const CHARACTERS: Dimension = Dimension::logarithmic("characters");
const SHARD_COUNT: Dimension = Dimension::logarithmic("shards");
const CHAIN_METRICS: &[&Metric] = &[
    FIRST_PASS_NS,
    REPEAT_PASS_NS,
    FILLED_BUCKETS_COUNT,
    RANDOM_BUCKETS_COUNT,
    LONGEST_CHAIN_COUNT,
    HIT_ENTRY_READS_PER_OP,
];
const SHARD_METRICS: &[&Metric] = &[
    FIRST_PASS_NS,
    REPEAT_PASS_NS,
    PROBES_PER_OP,
    ENTRY_READS_PER_OP,
    TEXT_COMPARISONS_PER_OP,
    LOCK_ACQUISITIONS_PER_OP,
    LOCK_WAITS_PER_OP,
    CAS_RETRIES_PER_OP,
    CACHE_HITS_PER_OP,
    REHASHED_BYTES_PER_OP,
    HOTTEST_LOCK_SHARE,
    HOTTEST_SHARD_SHARE,
];
const TIME_AND_MEMORY: &[&Metric] =
    &[FIRST_PASS_NS, REPEAT_PASS_NS, LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES];
const LOCKING: Variants = Variants::of("locking", &[WRITE_LOCK, READ_FIRST, UNCOUNTED_HITS]);
const NUMBERING: Variants = Variants::of("number", &[SPLIT, WHOLE]);
const SPELLINGS: Variants = Variants::of("case", &[FIRST_SPELLING, PRESERVING]);

pub const COMPARISON: &Experiment =
    &Experiment::new(NAME, "comparison", "What does a name save in a comparison?")
        .x(CHARACTERS)
        .variants(Variants::of(
            "comparing",
            &[NAME_WITH_NAME, STRING_WITH_STRING, NAME_WITH_STRING, NAME_WITH_UTF8],
        ))
        .metrics(&[EQUAL_NS, EARLY_DIFFERENCE_NS, LATE_DIFFERENCE_NS]);

pub const MAP_KEYS: &Experiment =
    &Experiment::new(NAME, "map-keys", "When has interning paid for itself in a map?")
        .x(CHARACTERS)
        .variants(Variants::of("keys", &[STRING_KEYS, NAME_KEYS]))
        .metrics(&[MAP_KEY_NS, KNOWN_NAME_NS, NEW_NAME_NS]);

pub const UTF32: &Experiment =
    &Experiment::new(NAME, "utf32", "What do UTF-32 and copy-on-write cost and gain?")
        .x(CHARACTERS)
        .variants(Variants::of("script", &[LATIN, CYRILLIC, CHINESE, EMOJI]))
        .metrics(&[
            UTF32_BYTES,
            UTF8_BYTES,
            UTF32_INDEX_NS,
            UTF8_INDEX_NS,
            SHARED_CLONE_NS,
            WRITTEN_CLONE_NS,
            UTF32_COPY_NS,
            UTF8_COPY_NS,
        ]);

pub const DJB2_SPREAD: &Experiment =
    &Experiment::new(NAME, "djb2-spread", "Does djb2 spread identifiers well?")
        .x(DISTINCT_NAMES)
        .variants(Variants::open("names", &[NUMBERED, COLLIDING]))
        .metrics(CHAIN_METRICS);

pub const BUCKETS: &Experiment =
    &Experiment::new(NAME, "buckets", "When are 65,536 buckets too few?")
        .x(DISTINCT_NAMES)
        .variants(Variants::of("table", &[FIXED_BUCKETS, AMPLE_BUCKETS]))
        .metrics(CHAIN_METRICS);

pub const THROW_AWAY: &Experiment =
    &Experiment::new(NAME, "throw-away", "Do throw-away names leak?")
        .x(Dimension::linear("names dropped"))
        .variants(Variants::of("entries", &[FREED, RETAINED]))
        .metrics(MEMORY_METRICS);

pub const STATIC_NAME: &Experiment =
    &Experiment::new(NAME, "static-name", "What does a static name save?")
        .variants(Variants::of("call site", &[KEPT, BUILT, FROM_LITERAL]))
        .metrics(&[CALL_NS]);

pub const STORED_PATH: &Experiment =
    &Experiment::new(NAME, "stored-path", "What does a stored path save?")
        .x(Dimension::logarithmic("names in the path"))
        .variants(Variants::of("call site", &[KEPT, BUILT]))
        .metrics(&[CALL_NS]);

pub const HASH_BITS: &Experiment =
    &Experiment::new(NAME, "hash-bits", "What do the hash bits save?")
        .x(Dimension::linear("load factor"))
        .variants(Variants::of("hash bits", &[BOTH_BITS, SLOT_BITS, HEADER_BITS, NO_BITS]))
        .metrics(&[
            HIT_ENTRY_READS_PER_OP,
            HIT_TEXT_COMPARISONS_PER_OP,
            MISS_ENTRY_READS_PER_OP,
            MISS_TEXT_COMPARISONS_PER_OP,
        ]);

pub const SLOT_SIZE: &Experiment =
    &Experiment::new(NAME, "slot-size", "Is an 8-byte slot worth it?")
        .x(DISTINCT_NAMES)
        .variants(Variants::of("slots", &[COMPACT_SLOTS, HASHED_SLOTS]))
        .metrics(&[
            FIRST_PASS_NS,
            REPEAT_PASS_NS,
            LIVE_BYTES,
            PEAK_BYTES,
            ALLOCATIONS_COUNT,
            RESIDENT_BYTES,
            MAX_NS,
            WORST_BATCH_NS,
        ]);

pub const SHARDS: &Experiment = &Experiment::new(
    NAME,
    "shards",
    "How many shards are enough for 10,000 names, and what does the write lock cost?",
)
.x(SHARD_COUNT)
.variants(LOCKING)
.metrics(SHARD_METRICS);

pub const SHARDS_HOT: &Experiment =
    &Experiment::new(NAME, "shards-hot", "Do shards help when there are only two names?")
        .x(SHARD_COUNT)
        .variants(LOCKING)
        .metrics(SHARD_METRICS);

pub const NUMBERS: &Experiment = &Experiment::new(
    NAME,
    "numbers",
    "What does splitting the number save on names from `Actor_0` up?",
)
.x(DISTINCT_NAMES)
.variants(NUMBERING)
.metrics(TIME_AND_MEMORY);

pub const NUMBERS_RARE: &Experiment = &Experiment::new(
    NAME,
    "numbers-rare",
    "What does it cost on Godot's API, whose names seldom end in a number?",
)
.x(DISTINCT_NAMES)
.variants(NUMBERING)
.metrics(TIME_AND_MEMORY);

pub const CASE: &Experiment =
    &Experiment::new(NAME, "case", "What does preserving case cost on Godot's API?")
        .x(DISTINCT_NAMES)
        .variants(SPELLINGS)
        .metrics(&[
            FIRST_PASS_NS,
            REPEAT_PASS_NS,
            LIVE_BYTES,
            PEAK_BYTES,
            ALLOCATIONS_COUNT,
            RESIDENT_BYTES,
            SYMBOL_BYTES,
        ]);

pub const CASE_GROWTH: &Experiment =
    &Experiment::new(NAME, "case-growth", "What does preserving case cost as new names are added?")
        .x(DISTINCT_NAMES)
        .variants(SPELLINGS)
        .metrics(MEMORY_METRICS);
