//! `make program`, against a folder in the place of /sys and Vivado's stand-in.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use assert_cmd::Command;

use crate::{Export, PP, printed};

const CARD: &str = "bus/pci/devices/0000:03:00.0";
const TOLD: [&str; 2] = ["bus/pci/devices/0000:03:00.0/remove", "bus/pci/rescan"];

fn host() -> Export {
    let export = Export::new(PP, "ku3");
    for folder in [&format!("{CARD}/xdma/xdma0_user"), "class/xdma/xdma0_user"] {
        fs::create_dir_all(export.scratch.path(folder)).unwrap();
    }
    symlink(export.scratch.path(CARD), export.scratch.path("class/xdma/xdma0_user/device")).unwrap();
    export.scratch.file("xdma0_user", "");
    export
}

/// `cables` pairs each JTAG cable with the FPGA on it.
fn program(export: &Export, cables: &str) -> Command {
    TOLD.iter().for_each(|file| drop(export.scratch.file(file, "")));
    let mut make = export.make("program");
    make.env("SYS", export.scratch.root()).env("SUDO", "").env("DEVICE", export.scratch.path("xdma0"));
    make.env("CABLES", cables);
    make
}

fn told(export: &Export) -> [bool; 2] {
    TOLD.map(|file| export.scratch.read(file) == "1\n")
}

#[test]
fn the_one_fpga_of_the_boards_part_is_programmed_while_off_the_bus() {
    let export = host();
    printed(&mut export.make("bitstream"), true);
    assert!(
        printed(&mut program(&export, "a xcvu3p idle nothing b xcku060"), true)
            .contains("programmed b with build/hdlgen_pp.bit")
    );
    assert_eq!(told(&export), [true, true]);
    let two = "0083 xcku060 0123 xcku060";
    assert!(printed(program(&export, two).env("CABLE", "0123"), true).contains("programmed 0123"));
    assert!(printed(program(&export, "a xcku060").env("SLOT", "none"), true).contains("programmed a"));
    assert_eq!(told(&export), [false, false]);
    for (cables, cause) in [("a xcvu3p", "no JTAG cable has"), (two, "several JTAG cables")] {
        let log = printed(&mut program(&export, cables), false);
        assert!(log.contains(cause) && !log.contains("programmed"), "{log}");
        assert_eq!(told(&export), [true, true], "the card is back on the bus");
    }
}

#[test]
fn nothing_is_touched_without_a_bitstream_or_a_free_card() {
    let export = host();
    let refused = |change: &[(&str, &str)], cause| {
        let log = printed(program(&export, "a xcku060").envs(change.iter().copied()), false);
        assert!(log.contains(cause) && told(&export) == [false, false], "{log}");
    };
    refused(&[], "no bitstream");
    printed(&mut export.make("bitstream"), true);
    refused(&[("DEVICE", &export.scratch.path("xdma1"))], "No driver has");
    refused(&[("SLOT", "0000:04:00.0")], "no PCIe device 0000:04:00.0");
    let registers = File::open(export.scratch.path("xdma0_user")).unwrap();
    registers.lock().unwrap();
    refused(&[], "Another program is using");
    export.scratch.file(&format!("{CARD}/class"), "0x060400\n");
    refused(&[], "is a bridge");
    fs::create_dir(export.scratch.path("nvme")).unwrap();
    symlink(export.scratch.path("nvme"), export.scratch.path(&format!("{CARD}/driver"))).unwrap();
    refused(&[], "belongs to the driver nvme");
}
