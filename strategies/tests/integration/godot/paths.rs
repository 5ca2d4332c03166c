use internlab_strategies::godot::{NodeError, NodePath, NodePathError, NodeTree, StringName};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::seeded;

fn path(text: &str) -> NodePath {
    text.parse().unwrap()
}

#[test]
fn paths_parse_and_print_as_in_godot() {
    let texts =
        |names: &[StringName]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    for vector in super::vectors("node_paths") {
        let text = vector["text"].as_str().unwrap();
        let ours = match text.parse::<NodePath>() {
            Ok(path) => json!({
                "text": text,
                "absolute": path.is_absolute(),
                "names": texts(path.names()),
                "subnames": texts(path.subnames()),
                "printed": path.to_string(),
            }),
            Err(_) => json!({ "text": text, "error": true }),
        };
        assert_eq!(ours, vector);
    }
}

#[test]
fn a_malformed_path_says_where_and_interns_nothing() {
    let error = "Malformed:a::b".parse::<NodePath>().unwrap_err();
    assert_eq!(error, NodePathError::EmptySubname { index: 1 });
    assert_eq!(StringName::search("Malformed"), None);
}

#[test]
fn the_hash_depends_on_order_and_shape() {
    let mut hashes = ["A/B", "B/A", "/A/B", "A:B", ":A:B", "A/A", "B/B"].map(|p| path(p).hash32());
    hashes.sort_unstable();
    assert!(hashes.is_sorted_by(|a, b| a < b), "{hashes:?}");
}

#[test]
fn a_change_of_shape_does_not_cancel_a_change_of_name() {
    assert_ne!(path("Bone20/Bone0").hash32(), path("/Bone11/Bone0").hash32());
    let mut hashes = std::collections::HashSet::new();
    for (a, b) in (0..100).flat_map(|a| (0..4).map(move |b| (a, b))) {
        for (start, separator) in [("", "/"), ("/", "/"), ("", ":"), ("/", ":"), (":", ":")] {
            let text = format!("{start}Bone{a}{separator}Bone{b}");
            assert!(hashes.insert(path(&text).hash32()), "{text}");
        }
    }
}

#[test]
fn paths_resolve_against_a_tree() {
    let mut tree = NodeTree::new("root").unwrap();
    let root = tree.root();
    let player = tree.add_child(root, "Player").unwrap();
    let bar = tree.add_child(player, "HealthBar").unwrap();
    for (text, expected) in [
        ("HealthBar", Some(bar)),
        ("./HealthBar/..:position", Some(player)),
        (":position", Some(player)),
        ("..", Some(root)),
        ("/root/Player/HealthBar", Some(bar)),
        ("../..", None),
        ("healthbar", None),
        ("/Player", None),
        ("/", None),
        ("", None),
    ] {
        assert_eq!(tree.resolve(player, &path(text)), expected, "{text}");
    }
    assert_eq!(tree.path_of(bar), path("/root/Player/HealthBar"));
}

#[test]
fn a_node_that_no_path_could_reach_is_refused() {
    let mut tree = NodeTree::new("root").unwrap();
    let root = tree.root();
    for name in ["", ".", "..", "a/b", "a:b"] {
        assert_eq!(tree.add_child(root, name), Err(NodeError::InvalidName(name.into())));
    }
    let first = tree.add_child(root, "Twin").unwrap();
    assert_eq!(tree.add_child(root, "Twin"), Err(NodeError::DuplicateName("Twin".into())));
    assert_eq!(tree.resolve(root, &path("Twin")), Some(first));
}

proptest! {
    #![proptest_config(seeded::cases(128))]

    #[test]
    fn printing_and_parsing_again_gives_the_same_path(
        pieces in vec(select(&["/", ":", ".", "A", "%b", "玩", " ", "\0"]), 0..12),
    ) {
        let text = pieces.concat();
        let parsed = text.parse::<NodePath>();
        prop_assert_eq!(parsed.is_err(), text.contains("::"));
        if let Ok(parsed) = parsed {
            prop_assert_eq!(path(&parsed.to_string()), parsed);
        }
    }
}
