//! Explains a call of a predicate that has no definition, and finds such calls without running the program.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::calls::{Call, calls, calls_of_clause, program_clauses};
use super::checks::{Finding, program_findings};
use super::words::{count_of, indicator, is_one_slip, listed, nearest};
use super::written::goal_arguments;
use super::{ClauseText, Diagnostic, Reports};
use crate::atom::{Atom, known};
use crate::db::{Block, Definition, Origin, Pred, Unknown};
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::term::Cell;

/// What Hopple leaves out, with the names of its predicates. A name that ends in `_` stands for all that start so.
const OUT_OF_SCOPE: &[(&str, &str, &str)] = &[
    ("threads", "thread_ mutex_ message_queue_ threads call_in_thread is_thread", "run the goals one after the other"),
    ("engines", "engine_ is_engine current_engine", "use findall/3, limit/2, or reset/3 and shift/1"),
    (
        "foreign code",
        "use_foreign_library load_foreign_library unload_foreign_library open_shared_object py_ jpl_ odbc_",
        "run the other program with shell/1",
    ),
    (
        "HTTP",
        "http_ tcp_ udp_ ssl_ reply_json reply_json_dict reply_html_page",
        "fetch the data to a file, and read that",
    ),
    ("CHR", "chr_ find_chr_constraint", "use library(clpfd), freeze/2 or attributed variables"),
    ("transactions", "transaction snapshot transaction_ current_transaction", "pass the changing data as an argument"),
    (
        "well-founded semantics",
        "undefined call_delays call_residual_program delays_residual_program",
        "let no tabled goal depend on its own negation",
    ),
    ("packs", "pack_ attach_packs", "copy the pack's Prolog files, and load them with use_module/1"),
];

/// Names from other languages, and what does their job.
const HABITS: &[(&str, &str)] = &[
    ("println puts echo log print_line write_line writeline", "writeln/1"),
    ("printf", "format/2"),
    ("len size list_length", "length/2"),
    ("exit quit", "halt/0"),
    ("newline", "nl/0"),
    ("contains elem", "member/2"),
    ("range", "between/3"),
    ("map", "maplist/3"),
    ("filter", "include/3"),
    ("reduce fold", "foldl/4"),
    ("input readline read_line", "read_line_to_string/2"),
    ("load", "consult/1"),
];

/// A predicate that was called and is not there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Missing {
    pub module: Atom,
    pub name: Atom,
    pub arity: usize,
}

/// A predicate that a call might have meant.
struct Candidate {
    name: String,
    arity: usize,
    is_own: bool,
}

impl Missing {
    fn is_called_by(self, call: &Call) -> bool {
        (call.written.name, call.arity, call.pred) == (self.name, self.arity, None)
    }

    /// The message without the search for a cure.
    pub fn bare(self, m: &Machine) -> Diagnostic {
        let [module, name] = [self.module, self.name].map(|atom| m.heap.atoms.name(atom));
        let qualifier = if self.module == known::USER { String::new() } else { format!("{module}:") };
        Diagnostic::error(format!("unknown procedure `{qualifier}{}`", indicator(name, self.arity)))
    }

    /// Whether a mistake elsewhere makes it seem undefined.
    pub(super) fn follows_from(self, m: &Machine, finding: &Finding) -> bool {
        finding.explains.iter().any(|(name, arity)| name == m.heap.atoms.name(self.name) && *arity == self.arity)
    }

