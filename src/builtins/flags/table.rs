//! The flags that exist from the start, and the values that each may take.

use Kind::{Atom, Bool, Fixed, Integer, Only, Term, Word};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It cannot be set.
    Fixed,
    /// Hopple has only the behaviour that its first value asks for, so any other is refused.
    Only,
    Bool,
    Integer,
    Float,
    Atom,
    /// One of these words.
    Word(&'static str),
    Term,
}

const QUOTES: Kind = Word("codes chars atom string");
const ON_MESSAGE: Kind = Word("print halt status");

/// Name, kind, and first value as Prolog text. It is empty if the value is asked of the machine or the system.
/// The version is that of the SWI-Prolog which programs take Hopple for.
pub(super) const FLAGS: &[(&str, Kind, &str)] = &[
    ("address_bits", Fixed, "64"),
    ("agc_margin", Integer, "10000"),
    ("allow_dot_in_atom", Only, "false"),
    ("allow_variable_name_as_functor", Bool, ""),
    ("answer_format", Only, "'~p'"),
    ("answer_write_options", Term, "[quoted(true),portray(true),spacing(next_argument)]"),
    ("arch", Fixed, ""),
    ("argv", Term, "[]"),
    ("autoload", Word("true false explicit user user_or_explicit"), "true"),
    ("back_quotes", QUOTES, ""),
    ("bounded", Fixed, "false"),
    ("char_conversion", Bool, "false"),
    ("character_escapes", Bool, ""),
    ("clpb_monotonic", Bool, "false"),
    ("clpb_residuals", Word("default algebraic"), "default"),
    ("clpfd_any_order", Bool, "false"),
    ("clpfd_monotonic", Bool, "false"),
    ("colon_sets_calling_context", Fixed, "true"),
    ("cpu_count", Integer, "1"),
    ("debug", Bool, "false"),
    ("debug_on_error", Bool, "true"),
    (
        "debugger_write_options",
        Term,
        "[quoted(true),portray(true),max_depth(10),attributes(portray),spacing(next_argument)]",
    ),
    ("determinism_error", Word("error warning silent"), "error"),
    ("dialect", Fixed, "swi"),
    ("double_quotes", QUOTES, ""),
    ("editor", Atom, "default"),
    ("encoding", Atom, "utf8"),
    ("executable", Fixed, ""),
    ("file_name_variables", Only, "false"),
    ("fileerrors", Only, "true"),
    ("float_max", Fixed, "1.7976931348623157e308"),
    ("float_max_integer", Fixed, "9007199254740992.0"),
    ("float_min", Fixed, "2.2250738585072014e-308"),
    ("float_overflow", Word("error infinity"), "error"),
    ("float_rounding", Word("to_nearest to_positive to_negative to_zero"), "to_nearest"),
    ("float_undefined", Word("error nan"), "error"),
    ("float_underflow", Word("ignore error"), "ignore"),
    ("float_zero_div", Word("error infinity"), "error"),
    ("gc", Bool, "true"),
    ("generate_debug_info", Bool, "true"),
    ("hopple_version", Fixed, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    ("integer_rounding_function", Fixed, "toward_zero"),
    ("iso", Bool, "false"),
    ("last_call_optimisation", Bool, "true"),
    ("max_arity", Fixed, "unbounded"),
    ("max_char_code", Fixed, "1114111"),
    ("max_integer", Fixed, "9223372036854775807"),
    ("max_procedure_arity", Fixed, "1024"),
    ("max_rational_size", Term, ""),
    ("max_rational_size_action", Word("error float"), "error"),
    ("max_tagged_integer", Fixed, "1152921504606846975"),
    ("min_integer", Fixed, "-9223372036854775808"),
    ("min_tagged_integer", Fixed, "-1152921504606846976"),
    ("occurs_check", Word("false true error"), "false"),
    ("on_error", ON_MESSAGE, "print"),
    ("on_warning", ON_MESSAGE, "print"),
    ("optimise", Bool, "false"),
    ("optimise_debug", Word("default true false"), "default"),
    ("optimise_unify", Bool, "true"),
    ("pid", Fixed, ""),
    ("prefer_rationals", Bool, "false"),
    ("print_write_options", Term, "[portray(true),quoted(true),numbervars(true)]"),
    ("protect_static_code", Only, "false"),
    ("rational_syntax", Word("compatibility natural"), ""),
    ("report_error", Bool, "true"),
    ("sandboxed_load", Only, "false"),
    ("stack_limit", Integer, ""),
    ("table_incremental", Only, "false"),
    ("table_space", Integer, "1073741824"),
    ("table_subsumptive", Only, "false"),
    ("threads", Fixed, "false"),
    ("tmp_dir", Atom, ""),
    ("toplevel_mode", Only, "backtracking"),
    ("toplevel_print_anon", Bool, "true"),
    ("toplevel_residue_vars", Bool, "false"),
    ("traditional", Fixed, "false"),
    ("tty_control", Bool, "false"),
    ("unix", Fixed, if cfg!(unix) { "true" } else { "false" }),
    ("unknown", Word("error fail warning"), ""),
    ("user_flags", Word("silent warning error"), "silent"),
    ("var_prefix", Bool, ""),
    ("verbose", Atom, "normal"),
    ("verbose_load", Atom, "silent"),
    ("version", Fixed, "90004"),
    ("version_data", Fixed, "swi(9,0,4,[])"),
    ("write_attributes", Word("ignore dots write portray"), "ignore"),
];

/// Flags that SWI-Prolog has only once they are set. Each is a limit that Hopple would not keep to.
pub(super) const UNSUPPORTED: &[&str] = &["max_answers_for_subgoal", "max_table_answer_size", "max_table_subgoal_size"];

pub(super) fn find(name: &str) -> Option<(Kind, &'static str)> {
    FLAGS.iter().find(|flag| flag.0 == name).map(|&(_, kind, first)| (kind, first))
}
