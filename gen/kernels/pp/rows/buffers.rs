//! The registers and buffers: how a pass becomes a job, and an outcome a histogram.

use anyhow::{Result, ensure};

use super::cost::work;
use super::params::RowsDesign;
use super::shape::{COUNT_BITS, Shape};
use crate::contract::interface::{Argument, ArgumentKind, CoreError, Flow, Interface, Readback, Stream};
use crate::contract::job::{Buffer, Job, Outcome};
use crate::kernels::pp::{Histogram, MAX_BIN_SHIFT, MAX_PARTICLES, Particle, Pass, Sets};

const FORMAT_VERSION: u32 = 1;

pub const HELD: &str = "held";
pub const PASSING: &str = "passing";
pub const REPORT: &str = "report";
pub const SETS: [&str; 2] = ["set_a", "set_b"];
pub const HISTOGRAM: &str = "histogram";
pub const TOO_MANY_PARTICLES: &str = "too_many_particles";
pub const BAD_BIN_SHIFT: &str = "bad_bin_shift";
pub const BAD_FIRST_BIN: &str = "bad_first_bin";
pub const PARTICLE_OUT_OF_RANGE: &str = "particle_out_of_range";

pub fn interface(design: &RowsDesign) -> Interface {
    let shape = Shape::of(design);
    let readback = |offset, name, value, description| Readback { offset, name, value, description };
    let parameters = vec![
        readback(0x140, "lanes", design.lanes, "pairs a cycle"),
        readback(0x144, "bins", design.bins, "the bins that one job fills"),
        readback(0x148, "coord_bits", design.coord_bits, "the bits of an unsigned coordinate"),
        readback(0x14c, "weight_bits", design.weight_bits, "the bits of a signed weight"),
        readback(0x150, "moments", design.moments.into(), "1 if each bin also sums weight x squared distance"),
    ];
    let axi_width = design.axi_width.bits();
    let stream = |name: &str, flow, item_bits: u32, count_bits| {
        let buffer_beats = Stream::beats_to_sustain(flow, f64::from(item_bits / 8), axi_width);
        Stream { name: name.to_owned(), flow, port: 0, item_bits, count_bits, buffer_beats, slack: 0 }
    };
    Interface {
        kernel: "pp",
        name: design.name.to_string(),
        format_version: FORMAT_VERSION,
        fingerprint: parameters.iter().map(|Readback { name, value, .. }| format!("{name}={value};")).collect(),
        parameters,
        axi_width,
        ports: 1,
        arguments: arguments(design, &shape),
        streams: vec![
            stream(HELD, Flow::Read, shape.particle_bits(), COUNT_BITS),
            stream(PASSING, Flow::Read, shape.particle_bits(), COUNT_BITS),
            stream(REPORT, Flow::Write, shape.entry_bits(), shape.bin_bits + 1),
        ],
        errors: [
            (TOO_MANY_PARTICLES, format!("a set has more than {MAX_PARTICLES} particles")),
            (BAD_BIN_SHIFT, format!("bin_shift is above {MAX_BIN_SHIFT}")),
            (BAD_FIRST_BIN, format!("first_bin is not a multiple of {}", design.bins)),
            (PARTICLE_OUT_OF_RANGE, "a coordinate or a weight does not fit the design; the histogram is void".into()),
        ]
        .into_iter()
        .map(|(name, description)| CoreError { name, description })
        .collect(),
    }
}

fn arguments(design: &RowsDesign, shape: &Shape) -> Vec<Argument> {
    let (field, word, bins, weights) = (shape.field_bits, shape.word_bits(), design.bins, design.limits().weights());
    let set_a = format!(
        "count_a particles, each four {field}-bit numbers: x, y, z (0 to {})\nand a signed weight ({} to {})",
        design.limits().max_coordinate(),
        weights.start(),
        weights.end()
    );
    let moment = if design.moments { ",\nthen the like sum of weight product x squared distance" } else { "" };
    let histogram = format!(
        "{bins} bins from first_bin up, each the signed {word}-bit sum of its pairs' weight products{moment}.\n\
         One more entry of that size follows: the number of pairs outside these bins"
    );
    let (pointer, scalar) = (ArgumentKind::Pointer { port: 0 }, ArgumentKind::Scalar { bits: 32 });
    [
        (0x10, SETS[0], pointer, set_a),
        (0x18, SETS[1], pointer, "count_b particles, as in set_a; read only with two_sets".into()),
        (0x20, HISTOGRAM, pointer, histogram),
        (0x28, "count_a", scalar, format!("the particles in set_a, 0 to {MAX_PARTICLES}")),
        (0x30, "count_b", scalar, format!("the particles in set_b, 0 to {MAX_PARTICLES}")),
        (
            0x38,
            "two_sets",
            ArgumentKind::Scalar { bits: 1 },
            "set_a against set_b if 1, else each pair within set_a once".into(),
        ),
        (0x40, "bin_shift", scalar, format!("a pair's bin is floor(distance) >> bin_shift; 0 to {MAX_BIN_SHIFT}")),
        (0x48, "first_bin", scalar, format!("the window's first bin, a multiple of {bins}")),
    ]
    .into_iter()
    .map(|(offset, name, kind, description)| Argument { offset, name: name.to_owned(), kind, description })
    .collect()
}

