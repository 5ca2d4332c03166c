//! Adds releases to any workload, as if the program kept only its latest names.

use std::collections::VecDeque;

use super::{Builder, Op, OperationError, Workload};

impl Workload {
    /// The workload of a program that holds the symbols of only its last `rows` interns: each
    /// later intern is followed by a release of the oldest, on the thread that made it.
    ///
    /// The window replaces any releases that the workload had. A resolve of a name that has left
    /// the window becomes an intern, since the program no longer has its symbol.
    ///
    /// # Errors
    /// If the releases take the workload past one of the [`limits`](super::limits).
    pub fn with_window(&self, rows: usize) -> Result<Self, OperationError> {
        let mut out = Builder::default();
        let mut window = VecDeque::new();
        for (name, op, thread) in self.operations() {
            let thread = thread.map(u64::from);
            match op {
                Op::Release => continue,
                Op::Intern => {}
                Op::Find | Op::Resolve => match out.push(name, op, thread) {
                    Ok(()) => continue,
                    Err(OperationError::NothingToResolve) => {}
                    Err(error) => return Err(error),
                },
            }
            out.push(name, Op::Intern, thread)?;
            window.push_back((name, thread));
            if window.len() > rows
                && let Some((oldest, thread)) = window.pop_front()
            {
                out.push(oldest, Op::Release, thread)?;
            }
        }
        Ok(Self { is_private: self.is_private, ..out.finish(&self.label) })
    }
}
