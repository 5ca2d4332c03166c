//! The times of small operations on Godot's public types, with their data in the cache.

use std::hash::Hash;
use std::hint::black_box;
use std::time::{Duration, Instant};

use internlab_strategies::godot::{CowString, NodeId, NodePath, NodeTree, StringName, sname};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::*;
use crate::measure::{Reading, nanoseconds_each};
use crate::workload::synthetic::{Length, NameMaker, Random};

/// How long each operation is repeated for.
const TIME_PER_OPERATION: Duration = Duration::from_millis(1);
/// Few enough texts that even long ones stay in the cache.
const PAIRS: usize = 16;
const KEYS_IN_MAP: usize = 256;
/// The calls between readings of the clock.
const BATCH: usize = 1024;

/// A letter of each script, of 1 to 4 bytes in UTF-8.
const SCRIPTS: [(&Variant, char); 4] =
    [(LATIN, 'a'), (CYRILLIC, 'я'), (CHINESE, '玩'), (EMOJI, '😀')];

/// A set of operations, which one process times at several sizes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Calls {
    Comparison,
    MapKeys,
    Strings,
    StaticName,
    StoredPath,
}

impl Calls {
    pub(super) fn time(self, sizes: &[usize], seed: u64) -> Vec<Reading> {
        let reading =
            |(variant, metric, value): Finding| Reading::new(metric, value).variant(variant);
        let at_size = match self {
            Self::Comparison => comparison,
            Self::MapKeys => map_keys,
            Self::Strings => strings,
            Self::StoredPath => stored_path,
            Self::StaticName => return static_name().map(reading).into(),
        };
        let random = &mut Random::seed_from_u64(seed);
        let readings_at = |&size: &usize| {
            at_size(size, random).into_iter().map(move |found| reading(found).at(size as f64))
        };
        sizes.iter().flat_map(readings_at).collect()
    }
}

/// A variant, a metric and its value.
type Finding = (&'static Variant, &'static Metric, f64);

/// The mean nanoseconds of `call` on `items`, which it is given in turn, over and over.
#[inline(never)]
fn time<T, R>(items: &[T], call: impl Fn(&T) -> R) -> f64 {
    let batch: Vec<_> = items.iter().cycle().take(BATCH).collect();
    let pass = || black_box(&batch).iter().for_each(|item| drop(black_box(call(item))));
    pass();
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < TIME_PER_OPERATION {
        pass();
        calls += BATCH;
    }
    nanoseconds_each(start.elapsed(), calls)
}

fn texts(count: usize, length: usize, random: &mut Random) -> Vec<String> {
    let mut maker = NameMaker::new(Length::Fixed(length), random);
    maker.make_many(count, random).expect("the length allows that many names")
}

/// One text in each of its forms, with no buffer shared.
struct Forms {
    name: StringName,
    string: CowString,
    utf8: String,
}

impl Forms {
    fn of(text: &str) -> Self {
        Self { name: text.into(), string: text.into(), utf8: text.into() }
    }
}

fn comparison(length: usize, random: &mut Random) -> Vec<Finding> {
    let texts = texts(PAIRS, length, random);
    let with_difference = |(metric, position): (&'static Metric, Option<usize>)| {
        let pair = |text: &String| {
            let mut other = text.clone();
            position.into_iter().for_each(|at| other.replace_range(at..=at, "_"));
            (Forms::of(text), Forms::of(&other))
        };
        let pairs: Vec<_> = texts.iter().map(pair).collect();
        [
            (NAME_WITH_NAME, metric, time(&pairs, |(a, b)| a.name == b.name)),
            (STRING_WITH_STRING, metric, time(&pairs, |(a, b)| a.string == b.string)),
            (NAME_WITH_STRING, metric, time(&pairs, |(a, b)| a.name == b.string)),
            (NAME_WITH_UTF8, metric, time(&pairs, |(a, b)| a.name == *b.utf8)),
        ]
    };
    [(EQUAL_NS, None), (EARLY_DIFFERENCE_NS, Some(0)), (LATE_DIFFERENCE_NS, Some(length - 1))]
        .into_iter()
        .flat_map(with_difference)
        .collect()
}

