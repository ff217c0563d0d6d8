//! The one rule for what is not data, in every kind of input.
//!
//! A line that starts as a row does, or has a row's shape, is data, however damaged it is. Any
//! other line is skipped only if it is plainly prose, a date, a comment or a fence. What is left is
//! in doubt, so it counts as data too, and its parser says why it is refused.

use std::ops::RangeInclusive;

use super::row;

/// What programs write in a cell that has no value. These are not words.
const NO_VALUE: [&str; 8] = ["nan", "na", "n/a", "#n/a", "inf", "infinity", "none", "null"];
/// How the word after a number starts, in a title such as "15 December" or "100 x 100".
const AFTER_NUMBER: &str = "jan feb mar apr may jun jul aug sep oct nov dec x by rows lines";
/// The first name in a heading over a column of row numbers, which must not be read as data.
const ROW_NUMBERS: [&str; 3] = ["id", "index", "row"];
/// A longer run of digits is no date, answer or size.
const MOST_DIGITS_IN_PROSE: usize = 16;
/// Beside data that is not numbers, people note one answer or two.
const MOST_NOTED_ANSWERS: usize = 2;

/// The rule, for one input.
pub(super) struct Rule<'a> {
    starts_row: fn(&str) -> bool,
    /// The first row, whose shape the others should have, and the number of its line.
    row: (usize, &'a str),
    /// Clean input never needs this.
    shape: Option<Shape>,
    noted_answers: usize,
}

impl<'a> Rule<'a> {
    /// `None` if none of the numbered lines is like a row.
    pub(super) fn new(
        starts_row: fn(&str) -> bool,
        mut lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    ) -> Option<Self> {
        let is_damaged =
            |text| !is_comment(text) && !is_prose(text) && tokens(text).any(starts_row);
        let row = lines.clone().find(|(_, text)| starts_row(text));
        let row = row.or_else(|| lines.find(|(_, text)| is_damaged(text)))?;
        Some(Self { starts_row, row, shape: None, noted_answers: 0 })
    }

    /// Whether the line with this number may be skipped.
    pub(super) fn is_remark(&mut self, number: usize, text: &str) -> bool {
        if (self.starts_row)(text) {
            return false;
        }
        if is_empty_row(text) || number > self.row.0 && is_answer(text) {
            return true;
        }
        // Only where rows are not numbers can a line of numbers come this far.
        if text.split_whitespace().all(|word| word.parse::<u64>().is_ok()) {
            self.noted_answers += text.split_whitespace().count();
            return self.noted_answers <= MOST_NOTED_ANSWERS;
        }
        let shape = self.shape.get_or_insert_with(|| Shape::of(self.row.1));
        number < self.row.0 && is_heading(text, self.row.1)
            || !shape.fits(text) && (is_prose(text) || is_comment(text) || is_fence(text))
    }
}

/// How a row is laid out.
struct Shape {
    cells: usize,
    /// The lengths of the cells.
    lengths: RangeInclusive<usize>,
    has_commas: bool,
}

impl Shape {
    fn of(row: &str) -> Self {
        let lengths = || tokens(row).map(str::len);
        Self {
            cells: lengths().count(),
            lengths: lengths().min().unwrap_or(0)..=lengths().max().unwrap_or(0),
            has_commas: fields(row).nth(1).is_some(),
        }
    }

    /// Whether a line is like a row, whatever words are in it.
    fn fits(&self, text: &str) -> bool {
        let (shortest, longest) = (*self.lengths.start(), *self.lengths.end());
        if self.has_commas {
            // As many cells, as in `oops,oops,1` or under an empty corner, or else part of a list.
            let count = fields(text).count();
            let is_as_wide = count + usize::from(text.starts_with([',', ';'])) >= self.cells;
            let is_list = shortest < longest && fields(text).any(is_number);
            let is_sentence = text.contains(", ") && fields(text).any(|field| field.contains(' '));
            return count > 1 && !is_sentence && (is_as_wide || is_list);
        }
        let runs = || text.split(|c: char| !c.is_ascii_digit()).filter(|run| is_number(run));
        if self.cells > 1 {
            // Over half of a row's numbers, as in `oops 9 1`.
            let numbers = tokens(text).filter(|token| is_number(token));
            return 2 * numbers.filter(|n| self.lengths.contains(&n.len())).count() > self.cells;
        }
        // A whole row with a label, as in `input: 4912`, or most of one, as in `lO12` or `none912`.
        let digits: usize = runs().map(str::len).sum();
        let is_as_long = digits > 0 && text.chars().count() == longest;
        let is_run = tokens(text).count() == 1 && !is_date(text);
        longest > 2 && runs().any(|run| run.len() == longest)
            || is_run && (is_as_long || digits > 2 && 2 * digits > longest)
    }
}

/// Whether a line starts with a number, or a list of them, and not with a title's number.
pub(crate) fn starts_with_number(text: &str) -> bool {
    let text = text.trim_start_matches(['[', '{', '"', '\'', ' ']);
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_title = || {
        let next = tokens(rest).next().unwrap_or_default().to_ascii_lowercase();
        let is_numbered = [". ", ": ", ") ", " - "].iter().any(|mark| rest.starts_with(mark));
        is_year(number)
            || is_numbered && number.len() <= 2
            || rest.starts_with(['x', '×', 't'])
            || is_date(text)
            || AFTER_NUMBER.split(' ').any(|word| next.starts_with(word))
    };
    match number.len() {
        0 => false,
        1..=4 => !is_title() || !is_prose(text),
        _ => true,
    }
}

