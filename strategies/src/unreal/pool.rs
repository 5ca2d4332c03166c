//! Unreal's name pool as an ordinary value.
//!
//! ```text
//! "Actor_12" ─► split ─► display shards ─(miss)─► comparison shards ─(miss)─► entries
//!                        (preserving only)
//! ```
//!
//! Invariants:
//! - A name's first spelling is its comparison entry. With preservation, each other spelling has
//!   an entry that records that id.
//! - Locks are taken from left to right, and an add creates one entry at most, so a full pool
//!   leaves nothing half done.
//!
//! Origin: Unreal 4.23's `FNamePool`. That empty text is `None` is unconfirmed.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::entries::Entries;
use super::entry_count::EntryCount;
use super::hard_coded::HardCodedIds;
use super::name::Number;
use super::shards::Shards;
use super::text::{Text, check_length};
use super::{
    CaseMode, CompactSlot, EntryId, FirstSpelling, HardCoded, MAX_LENGTH, OptionsError, PoolName,
    PoolOptions, PoolStats, Preserving, Slot,
};
use crate::{Abilities, EventCounts, InternError, Interner, Observer, Unobserved};

/// Unreal's pool, the contestant `unreal`. Its three modes are `intern`, `find` and
/// [`replace`](Pool::replace).
///
/// ```
/// use internlab_strategies::{Interner, unreal::NamePool};
///
/// let mut pool = NamePool::default();
/// let name = pool.intern("healthbar_2");
/// assert_eq!(pool.find("HEALTHBAR_2"), Some(name));
///
/// pool.replace("HealthBar")?;
/// pool.with_text(&name, |text| assert_eq!(text, "HealthBar_2"));
/// # Ok::<(), internlab_strategies::InternError>(())
/// ```
pub type NamePool = Pool<FirstSpelling>;

/// A pool that keeps every spelling, the contestant `unreal-preserving`.
///
/// ```
/// use internlab_strategies::{Interner, unreal::PreservingNamePool};
///
/// let pool = PreservingNamePool::default();
/// let (first, second) = (pool.intern("Door"), pool.intern("DOOR"));
/// assert_eq!(first, second);
/// pool.with_text(&second, |text| assert_eq!(text, "DOOR"));
/// ```
pub type PreservingNamePool = Pool<Preserving>;

/// Shards of slots over append-only entries, with every parameter exposed. See [`NamePool`].
pub struct Pool<C: CaseMode, O = Unobserved, S = CompactSlot> {
    entries: Entries<C>,
    comparison: Shards<S, false>,
    /// Has no shards unless case is preserved.
    display: Shards<S, true>,
    count: EntryCount,
    hard_coded: HardCodedIds,
    split_numbers: bool,
    observer: O,
}

impl<C: CaseMode, O: Observer + Default, S: Slot> Pool<C, O, S> {
    /// A pool of the hard-coded names alone.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn with_options(options: PoolOptions) -> Result<Self, OptionsError> {
        options.check()?;
        let shards = options.shards.unwrap_or(C::SHARDS);
        let mut pool = Self {
            entries: Entries::new(options.max_blocks),
            comparison: Shards::new::<C>(shards, &options),
            display: Shards::new::<C>(if C::PRESERVES { shards } else { 0 }, &options),
            count: EntryCount::new(options.count_on_hits),
            hard_coded: HardCodedIds::default(),
            split_numbers: options.split_numbers,
            observer: O::default(),
        };
        for &name in HardCoded::ALL {
            pool.hard_coded.insert(name, pool.intern(name.as_str()).comparison_id());
        }
        // Registering is not the user's work, so it is not counted.
        pool.observer = O::default();
        Ok(pool)
    }
}

impl<C: CaseMode, O: Observer + Default, S: Slot> Default for Pool<C, O, S> {
    fn default() -> Self {
        Self::with_options(PoolOptions::default()).expect("the defaults are in range")
    }
}

impl<C: CaseMode, O: Observer, S: Slot> Pool<C, O, S> {
    /// Interns `name` and respells its comparison entry to match, in place, so that every name
    /// that prints from that entry changes too.
    ///
    /// # Errors
    /// As [`Interner::try_intern`].
    pub fn replace(&mut self, name: &str) -> Result<PoolName<C>, InternError> {
        let Some((stem, number)) = self.split(name)? else { return Ok(PoolName::NONE) };
        Text::with_encoded(stem, |text| {
            // The display shards may keep a slot for the old spelling, which no longer matches it.
            if let Some(id) = self.comparison.find(text, &self.entries, &self.observer) {
                self.entries.respell(id, text);
            }
            self.add(text, number)
        })
    }

    /// A hard-coded name, with no hashing and no lock.
    #[inline]
    pub fn hard_coded(&self, name: HardCoded) -> PoolName<C> {
        let id = self.hard_coded.id(name);
        PoolName::new(id, id, Number::NONE)
    }

    /// Which hard-coded name `name` equals, if any.
    #[inline]
    pub fn to_hard_coded(&self, name: PoolName<C>) -> Option<HardCoded> {
        self.hard_coded.name(name.comparison_id()).filter(|_| name.number().is_none())
    }

