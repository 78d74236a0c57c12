//! `hdlgen sim` itself: that its checks can fail, and what it does when its tools let it down.

pub mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use common::{Folder, fails, hdlgen, json, stdout, words};

const TINY: &str = "pp --lanes 1 --bins 16 --coord-bits 3 --weight-bits 2 --axi-width 64";

fn sim(more: &str) -> Vec<&str> {
    [vec!["sim"], words(TINY), words(more)].concat()
}

/// A port, what it shows instead (`#` is the kernel's own value), and the complaint that must follow.
const SABOTAGE: [(&str, &str, &str); 24] = [
    ("m_axi_gmem0_arvalid", "# && time_q[0]", "arvalid fell before its handshake"),
    ("m_axi_gmem0_arvalid", "# || !ap_rst_n", "high during reset"),
    ("m_axi_gmem0_arvalid", "1'b0", "the kernel hangs"),
    ("m_axi_gmem0_araddr", "# + 64'h100000000", "outside the job's buffers"),
    ("m_axi_gmem0_araddr", "# | 64'd4", "is not aligned"),
    ("m_axi_gmem0_araddr", "# | 64'hff8", "crosses a 4 KiB boundary"),
    ("m_axi_gmem0_arlen", "8'd200", "past the end of the buffer"),
    ("m_axi_gmem0_arburst", "2'd2", "is not INCR"),
    ("m_axi_gmem0_arsize", "3'd2", "is not as wide as the bus"),
    ("m_axi_gmem0_awcache", "4'd0", "has the wrong cache"),
    ("m_axi_gmem0_awaddr", "last_read_q", "is an input"),
    ("m_axi_gmem0_wdata", "# ^ {63'd0, !m_axi_gmem0_wready}", "w* changed while waiting"),
    ("m_axi_gmem0_wdata", "# ^ 64'd2", "the sum of bin 0 is 2, and should be 0"),
    ("m_axi_gmem0_wstrb", "8'hfe", "and should be 0"),
    ("m_axi_gmem0_wlast", "1'b1", "wlast is high on beat 1"),
    ("m_axi_gmem0_wlast", "1'b0", "wlast is low"),
    ("m_axi_gmem0_bready", "1'b0", "done while a memory transaction is still open"),
    ("s_axi_control_bvalid", "1'b0", "got no answer"),
    ("s_axi_control_rdata", "# + (last_register_q == 12'h118 ? 32'd50 : 32'd0)", "the cycles register says"),
    ("s_axi_control_rdata", "# + (last_register_q == 12'h120 ? 32'd8 : 32'd0)", "the bytes_read register says"),
    ("s_axi_control_rdata", "# & (last_register_q == 12'h110 ? ~32'd2 : ~32'd0)", "not read_error"),
    ("s_axi_control_rdata", "# & (last_register_q == 12'h110 ? ~32'd1 : ~32'd0)", "'misaligned pointers' failed"),
    ("s_axi_control_rdata", "# ^ {31'd0, last_register_q == 12'h140}", "its lanes is 0, not 1"),
    ("interrupt", "1'b0", "'interrupts' failed"),
];

