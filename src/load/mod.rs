//! Loading programs: finding files, reading their clauses into the database, and the embedded libraries.
//!
//! Whatever has to run Prolog (directives, conditions, expansion) is handed to `prelude/system/load/consult.pl`.

pub mod check;
mod context;
mod deferred;
mod locate;
mod messages;
mod modules;
mod path;
pub mod prelude;
mod reading;
mod replace;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use indexmap::IndexMap;

use crate::atom::{Atom, Marks, known};
use crate::builtins::flags::{flag_is, set_flag};
use crate::builtins::io::stream::input_stream;
use crate::db::code::PredId;
use crate::diagnostics::Reports;
use crate::engine::{Builtin, Extension, Machine, Outcome};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::source::{self, SourceId, Span};
use crate::stream::StreamId;
use crate::term::{Cell, Stored};
use locate::{Located, locate};

pub use path::path_text;

/// A machine with every builtin up to here and those of `more`, and the embedded libraries to draw on.
pub fn new_machine(host: Rc<dyn Host>, more: &'static [Builtin]) -> Machine {
    let own = [BUILTINS, check::BUILTINS, context::BUILTINS, messages::BUILTINS, modules::BUILTINS, reading::BUILTINS]
        .into_iter()
        .flatten();
    let explaining = crate::explain::TABLES.iter().copied().flatten();
    Machine::new(
        host,
        crate::builtins::all().chain(explaining).chain(crate::profile::BUILTINS).chain(own).chain(more),
        prelude::AUTOLOADER,
        crate::builtins::clpfd::HOOKS,
    )
}

/// A file, or named text, that has been loaded.
#[derive(Clone)]
pub struct LoadedFile {
    /// Its own text first, then those that it includes.
    pub sources: Vec<SourceId>,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// Where it does so.
    header: Option<(SourceId, Span)>,
    /// The module that it was loaded into.
    pub context: Atom,
    pub modified: Option<SystemTime>,
    pub loaded: SystemTime,
    /// Its load ran to the end. One that was stopped is done again when the file is next asked for.
    is_whole: bool,
}

/// A place in a text that is being read.
#[derive(Clone)]
struct Reading {
    source: SourceId,
    text: Rc<str>,
    offset: usize,
}

/// One load in progress.
#[derive(Clone)]
struct Load {
    /// Its index among the loaded files.
    file: usize,
    /// The file itself, then the files being included.
    readings: Vec<Reading>,
    outer_module: Atom,
    outer_place: Option<(SourceId, Span)>,
    /// The style and the flag `optimise` from before, which come back at the end unless the caller said otherwise.
    outer_settings: Option<(Style, bool)>,
    /// The terminal that more clauses are read from, and how many lines it has given.
    terminal: Option<(StreamId, usize)>,
    /// The name that the caller has chosen for its module.
    module_name: Option<Atom>,
    must_be_module: bool,
    may_redefine_module: bool,
    gaps: Vec<replace::Gap>,
    /// The predicates that it has declared dynamic.
    dynamic: Vec<PredId>,
    conditions: Vec<reading::Condition>,
    /// The predicate of the previous clause.
    last_pred: Option<PredId>,
    is_at_start: bool,
    syntax_errors: usize,
    initialization: Vec<(Stored, Option<(SourceId, Span)>)>,
}

/// The warnings that `style_check/1` has turned off.
#[derive(Clone, Copy, Default)]
struct Style {
    allows_singletons: bool,
    allows_scattered_clauses: bool,
}

#[derive(Clone, Default)]
pub struct Loading {
    pub files: IndexMap<PathBuf, LoadedFile>,
    /// The goal of `initialization(Goal, main)`.
    pub main: Option<Stored>,
    loads: Vec<Load>,
    /// The places of initialization goals that are about to run.
    places: Vec<Option<(SourceId, Span)>>,
    style: Style,
}

