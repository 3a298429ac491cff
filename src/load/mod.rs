//! Loading programs: finding files, reading their clauses into the database, and the embedded libraries.
//!
//! Whatever has to run Prolog (directives, conditions, expansion) is handed to `prelude/system/load/consult.pl`.

pub mod check;
mod context;
mod help;
mod locate;
mod modules;
pub mod prelude;
mod reading;
pub mod reference;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use indexmap::IndexMap;

use crate::atom::{Atom, Marks, known};
use crate::db::Definition;
use crate::db::code::PredId;
use crate::diagnostics::Reports;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::source::{self, SourceId, Span};
use crate::term::{Cell, Stored};
use locate::{Located, locate};

/// A machine with every builtin, and the embedded libraries to draw on.
pub fn new_machine() -> Machine {
    let own = [BUILTINS, context::BUILTINS, help::BUILTINS, modules::BUILTINS, reading::BUILTINS].into_iter().flatten();
    let explaining = crate::explain::TABLES.iter().copied().flatten();
    Machine::new(
        crate::builtins::all().chain(explaining).chain(own),
        prelude::AUTOLOADER,
        crate::builtins::clpfd::HOOKS,
    )
}

/// A file, or named text, that has been loaded.
pub struct LoadedFile {
    /// Its own text first, then those that it includes.
    pub sources: Vec<SourceId>,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// The module that it was loaded into.
    pub context: Atom,
    pub modified: Option<SystemTime>,
    pub loaded: SystemTime,
}

/// A place in a text that is being read.
struct Reading {
    source: SourceId,
    text: Rc<str>,
    offset: usize,
}

/// One load in progress.
struct Load {
    /// Its index among the loaded files.
    file: usize,
    /// The file itself, then the files being included.
    readings: Vec<Reading>,
    outer_module: Atom,
    outer_place: Option<(SourceId, Span)>,
    conditions: Vec<reading::Condition>,
    /// The predicate of the previous clause.
    last_pred: Option<PredId>,
    is_at_start: bool,
    syntax_errors: usize,
    initialization: Vec<(Stored, Option<(SourceId, Span)>)>,
}

