//! What can go wrong on a stream.

use std::io;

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
    #[error("the stream cannot be repositioned")]
    CannotSeek,
    #[error("a goal that is being explained may not touch the outside world")]
    Sandboxed,
    /// Whoever read the program's standard output has left.
    #[error("standard output is closed")]
    Abandoned,
    /// Not a failure: a read is waiting or long, and nothing is lost. Look for interrupts, then call again.
    #[error("the read was interrupted")]
    Paused,
    #[error("{}", cause(.0))]
    Read(io::Error),
    #[error("{}", cause(.0))]
    Write(io::Error),
}

/// The system's words for an error, without Rust's "(os error 2)".
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
