//! Which of a kernel's cases travel with it. An event simulator is slow, and vectors are text.

use anyhow::{Context, Result};

use crate::job::Case;

/// What any case may spend beyond the cheapest, and what a small design's cases may spend together.
const SPARE: Expense = Expense { cycles: 1500, bytes: 16 << 10 };
const BUDGET: Expense = Expense { cycles: 6000, bytes: 128 << 10 };
/// A large design's budget is this many times its example's expense.
const EXAMPLES_IN_BUDGET: u64 = 3;

#[derive(Clone, Copy)]
struct Expense {
    cycles: u64,
    bytes: u64,
}

impl Expense {
    fn of(case: &Case) -> Self {
        Self { cycles: case.job.ideal_cycles, bytes: case.job.bytes() }
    }

    fn minus(self, spent: Self) -> Option<Self> {
        Some(Self { cycles: self.cycles.checked_sub(spent.cycles)?, bytes: self.bytes.checked_sub(spent.bytes)? })
    }
}

/// The example comes first, then a job that the kernel must refuse, then whatever else the budget allows.
pub fn choose(mut suite: Vec<Case>) -> Result<Vec<Case>> {
    let example = suite.remove(example(&suite).context("the kernel's suite has no job that succeeds")?);
    let spent = Expense::of(&example);
    let mut left = Expense {
        cycles: BUDGET.cycles.max(EXAMPLES_IN_BUDGET * spent.cycles) - spent.cycles,
        bytes: BUDGET.bytes.max(EXAMPLES_IN_BUDGET * spent.bytes) - spent.bytes,
    };
    let refused = suite.iter().position(|case| !case.errors.is_empty() && left.minus(Expense::of(case)).is_some());
    let refused = refused.map(|index| suite.remove(index));
    suite.retain(|case| case.job.updates > 0);
    let affordable = |case: &Case| left.minus(Expense::of(case)).map(|rest| left = rest).is_some();
    Ok([example].into_iter().chain(refused.into_iter().chain(suite).filter(affordable)).collect())
}

/// Of the jobs that use the most buffers and cost little more than the cheapest, the one that computes most.
fn example(suite: &[Case]) -> Option<usize> {
    let buffers = |case: &Case| case.job.buffers.iter().filter(|(_, buffer)| buffer.bytes() > 0).count();
    let good = || suite.iter().enumerate().filter(|(_, case)| case.errors.is_empty());
    let most = good().map(|(_, case)| buffers(case)).max()?;
    let rich = || good().filter(|(_, case)| buffers(case) == most);
    let cheapest = rich().map(|(_, case)| Expense::of(case)).min_by_key(|expense| expense.cycles + expense.bytes)?;
    let limit = Expense { cycles: cheapest.cycles + SPARE.cycles, bytes: 2 * cheapest.bytes + SPARE.bytes };
    let cheap = rich().filter(|(_, case)| limit.minus(Expense::of(case)).is_some());
    cheap.max_by_key(|(_, case)| case.job.updates).map(|(index, _)| index)
}
