//! The register map. The Verilog decoder, the file's header, the device layer and exported files all read it here.

use anyhow::{Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::{Argument, ArgumentKind, Interface};

/// The size of the control slave's address space.
pub const SPACE_BYTES: u32 = 0x1000;

pub const CONTROL: u32 = 0x00;
pub const GLOBAL_INTERRUPT_ENABLE: u32 = 0x04;
pub const INTERRUPT_ENABLE: u32 = 0x08;
pub const INTERRUPT_STATUS: u32 = 0x0C;
pub const MAGIC: u32 = 0x100;
pub const KERNEL: u32 = 0x104;
pub const FORMAT_VERSION: u32 = 0x108;
pub const FINGERPRINT: u32 = 0x10C;
pub const STATUS: u32 = 0x110;
/// The three counters are 64-bit registers, low word first.
pub const CYCLES: u32 = 0x118;
pub const BYTES_READ: u32 = 0x120;
pub const BYTES_WRITTEN: u32 = 0x128;

/// Masks within `CONTROL`.
pub const AP_START: u32 = 1 << 0;
pub const AP_DONE: u32 = 1 << 1;
pub const AP_IDLE: u32 = 1 << 2;

/// What `MAGIC` holds: the letters `HDLG`, first in the lowest byte.
const MAGIC_VALUE: u32 = u32::from_le_bytes(*b"HDLG");

/// The names of the shell's errors.
pub const MISALIGNED_POINTER: &str = "misaligned_pointer";
pub const READ_ERROR: &str = "read_error";
pub const WRITE_ERROR: &str = "write_error";
/// The shell's errors, from bit 0 of `STATUS`.
const SHELL_ERRORS: [(&str, &str); 3] = [
    (MISALIGNED_POINTER, "a pointer is not a multiple of 64; the job was not started"),
    (READ_ERROR, "memory answered a read with SLVERR or DECERR"),
    (WRITE_ERROR, "memory answered a write with SLVERR or DECERR"),
];
/// The bit of `STATUS` that holds the core's first error.
pub const FIRST_CORE_ERROR_BIT: u32 = 8;

/// One register of 4 bytes, or of 8 with the low word first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Register {
    /// In lower case, and unique within the map.
    pub name: String,
    pub offset: u32,
    pub bytes: u32,
    pub role: Role,
    pub description: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Start, done and interrupts.
    Control,
    Argument(ArgumentKind),
    /// Read-only, with this value.
    Identity(u32),
    /// Read-only: what the last run left.
    Result,
}

/// One bit of `STATUS`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ErrorBit {
    pub bit: u32,
    pub name: &'static str,
    pub description: String,
}

impl ArgumentKind {
    /// The bits that the hardware keeps.
    pub fn bits(self) -> u32 {
        match self {
            Self::Pointer { .. } => 64,
            Self::Scalar { bits } => bits,
        }
    }

    /// The size of the argument's register.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Pointer { .. } => 8,
            Self::Scalar { .. } => 4,
        }
    }
}

impl Interface {
    /// Every register, by rising offset.
    pub fn registers(&self) -> Vec<Register> {
        let register = |name: &str, offset, bytes, role, description: &str| Register {
            name: name.to_owned(),
            offset,
            bytes,
            role,
            description: description.to_owned(),
        };
        let control = |name, offset, text| register(name, offset, 4, Role::Control, text);
        let identity = |name, offset, value, text| register(name, offset, 4, Role::Identity(value), text);
        let mut map = vec![
            control(
                "control",
                CONTROL,
                "bit 0 ap_start, 1 ap_done (a read clears it), 2 ap_idle, 3 ap_ready, 7 auto_restart",
            ),
            control("gier", GLOBAL_INTERRUPT_ENABLE, "global interrupt enable: bit 0 enables the interrupt output"),
            control("ier", INTERRUPT_ENABLE, "interrupt enable: bit 0 for the done event, bit 1 for the ready event"),
            control(
                "isr",
                INTERRUPT_STATUS,
                "interrupt status: the enabled events that happened; writing 1 toggles a bit",
            ),
        ];
        map.extend(self.arguments.iter().map(|Argument { offset, name, kind, description }| {
            register(name, *offset, kind.bytes(), Role::Argument(*kind), description)
        }));
        map.extend([
            identity("magic", MAGIC, MAGIC_VALUE, "marks a kernel that hdlgen made"),
            identity(
                "kernel",
                KERNEL,
                self.kernel_id(),
                "which kernel this is; a name's first letter is its lowest byte",
            ),
            identity(
                "format_version",
                FORMAT_VERSION,
                self.format_version,
                "the version of these registers and buffer layouts",
            ),
            identity(
                "fingerprint",
                FINGERPRINT,
                self.fingerprint_hash(),
                "a hash of the design's parameters, to tell designs apart",
            ),
            register("status", STATUS, 4, Role::Result, "the last run's errors, a bit each; 0 is success"),
            register("cycles", CYCLES, 8, Role::Result, "the last run's clock cycles, from start to done"),
            register("bytes_read", BYTES_READ, 8, Role::Result, "what the last run read from memory, in whole beats"),
            register(
                "bytes_written",
                BYTES_WRITTEN,
                8,
                Role::Result,
                "what the last run wrote to memory, in whole beats",
            ),
        ]);
        map.extend(self.parameters.iter().map(|it| identity(it.name, it.offset, it.value, it.description)));
        map.sort_by_key(|register| register.offset);
        map
    }

    /// Refuses a map in which two registers share a byte or a name, or one lies outside the address space.
    pub fn check_registers(&self) -> Result<()> {
        let map = self.registers();
        for (index, Register { name, offset, bytes, .. }) in map.iter().enumerate() {
            ensure!(
                offset % bytes == 0 && offset + bytes <= SPACE_BYTES,
                "the register {name} cannot be at {offset:#x}"
            );
            if let Some(other) =
                map[index + 1..].iter().find(|other| other.offset < offset + bytes || other.name == *name)
            {
                bail!("the register {name} at {offset:#x} collides with {} at {:#x}", other.name, other.offset);
            }
        }
        Ok(())
    }

    /// What `KERNEL` holds: the kernel's name, first letter in the lowest byte.
    fn kernel_id(&self) -> u32 {
        self.kernel.bytes().take(4).rev().fold(0, |id, letter| id << 8 | u32::from(letter))
    }

    /// What `FINGERPRINT` holds: the first four bytes of the fingerprint's SHA-256, little-endian.
    fn fingerprint_hash(&self) -> u32 {
        let hash = Sha256::digest(&self.fingerprint);
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
    }

    /// The bits of `STATUS`: the shell's, then the core's.
    pub fn error_bits(&self) -> Vec<ErrorBit> {
        let error = |bit, name, description: &str| ErrorBit { bit, name, description: description.to_owned() };
        let shell = (0..).zip(SHELL_ERRORS).map(|(bit, (name, text))| error(bit, name, text));
        let core = (FIRST_CORE_ERROR_BIT..).zip(&self.errors).map(|(bit, e)| error(bit, e.name, &e.description));
        shell.chain(core).collect()
    }

    /// The errors that a value of `STATUS` shows.
    pub fn errors_in(&self, status: u32) -> Vec<ErrorBit> {
        self.error_bits().into_iter().filter(|error| status >> error.bit & 1 == 1).collect()
    }
}
