//! One design and one job on one board.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::demand::Needs;
use super::fit::Room;
use super::roofline::{Bound, DesignCeiling, Point, Roof};
use super::timing::{Limit, Ports, Timing};
use crate::boards::{Clock, Target};
use crate::contract::cost::{Feeding, HostWork, Launch};
use crate::contract::{Core, Timed};
use crate::runtime;
use crate::support::json::joined;
use crate::support::units::{counted, figure};

/// What the host is assumed to spend on starting a run and seeing it end. It was not measured.
pub const LAUNCH_SECONDS: f64 = 50e-6;

pub struct Prediction {
    pub design: Arc<dyn Core>,
    pub needs: Needs,
    pub fits: bool,
    pub roof: Roof,
    pub clock: Clock,
    pub timing: Timing,
    /// The kernel, PCIe, the launches and the host's share, as far as they do not overlap.
    pub total_seconds: f64,
    /// The same without the host.
    hardware_seconds: f64,
    pub host: Option<HostWork>,
    pub updates: u64,
    pub passes: u64,
    pub upload_bytes: u64,
    pub download_bytes: u64,
    pub pcie_gb_per_s: f64,
    /// What the largest pass keeps in its fullest DRAM channel, and what a channel holds.
    pub footprint_bytes: u64,
    pub channel_bytes: u64,
    pub assumption: Option<&'static str>,
}

impl Prediction {
    pub fn new<Work: 'static>(design: Arc<dyn Timed<Work>>, work: &Work, target: &Target) -> Result<Self> {
        let (board, clock, interface) = (&target.board, target.clock, design.interface());
        let launches = &design.launches(work, runtime::job_bytes(&interface, board.memory.channel_bytes()))?;
        let total = |each: fn(&Launch) -> u64| {
            launches.iter().fold(0u64, |sum, launch| sum.saturating_add(each(launch).saturating_mul(launch.repeats)))
        };
        let channels = interface.ports.min(board.memory.channels);
        let timing = Ports::new(&interface, &board.memory, clock).time(launches);
        let counts = [timing.cycles(), timing.bytes_read, timing.bytes_written, total(|launch| launch.download_bytes)];
        ensure!(
            !counts.contains(&u64::MAX),
            "the job's cycles or bytes are above the limit of 2^64; estimate a part of it"
        );
        let needs = Needs::new(&*design, &interface);
        let (host, hardware_seconds) = (design.host_work(work)?, overlapped_seconds(launches, &timing, target));
        Ok(Self {
            fits: Room::whole(board).meets(&needs),
            needs,
            roof: Roof::new(board, clock, channels)?,
            clock,
            total_seconds: host.unwrap_or_default().beside(hardware_seconds),
            hardware_seconds,
            host,
            timing,
            updates: launches.iter().map(|launch| launch.updates).sum(),
            passes: total(|_| 1),
            upload_bytes: total(|launch| launch.upload_bytes)
                - launches.iter().map(|launch| launch.resident_bytes).sum::<u64>(),
            download_bytes: total(|launch| launch.download_bytes),
            pcie_gb_per_s: board.pcie.peak_gb_per_s(),
            footprint_bytes: launches.iter().map(|launch| launch.channel_bytes).max().unwrap_or(0),
            channel_bytes: board.memory.channel_bytes(),
            assumption: design.assumption(work),
            design,
        })
    }

    /// Such as `256 PEs`.
    pub fn units(&self) -> String {
        counted(self.design.units(), self.design.wording().unit)
    }

    pub fn seconds(&self) -> f64 {
        self.clock.seconds(self.timing.cycles())
    }

    /// The hardware's updates, and those of the queries that the host takes whole.
    pub fn all_updates(&self) -> u64 {
        self.updates + self.host.map_or(0, |host| host.scanned_cells as u64)
    }

    pub fn updates_per_second(&self) -> f64 {
        self.updates as f64 / self.seconds()
    }

    /// The share of the cycles in which a PE or a lane does useful work.
    pub fn busy(&self) -> f64 {
        self.updates as f64 / (self.timing.cycles() as f64 * self.design.units() as f64)
    }

    pub fn is_mostly_idle(&self) -> bool {
        self.busy() < 0.5
    }

    pub fn operations(&self) -> u64 {
        self.updates.saturating_mul(self.design.kernel().operations.into())
    }

    pub fn gops(&self) -> f64 {
        self.operations() as f64 / self.seconds() / 1e9
    }

    pub fn intensity(&self) -> f64 {
        self.operations() as f64 / self.timing.bytes_read.saturating_add(self.timing.bytes_written).max(1) as f64
    }

    pub fn ceiling(&self) -> DesignCeiling {
        let (units, mhz, operations) = (self.units(), self.clock.mhz, self.design.kernel().operations);
        let gops = self.design.units() as f64 * mhz * f64::from(operations) / 1e3;
        DesignCeiling {
            formula: format!("{units} x {mhz} MHz x {operations} operations = {} GOPS", figure(gops)),
            gops,
        }
    }

    /// What the roofline allows: the bandwidth slope, or the design's own ceiling.
    pub fn attainable_gops(&self) -> f64 {
        self.ceiling().gops.min(self.intensity() * self.roof.gb_per_s)
    }

    pub fn point(&self, label: String) -> Point {
        Point { label, intensity: self.intensity(), gops: Some(self.gops()) }
    }

    pub fn bound(&self) -> Bound {
        match self.timing.limit() {
            Limit::Core => Bound::Compute,
            Limit::Channel | Limit::Bus | Limit::Latency => Bound::Memory,
        }
    }

    /// At the link's peak rate, and overlapping nothing.
    pub fn pcie_seconds(&self) -> f64 {
        (self.upload_bytes as f64 + self.download_bytes as f64) / (self.pcie_gb_per_s * 1e9)
    }

    pub fn launch_seconds(&self) -> f64 {
        self.passes as f64 * LAUNCH_SECONDS
    }

    /// For a list: its pairs a second, all told, and the cores on which the host keeps up with the card, if any number will.
    pub(super) fn pair_rate(&self) -> Option<(f64, Option<u64>)> {
        let Feeding { pairs, thread_seconds, serial_seconds } = self.host?.feeding?;
        let cores = (thread_seconds / self.hardware_seconds).ceil() as u64;
        Some((pairs as f64 / self.total_seconds, Some(cores).filter(|_| serial_seconds <= self.hardware_seconds)))
    }

    pub fn fits_dram(&self) -> bool {
        self.footprint_bytes <= self.channel_bytes
    }

    pub fn json(&self) -> Value {
        let figures = json!({
            "source": "predicted", "board": self.roof.board, "clock_mhz": self.clock.mhz, "flags": self.design.flags(),
            "command": self.design.command(), "fits": self.fits, "fits_dram": self.fits_dram(),
            "cycles": self.timing.cycles(), "seconds": self.seconds(), "passes": self.passes,
            "bytes_read": self.timing.bytes_read, "bytes_written": self.timing.bytes_written,
            "updates": self.all_updates(), "updates_per_second": self.updates_per_second(),
            "operations": self.operations(), "intensity": self.intensity(),
            "gops": self.gops(), "attainable_gops": self.attainable_gops(), "bound": self.bound(),
            "pcie_bytes_to_card": self.upload_bytes, "pcie_bytes_from_card": self.download_bytes,
            "pcie_seconds": self.pcie_seconds(), "launch_seconds": self.launch_seconds(),
            "total_seconds": self.total_seconds,
        });
        let mut report = joined([figures, json!(self.needs.whole)]);
        if let Some(host) = self.host {
            let whole = |count: f64| json!(count.round() as u64);
            report["host_pairs"] = whole(host.pairs);
            report["host_cells"] = whole(host.scanned_cells + host.scored_cells + host.traced_cells);
            report["host_seconds"] = json!(host.seconds);
            report["host_threads"] = json!(host.threads);
        }
        if let Some((rate, threads)) = self.pair_rate() {
            report["pairs_per_second"] = json!(rate);
            report["feeding_cores"] = json!(threads);
        }
        report
    }
}

