//! Warnings about a clause that reads well but is unlikely to mean what its author wanted.
//!
//! Invariant: a clean clause costs one look at each of its variables and goals, and nothing is allocated for it.

use smallvec::{SmallVec, smallvec};

use super::{Diagnostic, excerpt};
use crate::atom::known;
use crate::source::{SourceId, Sources, Span};
use crate::syntax::{Lexer, Read, Token, TokenKind, Variable};
use crate::term::{Cell, Heap};

/// How many singleton variables of one clause are named.
const MAX_NAMED: usize = 6;

pub fn lint_clause(heap: &Heap, sources: &Sources, source: SourceId, read: &Read) -> Vec<Diagnostic> {
    let clause = Clause { heap, text: &sources.get(source).text, source, read };
    if heap.args_of::<2>(read.term, known::COMMA).is_some() {
        return vec![clause.goals_without_head()];
    }
    let mut warnings = Vec::new();
    if !read.variables.is_empty() {
        warnings.extend(clause.singletons());
        warnings.extend(clause.assignment());
    }
    warnings
}

struct Clause<'a> {
    heap: &'a Heap,
    text: &'a str,
    source: SourceId,
    read: &'a Read,
}

impl Clause<'_> {
    fn warning(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.source, span)
    }

    fn name(&self, variable: &Variable) -> &str {
        variable.name.of(self.text)
    }

    /// The full stop just before this clause, if the clause is indented further than the one that it ends.
    fn early_full_stop(&self) -> Option<Span> {
        let before = self.text.get(..self.read.span.start as usize)?;
        let stop = before.trim_end().strip_suffix('.')?.len();
        let is_indented = before[stop..].contains('\n') && !before.ends_with('\n');
        is_indented.then(|| Span::new(stop, stop + 1))
    }

    fn goals_without_head(&self) -> Diagnostic {
        match self.early_full_stop() {
            Some(stop) => self
                .warning(stop, "this full stop ends the clause, so the goals after it belong to no rule")
                .label(self.read.span, "read as a new clause")
                .help("write a comma here"),
            None => self
                .warning(self.read.positions.root.name, "a comma joins goals, but these belong to no rule")
                .help("end each fact with a full stop; between the goals of a rule, write commas, not full stops"),
        }
    }

    fn singletons(&self) -> Option<Diagnostic> {
        let is_singleton = |variable: &&Variable| variable.occurrences == 1 && !self.name(variable).starts_with('_');
        let mut singletons = self.read.variables.iter().filter(is_singleton);
        let first = singletons.next()?;
        let named: Vec<&Variable> = [first].into_iter().chain(singletons.by_ref().take(MAX_NAMED - 1)).collect();
        let mut names: Vec<String> = named.iter().map(|v| format!("`{}`", excerpt(self.name(v)))).collect();
        names.extend(Some(singletons.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
        let last = names.pop()?;
        let message = match &names[..] {
            [] => format!("singleton variable: {last} is used only once"),
            others => format!("singleton variables: {} and {last} are each used only once", others.join(", ")),
        };
        let mut warning = named[1..].iter().fold(self.warning(first.name, message), |w, v| w.label(v.name, ""));
        let name = excerpt(self.name(first));
        if let Some((variable, other)) = named.iter().rev().find_map(|v| Some((self.name(v), self.lookalike(v)?))) {
            warning = warning.help(format!("should `{variable}` be `{other}`?"));
        } else if let Some(word) = named.iter().map(|v| excerpt(self.name(v))).find(|name| is_word(name)) {
            let atom = word.to_lowercase();
            warning =
                warning.help(format!("a capital letter makes a variable; for an atom, write `{atom}` or `'{word}'`"));
        } else if self.heap.args_of::<2>(self.read.term, known::NECK).is_none()
            && let Some(stop) = self.early_full_stop()
        {
            warning = warning.label(stop, "should this full stop be a comma?");
        }
        Some(warning.help(format!("if any value will do, write `_{name}` or `_`")))
    }

    /// Another variable of the clause whose name differs by one slip of the fingers, and not just by a number.
    fn lookalike(&self, variable: &Variable) -> Option<&str> {
        let name = self.name(variable);
        let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let is_slip = |other: &&str| {
            let is_comparable = [name, other].iter().all(|name| (3..40).contains(&stem(name)));
            is_comparable && name[..stem(name)] != other[..stem(other)] && super::is_near(name, other)
        };
        self.read.variables.iter().map(|other| self.name(other)).find(is_slip)
    }

    /// The first goal like `N is N + 1`.
    fn assignment(&self) -> Option<Diagnostic> {
        let [_, body] = self.heap.args_of(self.read.term, known::NECK)?;
        let mut goals: SmallVec<[Cell; 16]> = smallvec![body];
        while let Some(goal) = goals.pop() {
            let Some(goal) = self.heap.as_compound(goal).filter(|goal| goal.arity == 2) else { continue };
            let (left, right) = (self.heap.arg(goal, 0), self.heap.arg(goal, 1));
            if matches!(goal.name, known::COMMA | known::SEMICOLON | known::ARROW | known::SOFT_ARROW) {
                goals.extend([right, left]);
            } else if left.is_var() && self.is_update(left, right) && self.heap.atoms.name(goal.name) == "is" {
                return self.describe_assignment(left);
            }
        }
        None
    }

    /// Whether `expression` is one step of arithmetic that is meant to change `variable`.
    fn is_update(&self, variable: Cell, expression: Cell) -> bool {
        let step = |name, identity| {
            let Some([left, right]) = self.heap.args_of(expression, name) else { return false };
            let changes = |other: Cell| other != Cell::small(identity) && other != variable;
            (left == variable && changes(right)) || (right == variable && changes(left) && name != known::MINUS)
        };
        step(known::PLUS, 0) || step(known::MINUS, 0) || step(known::STAR, 1)
    }

    fn describe_assignment(&self, variable: Cell) -> Option<Diagnostic> {
        let name = self.name(self.read.variables.iter().find(|candidate| candidate.cell == variable)?);
        let tokens: Vec<_> = Lexer::new(&self.text[..self.read.next], self.read.span.start as usize).collect();
        let this = TokenKind::Variable(name);
        let is_goal = |five: &&[Token]| {
            five[0].kind == this
                && five[1].kind == TokenKind::Name("is")
                && (five[2].kind == this || five[4].kind == this)
        };
        let span = tokens.windows(5).find(is_goal).map_or(self.read.span, |five| five[0].span.to(five[4].span));
        let name = excerpt(name);
        Some(
            self.warning(span, format!("`is` cannot give `{name}` a new value: a variable never changes"))
                .help(format!("name the new value, as in `{name}1 is ...`, and use `{name}1` from there on")),
        )
    }
}

/// Whether a variable's name looks like a capitalised word.
fn is_word(name: &str) -> bool {
    name.chars().count() > 2 && name.chars().skip(1).all(char::is_lowercase)
}
