//! `leastway raster` and `generate raster`, as scripts and people see them.

use std::fs;

use serde_json::json;

use crate::harness::Scratch;

/// The cell at 0,3 is walled off from all but diagonal steps.
const COSTS: &str = "1,5,0,4\n2,0,3,0\n1,1,1,2\n";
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
    let expected = json!({"file": "costs", "puzzle": "raster", "results": results});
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
    scratch.run("generate raster --output made.npy").text();
    let sample = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs/raster.npy")).unwrap();
    assert!(scratch.read("made.npy") == sample);
    let answer = scratch.run("raster made.npy --json").answers()[0].unwrap();
    assert!(include_str!("../../inputs/README.md").contains(&format!("costs {answer}")));
    let csv = scratch.run("generate raster");
    assert_eq!(scratch.pipe("raster --json", &csv.bytes).answers(), [Some(answer)]);
    for (seed, size) in ["1 --columns 1", "2 --columns 900", "90 --columns 17"].iter().enumerate() {
        scratch.run(&format!("generate raster --seed {seed} --rows {size} -o made.npy")).text();
        assert!(scratch.run("raster made.npy --json").answers()[0].is_some(), "{size}");
    }
}
