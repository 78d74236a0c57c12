//! `design.toml`: a design's parameters, so that nobody retypes the flags of a bitstream.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::kernel::Kernel;
use crate::text;

const FORMAT: u32 = 1;
const LIMIT_MIB: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DesignFile<D> {
    format: u32,
    kernel: String,
    design: D,
}

/// What every format has.
#[derive(Deserialize)]
struct Header {
    format: u32,
    kernel: String,
}

pub fn to_toml<K: Kernel>(design: &K) -> Result<String> {
    let body = toml::to_string(&DesignFile { format: FORMAT, kernel: K::NAME.to_owned(), design })?;
    Ok(format!("# A design by hdlgen. Pass this file to --design in place of the design flags.\n{body}"))
}

pub fn read<K: Kernel>(path: &Path) -> Result<K> {
    parse(&text::read(path, LIMIT_MIB)?, path)
}

/// The subcommand whose design the file holds.
pub fn kernel_name(path: &Path) -> Result<String> {
    header(&text::read(path, LIMIT_MIB)?, path)
}

fn parse<K: Kernel>(text: &str, path: &Path) -> Result<K> {
    let kernel = header(text, path)?;
    ensure!(
        kernel == K::NAME,
        "{} holds a design of the kernel {kernel:?}, but this command needs {:?}",
        path.display(),
        K::NAME
    );
    Ok(deserialise::<DesignFile<K>>(text, path)?.design)
}

fn header(text: &str, path: &Path) -> Result<String> {
    let Header { format, kernel } = deserialise(text, path)?;
    ensure!(
        format == FORMAT,
        "{} has format {format}, but this hdlgen reads format {FORMAT}; use the hdlgen that wrote it",
        path.display()
    );
    Ok(kernel.to_ascii_lowercase())
}

fn deserialise<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("{}:{line}: {}; `hdlgen export` writes a valid design.toml", path.display(), error.message().trim_end())
    })
}
