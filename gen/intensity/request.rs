//! What the user tells the counter that the source does not.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::support::units::grouped;

/// The work that `--effort 1` allows for each case: a second or two.
const STEPS_AN_EFFORT: u64 = 100_000_000;

/// The flags of `hdlgen intensity` say what each means.
#[derive(Clone)]
pub struct Request {
    pub defines: Vec<Define>,
    pub include: Vec<PathBuf>,
    pub linked: Vec<PathBuf>,
    pub parameters: Vec<Parameter>,
    pub trips: Vec<Trips>,
    pub functions: Vec<String>,
    pub global_size: Option<Sizes>,
    pub local_size: Option<Sizes>,
    pub effort: u64,
}

impl Request {
    pub fn step_limit(&self) -> u64 {
        self.effort.saturating_mul(STEPS_AN_EFFORT)
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A whole number as C or a scientist writes it: 256, 0x100 or 2e6.
fn parse_integer(text: &str) -> Option<i128> {
    let text = text.trim();
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        return i128::from_str_radix(digits, 16).ok();
    }
    let is_exact = |real: &f64| real.fract() == 0.0 && real.abs() <= (1u64 << f64::MANTISSA_DIGITS) as f64;
    text.parse().ok().or_else(|| text.parse().ok().filter(is_exact).map(|real| real as i128))
}

#[derive(Clone)]
pub struct Define {
    pub name: String,
    /// As given, for the preprocessor.
    pub text: String,
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Define, Self::Err> {
        let name = text.split(['=', '(']).next().filter(|name| is_name(name) && !text.contains(['\n', '\r']));
        let name = name.ok_or("a macro is NAME or NAME=VALUE, as in -D N=256")?;
        Ok(Define { name: name.to_owned(), text: text.to_owned() })
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub integer: Option<i128>,
    pub real: f64,
}

impl FromStr for Parameter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Parameter, Self::Err> {
        let form = "a parameter is NAME=NUMBER, as in --param n=256";
        let (name, value) = text.split_once('=').ok_or(form)?;
        let integer = parse_integer(value).or(value.parse::<bool>().ok().map(i128::from));
        let real = integer.map(|whole| whole as f64).or(value.trim().parse().ok()).filter(|real| real.is_finite());
        Ok(Parameter { name: name.trim().to_owned(), integer, real: real.ok_or(form)? })
    }
}

#[derive(Clone)]
pub struct Trips {
    file: Option<String>,
    line: u32,
    pub count: u64,
}

impl Trips {
    pub fn names(&self, file: &str, is_main_file: bool, line: u32) -> bool {
        self.line == line && self.file.as_ref().map_or(is_main_file, |named| Path::new(file).ends_with(named))
    }
}

impl FromStr for Trips {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Trips, Self::Err> {
        let parsed = || {
            let (place, count) = text.rsplit_once('=')?;
            let (file, line) = place.rsplit_once(':').map_or((None, place), |(file, line)| (Some(file.into()), line));
            Some(Trips { file, line: line.trim().parse().ok()?, count: parse_integer(count)?.try_into().ok()? })
        };
        parsed().ok_or("give the loop's line and a whole number of trips, as in --trips 3=100")
    }
}

impl fmt::Display for Trips {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.as_ref().map(|file| format!("{file}:")).unwrap_or_default();
        write!(out, "--trips {file}{}={}", self.line, self.count)
    }
}

/// One size for each of up to three dimensions.
#[derive(Clone)]
pub struct Sizes(pub Vec<u64>);

impl FromStr for Sizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sizes, Self::Err> {
        let size = |part| parse_integer(part).filter(|size| (1..1 << 62).contains(size)).map(|size| size as u64);
        let sizes: Option<Vec<u64>> = text.split([',', 'x']).map(size).collect();
        sizes.filter(|sizes| sizes.len() <= 3).map(Sizes).ok_or("give one to three positive sizes, as in 1920,1080")
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(|&size| grouped(size)).collect::<Vec<_>>().join(" x "))
    }
}
