//! TOML as people type it, for boards and designs, with errors that name the line.

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

pub const LIMIT_MIB: u64 = 1;

/// What differs from one kind of file to another.
pub struct Kind {
    /// The keys whose values come from a fixed list of words, and so may be in any letter case.
    pub words: &'static [&'static str],
    /// Where to get a valid file.
    pub way_out: &'static str,
}

pub struct TomlFile<'a> {
    /// Strict TOML, on the lines where the user wrote it.
    text: String,
    origin: &'a str,
    kind: &'a Kind,
}

impl<'a> TomlFile<'a> {
    /// Forgives a title, no-break spaces, decimal commas, and capitals in keys, truth values and `kind.words`.
    pub fn new(typed: &str, origin: &'a str, kind: &'a Kind) -> Result<Self> {
        let is_toml = |line: &str| line.split('#').next().is_some_and(|code| code.contains('='));
        let title_lines = typed.lines().position(|line| is_toml(line) || line.starts_with('[')).unwrap_or(0);
        let (mut text, mut in_long_string) = ("\n".repeat(title_lines), false);
        for (index, line) in typed.lines().enumerate().skip(title_lines) {
            text += &match in_long_string {
                true => line.to_owned(),
                false => strict(line, kind).map_err(|cause| anyhow!("{origin}:{}: {cause}", index + 1))?,
            };
            text.push('\n');
            in_long_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        }
        Ok(TomlFile { text, origin, kind })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let before = error.span().and_then(|span| self.text.get(..span.start)).unwrap_or_default();
            let (index, cause) = (before.matches('\n').count(), error.message().trim_end());
            let line = self.text.lines().nth(index).unwrap_or_default().trim();
            let quoted: String = line.chars().filter(|letter| !letter.is_control()).take(60).collect();
            // A missing key is blamed on its table's first line, which says nothing unless it is the table's name.
            let is_blameless = line.is_empty() || (cause.starts_with("missing field") && !line.starts_with('['));
            let place = if is_blameless { String::new() } else { format!("at `{quoted}`: ") };
            anyhow!("{}:{}: {place}{cause}; {}", self.origin, index + 1, self.kind.way_out)
        })
    }
}

/// One typed line as strict TOML.
fn strict(line: &str, kind: &Kind) -> Result<String> {
    let line = line.replace('\u{a0}', " ");
    let Some((key, rest)) = line.split_once('=').filter(|(key, _)| !key.contains('#')) else {
        return Ok(if line.trim_start().starts_with('[') && !line.contains(',') { line.to_lowercase() } else { line });
    };
    let (key, value) = (key.to_lowercase(), rest.split('#').next().unwrap_or_default().trim());
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let rest = match value.split_once(',').filter(|_| value.split(',').all(is_digits)) {
        Some((_, after)) if after.len() == 3 || !is_digits(after) => {
            bail!("the comma in {value:.40} could part thousands or decimals; write _ for one and . for the other")
        }
        Some(_) => rest.replacen(',', ".", 1),
        None if kind.words.contains(&key.trim()) || matches!(&*value.to_lowercase(), "true" | "false") => {
            rest.to_lowercase()
        }
        None => rest.to_owned(),
    };
    Ok(format!("{key}={rest}"))
}

#[cfg(test)]
pub mod tests {
    use super::*;

    const KIND: Kind = Kind { words: &["kind"], way_out: "start again" };

    fn read(text: &str) -> Result<toml::Table> {
        TomlFile::new(text, "f", &KIND)?.parse()
    }

    /// Seeded copies of a valid file, each with a few values replaced and now and then a few bytes.
    pub fn damaged(text: &str, count: usize) -> impl Iterator<Item = String> {
        let values = "0 1 -1 3 127 4096 4294967295 -2147483648 9223372036854775807 1e300 nan -inf 0,5 true \
                      '' 'é' 'AA' [] [[1]] {} \"\"\" # = [";
        let (values, mut random) = (values.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
        (0..count).map(move |_| {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            for _ in 0..random.usize(1..4) {
                let (index, value) = (random.usize(..lines.len()), values[random.usize(..values.len())]);
                let line = &mut lines[index];
                let anywhere = line.char_indices().nth(random.usize(..=line.len())).map_or(line.len(), |(at, _)| at);
                let start = line.find('=').filter(|_| random.u8(..8) > 0).map_or(anywhere, |at| at + 1);
                line.replace_range(start.., value);
            }
            lines.join("\n")
        })
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_typed() {
        let expected: toml::Table = "[a]\nkind = 'ddr4'\nrate = 12.8\non = true\nname = 'Ab'".parse().unwrap();
        for text in [
            "My card, March\n# x = 1\n\n[a]\n\tkind\t=\t'ddr4'\nrate = 12.8\non = true\nname = 'Ab'",
            "[A]\nKind = 'DDR4'\nRATE = 12,8 # or 12,800\non\u{a0}=\u{a0}True\nName = 'Ab'\n",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
        assert_eq!(read("a = '''\n[B]\nC = 1,5'''").unwrap()["a"].as_str(), Some("[B]\nC = 1,5"));
    }

    #[test]
    fn a_bad_file_is_refused_with_line_and_cause() {
        for (text, message) in [
            ("Title\n\na = 1\nb = many".to_owned(), "f:4: at `b = many`: "),
            ("a = 331,680".to_owned(), "f:1: the comma in 331,680 could part thousands or decimals"),
            ("a = 1\nA = 2".to_owned(), "f:2: at `a = 2`: duplicate key"),
            (format!("a = {}", "[".repeat(100_000)), "recurs"),
            (format!("a = {}", "{a=".repeat(100_000)), "recurs"),
            (format!("{}a = 1", "a.".repeat(100_000)), "recurs"),
        ] {
            let error = read(&text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
