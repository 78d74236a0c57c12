//! A card, through the XDMA driver's device files. A file's offset is an address on the card.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Link;
use super::device_file::DeviceFile;
use crate::boards::Board;

/// After the device's name: the registers, and the first DMA engine each way.
const SUFFIXES: [&str; 3] = ["_user", "_h2c_0", "_c2h_0"];
/// One call to the driver pins this much of the host's memory, and ends well within the driver's own time-out.
const TRANSFER_BYTES: usize = 4 << 20;
const PAGE_BYTES: usize = 4096;

pub struct Xdma {
    registers: DeviceFile,
    to_card: DeviceFile,
    from_card: DeviceFile,
    channel_bytes: u64,
    /// The driver pins its pages for writing, even to send them, and may insist that they be aligned as on the card.
    staging: Vec<u8>,
}

impl Xdma {
    /// `device` is what the files' names start with, or one of the files.
    pub fn open(device: &Path, board: &Board, ports: usize) -> Result<Self> {
        let (name, channels) = (&board.name, board.memory.channels);
        ensure!(
            ports <= channels,
            "the design has {ports} memory ports, and {name} {channels}; pass the card's --board"
        );
        let stem = device.to_str().and_then(|path| SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix)));
        let [registers, to_card, from_card] = SUFFIXES.map(|suffix| {
            let mut path = OsString::from(stem.map_or(device, Path::new));
            path.push(suffix);
            PathBuf::from(path)
        });
        let registers = DeviceFile::open(registers, File::options().read(true).write(true))?;
        if let Err(TryLockError::WouldBlock) = registers.file.try_lock() {
            bail!("another program is using {}; wait for it to end", registers.path.display());
        }
        Ok(Self {
            to_card: DeviceFile::open(to_card, File::options().write(true))?.with_registers(&registers)?,
            from_card: DeviceFile::open(from_card, File::options().read(true))?.with_registers(&registers)?,
            registers,
            channel_bytes: board.memory.channel_bytes(),
            staging: vec![0; TRANSFER_BYTES + PAGE_BYTES],
        })
    }
}

/// What the names of the files of each card in `folder` start with. No card is touched.
pub fn xdma_cards(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let number = |name: &str| name.strip_prefix("xdma")?.strip_suffix(SUFFIXES[0])?.parse().ok();
    let numbers: BTreeSet<u32> = entries.flatten().filter_map(|entry| number(entry.file_name().to_str()?)).collect();
    Ok(numbers.into_iter().map(|number| folder.join(format!("xdma{number}"))).collect())
}

/// Room in `staging` that lies in its page as `address` does.
fn stage(staging: &mut [u8], address: u64, bytes: usize) -> &mut [u8] {
    let skipped = (address as usize).wrapping_sub(staging.as_ptr().addr()) % PAGE_BYTES;
    &mut staging[skipped..skipped + bytes]
}

impl Link for Xdma {
    fn remedy(&self) -> &'static str {
        "load the bitstream again"
    }

    fn memory(&self, port: usize) -> Range<u64> {
        let base = port as u64 * self.channel_bytes;
        base..base + self.channel_bytes
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        let mut bytes = [0; 4];
        self.registers.read(offset.into(), &mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        self.registers.write(offset.into(), &value.to_le_bytes())
    }

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        for (address, piece) in (address..).step_by(TRANSFER_BYTES).zip(bytes.chunks_mut(TRANSFER_BYTES)) {
            let staged = stage(&mut self.staging, address, piece.len());
            self.from_card.read(address, staged)?;
            piece.copy_from_slice(staged);
        }
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        for (address, piece) in (address..).step_by(TRANSFER_BYTES).zip(bytes.chunks(TRANSFER_BYTES)) {
            let staged = stage(&mut self.staging, address, piece.len());
            staged.copy_from_slice(piece);
            self.to_card.write(address, staged)?;
        }
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    pub fn card(folder: &Path) -> (Xdma, File) {
        let [registers, to_card, from_card] = SUFFIXES.map(|suffix| folder.join(format!("xdma7{suffix}")));
        let [_, memory] = [&registers, &to_card].map(|path| File::create_new(path).unwrap());
        std::fs::hard_link(&to_card, &from_card).unwrap();
        (Xdma::open(&from_card, &Board::load("ku3").unwrap(), 2).unwrap(), memory)
    }

    #[test]
    fn cards_are_listed_by_number() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["xdma10_user", "xdma2_user", "xdma2_h2c_0", "xdma3_control", "tty_user"] {
            File::create_new(folder.path().join(name)).unwrap();
        }
        assert_eq!(xdma_cards(folder.path()).unwrap(), ["xdma2", "xdma10"].map(|name| folder.path().join(name)));
    }

    #[test]
    fn a_buffer_of_several_transfers_lands_at_its_address_and_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let (mut card, memory) = card(folder.path());

        let (address, mut random) = (card.memory(1).start + 4032, fastrand::Rng::with_seed(1));
        let mut sent = vec![0; 2 * TRANSFER_BYTES + 77];
        random.fill(&mut sent);
        card.write(address, &sent).unwrap();
        let [mut stored, mut received] = [(); 2].map(|()| vec![0; sent.len()]);
        memory.read_exact_at(&mut stored, (8 << 30) + 4032).unwrap();
        card.read(address, &mut received).unwrap();
        assert!(stored == sent && received == sent);
        assert_eq!(stage(&mut card.staging, address, TRANSFER_BYTES).as_ptr().addr() % PAGE_BYTES, 4032);
    }
}
