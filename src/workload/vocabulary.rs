//! A workload's distinct names.

use super::Workload;

/// The distinct names of a workload, and which of them each operation uses.
#[derive(Clone, Debug)]
pub struct Vocabulary<'a> {
    /// Each name once, in order of first appearance, whatever the operation.
    pub names: Vec<&'a str>,
    /// For each operation, the index of its name in `names`.
    pub indexes: Vec<u32>,
}

impl Workload {
    /// Finds the distinct names. This builds and frees a hash table, so a process that measures
    /// memory should not call it first.
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        let mut names = Vec::new();
        let mut seen = foldhash::HashMap::default();
        let index_of = |name| {
            *seen.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() as u32 - 1
            })
        };
        let indexes = self.names().map(index_of).collect();
        Vocabulary { names, indexes }
    }
}
