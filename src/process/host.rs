//! Describes this machine and this build.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use super::os;
use crate::results::{Build, Machine};

/// The logical cores that this process may use, as of the first call: a pinned thread sees one.
pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

pub(crate) fn is_optimized() -> bool {
    env!("INTERNLAB_OPT_LEVEL") != "0"
}

pub(crate) fn machine() -> Machine {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let memory = os::kilobytes_as_bytes(&read("/proc/meminfo"), "MemTotal:");
    let kernel = read("/proc/sys/kernel/osrelease");
    Machine {
        cpu: cpu_name(&read("/proc/cpuinfo")).unwrap_or_else(|| "unknown".to_owned()),
        cores: cores(),
        memory_bytes: memory.map(|bytes| bytes as u64),
        os: format!("{} {kernel}", std::env::consts::OS).trim().to_owned(),
        arch: std::env::consts::ARCH.to_owned(),
        cpu_features: cpu_features(),
        // The file lists the modes, with the one in force in brackets.
        huge_pages: read("/sys/kernel/mm/transparent_hugepage/enabled")
            .split(['[', ']'])
            .nth(1)
            .map(str::to_owned),
    }
}

fn cpu_name(cpuinfo: &str) -> Option<String> {
    let name = if cfg!(target_os = "macos") {
        let sysctl = Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output();
        String::from_utf8(sysctl.ok()?.stdout).ok()?
    } else if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()?
    } else {
        cpuinfo.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.to_owned()
    };
    Some(name.trim().to_owned())
}

fn cpu_features() -> Vec<String> {
    #[cfg(target_arch = "x86_64")]
    let features = [
        ("aes", is_x86_feature_detected!("aes")),
        ("avx2", is_x86_feature_detected!("avx2")),
        ("avx512bw", is_x86_feature_detected!("avx512bw")),
        ("avx512vl", is_x86_feature_detected!("avx512vl")),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let features = [("neon", cfg!(target_feature = "neon"))];
    features.iter().filter(|(_, found)| *found).map(|(name, _)| (*name).to_owned()).collect()
}

/// The version of the crate `name` in this build; the newest, if there are several.
pub(crate) fn crate_version(name: &str) -> Option<String> {
    let packages = env!("INTERNLAB_CRATES").split(' ').filter_map(|entry| entry.split_once('='));
    packages.rev().find(|&(package, _)| package == name).map(|(_, version)| version.to_owned())
}

/// This build, with the versions of `crates`.
pub(crate) fn build<'c>(crates: impl Iterator<Item = &'c String>, allocator: &str) -> Build {
    let flags =
        concat!("opt-level=", env!("INTERNLAB_OPT_LEVEL"), " ", env!("INTERNLAB_RUSTFLAGS"));
    Build {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        compiler: env!("INTERNLAB_COMPILER").to_owned(),
        target: env!("INTERNLAB_TARGET").to_owned(),
        flags: flags.trim().to_owned(),
        optimized: is_optimized(),
        allocator: allocator.to_owned(),
        crates: crates.filter_map(|name| Some((name.clone(), crate_version(name)?))).collect(),
    }
}
