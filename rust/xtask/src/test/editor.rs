//! The suites in `tests/editor/suites`, which run inside the editor, named `editor.SUITE.TEST`.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{ScratchProject, Suite, Tally, copy_folder, judge_suite, run_with_deadline};

use super::Plan;
use crate::{addon, paths, shell};

const TIME_LIMIT: Duration = Duration::from_secs(900);
/// These open the demo's scenes, so they run in its project.
const IN_THE_DEMO: &str = "editor.scenes.";
/// A plugin, since an editor started with `--script` leaks its own scene tree.
const RUNNER: &str = r#"
[editor_plugins]
enabled=PackedStringArray("res://editor/plugin.cfg")
"#;

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let (in_the_demo, others): (Vec<_>, Vec<_>) =
        Suite::find_all(&paths::tests(), "editor/suites")?
            .iter()
            .flat_map(|suite| &suite.tests)
            .map(|test| format!("editor.{test}"))
            .filter(|test| plan.wants(test))
            .partition(|test| test.starts_with(IN_THE_DEMO));

    if !others.is_empty() {
        shell::announce("Using the plugin in the editor");
        let project = ScratchProject::empty()?;
        fs::write(project.path().join("project.godot"), "config_version=5\n")?;
        // Godot shows no extension's help until an earlier run has cached its own.
        project.import(&plan.godot, "editor.import")?;
        project.add_addon(&paths::addon())?;
        play(plan, &project, &others, tally)?;
    }
    if !in_the_demo.is_empty() {
        shell::announce("Opening and saving every scene in the editor");
        play(
            plan,
            &addon::scratch_copy(&paths::demo())?,
            &in_the_demo,
            tally,
        )?;
    }
    Ok(())
}

/// The addon is not imported first, because a new user's is not.
fn play(plan: &Plan, project: &ScratchProject, tests: &[String], tally: &mut Tally) -> Result<()> {
    for folder in ["editor", "fixtures", "support"] {
        copy_folder(
            &paths::tests().join(folder),
            &project.path().join(folder),
            &["faulty"],
        )?;
    }
    let settings = project.path().join("project.godot");
    fs::write(&settings, fs::read_to_string(&settings)? + RUNNER)?;
    let mut godot = project.headless(&plan.godot);
    godot
        .args(["--editor", "--language", "en", "--"])
        .args(tests);
    let run = run_with_deadline(godot, TIME_LIMIT)?;
    for outcome in judge_suite("editor", tests, &run) {
        tally.report(outcome);
    }
    Ok(())
}
