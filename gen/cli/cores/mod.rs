//! The DESIGN and SIZE flags: a file for each core, and one for what each kernel's cores share.

pub mod filter;
pub mod flags;
pub mod pairs;
pub mod pp;
pub mod rows;
pub mod scan;
#[cfg(test)]
pub mod serial;
pub mod sw;
pub mod tiled;

/// What some flags, as they are typed, come to.
#[cfg(test)]
pub fn parse<F: clap::Args>(typed: &str) -> anyhow::Result<F> {
    let words = ["hdlgen"].into_iter().chain(typed.split_whitespace());
    Ok(F::from_arg_matches(&F::augment_args(clap::Command::new("hdlgen")).try_get_matches_from(words)?)?)
}
