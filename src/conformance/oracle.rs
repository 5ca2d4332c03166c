//! The plain map that a table's answers are compared with.

use std::collections::HashMap;
use std::rc::Rc;

use internlab_strategies::Resolve;

use super::Erased;
use super::erased::{AnySymbol, AnyTable, Caller, Symbol};
use super::fault::{Fault, heartbeat};
use super::script::{Lengths, Quoted};

/// What one table should hold. It keeps every symbol alive.
pub(super) struct Oracle<'a> {
    strategy: &'a Erased,
    /// The first spelling of each name, and its symbol.
    entries: Vec<(String, Rc<dyn AnySymbol>)>,
    by_canonical_name: HashMap<String, usize>,
    by_symbol: HashMap<Rc<dyn AnySymbol>, usize>,
    /// How many names the table was made with.
    built_in: usize,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(strategy: &'a Erased, table: &dyn AnyTable) -> Self {
        Self {
            strategy,
            entries: Vec::new(),
            by_canonical_name: HashMap::new(),
            by_symbol: HashMap::new(),
            built_in: if strategy.abilities.len { table.count() } else { 0 },
        }
    }

    /// Drops the symbols of the names of `lengths`, and has `table` collect them.
    pub(super) fn free(&mut self, table: &mut dyn AnyTable, lengths: Lengths) {
        self.by_canonical_name.clear();
        self.by_symbol.clear();
        for (name, symbol) in std::mem::take(&mut self.entries) {
            if !lengths.include(&name) {
                self.keep(name, symbol);
            }
        }
        table.collect(&mut self.entries.iter().map(|(_, symbol)| &**symbol));
    }

    fn keep(&mut self, name: String, symbol: Rc<dyn AnySymbol>) {
        let canonical = (self.strategy.canonical)(&name).into_owned();
        self.by_canonical_name.insert(canonical, self.entries.len());
        self.by_symbol.insert(Rc::clone(&symbol), self.entries.len());
        self.entries.push((name, symbol));
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.by_canonical_name.get(&*(self.strategy.canonical)(name)).copied()
    }

    /// Takes `symbol` as the answer to interning `name`.
    pub(super) fn interned(
        &mut self,
        table: &dyn AnyTable,
        name: &str,
        symbol: Symbol,
    ) -> Result<(), Fault> {
        if let Some(known) = self.position(name) {
            return self.check_same(known, name, &*symbol);
        }
        if let Some(&other) = self.by_symbol.get(&*symbol) {
            let other = &self.entries[other].0;
            let message = format!("{} and {} got the same symbol", Quoted(other), Quoted(name));
            return Err(Fault::wrong(message, &[other, name]));
        }
        self.strategy.check_live_text(table, &*symbol, name)?;
        self.keep(name.to_owned(), symbol.into());
        Ok(())
    }

    /// Takes `answer` as the answer to finding `name`.
    pub(super) fn found(
        &self,
        table: &dyn AnyTable,
        name: &str,
        answer: Option<Symbol>,
    ) -> Result<(), Fault> {
        let wrong = |what| Err(Fault::wrong(format!("find({}) {what}", Quoted(name)), &[name]));
        match (self.position(name), answer) {
            (Some(known), Some(symbol)) => self.check_same(known, name, &*symbol),
            (Some(_), None) => wrong("missed a name that was interned"),
            (None, Some(symbol)) if self.strategy.abilities.implicit_names => {
                self.strategy.check_live_text(table, &*symbol, name)
            }
            (None, Some(_)) => wrong("found a name that is not in the table"),
            (None, None) => Ok(()),
        }
    }

    fn check_same(&self, known: usize, name: &str, symbol: &dyn AnySymbol) -> Result<(), Fault> {
        let (first, expected) = &self.entries[known];
        let what = if !expected.equals(symbol) {
            "got a different symbol from before"
        } else if !self.by_symbol.contains_key(symbol) {
            "got a symbol that equals its earlier one but hashes differently"
        } else {
            return Ok(());
        };
        Err(Fault::wrong(format!("{} {what}", Quoted(name)), &[first, name]))
    }

    /// Asks for every name again.
    pub(super) fn recheck(
        &self,
        table: &dyn AnyTable,
        caller: &mut dyn Caller,
    ) -> Result<(), Fault> {
        for (known, (name, symbol)) in self.entries.iter().enumerate() {
            heartbeat();
            if self.strategy.abilities.find {
                let answer = caller.search(name);
                if !answer.as_ref().is_some_and(|answer| symbol.equals(&**answer)) {
                    self.found(table, name, answer)?;
                }
            }
            let answer = caller.add(name);
            if !symbol.equals(&*answer) {
                self.check_same(known, name, &*answer)?;
            }
            self.strategy.check_live_text(table, &**symbol, name)?;
        }
        Ok(())
    }

    /// Freezes the table and resolves every symbol.
    pub(super) fn check_frozen(&self, table: &mut dyn AnyTable) -> Result<(), Fault> {
        table.end_interning();
        let mut entries = self.entries.iter();
        entries.try_for_each(|(name, symbol)| self.strategy.check_text(table, &**symbol, name))
    }

    pub(super) fn check_len(&self, table: &dyn AnyTable) -> Result<(), Fault> {
        if !self.strategy.abilities.len {
            return Ok(());
        }
        let (len, names) = (table.count(), self.entries.len());
        let empty_is_implicit =
            self.strategy.abilities.implicit_names && self.position("").is_some();
        let least = names - usize::from(empty_is_implicit);
        if (least..=names + self.built_in).contains(&len) {
            return Ok(());
        }
        Err(Fault::wrong(format!("len() is {len}, with {names} distinct names in use"), &[]))
    }
}

impl Erased {
    /// Checks that `symbol` resolves to `name`, or to a spelling that means the same.
    pub(super) fn check_text(
        &self,
        table: &dyn AnyTable,
        symbol: &dyn AnySymbol,
        name: &str,
    ) -> Result<(), Fault> {
        heartbeat();
        let mut verdict = Ok(());
        table.read_text(symbol, &mut |text| {
            if text == name {
                return;
            }
            // A broken table may hand out bytes that are not UTF-8.
            let text = &*String::from_utf8_lossy(text.as_bytes());
            if (self.canonical)(text) != (self.canonical)(name) {
                let message =
                    format!("the symbol of {} resolves to {}", Quoted(name), Quoted(text));
                verdict = Err(Fault::wrong(message, &[text, name]));
            }
        });
        verdict
    }

    /// [`check_text`](Self::check_text), if the table can resolve before it is frozen.
    pub(super) fn check_live_text(
        &self,
        table: &dyn AnyTable,
        symbol: &dyn AnySymbol,
        name: &str,
    ) -> Result<(), Fault> {
        match self.abilities.resolve {
            Resolve::Live => self.check_text(table, symbol, name),
            Resolve::WhenFrozen => Ok(()),
        }
    }

    /// Checks that `ignores_case`, on which recommendations rely, agrees with `canonical`.
    pub(super) fn check_declaration(&self) -> Result<(), Fault> {
        let declared = self.abilities.ignores_case;
        if declared == ((self.canonical)("Player") == (self.canonical)("pLAYER")) {
            return Ok(());
        }
        let message = format!("it declares `ignores_case: {declared}`, but `canonical` disagrees");
        Err(Fault::wrong(message, &[]))
    }
}
