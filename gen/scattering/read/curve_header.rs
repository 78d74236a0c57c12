//! What a line above a measured curve says: which column is which, and in what unit.

use super::fields;
use crate::scattering::curve::QUnit;

const INTENSITY_NAMES: [&str; 3] = ["i", "iq", "intensity"];
/// Stands for a column that the rows do not have.
const NO_COLUMN: usize = usize::MAX;

/// The columns of q, I and sigma, if this header names the first two.
pub fn named_columns(line: &str) -> Option<[usize; 3]> {
    let names = fields::column_names(line);
    let column = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
    let (q, intensity) = (column(&["q", "s"])?, column(&INTENSITY_NAMES)?);
    let labels: Vec<String> = fields::column_labels(line).iter().map(|label| bare(label)).collect();
    let next = Some(q.max(intensity) + 1).filter(|&at| labels.get(at).is_none_or(|label| !is_something_else(label)));
    let sigma = labels.iter().position(|label| names_an_error(label) && !is_something_else(label)).or(next);
    // In a sentence, such as "columns: q I sigma", a word's place says nothing.
    let is_sentence = !line.contains([',', ';', '\t']) || line.contains(':');
    (!is_sentence || q.min(intensity) == 0).then_some([q, intensity, sigma.unwrap_or(NO_COLUMN)])
}

/// For a header whose third column is the resolution, whatever it calls I.
pub fn sigma_beside_dq(line: &str) -> Option<usize> {
    let labels: Vec<String> = fields::column_labels(line.rsplit(':').next()?).iter().map(|label| bare(label)).collect();
    let is_sigma = |label: &String| (names_an_error(label) || label == "dy") && !is_something_else(label);
    let is_third =
        matches!(&labels[..], [q, _, third, ..] if ["q", "s", "x"].contains(&&**q) && *third == format!("d{q}"));
    is_third.then(|| labels.iter().position(is_sigma).unwrap_or(NO_COLUMN))
}

/// A label's letters, up to its unit or argument: `sigma(q)` is `sigma`, and `sigma_q` is `sigmaq`.
fn bare(label: &str) -> String {
    label.split(['(', '[', '/']).next().unwrap_or_default().chars().filter(|letter| letter.is_alphabetic()).collect()
}

fn names_an_error(label: &str) -> bool {
    ["sd", "di", "\u{3c3}"].contains(&label)
        || ["sig", "err", "std", "dev", "uncert"].iter().any(|part| label.contains(part))
}

/// The resolution in q, or another curve.
fn is_something_else(label: &str) -> bool {
    let is_of_q = label.starts_with('q') || label.ends_with('q') && !label.ends_with("iq") || label.starts_with("dq");
    is_of_q
        || ["res", "fit", "model", "calc", "theor", "back", "bkg", "buffer", "signal"]
            .iter()
            .any(|part| label.contains(part))
}

/// A setting, such as `2theta = 0` or `Pixel size (um) 172`, labels nothing.
fn is_setting(line: &str) -> bool {
    let is_number = |word: &str| word.starts_with(char::is_numeric) && !word.contains(char::is_alphabetic);
    line.split([' ', '\t', ':', '=', ',']).any(is_number)
}

/// Whether the line speaks of 2-theta as a column, and not as a setting or as what q was made from.
pub fn names_an_angle(line: &str) -> bool {
    let line =
        line.to_lowercase().replace("2 t", "2t").replace("2-t", "2t").replace("two-t", "2t").replace("two_t", "2t");
    let words = || line.split(|letter: char| !letter.is_alphanumeric());
    let is_angle = |word| ["2th", "2theta", "twotheta", "2\u{3b8}", "tth"].contains(&word);
    words().any(is_angle) && !is_setting(&line) && !words().any(|word| ["q", "from"].contains(&word))
}

/// What a line of the header calls the first column, if that is not q. Fit2D's `.chi` gives it a line of its own.
pub fn other_axis_in(line: &str) -> Option<&'static str> {
    let (names, lower) = (fields::column_names(line), line.to_lowercase());
    let start: String = lower.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let opens = |words: &[&str]| words.iter().any(|word| start.starts_with(word));
    let then_intensity = names.iter().skip(1).any(|name| INTENSITY_NAMES.contains(&&**name) || name == "counts");
    let is_label = then_intensity || lower.contains(['(', '[']) || lower.contains("deg");
    match () {
        () if names_an_angle(line) => Some("an angle"),
        () if is_setting(&lower) => None,
        () if is_label && opens(&["theta", "\u{3b8}", "angle", "scatteringangle"]) => Some("an angle"),
        () if is_label && opens(&["radialdistance", "rmm", "pixel", "dspacing"]) => Some("a distance"),
        () => None,
    }
}

/// A unit stands apart from its neighbours: `/data/2021/april` holds none.
pub fn unit_in(line: &str) -> Option<QUnit> {
    let line = line.to_lowercase().replace(['^', '{', '}'], "").replace("⁻¹", "-1").replace(" -1", "-1");
    let line = line.replace("1 / ", "1/").replace("inverse ", "1/");
    let words: Vec<_> = line.split(|letter: char| !letter.is_alphanumeric() && !"/-".contains(letter)).collect();
    let any = |lengths: &[&str]| {
        // `q/nm-1` is q in 1/nm.
        let inverted = |word: &str| {
            let unit = word.strip_prefix("q/").or(word.strip_prefix("s/")).unwrap_or(word);
            unit.strip_prefix("1/").or(unit.strip_suffix("-1")).is_some_and(|length| lengths.contains(&length))
        };
        words.iter().any(|word| inverted(word))
    };
    let angstroms = ["å", "aa", "ang", "angstrom", "angstroms", "ångström"];
    // Without a bracket or a slash, `A-1` could be a sample's name.
    let plain_a = words.contains(&"1/a") || ["(a-1", "[a-1", "q/a-1"].iter().any(|it| line.contains(it));
    match (any(&["nm", "nanometer", "nanometre", "nanometers", "nanometres"]), plain_a || any(&angstroms)) {
        (true, false) => Some(QUnit::Nanometre),
        (false, true) => Some(QUnit::Angstrom),
        _ => None,
    }
}
