//! What a game maker gets: the zip in an empty project, and a game exported with it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{
    Mode, Outcome, ScratchProject, Suite, SuiteOptions, Tally, Verdict, copy_folder, judge_program,
    list_extension, run_suites, run_with_deadline,
};
use zip::ZipArchive;

use super::{Plan, tour};
use crate::addon::{self, Profile};
use crate::demo::Visit;
use crate::platform::Platform;
use crate::{debian, godot, package, paths, shell};

/// A guard against a dependency that bloats the library, well above its real size.
const MAX_MEGABYTES: f64 = 10.0;
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Takes the test's name and the zip.
type Check = fn(&Plan, &str, &Path) -> Result<Vec<Outcome>>;

const CHECKS: [(&str, Check); 3] = [
    ("package.is_small", is_small),
    ("package.three_steps", three_steps),
    ("package.exported_tour", exported_tour),
];

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let wanted = CHECKS.into_iter().filter(|(name, _)| plan.wants(name));
    let checks: Vec<_> = wanted.collect();
    if checks.is_empty() {
        return Ok(());
    }
    let library = match plan.no_build {
        true => addon::library()?,
        false => addon::compile(Profile::Release)?,
    };
    let folder = tempfile::tempdir()?;
    let zip = folder.path().join("heft.zip");
    package::write(&[(Platform::host()?, library)], &zip)?;
    for (name, check) in checks {
        for outcome in check(plan, name, &zip)? {
            tally.report(outcome);
        }
    }
    Ok(())
}

/// Returns the addon's folder.
fn unzip(zip: &Path, project: &ScratchProject) -> Result<PathBuf> {
    ZipArchive::new(File::open(zip)?)?.extract(project.path())?;
    Ok(project.path().join("addons/heft"))
}

fn is_small(plan: &Plan, name: &str, zip: &Path) -> Result<Vec<Outcome>> {
    if plan.no_build {
        return Ok(vec![Outcome::skipped(name, "it needs a release build")]);
    }
    let project = ScratchProject::empty()?;
    let size = package::megabytes(&unzip(zip, &project)?.join(Platform::host()?.library()))?;
    let mut outcome = Outcome::new(name, vec![format!("{size:.2} MB")], Vec::new());
    if size > MAX_MEGABYTES {
        outcome.add_fault(format!("the library should be at most {MAX_MEGABYTES} MB"));
    }
    Ok(vec![outcome])
}

/// Opens the editor with the plugin enabled, then plays a scene of the rig and a grabbable.
fn three_steps(plan: &Plan, name: &str, zip: &Path) -> Result<Vec<Outcome>> {
    let project = ScratchProject::empty()?;
    unzip(zip, &project)?;
    let settings = "config_version=5\n\n[editor_plugins]\n\n\
        enabled=PackedStringArray(\"res://addons/heft/plugin.cfg\")\n";
    fs::write(project.path().join("project.godot"), settings)?;
    let mut editor = project.headless(&plan.godot);
    editor.args(["--editor", "--quit-after", "600"]);
    let mut opened = judge_program(name, &run_with_deadline(editor, TIME_LIMIT)?);
    opened.name += ".the_editor_opens";

    let mut outcomes = vec![opened];
    for folder in ["support", "package"] {
        copy_folder(
            &paths::tests().join(folder),
            &project.path().join(folder),
            &[],
        )?;
    }
    fs::copy(
        paths::tests().join("runner.gd"),
        project.path().join("runner.gd"),
    )?;
    let suite = Suite::read(&project.path(), "package", "package")?;
    let options = SuiteOptions {
        // A new project has Godot's default tick rate.
        modes: &[
            Mode {
                ticks: 60,
                ..Mode::JOLT
            },
            Mode {
                ticks: 60,
                ..Mode::GODOT_PHYSICS
            },
        ],
        ..plan.suite_options()
    };
    run_suites(&project, &[suite], &options, |outcome| {
        outcomes.push(outcome)
    })?;
    Ok(outcomes)
}

/// Exports the demo with its Linux preset, and has the exported game play the tour.
fn exported_tour(_: &Plan, name: &str, zip: &Path) -> Result<Vec<Outcome>> {
    if !debian::is_this_system() || Platform::host()? != Platform::Linux {
        let reason = "export templates are set up only on Debian for x86_64";
        return Ok(vec![Outcome::skipped(name, reason)]);
    }
    shell::announce("Exporting the demo");
    // A template fits only its own editor, so this uses Debian's whatever GODOT says.
    let editor = godot::from_debian()?;
    let project = ScratchProject::copy_of(&paths::demo())?;
    unzip(zip, &project)?;
    list_extension(&project.path(), "heft")?;

    let version = godot::version(&editor)?;
    let release = version.split(".debian").next().unwrap_or(&version);
    let templates = project
        .user_folder()
        .join("godot/export_templates")
        .join(release);
    fs::create_dir_all(&templates)?;
    let template = editor.with_file_name(godot::DEBIAN_TEMPLATE);
    fs::copy(template, templates.join("linux_release.x86_64"))?;

    let build = tempfile::tempdir()?;
    let game = build.path().join("demo.x86_64");
    let mut export = project.headless(&editor);
    export.args(["--export-release", "Linux"]).arg(&game);
    let exported = judge_program(name, &run_with_deadline(export, TIME_LIMIT)?);
    if exported.verdict == Verdict::Failed {
        return Ok(vec![exported]);
    }
    drop(project);

    let mut command = Command::new(game);
    command
        .args(["--headless", "--no-header", "--xr-mode", "off"])
        .current_dir(build.path())
        .env("XDG_DATA_HOME", build.path())
        .env("GODOT_SILENCE_ROOT_WARNING", "1");
    let visit = Visit::tour_of(&[]);
    Ok(vec![tour::play(name, command, &visit, Mode::JOLT)?])
}
