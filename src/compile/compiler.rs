//! Compiles an effect's settings to its program.

use std::sync::Arc;

use super::assets::{Reader, Source, sheets_in};
use super::{
    Asset, CustomCode, EmitterProgram, LINGER_LIMIT, Lifetimes, Program, Spline, Steady, Style,
    SubEmitterLayout, Timing, name_key, needs, sub_emitter,
};
use crate::effect::limits::MAX_ASSET_BYTES;
use crate::effect::{Collider, Effect, EffectError, Emitter, Frame};
use crate::shared::*;

impl Program {
    /// `loaded` are the assets that the scene has already.
    pub fn new(
        effect: &Effect,
        step_ticks: u32,
        loaded: Vec<Arc<Asset>>,
    ) -> Result<Self, EffectError> {
        effect.validate()?;
        let (files, room) = (&effect.assets, MAX_ASSET_BYTES);
        let reader = Reader { files, loaded, read: Vec::new(), room, warnings: Vec::new() };
        let compiler = Compiler { effect, step_ticks, reader };
        compiler.compile().map_err(|error| error.in_file(effect.assets.effect_file()))
    }
}

struct Compiler<'a> {
    effect: &'a Effect,
    step_ticks: u32,
    reader: Reader<'a>,
}

/// An emitter's place among the effect's sub-emitters.
#[derive(Default)]
struct Family<'a> {
    /// The parent comes first, and `parent_index` is its index in the program.
    ancestors: Vec<&'a EmitterProgram>,
    parent_index: usize,
    children: Vec<&'a Emitter>,
    /// Ticks from a particle's birth until it and all its descendants are dead.
    lineage: i64,
}

