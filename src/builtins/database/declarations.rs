//! Declarations about predicates, and which predicates a program may not change.

use crate::atom::{Atom, known};
use crate::db::code::{MAX_PREDICATE_ARITY, PredId};
use crate::db::{Definition, NewClause, head_of};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::term::{Cell, Heap};

/// The control constructs and core builtins. A program may define any other predicate for itself.
const PROTECTED: &str = " !/0 ,/2 ->/2 *->/2 ;/2 |/2 :/2 </2 =/2 =../2 =:=/2 =</2 ==/2 =\\=/2 >/2 >=/2 @</2 @=</2 @>/2 @>=/2 \\+/1 \
    \\=/2 \\==/2 abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1 at_end_of_stream/0 at_end_of_stream/1 atom/1 \
    atom_chars/2 atom_codes/2 atom_concat/3 atom_length/2 atomic/1 bagof/3 call/1 call/2 call/3 call/4 call/5 call/6 \
    call/7 call/8 callable/1 catch/3 char_code/2 char_conversion/2 clause/2 close/1 close/2 compare/3 compound/1 \
    copy_term/2 current_char_conversion/2 current_input/1 current_op/3 current_output/1 current_predicate/1 \
    current_prolog_flag/2 discontiguous/1 dynamic/1 fail/0 false/0 findall/3 float/1 flush_output/0 flush_output/1 \
    functor/3 get_byte/1 get_byte/2 get_char/1 get_char/2 get_code/1 get_code/2 ground/1 halt/0 halt/1 initialization/1 \
    integer/1 is/2 keysort/2 length/2 multifile/1 nl/0 nl/1 nonvar/1 number/1 number_chars/2 number_codes/2 numbervars/3 \
    once/1 op/3 open/3 open/4 peek_byte/1 peek_byte/2 peek_char/1 peek_char/2 peek_code/1 peek_code/2 phrase/2 phrase/3 \
    predicate_property/2 put_byte/1 put_byte/2 put_char/1 put_char/2 put_code/1 put_code/2 read/1 read/2 read_term/2 \
    read_term/3 repeat/0 retract/1 retractall/1 set_input/1 set_output/1 set_prolog_flag/2 set_stream_position/2 setof/3 \
    sort/2 stream_property/2 sub_atom/5 subsumes_term/2 term_variables/2 throw/1 true/0 unify_with_occurs_check/2 var/1 \
    write/1 write/2 write_canonical/1 write_canonical/2 write_term/2 write_term/3 writeq/1 writeq/2 ";

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "dynamic(:Predicates)",
        "Lets the Predicates, each Name/Arity, be changed while the program runs.",
        declare_argument,
    ),
    Builtin::new(
        "dynamic(:Predicates, +Options)",
        "Like dynamic/1, with the options incremental(Bool), multifile(Bool) and discontiguous(Bool).",
        |m| {
            let mut options = Vec::new();
            for (name, value) in m.heap.options(m.arg(1))? {
                match name.as_str() {
                    "incremental" | "multifile" | "discontiguous" | "volatile" => {
                        let is_on = m.heap.boolean(value)?;
                        options.push(if name == "incremental" && !is_on {
                            "opaque".into()
                        } else if is_on {
                            name
                        } else {
                            continue;
                        });
                    }
                    "thread" if !matches!(m.heap.atom_name(value), Some("local" | "shared")) => {
                        return Err(Error::domain("thread_option", value));
                    }
                    _ => {}
                }
            }
            declare_with(m, m.name(), m.arg(0), m.context_module(), options).map(|()| true)
        },
    ),
    Builtin::new("thread_local(:Predicates)", "The same as dynamic/1, as there is one thread.", declare_argument),
    Builtin::new(
        "discontiguous(:Predicates)",
        "Lets the clauses of the Predicates be spread through a file.",
        declare_argument,
    ),
    Builtin::new(
        "multifile(:Predicates)",
        "Lets the clauses of the Predicates be spread over files.",
        declare_argument,
    ),
    Builtin::new(
        "meta_predicate(:Heads)",
        "Marks the arguments that are goals (0 to 9, ^, //) or name a module's things (:).",
        declare_argument,
    ),
    Builtin::new("compile_predicates(:Predicates)", "Makes dynamic Predicates static.", declare_argument),
    Builtin::new(
        "module_transparent(:Predicates)",
        "Makes the clauses of the Predicates run in the context of the module that calls them.",
        declare_argument,
    ),
    Builtin::new("public(:Predicates)", "Accepted, with no effect.", declare_argument),
    Builtin::new("volatile(:Predicates)", "Accepted, with no effect.", declare_argument),
    Builtin::new(
        "redefine_system_predicate(+Head)",
        "Accepted, with no effect: only core builtins are protected.",
        |_| Ok(true),
    ),
    Builtin::new(
        "$wrap(:Head, :Wrapper, -Inner)",
        "Makes calls of Head run Wrapper, in which Inner calls the clauses.",
        wrap,
    ),
    Builtin::new("$declare_option(:Head, +Option)", "Applies an Option that may follow `as` in a declaration.", |m| {
        let (module, _, head) = head_of(&m.heap, m.arg(0), m.context_module())?;
        let id = m.db.intern(&mut m.heap.atoms, module, head.name, head.arity);
        option_names(&m.heap, m.arg(1))?.iter().try_for_each(|option| apply_option(m, id, option)).map(|()| true)
    }),
    Builtin::new("$unwrap(:Head)", "Undoes '$wrap'/3.", |m| {
        let (module, _, head) = head_of(&m.heap, m.arg(0), m.context_module())?;
        let id = m.db.intern(&mut m.heap.atoms, module, head.name, head.arity);
        m.db.pred_mut(m.db.home(id)).wrapper = None;
        Ok(true)
    }),
];

