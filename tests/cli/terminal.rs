//! Runs the real binary on a pseudo-terminal, and reads it off an emulated screen.

use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::{self, Pty};
use rustix::termios::{LocalModes, tcgetattr};

use crate::harness::{BINARY, Scratch};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Child,
    terminal: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    first_settings: LocalModes,
}

impl Terminal {
    pub fn start(scratch: &Scratch, args: &str) -> Self {
        let (terminal, inside) = blocking::open().unwrap();
        terminal.resize(Size::new(24, 80)).unwrap();
        let first_settings = tcgetattr(&terminal).unwrap().local_modes;
        let command = blocking::Command::new(BINARY).args(args.split_whitespace());
        let command = command.current_dir(scratch.path("")).env_clear().env("TERM", "xterm");
        let (child, terminal) = (command.spawn(inside).unwrap(), Arc::new(terminal));
        let (reader, (sender, output)) = (Arc::clone(&terminal), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            // Linux can report that the other end has closed just before its last bytes arrive.
            let read = |buffer: &mut [u8]| (&*reader).read(buffer);
            while let Ok(count @ 1..) = read(&mut buffer).or_else(|_| read(&mut buffer)) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, terminal, output, emulator: vt100::Parser::default(), first_settings }
    }

    /// Types some keys, and waits until the screen shows `words`.
    #[track_caller]
    pub fn expect(&mut self, keys: &str, words: &str) -> &mut Self {
        (&*self.terminal).write_all(keys.as_bytes()).unwrap();
        loop {
            let screen = self.screen().contents();
            if screen.replace('\n', " ").contains(words) {
                return self;
            }
            let bytes = self.output.recv_timeout(PATIENCE);
            self.emulator.process(&bytes.unwrap_or_else(|_| panic!("no {words:?} in\n{screen}")));
        }
    }

    /// Whether nothing is written to the screen for this long.
    pub fn stays_still(&mut self, time: Duration) -> bool {
        self.output.recv_timeout(time).map(|bytes| self.emulator.process(&bytes)).is_err()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the exit status.
    pub fn status(&mut self) -> i32 {
        let status = self.child.wait().unwrap().code().unwrap_or(-1);
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(tcgetattr(&*self.terminal).unwrap().local_modes, self.first_settings);
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
