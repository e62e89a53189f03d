//! An emitter's particles, for the host's own shaders.

use glam::Vec3;

use super::{DrawList, Pose, Work, World};
use crate::{Error, InstanceId};

pub(crate) struct ExportRequest {
    pub list: DrawList,
    pub buffer: wgpu::Buffer,
}

impl World {
    pub fn export(
        &mut self,
        id: InstanceId,
        name: &str,
        buffer: &wgpu::Buffer,
    ) -> Result<(), Error> {
        self.instance(id)?.program.emitter(name)?;
        self.wake_where(|instance| instance.id == id);
        let (instance, mut list) = (self.instance(id)?, DrawList::default());
        for (index, emitter) in instance.emitters.iter().enumerate() {
            if *emitter.program.name == *name && !emitter.ring.is_empty() {
                list.add((0, instance), index, emitter.ring.stored(), Vec3::ZERO);
            }
        }
        let to_host =
            Pose { linear: self.up.to_host(), origin: self.up.to_host() * instance.motion.anchor };
        list.jobs.iter_mut().for_each(|job| job.pose = to_host.place(glam::DVec3::ZERO));
        self.plan.push(Work::Export(Box::new(ExportRequest { list, buffer: buffer.clone() })));
        Ok(())
    }
}