/// The tiny design in a wrapper that does the sabotage chosen by `$SABOTAGE`, so that one build serves them all.
fn saboteur() -> String {
    let verilog = stdout(&words(TINY));
    let (modules, top) = verilog.split_once("module hdlgen_pp (").unwrap();
    let declarations = top.lines().take_while(|line| *line != ");").map(|line| line.trim().trim_end_matches(','));
    let ports: Vec<_> = declarations.filter(|line| line.starts_with("input") || line.starts_with("output")).collect();
    let (mut body, mut connections) = (String::new(), Vec::new());
    for declaration in &ports {
        let port = *words(declaration).last().unwrap();
        let Some(kind) = declaration.strip_prefix("output ") else {
            connections.push(format!(".{port}({port})"));
            continue;
        };
        connections.push(format!(".{port}({port}_own)"));
        body += &format!("{kind}_own;\nassign {port} = ");
        for (index, (target, shown, _)) in SABOTAGE.iter().enumerate() {
            if *target == port.replace("irq", "interrupt") {
                body += &format!("sabotage == {} ? ({}) : ", index + 1, shown.replace('#', &format!("{port}_own")));
            }
        }
        body += &format!("{port}_own;\n");
    }
    format!(
        "{modules}module honest ({top}
        module hdlgen_pp ({});
          int sabotage = $c32(\"std::atoi(std::getenv(\\\"SABOTAGE\\\"))\");
          reg [7:0] time_q; reg [63:0] last_read_q; reg [11:0] last_register_q;
          initial $display(\"ok 1: no answer to the host\");
          always @(posedge ap_clk) begin
            time_q <= time_q + 8'd1;
            if (m_axi_gmem0_arvalid) last_read_q <= m_axi_gmem0_araddr & ~64'hfff;
            if (s_axi_control_arvalid) last_register_q <= s_axi_control_araddr;
          end
          {body} honest kernel ({});
        endmodule",
        ports.join(",\n"),
        connections.join(", ")
    )
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn every_kind_of_misbehaviour_is_named_and_exits_3() {
    let folder = Folder::new();
    let rtl = folder.file("saboteur.v", saboteur());
    let run = |sabotage: usize, more| {
        hdlgen().args(sim(more)).args(["--rtl", &rtl]).env("SABOTAGE", sabotage.to_string()).assert()
    };
    run(0, "").success();
    for (index, (port, shown, complaint)) in SABOTAGE.iter().enumerate() {
        // An address must be wrong in one way only, which takes a known job.
        let more = match *complaint {
            "is an input" => "--particles 600",
            "past the end of the buffer" | "crosses a 4 KiB boundary" => "--particles 8",
            "arvalid fell before its handshake" => "--only slow",
            _ => "",
        };
        let message = String::from_utf8_lossy(&run(index + 1, more).code(3).get_output().stderr).into_owned();
        assert!(message.contains(complaint), "{port} = {shown}:\n{message}");
        let reproducible = message.contains("to reproduce: hdlgen sim pp --lanes 1") && message.contains("--seed 1");
        assert!(reproducible, "{message}");
    }
}

#[test]
fn a_sized_job_reports_the_same_figures_in_json_and_stats() {
    let folder = Folder::new();
    let report = json(&[&sim("--particles 100 --board 7v3 --clock 200")[..], &["--stats", &folder.path("s")]].concat());
    assert_eq!(report, serde_json::from_str::<serde_json::Value>(&folder.read("s")).unwrap());
    assert_eq!((&report["source"], &report["board"]), (&"simulated".into(), &"7v3".into()));
    assert_eq!((&report["updates"], &report["passes"]), (&(100 * 99 / 2).into(), &1.into()));
    let number = |key: &str| report[key].as_f64().unwrap();
    assert!(number("cycles") > 4950.0, "one lane takes one pair a cycle");
    assert!((number("seconds") * 200e6 / number("cycles") - 1.0).abs() < 1e-9);
}

#[test]
fn more_queries_than_arrays_run_as_the_jobs_that_estimate_counts() {
    let work = words("sw --pes 4 --arrays 2 --axi-width 64 --queries 5 --target-length 300 --targets 3");
    let [simulated, predicted] = ["sim", "estimate"].map(|command| json(&[&[command], &work[..]].concat()));
    assert_eq!((&simulated["passes"], &simulated["updates"]), (&3.into(), &(5 * 4 * 300 * 3).into()));
    for key in ["passes", "updates", "bytes_read", "bytes_written"] {
        assert_eq!(simulated[key], predicted[key], "{key}");
    }
}

#[test]
fn a_size_too_large_to_check_is_refused() {
    let refusal = |size| fails(&[words("sim sw --pes 4 --target-length 9"), words(size)].concat(), 1);
    assert!(refusal("--queries 100001").contains("100001 jobs"));
    assert!(refusal("--targets 1000000000 --score-only").contains("over 4 GiB"));
    assert!(refusal("--targets 60000000").contains("pass --score-only"));
}

#[test]
fn memory_has_the_boards_rate_and_latency() {
    let folder = Folder::new();
    let cycles = |particles: u32, gb_per_s: f64, latency_ns: u32| {
        let board = stdout(&words("boards ku3 --toml"))
            .replace("read_gb_per_s = 10.34", &format!("read_gb_per_s = {gb_per_s:?}"))
            .replace("latency_ns = 232.0", &format!("latency_ns = {latency_ns}.0"));
        let (board, size) = (folder.file("board.toml", board), format!("--particles {particles}"));
        let report = json(&[&sim(&size)[..], &["--board", &board]].concat());
        (report["cycles"].as_f64().unwrap(), report["bytes_read"].as_f64().unwrap())
    };
    // 0.0625 GB/s at 250 MHz is a byte in 4 cycles.
    let (starved, bytes_read) = cycles(100, 0.0625, 4);
    assert!((1.0..1.02).contains(&(starved / (4.0 * bytes_read))), "{starved} cycles for {bytes_read} bytes");
    // A job without particles only writes, and waits once for the response: 4000 ns are 1000 cycles.
    assert_eq!(cycles(0, 10.0, 8000).0 - cycles(0, 10.0, 4000).0, 1000.0);
}

#[test]
fn the_seed_decides_the_run() {
    let cycles = |seed| json(&[&sim("--only slow")[..], &["--seed", seed]].concat())["cycles"].clone();
    assert_eq!(cycles("7"), cycles("7"));
    assert_ne!(cycles("7"), cycles("8"));
}

#[test]
fn waves_are_a_finished_fst_file() {
    let folder = Folder::new();
    stdout(&[&sim("--particles 5")[..], &["--waves", &folder.path("a b.fst")]].concat());
    // An FST file opens with a header block of type 0 and 329 bytes, which ends up holding the last time stamp.
    let trace = fs::read(folder.path("a b.fst")).unwrap();
    let number = |at: usize| u64::from_be_bytes(trace[at..at + 8].try_into().unwrap());
    assert_eq!((trace[0], number(1)), (0, 329));
    assert!(number(17) > 100 * 4000, "the trace ends at {} ps", number(17));
}

#[test]
fn bad_usage_exits_2() {
    assert!(fails(&sim("--engine model"), 2).contains("--engine sim"));
    assert!(fails(&sim("--design design.toml"), 2).contains("--design fixes the whole design"));
}

#[test]
fn bad_files_are_named() {
    let folder = Folder::new();
    let with = |flag, path: &str| fails(&[&sim("--particles 5")[..], &[flag, path]].concat(), 1);
    assert!(with("--rtl", &folder.path("absent.v")).contains("absent.v"));
    assert!(with("--rtl", &folder.file("broken.v", "module hdlgen_pp;\n  wire ;\nendmodule\n")).contains("broken.v:2"));
    assert!(with("--rtl", &folder.file("other.v", "module other;\nendmodule\n")).contains("--name"));
    assert!(with("--stats", &folder.path("absent/stats.json")).contains("cannot write"));
}

#[test]
fn a_missing_verilator_is_named_with_how_to_install_it() {
    let run = hdlgen().args(sim("")).env("PATH", Folder::new().root()).assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("apt-get install verilator"));
}

/// The simulator that a running hdlgen has started.
fn simulator_of(parent: u32) -> Option<i32> {
    let children = fs::read_to_string(format!("/proc/{parent}/task/{parent}/children")).ok()?;
    let is_simulator =
        |id: &&str| fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|name| name.starts_with("build-"));
    children.split_whitespace().find(is_simulator)?.parse().ok()
}

#[test]
fn a_killed_simulator_is_an_error_and_no_verdict() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hdlgen"));
    let mut run = command.args(sim("--particles 3000")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let simulator = loop {
        assert!(run.try_wait().unwrap().is_none(), "hdlgen ended before its simulator was found");
        match simulator_of(run.id()) {
            Some(id) => break id,
            None => thread::sleep(Duration::from_millis(20)),
        }
    };
    // SAFETY: a plain system call, on a process that this test started through hdlgen.
    assert_eq!(unsafe { libc::kill(simulator, libc::SIGKILL) }, 0);
    let output = run.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the simulator stopped unexpectedly (signal: 9"));
}

fn cached_files(cache: &Path) -> Vec<PathBuf> {
    fs::read_dir(cache).unwrap().map(|file| file.unwrap().path()).filter(|path| path.extension().is_none()).collect()
}

#[test]
#[ignore = "compiles Verilator's runtime twice; `make verify` runs it"]
fn concurrent_runs_share_one_build_and_a_damaged_cache_mends_itself() {
    let cache = Folder::new();
    let builds = || {
        let run = hdlgen().args(sim("--particles 20")).env("HDLGEN_CACHE", cache.root()).assert().success();
        String::from_utf8_lossy(&run.get_output().stderr).matches("building").count()
    };
    let runs = thread::scope(|scope| [(); 3].map(|()| scope.spawn(builds)).map(|run| run.join().unwrap()));
    assert_eq!(runs.iter().sum::<usize>(), 1);

    for path in cached_files(cache.root()) {
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 0xff;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!([builds(), builds()], [1, 0]);
}