    /// The message, with no place. `call` is where it is written, if that is known. A nonterminal has two arguments
    /// that the text does not show.
    pub fn explain(self, m: &mut Machine, call: Option<(SourceId, Span)>, is_nonterminal: bool) -> Diagnostic {
        let name = m.heap.atoms.name(self.name).to_owned();
        let shown = indicator(&name, self.arity);
        let unknown = self.bare(m);
        let skipped = m.state::<Reports>().skipped.iter().find(|skipped| skipped.0 == name).cloned();
        if let Some((_, _, source, span)) = skipped {
            let source = m.sources.get(source);
            let place = format!("{}:{}", source.name, source.line(span.start));
            return unknown
                .note(format!("its clause at {place} was skipped for a syntax error"))
                .help("correct that first");
        }
        let is_named = |word: &str| word == name || (word.ends_with('_') && name.starts_with(word));
        let candidates = candidates(m, self.module);
        let has_own_namesake = candidates.iter().any(|other| other.is_own && other.name == name);
        if let Some((feature, _, cure)) = OUT_OF_SCOPE.iter().find(|entry| entry.1.split(' ').any(is_named))
            && !has_own_namesake
        {
            return unknown.note(format!("Hopple does not have {feature}: that is out of its scope")).help(*cure);
        }
        if let Some(misuse) = misused_syntax(&name, self.arity) {
            return misuse;
        }
        let known = self.elsewhere(m, &shown).or_else(|| self.asserted(m, &shown));
        let (help, meant) =
            known.map_or_else(|| self.similar(m, &name, &candidates), |help| Some((help, None))).unzip();
        let (mut unknown, meant) = (Diagnostic { helps: Vec::from_iter(help), ..unknown }, meant.flatten());
        let written = call.map_or("", |(source, span)| span.of(&m.sources.get(source).text));
        let mut text = meant.clone().zip(written.strip_prefix(&name)).map(|(meant, rest)| meant + rest);
        if is_nonterminal && candidates.iter().any(|other| other.name == name && other.arity + 2 == self.arity) {
            unknown = unknown.note("outside braces, a goal of a grammar rule gets two more arguments");
            unknown.helps = vec!["to call it as it is written, put it in braces".to_owned()];
            text = Some(format!("{{ {written} }}"));
        } else if is_nonterminal && self.arity == 2 && unknown.helps.is_empty() {
            unknown = unknown.note(format!("in a grammar rule, `{name}` stands for another rule, and there is none"));
            unknown.helps = vec![format!("for the word itself, write `[{name}]`")];
            text = Some(format!("[{written}]"));
        } else if is_nonterminal {
            unknown = unknown.note("outside braces, a goal of a grammar rule gets two more arguments");
        }
        match call.zip(text) {
            Some(((source, span), text)) => unknown.edit(source, span, text),
            None => unknown,
        }
    }

    /// The library or module that has it.
    fn elsewhere(self, m: &Machine, shown: &str) -> Option<String> {
        let name = m.heap.atoms.name(self.name);
        if (name, self.arity) == ("main", 0) {
            return None;
        }
        if let Some((.., library)) = (m.autoloader.exports)().find(|export| (export.0, export.1) == (name, self.arity))
        {
            return Some(format!("it is in library({library}): add `:- use_module(library({library})).`"));
        }
        let is_it =
            |pred: &&Pred| (pred.name, pred.arity, pred.definition) == (self.name, self.arity, Definition::Clauses);
        let home = m.db.preds().map(|(_, pred)| pred).filter(is_it).find(|pred| !m.db.is_library(pred.module))?.module;
        let module = m.heap.atoms.name(home);
        Some(match m.db.modules.get(&home)?.exports.contains(&Cell::functor(self.name, self.arity)) {
            true => format!("the module `{module}` exports it: import it here with use_module/1"),
            false => format!("the module `{module}` keeps it private: export it there, or call `{module}:{shown}`"),
        })
    }

    fn asserted(self, m: &mut Machine, shown: &str) -> Option<String> {
        let is_asserted = program_clauses(m).iter().any(|(pred, clause)| {
            let calls = calls_of_clause(m, *pred, clause);
            calls.iter().any(|call| call.database_target(m, Block(&clause.cells)) == Some((self.name, self.arity)))
        });
        is_asserted.then(|| format!("to call it before anything is asserted, declare `:- dynamic {shown}.`"))
    }

    /// Advice about the same name with other arities, or else about a near name, which is given too.
    fn similar(self, m: &mut Machine, name: &str, candidates: &[Candidate]) -> Option<(String, Option<String>)> {
        let quoted = |other: &Candidate| format!("`{}`", indicator(&other.name, other.arity));
        let mut namesakes: Vec<&Candidate> = candidates.iter().filter(|other| other.name == name).collect();
        if namesakes.iter().any(|other| other.arity == self.arity) {
            return None;
        } else if namesakes.iter().any(|other| other.is_own) {
            namesakes.retain(|other| other.is_own);
        }
        if self.is_grammar_rule(m) {
            let arguments = if self.arity == 0 { "" } else { "(...)" };
            return Some((format!("`{name}` is a grammar rule: call it as `phrase({name}{arguments}, List)`"), None));
        } else if let Some(meta) =
            namesakes.iter().find(|other| other.arity < self.arity && !goal_arguments((name, other.arity)).is_empty())
        {
            return Some((
                format!("to give {} several goals as one argument, put round brackets around them", quoted(meta)),
                None,
            ));
        } else if !namesakes.is_empty() {
            let verb = if namesakes.len() == 1 { "exists" } else { "exist" };
            let all = listed(namesakes.into_iter().take(4).map(quoted), "and");
            return Some((format!("{all} {verb}, but this call has {}", count_of(self.arity, "argument")), None));
        }
        // The program's own predicates come first, and then those with the right number of arguments.
        let near = |is_own: bool, is_exact: bool| {
            let fits = |other: &&Candidate| other.is_own == is_own && (other.arity == self.arity || !is_exact);
            // Hopple has so many names that one is within two slips of most short words.
            let is_likely = |other: &&Candidate| {
                other.is_own
                    || name.len() > 7
                    || name.replace('_', "").eq_ignore_ascii_case(&other.name.replace('_', ""))
                    || is_one_slip(name, &other.name)
            };
            let other = nearest(name, candidates.iter().filter(fits), |other| &other.name).filter(is_likely)?;
            Some((quoted(other), is_exact.then(|| other.name.clone())))
        };
        let habit = HABITS.iter().find(|habit| habit.0.split(' ').any(|word| word == name)).map(|(_, meant)| {
            (format!("`{meant}`"), meant.strip_suffix(&format!("/{}", self.arity)).map(str::to_owned))
        });
        let (shown, meant) = near(true, true).or(habit).or_else(|| near(false, true)).or_else(|| near(true, false))?;
        Some((format!("did you mean {shown}?"), meant))
    }

