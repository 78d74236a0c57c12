//! What a design takes of an FPGA, and what a job takes of it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::buffers::{HELD, PASSING, REPORT, histogram_bytes};
use super::shape::{COUNT_BITS, LANES_A_GROUP, MOMENT_LATENCY, PAIR_BITS, SPILL_TURNS, Shape};
use super::{BINS, Design, Flags, LANES, Pass, Sets, Size};
use crate::boards::Board;
use crate::cost::{Area, Cost, Fits, Launch, ReadWaits, Step, Transfers, largest};
use crate::interface::{AxiWidth, Flow, Stream};

/// From start to the first row, and from the last row to done, apart from the sweeps and the report themselves.
const CONTROL_CYCLES: u64 = 11;

impl Cost for Design {
    const UPDATE: &'static str = "pair";
    const UNIT: &'static str = "lane";
    /// The inner loop of the published kernel.
    const OPERATIONS: u32 = 20;
    const HOST_WORK: &'static str = "reading the particles, the form factors, the Debye sum and the fit";

    fn units(&self) -> u64 {
        self.lanes.into()
    }

    fn area(&self) -> Area {
        let shape = Shape::of(self);
        let mut area = Area::default();
        self.distance_area(&shape, &mut area);
        self.root_area(&shape, &mut area);
        self.bins_area(&shape, &mut area);
        self.shared_area(&shape, &mut area);
        area
    }

    fn launches(&self, size: &Size) -> Result<Vec<Launch>> {
        Ok(vec![launch(self, size.count()?.into(), None)])
    }

    fn candidates(flags: &Flags, size: &Size, _: &Board, fits: Fits<Self>) -> Result<Vec<Self>> {
        size.count()?;
        let asked = Self::new(flags)?;
        // The other flags change the answer, so they are the user's. A bus that carries a particle a cycle is enough.
        let narrow = AxiWidth::try_from(Shape::of(&asked).particle_bits())?;
        let widths =
            if flags.shell.axi_width.is_some() { vec![asked.axi_width] } else { vec![asked.axi_width, narrow] };
        let mut designs = Vec::new();
        for axi_width in widths {
            let design = Self { axi_width, ..asked.clone() };
            if flags.lanes.is_some() {
                designs.push(design);
                continue;
            }
            let most = design.shrunk(fits).map_or(1, |most| most.lanes);
            let fewer = (0..).map(|power| 1 << power).take_while(|&lanes| lanes < most);
            designs.extend(fewer.chain([most]).map(|lanes| design.with_lanes(lanes)));
        }
        Ok(designs)
    }

    fn shrunk(&self, fits: Fits<Self>) -> Option<Self> {
        largest(LANES, |lanes| fits(&self.with_lanes(lanes))).map(|lanes| self.with_lanes(lanes))
    }

    fn alternatives(&self, _: &Size) -> Vec<Self> {
        let more_lanes = self.with_lanes((2 * self.lanes).min(*LANES.end()));
        let widest_bus = Self { axi_width: AxiWidth::default(), ..self.clone() };
        let fewer_windows = Self { bins: (2 * self.bins).min(*BINS.end()), ..self.clone() };
        [more_lanes, widest_bus, fewer_windows].into_iter().filter(|other| other != self).collect()
    }
}

impl Design {
    fn with_lanes(&self, lanes: u32) -> Self {
        Self { lanes, ..self.clone() }
    }

    fn distance_area(&self, shape: &Shape, area: &mut Area) {
        let (bits, norm) = (self.coord_bits, shape.norm_bits());
        // The particle that passes and the one held. The DSPs hold the rest, but for one sum and the norms' adder.
        area.logic("lane distance", self.lanes, bits + 1 + norm + 2, 5 * bits + 2 * norm + 6);
        // The lanes' two products, and the two of the norm that they share.
        for operand in [bits + 1, bits] {
            multipliers(area, self.lanes + 1, operand, operand, norm.min(2 * operand));
        }
    }

