//! What the C interface adds to each call. Every name is already in the table.
//!
//! The C functions are called through pointers that the optimiser cannot see through, as a linked
//! program calls them. The Rust calls are inlined, as they are in a Rust program.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use internlab_ffi::*;
use internlab_strategies::BytesInterner;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const CALLS: usize = 200_000;

/// Names end to end, in Arrow's layout.
struct Column {
    text: Vec<u8>,
    offsets: Vec<u32>,
}

impl Column {
    /// Names of 4 to 20 letters, each drawn at random from a vocabulary of this size.
    fn new(vocabulary: u64) -> Self {
        let mut random = StdRng::seed_from_u64(1);
        let mut column = Self { text: Vec::new(), offsets: vec![0] };
        for _ in 0..CALLS {
            let mut letters = StdRng::seed_from_u64(random.random_range(0..vocabulary));
            let length = letters.random_range(4..=20);
            column.text.extend((0..length).map(|_| letters.random_range(b'a'..=b'z')));
            column.offsets.push(column.text.len() as u32);
        }
        column
    }

    fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.offsets.array_windows().map(|&[start, end]| start as usize..end as usize)
    }
}

/// Passes each item to `call`, and keeps the optimiser from dropping the result.
#[inline(always)]
fn each<T, R>(items: impl IntoIterator<Item = T>, mut call: impl FnMut(T) -> R) {
    for item in items {
        black_box(call(item));
    }
}

fn compare(criterion: &mut Criterion, size: &str, column: &Column) {
    let mut group = criterion.benchmark_group(size);
    group.throughput(Throughput::Elements(CALLS as u64));
    let mut time = |label: &str, pass: &mut dyn FnMut()| {
        group.bench_function(label, |bencher| bencher.iter(&mut *pass));
    };
    let Column { text, offsets } = column;
    let names: Vec<&[u8]> = column.ranges().map(|range| &text[range]).collect();

    let table = BytesInterner::default();
    let (mut local, mut symbols) = (table.local(), Vec::new());
    local.intern_batch(&names, &mut symbols);
    time("intern/rust", &mut || each(&names, |name| local.intern(name)));
    time("range/rust", &mut || each(column.ranges(), |range| local.intern_range(text, range)));
    time("batch/rust", &mut || {
        symbols.clear();
        local.intern_batch(&names, &mut symbols);
    });
    time("column/rust", &mut || {
        symbols.clear();
        local.intern_column(text, offsets, &mut symbols);
    });
    time("find/rust", &mut || each(&names, |name| table.find(name)));
    time("resolve/rust", &mut || each(&symbols, |&symbol| table.resolve(symbol)));

    let names: Vec<Name> = names.into_iter().map(Name::from).collect();
    let (mut table, mut handle) = (MaybeUninit::new(None), MaybeUninit::new(None));
    assert_eq!(ilab_table_new(None, Some(&mut table)), Status::Ok);
    // SAFETY: it was initialised from the start.
    let table = &*unsafe { table.assume_init() }.unwrap();
    assert_eq!(ilab_handle_new(Some(table), Some(&mut handle)), Status::Ok);
    // SAFETY: as above.
    let handle = &mut *unsafe { handle.assume_init() }.unwrap();
    let (source, length, mut symbols) = (text.as_ptr().cast(), text.len(), vec![0; CALLS]);
    let out = symbols.as_mut_ptr();
    let intern = black_box(ilab_intern as unsafe extern "C" fn(_, _, _) -> _);
    let range = black_box(ilab_intern_range as unsafe extern "C" fn(_, _, _, _, _) -> _);
    let find = black_box(ilab_find as unsafe extern "C" fn(_, _, _) -> _);
    let resolve = black_box(ilab_resolve as extern "C" fn(_, _) -> _);
    // SAFETY: every pointer and length comes from a vector that outlives the calls.
    unsafe {
        assert_eq!(ilab_intern_batch(Some(handle), names.as_ptr(), CALLS, out), Status::Ok);
        let handle = &raw mut *handle;
        time("intern/c", &mut || {
            each(&names, |name| intern(handle.as_mut(), name.text, name.length))
        });
        time("range/c", &mut || {
            each(column.ranges(), |at| range(handle.as_mut(), source, length, at.start, at.end));
        });
        time("batch/c", &mut || _ = ilab_intern_batch(handle.as_mut(), names.as_ptr(), CALLS, out));
        time("column/c", &mut || {
            _ = ilab_intern_column(handle.as_mut(), source, length, offsets.as_ptr(), CALLS, out);
        });
        time("find/c", &mut || each(&names, |name| find(Some(table), name.text, name.length)));
    }
    time("resolve/c", &mut || each(&symbols, |&symbol| resolve(Some(table), symbol)));
}

fn calls(criterion: &mut Criterion) {
    compare(criterion, "1,000 names", &Column::new(1000));
    compare(criterion, "100,000 names", &Column::new(100_000));
}

criterion_group! {
    name = benches;
    // In this workspace plotters has no system fonts, so criterion could not draw.
    config = Criterion::default()
        .without_plots()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .sample_size(20);
    targets = calls
}
criterion_main!(benches);
