//! What each key does. The state here is all that the screen shows.

use leastway::amphipod::{Burrow, Illegal, Move, MoveList, Spot};

use super::record::Record;
use crate::cli::game::count_moves;

/// Longer than any move.
const MAX_TYPED: usize = 8;

const SORTED: &str = "The burrow is sorted. Press n for another attempt, or u to undo.";

/// A key, as the game understands it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Left,
    Right,
    /// Jumps to the next amphipod that can move, or the next place that it can go.
    Next,
    Enter,
    Escape,
    Backspace,
    Char(char),
}

/// The best way on from a position: its energy and moves, or `None` if the game is lost.
pub type Outlook = Option<(u64, Vec<Move>)>;

/// Searches a burrow. An error is a message for the player.
pub type Solver<'a> = &'a mut dyn FnMut(&Burrow) -> Result<Outlook, String>;

#[derive(Debug)]
pub struct Session {
    pub record: Record,
    /// The column under the cursor.
    pub cursor: usize,
    /// The amphipod that was chosen with the cursor.
    picked: Option<Spot>,
    pub typed: String,
    pub message: String,
    /// What the outlook says, while the player wants to see it.
    pub outlook: Option<String>,
    /// Why the game is not saved.
    pub save_error: Option<String>,
    /// The last search, which serves until the position changes.
    solved: Option<(Burrow, Outlook)>,
}

impl Session {
    pub fn new(record: Record) -> Self {
        let message = match record.current.moves().len() {
            0 => "Bring each amphipod to the room with its letter, for the least energy.".into(),
            count => format!("Resumed after {}.", count_moves(count)),
        };
        Self {
            cursor: record.current.burrow().doors()[0],
            record,
            picked: None,
            typed: String::new(),
            message,
            outlook: None,
            save_error: None,
            solved: None,
        }
    }

    pub fn burrow(&self) -> &Burrow {
        self.record.current.burrow()
    }

    /// Where the move that is being typed or chosen starts.
    pub fn source(&self) -> Option<Spot> {
        self.picked.or(self.first_typed())
    }

    fn first_typed(&self) -> Option<Spot> {
        let digits = self.typed.bytes().take_while(u8::is_ascii_digit).count();
        match self.typed.bytes().next()? {
            letter @ b'A'..=b'Z' => Some(Spot::Room(usize::from(letter - b'A'))),
            _ => self.typed[..digits].parse().ok().map(Spot::Hallway),
        }
    }

    /// The legal moves from the [source](Self::source), or else from under the cursor.
    pub fn options(&self) -> Vec<Move> {
        let from = self.source().unwrap_or(self.burrow().spot_at(self.cursor));
        self.burrow().legal_moves().into_iter().filter(|step| step.spots().0 == from).collect()
    }

    /// Acts on a key, and saves any change at once.
    pub fn press(&mut self, key: Key, solver: Solver<'_>) {
        let (before, columns) = (self.record.text(), self.burrow().hallway_len());
        self.message.clear();
        if matches!(key, Key::Left | Key::Right | Key::Next) {
            // A move that was begun by typing goes on with the cursor.
            self.picked = self.source();
            self.typed.clear();
        }
        match key {
            Key::Left => self.cursor = (self.cursor + columns - 1) % columns,
            Key::Right => self.cursor = (self.cursor + 1) % columns,
            Key::Next => self.jump(),
            // The rules allow more moves, but a stray key should not spoil a finished game.
            Key::Enter | Key::Char(' ' | ',') if self.burrow().is_sorted() => {
                self.drop_choice();
                self.message = SORTED.into();
            }
            Key::Enter | Key::Char(' ' | ',') if !self.typed.is_empty() => self.play_typed(),
            Key::Enter | Key::Char(' ') => self.choose(),
            Key::Backspace if !self.typed.is_empty() => drop(self.typed.pop()),
            Key::Escape | Key::Backspace => self.drop_choice(),
            Key::Char(symbol) => self.command(symbol.to_ascii_uppercase(), solver),
        }
        if self.record.text() != before {
            self.drop_choice();
            self.announce_end();
            self.save();
            if self.outlook.is_some() {
                self.look_ahead(solver);
            }
        }
    }

    fn command(&mut self, symbol: char, solver: Solver<'_>) {
        let attempt = &mut self.record.current;
        match symbol {
            'A'..='H' | '0'..='9' | '-' | '>' => {
                self.typed.push(symbol);
                self.typed.truncate(MAX_TYPED);
            }
            'U' => self.message = describe("Undid", attempt.undo(), "There is nothing to undo."),
            'R' => self.message = describe("Redid", attempt.redo(), "There is nothing to redo."),
            'N' if attempt.moves().is_empty() => self.message = "This is the start.".into(),
            'N' => {
                self.record.reset();
                self.message = "Back at the start. The last attempt is kept; r replays it.".into();
            }
            '?' => self.hint(solver),
            '!' => self.finish(solver),
            'O' if self.outlook.is_some() => self.outlook = None,
            'O' => self.look_ahead(solver),
            'S' => {
                self.save();
                if self.save_error.is_none() && self.message.is_empty() {
                    self.message = format!("Saved to {}.", self.record.name());
                }
            }
            _ => self.message = "That key does nothing. The keys are listed below.".into(),
        }
    }

    fn drop_choice(&mut self) {
        self.picked = None;
        self.typed.clear();
    }