    fn root_area(&self, shape: &Shape, area: &mut Area) {
        let (mut lut, mut ff, mut latency) = (0, 0, 0);
        for step in 1..=shape.root_bits {
            // A step's two digits wait for it in shift-register LUTs, or in flip-flops if that is not long.
            lut += step + if latency >= 3 { 2 } else { 0 };
            ff += if latency < 3 { 2 * latency } else { 0 };
            if shape.root_registers() >> (step - 1) & 1 == 1 {
                ff += if step == shape.root_bits { step } else { 2 * step + 1 };
                latency += 1;
            }
        }
        area.logic("lane root", self.lanes, lut, ff);
    }

    fn bins_area(&self, shape: &Shape, area: &mut Area) {
        let (lanes, address, weight) = (self.lanes, shape.bin_bits, self.weight_bits);
        let window = shape.root_bits.saturating_sub(address);
        let lut = address + 2 * window + 3 * address.div_ceil(3) + 9;
        area.logic("lane address", lanes, lut, 4 * address + weight + shape.missed_bits + 9);
        area.logic("lane address", lanes.div_ceil(LANES_A_GROUP), 0, shape.root_bits + window + 1);

        let dsps = multipliers(area, lanes, weight, weight, 2 * weight);
        for tally in shape.tallies() {
            area.logic("lane bins", lanes, 2 * tally.lane_bits, 2 * tally.lane_bits + tally.drain_bits);
            // A DSP's 48-bit adder does the accumulating when nothing else needs its product.
            if dsps == 0 || self.moments || tally.lane_bits > 48 {
                area.logic("lane adder", lanes, tally.lane_bits, tally.lane_bits);
            }
            bin_ram(area, shape, lanes, tally.lane_bits);
        }
        if shape.spills {
            bin_ram(area, shape, shape.reservoirs(), shape.reservoir_bits());
        }
        if let Some(moment) = shape.moment {
            let square = 2 * shape.root_bits;
            multipliers(area, lanes, square + 1, 2 * weight, moment.increment_bits);
            area.logic(
                "lane moment",
                lanes,
                2 * square,
                MOMENT_LATENCY * (address + 2 * weight) + moment.increment_bits,
            );
        }
    }

    fn shared_area(&self, shape: &Shape, area: &mut Area) {
        let particle = shape.particle_bits();
        let lut = 2 * particle + 3 * self.coord_bits + shape.norm_bits() + 2 * COUNT_BITS + 6 * shape.root_bits + 150;
        let ff = particle + COUNT_BITS + shape.period_bits + 2 * shape.root_bits + 4 * shape.bin_bits + 70;
        area.logic("pp control", 1, lut, ff);
        area.logic("pp totals", 1, PAIR_BITS, PAIR_BITS);
        for tally in shape.tallies() {
            area.logic("pp totals", 1, tally.total_bits + tally.total_bits / 2, 2 * tally.total_bits);
            bin_ram(area, shape, 1, tally.total_bits);
        }
    }
}

/// Adds signed multipliers, and gives the DSPs of each. A DSP takes 25 x 18 bits, and a longer operand sheds 17 at
/// a time. Yosys leaves a product of under 9 bits to the LUTs.
fn multipliers(area: &mut Area, copies: u32, a_bits: u32, b_bits: u32, product_bits: u32) -> u32 {
    if product_bits < 9 {
        area.logic("small multipliers", copies, 2 * a_bits * b_bits, 2 * product_bits);
        return 0;
    }
    let pieces = |bits: u32, port: u32| 1 + bits.saturating_sub(port).div_ceil(17);
    let dsps = pieces(a_bits.max(b_bits), 25) * pieces(a_bits.min(b_bits), 18);
    area.dsps(copies * dsps);
    if dsps > 1 {
        area.logic("split multipliers", copies, product_bits, 2 * product_bits);
    }
    dsps
}

fn bin_ram(area: &mut Area, shape: &Shape, copies: u32, bits: u32) {
    for low in (0..bits).step_by(shape.slice_bits as usize) {
        area.block_ram(copies, shape.slice_bits.min(bits - low), 1 << shape.bin_bits);
    }
}

