//! The move list: the text in which games are typed, printed and saved.
//!
//! ```text
//! leastway moves 1      the format's version; optional
//! part 2                the moves are for the unfolded burrow; optional
//! #############         a diagram before the first move gives the start; optional
//! ...
//! C-3  # a comment      a move: from room C to column 3 of the hallway
//! ```

use std::fmt;

use super::comments::{Comment, Layout, Position};
use super::{Burrow, Move, Spot, diagram};
use crate::text::{Format, Line, Text};
use crate::{ParseError, Warning};

/// The words before the version in [`MoveList::HEADER`].
const FORMAT: &str = "leastway moves";
/// The most lists in one input.
const MAX_LISTS: usize = 1_000;

/// Moves as written, which may or may not be legal. [`Display`](fmt::Display) writes them in the
/// current version of the format, and with `{:#}` writes their comments too.
///
/// ```
/// use leastway::amphipod::{MoveList, Spot};
///
/// let list = MoveList::parse("C-3 b-c  # B steps aside, and C goes home")?;
/// assert_eq!(list.moves()[0], (Spot::Room(2), Spot::Hallway(3)));
/// assert_eq!(list.to_string(), "leastway moves 1\nC-3\nB-C\n");
/// # Ok::<(), leastway::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MoveList {
    part: Option<u8>,
    start: Option<Burrow>,
    moves: Vec<(Spot, Spot)>,
    /// The line of each move, if they were read from text.
    lines: Vec<usize>,
    /// In the order of their positions.
    comments: Vec<Comment>,
}

impl MoveList {
    /// The first line of a move list, which gives the version of the format.
    pub const HEADER: &str = "leastway moves 1";
    /// The most moves in one input.
    pub const MAX_MOVES: usize = 100_000;

    /// The list of these moves from this start.
    pub fn new(start: &Burrow, moves: &[Move]) -> Self {
        let moves = moves.iter().map(Move::spots).collect();
        Self { start: Some(start.clone()), moves, ..Self::default() }
    }

    /// Takes the comments of an earlier form of this list, each after as many moves as it was.
    ///
    /// ```
    /// use leastway::amphipod::MoveList;
    ///
    /// let old = MoveList::parse("C-3  # a good start\nB-5  # too far")?;
    /// let new = MoveList::parse("C-3")?.with_comments_of(&old);
    /// assert_eq!(format!("{new:#}"), "leastway moves 1\nC-3  # a good start\n# B-5  # too far\n");
    /// # Ok::<(), leastway::ParseError>(())
    /// ```
    #[must_use]
    pub fn with_comments_of(mut self, old: &Self) -> Self {
        self.comments = old.comments.iter().map(|it| it.moved(&old.moves, &self.moves)).collect();
        self.comments.sort_by_key(|comment| comment.position);
        self
    }

    /// Reads one move list.
    ///
    /// # Errors
    ///
    /// If the input is not a move list, is of a later version, or holds more than one list.
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        Self::parse_with_warnings(input).map(|(list, _)| list)
    }

    /// Like [`parse`](Self::parse), and also names each line that it skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: impl AsRef<[u8]>,
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        let (lists, warnings) = Self::parse_all(input)?;
        match <[Self; 1]>::try_from(lists) {
            Ok([list]) => Ok((list, warnings)),
            Err(lists) => Err(ParseError::new(format!("found {} move lists", lists.len()))
                .with_hint("keep the moves of one part")),
        }
    }

    /// Reads one or more move lists, such as one for each part, and names each line that it skipped.
    ///
    /// # Errors
    ///
    /// If the input is not a move list, or is of a later version.
    pub fn parse_all(input: impl AsRef<[u8]>) -> Result<(Vec<Self>, Vec<Warning>), ParseError> {
        let mut warnings = Vec::new();
        let text = Text::decode(input.as_ref())?;
        let format = Format { what: "move list", starts_row: could_be_listed, has_comments: false };
        let mut lines = text.span(&format, &mut warnings)?;
        // With `--part`, the bare answer is printed above the list.
        if let [answer, header] = text.lines().take(2).collect::<Vec<_>>()[..]
            && answer.text.parse::<u64>().is_ok()
            && after(header.text, FORMAT).is_some()
        {
            lines.retain(|line| line.number != answer.number);
            warnings.retain(|warning| warning.line() != answer.number);
        }
        let mut reader = Reader::default();
        let span = lines.first().zip(lines.last()).map_or(0..=0, |(a, b)| a.number..=b.number);
        for title in text.lines().take_while(|line| line.number < *span.start()) {
            reader.keep(format!("# {}", title.text), Layout::OwnLine);
        }
        lines.iter().try_for_each(|line| reader.read(line))?;
        for remark in text.lines().skip_while(|line| line.number <= *span.end()) {
            reader.keep(format!("# {}", remark.text), Layout::OwnLine);
        }
        reader.finish_list()?;
        Ok((reader.lists, warnings))
    }

    /// The part of the puzzle that the list says it is for.
    pub fn part(&self) -> Option<u8> {
        self.part
    }

    /// The position that the list says it starts from.
    pub fn start(&self) -> Option<&Burrow> {
        self.start.as_ref()
    }

    /// Where each move starts and stops.
    pub fn moves(&self) -> &[(Spot, Spot)] {
        &self.moves
    }

    /// The line, counted from 1, that the move at this index was read from.
    pub fn line(&self, index: usize) -> Option<usize> {
        self.lines.get(index).copied()
    }
}

