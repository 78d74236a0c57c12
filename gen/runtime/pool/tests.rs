//! The pool with devices that follow a script, and the dealer with given speeds.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::anyhow;

use super::*;

/// What a device does with its first piece, its second, and so on.
type Script = fn(u32) -> Result<()>;

/// The items that came back, in order, and the notes.
fn run(scripts: &[Script]) -> (Result<Vec<usize>>, Vec<String>) {
    let mut standings: Vec<_> = (0..scripts.len()).map(|at| Standing::new(format!("card{at}"))).collect();
    let mut pool = Pool(scripts.iter().map(|script| (script, 0)).zip(&mut standings).collect());
    let (row, notes, mut items) = (Row::new([1 << 16; 500]), Mutex::new(Vec::new()), Vec::new());
    let perform = |(script, turn): &mut (&Script, u32), piece: &Range<usize>| {
        *turn += 1;
        script(*turn).map(|()| piece.clone())
    };
    let note = |text: &str| notes.lock().unwrap().push(text.to_owned());
    let result = pool.run(&row, vec![row.whole()], &note, perform, |_, made| items.extend(made));
    items.sort();
    (result.map(|()| items), notes.into_inner().unwrap())
}

const SOUND: Script = |_| Ok(());
const SILENT: Script = |_| Err(HardwareFault::breakdown("no answer").into());

#[test]
fn the_others_redo_the_pieces_of_devices_that_fail() {
    let (items, mut notes) = run(&[SILENT, SOUND, |_| Err(anyhow!("unplugged"))]);
    assert_eq!(items.unwrap(), (0..500).collect::<Vec<_>>());
    notes.sort();
    let expected = [("card0", "no answer"), ("card2", "unplugged")];
    assert_eq!(notes, expected.map(|(name, why)| format!("{name} failed, and the other devices do its work: {why}")));
}

#[test]
fn the_last_failure_ends_the_run() {
    let later: Script = |turn| if turn < 3 { Ok(()) } else { Err(anyhow!("unplugged")) };
    let (result, notes) = run(&[later, later]);
    assert!(format!("{:#}", result.unwrap_err()).ends_with("failed, and no device is left: unplugged"));
    assert_eq!(notes.len(), 1);
}

#[test]
fn a_wrong_answer_ends_the_run() {
    let (result, notes) = run(&[SOUND, |_| Err(HardwareFault::new("2 + 2 = 5").into())]);
    let error = result.unwrap_err();
    assert!(error.is::<HardwareFault>() && notes.is_empty());
    assert_eq!(format!("{error:#}"), "card1 gave a wrong answer: 2 + 2 = 5");
}

#[test]
fn devices_of_any_speeds_end_together() {
    let row = Row::new([1_000_000; 100_000]);
    for rates in [&[1e9; 4][..], &[1e6, 1e10], &[3e9, 1e9, 1e7]] {
        let time = |at: usize, piece: &Range<usize>| Ok(row.cost(piece) as f64 / rates[at]);
        let seconds = rehearse(&row, vec![row.whole()], rates.len(), time).unwrap();
        let ideal = 1e11 / rates.iter().sum::<f64>();
        assert!((ideal..1.02 * ideal).contains(&seconds), "{rates:?} take {seconds} s");
    }
}

/// `align` gives the pool a job for each group of queries, and on a small genome that takes milliseconds.
#[test]
fn a_short_job_is_shared_too() {
    let (row, mut pace) = (Row::new([250_000; 32]), Pace::default());
    pace.record(1_000_000_000, 1.0);
    let mut dealer = Dealer::new(&row, vec![row.whole()]);
    assert_eq!([(); 4].map(|()| dealer.deal(&pace, &[pace; 4])), [0..8, 8..16, 16..24, 24..32].map(Some));
}
