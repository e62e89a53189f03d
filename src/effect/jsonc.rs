//! JSON text with comments and trailing commas: reading it, finding a line in it, laying it out.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Map, Number, Value as Json};

use super::error::PathStep;
use super::{EffectError, Problem};

/// Anything looser could turn a slip, such as a missing comma, into another effect.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Document<'a> {
    text: &'a str,
    root: Node<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, EffectError> {
        let text = text.trim_start_matches('\u{feff}');
        let parsed = parse_to_ast(text, &CollectOptions::default(), &SYNTAX).map_err(|error| {
            let mut cause = error.kind().to_string();
            if has_decimal_comma(text, error.range().start) {
                cause.push_str("; numbers take a decimal point, not a comma");
            } else if let Some(word) = word_at(text, error.range().start) {
                cause.push_str(&format!(" at `{word}`"));
            }
            EffectError::new(Problem::Syntax, cause).on_line(error.line_display())
        })?;
        let empty = || EffectError::new(Problem::Syntax, "the file is empty").on_line(1);
        Ok(Self { text, root: parsed.value.ok_or_else(empty)? })
    }

    pub fn to_value(&self) -> Result<Json, EffectError> {
        self.convert(&self.root)
    }

    /// Adds the line of the deepest part of the error's path that is in the text.
    pub fn locate(&self, error: EffectError) -> EffectError {
        let mut node = &self.root;
        for step in error.steps() {
            let child = match (step, node) {
                (PathStep::Key(key), Node::Object(object)) => object.get(key).map(|p| &p.value),
                (PathStep::Index(index), Node::Array(array)) => array.elements.get(*index),
                _ => None,
            };
            let Some(child) = child else { break };
            node = child;
        }
        let line = self.line_of(node);
        error.on_line(line)
    }

    fn line_of(&self, node: &Node) -> usize {
        self.text.bytes().take(node.start()).filter(|&byte| byte == b'\n').count() + 1
    }

    fn convert(&self, node: &Node) -> Result<Json, EffectError> {
        let fault = |problem, cause, at| EffectError::new(problem, cause).on_line(self.line_of(at));
        Ok(match node {
            Node::NullKeyword(_) => Json::Null,
            Node::BooleanLit(boolean) => boolean.value.into(),
            Node::StringLit(string) => string.value.as_ref().into(),
            Node::NumberLit(number) => {
                let finite = number.value.parse().ok().and_then(Number::from_f64);
                let cause = || format!("{} is too large a number", number.value);
                finite.ok_or_else(|| fault(Problem::OutOfRange, cause(), node))?.into()
            }
            Node::Array(array) => {
                let items = array.elements.iter().map(|item| self.convert(item));
                items.collect::<Result<_, _>>()?
            }
            Node::Object(object) => {
                let mut map = Map::new();
                for property in &object.properties {
                    let key = property.name.as_str();
                    if map.insert(key.into(), self.convert(&property.value)?).is_some() {
                        let cause = format!("the key `{key}` is given twice");
                        return Err(fault(Problem::Conflict, cause, &property.value));
                    }
                }
                map.into()
            }
        })
    }
}

/// Whether the fault at `offset` is the second half of a number such as `0,5`.
fn has_decimal_comma(text: &str, offset: usize) -> bool {
    let around = text.as_bytes().get(offset.saturating_sub(2)..=offset);
    matches!(around, Some([b'0'..=b'9', b',', b'0'..=b'9']))
}

/// The start of the text at a fault, since the parser's messages don't quote it.
fn word_at(text: &str, offset: usize) -> Option<String> {
    let word = text.get(offset..)?.split_whitespace().next()?;
    Some(word.chars().take(20).collect())
}

/// Lays JSON out as a person would: whatever fits on a line stays on one.
pub(super) fn format(json: &Json) -> String {
    lay_out(json, 0) + "\n"
}

fn lay_out(json: &Json, depth: usize) -> String {
    const WIDTH: usize = 80;
    let (brackets, padding, items): (_, _, Vec<_>) = match json {
        Json::Array(items) => {
            (['[', ']'], "", items.iter().map(|item| lay_out(item, depth + 1)).collect())
        }
        Json::Object(object) if !object.is_empty() => {
            let entry = |(key, value): (&String, _)| {
                format!("{}: {}", Json::from(key.as_str()), lay_out(value, depth + 1))
            };
            (['{', '}'], " ", object.iter().map(entry).collect())
        }
        scalar => return scalar.to_string(),
    };
    let [open, close] = brackets;
    let line = format!("{open}{padding}{}{padding}{close}", items.join(", "));
    // The effect, its list of emitters and each emitter always take several lines.
    let is_small = depth > 2 || json.as_array().is_some_and(|all| !all.iter().any(Json::is_object));
    if items.is_empty() || (is_small && line.len() <= WIDTH && !line.contains('\n')) {
        return line;
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
}
