mod names;
mod pools;

use internlab_strategies::Interner;

fn text<I: Interner>(pool: &I, name: &I::Symbol) -> String {
    pool.with_text(name, str::to_owned)
}
