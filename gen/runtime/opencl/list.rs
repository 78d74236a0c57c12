//! Which OpenCL devices there are, and their limits.

use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Gpu,
    Cpu,
    Accelerator,
}

#[derive(Debug, Clone, Serialize)]
pub struct DeviceInfo {
    /// As `--device` names it.
    pub device: String,
    pub kind: DeviceKind,
    pub name: String,
    pub platform: String,
    pub compute_units: u32,
    pub memory_bytes: u64,
    pub largest_buffer_bytes: u64,
    /// What the threads of a work-group share.
    pub local_bytes: u64,
    pub group_threads: usize,
    #[serde(skip)]
    pub(super) handle: Device,
}

/// The devices of all platforms, in the order of their numbers. If there is none, the error says what is missing.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    // While one thread starts PoCL, it tells the others that it has no device.
    static LISTING: Mutex<()> = Mutex::new(());
    let _alone = LISTING.lock();
    let platforms = match get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => {
            bail!("libOpenCL.so.1 cannot be loaded; install it (on Debian, ocl-icd-libopencl1) and the GPU's driver")
        }
        Err(ClError(CL_PLATFORM_NOT_FOUND_KHR)) => Vec::new(),
        found => found.context("cannot list the OpenCL platforms")?,
    };
    let mut found = Vec::new();
    for platform in platforms {
        // A driver that was left behind without its hardware must not hide the others' devices.
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            let device = format!("opencl:{}", found.len());
            found.push(describe(&device, &platform, Device::new(id)).context(format!("{device} does not answer"))?);
        }
    }
    if found.is_empty() {
        bail!("OpenCL has no device; install the GPU's driver, which adds a file to /etc/OpenCL/vendors");
    }
    Ok(found)
}

/// The device with this number, or else the first GPU. A CPU is never taken in a GPU's place.
pub fn find(number: Option<usize>) -> Result<DeviceInfo> {
    let all = devices()?;
    let list = || all.iter().map(|it| format!("{} ({})", it.device, it.name)).collect::<Vec<_>>().join(", ");
    let found = match number {
        Some(number) => all.get(number).with_context(|| format!("there is no opencl:{number}, only {}", list())),
        None => all.iter().find(|it| it.kind == DeviceKind::Gpu).with_context(|| {
            format!("OpenCL has no GPU, only {}; install the GPU's driver, or use --engine model or --device", list())
        }),
    };
    found.cloned()
}

fn describe(device: &str, platform: &Platform, handle: Device) -> Result<DeviceInfo, ClError> {
    let kind = match handle.dev_type()? {
        bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
        bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
        _ => DeviceKind::Accelerator,
    };
    Ok(DeviceInfo {
        device: device.to_owned(),
        kind,
        name: handle.name()?.trim().to_owned(),
        platform: platform.name()?,
        compute_units: handle.max_compute_units()?,
        memory_bytes: handle.global_mem_size()?,
        largest_buffer_bytes: handle.max_mem_alloc_size()?,
        local_bytes: handle.local_mem_size()?,
        group_threads: handle
            .max_work_item_sizes()?
            .into_iter()
            .take(1)
            .fold(handle.max_work_group_size()?, usize::min),
        handle,
    })
}
