//! An Alveo, through XRT. The kernel is opened for this program alone, which lets it use the registers as on any card.

use std::ffi::CString;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Link;
use super::xclbin::Xclbin;
use super::xrt_library::{self, FROM_DEVICE, Functions, Handle, TO_DEVICE};
use crate::boards::Board;
use crate::contract::interface::{ArgumentKind, Interface};
use crate::support::errors::require_working;

/// What is taken of each bank. XRT keeps a copy of it in the host's memory.
const MOST_BUFFER_BYTES: u64 = 1 << 30;

// SAFETY, for all the calls below: a handle is open until `drop`, and a pointer covers what the call is told to use.
pub struct Xrt {
    xrt: &'static Functions,
    index: u32,
    device: Handle,
    kernel: Option<Handle>,
    /// For each port, with its addresses on the card.
    buffers: Vec<(Handle, Range<u64>)>,
}

impl Xrt {
    pub fn open(index: u32, xclbin: &Xclbin, interface: &Interface, board: &Board) -> Result<Self> {
        let xrt = xrt_library::functions()?;
        let device = {
            let _guard = xrt_library::changing_handles();
            unsafe { xrt.open_device(index) }.found()
        };
        let device = device.with_context(|| format!("cannot open xrt:{index}; `hdlgen devices` lists the cards"))?;
        let mut card = Self { xrt, index, device, kernel: None, buffers: Vec::new() };
        card.set_up(xclbin, interface, board.memory.channel_bytes().min(MOST_BUFFER_BYTES))?;
        Ok(card)
    }

    fn set_up(&mut self, xclbin: &Xclbin, interface: &Interface, bytes: u64) -> Result<()> {
        let (_guard, mut uuid) = (xrt_library::changing_handles(), [0; 16]);
        let (xrt, index, device, name) = (self.xrt, self.index, self.device, &interface.name);
        ensure!(
            unsafe { xrt.load_xclbin(device, xclbin.bytes.as_ptr()) == 0 && xrt.xclbin_uuid(device, &mut uuid) == 0 },
            "cannot load the xclbin on xrt:{index}; it must be linked for that card's platform, and the card be free"
        );
        self.kernel = unsafe { xrt.open_kernel(device, &uuid, CString::new(name.as_str())?.as_ptr()) }.found();
        let kernel = self.kernel.with_context(|| {
            format!("the xclbin has no kernel {name}, or another program is using xrt:{index}; pass its --design")
        })?;
        for port in 0..interface.ports {
            let argument = interface.arguments.iter().position(|it| it.kind == ArgumentKind::Pointer { port });
            let bank = argument.and_then(|argument| u32::try_from(unsafe { xrt.bank(kernel, argument as i32) }).ok());
            let bank = bank.with_context(|| format!("the xclbin gives port {port} no memory; pass its --design"))?;
            let buffer = unsafe { xrt.allocate(device, bytes as usize, 0, bank) }.found();
            let buffer = buffer.with_context(|| {
                format!(
                    "cannot allocate {} MiB behind port {port} of xrt:{index}; pass the card's --board",
                    bytes >> 20
                )
            })?;
            let start = unsafe { xrt.address(buffer) };
            self.buffers.push((buffer, start..start.saturating_add(bytes)));
        }
        Ok(())
    }

    /// The buffer that holds these bytes, and where in it they start.
    fn find(&self, address: u64, bytes: usize) -> Result<(Handle, usize)> {
        let holds = |range: &Range<u64>| range.start <= address && address + bytes as u64 <= range.end;
        let (buffer, range) = self.buffers.iter().find(|(_, range)| holds(range)).context("no buffer is there")?;
        Ok((*buffer, (address - range.start) as usize))
    }
}

impl Link for Xrt {
    /// The driver skips an xclbin that it has loaded already.
    fn remedy(&self) -> &'static str {
        "reset the card with `xrt-smi reset` or `xbutil reset`"
    }

    fn memory(&self, port: usize) -> Range<u64> {
        self.buffers[port].1.clone()
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        let mut value = 0;
        let is_read = self.kernel.is_some_and(|it| unsafe { self.xrt.read_register(it, offset, &mut value) } == 0);
        require_working!(is_read, "cannot read the register at {offset:#x} of xrt:{}", self.index);
        Ok(value)
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        let is_written = self.kernel.is_some_and(|it| unsafe { self.xrt.write_register(it, offset, value) } == 0);
        require_working!(is_written, "cannot write the register at {offset:#x} of xrt:{}", self.index);
        Ok(())
    }

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        let ((buffer, at), xrt, count) = (self.find(address, bytes.len())?, self.xrt, bytes.len());
        let is_read = unsafe {
            xrt.sync(buffer, FROM_DEVICE, count, at) == 0 && xrt.read(buffer, bytes.as_mut_ptr(), count, at) == 0
        };
        require_working!(is_read, "cannot read {count} bytes at {address:#x} of xrt:{}", self.index);
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        let ((buffer, at), xrt, count) = (self.find(address, bytes.len())?, self.xrt, bytes.len());
        let is_written =
            unsafe { xrt.write(buffer, bytes.as_ptr(), count, at) == 0 && xrt.sync(buffer, TO_DEVICE, count, at) == 0 };
        require_working!(is_written, "cannot write {count} bytes at {address:#x} of xrt:{}", self.index);
        Ok(())
    }
}

impl Drop for Xrt {
    fn drop(&mut self) {
        let _guard = xrt_library::changing_handles();
        unsafe {
            for (buffer, _) in &self.buffers {
                self.xrt.free(*buffer);
            }
            if let Some(kernel) = self.kernel {
                self.xrt.close_kernel(kernel);
            }
            self.xrt.close_device(self.device);
        }
    }
}

/// How many cards XRT's driver has, given the driver's folder in /sys. No card is touched.
pub fn xrt_cards(driver: &Path) -> usize {
    // Each is a link that is named by its PCIe address.
    let entries = driver.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().contains(':')).count()
}
