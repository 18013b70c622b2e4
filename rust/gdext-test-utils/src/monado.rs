//! A real OpenXR session: Godot on Monado, drawing with software Vulkan on a virtual display.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{Mode, Outcome, ScratchProject, Suite, SuiteOptions, judge_suite};

const SETTINGS: &str = "[xr]\nopenxr/enabled=true\nopenxr/extensions/hand_tracking=true\nshaders/enabled=true\nopenxr/startup_alert=false\n";

/// Godot 4.6 logs these as it leaves any OpenXR session, even with no addon present.
const ENGINE_NOISE: [&str; 2] = [
    "nonexistent connection from '<OpenXRSpatialEntityExtension",
    "'N9OpenXRAPI18InteractionProfileE' were leaked at exit",
];

/// An unpacked Debian root that holds [`Monado::PACKAGES`].
pub struct Monado {
    pub root: PathBuf,
}

impl Monado {
    pub const PACKAGES: &[&str] = &[
        "godot",
        "monado-service",
        "libopenxr1-monado",
        "mesa-vulkan-drivers",
        "xvfb",
        "dash",
        "coreutils",
    ];

    /// Plays a suite in an OpenXR session, with the root's own Godot.
    pub fn run(
        &self,
        project: &ScratchProject,
        suite: &Suite,
        options: &SuiteOptions,
    ) -> Result<Vec<Outcome>> {
        let mode = options.modes.first().copied().unwrap_or(Mode::JOLT);
        project.override_settings(&(mode.project_settings() + SETTINGS))?;
        let mut run = suite.play(self.sandbox(project), mode, options)?;
        run.lines
            .retain(|line| !ENGINE_NOISE.iter().any(|noise| line.contains(noise)));
        Ok(judge_suite(&suite.name, &suite.tests, &run))
    }

    fn sandbox(&self, project: &ScratchProject) -> Command {
        let mut command = Command::new("bwrap");
        // The remote driver listens on every interface, so it gets a network of its own. Having
        // its own processes too means that none outlives the test.
        command.args([
            "--unshare-net",
            "--unshare-pid",
            "--unshare-ipc",
            "--die-with-parent",
        ]);
        for folder in ["usr", "etc"] {
            command
                .arg("--ro-bind")
                .arg(self.root.join(folder))
                .arg(format!("/{folder}"));
        }
        for folder in ["bin", "lib", "lib64"] {
            command.args(["--symlink", &format!("usr/{folder}"), &format!("/{folder}")]);
        }
        command
            .args(["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"])
            .arg("--bind")
            .args([project.path(), "/project".into()])
            .args(["--chdir", "/project"])
            .args(["/bin/sh", "-c", include_str!("monado.sh"), "session"]);
        command
    }
}
