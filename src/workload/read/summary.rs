//! What the user is told about how an input was read. Nothing is left out without a count here.

use std::fmt;

#[derive(Debug)]
pub(super) struct Summary {
    text: String,
    has_counts: bool,
}

impl Summary {
    pub(super) fn new(opening: impl Into<String>) -> Self {
        Self { text: opening.into(), has_counts: false }
    }

    /// Adds a clause such as "left out 3 blank lines", unless the count is zero. `clause` has `{}`
    /// where the count and the noun go.
    pub(super) fn count(&mut self, clause: &str, count: usize, noun: &str) {
        if count > 0 {
            self.has_counts = true;
            self.clause(&clause.replacen("{}", &counted(count, noun), 1));
        }
    }

    pub(super) fn has_counts(&self) -> bool {
        self.has_counts
    }

    pub(super) fn cut_off(&mut self, is_cut_off: bool) {
        self.count("skipped {} that is cut off", is_cut_off.into(), "last line");
    }

    pub(super) fn clause(&mut self, clause: &str) {
        self.text.extend(["; ", clause]);
    }

    /// Adds a line of its own.
    pub(super) fn detail(&mut self, line: &str) {
        self.text.extend(["\n  ", line]);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `count` and the noun, in the plural where it needs one.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Some of the user's words, in quotes and short enough for a message.
pub(super) fn listed<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    const MOST_WORDS: usize = 30;
    const MOST_CHARS: usize = 60;
    let mut words = words.into_iter();
    let quote = |word: &String| format!("`{}`", word.chars().take(MOST_CHARS).collect::<String>());
    let mut shown: Vec<_> = words.by_ref().take(MOST_WORDS).map(quote).collect();
    shown.extend(words.next().map(|_| "and more".to_owned()));
    shown.join(", ")
}
