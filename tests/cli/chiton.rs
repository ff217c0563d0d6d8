//! What `chiton` and `check` give to someone who is looking for a mistake on a grid.

use serde_json::json;

use crate::harness::Scratch;

#[test]
fn distances_and_the_tiled_grid_are_written() {
    let scratch = Scratch::with("small", "18\n73\n");
    scratch.run("chiton small --tiles 1x2 --distances d.csv --write-grid big").text();
    assert_eq!(scratch.read_text("big"), "1829\n7384\n");
    assert_eq!(scratch.run("chiton small --tiles 1x2 --write-grid -").text(), "1829\n7384\n");
    assert_eq!(scratch.read_text("d.csv"), "0,8,10,19\n7,10,18,22\n");

    assert_eq!(scratch.run("chiton grid --part 2 --distances d.npy").text(), "212\n");
    let bytes = scratch.read("d.npy");
    let array = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(array.shape(), [25, 25]);
    assert_eq!(array.into_vec::<f64>().unwrap().last(), Some(&212.0));

    scratch.run("chiton grid --distances d.xlsx").fails(2, ".npy or .csv");
    scratch.run("chiton grid small --write-grid big").fails(2, "one input");
    scratch.run("chiton small --tiles 1000000000 --to 0,1 --write-grid big").fails(1, "limit");
    assert_eq!(scratch.read_text("big"), "1829\n7384\n");
}

#[test]
fn a_path_says_which_steps_go_up_or_left() {
    let scratch = Scratch::new();
    let words = "3 steps go up or left; the first is step 7, U from 4,2";
    assert!(scratch.run("grid --path").text().contains(words));
    assert!(scratch.run("grid --path --part 1").err.contains(words));
    assert!(scratch.run("chiton grid --to 4,0 --path").text().contains("no step goes up or left"));
}

#[test]
fn a_cell_of_part_two_is_found_or_explained() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("chiton grid --to 24,24 --part 2").text(), "212\n");
    scratch.run("chiton grid --to 24,24").fails(1, "add --part 2 or --tiles 5");
    scratch.run("chiton grid --to 0,49 --part 2").fails(1, "--tiles 10");
    scratch.run("chiton grid --to 5,5").fails(1, "count from 0");
}

#[test]
fn check_lists_the_steps_that_lost() {
    let scratch = Scratch::with("route", "DDDDRRRR");
    let expected = "\
route, across 5 x 5 cells
  total:   16 in 8 steps, to the goal
  optimum: 14
  1 step lost 2:
       step         from  went  best  lost
          7          4,2     R     U     2
  This route never goes up or left, and the best one does.
";
    assert_eq!(scratch.run("check grid route").text(), expected);
    let losses = json!([{"step": 7, "loss": 2}]);
    let expected = json!({"total": 16, "optimum": 14, "losses": losses, "finished": true});
    assert_eq!(scratch.run("check grid route --json").json(), expected);
    assert!(
        scratch.pipe("check grid -", b"D2").text().contains("to 2,0, and the goal is 12 further")
    );
    scratch.pipe("check grid -", b"D4 R5").fails(1, "step 9, R from 4,4, leaves the grid");
    scratch.pipe("check grid -", b"0,0 2,0").fails(1, "step 1, from 0,0 to 2,0, skips a cell");
    scratch.run("check burrow route --xy").fails(2, "for a grid");
}

#[test]
fn check_notices_cells_that_are_column_and_row() {
    let cells = "0,0 0,1 0,2 0,3 0,4 1,4 2,4 2,3 2,2 2,1 3,1 4,1 4,2 4,3 4,4";
    let scratch = Scratch::with("route", cells);
    assert!(scratch.run("check grid route").text().contains("costs 14. If its cells are x,y"));
    assert!(scratch.run("check grid route --xy").text().contains("That is optimal"));
}

