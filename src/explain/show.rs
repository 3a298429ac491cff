//! A goal or a value as one short line, with the author's names for its variables.

use indexmap::IndexMap;

use super::comments::shorten;
use crate::atom::{Atom, known};
use crate::engine::Machine;
use crate::syntax::{ARGUMENT_PRIORITY, MAX_PRIORITY, WriteOptions, needs_quotes, write_term};
use crate::term::{Cell, Heap};

/// No argument is cut shorter than this.
const LEAST_PIECE: usize = 16;
const MOST_ARGUMENTS: usize = 32;
/// More than can be seen in one line.
const CELLS_SEARCHED: usize = 2000;
/// Operators of this priority and above, such as `=` and `;`, have spaces around them.
const SPACED_PRIORITY: u16 = 700;
const SPACED_DEPTH: usize = 8;

/// `names` is a list of `Name = Variable`, of which the first to name a variable wins.
pub fn show_term(m: &Machine, term: Cell, module: Atom, names: Cell, width: usize) -> String {
    let variable_names = name_variables(&m.heap, term, names).into_iter().collect();
    let (max_depth, max_bytes) = (width / 2, 8 * width);
    let portrayed = m.heap.atoms.find("$portrayed");
    let options = WriteOptions {
        module,
        spacing: true,
        variable_names,
        max_depth,
        max_bytes,
        portrayed,
        ..WriteOptions::writeq()
    };
    let mut line = Line { m, options, pieces: Vec::new() };
    line.add_goal(term, MAX_PRIORITY, SPACED_DEPTH);

    // The longest pieces give way, so that one large argument does not hide the others.
    let lengths: Vec<usize> = line.pieces.iter().map(|piece| piece.chars().count()).collect();
    let fits = |most: &usize| lengths.iter().map(|length| length.min(most)).sum::<usize>() <= width;
    let most = (LEAST_PIECE..=width).rev().find(fits).unwrap_or(LEAST_PIECE);
    shorten(&line.pieces.iter().map(|piece| clip(piece, most)).collect::<String>(), width)
}

/// The start of a term's text, up to a comma if there is one, with its brackets closed.
fn clip(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        return text.to_owned();
    }
    let (mut open, mut quote, mut best) = (Vec::new(), None, None);
    for (count, (offset, char)) in text.char_indices().enumerate().take(width) {
        match (quote, char) {
            (Some(open), _) => quote = quote.filter(|_| char != open),
            (None, '\'' | '"') => quote = Some(char),
            (None, '(' | '[' | '{') => open.push(offset),
            (None, ')' | ']' | '}') => _ = open.pop(),
            _ => {}
        }
        let gap = if char == ',' { " " } else { "" };
        let is_better = char == ','
            || (matches!(char, '(' | '[') && !best.as_ref().is_some_and(|best: &String| best.contains(',')));
        if quote.is_none() && is_better {
            let closers: String = open
                .iter()
                .rev()
                .enumerate()
                .map(|(n, &start)| closer(text, start, (n > 0).then_some(offset)))
                .collect();
            if count + gap.len() + "...".len() + closers.len() < width {
                best = Some(format!("{}{gap}...{closers}", &text[..=offset]));
            }
        }
    }
    best.unwrap_or_else(|| shorten(text, width))
}

/// What closes the bracket at `start`. A conjunction shows that it has more goals than the one that is cut at `cut`.
fn closer(text: &str, start: usize, cut: Option<usize>) -> &'static str {
    let is_group = !text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '_' || last == '\'');
    let levels = text[start..].char_indices().scan(0, |depth, (offset, char)| {
        *depth += i32::from("([{".contains(char)) - i32::from(")]}".contains(char));
        (*depth > 0).then_some((start + offset, char, *depth))
    });
    let last_comma = || levels.filter(|&(_, char, depth)| char == ',' && depth == 1).last().map(|comma| comma.0);
    match text.as_bytes()[start] {
        b'[' => "]",
        b'{' => "}",
        _ if is_group && cut.is_some() && last_comma() > cut => ", ...)",
        _ => ")",
    }
}

