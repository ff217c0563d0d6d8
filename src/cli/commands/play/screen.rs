//! Draws a session as lines of text. Brackets and stars carry the meaning, and colour only adds to it.

use anstyle::{AnsiColor, Style};
use leastway::amphipod::{Move, Place};

use super::session::Session;
use crate::cli::game::count_moves;
use crate::cli::output::paint;

/// The characters for one cell of the burrow.
const CELL_WIDTH: usize = 3;
/// The most moves of the history that are shown.
const RECENT: usize = 12;

const KEYS: &str = "\
Type a move and Enter: C3 is room C to hallway 3, 3B is 3 to room B.
Or choose with Left, Right and Tab; Enter picks and moves; Esc cancels.
u undo   r redo   n reset   ? hint   ! finish   o outlook   s save   q quit";

/// Blue and yellow come first, since most colour-blind people can tell them apart.
const KINDS: [AnsiColor; 4] =
    [AnsiColor::BrightBlue, AnsiColor::Yellow, AnsiColor::BrightMagenta, AnsiColor::Cyan];

/// The lines that fit a terminal of this size. In a low one, the first and last are left out.
pub fn draw(session: &Session, width: usize, height: usize) -> Vec<String> {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let mut lines = board(session);
    let mut say = |style: Style, text: &str| {
        lines.extend(wrap(text, width).into_iter().map(|line| paint(style, line).to_string()));
    };
    say(bold, &score(session));
    say(Style::new(), &history(session.record.current.moves()));
    say(Style::new(), &options(session));
    say(Style::new(), session.outlook.as_deref().unwrap_or(""));
    say(bold, &session.message);
    if let Some(error) = &session.save_error {
        say(bold, &format!("Not saved: {error}. The moves will be printed when you quit."));
    }
    say(Style::new(), &format!("> {}", session.typed));
    let needed = lines.len();
    lines.push(String::new());
    let help = KEYS.lines().flat_map(|line| wrap(line, width));
    lines.extend(help.map(|line| paint(dim, line).to_string()));
    lines.truncate(needed.max(height));
    lines.split_off(needed.saturating_sub(height))
}

/// The burrow, with the hallway's numbers above it and the rooms' letters below.
fn board(session: &Session) -> Vec<String> {
    let (burrow, options) = (session.burrow(), session.options());
    let labels = |label: &dyn Fn(usize) -> Option<String>| {
        let cell = |column| format!("{:^CELL_WIDTH$}", label(column).unwrap_or_default());
        " ".repeat(CELL_WIDTH) + &(0..burrow.hallway_len()).map(cell).collect::<String>()
    };
    let mut lines =
        vec![labels(&|column| burrow.room_at(column).is_none().then(|| column.to_string()))];
    for (row, line) in burrow.to_string().lines().enumerate() {
        let symbol = |(column, symbol): (usize, char)| match symbol {
            '#' | ' ' => {
                paint(Style::new().dimmed(), symbol.to_string().repeat(CELL_WIDTH)).to_string()
            }
            _ => cell(session, &options, Place::new(row - 1, column - 1)),
        };
        lines.push(line.char_indices().map(symbol).collect());
    }
    lines
        .push(labels(&|column| burrow.room_at(column).map(|_| burrow.spot_at(column).to_string())));
    lines.push(String::new());
    lines
}

/// `[A]` under the cursor, `(A)` once chosen, and `*` where the chosen one may go.
fn cell(session: &Session, options: &[Move], place: Place) -> String {
    let (burrow, source) = (session.burrow(), session.source());
    let is_target = source.is_some() && options.iter().any(|step| step.to == place);
    let brackets = if place == focus(session, options, place.column) {
        match source == Some(burrow.spot_at(place.column)) {
            true => ['(', ')'],
            false if place.column == session.cursor && session.typed.is_empty() => ['[', ']'],
            false => [' ', ' '],
        }
    } else {
        [' ', ' ']
    };
    let (style, symbol) = match burrow.get(place) {
        Some(pod) => (KINDS[pod.room() % KINDS.len()].on_default().bold(), pod.letter()),
        None => (Style::new(), if is_target { '*' } else { '.' }),
    };
    format!("{}{}{}", brackets[0], paint(style, symbol), brackets[1])
}

/// The cell that a column stands for: where a move there would end, or else who would leave it.
fn focus(session: &Session, options: &[Move], column: usize) -> Place {
    let burrow = session.burrow();
    let arrival = options.iter().map(|step| step.to).find(|to| to.column == column);
    let cells = (0..=burrow.depth()).map(|row| Place::new(row, column));
    let mut cells = cells.filter(|&place| burrow.contains(place));
    let top = cells.clone().find(|&place| burrow.get(place).is_some());
    let chosen = arrival.filter(|_| session.source().is_some());
    chosen.or(top).or(cells.next_back()).unwrap_or(Place::new(0, column))
}

fn score(session: &Session) -> String {
    let (record, attempt) = (&session.record, &session.record.current);
    let mut text = format!("Energy: {} in {}", attempt.spent(), count_moves(attempt.moves().len()));
    if record.number() > 1 {
        text += &format!("   Attempt {}", record.number());
    }
    if let Some(best) = record.best() {
        text += &format!("   Your best: {best}");
    }
    text
}

fn history(moves: &[Move]) -> String {
    let hidden = moves.len().saturating_sub(RECENT);
    let recent: String = moves[hidden..].iter().map(|step| format!(" {step}")).collect();
    format!("Played:{}{recent}", if hidden > 0 { " ..." } else { "" })
}

/// The legal moves of the amphipod in hand, with their costs.
fn options(session: &Session) -> String {
    let moves = session.options();
    let Some(first) = moves.first().filter(|_| !session.burrow().is_sorted()) else {
        return String::new();
    };
    let costs: Vec<_> = moves.iter().map(|step| format!("{step}({})", step.energy)).collect();
    format!("Amphipod {} can go (energy): {}", first.pod, costs.join(" "))
}

/// Breaks text at spaces. Empty text is one empty line.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line += word,
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
