//! Both hosts on an Alveo: against tools/xrt.c, which the simulated kernel answers, and against XRT's own emulation of nothing.

use std::fs;
use std::os::unix::fs::symlink;

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{Folder, fails, hdlgen, words};
use crate::stand_in::{Behaviour, StandIn, TOOLS};
use crate::{Export, PP, SW, printed};

const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Werror", "-isystem/usr/include/xrt"];

struct Alveo {
    export: Export,
    card: StandIn,
    top: &'static str,
    banks: String,
}

impl Alveo {
    /// Its xclbin was linked at 217 MHz.
    fn new(design: &str, top: &'static str, width: usize) -> Self {
        let export = Export::new(design, "u200");
        let (card, scratch, xml) =
            (StandIn::new(&export, top, width), &export.scratch, export.read("vitis/kernel.xml"));
        let bank = |argument: &str| argument.split_once("m_axi_gmem").map_or("-", |(_, rest)| &rest[..1]).to_owned();
        let banks: String = xml.split("<arg ").skip(1).map(bank).collect();

        fs::create_dir(scratch.path("lib")).unwrap();
        for (source, flags, output) in [("xrt", "-shared -fPIC", "lib/libxrt_coreutil.so.2"), ("xclbin", "", "xclbin")]
        {
            let mut compile = Command::new("cc");
            compile.args(STRICT).args(words(flags)).arg(format!("{TOOLS}/{source}.c"));
            printed(compile.args(["-o", &scratch.path(output)]), true);
        }
        let kernel = &xml[xml.find("<kernel ").unwrap()..xml.find("</kernel>").unwrap()];
        // The linker puts ports and arguments directly in the kernel.
        let kernel: String =
            kernel.lines().filter(|line| !line.ends_with("args>") && !line.ends_with("ports>")).collect();
        let instance =
            format!("<instance name=\"{top}_1\"><addrRemap base=\"0x1800000\" port=\"s_axi_control\"/></instance>");
        let metadata = format!(
            "<project><platform><device><core>{kernel}{instance}</kernel></core></device></platform></project>"
        );
        let mut link = Command::new(scratch.path("xclbin"));
        link.args(["217", &format!("{top}:{top}_1"), &banks.trim_end_matches('-').len().to_string()]);
        scratch.file("k.xclbin", link.write_stdin(metadata).output().unwrap().stdout);
        // XRT's headers come first, so a prototype of ours that differs is an error.
        let headers = ["bo", "device", "kernel"].map(|name| format!("-include xrt/xrt_{name}.h")).join(" ");
        let flags = format!("CFLAGS=-D_DEFAULT_SOURCE -D_FILE_OFFSET_BITS=64 {} {headers}", STRICT.join(" "));
        printed(export.make("host").arg(flags), true);
        Self { export, card, top, banks }
    }

    fn with_stand_in(&self, mut host: Command) -> Command {
        host.env("XILINX_XRT", self.export.scratch.root()).env("XRT_CARD", &self.card.device);
        host.env("XRT_KERNEL", self.top).env("XRT_BANKS", &self.banks);
        host
    }

    fn hdlgen(&self, arguments: &[&str]) -> Command {
        let mut host = hdlgen();
        host.args(arguments).args(["--design", &self.export.path("design.toml"), "--engine", "card"]);
        host.args(["--xclbin", &self.export.scratch.path("k.xclbin")]);
        self.with_stand_in(host)
    }

    fn hosts(&self) -> [Command; 2] {
        let mut c_host = Command::new(self.export.path("build/host"));
        c_host.args(["xrt:0", &self.export.scratch.path("k.xclbin")]);
        [self.hdlgen(&words("sim pp --particles 9 --device xrt:0")), self.with_stand_in(c_host)]
    }
}

#[test]
fn align_on_two_banks_gives_the_alignments_that_were_worked_out_by_hand_at_the_xclbins_clock() {
    let mut alveo = Alveo::new(SW, "hdlgen_sw", 64);
    let scratch = &alveo.export.scratch;
    let query = scratch.file("query.fa", ">q\nACGTTGCAAG\n");
    let targets = scratch.file("targets.fa", ">exact\nTTACGTTGCAAGTT\n>gap\nACGTTCGCAAG\n");
    let mut align = alveo.hdlgen(&["align", &query, &targets, "--stats", &scratch.path("stats.json")]);
    let text = alveo.card.serve(&mut align, Behaviour::Works, 0);
    let rows: Vec<_> = text.lines().skip(1).take(2).map(words).collect();
    assert_eq!(rows, [words("q exact 20 1 10 3 12 10= +"), words("q gap 19 1 10 1 11 5=1D5= +")]);
    assert!(text.contains("217 MHz, not 250"), "{text}");
    let stats: Value = serde_json::from_str(&scratch.read("stats.json")).unwrap();
    assert!(stats["source"] == "card" && stats["clock_mhz"] == 217.0, "{stats}");
    assert!((stats["seconds"].as_f64().unwrap() * 217e6 - stats["cycles"].as_f64().unwrap()).abs() < 0.01);
    let [_, mut c_host] = alveo.hosts();
    assert!(alveo.card.serve(&mut c_host, Behaviour::Works, 0).starts_with("PASS"));
}

