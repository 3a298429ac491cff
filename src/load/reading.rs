//! Reads the terms of the innermost load, and adds its clauses to the database.

use super::locate::Located;
use super::messages::{self, tell};
use super::{Loading, Reading, current, locate_argument, modules, read_source, reading_of, replace};
use crate::atom::{Atom, known};
use crate::builtins::control::grammar::translate_rule;
use crate::builtins::database::declarations::{define_here, indicator};
use crate::builtins::database::predicates::file_name;
use crate::builtins::dicts::notation::expand_clause;
use crate::builtins::flags::flag_is;
use crate::builtins::io::read::{Conversions, syntax_error_term};
use crate::builtins::io::stream::read_clause_text;
use crate::db::code::PredId;
use crate::db::{Definition, NewClause, Origin};
use crate::diagnostics::{Diagnostic, Reports, check_clause, headless_clause, syntax_error};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::source::{SourceId, Span};
use crate::syntax::{Lexer, Read, ReadOptions, SyntaxError, TokenKind, read_term, skipped_predicate};
use crate::term::Cell;

/// After this many syntax errors in one file, the rest are only counted.
const SYNTAX_ERRORS_SHOWN: usize = 50;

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
        "Loads clauses up to the next if(Goal), expand(Term), run(Goal), message for the hook, or the end.",
        |m| {
            let step = next_step(m)?;
            m.unify(m.arg(0), step)
        },
    ),
    Builtin::new(
        "$first_step(-Step)",
        "Step is expand(begin_of_file) if anything expands terms, and else `end`.",
        |m| {
            let begin = m.heap.make("begin_of_file");
            let step = if has_expansions(m) { step(m, "expand", begin) } else { m.heap.make("end") };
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
    let (converts, optimises) = (Conversions::are_on(m), leaves_out_debugging(m));
    for count in 1usize.. {
        m.heap.truncate(top);
        if messages::are_waiting(m) {
            return Ok(m.heap.make("messages"));
        }
        if count.is_multiple_of(4096) {
            m.poll()?;
        }
        let (source, read) = match read_next(m, converts)? {
            Next::Term(source, read) => (source, read),
            Next::Skipped => continue,
            Next::End => break,
        };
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
        if !m.state::<Reports>().is_explained(source, read.span.start as usize) {
            let (options, style) = (m.read_options(m.source_module), m.state::<Loading>().style);
            for warning in check_clause(m, source, &read, &options, style.allows_singletons) {
                let term = warning.message.starts_with("singleton").then(|| singletons_term(m, source, &read));
                tell(m, warning, term)?;
            }
        }
        let mentions = |name| read.span.of(&m.sources.get(source).text).contains(name);
        if expands || optimises && (mentions("assertion") || mentions("debug")) {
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

/// Whether the flags ask for the goals of library(debug) to be left out.
fn leaves_out_debugging(m: &mut Machine) -> bool {
    flag_is(m, "optimise_debug", "true") || flag_is(m, "optimise", "true") && flag_is(m, "optimise_debug", "default")
}

fn singletons_term(m: &mut Machine, source: SourceId, read: &Read) -> Datum {
    let text = m.sources.get(source).text.clone();
    let names = read.variables.iter().filter(|variable| variable.occurrences == 1).map(|single| single.name.of(&text));
    let names = m.heap.map_to_list(names.filter(|name| !name.starts_with('_')), |heap, name| heap.make(name));
    Datum::Compound("singletons", vec![read.term.into(), names.into()])
}

fn step(m: &mut Machine, name: &str, term: Cell) -> Cell {
    let term = m.heap.qualify(m.source_module, term);
    m.heap.new_named(name, &[term])
}

fn report_here(m: &mut Machine, diagnostic: Diagnostic) -> Result<()> {
    let place = m.state::<Reports>().loading;
    tell(m, Diagnostic { place, ..diagnostic }, None)
}

enum Next {
    Term(SourceId, Read),
    /// A clause with a syntax error, or the end of an included file.
    Skipped,
    End,
}

/// The next term of the file, or of what it includes.
fn read_next(m: &mut Machine, converts: bool) -> Result<Next> {
    let options = m.read_options(m.source_module);
    let load = current(m)?;
    let is_skipping = load.conditions.last().is_some_and(|&condition| condition != Condition::Taken);
    let Some(Reading { source, text, offset }) = load.readings.last().cloned() else { return read_typed(m) };
    let converted = if converts { read_converted(m, &text, offset, &options) } else { None };
    let result =
        converted.map_or_else(|| read_term(&mut m.heap, &m.ops, &text, offset, &options), |read| Ok(Some(read)));
    let load = current(m)?;
    let innermost = load.readings.len() - 1;
    match result {
        Ok(Some(read)) if read.term != Cell::atom(known::END_OF_FILE) => {
            load.readings[innermost].offset = read.next;
            return Ok(Next::Term(source, read));
        }
        Ok(end) => {
            load.readings.pop();
            load.terminal = load.terminal.filter(|_| end.is_none() || innermost > 0);
        }
        Err(error) => {
            load.readings[innermost].offset = error.resume;
            if !is_skipping {
                report_syntax_error(m, source, &error)?;
            }
        }
    }
    Ok(Next::Skipped)
}

/// Waits for one more clause, if the load is from a terminal.
fn read_typed(m: &mut Machine) -> Result<Next> {
    let Some((stream, lines)) = current(m)?.terminal else { return Ok(Next::End) };
    let (clause, _) = read_clause_text(m, stream, m.read_options(m.source_module).dialect)?;
    if Lexer::new(&clause, 0).next().is_none() {
        current(m)?.terminal = None;
        return Ok(Next::End);
    }
    let file = current(m)?.file;
    let first = m.state::<Loading>().files[file].sources[0];
    let name = m.sources.get(first).name.clone();
    // The blank lines stand for those typed before, so that lines are numbered right.
    let source = m.sources.add(&name, None, ("\n".repeat(lines) + &clause).into());
    m.state::<Loading>().files[file].sources.push(source);
    let (reading, load) = (reading_of(m, source), current(m)?);
    load.terminal = Some((stream, lines + clause.matches('\n').count()));
    load.readings.push(reading);
    Ok(Next::Skipped)
}

/// The clause at `offset` after `char_conversion/2`, if it reads. Its variables have no places.
fn read_converted(m: &mut Machine, text: &str, offset: usize, options: &ReadOptions) -> Option<Read> {
    let start = Lexer::new(text, offset).next()?.span;
    let stop = Lexer::new(text, offset).find(|token| token.kind == TokenKind::FullStop)?.span;
    let converted = Conversions::apply(m, start.to(stop).of(text))?;
    let read = read_term(&mut m.heap, &m.ops, &converted, 0, options).ok()??;
    Some(Read { variables: Vec::new(), span: Span { end: stop.start, ..start }, next: stop.end as usize, ..read })
}

fn report_syntax_error(m: &mut Machine, source: SourceId, error: &SyntaxError) -> Result<()> {
    if m.state::<Reports>().is_explained(source, error.start) {
        return Ok(());
    }
    let load = current(m)?;
    load.syntax_errors += 1;
    if load.syntax_errors > SYNTAX_ERRORS_SHOWN {
        let is_first_hidden = load.syntax_errors == SYNTAX_ERRORS_SHOWN + 1;
        let message = format!("{} has more syntax errors, which are not shown", m.sources.get(source).name);
        return if is_first_hidden { tell(m, Diagnostic::error(message), None) } else { Ok(()) };
    }
    let file = m.sources.get(source);
    let (line, column) = file.line_column(error.span.start);
    let place = [line, column - 1, error.span.start as usize].map(|number| Datum::from(number as i64));
    let context = Datum::Compound("file", [file_name(m, source).into()].into_iter().chain(place).collect());
    note_skipped(m, source, Span::new(error.start, error.resume));
    let message = syntax_error(m, source, error, &m.read_options(m.source_module));
    tell(m, message, Some(syntax_error_term(error, context)))
}

fn note_skipped(m: &mut Machine, source: SourceId, clause: Span) {
    let skipped = skipped_predicate(&m.sources.get(source).text, clause);
    m.state::<Reports>().skipped.extend(skipped.map(|(name, arity)| (name, arity, source, clause)));
}

/// Explains why a clause was refused, if the cause is a slip of syntax that left it without a head.
fn report_refused(m: &mut Machine, error: Error) -> Result<()> {
    let reports = m.state::<Reports>();
    let Some((source, span)) = reports.loading.filter(|_| reports.errors < SYNTAX_ERRORS_SHOWN) else {
        return Err(error);
    };
    if reports.is_explained(source, span.start as usize) && reports.errors > 0 {
        return Ok(());
    }
    let message = headless_clause(m, source, span, &m.read_options(m.source_module)).ok_or(error)?;
    note_skipped(m, source, span);
    tell(m, message, None)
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
    let directive = m.heap.args_of(plain, known::NECK).or_else(|| m.heap.args_of(plain, known::QUERY));
    let name = directive.and_then(|[goal]| m.heap.as_compound(goal)).map(|goal| m.heap.atoms.name(goal.name));
    if !matches!(name, Some("module" | "encoding")) && is_first && current(m)?.must_be_module {
        return Err(Error::domain("module_header", plain));
    }
    let Some([directive]) = directive else {
        return add_program_clause(m, plain, module).or_else(|error| report_refused(m, error)).map(|()| None);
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
    } else if let Some([name]) = m.heap.args_named(directive, "encoding") {
        change_encoding(m, name)?;
        current(m)?.is_at_start = is_first;
    } else {
        claim_declared(m, directive, module)?;
        let goal = super::check::part_to_run(m, directive, module);
        return Ok(Some(m.heap.qualify(module, goal)));
    }
    Ok(None)
}

/// Reads the rest of the file again, in the encoding with this name.
fn change_encoding(m: &mut Machine, name: Cell) -> Result<()> {
    let encoding = crate::builtins::io::encoding::encoding_of(m, name)?;
    let Some((old, offset)) = current(m)?.readings.last().map(|reading| (reading.source, reading.offset)) else {
        return Ok(());
    };
    let old = m.sources.get(old);
    let (name, path) = (old.name.clone(), old.path.clone());
    if let Some(text) =
        path.as_ref().and_then(|path| crate::source::reread(m.host.files(), path, &old.text, offset, encoding))
    {
        let source = m.sources.add(&name, path, text.into());
        let (reading, load) = (super::Reading { offset, ..reading_of(m, source) }, current(m)?);
        load.readings.pop();
        load.readings.push(reading);
        let file = load.file;
        m.state::<Loading>().files[file].sources.push(source);
    }
    Ok(())
}

/// Notes the predicates that a `dynamic` directive names. Its errors are left to the directive itself.
fn claim_declared(m: &mut Machine, directive: Cell, module: Atom) -> Result<()> {
    let mut pending = vec![(module, directive, false)];
    // Expansion can make a cyclic directive.
    for _ in 0..m.heap.top() {
        let Some((module, item, is_declared)) = pending.pop() else { break };
        let (module, item) = m.heap.strip_module(item, module);
        let Some(parts) = m.heap.as_compound(item).filter(|parts| parts.arity > 0) else { continue };
        match m.heap.atoms.name(parts.name) {
            "," | "[|]" => pending.extend(m.heap.args(parts).iter().map(|&part| (module, part, is_declared))),
            "dynamic" | "thread_local" => pending.push((module, m.heap.arg(parts, 0), true)),
            "as" if is_declared => pending.push((module, m.heap.arg(parts, 0), true)),
            _ => {
                if is_declared && let Ok((module, name, arity)) = indicator(&m.heap, item, module) {
                    let id = m.db.intern(&mut m.heap.atoms, module, name, arity);
                    replace::claim(m, id)?;
                }
            }
        }
    }
    Ok(())
}

fn start_module(m: &mut Machine, written: Cell, exports: Cell) -> Result<()> {
    let (file, chosen, may_redefine) =
        current(m).map(|load| (load.file, load.module_name, load.may_redefine_module))?;
    let own = m.state::<Loading>().files[file].sources[0];
    let name = match chosen {
        Some(name) => name,
        None if written.is_var() => {
            let stem = std::path::Path::new(&m.sources.get(own).name).file_stem().unwrap_or_default();
            m.heap.atoms.intern(&stem.to_string_lossy())
        }
        None => m.heap.atom(written)?,
    };
    let earlier = m.db.modules.get(&name).filter(|module| !module.is_library).and_then(|module| module.file);
    if let Some(earlier) = earlier.filter(|&earlier| !may_redefine && file_name(m, earlier) != file_name(m, own)) {
        let message = format!("it is already loaded from {}", m.sources.get(earlier).name);
        return Err(Error::permission("redefine", "module", name).with_message(message));
    }
    if m.db.is_library(name) {
        // The library keeps its predicates, and lends the name for the program's own.
        m.db.module(&mut m.heap.atoms, name).defaults = vec![known::USER];
    }
    let header = m.state::<Reports>().loading;
    let file = &mut m.state::<Loading>().files[file];
    (file.module, file.header) = (Some(name), header);
    let module = m.db.module(&mut m.heap.atoms, name);
    (module.file, module.exports, module.exported_ops) = (Some(own), Vec::new(), Vec::new());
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
    if let Definition::Imported(_) = m.db.pred(id).definition
        && let home = m.db.pred(m.db.home(id))
        && !m.db.is_library(home.module)
    {
        let (name, from) = (m.heap.atoms.name(home.name), m.heap.atoms.name(home.module));
        let message = format!("this hides `{name}/{}`, which was imported from `{from}`", home.arity);
        let term = Datum::Compound("ignored_weak_import", vec![clause.module.into(), home.indicator()]);
        tell(m, Diagnostic { place, ..Diagnostic::warning(message) }, Some(term))?;
    }
    define_here(m, id)?;
    let previous = current(m)?.last_pred;
    if previous != Some(id) {
        // A helper that an expansion makes does not part the clauses around it.
        let name = m.heap.atoms.name(m.db.pred(id).name);
        if !name.starts_with("$expanded") && !name.starts_with("__aux") {
            current(m)?.last_pred = Some(id);
        }
        replace::start_run_of_clauses(m, id, previous)?;
    }
    m.check_database_limit()?;
    let origin = place.map(|(source, span)| Origin { source, offset: span.start });
    m.db.add_clause(&mut m.heap, id, &clause, origin, false).map(drop)
}
