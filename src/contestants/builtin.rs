//! The built-in contestants, a statement each.

use internlab_strategies::godot::{Freed, NameTable, Retained, RetainedNameTable, Table};
use internlab_strategies::unreal::{FirstSpelling, NamePool, Pool, Preserving, PreservingNamePool};
use internlab_strategies::{
    Cached, CaseInsensitiveInterner, Counting, DefaultInterner, Exact, FromOptions,
    LockFreeInterner, MutexInterner, Options, Portable, ShardedInterner,
};

use super::byte_keys::ByteKeys;
use super::unsync::Unsync;
use super::{Contestant, Roster};
use crate::hashers::{self, Hasher};
use crate::measure::{EVERY_CALL, Factory, LOOP_ONLY};
use crate::results::{Family, Origin, Role};

const OUR_CRATE: &str = "internlab-strategies";
const ADD_OUR_CRATE: &str = "// cargo add --path path/to/internlab/strategies";

pub(super) fn register(roster: &mut Roster) {
    strategies(roster);
    engines(roster);
    super::peers::register(roster);
    controls(roster);
    super::nothing::register(roster);
    hashers::register(roster);
}

fn strategies(r: &mut Roster) {
    ours(r.concurrent::<MutexInterner>("mutex"), Family::GlobalLock, "MutexInterner")
        .summary("one table behind one lock")
        .counting::<MutexInterner<Exact, Counting>>();
    ours(r.concurrent::<ShardedInterner>("sharded"), Family::Sharded, "ShardedInterner")
        .summary("a table in shards; an insert locks its shard, and a hit takes no lock")
        .parameter("shards", "shards", with_shards::<ShardedInterner>)
        .counting::<ShardedInterner<Exact, Counting>>();
    ours(r.concurrent::<LockFreeInterner>("lock-free"), Family::LockFree, "LockFreeInterner")
        .summary("looks up, inserts and resizes without a lock")
        .counting::<LockFreeInterner<Exact, Counting>>();
    ours(
        r.concurrent::<Cached<MutexInterner>>("cached-mutex"),
        Family::Cached,
        "Cached<MutexInterner>",
    )
    .summary("a per-thread cache in front of mutex")
    .parameter("cache-lines", "cache lines", with_cache_lines::<Cached<MutexInterner>>)
    .counting::<Cached<MutexInterner<Exact, Counting>>>();
    ours(
        r.concurrent::<Cached<ShardedInterner>>("cached-sharded"),
        Family::Cached,
        "Cached<ShardedInterner>",
    )
    .summary("a per-thread cache in front of sharded")
    .parameter("shards", "shards", with_shards::<Cached<ShardedInterner>>)
    .parameter("cache-lines", "cache lines", with_cache_lines::<Cached<ShardedInterner>>)
    .counting::<Cached<ShardedInterner<Exact, Counting>>>();
    let default = r.enter_concurrent::<EVERY_CALL, _>("cached-lock-free", DefaultInterner::default);
    default.info.is_default = true;
    ours(default, Family::Cached, "DefaultInterner")
        .summary("a per-thread cache in front of lock-free")
        .parameter("cache-lines", "cache lines", with_cache_lines::<DefaultInterner>)
        .counting::<Cached<LockFreeInterner<Exact, Counting>>>();
    ours(
        r.concurrent::<CaseInsensitiveInterner>("case-insensitive"),
        Family::Cached,
        "CaseInsensitiveInterner",
    )
    .summary("cached-lock-free, ignoring ASCII case");
    ours(r.single_threaded::<Unsync>("unsync"), Family::SingleThreaded, "UnsyncInterner")
        .summary("UnsyncInterner: one thread, no atomics, and dense indexes")
        .adoption(&format!(
            "{ADD_OUR_CRATE}\n\
             let mut names = internlab_strategies::UnsyncInterner::default();\n\
             let symbol = names.intern(\"Player\");"
        ));
}

fn with_shards<I: FromOptions<Exact>>(shards: usize) -> anyhow::Result<I> {
    Ok(Options::new().shards(shards).build()?)
}

