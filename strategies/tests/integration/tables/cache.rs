//! When the per-thread cache answers, and when it is bypassed.

use internlab_strategies::{Cached, Counting, Event, Exact, LockFreeInterner, Options};

use super::{numbered, slices};

type Counted = Cached<LockFreeInterner<Exact, Counting>>;

fn hits(table: &Counted) -> u64 {
    table.events().unwrap().get(Event::CacheHit)
}

/// A masked load is not used for a name that ends just after the start of a page.
#[test]
fn it_answers_for_hot_names_singly_and_in_batches_wherever_they_lie() {
    let mut text = vec![b'x'; 3 * 4096];
    let page = text.as_ptr().align_offset(4096) + 4096;
    text[page - 2..][..200].copy_from_slice("abcde".repeat(40).as_bytes());
    let text = str::from_utf8(&text).unwrap();
    for start in [page - 2, page, page + 20, page + 100] {
        let hot = [2, 4, 7].map(|len| &text[start..start + len]);
        let names: Vec<_> = hot.into_iter().cycle().take(10_000).collect();
        let (single, batched) = (Counted::default(), Counted::default());
        let mut local = single.local();
        names.iter().for_each(|name| _ = local.intern(name));
        batched.intern_batch(&names, &mut Vec::new());
        let hits = [hits(&single), hits(&batched)];
        assert!(hits.iter().all(|&hits| hits > 8000), "{hot:?}: {hits:?}");
    }
}

#[test]
fn it_is_bypassed_while_it_misses_and_comes_back() {
    let (table, cold) = (Counted::default(), numbered(10_000));
    let mut local = table.local();
    table.intern_batch(&cold, &mut Vec::new());
    for name in slices(&cold) {
        local.intern(name);
        local.intern("hot");
    }
    // Half of those names could have hit, had it not been bypassed.
    let while_cold = hits(&table);
    assert!(while_cold < 5000, "{while_cold}");
    (0..60_000).for_each(|_| _ = local.intern("hot"));
    assert!(hits(&table) - while_cold > 20_000);
}

#[test]
fn it_grows_until_a_small_table_fits() {
    let (table, names) = (Counted::default(), numbered(1000));
    let mut local = table.local();
    let mut pass = |rounds: usize| {
        names.iter().cycle().take(rounds * 1000).for_each(|name| _ = local.intern(name))
    };
    pass(100);
    let before = hits(&table);
    pass(10);
    assert!(hits(&table) - before > 6000, "{}", hits(&table) - before);
}

/// A line takes a name's words before the table has answered, and its symbol only after.
#[test]
fn a_refused_name_does_not_get_the_symbol_that_its_line_had() {
    let table = Counted::from(Options::new().cache_lines(1).name_limit(1));
    let mut local = table.local();
    (0..2000).for_each(|_| _ = local.intern("kept"));
    assert!(hits(&table) > 0);
    for refused in ["lost", "\0\0\0\0", ""] {
        assert_eq!(local.intern("kept").index(), 0);
        for name in [refused, refused, ""] {
            assert!(local.try_intern(name).is_err(), "{name:?}");
            assert!(local.try_intern_batch(&[name], &mut Vec::new()).is_err(), "{name:?}");
        }
    }
}

/// `intern` reads a name's middle word first, and `intern_range` its first.
#[test]
fn two_calls_that_read_a_name_differently_do_not_confuse_two_names() {
    let table = Counted::from(Options::new().cache_lines(1));
    let [a, b, c] = ["a", "b", "c"].map(|letter| letter.repeat(8));
    let (mut local, swapped, source) =
        (table.local(), format!("{b}{a}{c}"), format!("{:40}{a}{b}{c} ", ""));
    for _ in 0..1000 {
        let whole = [local.intern(&swapped), local.intern(&swapped)];
        let ranges = [local.intern_range(&source, 40..64), local.intern_range(&source, 40..64)];
        assert_eq!([whole, ranges].map(|pair| pair.map(|symbol| symbol.index())), [[0; 2], [1; 2]]);
    }
    assert!(hits(&table) > 1000);
}

/// A batch reads only part of a long name.
#[test]
fn a_long_name_does_not_hit_on_a_short_one_inside_it() {
    let table = Counted::from(Options::new().cache_lines(1));
    let (mut local, text) = (table.local(), "\0".repeat(400));
    for len in (25..300).cycle().take(2000) {
        let short = local.intern_range(&text, 40..64);
        let mut symbols = Vec::new();
        local.intern_batch(&[&text[..len]], &mut symbols);
        local.intern_column(&text, &[40, 40 + len as u32, 64 + len as u32], &mut symbols);
        assert_eq!((local[symbols[0]].len(), symbols[1], symbols[2]), (len, symbols[0], short));
    }
    assert!(hits(&table) > 1000);
}

#[test]
fn its_size_can_be_fixed() {
    let names: Vec<_> = numbered(50).into_iter().cycle().take(10_000).collect();
    let [none, few, many] = [0, 2, 4000].map(|lines| {
        let table = Counted::from(Options::new().cache_lines(lines));
        let mut local = table.local();
        names
            .iter()
            .for_each(|name| _ = local.intern_range(&format!("{name:>40}"), 40 - name.len()..40));
        hits(&table)
    });
    assert!(none == 0 && few < 1000 && many > 8000, "{none} {few} {many}");
}
