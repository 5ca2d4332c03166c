//! What `internlab-strategies` offers beyond the `Interner` trait, beside plain interning.
//!
//! ```text
//! cargo bench --bench library
//! INTERNLAB_INPUT=names.txt cargo bench --bench library   # on your own list, one name a line
//! ```

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, SamplingMode, Throughput};
use internlab::strategies::{
    BytesInterner, CaseInsensitiveInterner, DefaultInterner, GlobalSymbol, Interner, Local,
    Options, PathInterner, Symbol, UnsyncInterner, Utf16Interner, symbols,
};
use internlab::workload::datasets::{self, Kind};
use internlab::workload::synthetic::{AllNew, DEFAULT_SEED, Synthetic};

symbols! {
    mod keyword {
        FN = "fn",
        LET = "let",
        IF = "if",
        ELSE = "else",
        MATCH = "match",
        RETURN = "return",
    }
}

fn main() -> Result<()> {
    internlab::report::register_font();
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1))
        .nresamples(10_000)
        .configure_from_args();
    let source = match std::env::var_os("INTERNLAB_INPUT") {
        Some(path) => {
            let list = std::fs::read_to_string(path).context("cannot read INTERNLAB_INPUT")?;
            internlab::workload::Workload::from_names("input", list.lines())?
        }
        None => datasets::of_kind(Kind::Source).next().context("no source dataset")?.load(),
    };
    let names: Vec<_> = source.names().collect();
    let new = AllNew { names: 500_000, ..AllNew::default() }.generate(DEFAULT_SEED)?;

    first_passes(&mut criterion, &names);
    calls(&mut criterion, &names);
    uses(&mut criterion, &names);
    whole_table(&mut criterion, &names)?;
    parallel(&mut criterion, "parallel_source", &names)?;
    parallel(&mut criterion, "parallel_new", &new.names().collect::<Vec<_>>())?;
    criterion.final_summary();
    Ok(())
}

fn group<'c>(
    criterion: &'c mut Criterion,
    name: &str,
    elements: usize,
) -> BenchmarkGroup<'c, WallTime> {
    let mut group = criterion.benchmark_group(format!("library_{name}"));
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements as u64));
    group
}

fn pass(table: &impl Interner<Symbol = Symbol>, names: &[&str]) -> Vec<Symbol> {
    let mut local = table.local();
    names.iter().map(|name| local.intern(name)).collect()
}

/// Times making a table and `work` on it, but not dropping it.
fn on_fresh<T, R>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    case: &str,
    make: impl Fn() -> T,
    work: impl Fn(&T) -> R,
) {
    let routine = |()| {
        let table = make();
        (work(&table), table)
    };
    group.bench_function(case, |bencher| {
        bencher.iter_batched(|| (), routine, BatchSize::PerIteration)
    });
}

fn first_passes(criterion: &mut Criterion, names: &[&str]) {
    let distinct = names.iter().collect::<foldhash::HashSet<_>>().len();
    let limited = || DefaultInterner::from(Options::new().byte_limit(1 << 40));
    let group = &mut group(criterion, "first_pass", names.len());
    on_fresh(group, "default", DefaultInterner::new, |table| pass(table, names));
    on_fresh(
        group,
        "with_capacity",
        || DefaultInterner::with_capacity(distinct),
        |table| pass(table, names),
    );
    on_fresh(group, "byte_limit", limited, |table| pass(table, names));
    on_fresh(group, "ignoring_case", CaseInsensitiveInterner::new, |table| pass(table, names));
}

