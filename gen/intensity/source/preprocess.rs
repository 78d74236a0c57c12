//! Runs clang, in a process of its own and under limits.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use tempfile::TempDir;

use super::headers;
use crate::intensity::request::Request;
use crate::support::tools::{Invocation, Tool};

/// What the preprocessor calls the user's file, whose real name might need escaping.
pub const MAIN_FILE: &str = "<kernel>";
const EXPANDED_LIMIT_MIB: u64 = 16;
const LIMIT_SECONDS: u64 = 20;
const MEMORY_LIMIT_MIB: u64 = 2048;
/// The kernel's copy lies this far down, so that `#include "../x.h"` finds nobody's file in the temporary folder.
const NESTING: &str = "1/2/3/4/5/6/7/8";
const COMMON_FLAGS: &str = "-Wno-everything -fsigned-char -ferror-limit=0 -fno-spell-checking -Ulinux -Uunix \
    -Xclang -fnative-half-type -Xclang -fnative-half-arguments-and-returns";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    OpenCl,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub language: Language,
    pub has_prelude: bool,
}

impl Dialect {
    fn flags(self) -> Vec<&'static str> {
        let own = match self.language {
            Language::C => "-x c -std=gnu11",
            Language::Cpp => "-x c++ -std=gnu++14",
            Language::OpenCl => "-x cl -cl-std=CL2.0 -target spir64 -ffreestanding",
        };
        own.split(' ').chain(COMMON_FLAGS.split_whitespace()).collect()
    }

    /// For text that has its headers in it.
    pub fn parsing_flags(self) -> Vec<&'static str> {
        let builtins = ["-cl-no-stdinc", "-Xclang", "-fdeclare-opencl-builtins"];
        let builtins = builtins.into_iter().filter(|_| self.language == Language::OpenCl);
        self.flags().into_iter().chain(["-nostdinc"]).chain(builtins).collect()
    }
}

/// A temporary folder with the kernel's text and our headers.
pub struct Scratch<'a> {
    folder: TempDir,
    pub kernel: &'a Path,
    pub text: &'a str,
    pub request: &'a Request,
}

fn clang() -> Invocation {
    Tool::CLANG.command().limit(LIMIT_SECONDS, MEMORY_LIMIT_MIB, EXPANDED_LIMIT_MIB).arg("-fno-crash-diagnostics")
}

impl<'a> Scratch<'a> {
    pub fn new(kernel: &'a Path, text: &'a str, request: &'a Request) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (own, mut whole) = (folder.path().join(NESTING), format!("#line 1 \"{MAIN_FILE}\"\n{text}\n"));
        for linked in &request.linked {
            ensure!(linked.is_file(), "--link {}: no such file", linked.display());
            let path = std::path::absolute(linked)?.display().to_string();
            ensure!(!path.contains(['"', '\n', '\r']), "--link {path}: C cannot include a file of this name");
            whole += &format!("\n#include \"{path}\"\n");
        }
        let written = fs::create_dir_all(&own).and_then(|()| fs::write(own.join("<input>"), whole));
        written.and_then(|()| headers::write(folder.path())).context("cannot write a temporary file")?;
        Ok(Scratch { folder, kernel, text, request })
    }

    /// The inner error is the file's, in this dialect.
    pub fn expand(&self, dialect: Dialect) -> Result<Result<String>> {
        let own = |name: &str| self.folder.path().join(name);
        // A leading "./" keeps a folder's name from being read as a flag.
        let folder = |real: &Path| Path::new(".").join(real).components().collect::<PathBuf>();
        // Ours come first, so that they stand in for a project's copy of the real ones too.
        let mut paths = vec![("-o", own("<output>")), ("-iquote", own("hls")), ("-I", own("hls"))];
        paths.push(("-iquote", folder(self.kernel.parent().unwrap_or(Path::new("")))));
        for path in &self.request.include {
            ensure!(path.is_dir(), "-I {}: no such folder", path.display());
            paths.push(("-I", folder(path)));
        }
        paths.extend((dialect.language == Language::OpenCl).then(|| ("-isystem", own("opencl"))));
        paths.extend(dialect.has_prelude.then(|| ("-include", own("hls/<prelude>.h"))));
        // -dD keeps the #define lines, to show which of them override a -D.
        let command = clang().args(dialect.flags()).args([
            "-E",
            "-dD",
            "-Wfatal-errors",
            "-D__SYNTHESIS__",
            "-D_GLIBCXX_NO_ASSERTIONS",
        ]);
        let command = command.args(paths.into_iter().flat_map(|(flag, path)| [OsString::from(flag), path.into()]));
        let command = command.args(self.request.defines.iter().map(|define| format!("-D{}", define.text)));
        let finished = command.arg(own(NESTING).join("<input>")).output()?;
        if !finished.status.success() {
            return self.explain(&String::from_utf8_lossy(&finished.stderr)).map(Err).ok_or_else(|| self.stopped());
        }
        let expanded = fs::read(own("<output>")).context("cannot read the preprocessor's output")?;
        Ok(Ok(String::from_utf8_lossy(&expanded).into_owned()))
    }

    /// Saves the text, and has clang parse it first where a file that exhausts it cannot take hdlgen along.
    pub fn rehearse(&self, dialect: Dialect, expanded: &str) -> Result<PathBuf> {
        let path = self.folder.path().join("<expanded>");
        fs::write(&path, expanded).context("cannot write a temporary file")?;
        let quietly = ["-fsyntax-only", "-fno-caret-diagnostics"];
        let finished = clang().args(dialect.parsing_flags()).args(quietly).arg(&path).output()?;
        let crashed = String::from_utf8_lossy(&finished.stderr).contains("Stack dump");
        if matches!(finished.status.code(), Some(0 | 1)) && !crashed { Ok(path) } else { Err(self.stopped()) }
    }

    fn stopped(&self) -> Error {
        anyhow!(
            "{}: clang stopped; the file nests too deeply, or is past a limit: {EXPANDED_LIMIT_MIB} MiB with its \
             headers and macros expanded, {MEMORY_LIMIT_MIB} MiB of memory or {LIMIT_SECONDS} s",
            self.kernel.display()
        )
    }

    /// Turns `file:line:column: error: cause` into our form.
    fn explain(&self, messages: &str) -> Option<Error> {
        let mut lines = messages.lines().filter(|line| !line.starts_with("clang"));
        let (place, cause) =
            lines.find_map(|line| line.split_once(": fatal error: ").or(line.split_once(": error: ")))?;
        let without_column = place.rsplit_once(':').map(|parts| parts.0).filter(|rest| rest.contains(':'));
        let place = without_column.unwrap_or(place).trim_start_matches("./");
        let place = place.replace(MAIN_FILE, &self.kernel.display().to_string());
        Some(match cause.split_once("' file not found").map(|(header, _)| header.trim_start_matches('\'')) {
            Some(header) if header.starts_with("hls_") || header.starts_with("ap_") => {
                anyhow!("{place}: {header} is not among the HLS headers that are counted; write a stand-in for it")
            }
            Some(header) => anyhow!("{place}: cannot find {header}; add its folder with -I DIR"),
            None => anyhow!("{place}: {cause}"),
        })
    }
}
