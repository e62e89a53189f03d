//! The names that an emitter's expressions and code can use. Each is a private variable or a function
//! of the code, so naga finds out what reads it, through any calls.

use std::collections::{BTreeMap, BTreeSet};

use super::intervals::{Interval, UNKNOWN};
use crate::compile::Spline;
use crate::compile::custom::tokens::{declared, with_prefix};
use crate::compile::custom::{NAME_PREFIX, PATH_PREFIX};
use crate::effect::{BUILT_IN_NAMES, Effect, Emitter, Kind, Parameter};
use crate::shared::*;

pub type Words<'a> = BTreeSet<&'a str>;

/// Stands for the particle's seed among the variables, and for `random(n)` among the functions.
pub const RANDOM: &str = "random";

pub enum Meaning<'a> {
    State(Kind, u32),
    Speed,
    Random,
    Parameter(&'a Parameter),
    Attribute(Kind, u32),
    Curve(Kind, Spline, Interval),
    Path,
}

pub struct Names<'a> {
    pub all: BTreeMap<&'a str, Meaning<'a>>,
    /// What the author's code declares, which hides a name of the effect's.
    own: BTreeSet<&'a str>,
}

/// Each of an emitter's attributes, with its first slot.
pub fn attribute_slots(emitter: &Emitter) -> impl Iterator<Item = (&str, Kind, u32)> {
    emitter.attributes.iter().scan(FIRST_ATTRIBUTE_SLOT, |next, (name, attribute)| {
        let kind = attribute.kind();
        Some((&name[..], kind, std::mem::replace(next, *next + kind.width() as u32)))
    })
}

pub fn literal(kind: Kind, numbers: [f32; 4]) -> String {
    let numbers: Vec<_> = numbers[..kind.width()].iter().map(|it| format!("{it:e}")).collect();
    format!("{}({})", kind.in_wgsl(), numbers.join(", "))
}

impl Meaning<'_> {
    /// Whether an instance has it, and not each particle for itself.
    pub fn is_of_instance(&self) -> bool {
        matches!(
            self,
            Self::Parameter(_) | Self::Path | Self::Curve(..) | Self::State(_, SLOT_TIME)
        )
    }

    /// Whether a draw can read it.
    pub fn is_shown(&self) -> bool {
        !matches!(
            self,
            Self::Path | Self::Speed | Self::State(_, SLOT_POSITION | SLOT_VELOCITY | SLOT_DT)
        )
    }

    fn declaration(&self, own: &str) -> String {
        let name = &format!("{NAME_PREFIX}{own}");
        let kind = match self {
            Self::State(kind, _) | Self::Attribute(kind, _) => *kind,
            Self::Speed => Kind::Number,
            Self::Parameter(parameter) => parameter.kind(),
            Self::Curve(kind, spline, _) => return curve_function(name, *kind, spline),
            Self::Path => {
                return format!(
                    "struct {PATH_PREFIX}_{own} {{ length: f32, motes_slot: u32 }}\nvar<private> {PATH_PREFIX}{own}: {PATH_PREFIX}_{own};
fn {name}(share: f32) -> vec3f {{ return motes_path({PATH_PREFIX}{own}.motes_slot, share); }}\n"
                );
            }
            Self::Random => {
                let seed = "motes_own_seed";
                return format!(
                    "var<private> {seed}: u32;\nfn {name}(n: u32) -> f32 {{ return motes_random({seed}, n); }}\n"
                );
            }
        };
        format!("var<private> {name}: {};\n", kind.in_wgsl())
    }
}

fn curve_function(name: &str, kind: Kind, spline: &Spline) -> String {
    let (ty, [start, end]) = (kind.in_wgsl(), [spline.start, spline.end].map(|time| time as f32));
    let mut code = format!(
        "fn {name}(time: f32) -> {ty} {{ let t = clamp(time, {start:e}, {end:e}); var y = {ty}(1.0);\n"
    );
    for (piece, bend) in spline.ramp_pieces() {
        let [a, b, c, d] = [piece.value, piece.slope, bend.quadratic, bend.cubic]
            .map(|it| literal(kind, it.into()));
        let slope = if piece.is_curved != 0 { format!("({b} + x * ({c} + x * {d}))") } else { b };
        code += &format!(
            "{{ let x = t - f32({:e}); y = select(y, {a} + x * {slope}, x >= 0.0); }}\n",
            piece.start
        );
    }
    code + "return y; }\n"
}

