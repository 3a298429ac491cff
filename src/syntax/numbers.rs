//! Numbers as text, read and written.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{map_opt, not, opt, peek, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::chars::{decimal_digit, is_alphanumeric, is_layout};
use super::escapes::escape;
use super::{Dialect, SyntaxErrorKind};
use crate::number::{BigInt, Number, Ratio};

/// The number that is the whole of `text`, with an optional sign and no layout around it.
pub fn parse_number(text: &str) -> Option<Number> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    match unsigned_number(digits, Dialect::default()) {
        ("", Ok(number)) if text.starts_with('-') => Some(number.negated()),
        ("", Ok(number)) => Some(number),
        _ => None,
    }
}

/// Reads the number at the start of `input`, and returns what follows it.
#[inline]
pub(super) fn unsigned_number(input: &str, dialect: Dialect) -> (&str, Result<Number, SyntaxErrorKind>) {
    let (digits, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_digit).count());
    match rest.as_bytes() {
        _ if digits.is_empty() => in_other_script(input, dialect),
        [b'\'' | b'_' | b'a'..=b'z' | b'E', ..] | [b'.' | b' ' | b'/', b'0'..=b'9', ..] => {
            elaborate(input, digits, rest, dialect)
        }
        _ => (rest, integer(digits, 10)),
    }
}

/// A number in the digits of a script such as Arabic or Devanagari. It is read as its ASCII counterpart is.
#[cold]
fn in_other_script(input: &str, dialect: Dialect) -> (&str, Result<Number, SyntaxErrorKind>) {
    let Some(zero) = input.chars().next().and_then(|first| Some(u32::from(first) - decimal_digit(first)?)) else {
        return (input, Err(SyntaxErrorKind::BadNumber));
    };
    let mut marks_in_a_row = 0;
    let counterpart = |c: char| {
        let digit = char::from_digit(u32::from(c).wrapping_sub(zero), 10);
        marks_in_a_row = if digit.is_some() { 0 } else { marks_in_a_row + 1 };
        digit.or(Some(c).filter(|c| marks_in_a_row <= 2 && ".eEr+-_ ".contains(*c)))
    };
    let ascii: String = input.chars().map_while(counterpart).collect();
    let (rest, number) = unsigned_number(&ascii, dialect);
    let end = input.char_indices().nth(ascii.len() - rest.len()).map_or(input.len(), |(offset, _)| offset);
    (&input[end..], number)
}

/// A number that may go on after its first run of `digits`.
fn elaborate<'t>(
    input: &'t str,
    digits: &str,
    rest: &'t str,
    dialect: Dialect,
) -> (&'t str, Result<Number, SyntaxErrorKind>) {
    let bad = |rest| (rest, Err(SyntaxErrorKind::BadNumber));
    let in_radix = |text, radix| grouped_digits(text, radix).map(|(rest, digits)| (rest, integer(digits, radix)));
    if digits == "0" {
        if let Some(rest) = rest.strip_prefix('\'') {
            let plain = rest.strip_prefix('\\').filter(|_| !dialect.character_escapes).map(|rest| (rest, '\\'));
            let character = plain.or_else(|| character(rest).ok());
            return character.map_or(bad(rest), |(rest, c)| (rest, Ok(Number::Int(u32::from(c).into()))));
        }
        let prefix = alt((value(16, char::<_, ()>('x')), value(8, char('o')), value(2, char('b')))).parse(rest);
        if let Ok((rest, radix)) = prefix {
            return in_radix(rest, radix).unwrap_or(bad(rest));
        }
    }
    if let (Some(rest), Ok(radix @ 2..=36)) = (rest.strip_prefix('\''), digits.parse())
        && let Ok(number) = in_radix(rest, radix)
    {
        return number;
    }
    if let Ok((rest, text)) = float_text(input) {
        return match special_float(rest) {
            Ok(special) => (special.0, Ok(Number::Float(special.1))),
            Err(_) => {
                let finite = text.parse().ok().filter(|x: &f64| x.is_finite());
                (rest, finite.map(Number::Float).ok_or(SyntaxErrorKind::FloatOverflow))
            }
        };
    }
    let Ok((rest, above)) = in_radix(input, 10) else { return bad(rest) };
    let bar = |c| c == 'r' || (c == '/' && dialect.natural_rationals);
    match rest.strip_prefix(bar).map(|rest| in_radix(rest, 10)) {
        Some(Ok((rest, below))) => (rest, above.and_then(|above| fraction(&above, &below?))),
        _ => (rest, above),
    }
}

fn fraction(above: &Number, below: &Number) -> Result<Number, SyntaxErrorKind> {
    match (above.to_ratio(), below.to_ratio()) {
        (Some(above), Some(below)) if !below.is_zero() => Ok((&*above / &*below).into()),
        _ => Err(SyntaxErrorKind::BadNumber),
    }
}

/// What follows `0'`.
fn character(input: &str) -> IResult<&str, char, ()> {
    alt((
        preceded(char('\\'), map_opt(escape, |escaped| escaped)),
        value('\'', tag("''")),
        preceded(not(char('\\')), anychar),
    ))
    .parse(input)
}

/// Digits in groups: `1_000_000`, where layout may follow the `_`, or up to base ten `1 000 000`.
fn grouped_digits(input: &str, radix: u32) -> IResult<&str, &str, ()> {
    let digits = || take_while1(move |c: char| c.is_digit(radix));
    let separator = alt((terminated(char('_'), take_while(is_layout)), satisfy(|c| c == ' ' && radix <= 10)));
    recognize((digits(), many0_count((separator, digits())))).parse(input)
}

fn float_text(input: &str) -> IResult<&str, &str, ()> {
    let exponent = || recognize((one_of("eE"), opt(one_of("+-")), digit1));
    recognize((digit1, alt((recognize((char('.'), digit1, opt(exponent()))), exponent())))).parse(input)
}

/// The ending of `1.0Inf` or `1.5NaN`.
fn special_float(input: &str) -> IResult<&str, f64, ()> {
    let name = alt((value(f64::INFINITY, tag("Inf")), value(f64::NAN, tag("NaN"))));
    terminated(name, peek(not(satisfy(is_alphanumeric)))).parse(input)
}

#[inline]
fn integer(digits: &str, radix: u32) -> Result<Number, SyntaxErrorKind> {
    i64::from_str_radix(digits, radix).map(Number::Int).or_else(|_| {
        let plain: String = digits.chars().filter(char::is_ascii_alphanumeric).collect();
        BigInt::from_str_radix(&plain, radix).map(Number::from).map_err(|_| SyntaxErrorKind::BadNumber)
    })
}

pub fn format_ratio(ratio: &Ratio) -> String {
    format!("{}r{}", ratio.numerator(), ratio.denominator())
}

/// The shortest text that reads back as the same float.
pub fn format_float(x: f64) -> String {
    if x.is_nan() {
        return "1.5NaN".to_owned();
    }
    if x.is_infinite() {
        return if x > 0.0 { "1.0Inf" } else { "-1.0Inf" }.to_owned();
    }
    if x == 0.0 || (1e-4..1e15).contains(&x.abs()) || (x.abs() >= 1e15 && x.fract() != 0.0) {
        return format!("{x:?}");
    }
    let scientific = format!("{x:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let fraction = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{mantissa}{fraction}e{sign}{exponent}")
}
