//! Brings a run that was saved in an earlier format up to the current one, in memory. The strings
//! here are those of the old files, and must not follow the declarations.

use super::{Origin, Row, RunInfo, Status};

/// Format 1 wrote these labels where format 2 writes keys.
const ENGINE_VARIANTS: &[(&str, &str)] = &[
    ("name with name", "name-with-name"),
    ("string with string", "string-with-string"),
    ("name with string", "name-with-string"),
    ("name with UTF-8", "name-with-utf8"),
    ("string keys", "string-keys"),
    ("name keys", "name-keys"),
    ("Latin", "latin"),
    ("Cyrillic", "cyrillic"),
    ("Chinese", "chinese"),
    ("Node0 to Node99999", "numbered"),
    ("Ez/FY collisions", "colliding"),
    ("65,536 buckets", "fixed-buckets"),
    ("a bucket a name", "ample-buckets"),
    ("built at each call", "built"),
    ("both", "both-bits"),
    ("slot only", "slot-bits"),
    ("header only", "header-bits"),
    ("neither", "no-bits"),
    ("4-byte slots", "compact-slots"),
    ("8-byte slots", "hashed-slots"),
    ("write lock", "write-lock"),
    ("read lock first", "read-first"),
    ("first spelling", "first-spelling"),
];

pub(super) fn from_format_1(info: &mut RunInfo, rows: &mut [Row]) {
    let labels: Vec<_> = info.workloads.iter().map(|workload| &*workload.label).collect();
    rows.iter_mut().for_each(|row| row_from_format_1(row, &labels));
    for hasher in info.hashers.iter_mut().filter(|hasher| hasher.name == "ours") {
        "internlab".clone_into(&mut hasher.name);
    }
    info.plan.patterns = vec![super::Pattern::Loop];
    for contestant in info.contestants.iter_mut().filter(|who| who.origin == Origin::Peer) {
        match (contestant.crate_name.as_deref(), contestant.crate_version.as_deref()) {
            (Some("papaya"), _) => contestant.origin = Origin::Assembled,
            (Some("sinter"), Some("0.1.1")) => {
                contestant.known_fault = Some("0.1.1 has a data race".to_owned());
            }
            _ => {}
        }
    }
}

fn row_from_format_1(row: &mut Row, workloads: &[&str]) {
    if row.status == Status::Ok && row.note == "merged spellings" {
        row.merged_spellings = true;
        row.note.clear();
    }
    match (&*row.study, &*row.experiment) {
        ("replay", "passes") if row.variant.is_empty() => "loop".clone_into(&mut row.variant),
        ("hashing", _) if row.variant == "ours" => "internlab".clone_into(&mut row.variant),
        ("engines", "djb2-spread") if workloads.contains(&&*row.variant) => {}
        ("engines", _) => {
            if let Some((_, key)) = ENGINE_VARIANTS.iter().find(|(label, _)| *label == row.variant)
            {
                (*key).clone_into(&mut row.variant);
            }
        }
        _ => {}
    }
}
