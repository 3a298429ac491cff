//! Reads the terms of the innermost load, and adds its clauses to the database.

use super::locate::Located;
use super::{Load, Loading, locate_argument, modules, read_source, reading_of};
use crate::atom::{Atom, known};
use crate::builtins::control::grammar::translate_rule;
use crate::builtins::database::declarations::define_here;
use crate::builtins::dicts::notation::expand_clause;
use crate::db::code::PredId;
use crate::db::{Definition, NewClause, Origin};
use crate::diagnostics::{Diagnostic, Reports, Severity, lint_clause, syntax_error};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::source::{SourceId, Span};
use crate::syntax::{Read, read_term, skipped_predicate};
use crate::term::Cell;

/// After this many syntax errors in one file, the rest are only counted.
const SYNTAX_ERRORS_SHOWN: usize = 50;

/// Predicates that any file may add to without declaring them multifile.
const HOOKS: [(&str, usize); 8] = [
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("portray", 1),
    ("message_hook", 3),
    ("file_search_path", 2),
    ("library_directory", 1),
];

/// The state of one `:- if`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Condition {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    Done,
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$next_step(-Step)",
        "Loads clauses up to the next if(Goal), expand(Term), run(Goal) or the end.",
        |m| {
            let step = next_step(m)?;
            m.unify(m.arg(0), step)
        },
    ),
    Builtin::new("$load_term(+Term, -Goal)", "Loads the result of an expansion. Goal is what is left to run.", |m| {
        let goal = load_term(m, m.arg(0))?.unwrap_or(Cell::TRUE);
        m.unify(m.arg(1), goal)
    }),
    Builtin::new("$take_branch", "The condition of the latest :- if or :- elif holds.", |m| {
        current(m)?.conditions.last_mut().into_iter().for_each(|condition| *condition = Condition::Taken);
        Ok(true)
    }),
];

fn current(m: &mut Machine) -> Result<&mut Load> {
    m.state::<Loading>().loads.last_mut().ok_or_else(|| Error::existence("load", "current"))
}

/// Whether the program or a library has clauses that rewrite what is loaded.
fn has_expansions(m: &Machine) -> bool {
    let modules = [m.source_module, known::USER, known::SYSTEM];
    let hooks = [known::TERM_EXPANSION, known::GOAL_EXPANSION]
        .into_iter()
        .flat_map(|name| [2, 4].map(|arity| Cell::functor(name, arity)));
    hooks
        .flat_map(|hook| modules.map(|module| m.db.find(module, hook)))
        .flatten()
        .any(|id| m.db.pred(m.db.home(id)).clauses.count() > 0)
}

fn next_step(m: &mut Machine) -> Result<Cell> {
    let (top, mut expands) = (m.heap.top(), has_expansions(m));
    for count in 1usize.. {
        m.heap.truncate(top);
        if count.is_multiple_of(4096) {
            m.poll()?;
        }
        let Some((source, read)) = read_next(m)? else { break };
        m.state::<Reports>().loading = Some((source, read.span));
        if let Some([directive]) = m.heap.args_of(read.term, known::NECK)
            && let Some(test) = follow_condition(m, directive)?
        {
            match test {
                Some(goal) => return Ok(step(m, "if", goal)),
                None => continue,
            }
        }
        if current(m)?.conditions.last().is_some_and(|&condition| condition != Condition::Taken) {
            continue;
        }
        // Goals that belong to no rule are an error, which only the lint can explain.
        let is_stray = !expands && m.heap.args_of::<2>(read.term, known::COMMA).is_some();
        if is_stray || !m.state::<Loading>().allows_singletons {
            let severity = if is_stray { Severity::Error } else { Severity::Warning };
            let mut found = lint_clause(&m.heap, &m.sources, source, &read).into_iter();
            found.try_for_each(|lint| m.report(Diagnostic { severity, ..lint }))?;
        }
        if is_stray {
            continue;
        }
        if expands {
            return Ok(step(m, "expand", read.term));
        }
        let term = if read.has_dots { expand_clause(m, read.term, m.source_module)? } else { read.term };
        if let Some(goal) = load_term(m, term)? {
            return Ok(m.heap.new_named("run", &[goal]));
        }
        let added = current(m)?.last_pred.map(|pred| m.db.pred(pred).name);
        expands = matches!(added, Some(known::TERM_EXPANSION | known::GOAL_EXPANSION));
    }
    if !std::mem::take(&mut current(m)?.conditions).is_empty() {
        report_here(m, Diagnostic::error("the file ends inside `:- if`").help("close it with `:- endif.`"))?;
    }
    let end = Cell::atom(known::END_OF_FILE);
    Ok(if expands { step(m, "end", end) } else { m.heap.make("end") })
}

fn step(m: &mut Machine, name: &str, term: Cell) -> Cell {
    let term = m.heap.qualify(m.source_module, term);
    m.heap.new_named(name, &[term])
}

