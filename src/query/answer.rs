//! One answer to a query: names for its variables, and its text.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use crate::atom::known;
use crate::builtins::flags::flag;
use crate::builtins::io::write::Request;
use crate::engine::Machine;
use crate::error::Result;
use crate::syntax::{ARGUMENT_PRIORITY, Ops, WriteOptions, is_symbol, write_term};
use crate::term::{Cell, Heap};

/// Bindings share a line when they fit in this many columns.
const SHARED_LINE: usize = 78;

/// The priority of an operand of `=`.
const VALUE_PRIORITY: u16 = 699;

/// Valid until the heap moves.
pub struct Answer {
    /// The query's variables with their values, then a name and value for each other part that contains itself.
    pub bindings: Vec<(String, Cell)>,
    pub residuals: Vec<Cell>,
    /// Names every variable, and every part that contains itself.
    pub options: WriteOptions,
}

impl Answer {
    /// `values` is a list as long as `names`, and `residuals` a list of goals. Neither has attributed variables.
    pub fn new(m: &mut Machine, names: &[String], values: Cell, residuals: Cell) -> Self {
        let (module, max_bytes, heap) = (m.source_module, m.limits.memory() / 4, &mut m.heap);
        let portrayed = heap.atoms.find("$portrayed");
        let whole = heap.new_cons(values, residuals);
        let mut bindings: Vec<(String, Cell)> = names.iter().cloned().zip(heap.elements(values)).collect();
        let taken: FxHashSet<&String> = names.iter().collect();
        let mut labels = FxHashMap::default();

        // Of several names for one variable, the last is used, unless it starts with `_` and another does not.
        for is_plain in [false, true] {
            let named = bindings.iter().filter(|(name, value)| value.is_var() && name.starts_with('_') != is_plain);
            labels.extend(named.map(|(name, value)| (*value, name.clone())));
        }

        let mut spare = (1..).map(|number| format!("_S{number}")).filter(|name| !taken.contains(name));
        for cycle in heap.cycles(whole) {
            let name =
                bindings[..names.len()].iter().find(|binding| binding.1 == cycle).map(|binding| binding.0.clone());
            let name = name.unwrap_or_else(|| {
                let name = spare.next().unwrap_or_default();
                bindings.push((name.clone(), cycle));
                name
            });
            labels.insert(cycle, name);
        }

        let mut occurrences = indexmap::IndexMap::<Cell, usize, rustc_hash::FxBuildHasher>::default();
        heap.any_variable(whole, |variable| {
            *occurrences.entry(variable).or_default() += 1;
            false
        });
        let mut spare = (0..).map(letter_name).filter(|name| !taken.contains(name));
        for (variable, count) in occurrences {
            labels
                .entry(variable)
                .or_insert_with(|| if count == 1 { "_".into() } else { spare.next().unwrap_or_default() });
        }

        let options = WriteOptions {
            module,
            max_bytes,
            portrayed,
            spacing: true,
            variable_names: labels,
            ..WriteOptions::writeq()
        };
        Self { bindings, residuals: heap.elements(residuals).collect(), options }
    }

    /// Takes the style that the flag `answer_write_options` asks for.
    pub fn follow_flag(&mut self, m: &mut Machine) {
        let Some(Ok(request)) = flag(m, "answer_write_options", known::USER).map(|list| Request::parse(&m.heap, list))
        else {
            return;
        };
        let WriteOptions { quoted, ignore_ops, lists, spacing, max_depth, string_quote, .. } = request.options;
        self.options =
            WriteOptions { quoted, ignore_ops, lists, spacing, max_depth, string_quote, ..self.options.clone() };
    }

    /// The name of a variable, or of a part that contains itself.
    pub fn name_of(&self, term: Cell) -> Option<&str> {
        self.options.variable_names.get(&term).map(String::as_str)
    }

    pub fn write(&mut self, heap: &Heap, ops: &Ops, term: Cell, priority: u16) -> Result<String> {
        (self.options.priority, self.options.operand) = (priority, priority == VALUE_PRIORITY);
        let mut text = String::new();
        write_term(heap, ops, term, &self.options, &mut text)?;
        Ok(text)
    }

    pub fn residual_texts(&mut self, heap: &Heap, ops: &Ops) -> Result<Vec<String>> {
        self.residuals.clone().into_iter().map(|goal| self.write(heap, ops, goal, ARGUMENT_PRIORITY)).collect()
    }

    /// The answer as the top level shows it, without what ends it.
    pub fn text(&mut self, heap: &Heap, ops: &Ops) -> Result<String> {
        // Names for one variable form a chain: X = Y, Y = Z.
        let (mut later_names, mut equations) = (FxHashMap::default(), Vec::new());
        for (name, value) in self.bindings.clone().into_iter().rev() {
            let text = if value.is_var() {
                later_names.insert(value, name.clone())
            } else {
                Some(self.write(heap, ops, value, VALUE_PRIORITY)?)
            };
            equations.extend(text.map(|text| format!("{name} = {text}")));
        }
        equations.reverse();

        let width: usize = equations.iter().map(|equation| equation.width() + ", ".len()).sum();
        let mut lines = match equations.len() > 1 && width <= SHARED_LINE + ", ".len() {
            true => vec![equations.join(", ")],
            false => equations,
        };
        lines.extend(self.residual_texts(heap, ops)?);
        Ok(if lines.is_empty() { "true".to_owned() } else { lines.join(",\n") })
    }
}

/// The full stop for `text`, with a space where it would otherwise become part of an atom.
pub fn full_stop(text: &str) -> &'static str {
    if text.ends_with(is_symbol) { " ." } else { "." }
}

/// `_A` to `_Z`, then `_A1` and so on.
fn letter_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { format!("_{letter}") } else { format!("_{letter}{}", index / 26) }
}
