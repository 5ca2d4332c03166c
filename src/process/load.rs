//! How much of the machine other programs use. They slow a measurement through shared caches and
//! sibling hardware threads, even when they never take its core. Linux only.

use std::fs::read_to_string;

/// Processor time so far, in the kernel's ticks, on the cores that this process may use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    elapsed: u64,
    working: u64,
    /// Of this process and its finished children.
    own: u64,
}

impl Load {
    pub fn now() -> Option<Self> {
        let cores: Vec<_> = core_affinity::get_core_ids()?.iter().map(|core| core.id).collect();
        Self::parse(
            &read_to_string("/proc/stat").ok()?,
            &read_to_string("/proc/self/stat").ok()?,
            &cores,
        )
    }

    fn parse(machine: &str, process: &str, cores: &[usize]) -> Option<Self> {
        fn numbers<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Vec<u64>> {
            fields.map(|field| field.parse().ok()).collect()
        }
        let own = numbers(super::os::stat_fields(process)?.skip(11).take(4))?.iter().sum();
        let mut load = Self { own, ..Self::default() };
        for core in cores {
            let line = machine.lines().find(|line| line.starts_with(&format!("cpu{core} ")))?;
            let [user, nice, system, idle, waiting, interrupts, soft, stolen] =
                numbers(line.split_whitespace().skip(1).take(8))?[..]
            else {
                return None;
            };
            let working = user + nice + system + interrupts + soft + stolen;
            load.working += working;
            load.elapsed += working + idle + waiting;
        }
        Some(load)
    }

    /// The share of the cores' time that went to other programs since `earlier`, if enough time
    /// has passed to tell.
    pub fn others_since(self, earlier: Self) -> Option<f64> {
        const FEWEST_TICKS: u64 = 200;
        let elapsed = self.elapsed.saturating_sub(earlier.elapsed);
        let working = self.working.saturating_sub(earlier.working);
        let others = working.saturating_sub(self.own - earlier.own);
        (elapsed >= FEWEST_TICKS).then(|| others as f64 / elapsed as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_time_and_other_cores_are_left_out() {
        let machine =
            "cpu  9 9 9 9 9 9 9 9\ncpu1 500 0 100 300 0 0 0 100 0 0\ncpu10 9000 0 0 0 0 0 0 0";
        let process = "7 (a) b) S 1 1 1 0 -1 0 0 0 0 0 10 20 300 70 20 0";
        let load = Load::parse(machine, process, &[1]).unwrap();
        assert_eq!(load.others_since(Load::default()), Some(0.3));
        assert_eq!(load.others_since(load), None);
    }
}
