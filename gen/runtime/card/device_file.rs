//! One of the XDMA driver's files, and what its errors mean.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::boards::wiring::{CALIBRATION_BITS, CALIBRATION_MARK, CALIBRATION_OFFSET};
use crate::support::errors::HardwareFault;

/// What the driver returns for a transfer that timed out: the kernel's own ERESTARTSYS.
const DRIVER_TIMEOUT: i32 = 512;

pub struct DeviceFile {
    pub file: File,
    pub path: PathBuf,
    /// For a DMA engine's file: the card's registers, which may tell why a transfer timed out.
    registers: Option<File>,
}

impl DeviceFile {
    pub fn open(path: PathBuf, options: &OpenOptions) -> Result<Self> {
        let file = options.open(&path).map_err(|error| {
            let way_out = match error.kind() {
                ErrorKind::NotFound => "; load the XDMA driver, or name the card's files with --device",
                ErrorKind::PermissionDenied => "; the driver's files are root's, unless a udev rule says otherwise",
                _ => "",
            };
            anyhow!("cannot open {}: {error}{way_out}", path.display())
        })?;
        Ok(Self { file, path, registers: None })
    }

    pub fn with_registers(self, registers: &Self) -> Result<Self> {
        Ok(Self { registers: Some(registers.file.try_clone()?), ..self })
    }

    /// Read only after a time-out, since a user's own block design may have nothing there.
    fn calibration(&self) -> String {
        let mut bytes = [0; 4];
        let is_read = self
            .registers
            .as_ref()
            .is_some_and(|file| file.read_exact_at(&mut bytes, CALIBRATION_OFFSET.into()).is_ok());
        let word = u32::from_le_bytes(bytes);
        if !is_read || (word ^ CALIBRATION_MARK) >> CALIBRATION_BITS != 0 {
            return "the card's memory may not have calibrated".to_owned();
        }
        match word.trailing_ones() {
            channel if channel < CALIBRATION_BITS => {
                format!("memory channel {channel} has not calibrated (with HBM: stack {channel}, or it has overheated)")
            }
            _ => "the memory has calibrated, so load the bitstream again".to_owned(),
        }
    }

    /// Like `write`, this goes on after a short or an interrupted transfer.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        self.file.read_exact_at(bytes, address).map_err(|error| self.fault("read", address, bytes.len(), &error))
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        self.file.write_all_at(bytes, address).map_err(|error| self.fault("write", address, bytes.len(), &error))
    }

    fn fault(&self, verb: &str, address: u64, bytes: usize, error: &io::Error) -> anyhow::Error {
        let cause = match error.raw_os_error() {
            Some(DRIVER_TIMEOUT) => format!("the DMA timed out; {}", self.calibration()),
            Some(_) => error.to_string(),
            None => "the transfer stopped short".to_owned(),
        };
        HardwareFault::breakdown(format!(
            "cannot {verb} {bytes} bytes at {address:#x} of {}: {cause}",
            self.path.display()
        ))
        .into()
    }
}
