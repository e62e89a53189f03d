//! Each top-level module of the library uses only those before it, so there is no cycle.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 13] = [
    "shared",
    "wgsl",
    "error",
    "assets",
    "effect",
    "compile",
    "scene",
    "view",
    "gpu",
    "reference",
    "headless",
    "parity",
    "internals",
];

/// Names and punctuation, without comments and without the tests that end a file.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let spaced = |c: char| match c.is_alphanumeric() || c == '_' {
        true => c.to_string(),
        false => format!(" {c} "),
    };
    let code: String = lines.flat_map(|line| line.chars().chain([' '])).map(spaced).collect();
    code.split_whitespace().map(String::from).collect()
}

/// The names that a file takes from the crate's root. `depth` is how many `super`s lead there.
fn names_from_root(source: &str, depth: usize) -> Vec<String> {
    let (tokens, mut names) = (tokens(source), Vec::new());
    let ways = [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(depth)];
    for start in 0..tokens.len() {
        let rest = &tokens[start..];
        let is_way = |way: &&Vec<_>| rest.get(..way.len()).is_some_and(|head| head == *way);
        let Some(way) = ways.iter().find(is_way) else { continue };
        let (mut braces, mut begins_path) = (0, true);
        for token in &rest[way.len()..] {
            braces += i32::from(token == "{") - i32::from(token == "}");
            if begins_path && !"{}".contains(token) {
                names.push(token.clone());
            }
            begins_path = braces == 1 && "{,".contains(token);
            if braces == 0 {
                break;
            }
        }
    }
    names
}

/// The module behind each name that `lib.rs` re-exports.
fn re_exports(lib: &str) -> HashMap<String, String> {
    let mut modules = HashMap::new();
    for statement in tokens(lib).split(|token| token == ";") {
        let Some(at) = statement.iter().position(|token| token == "use") else { continue };
        let mut names = statement[at + 1..].iter().filter(|it| !":{},self".contains(*it));
        let module = names.next().unwrap();
        modules.extend(names.map(|name| (name.clone(), module.clone())));
    }
    modules
}

fn sources_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        _ if path.file_stem().is_some_and(|name| name == "tests" || name == "testing") => vec![],
        Ok(entries) => entries.flat_map(|entry| sources_under(entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().filter(|&it| it == "rs").map(|_| path.clone()).into_iter().collect()
        }
    }
}

#[test]
fn no_module_uses_one_that_comes_after_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let re_exports = re_exports(&fs::read_to_string(src.join("lib.rs")).unwrap());
    let rank = |name: &str| {
        let rank = |name: &str| LAYERS.iter().position(|&layer| layer == name);
        let found = rank(name).or_else(|| rank(re_exports.get(name)?));
        found.unwrap_or_else(|| panic!("`{name}` is in no layer"))
    };
    let mut faults = Vec::new();
    for path in sources_under(src.clone()).iter().filter(|path| !path.ends_with("lib.rs")) {
        let module = path.strip_prefix(&src).unwrap().with_extension("");
        let own = rank(module.iter().next().unwrap().to_str().unwrap());
        let depth = module.iter().filter(|&part| part != "mod").count();
        let names = names_from_root(&fs::read_to_string(path).unwrap(), depth);
        let later = names.into_iter().filter(|name| rank(name) > own);
        faults.extend(later.map(|name| format!("{} uses `{name}`", module.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_way_to_name_another_module_is_seen() {
    let source = "use crate::{A, b::{C, D}, e}; // crate::comment\nfn f() { super::super::g::h(); super::i(); }";
    assert_eq!(names_from_root(source, 2), ["A", "b", "e", "g"]);
    assert_eq!(re_exports("pub use self::gpu::{Gpu, Other};")["Other"], "gpu");
}
