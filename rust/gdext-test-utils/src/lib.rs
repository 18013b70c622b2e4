//! Runs tests in real Godot and judges what it prints.
//!
//! Godot's exit status says nothing about logged errors, so every verdict comes from its log.

mod judge;
mod log;
mod mode;
mod monado;
mod outcome;
mod process;
mod project;
mod suite;

pub use judge::{judge_program, judge_suite};
pub use mode::{Engine, Mode};
pub use monado::Monado;
pub use outcome::{Outcome, Tally, Verdict};
pub use process::{Ending, Run, run_keeping_output, run_with_deadline};
pub use project::{ScratchProject, copy_folder, list_extension};
pub use suite::{Suite, SuiteOptions, run_suites};
