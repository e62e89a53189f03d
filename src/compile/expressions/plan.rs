//! Decides who evaluates each of an emitter's formulas, and has their code written.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::formula::Formula;
use super::interface::{Declared, Interface};
use super::names::{Meaning, Names, Words, attribute_slots};
use super::stages::{Reading, Slots, Stages, is_setting};
use super::writer::Writer;
use crate::compile::needs::when;
use crate::compile::{ParameterId, PathTable, name_key};
use crate::effect::limits::{MAX_BRIGHTNESS, MAX_RESULT};
use crate::effect::{Effect, EffectError, Emitter, Expression, Kind, Resolved};
use crate::error::PathStep;
use crate::shared::*;

pub struct Formulas<'a> {
    /// Those of the settings, and then those of the attributes.
    pub all: Vec<Formula<'a>>,
    settings: usize,
    attributes: Vec<Attribute<'a>>,
}

struct Attribute<'a> {
    /// Its name, its type and its first slot.
    place: (&'a str, Kind, u32),
    inherits: bool,
    /// The indices of its formulas.
    initial: Option<usize>,
    update: Option<usize>,
}

pub struct Plan<'a, 'b> {
    formulas: &'b Formulas<'a>,
    names: &'b Names<'a>,
    stages: Stages<'a>,
    kernels: Writer<'a>,
    host: Writer<'a>,
    inputs: Slots,
    stored: Slots,
    /// Where each setting finds its result.
    pub results: Vec<Resolved>,
    needs: Variant,
    layout: DefaultHasher,
}

impl<'a> Formulas<'a> {
    pub fn new(mut all: Vec<Formula<'a>>, emitter: &'a Emitter, names: &Names<'a>) -> Self {
        let (settings, mut attributes) = (all.len(), Vec::new());
        for place @ (name, kind, _) in attribute_slots(emitter) {
            let rules = emitter.attributes[name].rules(name_key(name));
            let range =
                if kind == Kind::Color { [0.0, MAX_BRIGHTNESS] } else { [-MAX_RESULT, MAX_RESULT] };
            let mut add = |key: &str, expression: Option<Expression>| {
                let path = ["attributes", name, key].map(|key| PathStep::Key(key.into())).into();
                all.push(Formula::new(path, expression?.text(), kind, range, names));
                Some(all.len() - 1)
            };
            let (initial, update) = (add("initial", rules.initial), add("update", rules.update));
            attributes.push(Attribute { place, inherits: rules.inherits, initial, update });
        }
        Self { all, settings, attributes }
    }

    fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.place.0 == name)
    }
}

impl<'a, 'b> Plan<'a, 'b> {
    pub fn new(
        formulas: &'b Formulas<'a>,
        emitter: &Emitter,
        parent: Option<&Emitter>,
        names: &'b Names<'a>,
    ) -> Result<Self, EffectError> {
        let Formulas { all, settings, attributes } = formulas;
        let is_own_lifetime =
            |it: &Formula| is_setting(&it.path, "lifetime") && !is_uniform(it, names);
        let lifetime = all.iter().position(is_own_lifetime).map(|index| ("lifetime", index));
        let defined =
            attributes.iter().filter_map(|it| Some((it.place.0, it.initial?))).chain(lifetime);
        let mut plan = Self {
            stages: Stages::new(defined.collect(), all, |name| {
                formulas.attribute(name).is_some_and(|it| it.inherits)
            })?,
            formulas,
            names,
            kernels: Writer::default(),
            host: Writer::default(),
            inputs: Slots::new(FIRST_INPUT_SLOT, u32::MAX),
            stored: Slots::new(FIRST_STORED_SLOT, FIRST_RESULT_SLOT),
            results: vec![Resolved::NONE; *settings],
            needs: Variant::default(),
            layout: DefaultHasher::new(),
        };
        plan.add_attributes(parent)?;
        // The widest come first, so that no slots are left out between them.
        let mut order: Vec<_> = (0..*settings).collect();
        order.sort_by_key(|&index| Reverse(all[index].kind));
        let results = &mut [(); 2].map(|()| Slots::new(FIRST_RESULT_SLOT, FIRST_INPUT_SLOT));
        order.into_iter().try_for_each(|index| plan.add_setting(index, emitter, results))?;
        Ok(plan)
    }

