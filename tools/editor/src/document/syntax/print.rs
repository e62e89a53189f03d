//! The tree as text. What is new is laid out in the manner of the rest.

use std::fmt;

use serde_json::Value as Json;

use super::{Container, Node, Syntax, parse};

const WIDTH: usize = 80;

impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer { syntax: self, text: self.before.clone(), is_in_comment: false };
        printer.node(&self.root, 0);
        write!(f, "{}{}", printer.text, self.after)
    }
}

struct Printer<'a> {
    syntax: &'a Syntax,
    text: String,
    /// A `//` comment runs to the end of the line, so nothing else may follow on it.
    is_in_comment: bool,
}

impl Printer<'_> {
    fn push(&mut self, mut text: &str) {
        if !text.is_empty()
            && std::mem::take(&mut self.is_in_comment)
            && !text.starts_with(['\r', '\n'])
        {
            self.text += &self.next_line();
            text = text.trim_start_matches([' ', '\t']);
        }
        self.text += text;
    }

    fn comments(&mut self, text: &str) {
        self.push(text);
        let last = parse::comments(text).last();
        self.is_in_comment |= last.is_some_and(|it| it.starts_with("//") && text.ends_with(it));
    }

    /// A line break, and the present line's indentation.
    fn next_line(&self) -> String {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        format!("{}{}", self.syntax.newline, &line[..line.len() - line.trim_start().len()])
    }

    fn node(&mut self, node: &Node, depth: usize) {
        match node {
            Node::Scalar { text, .. } => self.push(text),
            Node::New(json) => self.push(&self.lay_out(json, depth, &self.next_line())),
            Node::Container(it) if is_all_new(it) => self.node(&Node::New(node.to_json()), depth),
            Node::Container(container) => self.container(container, depth),
        }
    }

    fn container(&mut self, container: &Container, depth: usize) {
        let Container { is_object, members, head, tail, has_trailing_comma } = container;
        self.push(if *is_object { "{" } else { "[" });
        let inner_line = self.next_line() + &self.syntax.indent;
        let had_none = members.first().is_some_and(|first| first.space.is_none());
        let new_space = if had_none && tail.contains('\n') { &inner_line } else { " " };
        self.comments(head);
        for (index, member) in members.iter().enumerate() {
            self.push(&member.heading);
            self.push(member.space.as_deref().unwrap_or(new_space));
            self.push(&member.comments_before);
            if let Some(key) = &member.key {
                self.push(&key.text);
                self.push(&key.colon);
            }
            self.node(&member.value, depth + 1);
            self.push(&member.before_comma);
            self.push(if index + 1 < members.len() || *has_trailing_comma { "," } else { "" });
            self.comments(&member.after_comma);
        }
        self.comments(tail);
        self.push(if *is_object { "}" } else { "]" });
    }

    /// As the library writes a new file: what fits on a line stays on one, but for emitters.
    fn lay_out(&self, json: &Json, depth: usize, line: &str) -> String {
        let inner_line = format!("{line}{}", self.syntax.indent);
        let part = |json| self.lay_out(json, depth + 1, &inner_line);
        let (open, padding, close, parts): (_, _, _, Vec<_>) = match json {
            Json::Array(items) if !items.is_empty() => {
                ('[', "", ']', items.iter().map(part).collect())
            }
            Json::Object(object) if !object.is_empty() => {
                let entry =
                    |(key, json): (&String, _)| format!("{}: {}", Json::from(&**key), part(json));
                ('{', " ", '}', object.iter().map(entry).collect())
            }
            _ => return json.to_string(),
        };
        let short = format!("{open}{padding}{}{padding}{close}", parts.join(", "));
        let is_small = depth > 2 || json.get(0).is_some_and(|first| !first.is_object());
        if is_small && short.len() <= WIDTH && !short.contains('\n') {
            return short;
        }
        format!("{open}{inner_line}{}{line}{close}", parts.join(&format!(",{inner_line}")))
    }
}

/// Whether it was empty and has been filled, so that it has no layout to keep.
fn is_all_new(Container { members, head, tail, .. }: &Container) -> bool {
    let was_empty = members.first().is_some_and(|first| first.space.is_none());
    was_empty
        && head.trim().is_empty()
        && tail.trim().is_empty()
        && !members.iter().any(|it| it.has_comments())
}
