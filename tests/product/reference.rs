//! Generates docs/reference.md from the descriptions at each definition, and fails if the page is stale.

use std::fmt::Write;

use hopple::{Machine, Term};

use crate::{read, root};

const PAGE: &str = "docs/reference.md";

const INTRODUCTION: &str = "\
# Reference

Every predicate and arithmetic function. `help(Name)` shows the same at the top level. A library loads when one of its
predicates is first called; bounds, clpb, clpfd, clpq, clpr, coinduction, persistency, record and simplex need `use_module/1`.

An argument marked `+` is input, `-` output, `?` either, `@` not changed, and `:` a goal or a name in a module.
`//` marks a grammar rule.

This page is made from the description at each definition, by `UPDATE_REFERENCE=1 cargo test --test product reference`.

";

fn page() -> String {
    let answer = Machine::new().query("'$reference'(Libraries, Entries)").unwrap().next().unwrap().unwrap();
    let rows = |name| -> Vec<Vec<String>> {
        let terms: Vec<Term> = answer.get(name).unwrap();
        terms.iter().map(|term| term.args().iter().map(|field| field.to().unwrap()).collect()).collect()
    };
    let own = |home: &str, title: &str| (home.to_owned(), title.to_owned(), String::new());
    let mut sections = vec![own("system", "Built in"), own("function", "Arithmetic functions")];
    sections.extend(rows("Libraries").into_iter().map(|row| (row[0].clone(), row[0].clone(), row[1].clone())));
    sections[2..].sort();

    let anchor = |title: &str| title.to_lowercase().replace(' ', "-").replace('/', "");
    let links: Vec<String> = sections.iter().map(|(_, title, _)| format!("[{title}](#{})", anchor(title))).collect();
    let mut page = format!("{INTRODUCTION}{}\n", links.join(",\n"));
    let mut entries = rows("Entries");
    for (home, title, summary) in sections {
        write!(page, "\n## {title}\n").unwrap();
        if !summary.is_empty() {
            write!(page, "\n{}\n", escaped(&summary)).unwrap();
        }
        for (index, entry) in entries.extract_if(.., |entry| entry[0] == home).enumerate() {
            let gap = if index == 0 { "\n" } else { "" };
            writeln!(page, "{gap}- `{}` {}", entry[1], escaped(&entry[2])).unwrap();
        }
    }
    assert!(entries.is_empty(), "these are in a library that has no file in prelude/: {entries:?}");
    page
}

/// Keeps Markdown from reading Prolog's symbols as markup, outside the parts that are already code.
fn escaped(text: &str) -> String {
    let plain = |part: &str| part.replace('\\', "\\\\").replace('*', "\\*").replace('<', "\\<").replace('~', "\\~");
    let parts = text.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { plain(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

#[test]
fn the_page_is_up_to_date() {
    let page = page();
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(root().join(PAGE), &page).unwrap();
    }
    assert!(read(PAGE) == page, "{PAGE} is stale: run `UPDATE_REFERENCE=1 cargo test --test product reference`");
}
