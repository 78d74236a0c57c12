//! Verilog to a simulator program. The driver and Verilator's runtime are compiled once, and shared by all designs.
//!
//! The compiler is called directly, because Verilator's makefiles refuse folders with spaces.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::support::cache::Cache;
use crate::support::tools::Tool;

macro_rules! testbench {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../testbench/", $name)))),*] };
}
const DRIVER: [(&str, &str); 8] =
    testbench!("driver.cpp", "bench.h", "channels.h", "dram.h", "memory.h", "model.h", "pins.h", "stalls.h");
const GLUE: [(&str, &str); 2] = testbench!("model.cpp", "model.h");

const VERILATOR_FLAGS: &str = "--cc kernel.v --prefix Vkernel --Mdir . -O3 --x-assign unique --x-initial unique \
    --no-timing -Wno-fatal -Wno-lint -Wno-style --unroll-count 16384 --output-split 20000 --output-split-cfuncs 500";
const CXX_FLAGS: &str = "-std=gnu++17 -faligned-new -fcf-protection=none -pipe -w";
const HOT: &str = "-O1";
const COLD: &str = "-O0";
/// Generated C++ is compiled in units of about this size: each pays for Verilator's headers, but they run in parallel.
const UNIT_BYTES: u64 = 1 << 20;
/// Less start-up code than this is not worth a unit of its own.
const SMALL_COLD_BYTES: u64 = 100_000;

/// What a simulator can record. Each costs build time and speed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Instruments {
    pub waves: bool,
    pub coverage: bool,
}

pub struct Build<'a> {
    pub verilog: &'a str,
    /// What messages call the Verilog.
    pub file_name: &'a str,
    pub top: &'a str,
    pub instruments: Instruments,
}

impl Build<'_> {
    /// The path of the program. `announce` is called if it has to be built first.
    pub fn program(&self, announce: impl FnOnce()) -> Result<PathBuf> {
        let versions =
            Tool::VERILATOR.command().arg("--version").run()? + &Tool::CXX.command().arg("--version").run()?;
        let recipe = format!("{versions} {CXX_FLAGS} {HOT} {COLD}");
        let flags = self.verilator_flags();
        let mut inputs = vec![recipe.as_bytes(), self.verilog.as_bytes()];
        inputs.extend(flags.iter().map(|flag| flag.as_bytes()));
        inputs.extend(DRIVER.iter().chain(&GLUE).map(|(_, text)| text.as_bytes()));
        let cache = Cache::open()?;
        cache.get(&inputs, |work| {
            announce();
            self.verilate(work, &flags)?;
            let root = Tool::VERILATOR.command().args(["--getenv", "VERILATOR_ROOT"]).run()?;
            let compiler = Compiler { cache: &cache, recipe: &recipe, include: Path::new(root.trim()).join("include") };
            compiler.link(work, self.instruments)
        })
    }

    fn verilator_flags(&self) -> Vec<&str> {
        let mut flags: Vec<_> = VERILATOR_FLAGS.split_whitespace().chain(["--top-module", self.top]).collect();
        flags.extend(self.instruments.waves.then_some("--trace-fst"));
        flags.extend(self.instruments.coverage.then_some("--coverage-line"));
        flags
    }

    fn verilate(&self, work: &Path, flags: &[&str]) -> Result<()> {
        write_all(work, &[("kernel.v", self.verilog)])?;
        let output = Tool::VERILATOR.command().args(flags).current_dir(work).output()?;
        if output.status.success() {
            let header = fs::read_to_string(work.join("Vkernel.h")).context("Verilator wrote no Vkernel.h")?;
            write_all(work, &GLUE)?;
            return write_all(work, &[("ports.inc", &port_list(&header))]);
        }
        let Self { file_name, top, .. } = self;
        let messages = String::from_utf8_lossy(&output.stderr).replace("kernel.v:", &format!("{file_name}:"));
        if messages.contains("--top-module") {
            bail!("{file_name} has no module named {top}; give the top module's name with --name");
        }
        let errors: Vec<_> = messages.lines().skip_while(|line| !line.starts_with("%Error")).take(20).collect();
        bail!("Verilator refuses {file_name} ({}):\n{}", output.status, errors.join("\n"))
    }
}

/// Turns each `VL_IN8(&name,msb,lsb);` of the model's header into `PORT(name, bits)`.
fn port_list(header: &str) -> String {
    let port = |line: &str| {
        let declaration = line.trim().strip_prefix("VL_")?.split_once("(&")?.1;
        let mut fields = declaration.split([',', ')']);
        let name = fields.next()?;
        let (high, low): (u32, u32) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(format!("PORT({name}, {})\n", high.abs_diff(low) + 1))
    };
    header.lines().filter_map(port).collect()
}

fn write_all(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    files.iter().try_for_each(|(name, text)| {
        fs::write(folder.join(name), text).with_context(|| format!("cannot write {name} in {}", folder.display()))
    })
}

/// One object file to make.
enum ObjectFile<'a> {
    Driver,
    Runtime(&'a str),
    Design { sources: Vec<&'a str>, optimisation: &'static str },
}

struct Compiler<'a> {
    cache: &'a Cache,
    recipe: &'a str,
    /// Verilator's headers and runtime sources.
    include: PathBuf,
}

