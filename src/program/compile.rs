//! From an effect's settings to its program.

use std::sync::Arc;

use super::assets::{Reader, Source};
use super::features::{self, FEATURE_ELABORATE, FEATURE_LOCAL, FEATURE_REUSED};
use super::{
    Asset, Brood, CustomCode, EmitterProgram, LINGER_LIMIT, Lifetimes, Program, Spline, Steady,
    Style, Timing, Variant, brood, name_key, to_ticks,
};
use crate::effect::limits::MAX_ASSET_BYTES;
use crate::effect::setting::Setting;
use crate::effect::{Collider, Collision, Effect, EffectError, Emitter, Frame};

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

impl Compiler<'_> {
    fn compile(mut self) -> Result<Program, EffectError> {
        let Effect { obstacles, zones, speed, .. } = self.effect;
        let (all, ancestors) = &self.with_trails_and_pieces()?;
        let is_enabled =
            |&index: &usize| ancestors[index].iter().chain([&index]).all(|&i| all[i].enabled);
        let enabled: Vec<_> = (0..all.len()).filter(is_enabled).collect();

        let mut parents_first = enabled.clone();
        parents_first.sort_by_key(|&index| ancestors[index].len());
        let children_of = |index| {
            let ancestors = &ancestors;
            enabled.iter().filter(move |&&child| ancestors[child].first() == Some(&index))
        };
        let mut lineages = vec![0; all.len()];
        for &index in parents_first.iter().rev() {
            let children = children_of(index).map(|&child| (&all[child], lineages[child]));
            lineages[index] = brood::lineage_ticks(&all[index], children, self.step_ticks);
        }
        let mut compiled: Vec<Option<Arc<EmitterProgram>>> = vec![None; all.len()];
        for index in parents_first {
            let line =
                ancestors[index].iter().filter_map(|&ancestor| compiled[ancestor].as_deref());
            let line: Vec<_> = line.collect();
            let parent = ancestors[index].first().map_or(0, |p| enabled.partition_point(|i| i < p));
            let children: Vec<_> = children_of(index).map(|&child| &all[child]).collect();
            let emitter = self.emitter(
                &all[index],
                Some(index),
                (parent, &line),
                (&children, lineages[index]),
            );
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
            emitters.push(Arc::new(self.emitter(&scenery, None, (0, &[]), (&[], 0))?));
        }
        Ok(Program { emitters, speed: *speed, warnings: self.reader.warnings })
    }

    /// The emitters as they are run, and the ancestors of each. Trails come after all the others.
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

    /// `line` is its ancestors from the parent up, and `parent` the first one's place in the program.
    fn emitter(
        &mut self,
        settings: &Emitter,
        index: Option<usize>,
        (parent, line): (usize, &[&EmitterProgram]),
        (children, lineage): (&[&Emitter], i64),
    ) -> Result<EmitterProgram, EffectError> {
        let assets = self.reader.assets_of(settings, index.map_or("obstacles", |_| "colliders"))?;
        let custom =
            settings.custom.as_ref().map(|custom| CustomCode::new(custom, &self.effect.assets));
        let custom = custom.transpose().map_err(|error| error.under("custom"))?;
        let trail_of = index.filter(|&index| self.is_trail(index)).map(|_| &line[0].settings);
        let custom =
            if trail_of.is_some() { custom.and_then(CustomCode::fragment_alone) } else { custom };
        let brood = settings.emission.on.zip(line.first());
        let brood = brood
            .map(|(on, &of)| Brood::new((settings, lineage), on, (parent, of), self.step_ticks));
        // A trail has no `emission` in the file.
        let locate =
            |error: EffectError| if trail_of.is_some() { error } else { error.under("emission") };
        let brood = brood.transpose().map_err(locate)?;

        let reused =
            brood.as_ref().filter(|brood| brood.reuses_slots).map_or(0, |_| FEATURE_REUSED);
        let features = features::of(settings, children.iter().copied(), custom.as_ref()) | reused;
        let timing = Timing::new(settings);
        let lingers =
            line.last().map_or(settings, |first| &first.settings).emission.linger.is_some();
        let inherited =
            line.first().zip(brood.as_ref()).map(|(parent, brood)| parent.horizon + brood.lasts);
        let wait = inherited.unwrap_or(0) + if lingers { LINGER_LIMIT } else { 0 };
        let lifetimes = Lifetimes::new(&settings.lifetime, wait, self.step_ticks);
        let horizon = inherited.unwrap_or(lifetimes.longest);

        let first_timing = line.last().map_or(&timing, |first| &first.timing);
        let (unopened, descendants) =
            brood.as_ref().map_or((0, 1), |b| (b.earliest, b.descendants));
        let held = horizon - unopened + 2 * i64::from(self.step_ticks);
        let name = index.map(|index| settings.name_at(index)).unwrap_or_default();
        let steps = Variant::for_steps(features, custom.as_ref()).filter(|_| index.is_some());
        let is_at_instance = settings.frame == Frame::Effect && settings.camera_offset == 0.0;
        let parent_size = line
            .first()
            .filter(|_| settings.inherit.size)
            .map_or(1.0, |parent| largest_size(&parent.settings));
        let Collision { radius, .. } = &settings.collision;
        let is_plain = is_at_instance
            && settings.emission.per_metre == 0.0
            && features & (FEATURE_ELABORATE | FEATURE_LOCAL) == 0;
        let has_step_jobs = steps.is_some() || settings.report != Default::default();
        Ok(EmitterProgram {
            style: Style::new(settings, trail_of, custom.as_ref()),
            corners: assets.iter().map(|(_, asset)| asset.model.corners).max().unwrap_or(0),
            trail_ticks: trail_of
                .and_then(|head| head.trail.as_ref())
                .map(|trail| to_ticks(trail.length)),
            reads_depth: settings
                .colliders
                .iter()
                .any(|collider| matches!(collider, Collider::DepthBuffer(_)))
                || line.iter().any(|ancestor| ancestor.reads_depth),
            crowd_radius: (radius.peak()
                + largest_size(settings) * settings.collision.crowd_share())
                * parent_size,
            is_plain,
            has_step_jobs,
            can_doze: is_plain
                && !has_step_jobs
                && settings.ribbon.is_none()
                && (brood.is_none() && children.is_empty() && lifetimes.unit == 1)
                && (timing.max_count.is_none() && !lingers && !settings.usage().over_emitter),
            linger: settings.emission.linger,
            key: name_key(&name),
            name: name.into(),
            index,
            settings: settings.clone(),
            assets,
            features,
            births: Variant::for_births(
                settings,
                features,
                line.first().map(|parent| parent.features),
                custom.as_ref(),
            ),
            steps,
            steady: Steady::sum(&settings.forces),
            strength: Spline::new(&settings.strength.over_emitter),
            parent_unit: line.first().map_or(lifetimes.unit, |parent| parent.lifetimes.unit),
            horizon,
            expected_slots: first_timing.peak(held).saturating_mul(descendants),
            lacks_twin: custom.as_ref().is_some_and(CustomCode::lacks_twin)
                || line.iter().any(|ancestor| ancestor.lacks_twin),
            custom,
            timing,
            lifetimes,
            brood,
        })
    }
}

fn largest_size(emitter: &Emitter) -> f64 {
    emitter.size.peak() + emitter.growth.peak().max(0.0) * emitter.lifetime.peak()
}
