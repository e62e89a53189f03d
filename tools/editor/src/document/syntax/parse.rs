//! Sharing out the text between a file's values among them.

use std::collections::BTreeSet;

use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value as Json;

use super::{Container, Key, Member, Node, Syntax};
use crate::form::number;

impl Syntax {
    /// For text whose syntax the library accepts. `None` if JSON values can't hold it, as with a
    /// key that is given twice.
    pub fn parse(text: &str) -> Option<Self> {
        let ast = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?;
        let root = ast.value?;
        let mut indents = text[root.start()..].lines().filter_map(|line| {
            let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
            (!indent.is_empty() && rest.starts_with(['"', '{'])).then_some(indent)
        });
        Some(Self {
            before: text[..root.start()].into(),
            after: text[root.end()..].into(),
            root: node(text, &root)?,
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            indent: indents.next().unwrap_or("  ").into(),
        })
    }
}

fn node(text: &str, ast: &Ast) -> Option<Node> {
    let value = match ast {
        Ast::NullKeyword(_) => Json::Null,
        Ast::BooleanLit(it) => it.value.into(),
        Ast::StringLit(it) => it.value.as_ref().into(),
        Ast::NumberLit(it) => number(it.value.parse().ok().filter(|x: &f64| x.is_finite())?),
        Ast::Array(list) => {
            let item = |it: &Ast| Some((it.range(), Member::around(node(text, it)?)));
            let members = list.elements.iter().map(item).collect::<Option<_>>()?;
            return Some(container(text, list.range, members));
        }
        Ast::Object(object) => {
            let (mut members, mut seen) = (Vec::new(), BTreeSet::new());
            for property in &object.properties {
                let (name, value) = (&property.name, &property.value);
                seen.insert(name.as_str()).then_some(())?;
                let key = Some(Key {
                    name: name.as_str().into(),
                    text: text[name.start()..name.end()].into(),
                    colon: text[name.end()..value.start()].into(),
                });
                let range = Range::new(name.start(), value.end());
                members.push((range, Member { key, ..Member::around(node(text, value)?) }));
            }
            return Some(container(text, object.range, members));
        }
    };
    Some(Node::Scalar { text: text[ast.start()..ast.end()].into(), value })
}

fn container(text: &str, range: Range, placed: Vec<(Range, Member)>) -> Node {
    let starts: Vec<_> = placed.iter().map(|it| it.0.start).chain([range.end - 1]).collect();
    let (head, mut rest) = split_line(&text[range.start + 1..starts[0]]);
    let (mut members, mut has_trailing_comma) = (Vec::new(), false);
    for ((own, mut member), &next) in placed.into_iter().zip(&starts[1..]) {
        let (heading, below) = rest.split_at(end_of_heading(rest));
        let (space, comments) = below.split_at(below.len() - below.trim_start().len());
        (member.heading, member.space) = (heading.into(), Some(space.into()));
        (member.comments_before, member.offset) = (comments.into(), own.start);

        let between = &text[own.end..next];
        let comma = pieces(between).find(|&(_, piece)| piece == ",");
        let (before, after) = match comma {
            Some((at, _)) => (&between[..at], &between[at + 1..]),
            None if between.contains('\n') => ("", between),
            None => between.split_at(between.trim_end().len()),
        };
        let after_comma;
        (after_comma, rest) = split_line(after);
        (member.before_comma, member.after_comma) = (before.into(), after_comma.into());
        has_trailing_comma = comma.is_some();
        members.push(member);
    }
    let (is_object, head, tail) = (text[range.start..].starts_with('{'), head.into(), rest.into());
    Node::Container(Container { is_object, members, head, tail, has_trailing_comma })
}

/// Splits text between values into comments, line breaks and single characters, with their offsets.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = &text[offset..];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.lines().next()?.len(),
            [b'/', b'*', ..] => rest[2..].find("*/")? + 4,
            [b'\r', b'\n', ..] => 2,
            _ => rest.chars().next()?.len_utf8(),
        };
        offset += length;
        Some((offset - length, &rest[..length]))
    })
}

pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).map(|(_, piece)| piece).filter(|piece| piece.starts_with('/'))
}

/// Splits at the first line break. Without one, all belongs to what follows.
fn split_line(text: &str) -> (&str, &str) {
    text.split_at(pieces(text).find(|(_, piece)| piece.ends_with('\n')).map_or(0, |(at, _)| at))
}

/// The end of the line of the last comment that has a blank line under it.
fn end_of_heading(text: &str) -> usize {
    let (mut end, mut breaks) = (0, None);
    for (at, piece) in pieces(text) {
        match breaks {
            _ if piece.starts_with('/') => breaks = Some(None),
            Some(None) if piece.ends_with('\n') => breaks = Some(Some(at + piece.len())),
            Some(Some(line_end)) if piece.ends_with('\n') => end = line_end,
            _ => {}
        }
    }
    end
}
