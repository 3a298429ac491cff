//! Turns a term into tokens, with just the brackets and spaces that make it read back as itself.
//!
//! Invariant: nothing recurses. What is still to be written waits on `tasks`, last thing first.

use std::collections::hash_map::Entry;
use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chars::{is_alphanumeric, is_symbol, is_variable_name, needs_quotes};
use super::escapes::write_quoted;
use super::numbers::{format_float, format_ratio};
use super::ops::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, Ops, Roles};
use super::write_options::{ListStyle, WriteOptions};
use crate::atom::{Atom, known};
use crate::term::{Cell, Compound, Dict, Heap, View};

/// The highest priority of the right operand of `=`.
const EQUATED_PRIORITY: u16 = 699;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Cyclic,
    TooLong,
}

/// Where a term stands.
#[derive(Clone, Copy)]
struct Slot {
    priority: u16,
    depth: usize,
    is_operand: bool,
}

impl Slot {
    fn argument(depth: usize) -> Self {
        Self { priority: ARGUMENT_PRIORITY, depth, is_operand: false }
    }

    fn operand(self, priority: u16) -> Self {
        Self { priority, depth: self.depth + 1, is_operand: true }
    }
}

enum Task {
    Term(Cell, Slot),
    /// The arguments of a compound from the one at `next`, which is not the first.
    Arguments {
        compound: Compound,
        next: usize,
        depth: usize,
    },
    /// What follows an element of a list.
    Tail {
        tail: Cell,
        depth: usize,
    },
    /// The entries of a dict from the one at `next`.
    Entries {
        dict: Dict,
        next: usize,
        depth: usize,
    },
    /// The `.` of `Dict.Function`, and the function.
    Function(Cell, Slot),
    Infix(Atom),
    Colon,
    Postfix(Atom),
    Close(char),
}

/// What the next token must be kept apart from.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Nothing,
    Token,
    PrefixOperator,
    /// `-` as a prefix operator, which would turn a number negative.
    Minus,
    /// The colon after a key of a dict.
    Colon,
}

pub(super) struct Writer<'a> {
    heap: &'a Heap,
    ops: &'a Ops,
    options: &'a WriteOptions,
    out: &'a mut String,
    limit: usize,
    before: Before,
    tasks: SmallVec<[Task; 8]>,
    /// The ancestors at depths 1, 2, 4, 8...: a path that never ends comes back to one of them (Brent's method).
    ancestors: SmallVec<[Cell; 8]>,
    /// How many compounds have been started.
    compounds: usize,
    root: Cell,
}

impl<'a> Writer<'a> {
    pub fn new(heap: &'a Heap, ops: &'a Ops, options: &'a WriteOptions, out: &'a mut String) -> Self {
        let limit = out.len().saturating_add(options.max_bytes);
        let before = if options.partial { Before::Token } else { Before::Nothing };
        Self {
            heap,
            ops,
            options,
            out,
            limit,
            before,
            tasks: SmallVec::new(),
            ancestors: SmallVec::new(),
            compounds: 0,
            root: Cell::NIL,
        }
    }

    pub fn write(mut self, term: Cell) -> Result<(), Stop> {
        self.root(term, Slot { priority: self.options.priority, depth: 1, is_operand: self.options.operand })?;
        self.finish()
    }

    /// Writes `@(Term, [Name = Head, ...])`.
    pub fn write_with_substitutions(mut self, term: Cell, heads: &[Cell]) -> Result<(), Stop> {
        self.token("@(");
        self.term(term, Slot::argument(1))?;
        self.run()?;
        self.comma();
        self.punctuation('[');
        for (index, &head) in heads.iter().enumerate() {
            if index > 0 {
                self.comma();
            }
            if self.options.ignore_ops {
                self.token("=(");
                self.term(head, Slot::argument(1))?;
                self.comma();
                self.tasks.push(Task::Close(')'));
            } else {
                self.term(head, Slot::argument(1))?;
                self.token("=");
            }
            self.root(head, Slot { priority: EQUATED_PRIORITY, depth: 1, is_operand: true })?;
        }
        self.token("])");
        self.finish()
    }

    /// Writes a term in full even if it is a compound that has a name.
    fn root(&mut self, term: Cell, slot: Slot) -> Result<(), Stop> {
        self.root = self.heap.deref(term);
        match self.heap.view(term) {
            View::Compound(compound) => self.compound(self.root, compound, slot)?,
            _ => self.term(term, slot)?,
        }
        self.run()
    }

    fn finish(&mut self) -> Result<(), Stop> {
        if self.options.full_stop {
            self.token(".");
        }
        if self.out.len() > self.limit { Err(Stop::TooLong) } else { Ok(()) }
    }

