//! Variables that a clause names only once, and what was probably meant.

use crate::diagnostics::words::{is_near, is_one_slip, listed, looks_worse, with_small_letter};
use crate::diagnostics::written::{Clause, Neck, Part};
use crate::diagnostics::{Diagnostic, excerpt};
use crate::source::Span;
use crate::syntax::{Variable, is_alphanumeric};

/// How many singleton variables of one clause are named.
const MAX_NAMED: usize = 6;
/// How many bytes on each side of the clause are searched for a word.
const REACH: usize = 10_000;

pub fn check(clause: &Clause) -> Option<Diagnostic> {
    let written = clause.whole.of;
    let name = |variable: &Variable| variable.name.of(written.text);
    let is_singleton = |variable: &&Variable| variable.occurrences == 1 && !name(variable).starts_with('_');
    let mut singletons = written.read.variables.iter().filter(is_singleton);
    let first = singletons.next()?;
    let named: Vec<&Variable> = [first].into_iter().chain(singletons.by_ref().take(MAX_NAMED - 1)).collect();
    let mut names: Vec<String> = named.iter().map(|variable| format!("`{}`", excerpt(name(variable)))).collect();
    names.extend(Some(singletons.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    let message = match names.len() {
        1 => format!("singleton variable: {} is used only once", names[0]),
        _ => format!("singleton variables: {} are each used only once", listed(names, "and")),
    };
    let warning = Diagnostic::warning(message).at(written.source, first.name);
    let warning = named[1..].iter().fold(warning, |warning, variable| warning.label(variable.name, ""));
    if written.read.span.range().len() > REACH {
        return Some(warning);
    }

    let slips = named.iter().flat_map(|variable| slips(clause, variable));
    if let Some(Slip { span, meant, .. }) = slips.min_by_key(|slip| (slip.rank, std::cmp::Reverse(slip.span.start))) {
        let (found, mut warning) = (span.of(written.text), warning);
        // The message points at what has to change.
        warning.labels.retain(|label| label.0 != span);
        warning.labels.extend((first.name != span).then(|| (first.name, String::new())));
        let help = match (found.starts_with(char::is_uppercase), meant.starts_with(char::is_uppercase)) {
            (true, false) => format!("a capital letter makes a variable; for the atom, write `{meant}`"),
            (false, true) => format!("a variable starts with a capital letter: should `{found}` be `{meant}`?"),
            _ => format!("should `{found}` be `{meant}`?"),
        };
        return Some(warning.at(written.source, span).help(help).edit(written.source, span, meant));
    }
    let shown = excerpt(name(first));
    if clause.neck == Neck::Directive {
        let note = "a query in a file is run once while the file loads, and its answers are not shown";
        return Some(warning.note(note).help("to see them, type it at the top level, after loading the file"));
    }
    let word = named.iter().map(|variable| excerpt(name(variable))).find(|name| is_word(name));
    let as_atom = word.map(|word| {
        format!("a capital letter makes a variable; for an atom, write `{}` or `'{word}'`", word.to_lowercase())
    });
    let warning = Diagnostic { helps: Vec::from_iter(as_atom), ..warning };
    Some(match is_query_as_fact(clause) {
        true => warning
            .note(format!("this fact says that `{}` holds for every `{shown}`", clause.head.shown()))
            .help("if it is meant as a query, take it out of the file and type it at the top level"),
        false if warning.helps.is_empty() && named.len() == 1 => {
            let unused = format!("_{}", name(first));
            warning.help(format!("if any value will do, write `_{shown}` or `_`")).edit(
                written.source,
                first.name,
                unused,
            )
        }
        false => warning.help(format!("if any value will do, write `_{shown}` or `_`")),
    })
}

/// A word that may have been meant as another. A lower rank is more likely.
struct Slip {
    span: Span,
    meant: String,
    rank: usize,
}

fn slips(clause: &Clause, single: &Variable) -> Vec<Slip> {
    let written = clause.whole.of;
    let name = single.name.of(written.text);
    let slip = |span, meant: &str, rank| Slip { span, meant: meant.to_owned(), rank };
    let (mut found, is_rare) = (Vec::new(), count_nearby(clause, name) == 1);

    // An atom of the clause that differs only in its first letter, or one that the text around has.
    let lowered = with_small_letter(name);
    let is_argument = |part: &Part| {
        part.span() != clause.head.span() && clause.goals.iter().all(|goal| goal.part.span() != part.span())
    };
    let twin = clause.whole.parts().find(|part| part.cell.is_atom() && part.text() == lowered && is_argument(part));
    let uses_of_atom = count_nearby(clause, &lowered);
    found.extend(twin.filter(|_| !is_rare || uses_of_atom == 1).map(|twin| slip(twin.span(), name, 0)));
    found.extend(
        (is_rare && uses_of_atom > 0 && (is_word(name) || uses_of_atom > 1 && clause.neck == Neck::Fact))
            .then(|| slip(single.name, &lowered, 3)),
    );

    let stem = |name: &'_ str| name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    for other in written.read.variables.iter().filter(|other| other.cell != single.cell) {
        let meant = other.name.of(written.text);
        let is_numbered = name[..stem(name)] == meant[..stem(meant)];
        let is_long = stem(name).min(stem(meant)) >= 3;
        // `[Row|Rows]` is how lists are taken apart, and not a slip.
        let are_head_and_tail = || {
            clause.whole.parts().any(|part| {
                part.cell.is_cons()
                    && part.mentions(Part { cell: single.cell, ..part })
                    && part.arg(0).is_var()
                    && [single.cell, other.cell].contains(&part.arg(1).cell)
                    && [single.cell, other.cell].contains(&part.arg(0).cell)
            })
        };
        let is_alike = name.eq_ignore_ascii_case(meant)
            || !is_numbered && is_long && is_near(name, meant)
            || !is_numbered
                && is_rare
                && name.len().max(meant.len()) > 1
                && is_one_slip(name, meant)
                && (name.len() != meant.len() || name.len() > 2 || name.chars().rev().eq(meant.chars()))
            || is_numbered && other.occurrences == 1 && goal_of(clause, single.name) != goal_of(clause, other.name);
        if is_alike && !meant.starts_with('_') && !are_head_and_tail() {
            let counts = [name, meant].map(|word| count_nearby(clause, word));
            let is_rarer = counts[0] < counts[1] || counts[0] == counts[1] && looks_worse(name, meant, nearby(clause));
            found.push(slip(single.name, meant, usize::from(other.occurrences > 1) + 4 * usize::from(!is_rarer)));
        }
        // After `N1 is N - 1`, the old `N` is passed on in place of `N1`.
        let computes = |goal: &&crate::diagnostics::written::Goal| {
            goal.key() == ("is", 2)
                && goal.part.arg(0).cell == single.cell
                && goal.part.arg(1).mentions(Part { cell: other.cell, ..goal.part })
        };
        let later =
            clause.goals.iter().skip_while(|goal| !computes(goal)).skip(1).filter(|goal| goal.key() == clause.key());
        found.extend(
            later
                .flat_map(|goal| goal.part.args())
                .find(|part| part.cell == other.cell)
                .map(|stale| slip(stale.span(), name, 2)),
        );
    }
    found
}

fn goal_of(clause: &Clause, span: Span) -> Option<usize> {
    clause.goals.iter().rposition(|goal| goal.part.span().range().contains(&(span.start as usize)))
}

fn nearby<'a>(clause: &Clause<'a>) -> &'a str {
    let (text, span) = (clause.whole.of.text, clause.whole.span().range());
    &text[text.floor_char_boundary(span.start.saturating_sub(REACH))..text.floor_char_boundary(span.end + REACH)]
}