impl Compiler<'_> {
    fn link(&self, work: &Path, instruments: Instruments) -> Result<PathBuf> {
        let classes = fs::read_to_string(work.join("Vkernel_classes.mk")).context("Verilator listed no classes")?;
        let mut units = design_units(work, &classes);
        units.push(ObjectFile::Driver);
        units.extend(listed(&classes, &["VM_GLOBAL_FAST", "VM_GLOBAL_SLOW"]).into_iter().map(ObjectFile::Runtime));
        let make = |(index, unit): (usize, &ObjectFile)| self.object(work, index, unit, instruments);
        let objects = units.par_iter().with_max_len(1).enumerate().map(make).collect::<Result<Vec<_>>>()?;
        let link = Tool::CXX.command().current_dir(work).args(objects).args(["-s", "-pthread", "-o", "simulator"]);
        link.args(instruments.waves.then_some("-lz")).run()?;
        Ok("simulator".into())
    }

    fn object(&self, work: &Path, index: usize, unit: &ObjectFile, instruments: Instruments) -> Result<PathBuf> {
        match unit {
            ObjectFile::Driver => {
                let inputs: Vec<_> =
                    DRIVER.iter().map(|(_, text)| *text).chain([self.recipe]).map(str::as_bytes).collect();
                self.cache.get(&inputs, |work| {
                    write_all(work, &DRIVER)?;
                    self.compile(work, Path::new("driver.cpp"), &["-O2"])
                })
            }
            ObjectFile::Runtime(name) => self.cache.get(&[self.recipe.as_bytes(), name.as_bytes()], |work| {
                let object = self.compile(work, &self.include.join(name).with_extension("cpp"), &[HOT]);
                match name.contains("fst") {
                    true => object.context("--waves needs zlib (on Debian or Ubuntu: sudo apt-get install zlib1g-dev)"),
                    false => object,
                }
            }),
            ObjectFile::Design { sources, optimisation } => {
                let name = format!("unit{index}.cpp");
                let text: String = sources.iter().flat_map(|source| ["#include \"", source, ".cpp\"\n"]).collect();
                write_all(work, &[(&name, &text)])?;
                let trace = format!("-DVM_TRACE={}", u8::from(instruments.waves));
                let coverage = format!("-DVM_COVERAGE={}", u8::from(instruments.coverage));
                self.compile(work, Path::new(&name), &[optimisation, &trace, &coverage])
            }
        }
    }

    fn compile(&self, work: &Path, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let object = Path::new(source.file_name().unwrap_or_default()).with_extension("o");
        let command = Tool::CXX.command().current_dir(work).args(CXX_FLAGS.split_whitespace()).args(flags);
        let command = command.arg("-I").arg(&self.include).arg("-I").arg(self.include.join("vltstd"));
        command.arg("-c").arg(source).arg("-o").arg(&object).run()?;
        Ok(object)
    }
}

/// The words that Verilator's `Vkernel_classes.mk` adds to these variables.
fn listed<'a>(classes: &'a str, variables: &[&str]) -> Vec<&'a str> {
    let mut wanted = false;
    let mut words = Vec::new();
    for line in classes.lines() {
        if line.starts_with(char::is_whitespace) {
            words.extend(line.split_whitespace().filter(|word| wanted && *word != "\\"));
        } else {
            wanted = line.split_whitespace().next().is_some_and(|variable| variables.contains(&variable));
        }
    }
    words
}

/// Packs the generated sources into units. Code that runs only at start-up is not optimised.
fn design_units<'a>(work: &Path, classes: &'a str) -> Vec<ObjectFile<'a>> {
    let size = |source: &str| fs::metadata(work.join(format!("{source}.cpp"))).map_or(0, |found| found.len());
    let mut hot = listed(classes, &["VM_CLASSES_FAST", "VM_SUPPORT_FAST"]);
    let mut cold = listed(classes, &["VM_CLASSES_SLOW", "VM_SUPPORT_SLOW"]);
    hot.push("model");
    if cold.iter().map(|source| size(source)).sum::<u64>() < SMALL_COLD_BYTES {
        hot.append(&mut cold);
    }
    let mut units = Vec::new();
    for (all, optimisation) in [(hot, HOT), (cold, COLD)] {
        let mut room = 0_u64;
        for source in all {
            match units.last_mut() {
                Some(ObjectFile::Design { sources, .. }) if room > 0 => sources.push(source),
                _ => {
                    units.push(ObjectFile::Design { sources: vec![source], optimisation });
                    room = UNIT_BYTES;
                }
            }
            room = room.saturating_sub(size(source));
        }
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_are_read_from_the_models_header() {
        let header = "    VL_IN8(&ap_clk,0,0);\n    VL_OUTW(&wdata,511,0,16);\n    VL_UNCOPYABLE(Vkernel);\n";
        assert_eq!(port_list(header), "PORT(ap_clk, 1)\nPORT(wdata, 512)\n");
    }

    #[test]
    fn sources_are_read_from_verilators_list() {
        let classes = "VM_TRACE = 0\nA += \\\n\tone \\\n\ttwo \\\n\n# B\nB += \\\n  three \\\n\nC += \\\n\n";
        assert_eq!(listed(classes, &["A", "C"]), ["one", "two"]);
        assert_eq!(listed(classes, &["B"]), ["three"]);
    }
}
