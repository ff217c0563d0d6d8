//! Inputs that are easy to take for another kind.

use leastway::Puzzle::{self, Amphipod, Chiton, Oxygen, Raster};

use crate::amphipod::EXAMPLE;

#[test]
fn each_input_is_named_rightly() {
    for (text, kind) in [
        ("#######\n#D..#.#\n###.#.#\n#....O#\n#######", Raster),
        ("█████████\n█   █   █\n█ █   █ █\n█████████", Raster),
        ("#########\n#   #   #\n# #   # #\n#########", Raster),
        ("..#...\n.##.#.\n....#.", Raster),
        ("215,48,730\n66,912,37\n154,23,481", Raster),
        ("1,20,300\n4,50,6", Raster),
        ("[[215, 48], [66, 912]]", Raster),
        ("1.5 2.5\n3.25 1.0", Raster),
        ("P2\n2 1\n9\n1 2", Raster),
        ("type octile\nheight 1\nwidth 1\nmap\n.", Raster),
        (&EXAMPLE.repeat(3), Amphipod),
        (&EXAMPLE.replacen('D', "O", 1), Amphipod),
        (&EXAMPLE[..28], Amphipod),
        ("#######\n#B....#\n##.#A##\n #####", Amphipod),
        ("4,9,1,2\n2,88,7,1\n6,3,5,1", Chiton),
        ("4,0;9,0\n2,0;8,0", Chiton),
        ("1163\n1081\n2136", Chiton),
        ("3,100,104,2\n1105,1,0,0", Oxygen),
        ("#########\n#       #\n#########\n3,100,104,2,1105,1,0", Oxygen),
        ("x3,100,104,2,1105,1,0", Oxygen),
    ] {
        assert_eq!(Puzzle::recognise(text), Ok(kind), "{text}");
    }
    assert_eq!(Puzzle::recognise(b"\x93NUMPY\x01\0"), Ok(Raster));
}
