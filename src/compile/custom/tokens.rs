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
    let (mut names, mut depth) = (HashSet::new(), 0);
    let (mut expects_name, mut is_in_template) = (false, false);
    for token in tokens(source) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "alias" | "const" | "override" | "var" => {
                (expects_name, is_in_template) = (depth == 0, false)
            }
            "<" | ">" => is_in_template = token == "<",
            _ if expects_name && is_in_template => {}
            name if std::mem::take(&mut expects_name) => drop(names.insert(name)),
            _ => {}
        }
    }
    names
}

/// Puts `prefix` on each name for which `is_picked` holds, given it and the token after it. Members
/// and attributes keep their names.
pub fn with_prefix<'a>(
    source: &'a str,
    prefix: &str,
    mut is_picked: impl FnMut(&'a str, &str) -> bool,
) -> String {
    let (mut renamed, mut copied, mut previous, mut is_in_struct) = (String::new(), 0, "", false);
    let mut all = tokens(source).peekable();
    while let Some(token) = all.next() {
        let (start, next) = (offset_of(token, source), all.peek().copied().unwrap_or_default());
        is_in_struct = token == "struct" || (is_in_struct && token != "}");
        let is_member = previous == "." || (is_in_struct && next == ":");
        if !is_member && previous != "@" && is_picked(token, next) {
            renamed.extend([&source[copied..start], prefix]);
            copied = start;
        }
        previous = token;
    }
    renamed + &source[copied..]
}

/// Where a token of `source` begins in it.
pub fn offset_of(token: &str, source: &str) -> usize {
    token.as_ptr().addr() - source.as_ptr().addr()
}
