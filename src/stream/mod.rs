//! The open streams of a machine, their aliases, and which of them are current.
//!
//! Invariant: the current and the standard streams are always open. Knows nothing of Prolog terms.

mod console;
mod fault;
mod input;
mod output;
mod position;
mod sandbox;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;

use indexmap::IndexMap;

pub use console::{Console, NextLine};
pub use fault::{Fault, cause};
pub use input::{EofAction, Input, Lookahead, Reader, Source};
pub use output::{Buffering, Output, Sink, Substitute, WhenFull};
pub use position::Position;
pub use settings::{Child, Newline, Settings};

pub use crate::encoding::Encoding;
pub use crate::host::Mode;
use crate::host::{Device, Host, Standard};

/// Names an open stream. The number of a closed one is not used again for a very long time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamId(pub u32);

pub enum Stream {
    Input(Input),
    Output(Output),
}

impl Stream {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Input(input) => input.bytes(),
                Self::Output(output) => output.bytes(),
            }
    }
}

/// The streams that are found by their role and not by their number.
#[derive(Clone, Copy)]
struct Roles {
    current_input: StreamId,
    current_output: StreamId,
    /// `user_input`, `user_output` and `user_error`.
    user: [StreamId; 3],
}

const USER_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];
const STANDARD: [StreamId; 3] = [Streams::INPUT, Streams::OUTPUT, Streams::ERROR];

pub struct Streams {
    pub console: Console,
    /// Called once, before there is first buffered output that a signal could lose.
    pub on_first_risk: Option<fn()>,
    unguarded_writes: u8,
    stdin: Input,
    opened: BTreeMap<StreamId, Stream>,
    aliases: IndexMap<String, StreamId>,
    roles: Roles,
    last_id: StreamId,
    /// The sum of `bytes` over `opened`.
    held: usize,
    /// Innermost last.
    sandboxes: Vec<sandbox::Sandbox>,
}

impl Streams {
    pub const INPUT: StreamId = StreamId(0);
    pub const OUTPUT: StreamId = StreamId(1);
    pub const ERROR: StreamId = StreamId(2);

    pub fn new(host: &dyn Host) -> Self {
        let mut stdin = Input::new(Source::Device(host.standard(Standard::Input)), Settings::default());
        stdin.eof_action = EofAction::Reset;
        stdin.expects_mark = true;
        Self {
            console: Console::new(host),
            on_first_risk: None,
            unguarded_writes: 0,
            stdin,
            opened: BTreeMap::new(),
            aliases: IndexMap::new(),
            roles: Roles { current_input: Self::INPUT, current_output: Self::OUTPUT, user: STANDARD },
            last_id: Self::ERROR,
            held: 0,
            sandboxes: Vec::new(),
        }
    }

    pub fn open(&mut self, stream: Stream) -> StreamId {
        if matches!(&stream, Stream::Output(output) if output.device().is_some()) && self.sandboxes.is_empty() {
            self.note_risk();
        }
        loop {
            self.last_id.0 = self.last_id.0.wrapping_add(1);
            if !self.is_open(self.last_id) {
                self.held += stream.bytes();
                self.opened.insert(self.last_id, stream);
                return self.last_id;
            }
        }
    }

    pub fn note_risk(&mut self) {
        if let Some(guard) = self.on_first_risk.take() {
            guard();
        }
    }

    /// Opens a stream that gathers text for [`take_text`](Self::take_text).
    pub fn open_memory(&mut self) -> StreamId {
        self.open(Stream::Output(Output::new(Sink::Memory, Settings::default())))
    }

    /// Closes a stream, even if its last output cannot be written. The standard streams are only flushed.
    pub fn close(&mut self, id: StreamId) -> Result<(), Fault> {
        self.check_ownership(id)?;
        let flushed = if self.output(id).is_some() { self.flush(id) } else { Ok(()) };
        if let Some(stream) = self.opened.remove(&id) {
            self.held -= stream.bytes();
            self.aliases.retain(|_, named| *named != id);
            self.reassign_roles();
        }
        flushed
    }

    /// Gives the roles of closed streams back to the standard ones.
    fn reassign_roles(&mut self) {
        let or = |id, fallback| if self.is_open(id) { id } else { fallback };
        let user = [0, 1, 2].map(|index| or(self.roles.user[index], STANDARD[index]));
        let current_input = or(self.roles.current_input, user[0]);
        self.roles = Roles { current_input, current_output: or(self.roles.current_output, user[1]), user };
    }

