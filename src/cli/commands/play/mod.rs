//! `leastway play`: the burrow as a game in the terminal.
//!
//! A [`record`] keeps the attempts in a file. The [`session`]
//! turns keys into moves, the [`screen`] draws it, and only [`terminal`] touches the terminal.

mod record;
mod screen;
mod session;
mod terminal;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use leastway::Stopped;
use leastway::amphipod::{Burrow, Error, Search};

use self::record::Record;
use self::session::{Outlook, Session};
use self::terminal::{Request, Terminal};
use crate::cli::game::count_moves;
use crate::cli::output;
use crate::cli::resources::Resources;
use crate::cli::solve::Part;

/// A search that lasts longer says so, and any key stops it.
const PATIENCE: Duration = Duration::from_millis(300);

const EXAMPLES: &str = "\
Examples:
  leastway play                       a sample burrow
  leastway play day23.txt --part 2    your own, unfolded
  leastway play day23.moves           a saved game, from where you left it";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A burrow's diagram, or a saved game [default: a sample]
    file: Option<PathBuf>,

    /// The part to play; 2 unfolds the burrow [default: the burrow as drawn]
    #[arg(long)]
    part: Option<Part>,

    /// Save here after every move, and resume from here [default: NAME.moves in the current
    /// directory, for a FILE called NAME.txt]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        io::stdout().is_terminal(),
        "play needs a terminal; `leastway check` judges moves without one"
    );
    let mut session = Session::new(Record::open(args.file.as_deref(), args.part, args.save)?);
    let played = interact(&mut session, &args.resources).context("cannot use the terminal");
    report_save(&mut session.record)?;
    played.map(|()| ExitCode::SUCCESS)
}

fn interact(session: &mut Session, resources: &Resources) -> io::Result<()> {
    let terminal = Terminal::enter()?;
    loop {
        let (width, height) = terminal.size();
        terminal.show(&screen::draw(session, width, height))?;
        match terminal.request() {
            Request::Press(key) => {
                session.press(key, &mut |burrow| solve(burrow, &terminal, resources))
            }
            Request::Redraw => {}
            Request::Quit => return Ok(()),
        }
    }
}

fn solve(burrow: &Burrow, terminal: &Terminal, resources: &Resources) -> Result<Outlook, String> {
    let (started, notice) = (Instant::now(), Once::new());
    let observer = |_| {
        if started.elapsed() < PATIENCE {
            return ControlFlow::Continue(());
        }
        notice.call_once(|| drop(terminal.show_status("Searching... Press Esc to stop.")));
        if terminal.is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match Search::new(burrow).control(resources.control().observer(&observer)).moves() {
        Ok((solution, moves)) => Ok(solution.energy.map(|energy| (energy, moves))),
        Err(Error::Stopped(Stopped::Cancelled)) => Err("The search was stopped.".into()),
        Err(error) => Err(format!("No answer: {error}.")),
    }
}

/// Says where the game is. One that cannot be saved is printed, so that it is not lost.
fn report_save(record: &mut Record) -> Result<()> {
    if !record.is_saved()
        && let Err(error) = record.save()
    {
        output::print(record.text().as_bytes())?;
        return Err(
            error.context("the game is not saved; copy the lines above into a file to resume it")
        );
    }
    if record.exists() {
        let (moves, spent) = (count_moves(record.current.moves().len()), record.current.spent());
        // A name that starts with a dash would be taken for an option.
        let name = record.name();
        let name = if name.starts_with('-') { format!("./{name}") } else { name };
        let name = shell_escape::escape(name.into());
        let text = format!("Saved {moves} and {spent} energy. To resume: leastway play {name}\n");
        output::print(text.as_bytes())?;
    }
    Ok(())
}
