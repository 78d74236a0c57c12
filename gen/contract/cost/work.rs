//! A job as the core sees it: steps, their own cycles, and the transfers that they make. It knows no board.

/// Runs of the kernel that are all alike.
#[derive(Default)]
pub struct Launch {
    pub repeats: u64,
    /// Useful cells or pairs, in all the runs together.
    pub updates: u64,
    /// What the host writes before one run, and reads after it.
    pub upload_bytes: u64,
    pub download_bytes: u64,
    /// Of all the runs' uploads together, what is on the device already from an earlier run.
    pub resident_bytes: u64,
    /// What one run keeps in its fullest DRAM channel.
    pub channel_bytes: u64,
    /// One after the other, from `start_i` to `done_o`.
    pub steps: Vec<Step>,
}

/// What the host's threads do in the hardware's place, while it runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct HostWork {
    pub threads: usize,
    /// Pairs of sequences.
    pub pairs: f64,
    /// Of whole queries that the hardware does not take, of the pairs that it marks, and of tracebacks.
    pub scanned_cells: f64,
    pub scored_cells: f64,
    pub traced_cells: f64,
    pub seconds: f64,
    /// The share of the hardware's time before the host has anything to do.
    pub first_share: f64,
    /// The part of `seconds` that can only follow the hardware's last run.
    pub last_seconds: f64,
    /// A part of `seconds`, where the hardware is so quick that it counts.
    pub feeding: Option<Feeding>,
}

/// Reading a list of pairs, packing them, and writing their results.
#[derive(Debug, Clone, Copy)]
pub struct Feeding {
    pub pairs: u64,
    /// Of all the threads together.
    pub thread_seconds: f64,
    /// The part of that which they cannot share.
    pub serial_seconds: f64,
}

impl HostWork {
    /// The whole job's time, where the hardware takes this long.
    pub fn beside(&self, hardware_seconds: f64) -> f64 {
        (hardware_seconds + self.last_seconds).max(self.first_share * hardware_seconds + self.seconds)
    }
}

/// A stretch of a run in which the core and its transfers overlap, so that the slower one sets the time.
/// Every count is the whole step's: a step may stand for many like it.
#[derive(Debug, Clone, Default)]
pub struct Step {
    /// The core's cycles when memory keeps up.
    pub cycles: u64,
    pub transfers: Vec<Transfers>,
    /// The cycles by which each read starts before its stretch does, and can fill its buffer.
    pub read_ahead: u64,
    pub read_waits: ReadWaits,
    /// How often it stands still from a write's last item to `idle_i`. The shell's wait before done is one of them.
    pub write_waits: u64,
}

/// The times that the core also stands still, from starting some read streams until each has its first item.
#[derive(Debug, Clone, Default)]
pub struct ReadWaits {
    pub streams: &'static [&'static str],
    pub count: u64,
    /// The cycles of each wait that the core spends on work that is already counted.
    pub overlap: u64,
}

/// Transfers on one stream: the first of `items` items, and each later one of `shrink` fewer.
#[derive(Debug, Clone)]
pub struct Transfers {
    pub stream: String,
    pub count: u64,
    pub items: u64,
    pub shrink: u64,
    /// If not 0, the core takes or gives the items in pieces of this many, and leaves the stream alone in between.
    pub piece: u64,
    /// The idle cycles for each item, on average, while the core gives items to a stream without a FIFO.
    pub gap: f64,
    /// The write stream, if any, to which the core passes each item of this read with no queue in between.
    pub feeds: Option<&'static str>,
}

impl Transfers {
    /// `count` transfers of the same length.
    pub fn of(stream: &str, count: u64, items: u64) -> Self {
        Self { stream: stream.to_owned(), count, items, shrink: 0, piece: 0, gap: 0.0, feeds: None }
    }

    /// The beats of them all, each transfer's last being padded.
    pub fn beats(&self, item_bits: u32, axi_width: u32) -> u64 {
        let (item_bits, width) = (u128::from(item_bits), u128::from(axi_width));
        let (count, items, shrink) = (u128::from(self.count), u128::from(self.items), u128::from(self.shrink));
        let count = items.checked_div(shrink).map_or(count, |later| count.min(later + 1));
        let bits = (count * items - shrink * count * count.saturating_sub(1) / 2) * item_bits;
        // The padding repeats once the lengths have shrunk by whole beats.
        let period = if shrink == 0 { 1 } else { (width / item_bits).max(1) };
        let padding = (0..period.min(count)).map(|index| {
            let length = (items - index * shrink) * item_bits;
            (length.next_multiple_of(width) - length) * (count - index).div_ceil(period)
        });
        u64::try_from((bits + padding.sum::<u128>()) / width).unwrap_or(u64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_transfers_take_the_beats_of_each_added_up() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (count, items, shrink) = (random.u64(0..200), random.u64(0..900), random.u64(0..9));
            let (item_bits, width) = (1 << random.u32(0..11), 64 << random.u32(0..4));
            let each = |index| (items.saturating_sub(index * shrink) * u64::from(item_bits)).div_ceil(u64::from(width));
            let transfers = Transfers { shrink, ..Transfers::of("any", count, items) };
            assert_eq!(transfers.beats(item_bits, width), (0..count).map(each).sum::<u64>(), "{transfers:?}");
        }
    }
}
