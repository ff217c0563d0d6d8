//! `leastway raster` and `generate raster`, as scripts and people see them.

use std::fs;

use serde_json::json;

use crate::harness::Scratch;

/// The cell at 0,3 is walled off from all but diagonal steps.
const COSTS: &str = "1,5,-1,4\n2,nan,3,NA\n1,1,1,2\n";
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";

#[test]
fn a_result_is_explained_and_its_route_is_drawn() {
    let expected = "\
costs: raster
  answer:         7  least cost from 0,0 to 2,3

S.#.
*#.#
***E

  answer: unreached  no route from 0,0 to 0,3
  note:   of 3 x 4 cells, 3 are walls
";
    let scratch = Scratch::with("costs", COSTS);
    assert_eq!(scratch.run("raster costs --to 2,3 --to 0,3 --path").text(), expected);
    let bend = format!("{}\n{}.\n", ".".repeat(301), "#".repeat(300));
    let expected = "301\n301 steps, in straight lines through:\n0,0 0,300 1,300\n";
    assert_eq!(scratch.pipe("raster --path --part 1", bend.as_bytes()).text(), expected);
}

#[test]
fn json_has_the_documented_shape() {
    let args = "raster costs --from 2,1 --to 1,2 --to 0,3 --mean --engine radix --path --json";
    let results = json!([
        {"part": null, "answer": 3, "engine": "radix", "cells": [[2, 1], [2, 2], [1, 2]]},
        {"part": null, "answer": null, "engine": "radix"},
    ]);
    let expected = json!({"file": "costs", "puzzle": "raster", "results": results, "walls": 3});
    assert_eq!(Scratch::with("costs", COSTS).run(args).json(), expected);
}

#[test]
fn each_option_changes_the_answer_as_it_says() {
    let scratch = Scratch::with("costs", COSTS);
    scratch.write("map", MAP);
    for (args, answer) in [
        ("costs", "7"),
        ("costs --mean", "6.5"),
        ("costs --neighbours 8", "6.414213562373095"),
        ("costs --neighbors 8 --diagonal 1.5", "6.5"),
        ("costs --neighbours 8 --no-corner-cutting", "7"),
        ("costs --wall 2 --wall -1 --to 2,2 --neighbours 8 --diagonal 1", "9"),
        ("costs --max-cost 6.9", "unreached"),
        ("costs --from 0,0 --from 1,2 --repeat 2", "3"),
        ("costs --cell-size 30", "210"),
        ("costs --cell-size 1,10", "43"),
        ("costs --cell-size 3,4 --neighbours 8 --to 2,1", "11"),
        ("costs --reverse", "6"),
        ("costs --to 0,3 --to 2,3 --to 1,1 --to 0,1 --any", "5"),
        ("costs --to 2,3 --to 0,1 --any --distances d.npy", "5"),
        ("costs --to 0,3 --to 1,1 --any", "unreached"),
        ("costs --to 1,1 --to 2,3", "unreached\n7"),
        ("map --to 0,2", "4"),
        ("map --to 0,2 --neighbours 8", "4"),
        ("map --to 0,2 --corner-cutting --diagonal 1", "2"),
        ("map --to 0,2 --corner-cutting --neighbours 4", "4"),
    ] {
        assert_eq!(scratch.run(&format!("raster {args} --part 1")).text().trim(), answer, "{args}");
    }
    assert!(scratch.run("raster costs --diagonal 1").err.contains("--neighbours 8"));
}

#[test]
fn what_is_in_doubt_is_refused_until_it_is_declared() {
    let scratch = Scratch::with("zeros", "1,0\n5,2\n");
    scratch.write("picture", "P2 2 2 255  200 9  250 130");
    scratch.write("named", ",0,1,2\n0,1,9,9\n1,2,3,4\n");
    for (args, status, words) in [
        ("zeros", 1, "1 cell is 0"),
        ("zeros", 1, "--wall 0 for a wall, or --zero-cost"),
        ("zeros --wall 0 --zero-cost", 2, "only one"),
        ("zeros --open dark", 1, "not a picture"),
        ("picture", 1, "--levels if a pixel's grey is its cost, or else --open"),
        ("picture --open light --wall 205", 2, "--levels"),
        ("named", 1, "--names"),
    ] {
        scratch.run(&format!("raster {args}")).fails(status, words);
    }
    for (args, answer, walls) in [
        ("zeros --wall 0", 7, 1),
        ("zeros --zero-cost", 2, 0),
        ("picture --levels", 139, 0),
        ("picture --levels --wall 9", 380, 1),
        ("picture --open light", 2, 1),
        ("named --names both", 9, 0),
    ] {
        let run = scratch.run(&format!("raster {args} --json"));
        assert_eq!(
            (run.answers()[0], &run.json()["walls"]),
            (Some(answer), &json!(walls)),
            "{args}"
        );
    }
}

