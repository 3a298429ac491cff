//! Standard output and standard error, which usually share one screen with each other and with typed input.
//!
//! Invariant: text appears in the order in which it was written, and the status line is gone before it does.

use std::io::{self, IsTerminal, Write};

use super::{Buffering, Fault, Output, Settings, Sink, Substitute};

const ERASE_LINE: &str = "\r\x1b[K";

pub struct Console {
    pub(super) out: Output,
    pub(super) err: Output,
    /// Shown before a line is read from a terminal.
    pub prompt: String,
    /// Takes the place of `prompt`, once.
    pub next_prompt: Option<String>,
    /// Whether standard input, output and error are terminals.
    pub(super) terminals: [bool; 3],
    /// Another program is using the terminal.
    pub is_lent: bool,
    shows_status: bool,
    is_waiting_for_input: bool,
}

impl Console {
    pub(super) fn new() -> Self {
        let terminals = [io::stdin().is_terminal(), io::stdout().is_terminal(), io::stderr().is_terminal()];
        let [mut out, mut err] = [Sink::Stdout, Sink::Stderr].map(|sink| Output::new(sink, Settings::default()));
        out.buffering = if terminals[1] { Buffering::Line } else { Buffering::Full };
        err.buffering = Buffering::None;
        (out.substitute, err.substitute) = (Substitute::UnicodeEscape, Substitute::UnicodeEscape);
        let prompt = "|: ".to_owned();
        Self {
            out,
            err,
            prompt,
            next_prompt: None,
            terminals,
            is_lent: false,
            shows_status: false,
            is_waiting_for_input: false,
        }
    }

    #[inline]
    pub(super) fn write_out(&mut self, text: &str) -> Result<(), Fault> {
        self.out.push(text)?;
        if self.out.is_due(text) { self.flush_out() } else { Ok(()) }
    }

    pub(super) fn write_err(&mut self, text: &str) -> Result<(), Fault> {
        // A fault of standard output must not silence its own report. It is remembered, and reported at the end.
        let _ = self.flush_out();
        self.erase_status();
        self.err.push(text)?;
        self.out.position.column = self.shared_column(text);
        self.err.flush()
    }

    /// As in SWI-Prolog, the three standard streams count one column between them.
    fn shared_column(&self, text: &str) -> u64 {
        let mut position = self.out.position;
        position.pass_text(text);
        position.column
    }

    pub(super) fn flush_out(&mut self) -> Result<(), Fault> {
        if self.out.has_unwritten() {
            self.erase_status();
        }
        self.out.flush()
    }

    pub(super) fn note_input(&mut self, c: char) {
        self.out.position.column = self.shared_column(c.encode_utf8(&mut [0; 4]));
    }

    pub(super) fn prepare_for_input(&mut self) -> Result<(), Fault> {
        if self.terminals[0] && !self.is_waiting_for_input {
            self.is_waiting_for_input = true;
            self.erase_status();
            // A program that has just written its own question needs no prompt.
            match self.next_prompt.take() {
                Some(prompt) => self.out.push(&prompt)?,
                None if self.out.ends_line() => self.out.push(&self.prompt)?,
                None => {}
            }
        }
        self.flush_out()
    }

    pub(super) fn note_typed(&mut self, bytes: &[u8]) {
        self.is_waiting_for_input = false;
        if self.terminals[0] && bytes.ends_with(b"\n") {
            self.assume_new_line();
        }
    }

    /// Notes that the cursor has been taken to the start of a line by other means, such as the line editor.
    pub fn assume_new_line(&mut self) {
        self.is_waiting_for_input = false;
        self.out.assume_new_line();
        self.err.assume_new_line();
    }

    /// Whether the program's last output on standard output ended its line.
    pub fn output_ends_line(&self) -> bool {
        self.out.ends_line()
    }

    /// Shows or replaces the status line, if standard error is a terminal and no line there is half written.
    pub fn show_status(&mut self, status: &str) {
        let line_is_free = self.err.ends_line() && (self.out.ends_line() || !self.terminals[1]);
        if self.terminals[2] && line_is_free && !self.is_waiting_for_input && !self.is_lent {
            self.shows_status = write!(io::stderr(), "{ERASE_LINE}{status}").is_ok();
        }
    }

    pub fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            // A terminal that cannot be written to shows nothing to erase.
            let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}
