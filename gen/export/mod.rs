//! From a design to a card: the folder for Vivado and Vitis, and the reports that come back.

pub mod reports;
