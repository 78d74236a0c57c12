//! The units of length that headers and remarks name.

use anyhow::{Result, bail, ensure};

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
/// How a remark calls the coordinates, and the words that may stand between that and their unit.
const SUBJECTS: [&str; 8] = ["coord", "position", "pos_", "length", "distance", "value", "geometry", "xyz"];
const LINKS: [&str; 6] = ["in", "are", "is", "given", "of", "all"];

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
        None if last.ends_with([')', ']']) => bail!(unknown(label)),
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

/// For a title or a comment that states the coordinates' unit: `units: nm`, `positions in bohr`, `coordinates (pm)`,
/// `converted from bohr to angstrom`. A unit that stands anywhere else, as in `Hartree/Bohr`, is something else's.
pub fn in_remark(line: &str) -> Result<Option<f64>> {
    let lower = line.to_lowercase().replace("atomic units", "bohr").replace(['(', '['], " in ");
    let words = lower.split(|letter: char| !letter.is_alphanumeric() && !"._/*^".contains(letter));
    let words: Vec<_> = words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty()).collect();
    let is_key = |word: &str| ["unit", "units", "length_unit", "length_units", "pos_unit"].contains(&word);
    let is_subject = |word: &str| is_key(word) || SUBJECTS.iter().any(|subject| word.starts_with(subject));
    let mut stated = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let mut before = words[..at].iter().rev().skip_while(|word| LINKS.contains(word));
        let (last, subject) = (at.checked_sub(1).map(|last| words[last]), before.next());
        let is_stated = subject.is_some_and(|subject| is_subject(subject));
        let follows_link = last.is_none_or(|last| LINKS.contains(&last));
        // After `positions of` comes what they are the positions of.
        let is_stated = is_stated && (last != Some("of") || subject.is_some_and(|subject| is_key(subject)));
        match (find(&PLAIN, word), find(&TERSE, word)) {
            (Some(unit), _) if last == Some("to") && words[..at].contains(&"from") => return Ok(Some(unit)),
            // Hardly anything but a geometry is in bohr.
            (Some(unit), _) if is_stated || unit == BOHR && follows_link => stated.push(unit),
            // In `coordinates in a box`, `a` is no unit.
            (_, Some(unit)) if is_stated && (at + 1 == words.len() || word.len() > 1) => stated.push(unit),
            // LAMMPS's `real` and `metal` mean ångströms.
            (None, None) if at == 1 && words.len() == 2 && is_key(words[0]) && lower.contains([':', '=']) => {
                ensure!(["real", "metal"].contains(word), unknown(line.trim()));
            }
            _ => {}
        }
    }
    ensure!(stated.iter().all(|unit| *unit == stated[0]), "this remark names two units of length; leave only one");
    Ok(stated.pop())
}

fn unknown(text: &str) -> String {
    format!(
        "the unit of {} is not known; use A, nm, pm, um, mm, cm, m or bohr, or leave it out for angstroms",
        quote(text)
    )
}

/// What the user should hear about coordinates that were converted.
pub fn conversion(factors: [f64; 3]) -> Option<String> {
    let by = if factors == [factors[0]; 3] { factors[0].to_string() } else { format!("{factors:?}") };
    (factors != [1.0; 3])
        .then(|| format!("the file names another unit than angstroms, so the coordinates were multiplied by {by}"))
}
