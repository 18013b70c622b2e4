//! Makes the zip that game makers install.

mod licences;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gdext_test_utils::copy_folder;
use lexopt::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::platform::Platform;
use crate::{paths, shell};

pub fn run(arguments: Vec<OsString>) -> Result<()> {
    let (mut required, mut prebuilt) = (Vec::new(), None);
    let mut parser = lexopt::Parser::from_args(arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("platform") => required.push(parser.value()?.string()?.parse()?),
            Long("prebuilt") => prebuilt = Some(PathBuf::from(parser.value()?)),
            _ => return Err(argument.unexpected().into()),
        }
    }
    let is_optional = required.is_empty();
    let platforms = if is_optional {
        &Platform::RELEASED
    } else {
        &required[..]
    };

    let (mut libraries, mut left_out) = (Vec::new(), Vec::new());
    for &platform in platforms {
        let ready = prebuilt
            .as_ref()
            .map(|addon| addon.join(platform.library()));
        if let Some(library) = ready.filter(|library| library.exists()) {
            libraries.push((platform, library));
            continue;
        }
        match platform.prepare() {
            Ok(build) => libraries.push((platform, build()?)),
            Err(error) if is_optional => left_out.push((platform, error)),
            Err(error) => return Err(error.context(format!("cannot build {}", platform.name()))),
        }
    }

    let name = format!("heft-{}.zip", env!("CARGO_PKG_VERSION"));
    let zip = paths::root().join("dist").join(&name);
    write(&libraries, &zip)?;
    println!("Wrote dist/{name}");
    for (platform, library) in libraries {
        println!("  Has {}: {:.2} MB", platform.name(), megabytes(&library)?);
    }
    for (platform, advice) in left_out {
        println!("  Left out {}: {advice:#}", platform.name());
    }
    Ok(())
}

pub fn megabytes(file: &Path) -> Result<f64> {
    Ok(fs::metadata(file)?.len() as f64 / 1e6)
}

/// Writes a zip of the addon with these libraries, and no others.
pub fn write(libraries: &[(Platform, PathBuf)], zip: &Path) -> Result<()> {
    ensure!(!libraries.is_empty(), "no library could be built");
    shell::announce("Packing the addon");
    let staging = tempfile::tempdir()?;
    let addon = staging.path();
    copy_folder(&paths::addon(), addon, &["bin"])?;
    fs::create_dir(addon.join("bin"))?;
    for (platform, library) in libraries {
        fs::copy(library, addon.join(platform.library()))?;
    }
    let extension = addon.join("heft.gdextension");
    let is_present = |library: &str| addon.join(library).exists();
    let narrowed = keep_libraries(&fs::read_to_string(&extension)?, is_present);
    fs::write(extension, narrowed)?;
    fs::copy(paths::root().join("LICENSE"), addon.join("LICENSE"))?;
    fs::write(addon.join("THIRD_PARTY_LICENSES.txt"), licences::notice()?)?;

    fs::create_dir_all(zip.parent().context("the zip has no folder")?)?;
    let partial = zip.with_extension("partial");
    let mut writer = ZipWriter::new(File::create(&partial)?);
    add_folder(&mut writer, addon, "addons/heft")?;
    writer.finish()?;
    Ok(fs::rename(partial, zip)?)
}

/// Drops the entries of a `.gdextension` for missing libraries, so that Godot says that the
/// platform is unsupported and not that a file is lost.
fn keep_libraries(extension: &str, is_present: impl Fn(&str) -> bool) -> String {
    let mut section = "";
    let mut kept = String::new();
    for line in extension.lines() {
        if line.starts_with('[') {
            section = line;
        }
        let library = line.split('"').nth(1).filter(|_| section == "[libraries]");
        if library.is_none_or(&is_present) {
            kept += line;
            kept.push('\n');
        }
    }
    kept
}

/// In order of name and with no dates, so that the same files give the same zip.
fn add_folder(zip: &mut ZipWriter<File>, folder: &Path, name: &str) -> Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let name = format!("{name}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            add_folder(zip, &entry.path(), &name)?;
        } else {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_has_the_workspace_s_version() {
        let plugin = include_str!("../../../../addons/heft/plugin.cfg");
        assert!(plugin.contains(concat!("version=\"", env!("CARGO_PKG_VERSION"), "\"")));
    }

    #[test]
    fn only_missing_libraries_are_dropped() {
        let extension = "[libraries]\na = \"a.so\"\nb = \"b.so\"\n\n[icons]\nC = \"c.svg\"\n";
        assert_eq!(
            keep_libraries(extension, |library| library == "b.so"),
            extension.replace("a = \"a.so\"\n", "")
        );
    }
}
