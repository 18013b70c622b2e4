//! Heft's commands. Each sets up whatever it is missing.

mod addon;
mod android;
mod bench;
mod cache;
mod cross;
mod debian;
mod demo;
mod godot;
mod package;
mod paths;
mod platform;
mod reference;
mod shell;
mod test;
mod wine;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::addon::Profile;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo [STATION...]        Run the demo, from the first station named: in a headset or a window
      --tour               Have scripted hands play those stations, or all; implied by no display
      --mode MODE          Play the tour with no window in this mode; may be repeated
      -- GODOT ARGUMENTS   Pass the rest to Godot
  test [FILTER...]         Run every test, or those whose names contain a filter
      --mode MODE          Run the suites in this mode, such as jolt:60:90; may be repeated
      --seed NUMBER        Seed the suites' random numbers
      --no-build           Use the library in addons/heft/bin, and compile nothing
      --arm64              Run only the suites, on arm64 under qemu
  build                    Leave an optimised addon in addons/heft
  reference                Write docs/reference from the classes' help
  godot                    Print the path of a Godot 4 executable
  bench [NAME...]          Print the benchmark table, or the cases whose names contain one of these
      --rounds=N           Play each case this many times
      --minutes=N          The length of the memory case
  package                  Write dist/heft-VERSION.zip with each library that can be built here
      --platform NAME      Require this platform, and leave out those not named; may be repeated
      --prebuilt FOLDER    Take the libraries that this unzipped addon has, and build the rest
  check-android            Compile for the Quest without linking, which needs no NDK
  check-windows            Load the Windows library and run the core's tests, under Wine

GODOT names a Godot executable to use. HEFT_CACHE names the folder for downloads.";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    match run(&command.to_string_lossy(), arguments.collect()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Returns false after a failure that the command has already shown.
fn run(command: &str, arguments: Vec<OsString>) -> Result<bool> {
    match (command, &arguments[..]) {
        ("test", _) => return test::run(arguments),
        ("demo", _) => return demo::run(arguments),
        ("bench", _) => bench::run(arguments)?,
        ("package", _) => package::run(arguments)?,
        ("reference", []) => reference::write()?,
        ("check-android", []) => cross::check_android()?,
        ("check-windows", []) => wine::check_windows()?,
        ("build", []) => {
            addon::build(Profile::Release)?;
            addon::link_into_projects()?;
            shell::announce("The addon is ready in addons/heft");
        }
        ("godot", []) => println!("{}", godot::find()?.display()),
        ("" | "help" | "--help" | "-h", _) => println!("{USAGE}"),
        _ => bail!("that is not a command, or it takes no arguments\n\n{USAGE}"),
    }
    Ok(true)
}