#[derive(Default)]
pub struct Loading {
    pub files: IndexMap<PathBuf, LoadedFile>,
    /// The goal of `initialization(Goal, main)`.
    pub main: Option<Stored>,
    loads: Vec<Load>,
    libraries: Vec<(&'static str, Atom)>,
    /// The places of initialization goals that are about to run.
    places: Vec<Option<(SourceId, Span)>>,
    allows_singletons: bool,
    allows_scattered_clauses: bool,
}

impl Extension for Loading {
    fn mark_atoms(&self, marks: &mut Marks) {
        let goals = self.loads.iter().flat_map(|load| &load.initialization).map(|(goal, _)| goal);
        goals.chain(&self.main).for_each(|goal| goal.mark_atoms(marks));
    }
}

/// Loads that nest deeper than this can only be going round in a circle.
const NESTED_LOADS: usize = 200;

const BUILTINS: &[Builtin] = &[
    Builtin::new("$locate(+Spec, -Found)", "Found is library(Module), with the library loaded, or file(Path).", |m| {
        let found = match locate_argument(m, m.arg(0))? {
            Located::Library(library) => ("library", Cell::atom(prelude::load(m, library)?)),
            Located::File(path) => ("file", m.heap.make(&*path.to_string_lossy())),
        };
        let found = m.heap.new_named(found.0, &[found.1]);
        m.unify(m.arg(1), found)
    }),
    Builtin::new("$is_library(+Name)", "There is an embedded library of this name.", |m| {
        Ok(prelude::find(&locate::path_text(&m.heap, m.arg(0))?).is_some())
    }),
    Builtin::new(
        "$loaded(?Path, -Module, -Context, -State)",
        "A file was loaded, and is `loading`, `changed` or `current`.",
        |m| {
            let wanted = m.heap.atom_name(m.arg(0)).map(PathBuf::from);
            let loading = m.state::<Loading>();
            let files = wanted.map_or(0..loading.files.len(), |path| {
                loading.files.get_index_of(&path).map_or(0..0, |index| index..index + 1)
            });
            m.each(files, |m, index| {
                let has_changed_part = has_changed_part(m, index);
                let loading = m.state::<Loading>();
                let Some((path, file)) = loading.files.get_index(index) else { return Ok(false) };
                let state = match modified(path) {
                    _ if loading.loads.iter().any(|load| load.file == index) => "loading",
                    Some(time) if Some(time) != file.modified => "changed",
                    _ if has_changed_part => "changed",
                    _ => "current",
                };
                let (path, module, context) =
                    (path.to_string_lossy().into_owned(), file.module.unwrap_or(known::NIL), file.context);
                let [name, declared, into, now] = m.args();
                Ok(m.unify(name, &*path)?
                    && m.unify(declared, module)?
                    && m.unify(into, context)?
                    && m.unify(now, state)?)
            })
        },
    ),
    Builtin::new("$begin_load(+Source, +Module)", "Starts to load file(Path) or text(Name, Text) into Module.", |m| {
        let module = m.heap.atom(m.arg(1))?;
        let (key, source) = if let Some([name, text]) = m.heap.args_named(m.arg(0), "text") {
            let (name, text) = (m.heap.text(name)?, m.heap.text(text)?);
            let text = source::decode(text.as_bytes()).map_or_else(|_| Rc::from(&*text), Rc::from);
            (PathBuf::from(&*name), m.sources.add(&name, None, text))
        } else {
            let [path] = m.heap.args_named(m.arg(0), "file").ok_or_else(|| m.heap.expected("source", m.arg(0)))?;
            let path = PathBuf::from(&*m.heap.text(path)?);
            (path.clone(), read_source(m, path)?)
        };
        begin_load(m, key, source, module).map(|()| true)
    }),
    Builtin::new(
        "$end_load(-Goals)",
        "Ends the innermost load. Goals are its initialization goals, as Place-Goal.",
        |m| {
            let Some(load) = m.state::<Loading>().loads.pop() else { return Ok(false) };
            (m.source_module, m.state::<Reports>().loading) = (load.outer_module, load.outer_place);
            let mut goals = Vec::new();
            for (goal, place) in load.initialization.into_iter().chain([(m.heap.store(Cell::TRUE), load.outer_place)]) {
                let places = &mut m.state::<Loading>().places;
                places.push(place);
                let pair = [Cell::small(places.len() as i64 - 1), m.load(&goal)];
                goals.push(m.heap.new_compound(known::MINUS, &pair));
            }
            let goals = m.heap.new_list(goals);
            m.unify(m.arg(0), goals)
        },
    ),
    Builtin::new("$at_place(+Place)", "Says which directive messages are about.", |m| {
        let place = m.heap.natural(m.arg(0))?;
        m.state::<Reports>().loading = m.state::<Loading>().places.get(place).copied().flatten();
        Ok(true)
    }),
    Builtin::new("initialization(:Goal)", "Runs Goal when the file has been loaded.", |m| {
        initialization(m, "after_load")
    }),
    Builtin::new(
        "initialization(:Goal, +When)",
        "When is now, after_load, or main: run as the script, then halt.",
        |m| initialization(m, &m.heap.atoms.text(m.heap.atom(m.arg(1))?).clone()),
    ),
    Builtin::new("unload_file(+File)", "Removes the clauses that File defined.", |m| {
        if let Ok(Located::File(path)) = locate_argument(m, m.arg(0)) {
            unload(m, &path);
        }
        Ok(true)
    }),
    Builtin::new(
        "style_check(+Change)",
        "+singleton or -singleton, +discontiguous or -discontiguous: turns a warning on or off.",
        |m| {
            for change in if m.arg(0).is_cons() { m.heap.list(m.arg(0))? } else { vec![m.arg(0)] } {
                let change = m.heap.compound(change)?;
                let allows = change.name == known::MINUS;
                match m.heap.args(change).first().and_then(|&style| m.heap.atom_name(style)) {
                    _ if !allows && change.name != known::PLUS => {}
                    Some("singleton") => m.state::<Loading>().allows_singletons = allows,
                    Some("discontiguous") => m.state::<Loading>().allows_scattered_clauses = allows,
                    _ => {}
                }
            }
            Ok(true)
        },
    ),
];

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Whether a file that the loaded file at `index` includes has changed since.
fn has_changed_part(m: &mut Machine, index: usize) -> bool {
    let Some((_, file)) = m.state::<Loading>().files.get_index(index) else { return false };
    let (sources, loaded) = (file.sources.clone(), file.loaded);
    sources
        .iter()
        .skip(1)
        .filter_map(|&source| modified(m.sources.get(source).path.as_deref()?))
        .any(|time| time > loaded)
}

fn locate_argument(m: &mut Machine, spec: Cell) -> Result<Located> {
    let loading = m.state::<Reports>().loading.and_then(|(source, _)| m.sources.get(source).path.as_deref());
    locate(&m.heap, spec, loading)
}

/// Reads a file. Messages call it by its path from the working folder.
fn read_source(m: &mut Machine, path: PathBuf) -> Result<SourceId> {
    let folder = std::env::current_dir().unwrap_or_default();
    let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
    let text = source::read(&path)
        .map_err(|error| Error::permission("load", "source_sink", name.clone()).with_message(error.to_string()))?;
    Ok(m.sources.add(&name, Some(path), text.into()))
}

fn reading_of(m: &Machine, source: SourceId) -> Reading {
    let text = m.sources.get(source).text.clone();
    let offset = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    Reading { source, text, offset }
}

fn begin_load(m: &mut Machine, key: PathBuf, source: SourceId, module: Atom) -> Result<()> {
    crate::builtins::system::files::refuse_in_sandbox(m, Cell::atom(module))?;
    if m.state::<Loading>().loads.len() == NESTED_LOADS {
        return Err(Error::resource("nested_loads"));
    }
    unload(m, &key);
    m.db.module(&mut m.heap.atoms, module);
    let file = LoadedFile {
        sources: vec![source],
        module: None,
        context: module,
        modified: modified(&key),
        loaded: SystemTime::now(),
    };
    let load = Load {
        file: m.state::<Loading>().files.insert_full(key, file).0,
        readings: vec![reading_of(m, source)],
        outer_module: std::mem::replace(&mut m.source_module, module),
        outer_place: m.state::<Reports>().loading,
        conditions: Vec::new(),
        last_pred: None,
        is_at_start: true,
        syntax_errors: 0,
        initialization: Vec::new(),
    };
    m.state::<Loading>().loads.push(load);
    Ok(())
}

/// Forgets the loads that a halt has left unfinished.
pub fn abandon_loads(m: &mut Machine) {
    if let Some(load) = std::mem::take(&mut m.state::<Loading>().loads).first() {
        (m.source_module, m.state::<Reports>().loading) = (load.outer_module, load.outer_place);
    }
}

/// Removes the clauses that an earlier load of a file added.
fn unload(m: &mut Machine, key: &Path) {
    let Some(sources) = m.state::<Loading>().files.get(key).map(|file| file.sources.clone()) else { return };
    m.state::<Reports>().skipped.retain(|skipped| !sources.contains(&skipped.2));
    let defined =
        m.db.preds().filter(|(_, pred)| pred.file.is_some() && (pred.multifile || !m.db.is_library(pred.module)));
    for id in defined.map(|(id, _)| id).collect::<Vec<_>>() {
        m.erase_clauses(id, |source| source.origin.is_some_and(|origin| sources.contains(&origin.source)));
        let pred = m.db.pred(id);
        if pred.file == sources.first().copied() && pred.clauses.count() == 0 && !pred.dynamic && !pred.multifile {
            let pred = m.db.pred_mut(id);
            (pred.definition, pred.file, pred.wrapper) = (Definition::None, None, None);
        }
    }
}

fn initialization(m: &mut Machine, when: &str) -> Result<bool> {
    let goal = m.heap.qualify(m.context_module(), m.heap.bound(m.arg(0))?);
    let (stored, place) = (m.store(goal), m.state::<Reports>().loading);
    let loading = m.state::<Loading>();
    match (when, loading.loads.last_mut()) {
        ("main", _) => loading.main = Some(stored),
        ("after_load" | "program", Some(load)) => load.initialization.push((stored, place)),
        ("after_load" | "program" | "now", _) => return m.run_instead("$run_directive", &[goal]),
        ("restore" | "restore_state" | "prepare_state", _) => {}
        _ => return Err(Error::domain("initialization_type", m.arg(1))),
    }
    Ok(true)
}
