//! Prolog flags. Those that change how the machine works are also written through to it.

use std::env;

use indexmap::IndexMap;

use crate::arith::Rounding;
use crate::atom::{Atom, Marks, known};
use crate::diagnostics::Reports;
use crate::engine::{Builtin, Extension, Machine, Unknown};
use crate::error::{Error, Result};
use crate::syntax::{Dialect, Quotes, ReadOptions, read_term};
use crate::term::{Cell, Stored};

/// Names and values, as Prolog text. The version is that of the SWI-Prolog which programs take Hopple for.
const FIXED: &[(&str, &str)] = &[
    ("address_bits", "64"),
    ("bounded", "false"),
    ("cpu_count", "1"),
    ("dialect", "swi"),
    ("float_max", "1.7976931348623157e308"),
    ("float_min", "2.2250738585072014e-308"),
    ("hopple_version", concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    ("integer_rounding_function", "toward_zero"),
    ("max_arity", "unbounded"),
    ("max_char_code", "1114111"),
    ("max_integer", "9223372036854775807"),
    ("max_procedure_arity", "1024"),
    ("max_tagged_integer", "1152921504606846975"),
    ("min_integer", "-9223372036854775808"),
    ("min_tagged_integer", "-1152921504606846976"),
    ("threads", "false"),
    ("unix", if cfg!(unix) { "true" } else { "false" }),
    ("version", "90004"),
    ("version_data", "swi(9,0,4,[])"),
];

const DEFAULTS: &[(&str, &str)] = &[
    ("agc_margin", "10000"),
    ("allow_variable_name_as_functor", "false"),
    ("answer_write_options", "[quoted(true),portray(true),spacing(next_argument)]"),
    ("argv", "[]"),
    ("autoload", "true"),
    ("back_quotes", "codes"),
    ("char_conversion", "false"),
    ("character_escapes", "true"),
    ("debug", "false"),
    ("debug_on_error", "true"),
    ("debugger_write_options", "[quoted(true),portray(true),max_depth(10),attributes(portray),spacing(next_argument)]"),
    ("double_quotes", "string"),
    ("encoding", "utf8"),
    ("float_overflow", "error"),
    ("float_rounding", "to_nearest"),
    ("float_undefined", "error"),
    ("float_underflow", "ignore"),
    ("float_zero_div", "error"),
    ("gc", "true"),
    ("generate_debug_info", "true"),
    ("iso", "false"),
    ("last_call_optimisation", "true"),
    ("max_rational_size_action", "error"),
    ("occurs_check", "false"),
    ("on_error", "print"),
    ("on_warning", "print"),
    ("optimise", "false"),
    ("optimise_unify", "true"),
    ("prefer_rationals", "false"),
    ("print_write_options", "[portray(true),quoted(true),numbervars(true)]"),
    ("rational_syntax", "compatibility"),
    ("report_error", "true"),
    ("stack_limit", "0"),
    ("table_space", "1073741824"),
    ("toplevel_print_anon", "true"),
    ("tty_control", "false"),
    ("unknown", "error"),
    ("var_prefix", "false"),
    ("verbose", "normal"),
    ("verbose_load", "silent"),
    ("write_attributes", "ignore"),
];

/// The flags whose values come from the operating system.
const OF_PROCESS: [&str; 4] = ["arch", "executable", "pid", "tmp_dir"];

/// The flags that have been set.
#[derive(Clone, Default)]
struct Flags(IndexMap<String, Stored>);

impl Extension for Flags {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.0.values().for_each(|value| value.mark_atoms(marks));
    }
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("current_prolog_flag(?Flag, ?Value)", "Flag has this Value.", |m| {
        let mut names: Vec<String> =
            FIXED.iter().chain(DEFAULTS).filter(|_| m.arg(0).is_var()).map(|flag| flag.0.to_owned()).collect();
        if m.arg(0).is_var() {
            names.extend(m.state::<Flags>().0.keys().cloned().chain(OF_PROCESS.map(str::to_owned)));
            names.sort();
            names.dedup();
        } else {
            names.push(m.heap.atoms.name(m.heap.atom(m.arg(0))?).to_owned());
        }
        m.each(names, |m, name| {
            let value = flag(m, &name, m.context_module());
            value.map_or(Ok(false), |value| Ok(m.unify(m.arg(0), name.as_str())? && m.unify(m.arg(1), value)?))
        })
    }),
    Builtin::new("set_prolog_flag(+Flag, +Value)", "Sets a flag, or makes a new one.", set_from_arguments),
    Builtin::new(
        "create_prolog_flag(+Flag, +Value, +Options)",
        "Makes a flag. With keep(true), one that exists is left.",
        |m| {
            let keep = m.heap.options(m.arg(2))?.iter().any(|(name, value)| name == "keep" && *value == Cell::TRUE);
            let name = m.heap.atoms.text(m.heap.atom(m.arg(0))?).clone();
            Ok(keep && flag(m, &name, known::USER).is_some() || set_from_arguments(m)?)
        },
    ),
];

fn set_from_arguments(m: &mut Machine) -> Result<bool> {
    let (module, name) = m.heap.strip_module(m.arg(0), m.source_module);
    let name = m.heap.atoms.text(m.heap.atom(name)?).clone();
    set_flag(m, &name, m.heap.bound(m.arg(1))?, module).map(|()| true)
}

