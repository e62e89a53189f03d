//! JSON text with comments and trailing commas: reading it, finding a line in it, laying it out.

use jsonc_parser::ast::{Array, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Map, Number, Value as Json};

use super::inheritance::ASSET_KEYS;
use crate::assets::file;
use crate::assets::text::line_at;
use crate::effect::limits::MAX_EFFECT_BYTES;
use crate::error::{EffectError, PathStep, Problem};

const DECIMAL_COMMA: &str = "numbers take a decimal point, not a comma";
const BACKSLASH: &str = r"a backslash is written `\\`, and a path may have `/` in its place";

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
        file::check_size(text.len() as u64, MAX_EFFECT_BYTES)
            .map_err(|error| EffectError::new(Problem::Unreadable, error.to_string()))?;
        let parsed = parse_to_ast(text, &CollectOptions::default(), &SYNTAX).map_err(|error| {
            let offset = error.range().start;
            let cause = format!("{}{}", error.kind(), explain_syntax(text, offset));
            EffectError::new(Problem::Syntax, cause).on_line(line_at(text, offset))
        })?;
        let empty = || EffectError::new(Problem::Syntax, "the file is empty").on_line(1);
        Ok(Self { text, root: parsed.value.ok_or_else(empty)? })
    }

    pub fn to_value(&self) -> Result<Json, EffectError> {
        self.convert(&self.root)
    }

    /// Adds the line of the deepest part of the error's path that is in the text.
    pub fn locate(&self, error: EffectError) -> EffectError {
        let (mut node, mut list) = (&self.root, None);
        for step in error.steps() {
            let child = match (step, node) {
                (PathStep::Key(key), Node::Object(object)) => object.get(key).map(|p| &p.value),
                (PathStep::Index(index), Node::Array(array)) => array.elements.get(*index),
                _ => None,
            };
            let Some(child) = child else { break };
            list = child.as_array().or(node.as_array());
            node = child;
        }
        let error = match list.filter(|_| error.problem() == Problem::WrongType) {
            Some(list) if may_have_decimal_comma(list) => error.with_hint(DECIMAL_COMMA),
            _ => error,
        };
        let line = self.line_of(node);
        error.on_line(line)
    }

    fn line_of(&self, node: &Node) -> usize {
        line_at(self.text, node.start())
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
                    let text = property.value.as_string_lit().map(|string| &*string.value);
                    if text.is_some_and(|text| has_stray_backslash(key, text)) {
                        return Err(fault(Problem::Syntax, BACKSLASH.into(), &property.value));
                    }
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

/// The end of the message for a fault at `offset`, which the parser neither quotes nor explains.
fn explain_syntax(text: &str, offset: usize) -> String {
    let Some((before, after)) = text.split_at_checked(offset) else { return String::new() };
    let is_digit = |c: char| c.is_ascii_digit();
    // In a list, the parser takes `1,05` as far as the 5.
    let whole = before.trim_end_matches('0').strip_suffix(',');
    if after.starts_with(is_digit) && whole.is_some_and(|whole| whole.ends_with(is_digit)) {
        return format!("; {DECIMAL_COMMA}");
    }
    match after.split_whitespace().next() {
        Some(word) if word.starts_with('\\') => format!(" at `{word:.20}`; {BACKSLASH}"),
        Some(word) => format!(" at `{word:.20}`"),
        None => String::new(),
    }
}

/// Whether only some of its commas have a space after them, as in `[0,5, 1]`.
fn may_have_decimal_comma(list: &Array) -> bool {
    let is_tight = |pair: &[Node]| {
        matches!(pair, [Node::NumberLit(whole), Node::NumberLit(fraction)]
            if whole.end() + 1 == fraction.start()
                && !whole.value.contains('.')
                && !fraction.value.contains(['.', '-']))
    };
    let is_spaced = |pair: &[Node]| pair[0].end() + 1 < pair[1].start();
    list.elements.windows(2).any(is_tight) && list.elements.windows(2).any(is_spaced)
}

/// Whether a Windows path was read as escapes: `art\fire.png` is valid JSON, with a form feed.
fn has_stray_backslash(key: &str, text: &str) -> bool {
    let is_path = ASSET_KEYS.contains(&key) || matches!(key, "extends" | "defaults");
    is_path && text.contains(char::is_control)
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
