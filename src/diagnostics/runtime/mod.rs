//! Messages for exceptions that nothing caught, and for goals that were meant to succeed.
//!
//! `Scene` gathers what is known about the error. Each of the other files words one family of errors from it.

mod arguments;
mod arithmetic;
mod formals;
mod runaway;
mod scene;
mod site;

use super::{Diagnostic, Reports};
use crate::atom::known;
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::term::{Cell, Stored};
use scene::Scene;

/// How many callers a message names.
const CALLERS_SHOWN: usize = 4;

/// The message for a ball that was thrown while loading, or by a goal that has no text.
pub fn uncaught(m: &mut Machine, ball: &Stored) -> Diagnostic {
    let place = m.state::<Reports>().loading;
    uncaught_in(m, ball, place)
}

/// The message for a ball that was thrown by the directive or query that is written at `outermost`.
pub fn uncaught_in(m: &mut Machine, ball: &Stored, outermost: Option<(SourceId, Span)>) -> Diagnostic {
    let latest = m.backtrace.take();
    let mut scene = Scene::new(m, ball, latest.as_ref().filter(|trace| trace.ball == *ball), outermost);
    let mut message = scene.describe();
    message.place = message.place.or_else(|| scene.place());
    message.helps.splice(..0, scene.trace.and_then(|trace| trace.help.clone()));
    message.notes.extend(scene.callers());
    m.backtrace = latest;
    message
}

/// What a ball means, in one line that names no place.
pub fn error_text(m: &mut Machine, ball: &Stored) -> String {
    Scene::new(m, ball, None, None).describe().message
}

/// The warning for a directive, or a goal from the command line, that failed.
pub fn failed(m: &mut Machine, goal: &Stored, place: Option<(SourceId, Span)>) -> Diagnostic {
    let goal = m.heap.load(goal);
    let goal = m.heap.strip_module(goal, known::USER).1;
    let shown = scene::show(m, goal, &Default::default());
    let helps = Vec::from_iter(place.map(|_| "`why(Goal)` at the top level says why a goal fails".to_owned()));
    Diagnostic { place, helps, ..Diagnostic::warning(format!("the goal `{shown}` failed")) }
}

impl Scene<'_> {
    /// How the marked clause was called, and from where.
    fn callers(&mut self) -> Vec<String> {
        let Some((trace, marked)) = self.trace.zip(self.site.as_ref().and_then(|site| site.step)) else {
            return vec![];
        };
        let asserted = trace.steps[..marked].first().map(|step| self.name_of(step.pred));
        let mut notes = Vec::from_iter(asserted.map(|name| format!("it happened in an asserted clause of `{name}`")));
        let arguments = self.m.heap.as_compound(self.heads[marked]).map_or(&[][..], |head| self.m.heap.args(head));
        if arguments.iter().any(|&argument| !argument.is_var() && argument != Cell::atom(known::ELLIPSIS)) {
            notes.push(format!("called as {}", self.show_call(self.heads[marked])));
        }
        let mut shown = vec![&trace.steps[marked]];
        for (step, head) in trace.steps.iter().zip(self.heads.clone()).skip(marked + 1) {
            let is_internal = self.m.heap.atoms.name(self.m.db.pred(step.pred).name).starts_with('$');
            if !is_internal && shown.len() <= CALLERS_SHOWN && !shown.iter().any(|other| other.is_same_goal(step)) {
                shown.push(step);
                let place = self.text_of(step).map(|text| self.line_of(text.source, text.goal_span(step.goal)));
                let place = place.map_or_else(|| "(an asserted clause)".to_owned(), |place| format!("at {place}"));
                notes.push(format!("called from {} {place}", self.show_call(head)));
            }
        }
        if let Some((source, span)) = self.outermost.filter(|&(source, _)| self.m.sources.get(source).path.is_some()) {
            notes.push(format!("called from the directive at {}", self.line_of(source, span)));
        }

        notes
    }
}
