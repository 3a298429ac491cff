//! Finding and taking parts of text by position.

use super::chars::{character, to_lower};
use super::convert::{type_name, unify_text};
use crate::atom::Text;
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::term::Cell;
use crate::text::{TextArg, TextKind};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "sub_atom(+Text, ?Before, ?Length, ?After, ?Part)",
        "The atom Part is Length characters of Text, with Before characters before it and After after it.",
        |m| part(m, TextKind::Atom),
    ),
    Builtin::new(
        "sub_string(+Text, ?Before, ?Length, ?After, ?Part)",
        "The string Part is Length characters of Text, with Before characters before it and After after it.",
        |m| part(m, TextKind::String),
    ),
    Builtin::new(
        "sub_atom_icasechk(+Text, ?Start, +Part)",
        "Part, given in lower case, first occurs in Text at Start if the case of Text is ignored.",
        |m| {
            let [text, start, part] = m.args();
            let (text, part) = (m.heap.any_text(text, "text")?, m.heap.any_text(part, "text")?);
            let starts_with_part = |rest: &str| {
                let mut chars = rest.chars();
                part.chars().all(|wanted| chars.next().is_some_and(|char| char == wanted || to_lower(char) == wanted))
            };
            let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
            if let Some(start) = count_or_var(m, start)? {
                return Ok(offsets.nth(start).is_some_and(|offset| starts_with_part(&text[offset..])));
            }
            // Only a part with capitals in it needs to be tried at each place.
            if part.chars().all(|char| to_lower(char) == char) {
                let lower: String = text.chars().map(to_lower).collect();
                return find(&lower, &part).map_or(Ok(false), |offset| m.unify(start, lower[..offset].chars().count()));
            }
            for (position, offset) in offsets.enumerate() {
                m.poll()?;
                if starts_with_part(&text[offset..]) {
                    return m.unify(start, position);
                }
            }
            Ok(false)
        },
    ),
    Builtin::new(
        "string_code(?Index, +Text, ?Code)",
        "Code is character number Index of Text, counting from 1.",
        |m| {
            let [index, text, code] = m.args();
            let text = m.heap.text(text)?.indexed();
            let Some(index) = count_or_var(m, index)? else {
                let wanted = if code.is_var() { None } else { character(&m.heap, code)? };
                let chars =
                    (0..text.char_count()).filter_map(move |position| Some((position + 1, text.char_at(position)?)));
                return m.each(
                    chars.filter(move |&(_, char)| wanted.is_none_or(|wanted| wanted == char)),
                    |m, found| {
                        let [index, _, code] = m.args();
                        Ok(m.unify(index, found.0)? && (!code.is_var() || m.unify(code, found.1 as u32)?))
                    },
                );
            };
            index
                .checked_sub(1)
                .and_then(|position| text.char_at(position))
                .map_or(Ok(false), |char| m.unify(code, char as u32))
        },
    ),
    Builtin::new(
        "get_string_code(+Index, +Text, -Code)",
        "Like string_code/3, with an error if Index is outside Text.",
        |m| {
            let [index, text, code] = m.args();
            let text = m.heap.any_text(text, "text")?.indexed();
            let position = usize::try_from(m.heap.clamped_int(index)?).ok().and_then(|index| index.checked_sub(1));
            let Some(char) = position.and_then(|position| text.char_at(position)) else {
                let range = Datum::Compound("range", vec![1.into(), (text.char_count() as i64).into()]);
                return Err(Error::compound("domain_error", [range, index.into()]).at(index));
            };
            m.unify(code, char as u32)
        },
    ),
];

#[inline]
fn count_or_var(m: &Machine, cell: Cell) -> Result<Option<usize>> {
    let count = m.heap.int_or_var(cell)?.map(crate::error::as_count).transpose();
    count.map_err(|_| Error::domain("not_less_than_zero", cell).at(cell))
}

/// Runs sub_atom/5 or sub_string/5.
fn part(m: &mut Machine, kind: TextKind) -> Result<bool> {
    let [text, before, length, after, part] = m.args();
    let text = m.heap.atomic_text(text, type_name(kind))?.indexed();
    let (before, length, after) = (count_or_var(m, before)?, count_or_var(m, length)?, count_or_var(m, after)?);
    let total = text.char_count();
    if !part.is_var() {
        let part = m.heap.atomic_text(part, type_name(kind))?;
        return locate(m, text, part, before, length, after);
    }
    let Some(free) = [before, length, after].into_iter().flatten().try_fold(total, usize::checked_sub) else {
        return Ok(false);
    };
    let answer = move |m: &mut Machine, (start, count): (usize, usize)| {
        let [_, _, _, _, part] = m.args();
        Ok(unify_span(m, start, count, total)? && unify_text(m, part, kind, text.slice(start, count))?)
    };
    match (before, length, after) {
        (Some(start), Some(count), _) => answer(m, (start, count)),
        (Some(start), None, Some(_)) => answer(m, (start, free)),
        (None, Some(count), Some(_)) => answer(m, (free, count)),
        (Some(start), None, None) => m.each((0..free + 1).map(move |count| (start, count)), answer),
        (None, Some(count), None) => m.each((0..free + 1).map(move |start| (start, count)), answer),
        (None, None, Some(_)) => m.each((0..free + 1).map(move |start| (start, free - start)), answer),
        (None, None, None) => {
            m.each((0..=total).flat_map(move |start| (0..=total - start).map(move |count| (start, count))), answer)
        }
    }
}

/// Finds the places of a part that is known.
fn locate(
    m: &mut Machine,
    text: Text,
    part: TextArg,
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
) -> Result<bool> {
    let (total, count) = (text.char_count(), part.char_count());
    let last_start = total.checked_sub(count).and_then(|room| room.checked_sub(after.unwrap_or(0)));
    let Some(last_start) = last_start.filter(|_| length.is_none_or(|length| length == count)) else { return Ok(false) };
    if let Some(start) = before.or(after.map(|_| last_start)) {
        return Ok(start <= last_start && *text.slice(start, count) == *part && unify_span(m, start, count, total)?);
    }
    m.each(Occurrences { text, part, from: 0 }, move |m, start| unify_span(m, start, count, total))
}

#[inline]
fn unify_span(m: &mut Machine, start: usize, count: usize, total: usize) -> Result<bool> {
    let [_, before, length, after] = m.args();
    let cell = |count: usize| Cell::small(count as i64);
    Ok(m.unify(before, cell(start))? && m.unify(length, cell(count))? && m.unify(after, cell(total - start - count))?)
}

/// The character positions at which `part` occurs in `text`, overlapping ones included.
struct Occurrences {
    text: Text,
    part: TextArg,
    /// A byte offset.
    from: usize,
}

impl Iterator for Occurrences {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let offset = self.from + find(self.text.get(self.from..)?, &self.part)?;
        self.from = offset + self.text[offset..].chars().next().map_or(1, char::len_utf8);
        Some(if offset == self.text.len() { self.text.char_count() } else { self.text.char_position(offset) })
    }
}

/// The byte offset of the first `part` in `text`.
#[inline]
pub fn find(text: &str, part: &str) -> Option<usize> {
    // The general search has a set-up cost that would dwarf the search for one character.
    match part.as_bytes() {
        &[wanted] => text.bytes().position(|byte| byte == wanted),
        _ => text.find(part),
    }
}