    fn add_attributes(&mut self, parent: Option<&Emitter>) -> Result<(), EffectError> {
        let Formulas { all, attributes, .. } = self.formulas;
        let of_parent = |it: &Attribute<'a>| {
            attribute_slots(parent.filter(|_| it.inherits)?)
                .find(|own| own.0 == it.place.0)
                .map(|own| (it.place, own.2))
        };
        self.kernels.inherit(&attributes.iter().filter_map(of_parent).collect::<Vec<_>>());
        for &(name, index) in &self.stages.order {
            let Some(attribute) = self.formulas.attribute(name) else { continue };
            let stage = self.stages.stage_of(name);
            let result = self.kernels.evaluate(stage, index, &all[index]);
            self.kernels.assign(stage, attribute.place, &result);
        }
        // All updates read the values from before any of them.
        let updates = attributes.iter().filter_map(|it| Some((it.place, it.update?)));
        let updates: Vec<_> = updates
            .map(|(place, index)| (place, self.kernels.evaluate(STAGE_FLOWN, index, &all[index])))
            .collect();
        updates
            .into_iter()
            .for_each(|(place, result)| self.kernels.assign(STAGE_FLOWN, place, &result));

        attributes.iter().for_each(|attribute| attribute.place.hash(&mut self.layout));
        let numbers: usize = attributes.iter().map(|attribute| attribute.place.1.width()).sum();
        self.needs = self.needs
            | Attributes::from_iter(Attributes::AUTHORED.into_iter().take(numbers.div_ceil(4)));
        Ok(())
    }

    /// `results` are the slots of a birth, and those of a step.
    fn add_setting(
        &mut self,
        index: usize,
        emitter: &Emitter,
        results: &mut [Slots; 2],
    ) -> Result<(), EffectError> {
        let (formula, names) = (&self.formulas.all[index], self.names);
        let (reading, own) = (Reading::of(&formula.path, emitter), (index, formula));
        let of_particle = formula.reads.iter().find(|&name| !names.all[name].is_of_instance());
        if let Some(name) = of_particle.filter(|_| reading == Reading::OfInstance) {
            let cause = format!(
                "this setting has no particle, and so no `{name}`; the names here are {}",
                names.list(true)
            );
            return Err(formula.fault_for(name, &cause));
        }
        if let Some(name) = ["age", "life", "dt"]
            .iter()
            .find(|&it| reading == Reading::Kept && formula.reads.contains(it))
        {
            return Err(formula.fault_for(
                name,
                "this setting is read once, at the birth; a curve can change it over life",
            ));
        }

        let is_input = reading == Reading::OfInstance
            || (is_uniform(formula, names) && reading != Reading::Kept);
        let mut resolved =
            Resolved { reads_time: formula.reads.contains("time"), ..Resolved::NONE };
        // The host needs an emitter's position too, for its speed and for what is drawn to it.
        if is_input || (is_setting(&formula.path, "position") && of_particle.is_none()) {
            resolved.host_slot = self.inputs.take(formula.kind);
            self.host.store(STAGE_HOST, own, resolved.host_slot);
        }
        resolved.slot = match reading {
            Reading::OfInstance if !is_setting(&formula.path, "zones") => 0,
            _ if is_input => resolved.host_slot,
            Reading::AtBirth(last) => {
                let slot = results[0].take_for(formula, "at a birth")?;
                self.kernels.store(self.stages.first_for(formula, last)?, own, slot);
                slot
            }
            Reading::InFlight => {
                let slot = results[1].take_for(formula, "for forces and colliders")?;
                self.kernels.store(STAGE_FLYING, own, slot);
                slot
            }
            _ => self.add_stored(index, reading)?,
        };
        let is_of_birth = matches!(reading, Reading::AtBirth(_));
        self.needs = self.needs
            | when(resolved.slot != 0, Features::EXPRESSIONS)
            | when(is_of_birth, Features::COMPLEX_BIRTH);
        self.results[index] = resolved;
        Ok(())
    }

    fn add_stored(&mut self, index: usize, reading: Reading) -> Result<u32, EffectError> {
        let formula = &self.formulas.all[index];
        let is_updated =
            |name: &str| self.formulas.attribute(name).is_some_and(|it| it.update.is_some());
        let varies = reading == Reading::Shown && self.names.varies(formula, is_updated);
        let slot = self.stored.take_for(formula, "for looks and offsets")?;
        // An author's `initialize` reads its parameters before the birth is over.
        let stages = [
            (STAGE_LAUNCHED, is_setting(&formula.path, "custom")),
            (STAGE_BORN, true),
            (STAGE_FLOWN, varies),
        ];
        stages
            .into_iter()
            .filter(|it| it.1)
            .for_each(|(stage, _)| self.kernels.store(stage, (index, formula), slot));
        (&formula.path, slot, varies).hash(&mut self.layout);
        self.needs = self.needs | when(varies, Attributes::EARLIER_0);
        Ok(slot)
    }

    /// Returns the code of the kernels and of the host. `hooks` has what each of the author's reads.
    pub fn finish(
        &mut self,
        code: &str,
        mentions: &Words<'a>,
        hooks: &[(&str, Words<'a>); 4],
        (effect, emitter): (&Effect, &Emitter),
    ) -> (String, Option<String>, Interface) {
        let [of_force, of_initialize, of_fragment, of_vertex] =
            hooks.each_ref().map(|(_, reads)| !reads.is_empty());
        let at_birth = of_initialize
            || self.kernels.has_stages(&[STAGE_UNPLACED, STAGE_PLACED, STAGE_LAUNCHED, STAGE_BORN]);
        let in_steps = of_force || self.kernels.has_stages(&[STAGE_FLYING, STAGE_FLOWN]);
        let words =
            |all: [Attributes; 2]| Attributes::from_iter(all.into_iter().take(self.stored.words()));
        let needs = self.needs
            | words(Attributes::LATEST)
            | when(self.needs.has(Attributes::EARLIER_0), words(Attributes::EARLIER))
            | when(
                at_birth,
                Features::BIRTH_EXPRESSIONS | Features::COMPLEX_BIRTH | Features::EXPRESSIONS,
            )
            | when(in_steps, Features::STEP_EXPRESSIONS | Features::EXPRESSIONS)
            | when(
                emitter.named_paths().count() > 0 || of_fragment || of_vertex,
                Features::EXPRESSIONS,
            );

        self.kernels.reads.extend(hooks.iter().flat_map(|(_, reads)| reads));
        [&mut self.kernels, &mut self.host]
            .into_iter()
            .for_each(|writer| writer.mentions.extend(mentions));
        let is_read = |name: &str| {
            [&self.kernels, &self.host].iter().any(|writer| writer.reads.contains(name))
        };
        let (mut slots, mut parameters, mut paths) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (name, parameter) in &effect.parameters {
            if is_read(name) {
                let slot = self.inputs.take(parameter.kind());
                slots.insert(&name[..], slot);
                parameters.push((Declared::new((name, parameter)), slot));
            }
        }
        let shown_count = 4 * self.inputs.words().max(1);
        for (name, path) in &effect.paths {
            if is_read(name) || emitter.named_paths().any(|(named, _)| named == name) {
                let slot = self.inputs.take_words(PATH_WORDS);
                slots.insert(&name[..], slot);
                paths.push((ParameterId::of(name), PathTable::new(path), slot));
            }
        }
        let loading: Vec<_> =
            hooks.iter().filter(|(_, reads)| !reads.is_empty()).map(|it| it.0).collect();
        let interface = Interface {
            parameters,
            paths,
            shown_count,
            is_read_by_draws: of_fragment || of_vertex,
            input_count: 4 * self.inputs.words().max(needs.has(Features::EXPRESSIONS).into()),
            is_timed: self.host.reads.contains("time"),
            needs,
            attributes: self
                .formulas
                .attributes
                .iter()
                .map(|it| (it.place.0.into(), it.place.1, it.place.2))
                .collect(),
            layout: if needs.attributes.is_empty() { 0 } else { self.layout.finish() | 1 },
            lifetime: None,
        };
        let of_host = self
            .host
            .has_stages(&[STAGE_HOST])
            .then(|| self.host.finish(code, &[], self.names, &slots));
        (self.kernels.finish(code, &loading, self.names, &slots), of_host, interface)
    }

    /// The attributes that stay as they are born, each with its formula's index and range.
    pub fn steady_attributes(&self) -> Vec<(String, usize, [f64; 2])> {
        let is_steady = |name| {
            self.formulas.attribute(name).is_some_and(|it| it.update.is_none() && !it.inherits)
        };
        let steady = self.stages.order.iter().filter(|(name, _)| is_steady(name));
        steady.map(|&(name, index)| (name.into(), index, self.formulas.all[index].range)).collect()
    }
}

/// Whether it is the same for all of an instance's particles until a parameter is set.
fn is_uniform(formula: &Formula, names: &Names) -> bool {
    formula
        .reads
        .iter()
        .all(|name| matches!(names.all[name], Meaning::Parameter(_) | Meaning::Path))
}
