//! A job's outcome against its golden answer.

use anyhow::{Context, Result, bail};

use crate::contract::job::{Case, Expected, Outcome};
use crate::support::errors::{HardwareFault, require};

/// Holds an outcome to the case's golden answer.
pub fn judge(case: &Case, outcome: &Outcome) -> Result<()> {
    let (found, golden) = (error_list(&outcome.errors), error_list(&case.errors));
    require!(found == golden, "the status register shows {found}, but should show {golden}");
    for expected in &case.outputs {
        let found = outcome.output(&expected.argument)?.get(..expected.bytes.len());
        let found = found.with_context(|| format!("'{}' is shorter than its golden answer", expected.argument))?;
        if let Some(bit) = first_wrong_bit(expected, found) {
            bail!(HardwareFault::new((expected.explain)(bit, &expected.bytes, found)));
        }
    }
    Ok(())
}

pub fn error_list(errors: &[String]) -> String {
    let mut errors = errors.to_vec();
    errors.sort();
    if errors.is_empty() { "no error".to_owned() } else { errors.join(" and ") }
}

fn first_wrong_bit(expected: &Expected, found: &[u8]) -> Option<usize> {
    expected.bytes.iter().zip(found).enumerate().find_map(|(index, (golden, found))| {
        let wrong = (golden ^ found) & expected.mask_at(index);
        (wrong != 0).then(|| 8 * index + wrong.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_wrong_bit_is_one_that_matters() {
        let expected = |mask| Expected {
            argument: String::new(),
            bytes: vec![0x00, 0xf0],
            mask,
            explain: Box::new(|_, _, _| String::new()),
        };
        assert_eq!(first_wrong_bit(&expected(None), &[0x00, 0xf0]), None);
        assert_eq!(first_wrong_bit(&expected(None), &[0x04, 0x30]), Some(2));
        assert_eq!(first_wrong_bit(&expected(Some(vec![0xfb, 0x80])), &[0x04, 0x30]), Some(15));
    }
}
