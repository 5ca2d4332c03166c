//! The scorecard as text.

use std::fmt;

use super::figures::{Case, Figures, Who, geometric_mean};
use super::{SCALE, SIZES};
use crate::printable::printable;
use crate::results::catalog::{experiment, metric::*, variant};
use crate::results::{ContestantInfo, Family, Origin, Role, Row};
use crate::studies::Plan;

/// A lead of at least this counts as level.
const LEVEL: f64 = 0.9;
const AIMED_OVERHEAD_BYTES: f64 = 12.0;
const EMPTY_BYTES: f64 = 4096.0;

fn default(info: &ContestantInfo) -> bool {
    info.is_default
}

fn portable(info: &ContestantInfo) -> bool {
    info.role == Role::Portable
}

fn peer(info: &ContestantInfo) -> bool {
    info.origin == Origin::Peer
}

fn concurrent_peer(info: &ContestantInfo) -> bool {
    peer(info) && info.concurrent
}

/// Every case with its rival, then each target with its figure.
pub(crate) struct Card<'r> {
    plan: &'r Plan<'r>,
    figures: Figures<'r>,
}

/// Lines of cells, of which the first is the heading.
type Lines = Vec<Vec<String>>;

impl<'r> Card<'r> {
    pub fn new(plan: &'r Plan<'r>, rows: &'r [Row]) -> Self {
        let contestants = plan.contestants.iter().map(|contestant| contestant.info()).collect();
        Self { plan, figures: Figures { rows, contestants } }
    }

