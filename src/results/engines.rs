//! The names that the `engines` study adds to the [catalogue](super::catalog). `docs/engines.md`
//! says which go together.

/// The `experiment` column, in the order of the study's twelve questions.
pub mod experiment {
    /// 1: comparing texts of `x` characters.
    pub const COMPARISON: &str = "comparison";
    /// 2: map keys of `x` characters.
    pub const MAP_KEYS: &str = "map-keys";
    /// 3: a string of `x` characters; the variant is the script.
    pub const UTF32: &str = "utf32";
    /// 4: `x` names in Godot's buckets; the variant says which names.
    pub const DJB2_SPREAD: &str = "djb2-spread";
    /// 5: `x` random names in a table that never grows.
    pub const BUCKETS: &str = "buckets";
    /// 6: bytes after `x` names whose handles were dropped.
    pub const THROW_AWAY: &str = "throw-away";
    /// 7: comparing with a name written at the call site.
    pub const STATIC_NAME: &str = "static-name";
    /// 7: resolving a path of `x` names written at the call site.
    pub const STORED_PATH: &str = "stored-path";
    /// 8: look-ups in a shard at load `x`.
    pub const HASH_BITS: &str = "hash-bits";
    /// 9: growing to `x` names.
    pub const SLOT_SIZE: &str = "slot-size";
    /// 10: `x` shards, with many names.
    pub const SHARDS: &str = "shards";
    /// 10: `x` shards, with two names.
    pub const SHARDS_HOT: &str = "shards-hot";
    /// 11: `x` names from `Actor_0` up.
    pub const NUMBERS: &str = "numbers";
    /// 11: Godot's API, whose `x` names seldom end in a number.
    pub const NUMBERS_RARE: &str = "numbers-rare";
    /// 12: Godot's API, which has `x` names.
    pub const CASE: &str = "case";
    /// 12: bytes after `x` new names.
    pub const CASE_GROWTH: &str = "case-growth";
}

/// The `variant` column, where it is not a workload's label.
pub mod variant {
    /// Two `StringName`s.
    pub const NAME_WITH_NAME: &str = "name-with-name";
    /// Two `CowString`s.
    pub const STRING_WITH_STRING: &str = "string-with-string";
    /// A `StringName` and a `CowString`.
    pub const NAME_WITH_STRING: &str = "name-with-string";
    /// A `StringName` and a `&str`.
    pub const NAME_WITH_UTF8: &str = "name-with-utf8";
    /// A map keyed by `CowString`.
    pub const STRING_KEYS: &str = "string-keys";
    /// A map keyed by `StringName`.
    pub const NAME_KEYS: &str = "name-keys";
    /// A script of 1 byte a character in UTF-8.
    pub const LATIN: &str = "latin";
    /// 2 bytes a character.
    pub const CYRILLIC: &str = "cyrillic";
    /// 3 bytes a character.
    pub const CHINESE: &str = "chinese";
    /// 4 bytes a character.
    pub const EMOJI: &str = "emoji";
    /// Names that differ only in their last digits.
    pub const NUMBERED: &str = "numbered";
    /// Names that all have one djb2 hash.
    pub const COLLIDING: &str = "colliding";
    /// Godot's table.
    pub const FIXED_BUCKETS: &str = "fixed-buckets";
    /// The same with at least as many buckets as names.
    pub const AMPLE_BUCKETS: &str = "ample-buckets";
    /// The last drop frees an entry.
    pub const FREED: &str = "freed";
    /// The table keeps every entry.
    pub const RETAINED: &str = "retained";
    /// The name or path is made once.
    pub const KEPT: &str = "kept";
    /// It is decoded and interned at each call.
    pub const BUILT: &str = "built";
    /// Hash bits in the slot and in the header, as in Unreal.
    pub const BOTH_BITS: &str = "both-bits";
    /// Hash bits in the slot alone.
    pub const SLOT_BITS: &str = "slot-bits";
    /// Hash bits in the header alone.
    pub const HEADER_BITS: &str = "header-bits";
    /// No hash bits.
    pub const NO_BITS: &str = "no-bits";
    /// Unreal's slot.
    pub const COMPACT_SLOTS: &str = "compact-slots";
    /// A slot that keeps the hash.
    pub const HASHED_SLOTS: &str = "hashed-slots";
    /// Adding takes the write lock even on a hit, as in Unreal.
    pub const WRITE_LOCK: &str = "write-lock";
    /// Adding looks under the read lock first.
    pub const READ_FIRST: &str = "read-first";
    /// The number is kept in the name, as in Unreal.
    pub const SPLIT: &str = "split";
    /// The number is part of the entry.
    pub const WHOLE: &str = "whole";
    /// Case is not preserved.
    pub const FIRST_SPELLING: &str = "first-spelling";
    /// Case is preserved.
    pub const PRESERVING: &str = "preserving";
}

