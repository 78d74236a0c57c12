//! OpenCL objects that can be dropped after their device is lost.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use opencl3::command_queue::{CommandQueue, release_command_queue};
use opencl3::context::Context;
use opencl3::context::context::release_context;
use opencl3::event::{Event, release_event};
use opencl3::kernel::{Kernel, release_kernel};
use opencl3::memory::{Buffer, ClMem, release_mem_object};
use opencl3::program::{Program, release_program};
use opencl3::types::cl_int;

/// A lost device may refuse to release an object, and opencl3's own `drop` then panics. This one passes over it.
pub struct Owned<T: Release>(ManuallyDrop<T>);

pub trait Release {
    /// # Safety
    /// The object must be neither used nor dropped afterwards.
    unsafe fn release(&self) -> Result<(), cl_int>;
}

macro_rules! released_by {
    ($($object:ty => $release:ident),+) => {$(
        impl Release for $object {
            unsafe fn release(&self) -> Result<(), cl_int> {
                // SAFETY: the object holds one reference, which the caller gives up.
                unsafe { $release(self.get()) }
            }
        }
    )+};
}

released_by!(
    Buffer<u32> => release_mem_object,
    CommandQueue => release_command_queue,
    Context => release_context,
    Event => release_event,
    Kernel => release_kernel,
    Program => release_program
);

impl<T: Release> Owned<T> {
    pub fn new(object: T) -> Self {
        Self(ManuallyDrop::new(object))
    }
}

impl<T: Release> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is its last use, and `ManuallyDrop` keeps it from being released again.
        let _ = unsafe { self.0.release() };
    }
}

impl<T: Release> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Release> DerefMut for Owned<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
