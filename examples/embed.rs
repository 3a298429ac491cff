//! Colours a map with Prolog, from data and a predicate that are in Rust. Run it with `cargo run --example embed`.

use std::time::Duration;

use hopple::{Error, Machine, Term};

const PROGRAM: &str = r#"
:- use_module(library(clpfd)).

colouring(Countries, Colours) :-
    pairs_keys_values(Pairs, Countries, Colours),
    Colours ins 1..4,
    findall(A-B, border(A, B), Borders),
    maplist(differ(Pairs), Borders),
    length(Borders, Count),
    format("~d borders~n", [Count]),
    label(Colours).

differ(Pairs, A-B) :- memberchk(A-X, Pairs), memberchk(B-Y, Pairs), X #\= Y.
"#;

const COUNTRIES: [&str; 4] = ["Belgium", "France", "Germany", "Netherlands"];
const BORDERS: [(usize, usize); 5] = [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)];

fn main() -> hopple::Result<()> {
    let mut machine = Machine::with_memory_limit(64 << 20);
    machine.capture_output();
    machine.define("border", |[_, _]| Ok(BORDERS.map(|(a, b)| [COUNTRIES[a].into(), COUNTRIES[b].into()])))?;
    for diagnostic in machine.consult_text("map.pl", PROGRAM)? {
        eprintln!("{diagnostic}");
    }

    // Only the answers that are taken are searched for.
    for answer in machine.query_with("colouring(Countries, Colours)", [("Countries", Term::list(COUNTRIES))])?.take(2) {
        let colours: Vec<u8> = answer?.get("Colours")?;
        println!("{:?}", COUNTRIES.iter().zip(colours).collect::<Vec<_>>());
    }
    print!("The program wrote: {}", machine.take_output());

    let interrupter = machine.interrupter();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        interrupter.interrupt();
    });
    for query in ["repeat, fail", "halt(3)", "X is 1 / 0"] {
        match machine.query(query)?.next() {
            Some(Err(Error::Exception { ball, .. })) => println!("`{query}` threw {ball}"),
            Some(Err(error)) => println!("`{query}`: {error}"),
            _ => println!("`{query}` ended"),
        }
    }
    Ok(())
}
