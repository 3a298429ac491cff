//! Places: small integers that stand for a part of a clause or query, and the text that each leads to.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::comments::{Comment, Comments, shorten};
use crate::atom::{Atom, known};
use crate::builtins::dicts::notation::expand_goal;
use crate::db::{Form, Origin, Source};
use crate::diagnostics::ClauseText;
use crate::engine::{Extension, Machine};
use crate::source::{SourceId, Sources, Span};
use crate::syntax::{ReadOptions, read_term};
use crate::term::Cell;

/// A goal of several lines is folded to its first if it has more characters than this.
const FOLDED_WIDTH: usize = 56;
/// The most characters shown of any goal.
const LONGEST_LINE: usize = 100;
const POSITION_BITS: u32 = 30;

/// Where the top level's running query starts, and the last one that did not ask for an explanation.
#[derive(Default)]
pub struct Queries {
    pub current: Option<(SourceId, usize)>,
    pub last: Option<(SourceId, usize)>,
}

impl Extension for Queries {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// A cell of a stored clause whose text is known.
#[derive(Clone, Copy)]
pub struct Place {
    clause: usize,
    position: usize,
}

impl Place {
    pub fn to_term(self) -> Cell {
        Cell::small((self.clause as i64) << POSITION_BITS | self.position as i64)
    }

    pub fn from_term(term: Cell) -> Option<Self> {
        let number = u64::try_from(term.as_small()?).ok()?;
        Some(Self {
            clause: (number >> POSITION_BITS) as usize,
            position: (number & ((1 << POSITION_BITS) - 1)) as usize,
        })
    }
}

/// A goal as its author wrote it.
pub struct Citation {
    pub file: String,
    pub line: usize,
    /// On one line, without comments.
    pub text: String,
    /// The same, cut short if it is long.
    pub folded: String,
    pub comment: Option<Comment>,
}

/// The clauses that have been read again.
#[derive(Default)]
pub struct Places {
    texts: Vec<Rc<ClauseText>>,
    /// By the address of the stored clause, which its text keeps in use.
    numbers: FxHashMap<usize, usize>,
    comments: FxHashMap<SourceId, Comments>,
}

impl Extension for Places {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

impl Places {
    /// The place of an argument, counted from 0. What a variable stands for is at the place of the variable.
    pub fn part(&self, place: Place, argument: usize) -> Place {
        let position = self.texts.get(place.clause).and_then(|text| text.descend(place.position, [argument]));
        Place { position: position.unwrap_or(place.position), ..place }
    }

    /// False for a goal that a translation made up.
    pub fn is_written(&self, place: Place) -> bool {
        self.texts.get(place.clause).is_some_and(|text| text.span_at(place.position).is_some())
    }

    /// A clause is cited by its head, but a grammar rule whole, as its first terminals count as part of its head.
    pub fn cite(&mut self, sources: &Sources, place: Place, is_head: bool) -> Option<Citation> {
        let clause = self.texts.get(place.clause)?;
        let source = sources.get(clause.source);
        let span = match (is_head, clause.is_grammar_rule) {
            (true, true) => clause.span,
            (true, false) => clause.head,
            (false, _) => with_brackets(&source.text, clause.goal_span(place.position)),
        };
        let comments = self.comments.entry(clause.source).or_insert_with(|| Comments::of(&source.text));
        let code = comments.without(&source.text, span);
        let lines: Vec<&str> = code.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let text = lines.join(" ");
        let folded = match lines[..] {
            [first, _, ..] if first.ends_with(['(', '[']) => shorten(&text, FOLDED_WIDTH),
            [first, _, ..] if text.chars().count() > FOLDED_WIDTH => shorten(&format!("{first} ..."), LONGEST_LINE),
            _ => shorten(&text, LONGEST_LINE),
        };
        let comment = comments.about(source, span, clause.span);
        Some(Citation { file: source.name.clone(), line: source.line(span.start), text, folded, comment })
    }
}

/// Takes in the round brackets around a goal, unless they are those of an argument list.
fn with_brackets(text: &str, span: Span) -> Span {
    let before = text.get(..span.start as usize).unwrap_or_default().trim_end();
    let after = text.get(span.end as usize..).unwrap_or_default().trim_start();
    match before.strip_suffix('(') {
        Some(rest) if after.starts_with(')') && !rest.ends_with(|last: char| last.is_alphanumeric() || last == '_') => {
            Span::new(rest.len(), text.len() - after.len() + 1)
        }
        _ => span,
    }
}

/// A fresh copy of a clause or a query.
pub struct Placed {
    pub term: Cell,
    pub place: Option<Place>,
    /// A list of `Name = Variable`.
    pub names: Cell,
}

pub fn place_clause(m: &mut Machine, source: &Source, module: Atom) -> Placed {
    let number = text_number(m, source, module);
    let base = m.heap.top();
    let term = m.heap.import(&source.cells);
    let text = number.map(|number| m.state::<Places>().texts[number].clone());
    let names = m.heap.map_to_list(text.iter().flat_map(|text| text.variables()), |heap, (position, name)| {
        let name = heap.make(name);
        heap.new_compound(known::UNIFY, &[name, Cell::reference(base + position)])
    });
    Placed { term, place: number.map(|clause| Place { clause, position: 0 }), names }
}

pub fn place_query(m: &mut Machine, (source, offset): (SourceId, usize)) -> Option<Placed> {
    let (text, module) = (m.sources.get(source).text.clone(), m.source_module);
    let options = ReadOptions { full_stop_optional: true, ..m.read_options(module) };
    let read = read_term(&mut m.heap, &m.ops, &text, offset, &options).ok()??;
    super::earlier::recall(m, &read, &text).ok()?;
    let mut cells = vec![if read.has_dots { expand_goal(m, read.term, module).ok()? } else { read.term }];
    m.heap.export_as_tree(&mut cells);
    let origin = Some(Origin { source, offset: read.span.start });
    let query = Source { cells: cells.into(), form: Form::Fact, oversized: false, origin };
    Some(place_clause(m, &query, module))
}

fn text_number(m: &mut Machine, source: &Source, module: Atom) -> Option<usize> {
    if let Some(&number) = m.state::<Places>().numbers.get(&source.cells.as_ptr().addr()) {
        return Some(number);
    }
    let text = ClauseText::read(m, source, module)?;
    let places = m.state::<Places>();
    places.numbers.insert(source.cells.as_ptr().addr(), places.texts.len());
    places.texts.push(Rc::new(text));
    Some(places.texts.len() - 1)
}
