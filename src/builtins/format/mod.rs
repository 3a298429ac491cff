//! format/1,2,3: reading the directives of a template and carrying them out.
//!
//! A directive that runs Prolog stops the builtin. What is left to do becomes a term, which a clause of the prelude
//! hands back to `'$format_resume'/2` together with the text that the directive wrote.

mod columns;
mod numbers;

use columns::Columns;
use numbers::Grouping;

use crate::atom::{Atom, known};
use crate::builtins::flags::writes_attributes;
use crate::builtins::io::stream::{Destination, output_stream, stream_term, write_text};
use crate::builtins::io::write::{append_term, canonical_options, is_print_plain, print_options};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::number::{BigInt, Number};
use crate::stream::StreamId;
use crate::syntax::WriteOptions;
use crate::term::{Cell, Heap};
use crate::text::char_with_code;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("format(+Template)", "Writes Template, which takes no arguments.", |m| {
        let [template] = m.args();
        to_stream(m, m.streams.current_output(), template, Cell::NIL)
    }),
    Builtin::new(
        "format(+Template, :Arguments)",
        "Writes Template, with its ~ directives filled from Arguments.",
        |m| {
            let [template, arguments] = m.args();
            to_stream(m, m.streams.current_output(), template, arguments)
        },
    ),
    Builtin::new(
        "format(+Output, +Template, :Arguments)",
        "Like format/2, to a stream or into atom(A), string(S), codes(Cs) or chars(Cs).",
        to_output,
    ),
    Builtin::new(
        "$format_resume(+State, +Text)",
        "Goes on with a call of format/2 after a directive wrote Text.",
        resume,
    ),
];

/// One directive: `~`, an optional count, and a letter.
#[derive(Clone, Copy)]
struct Directive {
    count: Option<usize>,
    letter: char,
}

struct Formatter<'a> {
    /// The part of the template that is left.
    rest: &'a str,
    /// The dereferenced list of the arguments that are left.
    arguments: Cell,
    module: Atom,
    out: Columns,
    /// Quoted text has escapes for the characters past this one.
    last_encodable: char,
}

fn to_stream(m: &mut Machine, stream: StreamId, template: Cell, arguments: Cell) -> Result<bool> {
    let text = m.heap.text(template)?;
    let column = m.streams.column(stream);
    Formatter::new(m, &text, arguments, column).run_on_stream(m, stream, template, &text)
}

fn to_output(m: &mut Machine) -> Result<bool> {
    let [output, template, arguments] = m.args();
    let destination = Destination::of(m, output)?;
    if let Destination::Stream(stream) = destination {
        return to_stream(m, stream, template, arguments);
    }
    let text = m.heap.text(template)?;
    let mut formatter = Formatter::new(m, &text, arguments, 0);
    if formatter.run(m)?.is_none() {
        return destination.deliver(m, &formatter.out.text);
    }
    // Nothing has been delivered yet, so the call can start again on a stream.
    let again = m.heap.new_named("format", &[template, arguments]);
    let again = m.heap.qualify(m.context_module(), again);
    m.run_instead("with_output_to", &[output, again])
}

fn resume(m: &mut Machine) -> Result<bool> {
    let [state, written] = m.args();
    let parts = m.heap.args_named(state, "state").ok_or_else(|| m.heap.expected("format_state", state))?;
    let [stream, template, offset, arguments, column, last_stop, unsettled] = parts;
    let stream = output_stream(m, stream)?;
    let mut out = Columns::new(0);
    out.last_stop = m.heap.natural(last_stop)?;
    for segment in m.heap.list(unsettled)? {
        let [fill, text] = m.heap.args_of(segment, known::MINUS).ok_or_else(|| m.heap.expected("pair", segment))?;
        out.add_fill(char_with_code(fill).unwrap_or(' '));
        out.text.push_str(&m.heap.text(text)?);
    }
    out.set_column(m.heap.natural(column)?);
    out.text.push_str(&m.heap.text(written)?);
    let text = m.heap.text(template)?;
    let rest = text.get(m.heap.natural(offset)?..).unwrap_or("");
    let (module, arguments) = m.heap.strip_module(arguments, known::USER);
    Formatter { last_encodable: char::MAX, rest, arguments, module, out }.run_on_stream(m, stream, template, &text)
}

impl<'a> Formatter<'a> {
    fn new(m: &mut Machine, template: &'a str, arguments: Cell, column: usize) -> Self {
        let (module, arguments) = m.heap.strip_module(arguments, m.context_module());
        let arguments = if m.heap.is_list(arguments) { arguments } else { m.heap.new_cons(arguments, Cell::NIL) };
        Self { rest: template, arguments, module, out: Columns::new(column), last_encodable: char::MAX }
    }