impl fmt::Display for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_alternate = f.alternate();
        let mut comments = self.comments.iter().filter(|_| is_alternate).peekable();
        let mut write_comments = |f: &mut fmt::Formatter<'_>, position| {
            while let Some(comment) = comments.next_if(|comment| comment.position <= position) {
                write!(f, "{comment}")?;
            }
            Ok(())
        };
        f.write_str(Self::HEADER)?;
        self.part.iter().try_for_each(|part| write!(f, "\npart {part}"))?;
        write_comments(f, Position::AboveDiagram)?;
        self.start.iter().try_for_each(|start| write!(f, "\n{start}"))?;
        write_comments(f, Position::After(0, Layout::OwnLine))?;
        for (count, (from, to)) in (1..).zip(&self.moves) {
            write!(f, "\n{from}-{to}")?;
            write_comments(f, Position::After(count, Layout::OwnLine))?;
        }
        writeln!(f)
    }
}

/// Gathers lists from lines.
#[derive(Default)]
struct Reader<'a> {
    lists: Vec<MoveList>,
    list: MoveList,
    has_header: bool,
    /// The rows drawn before the first move of `list`.
    drawing: Vec<Line<'a>>,
    /// The moves in all the lists.
    count: usize,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &Line<'a>) -> Result<(), ParseError> {
        let text = uncommented(line.text);
        let has_moves = !self.list.moves.is_empty();
        let mut layout = Layout::OwnLine;
        if let Some(version) = after(text, FORMAT) {
            check_version(line, version)?;
            if has_moves || self.has_header {
                self.finish_list()?;
            }
            self.has_header = true;
        } else if let Some(part) = part_named(text) {
            if has_moves || self.list.part.is_some() {
                self.finish_list()?;
            }
            self.list.part = Some(part);
            if text.contains(':') {
                self.keep(format!("# {text}"), Layout::OwnLine);
            }
        } else if !text.is_empty() && !is_printed(text) {
            self.read_moves(line, text)?;
            layout = Layout::BesideMove;
        } else if !has_moves && diagram::could_be_row(line.text) {
            self.drawing.push(*line);
            return Ok(());
        }
        if let Some(start) = comment_start(line.text).filter(|_| !is_total(line.text)) {
            let is_whole_line = start == 0 && line.whole.trim() == line.text;
            let text = if is_whole_line { line.whole.trim_end() } else { &line.text[start..] };
            self.keep(text.to_owned(), layout);
        }
        Ok(())
    }

    fn keep(&mut self, text: String, layout: Layout) {
        let position = match self.list.moves.len() {
            0 if self.drawing.is_empty() => Position::AboveDiagram,
            count => Position::After(count, layout),
        };
        self.list.comments.push(Comment { position, text });
    }

    fn read_moves(&mut self, line: &Line<'_>, mut rest: &str) -> Result<(), ParseError> {
        while !rest.is_empty() {
            let (spots, after) = take_move(rest).ok_or_else(|| {
                let word = rest.split(is_separator).next().unwrap_or(rest);
                ParseError::at(line, word, format!("{} is not a move", ParseError::quote(word)))
                    .with_hint("write C-3 for room C to hallway cell 3, and start a comment with #")
            })?;
            if self.count == MoveList::MAX_MOVES {
                let message = format!("this is past the limit of {} moves", MoveList::MAX_MOVES);
                return Err(ParseError::at(line, rest, message));
            }
            self.count += 1;
            self.list.moves.push(spots);
            self.list.lines.push(line.number);
            rest = after.trim_start_matches(is_separator);
        }
        Ok(())
    }

    fn finish_list(&mut self) -> Result<(), ParseError> {
        if self.lists.len() == MAX_LISTS {
            return Err(ParseError::new(format!("found more than {MAX_LISTS} move lists")));
        }
        // Lines of # alone are a comment's banner, not a diagram.
        if self.drawing.iter().any(|line| line.text.contains('.')) {
            self.list.start = Some(diagram::read(&self.drawing)?);
        }
        self.lists.push(std::mem::take(&mut self.list));
        self.drawing.clear();
        self.has_header = false;
        Ok(())
    }
}

