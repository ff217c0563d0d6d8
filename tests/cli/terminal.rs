//! Runs the real binary on a pseudo-terminal, and reads it off an emulated screen.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::harness::{BINARY, Scratch};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    first_settings: String,
}

impl Terminal {
    pub fn start(scratch: &Scratch, args: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_settings = settings(&*pair.master);
        let mut command = CommandBuilder::new(BINARY);
        command.args(args.split_whitespace());
        command.cwd(scratch.path(""));
        command.env_clear();
        command.env("TERM", "xterm");
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let (keyboard, emulator) = (pair.master.take_writer().unwrap(), vt100::Parser::default());
        Self { child, terminal: pair.master, keyboard, output, emulator, first_settings }
    }

    /// Types some keys, and waits until the screen shows `words`.
    #[track_caller]
    pub fn expect(&mut self, keys: &str, words: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        loop {
            let screen = self.screen().contents();
            if screen.replace('\n', " ").contains(words) {
                return self;
            }
            let bytes = self.output.recv_timeout(PATIENCE);
            self.emulator.process(&bytes.unwrap_or_else(|_| panic!("no {words:?} in\n{screen}")));
        }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the exit status.
    pub fn status(&mut self) -> u32 {
        let status = self.child.wait().unwrap().exit_code();
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(settings(&*self.terminal), self.first_settings);
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

fn settings(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios().map(|termios| termios.local_flags))
}
