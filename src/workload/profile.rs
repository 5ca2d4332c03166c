//! The figures that describe a workload, for `inspect`, `run.json` and the report.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Op, Vocabulary, Workload};

const HOTTEST: usize = 10;
const HOT_NAME_CHARS: usize = 80;
const GROWTH_POINTS: usize = 50;

/// What a workload is like. Shares run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    /// See [`Workload::label`].
    pub label: String,
    /// See [`Workload::digest`].
    pub digest: String,
    /// All operations: interns, finds, resolves and releases.
    pub operations: usize,
    /// The operations that are finds.
    pub finds: usize,
    /// The operations that are resolves.
    pub resolves: usize,
    /// The operations that are releases.
    pub releases: usize,
    /// The most distinct names that are held at once, if any are released.
    pub peak_live: Option<usize>,
    /// The number of recorded threads, if the trace has any.
    pub threads: Option<usize>,
    /// The number of distinct names.
    pub distinct: usize,
    /// The bytes of the distinct names together.
    pub distinct_bytes: usize,
    /// The lengths of names, counted once for each operation.
    pub lengths: Lengths,
    /// The exponent of the Zipf law nearest to the names' frequencies: 0 if all are equally
    /// common, about 1 in source code.
    pub skew: f64,
    /// The distinct names seen so far, at even steps through the workload.
    pub growth: Vec<GrowthPoint>,
    /// The commonest names, commonest first. Empty if the workload [is private](Workload::is_private).
    pub hottest: Vec<HotName>,
    /// The share of distinct names that end in an underscore and digits, like `Actor_12`.
    pub numbered_share: f64,
    /// The share of distinct names with a character outside ASCII.
    pub non_ascii_share: f64,
    /// The share of distinct names that equal another but for ASCII case.
    pub case_variant_share: f64,
}

/// A distribution of lengths, in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lengths {
    /// The mean.
    pub mean: f64,
    /// The shortest.
    pub min: usize,
    /// The median.
    pub median: usize,
    /// The 90th percentile.
    pub p90: usize,
    /// The 99th percentile.
    pub p99: usize,
    /// The longest.
    pub max: usize,
    /// Classes that end at 4, 8, 16 bytes and so on, up to the longest name.
    pub histogram: Vec<LengthClass>,
}

/// The operations whose names have `min..=max` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LengthClass {
    /// The shortest length in the class.
    pub min: usize,
    /// The longest length in the class.
    pub max: usize,
    /// How many operations fall in it.
    pub operations: usize,
}

/// The size of the vocabulary part of the way through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrowthPoint {
    /// Operations so far.
    pub operations: usize,
    /// Distinct names so far.
    pub distinct: usize,
}

/// One of the commonest names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HotName {
    /// The user's text, unescaped. A long name is cut, and ends in `…`.
    pub name: String,
    /// How many operations use it.
    pub operations: usize,
}

impl Profile {
    /// Describes `workload`, in time linear in its size.
    pub fn of(workload: &Workload) -> Self {
        let Vocabulary { names, indexes } = workload.vocabulary();
        let (uses, growth) = count_uses(&indexes, names.len());
        let mut ranking: Vec<u32> = (0..names.len() as u32).collect();
        ranking.sort_by_key(|&index| Reverse(uses[index as usize]));

        let count = |op| workload.ops().unwrap_or_default().iter().filter(|&&o| o == op).count();
        let share = |count: usize| count as f64 / names.len().max(1) as f64;
        let share_that = |test: fn(&str) -> bool| share(names.iter().filter(|n| test(n)).count());
        let hot_name = |&index: &u32| HotName {
            name: shorten(names[index as usize]),
            operations: uses[index as usize],
        };
        Self {
            label: workload.label().to_owned(),
            digest: workload.digest(),
            operations: workload.len(),
            finds: count(Op::Find),
            resolves: count(Op::Resolve),
            releases: count(Op::Release),
            peak_live: peak_live(workload, &indexes, names.len()),
            threads: workload.thread_count(),
            distinct: names.len(),
            distinct_bytes: names.iter().map(|name| name.len()).sum(),
            lengths: Lengths::of(&names, &uses),
            skew: zipf_exponent(ranking.len(), |rank| uses[ranking[rank - 1] as usize]),
            growth,
            hottest: ranking
                .iter()
                .take(if workload.is_private() { 0 } else { HOTTEST })
                .map(hot_name)
                .collect(),
            numbered_share: share_that(is_numbered),
            non_ascii_share: share_that(|name| !name.is_ascii()),
            case_variant_share: share(count_case_variants(&names)),
        }
    }
}

