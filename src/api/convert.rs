//! Conversions between terms and Rust's own types.

use super::term::{CONS, Node};
use super::{Error, Result, Term};
use crate::number::{BigInt, Number};

/// A Rust type that a term can be read as. Implement it for your own types to use them with [`Term::to`] and
/// [`Answer::get`](super::Answer::get).
///
/// | Type | Accepts |
/// |---|---|
/// | Integer types | An integer that fits. A larger one can be displayed |
/// | `f64` | Any number |
/// | `bool` | `true` and `false` |
/// | `String` | An atom or a string |
/// | `Vec<T>` | A list of what `T` accepts |
pub trait FromTerm: Sized {
    /// Converts `term`, or says why it cannot.
    fn from_term(term: &Term) -> Result<Self>;
}

fn wrong_type(expected: &'static str, found: &Term) -> Error {
    Error::WrongType { expected, found: found.clone() }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl From<$type> for Term {
            fn from(value: $type) -> Self {
                Self(Node::Number(BigInt::from(value).into()))
            }
        }

        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<Self> {
                let value = match &term.0 {
                    Node::Number(Number::Int(value)) => &BigInt::from(*value),
                    Node::Number(Number::Big(value)) => &**value,
                    _ => return Err(wrong_type("integer", term)),
                };
                value.try_into().map_err(|_| wrong_type(stringify!($type), term))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self(Node::Number(Number::Float(value)))
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Self {
        Self::atom(if value { "true" } else { "false" })
    }
}

impl From<&str> for Term {
    fn from(name: &str) -> Self {
        Self::atom(name)
    }
}

impl From<String> for Term {
    fn from(name: String) -> Self {
        Self::atom(&name)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Term {
    fn from(elements: Vec<T>) -> Self {
        Self::list(elements)
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Self> {
        Ok(term.clone())
    }
}

impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<Self> {
        if let Node::Number(number) = &term.0 { Ok(number.to_f64()) } else { Err(wrong_type("number", term)) }
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<Self> {
        if let Node::Atom(name) = &term.0 { name.parse().ok() } else { None }.ok_or_else(|| wrong_type("bool", term))
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<Self> {
        match &term.0 {
            Node::Atom(text) | Node::String(text) => Ok(text.to_string()),
            _ => Err(wrong_type("text", term)),
        }
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Self> {
        let (mut elements, mut rest) = (Vec::new(), term);
        while let (Some(CONS), [head, tail]) = (rest.name(), rest.args()) {
            elements.push(head.to()?);
            rest = tail;
        }
        if matches!(rest.0, Node::Nil) { Ok(elements) } else { Err(wrong_type("list", term)) }
    }
}
