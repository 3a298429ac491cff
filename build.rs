//! Lists the files of `prelude/` and their exports, so that the binary can find a library without parsing any.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=prelude");
    link_unwinder_in();
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("prelude");
    let mut files = Vec::new();
    find_files(&root, &mut files);
    let name_of = |file: &Path| {
        file.strip_prefix(&root).expect("it was found there").with_extension("").to_string_lossy().replace('\\', "/")
    };
    // Where two libraries export one name, the earlier is autoloaded.
    files.sort_by_key(|file| {
        let name = name_of(file);
        (
            !name.starts_with("system/") && !name.starts_with("explain/"),
            ["backcomp", "quintus"].contains(&name.as_str()),
            name,
        )
    });

    let (mut libraries, mut exports) = (String::new(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let text = fs::read_to_string(file).expect("a library is UTF-8 text");
        let (module, items) = module_header(&text).unwrap_or_else(|| panic!("{} has no module header", file.display()));
        let name = name_of(file);
        _ = writeln!(libraries, "Library {{ name: {name:?}, module: {module:?}, text: include_str!({file:?}) }},");
        let public =
            items.iter().filter_map(|item| indicator(item)).filter(|(name, _)| is_public(name, &module, &text));
        exports.extend(public.map(|(name, arity)| (name, arity, index)));
    }
    exports.sort();
    // One string and offsets into it, so that the table needs no relocation when the program starts.
    let (mut names, mut rows) = (String::new(), Vec::new());
    for (name, arity, library) in exports {
        rows.push([names.len(), names.len() + name.len(), arity, library]);
        names += &name;
    }
    let code = format!(
        "pub const LIBRARIES: &[Library] = &[{libraries}];\nconst EXPORT_NAMES: &str = {names:?};\nconst EXPORTS: &[[u16; 4]] = &{rows:?};"
    );
    fs::write(Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("prelude.rs"), code)
        .expect("OUT_DIR is writable");
}

/// Loading libgcc_s, only to unwind, would take a tenth of the command's start-up.
fn link_unwinder_in() {
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

/// Whether an export is found without an import. A module whose name starts with `$` is a part of Hopple itself: it
/// offers everyone only what it documents, and the `$` names that the engine calls. The rest is for files that import it.
fn is_public(name: &str, module: &str, text: &str) -> bool {
    let is_its_header = |line: &str| line.split([' ', '(', '/']).any(|word| word.trim_matches('\'') == name);
    !module.starts_with('$')
        || name.starts_with('$')
        || text.lines().filter(|line| line.starts_with("%!")).any(is_its_header)
}

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).expect("prelude/ can be listed") {
        let path = entry.expect("prelude/ can be listed").path();
        if path.is_dir() {
            find_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "pl") {
            files.push(path);
        }
    }
}

/// The name in `:- module(Name, [Item, ...]).` and the text of each item.
fn module_header(text: &str) -> Option<(String, Vec<String>)> {
    let (module, rest) = text.split_once(":- module(")?.1.split_once(',')?;
    let lines: Vec<&str> = rest.lines().map(|line| line.split('%').next().unwrap_or(line)).collect();
    let (mut items, mut depth, mut quoted) = (vec![String::new()], 0, false);
    for char in lines.concat().split_once('[')?.1.chars() {
        match char {
            '\'' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ']' if !quoted && depth == 0 => return Some((unquoted(module.trim()), items)),
            ')' | ']' if !quoted => depth -= 1,
            ',' if !quoted && depth == 0 => {
                items.push(String::new());
                continue;
            }
            _ => {}
        }
        items.last_mut()?.push(char);
    }
    None
}

fn indicator(item: &str) -> Option<(String, usize)> {
    let (name, arity) = item.trim().rsplit_once('/')?;
    let (name, hidden) = name.strip_suffix('/').map_or((name, 0), |name| (name, 2));
    let name = name.trim();
    let name = name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(name);
    Some((unquoted(name), arity.trim().parse::<usize>().ok()? + hidden))
}

fn unquoted(name: &str) -> String {
    name.strip_prefix('\'')
        .and_then(|name| name.strip_suffix('\''))
        .map_or(name.to_owned(), |name| name.replace("\\\\", "\\"))
}
