//! What `chiton` and `check` give to someone who is looking for a mistake on a grid.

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