    /// `whole` is the text of `template`.
    fn run_on_stream(mut self, m: &mut Machine, stream: StreamId, template: Cell, whole: &str) -> Result<bool> {
        self.last_encodable = m.streams.last_encodable(stream);
        let outcome = self.run(m);
        write_text(m, stream, if let Ok(None) = outcome { &self.out.text } else { self.out.settled() })?;
        let Some(directive) = outcome? else { return Ok(true) };
        let heap = &mut m.heap;
        let template = if template.is_cons() { heap.new_string(whole) } else { template };
        let unsettled = heap.map_to_list(self.out.unsettled(), |heap, (fill, text)| {
            let text = heap.new_string(text);
            heap.new_compound(known::MINUS, &[Cell::small(fill as i64), text])
        });
        let (offset, last_stop) = (heap.make(whole.len() - self.rest.len()), heap.make(self.out.last_stop));
        let (stream, arguments_left) = (stream_term(stream), heap.new_var());
        let column = heap.make(self.out.column());
        let state = heap.new_named("state", &[stream, template, offset, arguments_left, column, last_stop, unsettled]);
        let count = match directive.count {
            Some(count) => heap.make(count),
            None => heap.make("default"),
        };
        let letter = Cell::atom(heap.atoms.char(directive.letter));
        let arguments = heap.qualify(self.module, self.arguments);
        m.run_instead("$format_call", &[letter, count, column, arguments, arguments_left, state])
    }

    /// Runs to the end, or up to and over a directive that only Prolog can carry out, which it returns.
    fn run(&mut self, m: &mut Machine) -> Result<Option<Directive>> {
        while let Some(tilde) = self.rest.bytes().position(|byte| byte == b'~') {
            self.out.text.push_str(&self.rest[..tilde]);
            self.rest = &self.rest[tilde + 1..];
            let directive = self.read_directive(m)?;
            if !self.carry_out(m, directive)? {
                return Ok(Some(directive));
            }
            self.make_room(m, 0)?;
        }
        self.out.text.push_str(self.rest);
        if self.arguments == Cell::NIL { Ok(None) } else { Err(misuse("too many arguments")) }
    }

    /// Refuses to let the text grow by that many bytes if there is no memory for it.
    fn make_room(&self, m: &mut Machine, bytes: usize) -> Result<()> {
        const SURELY_FITS: usize = 1 << 12;
        let total = self.out.text.len().saturating_add(bytes);
        if total > SURELY_FITS { m.reserve(total.saturating_mul(2)).and_then(|()| m.poll()) } else { Ok(()) }
    }

    fn next_char(&mut self) -> Result<char> {
        let mut chars = self.rest.chars();
        let char = chars.next().ok_or_else(|| {
            Error::existence("format_character", "\0").with_message("the template ends in the middle of a ~ directive")
        })?;
        self.rest = chars.as_str();
        Ok(char)
    }

    fn next_argument(&mut self, m: &Machine) -> Result<Cell> {
        let (argument, rest) = m.heap.as_cons(self.arguments).ok_or_else(|| misuse("not enough arguments"))?;
        self.arguments = rest;
        Ok(argument)
    }

    fn read_directive(&mut self, m: &Machine) -> Result<Directive> {
        let mut letter = self.next_char()?;
        let mut count = match letter {
            '`' => Some(self.next_char()? as usize),
            '*' => {
                let argument = self.next_argument(m)?;
                Some(
                    m.heap
                        .natural(argument)
                        .map_err(|_| misuse("no or negative integer for `*' argument").at(argument))?,
                )
            }
            _ => None,
        };
        if count.is_some() {
            letter = self.next_char()?;
        } else {
            while let Some(digit) = letter.to_digit(10) {
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
                letter = self.next_char()?;
            }
        }
        // A colon asks for the locale's way of writing numbers, and there is only the plain one.
        if letter == ':' {
            letter = self.next_char()?;
        }
        Ok(Directive { count, letter })
    }

