//! Seeded workloads made to order.
//!
//! On the command line one is written `kind:key=value,...`; in code it is a struct:
//!
//! ```
//! use internlab::workload::synthetic::{self, Synthetic, Zipf};
//!
//! let typed = Zipf { names: 100, ops: 1000, ..Zipf::default() }.generate(7)?;
//! assert_eq!(typed.label(), "zipf:names=100,ops=1000");
//! assert_eq!(typed, synthetic::generate("zipf:names=100,ops=1000", 7)?);
//! # anyhow::Ok(())
//! ```
//!
//! A new kind is a module that implements [`Synthetic`], and a line in `kinds!` below.

mod names;
mod parameter;

use anyhow::{Context, bail};
use rand::SeedableRng;

pub use names::{Length, NameMaker};
pub use parameter::{Parameter, Parameters};

use super::{Builder, Workload};

macro_rules! kinds {
    ($($module:ident::$generator:ident,)*) => {
        $(mod $module; pub use $module::$generator;)*

        /// Every kind of synthetic workload.
        pub static KINDS: &[Kind] = &[$(Kind::of::<$generator>()),*];
    };
}

kinds! {
    uniform::Uniform,
    zipf::Zipf,
    all_new::AllNew,
    hot::Hot,
    numbered::Numbered,
    prefixed::Prefixed,
    mixed::Mixed,
    overlap::Overlap,
    churn::Churn,
    levels::Levels,
}

/// The seed that commands use unless they are given one.
pub const DEFAULT_SEED: u64 = 1;

/// The generator behind every synthetic workload. It gives the same numbers on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// A kind of synthetic workload. Its fields are its parameters.
pub trait Synthetic: Clone + Default {
    /// The word before the colon.
    const KIND: &'static str;
    /// One line for `internlab list`.
    const ABOUT: &'static str;

    /// Each field with its key.
    fn parameters(&mut self) -> Parameters<'_>;

    /// Adds the operations to `out`.
    ///
    /// # Errors
    /// If the parameters make no sense together, or pass a limit.
    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()>;

    /// Makes the workload. Its label lists the parameters that differ from their defaults.
    ///
    /// # Errors
    /// As [`fill`](Self::fill).
    fn generate(&self, seed: u64) -> anyhow::Result<Workload> {
        let defaults = settings(Self::default());
        let mut changed = settings(self.clone());
        changed.retain(|setting| !defaults.contains(setting));
        let label = format!("{}:{}", Self::KIND, changed.join(","));

        let mut out = Builder::default();
        self.fill(&mut Random::seed_from_u64(seed), &mut out)?;
        Ok(out.finish(label.trim_end_matches(':')))
    }
}

/// A [`Synthetic`] with its type erased.
#[derive(Debug)]
pub struct Kind {
    /// See [`Synthetic::KIND`].
    pub name: &'static str,
    /// See [`Synthetic::ABOUT`].
    pub about: &'static str,
    defaults: fn() -> Vec<String>,
    generate: fn(&str, u64) -> anyhow::Result<Workload>,
}

impl Kind {
    const fn of<S: Synthetic>() -> Self {
        Self {
            name: S::KIND,
            about: S::ABOUT,
            defaults: || settings(S::default()),
            generate: parse_and_generate::<S>,
        }
    }

    /// The kind that `spec` names, whether or not its parameters are right.
    pub fn of_spec(spec: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| Some(kind.name) == spec.split(':').next())
    }

    /// The spec with every parameter at its default, such as `new:names=2000000,length=12`.
    pub fn default_spec(&self) -> String {
        format!("{}:{}", self.name, (self.defaults)().join(","))
    }
}

/// Makes the workload that `spec` describes, labelled `spec`. A `seed=` in it overrides `seed`.
///
/// # Errors
/// If the kind, a key or a value is wrong, or the workload would pass a limit.
pub fn generate(spec: &str, seed: u64) -> anyhow::Result<Workload> {
    let Some(kind) = Kind::of_spec(spec) else {
        bail!("`{spec}` is not a synthetic workload; `internlab list` shows them");
    };
    let settings = spec.split_once(':').map_or("", |(_, settings)| settings);
    let workload = (kind.generate)(settings, seed).with_context(|| spec.to_owned())?;
    Ok(workload.with_label(spec))
}

fn parse_and_generate<S: Synthetic>(settings: &str, mut seed: u64) -> anyhow::Result<Workload> {
    let mut generator = S::default();
    let mut parameters = generator.parameters();
    parameters.push(("seed", &mut seed));
    parameter::assign(parameters, settings)?;
    generator.generate(seed)
}

/// Each parameter as `key=value`.
fn settings(mut generator: impl Synthetic) -> Vec<String> {
    generator.parameters().iter().map(|(key, value)| format!("{key}={value}")).collect()
}
