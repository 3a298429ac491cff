//! Tries repairs on a copy of a faulty clause, and picks the one after which it reads best.

use super::habits::SLIP;
use super::oddness::{ABSURD, oddness};
use super::repairs::{Repair, Scene};
use super::vocabulary::Vocabulary;
use crate::diagnostics::Edit;
use crate::diagnostics::written::{Clause, Written};
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::syntax::{Lexer, ReadOptions, TokenKind, read_term};

/// No repair is tried on a clause of more bytes than this.
const LONGEST: usize = 50_000;
/// How many bytes after the clause a repair may join to it.
const REACH: usize = 3000;
/// How many bytes are read for one fault, over all its trials.
const BUDGET: usize = 1_500_000;
/// How many times a habit is mended in one clause, and from how many first repairs that is tried.
const REPEATS: usize = 30;
const OPENINGS: usize = 3;

pub struct Mended {
    /// The first repair, which names the mistake.
    pub repair: Repair,
    /// All the repairs as one.
    pub edit: Edit,
    pub count: usize,
    /// Where the mended clause ends.
    pub end: usize,
}

/// A copy of the faulty clause and its surroundings, perhaps repaired.
#[derive(Clone)]
struct Draft {
    text: String,
    /// From the start of the clause to where the reader went on.
    clause: Span,
    fault: u32,
}

enum Verdict {
    Reads {
        oddness: u32,
        end: usize,
    },
    /// `oddness` is that of the clauses before the fault, and `sound` is where they end.
    Fails {
        fault: u32,
        oddness: u32,
        sound: usize,
    },
}

impl Draft {
    fn repaired(&self, repair: &Repair) -> Self {
        let moved = |offset: u32| match offset {
            _ if offset < repair.span.start => offset,
            _ => offset.max(repair.span.end) - repair.span.end + repair.span.start + repair.text.len() as u32,
        };
        // A full stop that is put in at the end belongs to the clause.
        let clause = Span { end: moved(self.clause.end), ..self.clause };
        Self { text: repair.applied_to(&self.text), clause, fault: moved(self.fault) }
    }
}

struct Trial<'a, 't> {
    m: &'a mut Machine,
    source: SourceId,
    options: ReadOptions,
    vocabulary: Vocabulary<'t>,
    budget: usize,
}

/// `clause` reaches from the start of the faulty clause to where reading goes on.
pub fn mend(m: &mut Machine, source: SourceId, clause: Span, fault: u32, options: &ReadOptions) -> Option<Mended> {
    let whole = m.sources.get(source).text.clone();
    let (start, end) = (clause.start as usize, (clause.end as usize).min(whole.len()));
    let base = start - whole.get(..start)?.bytes().rev().take(200).take_while(|byte| b" \t".contains(byte)).count();
    let text = whole.get(base..whole.floor_char_boundary(end + REACH)).filter(|_| end - start <= LONGEST)?;
    let draft =
        Draft { text: text.to_owned(), clause: Span::new(start - base, end - base), fault: fault - base as u32 };
    let vocabulary = Vocabulary::around(m, options.module, &whole, Span::new(start, end));
    let options = ReadOptions { positions: true, ..*options };
    let (mut repair, mended, count, end) = Trial { m, source, options, vocabulary, budget: BUDGET }.best(&draft)?;

    let shifted = |span: Span| Span::new(span.start as usize + base, span.end as usize + base);
    let same = |(old, new): &(char, char)| old == new;
    let first = repair.span.start as usize;
    let (old, new) = (&text[first..], &mended[first..]);
    let tail: usize = old.chars().rev().zip(new.chars().rev()).take_while(same).map(|(c, _)| c.len_utf8()).sum();
    let edit = match count {
        1 => Edit { source, span: shifted(repair.span), text: repair.text.clone() },
        _ => Edit {
            source,
            span: shifted(Span::new(first, text.len() - tail)),
            text: new[..new.len() - tail].to_owned(),
        },
    };
    repair.mark = shifted(repair.mark);
    Some(Mended { repair, edit, count, end: (base + end + text.len()).saturating_sub(mended.len()) })
}

