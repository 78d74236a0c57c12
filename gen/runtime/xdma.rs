//! A kernel on a card, through the XDMA driver's device files. A file's offset is an address on the card.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::bus::Bus;
use super::device_file::DeviceFile;
use super::layout::{Access, Region};
use crate::boards::{Board, Clock};
use crate::contract::interface::registers::{AP_DONE, CONTROL, MAGIC};
use crate::support::errors::require_working;
use crate::support::units::scaled;

/// After the device's name: the registers, and the first DMA engine each way.
const SUFFIXES: [&str; 3] = ["_user", "_h2c_0", "_c2h_0"];
/// One call to the driver pins this much of the host's memory, and ends well within the driver's own time-out.
const TRANSFER_BYTES: usize = 4 << 20;
const PAGE_BYTES: usize = 4096;

/// Memory is filled in blocks of this size, with a byte that is unlikely to be a right answer.
const FILL_BYTES: u64 = 256 << 10;
const FILLER: u8 = 0xa5;

/// By default a job may take this many times its longest time behind a perfect memory, and `PATIENCE_MARGIN` more.
const PATIENCE_FACTOR: f64 = 50.0;
const PATIENCE_MARGIN: Duration = Duration::from_secs(10);
/// A pause between polls is this fraction of the time so far, so that it adds little to a job of any length.
const PAUSE_DIVISOR: u32 = 32;
/// Any sleep takes about this long, so a shorter pause is skipped.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub struct Xdma {
    registers: DeviceFile,
    to_card: DeviceFile,
    from_card: DeviceFile,
    channel_bytes: u64,
    clock: Clock,
    timeout: Option<Duration>,
    /// The driver pins its pages for writing, even to send them, and may insist that they be aligned as on the card.
    staging: Vec<u8>,
    /// The blocks that have been filled.
    filled: HashSet<u64>,
}

