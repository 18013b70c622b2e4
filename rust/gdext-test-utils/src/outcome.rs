//! The result of a test, and the count of results.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    /// What was measured, or why the test was skipped.
    pub figures: Vec<String>,
    pub faults: Vec<String>,
    /// Whatever else the test printed.
    pub output: Vec<String>,
}

impl Outcome {
    /// A test passes when it has no faults.
    pub fn new(name: &str, figures: Vec<String>, faults: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict: match faults.is_empty() {
                true => Verdict::Passed,
                false => Verdict::Failed,
            },
            figures,
            faults,
            output: Vec::new(),
        }
    }

    pub fn failed(name: &str, fault: impl Into<String>) -> Self {
        Self::new(name, Vec::new(), vec![fault.into()])
    }

    pub fn skipped(name: &str, reason: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Skipped,
            ..Self::new(name, vec![reason.into()], Vec::new())
        }
    }

    pub fn add_fault(&mut self, fault: impl Into<String>) {
        self.verdict = Verdict::Failed;
        self.faults.push(fault.into());
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = match self.verdict {
            Verdict::Passed => "ok  ",
            Verdict::Failed => "FAIL",
            Verdict::Skipped => "skip",
        };
        write!(f, "{mark}  {}", self.name)?;
        if !self.figures.is_empty() {
            write!(f, ": {}", self.figures.join("; "))?;
        }
        for line in &self.output {
            write!(f, "\n      | {line}")?;
        }
        for line in self.faults.iter().flat_map(|fault| fault.lines()) {
            write!(f, "\n      {line}")?;
        }
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    passed: usize,
    skipped: usize,
    failed: Vec<String>,
}

impl Tally {
    /// Prints the outcome and counts it.
    pub fn report(&mut self, outcome: Outcome) {
        println!("{outcome}");
        match outcome.verdict {
            Verdict::Passed => self.passed += 1,
            Verdict::Skipped => self.skipped += 1,
            Verdict::Failed => self.failed.push(outcome.name),
        }
    }

    /// A run in which nothing passed proves nothing, so it is no success.
    pub fn is_success(&self) -> bool {
        self.passed > 0 && self.failed.is_empty()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for name in &self.failed {
            writeln!(f, "Failed: {name}")?;
        }
        if self.passed == 0 && self.failed.is_empty() {
            writeln!(f, "No test ran.")?;
        }
        if self.skipped > 0 {
            writeln!(f, "Skipped: {}", self.skipped)?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failed.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn success_needs_a_pass_and_no_failure() {
        let mut tally = Tally::default();
        assert!(!tally.is_success());
        tally.report(Outcome::skipped("a", "not here"));
        assert!(!tally.is_success());
        tally.report(Outcome::new("b", Vec::new(), Vec::new()));
        assert!(tally.is_success());
        tally.report(Outcome::failed("c", "broken"));
        assert!(!tally.is_success());
        assert!(tally.to_string().ends_with("\n1 passed, 1 failed"));
    }
}
