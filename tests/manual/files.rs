//! Output files appear whole or not at all, and never in place of an input.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use flate2::read::GzDecoder;

use crate::common::{self, Folder, words};

const SPHERE: &str = "sphere --particles 3";

/// A folder with two small inputs.
fn inputs() -> Folder {
    let folder = Folder::new();
    folder.file("a.fa", ">a\nACGT\n");
    folder.file("points", "0 0 0\n0 0 4\n");
    folder
}

fn command(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hdlgen"));
    command.current_dir(folder.root()).args(words(line));
    command
}

/// The standard error of a run that prints no result.
#[track_caller]
fn exits(code: i32, folder: &Folder, line: &str) -> String {
    let run = assert_cmd::Command::from_std(command(folder, line)).assert().code(code).stdout("");
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

#[test]
fn an_output_that_cannot_be_written_is_named_with_the_cause() {
    let folder = inputs();
    for (line, message) in [
        ("sphere --particles 3 -o absent/out", "cannot write absent/out: there is no folder absent"),
        ("sphere --particles 3 -o absent/", "cannot write absent/: it names a folder"),
        ("sphere --particles 3 -o /dev/full", "cannot write /dev/full: No space left"),
        ("align a.fa a.fa --engine model --stats .", "cannot write .: it names a folder"),
    ] {
        let error = exits(1, &folder, line);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn slips_in_naming_files_are_refused_before_anything_is_written() {
    let folder = inputs();
    symlink("points", folder.path("link")).unwrap();
    for (line, message) in [
        ("align a.fa a.fa -o ./a.fa", "a.fa, the file of QUERIES"),
        ("histogram points -o link", "points, the file of PARTICLES"),
        ("histogram - --design points --stats points", "points, the file of --design"),
        ("align a.fa a.fa --matrix points -o points", "points, the file of --matrix"),
        ("spectrum points -o out --plot out", "--plot would replace"),
        ("spectrum points --plot -", "only one of -o and --plot can be - (standard output)"),
        ("spectrum - --fit -", "only one of PARTICLES and --fit can be - (standard input)"),
        ("spectrum points --plot fit.PNG", "a plot is SVG"),
        ("align a.fa a.fa --format sam -o out.bam", "pipe --format sam into samtools"),
        ("align a.fa a.fa --top 0", "leave --top out"),
    ] {
        let error = exits(2, &folder, &format!("{line} --engine model"));
        assert!(error.contains(message), "{error}");
    }
    assert!(exits(2, &folder, "sw --design points -o points").contains("the file of --design"));
    assert_eq!((fs::read_dir(folder.root()).unwrap().count(), &*folder.read("a.fa")), (3, ">a\nACGT\n"));
    exits(0, &folder, "histogram points --engine model -o /dev/null --stats /dev/null");
    assert!(exits(0, &folder, "align a.fa a.fa --engine model -o out.sam").contains("pass --format sam"));
}

#[test]
fn links_permissions_and_a_redirected_standard_output_survive() {
    let (folder, sphere) = (Folder::new(), common::stdout(&words(SPHERE)));
    symlink("new", folder.path("link")).unwrap();
    exits(0, &folder, &format!("{SPHERE} -o link"));
    assert_eq!(folder.read("new"), sphere);

    fs::set_permissions(folder.path("new"), Permissions::from_mode(0o662)).unwrap();
    exits(0, &folder, &format!("{SPHERE} -o new"));
    assert_eq!(fs::metadata(folder.path("new")).unwrap().permissions().mode() & 0o777, 0o662);

    let log = File::options().append(true).open(folder.file("log", "before\n")).unwrap();
    assert!(command(&folder, &format!("{SPHERE} -o /dev/stdout")).stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), format!("before\n{sphere}"));
}

#[test]
fn a_name_that_ends_in_gz_is_gzipped() {
    let (folder, mut unpacked) = (Folder::new(), String::new());
    exits(0, &folder, &format!("{SPHERE} -o out.gz"));
    GzDecoder::new(File::open(folder.path("out.gz")).unwrap()).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, common::stdout(&words(SPHERE)));
}

#[test]
fn a_killed_run_leaves_no_file() {
    let folder = Folder::new();
    let mut run = command(&folder, "sphere --particles 100000000 -o out").spawn().unwrap();
    let (descriptors, root) = (format!("/proc/{}/fd", run.id()), folder.root().canonicalize().unwrap());
    let is_writing = || {
        let mut files = fs::read_dir(&descriptors).unwrap().flatten().flat_map(|entry| fs::read_link(entry.path()));
        files.any(|file| file.starts_with(&root))
    };
    while !is_writing() {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(fs::read_dir(root).unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_is_no_error_and_leaves_the_plot() {
    let (folder, (reader, writer)) = (inputs(), std::io::pipe().unwrap());
    drop(reader);
    let mut spectrum = command(&folder, "spectrum points --engine model --points 1000 --plot plot.svg");
    assert!(spectrum.stdout(writer).stderr(Stdio::null()).status().unwrap().success());
    assert!(folder.read("plot.svg").trim_end().ends_with("</svg>"));
}
