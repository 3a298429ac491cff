//! An operator-precedence parser that builds a term on the heap.
//!
//! Invariant: nothing recurses, so nesting is limited only by memory. Finished terms wait on `operands`, operators
//! that lack their right operand on `pending`, and open brackets on `groups`.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SyntaxErrorKind as Kind;
use super::chars::needs_quotes;
use super::lexer::{Lexer, Token, TokenKind};
use super::ops::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, Ops, Roles};
use super::read_options::{Place, Positions, Quotes, Read, ReadOptions, Variable};
use crate::atom::{Atom, known};
use crate::source::Span;
use crate::term::{Cell, Heap};

/// With more variables than this, a name is found by hashing instead of by a scan.
const FEW_VARIABLES: usize = 24;

/// About what a token costs on the parser's stacks and on the heap.
const BYTES_PER_TOKEN: usize = 24;

pub(super) struct Fault {
    pub kind: Kind,
    pub span: Span,
}

type Result<T> = std::result::Result<T, Fault>;

fn fault<T>(kind: Kind, span: Span) -> Result<T> {
    Err(Fault { kind, span })
}

#[derive(Clone, Copy)]
struct Operand {
    cell: Cell,
    priority: u16,
    place: Place,
}

/// A prefix or infix operator.
#[derive(Clone, Copy)]
struct Pending {
    name: Atom,
    op: Op,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Clause,
    Round,
    Curly,
    Arguments(Atom),
    List,
    /// A list after its `|`.
    ListTail,
    /// Its operands are the tag, and then each key and its value.
    Dict,
}

/// An open bracket, with the heights that the two other stacks had when it opened.
#[derive(Clone, Copy)]
struct Group {
    shape: Shape,
    /// The bracket, or the name before it.
    first: Span,
    operands: usize,
    pending: usize,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Term,
    Operator,
    Nothing,
}

pub(super) struct Parser<'a, 't> {
    heap: &'a mut Heap,
    ops: &'a Ops,
    options: &'a ReadOptions,
    text: &'t str,
    lexer: Lexer<'t>,
    operands: SmallVec<[Operand; 16]>,
    pending: SmallVec<[Pending; 16]>,
    group: Group,
    /// The groups around `group`.
    groups: SmallVec<[Group; 8]>,
    variables: Vec<Variable>,
    variable_index: FxHashMap<&'t str, usize>,
    places: FxHashMap<usize, Place>,
    has_dots: bool,
}

impl<'a, 't> Parser<'a, 't> {
    #[inline]
    pub fn new(heap: &'a mut Heap, ops: &'a Ops, text: &'t str, offset: usize, options: &'a ReadOptions) -> Self {
        Self {
            heap,
            ops,
            options,
            text,
            lexer: Lexer::new(text, offset).in_dialect(options.dialect),
            operands: SmallVec::new(),
            pending: SmallVec::new(),
            group: Group { shape: Shape::Clause, first: Span::default(), operands: 0, pending: 0 },
            groups: SmallVec::new(),
            variables: Vec::new(),
            variable_index: FxHashMap::default(),
            places: FxHashMap::default(),
            has_dots: false,
        }
    }

    pub fn read(&mut self) -> Result<Option<Read>> {
        let mut expect = Expect::Term;
        let mut allowance = self.options.max_bytes / BYTES_PER_TOKEN;
        while expect != Expect::Nothing {
            let token = self.lexer.token();
            allowance = allowance.checked_sub(1).ok_or(Fault { kind: Kind::TooLarge, span: token.span })?;
            expect = if expect == Expect::Term { self.term(token)? } else { self.operator(token)? };
        }
        Ok(self.operands.pop().map(|Operand { cell, place, .. }| Read {
            term: cell,
            variables: std::mem::take(&mut self.variables),
            span: place.bracketed,
            next: self.lexer.offset(),
            has_dots: self.has_dots,
            positions: Positions { root: place, arguments: std::mem::take(&mut self.places) },
        }))
    }

