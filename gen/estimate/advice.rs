//! What to change about a design, in sentences.

use super::fit::Room;
use super::prediction::Prediction;

/// `whole` is what the board has, `usual` what leaves room for routing, and `faster` the designs one change away.
pub fn lines(present: &Prediction, whole: &Room, usual: &Room, faster: &[Prediction]) -> Vec<String> {
    let design = &*present.design;
    let mut lines = Vec::from_iter(whole.check(design).err().map(|shortage| shortage.to_string()));
    let within = |room: &Room| design.shrunk(&|design| room.holds(design)).map(|smaller| smaller.command());
    let roomy = within(usual);
    if !usual.meets(&present.needs) && (present.fits || within(whole) != roomy) {
        let (room, way) = (usual.name(), roomy.unwrap_or_else(|| format!("try {}", design.wording().smaller)));
        lines.push(format!("to leave room for routing too, stay within {room}: {way}"));
    }
    for other in faster {
        let (gain, command) = (present.total_seconds / other.total_seconds, other.design.command());
        let loss = other.design.lacks().filter(|_| design.lacks().is_none());
        let price = loss.map(|loss| format!(", with no {loss}")).unwrap_or_default();
        let relief = if other.fits_dram() && !present.fits_dram() { " and within the DRAM" } else { "" };
        lines.push(format!("{gain:.2} times as fast{relief}{price}: {command}"));
    }
    lines.extend(present.warnings());
    lines.push(format!("`hdlgen explore {}` searches all the designs for this job", design.kernel().name));
    lines
}