/// These passes, those of one size together. A pair is useful once, however many windows it is sent through.
pub fn launches<'a>(design: &Design, passes: impl Iterator<Item = Pass<'a>>) -> Vec<Launch> {
    let mut repeats = BTreeMap::new();
    for Pass { sets, first_bin, .. } in passes {
        let [first, second] = sets.both().map(|set| set.len() as u64);
        let second = matches!(sets, Sets::Two(..)).then_some(second);
        *repeats.entry((first, second, first_bin == 0)).or_default() += 1;
    }
    let repeated = |((first, second, is_first_window), repeats)| {
        let one = launch(design, first, second);
        Launch { repeats, updates: if is_first_window { one.updates } else { 0 }, ..one }
    };
    repeats.into_iter().map(repeated).collect()
}

/// One pass: `first` particles among themselves, or against `second` others.
pub fn launch(design: &Design, first: u64, second: Option<u64>) -> Launch {
    let shape = Shape::of(design);
    let (lanes, bins, pause) = (u64::from(design.lanes), u64::from(design.bins), u64::from(shape.pause_cycles()));
    let with_spills = |cycles: u64| cycles + if shape.spills { 2 * cycles / u64::from(SPILL_TURNS - 2) } else { 0 };

    // The first sweep hides the wait for the held particles, and the filling of their buffer.
    let early = first.min(buffered_particles(design));
    let clearing = Step {
        cycles: pause,
        transfers: vec![Transfers::of(HELD, 1, early)],
        read_waits: ReadWaits { streams: &[HELD], count: first.min(1), overlap: pause },
        ..Step::default()
    };
    // The wait for the particles that pass a row overlaps the holding. In one set, none pass the first row.
    let holding = |from: u64, to: u64, held: u64| {
        let overlap = with_spills(held + 1 + u64::from(held < lanes));
        let count = second.map_or(to.saturating_sub(from.max(1)), |second| if second > 0 { to - from } else { 0 });
        let read_waits = ReadWaits { streams: &[PASSING], count, overlap };
        Step { cycles: (to - from) * (overlap + 1), read_waits, ..Step::default() }
    };
    let (full_rows, rows) = (first / lanes, first.div_ceil(lanes));
    let (longest, shrink) = second.map_or((rows.saturating_sub(1) * lanes, lanes), |second| (second, 0));
    let passing = Step {
        cycles: with_spills(rows * longest - shrink * rows * rows.saturating_sub(1) / 2),
        transfers: vec![
            Transfers { shrink, ..Transfers::of(PASSING, rows, longest) },
            Transfers::of(HELD, 1, first - early),
        ],
        ..Step::default()
    };
    let feeding = [holding(0, full_rows, lanes), holding(full_rows, rows, first % lanes), passing];

    let pauses = feeding.iter().map(|step| step.cycles).sum::<u64>() / ((1 << shape.period_bits) - pause);
    let sweeps = Step { cycles: pauses * pause + u64::from(shape.settle_cycles()) + CONTROL_CYCLES, ..Step::default() };
    let transfers = vec![Transfers::of(REPORT, 1, bins + 1)];
    let report = Step { cycles: bins + 1, transfers, write_waits: 1, ..Step::default() };
    Launch {
        repeats: 1,
        updates: second.map_or(first * first.saturating_sub(1) / 2, |second| first * second),
        upload_bytes: (first + second.unwrap_or(0)) * u64::from(shape.particle_bits() / 8),
        download_bytes: histogram_bytes(&shape) as u64,
        steps: [clearing].into_iter().chain(feeding).chain([sweeps, report]).collect(),
    }
}

fn buffered_particles(design: &Design) -> u64 {
    let (bits, width) = (Shape::of(design).particle_bits(), design.axi_width.bits());
    (Stream::beats_to_sustain(Flow::Read, f64::from(bits / 8), width) * width / bits).into()
}