pub fn is_protected(m: &Machine, name: Atom, arity: usize) -> bool {
    PROTECTED.contains(&format!(" {}/{arity} ", m.heap.atoms.name(name))) && !m.heap.atoms.name(name).contains(' ')
}

pub fn not_modifiable(m: &Machine, id: PredId) -> Error {
    Error::permission("modify", "static_procedure", m.db.pred(id).indicator())
}

/// Makes an entry a predicate of its own module, with clauses, in place of anything inherited or imported.
pub fn define_here(m: &mut Machine, id: PredId) -> Result<()> {
    let pred = m.db.pred(id);
    if pred.definition != Definition::Clauses {
        let is_builtin = matches!(pred.definition, Definition::Builtin(_) | Definition::Call);
        if is_builtin || (!m.db.is_library(pred.module) && is_protected(m, pred.name, pred.arity)) {
            return Err(Error::permission("modify", "static_procedure", Datum::indicator(pred.name, pred.arity)));
        }
        m.db.pred_mut(id).definition = Definition::Clauses;
    }
    Ok(())
}

pub fn make_dynamic(m: &mut Machine, id: PredId) -> Result<()> {
    define_here(m, id)?;
    m.db.pred_mut(id).dynamic = true;
    Ok(())
}

/// The module, name and arity of `Name/Arity` or `Name//Arity`.
pub fn indicator(heap: &Heap, term: Cell, module: Atom) -> Result<(Atom, Atom, usize)> {
    let (module, term) = heap.strip_module(term, module);
    let plain = heap.args_of(term, known::SLASH).map(|parts| (parts, 0));
    let parts = plain.or_else(|| heap.args_of(term, known::DOUBLE_SLASH).map(|parts| (parts, 2)));
    let ([name, arity], hidden) = parts.ok_or_else(|| heap.expected("predicate_indicator", term))?;
    let (module, name) = heap.strip_module(name, module);
    let (name, arity) = (heap.atom(name)?, crate::builtins::terms::structure::count(heap, arity)?);
    if arity > MAX_PREDICATE_ARITY - hidden {
        return Err(Error::representation("max_procedure_arity"));
    }
    Ok((module, name, arity + hidden))
}

fn declare_argument(m: &mut Machine) -> Result<bool> {
    declare(m, m.name(), m.arg(0), m.context_module()).map(|()| true)
}

/// Applies a declaration to each item of a conjunction or list.
pub fn declare(m: &mut Machine, declaration: Atom, items: Cell, module: Atom) -> Result<()> {
    declare_with(m, declaration, items, module, Vec::new())
}

fn declare_with(m: &mut Machine, declaration: Atom, items: Cell, module: Atom, options: Vec<String>) -> Result<()> {
    let declaration = m.heap.atoms.text(declaration).clone();
    let mut pending = vec![(module, items, options)];
    for _ in 0..=m.heap.top() + 1 {
        let Some((module, item, mut options)) = pending.pop() else { return Ok(()) };
        let (module, item) = m.heap.strip_module(item, module);
        // `'[|]'(:, +)` is the head of a meta-predicate, not a list of them.
        let as_list = m.heap.args_of(item, known::CONS).filter(|&[_, rest]| rest == Cell::NIL || !rest.is_atom());
        if let Some([first, rest]) = m.heap.args_of(item, known::COMMA).or(as_list) {
            pending.extend([(module, rest, options.clone()), (module, first, options)]);
        } else if let Some([item, more]) = m.heap.args_named(item, "as") {
            options.extend(option_names(&m.heap, more)?);
            options.dedup();
            pending.push((module, item, options));
        } else if item != Cell::NIL {
            declare_one(m, &declaration, item, module, &options)?;
        }
    }
    Err(Error::representation("acyclic_term"))
}

