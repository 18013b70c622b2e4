//! The platforms that `heft.gdextension` names, and how the library for each is built.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::addon::{self, Profile};
use crate::cross::{ANDROID, Target, WINDOWS, WINDOWS_LINKER};
use crate::{android, debian, shell};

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
                WINDOWS,
                WINDOWS_LINKER,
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
    let (cargo, target) = (android::cargo_build()?, Target::set_up(ANDROID)?);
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
