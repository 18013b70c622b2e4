//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};

pub fn root() -> PathBuf {
    // Cargo's word at run time comes first, since checkouts can share one target folder.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let root = Path::new(&xtask).ancestors().nth(2);
    root.expect("xtask is two folders below the root").into()
}

pub fn addon() -> PathBuf {
    root().join("addons").join("heft")
}

pub fn demo() -> PathBuf {
    root().join("godot-project")
}

pub fn tests() -> PathBuf {
    root().join("tests")
}
