//! Finds Android's NDK, and has cargo link the Quest's library with it.

use std::env;
use std::env::consts::{EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cross::ANDROID;
use crate::shell;

/// Android 10, which the first Quest has.
const API_LEVEL: u32 = 29;

/// A `cargo build` that links with the NDK.
pub fn cargo_build() -> Result<Command> {
    let clang = find_clang(|name| env::var_os(name).map(PathBuf::from), env::home_dir()).context(
        "install Android's NDK with Android Studio or sdkmanager; if it is not in its usual place, set ANDROID_HOME",
    )?;
    let (mut cargo, prefix) = (shell::cargo("build"), "CARGO_TARGET_AARCH64_LINUX_ANDROID");
    // Android 15 devices may use 16 KB pages, and NDKs before r28 align to 4 KB.
    let flags =
        format!("-C link-arg=--target={ANDROID}{API_LEVEL} -C link-arg=-Wl,-z,max-page-size=16384");
    cargo
        .env(format!("{prefix}_LINKER"), clang)
        .env(format!("{prefix}_RUSTFLAGS"), flags);
    Ok(cargo)
}

/// From an NDK that a variable names, or else the newest one of the first SDK that has any.
fn find_clang(
    variable: impl Fn(&str) -> Option<PathBuf>,
    home: Option<PathBuf>,
) -> Option<PathBuf> {
    let usual = match OS {
        "windows" => variable("LOCALAPPDATA").map(|folder| folder.join("Android/Sdk")),
        "macos" => home.map(|home| home.join("Library/Android/sdk")),
        _ => home.map(|home| home.join("Android/Sdk")),
    };
    let shared = ["/usr/lib/android-sdk", "/opt/android-sdk"].map(PathBuf::from);
    let sdks = ["ANDROID_HOME", "ANDROID_SDK_ROOT"]
        .into_iter()
        .filter_map(&variable)
        .chain(usual)
        .chain(shared);
    let named = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT", "ANDROID_NDK"]
        .into_iter()
        .filter_map(&variable);
    let ndks = named.chain(sdks.flat_map(|sdk| {
        newest_first(&sdk.join("ndk"))
            .into_iter()
            .chain([sdk.join("ndk-bundle")])
    }));
    let hosts = ndks.flat_map(|ndk| newest_first(&ndk.join("toolchains/llvm/prebuilt")));
    hosts
        .map(|host| host.join(format!("bin/clang{EXE_SUFFIX}")))
        .find(|clang| clang.exists())
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let version = |path: &PathBuf| -> Vec<u64> {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .split('.')
            .filter_map(|part| part.parse().ok())
            .collect()
    };
    entries.sort_by_key(|path| std::cmp::Reverse(version(path)));
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_whole_ndk_of_the_sdk_is_found() {
        let sdk = tempfile::tempdir().unwrap();
        let clang = |version: &str| {
            sdk.path().join(format!(
                "ndk/{version}/toolchains/llvm/prebuilt/host/bin/clang{EXE_SUFFIX}"
            ))
        };
        for version in ["9.1.5", "27.0.1", "27.10.1"] {
            fs::create_dir_all(clang(version).parent().unwrap()).unwrap();
            fs::write(clang(version), "").unwrap();
        }
        fs::create_dir(sdk.path().join("ndk/28.0.0")).unwrap();
        let variable = |name: &str| (name == "ANDROID_HOME").then(|| sdk.path().to_owned());
        assert_eq!(find_clang(variable, None), Some(clang("27.10.1")));
    }
}
