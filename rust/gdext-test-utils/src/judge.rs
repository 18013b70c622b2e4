//! Turns Godot's output into verdicts.
//!
//! The runner in the engine only reports, in lines of the form `@test KIND TEXT`:
//!
//! | Kind | Text |
//! |---|---|
//! | `begin` | the test's name |
//! | `held`, `broke` | an assertion, with its figure |
//! | `figure` | a measurement that nothing is asserted of |
//! | `expect` | a count, then part of a message that must be logged that often |
//! | `skip` | why the test does not apply |
//! | `end` | nothing |

use std::mem;

use crate::log::{complaints, summarise};
use crate::{Ending, Outcome, Run, Verdict};

const MARK: &str = "@test ";

/// Judges a program that is one test: it must succeed and log no error or warning.
pub fn judge_program(name: &str, run: &Run) -> Outcome {
    let mut faults = summarise(&complaints(&run.lines));
    if let Ending::Failure(how) = &run.ending {
        faults.push(format!("Godot {how}"));
    }
    Outcome {
        output: plain_output(&run.lines),
        ..Outcome::new(name, Vec::new(), faults)
    }
}

/// Judges a run of the tests in `planned`. Trouble outside any test, such as a leak reported at
/// exit, is one more failure, under the suite's name.
pub fn judge_suite(suite: &str, planned: &[String], run: &Run) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let mut outside = Vec::new();
    let mut current: Option<Record> = None;
    for line in &run.lines {
        let report = line
            .strip_prefix(MARK)
            .map(|report| report.split_once(' ').unwrap_or((report, "")));
        match (report, &mut current) {
            (Some(("begin", name)), _) => {
                let unfinished = current.replace(Record::new(name));
                outcomes.extend(unfinished.map(Record::judge_unfinished));
            }
            (Some(("end", _)), Some(_)) => outcomes.extend(current.take().map(Record::judge)),
            (Some((kind, text)), Some(record)) => record.note(kind, text),
            (None, Some(record)) => record.log.push(line.clone()),
            (_, None) => outside.push(line.clone()),
        }
    }
    outcomes.extend(current.map(Record::judge_unfinished));

    let mut whole = judge_program(
        suite,
        &Run {
            lines: outside,
            ending: run.ending.clone(),
        },
    );
    if planned.is_empty() {
        whole.add_fault("it has no tests");
    }
    for name in planned {
        if !outcomes.iter().any(|outcome| &outcome.name == name) {
            outcomes.push(Outcome::failed(name, "it never started"));
        }
    }
    if whole.verdict == Verdict::Failed {
        outcomes.push(whole);
    }
    outcomes
}

/// What was printed apart from errors, warnings, their traces and the editor's progress bars.
fn plain_output(lines: &[String]) -> Vec<String> {
    const SHOWN: usize = 200;
    let mut in_trace = false;
    let is_plain = |line: &&String| {
        in_trace = !complaints(&[line]).is_empty() || (in_trace && line.starts_with([' ', '\t']));
        !in_trace && !line.is_empty() && !line.starts_with("[ ")
    };
    lines.iter().filter(is_plain).take(SHOWN).cloned().collect()
}

/// All that one test reported and logged.
#[derive(Default)]
struct Record {
    name: String,
    assertions: usize,
    figures: Vec<String>,
    faults: Vec<String>,
    expected: Vec<(usize, String)>,
    skipped_because: Option<String>,
    log: Vec<String>,
}

impl Record {
    fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    fn note(&mut self, kind: &str, text: &str) {
        self.assertions += usize::from(matches!(kind, "held" | "broke" | "expect"));
        let counted = text
            .split_once(' ')
            .and_then(|(count, part)| Some((count.parse().ok()?, part.to_owned())));
        match (kind, counted) {
            ("held" | "figure", _) => self.figures.push(text.to_owned()),
            ("broke", _) => self.faults.push(text.to_owned()),
            ("skip", _) => self.skipped_because = Some(text.to_owned()),
            ("expect", Some(expectation)) => self.expected.push(expectation),
            _ => self
                .faults
                .push(format!("unreadable report: {kind} {text}")),
        }
    }