    /// Takes a token where a term is expected.
    #[inline]
    fn term(&mut self, token: Token<'t>) -> Result<Expect> {
        let span = token.span;
        let cell = match token.kind {
            TokenKind::Name("-") if matches!(self.lexer.adjacent(), Some(b'0'..=b'9')) => return self.negative(span),
            TokenKind::Name(text) => {
                let name = self.heap.atoms.intern(text);
                return self.name(name, span);
            }
            TokenKind::QuotedName(text) => {
                let name = self.heap.atoms.intern(&text);
                return self.name(name, span);
            }
            TokenKind::Variable(name) if self.lexer.adjacent() == Some(b'{') => {
                let tag = self.variable(name, span);
                return self.dict(tag, span);
            }
            TokenKind::Variable(name) => self.variable(name, span),
            TokenKind::Number(number) => self.heap.make(number),
            TokenKind::DoubleQuoted(text) => self.quoted_text(&text, self.options.double_quotes, span)?,
            TokenKind::BackQuoted(text) => self.quoted_text(&text, self.options.back_quotes, span)?,
            TokenKind::Open(b'(') => return Ok(self.open(Shape::Round, span)),
            TokenKind::Open(b'[') => return Ok(self.open(Shape::List, span)),
            TokenKind::Open(_) if self.lexer.adjacent() == Some(b'|') => return fault(Kind::QuasiQuotation, span),
            TokenKind::Open(_) => return Ok(self.open(Shape::Curly, span)),
            TokenKind::Invalid(kind) => return fault(kind, span),
            _ => return self.missing_term(token),
        };
        Ok(self.leaf(cell, span))
    }

    fn negative(&mut self, minus: Span) -> Result<Expect> {
        match self.lexer.token() {
            Token { kind: TokenKind::Number(number), span } => {
                let cell = self.heap.make(number.negated());
                Ok(self.leaf(cell, minus.to(span)))
            }
            Token { kind: TokenKind::Invalid(kind), span } => fault(kind, span),
            Token { span, .. } => fault(Kind::BadNumber, span),
        }
    }

    /// A name where a term is expected: a compound, a prefix operator or an atom.
    #[inline]
    fn name(&mut self, name: Atom, span: Span) -> Result<Expect> {
        let adjacent = self.lexer.adjacent();
        if adjacent == Some(b'(') {
            self.lexer.token();
            return Ok(self.open(Shape::Arguments(name), span));
        }
        let is_key = self.last_pending().is_some_and(|last| last.name == known::DOT);
        let roles = if is_key { Roles::default() } else { self.roles(name, span) };
        if adjacent == Some(b'{') && (!roles.is_operator() || self.is_before_entries()) {
            return self.dict(Cell::atom(name), span);
        }
        if let Some(op) = roles.prefix {
            self.pending.push(Pending { name, op, span });
            return Ok(Expect::Term);
        }
        if let Some(op) = roles.infix
            && self.follows_an_operand(op)
            && self.settle_last_operator()?
        {
            return self.infix(name, op, span);
        }
        Ok(self.leaf(Cell::atom(name), span))
    }

    /// Whether the next tokens are `{}` or `{Key:`. In `\+{a}` they are not.
    fn is_before_entries(&self) -> bool {
        let ahead: SmallVec<[TokenKind; 4]> = self.lexer.clone().skip(1).take(3).map(|token| token.kind).collect();
        match &ahead[..] {
            [TokenKind::Close(b'}'), ..] => true,
            [TokenKind::Variable(_), ..] => false,
            [_, TokenKind::Name(":"), ..] => true,
            [TokenKind::Name("-") | TokenKind::Open(_), _, TokenKind::Name(":")] => true,
            _ => false,
        }
    }

    /// Starts the dict whose tag has just been read.
    #[cold]
    fn dict(&mut self, tag: Cell, span: Span) -> Result<Expect> {
        self.lexer.token();
        self.open(Shape::Dict, span);
        self.leaf(tag, span);
        if self.lexer.clone().token().kind == TokenKind::Close(b'}') { Ok(Expect::Operator) } else { self.key() }
    }

    /// Takes a key of a dict, and its colon.
    fn key(&mut self) -> Result<Expect> {
        let Token { kind, span } = self.lexer.token();
        match (kind, self.lexer.adjacent()) {
            (TokenKind::Name("-"), Some(b'0'..=b'9')) => _ = self.negative(span)?,
            (TokenKind::Open(open @ b'['), Some(b']')) | (TokenKind::Open(open @ b'{'), Some(b'}')) => {
                let whole = span.to(self.lexer.token().span);
                self.leaf(Cell::atom(if open == b'[' { known::NIL } else { known::CURLY }), whole);
            }
            (kind, _) => {
                let key = match kind {
                    TokenKind::Name(text) => self.heap.make(text),
                    TokenKind::QuotedName(text) => self.heap.make(&*text),
                    TokenKind::Number(number) => self.heap.make(number),
                    TokenKind::Invalid(kind) => return fault(kind, span),
                    _ => return fault(Kind::KeyExpected, span),
                };
                self.leaf(key, span);
            }
        }
        match self.lexer.token() {
            _ if self.operands.last().is_some_and(|key| !key.cell.is_key()) => fault(Kind::KeyExpected, span),
            Token { kind: TokenKind::Name(":"), .. } => Ok(Expect::Term),
            Token { span, .. } => fault(Kind::ColonExpected, span),
        }
    }

