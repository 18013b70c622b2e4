//! Finds Godot 4, or fetches it.

mod official;

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cache::Cache;
use crate::{debian, shell};

/// The addon's `compatibility_minimum`.
const OLDEST_MINOR_VERSION: u32 = 5;

/// The package of the export template, and its file beside Debian's Godot.
pub const DEBIAN_TEMPLATE: &str = "godot-template-release";

/// The executable that `GODOT` names, else one on the PATH, else one in the cache.
pub fn find() -> Result<PathBuf> {
    if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
        let godot = shell::find_on_path(&name.to_string_lossy()).unwrap_or(name.into());
        version(&godot).context("GODOT does not name a usable Godot; correct it or unset it")?;
        return Ok(path::absolute(godot)?);
    }
    for godot in ["godot", "godot4"]
        .into_iter()
        .filter_map(shell::find_on_path)
    {
        match version(&godot) {
            Ok(_) => return Ok(path::absolute(godot)?),
            Err(error) => shell::announce(format!("Passing over a Godot on the PATH: {error:#}")),
        }
    }
    let godot = match debian::is_this_system() {
        true => from_debian(),
        false => official::fetch(&Cache::of_user()?),
    }
    .context("could not get Godot; try again, or set GODOT to a Godot 4 executable")?;
    version(&godot).context("the cached Godot does not run; delete its folder, or set GODOT")?;
    Ok(godot)
}

pub fn from_debian() -> Result<PathBuf> {
    let root = Cache::of_user()?.entry("godot-debian", |staging, home| {
        debian::Root::unpack(staging, &["godot", DEBIAN_TEMPLATE, "patchelf"], None)?
            .make_runnable(&["godot", DEBIAN_TEMPLATE], home)
    })?;
    Ok(root.join("usr/bin/godot"))
}

/// What a Godot calls itself, such as `4.6.3.stable.official.7d41c59c4`, if it is one that will do.
pub fn version(godot: &Path) -> Result<String> {
    // Godot 3 ends with an error status after printing its version, so only the text counts.
    let output = Command::new(godot)
        .arg("--version")
        .output()
        .with_context(|| format!("could not start {}", godot.display()))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let version = printed.lines().last().unwrap_or_default().trim();
    ensure!(
        is_supported(version),
        "{} reports version \"{version}\", but Godot 4.{OLDEST_MINOR_VERSION} or a later 4.x is needed",
        godot.display()
    );
    Ok(version.to_owned())
}

fn is_supported(version: &str) -> bool {
    let minor = version
        .strip_prefix("4.")
        .and_then(|rest| rest.split('.').next()?.parse().ok());
    minor.is_some_and(|minor: u32| minor >= OLDEST_MINOR_VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_recent_versions_of_godot_4_will_do() {
        for version in ["4.5.stable.official", "4.6.3.stable.debian", "4.10.dev"] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["3.6.stable", "4.4.1.stable", "5.6.stable", "4", ""] {
            assert!(!is_supported(version), "{version}");
        }
    }
}
