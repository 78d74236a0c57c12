//! What every design has: the top module's name and the bus width.

use std::{fmt, str::FromStr};

use anyhow::{Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

/// The options that every design has. One that is left out takes its default.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ShellOptions {
    /// Data bits of each AXI master: 64, 128, 256 or 512, which is the default.
    pub axi_width: Option<u32>,
    /// The top module's name, and the prefix of all others. The default is `hdlgen_sw` or `hdlgen_pp`.
    pub name: Option<String>,
}

impl ShellOptions {
    /// The values, with the defaults of `kernel` filled in.
    pub(crate) fn resolve(&self, kernel: &str) -> Result<(ModuleName, AxiWidth)> {
        let name = self.name.as_deref().map_or(Ok(ModuleName::default_for(kernel)), str::parse)?;
        Ok((name, self.axi_width.map_or(Ok(AxiWidth::default()), AxiWidth::try_from)?))
    }

    /// The arguments that give these values again. Defaults are left out.
    pub(crate) fn arguments(kernel: &str, name: &ModuleName, axi_width: AxiWidth) -> Vec<String> {
        let mut arguments = Vec::new();
        if axi_width != AxiWidth::default() {
            arguments.extend(["--axi-width".to_owned(), axi_width.to_string()]);
        }
        if *name != ModuleName::default_for(kernel) {
            arguments.extend(["--name".to_owned(), name.to_string()]);
        }
        arguments
    }
}

/// The data width of the AXI masters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct AxiWidth(u32);

impl AxiWidth {
    /// The widest first.
    pub const ALL: [Self; 4] = [Self(512), Self(256), Self(128), Self(64)];

    pub fn bits(self) -> u32 {
        self.0
    }
}

impl Default for AxiWidth {
    fn default() -> Self {
        Self(512)
    }
}

impl TryFrom<u32> for AxiWidth {
    type Error = Error;

    fn try_from(bits: u32) -> Result<Self> {
        ensure!(Self::ALL.contains(&Self(bits)), "the AXI width must be 64, 128, 256 or 512, not {bits}");
        Ok(Self(bits))
    }
}

impl From<AxiWidth> for u32 {
    fn from(width: AxiWidth) -> Self {
        width.0
    }
}

impl FromStr for AxiWidth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Ok(bits) = text.parse::<u32>() else { bail!("the AXI width must be 64, 128, 256 or 512") };
        bits.try_into()
    }
}

impl fmt::Display for AxiWidth {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A name that is safe as a Verilog module, a C identifier, a Vivado IP and a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ModuleName(String);

/// An xclbin keeps `kernel:instance` in 64 bytes, and the instance is the kernel's name with `_1` after it.
const LONGEST_NAME: usize = 30;

/// The reserved words of Verilog, SystemVerilog and C.
const KEYWORDS: &str = include_str!("keywords.txt");

impl ModuleName {
    pub fn default_for(kernel: &str) -> Self {
        Self(format!("hdlgen_{kernel}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for ModuleName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        ensure!(
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            "{name:?} cannot name a module; start with a letter, and use only letters, digits and _"
        );
        ensure!(name.len() <= LONGEST_NAME, "the name has {} characters; use at most {LONGEST_NAME}", name.len());
        ensure!(
            !name.contains("__") && !name.ends_with('_'),
            "{name:?} would give module names with two _ in a row, which Vivado and Verilator reserve; drop one"
        );
        ensure!(
            !KEYWORDS.split_whitespace().any(|keyword| keyword == name),
            "{name:?} is a reserved word in Verilog, SystemVerilog or C; try {name}_kernel"
        );
        Ok(Self(name))
    }
}

impl From<ModuleName> for String {
    fn from(name: ModuleName) -> Self {
        name.0
    }
}

impl FromStr for ModuleName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for ModuleName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_an_identifier_and_no_keyword() {
        for good in ["a", "Aligner_2", "module_a", "Wire"] {
            assert!(good.parse::<ModuleName>().is_ok(), "{good}");
        }
        for bad in ["", "2a", "_a", "a b", "a$", "a;", "é", "a__b", "a_", "wire", "logic", "char", &"a".repeat(31)] {
            assert!(bad.parse::<ModuleName>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_stored_width_is_checked_like_a_typed_one() {
        assert!("96".parse::<AxiWidth>().is_err());
        assert!(serde_json::from_str::<AxiWidth>("1024").is_err());
        assert_eq!(serde_json::from_str::<AxiWidth>("64").unwrap().bits(), 64);
    }

    #[test]
    fn defaults_are_left_out_of_the_arguments() {
        let (name, width) = ShellOptions::default().resolve("sw").unwrap();
        assert!(ShellOptions::arguments("sw", &name, width).is_empty());
        assert_eq!(ShellOptions::arguments("pp", &name, AxiWidth(64)), ["--axi-width", "64", "--name", "hdlgen_sw"]);
    }
}
