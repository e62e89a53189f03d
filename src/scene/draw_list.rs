//! The streams that are to be shown, in the order that settles equal depths: by instance, then by
//! emitter, then by birth.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::InstanceId;
use super::instance::Instance;
use super::lens::Camera;
use super::world::World;
use crate::effect::Blend;
use crate::program::records::{DrawJob, PageEntry};

#[derive(Clone, Default)]
pub(crate) struct DrawList {
    pub entries: Vec<PageEntry>,
    pub jobs: Vec<DrawJob>,
    /// Slots in use, by how their sprites blend.
    pub alpha: u32,
    pub additive: u32,
    pub multiply: u32,
}

/// Whose particles a job of a list holds.
pub(crate) struct Source {
    pub instance: InstanceId,
    pub emitter: Arc<str>,
    /// The serial number at the job's offset 0.
    pub first_serial: u64,
    pub anchor: DVec3,
    pub age_unit: u32,
}

impl DrawList {
    /// Addition alone gives the same picture in any order, and so does multiplication alone.
    pub fn needs_order(&self) -> bool {
        self.alpha > 0 || (self.additive > 0 && self.multiply > 0)
    }

    fn add(&mut self, instance: &Instance, owner: usize, origin: Vec3) {
        for stream in instance.streams.iter().filter(|stream| !stream.ring.is_empty()) {
            let slots = stream.ring.list(self.jobs.len() as u32, &mut self.entries);
            *match stream.program.settings.material.blend {
                Blend::Alpha => &mut self.alpha,
                Blend::Additive => &mut self.additive,
                Blend::Multiply => &mut self.multiply,
            } += slots.end - slots.begin;

            let [size, largest] = stream.born_with.size.map(|size| size * instance.controls.size);
            self.jobs.push(DrawJob {
                slots,
                tint: instance.controls.tint.into(),
                origin,
                emitter: stream.row,
                key: stream.key,
                clock: stream.clock_at(instance.stepped_to),
                lag: stream.born_with.units(instance.stepped_to - instance.clock) as u32,
                coast: stream.coasting.unwrap_or_default().0,
                is_coasting: stream.coasting.is_some().into(),
                size,
                size_span: largest - size,
                owner: owner as u32,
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
        (list.alpha, list.additive, list.multiply) = (0, 0, 0);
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
    pub fn sources(&self, camera: Option<&Camera>) -> Vec<Source> {
        let mut sources = Vec::new();
        let instances = self.running.instances.iter();
        for instance in
            instances.filter(|instance| camera.is_none_or(|camera| shows(camera, instance)))
        {
            let streams = instance.streams.iter().filter(|stream| !stream.ring.is_empty());
            sources.extend(streams.map(|stream| Source {
                instance: instance.id,
                emitter: stream.program.name.clone(),
                first_serial: stream.ring.base(),
                anchor: instance.motion.anchor,
                age_unit: stream.born_with.age_unit,
            }));
        }
        sources
    }
}