    fn is_grammar_rule(self, m: &mut Machine) -> bool {
        let Some(id) = m.db.visible(self.module, Cell::functor(self.name, self.arity + 2)) else { return false };
        let pred = m.db.pred(id);
        let (module, first) =
            (pred.module, pred.clauses.positions().next().map(|at| pred.clauses.get(at).source.clone()));
        first.and_then(|clause| ClauseText::read(m, &clause, module)).is_some_and(|text| text.is_grammar_rule)
    }

    /// The place of the program's call of it, if there is just one.
    pub fn only_call(self, m: &mut Machine) -> Option<(SourceId, Span)> {
        let mut found = Vec::new();
        for (pred, clause) in program_clauses(m) {
            let calls = calls_of_clause(m, pred, &clause).into_iter().filter(|call| self.is_called_by(call));
            found.extend(calls.map(|call| (pred, clause.clone(), call.position)));
        }
        let [(pred, clause, position)] = &found[..] else { return None };
        let text = ClauseText::read(m, clause, m.db.pred(*pred).module)?;
        Some((text.source, text.goal_span(*position)))
    }
}

/// Terms that are no predicates at all.
fn misused_syntax(name: &str, arity: usize) -> Option<Diagnostic> {
    let (message, help) = match (name, arity) {
        (":-" | "-->" | "=>", 2) => (
            "this is a rule, which cannot be run as a goal",
            "is a full stop missing before it? To add a rule while running, use assertz/1",
        ),
        (":-" | "?-", 1) => ("a directive cannot be run as a goal", "leave out the `:-` or `?-`"),
        ("+" | "-" | "*" | "//" | "**" | "mod", 2) => {
            ("this is an expression, not a goal", "evaluate it with `is`, as in `X is 1 + 2`")
        }
        (":=", 2) => ("Prolog has no assignment", "write `=` to unify, or `is` to evaluate"),
        ("{}", 1) => (
            "braces do not make a goal outside a grammar rule",
            "group goals with round brackets; for constraints, load library(clpr) or library(clpfd)",
        ),
        _ => return None,
    };
    Some(Diagnostic::error(message).note(format!("there is no procedure `{}`", indicator(name, arity))).help(help))
}

fn candidates(m: &Machine, module: Atom) -> Vec<Candidate> {
    let is_visible = |pred: &&Pred| {
        [module, known::USER].contains(&pred.module)
            && matches!(pred.definition, Definition::Clauses | Definition::Imported(_))
    };
    let own = m.db.preds().filter(|(_, pred)| is_visible(pred));
    let own = own.map(|(id, pred)| {
        (m.heap.atoms.name(pred.name), pred.arity, !m.db.is_library(m.db.pred(m.db.home(id)).module))
    });
    let builtins = m.builtins.iter().map(|builtin| (builtin.name, builtin.arity, false));
    let exports =
        (m.autoloader.exports)().filter(|export| export.0 != "main").map(|(name, arity, _)| (name, arity, false));
    let mut all: Vec<_> = own.chain(builtins).chain(exports).filter(|(name, ..)| !name.starts_with('$')).collect();
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(|(name, arity, is_own)| Candidate { name: name.to_owned(), arity, is_own }).collect()
}

/// Whether the call reaches the main/0 of library(main), which needs a main/1 that the program does not have.
fn lacks_main(m: &Machine, call: &Call) -> bool {
    (m.heap.atoms.name(call.written.name), call.arity) == ("main", 0)
        && call.pred.is_some_and(|pred| m.db.is_library(m.db.pred(pred).module))
        && m.db.visible(call.module, Cell::functor(call.written.name, 1)).is_none()
}