    pub fn is_open(&self, id: StreamId) -> bool {
        id <= Self::ERROR || self.opened.contains_key(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = StreamId> {
        STANDARD.into_iter().chain(self.opened.keys().copied())
    }

    pub fn input(&self, id: StreamId) -> Option<&Input> {
        match (id, self.opened.get(&id)) {
            (Self::INPUT, _) => Some(&self.stdin),
            (_, Some(Stream::Input(input))) => Some(input),
            _ => None,
        }
    }

    pub fn output(&self, id: StreamId) -> Option<&Output> {
        match id {
            Self::OUTPUT => Some(&self.console.out),
            Self::ERROR => Some(&self.console.err),
            _ => match self.opened.get(&id)? {
                Stream::Output(output) => Some(output),
                Stream::Input(_) => None,
            },
        }
    }

    pub fn output_mut(&mut self, id: StreamId) -> Result<&mut Output, Fault> {
        self.check_ownership(id)?;
        match (id, self.opened.get_mut(&id)) {
            (Self::OUTPUT, _) => Ok(&mut self.console.out),
            (Self::ERROR, _) => Ok(&mut self.console.err),
            (_, Some(Stream::Output(output))) => Ok(output),
            (Self::INPUT, _) | (_, Some(Stream::Input(_))) => Err(Fault::NotOutput),
            (_, None) => Err(Fault::Closed),
        }
    }

    #[inline]
    pub fn reader(&mut self, id: StreamId) -> Result<Reader<'_>, Fault> {
        if self.is_outside_sandbox(id) {
            self.borrow_input(id)?;
        }
        match (id, self.opened.get_mut(&id)) {
            (Self::INPUT, _) => Ok(Reader { input: &mut self.stdin, console: Some(&mut self.console) }),
            (_, Some(Stream::Input(input))) => Ok(Reader { input, console: None }),
            (Self::OUTPUT | Self::ERROR, _) | (_, Some(Stream::Output(_))) => Err(Fault::NotInput),
            (_, None) => Err(Fault::Closed),
        }
    }

    pub fn settings(&self, id: StreamId) -> Option<&Settings> {
        self.input(id).map(|input| &input.settings).or_else(|| self.output(id).map(|output| &output.settings))
    }

    pub fn settings_mut(&mut self, id: StreamId) -> Result<(&mut Settings, &mut Position), Fault> {
        if self.input(id).is_some() {
            self.reader(id).map(|Reader { input, .. }| (&mut input.settings, &mut input.position))
        } else {
            self.output_mut(id).map(|output| (&mut output.settings, &mut output.position))
        }
    }

    pub fn position(&self, id: StreamId) -> Option<Position> {
        let own =
            self.input(id).map(|input| input.position).or_else(|| self.output(id).map(|output| output.position))?;
        Some(if id == Self::ERROR { Position { column: self.console.out.position.column, ..own } } else { own })
    }

    /// The column at which the next character will be written, from 0.
    pub fn column(&self, id: StreamId) -> usize {
        self.position(id).map_or(0, |position| usize::try_from(position.column).unwrap_or(usize::MAX))
    }

    pub fn is_terminal(&self, id: StreamId) -> bool {
        let said = self.settings(id).and_then(|settings| settings.is_terminal);
        let standard = self.console.terminals.get(id.0 as usize).copied();
        said.or(standard).unwrap_or_else(|| self.device(id).is_some_and(Device::is_terminal))
    }

    /// The one rule for colour, in messages, at the top level and for `ansi_format/3`.
    pub fn shows_colour(&self, id: StreamId) -> bool {
        self.console.has_colour && self.is_terminal(id)
    }

    /// The greatest character that the encoding of an output stream has.
    pub fn last_encodable(&self, id: StreamId) -> char {
        match self.output(id).map(|output| output.settings.encoding) {
            Some(Encoding::Ascii) => '\x7f',
            Some(Encoding::Octet | Encoding::Latin1) => '\u{ff}',
            _ => char::MAX,
        }
    }

    /// What the stream reads or writes, unless that is memory.
    pub fn device(&self, id: StreamId) -> Option<&dyn Device> {
        self.input(id).map_or_else(|| self.output(id)?.device(), Input::device)
    }

    pub fn write(&mut self, id: StreamId, text: &str) -> Result<(), Fault> {
        self.write_or(id, text, WhenFull::Block)
    }

    /// After [`Fault::Paused`] the text is in the buffer, which remains to be flushed.
    #[inline]
    pub fn write_or(&mut self, id: StreamId, text: &str, when_full: WhenFull) -> Result<(), Fault> {
        match id {
            _ if self.is_outside_sandbox(id) => self.drop_output(id),
            Self::OUTPUT if self.on_first_risk.is_some() => self.write_unguarded(text, when_full),
            Self::OUTPUT => self.console.write_out(text, when_full),
            Self::ERROR => self.console.write_err(text),
            _ => self.change_output(id, |output| {
                output.push(text)?;
                if output.is_due(text) { output.flush(when_full) } else { Ok(()) }
            }),
        }
    }

    /// The first few writes go out at once, so that a short run needs no guard against signals.
    #[cold]
    fn write_unguarded(&mut self, text: &str, when_full: WhenFull) -> Result<(), Fault> {
        const MOST: u8 = 16;
        self.unguarded_writes += 1;
        if self.unguarded_writes == MOST {
            self.note_risk();
        }
        self.console.write_out(text, when_full)?;
        // A failure is remembered by the stream, and a full pipe is tried again at the next poll.
        let _ = self.console.flush_out(WhenFull::Pause);
        Ok(())
    }

    pub fn write_byte(&mut self, id: StreamId, byte: u8) -> Result<(), Fault> {
        if self.is_outside_sandbox(id) {
            return self.drop_output(id);
        }
        self.note_risk();
        let is_due = self.change_output(id, |output| {
            output.push_byte(byte);
            Ok(output.is_due(if byte == b'\n' { "\n" } else { "" }))
        })?;
        if is_due { self.flush_or(id, WhenFull::Pause) } else { Ok(()) }
    }

    /// Changes an output stream, keeping count of the memory that it holds.
    fn change_output<T>(
        &mut self,
        id: StreamId,
        change: impl FnOnce(&mut Output) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let output = self.output_mut(id)?;
        let before = output.bytes();
        let outcome = change(output);
        let after = output.bytes();
        if id > Self::ERROR {
            self.held = self.held - before + after;
        }
        outcome
    }

    pub fn flush(&mut self, id: StreamId) -> Result<(), Fault> {
        self.flush_or(id, WhenFull::Block)
    }

    pub fn flush_or(&mut self, id: StreamId, when_full: WhenFull) -> Result<(), Fault> {
        match id {
            _ if self.is_outside_sandbox(id) => Ok(()),
            Self::OUTPUT => self.console.flush_out(when_full),
            _ => self.output_mut(id)?.flush(when_full),
        }
    }

    /// Writes out what can be written without delay, before a wait in which a signal may end the process.
    pub fn secure_output(&mut self) {
        let opened = self.opened.values_mut().filter_map(|stream| match stream {
            Stream::Output(output) => Some(output),
            Stream::Input(_) => None,
        });
        for output in opened.chain([&mut self.console.out]) {
            output.unreported = output.flush(WhenFull::Pause).err().filter(|fault| matches!(fault, Fault::Write(_)));
        }
    }

    /// Flushes every stream, and reports the first that fails, or that standard output has failed before.
    pub fn flush_all(&mut self) -> Result<(), Fault> {
        self.console.erase_status();
        let mut outcome = self.console.flush_out(WhenFull::Block);
        for stream in self.opened.values_mut() {
            if let Stream::Output(output) = stream {
                outcome = outcome.and(output.flush(WhenFull::Block));
            }
        }
        outcome?;
        match self.console.out.lost {
            None => Ok(()),
            Some(io::ErrorKind::BrokenPipe) => Err(Fault::Abandoned),
            Some(kind) => Err(Fault::Write(kind.into())),
        }
    }

    /// From now on keeps standard output and standard error in memory, for [`take_text`](Self::take_text).
    pub fn capture_standard_output(&mut self) -> Result<(), Fault> {
        self.console.flush_out(WhenFull::Block)?;
        (self.console.out.sink, self.console.err.sink) = (Sink::Memory, Sink::Memory);
        self.console.terminals = [false; 3];
        Ok(())
    }

    /// Takes what has been written to a stream that is kept in memory.
    pub fn take_text(&mut self, id: StreamId) -> Result<String, Fault> {
        self.change_output(id, |output| Ok(output.settings.encoding.text(output.take())))
    }

    /// The memory held by streams.
    pub fn bytes(&self) -> usize {
        self.held + self.console.out.bytes() + self.console.err.bytes()
    }

    pub fn current_input(&self) -> StreamId {
        self.roles.current_input
    }

    pub fn current_output(&self) -> StreamId {
        self.roles.current_output
    }

    /// The stream that `user_input`, `user_output` or `user_error` names, given the standard one that it starts as.
    pub fn user(&self, standard: StreamId) -> StreamId {
        self.roles.user.get(standard.0 as usize).copied().unwrap_or(standard)
    }

    /// The stream must be open for input.
    pub fn set_input(&mut self, id: StreamId) {
        self.roles.current_input = id;
    }

    /// The stream must be open for output.
    pub fn set_output(&mut self, id: StreamId) {
        self.roles.current_output = id;
    }

    pub fn named(&self, alias: &str) -> Option<StreamId> {
        match USER_ALIASES.iter().position(|name| *name == alias) {
            Some(index) => Some(self.roles.user[index]),
            None if alias == "current_input" => Some(self.roles.current_input),
            None if alias == "current_output" => Some(self.roles.current_output),
            None => self.aliases.get(alias).copied(),
        }
    }

    /// Gives a stream an alias, taking it from any other stream.
    pub fn set_alias(&mut self, alias: &str, id: StreamId) {
        match USER_ALIASES.iter().position(|name| *name == alias) {
            Some(index) => self.roles.user[index] = id,
            None => drop(self.aliases.insert(alias.to_owned(), id)),
        }
    }

    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = &str> {
        let others = self.aliases.iter().map(|(alias, named)| (alias.as_str(), *named));
        USER_ALIASES.into_iter().zip(self.roles.user).chain(others).filter(move |pair| pair.1 == id).map(|pair| pair.0)
    }
}
