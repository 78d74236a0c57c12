//! Plain files in the place of the XDMA driver's, and a thread that answers them with an exported kernel under Icarus.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::process::{self, Child, ChildStdout, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use assert_cmd::Command;

use crate::{Export, printed};

pub const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/tools");
/// The block design's address map, and the documented register map.
const CHANNEL_BYTES: u64 = 8 << 30;
pub const CONTROL: u64 = 0x00;
const ARGUMENTS: [std::ops::Range<u64>; 2] = [0x10..0x80, 0x200..0x230];
const STATUS: u64 = 0x110;
const READ_ONLY: std::ops::Range<u64> = 0x100..0x180;
const RESULTS: std::ops::Range<u64> = 0x110..0x130;
const START: u32 = 0b001;
const IDLE: u32 = 0b100;
const DONE_AND_IDLE: u32 = 0b110;

/// What the card does when it is started.
#[derive(Clone, Copy)]
pub enum Behaviour {
    Works,
    Hangs,
    /// Leaves the bus, so that it reads as all ones.
    Vanishes,
    /// Says that it is done, with this status, and writes nothing.
    Pretends(u32),
}

pub struct StandIn {
    /// For `--device`.
    pub device: String,
    folder: String,
    pub registers: File,
    pub memory: File,
    kernel: Child,
    answers: BufReader<ChildStdout>,
    beat_bytes: usize,
}

impl StandIn {
    pub fn new(export: &Export, top: &str, width: usize) -> Self {
        let (scratch, verilog) = (&export.scratch, format!("rtl/{top}.v"));
        let mut compile = Command::new("iverilog");
        compile.args(["-g2012", "-o", &scratch.path("card.vvp"), &format!("-DTOP={top}"), &format!("-DWIDTH={width}")]);
        compile.args(export.read(&verilog).contains("m_axi_gmem1").then_some("-DSECOND_PORT"));
        printed(compile.args([format!("{TOOLS}/card.sv"), verilog]).current_dir(&export.root), true);
        let mut compile = Command::new("cc");
        compile.args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", &scratch.path("driver.so")]);
        printed(compile.arg(format!("{TOOLS}/driver.c")), true);

        let [registers, memory] = ["card_user", "card_h2c_0"].map(|name| File::create_new(scratch.path(name)).unwrap());
        fs::hard_link(scratch.path("card_h2c_0"), scratch.path("card_c2h_0")).unwrap();
        registers.set_len(4096).and(memory.set_len(2 * CHANNEL_BYTES)).unwrap();
        let mut vvp = process::Command::new("vvp");
        let mut kernel =
            vvp.args(["-n", &scratch.path("card.vvp")]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(kernel.stdout.take().unwrap());
        let (device, folder) = (scratch.path("card"), scratch.path(""));
        let mut card = Self { device, folder, registers, memory, kernel, answers, beat_bytes: width / 8 };
        card.publish(READ_ONLY);
        card
    }

    /// Runs a host program against the card and the short transfers of driver.c, and gives all that it printed.
    #[track_caller]
    pub fn serve(&mut self, host: &mut Command, behaviour: Behaviour, exit_code: i32) -> String {
        self.set(CONTROL, IDLE);
        // LD_PRELOAD cannot take a path with a space.
        host.current_dir(&self.folder).env("LD_PRELOAD", "./driver.so").timeout(Duration::from_secs(300));
        let has_ended = AtomicBool::new(false);
        let output = thread::scope(|scope| {
            scope.spawn(|| {
                while !has_ended.load(Ordering::Relaxed) {
                    if self.get(CONTROL) == START {
                        self.run(behaviour);
                    }
                    thread::sleep(Duration::from_micros(500));
                }
            });
            let output = host.output();
            has_ended.store(true, Ordering::Relaxed);
            output.unwrap()
        });
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(exit_code), "{text}");
        text
    }

    pub fn get(&self, offset: u64) -> u32 {
        let mut bytes = [0; 4];
        self.registers.read_exact_at(&mut bytes, offset).unwrap();
        u32::from_le_bytes(bytes)
    }

    pub fn set(&self, offset: u64, value: u32) {
        self.registers.write_all_at(&value.to_le_bytes(), offset).unwrap();
    }

    fn run(&mut self, behaviour: Behaviour) {
        match behaviour {
            Behaviour::Hangs => return,
            Behaviour::Vanishes => return self.set(CONTROL, u32::MAX),
            Behaviour::Pretends(status) => self.set(STATUS, status),
            Behaviour::Works => {
                for offset in ARGUMENTS.into_iter().flatten().step_by(4) {
                    self.ask("write", offset, self.get(offset));
                }
                self.ask("run", CONTROL, 0);
                self.publish(RESULTS);
            }
        }
        self.set(CONTROL, DONE_AND_IDLE);
    }

    fn publish(&mut self, offsets: std::ops::Range<u64>) {
        for offset in offsets.step_by(4) {
            let value = self.ask("read", offset, 0);
            self.set(offset, value);
        }
    }

    fn tell(&mut self, line: String) {
        self.kernel.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
    }

    /// Serves the kernel's memory until the answer comes.
    fn ask(&mut self, verb: &str, offset: u64, value: u32) -> u32 {
        self.tell(format!("{verb} {offset:x} {value:x}\n"));
        loop {
            let mut line = String::new();
            self.answers.read_line(&mut line).unwrap();
            let words: Vec<&str> = line.split_whitespace().collect();
            let number = |text: &str| u64::from_str_radix(text, 16).unwrap_or_else(|_| panic!("{line}"));
            let ["load" | "store", port, address, ..] = words[..] else { return number(words[1]) as u32 };
            let (address, mut beat) = (number(address), vec![0; self.beat_bytes]);
            assert_eq!(address / CHANNEL_BYTES, number(port), "a master left its channel");
            if let Some(digits) = words.get(3) {
                beat.iter_mut()
                    .rev()
                    .zip((0..).step_by(2))
                    .for_each(|(byte, at)| *byte = number(&digits[at..at + 2]) as u8);
                self.memory.write_all_at(&beat, address).unwrap();
            } else {
                self.memory.read_exact_at(&mut beat, address).unwrap();
                self.tell(beat.iter().rev().map(|byte| format!("{byte:02x}")).chain(["\n".to_owned()]).collect());
            }
        }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let _ = self.kernel.kill().and_then(|()| self.kernel.wait());
    }
}