/// After this many unknown procedures, the rest are only counted.
const UNKNOWN_SHOWN: usize = 50;

/// All that `--check` finds once the program is loaded, in the order of its text.
pub fn program_mistakes(m: &mut Machine, directives: &[(Origin, Atom)]) -> Vec<Diagnostic> {
    let findings = program_findings(m);
    let mut all = calls_of_undefined(m, directives, &findings);
    all.extend(findings.into_iter().map(|found| found.diagnostic));
    all.sort_by_key(|found| (found.place.is_none(), found.place.map(|(source, span)| (source, span.start))));
    all
}

/// A message for each predicate that the program's clauses call, and that nothing defines or asserts.
pub fn undefined_calls(m: &mut Machine) -> Vec<Diagnostic> {
    calls_of_undefined(m, &[], &[])
}

/// The same, with the calls of `directives`, and without those that one of the `findings` accounts for.
fn calls_of_undefined(m: &mut Machine, directives: &[(Origin, Atom)], findings: &[Finding]) -> Vec<Diagnostic> {
    let (mut made_at_run_time, mut loads_files) = (FxHashSet::default(), false);
    let mut places: IndexMap<Missing, Vec<(Rc<ClauseText>, usize)>> = IndexMap::new();
    let mut record =
        |m: &mut Machine, calls: Vec<Call>, block: Block, read: &dyn Fn(&mut Machine) -> Option<ClauseText>| {
            made_at_run_time.extend(calls.iter().filter_map(|call| call.database_target(m, block)));
            let unknown: Vec<&Call> = calls.iter().filter(|call| call.pred.is_none() || lacks_main(m, call)).collect();
            let Some(text) = unknown.first().and_then(|_| read(m)).map(Rc::new) else { return };
            for call in unknown {
                let missing = Missing { module: call.module, name: call.written.name, arity: call.arity };
                places.entry(missing).or_default().push((Rc::clone(&text), call.position));
            }
        };
    for (pred, clause) in program_clauses(m) {
        let (calls, module) = (calls_of_clause(m, pred, &clause), m.db.pred(pred).module);
        let loads =
            |call: &Call| matches!(m.heap.atoms.name(call.written.name), "consult" | "ensure_loaded" | "load_files");
        loads_files |= calls.iter().any(loads);
        record(m, calls, Block(&clause.cells), &|m| ClauseText::read(m, &clause, module));
    }
    for &(origin, module) in directives {
        // A directive that an expansion made has no text of its own.
        let is_written = |text: &ClauseText| {
            text.block()
                .callable(text.block().get(0))
                .is_some_and(|root| root.arity == 1 && matches!(root.name, known::NECK | known::QUERY))
        };
        let Some(text) = ClauseText::read_term(m, origin, module).filter(is_written) else { continue };
        let calls = text.descend(0, [0]).map(|goal| calls(m, text.block(), goal, module)).unwrap_or_default();
        record(m, calls, text.block(), &|m| ClauseText::read_term(m, origin, module));
    }
    let order = |(text, position): &(Rc<ClauseText>, usize)| (text.source, text.goal_span(*position).start);
    places.retain(|missing, _| {
        !made_at_run_time.contains(&(missing.name, missing.arity)) && m.db.unknown(missing.module) != Unknown::Fail
    });
    places.retain(|missing, _| !findings.iter().any(|finding| missing.follows_from(m, finding)));
    // A clause that was skipped has had its message.
    let skipped: FxHashSet<String> = m.state::<Reports>().skipped.iter().map(|skipped| skipped.0.clone()).collect();
    places.retain(|missing, _| !skipped.contains(m.heap.atoms.name(missing.name)));
    places.values_mut().for_each(|calls| calls.sort_by_key(order));
    places.sort_by(|_, left, _, right| order(&left[0]).cmp(&order(&right[0])));
    let mut messages = Vec::new();
    for (missing, calls) in places.iter().take(UNKNOWN_SHOWN) {
        let (text, position) = &calls[0];
        let call = text.span_at(*position).map(|span| (text.source, span));
        let message =
            missing.explain(m, call, text.is_nonterminal(*position)).at(text.source, text.goal_span(*position));
        // A file that is loaded while the program runs may define anything.
        if loads_files && message.helps.is_empty() {
            continue;
        }
        messages.push(match calls.len() {
            1 => message,
            count => message.note(format!("it is called in {}", count_of(count - 1, "more place"))),
        });
    }
    if places.len() > UNKNOWN_SHOWN {
        messages.push(Diagnostic::error(format!(
            "{} not shown",
            count_of(places.len() - UNKNOWN_SHOWN, "more unknown procedure")
        )));
    }
    messages
}
