//! What the cores' numeric parameters share: the checks of their ranges, and the flags that give them again.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

pub fn power_of_two(flag: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let above = within(flag, value, range)?.next_power_of_two();
    ensure!(value == above, "{flag} must be a power of two, not {value}; try {} or {above}", above / 2);
    Ok(value)
}

pub fn within(flag: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    ensure!(range.contains(&value), "{flag} must be {} to {}, not {value}", range.start(), range.end());
    Ok(value)
}

/// From each flag, its value and its default: the arguments for those that are not at their default.
pub fn unless_default<const N: usize>(flags: [(&str, u32, u32); N]) -> impl Iterator<Item = String> {
    let changed = flags.into_iter().filter(|(_, value, default)| value != default);
    changed.flat_map(|(flag, value, _)| [flag.to_owned(), value.to_string()])
}
