//! How a pass becomes a job, and an outcome a histogram.

use anyhow::{Result, ensure};

use super::cost::work;
use super::params::RowsDesign;
use super::registers::{HISTOGRAM, SETS};
use super::shape::Shape;
use crate::contract::job::{Buffer, Job, Outcome};
use crate::kernels::pp::{Histogram, Particle, Pass, Sets};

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
        buffers.push((HISTOGRAM.to_owned(), Buffer::Output(shape.histogram_bytes())));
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
            unlucky_cycles: 0,
        }
    }
}

fn pack(shape: &Shape, set: &[Particle]) -> Vec<u8> {
    let fields = set.iter().flat_map(|particle| [particle.x, particle.y, particle.z, particle.weight as u32]);
    fields.flat_map(|field| field.to_le_bytes().into_iter().take(shape.field_bits as usize / 8)).collect()
}

impl Histogram {
    pub fn read(design: &RowsDesign, outcome: &Outcome) -> Result<Self> {
        let bytes = outcome.output(HISTOGRAM)?;
        let expected = Shape::of(design).histogram_bytes();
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
