//! What a chain marks, by its definition in the manual: a query at a time, on scores that never overflow.

use super::chain::Segment;

/// A flag for each segment.
pub fn marks(chain: &[Segment], target: &[u8]) -> Vec<bool> {
    chain.chunk_by(|_, next| !next.starts_query).flat_map(|query| query_marks(query, target)).collect()
}

fn query_marks(query: &[Segment], target: &[u8]) -> Vec<bool> {
    // The column to the left, from the top border down.
    let (mut scores, mut gaps) = (vec![0; target.len() + 1], vec![0; target.len() + 1]);
    let (mut marks, mut is_marked) = (Vec::new(), false);
    for Segment { costs, open, extend, limit, .. } in query {
        for column in (0..costs[0].len()).map(|pe| costs.map(|line| line[pe])) {
            let mut corner = 0;
            for (row, &code) in (1..).zip(target) {
                let pair = corner - i32::from(column[usize::from(code)]);
                let best = pair.max(gaps[row]).max(gaps[row - 1]).max(0);
                is_marked |= pair > i32::from(*limit);
                gaps[row] = best - i32::from(*extend);
                corner = std::mem::replace(&mut scores[row], pair.max(best - i32::from(*open)).max(0));
            }
        }
        marks.push(is_marked);
    }
    marks
}
