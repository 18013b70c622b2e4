//! Loads the Windows library, and runs the core's tests for Windows, under Wine.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::cache::Cache;
use crate::cross::{Target, WINDOWS, WINDOWS_LINKER};
use crate::platform::Platform;
use crate::{debian, shell};

/// What Godot does first with an extension.
const LOADER: &str = r#"#include <windows.h>
int main(void) { return !GetProcAddress(LoadLibraryA("heft.dll"), "gdext_rust_init"); }
"#;

pub fn check_windows() -> Result<()> {
    debian::require("wine", &["wine", "wine64"])?;
    let library = Platform::Windows.prepare()?()?;
    let prefix = Cache::of_user()?.entry("wine", |_, _| Ok(()))?;
    let in_wine = |command: &mut Command| shell::run(command.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all"));

    shell::announce("Loading the Windows library under Wine");
    let folder = tempfile::tempdir()?;
    fs::copy(library, folder.path().join("heft.dll"))?;
    fs::write(folder.path().join("load.c"), LOADER)?;
    shell::run(Command::new(WINDOWS_LINKER).args(["load.c", "-o", "load.exe"]).current_dir(&folder))?;
    in_wine(Command::new("wine").arg("load.exe").current_dir(&folder))?;

    shell::announce("Running the core's tests under Wine");
    let mut cargo = shell::cargo("test");
    cargo.args(["--quiet", "--package", "heft-core", "--tests"]);
    cargo.args(["--config", &format!("target.{WINDOWS}.linker='{WINDOWS_LINKER}'")]);
    cargo.args(["--config", &format!("target.{WINDOWS}.runner='wine'")]);
    Target::set_up(WINDOWS)?.aim(&mut cargo)?;
    in_wine(&mut cargo)
}
