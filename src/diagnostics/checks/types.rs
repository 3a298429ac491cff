//! Arguments that can never have the type that their predicate needs.

use rustc_hash::FxHashMap;

use super::Finding;
use super::program::{Program, subject};
use crate::diagnostics::Diagnostic;
use crate::diagnostics::words::indicator;
use crate::diagnostics::written::{COMPARISONS, Clause, Goal, Key, Neck, Part, swapped};
use crate::source::Span;

/// The documented types of common predicates, one letter for each argument: `L` is a list, `I` an integer, `T` text
/// or a number, and `_` anything. `l` should be a list, though the predicate does not insist.
const TYPES: &[(&str, &str)] = &[
    ("_L", "member memberchk max_member min_member random_member"),
    ("LI", "length"),
    ("L_", "sum_list sumlist max_list min_list last list_to_assoc atomic_list_concat"),
    (
        "LL",
        "append reverse msort sort keysort permutation list_to_set list_to_ord_set subset pairs_keys pairs_values transpose",
    ),
    ("_l", "flatten"),
    ("Lll", "append"),
    ("LLL", "union intersection subtract pairs_keys_values"),
    ("IL_", "nth0 nth1"),
    ("_LL", "select selectchk include exclude"),
    ("L_L", "delete"),
    ("__L", "nextto findall bagof setof"),
    ("__ll", "findall"),
    ("_L", "maplist"),
    ("_LL", "maplist"),
    ("_L__", "foldl"),
    ("III", "between"),
    ("IIL", "numlist"),
    ("II", "succ"),
    ("I__", "arg"),
    ("TI", "atom_length string_length"),
    ("TTT", "atom_concat"),
    ("L", "all_different all_distinct label"),
    ("LL", "labeling"),
    ("L_", "ins"),
];

fn documented(program: &Program, key: Key, index: usize) -> u8 {
    let fits = |entry: &&(&str, &str)| entry.0.len() == key.1 && entry.1.split(' ').any(|name| name == key.0);
    TYPES
        .iter()
        .find(fits)
        .filter(|_| !program.defines(key))
        .and_then(|entry| entry.0.as_bytes().get(index).copied())
        .unwrap_or(b'_')
}

pub fn wants_integer(program: &Program, key: Key, index: usize) -> bool {
    documented(program, key, index) == b'I'
}

/// The arguments of the program's own predicates that have to be lists, each with a place that shows why.
struct Types<'p, 'a> {
    program: &'p Program<'a>,
    lists: FxHashMap<(Key<'a>, usize), Part<'a>>,
}

pub fn check(program: &Program) -> Vec<Finding> {
    let mut types = Types { program, lists: FxHashMap::default() };
    // Each round follows the arguments one call further.
    for _ in 0..3 {
        for (&key, predicate) in program.predicates.iter().filter(|(_, predicate)| predicate.is_closed) {
            for index in 0..predicate.clauses[0].head.arity() {
                let reasons: Option<Vec<Part>> =
                    predicate.clauses.iter().map(|clause| types.needs_list(clause, index)).collect();
                types.lists.extend(reasons.map(|reasons| ((key, index), reasons[0])));
            }
        }
    }
    let in_goals = program.goals().filter_map(|(clause, goal)| {
        let found = (joined_text(goal).or_else(|| types.wrong_literal(clause, goal)))
            .or_else(|| types.clash(clause, goal))
            .or_else(|| swapped_member(program, goal))?;
        Some(Finding::new(found, subject(clause)))
    });
    let in_heads =
        program.clauses.iter().filter_map(|clause| Some(Finding::new(false_list(program, clause)?, clause.key())));
    in_goals.chain(in_heads).collect()
}

impl<'a> Types<'_, 'a> {
    fn wanted(&self, key: Key<'a>, index: usize) -> u8 {
        if self.lists.contains_key(&(key, index)) { b'L' } else { documented(self.program, key, index) }
    }