/// How often a word is written in the text around the clause, comments apart.
fn count_nearby(clause: &Clause, word: &str) -> usize {
    let near = nearby(clause);
    let is_whole = |&(at, _): &(usize, &str)| {
        let (before, after) = (&near[..at], &near[at + word.len()..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        !before.ends_with(is_alphanumeric)
            && !after.starts_with(|c| is_alphanumeric(c) || c == '(')
            && !line.contains('%')
    };
    near.match_indices(word).filter(is_whole).take(10).count()
}

/// Whether a variable's name looks like a capitalised word.
fn is_word(name: &str) -> bool {
    name.chars().count() > 2 && name.chars().skip(1).all(|c| c.is_lowercase() || c == '_')
}

/// A fact with only constants and singletons, for a predicate whose earlier clauses are not all so general.
fn is_query_as_fact(clause: &Clause) -> bool {
    let (m, head) = (clause.whole.of.m, clause.head);
    let is_simple = |part: Part| if part.is_var() { part.occurrences() == 1 } else { m.heap.is_ground(part.cell) };
    let earlier = m.db.find(m.source_module, m.heap.key(head.cell)).map_or(0, |id| m.db.pred(id).clauses.count());
    clause.neck == Neck::Fact && earlier > 0 && head.args().all(|part| is_simple(part) && !part.is_list())
}
