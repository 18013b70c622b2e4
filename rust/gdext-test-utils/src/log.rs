//! Finds the errors and warnings in Godot's output.

const PREFIXES: [&str; 5] = [
    "ERROR:",
    "WARNING:",
    "SCRIPT ERROR:",
    "SHADER ERROR:",
    "Leaked instance:",
];
const CRASH_MARKS: [&str; 3] = ["[panic", "panicked at", "handle_crash:"];

/// Logged on a busy machine when frames come faster than Jolt's threads are scheduled.
pub const BUSY_MACHINE: &str = "Jolt Physics job system exceeded the maximum number of jobs";

/// One logged error or warning, with the lines that say where it came from.
#[derive(Debug)]
pub struct Complaint {
    pub message: String,
    trace: Vec<String>,
}

impl Complaint {
    /// Panics and script errors are always bugs, so no test may expect them.
    pub fn is_excusable(&self) -> bool {
        !self.message.starts_with("SCRIPT ERROR:") && !is_crash(&self.message)
    }

    fn is_about_a_busy_machine(&self) -> bool {
        let warning = self.message.strip_prefix("WARNING: ");
        warning.is_some_and(|text| text.starts_with(BUSY_MACHINE))
    }

    fn with_trace(&self) -> String {
        let trace = self.trace.iter().take(6);
        trace.fold(self.message.clone(), |text, line| text + "\n  " + line)
    }
}

fn is_crash(line: &str) -> bool {
    CRASH_MARKS.iter().any(|mark| line.contains(mark))
}

pub fn complaints(lines: &[impl AsRef<str>]) -> Vec<Complaint> {
    let mut found: Vec<Complaint> = Vec::new();
    let mut in_trace = false;
    for line in lines.iter().map(AsRef::as_ref) {
        let text = line.trim_start();
        if PREFIXES.iter().any(|prefix| text.starts_with(prefix)) || is_crash(text) {
            found.push(Complaint {
                message: text.to_owned(),
                trace: Vec::new(),
            });
            in_trace = true;
        } else if let Some(last) = found.last_mut().filter(|_| in_trace && text != line) {
            last.trace.push(text.to_owned());
        } else {
            in_trace = false;
        }
    }
    found.retain(|complaint| !complaint.is_about_a_busy_machine());
    found
}

/// The first few complaints in full, since the rest usually repeat them.
pub fn summarise(complaints: &[Complaint]) -> Vec<String> {
    const SHOWN: usize = 4;
    let mut faults: Vec<_> = complaints
        .iter()
        .take(SHOWN)
        .map(Complaint::with_trace)
        .collect();
    if complaints.len() > SHOWN {
        faults.push(format!("and {} more", complaints.len() - SHOWN));
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jolt_s_warning_about_a_busy_machine_is_let_off() {
        let found = complaints(&[
            &format!("WARNING: {BUSY_MACHINE}. This should not happen."),
            "   at: CreateJob",
            "WARNING: Jolt Physics failed",
        ]);
        let messages: Vec<_> = found.iter().map(|complaint| &complaint.message).collect();
        assert_eq!(messages, ["WARNING: Jolt Physics failed"]);
    }
}
