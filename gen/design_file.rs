//! `design.toml`: a design's parameters, so that nobody retypes the flags of a bitstream.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::kernel::Kernel;
use crate::text;
use crate::toml_file::{Kind, LIMIT_MIB, TomlFile};

const FORMAT: u32 = 1;
const KIND: Kind = Kind { words: &["kernel", "mode"], way_out: "`hdlgen export` writes a valid design.toml" };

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
    Ok(kernel)
}

fn deserialise<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    TomlFile::new(text, &path.display().to_string(), &KIND)?.parse()
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::kernels::sw::matrix::Matrix;
    use crate::kernels::sw::scoring::Substitution;
    use crate::kernels::{pp, sw};
    use crate::toml_file::tests::damaged;

    /// A file that is accepted must give a design that can be used, and written and read again.
    fn survives<K: Kernel + PartialEq + Debug>(design: &K) {
        let (valid, path) = (to_toml(design).unwrap(), Path::new("f"));
        let retyped = format!("My design\n{}", valid.replace("axi_width", "AXI_Width").replace("local", "Local"));
        assert_eq!(&parse::<K>(&retyped, path).unwrap(), design);
        for text in damaged(&valid, 1000) {
            match parse::<K>(&text, path) {
                Ok(found) => {
                    assert!(found.interface().ports > 0);
                    assert_eq!(parse::<K>(&to_toml(&found).unwrap(), path).unwrap(), found);
                }
                Err(error) => assert!(error.to_string().starts_with('f'), "{error}"),
            }
        }
    }

    #[test]
    fn no_damage_makes_the_reader_panic() {
        survives(&pp::Design::default());
        let mut design = sw::Design::from_flags(&Default::default()).unwrap();
        survives(&design);
        design.scoring.substitution = Substitution::Matrix(Matrix::parse("m", "A C\nA 2 -1\nC -1 3").unwrap());
        survives(&design);
    }
}
