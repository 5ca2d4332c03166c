//! Times one interner inside one parser. `compare.py` runs it; docs/validation.md has the method.
//!
//! `validation names PARSER FOLDER` prints the names that the parser interns, as a trace.
//! `validation list` prints the interners.
//! `validation INTERNER PARSER FOLDER` prints the number of names, and then a line for each of two
//! passes with each file's nanoseconds.

mod parsers;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::time::Instant;
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use internlab_strategies::{self as ours, Interner, Local, peers};

use parsers::{Names, Parser};

/// Makes an interner and lends it out.
type WithInterner = fn(&dyn Fn(&mut dyn Names));

/// By their names in internlab.
const INTERNERS: &[(&str, WithInterner)] = &[
    ("nothing", |job| {
        job(&mut |name: &[u8]| (name.len() + usize::from(*name.first().unwrap_or(&0))) as u64)
    }),
    ("cached-lock-free", with::<ours::DefaultInterner>),
    ("unsync", |job| job(&mut Handle(<ours::UnsyncInterner>::default()))),
    ("lock-free", with::<ours::LockFreeInterner>),
    ("mutex", with::<ours::MutexInterner>),
    ("internity-local", with::<peers::InternityLocal>),
    ("string-interner", with::<peers::StringInterner>),
    ("inturn", with::<peers::Inturn>),
    ("lasso", with::<peers::Lasso>),
    ("lasso-as-shipped", with::<peers::LassoAsShipped>),
    ("symbol_table", with::<peers::SymbolTable>),
    ("ustr", with::<peers::Ustr>),
];

fn with<I: Interner + Default>(job: &dyn Fn(&mut dyn Names)) {
    job(&mut Handle(I::default().local()));
}

struct Handle<L>(L);

impl<L: Local<Symbol: Hash>> Names for Handle<L> {
    fn intern(&mut self, name: &[u8]) -> u64 {
        // SAFETY: `readable_files` keeps only files whose names are all UTF-8.
        bits_of(self.0.intern(unsafe { str::from_utf8_unchecked(name) }))
    }

    fn intern_range(&mut self, source: &str, range: Range<usize>) -> u64 {
        bits_of(self.0.intern_range(source, range))
    }
}

fn bits_of(symbol: impl Hash) -> u64 {
    let mut bits = Bits(0);
    symbol.hash(&mut bits);
    bits.0
}

/// Takes the bits out of any symbol.
struct Bits(u64);

impl Hasher for Bits {
    fn write(&mut self, bytes: &[u8]) {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        self.0 = u64::from_ne_bytes(word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The files under `folder` with one of `extensions` which `parse` accepts, in order of their paths,
/// and the number of names in them.
fn readable_files(
    folder: &str,
    extensions: &[&str],
    parse: Parser,
) -> Result<(Vec<String>, usize)> {
    let mut walk = ignore::WalkBuilder::new(folder);
    let (mut files, mut all_names) = (Vec::new(), 0);
    for entry in walk.standard_filters(false).sort_by_file_path(Ord::cmp).build() {
        let path = entry?.into_path();
        if path.is_file()
            && path.extension().is_some_and(|it| extensions.iter().any(|known| it == *known))
        {
            let Ok(source) = String::from_utf8(fs::read(path)?) else { continue };
            let (mut is_text, mut names) = (true, 0);
            let parsed = parse(&source, &mut |name: &[u8]| {
                is_text &= str::from_utf8(name).is_ok();
                names += 1;
                0
            });
            if parsed.is_ok() && is_text {
                files.push(source);
                all_names += names;
            }
        }
    }
    Ok((files, all_names))
}

fn print_names(files: &[String], parse: Parser) -> Result<()> {
    let mut trace = csv::Writer::from_writer(io::stdout());
    trace.write_record(["op", "name"])?;
    for file in files {
        parse(file, &mut |name: &[u8]| {
            trace.write_record([b"intern", name]).expect("the output takes the trace");
            0
        })?;
    }
    Ok(trace.flush()?)
}

fn print_times(files: &[String], parse: Parser, names: &mut dyn Names) {
    let mut times = Vec::with_capacity(2 * files.len());
    for file in files.iter().chain(files) {
        let start = Instant::now();
        parse(file, names).expect("it was parsed before");
        times.push(start.elapsed().as_nanos());
    }
    for pass in times.chunks(files.len()) {
        println!("{pass:?}");
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [job, language, folder] = &arguments[..] else {
        INTERNERS.iter().for_each(|(name, _)| println!("{name}"));
        return Ok(());
    };
    let (parse, extensions): (Parser, &[_]) = match &**language {
        "lua" => (parsers::lua, &["lua", "nse"]),
        "json" => (parsers::json, &["json"]),
        _ => bail!("the parsers are `lua` and `json`"),
    };
    let (files, names) = readable_files(folder, extensions, parse)?;
    if job == "names" {
        return print_names(&files, parse);
    }
    let (_, with) = INTERNERS.iter().find(|(name, _)| name == job).context("unknown interner")?;
    println!("{names}");
    with(&|interner| print_times(&files, parse, interner));
    Ok(())
}
