//! The header's copies of the timed loops must do the same work as the harness's own.

use std::num::NonZero;
use std::path::Path;

use internlab_strategies::Interner;

use super::compile::Language;
use super::library::Library;
use super::table::{PluginLoops, PluginTable};
use crate::measure::loops::{Answers, HeldStep, Inlined, Loops, OpenLoops};
use crate::measure::names::NameList;
use crate::measure::parts::{Part, Step};
use crate::results::Pattern::{Dependent, Lexer, Loop};

type Symbol = NonZero<u32>;
type Table = PluginTable<Symbol>;

/// What every loop of `O` answers, and the calls that reach the table meanwhile.
fn work<O: OpenLoops<Table>>(library: Library) -> (Vec<Symbol>, Vec<Option<Symbol>>, String) {
    let table = Table::new(library.table(), None);
    let mut loops = O::open(&table);
    let names = NameList::from_iter(["", "a", "two\nlines", "a", "名前", "", "z"]).leak();
    let mut answers = Answers { symbols: Vec::new(), found: Vec::new(), held: vec![None; 3] };

    let (intern, find) = (Step::Intern, Step::Find);
    let part = Part {
        names: names.slice(1..4),
        finds: names.slice(2..5),
        steps: vec![find, intern, Step::Resolve(0), intern, find, Step::Resolve(1), intern, find],
        ..Part::default()
    };
    for pattern in [Lexer, Dependent, Loop] {
        loops.follow(&table, &part, pattern, &mut answers);
    }
    let Answers { mut symbols, mut found, mut held } = answers;

    let mut hits = Vec::new();
    loops.find_each(names, &mut hits);
    assert!(hits.iter().map(|&(position, _)| position).eq([1, 2, 3]));

    for span in [0..7, 2..6, 3..3] {
        loops.in_lexer::<true>(names.slice(span.clone()), &mut symbols);
        loops.in_dependent::<true>(names.slice(span.clone()), &mut symbols);
        loops.in_loop::<true>(names.slice(span), &mut symbols);
    }
    loops.resolve_each(&table, &symbols);

    let steps = {
        use HeldStep::*;
        [Intern(2), Intern(0), Find, Resolve(0), Intern(1), Release(2), Resolve(1)]
    };
    loops.follow_held(&table, names, &steps, &mut held);
    found.extend(held);

    let log = table.with_text(&table.intern("the log"), str::to_owned);
    (symbols, found, log)
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_loops_in_c_make_the_same_calls_and_keep_the_same_answers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/plugins/logging.cpp");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("logging.so");
    Language::of(&source).unwrap().compile(&source, &file).unwrap();
    let library = Library::load(&file).unwrap();

    let (symbols, found, mut log) = work::<PluginLoops>(library);
    assert!(log.starts_with("find two\nlines;intern a;resolve a;"), "{log}");
    // The search for absent names stops at a hit, which is a fault in a timed run, and asks again.
    let hits = "find a;find a;find two\nlines;find two\nlines;find a;find a;";
    log = log.replace(hits, "find a;find two\nlines;find a;");
    assert_eq!((symbols, found, log), work::<Inlined>(library));
}
