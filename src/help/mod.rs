//! help/1 and apropos/1.

pub mod reference;

use std::fmt::Write;

use std::rc::Rc;

use crate::atom::known;
use crate::builtins::io::stream::write_text;
use crate::diagnostics::nearest;
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Result};
use crate::host::Host;
use crate::load::path_text;
use crate::term::Cell;
use reference::{Entry, Home};

const WIDTH: usize = 78;

const DETAILS: &str = include_str!("details.txt");

const OVERVIEW: &str = "\
Type a query and end it with a full stop, as in `member(X, [a, b]).`
After an answer, `;` asks for the next, Enter stops, and `h` lists the keys.

  [puzzle].          load puzzle.pl
  edit(name).        open a predicate in your editor, then reload it
  make.              reload the files that have changed
  check.             look for mistakes in what is loaded
  [user].            type clauses, up to Ctrl-D
  listing(name).     show the clauses of a predicate
  why.               explain the last answer, or the last `false.`
  clues.             check the last query as a puzzle; also `steps.` and `show.`
  help(append/3).    describe a predicate, a function or a library
  apropos(sort).     search the names and descriptions
  halt.              leave, as Ctrl-D does

Tab completes names, Ctrl-R searches earlier queries, Ctrl-C stops a query.
";

/// A machine with every builtin. Help describes all the others, so it is the last to be added.
pub fn new_machine(host: Rc<dyn Host>) -> Machine {
    crate::load::new_machine(host, BUILTINS)
}

const BUILTINS: &[Builtin] = &[
    Builtin::new("help", "Shows the way around the top level.", |m| print(m, OVERVIEW)).in_library("help"),
    Builtin::new("help(+Topic)", "Describes Name, Name/Arity or library(Name).", |m| {
        let text = help(m, m.heap.strip_module(m.arg(0), known::USER).1)?;
        print(m, &text)
    })
    .in_library("help"),
    Builtin::new("apropos(+Text)", "Lists what has Text in its name or its description.", |m| {
        let text = apropos(m, &m.heap.any_text(m.arg(0), "text")?.to_lowercase());
        print(m, &text)
    })
    .in_library("help"),
    Builtin::new(
        "$reference(-Libraries, -Entries)",
        "Every library(Name, Summary), and every entry(Home, Signature, Description).",
        |m| {
            let libraries = m.heap.map_to_list(reference::libraries(), |heap, (name, summary)| {
                heap.make(&Datum::Compound("library", vec![name.into(), summary.into()]))
            });
            let entries = reference::entries(m);
            let entries = m.heap.map_to_list(entries, |heap, entry| {
                let home = match entry.home {
                    Home::BuiltIn => "system",
                    Home::Library(name) => name,
                    Home::Function => "function",
                };
                let args = vec![home.into(), entry.signature.into(), entry.description.into()];
                heap.make(&Datum::Compound("entry", args))
            });
            Ok(m.unify(m.arg(0), libraries)? && m.unify(m.arg(1), entries)?)
        },
    ),
];

fn print(m: &mut Machine, text: &str) -> Result<bool> {
    write_text(m, m.streams.current_output(), text).map(|()| true)
}

fn help(m: &Machine, topic: Cell) -> Result<String> {
    let heap = &m.heap;
    let library = heap.args_named(topic, "library").map(|[name]| path_text(heap, name)).transpose()?;
    let (name, arity) = if let Some(name) = &library {
        (name.clone(), None)
    } else if let Some([name, arity]) = heap.args_of(topic, known::SLASH).filter(|[_, arity]| !arity.is_atom()) {
        (heap.text(name)?.to_string(), heap.int_or_var(arity)?)
    } else if let Some([name, arity]) = heap.args_of(topic, known::DOUBLE_SLASH) {
        (heap.text(name)?.to_string(), heap.int_or_var(arity)?.map(|arity| arity.saturating_add(2)))
    } else if let Some(goal) = heap.as_compound(topic).filter(|goal| goal.name != known::SLASH) {
        (heap.atoms.name(goal.name).to_owned(), Some(goal.arity as i64))
    } else {
        (path_text(heap, topic)?, None)
    };

    let entries = reference::entries(m);
    let mut found: Vec<&Entry> = entries.iter().filter(|entry| library.is_none() && entry.name == name).collect();
    // With a wrong arity, the other arities are the answer.
    if found.iter().any(|entry| Some(entry.arity as i64) == arity) {
        found.retain(|entry| Some(entry.arity as i64) == arity);
    }
    let mut parts: Vec<String> = found.iter().copied().map(describe).chain(details(&found)).collect();
    if let Some((name, summary)) = reference::libraries().find(|found| found.0 == name && arity.is_none()) {
        let exports: Vec<String> =
            entries.iter().filter(|entry| entry.home == Home::Library(name)).map(Entry::indicator).collect();
        parts.push(format!("library({name})\n{}\n{}", indented(&summary), indented(&exports.join(", "))));
    }
    let is_own = |pred: &crate::db::Pred| pred.clauses.count() > 0 && !m.db.is_library(pred.module);
    if m.db.preds().any(|(_, pred)| heap.atoms.name(pred.name) == name && is_own(pred)) {
        parts.push(format!("Your program defines `{name}`: `listing({name}).` shows it.\n"));
    }
    if parts.is_empty() {
        let near = nearest(&name, entries.iter(), |entry| &entry.name);
        let hint = near.map(|near| format!(" Did you mean `{}`?", near.name)).unwrap_or_default();
        parts.push(format!("Nothing is called `{name}`.{hint} `apropos({name}).` searches the descriptions.\n"));
    }
    Ok(parts.join("\n"))
}

fn describe(entry: &Entry) -> String {
    let home = match entry.home {
        Home::BuiltIn => String::new(),
        Home::Library(name) => format!("    % library({name})"),
        Home::Function => "    % arithmetic function".to_owned(),
    };
    format!("{}{home}\n{}", entry.signature, indented(&entry.description))
}

/// The options and examples for the entries that were found, each section once.
fn details(found: &[&Entry]) -> impl Iterator<Item = String> {
    let indicators: Vec<String> =
        found.iter().filter(|entry| entry.home != Home::Function).map(|entry| entry.indicator()).collect();
    let sections = DETAILS.split("\n== ").skip(1).filter_map(|section| section.split_once('\n'));
    let wanted =
        sections.filter(move |(names, _)| names.split(' ').any(|name| indicators.iter().any(|own| own == name)));
    wanted.map(|(_, text)| text.trim().lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect())
}

fn apropos(m: &Machine, word: &str) -> String {
    let entries = reference::entries(m).into_iter().map(|entry| (entry.indicator(), entry.description));
    let topics = entries.chain(reference::libraries().map(|(name, summary)| (format!("library({name})"), summary)));
    let mut found: Vec<_> =
        topics.filter(|(name, summary)| name.contains(word) || summary.to_lowercase().contains(word)).collect();
    found.sort_by_key(|(name, _)| !name.contains(word));
    let mut text = String::new();
    for (name, summary) in &found {
        let _ = writeln!(text, "{name:<25} {summary}");
    }
    if found.is_empty() { format!("No name or description has `{word}` in it.\n") } else { text }
}

/// Whole lines, indented and filled.
fn indented(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + word.len() + 4 < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!(" {word}")),
        }
    }
    lines.iter().flat_map(|line| ["   ", line, "\n"]).collect()
}