/// The value of a flag. The flags about syntax belong to a module.
pub fn flag(m: &mut Machine, name: &str, module: Atom) -> Option<Cell> {
    let quotes = |quotes| match quotes {
        Quotes::Codes => "codes",
        Quotes::Chars => "chars",
        Quotes::Atom => "atom",
        Quotes::String => "string",
    };
    let options = m.read_options(module);
    match name {
        "double_quotes" => return Some(m.heap.make(quotes(options.double_quotes))),
        "back_quotes" => return Some(m.heap.make(quotes(options.back_quotes))),
        "character_escapes" => return Some(m.heap.make(options.dialect.character_escapes)),
        "var_prefix" => return Some(m.heap.make(options.dialect.var_prefix)),
        "allow_variable_name_as_functor" => return Some(m.heap.make(options.dialect.variable_functors)),
        "rational_syntax" => {
            return Some(m.heap.make(if options.dialect.natural_rationals { "natural" } else { "compatibility" }));
        }
        "stack_limit" => return Some(m.heap.make(m.limits.memory())),
        "pid" => return Some(m.heap.make(std::process::id())),
        "arch" => return Some(m.heap.make(&*format!("{}-{}", env::consts::ARCH, env::consts::OS))),
        "executable" => return Some(m.heap.make(&*env::current_exe().ok()?.to_string_lossy())),
        "tmp_dir" => return Some(m.heap.make(&*env::temp_dir().to_string_lossy())),
        _ => {}
    }
    let (flags, heap) = m.state_and_heap::<Flags>();
    if let Some(value) = flags.0.get(name) {
        return Some(heap.load(value));
    }
    let text = FIXED.iter().chain(DEFAULTS).find(|flag| flag.0 == name)?.1;
    let options = ReadOptions { module: known::SYSTEM, full_stop_optional: true, ..ReadOptions::default() };
    Some(read_term(&mut m.heap, &m.ops, text, 0, &options).ok()??.term)
}

pub fn set_flag(m: &mut Machine, name: &str, value: Cell, module: Atom) -> Result<()> {
    if FIXED.iter().any(|flag| flag.0 == name) {
        return Err(Error::permission("modify", "flag", name.to_owned()));
    }
    let word = m.heap.atom_name(value).unwrap_or_default().to_owned();
    let unsupported = || Error::compound("domain_error", [name.to_owned().into(), value.into()]);
    let choose =
        |usual: &str, other: &str| if word == usual || word == other { Ok(word == other) } else { Err(unsupported()) };
    match name {
        "double_quotes" => {
            m.db.module(&mut m.heap.atoms, module).double_quotes = Quotes::from_name(&word).ok_or_else(unsupported)?
        }
        "back_quotes" => {
            m.db.module(&mut m.heap.atoms, module).back_quotes = Quotes::from_name(&word).ok_or_else(unsupported)?
        }
        "stack_limit" => m.set_memory_limit(m.heap.natural(value)?),
        "unknown" => {
            m.unknown = if word == "warning" || choose("error", "fail")? { Unknown::Fail } else { Unknown::Error }
        }
        "occurs_check" => m.db.set_occurs_check(word == "error" || m.heap.boolean(value)?),
        "iso" => m.arith.iso = m.heap.boolean(value)?,
        "float_overflow" => m.arith.floats.overflow_is_infinity = choose("error", "infinity")?,
        "float_zero_div" => m.arith.floats.zero_div_is_infinity = choose("error", "infinity")?,
        "float_undefined" => m.arith.floats.undefined_is_nan = choose("error", "nan")?,
        "float_underflow" => m.arith.floats.underflow_is_error = choose("ignore", "error")?,
        "float_rounding" => m.arith.floats.rounding = Rounding::named(&word).ok_or_else(unsupported)?,
        "prefer_rationals" => m.arith.rationals.preferred = m.heap.boolean(value)?,
        "max_rational_size" if word == "infinite" => m.arith.rationals.max_bytes = None,
        "max_rational_size" => m.arith.rationals.max_bytes = Some(m.heap.natural(value)?),
        "max_rational_size_action" => m.arith.rationals.oversized_is_float = choose("error", "float")?,
        "character_escapes" => dialect(m, module).character_escapes = m.heap.boolean(value)?,
        "var_prefix" => dialect(m, module).var_prefix = m.heap.boolean(value)?,
        "allow_variable_name_as_functor" => dialect(m, module).variable_functors = m.heap.boolean(value)?,
        "rational_syntax" => dialect(m, module).natural_rationals = choose("compatibility", "natural")?,
        _ => {}
    }
    let value = m.heap.store(value);
    m.state::<Flags>().0.insert(name.to_owned(), value);
    Ok(())
}

fn dialect(m: &mut Machine, module: Atom) -> &mut Dialect {
    &mut m.db.module(&mut m.heap.atoms, module).dialect
}

/// The status of `halt/0`: 1 if errors or warnings were reported and their flag is `status`.
pub fn default_exit_status(m: &mut Machine) -> i32 {
    let reports = m.state::<Reports>();
    let counts = [("on_error", reports.errors), ("on_warning", reports.warnings)];
    let mut asks = |name| flag(m, name, known::USER).is_some_and(|value| m.heap.atom_name(value) == Some("status"));
    i32::from(counts.into_iter().any(|(name, count)| count > 0 && asks(name)))
}