impl Extension for Loading {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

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
            Located::File(path) => ("file", m.heap.make(&*crate::host::name_text(path))),
        };
        let found = m.heap.new_named(found.0, &[found.1]);
        m.unify(m.arg(1), found)
    }),
    Builtin::new("$is_library(+Name)", "There is an embedded library of this name.", |m| {
        Ok(prelude::find(&path_text(&m.heap, m.arg(0))?).is_some())
    }),
    Builtin::new("$is_plain_source(+Spec)", "Spec is an embedded library, or a file's name with no wildcard.", |m| {
        Ok(match m.heap.args_named(m.arg(0), "library") {
            Some([name]) => prelude::find(&path_text(&m.heap, name)?).is_some(),
            None => {
                m.heap.atom_name(m.arg(0)).is_some_and(|name| name != "user" && !name.contains(['*', '?', '[', '{']))
            }
        })
    }),
    Builtin::new(
        "$loaded(?Path, -Module, -Context, -State)",
        "A file was loaded, and is `loading`, `stopped`, `changed` or `current`.",
        |m| {
            let wanted = m.heap.atom_name(m.arg(0)).map(crate::host::native);
            let loading = m.state::<Loading>();
            let files = wanted.map_or(0..loading.files.len(), |path| {
                loading.files.get_index_of(&path).map_or(0..0, |index| index..index + 1)
            });
            m.each(files, |m, index| {
                let has_changed_part = has_changed_part(m, index);
                let (host, loading) = (Rc::clone(&m.host), m.state::<Loading>());
                let Some((path, file)) = loading.files.get_index(index) else { return Ok(false) };
                let state = match modified(&*host, path) {
                    _ if loading.loads.iter().any(|load| load.file == index) => "loading",
                    _ if !file.is_whole => "stopped",
                    Some(time) if Some(time) != file.modified => "changed",
                    _ if has_changed_part => "changed",
                    _ => "current",
                };
                let (path, module, context) =
                    (crate::host::name_text(path), file.module.unwrap_or(known::NIL), file.context);
                let [name, declared, into, now] = m.args();
                Ok(m.unify(name, &*path)?
                    && m.unify(declared, module)?
                    && m.unify(into, context)?
                    && m.unify(now, state)?)
            })
        },
    ),
    Builtin::new(
        "$begin_load(+Source, +Module, +Options)",
        "Starts to load file(Path), file(Path, Text), text(Name, Text) or terminal(Name, Stream) into Module.",
        |m| {
            let [wanted, module, options] = m.args();
            let (module, mut terminal) = (m.heap.atom(module)?, None);
            let (key, source) = if let Some([name, text]) = m.heap.args_named(wanted, "text") {
                let (name, text) = (m.heap.text(name)?, m.heap.text(text)?);
                let text = Rc::from(source::with_plain_newlines(text.trim_start_matches('\u{feff}').to_owned()));
                (PathBuf::from(&*name), m.sources.add(&name, None, text))
            } else if let Some([name, stream]) = m.heap.args_named(wanted, "terminal") {
                let name = m.heap.text(name)?;
                terminal = Some((input_stream(m, stream)?, 0));
                (PathBuf::from(&*name), m.sources.add(&name, None, "".into()))
            } else if let Some([path, text]) = m.heap.args_named(wanted, "file") {
                let (path, text) = (crate::host::native(&m.heap.text(path)?), m.heap.text(text)?);
                (path.clone(), m.sources.add(&shown_name(m, &path), Some(path), (*text).into()))
            } else {
                let [path] = m.heap.args_named(wanted, "file").ok_or_else(|| m.heap.expected("source", wanted))?;
                let path = crate::host::native(&m.heap.text(path)?);
                (path.clone(), read_source(m, path)?)
            };
            begin_load(m, key, source, module, options)?;
            current(m)?.terminal = terminal;
            Ok(true)
        },
    ),
    Builtin::new(
        "$initialization_goals(-Goals)",
        "The innermost load has read its last term. Goals are its initialization goals, as Place-Goal.",
        |m| {
            let load = current(m)?;
            let (waiting, outer_place) = (std::mem::take(&mut load.initialization), load.outer_place);
            let mut goals = Vec::new();
            for (goal, place) in waiting.into_iter().chain([(m.heap.store(Cell::TRUE), outer_place)]) {
                let places = &mut m.state::<Loading>().places;
                places.push(place);
                let pair = [Cell::small(places.len() as i64 - 1), m.load(&goal)];
                goals.push(m.heap.new_compound(known::MINUS, &pair));
            }
            let goals = m.heap.new_list(goals);
            m.unify(m.arg(0), goals)
        },
    ),
    Builtin::new("$end_load", "Ends the innermost load.", |m| end_load(m).map(|()| true)),
    Builtin::new("$set_whole(+Name, +IsWhole)", "Says whether a load has run to its end.", |m| {
        let (name, is_whole) = (PathBuf::from(&*m.heap.text(m.arg(0))?), m.arg(1) == Cell::TRUE);
        m.state::<Loading>().files.entry(name).and_modify(|file| file.is_whole = is_whole);
        Ok(true)
    }),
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
            replace::unload(m, &path);
        }
        Ok(true)
    }),
    Builtin::new(
        "style_check(+Change)",
        "+singleton or -singleton, +discontiguous or -discontiguous: turns a warning on or off, to the end of the file.",
        |m| {
            for change in if m.arg(0).is_cons() { m.heap.list(m.arg(0))? } else { vec![m.arg(0)] } {
                let change = m.heap.compound(change)?;
                let (loading, heap) = m.state_and_heap::<Loading>();
                let allows = match heap.args(change).first().and_then(|&style| heap.atom_name(style)) {
                    Some("singleton") => &mut loading.style.allows_singletons,
                    Some("discontiguous") => &mut loading.style.allows_scattered_clauses,
                    _ => continue,
                };
                match change.name {
                    known::PLUS | known::MINUS => *allows = change.name == known::MINUS,
                    _ if *allows => return Ok(false),
                    _ => {}
                }
            }
            Ok(true)
        },
    ),
];

fn current(m: &mut Machine) -> Result<&mut Load> {
    m.state::<Loading>().loads.last_mut().ok_or_else(|| Error::existence("load", "current"))
}