    fn run(&mut self) -> Result<(), Stop> {
        while let Some(task) = self.tasks.pop() {
            if self.out.len() > self.limit {
                return Err(Stop::TooLong);
            }
            match task {
                Task::Term(cell, slot) => self.term(cell, slot)?,
                Task::Arguments { compound, next, depth } => {
                    self.comma();
                    self.arguments(compound, next, depth);
                }
                Task::Tail { tail, depth } => self.tail(tail, depth)?,
                Task::Entries { dict, next, depth } => self.entries(dict, next, depth),
                Task::Function(function, slot) => self.function(function, slot),
                Task::Infix(name) => self.infix(name),
                Task::Colon => {
                    self.token(":");
                    self.before = Before::Colon;
                }
                Task::Postfix(name) => _ = self.atom(name),
                Task::Close(bracket) => self.punctuation(bracket),
            }
        }
        Ok(())
    }

    fn term(&mut self, cell: Cell, slot: Slot) -> Result<(), Stop> {
        let cell = self.heap.deref(cell);
        if self.is_too_deep(slot.depth) {
            self.token("...");
            return Ok(());
        }
        if let Some(name) = self.options.variable_names.get(&cell) {
            self.token(name);
            return Ok(());
        }
        match self.heap.view(cell) {
            View::Var => self.display('_', format_args!("_{}", cell.index())),
            View::Atom(atom) if slot.is_operand && self.roles(atom).is_operator() => {
                self.open('(');
                self.atom(atom);
                self.punctuation(')');
            }
            View::Atom(atom) => _ = self.atom(atom),
            View::Int(n) => self.display(if n < 0 { '-' } else { '0' }, n),
            View::Big(n) => _ = self.token(&n.to_string()),
            View::Ratio(ratio) => _ = self.token(&format_ratio(ratio)),
            View::Float(x) => _ = self.token(&format_float(x)),
            View::String(text) if self.options.quoted => _ = self.quoted(text, self.options.string_quote),
            View::String(text) => _ = self.token(text),
            View::Handle(kind, id) => self.display('<', format_args!("<{}>({id:#x})", kind.name())),
            View::Compound(compound) => self.compound(cell, compound, slot)?,
        }
        Ok(())
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth != 0 && depth > self.options.max_depth
    }

    /// Stops at a term that has no end, or whose text is certain to be too long.
    fn enter(&mut self, compound: Cell, depth: usize) -> Result<(), Stop> {
        // Only a term with shared parts has more compounds than the heap has cells, so others are never measured.
        self.compounds += 1;
        if self.compounds == self.heap.top()
            && self.options.max_depth == 0
            && unfolded_size(self.heap, self.root, self.options) > self.options.max_bytes
        {
            return Err(Stop::TooLong);
        }
        let level = depth.ilog2() as usize;
        if depth.is_power_of_two() {
            self.ancestors.truncate(level);
            self.ancestors.push(compound);
        } else if self.options.max_depth == 0 && self.ancestors.get(level) == Some(&compound) {
            return Err(Stop::Cyclic);
        }
        Ok(())
    }

    fn roles(&self, name: Atom) -> Roles {
        if self.options.ignore_ops { Roles::default() } else { self.ops.roles(self.options.module, name) }
    }

    fn compound(&mut self, cell: Cell, compound: Compound, slot: Slot) -> Result<(), Stop> {
        self.enter(cell, slot.depth)?;
        let (name, depth, options) = (compound.name, slot.depth + 1, self.options);
        match (name, compound.arity, self.roles(name)) {
            (known::CONS, 2, _) if options.lists == ListStyle::Brackets => {
                self.open('[');
                self.element(compound, depth);
            }
            (known::CONS, 2, _) if options.lists == ListStyle::Dots => {
                self.token(".(");
                self.arguments(compound, 0, depth);
            }
            (known::CURLY, 1, _) if options.brace_terms || !options.ignore_ops => {
                self.open('{');
                self.tasks.push(Task::Close('}'));
                self.tasks.push(Task::Term(
                    self.heap.arg(compound, 0),
                    Slot { priority: MAX_PRIORITY, ..Slot::argument(depth) },
                ));
            }
            (known::DICT, ..) if let Some(dict) = self.heap.as_dict(cell) => {
                self.tasks.push(Task::Entries { dict, next: 0, depth });
                self.tasks.push(Task::Term(self.heap.dict_tag(dict), Slot { priority: 0, ..Slot::argument(depth) }));
            }
            (known::DOT, 2, Roles { infix: Some(op), .. }) => {
                self.bracket_if_loose(op, slot);
                self.tasks.push(Task::Function(self.heap.arg(compound, 1), slot.operand(op.right())));
                self.tasks.push(Task::Term(self.heap.arg(compound, 0), slot.operand(op.left())));
            }
            (known::DOLLAR_VAR, 1, _) if options.numbervars && self.numbered_variable(self.heap.arg(compound, 0)) => {}
            (_, 1, _) if options.portrayed == Some(name) && self.portrayed(self.heap.arg(compound, 0)) => {}
            (_, 2, Roles { infix: Some(op), .. }) => {
                self.bracket_if_loose(op, slot);
                self.tasks.push(Task::Term(self.heap.arg(compound, 1), slot.operand(op.right())));
                self.tasks.push(Task::Infix(name));
                self.tasks.push(Task::Term(self.heap.arg(compound, 0), slot.operand(op.left())));
            }
            (_, 1, Roles { prefix: Some(op), .. }) => {
                self.bracket_if_loose(op, slot);
                self.atom(name);
                self.before = if name == known::MINUS { Before::Minus } else { Before::PrefixOperator };
                self.tasks.push(Task::Term(self.heap.arg(compound, 0), slot.operand(op.right())));
            }
            (_, 1, Roles { postfix: Some(op), .. }) => {
                self.bracket_if_loose(op, slot);
                self.tasks.push(Task::Postfix(name));
                self.tasks.push(Task::Term(self.heap.arg(compound, 0), slot.operand(op.left())));
            }
            _ => {
                self.atom(name);
                self.punctuation('(');
                self.arguments(compound, 0, depth);
            }
        }
        Ok(())
    }

