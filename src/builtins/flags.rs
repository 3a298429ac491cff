//! Prolog flags. Those that change how the machine works are also written through to it.

mod table;

use std::env::consts;

use indexmap::IndexMap;

use super::clpfd;
use crate::arith::Rounding;
use crate::atom::{Atom, Marks, known};
use crate::db::Unknown;
use crate::diagnostics::{Diagnostic, Reports};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Datum, Error, Result};
use crate::syntax::{Quotes, ReadOptions, read_term};
use crate::term::{Cell, Heap, OccursCheck, Stored, View};
use table::{FLAGS, Kind, UNSUPPORTED};

/// The flags that have been set or made.
#[derive(Clone, Default)]
struct Flags {
    values: IndexMap<String, (Kind, Stored)>,
    /// `write_attributes` is not `ignore`. Every write asks.
    writes_attributes: bool,
}

impl Extension for Flags {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.values.values().for_each(|(_, value)| value.mark_atoms(marks));
    }
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("current_prolog_flag(?Flag, ?Value)", "Flag has this Value.", |m| {
        let (module, wanted) = m.heap.strip_module(m.arg(0), m.context_module());
        let names: Vec<String> = if wanted.is_var() {
            let made = m.state::<Flags>().values.keys().filter(|name| table::find(name).is_none()).cloned();
            FLAGS.iter().map(|flag| flag.0.to_owned()).chain(made).collect()
        } else {
            vec![m.heap.atoms.name(m.heap.atom(wanted)?).to_owned()]
        };
        m.each(names, move |m, name| {
            let (wanted, value) = (m.heap.strip_module(m.arg(0), module).1, flag(m, &name, module));
            value.map_or(Ok(false), |value| Ok(m.unify(wanted, name.as_str())? && m.unify(m.arg(1), value)?))
        })
    }),
    Builtin::new("set_prolog_flag(+Flag, +Value)", "Sets a flag, or makes a new one.", |m| {
        let (module, name) = flag_argument(m)?;
        if kind_of(m, &name).is_none() {
            let policy = flag(m, "user_flags", module);
            match policy.and_then(|policy| m.heap.atom_name(policy)) {
                Some("error") => return Err(Error::existence("prolog_flag", m.arg(0))),
                Some("warning") => m.report(Diagnostic::warning(format!("this makes the new flag `{name}`")))?,
                _ => {}
            }
        }
        set_flag(m, &name, m.heap.bound(m.arg(1))?, module).map(|()| true)
    }),
    Builtin::new(
        "create_prolog_flag(+Flag, +Value, +Options)",
        "Makes a flag, with the options type(Type), access(read_only) and keep(true), which leaves one that exists.",
        create,
    ),
];

fn flag_argument(m: &Machine) -> Result<(Atom, String)> {
    let (module, name) = m.heap.strip_module(m.arg(0), m.source_module);
    Ok((module, m.heap.atoms.name(m.heap.atom(name)?).to_owned()))
}

fn create(m: &mut Machine) -> Result<bool> {
    let ((module, name), value) = (flag_argument(m)?, m.heap.bound(m.arg(1))?);
    let (mut kind, mut keeps, mut is_fixed) = (kind_like(&m.heap, value), false, false);
    for (option, setting) in m.heap.options(m.arg(2))? {
        match (option.as_str(), m.heap.atom_name(setting)) {
            ("keep", _) => keeps = m.heap.boolean(setting)?,
            ("access", Some(access @ ("read_only" | "read_write"))) => is_fixed = access == "read_only",
            ("access", _) => return Err(Error::domain("prolog_flag_access", setting)),
            ("type", Some("boolean")) => kind = Kind::Bool,
            ("type", Some("integer")) => kind = Kind::Integer,
            ("type", Some("float")) => kind = Kind::Float,
            ("type", Some("atom")) => kind = Kind::Atom,
            ("type", Some("term")) => kind = Kind::Term,
            ("type", _) => return Err(Error::domain("prolog_flag_type", setting)),
            _ => {}
        }
    }
    if kind_of(m, &name).is_some() || UNSUPPORTED.contains(&name.as_str()) {
        return if keeps { Ok(true) } else { set_flag(m, &name, value, module).map(|()| true) };
    }
    let value = checked(m, &name, kind, value)?;
    let entry = (if is_fixed { Kind::Fixed } else { kind }, m.heap.store(value));
    m.state::<Flags>().values.insert(name, entry);
    Ok(true)
}

