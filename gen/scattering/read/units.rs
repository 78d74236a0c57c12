//! The units of length that headers and remarks name.

use anyhow::{Result, bail};

use super::fields::{self, quote};

const BOHR: f64 = 0.529_177_210_9;

/// Ångströms in one of each, by the names that mean nothing else.
const PLAIN: [(&str, f64); 7] = [
    ("pm picometer picometre", 0.01),
    ("bohr a0", BOHR),
    ("\u{e5} ang angstrom \u{e5}ngstr\u{f6}m angstroem", 1.0),
    ("nm nanometer nanometre", 10.0),
    ("um \u{b5}m \u{3bc}m micron micrometer micrometre", 1e4),
    ("millimeter millimetre", 1e7),
    ("meter metre", 1e10),
];
/// These are units only where one is expected: `m` may be a mass, and `au` gold.
const TERSE: [(&str, f64); 5] = [("au a.u. a.u", BOHR), ("a aa", 1.0), ("mm", 1e7), ("cm", 1e8), ("m", 1e10)];

fn find(units: &[(&str, f64)], word: &str) -> Option<f64> {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 3).unwrap_or(word);
    units.iter().find(|(names, _)| names.split(' ').any(|name| name == singular)).map(|(_, factor)| *factor)
}

/// For a field that is a unit and nothing else, such as `nm` or `[m]`.
pub fn of_field(field: &str) -> Option<f64> {
    let word = field.trim_matches(['(', ')', '[', ']', ' ']).to_lowercase();
    find(&PLAIN, &word).or_else(|| find(&TERSE, &word))
}

/// For a column's label, such as `x (bohr)`, `x_pm` or `x/m`. What stands in brackets must be a unit.
pub fn of_label(label: &str) -> Result<Option<f64>> {
    let rest = label.trim_start_matches(char::is_alphabetic).trim_start_matches([' ', '_', '/']);
    let last = rest.rsplit(['(', '[', '_', ' ']).next().unwrap_or_default();
    match of_field(last) {
        None if last.ends_with([')', ']']) => bail!(
            "the unit of {} is not known; use A, nm, pm, um, mm, cm, m or bohr, or leave it out for angstroms",
            quote(label)
        ),
        found => Ok(found),
    }
}

/// For a line in which a unit stands by itself. Beside a number it is something else's: `a 2 nm sphere`, `e/nm^3`.
pub fn in_words(line: &str) -> Option<f64> {
    let line = line.to_lowercase();
    let words: Vec<_> = line.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_number = |at: usize| words.get(at).is_some_and(|word| fields::number(word).is_some());
    let mut alone = (0..words.len()).filter(|&at| !is_number(at.wrapping_sub(1)) && !is_number(at + 1));
    alone.find_map(|at| find(&PLAIN, words[at]))
}

/// For a title or a comment that speaks of the coordinates, such as `units: nm` or `positions in bohr`.
pub fn in_remark(line: &str) -> Option<f64> {
    let lower = line.to_lowercase();
    let is_about_them = ["unit", "coord", "position", "length", "bohr"].iter().any(|word| lower.contains(word));
    in_words(line).filter(|_| is_about_them)
}

/// What the user should hear about coordinates that were converted.
pub fn conversion(factors: [f64; 3]) -> Option<String> {
    let by = if factors == [factors[0]; 3] { factors[0].to_string() } else { format!("{factors:?}") };
    (factors != [1.0; 3])
        .then(|| format!("the file names another unit than angstroms, so the coordinates were multiplied by {by}"))
}
