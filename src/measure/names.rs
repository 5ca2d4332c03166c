//! Names as the timed loops get them: lines of one buffer, as in a source file.

use std::ops::Range;

/// The byte that follows each name.
pub(crate) const TERMINATOR: u8 = b'\n';

/// A run of names. Name `i` is `source[starts[i]..starts[i + 1] - 1]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names<'w> {
    pub source: &'w str,
    /// What a lexer scans for the terminators. It is `source` itself, unless some name contains
    /// that byte; then it is a copy with those blanked out.
    pub scanned: &'w [u8],
    /// One more than there are names.
    pub starts: &'w [u32],
}

impl Default for Names<'_> {
    fn default() -> Self {
        Self { source: "", scanned: &[], starts: &[0] }
    }
}

impl<'w> Names<'w> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn range(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize - 1
    }

    /// The same range, found as a lexer would: a byte at a time, with a branch for each.
    ///
    /// A loop this small takes up to twice as long if it straddles a cache line. Left to the
    /// compiler, that would differ between a contestant and the control that is subtracted from it.
    #[inline(always)]
    pub fn scan_from(&self, start: usize) -> Range<usize> {
        let rest = &self.scanned[start..];
        assert!(rest.last() == Some(&TERMINATOR));
        let mut past = start;
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the loop reads from `start` up to the first terminator, and there is one.
        unsafe {
            std::arch::asm!(
                ".p2align 4",
                "2:",
                "inc {past}",
                "cmp byte ptr [{bytes} + {past} - 1], {terminator}",
                "jne 2b",
                bytes = in(reg) self.scanned.as_ptr(),
                past = inout(reg) past,
                terminator = const TERMINATOR,
                options(pure, readonly, nostack),
            );
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            past += 1 + rest.iter().take_while(|&&byte| byte != TERMINATOR).count();
        }
        start..past - 1
    }

    pub fn get(&self, index: usize) -> &'w str {
        &self.source[self.range(index)]
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'w str> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// Some of the names, still inside the whole buffer.
    pub fn slice(self, indexes: Range<usize>) -> Self {
        Self { starts: &self.starts[indexes.start..=indexes.end], ..self }
    }
}

/// Collects names into the layout of [`Names`].
#[derive(Debug)]
pub(crate) struct NameList {
    pub source: String,
    pub starts: Vec<u32>,
}

impl NameList {
    /// Room for `names` names of `bytes` bytes in all.
    pub fn with_capacity(names: usize, bytes: usize) -> Self {
        let mut starts = Vec::with_capacity(names + 1);
        starts.push(0);
        Self { source: String::with_capacity(bytes + names), starts }
    }

    pub fn push(&mut self, name: &str) {
        self.source.push_str(name);
        self.source.push(TERMINATOR.into());
        self.starts.push(u32::try_from(self.source.len()).expect("within a workload's limits"));
    }

    /// The copy that a lexer must scan, if the source will not do.
    pub fn blanked(&self) -> Option<Vec<u8>> {
        let inside =
            memchr::memchr_iter(TERMINATOR, self.source.as_bytes()).count() >= self.starts.len();
        inside.then(|| {
            let blank = |byte| if byte == TERMINATOR { b' ' } else { byte };
            let mut scanned: Vec<u8> = self.source.bytes().map(blank).collect();
            self.starts[1..].iter().for_each(|&next| scanned[next as usize - 1] = TERMINATOR);
            scanned
        })
    }

    /// Leaked, because freeing a large block changes how malloc serves the contestant.
    pub fn leak(self) -> Names<'static> {
        let blanked = self.blanked();
        let source = &*self.source.leak();
        let scanned = blanked.map_or(source.as_bytes(), |copy| copy.leak());
        Names { source, scanned, starts: self.starts.leak() }
    }
}

impl<S: AsRef<str>> FromIterator<S> for NameList {
    fn from_iter<T: IntoIterator<Item = S>>(names: T) -> Self {
        let mut list = Self::with_capacity(0, 0);
        names.into_iter().for_each(|name| list.push(name.as_ref()));
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lexer_finds_the_same_ranges_even_when_names_hold_line_breaks() {
        for list in [&["a", "", "名前"][..], &["a\nb", "\n", "", "c"]] {
            let names = NameList::from_iter(list).leak();
            assert!(names.iter().eq(list.iter().copied()));
            for index in 0..names.len() {
                assert_eq!(names.scan_from(names.starts[index] as usize), names.range(index));
            }
        }
    }
}
