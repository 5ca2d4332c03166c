//! The back ends against each other and against plain code. Where the processor has no AVX-512,
//! as under valgrind, the portable one is tested twice.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn back_ends() -> [Cpu; 2] {
    [Cpu::PORTABLE, Cpu::detect()]
}

/// Lengths on both sides of every change of method.
fn lengths() -> impl Iterator<Item = usize> {
    (0..=70).chain([95, 96, 97, 127, 128, 129, 160, 255, 256, 257, 300])
}

#[test]
fn every_byte_and_the_length_count() {
    let seed = Seed::random();
    for cpu in back_ends() {
        let mut hashes = HashSet::new();
        for len in lengths() {
            let name = &vec![0_u8; len][..];
            assert!(cpu.equal(name, &name.to_vec()[..], false));
            assert!(hashes.insert(cpu.hash(&seed, name, false)), "{cpu:?}, length {len}");
            for (place, byte) in (0..len).flat_map(|place| [(place, 1), (place, 0xFF)]) {
                let other = &mut name.to_vec()[..];
                other[place] = byte;
                let case = format!("{cpu:?}, byte {place} of {len}");
                assert!(
                    !cpu.equal(name, &*other, false) && !cpu.equal(name, &*other, true),
                    "{case}"
                );
                assert!(hashes.insert(cpu.hash(&seed, &*other, false)), "{case}");
            }
        }
    }
}

#[test]
fn a_name_reads_the_same_wherever_it_lies() {
    let (seed, mut buffer) = (Seed::random(), vec![b'.'; 3 * 4096]);
    let page = buffer.as_ptr().align_offset(4096) + 4096;
    for (cpu, len) in back_ends().into_iter().flat_map(|cpu| (0..40).map(move |len| (cpu, len))) {
        let name: Vec<_> = (1..=len as u8).collect();
        for start in page - 40..page + 40 {
            buffer[start..start + len].copy_from_slice(&name);
            let (exact, padded) = (
                &buffer[start..start + len],
                Padded::slice(&buffer[..], start..start + len).unwrap(),
            );
            let hashes = [cpu.hash(&seed, exact, false), cpu.hash(&seed, padded, false)];
            assert_eq!(hashes, [cpu.hash(&seed, &name[..], false); 2], "{cpu:?} {len} {start}");
            assert!(cpu.equal(exact, &name[..], false) && cpu.equal(&name[..], padded, false));
        }
    }
}

/// A short name at the end of three words, by plain code.
fn plain_words(name: &[u8]) -> Words {
    let mut bytes = [0; SHORT];
    bytes[SHORT - name.len()..].copy_from_slice(name);
    std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
}

#[test]
fn a_short_names_words_have_its_bytes_and_no_neighbours() {
    let buffer: Vec<u8> = (0..100_u8).map(|place| place.wrapping_mul(37) | 1).collect();
    for len in 0..=SHORT {
        let (exact, padded) = (&buffer[40..40 + len], Padded::slice(&buffer[..], 40..40 + len));
        assert_eq!([exact.words(), padded.unwrap().words()], [plain_words(exact); 2], "{len}");
    }
}

#[test]
fn overlapping_words_have_every_byte_of_a_short_name_and_no_other() {
    for len in 0..=SHORT {
        let mut buffer = [0; 64];
        let blank = overlapping_words(&buffer[20..20 + len]);
        for (place, bit) in (0..64).flat_map(|place| (0..8).map(move |bit| (place, bit))) {
            buffer[place] = 1 << bit;
            let changed = overlapping_words(&buffer[20..20 + len]) != blank;
            assert_eq!(changed, (20..20 + len).contains(&place), "byte {place}, length {len}");
            buffer[place] = 0;
        }
        // Loads are joined by OR, which would lose a difference if two bytes met in one place.
        let bits = |place| {
            let name: Vec<_> = (0..len).map(|other| u8::from(other == place)).collect();
            overlapping_words(&name)
        };
        for (one, other) in (0..len).flat_map(|one| (0..one).map(move |other| (one, other))) {
            assert!(bits(one).iter().zip(bits(other)).all(|(a, b)| a & b == 0), "{len}");
        }
    }
}

