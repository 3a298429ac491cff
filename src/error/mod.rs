//! Prolog errors as data, and the typed accessors that raise them.
//!
//! An error may hold heap cells, so it must reach the engine before the heap is rewound or collected.

mod expect;

pub use expect::as_count;

use std::borrow::Cow;

use crate::atom::Atom;
use crate::number::Number;
use crate::term::{Cell, Heap, IntoTerm};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A part of an error term, described without needing the heap. A `&str` or `String` is an atom.
#[derive(Clone, Debug)]
pub enum Datum {
    Cell(Cell),
    Atom(Cow<'static, str>),
    String(String),
    Number(Number),
    Compound(&'static str, Vec<Datum>),
}

impl Datum {
    /// The term `Name/Arity`.
    pub fn indicator(name: impl Into<Self>, arity: usize) -> Self {
        Self::Compound("/", vec![name.into(), (arity as i64).into()])
    }
}

macro_rules! datum_from {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Datum {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

datum_from! {
    Cell => Datum::Cell,
    Atom => |atom| Datum::Cell(Cell::atom(atom)),
    &'static str => |name| Datum::Atom(Cow::Borrowed(name)),
    String => |name| Datum::Atom(Cow::Owned(name)),
    Number => Datum::Number,
    i64 => |value| Datum::Number(Number::Int(value)),
    f64 => |value| Datum::Number(Number::Float(value)),
}

impl IntoTerm for &Datum {
    fn into_term(self, heap: &mut Heap) -> Cell {
        match self {
            Datum::Cell(cell) => *cell,
            Datum::Atom(name) => heap.make(&**name),
            Datum::String(text) => heap.new_string(text),
            Datum::Number(number) => heap.make(number.clone()),
            Datum::Compound(name, args) => {
                let args: Vec<Cell> = args.iter().map(|arg| heap.make(arg)).collect();
                heap.new_named(name, &args)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// The first argument of an `error/2` term. The engine adds the context.
    Formal(Datum),
    /// A whole term to throw.
    Ball(Datum),
    /// The program ends with this status. No `catch/3` sees it.
    Halt(i32),
    /// The query pauses, and the builtin starts again when there is more input.
    NeedsInput,
}

#[derive(Clone, Debug)]
pub struct Details {
    pub cause: Cause,
    /// The second argument of `context/2`.
    pub message: Option<String>,
    /// The predicate or function named in `context/2`, if it is not the one that is running.
    pub origin: Option<Datum>,
    /// A cure, shown if nothing catches the error.
    pub help: Option<String>,
    /// The part of the goal that is at fault, for the message to point at.
    pub culprit: Option<Cell>,
}

#[derive(Clone, Debug)]
pub struct Error(pub Box<Details>);

impl Error {
    #[cold]
    fn new(cause: Cause) -> Self {
        Self(Box::new(Details { cause, message: None, origin: None, help: None, culprit: None }))
    }

    /// `error(Formal, Context)` for any formal term.
    pub fn formal(formal: impl Into<Datum>) -> Self {
        Self::new(Cause::Formal(formal.into()))
    }

    /// `error(Name(Args...), Context)`.
    #[cold]
    pub fn compound<const N: usize>(name: &'static str, args: [Datum; N]) -> Self {
        Self::formal(Datum::Compound(name, args.into()))
    }

    pub fn ball(ball: impl Into<Datum>) -> Self {
        Self::new(Cause::Ball(ball.into()))
    }

    /// The ball that no `catch/3` keeps. In a sandbox, a builtin raises it to refuse an effect on the real world.
    pub fn aborted() -> Self {
        Self::ball(crate::atom::known::ABORTED)
    }

    pub fn needs_input() -> Self {
        Self::new(Cause::NeedsInput)
    }

    pub fn halt(status: i32) -> Self {
        Self::new(Cause::Halt(status))
    }

    pub fn instantiation() -> Self {
        Self::formal("instantiation_error")
    }

    pub fn uninstantiation(culprit: Cell) -> Self {
        Self::compound("uninstantiation_error", [culprit.into()])
    }

    pub fn wrong_type(expected: &'static str, culprit: impl Into<Datum>) -> Self {
        Self::compound("type_error", [expected.into(), culprit.into()])
    }

    pub fn domain(domain: &'static str, culprit: impl Into<Datum>) -> Self {
        Self::compound("domain_error", [domain.into(), culprit.into()])
    }

    pub fn existence(kind: &'static str, culprit: impl Into<Datum>) -> Self {
        Self::compound("existence_error", [kind.into(), culprit.into()])
    }

    pub fn missing_key(key: Cell, dict: Cell) -> Self {
        Self::compound("existence_error", ["key".into(), key.into(), dict.into()])
    }

    pub fn duplicate_key(key: Cell) -> Self {
        Self::compound("duplicate_key", [key.into()])
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: impl Into<Datum>) -> Self {
        Self::compound("permission_error", [action.into(), kind.into(), culprit.into()])
    }

    pub fn representation(limit: &'static str) -> Self {
        Self::compound("representation_error", [limit.into()])
    }

    pub fn evaluation(what: &'static str) -> Self {
        Self::compound("evaluation_error", [what.into()])
    }

    pub fn resource(what: &'static str) -> Self {
        Self::compound("resource_error", [what.into()])
    }

    /// The error for passing the memory limit.
    pub fn out_of_memory() -> Self {
        Self::resource("memory")
    }

    pub fn syntax(what: impl Into<Datum>) -> Self {
        Self::compound("syntax_error", [what.into()])
    }

    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = Some(message.into());
        self
    }

    pub fn with_origin(mut self, name: impl Into<Datum>, arity: usize) -> Self {
        self.0.origin = Some(Datum::indicator(name, arity));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn at(mut self, culprit: Cell) -> Self {
        self.0.culprit = Some(culprit);
        self
    }
}
