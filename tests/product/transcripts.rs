//! Runs every transcript in the README and docs/, and checks their links.
//!
//! A code block, fenced or indented, is known by its first line:
//!
//! ```text
//! % name.pl       a file, which the page's later transcripts can load
//! $ hopple ...    a shell command and its output; lines there that start with `?- ` are its input
//! ?- Query.       the same, for a plain `hopple`
//! ```
//!
//! Each page runs in a folder of its own, with a copy of programs/ and the files of any test folder that it links to.
//! Standard error counts as output, blank lines do not, and a line that is only `...` stands for any lines.
//! Commands that do not start `hopple` are not run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{files, read, root};

fn pages() -> Vec<(PathBuf, String)> {
    let mut pages = files("docs", "md");
    pages.push(("README.md".into(), read("README.md")));
    pages
}

fn code_blocks(page: &str) -> Vec<Vec<&str>> {
    let (mut lines, mut blocks, mut follows_blank) = (page.lines().peekable(), Vec::new(), false);
    while let Some(line) = lines.next() {
        if line.starts_with("```") {
            blocks.push(lines.by_ref().take_while(|line| !line.starts_with("```")).collect());
        } else if follows_blank && line.starts_with("    ") {
            let rest = std::iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with("    ")));
            blocks.push([line].into_iter().chain(rest).map(|line| line.get(4..).unwrap_or("")).collect());
        }
        follows_blank = line.is_empty();
    }
    blocks
}

/// The targets of a page's links, without their anchors.
fn links(page: &str) -> Vec<String> {
    let prose: String = page.split('`').step_by(2).collect();
    prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()).map(str::to_owned).collect()
}

fn folder_for(page: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("programs")).unwrap();
    for (path, program) in files("programs", "pl") {
        fs::write(folder.path().join(path), program).unwrap();
    }
    let links = links(page);
    let linked = links.iter().filter_map(|link| link.strip_prefix("../"));
    for tests in linked.filter(|path| path.starts_with("tests/") && root().join(path).is_dir()) {
        for (path, program) in files(tests, "pl") {
            fs::write(folder.path().join(path.file_name().unwrap()), program).unwrap();
        }
    }
    folder
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

/// Runs one command, and describes the difference if its output is not what the page shows.
fn check(command: &str, shown: &[&str], folder: &Path) -> Option<String> {
    let (mut input, mut expected, mut is_in_query) = (String::new(), Vec::new(), false);
    for line in shown.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()) {
        if let Some(query) = line.strip_prefix("?- ").or(is_in_query.then_some(line)) {
            input += &format!("{query}\n");
            is_in_query = !query.ends_with('.');
        } else {
            expected.push(line);
        }
    }
    fs::write(folder.join(".input"), &input).unwrap();
    let script = format!("hopple() {{ \"$HOPPLE\" \"$@\"; }}; exec <.input 2>&1; {command}");
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", &script]).env("HOPPLE", env!("CARGO_BIN_EXE_hopple")).current_dir(folder).output();
    let output = String::from_utf8(output.unwrap().stdout).unwrap();
    let actual: Vec<&str> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    (!matches(&expected, &actual))
        .then(|| format!("$ {command}\n{input}expected:\n{}\nactual:\n{}\n", expected.join("\n"), actual.join("\n")))
}

#[test]
fn every_transcript_is_what_hopple_prints() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for (page, text) in pages() {
        let folder = folder_for(&text);
        for mut block in code_blocks(&text).into_iter().filter(|block| !block.is_empty()) {
            if let Some(name) = block[0].strip_prefix("% ").filter(|name| name.ends_with(".pl")) {
                fs::write(folder.path().join(name), block.join("\n") + "\n").unwrap();
            } else if block[0].starts_with("?- ") {
                block.insert(0, "$ hopple");
            }
            for run in block.chunk_by(|_, next| !next.starts_with("$ ")) {
                let starts_hopple = |command: &&str| command.split(' ').any(|word| word == "hopple");
                let Some(command) = run[0].strip_prefix("$ ").filter(starts_hopple) else { continue };
                let fault = check(command, &run[1..], folder.path());
                faults.extend(fault.map(|fault| format!("{}: {fault}", page.display())));
                count += 1;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count >= 8, "only {count} transcripts were found");
}

#[test]
fn every_example_of_help_is_what_hopple_prints() {
    let (details, folder) = (read("src/help/details.txt"), tempfile::tempdir().unwrap());
    let faults = details.split("\n== ").skip(1).filter_map(|section| {
        let example: Vec<&str> = section.lines().skip_while(|line| !line.starts_with("?- ")).collect();
        assert!(!example.is_empty(), "no example in {section}");
        check("hopple", &example, folder.path())
    });
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn every_link_leads_to_a_file() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        for target in links(&text) {
            if !target.contains("://") && !root().join(&page).parent().unwrap().join(&target).exists() {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
