//! Times a run from replays of a few of its stripes. A long stripe is replayed at two short lengths, and extrapolated.

use super::run::Run;
use super::stripe::Stripe;
use crate::cost::Channel;
use crate::kernels::sw::registers;

/// About the cycles by which the two lengths differ.
const SPAN: f64 = 65536.0;
/// The cycles by which a stripe's time may vary with where its last bursts end.
const JITTER: f64 = 160.0;
/// Fewer rows would show no steady pace.
const FEWEST_ROWS: f64 = 64.0;
/// The stripes' directions begin at no more than this many places in a page.
const MOST_MIDDLE_STRIPES: u64 = 64;

/// `None` if even the array's flush would take long. Memory is then so much the slowest that the formula holds.
pub fn cycles(run: &Run, channel: Channel, by_formula: f64) -> Option<f64> {
    let (stripes, pes) = (run.stripes(), f64::from(run.design.pes));
    let a_stripe = by_formula / stripes as f64;
    let a_row = a_stripe / (run.target_bytes() as f64 + pes);
    if a_row * (pes + FEWEST_ROWS) > 2.0 * SPAN {
        return None;
    }
    let interface = registers::interface(&run.design);
    let time = |number| {
        let stripe = Stripe { run, interface: &interface, number, target_rows: run.target_rows, targets: run.targets };
        if a_stripe <= 2.0 * SPAN { stripe.cycles(channel) as f64 } else { extrapolated(stripe, channel, SPAN / a_row) }
    };
    let ends = time(0) + if stripes > 1 { time(stripes - 1) } else { 0.0 };
    let middles = stripes.saturating_sub(2);
    let sampled = middles.min(((SPAN / a_stripe) as u64).clamp(1, MOST_MIDDLE_STRIPES));
    Some(ends + (1..=sampled).map(time).sum::<f64>() * middles as f64 / sampled.max(1) as f64)
}

fn extrapolated(whole: Stripe, channel: Channel, span_rows: f64) -> f64 {
    let shortened = |rows: f64| match whole.target_rows as f64 <= span_rows {
        true => Stripe { targets: whole.targets.min((rows / whole.target_rows as f64).ceil() as u64), ..whole },
        false => Stripe { targets: 1, target_rows: whole.target_rows.min(rows.ceil() as u64), ..whole },
    };
    let (short, long) = (shortened(span_rows / 2.0), shortened(1.5 * span_rows));
    let time = long.cycles(channel) as f64;
    if long.rows() == whole.rows() {
        return time;
    }
    let stalls = time - short.cycles(channel) as f64 - (long.rows() - short.rows()) as f64;
    let stalls_a_row = if stalls > JITTER { stalls / (long.rows() - short.rows()) as f64 } else { 0.0 };
    time + (whole.rows() - long.rows()) as f64 * (1.0 + stalls_a_row)
}