    /// The pattern or the goal that makes this clause need a list.
    fn needs_list(&self, clause: &Clause<'a>, index: usize) -> Option<Part<'a>> {
        let argument = clause.head.arg(index);
        if !argument.is_var() {
            return argument.is_list().then_some(argument);
        }
        // A test of its type before that goal means that other values are expected.
        let mut goals = clause.sure_goals().filter(|goal| goal.part.mentions(argument));
        goals.next().filter(|goal| self.passes(goal, argument, b'L')).map(|goal| goal.part)
    }

    fn passes(&self, goal: &Goal<'a>, variable: Part, wanted: u8) -> bool {
        goal.part
            .args()
            .enumerate()
            .any(|(index, part)| part.cell == variable.cell && self.wanted(goal.key(), index) == wanted)
    }

    /// Whether the head or another goal shows that this is a list.
    fn is_list(&self, clause: &Clause<'a>, part: Part<'a>, goal: &Goal<'a>) -> bool {
        let others = clause.goals.iter().filter(|other| {
            other.part.span() != goal.part.span() && (other.branch == goal.branch || other.branch == 0)
        });
        let is_tail = |whole: Part| whole.cell.is_cons() && whole.arg(1).cell == part.cell;
        part.is_list()
            || part.is_var()
                && (clause.head.parts().any(is_tail) || { others }.any(|other| self.passes(other, part, b'L')))
    }

    /// Another argument that fits at `index`, and whose place the argument there fits.
    fn swap(&self, clause: &Clause<'a>, goal: &Goal<'a>, index: usize) -> Option<(Span, String)> {
        let (key, wrong) = (goal.key(), goal.part.arg(index));
        let is_match = |&(other, part): &(usize, Part<'a>)| match self.wanted(key, index) {
            b'I' => {
                !part.is_list()
                    && self.wanted(key, other).eq_ignore_ascii_case(&b'L')
                    && self.is_list(clause, wrong, goal)
            }
            _ => {
                self.wanted(key, other) != b'L'
                    && fits(wrong, self.wanted(key, other))
                    && (self.is_list(clause, part, goal) || part.is_var() && key.1 == 2)
            }
        };
        let (_, other) = goal.part.args().enumerate().filter(|(other, _)| *other != index).find(is_match)?;
        Some(swapped(wrong, other))
    }

    fn with_swap(&self, warning: Diagnostic, clause: &Clause<'a>, goal: &Goal<'a>, index: usize) -> Diagnostic {
        match self.swap(clause, goal, index) {
            Some((span, text)) => {
                warning.help("are the arguments in the wrong order?").edit(goal.part.of.source, span, text)
            }
            None => warning,
        }
    }

    fn wrong_literal(&self, clause: &Clause<'a>, goal: &Goal<'a>) -> Option<Diagnostic> {
        let (key, source) = (goal.key(), goal.part.of.source);
        let (index, argument) =
            goal.part.args().enumerate().find(|&(index, part)| !fits(part, self.wanted(key, index)))?;
        let (wanted, name) = (self.wanted(key, index), indicator(key.0, key.1));
        let noun = match wanted {
            b'I' if argument.is_function() && argument.arity() > 0 => return None,
            b'I' => "an integer",
            b'T' => "an atom, a string or a number",
            _ => "a list",
        };
        let is_goal = argument.sides(COMPARISONS).or(argument.sides(&["=", "\\=", "==", "\\==", "is"])).is_some();
        if key == ("findall", 4)
            && index == 2
            && (is_goal || argument.name() == "\\+" || self.program.has(argument.key()))
        {
            let both = goal.part.arg(1).place.bracketed.to(argument.place.bracketed);
            let warning =
                argument.warning(format!("this is not a second goal of `findall/3`, but the list of `{name}`"));
            let help = "to give findall/3 several goals, put round brackets around them";
            return Some(warning.help(help).edit(source, both, format!("({})", both.of(argument.of.text))));
        }
        let warning = argument.warning(format!(
            "`{}` is not {noun}, which argument {} of `{name}` must be",
            argument.shown(),
            index + 1
        ));
        if let Some(reason) = self.lists.get(&(key, index)) {
            let place = self.program.m.sources.get(reason.of.source).cite(reason.span().start);
            let mut warning = warning.note(format!("it is used as one in `{}` at {place}", reason.shown()));
            if reason.is_list() || self.swap(clause, goal, index).is_none() {
                return Some(
                    self.as_list(warning, argument)
                        .unwrap_or_else(|warning| self.with_swap(*warning, clause, goal, index)),
                );
            }
            warning.helps.push("the arguments are in the wrong order, here or there".to_owned());
            return Some(warning);
        }
        let tried = if noun == "a list" { self.as_list(warning, argument) } else { Err(Box::new(warning)) };
        Some(tried.unwrap_or_else(|warning| match self.swap(clause, goal, index) {
            None if wanted == b'l' => (*warning).help("for a list of one element, put it in square brackets").edit(
                source,
                argument.span(),
                format!("[{}]", argument.text()),
            ),
            _ => self.with_swap(*warning, clause, goal, index),
        }))
    }

    /// Adds the cure for a list that is written with other brackets, or gives the warning back.
    fn as_list(&self, warning: Diagnostic, part: Part) -> Result<Diagnostic, Box<Diagnostic>> {
        let inside = match part.key() {
            ("{}", 1) => part.arg(0).text(),
            ("{}", 0) => "",
            ("," | "|", 2) => part.text(),
            _ => return Err(Box::new(warning)),
        };
        Ok(warning.help("a list is written in square brackets").edit(
            part.of.source,
            part.place.bracketed,
            format!("[{inside}]"),
        ))
    }

    /// A variable that has to be a list in this goal and a number in another, or the other way round.
    fn clash(&self, clause: &Clause<'a>, goal: &Goal<'a>) -> Option<Diagnostic> {
        let key = goal.key();
        let others = || {
            let is_alongside = |other: &&Goal| {
                other.part.span() != goal.part.span()
                    && !other.is_tried
                    && (other.branch == goal.branch || other.branch == 0)
            };
            clause.goals.iter().filter(is_alongside)
        };
        goal.part.args().enumerate().filter(|(_, part)| part.is_var()).find_map(|(index, variable)| {
            let is_number = |other: &&Goal<'a>| {
                self.passes(other, variable, b'I')
                    || other.evaluated().any(|side| {
                        side.mentions(variable)
                            && side.parts().all(|part| part.arity() == 0 || part.is_function() && !part.is_list())
                    })
                    || other.key() == ("is", 2) && other.part.arg(0).cell == variable.cell
            };
            let (here, there, other) = match documented(self.program, key, index) {
                b'L' => ("a list", "a number", others().find(is_number)?.part),
                b'I' if self.swap(clause, goal, index).is_some() => (
                    "an integer",
                    "a list",
                    others().find(|other| self.passes(other, variable, b'L')).map_or(clause.head, |other| other.part),
                ),
                _ => return None,
            };
            let message =
                format!("`{}` has to be {here} for `{}`, but it is {there}", variable.text(), indicator(key.0, key.1));
            // Of two goals that clash, the one that a swap would mend is the one to report.
            let has_swap = self.swap(clause, goal, index).is_some();
            let is_other_mended = others().any(|second| {
                second.part.span() == other.span()
                    && second.part.args().enumerate().any(|(at, part)| {
                        part.cell == variable.cell
                            && documented(self.program, second.key(), at) == b'I'
                            && self.swap(clause, second, at).is_some()
                    })
            });
            (has_swap || !is_other_mended).then(|| {
                self.with_swap(
                    variable.warning(message).label(other.span(), format!("here it is {there}")),
                    clause,
                    goal,
                    index,
                )
            })
        })
    }
}

