//! Properties of the reader and the writer, on seeded random terms and texts.

use fastrand::Rng;

use super::*;
use crate::atom::known;
use crate::diagnostics::{check_clause, findings_for, headless_clause, syntax_error};
use crate::number::{BigInt, Number, Ratio};
use crate::term::{Cell, Heap};

const NAMES: &[&str] = &[
    "a", "b1", "A", "_", "", " ", "[]", "{}", "[|]", ",", "|", ";", "!", ".", "..", "-", "+", "*", "**", "^", "=",
    ":-", "\\+", "\\", "->", ":", "$", "mod", "is", "dynamic", "pre", "post", "in fix", "/*", "%", "'", "\"", "\n",
    "\0", "é", "É", "→", "\u{a0}", "\u{301}", "e", "x", "r1", "Inf", "0", "(", "#!",
];

const PIECES: &[&str] = &[
    "a", "f(", "t{", "k:", "1r", "X", "_", "Ann", "(", ")", "[", "]", "{", "}", ",", "|", ". ", ".", ".\n", " ", "\n",
    "\n  ", "\t", "'", "\"", "`", "\\", "\\x", "0", "0'", "1", "1.5", "e", "0x", "-", "+", "=", ":-", "=>", "\\+",
    " is ", "post", "pre ", "dynamic ", "%", "/*", "*/", "//", "#", "!", ";", "<=", "“", "é", "日", "\u{301}",
    "\u{a0}", "\u{1}", "\r",
];

fn machine() -> (Heap, Ops) {
    let mut heap = Heap::new();
    let mut ops = Ops::new(&mut heap.atoms);
    for (priority, kind, name) in [(300, OpKind::Fx, "pre"), (150, OpKind::Yf, "post"), (650, OpKind::Xfy, "in fix")] {
        let name = heap.atoms.intern(name);
        ops.define(&mut heap.atoms, known::USER, priority, kind, name);
    }
    (heap, ops)
}

fn random_term(rng: &mut Rng, heap: &mut Heap, depth: u32) -> Cell {
    let name = NAMES[rng.usize(..NAMES.len())];
    match rng.u32(..if depth == 0 { 8 } else { 24 }) {
        0 => heap.make(rng.i64(-2..3)),
        1 => heap.make(BigInt::from(rng.i128(..) >> rng.u32(..128))),
        2 => heap.make(f64::from_bits(rng.u64(..))),
        3 => heap.new_string(name),
        4 => Cell::NIL,
        5 => heap.make(Number::from(Ratio::from_parts(rng.i8(..).into(), rng.u8(1..).into()))),
        6..8 => heap.make(name),
        8 | 9 => {
            let tag = if rng.bool() { heap.make(name) } else { Cell::NIL };
            let mut entries = Vec::new();
            for _ in 0..rng.usize(..4) {
                let key = Some(random_term(rng, heap, 0)).filter(|key| key.is_key());
                let value = random_term(rng, heap, depth - 1);
                entries.extend(key.map(|key| (key, value)));
            }
            if heap.sort_entries(&mut entries, |entry| entry.0).is_err() { tag } else { heap.new_dict(tag, &entries) }
        }
        _ => {
            let arity = [0, 1, 1, 1, 2, 2, 2, 3][rng.usize(..8)];
            let arguments: Vec<Cell> = (0..arity).map(|_| random_term(rng, heap, depth - 1)).collect();
            heap.new_named(name, &arguments)
        }
    }
}

fn written(heap: &Heap, ops: &Ops, term: Cell, options: &WriteOptions) -> String {
    let mut text = String::new();
    write_term(heap, ops, term, options, &mut text).unwrap();
    text
}

#[test]
fn what_is_written_with_quotes_reads_back_as_the_same_term() {
    let (mut heap, ops) = machine();
    let mut rng = Rng::with_seed(1);
    let spaced = WriteOptions { spacing: true, escapes: Escapes::Unicode, ..WriteOptions::writeq() };
    let styles = [WriteOptions::writeq(), WriteOptions::canonical(), spaced];
    for _ in 0..20_000 {
        let term = random_term(&mut rng, &mut heap, 4);
        let canonical = written(&heap, &ops, term, &WriteOptions::canonical());
        for style in &styles {
            let text = " ".to_owned() + &written(&heap, &ops, term, &WriteOptions { full_stop: true, ..style.clone() });
            let read = read_term(&mut heap, &ops, &text, 0, &ReadOptions { any_dots: true, ..ReadOptions::default() });
            let again = read.map(|read| written(&heap, &ops, read.unwrap().term, &WriteOptions::canonical()));
            assert_eq!(again.as_ref(), Ok(&canonical), "written as {text}");
        }
    }
}

#[test]
fn any_text_is_read_to_its_end_and_every_message_names_its_place() {
    let m = &mut crate::help::new_machine(std::rc::Rc::new(crate::host::Memory::new(Default::default)));
    let mut rng = Rng::with_seed(2);
    for _ in 0..3_000 {
        let text: String = (0..rng.usize(..14)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let id = m.sources.add("p.pl", None, text.as_str().into());
        let options = ReadOptions { positions: rng.bool(), full_stop_optional: rng.bool(), ..ReadOptions::default() };
        let mut offset = 0;
        while let Some(read) = read_term(&mut m.heap, &m.ops, &text, offset, &options).transpose() {
            let (next, messages) = match read {
                Ok(read) => {
                    let mut messages = check_clause(m, id, &read, &options, false);
                    messages.extend(headless_clause(m, id, read.span, &options));
                    findings_for(m, read.span.of(&text));
                    (read.next, messages)
                }
                Err(error) => (error.resume, vec![syntax_error(m, id, &error, &options)]),
            };
            assert!(next > offset, "stuck in {text:?}");
            assert!(messages.iter().all(|message| message.render(&m.sources, false).contains("p.pl:")), "{text:?}");
            offset = next;
        }
    }
}

#[test]
fn positions_lead_to_the_text_of_each_subterm() {
    let (mut heap, ops) = machine();
    let text = "p(X) :- (X > -1), q([a, 'b c'|T]).";
    let options = ReadOptions { positions: true, ..ReadOptions::default() };
    let read = read_term(&mut heap, &ops, text, 0, &options).unwrap().unwrap();
    let text_at = |path: &[usize]| {
        let (_, place) = path.iter().fold((read.term, read.positions.root), |(term, _), &index| {
            let compound = heap.as_compound(term).unwrap();
            (heap.arg(compound, index), read.positions.at(compound.first + index).unwrap())
        });
        place.span.of(text)
    };
    assert_eq!(text_at(&[0]), "p(X)");
    assert_eq!(text_at(&[1, 0]), "X > -1");
    assert_eq!(text_at(&[1, 0, 1]), "-1");
    assert_eq!(text_at(&[1, 1, 0, 1, 0]), "'b c'");
}

#[test]
fn a_term_that_stands_for_too_much_text_is_refused() {
    let (mut heap, ops) = machine();
    let shared = (0..200).fold(Cell::NIL, |term, _| heap.new_named("f", &[term, term]));
    let mut text = String::new();
    assert!(write_term(&heap, &ops, shared, &WriteOptions::write(), &mut text).is_err());
    assert!(text.len() < 10_000);
}
