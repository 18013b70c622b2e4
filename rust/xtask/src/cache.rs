//! The folder of downloaded tools. An entry in it is either whole or absent.

use std::env;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell;

pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn at(folder: &Path) -> Result<Self> {
        let folder = path::absolute(folder)?;
        Ok(Self { folder })
    }

    pub fn of_user() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let shared = variable("XDG_CACHE_HOME")
            .or_else(|| variable("LOCALAPPDATA"))
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cache")));
        let folder = variable("HEFT_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(shared?.join("heft")))
            .context("there is no home folder; set HEFT_CACHE to a folder for downloads")?;
        Self::at(&folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// The folder of an entry. If it is missing, `fill` makes it in a staging folder, its first
    /// argument, which is then renamed to its second.
    pub fn entry(
        &self,
        name: &str,
        fill: impl FnOnce(&Path, &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.folder.join(name);
        if entry.exists() {
            return Ok(entry);
        }
        fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make the cache at {}", self.folder.display()))?;
        let lock = File::create(self.folder.join(format!("{name}.lock")))?;
        if lock.try_lock().is_err() {
            shell::announce(format!("Waiting for another command to fetch {name}"));
            lock.lock()?;
        }
        if entry.exists() {
            return Ok(entry);
        }

        let staging = self.folder.join(format!("{name}.partial"));
        if staging.exists() {
            // Left by a command that was interrupted.
            fs::remove_dir_all(&staging)?;
        }
        fs::create_dir(&staging)?;
        if let Err(error) = fill(&staging, &entry) {
            // The first error is the one to show, and the next attempt clears the folder anyway.
            let _ = fs::remove_dir_all(&staging);
            return Err(error);
        }
        fs::rename(&staging, &entry)?;
        Ok(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_attempt_leaves_nothing_in_the_next() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("tool.partial/stale")).unwrap();
        let cache = Cache::at(folder.path()).unwrap();
        let entry = cache.entry("tool", |_, _| Ok(())).unwrap();
        assert_eq!(fs::read_dir(entry).unwrap().count(), 0);
    }
}
