//! `estimate --devices`.

use crate::common::{fails, stdout, words};
use crate::{assert_has, number, report};

fn speedup(job: &str, devices: u32) -> f64 {
    let found = report(&format!("estimate {job} --devices {devices}"));
    assert_eq!(found["devices"], devices);
    number(&found, "total_seconds") / number(&found, "shared_seconds")
}

#[test]
fn long_jobs_gain_almost_a_card_for_a_card() {
    for job in [
        "pp --lanes 200 --particles 2000000",
        "pp --lanes 256 --arrays 4 --particles 2000000",
        "pp --lanes 1 --particles 100000000",
        "sw --score-only --arrays 4 --queries 4000 --target-length 2048 --targets 10000",
        "sw --score-only --target-length 2048 --targets 1000000",
        "sw --pes 2 --score-only --target-length 100 --targets 1000000000000",
    ] {
        assert_eq!(speedup(job, 1), 1.0);
        assert!((3.8..4.05).contains(&speedup(job, 4)), "{job}: {}", speedup(job, 4));
    }
}

#[test]
fn cards_without_a_piece_gain_nothing() {
    let job = "sw --score-only --target-length 100000000";
    assert_eq!(speedup(job, 8), 1.0);
    // Three queries take two cards as long as four would. The target is uploaded once for each card.
    assert!((1.45..1.52).contains(&speedup(&format!("{job} --queries 3"), 2)));
    assert!(speedup("pp examples/gold.xyz", 8) < 4.0);
}

#[test]
fn the_text_gives_the_shared_time_and_the_count_has_limits() {
    let job = "estimate pp --particles 200000 --devices";
    assert_has(&stdout(&words(&format!("{job} 3"))), &["3 cards", "times as fast as one"]);
    for count in [0, 257] {
        assert_has(&fails(&words(&format!("{job} {count}")), 2), &["1..=256"]);
    }
}