/// Whether an argument, as it is written, may have a type.
fn fits(part: Part, wanted: u8) -> bool {
    part.is_var()
        || match wanted {
            b'L' | b'l' => part.is_list(),
            b'I' => part.cell.is_integer() || matches!(part.key(), ("inf" | "infinite", 0)),
            b'T' => part.arity() == 0 || part.is_list(),
            _ => true,
        }
}

/// `member([1, 2, 3], X)`, where X is new.
fn swapped_member(program: &Program, goal: &Goal) -> Option<Diagnostic> {
    let (written, [list, element]) = (goal.part.of, goal.part.sides(&["member", "memberchk"])?);
    let is_new =
        written.read.variables.iter().any(|variable| variable.cell == element.cell && variable.name == element.span());
    let is_plain = list.cell.is_cons() && list.parts().all(|part| part.cell.is_cons() || part.cell.is_atomic());
    let is_filled_later = program.goals().any(|(_, other)| {
        std::ptr::eq(other.part.of, written)
            && other.part.span() != goal.part.span()
            && other.key() == goal.key()
            && other.part.arg(1).cell == element.cell
    });
    (is_new && is_plain && !goal.is_nonterminal && !program.defines(goal.key()) && !is_filled_later).then(|| {
        let warning = element.warning(format!(
            "`{}` is unbound, so this makes up lists that hold `{}`",
            element.text(),
            list.shown()
        ));
        let (span, text) = swapped(list, element);
        warning.help("the element comes first, and the list second").edit(written.source, span, text)
    })
}

