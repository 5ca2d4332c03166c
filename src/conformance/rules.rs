//! The rules, each with the script that tests it. Most answer a fault seen in a real interner.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Erased;
use super::script::Which::{First, Second};
use super::script::{Call, Dropped, Lengths, Script, Step, Through, WAYS, Which, numbered};
use crate::hashers::{self, Hasher, Visitor};
use crate::workload::synthetic::Random;

/// Something that every interner must do.
#[derive(Debug)]
pub(super) struct Rule {
    pub(super) name: &'static str,
    pub(super) statement: &'static str,
    /// Whether names are passed in buffers that are overwritten and freed after the call.
    pub(super) overwrites_buffers: bool,
    steps: fn(&Erased, &mut Random) -> Vec<Step>,
}

impl Rule {
    const fn new(
        name: &'static str,
        statement: &'static str,
        steps: fn(&Erased, &mut Random) -> Vec<Step>,
    ) -> Self {
        Self { name, statement, overwrites_buffers: false, steps }
    }

    pub(super) fn script(&self, strategy: &Erased, seed: u64) -> Script {
        Script((self.steps)(strategy, &mut Random::seed_from_u64(seed)))
    }
}

/// The simplest come first, so that a fault is reported under the plainest rule that it breaks.
pub(super) static RULES: [Rule; 11] = [
    Rule::new("odd-names", "the empty name, NULs, case and non-ASCII text are kept", odd_names),
    Rule::new("lengths", "a name of any length is kept whole, or refused by a limit", lengths),
    Rule::new("collisions", "names with equal hashes get different symbols", collisions),
    Rule {
        overwrites_buffers: true,
        ..Rule::new(
            "own-copy",
            "a name's text stays the same when the caller's buffer is overwritten and freed",
            own_copy,
        )
    },
    Rule::new("growth", "symbols and text stay the same as the table grows", growth),
    Rule::new("two-tables", "each table answers from its own contents", two_tables),
    Rule::new(
        "survivors",
        "a name in use keeps its symbol and text when others are freed",
        survivors,
    ),
    Rule::new("returning", "a freed name is gone, and can be interned again", returning),
    Rule::new("random-calls", "any sequence of calls agrees with a plain map", random_calls),
    Rule::new("crowd", "a great many names all get different symbols", crowd),
    Rule::new(
        "race",
        "threads that race for a name get the same symbol, and can resolve it at once",
        race,
    ),
];

fn call(table: Which, (through, call): (Through, Call), names: &[String]) -> Step {
    Step::Call { table, through, call, names: names.to_vec() }
}

fn finds(table: Which, names: &[String]) -> [Step; 2] {
    [Through::Table, Through::Handle].map(|through| call(table, (through, Call::Find), names))
}

/// Gives `names` to a new table in each of `ways`, with look-ups before and after.
fn in_each_way(ways: &[(Through, Call)], names: &[String]) -> Vec<Step> {
    let mut steps = Vec::new();
    for &way in ways {
        steps.extend(finds(First, names));
        steps.extend([call(First, way, names), Step::Recheck(First)]);
        steps.push(Step::Drop(Dropped::Table(First)));
    }
    steps
}

/// Names of 2 to 36 bytes, which cross the lengths where tables change how they store a name.
fn ordinary(numbers: std::ops::Range<usize>) -> Vec<String> {
    numbers.map(|number| numbered(number, number * 7 % 37)).collect()
}

fn odd_names(_: &Erased, _: &mut Random) -> Vec<Step> {
    #[rustfmt::skip]
    let names = [
        "", "a", "a\0", "a\0b", "a\0c", "\0a", " ", "a ", "a\n", "A", "Player", "player", "PLAYER",
        "@", "`", "[", "{", "\u{7f}", "\u{80}", "ÿ", "é", "É", "e\u{301}", "ß", "ss", "名前", "名",
        "😀", "\u{f600}", "\u{feff}", "\u{fffd}", "\u{10ffff}", "None", "none", "Actor", "Actor_",
        "Actor_0", "Actor_00", "Actor_1", "Actor_01", "Actor_4294967296", "_1",
    ];
    let nuls = (1..=33).map(|length| "\0".repeat(length));
    in_each_way(&WAYS, &names.map(String::from).into_iter().chain(nuls).collect::<Vec<_>>())
}

fn lengths(strategy: &Erased, _: &mut Random) -> Vec<Step> {
    let name =
        |length| ("abcdefghijklmnopqrstuvwxyz.".repeat(length / 27 + 1))[..length].to_owned();
    // Names that differ in one byte catch a comparison that skips it.
    let mut short = Vec::new();
    for length in (1..=36).chain([63, 64, 65, 127, 128, 129]) {
        short.push(name(length));
        for place in (0..length).filter(|place| length <= 36 || place % 8 == 7) {
            let mut changed = name(length);
            changed.replace_range(place..=place, "#");
            short.push(changed);
        }
    }
    // An arena's block size is a power of two, less a header at most.
    let edges = (8..=17).map(|bits| 1 << bits).chain(strategy.abilities.max_name_bytes);
    let edges = edges.filter(|&edge| edge < 1 << 20);
    let lengths = edges.flat_map(|edge: usize| edge.saturating_sub(1)..=edge + 1);
    let long: Vec<_> = lengths.chain([(1 << 20) + 1]).map(name).collect();

    let mut steps = in_each_way(&WAYS[..6], &short);
    for (name, &way) in long.chunks(1).zip(WAYS.iter().cycle()) {
        steps.push(call(First, way, name));
    }
    steps.extend([call(First, WAYS[0], &short), Step::Recheck(First)]);
    steps
}

