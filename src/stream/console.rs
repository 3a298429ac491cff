//! Standard output and standard error, which usually share one screen with each other and with typed input.
//!
//! Invariant: text appears in the order in which it was written, and the status line is gone before it does.

use super::{Buffering, Fault, Output, Settings, Sink, Substitute, WhenFull};
use crate::host::{Host, Standard};

const LONGEST_OPEN_LINE: usize = 1000;

const ERASE_LINE: &str = "\r\x1b[K";

/// Where the next line of standard input comes from.
#[derive(PartialEq)]
pub enum NextLine {
    Device,
    /// A line editor has to be asked for it, so the read pauses.
    Editor,
    /// It has been typed. It is empty at the end of the input.
    Typed(String),
    /// From the device, and the one after it from the editor again.
    DeviceOnce,
}

pub struct Console {
    pub(super) out: Output,
    pub(super) err: Output,
    /// Shown before a line is read from a terminal.
    pub prompt: String,
    /// Takes the place of `prompt`, once.
    pub next_prompt: Option<String>,
    /// Whether standard input, output and error are terminals.
    pub(super) terminals: [bool; 3],
    /// Whether terminals get colours: the flag `color_term`.
    pub has_colour: bool,
    /// Another program is using the terminal.
    pub is_lent: bool,
    /// A read that finds no input yet may pause the query. Otherwise it finds the end of the file.
    pub can_ask: bool,
    pub next_line: NextLine,
    /// What has been written since the last newline, while a line editor may have to draw it again.
    pub open_line: String,
    shows_status: bool,
    is_waiting_for_input: bool,
}

impl Console {
    pub(super) fn new(host: &dyn Host) -> Self {
        let terminals =
            [Standard::Input, Standard::Output, Standard::Error].map(|which| host.standard(which).is_terminal());
        let wants_colour =
            host.terminal_takes_escapes() && host.variable("NO_COLOR").is_none_or(|value| value.is_empty());
        let [mut out, mut err] = [Standard::Output, Standard::Error]
            .map(|which| Output::new(Sink::Device(host.standard(which)), Settings::default()));
        (out.is_standard, err.is_standard) = (true, true);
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
            has_colour: wants_colour && (terminals[1] || terminals[2]),
            is_lent: false,
            can_ask: false,
            next_line: NextLine::Device,
            open_line: String::new(),
            shows_status: false,
            is_waiting_for_input: false,
        }
    }

    #[inline]
    pub(super) fn write_out(&mut self, text: &str, when_full: WhenFull) -> Result<(), Fault> {
        self.out.push(text)?;
        if self.next_line != NextLine::Device {
            self.extend_open_line(text);
        }
        if self.out.is_due(text) { self.flush_out(when_full) } else { Ok(()) }
    }

    fn extend_open_line(&mut self, text: &str) {
        match text.rsplit_once('\n') {
            Some((_, rest)) => rest.clone_into(&mut self.open_line),
            None if self.open_line.len() < LONGEST_OPEN_LINE => self.open_line += text,
            None => {}
        }
    }

    pub(super) fn write_err(&mut self, text: &str) -> Result<(), Fault> {
        // A fault of standard output must not silence its own report. It is remembered, and reported at the end.
        let _ = self.flush_out(WhenFull::Block);
        self.erase_status();
        self.err.push(text)?;
        self.extend_open_line(text);
        self.out.position.column = self.shared_column(text);
        self.err.flush(WhenFull::Block)
    }

    /// As in SWI-Prolog, the three standard streams count one column between them.
    fn shared_column(&self, text: &str) -> u64 {
        let mut position = self.out.position;
        position.pass_text(text);
        position.column
    }

    pub(super) fn flush_out(&mut self, when_full: WhenFull) -> Result<(), Fault> {
        if self.out.has_unwritten() {
            self.erase_status();
        }
        self.out.flush(when_full)
    }

    pub(super) fn note_input(&mut self, c: char) {
        self.out.position.column = self.shared_column(c.encode_utf8(&mut [0; 4]));
    }

    pub(super) fn note_printable_input(&mut self, count: usize) {
        self.out.position.column += count as u64;
    }

    pub(super) fn prepare_for_input(&mut self) -> Result<(), Fault> {
        if self.terminals[0] && !self.is_waiting_for_input {
            self.is_waiting_for_input = true;
            self.erase_status();
            // A program that has just written its own question needs no prompt.
            if let Some(prompt) = self.next_prompt.take().or_else(|| self.out.ends_line().then(|| self.prompt.clone()))
            {
                self.out.push(&prompt)?;
                self.extend_open_line(&prompt);
            }
        }
        self.flush_out(WhenFull::Pause)
    }

    /// The line that the editor has given, or `None` if the device is to be read.
    pub(super) fn edited_line(&mut self, has_timeout: bool) -> Result<Option<String>, Fault> {
        match &mut self.next_line {
            NextLine::Device | NextLine::DeviceOnce => Ok(None),
            NextLine::Editor if has_timeout => {
                self.next_line = NextLine::DeviceOnce;
                Ok(None)
            }
            NextLine::Editor => Err(Fault::Paused),
            NextLine::Typed(line) => Ok(Some(std::mem::take(line))),
        }
    }

    pub(super) fn note_typed(&mut self, bytes: &[u8]) {
        if self.next_line != NextLine::Device {
            self.next_line = NextLine::Editor;
        }
        self.is_waiting_for_input = false;
        if self.terminals[0] && bytes.ends_with(b"\n") {
            self.assume_new_line();
        }
    }

    /// Notes that the cursor has been taken to the start of a line by other means, such as the line editor.
    pub fn assume_new_line(&mut self) {
        self.is_waiting_for_input = false;
        self.open_line.clear();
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
            self.shows_status = self.draw(&format!("{ERASE_LINE}{status}"));
        }
    }

    pub fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            // A terminal that cannot be written to shows nothing to erase.
            self.draw(ERASE_LINE);
        }
    }

    /// Writes to standard error without moving its position, and says whether that worked.
    fn draw(&mut self, text: &str) -> bool {
        let Sink::Device(device) = &mut self.err.sink else { return false };
        device.write(text.as_bytes()).is_ok()
    }
}