fn check_version(line: &Line<'_>, version: &str) -> Result<(), ParseError> {
    if Some(version) == after(MoveList::HEADER, FORMAT) {
        return Ok(());
    }
    let message = format!("cannot read version {} of the move list", ParseError::quote(version));
    Err(ParseError::at(line, version, message)
        .with_hint(format!("this release reads \"{}\"; try a later one", MoveList::HEADER)))
}

fn comment_start(text: &str) -> Option<usize> {
    text.find('#').into_iter().chain(text.find("//")).min()
}

fn uncommented(text: &str) -> &str {
    text[..comment_start(text).unwrap_or(text.len())].trim_matches(is_separator)
}

/// Whether this is the `# 40 spent` that ends a saved list, which other moves would make untrue.
fn is_total(text: &str) -> bool {
    let number = text.strip_prefix("# ").and_then(|text| text.strip_suffix(" spent"));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

/// What follows `words`, in either case.
fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    words.split(' ').try_fold(text, |text, word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then(|| rest.trim_start())
    })
}

/// The number in `part 2`, which may go on with a colon and any remark.
fn part_named(text: &str) -> Option<u8> {
    match after(text, "part")?.split(':').next()?.trim_end() {
        "1" => Some(1),
        "2" => Some(2),
        _ => None,
    }
}

/// Whether this is one of the other lines that `--path` prints round a list.
fn is_printed(text: &str) -> bool {
    text.ends_with(": amphipod")
        || text.starts_with("answer:") && text.ends_with(" deep")
        || text.starts_with("time:") && text.contains(" run")
}

/// Spreadsheets quote their cells.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

/// Word processors turn `-` into a dash and `->` into an arrow.
fn is_arrow(c: char) -> bool {
    matches!(c, '-' | '>' | '\u{2010}'..='\u{2014}' | '\u{2192}' | '\u{2212}')
}

/// Splits a move off the front of `text`.
fn take_move(text: &str) -> Option<((Spot, Spot), &str)> {
    let (from, rest) = take_spot(text)?;
    let rest = match rest.trim_start().strip_prefix(is_arrow) {
        Some(rest) => rest.trim_start_matches(is_arrow).trim_start(),
        None => rest,
    };
    let (to, rest) = take_spot(rest)?;
    rest.chars().next().is_none_or(is_separator).then_some(((from, to), rest))
}

fn take_spot(text: &str) -> Option<(Spot, &str)> {
    let room = usize::from(text.bytes().next()?.to_ascii_uppercase().wrapping_sub(b'A'));
    if room < Burrow::MAX_ROOMS {
        return Some((Spot::Room(room), &text[1..]));
    }
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((Spot::Hallway(digits.parse::<u8>().ok()?.into()), rest))
}

/// Whether a line belongs to a move list, perhaps damaged, rather than being a title.
fn could_be_listed(text: &str) -> bool {
    let text = uncommented(text);
    let words = || text.split(|c: char| !c.is_alphanumeric() && !is_arrow(c));
    // Such as `C-3`, or `C-x` and `C-` by mistake.
    let is_joined = |word: &str| {
        word.trim_start_matches(is_arrow).split_once(is_arrow).is_some_and(|(from, rest)| {
            from.len() <= 2 && rest.split(is_arrow).all(|to| to.chars().count() <= 3)
        })
    };
    let is_move = |word: &&str| take_move(word).is_some();
    after(text, FORMAT).is_some()
        || part_named(text).is_some()
        || is_printed(text)
        || words().any(is_joined)
        || text.split(is_separator).all(|word| word.len() <= 2)
        || words().take(1).any(|word| is_move(&word))
        || words().filter(is_move).filter(|word| word.contains(char::is_numeric)).count() > 1
        || take_move(text).is_some()
}
