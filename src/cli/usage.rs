//! Turns the ordinary slips in a command line into what to type.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Command;
use clap::builder::Styles;
use clap::error::{ContextKind, ErrorKind};
use leastway::Puzzle;

use super::console::{self, escaped};
use super::input::Input;

/// The commands that take a file as `leastway FILE` does, and have options of their own.
const SOLVERS: [&str; 5] = ["chiton", "amphipod", "oxygen", "raster", "intcode run"];
/// The most slips in a word that is still taken for the name of a command.
const MOST_TYPOS: usize = 2;

/// The error to show for a command line that `cli` refused.
pub fn explain(error: clap::Error, mut cli: Command) -> anyhow::Error {
    let args = arguments();
    if args.iter().any(|arg| arg.contains(char::is_control)) {
        // Without colours, every escape in the message is from an argument.
        let error = cli.styles(Styles::plain()).try_get_matches().err().unwrap_or(error);
        let message = error.render().ansi().to_string();
        let lines: Vec<_> = message.trim_start_matches("error: ").lines().map(escaped).collect();
        return clap::Error::raw(error.kind(), lines.join("\n") + "\n").into();
    }
    cli.build();
    let slip = match (error.kind(), args.split_first()) {
        (ErrorKind::UnknownArgument, Some((first, rest)))
            if cli.find_subcommand(first).is_none() =>
        {
            let option = error.get(ContextKind::InvalidArg).map(ToString::to_string);
            misspelt(&cli, first, rest).or_else(|| misplaced(&cli, &option?, &args))
        }
        (ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument, Some((first, rest)))
            if first == "intcode"
                && !rest.iter().any(|arg| find(&cli, &format!("intcode {arg}")).is_some()) =>
        {
            let is_typo = error.get(ContextKind::SuggestedSubcommand).is_some();
            let advice =
                format!("say what to do with the program; {}", try_this("intcode run", rest));
            (!is_typo).then_some(advice)
        }
        _ => None,
    };
    slip.map_or_else(|| error.into(), console::usage)
}

/// Refuses a command's name that is misspelt or comes too late, and so was taken for a file.
pub fn check_files(files: &[PathBuf], cli: fn() -> Command) -> Result<()> {
    let is_word = |file: &&str| file.chars().all(|c| c.is_ascii_alphabetic());
    let words = files.iter().filter_map(|file| file.to_str().filter(is_word));
    for word in words.filter(|word| !Path::new(word).exists()) {
        let (cli, mut args) = (cli(), arguments());
        let is_first = args[0] == word;
        args.retain(|arg| arg != word);
        if cli.find_subcommand(word).is_some() {
            let advice = try_this(word, &args);
            return Err(console::usage(format!("the command '{word}' must come first; {advice}")));
        }
        if let Some(advice) = misspelt(&cli, word, &args).filter(|_| is_first) {
            return Err(console::usage(advice));
        }
    }
    Ok(())
}

/// Prints the help of a command, or of the program, and gives the status for wrong usage.
pub fn print_help(mut cli: Command, command: Option<&str>) -> ExitCode {
    cli.build();
    let mut shown = command.and_then(|name| cli.find_subcommand(name)).unwrap_or(&cli).clone();
    let _ = write!(anstream::stderr(), "{}", shown.render_help().ansi());
    ExitCode::from(2)
}

/// The advice for a first word that is no file, and is nearly the name of a command.
fn misspelt(cli: &Command, word: &str, rest: &[String]) -> Option<String> {
    let names = cli.get_subcommands().map(Command::get_name);
    let names = names.chain(["intcode run", "intcode disassemble"]);
    let typos = |name: &str| {
        let last = name.rsplit(' ').next().unwrap_or(name);
        strsim::osa_distance(last, &word.to_lowercase())
    };
    let name = names.min_by_key(|name| typos(name))?;
    let is_near = typos(name) <= MOST_TYPOS.min(word.len() / 3);
    (is_near && !Path::new(word).exists())
        .then(|| format!("there is no file or command '{word}'; {}", try_this(name, rest)))
}

/// The advice for an option that only some commands take.
fn misplaced(cli: &Command, option: &str, args: &[String]) -> Option<String> {
    let long = option.strip_prefix("--")?;
    let takes_it = |name: &&str| {
        find(cli, name)
            .is_some_and(|found| found.get_arguments().any(|arg| arg.get_long() == Some(long)))
    };
    let commands: Vec<_> = SOLVERS.into_iter().filter(takes_it).collect();
    let named = commands.iter().find(|name| args.iter().any(|arg| arg == *name));
    let of_file = args.iter().find_map(|arg| puzzle_in(arg.as_ref()));
    let fitting = commands.iter().find(|&&name| Some(name) == of_file.map(Puzzle::name));
    let command = named.or(fitting).or(commands.first())?;
    let args: Vec<_> = args.iter().filter(|arg| arg != command).cloned().collect();
    let advice = try_this(command, &args);
    Some(format!("'{option}' needs its command first; {advice}"))
}

fn puzzle_in(path: &Path) -> Option<Puzzle> {
    let input = path.is_file().then(|| Input::read(path))?.ok()?;
    Puzzle::recognise(input.bytes).ok()
}

/// The command with this name, which may be two words.
fn find<'a>(cli: &'a Command, name: &str) -> Option<&'a Command> {
    name.split(' ').try_fold(cli, |command, word| command.find_subcommand(word))
}

fn try_this(command: &str, args: &[String]) -> String {
    let quote = |arg: &String| format!(" {}", shell_escape::escape(arg.into()));
    format!("try `leastway {command}{}`", escaped(&args.iter().map(quote).collect::<String>()))
}

fn arguments() -> Vec<String> {
    env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect()
}
