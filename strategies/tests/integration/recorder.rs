//! `Recorder`, with no trait imported.

use internlab_strategies::DefaultInterner;
use internlab_strategies::recorder::Recorder;

fn unused_path(test: &str) -> std::path::PathBuf {
    std::env::temp_dir().join(format!("recorder-{test}-{:x}.csv", rand::random::<u64>()))
}

/// The rows that `calls` leave in a trace, without their threads.
fn recorded(test: &str, calls: impl FnOnce(&mut Recorder<DefaultInterner>)) -> String {
    let path = unused_path(test);
    let mut names = Recorder::create(DefaultInterner::new(), &path).unwrap();
    calls(&mut names);
    names.finish().unwrap();
    let trace = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    trace.lines().skip(1).map(|row| &row["0,".len()..]).collect::<Vec<_>>().join(" ")
}

#[test]
fn no_way_of_interning_or_resolving_goes_unrecorded() {
    let rows = recorded("calls", |names| {
        let (a, _) = names.insert("a");
        names.extend(["b"]);
        names.try_intern_batch(&["c".to_owned()], &mut Vec::new()).unwrap();
        let mut local = names.local();
        local.intern_range("xdx", 1..2);
        local.intern_column("ef", &[0, 1, 2], &mut Vec::new());
        assert!(local.insert("g").1 && local.find("h").is_none());
        assert_eq!((names.resolve(a), &local[a]), (Some("a"), "a"));
        assert_eq!((names.len(), names.iter().count()), (7, 7));
    });
    let interns = "intern,a intern,b intern,c intern,d intern,e intern,f intern,g";
    assert_eq!(rows, format!("{interns} find,h resolve,a resolve,a"));
}

#[test]
fn a_freed_name_is_released_once_per_intern_and_before_it_returns() {
    let rows = recorded("freeing", |names| {
        names.extend(["a", "b", "a"]);
        names.retain(|_, text| text == "b");
        names.release(names.intern("a"));
        names.clear();
    });
    assert_eq!(rows, "intern,a intern,b intern,a release,a release,a intern,a release,a release,b");
}

#[test]
fn a_name_past_the_limit_stops_the_trace_but_not_the_program() {
    let path = unused_path("limit");
    let names = Recorder::create(DefaultInterner::new(), &path).unwrap();
    let long = "x".repeat(internlab_strategies::recorder::limits::MAX_NAME_BYTES + 1);
    names.intern_batch(&["a", &long, "b"], &mut Vec::new());
    assert!(names.finish().unwrap_err().to_string().contains("stops early"));
    assert_eq!(names.len(), 3);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "thread,op,name\n0,intern,a\n");
    std::fs::remove_file(path).unwrap();
}
