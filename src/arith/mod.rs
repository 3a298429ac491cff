//! Arithmetic: the evaluable functions and the evaluation of terms.
//!
//! Invariant: no result is allocated before its size has been checked against `Context::max_bytes`.
//! Knows nothing of predicates or of the solver.

mod eval;
mod floats;
mod functions;
pub mod integers;
mod mixed;
mod random;
pub mod rationals;

use crate::atom::{Atom, Atoms};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::Number;
use std::rc::Rc;

pub use floats::{FloatFlags, Rounding};
use functions::{Body, FUNCTIONS};
pub use mixed::{add, subtract};
pub use random::Random;
use rationals::RationalFlags;

/// An evaluable function, such as `max/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function(u8);

impl Function {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FUNCTIONS.len() as u8).map(Self)
    }

    pub fn named(name: &str, arity: usize) -> Option<Self> {
        Self::all().find(|function| function.name() == name && function.arity() == arity)
    }

    /// The function of this name, if its result depends only on the values of its arguments.
    pub fn repeatable(name: &str, arity: usize) -> Option<Self> {
        let found = Self::named(name, arity);
        found.filter(|function| arity > 0 && name != "random" && !matches!(function.body(), Body::RoundToward))
    }

    pub fn name(self) -> &'static str {
        FUNCTIONS[usize::from(self.0)].name
    }

    pub fn arity(self) -> usize {
        FUNCTIONS[usize::from(self.0)].body.arity()
    }

    /// How a use of it is written, such as `max(X, Y)`.
    pub fn signature(self) -> &'static str {
        FUNCTIONS[usize::from(self.0)].signature
    }

    pub fn description(self) -> &'static str {
        FUNCTIONS[usize::from(self.0)].description
    }

    fn body(self) -> Body {
        FUNCTIONS[usize::from(self.0)].body
    }
}

/// All that evaluation depends on besides the expression.
#[derive(Clone)]
pub struct Context {
    /// The memory that one operation may use.
    pub max_bytes: usize,
    /// The `iso` flag, under which `/` always gives a float.
    pub iso: bool,
    pub floats: FloatFlags,
    pub rationals: RationalFlags,
    pub random: Random,
    /// For the functions that read a clock.
    pub host: Rc<dyn Host>,
    /// Indexed by the name's id, then by arity.
    by_name: Vec<[Option<Function>; 4]>,
}

impl Context {
    pub fn new(atoms: &mut Atoms, host: Rc<dyn Host>) -> Self {
        let mut by_name = Vec::new();
        for function in Function::all() {
            let id = atoms.permanent(function.name()).0 as usize;
            by_name.resize(by_name.len().max(id + 1), [None; 4]);
            by_name[id][function.arity()] = Some(function);
        }
        Self {
            max_bytes: 1 << 30,
            iso: false,
            floats: FloatFlags::default(),
            rationals: RationalFlags::default(),
            random: Random::unpredictable(&*host),
            host,
            by_name,
        }
    }

    /// Whether the processor's own `+ - * /` and `sqrt` give the results that the flags ask for.
    #[inline]
    pub fn is_native(&self) -> bool {
        let floats = self.floats;
        !(self.iso | self.rationals.preferred | floats.underflow_is_error) & (floats.rounding == Rounding::Nearest)
    }

    /// The function that `apply` can compute from the values of its arguments. That leaves out `roundtoward/2`,
    /// which only `eval` handles.
    #[inline]
    pub fn function(&self, name: Atom, arity: usize) -> Option<Function> {
        self.lookup(name, arity).filter(|function| !matches!(function.body(), Body::RoundToward))
    }

    #[inline]
    fn lookup(&self, name: Atom, arity: usize) -> Option<Function> {
        *self.by_name.get(name.0 as usize)?.get(arity)?
    }

    pub fn apply(&mut self, function: Function, args: &[Number]) -> Result<Number> {
        let value = match (function.body(), args) {
            (Body::Nullary(body), []) => body(self),
            (Body::Unary(body), [x]) => body(self, x),
            (Body::Real(body), [x]) => self.floats.convert(x).and_then(|x| self.floats.approximate(body(x))),
            (Body::Binary(body), [x, y]) => body(self, x, y),
            (Body::Ternary(body), [x, y, z]) => body(x, y, z),
            _ => Err(Error::evaluation("undefined")),
        };
        value.map_err(|error| error.with_origin(function.name(), function.arity()))
    }

    /// Refuses an integer of that many bits if there is no room to compute it.
    fn make_room(&self, bits: f64) -> Result<()> {
        // The operands and the scratch space of a multiplication take about three times the result.
        if bits / 8.0 * 4.0 > self.max_bytes as f64 { Err(Error::out_of_memory()) } else { Ok(()) }
    }
}
