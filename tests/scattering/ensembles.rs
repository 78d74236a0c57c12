//! All the models of a file, some of its chains, and several structures against one curve.

use super::common::Folder;
use super::{Atom, CARBON, data, exits, in_vacuum, model, piped};

/// Three carbons in a row, further apart in each frame.
fn chain(frame: usize) -> String {
    let places = ["A   1", "A   2", "A   3"].into_iter().zip(0..);
    places
        .map(|(place, at)| {
            Atom { place, at: [f64::from(at) * (3.0 + frame as f64).powi(2), 0.0, 0.0], ..CARBON }.to_string()
        })
        .collect()
}

fn trajectory(frames: usize) -> String {
    (0..frames).map(|frame| format!("MODEL {}\n{}ENDMDL\n", frame + 1, chain(frame))).collect()
}

/// The last two columns must be the mean and the spread of the last column of the single runs.
#[track_caller]
fn averages(all: &[Vec<f64>], singles: &[Vec<Vec<f64>>]) {
    assert_eq!(all.len(), singles.iter().map(Vec::len).max().unwrap());
    let (count, top) = (singles.len() as f64, all.iter().map(|row| row[row.len() - 2].abs()).fold(0.0, f64::max));
    for (at, row) in all.iter().enumerate() {
        let values = || singles.iter().map(|rows| rows.get(at).map_or(0.0, |row| row[row.len() - 1]));
        let mean = values().sum::<f64>() / count;
        let spread = (values().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let [.., found, found_spread] = row[..] else { panic!("{row:?}") };
        assert!((found - mean).abs().max((found_spread - spread).abs()) <= 1e-7 * top, "{row:?}: {mean} {spread}");
    }
}

#[test]
fn all_models_give_the_mean_and_the_spread_of_single_runs_in_every_format() {
    let xyz: String = (0..3).map(|frame| format!("2\n\nAu 0 0 0\nO {} 0 0\n", 2 + frame * frame)).collect();
    let blocks: String = (0..3).map(|frame| chain(frame) + "END\n").collect();
    let rows: String = (0..6).map(|at| format!("C {} 0 0 {}\n", at % 2 * (2 + at), 1 + at / 2)).collect();
    let tags =
        ["type_symbol", "Cartn_x", "Cartn_y", "Cartn_z", "pdbx_PDB_model_num"].map(|tag| format!("_atom_site.{tag}\n"));
    for (file, flags) in [
        (trajectory(3), "--points 21"),
        (blocks, "--function pr --r-step 0.5"),
        (format!("data_x\nloop_\n{}{rows}", tags.concat()), "--points 21 --vacuum"),
        (xyz, "--function gr --r-max 9 --b-iso 0.5"),
    ] {
        let run = |model: &str| piped(&format!("spectrum {flags} --model {model}"), &*file).rows();
        averages(&run("all"), &["1", "2", "3"].map(run));
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_an_nmr_ensemble_is_the_mean_of_its_models() {
    let [file] = data(["1LCD.pdb"]);
    let run = |number: &str| model(&format!("spectrum {{}} --model {number}"), &[&file]).rows();
    averages(&run("all"), &["1", "2", "3"].map(run));
}

#[test]
fn one_solvent_is_fitted_to_the_mean() {
    let folder = Folder::new();
    let file = folder.file("frames.pdb", trajectory(3));
    let made = model("spectrum {} --model all --c1 1.02 --c2 2.5 --b-iso 30 --q-min 0.01 --q-max 0.9", &[&file]).rows();
    let curve = folder.file(
        "curve",
        made.iter().map(|row| format!("{} {} {}\n", row[0], 3.0 * row[1], row[1] / 100.0)).collect::<String>(),
    );
    let fit = model("spectrum {} --model all --fit {} --b-iso 30 --q-unit A --json", &[&file, &curve]);
    let found = ["c1", "c2", "scale", "models"].map(|key| fit.number(key));
    assert!(
        found.iter().zip([1.02, 2.5, 3.0, 3.0]).all(|(found, made)| (found / made - 1.0).abs() < 0.01),
        "{found:?}"
    );
    let spread = fit.json()["i_spread"][20].as_f64().unwrap();
    assert!((spread / (3.0 * made[20][2]) - 1.0).abs() < 0.01, "{spread}");
}

#[test]
fn each_frame_is_made_whole_in_its_own_box() {
    let frame = |edge: f64| {
        let atoms =
            [("A   1", 0.5), ("A   2", edge - 1.0)].map(|(place, x)| Atom { place, at: [x, 0.0, 0.0], ..CARBON });
        format!(
            "CRYST1{edge:9.3}{edge:9.3}{edge:9.3}  90.00  90.00  90.00 P 1           1\n{}{}END\n",
            atoms[0], atoms[1]
        )
    };
    for flags in ["--model 2", "--model all"] {
        assert_eq!(in_vacuum(flags, frame(20.0) + &frame(24.0)).number("dmax"), 1.5, "{flags}");
    }
}

/// The second model is 2 x 16 A long, which takes 9 bits on this grid. The first, of 2 x 9 A, fits in 8.
#[test]
fn an_error_names_a_model_by_its_number() {
    let models = |second: String| format!("MODEL 10\n{}ENDMDL\nMODEL 20\n{second}ENDMDL\n", chain(0));
    let line = "spectrum - --model all --engine model --core rows --grid 0.125 --coord-bits 8";
    exits(1, line, &[], models(chain(1))).notes("model 20 (2 of 2): 32");
    exits(1, line, &[], trajectory(2)).notes("model 2 of 2: 32");
    let water = Atom { name: " O", residue: "HOH", element: "O", ..CARBON };
    exits(1, line, &[], models(water.to_string())).notes("model 20 (2 of 2): no particles but waters");
}

#[test]
fn models_spread_over_shards_and_devices() {
    let folder = Folder::new();
    let (file, other) = (folder.file("frames.pdb", trajectory(3)), folder.file("other.pdb", trajectory(2) + &chain(7)));
    let whole = model("spectrum {} --model all", &[&file]).stdout;
    for shards in [2, 3, 7] {
        let parts: Vec<String> = (1..=shards).map(|number| folder.path(&format!("{number}.part"))).collect();
        for (number, part) in (1..).zip(&parts) {
            model(&format!("spectrum {{}} --model all --shard {number}/{shards} -o {{}}"), &[&file, part]);
        }
        let merge = |code, file: &str, flags| {
            let paths: Vec<&str> = [file].into_iter().chain(parts.iter().map(String::as_str)).collect();
            exits(code, &format!("spectrum {{}} {flags} --merge{}", " {}".repeat(shards)), &paths, "")
        };
        assert_eq!(merge(0, &file, "--model all").stdout, whole);
        merge(1, &other, "--model all").notes("differs from this command in particles");
        merge(1, &file, "").notes("the number of models");
    }
    let flags = "spectrum {} --model all --lanes 2 --bins 1024 --vacuum --json";
    let (on_host, simulated) =
        (model(flags, &[&file]), exits(0, &format!("{flags} --device sim --device sim"), &[&file], ""));
    assert_eq!((&simulated.json()["i"], simulated.number("updates")), (&on_host.json()["i"], 9.0));
}

#[test]
fn chains_are_taken_by_their_authors_names_and_as_listed() {
    let atom = |place, element, x| Atom { place, element, at: [x, 0.0, 0.0], ..CARBON }.to_string();
    let assemblies = ["A", "B"].into_iter().zip(1..).map(|(chain, number)| {
        let rows =
            (0..3).map(|row| format!("REMARK 350   BIOMT{} 1 {} 0\n", row + 1, ["1 0 0", "0 1 0", "0 0 1"][row]));
        format!(
            "REMARK 350 BIOMOLECULE: {number}\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: {chain}, c\n{}",
            rows.collect::<String>()
        )
    });
    let file =
        assemblies.collect::<String>() + &atom("A   1", "C", 0.0) + &atom("B   1", "N", 3.0) + &atom("c   1", "O", 6.0);
    assert_eq!(["A,B", "c"].map(|chains| in_vacuum(&format!("--chains {chains}"), &*file).electrons()), [13.0, 8.0]);
    exits(1, "histogram - --chains A,C", &[], file).notes("no chain 'C'; it has 'A', 'B', 'c'");
    let tags = ["type_symbol", "label_asym_id", "auth_asym_id", "Cartn_x", "Cartn_y", "Cartn_z"]
        .map(|tag| format!("_atom_site.{tag}\n"));
    assert_eq!(
        in_vacuum("--chains B", format!("data_x\nloop_\n{}C A B 0 0 0\nO B A 0 0 2\n", tags.concat())).electrons(),
        6.0
    );
}

#[test]
fn several_structures_are_ranked_by_the_fits_that_they_have_alone() {
    let folder = Folder::new();
    let (dimer, plot) = (folder.file("<dimer>.xyz", "2\n\nAu 0 0 0\nAu 3 0 0\n"), folder.path("fits.svg"));
    let (files, fit) = (["examples/gold.xyz", &dimer], "--fit examples/gold.dat --q-unit A");
    let line = format!("spectrum {{}} {{}} {fit} --json");
    let ranked = model(&format!("{line} --plot {{}}"), &[files[1], files[0], &plot]).json()["structures"].clone();
    for (rank, file) in files.into_iter().enumerate() {
        let alone = model(&format!("spectrum {{}} {fit} --json"), &[file]).json();
        assert_eq!((&ranked[rank]["file"], &ranked[rank]["chi2"]), (&file.into(), &alone["chi2"]));
    }
    assert!(["gold.xyz, χ²", "&lt;dimer&gt;.xyz, χ²"].iter().all(|label| folder.read("fits.svg").contains(label)));

    let parts = ["1", "2"].map(|number| folder.path(number));
    (1..).zip(&parts).for_each(|(number, part)| {
        drop(model(&format!("{line} --shard {number}/2 -o {{}}"), &[files[1], files[0], part]))
    });
    assert_eq!(
        model(&format!("{line} --merge {{}} {{}}"), &[files[1], files[0], &parts[0], &parts[1]]).json()["structures"],
        ranked
    );
}

#[test]
fn a_decoy_does_not_decide_the_curves_unit() {
    let folder = Folder::new();
    let rows = model("spectrum examples/gold.xyz --q-min 0.1 --q-max 3", &[]).rows();
    let curve = folder.file(
        "curve",
        rows.iter().map(|row| format!("{} {} {}\n", 10.0 * row[0], row[1], row[1] / 50.0)).collect::<String>(),
    );
    let decoy = folder.file("point", "0 0 0\n");
    exits(1, "spectrum {} --fit {} --engine model", &[&decoy, &curve], "").notes("the fit does not tell");
    let run = model("spectrum {} examples/gold.xyz --fit {} --json", &[&decoy, &curve]);
    let ranked = run.notes("taken to be in 1/nm").json()["structures"].clone();
    assert_eq!((&ranked[0]["file"], &ranked[1]["q"][0]), (&"examples/gold.xyz".into(), &0.1.into()));
}

#[test]
fn a_larger_frames_wider_bins_are_spread_over_the_first_ones_steps() {
    let frames = |far: u32| format!("2\n\nH 0 0 0\nH 0.5 0 0\n2\n\nH 0 0 0\nH {far} 0 0\n");
    let rows = piped("spectrum --model all --function pr", frames(100)).rows();
    let far: Vec<f64> = rows.iter().filter(|row| row[0] > 1.0 && row[1] != 0.0).map(|row| row[1]).collect();
    // Half of two electrons squared, evenly over a bin of 1/32 A.
    assert!(far.len() == 8 && far.iter().all(|value| (value / 32.0 - 1.0).abs() < 1e-3), "{far:?}");
    exits(1, "spectrum - --engine model --model all --function pr", &[], frames(900)).notes("raise --r-step");
}