impl Pass<'_> {
    pub fn job(&self, design: &RowsDesign) -> Result<Job> {
        self.check(&design.limits())?;
        Ok(self.unchecked_job(design))
    }

    /// The job as asked, so that the hardware's own checks can be tested.
    pub(super) fn unchecked_job(&self, design: &RowsDesign) -> Job {
        let shape = Shape::of(design);
        let [a, b] = self.sets.both();
        let two_sets = matches!(self.sets, Sets::Two(..));
        let mut buffers = vec![(SETS[0].to_owned(), Buffer::Input(pack(&shape, a)))];
        buffers.extend(two_sets.then(|| (SETS[1].to_owned(), Buffer::Input(pack(&shape, b)))));
        buffers.push((HISTOGRAM.to_owned(), Buffer::Output(histogram_bytes(&shape))));
        let scalars = [
            ("count_a", a.len() as u32),
            ("count_b", b.len() as u32),
            ("two_sets", two_sets.into()),
            ("bin_shift", self.bin_shift),
            ("first_bin", self.first_bin),
        ];
        let launch = work::launch(design, a.len() as u64, two_sets.then_some(b.len() as u64));
        Job {
            buffers,
            scalars: scalars.map(|(name, value)| (name.to_owned(), value)).into(),
            lasting: Vec::new(),
            updates: self.sets.pairs(),
            ideal_cycles: launch.steps.iter().map(|step| step.cycles).sum(),
        }
    }
}

fn pack(shape: &Shape, set: &[Particle]) -> Vec<u8> {
    let fields = set.iter().flat_map(|particle| [particle.x, particle.y, particle.z, particle.weight as u32]);
    fields.flat_map(|field| field.to_le_bytes().into_iter().take(shape.field_bits as usize / 8)).collect()
}

pub fn histogram_bytes(shape: &Shape) -> usize {
    ((1 << shape.bin_bits) + 1) * shape.entry_bits() as usize / 8
}

impl Histogram {
    pub fn read(design: &RowsDesign, outcome: &Outcome) -> Result<Self> {
        let bytes = outcome.output(HISTOGRAM)?;
        let expected = histogram_bytes(&Shape::of(design));
        ensure!(bytes.len() >= expected, "the histogram has {} bytes, not {expected}", bytes.len());
        let words = words(design, &bytes[..expected]);
        let stride = 1 + usize::from(design.moments);
        let (bins, trailer) = words.split_at(design.bins as usize * stride);
        let column = |first: usize| bins.iter().skip(first).step_by(stride).copied().collect();
        let moments = if design.moments { column(1) } else { Vec::new() };
        Ok(Self { sums: column(0), moments, outside: trailer[0] as u64 })
    }

    /// The buffer that the kernel writes for this histogram.
    pub(super) fn bytes(&self, design: &RowsDesign) -> Vec<u8> {
        let bin = |(index, &sum): (usize, &i128)| [sum].into_iter().chain(self.moments.get(index).copied());
        let trailer = [self.outside.into()].into_iter().chain(design.moments.then_some(0));
        let word_bytes = Shape::of(design).word_bits() as usize / 8;
        let words = self.sums.iter().enumerate().flat_map(bin).chain(trailer);
        words.flat_map(|word| word.to_le_bytes().into_iter().take(word_bytes)).collect()
    }
}

/// The signed numbers in a histogram buffer.
pub(super) fn words(design: &RowsDesign, bytes: &[u8]) -> Vec<i128> {
    if Shape::of(design).word_bits() == 64 {
        bytes.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word).into()).collect()
    } else {
        bytes.as_chunks().0.iter().map(|&word| i128::from_le_bytes(word)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::params::tests::design;
    use super::*;

    #[test]
    fn a_particle_is_four_little_endian_fields() {
        let set = [Particle { x: 0x0102, y: 3, z: 4, weight: -2 }];
        assert_eq!(pack(&Shape::of(&design("")), &set), [2, 1, 3, 0, 4, 0, 0xfe, 0xff]);
        let wide = [2, 1, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff];
        assert_eq!(pack(&Shape::of(&design("--coord-bits 17")), &set), wide);
    }

    #[test]
    fn a_histogram_survives_its_buffer() {
        for (flags, entry_bytes) in [("", 8), ("--weight-bits 9", 16), ("--moments", 32)] {
            let design = design(&format!("--bins 16 {flags}"));
            let mut histogram = Histogram { outside: 1 << 48, ..Histogram::zeros(design.bins, design.moments) };
            (histogram.sums[0], histogram.sums[15]) = (-1, 1 << 62);
            histogram.moments.iter_mut().for_each(|moment| *moment = -1 << 96);
            let bytes = histogram.bytes(&design);
            assert_eq!(bytes.len(), 17 * entry_bytes);
            let outcome = Outcome { outputs: vec![(HISTOGRAM.to_owned(), bytes)], ..Outcome::default() };
            assert_eq!(Histogram::read(&design, &outcome).unwrap(), histogram);
        }
    }
}
