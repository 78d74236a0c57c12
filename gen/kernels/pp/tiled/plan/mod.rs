//! From weighted particles anywhere to batches of commands.
//!
//! A set falls into classes of one weight, and a class becomes a tree of small boxes. When two trees meet, each leaf of
//! one is held in turn, and the other's boxes pass it from the nearest to the farthest. That is a row.

mod classes;
mod meeting;
mod row;
mod space;
#[cfg(test)]
mod tests;
mod tree;

pub use classes::{Classes, Digits};
pub use meeting::Meeting;
pub use space::{Reach, Space, bins_with_room};
