//! Takes over the terminal, and gives it back on every exit: a return, a panic or a signal.
//!
//! Events are read on a thread of their own. crossterm allows only one thread to read them, and its
//! read never returns once the terminal has gone.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::session::Key;

/// How long a signal, or the loss of the terminal, may go unnoticed.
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

impl Request {
    fn is_key(self) -> bool {
        !matches!(self, Self::Redraw)
    }
}

/// The terminal in raw mode, on its alternate screen, until this is dropped.
#[derive(Debug)]
pub struct Terminal {
    told_to_end: Arc<AtomicBool>,
    /// Whether the keys come from standard input, which may be another terminal than the screen.
    reads_stdin: bool,
    requests: Mutex<Receiver<Request>>,
    /// How many of the waiting requests are keys.
    keys: Arc<AtomicUsize>,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let told_to_end = Arc::default();
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&told_to_end))?;
        }
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&told_to_end))?;
        // A panic's message would vanish with the alternate screen, so leave that first.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let (sender, requests) = mpsc::channel();
        let (keys, reads_stdin) = (Arc::<AtomicUsize>::default(), io::stdin().is_terminal());
        let entered =
            Self { told_to_end, reads_stdin, requests: requests.into(), keys: keys.clone() };
        std::thread::Builder::new().spawn(move || {
            while let Ok(event) = event::read() {
                let request = match event {
                    Event::Key(key) if key.kind != KeyEventKind::Release => translate(key),
                    _ => Request::Redraw,
                };
                keys.fetch_add(request.is_key().into(), Relaxed);
                let _ = sender.send(request);
            }
        })?;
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
    pub fn request(&self) -> Request {
        let requests = self.requests.lock().expect("no other thread takes requests");
        while !self.is_over() {
            match requests.recv_timeout(SIGNAL_DELAY) {
                Ok(request) => {
                    self.keys.fetch_sub(request.is_key().into(), Relaxed);
                    return request;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Request::Quit
    }

    /// Whether a key is waiting or the game must end. Both are left for [`request`](Self::request).
    pub fn is_interrupted(&self) -> bool {
        self.keys.load(Relaxed) > 0 || self.is_over()
    }

    /// Whether a signal has come, or the terminal has gone.
    fn is_over(&self) -> bool {
        let has_keys = !self.reads_stdin || io::stdin().is_terminal();
        self.told_to_end.load(Relaxed) || !has_keys || !io::stdout().is_terminal()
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
