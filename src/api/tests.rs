//! Explaining a goal never touches the world: every predicate is called under `why/1` on a host that notes each touch.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;

use super::{Machine, Term};
use crate::host::{
    Access, Change, Device, Ending, Files, Host, Identity, Launch, Memory, Mode, Pipes, Process, Standard, Status,
    Usage,
};

#[derive(Clone, Default)]
struct Touches(Rc<RefCell<Vec<String>>>);

impl Touches {
    fn note(&self, touch: String) {
        self.0.borrow_mut().push(touch);
    }

    fn refuse<T>(&self, touch: String) -> io::Result<T> {
        self.note(touch);
        Err(io::ErrorKind::Unsupported.into())
    }

    fn take(&self) -> Vec<String> {
        self.0.take()
    }
}

/// Its files and its clock can be read. Anything else is noted, and not done.
struct Watched {
    inner: Memory,
    touches: Touches,
}

/// A terminal, or a file that is open for writing.
struct WatchedDevice {
    name: String,
    is_terminal: bool,
    touches: Touches,
}

impl Watched {
    fn device(&self, name: String, is_terminal: bool) -> Box<dyn Device> {
        Box::new(WatchedDevice { name, is_terminal, touches: self.touches.clone() })
    }
}

impl Read for WatchedDevice {
    fn read(&mut self, _room: &mut [u8]) -> io::Result<usize> {
        self.touches.note(format!("reads {}", self.name));
        Ok(0)
    }
}

impl Device for WatchedDevice {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !bytes.is_empty() {
            self.touches.note(format!("writes {:?} to {}", String::from_utf8_lossy(bytes), self.name));
        }
        Ok(())
    }

    fn can_seek(&self) -> bool {
        !self.is_terminal
    }

    fn seek(&mut self, target: io::SeekFrom) -> io::Result<u64> {
        if target != io::SeekFrom::Current(0) {
            self.touches.note(format!("moves in {}", self.name));
        }
        Ok(0)
    }

    fn set_length(&mut self, _length: u64) -> io::Result<()> {
        self.touches.refuse(format!("truncates {}", self.name))
    }

    fn is_terminal(&self) -> bool {
        self.is_terminal
    }
}

impl Host for Watched {
    fn files(&self) -> &dyn Files {
        self
    }

    fn standard(&self, _which: Standard) -> Box<dyn Device> {
        self.device("the terminal".to_owned(), true)
    }

    fn variable(&self, name: &str) -> Option<String> {
        (name == "PATH").then(|| "/".to_owned())
    }

    fn identity(&self) -> Identity {
        self.inner.identity()
    }

    fn now(&self) -> SystemTime {
        self.inner.now()
    }

    fn uptime(&self) -> Duration {
        self.inner.uptime()
    }

    fn usage(&self) -> Usage {
        self.inner.usage()
    }

    fn time_zone(&self, name: Option<&str>) -> Option<TimeZone> {
        self.inner.time_zone(name)
    }

    fn sleep(&self, at_least: Duration, at_most: Duration) {
        self.touches.note("sleeps".to_owned());
        self.inner.sleep(at_least, at_most);
    }

    fn start(&self, launch: Launch) -> io::Result<(Process, Pipes)> {
        self.touches.refuse(format!("starts {}", launch.program))
    }

    fn ending(&self, _process: &mut Process) -> io::Result<Option<Ending>> {
        self.touches.refuse("waits for a process".to_owned())
    }

    fn send_signal(&self, _pid: i32, signal: &str) -> io::Result<()> {
        self.touches.refuse(format!("sends {signal}"))
    }

    fn read_key(&self) -> io::Result<Option<char>> {
        self.touches.refuse("reads a key".to_owned())
    }
}

impl Files for Watched {
    fn status(&self, path: &Path) -> io::Result<Status> {
        self.inner.files().status(path)
    }

    fn may_access(&self, path: &Path, how: Access) -> bool {
        self.inner.files().may_access(path, how)
    }

