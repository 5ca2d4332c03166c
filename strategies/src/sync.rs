//! The atomics and locks that we ship, swapped under `cfg(loom)` so that loom checks the same code.

#[cfg(not(loom))]
pub(crate) use {parking_lot::Mutex, std::sync::Arc, std::sync::atomic};

#[cfg(loom)]
pub(crate) use {loom::sync::Arc, loom::sync::atomic, model::Mutex};

#[cfg(loom)]
mod model {
    use loom::sync::MutexGuard;

    /// loom's mutex with the methods of parking_lot's.
    #[derive(Debug, Default)]
    pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);

    impl<T> Mutex<T> {
        pub(crate) fn new(value: T) -> Self {
            Self(loom::sync::Mutex::new(value))
        }

        pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
            self.0.lock().unwrap()
        }

        pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
            self.0.try_lock().ok()
        }
    }
}
