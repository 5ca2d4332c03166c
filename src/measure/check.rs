//! Checks a timed run's answers, outside the clock.
//!
//! Equal names must have got equal symbols, on every thread and in every pass, and each symbol's
//! text must be its name. Different names then have different symbols too.

use internlab_strategies::Interner;

use super::loops::Answers;
use super::parts::Part;
use crate::results::{Failure, Status};

/// How a symbol's text compares with the name that it was given for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Same,
    /// Different, in a way that the contestant declares it ignores.
    Merged,
    Wrong,
}

pub(super) fn spelling<I: Interner>(table: &I, symbol: &I::Symbol, name: &str) -> Spelling {
    table.with_text(symbol, |text| {
        if text == name {
            Spelling::Same
        } else if I::canonical(text) == I::canonical(name) {
            Spelling::Merged
        } else {
            Spelling::Wrong
        }
    })
}

/// Checks one thread's answers, and counts the merged names. `known` has the symbol of each name
/// checked so far.
pub(super) fn answers<S: Clone + Eq>(
    answers: &Answers<S>,
    part: &Part<'_>,
    known: &mut [Option<S>],
    spelling: &dyn Fn(&S, &str) -> Spelling,
) -> Result<usize, Failure> {
    let count = part.names.len();
    if !answers.symbols.len().is_multiple_of(count) || answers.symbols.len() < count {
        return Err(Failure::new(Status::Wrong, "it did not give one symbol for each name"));
    }
    let mut merged = 0;
    for pass in answers.symbols.chunks(count.max(1)) {
        for ((symbol, &index), name) in pass.iter().zip(&*part.indexes).zip(part.names.iter()) {
            match &mut known[index as usize] {
                Some(earlier) if earlier == symbol => {}
                Some(_) => return Err(wrong("two symbols for", name)),
                unseen @ None => {
                    match spelling(symbol, name) {
                        Spelling::Same => {}
                        Spelling::Merged => merged += 1,
                        Spelling::Wrong => return Err(wrong("the wrong text for", name)),
                    }
                    *unseen = Some(symbol.clone());
                }
            }
        }
    }
    for (found, (name, &must_hit)) in
        answers.found.iter().zip(part.finds.iter().zip(&part.must_hit).cycle())
    {
        match found {
            None if must_hit => return Err(wrong("`find` missed", name)),
            Some(symbol) if spelling(symbol, name) == Spelling::Wrong => {
                return Err(wrong("`find` gave another name's symbol for", name));
            }
            _ => {}
        }
    }
    Ok(merged)
}

/// How many of the symbols of different names equal an earlier one.
pub(super) fn repeats<S: Eq + std::hash::Hash>(known: &[Option<S>]) -> usize {
    let mut seen = foldhash::HashSet::default();
    known.iter().flatten().filter(|&symbol| !seen.insert(symbol)).count()
}

pub(super) fn wrong(what: &str, name: &str) -> Failure {
    Failure::new(Status::Wrong, format!("{what} {:?}", name.chars().take(60).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::names::NameList;

    /// The verdict on `symbols` for the names a, b, a, and on `found` for a find of b.
    fn verdict(symbols: &[usize], found: Option<usize>) -> Result<usize, String> {
        let part = Part {
            names: NameList::from_iter(["a", "b", "a"]).leak(),
            indexes: vec![0, 1, 0].into(),
            finds: NameList::from_iter(["b"]).leak(),
            must_hit: vec![true],
            ..Part::default()
        };
        let spelling = |&symbol: &usize, name: &str| match ["a", "b", "a", "B"][symbol] {
            text if text == name => Spelling::Same,
            text if text.eq_ignore_ascii_case(name) => Spelling::Merged,
            _ => Spelling::Wrong,
        };
        let given = Answers { symbols: symbols.into(), found: vec![found], held: Vec::new() };
        answers(&given, &part, &mut [None; 2], &spelling).map_err(|failure| failure.note)
    }

    #[test]
    fn right_answers_pass_and_merges_are_counted() {
        assert_eq!(verdict(&[0, 1, 0, 0, 1, 0], Some(1)), Ok(0));
        assert_eq!(verdict(&[0, 3, 0], Some(3)), Ok(1));
    }

    #[test]
    fn each_kind_of_wrong_answer_is_caught() {
        for (symbols, found, note) in [
            (&[0, 1, 2][..], Some(1), "two symbols for \"a\""),
            (&[0, 1, 0, 2, 1, 2], Some(1), "two symbols for \"a\""),
            (&[0, 0, 0], Some(1), "the wrong text for \"b\""),
            (&[0, 1], Some(1), "it did not give one symbol for each name"),
            (&[0, 1, 0], None, "`find` missed \"b\""),
            (&[0, 1, 0], Some(0), "`find` gave another name's symbol for \"b\""),
        ] {
            assert_eq!(verdict(symbols, found), Err(note.to_owned()));
        }
    }
}
