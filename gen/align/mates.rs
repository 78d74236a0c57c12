//! Paired-end reads: their names, and which of their equally good places go together.

use anyhow::{Result, ensure};

use super::mapping::ReadPlace;
use super::store::Sequences;

pub const USUAL_MAX_INSERT: u32 = 1000;
/// Of a read's places with the best score, so many are tried for a proper pair.
pub const MOST_TIES: usize = 64;
/// A read that only its mate places gets that one's quality, up to this.
const MOST_BORROWED_QUALITY: u8 = 30;

/// What two mates' names have in common: all, or all but a last `/1` and `/2`, or the same after `.` or `_`.
pub fn common_name([first, second]: [&str; 2]) -> Option<&str> {
    if first == second { Some(first) } else { stem(first, 0).filter(|own| stem(second, 1) == Some(own)) }
}

/// `mate` is 0 or 1.
fn stem(name: &str, mate: usize) -> Option<&str> {
    name.strip_suffix(['1', '2'][mate])?.strip_suffix(['/', '.', '_'])
}

/// What a mapper may call this read: some drop a `/1` or `/2`, and some add one.
pub fn aliases(name: &str, mate: usize) -> Vec<String> {
    let suffix = ["/1", "/2"][mate];
    vec![name.to_owned(), name.strip_suffix(suffix).map_or_else(|| format!("{name}{suffix}"), str::to_owned)]
}

/// Each read followed by its mate.
pub fn interleaved(first: &Sequences, second: &Sequences) -> Result<Sequences> {
    let (one, other) = (&first.file, &second.file);
    ensure!(
        first.count == second.count,
        "{one} has {} reads, and {other} {} mates; they must be as many",
        first.count,
        second.count
    );
    let pairs = first.sequences().zip(second.sequences()).map(|(read, mate)| {
        let (read, mate) = (read?.1, mate?.1);
        ensure!(
            common_name([&read.name, &mate.name]).is_some(),
            "read {} is '{}' in {one}, and '{}' in {other}; mates need one name, and the same order",
            read.index + 1,
            read.name,
            mate.name
        );
        Ok([read, mate])
    });
    Sequences::of_mates([first, second], pairs)
}

/// From one's first letter to the other's, as samtools counts it. None on different targets.
pub fn template_length(own: &ReadPlace, mate: &ReadPlace) -> Option<i64> {
    let first_letter = |place: &ReadPlace| {
        let letters = place.alignment.paired_target();
        (if place.is_reverse() { letters.end } else { letters.start }) as i64
    };
    (own.target.index == mate.target.index).then(|| first_letter(mate) - first_letter(own))
}

/// They face each other, within so many letters.
pub fn is_proper(own: &ReadPlace, mate: &ReadPlace, max_insert: u32) -> bool {
    let length = template_length(own, mate).map(|length| if own.is_reverse() { -length } else { length });
    own.is_reverse() != mate.is_reverse() && length.is_some_and(|length| (1..=max_insert.into()).contains(&length))
}

/// Puts first the places, among those with each read's best score, that make the shortest proper pair.
pub fn prefer_proper(places: &mut [Vec<ReadPlace>; 2], max_insert: u32) {
    let [first, second] = places
        .each_ref()
        .map(|all| all.chunk_by(|a, b| a.alignment.score == b.alignment.score).next().unwrap_or_default());
    let both = (0..first.len()).flat_map(|one| (0..second.len()).map(move |other| [one, other]));
    let proper: Vec<_> = both.filter(|&[one, other]| is_proper(&first[one], &second[other], max_insert)).collect();
    let length = |&&[one, other]: &&[usize; 2]| template_length(&first[one], &second[other]).map(i64::abs);
    let Some(&chosen) = proper.iter().min_by_key(length) else { return };
    let (qualities, has_ties) = ([first[0].quality, second[0].quality], [first.len() > 1, second.len() > 1]);
    for (mate, all) in places.iter_mut().enumerate().filter(|(mate, _)| has_ties[*mate]) {
        all[0].quality = 0;
        all[..=chosen[mate]].rotate_right(1);
        all[0].quality = if proper.len() == 1 { qualities[1 - mate].min(MOST_BORROWED_QUALITY) } else { 0 };
    }
}