    fn bracket_if_loose(&mut self, op: Op, slot: Slot) {
        if op.priority > slot.priority {
            self.open('(');
            self.tasks.push(Task::Close(')'));
        }
    }

    fn arguments(&mut self, compound: Compound, index: usize, depth: usize) {
        let next = index + 1;
        self.tasks.push(if next < compound.arity {
            Task::Arguments { compound, next, depth }
        } else {
            Task::Close(')')
        });
        if index < compound.arity {
            self.tasks.push(Task::Term(self.heap.arg(compound, index), Slot::argument(depth)));
        }
    }

    fn entries(&mut self, dict: Dict, index: usize, depth: usize) {
        if index == 0 {
            self.punctuation('{');
        }
        if index == dict.size {
            return self.punctuation('}');
        }
        if index > 0 {
            self.comma();
        }
        let (key, value) = self.heap.dict_entry(dict, index);
        self.tasks.extend([
            Task::Entries { dict, next: index + 1, depth },
            Task::Term(value, Slot::argument(depth)),
            Task::Colon,
            Task::Term(key, Slot::argument(depth - 1)),
        ]);
    }

    /// A space after the `.` would make it a full stop, so what cannot touch it is put in brackets.
    fn function(&mut self, function: Cell, slot: Slot) {
        let last_word = self.out.rsplit(|c| !is_alphanumeric(c)).next().unwrap_or_default();
        let is_after_digit = last_word.starts_with(char::is_numeric);
        let is_awkward = |name| self.roles(name).is_operator() || self.heap.atoms.name(name).starts_with(is_symbol);
        let needs_brackets = match self.heap.view(function) {
            View::Compound(_) if let Some(dict) = self.heap.as_dict(function) => !self.heap.dict_tag(dict).is_var(),
            View::Compound(Compound { name: known::DOLLAR_VAR, .. }) => false,
            View::Atom(name) | View::Compound(Compound { name, .. }) => is_awkward(name),
            _ => {
                self.heap.as_number(function).is_some_and(|number| is_after_digit || number.to_f64().is_sign_negative())
            }
        };
        self.token(".");
        if needs_brackets {
            self.punctuation('(');
            self.tasks.push(Task::Close(')'));
        }
        self.tasks.push(Task::Term(function, Slot { priority: MAX_PRIORITY, is_operand: false, ..slot }));
    }

    /// Each element counts as one level deeper than the one before, so `max_depth` also shortens lists.
    fn element(&mut self, pair: Compound, depth: usize) {
        self.tasks.push(Task::Tail { tail: self.heap.arg(pair, 1), depth });
        self.tasks.push(Task::Term(self.heap.arg(pair, 0), Slot::argument(depth)));
    }

    fn tail(&mut self, tail: Cell, depth: usize) -> Result<(), Stop> {
        let tail = self.heap.deref(tail);
        match self.heap.view(tail) {
            View::Atom(known::NIL) => self.punctuation(']'),
            _ if self.is_too_deep(depth + 1) => {
                self.out.push_str("|...");
                self.punctuation(']');
            }
            View::Compound(pair)
                if (pair.name, pair.arity) == (known::CONS, 2) && !self.options.variable_names.contains_key(&tail) =>
            {
                self.enter(tail, depth)?;
                self.comma();
                self.element(pair, depth + 1);
            }
            _ => {
                self.punctuation('|');
                self.tasks.push(Task::Close(']'));
                self.tasks.push(Task::Term(tail, Slot::argument(depth)));
            }
        }
        Ok(())
    }