/// The text before a `#` or `//`, unless that is damage to a list, as in `1,#N/A,3`, or part of a
/// drawing, as in `#..#.#`.
pub(crate) fn uncommented(text: &str) -> &str {
    let Some(start) = text.find('#').into_iter().chain(text.find("//")).min() else { return text };
    let (code, comment) = text.split_at(start);
    let touches_code = code.ends_with(|c: char| !c.is_whitespace());
    let is_in_list = comment.split_whitespace().next().is_some_and(|run| run.contains(','));
    let is_damage = touches_code && is_in_list || tokens(comment).next().is_some_and(is_no_value);
    let is_drawn = text.ends_with('#')
        && text.contains('.')
        && text.chars().all(|c| matches!(c, '#' | '.') || c.is_alphabetic());
    if is_damage || is_drawn { text } else { code.trim_end() }
}

/// Nothing, or only what a spreadsheet writes between cells.
pub(super) fn is_empty_row(text: &str) -> bool {
    text != "," && text.chars().all(|c| matches!(c, ',' | ';' | '"') || c.is_whitespace())
}

/// Marks alone, such as a code fence or the rule under a heading, but none that rows are made of
/// or that stand for missing data.
fn is_fence(text: &str) -> bool {
    let is_data = |c: char| c.is_alphanumeric() || "[]{},#█.…?\u{fffd}".contains(c);
    text != "-" && !text.contains(is_data)
}

fn is_comment(text: &str) -> bool {
    text.starts_with(';') || uncommented(text).is_empty()
}

/// Words or a date, with no run of numbers, and no sign that data was left out here.
fn is_prose(text: &str) -> bool {
    let mut run = 0;
    let has_run = tokens(text).any(|token| {
        run = if is_number(token) { run + 1 } else { run * usize::from(is_year(token)) };
        run == 3 || token.bytes().filter(u8::is_ascii_digit).count() > MOST_DIGITS_IN_PROSE
    });
    let is_cut = text.starts_with("...") || text.starts_with('…') || text.contains("truncat");
    let is_list = fields(text).filter(|field| is_number(field)).count() > 1;
    !has_run && !is_list && !is_cut && tokens(text).any(|token| is_word(token) || is_date(token))
}

fn is_answer(text: &str) -> bool {
    let first = tokens(text).next().unwrap_or_default().to_ascii_lowercase();
    (first.starts_with("part") || first.starts_with("answer")) && is_prose(text)
}

/// A name for each of the columns of `row`, and no two alike. NumPy writes a `#` before them.
pub(super) fn is_heading(text: &str, row: &str) -> bool {
    let text = text.strip_prefix("# ").unwrap_or(text);
    let mut names: Vec<_> = match row::separator(row) {
        None if starts_with_number(row) => row::cells(text).map(str::to_ascii_lowercase).collect(),
        _ => fields(text).map(str::to_ascii_lowercase).collect(),
    };
    let [first, second, ..] = &names[..] else { return false };
    let is_numbered =
        ROW_NUMBERS.contains(&first.as_str()) && !matches!(&second[..], "col" | "column");
    names.sort_unstable();
    names.dedup();
    let is_name = |name: &String| name.starts_with(char::is_alphabetic) && !is_no_value(name);
    !is_numbered && names.iter().all(is_name) && names.len() == row::cells(row).count()
}

/// The cells of a spreadsheet's line that are not empty.
fn fields(text: &str) -> impl Iterator<Item = &str> {
    let fields = text.split([',', ';', '\t']).map(|field| field.trim_matches([' ', '"']));
    fields.filter(|field| !field.is_empty())
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || ",;[]{}\"'".contains(c);
    text.split(is_gap).filter(|token| !token.is_empty())
}

/// A label such as `A:`, or a run of letters that is more than one ASCII letter repeated.
fn is_word(token: &str) -> bool {
    let is_run = |run: &str| run.len() > 1 && run.bytes().any(|byte| byte != run.as_bytes()[0]);
    let is_label = token.starts_with(char::is_alphabetic) && token.ends_with([':', ')']);
    is_label || !is_no_value(token) && token.split(|c: char| !c.is_alphabetic()).any(is_run)
}

fn is_no_value(token: &str) -> bool {
    let is_error = token.starts_with('#') && token.ends_with(['!', '?']);
    is_error && !token.contains(char::is_lowercase)
        || NO_VALUE.iter().any(|mark| token.trim_start_matches('-').eq_ignore_ascii_case(mark))
}

fn is_number(token: &str) -> bool {
    token.ends_with(|c: char| c.is_ascii_digit()) && token.parse::<f64>().is_ok() && !is_year(token)
}

fn is_year(token: &str) -> bool {
    token.len() == 4 && ("2015".."2040").contains(&token)
}

/// Whether the text starts with a date, such as `2021-12-15` or `15/12/21`.
fn is_date(text: &str) -> bool {
    let date = text.split([' ', 'T', ',', ';', '"']).next().unwrap_or_default();
    ['-', '/', '.'].into_iter().any(|mark| {
        let parts: Vec<_> = date.splitn(4, mark).map(|part| part.parse::<u16>().ok()).collect();
        let is_year_first = matches!(parts[..], [Some(2000..2100), Some(1..=12), Some(1..=31)]);
        is_year_first
            || matches!(parts[..], [Some(1..=31), Some(1..=31), Some(15..100 | 2000..2100)])
    })
}
