//! What is known about one error: its term, the goal that raised it, and how to show values in the user's names.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::words::indicator;
use super::super::{ClauseText, Diagnostic, excerpt};
use super::site::{Part, Site};
use crate::atom::known;
use crate::db::Definition;
use crate::db::code::PredId;
use crate::engine::{Backtrace, Machine, Step};
use crate::source::{SourceId, Span};
use crate::syntax::{WriteOptions, is_symbol, write_term};
use crate::term::{Cell, Stored};

/// A value in a message is cut down until it has about this many characters.
const SHOWN_CHARS: usize = 70;

/// Predicates that raise an error on behalf of their caller.
const RAISERS: &[&str] = &["throw", "must_be", "is_of_type", "assertion"];

pub struct Scene<'a> {
    pub m: &'a mut Machine,
    pub ball: Cell,
    pub trace: Option<&'a Backtrace>,
    /// The directive or query that was running.
    pub outermost: Option<(SourceId, Span)>,
    pub site: Option<Site>,
    /// The term at fault, if a builtin has named it.
    pub culprit: Option<Cell>,
    /// The call that raised the error.
    pub raised: Option<Cell>,
    /// The head of each step.
    pub heads: Vec<Cell>,
}

impl Step {
    pub(super) fn is_same_goal(&self, other: &Self) -> bool {
        self.goal == other.goal && Rc::ptr_eq(&self.source.cells, &other.source.cells)
    }
}

impl<'a> Scene<'a> {
    pub fn new(
        m: &'a mut Machine,
        ball: &Stored,
        trace: Option<&'a Backtrace>,
        outermost: Option<(SourceId, Span)>,
    ) -> Self {
        let ball = m.heap.load(ball);
        let ball = m.heap.args_of(ball, known::CONSTRAINED).map_or(ball, |[ball, _]| ball);
        let mut scene = Self { m, ball, trace, outermost, site: None, culprit: None, raised: None, heads: Vec::new() };
        let values = trace.map(|trace| scene.m.heap.load(&trace.values));
        let heap = &scene.m.heap;
        let (Some(trace), Some([culprits, call, pairs])) =
            (trace, values.and_then(|values| heap.args_of(values, known::CALL)))
        else {
            return scene;
        };
        let pairs: Vec<[Cell; 2]> = heap.elements(pairs).filter_map(|pair| heap.args_of(pair, known::MINUS)).collect();
        scene.culprit = heap.elements(culprits).next();
        scene.raised = trace.callee.map(|_| call);
        scene.heads = pairs.iter().map(|&[head, _]| head).collect();
        let written = trace.steps.iter().enumerate().find_map(|(index, step)| Some((index, scene.text_of(step)?)));
        scene.site = match written {
            Some((index, text)) => {
                let raised = scene.raised.filter(|_| index == 0);
                let site = Site::new(&scene.m.heap, text, trace.steps[index].goal, pairs[index][1], raised);
                Some(Site { step: Some(index), ..site })
            }
            None => outermost.and_then(|place| Site::in_query(scene.m, place, call, scene.culprit)),
        };
        scene
    }

    pub fn text_of(&mut self, step: &Step) -> Option<ClauseText> {
        let module = self.m.db.pred(step.pred).module;
        ClauseText::read(self.m, &step.source, module)
    }

    /// The place of the goal, or else of the whole directive or query.
    pub fn place(&self) -> Option<(SourceId, Span)> {
        self.site.as_ref().map(|site| (site.text.source, site.goal.span)).or(self.outermost)
    }

    /// An error that marks a part of the goal, if there is one to mark.
    pub fn error_at(&self, part: Option<Part>, message: String) -> Diagnostic {
        let place = self.site.as_ref().zip(part).map(|(site, part)| (site.text.source, part.span));
        Diagnostic { place, ..Diagnostic::error(message) }
    }

    /// Whether the builtin that raised the error has said what to change.
    pub fn has_cure(&self) -> bool {
        self.trace.is_some_and(|trace| trace.help.is_some())
    }

    pub fn line_of(&self, source: SourceId, span: Span) -> String {
        let source = self.m.sources.get(source);
        format!("{}:{}", source.name, source.line(span.start))
    }

    pub fn find(&self, term: Cell) -> Option<Part> {
        self.site.as_ref()?.find(&self.m.heap, term)
    }

    /// A part as the user wrote it.
    pub fn written(&self, part: Part) -> String {
        excerpt(self.site.as_ref().map_or("", |site| site.text.text(part.span)))
    }

    /// A value, with its variables called what the goal calls them.
    pub fn show(&self, term: Cell) -> String {
        let variables = self.site.iter().flat_map(|site| site.parts.iter().rev()).filter(|part| part.value.is_var());
        show(self.m, term, &variables.map(|&part| (part.value, self.written(part))).collect())
    }