impl<'a> Names<'a> {
    pub fn new(effect: &'a Effect, emitter: &'a Emitter, code: &'a str) -> Self {
        let (number, vector) =
            (|slot| Meaning::State(Kind::Number, slot), |slot| Meaning::State(Kind::Vector, slot));
        let built_in = BUILT_IN_NAMES.map(|name| match name {
            "time" => number(SLOT_TIME),
            "dt" => number(SLOT_DT),
            "age" => number(SLOT_AGE),
            "life" => number(SLOT_LIFE),
            "lifetime" => number(SLOT_LIFETIME),
            "position" => vector(SLOT_POSITION),
            "velocity" => vector(SLOT_VELOCITY),
            _ => Meaning::Speed,
        });
        let mut all: BTreeMap<_, _> = BUILT_IN_NAMES.into_iter().zip(built_in).collect();
        all.insert(RANDOM, Meaning::Random);
        all.extend(effect.paths.keys().map(|name| (&name[..], Meaning::Path)));
        all.extend(effect.parameters.iter().map(|(name, it)| (&name[..], Meaning::Parameter(it))));
        all.extend(
            attribute_slots(emitter)
                .map(|(name, kind, slot)| (name, Meaning::Attribute(kind, slot))),
        );
        // No curve overshoots its keys.
        let curve = |kind, spline, numbers: Vec<f64>| {
            let ends = [f64::min, f64::max]
                .map(|pick| numbers.iter().copied().reduce(pick).unwrap_or(1.0));
            Meaning::Curve(kind, spline, vec![ends])
        };
        for (name, it) in &effect.curves {
            all.insert(
                name,
                curve(Kind::Number, Spline::new(it), it.keys.iter().map(|key| key.value).collect()),
            );
        }
        for (name, it) in &effect.gradients {
            all.insert(
                name,
                curve(
                    Kind::Color,
                    Spline::new(it),
                    it.keys.iter().flat_map(|key| key.value.0).collect(),
                ),
            );
        }
        Self { all, own: declared(code).into_iter().collect() }
    }

    /// Returns the text as the code has it, and adds the names that it mentions. Only an expression
    /// has `random(n)`, since the prelude has that word for `random(p, n)`.
    pub fn link(&self, text: &str, is_expression: bool, mentioned: &mut Words<'a>) -> String {
        let mut linked = |text: &str, prefix, is_meant: &dyn Fn(&Meaning, &str) -> bool| {
            with_prefix(text, prefix, |token, next| {
                let found = self
                    .all
                    .get_key_value(token)
                    .filter(|(name, it)| !self.own.contains(**name) && is_meant(it, next));
                mentioned.extend(found.map(|(name, _)| *name));
                found.is_some()
            })
        };
        let text = linked(text, PATH_PREFIX, &|meaning, next| {
            matches!(meaning, Meaning::Path) && next == "."
        });
        linked(&text, NAME_PREFIX, &|meaning, next| match meaning {
            Meaning::Random => is_expression && next == "(",
            _ => matches!(meaning, Meaning::Curve(..) | Meaning::Path) == (next == "("),
        })
    }

    pub fn declarations(&self, words: &Words) -> String {
        words.iter().map(|&name| self.all[name].declaration(name)).collect()
    }

    /// The name that a variable of the code stands for.
    pub fn of_variable(&self, variable: &str) -> Option<&'a str> {
        let name = if variable == "motes_own_seed" {
            RANDOM
        } else {
            variable.strip_prefix(NAME_PREFIX).or(variable.strip_prefix(PATH_PREFIX))?
        };
        self.all.get_key_value(name).map(|(name, _)| *name)
    }

    /// What is known of each name that is neither a parameter nor an attribute.
    pub fn intervals(&self) -> impl Iterator<Item = (String, Interval)> {
        self.all.iter().filter_map(|(name, meaning)| {
            let interval = match meaning {
                Meaning::Curve(.., interval) => interval.clone(),
                Meaning::Random | Meaning::State(_, SLOT_DT | SLOT_LIFE) => vec![[0.0, 1.0]],
                Meaning::Speed | Meaning::State(Kind::Number, _) => vec![[0.0, UNKNOWN[1]]],
                _ => return None,
            };
            Some((format!("{NAME_PREFIX}{name}"), interval))
        })
    }

    /// For a message.
    pub fn list(&self, is_of_instance: bool) -> String {
        let shown = self.all.iter().filter(|(_, it)| !is_of_instance || it.is_of_instance());
        let shown = shown.map(|(name, meaning)| match meaning {
            Meaning::Random => format!("`{name}(n)`"),
            Meaning::Curve(..) => format!("`{name}(t)`"),
            Meaning::Path => format!("`{name}(t)`, `{name}.length`"),
            _ => format!("`{name}`"),
        });
        shown.chain(self.own.iter().map(|name| format!("`{name}`"))).collect::<Vec<_>>().join(", ")
    }
}
