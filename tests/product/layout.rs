//! The shape of the code: imports run one way, and every file says what its job is.

use crate::{files, read};

/// The modules in the order of the map in docs/architecture.md.
fn documented_order() -> Vec<String> {
    let page = read("docs/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let names = rows.map_while(|row| row.split('|').nth(1)).flat_map(|names| names.split(','));
    names.map(|name| name.trim().trim_matches('`').to_owned()).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let order = documented_order();
    let rank = |name: &str| order.iter().position(|known| known == name);
    let mut faults = Vec::new();
    for (path, text) in files("src", "rs") {
        let module = path.with_extension("").iter().nth(1).unwrap().to_str().unwrap().to_owned();
        if ["lib", "main", "fuzzing"].contains(&module.as_str()) || path.ends_with("tests.rs") {
            continue;
        }
        let own = rank(&module).unwrap_or_else(|| panic!("`{module}` is not on the map in docs/architecture.md"));
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            if rank(used).is_none_or(|rank| rank > own) {
                faults.push(format!("{} uses crate::{}", path.display(), rest.lines().next().unwrap()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_file_starts_with_a_header() {
    let kinds = [("src", "rs", "//! "), ("tests", "rs", "//! "), ("prelude", "pl", "% "), ("programs", "pl", "% ")];
    for (folder, extension, mark) in kinds {
        for (path, text) in files(folder, extension) {
            assert!(text.starts_with(mark), "{} does not start with `{mark}` and its job", path.display());
        }
    }
}

#[test]
fn only_the_host_touches_the_outside_world() {
    let marks = "std::fs std::env::{ env::var env::args env::current env::temp env::home std::process std::thread::sleep \
        Instant SystemTime::now .elapsed() Timestamp::now Zoned::now TimeZone::system TimeZone::get io::stdin io::stdout \
        io::stderr print! println! nix:: rustix:: signal_hook:: tempfile:: glob::glob .exists() .is_dir() .metadata() \
        .canonicalize() .read_dir() path::absolute";
    let mut faults = Vec::new();
    for (path, text) in files("src", "rs") {
        if path.starts_with("src/host") || path.ends_with("src/main.rs") {
            continue;
        }
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let chooses_host = ["src/api", "src/cli", "src/repl"].iter().any(|folder| path.starts_with(folder));
        let is_test = path.ends_with("tests.rs") || path.starts_with("src/fd/soundness");
        let banned = marks.split_whitespace().chain((!chooses_host).then_some("real::")).filter(|_| !is_test);
        let found = banned.filter(|mark| code.iter().any(|line| line.contains(mark)));
        faults.extend(found.map(|mark| format!("{} uses {mark}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