fn report_here(m: &mut Machine, diagnostic: Diagnostic) -> Result<()> {
    let place = m.state::<Reports>().loading;
    m.report(Diagnostic { place, ..diagnostic })
}

/// The next term that reads without error, from the file or from what it includes.
fn read_next(m: &mut Machine) -> Result<Option<(SourceId, Read)>> {
    loop {
        let options = m.read_options(m.source_module);
        let load = current(m)?;
        let is_skipping = load.conditions.last().is_some_and(|&condition| condition != Condition::Taken);
        let Some(reading) = load.readings.last() else { return Ok(None) };
        let (source, text, offset) = (reading.source, reading.text.clone(), reading.offset);
        let result = read_term(&mut m.heap, &m.ops, &text, offset, &options);
        let readings = &mut current(m)?.readings;
        let innermost = readings.len() - 1;
        match result {
            Ok(Some(read)) if read.term != Cell::atom(known::END_OF_FILE) => {
                readings[innermost].offset = read.next;
                return Ok(Some((source, read)));
            }
            Ok(_) => drop(readings.pop()),
            Err(error) => {
                readings[innermost].offset = error.resume;
                if is_skipping {
                    continue;
                }
                let load = current(m)?;
                load.syntax_errors += 1;
                if load.syntax_errors > SYNTAX_ERRORS_SHOWN {
                    if load.syntax_errors == SYNTAX_ERRORS_SHOWN + 1 {
                        let name = &m.sources.get(source).name;
                        m.report(Diagnostic::error(format!("{name} has more syntax errors, which are not shown")))?;
                    }
                    continue;
                }
                let skipped = skipped_predicate(&text, &error).map(|(name, arity)| (name, arity, source, error.span));
                m.state::<Reports>().skipped.extend(skipped);
                m.report(syntax_error(&m.sources, source, &error))?;
            }
        }
    }
}

/// `None` if the directive is not about conditional compilation. Otherwise the goal to test, if there is one.
fn follow_condition(m: &mut Machine, directive: Cell) -> Result<Option<Option<Cell>>> {
    let Some(parts) = m.heap.as_callable(directive) else { return Ok(None) };
    let (name, goal) = (m.heap.atoms.text(parts.name).clone(), m.heap.args(parts).first().copied());
    let conditions = &mut current(m)?.conditions;
    let state = match (name.as_str(), parts.arity, conditions.last().copied()) {
        ("if", 1, outer) => *conditions.push_mut(if outer.is_none_or(|outer| outer == Condition::Taken) {
            Condition::Waiting
        } else {
            Condition::Done
        }),
        ("elif", 1, Some(state)) | ("else", 0, Some(state)) => {
            let untaken = if goal.is_some() { Condition::Waiting } else { Condition::Taken };
            conditions.pop();
            *conditions.push_mut(if state == Condition::Waiting { untaken } else { Condition::Done })
        }
        ("endif", 0, Some(_)) => conditions.pop().map_or(Condition::Done, |_| Condition::Done),
        ("elif", 1, None) | ("else" | "endif", 0, None) => {
            report_here(m, Diagnostic::error(format!("`:- {}` has no `:- if` before it", name.as_str())))?;
            Condition::Done
        }
        _ => return Ok(None),
    };
    Ok(Some(goal.filter(|_| state == Condition::Waiting)))
}

/// Loads a clause or a directive, and returns the goal that is left to run, if any.
fn load_term(m: &mut Machine, term: Cell) -> Result<Option<Cell>> {
    let (module, plain) = m.heap.strip_module(term, m.source_module);
    let is_first = std::mem::replace(&mut current(m)?.is_at_start, false);
    let Some([directive]) = m.heap.args_of(plain, known::NECK).or_else(|| m.heap.args_of(plain, known::QUERY)) else {
        return add_program_clause(m, plain, module).map(|()| None);
    };
    let header = m
        .heap
        .args_named::<2>(directive, "module")
        .or_else(|| m.heap.args_named(directive, "module").map(|[name, exports, _]| [name, exports]));
    if let Some([name, exports]) = header {
        if !is_first {
            return Err(Error::permission("declare", "module", name)
                .with_help("`:- module` must be the first term of its file"));
        }
        start_module(m, name, exports)?;
    } else if let Some([spec]) = m.heap.args_named(directive, "include") {
        include(m, spec)?;
    } else if m.heap.args_named::<1>(directive, "encoding").is_some() {
        // The encoding was found from the bytes.
        current(m)?.is_at_start = is_first;
    } else {
        let goal = super::check::part_to_run(m, directive, module);
        return Ok(Some(m.heap.qualify(module, goal)));
    }
    Ok(None)
}

