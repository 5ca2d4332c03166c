//! Our own tables. What every contestant must do is in the harness's conformance suite.

/// Runs `$body` with `$table` standing for each design, behind a cache, with the given parameters.
macro_rules! for_each_design {
    ($table:ident<$($parameter:ty),*> => $body:block) => {{
        use internlab_strategies::{Cached, LockFreeInterner, MutexInterner, ShardedInterner};
        {
            type $table = Cached<MutexInterner<$($parameter),*>>;
            $body
        }
        {
            type $table = Cached<ShardedInterner<$($parameter),*>>;
            $body
        }
        {
            type $table = Cached<LockFreeInterner<$($parameter),*>>;
            $body
        }
    }};
}

mod cache;
mod collections;
mod features;
mod freeing;
mod hashing;
mod keys;
mod limits;
mod memory;
mod model;
mod ranges;
mod threads;

/// `count` distinct names.
fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("name_{number}")).collect()
}

fn slices(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}
