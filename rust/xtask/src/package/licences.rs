//! The notice of the crates that are linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell;

const PREFACE: &str = "\
Heft's libraries contain Rust's standard library (MIT OR Apache-2.0) and these crates, unchanged.
The source of each is at the address given. The licence files that they carry follow the list.
The Mozilla Public License 2.0 is at https://mozilla.org/MPL/2.0/.
";

pub fn notice() -> Result<String> {
    let linked = linked_crates()?;
    let metadata = shell::cargo_metadata(&[])?;
    let mut notice = PREFACE.to_owned();
    let mut crates_by_text = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |key| package[key].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        // Heft's own crates come from no source.
        if package["source"].is_null() || !linked.contains(&title) {
            continue;
        }
        let licence = package["license"].as_str();
        let licence = licence.with_context(|| format!("{title} states no licence"))?;
        writeln!(notice, "\n{title}: {licence}\n  {}", field("repository"))?;
        let authors = package["authors"].as_array().into_iter().flatten();
        for author in authors.filter_map(Value::as_str) {
            writeln!(notice, "  {author}")?;
        }
        for text in licence_files(Path::new(field("manifest_path")))? {
            crates_by_text
                .entry(text)
                .or_default()
                .insert(field("name"));
        }
    }
    for (text, crates) in crates_by_text {
        let names = Vec::from_iter(crates).join(", ");
        writeln!(notice, "\n{}\nFrom {names}\n\n{text}", "=".repeat(79))?;
    }
    Ok(notice)
}

/// Each as `name vVERSION`, on any platform.
fn linked_crates() -> Result<BTreeSet<String>> {
    let mut tree = shell::cargo("tree");
    tree.args(["--package", "heft-godot", "--target", "all"])
        .args(["--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let title = |line: &str| line.split(" (").next().unwrap_or(line).to_owned();
    Ok(shell::read(&mut tree)?.lines().map(title).collect())
}

fn licence_files(manifest: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(manifest.parent().context("a crate has no folder")?)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let starts = ["LICEN", "UNLICEN", "COPY", "NOTICE"];
        if starts.iter().any(|start| name.starts_with(start)) && entry.path().is_file() {
            texts.push(fs::read_to_string(entry.path())?.trim().to_owned());
        }
    }
    Ok(texts)
}