    /// Hands the text of `name` to `read`. Another pool's name gives wrong text or `None`.
    #[inline]
    pub fn try_with_text<R>(&self, name: PoolName<C>, read: impl FnOnce(&str) -> R) -> Option<R> {
        let text = self.entries.get(name.display_id())?.text;
        text.with_utf8(name.number.suffix(&mut Default::default()), read)
    }

    /// Alphabetical order, ignoring case, and then by number: `a_2` comes before `A_10`.
    ///
    /// # Panics
    /// May panic if a name came from another pool.
    pub fn lexical_cmp(&self, a: PoolName<C>, b: PoolName<C>) -> Ordering {
        if a.comparison_id() == b.comparison_id() {
            return a.number.cmp(&b.number);
        }
        let text = |name: PoolName<C>| self.entries.get(name.comparison_id()).expect(FOREIGN).text;
        text(a).cmp_folded(text(b))
    }

    /// How many entries of each kind there are, and the bytes that they and the slots take.
    pub fn stats(&self) -> PoolStats {
        self.entries.stats(self.comparison.slot_bytes() + self.display.slot_bytes())
    }

    /// The text to store and the number, or `None` for empty text.
    #[inline]
    fn split<'a>(&self, name: &'a str) -> Result<Option<(&'a str, Number)>, InternError> {
        check_length(name)?;
        let parts = if self.split_numbers { Number::split(name) } else { (name, Number::NONE) };
        Ok((!name.is_empty()).then_some(parts))
    }

    #[inline]
    fn add(&self, text: Text<'_>, number: Number) -> Result<PoolName<C>, InternError> {
        let Self { entries, observer, .. } = self;
        let create = |header, comparison| entries.create(header, text, comparison, observer);
        let add_comparison = || {
            let mut is_new = false;
            let id = self.comparison.add(text, entries, observer, |header| {
                is_new = true;
                create(header, None)
            })?;
            self.count.record(is_new);
            Ok(id)
        };
        let display = if C::PRESERVES {
            self.display.add(text, entries, observer, |header| {
                let first = add_comparison()?;
                if entries.own(first).text == text {
                    Ok(first)
                } else {
                    create(header, Some(first))
                }
            })
        } else {
            add_comparison()
        };
        Ok(self.name(display?, number))
    }

    #[inline]
    fn name(&self, display: EntryId, number: Number) -> PoolName<C> {
        let comparison = if C::PRESERVES { self.entries.own(display).comparison } else { display };
        PoolName::new(comparison, display, number)
    }
}

const FOREIGN: &str = "the name belongs to this pool";

impl<C: CaseMode, O: Observer, S: Slot> Interner for Pool<C, O, S> {
    type Symbol = PoolName<C>;

    const ABILITIES: Abilities = Abilities {
        ignores_case: true,
        implicit_names: true,
        len: false,
        max_name_bytes: Some(MAX_LENGTH),
        ..Abilities::ORDINARY
    };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<PoolName<C>, InternError> {
        let Some((stem, number)) = self.split(name)? else { return Ok(PoolName::NONE) };
        Text::with_encoded(stem, |text| self.add(text, number))
    }

    /// Looks up the entry alone, so any number is found once one is, and so is any spelling.
    #[inline]
    fn find(&self, name: &str) -> Option<PoolName<C>> {
        let Some((stem, number)) = self.split(name).ok()? else { return Some(PoolName::NONE) };
        let Self { entries, observer, .. } = self;
        let display = Text::with_encoded(stem, |text| {
            let spelled =
                if C::PRESERVES { self.display.find(text, entries, observer) } else { None };
            spelled.or_else(|| self.comparison.find(text, entries, observer))
        });
        Some(self.name(display?, number))
    }

    #[inline]
    fn with_text<R>(&self, symbol: &PoolName<C>, read: impl FnOnce(&str) -> R) -> R {
        self.try_with_text(*symbol, read).expect(FOREIGN)
    }

    /// The number of comparison entries: the hard-coded names count, and numbers do not.
    fn len(&self) -> usize {
        self.count.get()
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        if name.is_empty() {
            Cow::Borrowed("none")
        } else if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            Cow::Owned(name.to_ascii_lowercase())
        } else {
            Cow::Borrowed(name)
        }
    }

    fn events(&self) -> Option<EventCounts> {
        self.observer.counts()
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    fn counter_writes<C: CaseMode>(options: PoolOptions, names: &[&str]) -> usize {
        let pool = Pool::<C>::with_options(options).unwrap();
        names.iter().for_each(|name| _ = pool.intern(name));
        assert_eq!(pool.len(), HardCoded::ALL.len() + 1);
        pool.count.writes() - HardCoded::ALL.len()
    }

    #[test]
    fn every_add_that_reaches_a_comparison_shard_writes_to_the_count() {
        let (engine, names) = (PoolOptions::default(), ["Door", "Door", "DOOR", "DOOR"]);
        assert_eq!(counter_writes::<FirstSpelling>(engine, &names), 4);
        assert_eq!(counter_writes::<Preserving>(engine, &names), 2);
        let inserts_only = PoolOptions { count_on_hits: false, ..engine };
        assert_eq!(counter_writes::<FirstSpelling>(inserts_only, &names), 1);
    }
}
