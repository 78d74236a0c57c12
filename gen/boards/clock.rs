//! The kernel's clock, and how fast a board lets it be.

use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Board, Family};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Clock {
    pub mhz: f64,
}

impl TryFrom<f64> for Clock {
    type Error = anyhow::Error;

    fn try_from(mhz: f64) -> Result<Self> {
        ensure!((1.0..=1000.0).contains(&mhz), "a clock is a number of megahertz from 1 to 1000");
        Ok(Self { mhz })
    }
}

impl From<Clock> for f64 {
    fn from(clock: Clock) -> f64 {
        clock.mhz
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.mhz.fmt(formatter)
    }
}

impl Clock {
    pub const USUAL: Clock = Clock { mhz: 250.0 };

    pub fn seconds(self, cycles: u64) -> f64 {
        cycles as f64 / (self.mhz * 1e6)
    }

    pub fn bytes_per_cycle(self, gb_per_s: f64) -> f64 {
        gb_per_s * 1e3 / self.mhz
    }

    /// The whole cycles that cover a delay.
    pub fn cycles(self, nanoseconds: f64) -> u64 {
        (nanoseconds * self.mhz / 1e3).ceil() as u64
    }
}

impl Board {
    /// Refuses a clock that the FPGA's block RAM cannot follow, whatever the design.
    pub fn check_clock(&self, clock: Clock) -> Result<()> {
        // For speed grades -1 to -3, as AMD's data sheets DS183, DS892 and DS923 give them (unconfirmed).
        let limits = match self.family {
            Family::Series7 => [458.0, 544.0, 601.0],
            Family::Ultrascale => [525.0, 585.0, 660.0],
            Family::UltrascalePlus => [645.0, 738.0, 825.0],
        };
        // The speed grade is the `-2` of `xcku060-ffva1156-2-e`. A part without one counts as the fastest.
        let grade = self.part.split('-').find_map(|field| "123".find(field.chars().next()?));
        let (limit, name) = (limits[grade.unwrap_or(2)], &self.name);
        ensure!(clock.mhz <= limit, "--clock {clock} is too fast for {name}, whose block RAM ends at {limit} MHz");
        Ok(())
    }
}