    fn cases(&self, metrics: &[&str]) -> Vec<Case<'r>> {
        let labels: Vec<_> = self.plan.inputs.iter().map(|i| i.info.label.as_str()).collect();
        self.figures.cases(&labels, metrics)
    }

    /// A line a case: the best of `rivals`, then each of `ours` with its lead over that one.
    fn case_table(
        &self,
        metrics: &[&str],
        rivals: Who<'_>,
        ours: &[(&str, Who<'_>, &str)],
    ) -> Lines {
        let heading = ["workload", "threads", "metric", "rival", "its figure"];
        let mut lines =
            vec![strings(heading.into_iter().chain(ours.iter().map(|column| column.0)))];
        for case in self.cases(metrics) {
            let scale = if case.metric == RESIDENT_BYTES { self.names(case).0 } else { 1.0 };
            let metric = case.metric.replace(RESIDENT_BYTES, "resident bytes a name");
            let rival = self.figures.best(case, rivals, "");
            let mut line = vec![printable(case.workload), case.threads.to_string(), metric];
            line.push(rival.map_or("-", |(name, _)| name).to_owned());
            line.push(shown(rival.map(|(_, figure)| figure / scale), ""));
            line.extend(ours.iter().map(|&(_, who, variant)| {
                let figure = self.figures.best(case, who, variant).map(|(_, figure)| figure);
                let lead = rival.zip(figure).map(|((_, rival), figure)| rival / figure);
                format!(
                    "{} {:>6}",
                    shown(figure.map(|figure| figure / scale), ""),
                    shown(lead, "x")
                )
            }));
            lines.push(line);
        }
        lines
    }

    /// The number of distinct names in `case`, and their bytes.
    fn names(&self, case: Case<'_>) -> (f64, f64) {
        let input = self.plan.inputs.iter().find(|input| input.info.label == case.workload);
        let workload = &input.expect("cases are of the plan's workloads").whole;
        (workload.size.distinct as f64, workload.distinct_bytes as f64)
    }

    fn scale_table(&self) -> Lines {
        let mut lines = vec![strings(["new names", FIRST_PASS_NS, REPEAT_PASS_NS])];
        for names in SIZES {
            let is_size = |row: &Row| row.experiment == SCALE && row.x == Some(names as f64);
            let time =
                |metric| shown(self.figures.median(|r| is_size(r) && r.metric == metric), "");
            if self.figures.rows.iter().any(is_size) {
                lines.push(vec![names.to_string(), time(FIRST_PASS_NS), time(REPEAT_PASS_NS)]);
            }
        }
        lines
    }

    fn targets(&self) -> Lines {
        let figures = &self.figures;
        let passes = self.cases(&[FIRST_PASS_NS, REPEAT_PASS_NS]);
        let alone = |cases: &[Case<'r>]| -> Vec<_> {
            cases.iter().copied().filter(|case| case.threads == 1).collect()
        };
        let mean = |cases: &[Case<'_>], ours, variant, rivals| {
            geometric_mean(&figures.leads(cases, ours, variant, rivals))
        };
        let sharded = |origin| {
            move |info: &ContestantInfo| (info.origin, info.family) == (origin, Family::Sharded)
        };
        let (our_sharded, sharded_peer) = (sharded(Origin::Ours), sharded(Origin::Peer));
        let resolves = alone(&self.cases(&[RESOLVE_NS]));
        let worst =
            figures.leads(&passes, &default, "", &concurrent_peer).into_iter().reduce(f64::min);

        let leads = [
            ("local().intern", mean(&passes, &default, "", &concurrent_peer), 2.0, Some(3.0)),
            ("the worst single case", worst, 1.0, Some(1.5)),
            (
                "plain intern",
                mean(&passes, &default, variant::PLAIN, &concurrent_peer),
                1.5,
                Some(2.0),
            ),
            (
                "intern_batch",
                mean(&passes, &default, variant::BATCH, &concurrent_peer),
                2.5,
                Some(4.0),
            ),
            (
                "one thread, against single-threaded peers",
                mean(&alone(&passes), &default, "", &single_threaded_peer),
                1.3,
                Some(2.0),
            ),
            ("the portable path", mean(&passes, &portable, "", &concurrent_peer), 1.0, None),
            (
                "our sharded table, against sharded peers",
                mean(&passes, &our_sharded, "", &sharded_peer),
                1.0,
                None,
            ),
            (
                "resolve, against concurrent peers with 4-byte symbols",
                mean(&resolves, &default, "", &|info| compact_peer(info) && info.concurrent),
                LEVEL,
                None,
            ),
            (
                "resolve, against any peer with 4-byte symbols",
                mean(&resolves, &default, "", &compact_peer),
                LEVEL,
                None,
            ),
            (
                "resident bytes, against the leanest peer",
                mean(&self.cases(&[RESIDENT_BYTES]), &default, "", &concurrent_peer),
                1.0,
                None,
            ),
        ];
        let mut lines = vec![strings(["target", "figure", "reach", "aim"])];
        for (title, lead, reach, aim) in leads {
            let Some(lead) = lead else { continue };
            let bar = |bar: f64| verdict(&format!("{bar}x"), lead >= bar);
            lines.push(vec![
                title.into(),
                shown(Some(lead), "x"),
                bar(reach),
                aim.map(bar).unwrap_or_default(),
            ]);
        }
        lines.extend(self.absolute_targets());
        lines
    }

    /// The targets that involve no rival.
    fn absolute_targets(&self) -> Lines {
        let mut lines = Vec::new();
        let each_name = |case: Case<'_>| {
            let ((names, text), (_, bytes)) =
                (self.names(case), self.figures.best(case, &default, "")?);
            Some((bytes / names, text / names + AIMED_OVERHEAD_BYTES))
        };
        let (bytes, aims): (Vec<_>, Vec<_>) =
            self.cases(&[RESIDENT_BYTES]).into_iter().filter_map(each_name).unzip();
        if let Some((bytes, aim)) = geometric_mean(&bytes).zip(geometric_mean(&aims)) {
            let aim = verdict(&format!("text + {AIMED_OVERHEAD_BYTES} = {aim:.1} B"), bytes <= aim);
            lines.push(strings(["resident bytes a name", &format!("{bytes:.1} B"), "", &aim]));
        }
        let is_empty = |row: &Row| row.experiment == experiment::EMPTY && row.x == Some(0.0);
        if let Some(bytes) = self.figures.median(|row| is_empty(row) && row.metric == LIVE_BYTES) {
            let reach = verdict(&format!("{EMPTY_BYTES} B"), bytes <= EMPTY_BYTES);
            lines.push(strings(["an empty interner", &format!("{bytes} B"), &reach]));
        }
        if let Some(time) = self.figures.median(|row| row.metric == HANDLE_NS) {
            lines.push(strings(["a handle made, used once and dropped", &format!("{time:.1} ns")]));
        }
        lines
    }

    /// How each of our strategies does, so that none can be a straw man unnoticed.
    fn strategies(&self) -> Lines {
        let passes = self.cases(&[FIRST_PASS_NS, REPEAT_PASS_NS]);
        let mut lines = vec![strings(["strategy", "against the rivals"])];
        for info in &self.figures.contestants {
            let leads =
                self.figures.leads(&passes, &|other| other.name == info.name, "", &concurrent_peer);
            if info.origin != Origin::Peer && !leads.is_empty() {
                lines.push(vec![printable(&info.name), shown(geometric_mean(&leads), "x")]);
            }
        }
        lines
    }
}

