//! An answer as one line of JSON. docs/command-line.md gives the form.

use super::answer::Answer;
use crate::atom::known;
use crate::error::{Error, Result};
use crate::syntax::{MAX_PRIORITY, Ops};
use crate::term::{Cell, Heap, View};

/// What is still to be written.
enum Step {
    Text(&'static str),
    Term(Cell),
    /// A key of a dict, and its colon.
    Key(Cell),
}

pub fn object(heap: &Heap, ops: &Ops, answer: &mut Answer) -> Result<String> {
    let mut members = Vec::new();
    for (name, term) in answer.bindings.clone() {
        members.push(format!("{}: {}", quote(&name), value(heap, ops, answer, term)?));
    }
    if !answer.residuals.is_empty() {
        let goals: Vec<String> = answer.residual_texts(heap, ops)?.iter().map(|goal| quote(goal)).collect();
        members.push(format!("\"residuals\": [{}]", goals.join(", ")));
    }
    Ok(format!("{{{}}}", members.join(", ")))
}

fn value(heap: &Heap, ops: &Ops, answer: &mut Answer, root: Cell) -> Result<String> {
    let (mut out, mut steps) = (String::new(), vec![Step::Term(root)]);
    while let Some(step) = steps.pop() {
        match step {
            Step::Text(text) => out += text,
            Step::Key(key) => out += &(quote(&answer.write(heap, ops, key, MAX_PRIORITY)?) + ": "),
            Step::Term(term) => match answer.name_of(term).filter(|_| term.is_var() || !out.is_empty()) {
                Some(name) => out += &format!("{{\"var\": {}}}", quote(name)),
                None => out += &begin(heap, ops, answer, term, &mut steps)?,
            },
        }
        if out.len() > answer.options.max_bytes {
            return Err(Error::out_of_memory());
        }
    }
    Ok(out)
}

/// The start of the text of a term that has no name. Adds the steps that finish it.
fn begin(heap: &Heap, ops: &Ops, answer: &mut Answer, term: Cell, steps: &mut Vec<Step>) -> Result<String> {
    Ok(match heap.view(term) {
        View::Atom(known::NIL) => "[]".to_owned(),
        View::Atom(atom) => quote(heap.atoms.name(atom)),
        View::String(text) => quote(text),
        View::Float(number) if !number.is_finite() => {
            format!("{{\"float\": \"{}\"}}", number.to_string().to_lowercase())
        }
        View::Ratio(ratio) => format!("{{\"rational\": [{}, {}]}}", ratio.numerator(), ratio.denominator()),
        View::Int(_) | View::Big(_) | View::Float(_) => answer.write(heap, ops, term, MAX_PRIORITY)?,
        View::Var | View::Handle(..) => quote(&answer.write(heap, ops, term, MAX_PRIORITY)?),
        View::Compound(_) if term.is_cons() => {
            // The elements, up to a tail that is not a list cell or that has a name.
            let (mut elements, mut rest) = (Vec::new(), term);
            while let Some((head, tail)) =
                heap.as_cons(rest).filter(|_| elements.is_empty() || answer.name_of(rest).is_none())
            {
                elements.push(head);
                rest = tail;
            }
            if rest == Cell::NIL {
                steps.push(Step::Text("]"));
                push_separated(steps, elements.into_iter());
                "[".to_owned()
            } else {
                steps.extend([Step::Text("}"), Step::Term(rest), Step::Text("], \"tail\": ")]);
                push_separated(steps, elements.into_iter());
                "{\"list\": [".to_owned()
            }
        }
        View::Compound(_) if let Some(dict) = heap.as_dict(term) => {
            steps.push(Step::Text("}}"));
            let entries = heap.dict_entries(dict).rev();
            steps
                .extend(entries.flat_map(|(key, value)| [Step::Text(", "), Step::Term(value), Step::Key(key)]).skip(1));
            steps.extend([Step::Text(", \"dict\": {"), Step::Term(heap.dict_tag(dict))]);
            "{\"tag\": ".to_owned()
        }
        View::Compound(compound) => {
            steps.push(Step::Text("]}"));
            push_separated(steps, (0..compound.arity).map(|position| heap.arg(compound, position)));
            format!("{{\"functor\": {}, \"args\": [", quote(heap.atoms.name(compound.name)))
        }
    })
}

fn push_separated(steps: &mut Vec<Step>, terms: impl DoubleEndedIterator<Item = Cell>) {
    steps.extend(terms.rev().flat_map(|term| [Step::Text(", "), Step::Term(term)]).skip(1));
}

fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