    /// Returns false, having done nothing, for a directive that runs Prolog or is not known.
    fn carry_out(&mut self, m: &mut Machine, Directive { count, letter }: Directive) -> Result<bool> {
        match letter {
            'w' => self.term(m, |_, _| WriteOptions::write())?,
            'q' => self.term(m, |_, _| WriteOptions::writeq())?,
            'p' if is_print_plain(m) && self.has_builtin_print(m) => self.term(m, |_, _| print_options())?,
            'k' if !writes_attributes(m) => self.term(m, canonical_options)?,
            'a' | 's' => {
                let argument = self.next_argument(m)?;
                let text = if letter == 'a' { m.heap.as_atomic_text(argument) } else { m.heap.text(argument).ok() };
                let text = text.ok_or_else(|| wrong_argument(letter, argument))?;
                let end = count.filter(|_| letter == 's').and_then(|count| text.char_indices().nth(count));
                self.out.text.push_str(&text[..end.map_or(text.len(), |(offset, _)| offset)]);
            }
            'c' => {
                let argument = self.next_argument(m)?;
                let code =
                    argument.as_small().filter(|&code| code >= 0).ok_or_else(|| wrong_argument(letter, argument))?;
                self.repeat(m, code_point(code as usize)?, count.unwrap_or(1))?;
            }
            'd' | 'D' | 'I' | 'r' | 'R' | 'e' | 'E' | 'f' | 'g' | 'G' => self.number(m, letter, count)?,
            'i' => _ = self.next_argument(m)?,
            '~' => self.out.text.push('~'),
            'n' => self.repeat(m, '\n', count.unwrap_or(1))?,
            'N' if self.out.column() == 0 => {}
            'N' => self.repeat(m, '\n', count.unwrap_or(1))?,
            't' => self.out.add_fill(count.map_or(Ok(' '), code_point)?),
            '|' | '+' => {
                let reached = self.out.column();
                let stop = match letter {
                    '|' => count.unwrap_or(reached),
                    _ => self.out.last_stop.saturating_add(count.unwrap_or(8)),
                };
                self.make_room(m, stop.saturating_sub(reached).saturating_mul(char::MAX_LEN_UTF8))?;
                self.out.stop_at(stop);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn repeat(&mut self, m: &mut Machine, char: char, count: usize) -> Result<()> {
        self.make_room(m, count.saturating_mul(char.len_utf8()))?;
        self.out.text.extend(std::iter::repeat_n(char, count));
        Ok(())
    }

    fn has_builtin_print(&self, m: &Machine) -> bool {
        let print = m.heap.atoms.find("print").and_then(|name| m.db.visible(self.module, Cell::functor(name, 1)));
        print.is_some_and(|id| m.db.pred(id).module == known::SYSTEM)
    }

    fn term(&mut self, m: &mut Machine, style: fn(&Heap, Cell) -> WriteOptions) -> Result<()> {
        let term = self.next_argument(m)?;
        let options = WriteOptions { last_encodable: self.last_encodable, ..style(&m.heap, term) };
        append_term(m, term, options, &mut self.out.text)
    }

    fn number(&mut self, m: &mut Machine, letter: char, count: Option<usize>) -> Result<()> {
        let argument = self.next_argument(m)?;
        let number = m.arith.eval(&m.heap, argument)?;
        let digits = number.extra_bytes() * 8;
        self.make_room(m, count.unwrap_or(0).saturating_add(digits))?;
        let out = &mut self.out.text;
        let start = out.len();
        match (letter.to_ascii_lowercase(), &number) {
            ('f', _) => numbers::fixed(out, &number, count.unwrap_or(6)),
            ('e', _) => numbers::scientific(out, &number, count.unwrap_or(6)),
            ('g', _) => numbers::shortest(out, &number, count.unwrap_or(6)),
            (_, Number::Float(_) | Number::Ratio(_)) => return Err(wrong_argument(letter, argument)),
            ('r', Number::Int(value)) => numbers::in_radix(out, &BigInt::from(*value), radix(count)?),
            ('r', Number::Big(value)) => numbers::in_radix(out, value, radix(count)?),
            ('i', _) => numbers::integer(out, &number, 0, Some(Grouping(count.unwrap_or(3), '_'))),
            _ => numbers::integer(out, &number, count.unwrap_or(0), (letter == 'D').then_some(Grouping(3, ','))),
        }
        if letter.is_ascii_uppercase() {
            out[start..].make_ascii_uppercase();
        }
        Ok(())
    }
}

fn radix(count: Option<usize>) -> Result<u8> {
    match count.unwrap_or(8) {
        radix @ 2..=36 => Ok(radix as u8),
        radix => Err(Error::domain("radix", i64::try_from(radix).unwrap_or(i64::MAX))),
    }
}

fn code_point(code: usize) -> Result<char> {
    u32::try_from(code).ok().and_then(char::from_u32).ok_or_else(|| Error::representation("code_point"))
}

#[cold]
fn misuse(what: &'static str) -> Error {
    Error::compound("format", [what.into()])
}

#[cold]
fn wrong_argument(letter: char, argument: Cell) -> Error {
    Error::compound("format_argument_type", [Datum::from(letter.to_string()), argument.into()]).at(argument)
}
