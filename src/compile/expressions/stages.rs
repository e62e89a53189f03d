//! When each expression is evaluated, and which slot its result goes to.

use std::collections::BTreeMap;

use super::formula::Formula;
use super::names::{Meaning, Names, RANDOM};
use crate::effect::{EffectError, Emitter, Force, Kind};
use crate::error::PathStep::{self, Index, Key};
use crate::shared::*;

/// When a setting is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// By the host, or by the particles of other instances.
    OfInstance,
    /// At a birth, right after this stage.
    AtBirth(u32),
    /// All through a life, though its motion has a closed form only if it stays as it is.
    Kept,
    InFlight,
    /// By views, or by kernels that have none of the emitter's code.
    Shown,
}

impl Reading {
    pub fn of(path: &[PathStep], emitter: &Emitter) -> Self {
        let [Key(key), rest @ ..] = path else { return Self::Shown };
        match (&key[..], rest) {
            ("emission" | "strength" | "zones" | "beam", _) => Self::OfInstance,
            ("position" | "shape" | "orientation" | "offset", _) => Self::AtBirth(STAGE_UNPLACED),
            ("spin", [Key(part), ..]) if part == "rate" => Self::AtBirth(STAGE_UNPLACED),
            ("launch" | "inherit", _) => Self::AtBirth(STAGE_PLACED),
            ("lifetime", _) => Self::AtBirth(STAGE_LAUNCHED),
            ("growth", _) => Self::Kept,
            ("forces", &[Index(index), ..]) => match emitter.forces[index] {
                Force::Displace(_) | Force::Jitter(_) | Force::Spiral(_) | Force::PathForce(_) => {
                    Self::Kept
                }
                _ => Self::InFlight,
            },
            ("colliders" | "spin", _) => Self::InFlight,
            _ => Self::Shown,
        }
    }
}

pub fn is_setting(path: &[PathStep], name: &str) -> bool {
    matches!(path.first(), Some(Key(key)) if key == name)
}

/// Gives out slots. A vector or a colour begins a word, so that one load reads it.
pub struct Slots {
    first: u32,
    next: u32,
    end: u32,
}

impl Slots {
    pub fn new(first: u32, end: u32) -> Self {
        Self { first, next: first, end }
    }

    pub fn take(&mut self, kind: Kind) -> u32 {
        let slot = self.next.next_multiple_of(if kind == Kind::Number { 1 } else { 4 });
        self.next = slot + kind.width() as u32;
        slot
    }

    pub fn take_words(&mut self, count: u32) -> u32 {
        let slot = self.next.next_multiple_of(4);
        self.next = slot + 4 * count;
        slot
    }

    /// `what` is what the slots are for.
    pub fn take_for(&mut self, formula: &Formula, what: &str) -> Result<u32, EffectError> {
        let (slot, most) = (self.take(formula.kind), self.end - self.first);
        if self.next > self.end {
            let cause = format!(
                "expressions that differ between particles may give at most {most} numbers {what}"
            );
            return Err(formula.fault(&cause));
        }
        Ok(slot)
    }

    pub fn words(&self) -> usize {
        (self.next - self.first).div_ceil(4) as usize
    }
}

/// The first stage of a birth at which each name is known.
pub struct Stages<'a> {
    of_names: BTreeMap<&'a str, u32>,
    /// The names that formulas define, each after those that it reads.
    pub order: Vec<(&'a str, usize)>,
}

impl<'a> Stages<'a> {
    /// `defined` has the index of the formula for each attribute that has one, and for the lifetime.
    pub fn new(
        mut defined: Vec<(&'a str, usize)>,
        formulas: &[Formula<'a>],
        inherits: impl Fn(&str) -> bool,
    ) -> Result<Self, EffectError> {
        let of_names =
            [("position", STAGE_PLACED), ("velocity", STAGE_LAUNCHED), ("speed", STAGE_LAUNCHED)];
        let mut stages = Self { of_names: of_names.into(), order: Vec::new() };
        while let Some(&first) = defined.first() {
            let awaited = |&(own, index): &(&str, usize)| {
                let is_open = |&&name: &&&str| {
                    defined.iter().any(|it| it.0 == name) && !(name == own && inherits(own))
                };
                formulas[index].reads.iter().find(is_open).copied()
            };
            let Some(ready) = defined.iter().position(|it| awaited(it).is_none()) else {
                let name = awaited(&first).unwrap_or_default();
                return Err(
                    formulas[first.1].fault_for(name, &format!("`{name}` depends on itself"))
                );
            };
            let (name, index) = defined.remove(ready);
            let stage = stages.first_for(&formulas[index], STAGE_LAUNCHED)?;
            // The kernel works out the lifetime between two stages.
            stages.of_names.insert(name, stage + u32::from(name == "lifetime"));
            stages.order.push((name, index));
        }
        Ok(stages)
    }

    pub fn stage_of(&self, attribute: &str) -> u32 {
        self.of_names[attribute]
    }

    /// The first stage at which a formula can be evaluated, which must not be after `last`.
    pub fn first_for(&self, formula: &Formula, last: u32) -> Result<u32, EffectError> {
        let known = formula.reads.iter().filter_map(|name| Some((*self.of_names.get(name)?, name)));
        match known.max() {
            Some((stage, name)) if stage > last => {
                Err(formula.fault_for(name, &format!("`{name}` is known only later in the birth")))
            }
            latest => Ok(latest.map_or(STAGE_UNPLACED, |it| it.0)),
        }
    }
}

impl Names<'_> {
    /// Whether a formula can give one particle different results as it ages.
    pub fn varies(&self, formula: &Formula, is_updated: impl Fn(&str) -> bool) -> bool {
        formula.reads.iter().any(|&name| match self.all[name] {
            Meaning::Attribute(..) => is_updated(name),
            _ => ![RANDOM, "lifetime"].contains(&name),
        })
    }
}
