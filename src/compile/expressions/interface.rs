//! What the scene needs to know of an emitter's expressions, and what it has them work out.

use std::hash::{Hash, Hasher};

use super::formula::probe_in;
use super::intervals::{Interval, Known, hull, of_probe};
use crate::compile::custom::NAME_PREFIX;
use crate::compile::{CustomCode, EmitterProgram, PathTable, to_seconds};
use crate::effect::{Datum, Kind, Parameter, Resolved};
use crate::shared::*;

/// A parameter's name in a form that is quick to find: see [`Scene::parameter_id`](crate::Scene::parameter_id).
///
/// It holds for every effect that has a parameter of that name, and so outlasts a replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParameterId(u64);

/// A parameter with its name.
#[derive(Clone, PartialEq)]
pub(crate) struct Declared {
    pub id: ParameterId,
    pub name: String,
    pub parameter: Parameter,
}

/// The parameters and the paths that the host has set.
#[derive(Clone, Default)]
pub(crate) struct Given {
    pub values: Vec<(ParameterId, Datum)>,
    pub paths: Vec<(ParameterId, PathTable)>,
}

#[derive(Default)]
pub(crate) struct Interface {
    /// The parameters that the emitter reads, each with its slot.
    pub(super) parameters: Vec<(Declared, u32)>,
    /// Likewise for paths, with the points that the effect has for each.
    pub(super) paths: Vec<(ParameterId, PathTable, u32)>,
    pub input_count: usize,
    /// How many inputs views need, which read no paths.
    pub shown_count: usize,
    /// Whether the author's `fragment` or `vertex` reads any names.
    pub is_read_by_draws: bool,
    /// Whether any input changes with time.
    pub is_timed: bool,
    pub needs: Variant,
    /// Each attribute with its first slot.
    pub attributes: Vec<(String, Kind, u32)>,
    /// Tells apart the meanings of what particles store for expressions. It is 0 if they store nothing.
    pub layout: u64,
    /// For a lifetime that differs between particles: what bounds it, and the index of its formula.
    pub(super) lifetime: Option<(Bounds, usize)>,
}

/// All that it takes to bound an emitter's formulas, given bounds on its parameters.
pub(super) struct Bounds {
    pub module: naga::Module,
    pub fixed: Known,
    /// The attributes that stay as they are born, with their formulas, each after those that it reads.
    pub attributes: Vec<(String, usize, [f64; 2])>,
}

impl ParameterId {
    pub(crate) fn of(name: &str) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        name.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Interface {
    /// A path that the emitter reads, and where it is among the inputs, in words.
    pub fn path(&self, name: &str) -> (&PathTable, u32) {
        let found = self.paths.iter().find(|(id, ..)| *id == ParameterId::of(name));
        found
            .map(|(_, table, slot)| (table, (slot - FIRST_INPUT_SLOT) / 4))
            .expect("every path is given a slot")
    }
}

impl Declared {
    pub fn new((name, parameter): (&String, &Parameter)) -> Self {
        Self { id: ParameterId::of(name), name: name.clone(), parameter: parameter.clone() }
    }

    /// A replacement may have changed its type, and then it has its default.
    pub fn value_among(&self, given: &Given) -> Datum {
        let set = given.values.iter().find(|(id, _)| *id == self.id);
        set.and_then(|&(_, value)| self.parameter.held(value))
            .unwrap_or(self.parameter.default_value())
    }
}

impl Bounds {
    pub fn knowing<'a>(&self, parameters: impl Iterator<Item = (&'a str, Interval)>) -> Known {
        let mut known = self.fixed.clone();
        known.extend(parameters.map(|(name, interval)| (format!("{NAME_PREFIX}{name}"), interval)));
        for (name, index, range) in &self.attributes {
            let interval = self.of(*index, *range, &known);
            known.insert(format!("{NAME_PREFIX}{name}"), interval);
        }
        known
    }

    /// The bounds on a formula that is held to `range`.
    pub fn of(&self, index: usize, [least, most]: [f64; 2], known: &Known) -> Interval {
        let interval = of_probe(&self.module, probe_in(&self.module, index).1, known);
        interval.into_iter().map(|ends| ends.map(|end| end.clamp(least, most))).collect()
    }
}

pub(super) fn exactly(value: Datum) -> Interval {
    value.numbers().iter().map(|&number| [number; 2]).collect()
}

impl CustomCode {
    /// The inputs of an instance that has these parameters, at time 0.
    pub fn inputs(&self, given: &Given) -> Vec<f32> {
        let mut inputs = vec![0.0; self.interface.input_count];
        for (declared, slot) in &self.interface.parameters {
            let slots = &mut inputs[(slot - FIRST_INPUT_SLOT) as usize..];
            slots
                .iter_mut()
                .zip(declared.value_among(given).numbers())
                .for_each(|(slot, &it)| *slot = (it as f32).flushed());
        }
        for (id, own, slot) in &self.interface.paths {
            let table =
                given.paths.iter().find(|(other, _)| other == id).map_or(own, |(_, table)| table);
            inputs[(slot - FIRST_INPUT_SLOT) as usize..][..table.0.len()].copy_from_slice(&table.0);
        }
        self.inputs_at(&inputs, 0)
    }

    /// Evaluates the host's expressions anew.
    pub fn inputs_at(&self, inputs: &[f32], tick: i64) -> Vec<f32> {
        let mut slots = [&[0.0; FIRST_INPUT_SLOT as usize], inputs].concat();
        slots[SLOT_TIME as usize] = to_seconds(tick.max(0)) as f32;
        self.evaluate(STAGE_HOST, &mut slots, 0);
        slots.split_off(FIRST_INPUT_SLOT as usize)
    }
}

impl Resolved {
    /// Its result among these inputs, if the host evaluates it.
    pub(crate) fn among(self, inputs: &[f32]) -> Option<&[f32]> {
        Some(&inputs[self.host_slot.checked_sub(FIRST_INPUT_SLOT)? as usize..])
    }
}

impl EmitterProgram {
    /// Ticks after which a particle is surely dead that is born under these inputs.
    pub fn longest_life(&self, inputs: &[f32]) -> i64 {
        let (lifetime, interface) =
            (&self.settings.lifetime, self.custom.as_ref().map(|it| &*it.interface));
        let resolved = Resolved::of(&lifetime.factor);
        let factor = match (resolved.among(inputs), interface) {
            (Some(result), _) => result[0].into(),
            (_, Some(Interface { lifetime: Some((bounds, index)), parameters, .. })) => {
                let value = |declared: &Declared, slot: u32| {
                    let numbers = &inputs[(slot - FIRST_INPUT_SLOT) as usize..]
                        [..declared.parameter.kind().width()];
                    numbers.iter().map(|&it| [it.into(); 2]).collect()
                };
                let known = bounds
                    .knowing(parameters.iter().map(|(it, slot)| (&it.name[..], value(it, *slot))));
                hull(bounds.of(*index, resolved.bounds, &known))[1]
            }
            _ => return self.lifetimes.longest,
        };
        self.lifetimes.longest_for(lifetime.range[1] * factor)
    }
}