/// The options that follow `as`, but for those about threads and the size of dependencies, which change no result.
fn option_names(heap: &Heap, options: Cell) -> Result<Vec<String>> {
    if heap.is_cyclic(options) {
        return Err(Error::representation("acyclic_term"));
    }
    let (mut names, mut pending) = (Vec::new(), vec![options]);
    while let Some(option) = pending.pop() {
        match (heap.args_of(heap.bound(option)?, known::COMMA), heap.atom_name(option)) {
            (Some([first, rest]), _) => pending.extend([rest, first]),
            (_, Some(name @ ("incremental" | "monotonic" | "opaque" | "multifile" | "discontiguous"))) => {
                names.push(name.to_owned());
            }
            (_, Some("volatile" | "local" | "shared" | "private" | "lazy")) => {}
            _ if heap.args_named::<1>(option, "abstract").is_some() => {}
            _ => return Err(Error::domain("predicate_option", option)),
        }
    }
    Ok(names)
}

fn apply_option(m: &mut Machine, id: PredId, option: &str) -> Result<()> {
    match option {
        "discontiguous" => define_here(m, id).map(|()| m.db.pred_mut(id).discontiguous = true)?,
        "multifile" => define_here(m, id).map(|()| m.db.pred_mut(id).multifile = true)?,
        "incremental" | "monotonic" | "opaque" => {
            let pred = m.db.pred_mut(m.db.home(id));
            (pred.incremental, pred.monotonic) = (option != "opaque", option == "monotonic");
        }
        _ => {}
    }
    Ok(())
}

fn declare_one(m: &mut Machine, declaration: &str, item: Cell, module: Atom, options: &[String]) -> Result<()> {
    if declaration == "meta_predicate" {
        let (module, _, head) = head_of(&m.heap, item, module)?;
        let specifier = |position| {
            Some(m.heap.arg(head, position))
                .filter(|spec| spec.is_atomic())
                .ok_or_else(|| m.heap.expected("meta_argument_specifier", m.heap.arg(head, position)))
        };
        let specifiers = (0..head.arity).map(specifier).collect::<Result<_>>()?;
        let id = m.db.intern(&mut m.heap.atoms, module, head.name, head.arity);
        let pred = m.db.pred_mut(id);
        (pred.meta, pred.transparent) = (Some(specifiers), false);
        return Ok(());
    }
    let (module, name, arity) = indicator(&m.heap, item, module)?;
    let id = m.db.intern(&mut m.heap.atoms, module, name, arity);
    let is_shared = matches!(m.db.pred(id).definition, Definition::Imported(_)) && m.db.pred(m.db.home(id)).dynamic;
    match declaration {
        "dynamic" | "thread_local" if is_shared => {}
        "dynamic" | "thread_local" => make_dynamic(m, id)?,
        "discontiguous" | "multifile" => apply_option(m, id, declaration)?,
        "module_transparent" => m.db.pred_mut(id).transparent = true,
        "compile_predicates" => m.db.pred_mut(m.db.home(id)).dynamic = false,
        _ => {}
    }
    options.iter().try_for_each(|option| apply_option(m, id, option))
}

/// The wrapper becomes the one clause of a hidden predicate, and a second hidden one stands for the original clauses.
fn wrap(m: &mut Machine) -> Result<bool> {
    let [head, wrapper, inner] = m.args();
    let (module, _, head) = head_of(&m.heap, head, m.context_module())?;
    let id = m.db.intern(&mut m.heap.atoms, module, head.name, head.arity);
    define_here(m, id)?;
    let args = m.heap.args(head).to_vec();
    let [(wrapper_id, wrapper_head), (inner_id, inner_goal)] = ["$wrapper", "$clauses"].map(|role| {
        let name = format!("{role} {}", m.heap.atoms.name(head.name));
        let name = m.heap.atoms.intern(&name);
        let goal = m.heap.new_callable(name, &args);
        (m.db.intern(&mut m.heap.atoms, module, name, head.arity), m.heap.qualify(module, goal))
    });
    if !m.unify(inner, inner_goal)? {
        return Ok(false);
    }
    let (clause, context) = (m.heap.new_compound(known::NECK, &[wrapper_head, wrapper]), m.context_module());
    let clause = NewClause::new(&mut m.heap, clause, context)?;
    m.erase_clauses(wrapper_id, |_| true);
    m.db.pred_mut(wrapper_id).definition = Definition::Clauses;
    m.db.add_clause(&mut m.heap, wrapper_id, &clause, None, false)?;
    m.db.pred_mut(inner_id).definition = Definition::ClausesOf(id);
    m.db.pred_mut(id).wrapper = Some((wrapper_id, inner_id));
    Ok(true)
}
