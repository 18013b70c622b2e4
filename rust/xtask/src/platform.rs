//! The platforms that `heft.gdextension` names, and how the library for each is built.

use std::env;
use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::addon::{self, Profile};
use crate::cross::{ANDROID, Target};
use crate::{debian, shell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Linux,
    LinuxArm64,
    Windows,
    Android,
    Macos,
}

/// A build whose tools are all present.
pub type Build = Box<dyn FnOnce() -> Result<PathBuf>>;

impl Platform {
    pub const RELEASED: [Self; 4] = [Self::Linux, Self::Windows, Self::Android, Self::Macos];
    const ALL: [Self; 5] = [
        Self::Linux,
        Self::LinuxArm64,
        Self::Windows,
        Self::Android,
        Self::Macos,
    ];

    pub fn host() -> Result<Self> {
        match (OS, ARCH) {
            ("macos", _) => Ok(Self::Macos),
            ("linux", "aarch64") => Ok(Self::LinuxArm64),
            _ => format!("{OS}.{ARCH}").parse(),
        }
    }

    /// Godot's feature tags for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::Windows => "windows.x86_64",
            Self::Android => "android.arm64",
            Self::Macos => "macos",
        }
    }

    /// Its library's path inside the addon.
    pub fn library(self) -> String {
        let name = self.name();
        match self {
            Self::Windows => format!("bin/heft.{name}.dll"),
            Self::Macos => format!("bin/libheft.{name}.dylib"),
            _ => format!("bin/libheft.{name}.so"),
        }
    }

    /// Sets up the tools for an optimised build. An error says how to get what is missing.
    pub fn prepare(self) -> Result<Build> {
        match self {
            Self::Macos => prepare_macos(),
            Self::Android => prepare_android(),
            _ if self == Self::host()? => Ok(Box::new(|| addon::compile(Profile::Release))),
            Self::Windows => prepare_with_gcc(
                "x86_64-pc-windows-gnu",
                "x86_64-w64-mingw32-gcc",
                &["gcc-mingw-w64-x86-64"],
                "heft.dll",
            ),
            Self::Linux => prepare_with_gcc(
                "x86_64-unknown-linux-gnu",
                "x86_64-linux-gnu-gcc",
                &["gcc-x86-64-linux-gnu", "libc6-dev-amd64-cross"],
                "libheft.so",
            ),
            Self::LinuxArm64 => prepare_with_gcc(
                "aarch64-unknown-linux-gnu",
                "aarch64-linux-gnu-gcc",
                &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"],
                "libheft.so",
            ),
        }
    }
}

impl FromStr for Platform {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL
            .into_iter()
            .find(|platform| platform.name() == name);
        found.with_context(|| format!("{name} is none of {}", Self::ALL.map(Self::name).join(", ")))
    }
}

fn prepare_with_gcc(
    triple: &'static str,
    linker: &str,
    packages: &[&str],
    file_name: &'static str,
) -> Result<Build> {
    debian::require(linker, packages)?;
    let target = Target::set_up(triple)?;
    let mut cargo = shell::cargo("build");
    cargo.args(["--config", &format!("target.{triple}.linker='{linker}'")]);
    Ok(Box::new(move || target.build(cargo, file_name)))
}

fn prepare_android() -> Result<Build> {
    let has_ndk = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]
        .into_iter()
        .any(|name| env::var_os(name).is_some());
    ensure!(
        has_ndk && shell::find_on_path("cargo-ndk").is_some(),
        "install the Android NDK, set ANDROID_NDK_HOME to it, and run `cargo install cargo-ndk`"
    );
    let target = Target::set_up(ANDROID)?;
    let mut cargo = shell::cargo("ndk");
    cargo.args(["--platform", "29", "build"]).env(
        "CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS",
        // Android 15 devices may use 16 KB pages, and NDKs before r28 align to 4 KB.
        "-C link-arg=-Wl,-z,max-page-size=16384",
    );
    Ok(Box::new(move || target.build(cargo, "libheft.so")))
}

fn prepare_macos() -> Result<Build> {
    ensure!(
        OS == "macos",
        "package it on a Mac, and pass that addon's folder as --prebuilt"
    );
    let arm = Target::set_up("aarch64-apple-darwin")?;
    let intel = Target::set_up("x86_64-apple-darwin")?;
    Ok(Box::new(move || {
        let arm = arm.build(shell::cargo("build"), "libheft.dylib")?;
        let intel = intel.build(shell::cargo("build"), "libheft.dylib")?;
        let universal = arm.with_extension("universal.dylib");
        let mut lipo = Command::new("lipo");
        lipo.arg("-create")
            .args([&arm, &intel])
            .arg("-output")
            .arg(&universal);
        shell::run(&mut lipo)?;
        Ok(universal)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_file_names_each_library() {
        let extension = include_str!("../../../addons/heft/heft.gdextension");
        for platform in Platform::ALL {
            let entry = format!("{} = \"{}\"", platform.name(), platform.library());
            assert!(extension.contains(&entry), "{entry}");
        }
    }
}