    fn judge_unfinished(mut self) -> Outcome {
        self.faults.push("it never finished".to_owned());
        self.judge()
    }

    fn judge(mut self) -> Outcome {
        let mut unexpected = complaints(&self.log);
        for (wanted, part) in mem::take(&mut self.expected) {
            let before = unexpected.len();
            unexpected.retain(|logged| !(logged.is_excusable() && logged.message.contains(&part)));
            let count = before - unexpected.len();
            let figure = format!("\"{part}\" logged {count} times");
            match count == wanted {
                true => self.figures.push(figure),
                false => self.faults.push(format!("{figure}, wanted {wanted}")),
            }
        }
        self.faults.extend(summarise(&unexpected));
        if self.faults.is_empty() {
            if let Some(reason) = self.skipped_because {
                return Outcome::skipped(&self.name, reason);
            }
            if self.assertions == 0 {
                self.faults.push("it asserts nothing".to_owned());
            }
        }
        Outcome {
            output: plain_output(&self.log),
            ..Outcome::new(&self.name, self.figures, self.faults)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Failed, Passed, Skipped};

    fn verdicts(planned: &[&str], log: &str, ending: Ending) -> Vec<Verdict> {
        let planned: Vec<_> = planned.iter().map(ToString::to_string).collect();
        let lines = log.lines().map(str::to_owned).collect();
        let outcomes = judge_suite("suite", &planned, &Run { lines, ending });
        outcomes.iter().map(|outcome| outcome.verdict).collect()
    }

    fn verdict(body: &str) -> Verdict {
        let log = format!("@test begin a\n{body}\n@test end");
        let [verdict] = verdicts(&["a"], &log, Ending::Success)[..] else {
            panic!("one test gave several outcomes");
        };
        verdict
    }

    #[test]
    fn a_test_passes_only_when_it_asserts_and_all_holds() {
        assert_eq!(verdict("@test held x\nchatter"), Passed);
        assert_eq!(verdict("@test held x\n@test broke y"), Failed);
        assert_eq!(verdict("@test figure 3 m"), Failed);
        assert_eq!(verdict("@test held x\n@test expect many x"), Failed);
    }

    #[test]
    fn anything_logged_fails_a_test() {
        for line in [
            "ERROR: x",
            "WARNING: x",
            "SCRIPT ERROR: x",
            "thread '<unnamed>' panicked at src/lib.rs:1:1:",
        ] {
            assert_eq!(verdict(&format!("@test held x\n{line}")), Failed, "{line}");
        }
    }

    #[test]
    fn expected_messages_must_come_exactly_as_often_as_said() {
        for (count, wanted) in [(1, Failed), (2, Passed), (3, Failed)] {
            let logged = "WARNING: bad size\n   at: somewhere\n".repeat(count);
            assert_eq!(verdict(&format!("@test expect 2 size\n{logged}")), wanted);
        }
        assert_eq!(verdict("@test expect 1 a\nERROR: a\nERROR: b"), Failed);
    }

    #[test]
    fn panics_and_script_errors_cannot_be_expected() {
        assert_eq!(verdict("@test expect 1 x\nERROR: [panic a.rs:1] x"), Failed);
        assert_eq!(verdict("@test expect 1 x\nSCRIPT ERROR: x"), Failed);
    }

    #[test]
    fn a_skip_hides_no_fault() {
        assert_eq!(verdict("@test skip not here"), Skipped);
        assert_eq!(verdict("@test skip not here\nERROR: x"), Failed);
    }

    #[test]
    fn a_leak_at_exit_fails_the_suite() {
        let log = "@test begin a\n@test held x\n@test end\nWARNING: ObjectDB instances leaked";
        assert_eq!(verdicts(&["a"], log, Ending::Success), [Passed, Failed]);
    }

    #[test]
    fn a_hang_fails_its_test_those_after_it_and_the_suite() {
        let hung = Ending::Failure("hung".to_owned());
        let log = "@test begin a\n@test held x";
        assert_eq!(verdicts(&["a", "b"], log, hung), [Failed; 3]);
    }

    #[test]
    fn a_suite_with_no_tests_fails() {
        assert_eq!(verdicts(&[], "", Ending::Success), [Failed]);
    }
}
