//! Debian's packages, unpacked into the cache and not into the system.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell;

/// Debian 12 and 13 have only Godot 3.
const SUITE: &str = "forky";

pub fn is_this_system() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|l| l == "ID=debian"))
}

fn is_root() -> Result<bool> {
    Ok(shell::read(Command::new("id").arg("-u"))? == "0")
}

/// Installs system packages, unless the program that they provide is there already.
pub fn require(program: &str, packages: &[&str]) -> Result<()> {
    if shell::find_on_path(program).is_some() {
        return Ok(());
    }
    let names = packages.join(" ");
    ensure!(
        is_this_system(),
        "install {program}, which Debian packages as {names}"
    );
    shell::announce(format!("Installing {names}"));
    let is_root = is_root()?;
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        command.args(["-o", "DPkg::Lock::Timeout=300"]);
        command
    };
    shell::run(apt_get().arg("update"))
        .and_then(|()| {
            let install = ["install", "--yes", "--no-install-recommends"];
            shell::run(apt_get().args(install).args(packages))
        })
        .with_context(|| format!("{program} is missing; as root, run `apt-get install {names}`"))
}

/// Packages and all that they depend on, unpacked into a folder.
pub struct Root {
    folder: PathBuf,
    /// The folder of shared libraries, relative to `folder`.
    libraries: PathBuf,
}

impl Root {
    /// Unpacks for this machine's processor, or for the Debian architecture given.
    pub fn unpack(folder: &Path, packages: &[&str], architecture: Option<&str>) -> Result<Self> {
        require("mmdebstrap", &["mmdebstrap", "debian-archive-keyring"])?;
        let packages = packages.join(",");
        shell::announce(format!("Fetching {packages} from Debian {SUITE}"));
        let mut command = Command::new("mmdebstrap");
        command
            // Extracting runs no package's scripts, and so needs no privileges.
            .args(["--variant=extract", "--skip=check/qemu,chroot/mount"])
            .args((!is_root()?).then_some("--mode=chrootless"))
            // A mirror may be a dated snapshot. Its signatures are still checked.
            .arg(r#"--aptopt=Acquire::Check-Valid-Until "false""#)
            .arg(format!("--include={packages}"))
            .args(architecture.map(|name| format!("--architectures={name}")))
            .arg(SUITE)
            .arg(folder);
        shell::run(&mut command).context("could not fetch Debian's packages")?;
        Self::at(folder)
    }

    fn at(folder: &Path) -> Result<Self> {
        let libraries = fs::read_dir(folder.join("usr/lib"))?
            .filter_map(|entry| Some(Path::new("usr/lib").join(entry.ok()?.file_name())))
            .find(|libraries| folder.join(libraries).join("libc.so.6").exists())
            .with_context(|| format!("{} has no C library", folder.display()))?;
        let folder = folder.to_owned();
        Ok(Self { folder, libraries })
    }

    /// Has programs of this root load its libraries, once it has moved to `home`. They then run
    /// like any others: they see all files, the display and the system's graphics drivers.
    /// The root must include `patchelf`.
    pub fn make_runnable(&self, programs: &[&str], home: &Path) -> Result<()> {
        let here = self.folder.join(&self.libraries);
        let there = home.join(&self.libraries);
        let loader = fs::read_dir(&here)?
            .filter_map(|entry| Some(entry.ok()?.file_name()))
            .find(|name| name.to_string_lossy().starts_with("ld-linux"))
            .context("the root has no dynamic loader")?;
        let patchelf = || {
            let mut command = Command::new(here.join(&loader));
            command.arg("--library-path").arg(&here);
            command.arg(self.folder.join("usr/bin/patchelf"));
            command
        };
        for program in programs {
            shell::run(
                patchelf()
                    .arg("--set-interpreter")
                    .arg(there.join(&loader))
                    // Unlike a RUNPATH, an RPATH also holds for the libraries' own dependencies.
                    .args(["--force-rpath", "--set-rpath"])
                    .arg(format!("{0}:{0}/pulseaudio", there.display()))
                    .arg(self.folder.join("usr/bin").join(program)),
            )?;
        }
        // Its own search path points into the system, and would override the programs'.
        shell::run(
            patchelf()
                .arg("--remove-rpath")
                .arg(here.join("libpulse.so.0")),
        )
    }
}
