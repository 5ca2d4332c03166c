mod names;
mod paths;
mod strings;

/// One list from the output of a real Godot.
fn vectors(list: &str) -> Vec<serde_json::Value> {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../data/godot.json")).unwrap();
    all[list].as_array().unwrap().clone()
}