    /// Puts the entries of the innermost group in the order of a dict's arguments.
    fn order_entries(&mut self) -> Result<()> {
        let entries = self.operands[self.group.operands + 1..].as_chunks_mut::<2>().0;
        if let Err(twice) = self.heap.sort_entries(entries, |[key, _]| key.cell) {
            let later = entries.iter().rfind(|[key, _]| key.cell == twice);
            return fault(Kind::DuplicateKey, later.map_or(self.group.first, |[key, _]| key.place.span));
        }
        entries.iter_mut().for_each(|entry| entry.reverse());
        Ok(())
    }

    /// Whether the operator just before `infix` is better taken as the end of its left operand, as in `- = X`.
    fn follows_an_operand(&self, infix: Op) -> bool {
        let Some(last) = self.last_pending() else { return false };
        let mut ahead = self.lexer.clone();
        match ahead.token().kind {
            TokenKind::Close(_) | TokenKind::Comma | TokenKind::Bar | TokenKind::FullStop | TokenKind::EndOfText => {
                false
            }
            _ if last.op.priority < infix.priority => true,
            // In `dynamic mod/2` the middle name is an atom.
            TokenKind::Name(next) => {
                let roles = self.heap.atoms.find(next).map(|next| self.ops.roles(self.options.module, next));
                roles.is_none_or(|roles| roles.infix.is_none() && roles.postfix.is_none())
            }
            _ => true,
        }
    }

    /// Punctuation where a term is expected. That is right only in `[]`, `{}` and `f()`, or after an operator that
    /// turns out to be an atom or postfix.
    fn missing_term(&mut self, token: Token<'t>) -> Result<Expect> {
        if self.settle_last_operator()? {
            return self.operator(token);
        }
        let is_empty = self.operands.len() == self.group.operands;
        let whole = self.group.first.to(token.span);
        match (self.group.shape, &token.kind) {
            (Shape::Clause, TokenKind::EndOfText) if is_empty => Ok(Expect::Nothing),
            (Shape::Arguments(_), TokenKind::Close(b')')) if is_empty => Ok(self.close(token.span)),
            (Shape::List, TokenKind::Close(b']')) if is_empty => self.empty_brackets(known::NIL, whole),
            (Shape::Curly, TokenKind::Close(b'}')) if is_empty => self.empty_brackets(known::CURLY, whole),
            (_, TokenKind::EndOfText) if !self.options.full_stop_optional => fault(Kind::EndOfText, token.span),
            _ => fault(Kind::TermExpected, token.span),
        }
    }

    fn empty_brackets(&mut self, name: Atom, span: Span) -> Result<Expect> {
        self.leave_group();
        match self.lexer.adjacent() {
            Some(b'(') => {
                self.lexer.token();
                Ok(self.open(Shape::Arguments(name), span))
            }
            Some(b'{') => self.dict(Cell::atom(name), span),
            _ => Ok(self.leaf(Cell::atom(name), span)),
        }
    }