/// Each way of asking for names that the table has, and each type of key.
fn calls(criterion: &mut Criterion, names: &[&str]) {
    fn case<N>(
        group: &mut BenchmarkGroup<'_, WallTime>,
        case: &str,
        names: &[N],
        mut call: impl FnMut(&N) -> Option<Symbol>,
    ) {
        group.bench_function(case, |bencher| {
            bencher.iter(|| names.iter().map(&mut call).collect::<Vec<_>>())
        });
    }

    let owned: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
    let absent: Vec<_> =
        names.iter().zip(0..).map(|(name, number)| format!("{name}#{number}")).collect();
    let units: Vec<Vec<_>> = names.iter().map(|name| name.encode_utf16().collect()).collect();
    let (table, mut one) = (DefaultInterner::from_iter(names), UnsyncInterner::new());
    let (bytes, paths, utf16) = (BytesInterner::new(), PathInterner::new(), Utf16Interner::new());
    let (mut local, mut bytes, mut paths, mut utf16) =
        (table.local(), bytes.local(), paths.local(), utf16.local());
    let group = &mut group(criterion, "call", names.len());
    case(group, "handle", names, |name| Some(local.intern(name)));
    case(group, "separate_allocations", &owned, |name| Some(local.intern(name)));
    case(group, "insert", names, |name| Some(black_box(local.insert(name)).0));
    case(group, "no_handle", names, |name| Some(table.intern(name)));
    case(group, "new_handle", names, |name| Some(table.local().intern(name)));
    case(group, "find", names, |name| table.find(name));
    case(group, "find_absent", &absent, |name| table.find(name));
    case(group, "unsync", names, |name| Some(one.intern(name)));
    case(group, "bytes", names, |name| Some(bytes.intern(name.as_bytes())));
    case(group, "paths", names, |name| Some(paths.intern(Path::new(name))));
    case(group, "utf16", &units, |name| Some(utf16.intern(name)));
}

fn uses(criterion: &mut Criterion, names: &[&str]) {
    let globals = || names.iter().map(|name| GlobalSymbol::new(name)).collect::<Vec<_>>();
    let (known, symbols) = (globals(), pass(&DefaultInterner::with_names(keyword::NAMES), names));
    let weight = |symbol: &Symbol| match *symbol {
        keyword::FN | keyword::LET => 1,
        keyword::IF | keyword::ELSE | keyword::MATCH | keyword::RETURN => 2,
        _ => 0,
    };
    group(criterion, "use", names.len())
        .bench_function("global_new", |bencher| bencher.iter(globals))
        .bench_function("global_as_str", |bencher| {
            bencher.iter(|| known.iter().map(|symbol| symbol.as_str().len()).sum::<usize>());
        })
        .bench_function("match_declared", |bencher| {
            bencher.iter(|| black_box(&symbols).iter().map(weight).sum::<usize>());
        });
}

fn whole_table(criterion: &mut Criterion, names: &[&str]) -> Result<()> {
    let table = DefaultInterner::new();
    pass(&table, names);
    let saved = serde_json::to_string(&table)?;
    group(criterion, "table", table.len())
        .bench_function("iter", |bencher| {
            bencher.iter(|| table.iter().map(|(_, text)| text.len()).sum::<usize>());
        })
        .bench_function("clone", |bencher| bencher.iter(|| table.clone()))
        .bench_function("retain_half", |bencher| {
            let halve =
                |table: &mut DefaultInterner| table.retain(|symbol, _| symbol.index() % 2 == 0);
            bencher.iter_batched_ref(|| table.clone(), halve, BatchSize::LargeInput);
        })
        .bench_function("to_json", |bencher| bencher.iter(|| serde_json::to_string(&table)))
        .bench_function("from_json", |bencher| {
            bencher.iter(|| serde_json::from_str::<DefaultInterner>(&saved));
        });
    Ok(())
}

fn parallel(criterion: &mut Criterion, name: &str, names: &[&str]) -> Result<()> {
    let group = &mut group(criterion, name, names.len());
    on_fresh(group, "intern_batch", DefaultInterner::new, |table| {
        let mut symbols = Vec::new();
        table.intern_batch(names, &mut symbols);
        symbols
    });
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        on_fresh(group, &format!("par_intern_{threads}"), DefaultInterner::new, |table| {
            pool.install(|| table.par_intern(names))
        });
    }
    Ok(())
}