    fn link(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        self.inner.files().link(path)
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        self.inner.files().resolved(path)
    }

    fn normalised(&self, path: &Path) -> PathBuf {
        self.inner.files().normalised(path)
    }

    fn is_same(&self, first: &Path, second: &Path) -> bool {
        self.inner.files().is_same(first, second)
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.inner.files().working_folder()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.inner.files().names_in(folder)
    }

    fn open(&self, path: &Path, mode: Mode, permissions: u32) -> io::Result<Box<dyn Device>> {
        if mode == Mode::Read {
            return self.inner.files().open(path, mode, permissions);
        }
        self.touches.note(format!("opens {} to write", path.display()));
        Ok(self.device(path.display().to_string(), false))
    }

    fn change(&self, path: &Path, _change: Change) -> io::Result<()> {
        self.touches.refuse(format!("changes {}", path.display()))
    }

    fn create_temporary(&self, folder: &Path, _prefix: &str, _suffix: &str) -> io::Result<PathBuf> {
        self.touches.refuse(format!("creates a file in {}", folder.display()))
    }
}

/// A machine that has loaded `every_effect.pl`, with the files that it names.
fn watched_machine() -> (Machine, Touches) {
    let (inner, touches) = (Memory::new(|| Duration::from_secs(1 << 30)), Touches::default());
    for folder in ["folder", "empty"] {
        inner.files().change(Path::new(folder), Change::MakeFolder).unwrap();
    }
    for (file, text) in [("notes", "a.\n"), ("folder/inner", ""), ("tool", ""), ("loud.pl", ":- writeln(loaded).\n")] {
        inner.files().open(Path::new(file), Mode::Write, 0o755).unwrap().write(text.as_bytes()).unwrap();
    }
    let mut machine = Machine::on_host(Rc::new(Watched { inner, touches: touches.clone() }), 64 << 20);
    let program = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/explain/every_effect.pl");
    assert!(machine.consult_text("every_effect.pl", &std::fs::read_to_string(program).unwrap()).unwrap().is_empty());
    touches.take();
    (machine, touches)
}

/// The values of `Goal` in the answers to a query.
fn goals(machine: &mut Machine, query: &str) -> Vec<Term> {
    machine.query(query).unwrap().map(|answer| answer.unwrap().get("Goal").unwrap()).collect()
}

fn run(machine: &mut Machine, query: &str, goal: &Term) {
    let answer = machine.query_with(query, [("Goal", goal.clone())]).unwrap().next();
    assert!(matches!(answer, Some(Ok(_))), "{query} gives {answer:?} for {goal}");
}

fn assert_untouched_by_explaining(query: &str, at_least: usize) {
    let (mut machine, touches) = watched_machine();
    let (goals, mut faults) = (goals(&mut machine, query), Vec::new());
    assert!(goals.len() >= at_least, "only {} goals were found", goals.len());
    for goal in &goals {
        run(&mut machine, "explained(Goal)", goal);
        faults.extend(touches.take().iter().map(|touch| format!("{goal} {touch}")));
    }
    run(&mut machine, "Goal", &Term::atom("finish"));
    drop(machine);
    faults.extend(touches.take().iter().map(|touch| format!("the end of the run {touch}")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_documented_predicate_touches_the_host_while_it_is_explained() {
    assert_untouched_by_explaining("plausible_call(Goal)", 1500);
}

#[test]
fn no_effect_touches_the_host_while_it_is_explained() {
    assert_untouched_by_explaining("effect(Goal)", 40);
}

#[test]
fn each_effect_touches_the_host_when_it_is_run() {
    let is_unnoticed = |goal: &Term| {
        let (mut machine, touches) = watched_machine();
        run(&mut machine, "ignore(catch(Goal, _, true)), finish", goal);
        touches.take().is_empty()
    };
    let unnoticed: Vec<Term> =
        goals(&mut watched_machine().0, "effect(Goal)").into_iter().filter(is_unnoticed).collect();
    assert!(unnoticed.is_empty(), "{unnoticed:?}");
}