fn kind_of(m: &mut Machine, name: &str) -> Option<Kind> {
    table::find(name).map(|(kind, _)| kind).or_else(|| Some(m.state::<Flags>().values.get(name)?.0))
}

/// The kind of a new flag that starts with this value.
fn kind_like(heap: &Heap, value: Cell) -> Kind {
    match heap.view(value) {
        View::Atom(_) if heap.boolean(value).is_ok() => Kind::Bool,
        View::Atom(_) if value != Cell::NIL => Kind::Atom,
        View::Int(_) => Kind::Integer,
        View::Float(_) => Kind::Float,
        _ => Kind::Term,
    }
}

/// The value as a flag of this kind holds it.
fn checked(m: &mut Machine, name: &str, kind: Kind, value: Cell) -> Result<Cell> {
    let truth = |truth| Cell::atom(if truth { known::TRUE } else { known::FALSE });
    let outside = || Error::compound("domain_error", [name.to_owned().into(), Datum::Cell(value)]);
    let word = m.heap.boolean(value).map_or(value, truth);
    match kind {
        Kind::Fixed => Err(Error::permission("modify", "flag", name.to_owned())),
        Kind::Only if flag(m, name, known::USER) == Some(word) => Ok(word),
        Kind::Only => Err(outside().with_help(format!("Hopple has only the usual setting of the flag `{name}`"))),
        Kind::Bool => m.heap.boolean(value).map(truth),
        Kind::Integer => m.heap.clamped_int(value).map(|_| value),
        Kind::Float => match m.heap.view(value) {
            View::Float(_) => Ok(value),
            View::Int(whole) => Ok(m.heap.make(whole as f64)),
            _ => Err(m.heap.expected("float", value)),
        },
        Kind::Atom if value.is_string() => {
            let text = m.heap.text(value)?;
            Ok(m.heap.make(&*text))
        }
        Kind::Atom => m.heap.atom(value).map(Cell::atom),
        Kind::Word(words) if words.split(' ').any(|known| m.heap.atom_name(word) == Some(known)) => Ok(word),
        Kind::Word(words) => Err(outside().with_help(format!("the flag takes one of: {}", words.replace(' ', ", ")))),
        Kind::Term => Ok(value),
    }
}

/// The value of a flag. The flags about syntax, and `unknown`, belong to a module.
pub fn flag(m: &mut Machine, name: &str, module: Atom) -> Option<Cell> {
    let quotes = |quotes| match quotes {
        Quotes::Codes => "codes",
        Quotes::Chars => "chars",
        Quotes::Atom => "atom",
        Quotes::String => "string",
    };
    let truth = |truth| Some(Cell::atom(if truth { known::TRUE } else { known::FALSE }));
    let options = m.read_options(module);
    match name {
        "double_quotes" => return Some(m.heap.make(quotes(options.double_quotes))),
        "back_quotes" => return Some(m.heap.make(quotes(options.back_quotes))),
        "character_escapes" => return truth(options.dialect.character_escapes),
        "var_prefix" => return truth(options.dialect.var_prefix),
        "allow_variable_name_as_functor" => return truth(options.dialect.variable_functors),
        "rational_syntax" => {
            return Some(m.heap.make(if options.dialect.natural_rationals { "natural" } else { "compatibility" }));
        }
        "unknown" => {
            return Some(m.heap.make(match m.db.unknown(module) {
                Unknown::Error => "error",
                Unknown::Fail => "fail",
                Unknown::Warning => "warning",
            }));
        }
        "stack_limit" => return Some(m.heap.make(m.limits.memory())),
        _ => {}
    }
    let (flags, heap) = m.state_and_heap::<Flags>();
    if let Some((_, value)) = flags.values.get(name) {
        return Some(heap.load(value));
    }
    match name {
        "pid" => return Some(m.heap.make(m.host.identity().pid)),
        "arch" => return Some(m.heap.make(&*format!("{}-{}", consts::ARCH, consts::OS))),
        "executable" => return Some(m.heap.make(&*m.host.identity().executable?)),
        "tmp_dir" => return Some(m.heap.make(&*m.host.identity().temporary_folder)),
        "color_term" if m.streams.console.has_colour => return Some(Cell::TRUE),
        _ => {}
    }
    let options = ReadOptions { module: known::SYSTEM, full_stop_optional: true, ..ReadOptions::default() };
    Some(read_term(&mut m.heap, &m.ops, table::find(name)?.1, 0, &options).ok()??.term)
}

