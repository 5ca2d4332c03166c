//! The tables of `docs/formats.md` follow from the declarations.

use std::fmt::Write;
use std::fs;

use internlab::Registry;
use internlab::results::Experiment;

const BEGIN: &str = "<!-- begin declarations -->\n";
const END: &str = "<!-- end declarations -->";

fn keys<'k>(keys: impl Iterator<Item = &'k str>) -> Vec<String> {
    keys.map(|key| if key.is_empty() { "empty".into() } else { format!("`{key}`") }).collect()
}

fn line(experiment: &Experiment) -> String {
    let Experiment { key, about, x, variants, metrics, .. } = experiment;
    let mut listed = keys(variants.declared.iter().map(|variant| variant.key));
    listed.extend(variants.open.then(|| format!("*{}*", variants.heading)));
    let (x, metrics) = (x.map_or("", |x| x.label), keys(metrics.iter().map(|metric| metric.key)));
    format!("| `{key}` | {about} | {} | {x} | {} |\n", listed.join(", "), metrics.join(", "))
}

#[test]
fn the_documented_experiments_are_the_declared_ones() {
    let mut tables = String::new();
    for study in Registry::builtin().studies() {
        write!(
            tables,
            "\n### {}\n\n| experiment | measures | variant | x | metrics |\n",
            study.name
        )
        .unwrap();
        tables += "| --- | --- | --- | --- | --- |\n";
        tables.extend(study.experiments.iter().map(|experiment| line(experiment)));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/formats.md");
    let page = fs::read_to_string(path).unwrap();
    let (before, after) = (page.split_once(BEGIN).unwrap().0, page.split_once(END).unwrap().1);
    let expected = format!("{before}{BEGIN}{tables}\n{END}{after}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "run `UPDATE_DOCS=1 cargo test --test integration formats`");
    }
}
