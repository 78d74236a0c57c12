//! Finds and loads the libclang that goes with `clang`.

use std::env;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clang::Clang;

use crate::support::tools::Tool;

const VARIABLE: &str = "LIBCLANG_PATH";

pub struct Library {
    /// The major version of `clang`.
    wanted: Option<u32>,
}

/// The first number in `14.0.6` or `Debian clang version 14.0.6`.
fn major(version: &str) -> Option<u32> {
    version.split([' ', '.']).find_map(|word| word.parse().ok())
}

impl Library {
    /// Points the loader at the library beside `clang`, unless the user has named one.
    ///
    /// # Safety
    /// It sets a variable of the environment, so no other thread may be running.
    pub unsafe fn find() -> Result<Library> {
        // It is `lib/clang/VERSION`.
        let resources = PathBuf::from(Tool::CLANG.command().arg("-print-resource-dir").run()?.trim_end());
        let is_library = |entry: DirEntry| entry.file_name().to_string_lossy().starts_with("libclang.so");
        let has_library = |folder: &&Path| folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_library));
        if let (Some(folder), None) = (resources.ancestors().nth(2).filter(has_library), env::var_os(VARIABLE)) {
            // SAFETY: the caller's promise.
            unsafe { env::set_var(VARIABLE, folder) };
        }
        Ok(Library { wanted: resources.file_name().and_then(|version| major(version.to_str()?)) })
    }

    /// For the calling thread only.
    pub fn load(&self) -> Result<Clang> {
        let way_out = format!("(on Debian or Ubuntu: sudo apt-get install clang), or name its folder in {VARIABLE}");
        let clang =
            Clang::new().map_err(|_| anyhow!("clang's library, libclang, was not found; install it {way_out}"))?;
        // The headers that `clang` has expanded use the built-ins of its own version.
        if let Some((found, wanted)) = major(&clang::get_version()).zip(self.wanted) {
            ensure!(
                found >= wanted,
                "libclang {found} is older than clang {wanted}; install the same version {way_out}"
            );
        }
        Ok(clang)
    }
}
