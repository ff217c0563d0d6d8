//! The forms in which people save any input.

use std::fmt::Debug;

use leastway::{ParseError, Puzzle, Warning};

pub const GRID: &str = "19999\n19111\n19191\n19191\n11191\n";
pub const PROGRAM: &str = include_str!("../../../inputs/oxygen.txt");

/// Each is skipped above every kind of input.
const TITLES: [&str; 27] = [
    "https://adventofcode.com/2021/day/15/input",
    "Answers: 40 and 315",
    "+-----+",
    "Day 15",
    "day 15 2021",
    "2021 day 15",
    "AoC 2021, day 15:",
    "--- Day 15: Chiton ---",
    "15. Chiton",
    "15 December 2021",
    "15.12.2021",
    "2021-12-15 06:00:12",
    "5x5 example",
    "100 x 100 cells",
    "Example 1",
    "第15天",
    "$ cat day15.txt",
    "Advent of Code 2021, day 15: 100 x 100, saved 2021-12-15 06:00:12",
    "#15",
    "# 2021 15",
    "// 2021/15",
    "// copied from the site",
    "// 2021-12-15 06:00:12 +0100 1639544412",
    "=====",
    "~~~",
    "<pre>",
    "sep=;",
];
/// Each is skipped below every kind of input.
const NOTES: [&str; 4] = ["Part 1: 12345", "Answers: 14, 212", "That is all.", "</pre>"];

/// A name, the bytes, and how many of their lines are to be skipped with a warning.
pub type Form = (&'static str, Vec<u8>, usize);

pub fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().flat_map(|line| (change(line) + "\n").into_bytes()).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

pub fn saved_forms(text: &str) -> Vec<Form> {
    vec![
        ("clean", text.into(), 0),
        ("CRLF", text.replace('\n', "\r\n").into(), 0),
        ("CR", text.replace('\n', "\r").into(), 0),
        ("byte-order mark", format!("\u{feff}{text}").into(), 0),
        ("two byte-order marks", format!("\u{feff}\u{feff}{text}").into(), 0),
        ("UTF-16", utf16(text, u16::to_le_bytes), 0),
        ("big-endian UTF-16", utf16(text, u16::to_be_bytes), 0),
        ("no final newline", text.trim_end().into(), 0),
        ("Ctrl-Z", format!("{text}\x1a").into(), 0),
        ("Ctrl-Z on the last line", format!("{}\x1a", text.trim_end()).into(), 0),
        ("blank lines around", format!("\n\n{text}\n \n").into(), 0),
        ("double spaced", text.replace('\n', "\n\n").into(), 0),
        ("indented", each_line(text, |line| format!("\t  {line}")), 0),
        ("indentation lost", each_line(text, |line| line.trim().into()), 0),
        ("trailing space", each_line(text, |line| format!("{line} \t")), 0),
        ("no-break spaces", each_line(text, |line| format!(" {line}").replace(' ', "\u{a0}")), 0),
        ("zero-width spaces", each_line(text, |line| format!("{line}\u{200b}")), 0),
        ("lower case", text.to_lowercase().into(), 0),
        ("title", format!("My input, day 15\n\n{text}").into(), 1),
        ("title in Latin-1", [b"Entr\xe9e du jour\n", text.as_bytes()].concat(), 1),
        ("date", format!("2021-12-15\n{text}").into(), 1),
        ("date with slashes", format!("15/12/2021\n{text}").into(), 1),
        ("spreadsheet's title", format!("Day 15,,,\n{text}").into(), 1),
        ("remark after", format!("{text}\nGood luck!\n").into(), 1),
        ("code fence", format!("```text\n{text}```\n").into(), 2),
        ("fence on the data's lines", format!("```{}```", text.trim_end()).into(), 0),
    ]
}

/// Checks that `text` is recognised, and reads the same, in every saved form and in `more`.
pub fn check_forms<T: Debug + PartialEq>(
    puzzle: Puzzle,
    parse: impl Fn(Vec<u8>) -> Result<(T, Vec<Warning>), ParseError>,
    text: &str,
    more: impl IntoIterator<Item = Form>,
) {
    let (clean, _) = parse(text.into()).unwrap();
    let above = TITLES.map(|title| (title, format!("{title}\n{text}").into(), 1));
    let below = NOTES.map(|note| (note, format!("{text}{note}").into(), 1));
    for (name, bytes, skipped) in
        saved_forms(text).into_iter().chain(above).chain(below).chain(more)
    {
        assert_eq!(Puzzle::recognise(&bytes), Ok(puzzle), "{name}");
        let (read, warnings) = parse(bytes).expect(name);
        assert!(read == clean && warnings.len() == skipped, "{name}: {warnings:?}");
    }
}
