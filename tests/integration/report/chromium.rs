//! Drives headless Chromium, through the DevTools protocol on a pipe. Every step waits for the reply
//! or the event that ends it, never for a time, so a busy machine only makes a test slower.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    events: Vec<Value>,
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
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
        let mut browser = Self { process, replies, session: None, events: Vec::new(), profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        );
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setLifecycleEventsEnabled", json!({ "enabled": true }));
        browser
    }

    /// The first event that is `wanted`, which may have come before the reply to its cause.
    fn event(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        match self.events.iter().position(&wanted) {
            Some(index) => self.events.remove(index),
            None => self.wait(wanted),
        }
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

    pub fn call(&mut self, method: &str, params: Value) -> Value {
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

    pub fn open(&mut self, url: &str, width: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false }),
        );
        // Only its loader tells this page's load event from a late one of the page before.
        let loader = self.call("Page.navigate", json!({ "url": url }))["loaderId"].take();
        self.event(|event| {
            event["params"]["name"] == "load" && event["params"]["loaderId"] == loader
        });
        self.evaluate("typeof started === 'object' && started");
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true }),
        )["result"]["value"]
            .take()
    }

    /// Moves the mouse to the middle of an element, and then does each of `actions` there.
    fn point(&mut self, selector: &str, actions: &[&str]) {
        let middle = self.evaluate(&format!(
            "{{ const element = document.querySelector('{selector}'); element.scrollIntoView({{ block: 'center', inline: 'center' }}); \
             new Promise(drawn => requestAnimationFrame(() => {{ const box = element.getBoundingClientRect(); \
             drawn([box.x + box.width / 2, box.y + box.height / 2]) }})) }}"
        ));
        for kind in ["mouseMoved"].iter().chain(actions) {
            let button = if *kind == "mouseMoved" { "none" } else { "left" };
            self.call("Input.dispatchMouseEvent", json!({ "type": kind, "x": middle[0], "y": middle[1], "button": button, "clickCount": 1 }));
        }
    }

    pub fn hover(&mut self, selector: &str) {
        self.point(selector, &[]);
    }

    /// Clicks with the mouse, so that a hidden or covered control fails.
    pub fn click(&mut self, selector: &str) {
        self.point(selector, &["mousePressed", "mouseReleased"]);
    }

    /// Presses the key that has the virtual key code `code` and types `text`.
    pub fn press(&mut self, (key, code, text): (&str, u8, &str)) {
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text }),
            );
        }
    }

    /// Clicks a control that saves a file, and gives the file's contents.
    pub fn download(&mut self, selector: &str, name: &str) -> Vec<u8> {
        let folder = self.profile.path().join("downloads");
        self.call(
            "Page.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder }),
        );
        self.click(selector);
        self.event(|event| {
            assert_ne!(event["method"], "Runtime.exceptionThrown", "{event}");
            event["method"] == "Page.downloadProgress" && event["params"]["state"] != "inProgress"
        });
        std::fs::read(folder.join(name)).unwrap()
    }

    /// Fails if a page logged anything, opened a dialog, or asked for anything but `url`.
    pub fn assert_quiet(&self, url: &str) {
        let complaints = [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ];
        for event in &self.events {
            assert!(complaints.iter().all(|method| event["method"] != *method), "{event}");
            let requested = event["params"]["request"]["url"].as_str().unwrap_or(url);
            assert!(
                [url, "data:", "blob:"].iter().any(|start| requested.starts_with(start)),
                "{requested}"
            );
        }
    }

    /// The text of each visible element that matches.
    pub fn shown(&mut self, selector: &str) -> Vec<String> {
        let texts = format!(
            "[...document.querySelectorAll('{selector}')].filter(each => each.checkVisibility() && getComputedStyle(each.closest('g[data-s]') ?? each).display !== 'none').map(each => each.textContent.trim())"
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