fn map_keys(length: usize, random: &mut Random) -> Vec<Finding> {
    fn look_up<K: Eq + Hash + for<'a> From<&'a str>>(texts: &[String], random: &mut Random) -> f64 {
        let keys = || texts.iter().map(|text| K::from(text));
        let map: foldhash::HashMap<K, usize> = keys().zip(0..).collect();
        let mut wanted: Vec<K> = keys().collect();
        wanted.shuffle(random);
        time(&wanted, |key| map[key])
    }

    let texts = texts(KEYS_IN_MAP, length, random);
    let strings: Vec<CowString> = texts.iter().map(|text| text.as_str().into()).collect();
    let intern = || time(&strings, |string| StringName::from(string));
    let new_name = intern();
    let _known: Vec<StringName> = texts.iter().map(|text| text.as_str().into()).collect();
    vec![
        (STRING_KEYS, MAP_KEY_NS, look_up::<CowString>(&texts, random)),
        (NAME_KEYS, MAP_KEY_NS, look_up::<StringName>(&texts, random)),
        (NAME_KEYS, KNOWN_NAME_NS, intern()),
        (NAME_KEYS, NEW_NAME_NS, new_name),
    ]
}

fn strings(length: usize, random: &mut Random) -> Vec<Finding> {
    let positions: Vec<_> = (0..BATCH).map(|_| random.random_range(0..length)).collect();
    let in_script = |(script, letter): (&'static Variant, char)| {
        let utf8 = letter.to_string().repeat(length);
        let utf32 = CowString::from(utf8.as_str());
        let written = |string: &&CowString| {
            let mut copy = CowString::clone(string);
            copy.make_mut()[0] = '_';
            copy
        };
        [
            (script, UTF32_BYTES, utf32.allocated_bytes() as f64),
            (script, UTF8_BYTES, utf8.len() as f64),
            (script, UTF32_INDEX_NS, time(&positions, |&at| utf32[at])),
            (script, UTF8_INDEX_NS, time(&positions, |&at| utf8.chars().nth(at))),
            (script, SHARED_CLONE_NS, time(&[&utf32], |string| CowString::clone(string))),
            (script, WRITTEN_CLONE_NS, time(&[&utf32], written)),
            (script, UTF32_COPY_NS, time(&[&utf32[..]], |&chars| CowString::from(chars))),
            (script, UTF8_COPY_NS, time(&[&utf8], |string| String::clone(string))),
        ]
    };
    SCRIPTS.into_iter().flat_map(in_script).collect()
}

/// What an input handler does: is this action the one that is written here?
fn static_name() -> [Finding; 3] {
    const LITERAL: &str = "ui_accept";
    let actions = [LITERAL, "ui_cancel"].map(StringName::from);
    let look_up = || StringName::from(black_box(LITERAL));
    let build = || StringName::from(&CowString::from(black_box(LITERAL)));
    [
        (KEPT, CALL_NS, time(&actions, |action| action == sname!(LITERAL))),
        (FROM_LITERAL, CALL_NS, time(&actions, |action| *action == look_up())),
        (BUILT, CALL_NS, time(&actions, |action| *action == build())),
    ]
}

/// What `get_node` does, in a tree where each node on the way has a few siblings.
fn stored_path(depth: usize, random: &mut Random) -> Vec<Finding> {
    const SIBLINGS: usize = 8;
    const NAME_LENGTH: usize = 9;
    let mut tree = NodeTree::new("root").expect("a plain name");
    let (mut leaf, mut steps) = (tree.root(), Vec::new());
    for siblings in texts(depth * SIBLINGS, NAME_LENGTH, random).chunks(SIBLINGS) {
        let add = |name: &String| tree.add_child(leaf, name.as_str()).expect("a new, plain name");
        leaf = siblings.iter().map(add).collect::<Vec<NodeId>>()[0];
        steps.push(siblings[0].clone());
    }
    let literal = steps.join("/");
    let parse = |text: &str| text.parse::<NodePath>().expect("a path of plain names");
    let resolve = |path: &NodePath| assert_eq!(tree.resolve(tree.root(), path), Some(leaf));
    vec![
        (KEPT, CALL_NS, time(&[parse(&literal)], resolve)),
        (BUILT, CALL_NS, time(&[literal], |text| resolve(&parse(text)))),
    ]
}
