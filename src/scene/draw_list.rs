//! The streams that are to be shown, in the order that settles equal depths: by instance, then by
//! emitter, then by birth.

use glam::Vec3;

use super::camera::Depth;
use super::instance::Instance;
use super::lens::Camera;
use super::reports::Owner;
use super::stream::Stream;
use super::world::World;
use crate::effect::Blend;
use crate::program::features::SHOWN;
use crate::program::records::{self, DrawJob, PageEntry};

#[derive(Clone, Default)]
pub(crate) struct DrawList {
    pub entries: Vec<PageEntry>,
    pub jobs: Vec<DrawJob>,
    /// Slots in use, by how their sprites blend.
    pub alpha: u32,
    pub additive: u32,
    pub multiply: u32,
    /// Of all its streams.
    features: u32,
}

impl DrawList {
    /// Addition alone gives the same picture in any order, and so does multiplication alone.
    pub fn needs_order(&self) -> bool {
        self.alpha > 0 || (self.additive > 0 && self.multiply > 0)
    }

    /// Whether it takes the kernels that have all the features.
    pub fn is_elaborate(&self) -> bool {
        self.features & SHOWN != 0
    }

    fn add(&mut self, instance: &Instance, owner: usize, origin: Vec3) {
        for stream in instance.streams.iter().filter(|stream| !stream.ring.is_empty()) {
            let slots =
                stream.ring.list(stream.ring.stored(), self.jobs.len() as u32, &mut self.entries);
            *match stream.program.settings.material.blend {
                Blend::Alpha => &mut self.alpha,
                Blend::Additive => &mut self.additive,
                Blend::Multiply => &mut self.multiply,
            } += slots.end - slots.begin;

            let frame = || instance.motion.frame_of(&stream.program, |track| track.shown());
            let record = stream.record(instance.stepped_to, &instance.controls, frame);
            let carry = stream.shown_carry(&instance.motion);
            self.features |= record.features;
            self.jobs.push(DrawJob {
                stream: records::Stream { slots, ..record },
                tint: instance.controls.tint.into(),
                origin,
                lag: stream.born_with.units(instance.stepped_to - instance.clock) as u32,
                carry: carry.unwrap_or_default().0,
                turn: carry.unwrap_or_default().1,
                owner: owner as u32,
                is_carried: carry.is_some().into(),
                ..DrawJob::default()
            });
        }
    }
}

fn shows(camera: &Camera, instance: &Instance) -> bool {
    !instance.controls.hidden && instance.controls.layers & camera.layers != 0
}

impl World {
    /// Fills `list` with what a camera may see.
    pub fn list_for(&self, camera: &Camera, list: &mut DrawList) {
        list.entries.clear();
        list.jobs.clear();
        (list.alpha, list.additive, list.multiply, list.features) = (0, 0, 0, 0);
        for (owner, instance) in self.running.instances.iter().enumerate() {
            if shows(camera, instance) {
                list.add(
                    instance,
                    owner,
                    camera.to_view.transform_point3(instance.motion.anchor).as_vec3(),
                );
            }
        }
    }

    pub fn list_all(&self) -> DrawList {
        let mut list = DrawList::default();
        for (owner, instance) in self.running.instances.iter().enumerate() {
            list.add(instance, owner, Vec3::ZERO);
        }
        list
    }

    /// One for each job of a camera's list, or of [`list_all`](Self::list_all).
    pub fn owners(&self, camera: Option<&Camera>) -> Vec<Owner> {
        let owner = |(instance, stream): (&Instance, &Stream)| {
            stream.owner(instance.id, instance.motion.anchor, &stream.ring.stored())
        };
        self.listed(camera).map(owner).collect()
    }

    /// For each job of [`list_all`](Self::list_all), whether the reference can't know its particles.
    pub fn without_twin(&self) -> Vec<bool> {
        let is_texture = matches!(self.running.camera.depth, Some(Depth::Texture(_)));
        let lacks = |(_, stream): (_, &Stream)| {
            stream.program.lacks_twin || (is_texture && stream.program.reads_depth)
        };
        self.listed(None).map(lacks).collect()
    }

    fn listed(&self, camera: Option<&Camera>) -> impl Iterator<Item = (&Instance, &Stream)> {
        let instances = self.running.instances.iter();
        let shown =
            instances.filter(move |instance| camera.is_none_or(|camera| shows(camera, instance)));
        shown.flat_map(|instance| {
            let streams = instance.streams.iter().filter(|stream| !stream.ring.is_empty());
            streams.map(move |stream| (instance, stream))
        })
    }
}
