//! Starting other programs, and learning how they ended.

use std::io;
use std::process::{Child, Command, Stdio};

use super::devices::OpenFile;
use super::platform::{self, native};
use crate::host::{Connection, Ending, Launch, Pipes};

pub struct Process(Child);

impl Launch {
    pub(super) fn start(self) -> io::Result<(Process, Pipes)> {
        let mut command = Command::new(native(&self.program));
        command.args(self.arguments.iter().map(|argument| native(argument)));
        if let Some(folder) = &self.folder {
            command.current_dir(native(folder));
        }
        if self.is_bare {
            command.env_clear();
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(native(name), native(value)),
                None => command.env_remove(native(name)),
            };
        }
        if self.is_detached {
            platform::detach(&mut command);
        }
        let (mut pipes, mut output_pipe) = (Pipes::default(), None);
        for (number, connection) in self.connections.into_iter().enumerate() {
            let end = match connection {
                Connection::Inherited => Stdio::inherit(),
                Connection::Null => Stdio::null(),
                Connection::Shared(file) => file.into(),
                Connection::OutputPipe => output_pipe.take().map_or_else(Stdio::inherit, Stdio::from),
                Connection::Pipe => {
                    let (reader, writer) = platform::pipe()?;
                    let (file, theirs) = if number == 0 { (writer, reader) } else { (reader, writer) };
                    pipes[number] = Some(Box::new(OpenFile { file, is_regular: false }));
                    output_pipe = (number == 1).then(|| theirs.try_clone()).transpose()?;
                    theirs.into()
                }
            };
            [Command::stdin::<Stdio>, Command::stdout, Command::stderr][number](&mut command, end);
        }
        let mut process = Process(command.spawn()?);
        if let Some(priority) = self.priority {
            platform::set_priority(process.id(), priority).inspect_err(|_| process.kill())?;
        }
        Ok((process, pipes))
    }
}

impl Process {
    pub fn id(&self) -> i32 {
        self.0.id().cast_signed()
    }

    /// How it ended, if it has.
    pub(super) fn ending(&mut self) -> io::Result<Option<Ending>> {
        let status = self.0.try_wait()?;
        Ok(status.map(|status| status.code().map_or(Ending::Killed(platform::ending_signal(status)), Ending::Exit)))
    }

    /// Waits for it to end, however that goes.
    pub fn wait(&mut self) {
        let _ = self.0.wait();
    }

    pub fn kill(&mut self) {
        if self.0.kill().is_ok() {
            self.wait();
        }
    }
}
