//! The paths against each other and against plain code. Where the processor has no vector path,
//! as under valgrind, the portable one is tested twice.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Symbol;

fn paths() -> [Cpu; 2] {
    [Cpu::PORTABLE, Cpu::detect()]
}

/// Lengths on both sides of every change of method.
fn lengths() -> impl Iterator<Item = usize> {
    (0..=70).chain([95, 96, 97, 127, 128, 129, 160, 255, 256, 257, 300])
}

#[test]
fn every_byte_and_the_length_count() {
    let seed = Seed::random();
    for cpu in paths() {
        let mut hashes = std::collections::HashSet::new();
        for len in lengths() {
            let name = "\0".repeat(len);
            assert!(cpu.equal::<false>(&name, &name.clone()));
            assert!(hashes.insert(cpu.hash::<false>(&seed, &name)), "{cpu:?}, length {len}");
            for place in 0..len {
                let mut other = name.clone();
                other.replace_range(place..=place, "\x01");
                let case = format!("{cpu:?}, byte {place} of {len}");
                assert!(
                    !cpu.equal::<false>(&name, &other) && !cpu.equal::<true>(&name, &other),
                    "{case}"
                );
                assert!(hashes.insert(cpu.hash::<false>(&seed, &other)), "{case}");
            }
        }
    }
}

#[test]
fn a_line_answers_only_for_its_own_name() {
    for (cpu, len) in paths().into_iter().flat_map(|cpu| (0..40).map(move |len| (cpu, len))) {
        // With one line, every name is compared with the one that is held.
        let (mut lines, name, symbol) =
            (Lines::closed(cpu), "\0".repeat(len), Symbol::from_index(7).unwrap());
        assert!(lines.read(cpu, &name).is_none());
        lines.open(1, 1);
        let read = |lines: &Lines, name: &str| {
            lines.read(cpu, name).filter(|reading| reading.hit).map(|reading| reading.symbol)
        };
        assert_eq!(read(&lines, &name), None);
        lines.write(cpu, Place::default(), &name, symbol);
        assert_eq!(read(&lines, &name), lines.takes(&name).then_some(symbol), "{cpu:?} {len}");
        assert_eq!(read(&lines, &format!("{name}\0")), None);
        for place in 0..len {
            let other = format!("{}\x01{}", &name[..place], &name[place + 1..]);
            assert_eq!(
                [read(&lines, &other), read(&lines, &name[..place])],
                [None, None],
                "{cpu:?} {len} {place}"
            );
        }
    }
}

#[test]
fn folding_merges_exactly_the_ascii_letters() {
    let seed = Seed::random();
    for (cpu, len) in paths().into_iter().flat_map(|cpu| [1, 9, 20, 70].map(|len| (cpu, len))) {
        for code in 0..=0xFF_u8 {
            let [a, b] = [code, code ^ 0x20].map(|code| char::from(code).to_string().repeat(len));
            let same = code.is_ascii_alphabetic();
            assert_eq!(cpu.equal::<true>(&a, &b), same, "{cpu:?} {a:?}");
            assert_eq!(
                cpu.hash::<true>(&seed, &a) == cpu.hash::<true>(&seed, &b),
                same,
                "{cpu:?} {a:?}"
            );
        }
    }
}

#[test]
fn a_copy_writes_the_name_and_nothing_else() {
    for (cpu, len) in paths().into_iter().flat_map(|cpu| lengths().map(move |len| (cpu, len))) {
        let mut target = vec![b'.'; len + 40];
        // SAFETY: the target has `len` bytes after its first.
        unsafe { cpu.copy(&"x".repeat(len), target[1..].as_mut_ptr()) };
        assert_eq!(target, format!(".{}{}", "x".repeat(len), ".".repeat(39)).as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn slot_operations_agree_with_plain_code(
        plain in prop::array::uniform8((0..3u32, 0..256u32).prop_map(|(tag, low)| tag << 30 | low)),
        tag in 0..3u32,
        chosen: u8,
    ) {
        let words = std::array::from_fn(|word| AtomicU64::new(u64::from(plain[2 * word]) | u64::from(plain[2 * word + 1]) << 32));
        let bits = |test: &dyn Fn(u32) -> bool| (0..8).map(|place| u8::from(test(plain[place])) << place).sum::<u8>();
        let matching: Vec<_> = plain.iter().filter(|&slot| slot >> 30 == tag).map(|slot| slot & 0xFF).collect();
        let mut selected: Vec<_> = (0..8).filter(|place| chosen >> place & 1 == 1).map(|place| plain[place]).collect();
        selected.resize(8, 7);
        for cpu in paths() {
            let slots = read_slots(&words);
            prop_assert_eq!(cpu.matches(slots, tag << 30, 0xFF), bits(&|slot| slot >> 30 == tag));
            prop_assert_eq!(cpu.having(slots, 4), bits(&|slot| slot & 4 != 0));
            prop_assert_eq!(&cpu.select(slots, chosen, 7)[..], &selected[..]);
            let picked = cpu.pick(&words, tag << 30, 0xFF);
            prop_assert!(matching.contains(&picked) || matching.is_empty() && picked == 0);
        }
    }
}
