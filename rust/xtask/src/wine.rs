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

/// Rust's standard library needs this part of Windows 10, which Wine 8.0 lacks.
const RANDOM_BYTES: &str = r#"#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
"#;

pub fn check_windows() -> Result<()> {
    debian::require("wine", &["wine", "wine64"])?;
    let library = Platform::Windows.prepare()?()?;
    let prefix = Cache::of_user()?.entry("wine", |_, _| Ok(()))?;
    let folder = tempfile::tempdir()?;
    let in_wine = |command: &mut Command| {
        shell::run(
            command
                .env("WINEPREFIX", &prefix)
                .env("WINEPATH", folder.path())
                .env("WINEDEBUG", "-all"),
        )
    };
    let compile = |source: &str, arguments: &[&str]| {
        fs::write(folder.path().join("source.c"), source)?;
        shell::run(
            Command::new(WINDOWS_LINKER)
                .arg("source.c")
                .args(arguments)
                .current_dir(&folder),
        )
    };

    shell::announce("Loading the Windows library under Wine");
    fs::copy(library, folder.path().join("heft.dll"))?;
    compile(LOADER, &["-o", "load.exe"])?;
    compile(RANDOM_BYTES, &["-shared", "-o", "bcryptprimitives.dll"])?;
    in_wine(Command::new("wine").arg("load.exe").current_dir(&folder))?;

    shell::announce("Running the core's tests under Wine");
    let mut cargo = shell::cargo("test");
    cargo.args(["--quiet", "--package", "heft-core", "--tests"]);
    cargo.args([
        "--config",
        &format!("target.{WINDOWS}.linker='{WINDOWS_LINKER}'"),
    ]);
    cargo.args(["--config", &format!("target.{WINDOWS}.runner='wine'")]);
    Target::set_up(WINDOWS)?.aim(&mut cargo)?;
    in_wine(&mut cargo)
}
