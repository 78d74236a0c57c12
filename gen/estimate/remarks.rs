//! What a prediction says in words: the host's share, what is left out, and the warnings.

use super::prediction::Prediction;
use crate::contract::cost::HostWork;
use crate::support::units::{counted, grouped, scaled};

impl Prediction {
    /// The work that `total_seconds` does not include.
    pub fn left_out(&self) -> &'static str {
        match self.host {
            Some(HostWork { feeding: Some(_), .. }) => "unpacking gzip",
            Some(_) => "the host's reading and writing of files",
            None => self.design.kernel().host_work,
        }
    }

    pub fn describe_pair_rate(&self) -> Option<String> {
        let (rate, cores) = self.pair_rate()?;
        let unfed = || "no number of cores feeds the card, for one thread's part of the reading is too slow".to_owned();
        let feeding = cores.map_or_else(unfed, |cores| format!("it takes {} to feed the card", counted(cores, "core")));
        Some(format!("{} pairs a second; {feeding}", grouped(rate as u64)))
    }

    /// What the host does in the hardware's place, if anything.
    pub fn describe_host_share(&self) -> Option<String> {
        let host = self.host.filter(|host| host.seconds > 0.0)?;
        let kinds = [
            (host.scored_cells, "scoring marked pairs"),
            (host.scanned_cells, "scanning what the hardware does not take"),
            (host.traced_cells, "tracing back"),
        ];
        let cells = kinds.into_iter().filter(|(cells, _)| *cells > 0.0);
        let cells: Vec<_> = cells.map(|(cells, kind)| format!("{} {kind}", scaled(cells, "cells"))).collect();
        let aligned = (!cells.is_empty())
            .then(|| format!("{}: {}", counted(host.pairs.round() as u64, "pair"), cells.join(", ")));
        let tasks: Vec<_> =
            host.feeding.map(|_| "reading, packing and writing".to_owned()).into_iter().chain(aligned).collect();
        Some(format!(
            "{} on {} for {}",
            scaled(host.seconds, "s"),
            counted(host.threads as u64, "thread"),
            tasks.join(", and for ")
        ))
    }

    /// What stands between the kernel's time and the user's.
    pub fn warnings(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.assumption.map(str::to_owned));
        if !self.fits_dram() {
            let [needed, there] = [self.footprint_bytes, self.channel_bytes].map(|bytes| scaled(bytes as f64, "B"));
            lines.push(format!(
                "one pass needs {needed} of a DRAM channel, which holds {there}; cut the job into parts"
            ));
        }
        if self.pcie_seconds() > self.seconds() {
            lines.push("PCIe takes longer than the kernel, so only moving fewer bytes gains much".to_owned());
            lines.extend(self.design.fewer_bytes().map(str::to_owned));
        }
        if let Some(host) = self.host.filter(|host| host.seconds > self.seconds()) {
            let way_out = match host.feeding {
                Some(it) if it.serial_seconds >= host.seconds => {
                    "one thread's part sets the pace, so only several runs at once would gain"
                }
                Some(_) => "more --threads would gain",
                None => "more --threads, or a stricter threshold, would gain",
            };
            let threads = counted(host.threads as u64, "thread");
            lines.push(format!("the host's share takes longer than the kernel on {threads}; {way_out}"));
        }
        if self.launch_seconds() > self.seconds() {
            let way_out = if self.passes > 1 { "only fewer passes gain" } else { "no design gains" };
            lines.push(format!("launching takes longer than the kernel, so {way_out} much"));
        }
        lines
    }
}
