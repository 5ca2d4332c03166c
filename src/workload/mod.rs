//! Workloads: the names that contestants are given, in the order that they arrive.

/// What is asked of the interner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Op {
    /// Add the name if it is new.
    #[default]
    Intern,
    /// Look the name up without adding it.
    Find,
    /// Turn the symbol of a name interned earlier back into text.
    Resolve,
}

/// A sequence of names, kept end to end in one buffer, as a lexer would hand them over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workload {
    label: String,
    text: String,
    ends: Vec<u32>,
    threads: Option<Vec<u16>>,
    ops: Option<Vec<Op>>,
}

impl Workload {
    /// A workload that interns `names` in order.
    pub fn from_names(
        label: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> anyhow::Result<Self> {
        let mut workload = Self { label: label.to_owned(), ..Self::default() };
        for name in names {
            workload.text.push_str(name.as_ref());
            workload.ends.push(workload.text.len().try_into()?);
        }
        Ok(workload)
    }

    /// What results and reports call this workload.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The name of each operation, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.text[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    /// The thread of each operation, numbered from 0 without gaps, if the trace recorded threads.
    pub fn threads(&self) -> Option<&[u16]> {
        self.threads.as_deref()
    }

    /// The kind of each operation, if any is not an intern.
    pub fn ops(&self) -> Option<&[Op]> {
        self.ops.as_deref()
    }
}