    /// Writes the argument of `'$VAR'/1` as a variable, if it stands for one.
    fn numbered_variable(&mut self, argument: Cell) -> bool {
        let letter = |n: i64| char::from(b'A' + (n % 26) as u8);
        match self.heap.view(argument) {
            View::Int(n @ ..0) => self.display('S', format_args!("S_{}", n.unsigned_abs())),
            View::Int(n @ 0..26) => self.display('A', letter(n)),
            View::Int(n) => self.display('A', format_args!("{}{}", letter(n), n / 26)),
            View::Atom(name) if is_variable_name(self.heap.atoms.name(name)) => {
                self.token(self.heap.atoms.name(name));
            }
            _ => return false,
        }
        true
    }

    fn portrayed(&mut self, argument: Cell) -> bool {
        let View::String(text) = self.heap.view(argument) else { return false };
        self.token(text);
        true
    }

    /// An operator that needs a space before it gets one after it too.
    fn infix(&mut self, name: Atom) {
        match name {
            known::COMMA => self.comma(),
            known::BAR => self.separator('|'),
            _ => {
                if self.atom(name) {
                    self.punctuation(' ');
                }
            }
        }
    }

    fn comma(&mut self) {
        self.separator(',');
    }

    fn separator(&mut self, mark: char) {
        self.punctuation(mark);
        if self.options.spacing {
            self.out.push(' ');
        }
    }

    fn open(&mut self, bracket: char) {
        self.separate(bracket);
        self.punctuation(bracket);
    }

    fn punctuation(&mut self, mark: char) {
        self.out.push(mark);
        self.before = Before::Nothing;
    }

    /// This and the next two say whether they put a space first.
    fn atom(&mut self, atom: Atom) -> bool {
        let text = self.heap.atoms.name(atom);
        let is_foreign = || {
            !text.is_ascii() && text.chars().any(|c| c > self.options.last_unquoted.min(self.options.last_encodable))
        };
        if self.options.quoted && atom != known::NIL && (needs_quotes(text) || is_foreign()) {
            self.quoted(text, '\'')
        } else {
            self.token(text)
        }
    }

    fn quoted(&mut self, text: &str, quote: char) -> bool {
        let spaced = self.separate(quote);
        write_quoted(text, quote, self.options.escapes, self.options.last_encodable, self.out);
        spaced
    }

    fn token(&mut self, text: &str) -> bool {
        let spaced = text.chars().next().is_some_and(|first| self.separate(first));
        self.out.push_str(text);
        spaced
    }

    /// Writes a token that starts with a character of the same class as `first`.
    fn display(&mut self, first: char, token: impl Display) {
        self.separate(first);
        // Writing to a `String` cannot fail.
        let _ = write!(self.out, "{token}");
    }

    /// Adds a space if a token that starts with `next` would otherwise run into the one before.
    fn separate(&mut self, next: char) -> bool {
        let before = std::mem::replace(&mut self.before, Before::Token);
        let needed = match (before, next, self.out.chars().next_back()) {
            (Before::Nothing, ..) | (.., None) => false,
            (Before::PrefixOperator | Before::Minus, '(' | '{', _) | (Before::Minus, '0'..='9', _) => true,
            (Before::Colon, '(', _) => true,
            (_, '\'', Some('\'' | '0'..='9')) | (_, '"', Some('"')) => self.options.quoted,
            (.., Some(last)) => {
                (is_alphanumeric(last) && is_alphanumeric(next)) || (is_symbol(last) && is_symbol(next))
            }
        };
        if needed {
            self.out.push(' ');
        }
        needed
    }
}

/// How many arguments the text of `term` would show, with each cycle followed once.
fn unfolded_size(heap: &Heap, term: Cell, options: &WriteOptions) -> usize {
    let mut sizes = FxHashMap::<Cell, usize>::default();
    let mut stack = vec![(term, false)];
    while let Some((cell, has_parts_measured)) = stack.pop() {
        let Some(compound) = heap.as_compound(cell) else { continue };
        let parts = (0..compound.arity).map(|index| heap.arg(compound, index));
        let parts = parts.filter(|part| part.is_compound() && !options.variable_names.contains_key(part));
        if has_parts_measured {
            let size = parts.filter_map(|part| sizes.get(&part).copied()).fold(compound.arity, usize::saturating_add);
            sizes.insert(cell, size);
        } else if let Entry::Vacant(entry) = sizes.entry(cell) {
            entry.insert(0);
            stack.push((cell, true));
            stack.extend(parts.map(|part| (part, false)));
        }
    }
    sizes.get(&term).copied().unwrap_or(0)
}
