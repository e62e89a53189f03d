//! Shapes that the host moves or animates.

use std::sync::Arc;

use super::control::pose_of;
use super::instance::Instance;
use super::track::Track;
use super::{Backend, InstanceId, Scene};
use crate::effect::Shape;
use crate::geometry::Mesh;
use crate::program::{EmitterProgram, part_of};
use crate::{Error, Matrix};

/// Of all the meshes that the host has set, since they are uploaded with the steps.
const MOST_SITES: usize = 1 << 19;

fn emitter_named(instance: &Instance, name: &str) -> Result<Arc<EmitterProgram>, Error> {
    let mut emitters =
        instance.current().map(|stream| &stream.program).filter(|e| e.index.is_some());
    let missing =
        || Error::argument("emitter", format!("the effect has no enabled emitter `{name}`"));
    emitters.find(|emitter| *emitter.name == *name).cloned().ok_or_else(missing)
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Says where an emitter's shape will be at the end of the next update, in the world. From then
    /// on `transform` takes the instance's place for the shape alone.
    ///
    /// The shape must be [`movable`](crate::effect::ShapeTransform#structfield.movable).
    pub fn move_shape(
        &mut self,
        id: InstanceId,
        emitter: &str,
        transform: impl Into<Matrix>,
    ) -> Result<(), Error> {
        let pose = pose_of(transform.into())?;
        let instance = self.world.awake(id)?;
        let program = emitter_named(instance, emitter)?;
        if !program.settings.shape_transform.movable {
            let cause = format!("`{emitter}` doesn't have `movable` in its `shape_transform`");
            return Err(Error::argument("emitter", cause));
        }
        instance.motion.shape_mut(&program.name).track.get_or_insert(Track::new(pose)).latest =
            pose;
        Ok(())
    }

    /// Gives an emitter whose shape is a mesh another one, in this instance alone. Call it each
    /// frame for a mesh that animates: it takes time in proportion to the mesh.
    pub fn set_mesh(&mut self, id: InstanceId, emitter: &str, mesh: &Mesh) -> Result<(), Error> {
        let program = emitter_named(&self.world.running.instances[self.world.find(id)?], emitter)?;
        let Shape::MeshShape(shape) = &program.settings.shape else {
            return Err(Error::argument(
                "emitter",
                format!("the shape of `{emitter}` is not a mesh"),
            ));
        };
        let sites = mesh.sites(part_of(shape.on))?;
        let others = self.world.running.instances.iter().flat_map(|instance| {
            let is_other = move |name: &&Arc<str>| instance.id != id || ***name != *emitter;
            let names = instance.current().map(|stream| &stream.program.name).filter(is_other);
            names.filter_map(|name| Some(instance.motion.shape(name)?.sites.as_ref()?.len()))
        });
        if (others.sum::<usize>() + sites.len()) / 4 > MOST_SITES {
            return Err(Error::Limit(format!(
                "the meshes set in a scene may have {MOST_SITES} vertices, edges or triangles in all"
            )));
        }
        self.world.awake(id)?.motion.shape_mut(&program.name).sites = Some(Arc::new(sites));
        Ok(())
    }
}
