//! Predicates that the caller defines in Rust. Each is one clause that calls a builtin with the closure's number.

use indexmap::IndexMap;

use super::transfer::{Export, Import};
use super::{Error, Machine, Result, Term};
use crate::engine::{self, Builtin, Extension};
use crate::error::{self as prolog, Datum};
use crate::term::Heap;

/// Takes the list of arguments, and gives such a list for each solution.
type Closure = Box<dyn FnMut(&Term) -> Result<Box<dyn Iterator<Item = Term>>>>;

#[derive(Default)]
struct Closures(IndexMap<(String, usize), Closure>);

impl Extension for Closures {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

pub(super) static CALL_RUST: Builtin =
    Builtin::new("$call_rust(+Number, ?Arguments)", "Calls a predicate that was defined in Rust.", call_rust);

impl Machine {
    /// Defines the predicate `name/N` in Rust, in place of any earlier dynamic or Rust definition.
    ///
    /// `solve` takes the arguments and gives the solutions, each to be unified with them: an [`Option`] for at most
    /// one, or any iterator, which is read one item ahead of backtracking. [`Error::WrongType`] is thrown as a type
    /// error, or an instantiation error for a variable, and [`Error::throw`] throws any term.
    ///
    /// It is an error to define a core builtin, or a static predicate of the program. If `solve` panics, the panic
    /// reaches the caller, and the machine must not be used again.
    ///
    /// ```
    /// let mut machine = hopple::Machine::new();
    /// machine.define("divisor", |[number, _]| {
    ///     let n: u64 = number.to()?;
    ///     Ok((1..=n).filter(move |d| n % d == 0).map(move |d| [n.into(), d.into()]))
    /// })?;
    /// let answer = machine.query("aggregate_all(sum(D), divisor(28, D), Sum)")?.next().unwrap()?;
    /// assert_eq!(answer.get::<u64>("Sum")?, 56);
    /// # Ok::<(), hopple::Error>(())
    /// ```
    pub fn define<const N: usize, Solutions>(
        &mut self,
        name: &str,
        mut solve: impl FnMut([Term; N]) -> Result<Solutions> + 'static,
    ) -> Result<()>
    where
        Solutions: IntoIterator<Item = [Term; N], IntoIter: 'static>,
    {
        let (key, closures) = ((name.to_owned(), N), &self.engine.state::<Closures>().0);
        let number = closures.get_index_of(&key).unwrap_or(closures.len());
        let args: [Term; N] = std::array::from_fn(|_| Term::var());
        let head = Term::compound(name, args.clone());
        let body = Term::compound("$call_rust", [number.into(), Term::list(args)]);
        let add = Term::compound("assertz", [Term::compound(":-", [head.clone(), body])]);
        self.run_once(&Term::compound(",", [Term::compound("retractall", [head]), add]))?;

        let closure: Closure = Box::new(move |list| {
            let args = list.to::<Vec<Term>>()?.try_into();
            let args = args.map_err(|_| Error::WrongType { expected: "arguments", found: list.clone() })?;
            Ok(Box::new(solve(args)?.into_iter().map(Term::list)))
        });
        self.engine.state::<Closures>().0.insert(key, closure);
        Ok(())
    }
}

fn call_rust(m: &mut engine::Machine) -> prolog::Result<bool> {
    let [number, list] = m.args();
    let index = m.heap.natural(number)?;
    let (closures, heap) = m.state_and_heap::<Closures>();
    let Some(((name, arity), closure)) = closures.0.get_index_mut(index) else {
        return Err(prolog::Error::existence("rust_predicate", number));
    };
    let called = Export::default().term(heap, list).and_then(|args| Ok((closure(&args)?, args)));
    let (solutions, args) = called.map_err(|error| thrown(heap, error).with_origin(name.clone(), *arity))?;
    m.each(solutions, move |m, solution| {
        // Unifying the arguments with their own copy ties the solution's variables to theirs.
        let mut import = Import::default();
        let (args, solution) = (import.cell(&mut m.heap, &args), import.cell(&mut m.heap, &solution));
        Ok(m.unify(m.arg(1), args)? && m.unify(args, solution)?)
    })
}

fn thrown(heap: &mut Heap, error: Error) -> prolog::Error {
    match error {
        Error::Exception { ball, .. } => prolog::Error::ball(Import::default().cell(heap, &ball)),
        Error::WrongType { found, .. } if found.is_var() => prolog::Error::instantiation(),
        Error::WrongType { expected, found } => {
            prolog::Error::wrong_type(expected, Import::default().cell(heap, &found))
        }
        Error::Cyclic => prolog::Error::representation("acyclic_term"),
        Error::Interrupted => prolog::Error::ball("$aborted"),
        Error::Halted(status) => prolog::Error::halt(status),
        Error::Syntax(diagnostic) => prolog::Error::syntax(Datum::from(diagnostic.message().to_owned())),
        Error::NoSuchVariable(name) => prolog::Error::existence("variable", name),
    }
}
