//! Replaces a workload's names with random ones, so that it can be shared.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, SliceRandom};

use super::{Vocabulary, Workload};

/// Tried in turn until one has enough names of a length. The first has one case, so that a table
/// which ignores case sees as many names as any other.
const ALPHABETS: [fn(&u8) -> bool; 4] = [
    |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(),
    |byte| byte.is_ascii_alphanumeric() || *byte == b'_',
    u8::is_ascii_graphic,
    u8::is_ascii,
];

impl Workload {
    /// The same threads and operations, with each distinct name replaced by a different random one
    /// of the same length in bytes. Only the empty name stays as it is.
    ///
    /// The names come from a cryptographic generator that the operating system seeds, and the
    /// mapping is not kept.
    #[must_use]
    pub fn anonymized(&self) -> Self {
        let Vocabulary { names, indexes } = self.vocabulary();
        let mut by_length = BTreeMap::<usize, Vec<usize>>::new();
        for (index, name) in names.iter().enumerate() {
            by_length.entry(name.len()).or_default().push(index);
        }
        let mut aliases = vec![String::new(); names.len()];
        for mut class in by_length.into_values() {
            // So that an alias says nothing of when its name first appears.
            class.shuffle(&mut rand::rng());
            let originals: Vec<&str> = class.iter().map(|&index| names[index]).collect();
            for (index, alias) in class.into_iter().zip(aliases_for(&originals)) {
                aliases[index] = alias;
            }
        }
        let mut text = String::with_capacity(self.text.len());
        text.extend(indexes.iter().map(|&index| aliases[index as usize].as_str()));
        Self {
            label: "anonymized".to_owned(),
            text,
            ends: self.ends.clone(),
            threads: self.threads.clone(),
            ops: self.ops.clone(),
            symbol_sources: self.symbol_sources.clone(),
            is_private: false,
        }
    }
}

/// An alias for each of `originals`, which are distinct, of one length and in random order.
fn aliases_for(originals: &[&str]) -> Vec<String> {
    let length = originals[0].len();
    let room = |alphabet: &[u8]| alphabet.len().saturating_pow(length as u32);
    let mut alphabets = ALPHABETS.iter().map(|has| (0..=u8::MAX).filter(has).collect::<Vec<_>>());
    let Some(alphabet) = alphabets.find(|alphabet| room(alphabet) > originals.len()) else {
        // Nearly every possible name of this length is in use, so they can only change places.
        let shifted = originals.iter().cycle().skip(1).take(originals.len());
        return shifted.map(|&name| name.to_owned()).collect();
    };

    // Where there is room, no alias is any real name; where not, no alias is its own name.
    let mut taken = foldhash::HashSet::<String>::default();
    let mut real = foldhash::HashSet::<&str>::default();
    if room(&alphabet) >= 2 * originals.len() {
        real.extend(originals);
    }
    let mut random = rand::rng();
    let mut letter = || char::from(*alphabet.choose(&mut random).expect("no alphabet is empty"));
    let alias_for = |&original: &&str| loop {
        let alias: String = (0..length).map(|_| letter()).collect();
        if alias != original && !real.contains(alias.as_str()) && taken.insert(alias.clone()) {
            break alias;
        }
    };
    originals.iter().map(alias_for).collect()
}
