//! Runs a program for a limited time and keeps what it prints.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter};
use std::iter;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// An error logged on every tick would otherwise fill the memory before the deadline.
const MAX_LINES: usize = 200_000;
const LAST_WORDS: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Success,
    /// Ended badly by itself, or was stopped; the text says how.
    Failure(String),
}

/// A finished program. Standard output and standard error are merged, in the order written.
#[derive(Clone, Debug)]
pub struct Run {
    pub lines: Vec<String>,
    pub ending: Ending,
}

/// Tells how long a program's main thread has not run. Only Linux says; elsewhere it is never.
struct Pulse {
    last: Option<String>,
    changed: Instant,
}

impl Pulse {
    fn idle_for(&mut self, process: u32) -> Duration {
        let run_time = fs::read_to_string(format!("/proc/{process}/schedstat")).ok();
        if run_time.is_none() || run_time != self.last {
            (self.last, self.changed) = (run_time, Instant::now());
        }
        self.changed.elapsed()
    }
}

pub fn run_with_deadline(command: Command, limit: Duration) -> Result<Run> {
    run_busy(command, limit, Duration::MAX)
}

/// Keeps only standard output. For a program whose children write to standard error in the middle
/// of its lines.
pub fn run_keeping_output(command: Command, limit: Duration) -> Result<Run> {
    watch(command, io::pipe()?, limit, Duration::MAX)
}

/// For a program that never waits long, so that a deadlock is seen well before the deadline.
pub(crate) fn run_busy(mut command: Command, limit: Duration, most_idle: Duration) -> Result<Run> {
    let (reader, writer) = io::pipe()?;
    command.stderr(writer.try_clone()?);
    watch(command, (reader, writer), limit, most_idle)
}

fn watch(
    mut command: Command,
    (reader, writer): (PipeReader, PipeWriter),
    limit: Duration,
    most_idle: Duration,
) -> Result<Run> {
    command.stdin(Stdio::null()).stdout(writer);
    let mut child = command
        .spawn()
        .with_context(|| format!("could not start {}", command.get_program().display()))?;
    // The command holds the pipe's writing ends, which would keep it open for ever.
    drop(command);

    let (sender, receiver) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        BufReader::new(reader)
            .split(b'\n')
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(without_colours(&String::from_utf8_lossy(&line))))
    });

    let deadline = Instant::now() + limit;
    let mut pulse = Pulse {
        last: None,
        changed: Instant::now(),
    };
    let mut lines = Vec::new();
    let ending = loop {
        let mut is_deadlocked = false;
        match receiver.recv_timeout(Duration::from_millis(100)) {
            Ok(line) => lines.push(line),
            Err(reason) => match child.try_wait()? {
                Some(status) => {
                    // A program that it started may hold the pipe open, so wait only briefly.
                    let rest = iter::from_fn(|| receiver.recv_timeout(LAST_WORDS).ok());
                    lines.extend(rest.take(MAX_LINES));
                    break match status.success() {
                        true => Ending::Success,
                        false => Ending::Failure(format!("ended with {status}")),
                    };
                }
                None if reason == RecvTimeoutError::Disconnected => {
                    thread::sleep(Duration::from_millis(5));
                }
                None => is_deadlocked = pulse.idle_for(child.id()) > most_idle,
            },
        }
        let trouble = if lines.len() > MAX_LINES {
            format!("was stopped after printing {MAX_LINES} lines")
        } else if Instant::now() > deadline {
            format!("hung, and was stopped after {} s", limit.as_secs_f32())
        } else if is_deadlocked {
            "hung with nothing to do, and was stopped".to_owned()
        } else {
            continue;
        };
        child.kill()?;
        child.wait()?;
        break Ending::Failure(trouble);
    };
    Ok(Run { lines, ending })
}

/// The editor colours its output even when that goes to a pipe.
fn without_colours(line: &str) -> String {
    let mut parts = line.trim_end().split('\x1b');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        text + part.split_once('m').map_or(part, |(_, rest)| rest)
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, seconds: f32) -> Run {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run_with_deadline(command, Duration::from_secs_f32(seconds)).unwrap()
    }

    fn failure(run: Run) -> String {
        match run.ending {
            Ending::Failure(text) => text,
            Ending::Success => panic!("it succeeded"),
        }
    }

    #[test]
    fn standard_error_can_be_kept_out_of_a_line() {
        let mut command = Command::new("sh");
        command.args(["-c", "printf 'test ... '; echo >&2; echo ok"]);
        let run = run_keeping_output(command, Duration::from_secs(60)).unwrap();
        assert_eq!(run.lines, ["test ... ok"]);
    }

    #[test]
    fn both_streams_arrive_in_order_and_uncoloured() {
        let run = shell(r"echo a; printf '\033[1;31mb\033[0m\n' >&2; echo c", 60.0);
        assert_eq!(run.lines, ["a", "b", "c"]);
        assert_eq!(run.ending, Ending::Success);
    }

    #[test]
    fn a_bad_status_is_a_failure() {
        assert!(failure(shell("exit 3", 60.0)).contains('3'));
    }

    #[test]
    fn a_hang_is_stopped() {
        assert!(failure(shell("exec sleep 60", 0.2)).contains("hung"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_idle_program_is_stopped_before_its_deadline() {
        let mut command = Command::new("sleep");
        command.arg("600");
        let run = run_busy(command, Duration::from_secs(60), Duration::from_millis(200));
        assert!(failure(run.unwrap()).contains("nothing to do"));
    }

    #[test]
    fn a_flood_is_stopped() {
        assert!(failure(shell("exec yes", 60.0)).contains("lines"));
    }
}
