//! Writes a protein array's Verilog and C header, as a `build.rs` would, and says what it costs.
//!
//!     cargo run --example generate -- FOLDER

use std::path::PathBuf;
use std::{env, fs};

use hdlgen::{Target, sw};

fn main() -> hdlgen::Result<()> {
    let mut options = sw::Options::default();
    options.pes = Some(128);
    options.scoring.preset = Some(sw::Preset::Protein);
    options.shell.name = Some("protein".into());
    let (design, target) = (sw::Design::new(&options)?, Target::new("u200", 250.0)?);

    let folder = env::args_os().nth(1).map_or_else(env::temp_dir, PathBuf::from);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("protein.v"), design.verilog()?)?;
    fs::write(folder.join("protein.h"), design.header(&target)?)?;

    let mut size = sw::Size::default();
    (size.target_length, size.targets) = (Some(350), Some(20_000));
    let estimate = design.estimate(&size, &target)?;
    println!("wrote protein.v and protein.h in {}", folder.display());
    println!("predicted: {} LUTs, and {:.3} s for one query", estimate.lut, estimate.total_seconds);
    Ok(())
}
