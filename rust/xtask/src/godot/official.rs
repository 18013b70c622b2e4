//! Fetches the official build of Godot, and checks it against the release's list of checksums.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::cache::Cache;
use crate::shell;

const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

struct Build {
    archive: String,
    /// Its path inside the archive.
    executable: String,
}

impl Build {
    fn for_platform(os: &str, arch: &str) -> Result<Self> {
        let platform = match (os, arch) {
            ("linux", "x86_64") => "linux.x86_64",
            ("linux", "aarch64") => "linux.arm64",
            ("windows", "x86_64") => "win64.exe",
            ("windows", "aarch64") => "windows_arm64.exe",
            ("macos", _) => "macos.universal",
            _ => bail!("there is no official build for {os} on {arch}"),
        };
        let name = format!("Godot_v{VERSION}_{platform}");
        Ok(Self {
            archive: format!("{name}.zip"),
            executable: match os {
                "macos" => "Godot.app/Contents/MacOS/Godot".to_owned(),
                _ => name,
            },
        })
    }
}

pub fn fetch(cache: &Cache) -> Result<PathBuf> {
    fetch_from(RELEASES, &Build::for_platform(OS, ARCH)?, cache)
}

fn fetch_from(releases: &str, build: &Build, cache: &Cache) -> Result<PathBuf> {
    let folder = cache.entry(&format!("godot-{VERSION}"), |staging, _| {
        let checksums = download(releases, CHECKSUMS, staging)?;
        let archive = download(releases, &build.archive, staging)?;
        verify(&archive, &build.archive, &fs::read_to_string(checksums)?)?;
        ZipArchive::new(File::open(&archive)?)?.extract(staging)?;
        ensure!(
            staging.join(&build.executable).is_file(),
            "{} does not hold {}",
            build.archive,
            build.executable
        );
        Ok(fs::remove_file(archive)?)
    })?;
    Ok(folder.join(&build.executable))
}

/// Uses curl, which Windows and macOS include, and which knows the system's proxies and certificates.
fn download(releases: &str, name: &str, folder: &Path) -> Result<PathBuf> {
    let (url, file) = (format!("{releases}/{VERSION}/{name}"), folder.join(name));
    shell::announce(format!("Downloading {url}"));
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--progress-bar"])
        .args(["--connect-timeout", "30", "--speed-time", "60"])
        .args(["--noproxy", "127.0.0.1", "--output"])
        .arg(&file)
        .arg(&url);
    shell::run(&mut curl).with_context(|| format!("could not download {url}"))?;
    Ok(file)
}

fn verify(file: &Path, name: &str, checksums: &str) -> Result<()> {
    let (published, _) = checksums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find(|(_, listed)| listed.trim() == name)
        .with_context(|| format!("{CHECKSUMS} does not list {name}"))?;
    ensure!(
        format!("{:x}", Sha512::digest(fs::read(file)?)) == published,
        "{name} does not match its published checksum"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;
    use std::thread;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn build() -> Build {
        Build::for_platform("linux", "x86_64").unwrap()
    }

    fn archive_holding(name: &str) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(name, options).unwrap();
        zip.write_all(b"engine").unwrap();
        zip.finish().unwrap().into_inner()
    }

    fn checksums_of(archive: &[u8]) -> Vec<u8> {
        let sum = Sha512::digest(archive);
        format!("00  other.zip\n{sum:x}  {}\n", build().archive).into_bytes()
    }

    fn ok(body: &[u8]) -> Vec<u8> {
        let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
        [head.as_bytes(), body].concat()
    }

    /// Answers one request for the checksums and one for the archive, then stops.
    fn serve(checksums: Vec<u8>, archive: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for (name, response) in [(CHECKSUMS.into(), checksums), (build().archive, archive)] {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                assert!(request[0].starts_with(&format!("GET /{VERSION}/{name} ")));
                stream.write_all(&response).unwrap();
            }
        });
        address
    }

    fn assert_refused(checksums: Vec<u8>, archive: Vec<u8>, message: &str) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path()).unwrap();
        let error = fetch_from(&serve(checksums, archive), &build(), &cache).unwrap_err();
        assert!(format!("{error:#}").contains(message), "{error:#}");
        let mut left = fs::read_dir(folder.path()).unwrap();
        assert!(left.all(|entry| entry.unwrap().path().extension().unwrap() == "lock"));
    }

    #[test]
    fn a_good_download_is_unpacked_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path()).unwrap();
        let archive = archive_holding(&build().executable);
        let server = serve(ok(&checksums_of(&archive)), ok(&archive));
        let godot = fetch_from(&server, &build(), &cache).unwrap();
        assert_eq!(fs::read(&godot).unwrap(), b"engine");
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_ne!(
                fs::metadata(&godot).unwrap().permissions().mode() & 0o100,
                0
            );
        }
        // The server has stopped, so this can only come from the cache.
        assert_eq!(fetch_from(&server, &build(), &cache).unwrap(), godot);
    }

    #[test]
    fn a_wrong_or_missing_checksum_is_refused() {
        let archive = archive_holding(&build().executable);
        assert_refused(ok(&checksums_of(b"other")), ok(&archive), "does not match");
        assert_refused(ok(b""), ok(&archive), "does not list");
    }

    #[test]
    fn a_failed_or_cut_download_is_refused() {
        let archive = archive_holding(&build().executable);
        let mut cut = ok(&archive);
        cut.truncate(cut.len() - 10);
        for response in [cut, b"HTTP/1.0 404 Not Found\r\n\r\n".to_vec()] {
            assert_refused(ok(&checksums_of(&archive)), response, "could not download");
        }
    }

    #[test]
    fn an_archive_without_godot_is_refused() {
        let archive = archive_holding("readme.txt");
        assert_refused(ok(&checksums_of(&archive)), ok(&archive), "does not hold");
    }
}
