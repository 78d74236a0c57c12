//! Prints a protein's three best hits. With `sim` as its argument, the simulated hardware finds them.
//!
//!     cargo run --example best_hits

use hdlgen::{Engine, Target, sw};

fn main() -> hdlgen::Result<()> {
    let mut options = sw::Options::default();
    (options.pes, options.max_query) = (Some(32), Some(1024));
    options.scoring.preset = Some(sw::Preset::Protein);
    let design = sw::Design::new(&options)?;
    let mut engine = match std::env::args().nth(1).as_deref() {
        Some("sim") => Engine::simulator(&Target::new("ku3", 250.0)?),
        _ => Engine::model(),
    };

    let (query, database) = (sw::Sequences::read("examples/protein.fa")?, sw::Sequences::read("examples/proteins.fa")?);
    let mut wanted = sw::AlignOptions::default();
    wanted.top = Some(3);
    for hit in sw::align(&mut engine, &design, &query, &database, wanted)? {
        println!("{}\t{}\t{}", hit.target.unwrap_or_default(), hit.score, hit.cigar.unwrap_or_default());
    }
    Ok(())
}
