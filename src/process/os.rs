//! What only Linux offers. Elsewhere each of these does nothing, or says that it does not know.

use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The running program, even if its file has been rebuilt since it started.
pub(crate) fn this_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}

/// The bytes of heap, stacks and anonymous mappings that are in memory. Code is left out.
///
/// This allocates nothing. `smaps_rollup` counts pages, where `statm` would give an estimate.
pub(crate) fn resident_bytes() -> Option<usize> {
    read_small("/proc/self/smaps_rollup", |table| kilobytes_as_bytes(table, "Anonymous:"))
}

/// How long the calling thread has so far been ready to run, with no core to run on.
pub(crate) fn time_queued() -> Option<Duration> {
    let second_field = |line: &str| line.split(' ').nth(1)?.parse().ok();
    read_small("/proc/thread-self/schedstat", second_field).map(Duration::from_nanos)
}

/// The processor time that all threads of `process` have had.
pub(crate) fn processor_time(process: u32) -> Option<Duration> {
    const TICK: Duration = Duration::from_millis(10);
    read_small(&format!("/proc/{process}/stat"), |line| {
        let ticks = stat_fields(line)?.skip(11).take(2).map(|field| field.parse::<u32>().ok());
        Some(TICK * ticks.sum::<Option<u32>>()?)
    })
}

/// Whether `process` is still at work, and has had less processor time than `allowed`. A time-out
/// waits for this to end, so that a busy machine does not look like a slow or a hung contestant.
pub(crate) fn is_working_within(process: u32, allowed: Duration) -> bool {
    let this_thread = std::fs::read_link("/proc/thread-self").unwrap_or_default();
    let is_working = |thread: std::fs::DirEntry| {
        let line = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        let state = stat_fields(&line).and_then(|mut fields| fields.next());
        // Running or ready to, or waiting for a page.
        matches!(state, Some("R" | "D")) && this_thread.file_name() != Some(&thread.file_name())
    };
    let threads = std::fs::read_dir(format!("/proc/{process}/task"));
    processor_time(process).is_some_and(|used| used < allowed)
        && threads.into_iter().flatten().flatten().any(is_working)
}

/// The fields of a process's or a thread's `stat` file, from its state onwards.
pub(super) fn stat_fields(line: &str) -> Option<impl Iterator<Item = &str>> {
    // The name before them is in brackets, and may hold anything.
    Some(line.rsplit_once(')')?.1.split_whitespace())
}

/// Hands the start of a file to `parse`, without allocating.
fn read_small<T>(path: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 2048];
    let length = std::fs::File::open(path).ok()?.read(&mut buffer).ok()?;
    parse(str::from_utf8(&buffer[..length]).ok()?)
}

/// The figure after `key` in one of `/proc`'s tables.
pub(crate) fn kilobytes_as_bytes(table: &str, key: &str) -> Option<usize> {
    let rest = table.lines().find_map(|line| line.strip_prefix(key))?;
    Some(rest.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}

/// What the scheduler has given a thread so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThreadUsage {
    pub at: Instant,
    pub running: Duration,
    /// How often it gave up its core of its own accord.
    pub sleeps: u64,
    /// How often its core was taken from it.
    pub preemptions: u64,
}

#[cfg(target_os = "linux")]
pub(crate) fn thread_usage() -> Option<ThreadUsage> {
    // SAFETY: both structures are plain integers, and each call writes only the one it is given.
    let (usage, time) = unsafe {
        let (mut usage, mut time) = std::mem::zeroed::<(libc::rusage, libc::timespec)>();
        let succeeded = libc::getrusage(libc::RUSAGE_THREAD, &raw mut usage) == 0
            && libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) == 0;
        succeeded.then_some((usage, time))?
    };
    let running = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
    let (sleeps, preemptions) = (usage.ru_nvcsw as u64, usage.ru_nivcsw as u64);
    Some(ThreadUsage { at: Instant::now(), running, sleeps, preemptions })
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn thread_usage() -> Option<ThreadUsage> {
    None
}

/// A clock for the calling thread's own work. On Linux it stops while other programs have the core.
pub(crate) fn time_worked() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    thread_usage().map_or_else(|| START.elapsed(), |usage| usage.running)
}

/// Gives freed heap back, so that a contestant cannot grow unseen into pages already resident.
pub(crate) fn release_freed_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only releases memory that is not in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Maps the program's code, so that a short pass does not pay page faults for running it first.
pub(crate) fn map_code() {
    #[cfg(target_os = "linux")]
    for line in std::fs::read_to_string("/proc/self/maps").unwrap_or_default().lines() {
        let address = |text| usize::from_str_radix(text, 16).ok();
        if let Some((range, _)) = line.split_once(" r-xp ")
            && let Some((start, end)) = range.split_once('-')
            && let Some((start, end)) = address(start).zip(address(end))
        {
            // SAFETY: the advice changes no contents, and at worst fails.
            unsafe { libc::madvise(start as _, end - start, libc::MADV_POPULATE_READ) };
        }
    }
}

/// An empty vector for one of the harness's own buffers. Huge pages make it several times cheaper
/// to fill, and leave the TLB to the contestant.
pub(crate) fn buffer<T>(capacity: usize) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let mut buffer = Vec::<T>::with_capacity(capacity);
        let start = buffer.as_mut_ptr().cast::<u8>();
        let (skip, bytes) = (start.align_offset(HUGE_PAGE), capacity * size_of::<T>());
        let whole_pages = bytes.saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        if whole_pages > 0 {
            // SAFETY: the range is inside the allocation, and the advice changes no contents.
            unsafe { libc::madvise(start.add(skip).cast(), whole_pages, libc::MADV_HUGEPAGE) };
        }
        buffer
    }
    #[cfg(not(target_os = "linux"))]
    Vec::with_capacity(capacity)
}

/// A [`buffer`] whose pages are all resident, so that filling it costs no fault and no memory.
pub(crate) fn touched_buffer<T>(capacity: usize) -> Vec<T> {
    // Hidden from the optimiser, which would turn allocating and zeroing into a lazy `calloc`.
    let mut buffer = std::hint::black_box(buffer(capacity));
    buffer.spare_capacity_mut().fill_with(MaybeUninit::zeroed);
    std::hint::black_box(buffer)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_process_is_waited_for_only_while_it_works_within_its_time() {
        let start =
            |script| Command::new("sh").args(["-c", script]).stdin(Stdio::piped()).spawn().unwrap();
        let (spinning, blocked) = (start("while :; do :; done"), start("read line"));
        let (little, plenty) = (Duration::from_millis(20), Duration::from_secs(3600));
        while is_working_within(spinning.id(), little) || is_working_within(blocked.id(), plenty) {
            std::thread::sleep(Duration::from_millis(5));
        }
        let used = processor_time(spinning.id());
        let still_working = is_working_within(spinning.id(), plenty);
        for mut child in [spinning, blocked] {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        assert!(used >= Some(little) && still_working, "{used:?}");
    }
}
