//! The built-in contestants, a statement each.

use std::any::TypeId;

use internlab_strategies::godot::{Freed, NameTable, Retained, RetainedNameTable, Table};
use internlab_strategies::unreal::{FirstSpelling, NamePool, Pool, Preserving, PreservingNamePool};
use internlab_strategies::{
    Cached, CaseInsensitiveInterner, Counting, DefaultInterner, Exact, Interner, LockFreeInterner,
    MutexInterner, Portable, ShardedInterner,
};

use super::{Contestant, Registry};
use crate::hashers::{self, Hasher};
use crate::measure::Factory;
use crate::measure::controls::Nothing;
use crate::results::{Family, Origin, Role};

const OUR_CRATE: &str = "internlab-strategies";

pub(super) fn register(registry: &mut Registry) {
    strategies(registry);
    engines(registry);
    super::peers::register(registry);
    controls(registry);
    hashers::register(registry);
}

fn strategies(r: &mut Registry) {
    ours::<MutexInterner>(r, "mutex", Family::GlobalLock, "MutexInterner")
        .summary("one table behind one lock")
        .counting::<MutexInterner<Exact, Counting>>();
    ours::<ShardedInterner>(r, "sharded", Family::Sharded, "ShardedInterner")
        .summary("padded shards of an open-addressed table")
        .counting::<ShardedInterner<Exact, Counting>>();
    ours::<LockFreeInterner>(r, "lock-free", Family::LockFree, "LockFreeInterner")
        .summary("look-up, insertion and growth without a lock")
        .counting::<LockFreeInterner<Exact, Counting>>();
    ours::<Cached<MutexInterner>>(r, "cached-mutex", Family::Cached, "Cached<MutexInterner>")
        .summary("a per-thread cache in front of mutex")
        .counting::<Cached<MutexInterner<Exact, Counting>>>();
    ours::<Cached<ShardedInterner>>(r, "cached-sharded", Family::Cached, "Cached<ShardedInterner>")
        .summary("a per-thread cache in front of sharded")
        .counting::<Cached<ShardedInterner<Exact, Counting>>>();
    ours::<Cached<LockFreeInterner>>(
        r,
        "cached-lock-free",
        Family::Cached,
        "Cached<LockFreeInterner>",
    )
    .summary("a per-thread cache in front of lock-free")
    .counting::<Cached<LockFreeInterner<Exact, Counting>>>();
    ours::<CaseInsensitiveInterner>(
        r,
        "case-insensitive",
        Family::Cached,
        "CaseInsensitiveInterner",
    )
    .summary("cached-lock-free, ignoring ASCII case");
}

/// The rows of the strategy × hasher matrix.
pub(super) fn tables_with<H: Hasher>() -> Vec<(&'static str, Factory)> {
    vec![
        ("mutex", Factory::for_passes(MutexInterner::<H>::default)),
        ("sharded", Factory::for_passes(ShardedInterner::<H>::default)),
        ("lock-free", Factory::for_passes(LockFreeInterner::<H>::default)),
    ]
}

/// Enters one of our strategies, whose type users write as `path`.
fn ours<'r, I>(r: &'r mut Registry, name: &str, family: Family, path: &str) -> &'r mut Contestant
where
    I: Interner<Symbol: Send> + Default + Sync + 'static,
{
    let is_default = TypeId::of::<I>() == TypeId::of::<DefaultInterner>();
    let path = if is_default { "DefaultInterner" } else { path };
    let contestant = r.concurrent::<I>(name).origin(Origin::Ours, OUR_CRATE).family(family);
    contestant.info.is_default = is_default;
    contestant.adoption(&format!(
        "// Cargo.toml: {OUR_CRATE}, by path or git\n\
         use internlab_strategies::*;\n\
         let names: {path} = Default::default();\n\
         let mut local = names.local(); // one for each thread\n\
         let symbol = local.intern(\"Player\");"
    ))
}

fn engines(r: &mut Registry) {
    engine(r.concurrent::<NameTable>("godot"), "godot::NameTable")
        .summary("Godot's StringName: counted UTF-32 names in fixed chains behind one lock")
        .counting::<Table<Freed, Counting>>();
    engine(r.concurrent::<RetainedNameTable>("godot-retained"), "godot::RetainedNameTable")
        .summary("godot, but no name is freed before the table")
        .counting::<Table<Retained, Counting>>();
    engine(r.concurrent::<NamePool>("unreal"), "unreal::NamePool")
        .summary("Unreal's FName: ignores case and splits off numbers, in 16 locked shards")
        .counting::<Pool<FirstSpelling, Counting>>();
    engine(r.concurrent::<PreservingNamePool>("unreal-preserving"), "unreal::PreservingNamePool")
        .summary("unreal, but each spelling is kept, in two sets of 1,024 shards")
        .counting::<Pool<Preserving, Counting>>();
}

/// Marks an engine model, whose type users write as `path`.
fn engine<'c>(contestant: &'c mut Contestant, path: &str) -> &'c mut Contestant {
    contestant.origin(Origin::EngineModel, OUR_CRATE).family(Family::Engine).adoption(&format!(
        "use internlab_strategies::*;\n\
         let names = {path}::default();\n\
         let symbol = names.intern(\"Player\");"
    ))
}

fn controls(r: &mut Registry) {
    let default = r.contestants.iter().find(|contestant| contestant.info.is_default);
    let mut again = default.expect("`DefaultInterner` is one of our strategies").clone();
    let name = std::mem::replace(&mut again.info.name, "default-again".to_owned());

    r.concurrent::<Cached<LockFreeInterner<Portable>>>("default-portable")
        .origin(Origin::Ours, OUR_CRATE)
        .family(again.info.family)
        .twin(Role::Portable, &name)
        .summary("DefaultInterner held to the path that every CPU has");

    again.info.is_default = false;
    again.counting = None;
    r.enter(again)
        .origin(Origin::Control, OUR_CRATE)
        .family(Family::Other)
        .twin(Role::Duplicate, &name)
        .summary("DefaultInterner entered twice: the gap between the two is noise");

    let floor = r.concurrent::<Nothing>("nothing");
    floor.origin(Origin::Control, "internlab").summary("does nothing: the harness's own cost");
    floor.info.role = Role::Floor;
    floor.table.checked = false;
}
