//! Settings that are worked out from parameters and from a particle's state.

use super::*;
use crate::error::PathStep;

/// A WGSL expression in place of a setting. In a file it is a string that begins with `=`.
///
/// Converts from its text, with or without the `=`. It is checked when its effect is loaded.
#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    pub(crate) resolved: Resolved,
}

/// What compiling finds out about an expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolved {
    /// Where the kernels find its result, and where the host does. Either may be 0, for nowhere.
    pub slot: u32,
    pub host_slot: u32,
    /// The least and the greatest result: of a colour its brightest channel, and of a point its length.
    pub bounds: [f64; 2],
    /// The same while all parameters have their defaults.
    pub usual: [f64; 2],
    /// The middle of a point's usual results, where they have one.
    pub centre: [f64; 3],
    pub reads_time: bool,
}

impl Expression {
    /// The text as a file has it, which begins with `=`.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(in crate::effect) fn is_one(json: &Json) -> bool {
        json.as_str().is_some_and(|text| text.trim_start().starts_with('='))
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        format!("= ({}) * ({})", self.text[1..].trim(), other.text[1..].trim()).into()
    }
}

impl Resolved {
    pub const NONE: Self = Self {
        slot: 0,
        host_slot: 0,
        bounds: [1.0; 2],
        usual: [1.0; 2],
        centre: [0.0; 3],
        reads_time: false,
    };

    pub fn of(expression: &Option<Expression>) -> Self {
        expression.as_ref().map_or(Self::NONE, |it| it.resolved)
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl From<&str> for Expression {
    fn from(text: &str) -> Self {
        let text = text.trim_start();
        let text = if text.starts_with('=') { text.into() } else { format!("= {text}") };
        Self { text, resolved: Resolved::NONE }
    }
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Setting for Expression {
    fn schema(_: &Rule, _: &mut Definitions) -> Json {
        json!({ "title": "expression", "type": "string", "pattern": "^\\s*=" })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let text = json.as_str().filter(|_| Self::is_one(json));
        text.map(Self::from).ok_or_else(|| expected(EXPRESSION_FORM, json))
    }

    fn write(&self) -> Json {
        self.text.write()
    }

    fn check(&self, _: &Rule) -> Result<(), EffectError> {
        if self.text.len() > MAX_EXPRESSION_BYTES {
            let cause = format!("an expression may have at most {MAX_EXPRESSION_BYTES} bytes");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        Ok(())
    }

    fn usage(&self) -> Usage {
        Usage { expressions: true, ..Usage::default() }
    }
}

/// An expression, and what the setting that has it asks of its result.
pub(crate) struct Site<'a> {
    /// From the outermost key on.
    pub path: Vec<PathStep>,
    pub kind: Kind,
    /// What the result is held to, and whether it is rounded.
    pub range: [f64; 2],
    pub is_whole: bool,
    /// There is one for each axis where a vector's three values have the same expression.
    pub expressions: Vec<&'a mut Expression>,
}

impl<'a> Site<'a> {
    pub(in crate::effect) fn new(expression: &'a mut Expression, kind: Kind, rule: &Rule) -> Self {
        let range = if kind == Kind::Color { BRIGHTNESS } else { *rule };
        let range = [range.min.max(-MAX_RESULT), range.max.min(MAX_RESULT)];
        Self {
            path: Vec::new(),
            kind,
            range,
            is_whole: rule.is_whole,
            expressions: vec![expression],
        }
    }

    pub fn text(&self) -> &str {
        &self.expressions[0].text
    }

    /// Makes one site of a vector's three, if they have the same text.
    pub(super) fn join_axes(sites: &mut Vec<Self>, first: usize) {
        if let [x, y, z] = &sites[first..]
            && [y, z]
                .iter()
                .all(|it| (it.text(), it.range, it.kind) == (x.text(), x.range, Kind::Number))
        {
            let others = sites.split_off(first + 1);
            let whole = &mut sites[first];
            whole.expressions.extend(others.into_iter().flat_map(|site| site.expressions));
            whole.kind = Kind::Vector;
            whole.path.clear();
        }
    }
}

/// The type of a parameter, an attribute or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Number,
    Vector,
    Color,
}

impl Kind {
    pub fn width(self) -> usize {
        [1, 3, 4][self as usize]
    }

    pub fn in_wgsl(self) -> &'static str {
        ["f32", "vec3f", "vec4f"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["a number", "a vector", "a colour"][self as usize]
    }
}