/// A variable with no name is `_`, or `_A` and so on if it is there twice.
fn name_variables(heap: &Heap, term: Cell, names: Cell) -> IndexMap<Cell, String> {
    let (mut counts, mut cells, mut next) = (IndexMap::<Cell, usize>::new(), vec![term], 0);
    while let Some(cell) = cells.get(next).map(|&cell| heap.deref(cell)) {
        next += 1;
        match heap.as_compound(cell) {
            Some(compound) => cells.extend(heap.args(compound).iter().take(CELLS_SEARCHED - cells.len())),
            None if cell.is_var() => *counts.entry(cell).or_default() += 1,
            None => {}
        }
    }
    let mut named = IndexMap::new();
    for [name, variable] in heap.elements(names).filter_map(|pair| heap.args_of(pair, known::UNIFY)) {
        if let Some(name) = heap.atom_name(name).filter(|_| counts.shift_remove(&variable).is_some()) {
            named.insert(variable, name.to_owned());
        }
    }
    let mut letters = ('A'..='Z').map(|letter| format!("_{letter}")).chain((1..).map(|number| format!("_{number}")));
    for (variable, count) in counts {
        let name = if count == 1 { None } else { letters.find(|name| !named.values().any(|taken| taken == name)) };
        named.insert(variable, name.unwrap_or_else(|| "_".to_owned()));
    }
    named
}

/// A goal's text, in pieces that can be cut short one by one.
struct Line<'a> {
    m: &'a Machine,
    options: WriteOptions,
    pieces: Vec<String>,
}

impl Line<'_> {
    /// Recurses at most `depth` deep.
    fn add_goal(&mut self, term: Cell, priority: u16, depth: usize) {
        let Machine { heap, ops, .. } = self.m;
        let Some(goal) = heap.as_compound(term).filter(|goal| depth > 0 && goal.arity <= MOST_ARGUMENTS) else {
            return self.add_term(term, priority, priority < MAX_PRIORITY);
        };
        // The variable that a lookup binds is named as the lookup was written.
        let is_waiting_lookup = |first| heap.args_of(first, known::DOT).is_some_and(|[_, _, value]| value.is_var());
        if let Some([_, rest]) = heap.args_of(term, known::COMMA).filter(|&[first, _]| is_waiting_lookup(first)) {
            return self.add_goal(rest, priority, depth - 1);
        }
        if let Some([dict, function, value]) = heap.args_of(term, known::DOT) {
            self.add_term(dict, 0, true);
            self.pieces.push(".".to_owned());
            self.add_term(function, MAX_PRIORITY, false);
            if !value.is_var() {
                self.pieces.push(" = ".to_owned());
                self.add_term(value, SPACED_PRIORITY - 1, true);
            }
            return;
        }
        let roles = ops.roles(self.options.module, goal.name);
        let (name, role) = (heap.atoms.name(goal.name), [None, roles.prefix, roles.infix].get(goal.arity).copied());
        if let Some(op) = role.flatten().filter(|op| op.priority >= SPACED_PRIORITY) {
            let [open, close] = if op.priority > priority { ["(", ")"] } else { ["", ""] };
            self.pieces.push(open.to_owned());
            if goal.arity == 2 {
                self.add_goal(heap.arg(goal, 0), op.left(), depth - 1);
                self.pieces.extend((goal.name != known::COMMA).then(|| " ".to_owned()));
            }
            self.pieces.push(format!("{name} "));
            self.add_goal(heap.arg(goal, goal.arity - 1), op.right(), depth - 1);
            self.pieces.push(close.to_owned());
        } else if roles.is_operator() || !name.starts_with(char::is_lowercase) || needs_quotes(name) {
            self.add_term(term, priority, priority < MAX_PRIORITY);
        } else {
            self.pieces.extend(name.chars().chain(['(']).take(self.options.max_bytes).map(String::from));
            for position in 0..goal.arity {
                self.pieces.extend((position > 0).then(|| ", ".to_owned()));
                self.add_term(heap.arg(goal, position), ARGUMENT_PRIORITY, false);
            }
            self.pieces.push(")".to_owned());
        }
    }

    fn add_term(&mut self, term: Cell, priority: u16, is_operand: bool) {
        let mut text = String::new();
        (self.options.priority, self.options.operand) = (priority, is_operand);
        if write_term(&self.m.heap, &self.m.ops, term, &self.options, &mut text).is_err() {
            text += "...";
        }
        self.pieces.push(text);
    }
}

#[cfg(test)]
mod tests {
    use super::clip;

    #[test]
    fn clipped_text_keeps_its_brackets_in_pairs() {
        assert_eq!(clip("[[1, 2], [3, 4], [5, 6]]", 24), "[[1, 2], [3, 4], [5, 6]]");
        assert_eq!(clip("[[1, 2], [3, 4], [5, 6]]", 19), "[[1, 2], [3, ...]]");
        assert_eq!(clip("f('(, (', long_long_name)", 16), "f('(, (', ...)");
        assert_eq!(clip("(f([1, 2, 3, 4, 5, 6, 7]), g)", 22), "(f([1, 2, ...]), ...)");
        assert_eq!(clip("an_atom_that_is_long", 10), "an_atom...");
    }
}
