//! WGSL as words and single characters, which is enough to rename and to add to it.

use std::collections::HashSet;

/// Splits the source into words and single characters, leaving out white space and comments.
pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = skip_blanks(rest);
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c));
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at_checked(word.max(1))?;
        rest = after;
        Some(token)
    })
}

/// These two must be WGSL's own sets, or a loop could hide in what is taken for a comment or a word.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    is_line_break(c) || matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

fn skip_blanks(mut rest: &str) -> &str {
    let mut depth = 0;
    loop {
        rest = rest.trim_start_matches(is_blank);
        if let Some(after) = rest.strip_prefix("/*") {
            (rest, depth) = (after, depth + 1);
        } else if depth == 0 && rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| !is_line_break(c));
        } else if depth == 0 || rest.is_empty() {
            return rest;
        } else if let Some(after) = rest.strip_prefix("*/") {
            (rest, depth) = (after, depth - 1);
        } else {
            rest = &rest[rest.chars().next().map_or(0, char::len_utf8)..];
        }
    }
}

/// The names that are declared outside all braces.
pub fn declared(source: &str) -> HashSet<&str> {
    let (mut names, mut depth, mut expects_name) = (HashSet::new(), 0, false);
    for token in tokens(source) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "alias" | "const" | "var" => expects_name = depth == 0,
            "<" | "private" | ">" => {}
            name if std::mem::take(&mut expects_name) => drop(names.insert(name)),
            _ => {}
        }
    }
    names
}

/// Where a token of `source` begins in it.
pub fn offset_of(token: &str, source: &str) -> usize {
    token.as_ptr().addr() - source.as_ptr().addr()
}