fn collisions(_: &Erased, _: &mut Random) -> Vec<Step> {
    struct Crafted(Vec<String>);
    impl Visitor for Crafted {
        fn hasher<H: Hasher>(&mut self) {
            self.0.extend(H::collisions(32).unwrap_or_default());
        }
    }
    let mut crafted = Crafted(Vec::new());
    hashers::register(&mut crafted);
    in_each_way(&WAYS[..6], &crafted.0)
}

fn own_copy(_: &Erased, _: &mut Random) -> Vec<Step> {
    in_each_way(&WAYS, &ordinary(0..40))
}

fn growth(_: &Erased, _: &mut Random) -> Vec<Step> {
    let sizes = (2..=12).flat_map(|bits| (1 << bits) - 1..=(1 << bits) + 1);
    let mut steps = Vec::new();
    let mut reached = 0;
    // Seven ways against three sizes per power, so that each way gets long runs of new names.
    for (size, &way) in sizes.chain([10_000]).zip(WAYS[..7].iter().cycle()) {
        steps.extend([call(First, way, &ordinary(reached..size)), Step::Recheck(First)]);
        reached = size;
    }
    steps
}

fn two_tables(_: &Erased, _: &mut Random) -> Vec<Step> {
    let names = ordinary(0..24);
    let mut steps = Vec::new();
    for (way, replaced) in WAYS.into_iter().flat_map(|way| [(way, First), (way, Second)]) {
        // In opposite orders, so that one table's symbol means another name in the other.
        for (forward, backward) in names.chunks(1).zip(names.chunks(1).rev()) {
            steps.extend([call(First, way, forward), call(Second, way, backward)]);
            steps.extend(finds(Second, forward).into_iter().chain(finds(First, backward)));
        }
        steps.extend([Step::Recheck(replaced), Step::Drop(Dropped::Table(replaced))]);
        steps.extend(finds(replaced, &names));
        steps.extend([call(replaced, way, &names[12..]), Step::Drop(Dropped::Table(replaced))]);
    }
    steps
}

const LENGTHS: [Lengths; 3] = [Lengths::Odd, Lengths::Even, Lengths::Any];

fn survivors(strategy: &Erased, _: &mut Random) -> Vec<Step> {
    // Each batch of new names can take the memory and the numbers of those just freed.
    let cycle = |(number, way): (usize, _)| {
        let free = Step::Drop(Dropped::Symbols(First, LENGTHS[number / 3 % 2]));
        [
            call(First, way, &ordinary(number * 300..(number + 1) * 300)),
            Step::Recheck(First),
            free,
            Step::Recheck(First),
        ]
    };
    WAYS.into_iter().enumerate().filter(|_| strategy.frees()).flat_map(cycle).collect()
}

fn returning(strategy: &Erased, _: &mut Random) -> Vec<Step> {
    let (names, mut steps) = (ordinary(0..200), Vec::new());
    for (way, lengths) in
        WAYS.into_iter().zip(LENGTHS.into_iter().cycle()).filter(|_| strategy.frees())
    {
        steps.extend([call(First, way, &names), Step::Drop(Dropped::Symbols(First, lengths))]);
        steps.extend(finds(First, &names));
        steps.extend([call(First, way, &names), Step::Recheck(First)]);
    }
    steps
}

fn random_calls(strategy: &Erased, random: &mut Random) -> Vec<Step> {
    // Few pieces, so that names often differ only in case, length or one character.
    let pieces = ["a", "A", "b", ".", "\0", "7", "é", "名", "😀", "longer.piece."];
    let mut pool = Vec::new();
    for _ in 0..400 {
        let most = *[2, 6, 20].choose(random).expect("not empty");
        let count = random.random_range(0..=most);
        pool.push(pieces.choose_iter(random).expect("not empty").take(count).copied().collect());
    }
    let step = |_| {
        let table = if random.random() { First } else { Second };
        let count = if random.random_ratio(1, 8) { random.random_range(0..100) } else { 1 };
        let names: Vec<String> =
            pool.choose_iter(random).expect("not empty").take(count).cloned().collect();
        let way = *WAYS.choose(random).expect("not empty");
        match random.random_range(0..100) {
            0 => Step::Drop(Dropped::Table(table)),
            1 if strategy.frees() => {
                Step::Drop(Dropped::Symbols(table, *LENGTHS.choose(random).expect("not empty")))
            }
            2..5 => Step::Drop(Dropped::Handles),
            5 => Step::Recheck(table),
            6..30 => call(table, (way.0, Call::Find), &names),
            _ => call(table, way, &names),
        }
    };
    (0..1200).map(step).collect()
}

/// Among 200,000 names, a 32-bit hash has a colliding pair 99 times in 100. An unoptimised build,
/// whose timings nobody relies on, takes fewer.
fn crowd(_: &Erased, _: &mut Random) -> Vec<Step> {
    vec![Step::Crowd { names: if cfg!(debug_assertions) { 20_000 } else { 200_000 } }]
}

fn race(_: &Erased, _: &mut Random) -> Vec<Step> {
    vec![Step::Race { threads: 8, names: 10_000 }]
}
