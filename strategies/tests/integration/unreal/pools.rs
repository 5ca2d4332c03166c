use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use internlab_strategies::unreal::{
    CaseMode, CompactSlot, FirstSpelling, HashedSlot, NamePool, OptionsError, Pool, PoolOptions,
    Preserving, PreservingNamePool, Slot,
};
use internlab_strategies::{Counting, Event, EventCounts, InternError, Interner, Observer};

use super::text;

/// One shard of one slot, so that a few names bring on every growth.
fn tiny() -> PoolOptions {
    PoolOptions { shards: Some(1), initial_slots: 1, max_blocks: 4, ..PoolOptions::default() }
}

#[test]
fn entries_are_a_header_and_narrow_or_wide_text() {
    fn sizes<C: CaseMode>() -> [usize; 3] {
        let pool = Pool::<C>::with_options(tiny()).unwrap();
        let start = pool.stats();
        let sizes = ["Door", "HealthBar", "玩家x"].map(|name| {
            let before = pool.stats().entry_bytes;
            pool.intern(name);
            pool.stats().entry_bytes - before
        });
        let end = pool.stats();
        assert_eq!((end.narrow_entries - start.narrow_entries, end.wide_entries), (2, 1));
        sizes
    }
    assert_eq!(sizes::<FirstSpelling>(), [6, 12, 8]);
    assert_eq!(sizes::<Preserving>(), [12, 16, 12]);
}

#[test]
fn shards_start_at_256_slots_and_double_above_90_percent() {
    assert_eq!(NamePool::default().stats().slot_bytes, 16 * 256 * 4);
    assert_eq!(PreservingNamePool::default().stats().slot_bytes, 2 * 1024 * 256 * 4);
    let pool = NamePool::with_options(PoolOptions { initial_slots: 256, ..tiny() }).unwrap();
    while pool.len() < 230 {
        pool.intern(&format!("n{}", pool.len()));
    }
    assert_eq!(pool.stats().slot_bytes, 256 * 4);
    pool.intern("one more");
    assert_eq!(pool.stats().slot_bytes, 512 * 4);
}

#[test]
fn the_first_spelling_serves_both_roles() {
    let pool = PreservingNamePool::with_options(tiny()).unwrap();
    let [first, second, again] = ["Door", "DOOR", "DOOR"].map(|name| pool.intern(name));
    assert_eq!([first.display_id(), second.comparison_id()], [first.comparison_id(); 2]);
    assert_ne!(second.display_id(), first.display_id());
    assert_eq!(again.display_id(), second.display_id());

    let before = pool.stats();
    let found = ["DOOR", "door"].map(|name| text(&pool, &pool.find(name).unwrap()));
    assert_eq!(found, ["DOOR", "Door"]);
    assert_eq!((pool.find("Window"), pool.stats()), (None, before));
}

#[test]
fn replace_respells_in_place_or_adds() {
    let mut pool = NamePool::default();
    let old = pool.intern("café_1");
    assert_eq!(pool.replace("CAFé_1"), Ok(old));
    let added = pool.replace("New").unwrap();
    assert_eq!([old, added].map(|name| text(&pool, &name)), ["CAFé_1", "New"]);

    let mut pool = PreservingNamePool::with_options(tiny()).unwrap();
    let (first, second) = (pool.intern("door"), pool.intern("DOOR"));
    assert_eq!(pool.replace("Door").unwrap().display_id(), first.display_id());
    (0..100).for_each(|n| _ = pool.intern(&format!("growth{n}")));
    let names = [first, second, pool.intern("door")];
    assert_eq!(names.map(|name| text(&pool, &name)), ["Door", "DOOR", "door"]);
    assert_eq!(names, [first; 3]);
}

#[test]
fn a_full_pool_is_an_error_and_changes_nothing() {
    fn check<C: CaseMode>() {
        let options = PoolOptions { max_blocks: 2, initial_slots: 1024, ..tiny() };
        let pool = Pool::<C>::with_options(options).unwrap();
        let long = |n: usize| format!("n{n:x<1000}");
        let names: Vec<_> = (0..).map_while(|n| pool.try_intern(&long(n)).ok()).collect();
        assert_eq!(names.last().unwrap().comparison_id().to_u32() >> 16, 1);

        let (before, refused) = (pool.stats(), long(names.len()));
        assert_eq!(pool.try_intern(&refused), Err(InternError::OutOfBytes));
        assert_eq!(pool.try_intern(&long(0).to_uppercase()).is_err(), C::PRESERVES);
        assert_eq!((pool.find(&refused), pool.stats()), (None, before));
        for (n, name) in names.iter().enumerate().rev().step_by(7) {
            assert_eq!((pool.intern(&long(n)), text(&pool, name)), (*name, long(n)));
        }
    }
    check::<FirstSpelling>();
    check::<Preserving>();
}

