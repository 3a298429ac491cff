//! What can go wrong on a stream, and the Prolog error for each.

use std::io;

use crate::error::{Datum, Error};
use crate::host::Obstacle;

/// What a shell reports for a program that a closed pipe has ended.
const BROKEN_PIPE_STATUS: i32 = 141;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the stream is closed")]
    Closed,
    #[error("the stream is not open for reading")]
    NotInput,
    #[error("the stream is not open for writing")]
    NotOutput,
    #[error("the end of the stream has already been read")]
    PastEnd,
    #[error("the stream's encoding cannot represent `{0}`")]
    Unrepresentable(char),
    #[error("it has no such position, or is not a file")]
    CannotSeek,
    #[error("{}", Obstacle::Sandbox)]
    Sandboxed,
    /// Not a failure: the query pauses until its owner has more input.
    #[error("{}", Obstacle::NoInputYet)]
    NeedsInput,
    /// Whoever read the program's standard output has left.
    #[error("standard output is closed")]
    Abandoned,
    /// Not a failure: a read or a write is waiting or long, and nothing is lost. Look for interrupts, then call again.
    #[error("the read was interrupted")]
    Paused,
    #[error("nothing could be read within the stream's timeout")]
    ReadTimeout,
    #[error("nothing could be written within the stream's timeout")]
    WriteTimeout,
    #[error("{}", cause(.0))]
    Read(io::Error),
    #[error("{}", cause(.0))]
    Write(io::Error),
}

impl Fault {
    /// The Prolog error for this fault on `stream`.
    #[cold]
    pub fn on(self, stream: impl Into<Datum>) -> Error {
        let (stream, message) = (stream.into(), self.to_string());
        match self {
            Self::Abandoned => return Error::halt(BROKEN_PIPE_STATUS),
            Self::Closed => Error::existence("stream", stream),
            Self::NotInput => Error::permission("input", "stream", stream),
            Self::NotOutput => Error::permission("output", "stream", stream),
            Self::PastEnd => Error::permission("input", "past_end_of_stream", stream),
            Self::CannotSeek => Error::permission("reposition", "stream", stream),
            // The program must not catch it and carry on as if the world had answered.
            Self::Sandboxed => return Error::aborted(),
            Self::Read(error) | Self::Write(error) if Obstacle::of(&error).is_some() => return Error::aborted(),
            Self::NeedsInput => return Error::needs_input(),
            Self::ReadTimeout => Error::compound("timeout_error", ["read".into(), stream]),
            Self::WriteTimeout => Error::compound("timeout_error", ["write".into(), stream]),
            Self::Paused | Self::Read(_) => Error::compound("io_error", ["read".into(), stream]),
            Self::Unrepresentable(_) | Self::Write(_) => Error::compound("io_error", ["write".into(), stream]),
        }
        .with_message(message)
    }
}

/// For callers that use the standard streams.
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let stream = if matches!(fault, Fault::Read(_)) { "user_input" } else { "user_output" };
        fault.on(stream)
    }
}

/// The system's words for an error, without Rust's "(os error 2)".
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
