//! What the devices of a run did, as `--stats` and `--json` give it.

use serde_json::{Map, Value, json};

use crate::boards::Target;
use crate::engines::{DeviceTotals, DeviceWork};
use crate::support::json::keys_of;

/// Devices work side by side, so these are the busiest one's. The other figures add up.
const TIMES: [&str; 2] = ["cycles", "seconds"];
const COUNTS: [&str; 5] = ["passes", "bytes_read", "bytes_written", "pcie_bytes_to_card", "pcie_bytes_from_card"];

/// `updates` are the useful cells or pairs of the whole run.
pub fn fields(work: &[DeviceWork], target: &Target, updates: u64) -> Map<String, Value> {
    let each: Vec<_> = work.iter().map(|it| figures(&it.totals, target)).collect();
    let mut fields = keys_of(json!({ "source": "model", "updates": updates }));
    match &each[..] {
        [] => {}
        // Simulated and measured times do not add up to anything.
        [first, ..] if each.iter().any(|it| it["source"] != first["source"]) => fields["source"] = json!("mixed"),
        [first, ..] => {
            fields.extend(first.keys().map(|key| (key.clone(), together(key, &each))));
            let seconds = fields["seconds"].as_f64().filter(|seconds| *seconds > 0.0);
            // What the host did in their place is not the devices' speed.
            let done =
                |it: &DeviceWork| if let DeviceTotals::Core(totals) = it.totals { totals.updates } else { updates };
            let updates = work.iter().map(done).fold(0, u64::saturating_add).min(updates);
            fields.insert("updates_per_second".to_owned(), json!(seconds.map_or(0.0, |it| updates as f64 / it)));
        }
    }
    if !matches!(work, [] | [DeviceWork { totals: DeviceTotals::Core(_), .. }]) {
        let named = work.iter().zip(each).map(|(work, figures)| {
            let mut all = keys_of(json!({ "device": work.device, "failed": work.has_failed }));
            if let DeviceTotals::Gpu(_, name) = &work.totals {
                all.insert("name".to_owned(), json!(name));
            }
            all.extend(figures);
            Value::Object(all)
        });
        fields.insert("devices".to_owned(), named.collect());
    }
    fields
}

fn figures(totals: &DeviceTotals, Target { board, clock }: &Target) -> Map<String, Value> {
    keys_of(match totals {
        DeviceTotals::Gpu(totals, _) => {
            json!({ "source": "gpu", "passes": totals.launches, "seconds": totals.seconds })
        }
        DeviceTotals::Core(totals) => json!({
            "source": totals.source,
            "board": board.name,
            "clock_mhz": totals.clock.unwrap_or(*clock).mhz,
            "passes": totals.passes,
            "cycles": totals.counters.cycles,
            "bytes_read": totals.counters.bytes_read,
            "bytes_written": totals.counters.bytes_written,
            "pcie_bytes_to_card": totals.bytes_uploaded,
            "pcie_bytes_from_card": totals.bytes_downloaded,
            "seconds": totals.clock.unwrap_or(*clock).seconds(totals.counters.cycles),
        }),
    })
}

/// One figure for all the devices, which are of one kind.
fn together(key: &str, each: &[Map<String, Value>]) -> Value {
    let values = each.iter().map(|figures| &figures[key]);
    if COUNTS.contains(&key) {
        return json!(values.filter_map(Value::as_u64).sum::<u64>());
    }
    let size = |value: &Value| value.as_f64().filter(|_| TIMES.contains(&key)).unwrap_or(0.0);
    values.max_by(|one, other| size(one).total_cmp(&size(other))).cloned().unwrap_or_default()
}