/// Offers the message for an error that nothing caught to `message_hook/3`, and says whether that took it.
pub fn is_taken_by_hook(m: &mut Machine, message: Cell) -> Result<bool> {
    if !messages::has_message_hook(m) {
        return Ok(false);
    }
    let goal = m.heap.new_named("$offer_error", &[message]);
    match m.once(goal) {
        Outcome::Halt(status) => Err(Error::halt(status)),
        outcome => Ok(matches!(outcome, Outcome::Answer { .. })),
    }
}

fn modified(host: &dyn Host, path: &Path) -> Option<SystemTime> {
    Some(host.files().status(path).ok()?.modified)
}

/// Whether a file that the loaded file at `index` includes has changed since.
fn has_changed_part(m: &mut Machine, index: usize) -> bool {
    let Some((_, file)) = m.state::<Loading>().files.get_index(index) else { return false };
    let (sources, loaded) = (file.sources.clone(), file.loaded);
    sources
        .iter()
        .skip(1)
        .filter_map(|&source| modified(&*m.host, m.sources.get(source).path.as_deref()?))
        .any(|time| time > loaded)
}

fn locate_argument(m: &mut Machine, spec: Cell) -> Result<Located> {
    let loading = m.state::<Reports>().loading.and_then(|(source, _)| m.sources.get(source).path.as_deref());
    locate(&*m.host, &m.heap, spec, loading)
}

/// Messages call a file by its path from the working folder.
pub fn shown_name(m: &Machine, path: &Path) -> String {
    let folder = m.host.files().working_folder().unwrap_or_default();
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned()
}

fn read_source(m: &mut Machine, path: PathBuf) -> Result<SourceId> {
    let name = shown_name(m, &path);
    let encoding = crate::builtins::io::properties::default_encoding(m);
    let text = source::read(m.host.files(), &path, encoding)
        .map_err(|error| Error::permission("load", "source_sink", name.clone()).with_message(error.to_string()))?;
    Ok(m.sources.add(&name, Some(path), text.into()))
}

fn reading_of(m: &Machine, source: SourceId) -> Reading {
    let text = m.sources.get(source).text.clone();
    let offset = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    Reading { source, text, offset }
}

fn begin_load(m: &mut Machine, key: PathBuf, source: SourceId, module: Atom, options: Cell) -> Result<()> {
    if m.sandbox_depth() > 0 {
        // The texts that a load replaces are freed for good.
        return Err(Error::aborted());
    } else if m.state::<Loading>().loads.len() == NESTED_LOADS {
        return Err(Error::resource("nested_loads"));
    }
    let options = m.heap.options(options)?;
    let option = |name: &str| options.iter().find(|option| option.0 == name).map(|option| option.1);
    let is = |name, default| option(name).map_or(Ok(default), |value| m.heap.boolean(value));
    let (must_be_module, is_scoped) = (is("must_be_module", false)?, is("scope_settings", true)?);
    let may_redefine_module = option("redefine_module") == Some(Cell::TRUE);
    let module_name = option("module").map(|name| m.heap.atom(name)).transpose()?;
    let settings = (m.state::<Loading>().style, flag_is(m, "optimise", "true"));
    option("optimise").map_or(Ok(()), |value| set_flag(m, "optimise", value, module))?;
    module_name.into_iter().for_each(|name| m.heap.atoms.pin(name));
    let gaps = replace::unload(m, &key);
    m.db.module(&mut m.heap.atoms, module);
    let file = LoadedFile {
        sources: vec![source],
        module: None,
        header: None,
        context: module,
        modified: modified(&*m.host, &key),
        loaded: m.host.now(),
        is_whole: false,
    };
    let load = Load {
        file: m.state::<Loading>().files.insert_full(key, file).0,
        readings: vec![reading_of(m, source)],
        outer_module: std::mem::replace(&mut m.source_module, module),
        outer_place: m.state::<Reports>().loading,
        outer_settings: is_scoped.then_some(settings),
        terminal: None,
        module_name,
        must_be_module,
        may_redefine_module,
        gaps,
        dynamic: Vec::new(),
        conditions: Vec::new(),
        last_pred: None,
        is_at_start: true,
        syntax_errors: 0,
        initialization: Vec::new(),
    };
    m.state::<Loading>().loads.push(load);
    Ok(())
}

fn end_load(m: &mut Machine) -> Result<()> {
    let Some(load) = m.state::<Loading>().loads.pop() else { return Ok(()) };
    (m.source_module, m.state::<Reports>().loading) = (load.outer_module, load.outer_place);
    let sources = m.state::<Loading>().files[load.file].sources.clone();
    replace::close_gaps(m, &load.gaps, &sources);
    let Some((style, optimises)) = load.outer_settings else { return Ok(()) };
    m.state::<Loading>().style = style;
    set_flag(m, "optimise", Cell::atom(if optimises { known::TRUE } else { known::FALSE }), known::USER)
}

/// Ends the loads that a halt has left unfinished.
pub fn abandon_loads(m: &mut Machine) {
    while !m.state::<Loading>().loads.is_empty() && end_load(m).is_ok() {}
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
