//! Drives the page in headless Chromium, through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::page::hostile;
use super::sample::Saved;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync";

struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    fn start() -> Self {
        let (program, profile) =
            (std::env::var_os("CHROMIUM").unwrap_or("chromium".into()), TempDir::new().unwrap());
        // SAFETY: geteuid has no preconditions.
        let is_root = unsafe { libc::geteuid() } == 0;
        // Chromium reads commands from descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null"#])
            .arg(program)
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: None, events: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        );
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Reads up to the first message that is `wanted`, and keeps the events before it.
    fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut message = Vec::new();
            self.replies.read_until(0, &mut message).unwrap();
            assert!(
                message.pop().is_some(),
                "Chromium is gone; put `chromium` on PATH, or its path in CHROMIUM"
            );
            match serde_json::from_slice(&message).unwrap() {
                message if wanted(&message) => return message,
                event => self.events.push(event),
            }
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut command = json!({ "id": 1, "method": method, "params": params });
        if let Some(session) = &self.session {
            command["sessionId"] = json!(session);
        }
        // If this fails, the wait for the reply says why.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{command}\0").as_bytes());
        let mut reply = self.wait(|message| message["id"] == 1);
        assert!(
            reply["error"].is_null() && reply["result"]["exceptionDetails"].is_null(),
            "{command} gave {reply}"
        );
        reply["result"].take()
    }

    fn open(&mut self, url: &str, width: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false }),
        );
        self.call("Page.navigate", json!({ "url": url }));
        self.wait(|message| message["method"] == "Page.loadEventFired");
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }))["result"]["value"].take()
    }

    /// Clicks with the mouse, so that a hidden or covered control fails.
    fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const element = document.querySelector('{selector}'); element.scrollIntoView({{ block: 'center' }}); \
             const box = element.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            self.call("Input.dispatchMouseEvent", json!({ "type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1 }));
        }
    }

    /// The text of each visible element that matches.
    fn shown(&mut self, selector: &str) -> Vec<String> {
        let texts = format!(
            "[...document.querySelectorAll('{selector}')].filter(each => each.checkVisibility()).map(each => each.textContent.trim())"
        );
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // SAFETY: kill has no preconditions, and the group is the one that `start` made.
        unsafe { libc::kill(-self.process.id().cast_signed(), libc::SIGKILL) };
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs Chromium: `chromium` on PATH, or its path in CHROMIUM"]
fn the_page_filters_and_sorts_with_no_error_and_no_request() {
    let saved = Saved::new(hostile());
    saved.report(&[]);
    let url = format!("file://{}", saved.file("index.html").display());
    let mut browser = Browser::start();
    browser.open(&url, 1400);
    let bottoms = "[...document.querySelectorAll('.overview svg')].map(chart => chart.getBoundingClientRect().bottom)";
    assert_eq!(browser.evaluate(&format!("Math.max(...{bottoms}) < innerHeight")), true);

    let column = |number: usize| format!("#replay-first-pass td:nth-child({number})");
    browser.click("#replay-first-pass summary");
    let all_rows = browser.shown(&column(1)).len();
    for first in ["nothing (control)", "snail"] {
        browser.click("#replay-first-pass th:nth-child(4)");
        assert_eq!(browser.shown(&column(1))[0], first);
    }

    for (menu, choice) in [(1, "alpha"), (2, "2"), (3, "fox")] {
        browser.click(&format!("#filters details:nth-child({menu}) summary"));
        browser.click(&format!("#filters input[value=\"{choice}\"]"));
    }
    assert_eq!(
        [1, 2, 3].map(|number| browser.shown(&column(number))),
        [["fox"], ["alpha"], ["2 threads"]]
    );
    assert_eq!(browser.shown("#replay-first-pass svg").len(), 1);
    assert_eq!(browser.shown(".card h3"), ["alpha"]);
    assert!(
        matches!(&browser.shown(".ranking g[data-s]:not(.faded)")[..], [only] if only.contains("fox"))
    );
    browser.click("#filters > button");
    assert_eq!(browser.shown(&column(1)).len(), all_rows);

    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&url, 380);
    assert!(browser.shown("#filters").is_empty() && browser.shown("svg").len() > 3);
    browser.click("#replay-first-pass summary");
    assert_eq!(browser.shown(&column(1)).len(), all_rows);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);

    let complaints = [
        "Runtime.exceptionThrown",
        "Runtime.consoleAPICalled",
        "Log.entryAdded",
        "Page.javascriptDialogOpening",
    ];
    let mut loads = 0;
    for event in &browser.events {
        assert!(complaints.iter().all(|method| event["method"] != *method), "{event}");
        if let Some(requested) =
            event["params"]["request"]["url"].as_str().filter(|url| !url.starts_with("data:"))
        {
            assert_eq!(requested, url);
            loads += 1;
        }
    }
    assert_eq!(loads, 2);
}