/// The `metric` column, beyond the [shared metrics](super::catalog::metric).
pub mod metric {
    /// Comparing equal texts.
    pub const EQUAL_NS: &str = "equal_ns";
    /// Comparing texts that differ in the first character.
    pub const EARLY_DIFFERENCE_NS: &str = "early_difference_ns";
    /// Comparing texts that differ in the last character.
    pub const LATE_DIFFERENCE_NS: &str = "late_difference_ns";
    /// Making and dropping a name that the table already has.
    pub const KNOWN_NAME_NS: &str = "known_name_ns";
    /// Making and freeing a name that is new to the table.
    pub const NEW_NAME_NS: &str = "new_name_ns";
    /// A `CowString`'s buffer.
    pub const UTF32_BYTES: &str = "utf32_bytes";
    /// A `String`'s buffer.
    pub const UTF8_BYTES: &str = "utf8_bytes";
    /// Reading a `CowString`'s character at a random position.
    pub const UTF32_INDEX_NS: &str = "utf32_index_ns";
    /// The same for a `String`, which must be scanned.
    pub const UTF8_INDEX_NS: &str = "utf8_index_ns";
    /// Cloning and dropping a `CowString`.
    pub const SHARED_CLONE_NS: &str = "shared_clone_ns";
    /// The same with a write, which copies the buffer.
    pub const WRITTEN_CLONE_NS: &str = "written_clone_ns";
    /// Copying and dropping a `CowString`'s characters, as a clone would without sharing.
    pub const UTF32_COPY_NS: &str = "utf32_copy_ns";
    /// Cloning and dropping a `String`.
    pub const UTF8_COPY_NS: &str = "utf8_copy_ns";
    /// Buckets that hold a name; more is better.
    pub const FILLED_BUCKETS_COUNT: &str = "filled_buckets_count";
    /// What a random function would fill, on average.
    pub const RANDOM_BUCKETS_COUNT: &str = "random_function_buckets_count";
    /// The entries in the fullest bucket.
    pub const LONGEST_CHAIN_COUNT: &str = "longest_chain_count";
    /// One call of a function that holds a name or a path.
    pub const CALL_NS: &str = "call_ns";
    /// Entries read to find a name that is present.
    pub const HIT_ENTRY_READS_PER_OP: &str = "hit_entry_reads_per_op";
    /// Entries read to learn that a name is absent.
    pub const MISS_ENTRY_READS_PER_OP: &str = "miss_entry_reads_per_op";
    /// Texts compared to find a name that is present.
    pub const HIT_TEXT_COMPARISONS_PER_OP: &str = "hit_text_comparisons_per_op";
    /// Texts compared to learn that a name is absent.
    pub const MISS_TEXT_COMPARISONS_PER_OP: &str = "miss_text_comparisons_per_op";
    /// The size of a name.
    pub const HANDLE_BYTES: &str = "handle_bytes";
}