/// `findall(p(X), X, L)`.
pub fn swapped_template(goal: &Goal) -> Option<Diagnostic> {
    let [template, called] = [goal.part.arg(0), goal.part.arg(1)];
    if !(called.is_var() && template.arity() > 0 && matches!(goal.key(), ("findall" | "bagof" | "setof", 3))) {
        return None;
    }
    let (written, name) = (goal.part.of, called.shown());
    let is_local = goal.part.parts().filter(|part| part.cell == called.cell).count() as u32 == called.occurrences();
    (is_local && template.mentions(called)).then(|| {
        let message = format!("`{name}` is unbound, so it cannot be the goal of `{}/3`", goal.part.name());
        let (span, text) = swapped(template, called);
        let help = "first comes what to collect, then the goal, then the list";
        called.warning(message).help(help).edit(written.source, span, text)
    })
}

/// `write("total: " + X)`.
fn joined_text(goal: &Goal) -> Option<Diagnostic> {
    let sum = goal.part.arg(0);
    if !matches!(goal.key(), ("write" | "writeln" | "print", 1)) {
        return None;
    }
    let mut terms: Vec<Part> = std::iter::successors(Some(sum), |part| Some(part.sides(&["+"])?[0])).collect();
    let first = terms.pop()?;
    let pieces: Vec<Part> = [first].into_iter().chain(terms.iter().rev().map(|part| part.arg(1))).collect();
    let is_text = |part: &Part| {
        part.cell.is_string() || part.cell.is_atom() && part.text().starts_with('\'') && part.name().contains(' ')
    };
    (pieces.len() > 1 && pieces.iter().any(is_text)).then(|| {
        let inner = |part: &Part| part.text()[1..part.text().len() - 1].replace('~', "~~").replace('"', "\\\"");
        let template: String =
            pieces.iter().map(|part| if is_text(part) { inner(part) } else { "~w".to_owned() }).collect();
        let values: Vec<&str> = pieces.iter().filter(|part| !is_text(part)).map(|part| part.text()).collect();
        let ending = if goal.part.name() == "writeln" { "~n" } else { "" };
        let warning = sum.warning("`+` does not join text, so this writes the `+` too");
        let call = format!("format(\"{template}{ending}\", [{}])", values.join(", "));
        warning.help("format/2 puts values into a text, one for each `~w`").edit(sum.of.source, goal.part.span(), call)
    })
}

/// `(H|T)`, `[H:T]` or `[H, T]` in a head, where the rest of the predicate shows that `[H|T]` is meant.
fn false_list<'a>(program: &Program<'a>, clause: &Clause<'a>) -> Option<Diagnostic> {
    let siblings = program.closed(clause.key()).filter(|_| clause.neck != Neck::Fact)?;
    clause.head.args().enumerate().find_map(|(index, pattern)| {
        let is_one = pattern.cell.is_cons() && pattern.arg(1).cell == crate::term::Cell::NIL;
        let is_two = pattern.cell.is_cons()
            && pattern.arg(1).cell.is_cons()
            && pattern.arg(1).arg(1).cell == crate::term::Cell::NIL;
        let [first, rest] = match pattern.key() {
            _ if is_two => [pattern.arg(0), pattern.arg(1).arg(0)],
            _ if is_one => pattern.arg(0).sides(&[":", ";", "/", "|"])?,
            ("{}", 1) => pattern.arg(0).sides(&["|"])?,
            _ => pattern.sides(&["|", ":"])?,
        };
        let recurses = |goal: &Goal| goal.key() == clause.key() && goal.part.arg(index).cell == rest.cell;
        let others = || {
            siblings.iter().filter(|other| other.head.span() != clause.head.span()).map(|other| other.head.arg(index))
        };
        let is_for_lists = (is_one || pattern.name() == "|" || others().any(Part::is_list))
            && others().all(|other| other.is_list() || other.is_var());
        let is_nested =
            clause.goals.iter().any(|goal| goal.key() == clause.key() && goal.part.arg(index).cell == first.cell)
                && others().any(|other| other.cell.is_cons());
        (rest.is_var() && is_for_lists && !is_nested && clause.goals.iter().any(recurses)).then(|| {
            let (whole, meant) = (pattern.place.bracketed, format!("[{}|{}]", first.text(), rest.text()));
            let what = if is_two {
                "a list of just two elements"
            } else if is_one {
                "a list of just one element"
            } else {
                "not a list"
            };
            let warning =
                Diagnostic::warning(format!("`{}` is {what}", whole.of(pattern.of.text))).at(pattern.of.source, whole);
            warning.help(format!("a first element and the rest are written `{meant}`")).edit(
                pattern.of.source,
                whole,
                meant,
            )
        })
    })
}