    /// Gives up waiting for the right operand of the last operator, if it can do without one.
    fn settle_last_operator(&mut self) -> Result<bool> {
        let Some(Pending { name, op, span }) = self.last_pending() else { return Ok(false) };
        if !op.kind.is_infix() {
            self.pending.pop();
            self.leaf(Cell::atom(name), span);
        } else if let Some(postfix) = self.roles(name, span).postfix {
            self.pending.pop();
            self.postfix(name, postfix, span)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes a token that follows a term.
    #[inline]
    fn operator(&mut self, Token { kind, span }: Token<'t>) -> Result<Expect> {
        let name = match (kind, self.group.shape) {
            (TokenKind::Comma, Shape::Arguments(_) | Shape::List) => {
                self.reduce(MAX_PRIORITY)?;
                return Ok(Expect::Term);
            }
            (TokenKind::Close(b')'), Shape::Round | Shape::Arguments(_))
            | (TokenKind::Close(b']'), Shape::List | Shape::ListTail)
            | (TokenKind::Close(b'}'), Shape::Curly) => {
                self.reduce(MAX_PRIORITY)?;
                return Ok(self.close(span));
            }
            (TokenKind::Comma, Shape::Dict) => {
                self.reduce(MAX_PRIORITY)?;
                return self.key();
            }
            (TokenKind::Close(b'}'), Shape::Dict) => {
                self.reduce(MAX_PRIORITY)?;
                self.order_entries()?;
                return Ok(self.close(span));
            }
            (TokenKind::Bar, Shape::List) => {
                self.reduce(MAX_PRIORITY)?;
                self.group.shape = Shape::ListTail;
                return Ok(Expect::Term);
            }
            (TokenKind::EndOfText, _) if !self.options.full_stop_optional => return fault(Kind::EndOfText, span),
            (TokenKind::FullStop | TokenKind::EndOfText, Shape::Clause) => {
                self.reduce(MAX_PRIORITY)?;
                return Ok(Expect::Nothing);
            }
            (TokenKind::Comma | TokenKind::Bar, Shape::ListTail) => return fault(Kind::AfterListTail, span),
            (TokenKind::Comma, _) => known::COMMA,
            (TokenKind::Bar, _) => known::BAR,
            (TokenKind::Name(text), _) => self.heap.atoms.intern(text),
            (TokenKind::QuotedName(text), _) => self.heap.atoms.intern(&text),
            (TokenKind::Close(_), Shape::Clause) => return fault(Kind::UnopenedBracket, span),
            (TokenKind::Close(_) | TokenKind::FullStop | TokenKind::EndOfText, _) => {
                return fault(Kind::UnclosedBracket { open: self.opening_bracket() }, span);
            }
            (TokenKind::Invalid(kind), _) => return fault(kind, span),
            _ => return fault(Kind::OperatorExpected, span),
        };
        match self.roles(name, span) {
            Roles { infix: Some(op), .. } => self.infix(name, op, span),
            Roles { postfix: Some(op), .. } => self.postfix(name, op, span),
            _ => fault(Kind::OperatorExpected, span),
        }
    }

    /// How the name at `span` may be an operator. Needless quotes make it a plain atom.
    #[inline]
    fn roles(&self, name: Atom, span: Span) -> Roles {
        let roles = self.ops.roles(self.options.module, name);
        let is_quoted = || self.text.as_bytes().get(span.start as usize) == Some(&b'\'');
        if roles.is_operator() && is_quoted() && !needs_quotes(self.heap.atoms.name(name)) {
            return Roles::default();
        }
        roles
    }

    fn infix(&mut self, name: Atom, op: Op, span: Span) -> Result<Expect> {
        self.reduce(op.left())?;
        if self.options.dialect.iso
            && op.priority > ARGUMENT_PRIORITY
            && !matches!(self.group.shape, Shape::Clause | Shape::Round | Shape::Curly)
        {
            return fault(Kind::PriorityClash { outer: self.group.first }, span);
        }
        if name == known::DOT
            && !self.options.any_dots
            && !self.operands.last().is_some_and(|left| self.may_be_dict(left.cell))
        {
            return fault(Kind::Dot, span);
        }
        self.pending.push(Pending { name, op, span });
        Ok(Expect::Term)
    }

    /// A list of pairs may stand for a dict, and so may `$Name` at the top level.
    fn may_be_dict(&self, term: Cell) -> bool {
        let name = self.heap.as_compound(term).map(|compound| compound.name);
        let is_holder =
            |name| matches!(name, known::DICT | known::DOT | known::CONS) || self.heap.atoms.name(name) == "$";
        term.is_var() || name.is_some_and(is_holder)
    }

    fn postfix(&mut self, name: Atom, op: Op, span: Span) -> Result<Expect> {
        self.reduce(op.left())?;
        let base = self.operands.len() - 1;
        let operand = self.operands[base];
        if operand.priority > op.left() {
            return fault(Kind::PriorityClash { outer: span }, operand.place.name);
        }
        self.compound(name, base, op.priority, operand.place.bracketed.to(span), span);
        Ok(Expect::Operator)
    }

    #[inline]
    fn last_pending(&self) -> Option<Pending> {
        self.pending[self.group.pending..].last().copied()
    }

    /// Applies the pending operators whose priority is at most `limit`.
    #[inline]
    fn reduce(&mut self, limit: u16) -> Result<()> {
        while let Some(pending) = self.last_pending().filter(|pending| pending.op.priority <= limit) {
            self.pending.pop();
            self.apply(pending)?;
        }
        Ok(())
    }

    fn apply(&mut self, Pending { name, op, span }: Pending) -> Result<()> {
        let last = self.operands.len() - 1;
        let base = last - usize::from(op.kind.is_infix());
        let (left, right) = (&self.operands[base], &self.operands[last]);
        if right.priority > op.right() {
            return fault(Kind::PriorityClash { outer: span }, right.place.name);
        }
        if base < last && left.priority > op.left() {
            return fault(Kind::PriorityClash { outer: span }, left.place.name);
        }
        let first = if base < last { left.place.bracketed } else { span };
        self.compound(name, base, op.priority, first.to(right.place.bracketed), span);
        Ok(())
    }

    #[inline]
    fn open(&mut self, shape: Shape, first: Span) -> Expect {
        self.groups.push(self.group);
        self.group = Group { shape, first, operands: self.operands.len(), pending: self.pending.len() };
        Expect::Term
    }

    fn opening_bracket(&self) -> Span {
        let Group { shape, first, .. } = self.group;
        if let Shape::Arguments(_) | Shape::Dict = shape {
            Span::new(first.end as usize, first.end as usize + 1)
        } else {
            first
        }
    }

    #[inline]
    fn leave_group(&mut self) {
        self.group = self.groups.pop().unwrap_or(self.group);
    }

    /// Turns the operands of the innermost group into one.
    #[inline]
    fn close(&mut self, bracket: Span) -> Expect {
        let Group { shape, first, operands: base, .. } = self.group;
        let whole = first.to(bracket);
        self.leave_group();
        match shape {
            Shape::Arguments(name) => self.compound(name, base, 0, whole, first),
            Shape::Dict => self.compound(known::DICT, base, 0, whole, first),
            Shape::Curly => self.compound(known::CURLY, base, 0, whole, first),
            Shape::List | Shape::ListTail => {
                if shape == Shape::List {
                    self.leaf(Cell::NIL, bracket);
                }
                for item in (base..self.operands.len() - 1).rev() {
                    let start = if item == base { first } else { self.operands[item].place.bracketed };
                    self.compound(known::CONS, item, 0, start.to(bracket), start);
                }
            }
            Shape::Round | Shape::Clause => {
                let operand = &mut self.operands[base];
                (operand.priority, operand.place.bracketed) = (0, whole);
            }
        }
        Expect::Operator
    }

    /// Replaces the operands from `base` up by a compound that has them as its arguments.
    #[inline]
    fn compound(&mut self, name: Atom, base: usize, priority: u16, span: Span, name_span: Span) {
        self.has_dots |= name == known::DOT;
        let arguments = &self.operands[base..];
        let cell = self.heap.begin_compound(name, arguments.len());
        let addresses = self.heap.top()..;
        self.heap.extend(arguments.iter().map(|argument| argument.cell));
        if self.options.positions {
            self.places.extend(addresses.zip(arguments.iter().map(|argument| argument.place)));
        }
        self.operands.truncate(base);
        self.operands.push(Operand { cell, priority, place: Place { span, name: name_span, bracketed: span } });
    }

    #[inline]
    fn leaf(&mut self, cell: Cell, span: Span) -> Expect {
        self.operands.push(Operand { cell, priority: 0, place: Place { span, name: span, bracketed: span } });
        Expect::Operator
    }

    fn variable(&mut self, name: &'t str, span: Span) -> Cell {
        if name == "_" {
            return self.heap.new_var();
        }
        let text = self.text.as_bytes();
        let mut few = self.variables.iter().take(FEW_VARIABLES);
        let found = few.position(|variable| text.get(variable.name.range()) == Some(name.as_bytes()));
        if let Some(index) = found.or_else(|| self.variable_index.get(name).copied()) {
            let variable = &mut self.variables[index];
            variable.occurrences = variable.occurrences.saturating_add(1);
            return variable.cell;
        }
        if self.variables.len() >= FEW_VARIABLES {
            self.variable_index.insert(name, self.variables.len());
        }
        let cell = self.heap.new_var();
        self.variables.push(Variable { name: span, cell, occurrences: 1 });
        cell
    }

    fn quoted_text(&mut self, text: &str, quotes: Quotes, span: Span) -> Result<Cell> {
        Ok(match quotes {
            Quotes::String => self.heap.new_string(text),
            Quotes::Atom => self.heap.make(text),
            _ if text.len() > self.options.max_bytes / BYTES_PER_TOKEN => return fault(Kind::TooLarge, span),
            Quotes::Codes => self.heap.new_list(text.chars().map(|c| Cell::small(u32::from(c).into()))),
            Quotes::Chars => self.heap.map_to_list(text.chars(), |heap, c| Cell::atom(heap.atoms.char(c))),
        })
    }
}
