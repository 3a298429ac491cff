//! The terms that the read options `subterm_positions` and `comments` give.

use super::properties::position_term;
use crate::atom::known;
use crate::source::Span;
use crate::stream::Position;
use crate::syntax::{Lexer, Place, Read, comment_spans};
use crate::term::{Cell, Heap};

/// A list of `Position-String`, one for each comment in `text`.
pub fn comments(heap: &mut Heap, text: &str, mut position: Position) -> Cell {
    let mut passed = 0;
    heap.map_to_list(comment_spans(text), |heap, span| {
        position = advance(position, &text[passed..span.start as usize]);
        passed = span.start as usize;
        let pair = [heap.make(&position_term(position)), heap.new_string(span.of(text))];
        heap.new_compound(known::MINUS, &pair)
    })
}

/// Builds the position term of what was read, from the top down.
pub struct Layout<'a> {
    text: &'a str,
    read: &'a Read,
    /// The number of characters in the stream before the text.
    base: i64,
    /// The offsets of the bytes that do not start a character.
    continuations: Vec<u32>,
    /// Subterms still to be described, each with the heap address at which its description goes.
    pending: Vec<(Cell, Place, usize)>,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str, start: Position, read: &'a Read) -> Self {
        let continuations = (0..read.span.end).filter(|&offset| !text.is_char_boundary(offset as usize)).collect();
        Self { text, read, base: start.chars as i64, continuations, pending: Vec::new() }
    }

    pub fn build(mut self, heap: &mut Heap) -> Cell {
        let root = self.later(heap, self.read.term, self.read.positions.root);
        while let Some((term, place, address)) = self.pending.pop() {
            let description = self.describe(heap, term, place);
            heap.set(address, description);
        }
        root
    }

    /// A variable that will be bound to the description of `term`.
    fn later(&mut self, heap: &mut Heap, term: Cell, place: Place) -> Cell {
        let variable = heap.new_var();
        self.pending.push((term, place, variable.index()));
        variable
    }

    fn argument(&mut self, heap: &mut Heap, address: usize) -> Cell {
        self.later(heap, heap.at(address), self.read.positions.at(address).unwrap_or_default())
    }

    fn ends(&self, span: Span) -> [Cell; 2] {
        [span.start, span.end].map(|offset| {
            let surplus = self.continuations.partition_point(|&continuation| continuation < offset);
            Cell::small(self.base + i64::from(offset) - surplus as i64)
        })
    }

    fn describe(&mut self, heap: &mut Heap, term: Cell, place: Place) -> Cell {
        let [from, to] = self.ends(place.bracketed);
        if place.bracketed != place.span {
            let inner = self.later(heap, term, Place { bracketed: place.span, ..place });
            return heap.new_named("parentheses_term_position", &[from, to, inner]);
        }
        match (place.name.of(self.text), heap.as_compound(term)) {
            (name, _) if name.starts_with(['"', '`']) => heap.new_named("string_position", &[from, to]),
            (_, None) => heap.new_compound(known::MINUS, &[from, to]),
            (_, Some(parts)) if heap.as_dict(term).is_some() && place.span.of(self.text).ends_with('}') => {
                let mut values: Vec<usize> = (parts.first + 1..parts.first + parts.arity).step_by(2).collect();
                values.sort_by_key(|&address| self.read.positions.at(address).map(|value| value.span.start));
                let ([tag_from, tag_to], entries) =
                    (self.ends(place.name), heap.map_to_list(values, |heap, address| self.entry(heap, address)));
                heap.new_named("dict_position", &[from, to, tag_from, tag_to, entries])
            }
            ("{", Some(braces)) => {
                let inner = self.argument(heap, braces.first);
                heap.new_named("brace_term_position", &[from, to, inner])
            }
            ("[", Some(list)) => {
                let [elements, tail] = self.list(heap, list.first, place.span.end);
                heap.new_named("list_position", &[from, to, elements, tail])
            }
            (_, Some(compound)) => {
                let [name_from, name_to] = self.ends(place.name);
                let addresses = compound.first..compound.first + compound.arity;
                let arguments = heap.map_to_list(addresses, |heap, address| self.argument(heap, address));
                heap.new_named("term_position", &[from, to, name_from, name_to, arguments])
            }
        }
    }

    /// The description of the entry of a dict whose value is at `address`.
    fn entry(&mut self, heap: &mut Heap, address: usize) -> Cell {
        let [value, key] =
            [address, address + 1].map(|part| self.read.positions.at(part).unwrap_or_default().bracketed);
        let ([from, to], [colon_from, colon_to]) =
            (self.ends(key.to(value)), self.ends(Lexer::new(self.text, key.end as usize).token().span));
        let parts = [
            from,
            to,
            colon_from,
            colon_to,
            heap.at(address + 1),
            self.argument(heap, address + 1),
            self.argument(heap, address),
        ];
        heap.new_named("key_value_position", &parts)
    }

    /// The descriptions of a list's elements and of its tail. Only a tail written after `|` ends before the list does.
    fn list(&mut self, heap: &mut Heap, mut pair: usize, end: u32) -> [Cell; 2] {
        let mut elements = Vec::new();
        let tail = loop {
            elements.push(self.argument(heap, pair));
            if self.read.positions.at(pair + 1).is_some_and(|tail| tail.bracketed.end < end) {
                break self.argument(heap, pair + 1);
            }
            match heap.as_compound(heap.at(pair + 1)) {
                Some(next) => pair = next.first,
                None => break heap.make("none"),
            }
        };
        [heap.new_list(elements), tail]
    }
}

/// The position after `text`, if it starts at `position`.
pub fn advance(mut position: Position, text: &str) -> Position {
    position.pass_text(text);
    position.bytes += text.len() as u64;
    position
}