fn start_module(m: &mut Machine, name: Cell, exports: Cell) -> Result<()> {
    let (file, name) = (current(m)?.file, m.heap.atom(name)?);
    if m.db.is_library(name) {
        // The library keeps its predicates, and lends the name for the program's own.
        m.db.module(&mut m.heap.atoms, name).defaults = vec![known::USER];
    }
    let file = &mut m.state::<Loading>().files[file];
    file.module = Some(name);
    let source = file.sources[0];
    let module = m.db.module(&mut m.heap.atoms, name);
    (module.file, module.exports, module.exported_ops) = (Some(source), Vec::new(), Vec::new());
    m.source_module = name;
    modules::export_all(m, name, exports)
}

fn include(m: &mut Machine, spec: Cell) -> Result<()> {
    let Located::File(path) = locate_argument(m, spec)? else {
        return Err(Error::permission("include", "source_sink", spec));
    };
    let open: Vec<SourceId> = current(m)?.readings.iter().map(|reading| reading.source).collect();
    if open.iter().any(|&source| m.sources.get(source).path.as_ref() == Some(&path)) {
        return Err(Error::permission("include", "source_sink", spec).with_message("the file includes itself"));
    }
    let source = read_source(m, path)?;
    let (reading, load) = (reading_of(m, source), current(m)?);
    load.readings.push(reading);
    let file = load.file;
    m.state::<Loading>().files[file].sources.push(source);
    Ok(())
}

fn new_clause(m: &mut Machine, term: Cell, module: Atom) -> Result<(NewClause, PredId)> {
    let term = match m.heap.args_of(term, known::GRAMMAR_ARROW) {
        Some([head, body]) => translate_rule(&mut m.heap, head, body, true)?,
        None => term,
    };
    let clause = NewClause::new(&mut m.heap, term, module)?;
    let id = m.db.intern(&mut m.heap.atoms, clause.module, clause.head.name, clause.head.arity);
    Ok((clause, id))
}

pub(super) fn add_library_clause(
    m: &mut Machine,
    term: Cell,
    module: Atom,
    source: SourceId,
    offset: u32,
) -> Result<()> {
    let (clause, id) = new_clause(m, term, module)?;
    define_here(m, id)?;
    m.db.add_clause(&mut m.heap, id, &clause, Some(Origin { source, offset }), false).map(drop)
}

fn add_program_clause(m: &mut Machine, term: Cell, module: Atom) -> Result<()> {
    let (clause, mut id) = new_clause(m, term, module)?;
    let home = m.db.pred(m.db.home(id));
    if matches!(m.db.pred(id).definition, Definition::Imported(_)) && (home.dynamic || home.multifile) {
        id = m.db.home(id);
    }
    let place = m.state::<Reports>().loading;
    define_here(m, id)?;
    if current(m)?.last_pred != Some(id) {
        current(m)?.last_pred = Some(id);
        start_run_of_clauses(m, id, place)?;
    }
    m.check_database_limit()?;
    let origin = place.map(|(source, span)| Origin { source, offset: span.start });
    m.db.add_clause(&mut m.heap, id, &clause, origin, false).map(drop)
}

/// A file replaces the predicates of other files, and is expected to keep each of its own together.
fn start_run_of_clauses(m: &mut Machine, id: PredId, place: Option<(SourceId, Span)>) -> Result<()> {
    let file = current(m)?.file;
    let loading = m.state::<Loading>();
    let (source, allows_scattering) = (loading.files[file].sources[0], loading.allows_scattered_clauses);
    let pred = m.db.pred(id);
    let earlier = pred.clauses.positions().next().and_then(|first| pred.clauses.get(first).source.origin);
    let name = m.heap.atoms.name(pred.name);
    let is_shared = pred.multifile
        || pred.module != m.source_module && pred.dynamic
        || name.starts_with('$')
        || HOOKS.contains(&(name, pred.arity));
    if let Some(earlier) = earlier.filter(|_| !is_shared) {
        let name = format!("{name}/{}", pred.arity);
        let other = m.sources.get(earlier.source);
        let first = format!("{}:{}", other.name, other.line(earlier.offset));
        let warning = if pred.file != Some(source) {
            m.erase_clauses(id, |_| true);
            Diagnostic::warning(format!("this replaces the definition of `{name}` at {first}"))
                .help(format!("to keep both, add `:- multifile {name}.` to each file"))
        } else if pred.dynamic
            || pred.discontiguous
            || allows_scattering
            || earlier.offset == place.map_or(0, |place| place.1.start)
        {
            return Ok(());
        } else {
            // Once is enough for each predicate.
            m.db.pred_mut(id).discontiguous = true;
            Diagnostic::warning(format!("the clauses of `{name}` are not together"))
                .note(format!("the first is at {first}"))
                .help(format!("check the name and the number of arguments, or add `:- discontiguous {name}.`"))
        };
        m.report(Diagnostic { place, ..warning })?;
    }
    if m.db.pred(id).file != Some(source) {
        m.db.pred_mut(id).file = Some(source);
    }
    Ok(())
}
