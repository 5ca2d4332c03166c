//! The methods by which a handle and the one-thread table add names.

/// Declares them, on a type whose field `frontend` is a `Frontend` with keys of type `$key`.
macro_rules! interning_methods {
    (impl Local) => {
        type Symbol = Symbol;

        #[inline(always)]
        fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
            Self::try_intern(self, name)
        }

        #[inline(always)]
        fn intern(&mut self, name: &str) -> Symbol {
            Self::intern(self, name)
        }

        #[inline(always)]
        fn find(&mut self, name: &str) -> Option<Symbol> {
            Lookup::find(self.frontend.backend.table(), name)
        }

        #[inline(always)]
        fn intern_range(&mut self, source: &str, range: Range<usize>) -> Symbol {
            Self::intern_range(self, source, range)
        }

        fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<Symbol>) {
            Self::intern_column(self, text, offsets, symbols);
        }

        fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
            Self::intern_batch(self, names, symbols);
        }
    };
    ($key:ty) => {
        /// The symbol for `name`, which is added if it is new.
        ///
        /// # Panics
        /// If a new name would pass one of the table's limits.
        #[inline(always)]
        pub fn intern(&mut self, name: &$key) -> Symbol {
            match self.frontend.try_cache(name) {
                Ok(symbol) => symbol,
                Err(miss) => {
                    self.frontend.intern_rest(name, miss).unwrap_or_else(|full| full.panic())
                }
            }
        }

        /// As [`intern`](Self::intern).
        ///
        /// # Errors
        /// If a new name would pass one of the table's limits. Nothing is changed.
        #[inline(always)]
        pub fn try_intern(&mut self, name: &$key) -> Result<Symbol, InternError> {
            match self.frontend.try_cache(name) {
                Ok(symbol) => Ok(symbol),
                Err(miss) => Ok(self.frontend.intern_rest(name, miss)?),
            }
        }

        /// As [`intern`](Self::intern), and says whether this call added the name.
        #[inline(always)]
        pub fn insert(&mut self, name: &$key) -> (Symbol, bool) {
            let before = self.frontend.backend.added();
            (self.intern(name), self.frontend.backend.added() != before)
        }

        /// The symbol for `name`, if it has one. Never inserts.
        #[inline(always)]
        pub fn find(&self, name: &$key) -> Option<Symbol> {
            // A name that is absent would miss the cache every time.
            Lookup::find(self.frontend.backend.table(), name)
        }

        /// Interns `&source[range]`. This is the fastest call for a lexer, because it may read
        /// the rest of `source`, though nothing outside it.
        ///
        /// # Panics
        /// Where slicing or [`intern`](Self::intern) would.
        #[inline(always)]
        #[track_caller]
        pub fn intern_range(&mut self, source: &$key, range: Range<usize>) -> Symbol
        where
            $key: ops::Index<Range<usize>, Output = $key>,
        {
            match self.frontend.try_cache_range(source, range.clone()) {
                Ok(symbol) => symbol,
                Err(miss) => self
                    .frontend
                    .intern_range_rest(source, range, miss)
                    .unwrap_or_else(|full| full.panic()),
            }
        }

        /// As [`intern_range`](Self::intern_range).
        ///
        /// # Errors
        /// If a new name would pass one of the table's limits. Nothing is changed.
        ///
        /// # Panics
        /// Where slicing would.
        #[inline(always)]
        #[track_caller]
        pub fn try_intern_range(
            &mut self,
            source: &$key,
            range: Range<usize>,
        ) -> Result<Symbol, InternError>
        where
            $key: ops::Index<Range<usize>, Output = $key>,
        {
            match self.frontend.try_cache_range(source, range.clone()) {
                Ok(symbol) => Ok(symbol),
                Err(miss) => Ok(self.frontend.intern_range_rest(source, range, miss)?),
            }
        }

        /// Interns `names` and appends their symbols to `symbols`, in order.
        ///
        /// # Panics
        /// Where [`intern`](Self::intern) would.
        pub fn intern_batch(&mut self, names: &[impl AsRef<$key>], symbols: &mut Vec<Symbol>) {
            self.try_intern_batch(names, symbols).unwrap_or_else(|error| error.panic());
        }

        /// As [`intern_batch`](Self::intern_batch).
        ///
        /// # Errors
        /// If a new name would pass one of the table's limits. The names before it are interned,
        /// and their symbols appended.
        pub fn try_intern_batch(
            &mut self,
            names: &[impl AsRef<$key>],
            symbols: &mut Vec<Symbol>,
        ) -> Result<(), InternError> {
            Ok(self.frontend.intern_batch(names, symbols)?)
        }

        /// Interns a column in Arrow's layout, and appends its symbols to `symbols`. Name `i` is
        /// `text[offsets[i]..offsets[i + 1]]`.
        ///
        /// # Panics
        /// Where slicing or [`intern`](Self::intern) would.
        pub fn intern_column(&mut self, text: &$key, offsets: &[u32], symbols: &mut Vec<Symbol>)
        where
            $key: ops::Index<Range<usize>, Output = $key>,
        {
            self.try_intern_column(text, offsets, symbols).unwrap_or_else(|error| error.panic());
        }

        /// As [`intern_column`](Self::intern_column).
        ///
        /// # Errors
        /// As for [`try_intern_batch`](Self::try_intern_batch).
        ///
        /// # Panics
        /// Where slicing would.
        pub fn try_intern_column(
            &mut self,
            text: &$key,
            offsets: &[u32],
            symbols: &mut Vec<Symbol>,
        ) -> Result<(), InternError>
        where
            $key: ops::Index<Range<usize>, Output = $key>,
        {
            Ok(self.frontend.intern_column(text, offsets, symbols)?)
        }
    };
}

pub(crate) use interning_methods;
