//! How another program is to be started, and how it ended.

use std::fs::File;

use super::Device;

/// Where a standard stream of a child leads.
#[derive(Default)]
pub enum Connection {
    #[default]
    Inherited,
    Null,
    Pipe,
    /// For standard error: the pipe of standard output.
    OutputPipe,
    Shared(File),
}

#[derive(Default)]
pub struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
    pub folder: Option<String>,
    /// Whether the environment starts empty.
    pub is_bare: bool,
    /// Variables to set or to remove.
    pub environment: Vec<(String, Option<String>)>,
    pub connections: [Connection; 3],
    pub is_detached: bool,
    pub priority: Option<i32>,
}

/// Our ends of the pipes to a child's standard input, output and error.
pub type Pipes = [Option<Box<dyn Device>>; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    Killed(i32),
}