impl Lengths {
    fn of(names: &[&str], uses: &[usize]) -> Self {
        let Some(max) = names.iter().map(|name| name.len()).max() else { return Self::default() };
        let mut by_length = vec![0; max + 1];
        for (name, uses) in names.iter().zip(uses) {
            by_length[name.len()] += uses;
        }
        let operations: usize = uses.iter().sum();
        let bytes: usize = by_length.iter().enumerate().map(|(length, uses)| length * uses).sum();
        let percentile = |percent: usize| {
            let wanted = (operations * percent).div_ceil(100).max(1);
            let mut seen = 0;
            let reaches = |uses: &usize| {
                seen += uses;
                seen >= wanted
            };
            by_length.iter().position(reaches).unwrap_or(max)
        };
        let classes = std::iter::successors(Some((0, 4)), |&(_, end)| Some((end + 1, end * 2)));
        let class = |(start, end): (usize, usize)| LengthClass {
            min: start,
            max: end,
            operations: by_length[start..=end.min(max)].iter().sum(),
        };
        Self {
            mean: bytes as f64 / operations as f64,
            min: percentile(0),
            median: percentile(50),
            p90: percentile(90),
            p99: percentile(99),
            max,
            histogram: classes.take_while(|&(start, _)| start <= max).map(class).collect(),
        }
    }
}

/// How often each name is used, and how the vocabulary grows.
fn count_uses(indexes: &[u32], distinct: usize) -> (Vec<usize>, Vec<GrowthPoint>) {
    let mut uses = vec![0; distinct];
    let mut growth = Vec::new();
    let mut point = GrowthPoint { operations: 0, distinct: 0 };
    for step in indexes.chunks(indexes.len().div_ceil(GROWTH_POINTS).max(1)) {
        for &index in step {
            uses[index as usize] += 1;
            point.distinct = point.distinct.max(index as usize + 1);
        }
        point.operations += step.len();
        growth.push(point);
    }
    (uses, growth)
}

fn peak_live(workload: &Workload, indexes: &[u32], distinct: usize) -> Option<usize> {
    let ops = workload.ops().filter(|_| workload.has_releases())?;
    let mut held = vec![0_u32; distinct];
    let (mut live, mut peak) = (0, 0);
    for (op, &index) in ops.iter().zip(indexes) {
        let held = &mut held[index as usize];
        match op {
            Op::Intern => {
                live += usize::from(*held == 0);
                *held += 1;
            }
            Op::Release => {
                *held -= 1;
                live -= usize::from(*held == 0);
            }
            Op::Find | Op::Resolve => {}
        }
        peak = peak.max(live);
    }
    Some(peak)
}

/// The least-squares slope of log uses against log rank, negated. Ranks are sampled evenly on the
/// log scale, or the long tail of rare names would decide the fit alone.
fn zipf_exponent(distinct: usize, uses_at_rank: impl Fn(usize) -> usize) -> f64 {
    let points: Vec<(f64, f64)> = std::iter::successors(Some(1), |rank| Some(rank + 1 + rank / 4))
        .take_while(|&rank| rank <= distinct)
        .map(|rank| ((rank as f64).ln(), (uses_at_rank(rank) as f64).ln()))
        .collect();
    if points.len() < 2 {
        return 0.0;
    }
    let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let covariance: f64 = points.iter().map(|(x, y)| (x - mean_x) * y).sum();
    let variance: f64 = points.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    (1000.0 * covariance / variance).abs().round() / 1000.0
}

fn is_numbered(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < name.len() && stem.ends_with('_')
}

fn count_case_variants(names: &[&str]) -> usize {
    // Only a name with a capital can start a group, which keeps the table small.
    let mut spellings = foldhash::HashMap::<String, usize>::default();
    let has_capital = |name: &str| name.bytes().any(|byte| byte.is_ascii_uppercase());
    for name in names.iter().filter(|name| has_capital(name)) {
        *spellings.entry(name.to_ascii_lowercase()).or_default() += 1;
    }
    for &name in names.iter().filter(|name| !has_capital(name)) {
        if let Some(count) = spellings.get_mut(name) {
            *count += 1;
        }
    }
    spellings.into_values().filter(|&count| count > 1).sum()
}

fn shorten(name: &str) -> String {
    match name.char_indices().nth(HOT_NAME_CHARS) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.to_owned(),
    }
}
