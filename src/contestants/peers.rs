//! The published interners, a statement each. The first of a family stands for it in the contention study.

use internlab_strategies::peers::{adoption, *};

use super::{Contestant, Roster};
use crate::results::Family::{self, GlobalLock, LockFree, Sharded, SingleThreaded};
use crate::results::{Origin, Role};

pub(super) fn register(r: &mut Roster) {
    peer(r.concurrent::<Papaya>("papaya"), LockFree, adoption::PAPAYA)
        .origin(Origin::Assembled, "papaya")
        .summary(
            "our interner on the papaya hash map, which resizes incrementally, for short pauses",
        );
    peer(r.concurrent::<PapayaBlocking>("papaya-blocking"), LockFree, adoption::PAPAYA_BLOCKING)
        .origin(Origin::Assembled, "papaya")
        .summary("our interner on the papaya hash map, set to resize all at once, for throughput");
    peer(r.concurrent::<Sinter>("sinter"), LockFree, adoption::SINTER)
        .summary("two copies of a global table, read and written in turn")
        .known_fault("0.1.1 has a data race");
    peer(r.concurrent::<Internity>("internity"), Sharded, adoption::INTERNITY).summary(
        "ThreadedLexicon: locked shards, each with its text in one buffer; given foldhash as its hasher",
    );
    peer(r.concurrent::<Inturn>("inturn"), Sharded, adoption::INTURN).summary(
        "a sharded map that keeps each hash, with an arena for each thread; given foldhash as its hasher",
    );
    peer(r.concurrent::<Lasso>("lasso"), Sharded, adoption::LASSO)
        .summary("ThreadedRodeo: sharded maps from text to symbol and back, and an arena; given foldhash as its hasher");
    peer(r.concurrent::<SymbolTable>("symbol_table"), Sharded, adoption::SYMBOL_TABLE)
        .summary("16 shards behind mutexes, with a box for each name");
    peer(r.concurrent::<Ustr>("ustr"), Sharded, adoption::USTR)
        .summary("64 global shards behind mutexes, with pointers for symbols");
    peer(r.concurrent::<StringCache>("string_cache"), Sharded, adoption::STRING_CACHE).summary(
        "up to 7 bytes in the symbol, or a reference-counted entry in 4,096 locked chains",
    );
    peer(r.concurrent::<Blazinterner>("blazinterner"), Sharded, adoption::BLAZINTERNER).summary(
        "ArenaStr: locked shards of ids, and all text in one buffer; given foldhash as its hasher",
    );
    peer(r.concurrent::<Internment>("internment"), GlobalLock, adoption::INTERNMENT)
        .summary("Intern<str>: a global set of leaked boxes behind one lock");
    peer(r.concurrent::<InternmentArc>("internment-arc"), Sharded, adoption::INTERNMENT_ARC)
        .origin(Origin::Peer, "internment")
        .summary("ArcIntern<str>: reference-counted names in a global sharded map");

    let local = r.single_threaded::<InternityLocal>("internity-local");
    peer(local, SingleThreaded, adoption::INTERNITY_LOCAL).summary(
        "LocalLexicon: a table of ids, and all text in one buffer; given foldhash as its hasher",
    );
    let local = r.single_threaded::<StringInterner>("string-interner");
    peer(local, SingleThreaded, adoption::STRING_INTERNER)
        .summary("StringBackend, for speed: a table of ids, and all text in one buffer");
    let local = r.single_threaded::<StringInternerBuffer>("string-interner-buffer");
    peer(local, SingleThreaded, adoption::STRING_INTERNER_BUFFER)
        .origin(Origin::Peer, "string-interner")
        .summary("BufferBackend, for memory: a symbol is an offset into one buffer");
    peer(r.single_threaded::<InturnLocal>("inturn-local"), SingleThreaded, adoption::INTURN_LOCAL)
        .summary("unsync::Interner: a map that keeps each hash, and an arena; given foldhash as its hasher");
    peer(r.single_threaded::<LassoLocal>("lasso-local"), SingleThreaded, adoption::LASSO_LOCAL)
        .summary("Rodeo: a table of keys, and an arena; given foldhash as its hasher");

    // The others ship with the hasher that is measured, or accept no other.
    as_shipped(r, "papaya", "SipHash", Roster::concurrent::<PapayaAsShipped>);
    as_shipped(r, "internity", "Fx", Roster::concurrent::<InternityAsShipped>);
    as_shipped(r, "inturn", "SipHash", Roster::concurrent::<InturnAsShipped>);
    as_shipped(r, "lasso", "SipHash", Roster::concurrent::<LassoAsShipped>);
    as_shipped(r, "blazinterner", "SipHash", Roster::concurrent::<BlazinternerAsShipped>);
    as_shipped(r, "internity-local", "Fx", Roster::single_threaded::<InternityLocalAsShipped>);
    as_shipped(r, "lasso-local", "SipHash", Roster::single_threaded::<LassoLocalAsShipped>);
}

/// Describes a contestant that is named after its crate, with `-local` for a single-threaded form.
fn peer<'c>(contestant: &'c mut Contestant, family: Family, adoption: &str) -> &'c mut Contestant {
    let crate_name = contestant.name().trim_end_matches("-local").to_owned();
    contestant.origin(Origin::Peer, &crate_name).family(family).adoption(adoption)
}

/// Enters the variant of the peer called `of` that has the crate's default hasher.
fn as_shipped(
    r: &mut Roster,
    of: &str,
    hasher: &str,
    enter: for<'r> fn(&'r mut Roster, &str) -> &'r mut Contestant,
) {
    let peer = r.named(of).expect("the peer is entered first").info().clone();
    enter(r, &format!("{of}-as-shipped"))
        .origin(peer.origin, &peer.crate_name.unwrap_or_default())
        .family(peer.family)
        .variant_of(Role::AsShipped, of)
        .only_in_full()
        .summary(&format!("{of} with its default hasher, {hasher}"));
}