    /// A call, with `_` for what was unbound.
    pub fn show_call(&self, call: Cell) -> String {
        show(self.m, call, &FxHashMap::default())
    }

    /// An atom's own text, and any other term as it is written.
    pub fn word(&self, term: Cell) -> String {
        match self.m.heap.text(term) {
            Ok(text) if term.is_atomic() && term != Cell::NIL => text.chars().take(4 * SHOWN_CHARS).collect(),
            _ => self.show(term),
        }
    }

    pub fn name_of(&self, pred: PredId) -> String {
        let pred = self.m.db.pred(pred);
        indicator(self.m.heap.atoms.name(pred.name), pred.arity)
    }

    /// The name and arity of the marked goal.
    pub fn goal_name(&self) -> Option<(&str, usize)> {
        let site = self.site.as_ref()?;
        let goal = site.text.block().callable(site.text.block().get(site.goal.position))?;
        Some((self.m.heap.atoms.name(goal.name), goal.arity))
    }

    /// The library or built-in predicate that the marked goal calls.
    pub fn called(&mut self) -> Option<PredId> {
        let site = self.site.as_ref()?;
        let goal = site.text.block().callable(site.text.block().get(site.goal.position))?;
        let module = site.step.zip(self.trace).map(|(step, trace)| self.m.db.pred(trace.steps[step].pred).module);
        let pred = self.m.lookup(module.unwrap_or(self.m.source_module), goal.functor()).ok()??;
        self.m.db.is_library(self.m.db.pred(pred).module).then_some(pred)
    }

    /// The two arguments of the error's `context/2`, where they are bound.
    fn context(&self) -> [Option<Cell>; 2] {
        let heap = &self.m.heap;
        let context =
            heap.args_of(self.ball, known::ERROR).and_then(|[_, context]| heap.args_named(context, "context"));
        context.map_or([None; 2], |parts| parts.map(|part| Some(part).filter(|part| !part.is_var())))
    }

    /// The words that the raiser put in the error's context.
    pub fn remark(&self) -> Option<String> {
        self.context()[1].map(|remark| self.word(remark))
    }

    /// The predicate to blame, as the subject of a sentence.
    pub fn subject(&mut self) -> String {
        let is_raiser = self.goal_name().is_some_and(|(name, _)| RAISERS.contains(&name) || name.ends_with("_error"));
        let called = self.called().filter(|&pred| !self.passes_errors_on(pred));
        let clause = self.site.as_ref().and_then(|site| Some(self.trace?.steps[site.step?].pred));
        let functor = |id| (self.m.heap.atoms.name(self.m.db.pred(id).name), self.m.db.pred(id).arity);
        let heap = &self.m.heap;
        let origin =
            self.context()[0].and_then(|origin| heap.args_of(heap.strip_module(origin, known::USER).1, known::SLASH));
        let named = origin.and_then(|[name, arity]| {
            Some((
                heap.atom_name(name).filter(|name| !name.starts_with('$'))?,
                usize::try_from(arity.as_small()?).ok()?,
            ))
        });
        match if is_raiser { named.or(clause.map(functor)) } else { called.map(functor).or(named) } {
            Some((name, _)) if name.starts_with(is_symbol) => format!("`{name}`"),
            Some((name, arity)) => format!("`{}`", indicator(name, arity)),
            None => "this goal".to_owned(),
        }
    }

    /// Whether an error that comes out of this predicate is more likely that of a goal that it ran or woke.
    fn passes_errors_on(&self, pred: PredId) -> bool {
        let is_direct = self.site.as_ref().is_some_and(|site| site.is_direct);
        let is_thrown = self.raised.is_some_and(|call| self.m.heap.args_named::<1>(call, "throw").is_some());
        let pred = self.m.db.pred(pred);
        let is_builtin = matches!(pred.definition, Definition::Builtin(_) | Definition::Call);
        !is_direct && (is_builtin || (pred.meta.is_some() && !is_thrown))
    }
}

/// A term on one short line. Variables without a name are `_`.
pub fn show(m: &Machine, term: Cell, names: &FxHashMap<Cell, String>) -> String {
    let mut options = WriteOptions { spacing: true, max_bytes: 1 << 16, ..WriteOptions::writeq() };
    let name = |variable| (variable, names.get(&variable).map_or("_", String::as_str).to_owned());
    options.variable_names = m.heap.variables(term).into_iter().take(1000).map(name).collect();
    let mut text = String::new();
    for depth in [12, 9, 6, 4] {
        (options.max_depth, text) = (depth, String::new());
        // The start of a text that is too long is just what is wanted.
        _ = write_term(&m.heap, &m.ops, term, &options, &mut text);
        if text.chars().nth(SHOWN_CHARS).is_none() {
            return text;
        }
    }
    text.chars().take(SHOWN_CHARS).chain("...".chars()).collect()
}
