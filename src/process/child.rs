//! Runs a piece of work in a fresh copy of this program.
//!
//! The request goes to the child's standard input as a line of JSON, and the reply is the marked
//! line of its output. The parent keeps that input open, so a child that sees it end is an orphan
//! and exits.

use std::io::{self, Read, Write};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use super::interrupt::Interrupted;
use super::os;
use crate::results::{Failure, Status};

const KIND_VARIABLE: &str = "INTERNLAB_CHILD";
/// Sets the reply apart from whatever a contestant prints.
const REPLY_MARK: &str = "\n\u{1}internlab-reply ";
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const MAX_NOTE_CHARS: usize = 300;
/// How often a waiting parent looks for Ctrl-C; seldom, so as not to disturb the child's clock.
const POLL: Duration = Duration::from_millis(200);

/// Sends `request` to [`serve`] in a fresh process. A crash or a time-out is the inner error; the
/// outer one means that no child could be started, or is [`Interrupted`].
pub(crate) fn call<Reply: DeserializeOwned>(
    kind: &str,
    request: &impl Serialize,
    limit: Duration,
) -> Result<Result<Reply, Failure>> {
    let request = serde_json::to_string(request)? + "\n";
    Ok(match converse(kind, &request, limit)? {
        Ok(reply) => serde_json::from_str(&reply).context("cannot read a child's reply")?,
        Err(failure) => Err(failure),
    })
}

fn converse(kind: &str, request: &str, limit: Duration) -> Result<Result<String, Failure>> {
    Interrupted::check()?;
    // Or else each child would start children of its own, without end.
    anyhow::ensure!(
        env::var_os(KIND_VARIABLE).is_none(),
        "`main` must hand its registry to `cli::main` or `bench::all` first"
    );
    let (mut child, output) = spawn(kind).context("cannot start a child process")?;
    // A child that died before reading is reported by its exit status.
    let _ = child.0.stdin.as_ref().expect("piped").write_all(request.as_bytes());
    // Counted in polls and not by the clock, so that a suspended machine is not a time-out.
    let mut waited = Duration::ZERO;
    let output = loop {
        let received = output.recv_timeout(POLL);
        Interrupted::check()?;
        match received {
            Err(RecvTimeoutError::Timeout)
                if waited + POLL < limit || os::is_working_within(child.0.id(), limit) =>
            {
                waited += POLL;
            }
            Err(_) => {
                // It may have finished since the last poll, and have only its output left to pass.
                if let Ok(output) = output.recv_timeout(POLL) {
                    break output;
                }
                let note = format!("no answer within {:.1} s", limit.as_secs_f64());
                return Ok(Err(Failure::new(Status::TimedOut, note)));
            }
            Ok(output) => break output,
        }
    };
    Ok(match output.rsplit_once(REPLY_MARK).and_then(|(_, reply)| reply.split_once('\n')) {
        Some((reply, _)) => Ok(reply.to_owned()),
        None => Err(crash(child.0.wait()?, &output)),
    })
}

/// A child that is ended and reaped however its conversation ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts a child; all that it prints arrives as one message when it ends.
fn spawn(kind: &str) -> io::Result<(Running, mpsc::Receiver<String>)> {
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(os::this_program()?);
    command.env(KIND_VARIABLE, kind).env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    // Ctrl-C must reach only the parent, or the child's death would be recorded as a crash.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = Running(command.spawn()?);

    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        let _ = reader.take(MAX_OUTPUT_BYTES).read_to_end(&mut output);
        let _ = sender.send(String::from_utf8_lossy(&output).into_owned());
    })?;
    Ok((child, receiver))
}

fn crash(status: ExitStatus, output: &str) -> Failure {
    let from_panic = output.find("panicked at").map_or(output, |start| &output[start..]);
    let lines = from_panic.lines().filter(|line| !line.is_empty() && !line.starts_with("note: "));
    let words: String = lines.collect::<Vec<_>>().join(" ").chars().take(MAX_NOTE_CHARS).collect();
    let words = if words.is_empty() { "its process ended without a message" } else { &words };
    Failure::new(Status::Crashed, format!("{words} ({status})"))
}

/// If this process was started for a request of this `kind`, answers it and exits.
pub(crate) fn serve<Request: DeserializeOwned, Reply: Serialize>(
    kind: &str,
    answer: impl FnOnce(Request) -> Result<Reply, Failure>,
) {
    if env::var_os(KIND_VARIABLE).is_none_or(|asked| asked != kind) {
        return;
    }
    let mut request = String::new();
    io::stdin().read_line(&mut request).expect("the parent sends a request");
    let request = serde_json::from_str(&request).expect("the parent is this same program");
    // It must be asleep before any clock or memory count starts.
    let (started, wait_for_start) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let _ = started.send(());
        let _ = input.read(&mut [0]);
        process::exit(1);
    });
    let _ = wait_for_start.recv();
    let reply = serde_json::to_string(&answer(request)).expect("a reply is plain data");
    let sent = io::stdout().write_all(format!("{REPLY_MARK}{reply}\n").as_bytes());
    process::exit(i32::from(sent.is_err()));
}