fn with_cache_lines<I: FromOptions<Exact>>(lines: usize) -> anyhow::Result<I> {
    // The library would round it up, and the chart would show a size that was not measured.
    anyhow::ensure!(
        lines == 0 || lines.is_power_of_two(),
        "give a power of two, or 0 for no cache"
    );
    Ok(Options::new().cache_lines(lines).build()?)
}

/// The rows of the strategy × hasher matrix.
pub(super) fn tables_with<H: Hasher>() -> Vec<(&'static str, Factory)> {
    vec![
        ("mutex", Factory::concurrent::<LOOP_ONLY, _>(MutexInterner::<H>::default)),
        ("sharded", Factory::concurrent::<LOOP_ONLY, _>(ShardedInterner::<H>::default)),
        ("lock-free", Factory::concurrent::<LOOP_ONLY, _>(LockFreeInterner::<H>::default)),
    ]
}

/// Marks one of our strategies, whose type users write as `path`.
fn ours<'c>(contestant: &'c mut Contestant, family: Family, path: &str) -> &'c mut Contestant {
    let types = path.trim_end_matches('>').replace('<', ", ");
    let imports = if types == path { types } else { format!("{{{types}}}") };
    contestant.origin(Origin::Ours, OUR_CRATE).family(family).adoption(&format!(
        "{ADD_OUR_CRATE}\n\
         use internlab_strategies::{imports};\n\
         let names: {path} = Default::default();\n\
         let mut local = names.local(); // one per thread\n\
         let symbol = local.intern(\"Player\");"
    ))
}

fn engines(r: &mut Roster) {
    engine(r.concurrent::<NameTable>("godot"), "godot::NameTable")
        .summary(
            "Godot's StringName: reference-counted UTF-32 names in fixed chains behind one lock",
        )
        .counting::<Table<Freed, Counting>>();
    engine(r.concurrent::<RetainedNameTable>("godot-retained"), "godot::RetainedNameTable")
        .summary("godot, but no name is freed before the table")
        .only_in_full()
        .counting::<Table<Retained, Counting>>();
    engine(r.concurrent::<NamePool>("unreal"), "unreal::NamePool")
        .summary(
            "Unreal's FName: 16 locked shards; ignores case, and stores Actor_12 as Actor and 12",
        )
        .counting::<Pool<FirstSpelling, Counting>>();
    engine(r.concurrent::<PreservingNamePool>("unreal-preserving"), "unreal::PreservingNamePool")
        .summary("unreal, but each spelling is kept, in two sets of 1,024 shards")
        .only_in_full()
        .counting::<Pool<Preserving, Counting>>();
}

/// Marks an engine model, whose type users write as `path`.
fn engine<'c>(contestant: &'c mut Contestant, path: &str) -> &'c mut Contestant {
    contestant.origin(Origin::EngineModel, OUR_CRATE).family(Family::Engine).adoption(&format!(
        "{ADD_OUR_CRATE}\n\
         use internlab_strategies::*;\n\
         let names = {path}::default();\n\
         let symbol = names.intern(\"Player\");"
    ))
}

fn controls(r: &mut Roster) {
    let default = r.contestants.iter().find(|contestant| contestant.info.is_default);
    let mut again = default.expect("`DefaultInterner` is one of our strategies").clone();
    let name = std::mem::replace(&mut again.info.name, "default-again".to_owned());

    r.enter_concurrent::<EVERY_CALL, _>(
        "default-portable",
        Cached::<LockFreeInterner<Portable>>::default,
    )
    .origin(Origin::Ours, OUR_CRATE)
    .family(again.info.family)
    .variant_of(Role::Portable, &name)
    .summary("DefaultInterner without AVX-512");

    again.info.is_default = false;
    again.counting = None;
    again.parameters.clear();
    r.enter(again)
        .origin(Origin::Control, OUR_CRATE)
        .family(Family::Other)
        .variant_of(Role::Duplicate, &name)
        .summary(
            "a control: DefaultInterner again, so that the gap between the two shows the noise",
        );

    r.concurrent::<ByteKeys>("byte-keys")
        .origin(Origin::Control, OUR_CRATE)
        .variant_of(Role::Adapter, &name)
        .summary("BytesInterner, given each name as bytes that are not UTF-8")
        .smallest_plan = None;
}
