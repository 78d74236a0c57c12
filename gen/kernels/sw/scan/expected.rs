//! The golden model's answers, laid out as the hardware must write them.

use anyhow::Result;
use rayon::prelude::*;

use super::buffers::{Batch, read_hit};
use super::datapath::Datapath;
use super::directions::DirectionLayout;
use super::params::ScanDesign;
use super::registers::{self, RESULT_BYTES};
use crate::contract::job::{Case, Expected};
use crate::kernels::sw::golden::{self, Hit};

pub fn case(name: &str, design: &ScanDesign, batch: &Batch) -> Result<Case> {
    let job = batch.job(design)?;
    // Directions come first: they show the first wrong cell, of which a wrong result is only the end.
    let mut outputs = if batch.directions { directions(design, batch) } else { Vec::new() };
    outputs.push(results(design, batch));
    Ok(Case { name: name.to_owned(), job, errors: Vec::new(), outputs })
}

fn results(design: &ScanDesign, batch: &Batch) -> Expected {
    let slots = Datapath::new(design).slots as usize;
    let result = |index: usize| {
        let hit = match batch.queries.get(index % slots).filter(|query| !query.is_empty()) {
            Some(query) => golden::hit(&design.scoring, design.mode, query, batch.targets[index / slots]),
            None => Hit::default(),
        };
        [hit.score as u32, hit.query_end, hit.target_end, 0].into_iter().flat_map(u32::to_le_bytes)
    };
    Expected {
        argument: registers::RESULTS.to_owned(),
        bytes: (0..batch.targets.len() * slots).into_par_iter().flat_map_iter(result).collect(),
        mask: None,
        explain: Box::new(move |bit, golden, hardware| {
            let index = bit / (8 * RESULT_BYTES);
            let [golden, hardware] = [golden, hardware].map(|results| {
                let Hit { score, query_end, target_end } = read_hit(results, index);
                format!("score {score} at query position {query_end}, target position {target_end}")
            });
            let (query, target) = (index % slots + 1, index / slots + 1);
            format!("query {query} against target {target}: expected {golden}, got {hardware}")
        }),
    }
}

fn directions(design: &ScanDesign, batch: &Batch) -> Vec<Expected> {
    let layout = DirectionLayout::new(design, batch);
    let length = design.direction_bytes(batch.query_length() as u64, batch.target_bytes() as u64) as usize;
    let columns = design.stripes(batch.query_length() as u64) as usize * layout.pes;
    let mut bytes = vec![vec![0; length]; design.ports as usize];
    let mut masks = vec![vec![0xff; length]; design.ports as usize];
    // A narrow bus does not write all of a stripe's padding.
    let words = (batch.target_bytes() + layout.pes) * layout.word_bits / 8;
    masks
        .iter_mut()
        .flat_map(|mask| mask.chunks_mut(layout.stripe_bits / 8))
        .for_each(|stripe| stripe[words..].fill(0));

    for array in 0..design.arrays as usize {
        let query = batch.queries.get(array).copied().unwrap_or_default();
        for (target, first_row) in batch.targets.iter().zip(&layout.first_rows) {
            let cells = golden::directions(&design.scoring, design.mode, query, target);
            for row in 0..target.len() {
                for column in 0..columns {
                    let (port, bit) = layout.place(array, first_row + row, column);
                    match column < query.len() {
                        true => bytes[port][bit / 8] |= cells[row * query.len() + column] << (bit % 8),
                        false => masks[port][bit / 8] &= !(layout.cell_mask() << (bit % 8)),
                    }
                }
            }
        }
    }
    let expected = |(port, (bytes, mask))| {
        let layout = layout.clone();
        Expected {
            argument: registers::directions(port as u32),
            bytes,
            mask: Some(mask),
            explain: Box::new(move |bit, golden, hardware| {
                let bit = bit - bit % layout.cell_bits;
                let [golden, hardware] = [golden, hardware].map(|bytes| direction_name(layout.read(bytes, bit)));
                format!("{}: expected {golden}, got {hardware}", cell_name(&layout, port, bit))
            }),
        }
    };
    bytes.into_iter().zip(masks).enumerate().map(expected).collect()
}

fn cell_name(layout: &DirectionLayout, port: usize, bit: usize) -> String {
    let (stripe, word) = (bit / layout.stripe_bits, bit % layout.stripe_bits / layout.word_bits);
    let place = port * layout.pes_per_port + bit % layout.word_bits / layout.cell_bits;
    let (array, pe) = (place / layout.pes, place % layout.pes);
    let located = word.checked_sub(pe).and_then(|row| {
        let target = layout.first_rows.partition_point(|&first| first <= row).checked_sub(1)?;
        Some((target, row - layout.first_rows[target]))
    });
    match located {
        Some((target, row)) => format!(
            "query {} against target {}, the cell at query position {}, target position {}",
            array + 1,
            target + 1,
            stripe * layout.pes + pe + 1,
            row + 1
        ),
        None => format!("PE {place} in word {word} of stripe {stripe}, before the first row"),
    }
}

fn direction_name(direction: u8) -> String {
    let mut name = ["stop", "up", "diagonal", "left"][usize::from(direction & 3)].to_owned();
    for (flag, gap) in [(golden::UP_GAP_CONTINUES, "up"), (golden::LEFT_GAP_CONTINUES, "left")] {
        if direction & flag != 0 {
            name += &format!(" with the {gap} gap continuing");
        }
    }
    name
}
