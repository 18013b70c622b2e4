//! Builds the library for other processors and systems.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::cache::Cache;
use crate::shell;

pub const ANDROID: &str = "aarch64-linux-android";
pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub const WINDOWS_LINKER: &str = "x86_64-w64-mingw32-gcc";

/// One of Rust's targets, with its standard library at hand.
pub struct Target {
    triple: &'static str,
    /// Set when the standard library has to be built from this source.
    std_source: Option<PathBuf>,
}

impl Target {
    /// Has rustup add the target. Where it cannot, gets the standard library's source instead.
    pub fn set_up(triple: &'static str) -> Result<Self> {
        let rustc = |arguments: &[&str]| shell::read(Command::new("rustc").args(arguments));
        let with = |std_source| Ok(Self { triple, std_source });
        if Path::new(&rustc(&["--print", "target-libdir", "--target", triple])?).exists() {
            return with(None);
        }
        let banner = rustc(&["--version"])?;
        let version = banner.split(' ').nth(1).context("rustc has no version")?;
        let (cache, name) = (Cache::of_user()?, format!("rust-src-{version}"));
        if !cache.has(&name) {
            shell::announce(format!("Adding Rust's {triple} target"));
            if shell::run(Command::new("rustup").args(["target", "add", triple])).is_ok() {
                return with(None);
            }
            if shell::find_on_path("micromamba").is_none() {
                bail!("run `rustup target add {triple}`");
            }
        }
        let prefix = cache.entry(&name, |staging, _| {
            shell::announce("Fetching the standard library's source instead");
            let mut create = Command::new("micromamba");
            create.args(["create", "--yes", "--quiet", "--no-deps"]);
            create.args(["--channel", "conda-forge", &format!("rust-src={version}")]);
            shell::run(create.arg("--prefix").arg(staging.join("env")))
        })?;
        with(Some(prefix.join("env/lib/rustlib/src/rust/library")))
    }

    /// Runs a cargo command, such as `build`, on the optimised library.
    pub fn run(&self, mut cargo: Command) -> Result<()> {
        shell::announce(format!("Compiling for {}", self.triple));
        self.aim(cargo.args(["--package", "heft-godot", "--release"]))?;
        shell::run(&mut cargo)
    }

    /// Makes any cargo command one for this target.
    pub fn aim(&self, cargo: &mut Command) -> Result<()> {
        cargo
            .args(["--target", self.triple])
            .env("CARGO_TARGET_DIR", target_folder()?);
        if let Some(source) = &self.std_source {
            cargo
                .arg("-Zbuild-std")
                .env("RUSTC_BOOTSTRAP", "1")
                .env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        }
        Ok(())
    }

    /// Like `run`, and returns the built file of this name.
    pub fn build(&self, cargo: Command, file_name: &str) -> Result<PathBuf> {
        self.run(cargo)?;
        Ok(target_folder()?
            .join(self.triple)
            .join("release")
            .join(file_name))
    }
}

/// A folder of its own, since `RUSTC_BOOTSTRAP` would make the native build start over.
fn target_folder() -> Result<PathBuf> {
    let metadata = shell::cargo_metadata(&["--no-deps"])?;
    let target = metadata["target_directory"].as_str();
    Ok(Path::new(target.context("cargo names no target folder")?).join("cross"))
}

/// Shows that the library compiles for a Quest, which needs no NDK.
pub fn check_android() -> Result<()> {
    Target::set_up(ANDROID)?.run(shell::cargo("check"))
}
