//! Particles laid out for vector instructions.

use super::super::Particle;

/// The most particles in a tile.
pub const TILE: usize = 1024;
/// A tile of one weight has a multiple of this many particles.
pub const VECTOR: usize = 8;
/// Fewer particles of one weight are not worth a tile of their own.
const SHORTEST_UNIFORM: usize = 32;

/// At least one particle.
pub struct Tile {
    pub axes: [Vec<i32>; 3],
    pub weights: Vec<i32>,
    /// The weight of all, in a tile that was cut to have only one.
    pub uniform: Option<i32>,
    /// The least and the greatest coordinate on each axis.
    pub bounds: [(i32, i32); 3],
}

impl Tile {
    /// The order of particles does not change a histogram, so those of one weight are brought together.
    pub fn cut(set: &[Particle]) -> Vec<Tile> {
        let mut sorted = set.to_vec();
        sorted.sort_unstable_by_key(|particle| particle.weight);
        let (mut tiles, mut mixed) = (Vec::new(), Vec::new());
        for run in sorted.chunk_by(|a, b| a.weight == b.weight).flat_map(|run| run.chunks(TILE)) {
            let whole = if run.len() < SHORTEST_UNIFORM { 0 } else { run.len() / VECTOR * VECTOR };
            tiles.extend((whole > 0).then(|| Tile::new(&run[..whole], Some(run[0].weight))));
            mixed.extend_from_slice(&run[whole..]);
        }
        tiles.extend(mixed.chunks(TILE).map(|particles| Tile::new(particles, None)));
        tiles
    }

    fn new(particles: &[Particle], uniform: Option<i32>) -> Tile {
        let axes = [0, 1, 2].map(|axis| particles.iter().map(|p| [p.x, p.y, p.z][axis] as i32).collect::<Vec<_>>());
        let bounds = axes.each_ref().map(|axis| {
            axis.iter().fold((i32::MAX, i32::MIN), |(least, most), &value| (least.min(value), most.max(value)))
        });
        Tile { axes, weights: particles.iter().map(|particle| particle.weight).collect(), uniform, bounds }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }
}
