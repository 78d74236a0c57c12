//! The targets as `scan` and `filter` read them.

/// Follows each target, and fills a query that is shorter than the longest.
pub const END: u8 = 0xff;

pub fn target_buffer(targets: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(targets.iter().map(|target| target.len() + 1).sum());
    for target in targets {
        bytes.extend_from_slice(target);
        bytes.push(END);
    }
    bytes
}