    fn save(&mut self) {
        let old_name = self.record.name();
        self.save_error = self.record.save().err().map(|error| format!("{error:#}"));
        let name = self.record.name();
        if name != old_name {
            self.message =
                format!("Something else wrote {old_name}, so this game is now in {name}.");
        }
    }

    fn jump(&mut self) {
        let mut columns: Vec<_> = match self.source() {
            Some(_) => self.options().iter().map(|step| step.to.column).collect(),
            None => self.burrow().legal_moves().iter().map(|step| step.from.column).collect(),
        };
        columns.sort_by_key(|&column| (column <= self.cursor, column));
        self.cursor = columns.first().copied().unwrap_or(self.cursor);
    }

    /// Picks the amphipod under the cursor, or sends the picked one there.
    fn choose(&mut self) {
        let here = self.burrow().spot_at(self.cursor);
        match self.picked {
            Some(from) if from == here => self.picked = None,
            Some(from) => self.play((from, here)),
            None => self.pick(here),
        }
    }

    fn pick(&mut self, from: Spot) {
        self.picked = Some(from);
        let options = self.options();
        // Going home is never worse than any other move, so offer that first.
        match options.iter().min_by_key(|step| (step.to.row == 0, step.energy)) {
            Some(step) => self.cursor = step.to.column,
            None => {
                self.picked = None;
                self.message = format!("No move from {from}: {}.", self.why_stuck(from));
            }
        }
    }

    /// The rule that says most about why nobody can move from a spot.
    fn why_stuck(&self, from: Spot) -> Illegal {
        let burrow = self.burrow();
        let targets = (0..burrow.hallway_len()).map(|column| burrow.spot_at(column));
        let rules = targets.filter_map(|to| burrow.judge(from, to).err());
        let telling = |rule: &Illegal| matches!(rule, Illegal::Stranger(_) | Illegal::Blocked(..));
        rules
            .max_by_key(|rule| (telling(rule), matches!(rule, Illegal::Blocked(..))))
            .unwrap_or(Illegal::Nobody)
    }

    fn play_typed(&mut self) {
        let first = self.first_typed();
        let typed = std::mem::take(&mut self.typed);
        match (MoveList::parse(&typed).as_ref().map(MoveList::moves), first) {
            (Ok(&[spots]), _) => self.play(spots),
            (_, Some(spot)) if typed.trim_matches('-') == spot.to_string() => match self.picked {
                Some(from) => self.play((from, spot)),
                None => self.pick(spot),
            },
            _ => {
                self.message = format!("{typed} is not a move. Type two places, such as C3 or 3B.")
            }
        }
    }

    fn play(&mut self, (from, to): (Spot, Spot)) {
        self.message = match self.record.current.play(from, to) {
            Ok(step) => {
                self.cursor = step.to.column;
                describe("Played", Some(step), "")
            }
            Err(rule) => format!("{from}-{to} is illegal: {rule}."),
        };
    }

    fn announce_end(&mut self) {
        if self.burrow().is_sorted() {
            let spent = self.record.current.spent();
            self.message = format!("Sorted, for {spent} energy!");
            if self.outlook.is_none() {
                self.message += " Press o to compare with the optimum.";
            }
        } else if self.burrow().legal_moves().is_empty() {
            self.message += " Nobody can move now: press u to undo.";
        }
    }

    /// The best way on from here, or a message that says why there is none.
    fn way_on(&mut self, solver: Solver<'_>) -> Result<(u64, Vec<Move>), String> {
        let outlook = match self.solved.take() {
            Some((burrow, outlook)) if burrow == *self.burrow() => outlook,
            _ => solver(self.burrow())?,
        };
        self.solved = Some((self.burrow().clone(), outlook.clone()));
        outlook.ok_or_else(|| match self.record.current.moves() {
            [] => "This burrow is unsolvable.".into(),
            _ => "The game is lost: no moves sort the burrow from here. Press u to undo.".into(),
        })
    }

    fn hint(&mut self, solver: Solver<'_>) {
        self.message = match self.way_on(solver).map(|(_, moves)| moves.first().copied()) {
            Ok(Some(step)) => {
                self.typed.clear();
                (self.picked, self.cursor) = (Some(step.spots().0), step.to.column);
                describe("Hint: try", Some(step), "") + " Enter plays it."
            }
            Ok(None) => SORTED.into(),
            Err(why) => why,
        };
    }

    fn finish(&mut self, solver: Solver<'_>) {
        match self.way_on(solver) {
            Ok((_, moves)) => moves.iter().for_each(|step| self.play(step.spots())),
            Err(why) => self.message = why,
        }
    }

    fn look_ahead(&mut self, solver: Solver<'_>) {
        let start = self.record.current.start().clone();
        let text = self.way_on(solver).and_then(|(rest, _)| {
            let total = self.record.current.spent() + rest;
            let optimum = solver(&start)?.map_or(total, |(optimum, _)| optimum);
            Ok(match total - optimum {
                0 => format!("Best still reachable: {total}, the optimum."),
                over => {
                    format!("Best still reachable: {total}, {over} over the optimum of {optimum}.")
                }
            })
        });
        self.outlook = Some(text.unwrap_or_else(|why| why));
    }
}

fn describe(verb: &str, step: Option<Move>, otherwise: &str) -> String {
    let text =
        |step: Move| format!("{verb} {step}: amphipod {} for {} energy.", step.pod, step.energy);
    step.map_or_else(|| otherwise.into(), text)
}
