//! Map files in and out of `leastway raster`.

use std::fs;

use leastway::raster::{Cell, Reader};
use serde_json::{Value, json};

use crate::harness::Scratch;

const GRID: &str = "ncols 3\nnrows 2\nxllcorner -130\nyllcorner 500\ncellsize 10\nNODATA_value 99\n\
                    1 3 5\n99 9 99\n";
const STRIPS: &[u8] = include_bytes!("../library/reading/tiffs/strips.tif");
const PROJECTION: &str = r#"PROJCS["p",UNIT["metre",1],AUTHORITY["EPSG","32612"]]"#;
const TRIP: &str = "raster a.asc --from-xy -129,519 --to-xy -101,511";

fn scratch() -> Scratch {
    let scratch = Scratch::with("a.asc", GRID);
    scratch.write("a.prj", PROJECTION);
    scratch.write("b.tif", STRIPS);
    scratch
}

#[test]
fn the_report_gives_points_and_what_was_assumed() {
    let expected = "\
a.asc: raster
  answer: 60  least cost from 0,0 (xy -125,515) to 0,2 (xy -105,515)
  note:   of 2 x 3 cells, 2 are walls
          8 neighbours, corner cutting; a step costs its length times the mean of its two cells
          a cost is per metre, and a cell is 10 high and 10 wide, in EPSG:32612
";
    let scratch = scratch();
    assert_eq!(scratch.run(TRIP).text(), expected);
    let report = scratch.run(&format!("{TRIP} --no-mean --cell-size 1 --path --json")).json();
    let result = &report["results"][0];
    assert_eq!(
        json!([result["answer"], result["goal"], result["goal_xy"]]),
        json!([8, [0, 2], [-105.0, 515.0]])
    );
    assert_eq!(result["points"][1], json!([-115.0, 515.0]));
    let map = json!({"neighbours": 8, "mean": false, "corner_cutting": true, "cell_size": [1.0, 1.0],
        "unit": null, "epsg": 32612});
    assert_eq!(report["map"], map);
}

#[test]
fn routes_are_written_in_the_coordinates_of_the_map() {
    let scratch = scratch();
    scratch.run(&format!("{TRIP} --to-xy -125,505 --to-xy -125,515 --route r.geojson")).text();
    let file: Value = serde_json::from_slice(&scratch.read("r.geojson")).unwrap();
    assert_eq!(file["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32612");
    let [far, near] = &file["features"].as_array().unwrap()[..] else { panic!("{file}") };
    assert_eq!(far["properties"], json!({"route": 1, "cost": 60.0}));
    assert_eq!(far["geometry"]["coordinates"][2], json!([-105.0, 515.0]));
    assert_eq!(near["geometry"]["coordinates"], json!([[-125.0, 515.0], [-125.0, 515.0]]));
    let expected = "route,cost,step,row,column,x,y\n1,20,0,0,0,-125,515\n1,20,1,0,1,-115,515\n";
    assert_eq!(scratch.run("raster a.asc --to 0,1 --route -").text(), expected);
    scratch.pipe("raster --route r.geojson", b"1,2\n3,4").fails(1, "not placed");
}

#[test]
fn layers_keep_the_place_and_the_coordinate_system() {
    let scratch = scratch();
    scratch
        .run("raster a.asc --from 0,0 --from 0,2 --distances far.tif --nearest which.asc")
        .text();
    let expected = "ncols 3\nnrows 2\nxllcorner -130\nyllcorner 500\ncellsize 10\n\
                    NODATA_value -9999\n0 0 1\n-9999 0 -9999\n";
    assert_eq!(scratch.read_text("which.asc"), expected);
    assert_eq!(scratch.read_text("which.prj"), PROJECTION);
    let bytes = scratch.read("far.tif");
    let far = Reader::new().read(&bytes).unwrap();
    assert_eq!(far.raster.cost(Cell::new(0, 1)), Some(20.0));
    assert_eq!(far.place.unwrap().epsg(), Some(32612));

    scratch.run("raster b.tif --distances far.asc").text();
    assert!(scratch.read_text("far.prj").contains("UTM_Zone_12N"));
    scratch.run("raster b.tif --distances b.tif").fails(1, "also an input");
}

#[test]
fn errors_say_what_would_help() {
    let scratch = scratch();
    scratch.run("raster a.asc --from-xy 515,-125").fails(1, "x -130 to -100 and y 500 to 520");
    scratch.run("raster a.asc --from-xy 515,-125").fails(1, "x comes first");
    scratch.run("raster a.asc").fails(1, "--to-xy");
    scratch.run("raster grid --to-xy 1,1").fails(1, "a row and a column with --to");
    scratch.run("raster a.asc --distances far.img").fails(2, ".tif or .asc");
    scratch.run("b.tif").fails(1, "leastway raster");
    scratch.write("moved.asc", GRID.replace("500", "520"));
    scratch.run("raster a.asc --to 0,0 --sources moved.asc").fails(1, "does not lie over");
    scratch.write("a.prj", r#"GEOGCS["WGS 84"]"#);
    scratch.run(TRIP).fails(1, "--cell-size");
    scratch.write("b.tif", include_bytes!("../library/reading/tiffs/bands.tif"));
    scratch.run("raster b.tif").fails(1, "--band");
    scratch.write("b.tif", include_bytes!("../library/reading/tiffs/south-up.tif"));
    scratch.run("raster b.tif --distances far.asc").fails(1, "south up");
}

#[test]
fn a_ros_map_finds_its_image_and_spares_it() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("maps")).unwrap();
    scratch.write("maps/room.png", "P2 2 2 255  254 205  254 254");
    let yaml = "image: room.png\nresolution: 2\norigin: [0, 0, 0]\nfree_thresh: 0.196\n\
                occupied_thresh: 0.65\n";
    scratch.write("maps/room.yaml", yaml);
    let run = scratch.run("raster maps/room.yaml --from-xy 1,3 --to-xy 3,1 --json");
    assert_eq!(run.answers(), [Some(4)]);
    scratch.run("raster maps/room.yaml --picture maps/room.png").fails(1, "also an input");

    // Jump point search makes no field, and the picture has one all the same.
    scratch.run("raster maps/room.yaml --engine jumps --picture jumps.png").text();
    scratch.run("raster maps/room.yaml --engine radix --picture radix.png").text();
    assert!(scratch.read("jumps.png") == scratch.read("radix.png"));
}