fn single_threaded_peer(info: &ContestantInfo) -> bool {
    peer(info) && !info.concurrent
}

fn compact_peer(info: &ContestantInfo) -> bool {
    peer(info) && info.symbol_bytes == 4
}

impl fmt::Display for Card<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passes = [FIRST_PASS_NS, REPEAT_PASS_NS];
        let ours = [("default", &default as Who<'_>, "")];
        let ways: [(_, Who<'_>, _); 4] = [
            ("local", &default, ""),
            ("plain", &default, variant::PLAIN),
            ("batch", &default, variant::BATCH),
            ("portable", &portable, ""),
        ];
        let on_one_thread = |mut lines: Lines| {
            lines.retain(|line| line[1] == "1" || line[1] == "threads");
            lines
        };
        let tables = [
            self.case_table(&passes, &concurrent_peer, &ways),
            on_one_thread(self.case_table(&passes, &single_threaded_peer, &ours)),
            on_one_thread(self.case_table(&[RESOLVE_NS], &compact_peer, &ours)),
            self.case_table(&[RESIDENT_BYTES], &concurrent_peer, &ours),
            self.scale_table(),
            self.strategies(),
            self.targets(),
        ];
        tables
            .iter()
            .filter(|lines| lines.len() > 1)
            .try_for_each(|lines| write_table(f, lines))?;
        writeln!(
            f,
            "Figures are medians of rounds; `2x` is twice as good as the rival. Targets take"
        )?;
        writeln!(f, "the geometric mean of their cases.")?;
        self.figures.failures().iter().try_for_each(|line| writeln!(f, "{}", printable(line)))
    }
}

fn strings<'s>(cells: impl IntoIterator<Item = &'s str>) -> Vec<String> {
    cells.into_iter().map(str::to_owned).collect()
}

fn shown(figure: Option<f64>, unit: &str) -> String {
    figure.map_or_else(|| "-".to_owned(), |figure| format!("{figure:.2}{unit}"))
}

fn verdict(bar: &str, met: bool) -> String {
    format!("{bar} {}", if met { "  met" } else { "SHORT" })
}

/// The first column to the left, and the others to the right.
fn write_table(f: &mut fmt::Formatter<'_>, lines: &Lines) -> fmt::Result {
    let width = |column| {
        lines.iter().filter_map(|l| l.get(column)).map(|c: &String| c.chars().count()).max()
    };
    for line in lines {
        let cell = |(column, cell): (usize, &String)| match (column, width(column).unwrap_or(0)) {
            (0, width) => format!("{cell:width$}"),
            (_, width) => format!("  {cell:>width$}"),
        };
        writeln!(f, "{}", line.iter().enumerate().map(cell).collect::<String>().trim_end())?;
    }
    writeln!(f)
}
