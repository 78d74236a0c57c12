//! What the tests share. Each test file uses some of it, and declares it `pub mod common;`.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

/// The binary, started in the repository's root.
pub fn hdlgen() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hdlgen"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// The standard output of a run that must succeed.
#[track_caller]
pub fn stdout(arguments: &[&str]) -> String {
    String::from_utf8_lossy(&hdlgen().args(arguments).assert().success().get_output().stdout).into_owned()
}

/// The report of a run that must succeed. `--json` is added unless it is there.
#[track_caller]
pub fn json(arguments: &[&str]) -> serde_json::Value {
    let flag: &[&str] = if arguments.contains(&"--json") { &[] } else { &["--json"] };
    serde_json::from_str(&stdout(&[arguments, flag].concat())).expect("the report is JSON")
}

/// The standard error of a run that must exit with `code`.
#[track_caller]
pub fn fails(arguments: &[&str], code: i32) -> String {
    String::from_utf8_lossy(&hdlgen().args(arguments).assert().code(code).get_output().stderr).into_owned()
}

/// Splits a command line that needs no quoting.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// A file of the real data, for a test that is ignored unless asked for, and whose name starts with `real_data`.
#[track_caller]
pub fn real_data(relative: &str) -> PathBuf {
    let folder = std::env::var_os("HDLGEN_SHARED").expect("HDLGEN_SHARED names the folder of real data");
    let path = Path::new(&folder).join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A temporary folder, with a space in its name.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self::new()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("hdlgen test ").expect("a temporary folder"))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// The path of `name` in it, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.root().join(name).to_str().expect("a UTF-8 path").to_owned()
    }

    /// Writes a file and gives its path.
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).expect("a writable folder");
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("a readable text file")
    }

    /// Everything that a program printed, in a run in this folder that must succeed.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let run = Command::new(program).current_dir(self.root()).args(arguments).assert().success();
        String::from_utf8_lossy(&[&run.get_output().stdout[..], &run.get_output().stderr].concat()).into_owned()
    }

    /// Writes the Verilog of a command such as `sw --pes 4` to `design.v`.
    #[track_caller]
    pub fn generate(&self, command: &str) -> String {
        self.file("design.v", stdout(&words(command)))
    }
}

/// Verilator and Icarus take the Verilog of a command such as `sw --pes 4` without a remark.
#[track_caller]
pub fn assert_lints_clean(command: &str) -> Folder {
    let folder = Folder::new();
    folder.generate(command);
    let lint = "--lint-only -Wall -Wno-DECLFILENAME --default-language 1364-2005 design.v";
    assert_eq!(folder.tool("verilator", &words(lint)), "", "{command}");
    assert_eq!(folder.tool("iverilog", &words("-g2005 -Wall -o design.vvp design.v")), "", "{command}");
    folder
}

/// So does Yosys, which finds no latch, loop or undriven wire.
#[track_caller]
pub fn assert_no_tool_has_a_remark(command: &str) {
    let script =
        "read_verilog design.v; hierarchy -check -auto-top; proc; check -assert; select -assert-none t:$dlatch";
    assert_eq!(assert_lints_clean(command).tool("yosys", &["-q", "-p", script]), "", "{command}");
}
