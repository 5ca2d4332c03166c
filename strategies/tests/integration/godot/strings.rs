use internlab_strategies::godot::{CowString, StringName, djb2};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::allocator::usage_of;
use crate::seeded;

#[test]
fn hashes_are_godots() {
    for vector in super::vectors("string_hashes") {
        let text = vector["text"].as_str().unwrap();
        let hash = vector["hash"].as_u64().unwrap() as u32;
        assert_eq!((djb2(text), CowString::from(text).hash32()), (hash, hash), "{text}");
        assert_eq!(StringName::new(text).hash32(), if text.is_empty() { 0 } else { hash });
    }
}

#[test]
fn a_buffer_is_a_header_and_a_power_of_two() {
    for (text, bytes) in [("", 0), ("a", 24), ("玩家", 32), ("seven77", 48), ("HealthBar", 80)] {
        let mut string = CowString::new();
        assert_eq!(usage_of(|| string = text.into()).kept_bytes, bytes as isize);
        assert_eq!(string.allocated_bytes(), bytes);
    }
}

#[test]
fn only_a_write_to_a_shared_buffer_copies_it() {
    let original = CowString::from("fire");
    let mut copy = CowString::new();
    assert_eq!(usage_of(|| copy = original.clone()).allocations, 0);
    assert_eq!(usage_of(|| copy.make_mut()[0] = 'h').allocations, 1);
    assert_eq!(usage_of(|| copy.make_mut()[3] = 't').allocations, 0);
    assert_eq!(usage_of(|| copy.push('s')).allocations, 0);
    assert_eq!([original, copy], ["fire", "hirts"]);
}

#[test]
fn utf8_bytes_are_not_mistaken_for_characters() {
    assert_ne!(CowString::from("Ã©"), "é");
    assert_ne!(CowString::from("cafÃ©"), "café");
}

#[test]
fn text_too_long_for_the_stack_prints_whole() {
    let text = "é".repeat(3000);
    assert_eq!(CowString::from(&*text).to_string(), text);
}

proptest! {
    #![proptest_config(seeded::cases(48))]

    #[test]
    fn a_string_behaves_as_its_characters(chars in vec(any::<char>(), 0..20)) {
        let (mut string, mut clones) = (CowString::new(), Vec::new());
        for (index, &c) in chars.iter().enumerate() {
            clones.extend((index % 3 == 0).then(|| string.clone()));
            string.push(c);
        }
        let text = String::from_iter(&chars);
        prop_assert_eq!(&string, &CowString::from(&*text));
        prop_assert_eq!(&string.to_string(), &text);
        prop_assert_eq!(string.hash32(), djb2(&text));
        for (index, clone) in clones.iter().enumerate() {
            prop_assert_eq!(&clone[..], &chars[..3 * index]);
        }
    }

    #[test]
    fn a_difference_anywhere_is_seen(len in 1..20_usize, at in 0..20_usize) {
        let text = "a".repeat(len);
        let mut string = CowString::from(&*text);
        prop_assert!(string == *text);
        string.make_mut()[at % len] = 'b';
        prop_assert!(string != *text);
    }
}
