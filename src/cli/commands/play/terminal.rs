//! Takes over the terminal, and gives it back on every exit: a return, a panic or a signal.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::session::Key;

/// How long a signal may go unnoticed.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);
/// The size to assume when the terminal does not know its own.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// What the player wants next.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Press(Key),
    Redraw,
    Quit,
}

/// The terminal in raw mode, on its alternate screen, until this is dropped.
#[derive(Debug)]
pub struct Terminal {
    told_to_end: Arc<AtomicBool>,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let told_to_end = Arc::default();
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&told_to_end))?;
        }
        // A panic's message would vanish with the alternate screen, so leave that first.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let entered = Self { told_to_end };
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(entered)
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        let known = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = known.unwrap_or(USUAL_SIZE);
        (width.into(), height.into())
    }

    /// Replaces the screen, in one write so that it does not flicker.
    pub fn show(&self, lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(lines) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
        }
        if lines.len() < self.size().1 {
            queue!(frame, cursor::MoveTo(0, lines.len() as u16), Clear(ClearType::FromCursorDown))?;
        }
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }

    /// Replaces the last line of the screen.
    pub fn show_status(&self, text: &str) -> io::Result<()> {
        let last = cursor::MoveTo(0, self.size().1 as u16 - 1);
        execute!(io::stdout(), last, Clear(ClearType::CurrentLine), Print(text))
    }

    /// Waits for the player.
    pub fn request(&self) -> io::Result<Request> {
        while !self.told_to_end.load(Ordering::Relaxed) {
            if event::poll(SIGNAL_DELAY)? {
                return Ok(match event::read()? {
                    Event::Key(key) if key.kind != KeyEventKind::Release => translate(key),
                    _ => Request::Redraw,
                });
            }
        }
        Ok(Request::Quit)
    }

    /// Whether a key or a signal is waiting. It is left for [`request`](Self::request).
    pub fn is_interrupted(&self) -> bool {
        self.told_to_end.load(Ordering::Relaxed) || event::poll(Duration::ZERO).unwrap_or(true)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal is gone, there is nothing to restore and nobody to tell.
fn restore() {
    let _ = execute!(
        io::stdout(),
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

fn translate(key: KeyEvent) -> Request {
    let control = key.modifiers == KeyModifiers::CONTROL;
    Request::Press(match key.code {
        KeyCode::Char('c' | 'd') if control => return Request::Quit,
        KeyCode::Char('j') if control => Key::Enter,
        KeyCode::Char('h') if control => Key::Backspace,
        KeyCode::Char(_) if control => return Request::Redraw,
        KeyCode::Char('q' | 'Q') => return Request::Quit,
        KeyCode::Char(symbol) => Key::Char(symbol),
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Tab | KeyCode::Up | KeyCode::Down => Key::Next,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Backspace | KeyCode::Delete => Key::Backspace,
        _ => return Request::Redraw,
    })
}
