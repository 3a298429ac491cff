//! What the explaining tools in the prelude ask about a program: how a goal is defined, and where it was written.

use super::comments::Comment;
use super::places::{Place, Places, Queries, place_clause, place_query};
use super::show::show_term;
use crate::atom::known;
use crate::builtins::database::clauses::referenced;
use crate::db::code::PredId;
use crate::db::{Definition, Form, Pred};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Result};
use crate::term::{Cell, Heap};

const LEAST_WIDTH: usize = 8;
const GREATEST_WIDTH: usize = 10_000;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$definition(+Module, +Goal, -Definition)",
        "Definition is program(Home, Neck, Modes), library(Modes), tabled or undefined. Modes are meta_predicate's.",
        definition,
    ),
    Builtin::new("$is_declared_det(+Module, +Goal)", "det/1 has declared the predicate of Goal.", |m| {
        Ok(called(m)?.is_some_and(|id| m.db.pred(id).det))
    }),
    Builtin::new(
        "$placed_clause(+Reference, -Form, -Clause, -Place, -Names)",
        "Clause is a stored fact, rule or match, with its Place or `none`, and Name = Variable pairs.",
        |m| {
            let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
            let source = m.db.pred(pred).clauses.get(position).source.clone();
            let form = match source.form {
                Form::Fact => "fact",
                Form::Rule => "rule",
                Form::Match => "match",
            };
            let placed = place_clause(m, &source, m.db.pred(pred).module);
            Ok(m.unify(m.arg(1), form)? && unify_placed(m, 2, placed.term, placed.place, placed.names)?)
        },
    ),
    Builtin::new(
        "$placed_query(+Which, -Query, -Place, -Names)",
        "Query is the top level's `current` or `last`.",
        |m| {
            let is_last = m.heap.atom_name(m.arg(0)) == Some("last");
            let queries = m.state::<Queries>();
            let start = if is_last { queries.last } else { queries.current };
            let Some(placed) = start.and_then(|start| place_query(m, start)) else { return Ok(false) };
            let query = m.heap.qualify(m.source_module, placed.term);
            unify_placed(m, 1, query, placed.place, placed.names)
        },
    ),
    Builtin::new("$placed_caller(-Clause, -Place, -Names)", "Clause is the program's that is running.", |m| {
        let Some((pred, source)) = m.calling_clause() else { return Ok(false) };
        let placed = place_clause(m, &source, m.db.pred(pred).module);
        unify_placed(m, 0, placed.term, placed.place, placed.names)
    }),
    Builtin::new("$part_place(+Place, +N, -Part)", "Part is the place of the Nth argument of what is at Place.", |m| {
        let argument = m.heap.natural(m.arg(1))?.saturating_sub(1);
        let part = Place::from_term(m.arg(0)).map(|place| m.state::<Places>().part(place, argument));
        m.unify(m.arg(2), part.map_or(m.arg(0), Place::to_term))
    }),
    Builtin::new("$is_made_up(+Place)", "The goal at Place comes from a translation, and is not in the text.", |m| {
        Ok(Place::from_term(m.arg(0)).is_some_and(|place| !m.state::<Places>().is_written(place)))
    }),
    Builtin::new(
        "$citation(+Place, +Part, -Citation)",
        "Citation is cite(File, Line, Text, Folded, Comment) for the `goal` at Place or the `head` of its clause.",
        citation,
    ),
    Builtin::new("$show(+Term, +Module, +Names, +Width, -Text)", "Text is Term as a line of at most Width.", |m| {
        let [term, module, names, width, text] = m.args();
        m.heap.list_length(names)?;
        let width = m.heap.natural(width)?.clamp(LEAST_WIDTH, GREATEST_WIDTH);
        let shown = show_term(m, term, m.heap.atom(module)?, names, width);
        let shown = m.heap.new_string(&shown);
        m.unify(text, shown)
    }),
    Builtin::new("$spelled_alike(+Left, +Right)", "One of two texts could be a slip for the other.", |m| {
        let [left, right] = m.args().map(|text| m.heap.as_word(text).filter(|text| text.len() <= 200));
        let Some((left, right)) = left.zip(right) else { return Ok(false) };
        // Short words such as `cat` and `bat` are often both meant.
        let is_long = left.chars().count().min(right.chars().count()) >= 4;
        Ok(if is_long { crate::diagnostics::is_near(left, right) } else { left.eq_ignore_ascii_case(right) })
    }),
    Builtin::new("$divert_calls(+On)", "Whether the program's calls go to '$traced_call'/1 from now on.", |m| {
        let is_on = m.heap.boolean(m.arg(0))?;
        m.divert_calls(is_on && m.sandbox_depth() == 0);
        Ok(true)
    }),
    Builtin::new("$pause_diversion(+Paused)", "Whether calls run as usual, until backtracking undoes this.", |m| {
        m.pause_diversion(m.heap.boolean(m.arg(0))?);
        Ok(true)
    }),
];

fn definition(m: &mut Machine) -> Result<bool> {
    let Some(pred) = called(m)?.map(|id| m.db.pred(id)) else { return m.unify(m.arg(2), "undefined") };
    let definition = if pred.is_tabled() {
        "tabled".into()
    } else if pred.definition != Definition::Clauses || pred.transparent || m.db.is_library(pred.module) {
        Datum::Compound("library", vec![m.heap.new_list(pred.meta.iter().flatten().copied()).into()])
    } else {
        with_clauses(&mut m.heap, pred)
    };
    m.unify(m.arg(2), &definition)
}

fn with_clauses(heap: &mut Heap, pred: &Pred) -> Datum {
    let neck = if pred.single_sided { known::MATCH_ARROW } else { known::NECK };
    let modes = heap.new_list(pred.meta.iter().flatten().copied());
    Datum::Compound("program", vec![pred.module.into(), neck.into(), modes.into()])
}

/// The predicate that the goal in the second argument calls in the module in the first.
fn called(m: &mut Machine) -> Result<Option<PredId>> {
    let Some(goal) = m.heap.as_callable(m.arg(1)) else { return Ok(None) };
    m.lookup(m.heap.atom(m.arg(0))?, goal.functor())
}

/// Unifies three arguments, from the one at `first` on.
fn unify_placed(m: &mut Machine, first: usize, term: Cell, place: Option<Place>, names: Cell) -> Result<bool> {
    let place = place.map_or_else(|| m.heap.make("none"), Place::to_term);
    Ok(m.unify(m.arg(first), term)? && m.unify(m.arg(first + 1), place)? && m.unify(m.arg(first + 2), names)?)
}

fn citation(m: &mut Machine) -> Result<bool> {
    let Some(place) = Place::from_term(m.arg(0)) else { return Ok(false) };
    let is_head = m.heap.atom_name(m.arg(1)) == Some("head");
    let mut places = std::mem::take(m.state::<Places>());
    let citation = places.cite(&m.sources, place, is_head);
    *m.state::<Places>() = places;
    let Some(citation) = citation else { return Ok(false) };
    let mut string = |text: &str| Datum::from(m.heap.new_string(&crate::diagnostics::printable(text)));
    let comment = match &citation.comment {
        Some(Comment::Own(text)) => Datum::Compound("own", vec![string(text)]),
        Some(Comment::Shared(text)) => Datum::Compound("shared", vec![string(text)]),
        None => "none".into(),
    };
    let line = (citation.line as i64).into();
    let parts = vec![string(&citation.file), line, string(&citation.text), string(&citation.folded), comment];
    m.unify(m.arg(2), &Datum::Compound("cite", parts))
}
