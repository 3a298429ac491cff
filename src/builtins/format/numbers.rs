//! The numeric directives of format/2, as plain text functions.

use std::fmt::Write;

use dashu_int::ops::{Abs, EstimatedLog2};

use crate::number::{BigInt, Number, Ratio};
use crate::text::number_text;

/// No float has a digit other than 0 this far after its point or its first digit.
const EXACT_DIGITS: usize = 1100;

/// Digits in groups of a size, with a character between them.
#[derive(Clone, Copy)]
pub(super) struct Grouping(pub usize, pub char);

fn push_zeros(out: &mut String, count: usize) {
    out.extend(std::iter::repeat_n('0', count));
}

/// An integer, with a point before its last `decimals` digits.
pub(super) fn integer(out: &mut String, number: &Number, decimals: usize, grouping: Option<Grouping>) {
    if let (Number::Int(value), 0, None) = (number, decimals, grouping) {
        return out.push_str(itoa::Buffer::new().format(*value));
    }
    let text = number_text(number);
    let (sign, digits) = text.split_at(usize::from(number.is_negative()));
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.push_str(sign);
    push_zeros(out, usize::from(whole.is_empty()));
    for (position, digit) in whole.char_indices() {
        if let Some(Grouping(size, separator)) = grouping
            && position > 0
            && (whole.len() - position).is_multiple_of(size)
        {
            out.push(separator);
        }
        out.push(digit);
    }
    if decimals > 0 {
        out.push('.');
        push_zeros(out, decimals - fraction.len());
        out.push_str(fraction);
    }
}

/// An integer in a base from 2 to 36.
pub(super) fn in_radix(out: &mut String, value: &BigInt, radix: u8) {
    _ = write!(out, "{}", value.in_radix(radix));
}

/// The name of a float that has no digits.
fn special(number: &Number) -> Option<&'static str> {
    match *number {
        Number::Float(f64::INFINITY) => Some("inf"),
        Number::Float(f64::NEG_INFINITY) => Some("-inf"),
        Number::Float(x) if x.is_nan() => Some("nan"),
        _ => None,
    }
}

/// As C's `%f`, and exact for integers and rationals.
pub(super) fn fixed(out: &mut String, number: &Number, decimals: usize) {
    match (special(number), number) {
        (Some(name), _) => out.push_str(name),
        (_, Number::Ratio(value)) => {
            out.push_str(if number.is_negative() { "-" } else { "" });
            integer(out, &scaled(value, decimals as isize).round().into(), decimals, None);
        }
        (_, Number::Float(value)) => {
            _ = write!(out, "{:.*}", decimals.min(EXACT_DIGITS), value);
            push_zeros(out, decimals.saturating_sub(EXACT_DIGITS));
        }
        _ => {
            integer(out, number, 0, None);
            out.push_str(if decimals > 0 { "." } else { "" });
            push_zeros(out, decimals);
        }
    }
}

/// The size of `value`, times a power of ten.
fn scaled(value: &Ratio, power: isize) -> Ratio {
    value.clone().abs() * Ratio::from(10).pow(power)
}

/// The text before the `e` of a finite number in scientific notation, and the exponent.
fn mantissa_and_exponent(number: &Number, decimals: usize) -> (String, i64) {
    let mut text = String::new();
    if matches!(number, Number::Big(_) | Number::Ratio(_))
        && let Some(value) = number.to_ratio()
    {
        let mut exponent = (f64::from(value.log2_bounds().0) * std::f64::consts::LOG10_2) as isize - 1;
        // The estimate is never too high.
        let digits = loop {
            match scaled(&value, decimals as isize - exponent).round().to_string() {
                digits if digits.len() > decimals + 1 => exponent += 1,
                digits => break digits,
            }
        };
        text.extend([if number.is_negative() { "-" } else { "" }, &digits[..1], if decimals > 0 { "." } else { "" }]);
        return (text + &digits[1..], exponent as i64);
    }
    _ = write!(text, "{:.*e}", decimals.min(EXACT_DIGITS), number.to_f64());
    let end = text.rfind('e').unwrap_or(0);
    let exponent = text[end + 1..].parse().unwrap_or(0);
    text.truncate(end);
    push_zeros(&mut text, decimals.saturating_sub(EXACT_DIGITS));
    (text, exponent)
}

/// As C's `%e`.
pub(super) fn scientific(out: &mut String, number: &Number, decimals: usize) {
    if let Some(name) = special(number) {
        return out.push_str(name);
    }
    let (mantissa, exponent) = mantissa_and_exponent(number, decimals);
    _ = write!(out, "{mantissa}e{exponent:+03}");
}

/// As C's `%g`: scientific only for very large and very small numbers, and no zeros at the end.
pub(super) fn shortest(out: &mut String, number: &Number, digits: usize) {
    if let Some(name) = special(number) {
        return out.push_str(name);
    }
    let trimmed =
        |text: &str| if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.len();
    let decimals = digits.saturating_sub(1);
    let (mut text, exponent) = mantissa_and_exponent(number, decimals);
    if exponent < -4 || exponent > decimals as i64 {
        _ = write!(out, "{}e{exponent:+03}", &text[..trimmed(&text)]);
    } else {
        text.clear();
        fixed(&mut text, number, (decimals as i64 - exponent) as usize);
        out.push_str(&text[..trimmed(&text)]);
    }
}
