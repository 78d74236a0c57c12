//! An open OpenCL device: buffers of words, and kernels that run in the order that they were launched.

use std::ptr;

use anyhow::{Result, anyhow, ensure};
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::error_codes::{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, ClError};
use opencl3::event::Event;
use opencl3::memory::{self, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::list::{self, DeviceInfo};
use super::owned::{Owned, Release};
use crate::support::units::scaled;

const WORD_BYTES: u64 = size_of::<u32>() as u64;

pub struct Gpu {
    pub info: DeviceInfo,
    queue: Owned<CommandQueue>,
    context: Owned<Context>,
    pub totals: GpuTotals,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct GpuTotals {
    pub launches: u64,
    /// In kernels, by the device's own clock.
    pub seconds: f64,
}

pub struct Buffer {
    memory: Owned<memory::Buffer<u32>>,
    words: usize,
}

pub struct Kernel {
    kernel: Owned<opencl3::kernel::Kernel>,
    /// In each work-group.
    threads: usize,
}

pub struct Launch(Owned<Event>);

impl Gpu {
    /// The device with this number, or else the first GPU.
    pub fn open(number: Option<usize>) -> Result<Self> {
        let info = list::find(number)?;
        let context = Context::from_device(&info.handle).map(Owned::new).map_err(|error| failure(&info, error))?;
        let queue = CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE).map(Owned::new);
        Ok(Self { queue: queue.map_err(|error| failure(&info, error))?, context, info, totals: GpuTotals::default() })
    }

    /// Buffers of so many words each, if the device has room for them all.
    pub fn buffers<const N: usize>(&self, sizes: [usize; N]) -> Result<[Buffer; N]> {
        let DeviceInfo { device, name, memory_bytes, largest_buffer_bytes, .. } = &self.info;
        let bytes = sizes.map(|words| words as u64 * WORD_BYTES);
        for (needed, limit, what) in [
            (bytes.iter().sum(), *memory_bytes, "in all"),
            (bytes.into_iter().max().unwrap_or(0), *largest_buffer_bytes, "in one buffer"),
        ] {
            let [shown, has] = [needed, limit].map(|bytes| scaled(bytes as f64, "B"));
            ensure!(
                needed <= limit,
                "{device} ({name}) has too little memory: it allows {has} {what}, and the job needs {shown}"
            );
        }
        let create = |words: usize| {
            // SAFETY: no host memory is named.
            let memory =
                unsafe { memory::Buffer::create(&self.context, CL_MEM_READ_WRITE, words.max(1), ptr::null_mut()) };
            Ok(Buffer { memory: self.owned(memory)?, words })
        };
        let buffers = sizes.into_iter().map(create).collect::<Result<Vec<_>>>()?;
        buffers.try_into().map_err(|_| anyhow!("a buffer is missing"))
    }

    /// Waits for the kernels that were launched, and writes from word `first` on.
    pub fn write(&self, buffer: &mut Buffer, first: usize, words: &[u32]) -> Result<()> {
        let offset = first * size_of::<u32>();
        // SAFETY: the call blocks until it has read `words`, and OpenCL refuses a range outside the buffer.
        self.owned(unsafe { self.queue.enqueue_write_buffer(&mut buffer.memory, CL_BLOCKING, offset, words, &[]) })?;
        Ok(())
    }

    pub fn clear(&self, buffer: &mut Buffer) -> Result<()> {
        let bytes = buffer.words * size_of::<u32>();
        // SAFETY: the pattern is copied before the call returns.
        self.owned(unsafe { self.queue.enqueue_fill_buffer(&mut buffer.memory, &[0], 0, bytes, &[]) })?;
        Ok(())
    }

    pub fn read(&self, buffer: &Buffer) -> Result<Vec<u32>> {
        let mut words = vec![0; buffer.words];
        // SAFETY: the call blocks until it has filled `words`.
        self.owned(unsafe { self.queue.enqueue_read_buffer(&buffer.memory, CL_BLOCKING, 0, &mut words, &[]) })?;
        Ok(words)
    }

    pub fn compile(&self, source: &str, name: &str, threads: usize) -> Result<Kernel> {
        let program = Program::create_and_build_from_source(&self.context, source, "-w");
        let program = program
            .map(Owned::new)
            .map_err(|log| anyhow!("{} cannot compile the kernel: {}", self.info.device, log.trim()))?;
        Ok(Kernel { kernel: self.owned(opencl3::kernel::Kernel::create(&program, name))?, threads })
    }

    /// Starts so many work-groups of a kernel whose arguments are these buffers and then one number.
    ///
    /// # Safety
    /// The kernel must stay within the buffers: a device may share the host's memory.
    pub unsafe fn launch(&self, kernel: &Kernel, buffers: &[&Buffer], number: u32, groups: usize) -> Result<Launch> {
        let (Kernel { kernel, threads }, all_threads) = (kernel, groups * kernel.threads);
        let start = || {
            // SAFETY: the arguments and the sizes are copied by these calls, and the caller answers for the kernel.
            let event = unsafe {
                (0..).zip(buffers).try_for_each(|(at, buffer)| kernel.set_arg(at, &buffer.memory.get()))?;
                kernel.set_arg(buffers.len() as u32, &number)?;
                Owned::new(self.queue.enqueue_nd_range_kernel(
                    kernel.get(),
                    1,
                    ptr::null(),
                    &all_threads,
                    threads,
                    &[],
                )?)
            };
            self.queue.flush().map(|()| Launch(event))
        };
        self.checked(start())
    }

    /// Gives the seconds that the kernel ran.
    pub fn wait(&mut self, Launch(event): Launch) -> Result<f64> {
        let timed = event.wait().and_then(|()| Ok([event.profiling_command_start()?, event.profiling_command_end()?]));
        let [start, end] = self.checked(timed)?;
        let seconds = end.saturating_sub(start) as f64 * 1e-9;
        self.totals.launches += 1;
        self.totals.seconds += seconds;
        Ok(seconds)
    }

    fn owned<T: Release>(&self, made: Result<T, ClError>) -> Result<Owned<T>> {
        self.checked(made).map(Owned::new)
    }

    fn checked<T>(&self, result: Result<T, ClError>) -> Result<T> {
        result.map_err(|error| failure(&self.info, error))
    }
}

fn failure(DeviceInfo { device, name, .. }: &DeviceInfo, error: ClError) -> anyhow::Error {
    match error {
        ClError(CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY) => {
            anyhow!("{device} ({name}) has too little memory free ({error}); another program may be using it")
        }
        _ => anyhow!("{device} ({name}) was lost, or its driver failed ({error})"),
    }
}