#[test]
fn another_pools_names_give_valid_text_or_none_beside_inserts() {
    let (foreign, pool) = (NamePool::default(), NamePool::default());
    // These ids fall at every other step of our pool's entries, and beyond them.
    let printable = || (b'!'..=b'@').map(char::from);
    let pairs = printable().flat_map(|a| printable().map(move |b| format!("{a}{b}")));
    let names: Vec<_> = pairs.map(|pair| foreign.intern(&pair)).collect();
    let readable = || {
        let is_utf8 = |text: &str| assert!(str::from_utf8(text.as_bytes()).is_ok());
        names.iter().filter_map(|&name| pool.try_with_text(name, is_utf8)).count()
    };
    assert_eq!(readable(), 0);
    thread::scope(|scope| {
        // Read as headers, these characters claim short narrow and wide texts.
        scope.spawn(|| (0..150).for_each(|n| _ = pool.intern(&format!("\u{100}\u{c1}😀{n}"))));
        readable();
    });
    assert!((1..names.len()).contains(&readable()));
}

/// Fills a pool, checks every name, and returns what that took.
fn exercise<C: CaseMode, S: Slot>(options: PoolOptions) -> EventCounts {
    let pool = Pool::<C, Counting, S>::with_options(options).unwrap();
    let texts: Vec<_> = (100..300).map(|n| format!("Name{n}")).collect();
    let names: Vec<_> = texts.iter().map(|text| pool.intern(text)).collect();
    for (name, expected) in names.iter().zip(&texts) {
        assert_eq!((pool.intern(expected), &text(&pool, name)), (*name, expected));
    }
    assert!(pool.find("none").unwrap().is_none());
    pool.events().unwrap()
}

#[test]
fn each_variation_changes_its_own_cost_and_no_answer() {
    let compact = exercise::<FirstSpelling, CompactSlot>;
    let engine = compact(tiny());
    let rises = |varied: EventCounts, event| varied.get(event) > engine.get(event);

    assert!(rises(compact(PoolOptions { slot_hash_bits: false, ..tiny() }), Event::EntryRead));
    let plain_headers = compact(PoolOptions { header_hash_bits: false, ..tiny() });
    assert!(rises(plain_headers, Event::TextComparison) && !rises(plain_headers, Event::EntryRead));
    assert!(rises(exercise::<Preserving, CompactSlot>(tiny()), Event::Probe));

    assert!(engine.get(Event::ByteRehashed) > 0);
    assert_eq!(exercise::<FirstSpelling, HashedSlot>(tiny()).get(Event::ByteRehashed), 0);

    // A new name locks its shard and the allocator, and a hit or a find locks once.
    assert_eq!(engine.get(Event::LockAcquisition), 3 * 200 + 1);
    let read_first = compact(PoolOptions { read_first: true, ..tiny() });
    assert_eq!(read_first.get(Event::LockAcquisition), 4 * 200 + 1);
}

#[test]
fn two_hits_are_in_a_display_shard_at_once() {
    /// How many threads have begun to probe, once the test has set it to `Some(0)`.
    static PROBING: (Mutex<Option<usize>>, Condvar) = (Mutex::new(None), Condvar::new());

    /// Stops a probe, with its lock held, until a second one begins.
    #[derive(Default)]
    struct Rendezvous;

    impl Observer for Rendezvous {
        fn record(&self, event: Event, _: usize) {
            let mut probing = PROBING.0.lock().unwrap();
            let (Event::Probe, Some(count)) = (event, probing.as_mut()) else { return };
            *count += 1;
            PROBING.1.notify_all();
            let alone = |count: &mut Option<usize>| *count == Some(1);
            let waited = PROBING.1.wait_timeout_while(probing, Duration::from_secs(300), alone);
            assert!(!waited.unwrap().1.timed_out(), "the first hit locked the second out");
        }
    }

    let pool = Pool::<Preserving, Rendezvous>::with_options(tiny()).unwrap();
    let door = pool.intern("Door");
    *PROBING.0.lock().unwrap() = Some(0);
    thread::scope(|scope| {
        scope.spawn(|| assert_eq!(pool.intern("Door"), door));
        assert_eq!(pool.intern("Door"), door);
    });
}

#[test]
fn options_out_of_range_are_named() {
    for (options, error) in [
        (PoolOptions { shards: Some(3), ..tiny() }, OptionsError::Shards(3)),
        (PoolOptions { initial_slots: 0, ..tiny() }, OptionsError::InitialSlots(0)),
        (PoolOptions { max_load_percent: 100, ..tiny() }, OptionsError::MaxLoadPercent(100)),
        (PoolOptions { max_blocks: 8193, ..tiny() }, OptionsError::MaxBlocks(8193)),
    ] {
        assert_eq!(NamePool::with_options(options).err(), Some(error));
    }
}