#[test]
fn starts_come_from_a_raster_and_routes_can_run_towards_them() {
    let scratch = Scratch::with("costs", COSTS);
    // The start numbered 9 lies in a wall.
    for marks in ["7,0,0,0\n0,9,0,0\n0,0,0,4\n", "7...\n.9..\n#..4\n"] {
        scratch.write("marks", marks);
        let nearest = scratch.run("raster costs --sources marks --to 2,1 --nearest -");
        assert!(nearest.text().starts_with("7,7,-1,-1\n7,-1,4,-1\n"), "{nearest:?}");
    }
    let args = "raster costs --sources marks --to 0,1 --to 1,2 --any --reverse";
    let result = &scratch.run(&format!("{args} --path --json")).json()["results"][0];
    assert_eq!((&result["goal"], &result["cells"]), (&json!([0, 1]), &json!([[0, 1], [0, 0]])));
    let expected = "1  least cost to the nearest of 2 starts from 0,1, the cheapest of 2 goals";
    assert!(scratch.run(args).text().contains(expected));
    scratch.run("raster costs --sources marks --distances marks").fails(1, "also an input");
    scratch.write("marks", "1,2\n3,4\n");
    scratch.run("raster costs --sources marks").fails(1, "is 2 x 2, and the raster is 3 x 4");
}

#[test]
fn kept_routes_and_decoded_cells_count_against_the_memory_limit() {
    let map = format!("type octile\nheight 1\nwidth 2000\nmap\n{}\n", ".".repeat(2000));
    let scratch = Scratch::with("map", map);
    scratch.write("scen", "0 map 2000 1 0 0 1999 0 1999\n".repeat(100));
    let args = "raster map --scenarios scen --json --max-memory 2MiB";
    assert_eq!(scratch.run(args).json()["matched"], 100);
    scratch.run(&format!("{args} --path")).fails(1, "--max-memory");
    scratch.write("maze", format!("{}\n", ".".repeat(2000)).repeat(1100));
    scratch.run("raster maze --to 0,1 --max-memory 2MiB").fails(1, "--max-memory");
}

#[test]
fn fields_are_written_as_csv_and_as_arrays() {
    let scratch = Scratch::with("costs", COSTS);
    let args = "raster costs --from 0,0 --from 2,3";
    let run = scratch.run(&format!("{args} --distances d.csv --nearest n.npy"));
    assert!(run.text().contains("5  least cost from the nearest of 2 starts to 0,1, the dearest"));
    assert_eq!(scratch.read_text("d.csv"), "0,5,inf,inf\n2,inf,4,inf\n3,2,1,0\n");
    let nearest: Vec<i32> =
        npyz::NpyFile::new(&scratch.read("n.npy")[..]).unwrap().into_vec().unwrap();
    assert_eq!((&nearest[..8], &nearest[9..]), (&[0, 0, -1, -1, 0, -1, 1, -1][..], &[1; 3][..]));
    assert_eq!(scratch.run(&format!("{args} --distances -")).text(), scratch.read_text("d.csv"));
}

#[test]
fn scenarios_are_compared_with_their_published_lengths() {
    let scratch = Scratch::with("map", MAP);
    scratch.write("scen", "version 1\n0 map 3 2 0 0 2 0 4\n0 map 3 2 0 0 1 1 1.41421\n");
    let run = scratch.run("raster map --scenarios scen --json");
    assert_eq!((run.answers(), &run.json()["matched"]), (vec![Some(4), Some(2)], &json!(1)));
    let run = scratch.run("raster map --scenarios scen");
    assert!(run.text().contains("but published as: 1.41421") && run.out.contains("1 of 2 match"));
    scratch.write("map", MAP.replace('@', "W"));
    scratch.write("scen", "0 map 3 2 1 0 2 0 1\n0 map 3 2 0 0 2 0 4\n");
    assert_eq!(scratch.run("raster map --scenarios scen --json").answers(), [None, Some(4)]);
}

#[test]
fn mistakes_say_what_to_type() {
    let scratch = Scratch::with("costs", COSTS);
    scratch.write("huge", "1,1e308\n1,1\n");
    for (args, status, words) in [
        ("costs --from 1,1", 1, "such as --from 0,1"),
        ("costs --wall 2", 1, "such as --to 2,2"),
        ("costs --to 3,0 --distances d.npy", 1, "outside the raster"),
        ("huge", 1, "add --wall 1e308"),
        ("costs --max-memory 10 --distances d.npy", 1, "--max-memory"),
        ("costs --distances costs", 1, "also an input"),
        ("costs --neighbours 6", 2, "4, 8"),
        ("costs --diagonal 0", 2, "above 0"),
        ("costs --max-cost -1", 2, "from 0"),
        ("costs --part 2", 2, "no part 2"),
        ("costs --distances - --json", 2, "standard output"),
        ("costs --distances d.npy --nearest d.npy", 2, "a file of its own"),
    ] {
        scratch.run(&format!("raster {args}")).fails(status, words);
    }
    assert!(!scratch.path("d.npy").exists());
}

#[test]
fn the_sample_is_reproduced_and_terrain_can_be_crossed() {
    let scratch = Scratch::new();
    scratch.run("generate raster --wall -1 --output made.npy").text();
    let sample = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs/raster.npy")).unwrap();
    assert!(scratch.read("made.npy") == sample);
    let answer = scratch.run("raster made.npy --json").answers()[0].unwrap();
    assert!(include_str!("../../inputs/README.md").contains(&format!("costs {answer}")));
    let csv = scratch.run("generate raster");
    assert_eq!(scratch.pipe("raster --wall 0 --json", &csv.bytes).answers(), [Some(answer)]);
    for (seed, size) in ["1 --columns 1", "2 --columns 900", "90 --columns 17"].iter().enumerate() {
        scratch.run(&format!("generate raster --seed {seed} --rows {size} -o made.npy")).text();
        assert!(scratch.run("raster made.npy --wall 0 --json").answers()[0].is_some(), "{size}");
    }
}