#[test]
fn a_line_matches_its_own_name_alone() {
    let symbol = Symbol::from_index(7).unwrap();
    for (cpu, len) in back_ends().into_iter().flat_map(|cpu| (1..=SHORT).map(move |len| (cpu, len)))
    {
        let name: Vec<_> = (1..=len as u8).collect();
        let line = Line { len: len as u32, symbol, name: plain_words(&name) };
        let choose = |key| {
            assert_eq!(key, Line::key(line.name), "{cpu:?} {len}");
            &line
        };
        assert_eq!(cpu.match_line(&name[..], choose), (symbol, true), "{cpu:?} {len}");
        let changed = (0..len).map(|place| [&name[..place], &[0xFF], &name[place + 1..]].concat());
        for other in changed.chain([[&[0], &name[..]].concat(), name[1..].to_vec()]) {
            assert!(!cpu.match_line(&other[..], |_| &line).1, "{cpu:?} {other:?}");
        }
    }
}

#[test]
fn ignoring_case_merges_exactly_the_ascii_letters() {
    let seed = Seed::random();
    for (cpu, len) in back_ends().into_iter().flat_map(|cpu| [1, 9, 20, 70].map(|len| (cpu, len))) {
        for code in 0..=0xFF_u8 {
            let [a, b] = [code, code ^ 0x20].map(|code| vec![code; len]);
            let same_hash = cpu.hash(&seed, &a[..], true) == cpu.hash(&seed, &b[..], true);
            let found = [cpu.equal(&a[..], &b[..], true), same_hash];
            assert_eq!(found, [code.is_ascii_alphabetic(); 2], "{cpu:?} {a:?}");
        }
    }
}

#[test]
fn a_copy_writes_the_name_and_nothing_past_its_slack() {
    for (cpu, len) in back_ends().into_iter().flat_map(|cpu| lengths().map(move |len| (cpu, len))) {
        let name: Vec<_> = (0..len).map(|place| b'a' + place as u8 % 26).collect();
        let mut target = vec![b'.'; len + 40];
        // SAFETY: the target has more than `len` bytes, and than `SHORT`, after its first.
        unsafe { cpu.copy(&name[..], target[1..].as_mut_ptr()) };
        assert_eq!((target[0], &target[1..=len]), (b'.', &name[..]));
        assert!(target[1 + len.max(SHORT)..].iter().all(|&byte| byte == b'.'));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn slot_operations_agree_with_plain_code(
        plain in prop::array::uniform16((0..16u32, 0..256u32).prop_map(|(tag, low)| tag << 28 | low)),
        key in (0..16u32, 0..256u32).prop_map(|(tag, low)| tag << 28 | low),
    ) {
        let bucket = Bucket(plain.map(AtomicU32::new));
        let set = |key: u32| (0..SLOTS).map(|place| SlotSet::from(plain[place] ^ key <= 0xFF) << place).sum();
        prop_assert_eq!(Slots::load(&bucket).matching(key, 0xFF), set(key));
        for cpu in back_ends() {
            prop_assert_eq!(cpu.matching(&bucket, [(key, 0xFF), (0, 0xFF)]), [set(key), set(0)]);
            let refilled = Bucket([0; SLOTS].map(AtomicU32::new));
            cpu.refill(&refilled, &bucket, set(key), 7);
            let kept = plain.into_iter().filter(|slot| slot ^ key <= 0xFF).chain([7; SLOTS]);
            prop_assert!(refilled.0.map(AtomicU32::into_inner).into_iter().eq(kept.take(SLOTS)));
            let picked = cpu.pick(&bucket, key, &0xFF);
            if set(key) == 0 {
                prop_assert!(picked == 0 || picked > 0xFF);
            } else {
                prop_assert!(picked <= 0xFF && plain.contains(&(picked ^ key)));
            }
        }
    }
}
