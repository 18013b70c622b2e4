//! The manual's class reference, which is made from the same help as the editor's.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use gdext_test_utils::{Verdict, judge_program, run_with_deadline};

use crate::addon::{self, Profile};
use crate::{godot, paths, shell};

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Each page's text, by its file's name.
type Pages = BTreeMap<OsString, String>;

pub fn write() -> Result<()> {
    let godot = godot::find()?;
    addon::build(Profile::Dev)?;
    let pages = generate(&godot)?;
    fs::create_dir_all(folder())?;
    for old in read(&folder())?.keys() {
        fs::remove_file(folder().join(old))?;
    }
    for (file, text) in pages {
        fs::write(folder().join(file), text)?;
    }
    shell::announce("The reference is in docs/reference");
    Ok(())
}

/// The pages that are missing, left over, or no longer what the help says.
pub fn outdated_pages(godot: &Path) -> Result<Vec<OsString>> {
    let (current, written) = (generate(godot)?, read(&folder())?);
    let left_over = written.keys().filter(|file| !current.contains_key(*file));
    let differs = |file: &&OsString| current.get(*file) != written.get(*file);
    Ok(current
        .keys()
        .filter(differs)
        .chain(left_over)
        .cloned()
        .collect())
}

fn folder() -> PathBuf {
    paths::root().join("docs/reference")
}

fn generate(godot: &Path) -> Result<Pages> {
    let project = addon::imported_copy(&paths::tests(), godot)?;
    let (xml, pages) = (tempfile::tempdir()?, tempfile::tempdir()?);

    let mut document_scripts = project.headless(godot);
    document_scripts.arg("--doctool").arg(xml.path());
    document_scripts.args(["--gdscript-docs", "res://addons/heft"]);
    run(document_scripts)?;

    let mut write_pages = project.headless(godot);
    write_pages.args(["--script", "res://reference/generate.gd", "--"]);
    write_pages.args([xml.path(), pages.path()]);
    run(write_pages)?;
    read(pages.path())
}

fn run(godot: Command) -> Result<()> {
    let outcome = judge_program("reference", &run_with_deadline(godot, TIME_LIMIT)?);
    ensure!(outcome.verdict == Verdict::Passed, "{outcome}");
    Ok(())
}

fn read(folder: &Path) -> Result<Pages> {
    let mut pages = Pages::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|kind| kind == "md") {
            // Git may have checked the page out with Windows line ends.
            let text = fs::read_to_string(entry.path())?.replace("\r\n", "\n");
            pages.insert(entry.file_name(), text);
        }
    }
    Ok(pages)
}