impl Xdma {
    /// `device` is what the files' names start with, or one of the files. `timeout` is for each job.
    pub fn open(device: &Path, board: &Board, ports: usize, clock: Clock, timeout: Option<Duration>) -> Result<Self> {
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
            to_card: DeviceFile::open(to_card, File::options().write(true))?.beside(&registers)?,
            from_card: DeviceFile::open(from_card, File::options().read(true))?.beside(&registers)?,
            registers,
            channel_bytes: board.memory.channel_bytes(),
            clock,
            timeout,
            staging: vec![0; TRANSFER_BYTES + PAGE_BYTES],
            filled: HashSet::new(),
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

impl Bus for Xdma {
    fn source(&self) -> &'static str {
        "card"
    }

    fn memory(&self, port: usize) -> Range<u64> {
        let base = port as u64 * self.channel_bytes;
        base..base + self.channel_bytes
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        let mut bytes = [0; 4];
        self.registers.read(offset.into(), &mut bytes)?;
        // PCIe gives all ones for a read that nothing answered, which would pass for ap_done.
        require_working!(
            bytes != [0xff; 4] || ![CONTROL, MAGIC].contains(&offset),
            "the card does not answer: its registers read as all ones; load the bitstream with `make program`, or restart the host"
        );
        Ok(u32::from_le_bytes(bytes))
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        self.registers.write(offset.into(), &value.to_le_bytes())
    }

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        for (address, piece) in (address..).step_by(TRANSFER_BYTES).zip(bytes.chunks_mut(TRANSFER_BYTES)) {
            let staged = stage(&mut self.staging, address, piece.len());
            self.from_card.read(address, staged)?;
            piece.copy_from_slice(staged);
        }
        Ok(())
    }

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        for (address, piece) in (address..).step_by(TRANSFER_BYTES).zip(bytes.chunks(TRANSFER_BYTES)) {
            let staged = stage(&mut self.staging, address, piece.len());
            staged.copy_from_slice(piece);
            self.to_card.write(address, staged)?;
        }
        Ok(())
    }

    /// Fills memory the first time that it is used. With ECC, memory that was never written cannot be read or partly
    /// written; and what an earlier program left there must not pass for an answer.
    fn prepare(&mut self, region: &Region) -> Result<u64> {
        let (within, mut sent) = (region.address..=region.address + region.bytes, 0);
        for block in region.address / FILL_BYTES..within.end().div_ceil(FILL_BYTES) {
            // A block that an input shares is filled now, because later that would overwrite the input.
            let is_all_input = region.access == Access::Read
                && [block, block + 1].iter().all(|at| within.contains(&(at * FILL_BYTES)));
            if self.filled.insert(block) && !is_all_input {
                let staged = stage(&mut self.staging, block * FILL_BYTES, FILL_BYTES as usize);
                staged.fill(FILLER);
                self.to_card.write(block * FILL_BYTES, staged)?;
                sent += FILL_BYTES;
            }
        }
        Ok(sent)
    }

    fn wait_for_done(&mut self, most_cycles: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (began, most_seconds) = (Instant::now(), self.clock.seconds(most_cycles));
        let limit = self.timeout.unwrap_or(PATIENCE_MARGIN + Duration::from_secs_f64(PATIENCE_FACTOR * most_seconds));
        loop {
            // Taken before the read, so that a host that was suspended does not blame the kernel.
            let waited = began.elapsed();
            if self.read_register(CONTROL)? & AP_DONE != 0 {
                return Ok(());
            }
            require_working!(
                waited <= limit,
                "the kernel is not done after {}, with a job of at most about {}; raise --timeout, or load the bitstream again",
                scaled(limit.as_secs_f64(), "s"),
                scaled(most_seconds, "s")
            );
            if waited / PAUSE_DIVISOR >= SHORTEST_PAUSE {
                progress(self.clock.cycles(waited.as_nanos() as f64));
                thread::sleep(LONGEST_PAUSE.min(waited / PAUSE_DIVISOR));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    fn card(folder: &Path) -> (Xdma, File) {
        let [registers, to_card, from_card] = SUFFIXES.map(|suffix| folder.join(format!("xdma7{suffix}")));
        let [_, memory] = [&registers, &to_card].map(|path| File::create_new(path).unwrap());
        std::fs::hard_link(&to_card, &from_card).unwrap();
        (Xdma::open(&from_card, &Board::load("ku3").unwrap(), 2, Clock { mhz: 250.0 }, None).unwrap(), memory)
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
    fn filling_an_output_spares_an_input_in_the_same_block() {
        let folder = tempfile::tempdir().unwrap();
        let (mut card, _) = card(folder.path());
        let region = |address, bytes, access| Region {
            name: String::new(),
            port: 0,
            address,
            bytes,
            access,
            key: None,
            is_resident: false,
        };
        assert_eq!(card.prepare(&region(0, FILL_BYTES + 64, Access::Read)).unwrap(), FILL_BYTES);
        card.write_memory(FILL_BYTES, &[7; 64]).unwrap();
        assert_eq!(card.prepare(&region(FILL_BYTES + 4096, 64, Access::Both)).unwrap(), 0);
        let mut found = [0; 4097];
        card.read_memory(FILL_BYTES, &mut found).unwrap();
        assert_eq!([found[0], found[4096]], [7, FILLER]);
    }

    #[test]
    fn a_buffer_of_several_transfers_lands_at_its_address_and_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let (mut card, memory) = card(folder.path());

        let (address, mut random) = (card.memory(1).start + 4032, fastrand::Rng::with_seed(1));
        let mut sent = vec![0; 2 * TRANSFER_BYTES + 77];
        random.fill(&mut sent);
        card.write_memory(address, &sent).unwrap();
        let [mut stored, mut received] = [(); 2].map(|()| vec![0; sent.len()]);
        memory.read_exact_at(&mut stored, (8 << 30) + 4032).unwrap();
        card.read_memory(address, &mut received).unwrap();
        assert!(stored == sent && received == sent);
        assert_eq!(stage(&mut card.staging, address, TRANSFER_BYTES).as_ptr().addr() % PAGE_BYTES, 4032);
    }
}
