//! Particles as people want to see them: whole, in the world, at the time shown.

use std::collections::BTreeMap;

use crate::ParticleId;
use crate::compile::to_seconds;
use crate::effect::Datum;
use crate::reference::view::present::{Slot, Stage};
use crate::scene::World;
use crate::scene::reports::Owner;
use crate::shared::*;

/// One live particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Its identity, which is the same on every back end and in every run.
    pub id: ParticleId,
    /// Its position in world space.
    pub position: [f32; 3],
    /// Its velocity in world space.
    pub velocity: [f32; 3],
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it dies.
    pub lifetime: f32,
    /// Its width now.
    pub size: f32,
    /// Its colour now, as linear RGBA.
    pub color: [f32; 4],
    /// Its rotation, as a quaternion with the scalar last. It is the identity unless the emitter
    /// has an `orientation`, or something else that needs one. A mirrored instance also reverses
    /// the particle's own Z.
    pub orientation: [f32; 4],
    /// Its attributes by name, as they are at the end of the step that is shown.
    pub attributes: BTreeMap<String, Datum>,
    /// How far its mesh reaches from its position, if it is drawn as one.
    pub(super) mesh_radius: Option<f32>,
}

impl ParticleId {
    pub(crate) fn of(stage: &Stage, owners: &[Owner], slot: Slot) -> Self {
        let emitter = &stage.job(slot).emitter;
        owners[slot.job].id_of(emitter, emitter.name_of(&stage.particle(slot), slot.offset))
    }
}

pub(super) fn list(
    stage: &Stage,
    world: &World,
    inspect: impl Fn(Slot) -> Option<Inspection>,
) -> Vec<Particle> {
    let (owners, attributes) = (world.owners(stage.list), world.attributes(stage.list));
    let describe = |slot: Slot| {
        let (shown, owner) = (inspect(slot)?, &owners[slot.job]);
        let seconds = |units: u32| to_seconds(i64::from(units) * i64::from(owner.age_unit)) as f32;
        let (render, particle) = (&stage.params(slot).render, stage.particle(slot));
        let words =
            [particle.authored_0, particle.authored_1, particle.authored_2, glam::Vec4::ZERO];
        let numbers: [f32; 16] = bytemuck::cast(words);
        let value = |kind, slot: u32| {
            Datum::of(
                kind,
                [0, 1, 2, 3]
                    .map(|index| numbers[(slot - FIRST_ATTRIBUTE_SLOT + index) as usize].into()),
            )
        };
        Some(Particle {
            id: ParticleId::of(stage, &owners, slot),
            position: owner.point(shown.position),
            velocity: owner.up.outward(shown.velocity.into()),
            age: seconds(shown.age),
            lifetime: seconds(particle.lifetime),
            attributes: attributes[slot.job]
                .iter()
                .map(|(name, kind, slot)| (name.clone(), value(*kind, *slot)))
                .collect(),
            size: shown.size,
            color: shown.color.into(),
            orientation: glam::Vec3::from(owner.up.outward(shown.orientation.truncate().into()))
                .extend(shown.orientation.w)
                .into(),
            mesh_radius: (render.pieces > 0).then_some(shown.size * render.thickness),
        })
    };
    let mut particles: Vec<_> = stage.slots().filter_map(describe).collect();
    particles.sort_by(|a, b| a.id.cmp(&b.id));
    particles
}
