//! Reads the clock between single calls.

use std::time::{Duration, Instant};

use crate::process::os::{self, ThreadUsage};

/// The names that a game might intern in one frame.
pub(super) const FRAME_BATCH: usize = 1000;

/// A call that takes longer than this may have lost its core to another program.
const LONG_CALL: Duration = Duration::from_micros(10);

/// Makes `count` calls, reading the clock once between them, and appends the nanoseconds between readings to `times`.
#[inline(never)]
pub(super) fn time_calls(count: usize, times: &mut Vec<u32>, mut call: impl FnMut(usize)) {
    let mut usage = os::thread_usage();
    let mut before = Instant::now();
    times.extend((0..count).map(|index| {
        call(index);
        let after = Instant::now();
        let mut time = after - std::mem::replace(&mut before, after);
        if time > LONG_CALL {
            let earlier = std::mem::replace(&mut usage, os::thread_usage());
            time = earlier.zip(usage).map_or(time, |(earlier, now)| own_time(time, earlier, now));
            before = Instant::now();
        }
        u32::try_from(time.as_nanos()).unwrap_or(u32::MAX)
    }));
}

/// A long call's `time`, less what the scheduler gave to others since the previous long call. If
/// the thread went to sleep, as on a busy lock, the whole wait is the table's.
fn own_time(time: Duration, earlier: ThreadUsage, now: ThreadUsage) -> Duration {
    if now.sleeps != earlier.sleeps {
        return time;
    }
    let set_aside = (now.at - earlier.at).saturating_sub(now.running - earlier.running);
    time.saturating_sub(set_aside).max(LONG_CALL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preemption_is_taken_out_of_a_pause_and_waiting_is_not() {
        let ms = Duration::from_millis;
        let start = ThreadUsage { at: Instant::now(), running: ms(0), sleeps: 0, preemptions: 0 };
        let later =
            |running, sleeps| ThreadUsage { at: start.at + ms(100), running, sleeps, ..start };
        assert_eq!(own_time(ms(32), start, later(ms(100), 0)), ms(32));
        assert_eq!(own_time(ms(32), start, later(ms(70), 0)), ms(2));
        assert_eq!(own_time(ms(32), start, later(ms(70), 1)), ms(32));
    }
}