/// As `runtime::Device` runs them: during one run, the last one's outputs come back and the next one's inputs go out.
/// The first upload and the last download have no run to hide behind, nor has any where memory holds only one job.
pub(super) fn overlapped_seconds(launches: &[Launch], timing: &Timing, Target { board, clock }: &Target) -> f64 {
    let over_pcie = |bytes: f64| bytes / (board.pcie.peak_gb_per_s() * 1e9);
    let seconds = launches.iter().zip(&timing.runs).enumerate().map(|(index, (launch, cycles))| {
        let (repeats, run) = (launch.repeats as f64, cycles / (clock.mhz * 1e6) + LAUNCH_SECONDS);
        let [whole_up, down, resident] =
            [launch.upload_bytes, launch.download_bytes, launch.resident_bytes].map(|it| over_pcie(it as f64));
        // 1 if the job's first run, or its last, is among these.
        let (first, last) = (f64::from(index == 0), f64::from(index + 1 == launches.len()));
        let up = (whole_up - resident / (repeats - first).max(1.0)).max(0.0);
        // Two jobs in memory share what is resident.
        let two_jobs = 2 * launch.channel_bytes as u128
            - u128::from(launch.resident_bytes / (launch.repeats.max(2) - 1)).min(launch.channel_bytes.into());
        if repeats < first + last || two_jobs > board.memory.channel_bytes().into() {
            return repeats * (whole_up + run + down) - resident;
        }
        first * (whole_up + run.max(up)) + (repeats - first - last) * run.max(up + down) + last * (run.max(down) + down)
    });
    seconds.sum()
}