/// Whether a flag that does not belong to a module has this word as its value.
pub fn flag_is(m: &mut Machine, name: &str, word: &str) -> bool {
    let (flags, heap) = m.state_and_heap::<Flags>();
    match flags.values.get(name) {
        Some((_, value)) => value.cells[0].as_atom().is_some_and(|value| heap.atoms.name(value) == word),
        None => table::find(name).is_some_and(|(_, first)| first == word),
    }
}

pub fn has_been_set(m: &mut Machine, name: &str) -> bool {
    m.state::<Flags>().values.contains_key(name)
}

pub fn writes_attributes(m: &mut Machine) -> bool {
    m.state::<Flags>().writes_attributes
}

pub fn set_flag(m: &mut Machine, name: &str, value: Cell, module: Atom) -> Result<()> {
    if UNSUPPORTED.contains(&name) {
        let help = "Hopple does not have this limit; `--stack-limit` and the flag `table_space` bound memory";
        return Err(Error::domain("prolog_flag", name.to_owned()).with_help(help));
    }
    let kind = kind_of(m, name).unwrap_or_else(|| kind_like(&m.heap, value));
    let value = checked(m, name, kind, value)?;
    let word = m.heap.atom_name(value).unwrap_or_default().to_owned();
    let (is_on, quotes) = (value == Cell::TRUE, Quotes::from_name(&word).unwrap_or(Quotes::String));
    let own = m.db.module(&mut m.heap.atoms, module);
    match name {
        "double_quotes" => own.double_quotes = quotes,
        "back_quotes" => own.back_quotes = quotes,
        "character_escapes" => own.dialect.character_escapes = is_on,
        "var_prefix" => own.dialect.var_prefix = is_on,
        "allow_variable_name_as_functor" => own.dialect.variable_functors = is_on,
        "rational_syntax" => own.dialect.natural_rationals = word == "natural",
        "unknown" if word == "error" => own.unknown = Some(Unknown::Error),
        "unknown" => own.unknown = Some(if word == "fail" { Unknown::Fail } else { Unknown::Warning }),
        "stack_limit" => m.set_memory_limit(m.heap.natural(value)?),
        "table_space" => super::tabling::set_space(m, m.heap.natural(value)?),
        "occurs_check" => {
            m.heap.occurs_check = match &*word {
                "false" => OccursCheck::Off,
                "error" => OccursCheck::Error,
                _ => OccursCheck::Fail,
            }
        }
        "color_term" => m.streams.console.has_colour = m.heap.boolean(value)?,
        "encoding" => drop(super::io::encoding::encoding_of(m, value)?),
        "clpfd_any_order" => m.state::<clpfd::Settings>().is_order_free = is_on,
        "clpfd_monotonic" => m.state::<clpfd::Settings>().is_monotonic = is_on,
        "iso" => (m.arith.iso, m.heap.floats_come_first) = (is_on, is_on),
        "float_overflow" => m.arith.floats.overflow_is_infinity = word == "infinity",
        "float_zero_div" => m.arith.floats.zero_div_is_infinity = word == "infinity",
        "float_undefined" => m.arith.floats.undefined_is_nan = word == "nan",
        "float_underflow" => m.arith.floats.underflow_is_error = word == "error",
        "on_error" => m.state::<Reports>().halt_on_error = word == "halt",
        "on_warning" => m.state::<Reports>().halt_on_warning = word == "halt",
        "write_attributes" => m.state::<Flags>().writes_attributes = word != "ignore",
        "float_rounding" => m.arith.floats.rounding = Rounding::named(&word).unwrap_or(m.arith.floats.rounding),
        "prefer_rationals" => m.arith.rationals.preferred = is_on,
        "max_rational_size" if word == "infinite" => m.arith.rationals.max_bytes = None,
        "max_rational_size" => m.arith.rationals.max_bytes = Some(m.heap.natural(value)?),
        "max_rational_size_action" => m.arith.rationals.oversized_is_float = word == "float",
        _ => {}
    }
    let value = m.heap.store(value);
    m.state::<Flags>().values.insert(name.to_owned(), (kind, value));
    Ok(())
}

/// The status of `halt/0`: 1 if errors or warnings were reported and their flag is `status`.
pub fn default_exit_status(m: &mut Machine) -> i32 {
    let reports = m.state::<Reports>();
    let counts = [("on_error", reports.errors), ("on_warning", reports.warnings)];
    i32::from(counts.into_iter().any(|(name, count)| count > 0 && flag_is(m, name, "status")))
}