#[test]
fn both_hosts_report_each_fault_of_an_alveo() {
    let mut alveo = Alveo::new(PP, "hdlgen_pp", 128);
    let expect = |alveo: &mut Alveo, setting: (&str, &str), behaviour, code, causes: [&str; 2]| {
        for (mut host, cause) in alveo.hosts().into_iter().zip(causes) {
            let message = alveo.card.serve(host.env(setting.0, setting.1), behaviour, code);
            assert!(message.contains(cause), "{setting:?}: {message}");
        }
    };
    let (usual, works) = (("XRT_FAILS", ""), Behaviour::Works);
    expect(&mut alveo, usual, works, 0, ["PASS"; 2]);
    // The right answer is still in the memory.
    expect(&mut alveo, usual, Behaviour::Pretends(0), 3, ["failed", "and should be"]);
    expect(&mut alveo, usual, Behaviour::Pretends(2), 3, ["read_error", "status 0x2"]);
    for (setting, code, cause) in [
        (("XILINX_XRT", ""), 1, "XILINX_XRT is not set"),
        (("XILINX_XRT", "none"), 1, "none/lib/libxrt_coreutil.so.2"),
        (("XRT_KERNEL", "other"), 1, "no kernel hdlgen_pp"),
        (("XRT_FAILS", "xrtDeviceLoadXclbin"), 1, "cannot load"),
        (("XRT_FAILS", "xrtBOAlloc"), 1, "cannot allocate"),
        (("XRT_FAILS", "xrtBOSync"), 3, "cannot write"),
        (("XRT_FAILS", "xrtKernelReadRegister"), 3, "cannot read the register"),
        (("XRT_FAILS", "xrtKernelWriteRegister"), 3, "cannot write the register"),
    ] {
        expect(&mut alveo, setting, works, code, [cause; 2]);
    }
    let [mut host, _] = alveo.hosts();
    assert!(alveo.card.serve(host.args(["--timeout", "0.05"]), Behaviour::Hangs, 3).contains("xrt-smi reset"));
    alveo.card.set(0x10c, 1);
    expect(&mut alveo, usual, works, 3, ["another design"; 2]);
    alveo.card.registers.lock().unwrap();
    expect(&mut alveo, usual, works, 1, ["another program"; 2]);
}

/// Its `noop` device has no registers, so a host gets as far as the kernel's identity.
#[test]
fn xrt_itself_takes_the_kernels_description_and_every_call_up_to_the_identity() {
    let alveo = Alveo::new(PP, "hdlgen_pp", 128);
    let home = Folder::new();
    symlink(format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH), home.path("lib")).unwrap();
    for mut host in alveo.hosts() {
        let ended = host.env("XILINX_XRT", home.root()).env("XCL_EMULATION_MODE", "noop").assert().code(3);
        let message = String::from_utf8_lossy(&ended.get_output().stderr);
        assert!(message.contains("cannot read the register at 0x100"), "{message}");
    }
}

#[test]
fn an_alveo_needs_a_whole_xclbin() {
    let alveo = Alveo::new(PP, "hdlgen_pp", 128);
    let whole = fs::read(alveo.export.scratch.path("k.xclbin")).unwrap();
    for (bytes, cause) in [(&b"hello"[..], "is no xclbin"), (&whole[..400], "cut off"), (&whole[..50_000], "cut off")] {
        alveo.export.scratch.file("k.xclbin", bytes);
        let [mut host, _] = alveo.hosts();
        assert!(printed(&mut host, false).contains(cause));
    }
    for (flags, cause) in [
        ("--device xrt:0", "needs --xclbin"),
        ("--xclbin k.xclbin", "--xclbin goes only with"),
        ("--device xrt:a --xclbin k.xclbin", "xrt:N"),
        ("--device xrt:1 --device xrt:1 --xclbin k.xclbin", "given twice"),
    ] {
        assert!(fails(&[words("sim pp"), words(flags)].concat(), 2).contains(cause), "{flags}");
    }
}
