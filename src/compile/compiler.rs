//! Compiles an effect's settings to its program.

use std::sync::Arc;

use super::assets::{Reader, Source};
use super::{
    AssetCache, CustomCode, EmitterProgram, LINGER_LIMIT, Lifetimes, Program, Reach, Spline,
    Steady, Style, SubEmitterLayout, Timing, VACANCY_LIMIT, expressions, name_key, needs,
    sub_emitter,
};
use crate::effect::limits::MAX_ASSET_BYTES;
use crate::effect::{Collider, Effect, EffectError, Emitter, Frame, Problem};
use crate::shared::*;

impl Program {
    /// `effect` has been checked, and has no tiers.
    pub fn new(effect: &Effect, step_ticks: u32, cache: &AssetCache) -> Result<Self, EffectError> {
        let (files, room) = (&effect.assets, MAX_ASSET_BYTES);
        let reader = Reader { files, cache, read: Vec::new(), room, warnings: Vec::new() };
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

/// An effect's emitters as they are run, with the ancestors and the code of each. Those of trails come last.
struct Emitters {
    all: Vec<Emitter>,
    ancestors: Vec<Vec<usize>>,
    codes: Vec<Option<CustomCode>>,
}

impl Compiler<'_> {
    fn compile(mut self) -> Result<Program, EffectError> {
        let Effect { obstacles, zones, .. } = self.effect;
        let Emitters { all, ancestors, codes } = &self.emitters()?;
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
        let mut compiled: Vec<Option<EmitterProgram>> = all.iter().map(|_| None).collect();
        for index in parents_first {
            let family = Family {
                ancestors: ancestors[index].iter().flat_map(|&i| compiled[i].as_ref()).collect(),
                parent_index: parent_of(index).map_or(0, |p| enabled.partition_point(|&i| i < p)),
                children: children_of(index).map(|&child| &all[child]).collect(),
                lineage: lineages[index],
            };
            let emitter = self.emitter((&all[index], codes[index].clone()), Some(index), family);
            let locate = |error: EffectError| match self.is_trail(index) {
                true => error.under("trail").at(ancestors[index][0]).under("emitters"),
                false => error.at(index).under("emitters"),
            };
            compiled[index] = Some(emitter.map_err(locate)?);
        }

        let mut emitters: Vec<_> = compiled.into_iter().flatten().collect();
        let is_small = emitters.iter().all(|emitter| emitter.fold > 0);
        for emitter in emitters.iter_mut().filter(|it| is_small && it.sub_emitter.is_none()) {
            // Ribbons, and the order of children, find their particles through whole pages.
            emitter.shares_pages =
                emitter.settings.ribbon.is_none() && emitter.style.role != ROLE_NONE;
        }
        if !(obstacles.is_empty() && zones.is_empty()) {
            let mut scenery = Emitter::default().colliders(obstacles.clone()).zones(zones.clone());
            scenery.emission.count = Some(0.into());
            let code = expressions::resolve(self.effect, &mut scenery, None)?;
            emitters.push(self.emitter((&scenery, code), None, Family::default())?);
        }
        Ok(Program::of(
            emitters.into_iter().map(Arc::new).collect(),
            self.effect,
            self.reader.warnings,
        ))
    }

    fn emitters(&mut self) -> Result<Emitters, EffectError> {
        let mut codes = vec![None; self.effect.emitters.len()];
        let (mut all, mut ancestors) = (
            Vec::from_iter(self.effect.emitters.iter().map(Emitter::strung)),
            self.effect.ancestors()?,
        );
        for (index, emitter) in self.effect.emitters.iter().enumerate() {
            let is_enabled = emitter.enabled && ancestors[index].iter().all(|&i| all[i].enabled);
            if let Some(model) = emitter.mesh.as_ref().filter(|model| model.pieces && is_enabled) {
                let locate =
                    |e: EffectError| e.under("file").under("mesh").at(index).under("emitters");
                let asset = self.reader.get(&Source::of_model(model)).map_err(locate)?;
                all[index] = emitter.in_pieces(&model.file, asset.model.pieces);
            }
            if is_enabled {
                let parent = ancestors[index].first().map(|&parent| &self.effect.emitters[parent]);
                let code = expressions::resolve(self.effect, &mut all[index], parent);
                codes[index] = code.map_err(|error| error.at(index).under("emitters"))?;
            }
            if let Emitter { color, alpha, ribbon: Some(_), .. }
            | Emitter { color, alpha, trail: Some(_), .. } = &mut all[index]
            {
                color.absorb(alpha);
            }
            // A trail's material goes by the particle at its head, and so by that one's results.
            if let Some(trail) = all[index].trail_emitter(&emitter.name_at(index)) {
                all.push(trail);
                codes.push(codes[index].clone().and_then(CustomCode::fragment_only));
                ancestors.push([&[index], &ancestors[index][..]].concat());
            }
        }
        Ok(Emitters { all, ancestors, codes })
    }

    /// When surveys arrive differs from run to run, so they are heeded only where the number of slots
    /// makes no difference to the particles or their picture.
    fn frees_early(&self, emitter: &Emitter, timing: &Timing, needs: Variant) -> bool {
        let mut colliders = self.effect.emitters.iter().flat_map(|emitter| &emitter.colliders);
        let is_killed =
            emitter.can_kill() && needs.has(Attributes::HISTORY) && timing.max_count.is_none();
        let is_root_unsure = emitter.emission.on.is_none() && (is_killed || timing.counts_living);
        (is_root_unsure || needs.has(Features::COUNTED_BIRTHS))
            && emitter.ribbon.is_none()
            && !colliders.any(|collider| matches!(collider, Collider::Particles(_)))
    }

    fn is_trail(&self, index: usize) -> bool {
        index >= self.effect.emitters.len()
    }

    fn emitter(
        &mut self,
        (settings, custom): (&Emitter, Option<CustomCode>),
        index: Option<usize>,
        Family { ancestors, parent_index, children, lineage }: Family,
    ) -> Result<EmitterProgram, EffectError> {
        let (parent, root) = (ancestors.first().copied(), ancestors.last());
        let trail_of = index.filter(|&index| self.is_trail(index)).map(|_| &ancestors[0].settings);
        let (assets, sheets) = self.reader.assets_of(
            settings,
            trail_of,
            index.map_or("obstacles", |_| "colliders"),
        )?;
        let sub_emitter = settings.emission.on.zip(parent).map(|(on, parent)| {
            SubEmitterLayout::new((settings, lineage), on, (parent_index, parent), self.step_ticks)
        });
        // A trail has no `emission` in the file.
        let locate = |e: EffectError| if trail_of.is_some() { e } else { e.under("emission") };
        let sub_emitter = sub_emitter.transpose().map_err(locate)?;
        let (layout, code) = (sub_emitter.as_ref(), custom.as_ref());

        let timing = Timing::new(settings);
        let is_counted = timing.waits_on_gpu() || layout.is_some_and(|layout| layout.is_counted);
        let has_id = is_counted || parent.is_some_and(|parent| parent.has(Attributes::ID));
        let needs = needs::of(settings, &children, code)
            | needs::when(is_counted, Features::COUNTED_BIRTHS)
            | needs::when(timing.waits_on_gpu(), Features::COMPLEX_BIRTH)
            | needs::when(has_id, Attributes::ID)
            | needs::when(layout.is_some_and(|layout| layout.reuses_slots), Features::SLOT_REUSE);
        let steps = needs::for_steps(needs, code).filter(|_| index.is_some());
        let is_at_instance = settings.frame == Frame::Effect && settings.camera_offset == 0.0;
        let is_plain = is_at_instance
            && settings.emission.per_metre == 0.0
            && !needs.has(Features::COMPLEX_BIRTH | Features::LOCAL_SPACE);

        let lingers = root.map_or(settings, |root| &root.settings).emission.linger.is_some();
        let inherited = parent.zip(layout).map(|(parent, layout)| parent.horizon + layout.lasts);
        let wait = inherited.unwrap_or(0)
            + if lingers { LINGER_LIMIT } else { 0 }
            + if has_id { VACANCY_LIMIT } else { 0 };
        let lifetimes = Lifetimes::new(&settings.lifetime, wait, self.step_ticks);
        let horizon = inherited.unwrap_or(lifetimes.longest);
        let (earliest, descendants) = layout.map_or((0, 1), |it| (it.earliest, it.descendants));
        // A trail ends with its particle.
        let held = parent.filter(|_| trail_of.is_some()).map_or(horizon, |head| head.horizon)
            - earliest
            - root.map_or(&lifetimes, |root| &root.lifetimes).slack
            + 2 * i64::from(self.step_ticks);
        let root_particles =
            root.map_or(&timing, |root| &root.timing).peak(held.max(self.step_ticks.into()));

        let expected_slots = root_particles.saturating_mul(descendants);
        let frees_early = self.frees_early(settings, &timing, needs);
        let reach =
            Reach::new(settings, parent.map_or(Reach::default(), |it| it.reach), &assets, code);
        let size_source = parent.filter(|_| settings.inherit.size);
        let parent_size = size_source.map_or(1.0, |parent| largest_size(&parent.settings));
        let size_radius = largest_size(settings) * settings.collision.self_collision_share();
        let largest_radius = (settings.collision.radius.peak() + size_radius) * parent_size;
        if needs.has(Features::SELF_COLLISION)
            && needs.has(Features::EXPRESSIONS)
            && largest_radius > 1e3
        {
            let cause = "particles that collide with each other need a bound on their radius: write `min(…, 1)` around its expression";
            return Err(EffectError::new(Problem::Conflict, cause).under("collision"));
        }
        let hits_depth = settings.colliders.iter().any(|it| matches!(it, Collider::DepthBuffer(_)));
        let name = index.map(|index| settings.name_at(index)).unwrap_or_default();
        let model = assets
            .iter()
            .map(|(_, asset)| asset.model)
            .find(|model| model.corners > 0)
            .unwrap_or_default();
        let mut style = Style::new(settings, trail_of, code, &sheets, model);
        style.can_fade |= needs.has(Attributes::TINT);
        if code.is_some_and(|code| code.has_vertex) && settings.mesh.is_none() && trail_of.is_none()
        {
            let cause = "only a `mesh` has vertices for `vertex` to move";
            return Err(EffectError::new(Problem::Conflict, cause).under("custom"));
        }
        if settings.ribbon.is_some() && parent.is_some_and(|parent| parent.has(Features::BEAM)) {
            style.material.flags |= MaterialFlags::BEAM;
        }
        Ok(EmitterProgram {
            style,
            sheets,
            corners: model.corners,
            extent: reach.scaled_by(trail_of.and(parent)).extent(
                settings,
                &assets,
                style.has(MaterialFlags::DISPLACEMENT),
            ),
            reach,
            reads_depth: hits_depth || parent.is_some_and(|parent| parent.reads_depth),
            largest_radius,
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
            expected_slots,
            lineage: root.map_or(lineage, |root| root.lineage),
            aftermath: if children.is_empty() { 0 } else { (lineage - lifetimes.longest).max(0) },
            frees_early,
            is_elastic: frees_early || parent.is_some_and(|parent| parent.is_elastic),
            fold: match expected_slots {
                1..=32 if !has_id => PAGE_SIZE.ilog2() - expected_slots.next_power_of_two().ilog2(),
                _ => 0,
            },
            shares_pages: false,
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
