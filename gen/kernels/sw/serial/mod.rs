//! `--core serial`: one cell a cycle, for one query and one target. Only the tests have it, as the example of a core.

mod tests;

use anyhow::{Context, Result, ensure};
use askama::Template;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::random::sequence;
use super::scoring::{Mode, Scoring};
use super::{KERNEL, SwSize, golden};
use crate::contract::cost::{Area, Launch, ReadWaits, Step, Transfers};
use crate::contract::interface::{Argument, ArgumentKind, AxiWidth, Flow, Interface, ModuleName, ShellOptions, Stream};
use crate::contract::job::{Buffer, Case, Expected, Job};
use crate::contract::{Core, SizedJobs, Timed, Wording};

pub const WORDING: Wording = Wording {
    kernel: &KERNEL,
    name: "serial",
    unit: "PE",
    idleness: "each row takes a cycle more than its cells",
    smaller: "fewer --length-bits",
};

/// Local alignment with the default scores.
#[derive(Serialize, Deserialize, Template)]
#[template(path = "serial/core.v")]
#[serde(deny_unknown_fields)]
pub struct SerialDesign {
    /// A query has fewer than 2 to this power letters.
    pub length_bits: u32,
    pub name: ModuleName,
    pub axi_width: AxiWidth,
}

impl SerialDesign {
    pub fn checked(self) -> Result<Self> {
        ensure!((2..=12).contains(&self.length_bits), "--length-bits must be 2 to 12");
        Ok(self)
    }

    fn lengths(&self, size: &SwSize) -> Result<[u64; 2]> {
        let (longest, target) = ((1 << self.length_bits) - 1, size.target_length.context("give --target-length")?);
        let query = size.query_length.unwrap_or(longest);
        let is_one_pair = size.queries.unwrap_or(1) == 1 && size.targets.unwrap_or(1) == 1;
        ensure!(
            is_one_pair && (1..=longest).contains(&query) && target < 1 << 16,
            "--core serial takes one small pair"
        );
        Ok([query, target])
    }

    fn case(&self, lengths: [u64; 2], seed: u64) -> Case {
        let mut random = Rng::with_seed(seed);
        let [query, target] = lengths.map(|length| sequence(length as usize, 4, &mut random));
        let score = golden::hit(&Scoring::default(), Mode::Local, &query, &target).score;
        let buffers =
            [("query", Buffer::Input(query)), ("target", Buffer::Input(target)), ("score", Buffer::Output(2))];
        let job = Job {
            buffers: buffers.map(|(name, buffer)| (name.to_owned(), buffer)).into(),
            scalars: vec![("columns".to_owned(), lengths[0] as u32), ("rows".to_owned(), lengths[1] as u32)],
            updates: lengths[0] * lengths[1],
            ideal_cycles: cycles(lengths),
            ..Job::default()
        };
        let explain = Box::new(move |_, _: &[u8], found: &[u8]| format!("the score {score} came back as {found:?}"));
        let bytes = (score as u16).to_le_bytes().into();
        let outputs = vec![Expected { argument: "score".to_owned(), bytes, mask: None, explain }];
        Case { name: format!("{lengths:?}"), job, errors: Vec::new(), outputs }
    }
}

fn cycles([columns, rows]: [u64; 2]) -> u64 {
    (columns + 1) * (rows + 1)
}

impl Core for SerialDesign {
    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn flags(&self) -> Vec<String> {
        let own = ["--core", WORDING.name, "--length-bits", &self.length_bits.to_string()].map(str::to_owned);
        [own.into(), ShellOptions::arguments(KERNEL.name, &self.name, self.axi_width)].concat()
    }

    fn stored(&self) -> Result<toml::Table> {
        Ok(toml::Table::try_from(self)?)
    }

    fn interface(&self) -> Interface {
        let (pointer, scalar) = (ArgumentKind::Pointer { port: 0 }, |bits| ArgumentKind::Scalar { bits });
        let arguments = [
            (0x10, "query", pointer, "a byte for each letter, 0 to 3"),
            (0x18, "target", pointer, "the same"),
            (0x20, "score", pointer, "a 16-bit number: the best local score"),
            (0x28, "columns", scalar(self.length_bits), "the query's letters, at least one"),
            (0x30, "rows", scalar(16), "the target's letters"),
        ];
        let stream = |name: &str, flow, item_bits, count_bits| Stream {
            name: name.to_owned(),
            flow,
            port: 0,
            item_bits,
            count_bits,
            buffer_beats: 32,
            slack: 0,
            is_queued: false,
        };
        Interface {
            kernel: KERNEL.name,
            name: self.name.to_string(),
            format_version: 1,
            fingerprint: format!("serial {}", self.length_bits),
            parameters: Vec::new(),
            axi_width: self.axi_width.bits(),
            ports: 1,
            arguments: arguments
                .map(|(offset, name, kind, text)| Argument {
                    offset,
                    name: name.into(),
                    kind,
                    description: text.into(),
                })
                .into(),
            streams: vec![
                stream("across", Flow::Read, 8, self.length_bits),
                stream("down", Flow::Read, 8, 16),
                stream("best", Flow::Write, 16, 1),
            ],
            errors: Vec::new(),
        }
    }

    fn modules(&self) -> Result<String> {
        Ok(self.render()?)
    }

    fn suite(&self, seed: u64) -> Result<Vec<Case>> {
        let longest = (1 << self.length_bits) - 1;
        Ok([[longest, 70], [1, 1], [1, 0], [2, 65]].map(|lengths| self.case(lengths, seed)).into())
    }

    fn examples(&self) -> Result<Vec<Case>> {
        self.suite(1)
    }

    fn units(&self) -> u64 {
        1
    }

    fn area(&self) -> Area {
        let mut area = Area::default();
        area.logic("serial cell", 1, 180, 90);
        area.lut_ram(1, 18, 1 << self.length_bits);
        area
    }
}

impl Timed<SwSize> for SerialDesign {
    fn launches(&self, size: &SwSize, _: u64) -> Result<Vec<Launch>> {
        let lengths @ [columns, rows] = self.lengths(size)?;
        let step = Step {
            cycles: cycles(lengths),
            transfers: vec![
                Transfers::of("across", 1, columns),
                Transfers::of("down", 1, rows),
                Transfers::of("best", 1, 1),
            ],
            read_waits: ReadWaits { streams: &["across"], count: 1, overlap: 0 },
            write_waits: 1,
            ..Step::default()
        };
        let (updates, upload_bytes) = (columns * rows, columns + rows);
        Ok(vec![Launch {
            repeats: 1,
            updates,
            upload_bytes,
            download_bytes: 2,
            steps: vec![step],
            ..Launch::default()
        }])
    }
}

impl SizedJobs<SwSize> for SerialDesign {
    fn cases(&self, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
        Ok(vec![self.case(self.lengths(size)?, seed)])
    }
}
