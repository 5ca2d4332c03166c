//! Which readings of memory can be believed, and what they show.

use foldhash::{HashMap, HashSet};

use super::{By, Cell, Cells};
use crate::results::judged::TIMELINE;
use crate::results::metrics::*;
use crate::results::{ContestantInfo, Metric, Status};

/// A workload shows who frees names only if it has this many for each that is in use at once.
const TELLING_TURNOVER: usize = 4;

/// What the counting allocator gives.
const COUNTED: [&Metric; 3] = [LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT];

/// Takes away the counts of each contestant that any reading shows to allocate past the counter.
/// They would pass for a small table's.
pub(super) fn hide_uncounted(cells: &mut [Cell]) {
    let mut readings = HashMap::<_, [Option<&Cell>; 3]>::default();
    for cell in cells.iter().filter(|cell| !cell.contestant.is_empty()) {
        let kinds = [RESIDENT_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT];
        if let Some(kind) = kinds.iter().position(|kind| kind.key == cell.metric.key) {
            let case = (cell.experiment.key, cell.workload, cell.threads, cell.x.map(f64::to_bits));
            readings.entry((cell.contestant, case)).or_default()[kind] = Some(cell);
        }
    }
    let exceeds_count = |reading: &[Option<&Cell>; 3]| {
        let values = reading.map(|cell| cell?.value());
        let [Some(resident), Some(peak), Some(allocations)] = values else {
            // The measurement itself may have found as much.
            return values[0].is_some() && reading[1].is_some_and(is_uncounted);
        };
        // The allocator keeps a header for each block and some freed ones, and pages can be huge.
        let slack = if allocations == 0.0 { 1e6 } else { 4e6 };
        resident > 1.75 * peak + 32.0 * allocations + slack
    };
    let uncounted: HashSet<_> =
        readings.iter().filter(|(_, it)| exceeds_count(it)).map(|((name, _), _)| *name).collect();
    for cell in cells
        .iter_mut()
        .filter(|it| uncounted.contains(it.contestant) && COUNTED.contains(&it.metric))
    {
        (cell.rounds, cell.status) = ([].into(), Status::Unsupported);
    }
}

/// Whether `cell` lacks a value because the counting allocator does not see the memory.
pub fn is_uncounted(cell: &Cell) -> bool {
    cell.status == Status::Unsupported && COUNTED.iter().any(|it| it.key == cell.metric.key)
}

/// Resident bytes, or live bytes where those are unknown or too few to fill a page.
pub fn held_bytes<'a>(cells: &Cells<'a>) -> Cells<'a> {
    let fills_pages = |cells: &Cells| {
        cells.ranked().iter().all(|cell| cell.rounds.iter().all(|bytes| *bytes > 0.0))
    };
    let resident = cells.metric(RESIDENT_BYTES).measured().filter(fills_pages);
    resident.unwrap_or_else(|| cells.metric(LIVE_BYTES))
}

/// Whether `who` offers to free names, and `own`, its cells, bear that out.
///
/// Over the last two thirds of a workload the names triple. A table that keeps them must grow by
/// their text, however it reserves room; one that frees them must grow by less than half of that.
pub fn frees(who: &ContestantInfo, own: &Cells) -> bool {
    let levels_off = |timeline: &Cells| {
        let profile = &own.info.workload(timeline.first()?.workload)?.profile;
        (profile.distinct >= TELLING_TURNOVER * profile.peak_live?).then_some(())?;
        let live = timeline.metric(LIVE_BYTES).measured();
        let bytes = live.unwrap_or_else(|| timeline.metric(RESIDENT_BYTES));
        let third = bytes.xs().pop()? / 3.0;
        let early = bytes.filter(|cell| cell.x <= Some(third)).greatest()?.1;
        Some(bytes.greatest()?.1 - early < profile.distinct_bytes as f64 / 3.0)
    };
    let timelines = own.experiment(TIMELINE).threads_near(1).groups(By::Workload);
    let verdicts: Vec<_> = timelines.iter().filter_map(levels_off).collect();
    // A late peak of names in use can hide the freeing in one workload.
    (who.abilities.frees_unused || who.abilities.collects)
        && (verdicts.is_empty() || verdicts.contains(&true))
}