#[test]
fn check_reads_whatever_path_prints() {
    let scratch = Scratch::new();
    for (options, more, routes) in [
        ("", "--repeat 1", 2),
        ("--part 1", "", 1),
        ("", "--part 2", 1),
        ("--tiles 50x2", "", 1),
        ("--tiles 50x2 --from 7,7 --to 200,0", "--part 1", 1),
        ("--from 3,4 --to 0,0", "", 1),
    ] {
        let path = scratch.run(&format!("chiton grid --path {options} {more}"));
        let run = scratch.pipe(&format!("check grid - {options}"), path.text().as_bytes());
        assert_eq!(run.text().matches("That is optimal").count(), routes, "{options}: {run:?}");
        assert_eq!(run.err, "");
    }
}

#[test]
fn a_proved_route_is_printed_as_legs_that_check_reads() {
    let scratch = Scratch::new();
    for options in [
        "--tiles 1000000000",
        "--tiles 3x500000000 --from 14,0 --to 2,2400000000",
        "--tiles 700000x900000 --from 3000000,4000000 --to 17,5",
    ] {
        let answer =
            scratch.run(&format!("chiton grid {options} --part 1")).text().trim().to_owned();
        let text = scratch.run(&format!("chiton grid {options} --path")).text().to_owned();
        assert!(text.contains(")x") && text.len() < 2000, "{text}");
        let report = scratch.run(&format!("chiton grid {options} --path --json")).json();
        let result = &report["results"][0];
        assert!(result["route"].is_null() && result["legs"][0]["repeat"].is_u64(), "{result}");

        let total: u64 = answer.parse().unwrap();
        let expected = json!({"total": total, "optimum": total, "losses": [], "finished": true});
        for route in [text, report.to_string(), result["legs"].to_string()] {
            let run = scratch.pipe(&format!("check grid - {options} --json"), route.as_bytes());
            assert_eq!((run.json(), &run.err[..]), (expected.clone(), ""), "{route}");
        }
    }
    let short = scratch.run("chiton grid --tiles 500 --engine periodic --path --json").json();
    assert!(short["results"][0]["route"].is_string() && short["results"][0]["legs"].is_array());
}

#[test]
fn check_prices_a_route_that_is_too_long_to_judge_by_steps() {
    // Each nine tiles in a straight line cost 45 for every cell of a tile's side.
    let scratch = Scratch::with("straight", "(D45)x1000000\n(R5)x9000000\n");
    let command = "check grid straight --tiles 9000001 --to 45000000,45000000";
    let report = scratch.run(&format!("{command} --json")).json();
    assert_eq!((&report["total"], &report["losses"]), (&json!(450_000_000), &json!(null)));
    let lost = 450_000_000 - report["optimum"].as_u64().unwrap();
    assert!(scratch.run(command).text().contains(&format!("It lost {lost}.")));
    scratch.run(&format!("{command} --picture a.png")).fails(1, "too large");
    scratch.run("check grid straight --tiles 1000").fails(1, "step 5000, D from 4999,0, leaves");

    assert!(scratch.pipe("check grid -", b"(D2)x2 (R)x4").text().contains("1 step lost 2"));
    scratch.pipe("check grid -", b"D2 R1 x4").fails(1, "repeats nothing");
    scratch.pipe("check grid -", br#"[{"route":"DX"}]"#).fails(1, "leg 1: expected U, D, L or R");
}

#[test]
fn an_open_proof_gives_its_bounds_as_bounds() {
    let scratch = Scratch::with("tile", include_str!("../../inputs/chiton.txt"));
    let command = "chiton tile --tiles 1000000 --from 99999999,0 --to 0,99999999 --json";
    let exact = scratch.run(command).json()["results"][0]["answer"].as_u64().unwrap();
    let run = scratch.run(&format!("{command} --max-memory 1400KiB"));
    run.fails(1, "no proof was found within the memory limit: the least risk is at least");
    let report: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let result = &report["results"][0];
    let [lower, upper] = ["lower", "upper"].map(|bound| result["bounds"][bound].as_u64().unwrap());
    assert!(result["answer"].is_null() && lower <= exact && exact <= upper, "{result}");
}
