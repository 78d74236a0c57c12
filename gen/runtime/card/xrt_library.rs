//! XRT's C functions, loaded when they are first needed. XRT prints the cause of a failure itself.

use std::env;
use std::ffi::{c_char, c_int, c_void};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, anyhow};
use dlopen2::wrapper::{Container, WrapperApi};

pub const TO_DEVICE: c_int = 0;
pub const FROM_DEVICE: c_int = 1;

/// A device, a kernel or a buffer. Null is a failure.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handle(*mut c_void);

// SAFETY: a handle is a key in XRT's tables, and belongs to no thread.
unsafe impl Send for Handle {}

impl Handle {
    pub fn found(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }
}

#[derive(WrapperApi)]
pub struct Functions {
    #[dlopen2_name = "xrtDeviceOpen"]
    open_device: unsafe extern "C" fn(index: u32) -> Handle,
    #[dlopen2_name = "xrtDeviceClose"]
    close_device: unsafe extern "C" fn(device: Handle) -> c_int,
    #[dlopen2_name = "xrtDeviceLoadXclbin"]
    load_xclbin: unsafe extern "C" fn(device: Handle, xclbin: *const u8) -> c_int,
    #[dlopen2_name = "xrtDeviceGetXclbinUUID"]
    xclbin_uuid: unsafe extern "C" fn(device: Handle, uuid: *mut [u8; 16]) -> c_int,
    #[dlopen2_name = "xrtPLKernelOpenExclusive"]
    open_kernel: unsafe extern "C" fn(device: Handle, uuid: *const [u8; 16], name: *const c_char) -> Handle,
    #[dlopen2_name = "xrtKernelClose"]
    close_kernel: unsafe extern "C" fn(kernel: Handle) -> c_int,
    #[dlopen2_name = "xrtKernelArgGroupId"]
    bank: unsafe extern "C" fn(kernel: Handle, argument: c_int) -> c_int,
    #[dlopen2_name = "xrtKernelReadRegister"]
    read_register: unsafe extern "C" fn(kernel: Handle, offset: u32, value: *mut u32) -> c_int,
    #[dlopen2_name = "xrtKernelWriteRegister"]
    write_register: unsafe extern "C" fn(kernel: Handle, offset: u32, value: u32) -> c_int,
    #[dlopen2_name = "xrtBOAlloc"]
    allocate: unsafe extern "C" fn(device: Handle, bytes: usize, flags: u64, bank: u32) -> Handle,
    #[dlopen2_name = "xrtBOFree"]
    free: unsafe extern "C" fn(buffer: Handle) -> c_int,
    #[dlopen2_name = "xrtBOAddress"]
    address: unsafe extern "C" fn(buffer: Handle) -> u64,
    #[dlopen2_name = "xrtBOWrite"]
    write: unsafe extern "C" fn(buffer: Handle, bytes: *const u8, count: usize, at: usize) -> c_int,
    #[dlopen2_name = "xrtBORead"]
    read: unsafe extern "C" fn(buffer: Handle, bytes: *mut u8, count: usize, at: usize) -> c_int,
    #[dlopen2_name = "xrtBOSync"]
    sync: unsafe extern "C" fn(buffer: Handle, direction: c_int, count: usize, at: usize) -> c_int,
}

/// It is never unloaded, since XRT's threads and destructors outlive its handles.
pub fn functions() -> Result<&'static Functions> {
    static LIBRARY: OnceLock<Result<Container<Functions>, String>> = OnceLock::new();
    LIBRARY.get_or_init(load).as_deref().map_err(|error| anyhow!("{error}"))
}

/// Held while handles are made or closed: not every version of XRT guards its tables.
pub fn changing_handles() -> MutexGuard<'static, ()> {
    static TABLES: Mutex<()> = Mutex::new(());
    TABLES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// XRT aborts the program unless XILINX_XRT leads to its libraries, so they are looked for nowhere else.
fn load() -> Result<Container<Functions>, String> {
    let home = env::var_os("XILINX_XRT").filter(|home| !home.is_empty());
    let home = home.ok_or("XILINX_XRT is not set; install XRT, and source its setup.sh")?;
    let path = Path::new(&home).join("lib/libxrt_coreutil.so.2");
    // SAFETY: the signatures are those of XRT's headers, for this major version.
    unsafe { Container::load(&path) }.map_err(|error| format!("cannot load {}: {error}", path.display()))
}