impl Trial<'_, '_> {
    /// The first repair, the mended text, the number of repairs, and where the clause ends in that text.
    fn best(&mut self, draft: &Draft) -> Option<(Repair, String, usize, usize)> {
        let (mut best, mut openings) = (None, Vec::new());
        let mut offer = |cost: u32, found: &dyn Fn() -> (Repair, String, usize, usize)| {
            if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                best = Some((cost, found()));
            }
        };
        for repair in Scene::new(&draft.text, draft.clause, draft.fault).repairs(&self.vocabulary) {
            let changed = draft.repaired(&repair);
            match self.judge(&changed) {
                Some(Verdict::Reads { oddness, end }) => {
                    offer(repair.cost + oddness, &|| (repair.clone(), changed.text.clone(), 1, end));
                }
                Some(Verdict::Fails { fault, oddness, sound }) => {
                    // The clause itself may be mended, with the fault that is left in a later one.
                    let is_mended = sound > repair.span.start as usize;
                    if fault > changed.fault && is_mended && (repair.cost < SLIP || repair.text.trim() == ".") {
                        offer(repair.cost + oddness + ABSURD, &|| (repair.clone(), changed.text.clone(), 1, sound));
                    }
                    if fault > changed.fault {
                        openings.push((is_mended, repair, Draft { fault, ..changed }));
                    }
                }
                None => break,
            }
        }
        openings.sort_by_key(|opening| opening.1.cost);
        self.budget += BUDGET / 2;
        for (is_mended, first, changed) in openings.into_iter().take(OPENINGS) {
            if let Some((cost, text, count, end)) = self.go_on(&first, changed, is_mended) {
                offer(cost, &|| (first.clone(), text.clone(), count, end));
            }
        }
        best.map(|(_, found)| found)
    }

    /// Mends the later faults of a clause, if they are the same slip again or plain habits.
    /// Once the first clause `is_mended`, only the same slip is part of this mistake.
    fn go_on(&mut self, first: &Repair, mut draft: Draft, is_mended: bool) -> Option<(u32, String, usize, usize)> {
        let mut spent = first.cost + SLIP / 2;
        let is_again = |repair: &Repair| repair.habit.zip(first.habit).is_some_and(|(a, b)| std::ptr::eq(a, b));
        for count in 2..REPEATS {
            let mut repairs = Scene::new(&draft.text, draft.clause, draft.fault).repairs(&self.vocabulary);
            let closes_if = |repair: &Repair| first.text.trim() == "(" && first.cost < SLIP && repair.text == ")";
            repairs.retain(|repair| {
                repair.span.start > first.span.start
                    && (repair.cost < SLIP && !is_mended || is_again(repair) || closes_if(repair))
            });
            let mut steps = Vec::new();
            for repair in repairs {
                let (changed, cost) =
                    (draft.repaired(&repair), if is_again(&repair) { 0 } else { repair.cost.min(SLIP) });
                match self.judge(&changed)? {
                    Verdict::Reads { oddness, end } => steps.push((false, cost + oddness, changed, end)),
                    Verdict::Fails { fault, oddness, .. } if fault > changed.fault => {
                        steps.push((true, cost + oddness, Draft { fault, ..changed }, cost as usize));
                    }
                    Verdict::Fails { .. } => {}
                }
            }
            match steps.into_iter().min_by_key(|step| (step.0, step.1))? {
                (false, cost, changed, end) => return Some((spent + cost, changed.text, count, end)),
                (true, _, changed, cost) => (spent, draft) = (spent + cost as u32, changed),
            }
        }
        None
    }

    /// Reads the clauses that stand where the faulty one stood. `None` once the budget is spent.
    fn judge(&mut self, draft: &Draft) -> Option<Verdict> {
        self.budget = self.budget.checked_sub(draft.clause.range().len() + draft.text.len() / 16)?;
        let top = self.m.heap.top();
        let verdict = self.read(draft);
        self.m.heap.truncate(top);
        Some(verdict)
    }

    fn read(&mut self, Draft { text, clause, .. }: &Draft) -> Verdict {
        let (mut offset, mut total, mut margin) = (clause.start as usize, 0, None);
        let is_over = |offset| {
            let next = Lexer::new(text, offset).token();
            next.span.start >= clause.end || next.kind == TokenKind::EndOfText
        };
        while !is_over(offset) {
            let fails = |fault| Verdict::Fails { fault, oddness: total, sound: offset };
            let read = match read_term(&mut self.m.heap, &self.m.ops, text, offset, &self.options) {
                Ok(Some(read)) => read,
                Ok(None) => break,
                Err(error) => return fails(error.span.start),
            };
            let written = Written { m: self.m, source: self.source, text, read: &read };
            let is_query = self.options.full_stop_optional && !matches!(written.root().name(), ":-" | "-->" | "?-");
            let parsed =
                if is_query { Clause::query(written.root(), written.root()) } else { Clause::new(written.root()) };
            if parsed.is_headless() {
                return fails(parsed.head.place.name.start);
            }
            // Clauses start one below the other.
            let indent = written.indent_at(read.span.start);
            total += match (margin.replace(indent.unwrap_or(0)), indent) {
                (None, _) => 0,
                _ if is_query => 12,
                (Some(_), None) => 5,
                (Some(margin), Some(indent)) => 12 * u32::from(indent > margin),
            };
            // A long clause may have many names that the rest of the text lacks.
            let score = oddness(&parsed, &self.vocabulary);
            if score >= ABSURD + (read.span.range().len() as u32 / 8).saturating_sub(15) {
                return Verdict::Fails { fault: 0, oddness: total, sound: 0 };
            }
            (total, offset) = (total + score, read.next);
        }
        Verdict::Reads { oddness: total, end: offset }
    }
}
