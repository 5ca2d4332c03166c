//! Filling a table with names whose symbols are given: to start it, copy it, or remove names.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::{Design, Index, Settings, Table};
use crate::key_policy::Keys;
use crate::lookup::Lookup;
use crate::store::{Store, Writer};
use crate::{BuildError, Key, KeyPolicy, Observer, Symbol};

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Table<D, K, O, T> {
    /// A table whose index takes symbols below `bound` without growing.
    pub(crate) fn empty(keys: Keys<K>, settings: Settings, bound: usize) -> Self
    where
        O: Default,
    {
        let (index, store) = Self::empty_parts(&settings, bound);
        Self { index, store, keys, observer: O::default(), settings, key: PhantomData }
    }

    fn empty_parts(settings: &Settings, bound: usize) -> (D::Index, Store) {
        let sized = Settings { capacity: settings.capacity.max(bound), ..*settings };
        (D::Index::new(&sized), Store::new(settings.budget()))
    }

    /// Fills a table that is new with `names`, each under its index. The indexes must rise.
    pub(crate) fn load<E: From<BuildError>>(
        &mut self,
        names: impl IntoIterator<Item = Result<(usize, impl Borrow<T>), E>>,
    ) -> Result<(), E> {
        assert!(self.index_bound() == 0);
        let (mut writer, mut bound) = (Writer::new(&self.store), 0);
        for entry in names {
            let (index, name) = entry?;
            let name = name.borrow();
            assert!(index >= bound);
            // SAFETY: the store is new, `&mut self` keeps other writers out, and the indexes rise.
            let symbol = unsafe { writer.seek(index) }.and_then(|()| {
                self.search_or_add_apart(&mut writer, name, self.hash(self.cpu(), name))
            });
            BuildError::check(name, index, symbol)?;
            bound = index + 1;
        }
        drop(writer);
        self.store.finish_load(bound);
        Ok(())
    }

    /// As [`load`](Self::load), for names that come from a table with the same policy and limits.
    pub(crate) fn load_copies<'a>(&mut self, names: impl Iterator<Item = (Symbol, &'a T)>)
    where
        T: 'a,
    {
        let names = names.map(|(symbol, name)| Ok::<_, BuildError>((symbol.index(), name)));
        self.load(names).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Removes the names for which `keep` is false. The others keep their symbols.
    ///
    /// The memory of the removed names is freed, and their symbols go to new names. So a removed
    /// symbol is like another table's: it resolves to `None` or to some other name. The call takes
    /// time in proportion to [`index_bound`](Self::index_bound), and holds two copies of the
    /// survivors meanwhile.
    ///
    /// ```
    /// use internlab_strategies::DefaultInterner;
    ///
    /// let mut names = DefaultInterner::default();
    /// let [boss, player] = ["level1/boss", "player"].map(|name| names.intern(name));
    /// names.retain(|_, text| !text.starts_with("level1/"));
    /// assert_eq!((names.find("level1/boss"), &names[player]), (None, "player"));
    /// assert_eq!(names.intern("level2/boss"), boss);
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Symbol, &T) -> bool) {
        let kept = self.iter().filter(|&(symbol, text)| keep(symbol, text));
        let kept: Vec<_> = kept.map(|(symbol, _)| symbol).collect();
        if kept.len() == self.len() {
            return;
        }
        // A few survivors with high symbols need only their own parts of an index that large.
        let bound =
            kept.last().map_or(0, |symbol| symbol.index() + 1).min(kept.len().saturating_mul(256));
        let (index, store) = Self::empty_parts(&self.settings, bound);
        let old =
            (std::mem::replace(&mut self.index, index), std::mem::replace(&mut self.store, store));
        let text = |&symbol| (symbol, Self::typed(old.1.get_indexed(symbol)).get());
        // Only the key policy can panic, and then no name is lost.
        if let Err(panic) =
            catch_unwind(AssertUnwindSafe(|| self.load_copies(kept.iter().map(text))))
        {
            (self.index, self.store) = old;
            resume_unwind(panic);
        }
    }

    /// Removes every name, those that the table started with included. Its limits stay.
    pub fn clear(&mut self) {
        (self.index, self.store) = Self::empty_parts(&self.settings, 0);
    }
}

/// A table with the same names, symbols and limits.
impl<D: Design, K: KeyPolicy<T> + Clone, O: Observer + Default, T: Key + ?Sized> Clone
    for Table<D, K, O, T>
{
    fn clone(&self) -> Self {
        let mut copy = Self::empty(self.keys.clone(), self.settings, self.index_bound());
        copy.load_copies(self.iter());
        copy
    }
}