impl Compiler<'_> {
    fn compile(mut self) -> Result<Program, EffectError> {
        let Effect { obstacles, zones, speed, .. } = self.effect;
        let (all, ancestors) = &self.with_trails_and_pieces()?;
        let is_enabled =
            |&index: &usize| ancestors[index].iter().chain([&index]).all(|&i| all[i].enabled);
        let enabled: Vec<_> = (0..all.len()).filter(is_enabled).collect();

        let mut parents_first = enabled.clone();
        parents_first.sort_by_key(|&index| ancestors[index].len());
        let parent_of = |index: usize| ancestors[index].first().copied();
        let children_of = |index| enabled.iter().filter(move |&&i| parent_of(i) == Some(index));
        let mut lineages = vec![0; all.len()];
        for &index in parents_first.iter().rev() {
            let children = children_of(index).map(|&child| (&all[child], lineages[child]));
            lineages[index] = sub_emitter::lineage_ticks(&all[index], children, self.step_ticks);
        }
        let mut compiled: Vec<Option<Arc<EmitterProgram>>> = vec![None; all.len()];
        for index in parents_first {
            let family = Family {
                ancestors: ancestors[index].iter().flat_map(|&i| compiled[i].as_deref()).collect(),
                parent_index: parent_of(index).map_or(0, |p| enabled.partition_point(|&i| i < p)),
                children: children_of(index).map(|&child| &all[child]).collect(),
                lineage: lineages[index],
            };
            let emitter = self.emitter(&all[index], Some(index), family);
            let locate = |error: EffectError| match self.is_trail(index) {
                true => error.under("trail").at(ancestors[index][0]).under("emitters"),
                false => error.at(index).under("emitters"),
            };
            compiled[index] = Some(Arc::new(emitter.map_err(locate)?));
        }

        let mut emitters: Vec<_> = compiled.into_iter().flatten().collect();
        if !(obstacles.is_empty() && zones.is_empty()) {
            let mut scenery = Emitter::default().colliders(obstacles.clone()).zones(zones.clone());
            scenery.emission.count = Some(0.into());
            emitters.push(Arc::new(self.emitter(&scenery, None, Family::default())?));
        }
        Ok(Program { emitters, speed: *speed, warnings: self.reader.warnings })
    }

    /// The emitters as they are run, and the ancestors of each. The emitters of trails come last.
    fn with_trails_and_pieces(&mut self) -> Result<(Vec<Emitter>, Vec<Vec<usize>>), EffectError> {
        let (mut all, mut ancestors) = (self.effect.emitters.clone(), self.effect.ancestors()?);
        for (index, emitter) in self.effect.emitters.iter().enumerate() {
            let is_enabled = emitter.enabled && ancestors[index].iter().all(|&i| all[i].enabled);
            if let Some(model) = emitter.mesh.as_ref().filter(|model| model.pieces && is_enabled) {
                let locate =
                    |e: EffectError| e.under("file").under("mesh").at(index).under("emitters");
                let asset = self.reader.get(&Source::of_model(model)).map_err(locate)?;
                all[index] = emitter.in_pieces(&model.file, asset.model.pieces);
            }
            if let Some(trail) = emitter.trail_emitter(&emitter.name_at(index)) {
                all.push(trail);
                ancestors.push([&[index], &ancestors[index][..]].concat());
            }
        }
        Ok((all, ancestors))
    }

    fn is_trail(&self, index: usize) -> bool {
        index >= self.effect.emitters.len()
    }

    fn emitter(
        &mut self,
        settings: &Emitter,
        index: Option<usize>,
        Family { ancestors, parent_index, children, lineage }: Family,
    ) -> Result<EmitterProgram, EffectError> {
        let (parent, root) = (ancestors.first().copied(), ancestors.last());
        let trail_of = index.filter(|&index| self.is_trail(index)).map(|_| &ancestors[0].settings);
        let assets = self.reader.assets_of(
            settings,
            trail_of,
            index.map_or("obstacles", |_| "colliders"),
        )?;
        let custom = settings.custom.as_ref().map(|it| CustomCode::new(it, &self.effect.assets));
        let mut custom = custom.transpose().map_err(|error| error.under("custom"))?;
        if trail_of.is_some() {
            custom = custom.and_then(CustomCode::fragment_only);
        }
        let sub_emitter = settings.emission.on.zip(parent).map(|(on, parent)| {
            SubEmitterLayout::new((settings, lineage), on, (parent_index, parent), self.step_ticks)
        });
        // A trail has no `emission` in the file.
        let locate = |e: EffectError| if trail_of.is_some() { e } else { e.under("emission") };
        let sub_emitter = sub_emitter.transpose().map_err(locate)?;
        let (layout, code) = (sub_emitter.as_ref(), custom.as_ref());

        let needs = needs::of(settings, &children, code)
            | needs::when(layout.is_some_and(|layout| layout.reuses_slots), Features::SLOT_REUSE);
        let steps = needs::for_steps(needs, code).filter(|_| index.is_some());
        let is_at_instance = settings.frame == Frame::Effect && settings.camera_offset == 0.0;
        let is_plain = is_at_instance
            && settings.emission.per_metre == 0.0
            && !needs.has(Features::COMPLEX_BIRTH | Features::LOCAL_SPACE);

        let timing = Timing::new(settings);
        let lingers = root.map_or(settings, |root| &root.settings).emission.linger.is_some();
        let inherited = parent.zip(layout).map(|(parent, layout)| parent.horizon + layout.lasts);
        let wait = inherited.unwrap_or(0) + if lingers { LINGER_LIMIT } else { 0 };
        let lifetimes = Lifetimes::new(&settings.lifetime, wait, self.step_ticks);
        let horizon = inherited.unwrap_or(lifetimes.longest);
        let (earliest, descendants) = layout.map_or((0, 1), |it| (it.earliest, it.descendants));
        let held = horizon - earliest + 2 * i64::from(self.step_ticks);
        let root_particles = root.map_or(&timing, |root| &root.timing).peak(held);

        let size_source = parent.filter(|_| settings.inherit.size);
        let parent_size = size_source.map_or(1.0, |parent| largest_size(&parent.settings));
        let size_radius = largest_size(settings) * settings.collision.self_collision_share();
        let hits_depth = settings.colliders.iter().any(|it| matches!(it, Collider::DepthBuffer(_)));
        let name = index.map(|index| settings.name_at(index)).unwrap_or_default();
        Ok(EmitterProgram {
            style: Style::new(settings, trail_of, code, &sheets_in(&assets)),
            corners: assets.iter().map(|(_, asset)| asset.model.corners).max().unwrap_or(0),
            reads_depth: hits_depth || parent.is_some_and(|parent| parent.reads_depth),
            largest_radius: (settings.collision.radius.peak() + size_radius) * parent_size,
            is_plain,
            has_step_jobs: steps.is_some() || settings.report != Default::default(),
            linger: settings.emission.linger,
            key: name_key(&name),
            name: name.into(),
            index,
            settings: settings.clone(),
            assets,
            needs,
            births: needs::for_births(settings, needs, parent.map(|parent| parent.needs), code),
            steps,
            steady: Steady::sum(&settings.forces),
            strength: Spline::new(&settings.strength.over_emitter),
            parent_unit: parent.map_or(lifetimes.unit, |parent| parent.lifetimes.unit),
            horizon,
            expected_slots: root_particles.saturating_mul(descendants),
            has_twin: code.is_some_and(CustomCode::has_twin)
                || parent.is_some_and(|parent| parent.has_twin),
            custom,
            timing,
            lifetimes,
            sub_emitter,
        })
    }
}

fn largest_size(emitter: &Emitter) -> f64 {
    emitter.size.peak() + emitter.growth.peak().max(0.0) * emitter.lifetime.peak()
}
