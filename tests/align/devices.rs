//! Several simulators on one job.

use serde_json::Value;

use crate::{AFFINE, Input, SMALL, assert_says, common, filter, pairwise, random_bases, reverse_complement};

const THREE: &str = "--device sim --device sim --device sim";

/// Checks that each device did some of the work.
#[track_caller]
fn shared(input: &Input, flags: &str) {
    let (flags_and_devices, stats) = (format!("{flags} {THREE} --stats"), input.folder.path("stats"));
    let found = common::stdout(&[input.arguments(&flags_and_devices), vec![&stats]].concat());
    assert_eq!(found, input.model(flags), "{flags}");
    let stats: Value = serde_json::from_str(&input.folder.read("stats")).unwrap();
    let each = |key: &str| [0, 1, 2].map(|device| stats["devices"][device][key].as_u64().unwrap());
    assert!(!each("passes").contains(&0), "{stats}");
    assert_eq!(stats["passes"], each("passes").iter().sum::<u64>());
    assert_eq!(stats["cycles"].as_u64(), each("cycles").into_iter().max());
}

fn sequences(count: u64, length: usize) -> Vec<String> {
    (0..count).map(|seed| random_bases(seed, length + seed as usize % 7)).collect()
}

#[test]
fn many_queries_or_many_targets_are_shared_out() {
    shared(&Input::of(&sequences(61, 20), &sequences(3, 90)), AFFINE);
    shared(&Input::of(&sequences(3, 20), &sequences(70, 40)), &format!("{AFFINE} --top 9"));
}

#[test]
fn a_list_of_pairs_is_shared_out() {
    let (queries, targets) = pairwise::related(900);
    shared(&Input::of(&queries, &targets), &format!("--pairwise {}", pairwise::PAIRS));
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_filters_chains_or_its_targets_are_shared_out() {
    let (queries, targets) = filter::proteins(200);
    let flags = format!("{} --min-score 40", filter::CHAIN);
    shared(&Input::of(&queries, &targets), &flags);
    shared(&Input::of(&queries[..1], &targets), &flags);
}

#[test]
fn reads_are_mapped_as_by_one_device() {
    let genome = random_bases(9, 3000);
    let read = |at: usize| {
        if at.is_multiple_of(2) { genome[at..at + 30].to_owned() } else { reverse_complement(&genome[at..at + 30]) }
    };
    let reads: Vec<_> = (0..2900).step_by(151).map(read).collect();
    shared(&Input::of(&reads, &[&genome]), &format!("{SMALL} --format sam"));
}

#[test]
fn a_gpu_does_not_align() {
    let input = Input::of(&["ACGT"], &["ACGT"]);
    for flags in ["--engine gpu", "--device sim --device opencl:0"] {
        assert_says(&common::fails(&input.arguments(flags), 2), "a GPU runs only histogram and spectrum");
    }
}
