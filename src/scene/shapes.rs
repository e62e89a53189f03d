//! Shapes that the host moves or animates.

use std::sync::Arc;

use super::control::pose_of;
use super::library::distinct;
use super::motion::HostShape;
use super::{Backend, Scene, Track, Up};
use crate::compile::sites_of;
use crate::effect::Shape;
use crate::geometry::Mesh;
use crate::shared::*;
use crate::{Error, InstanceId, Matrix};

/// Limits the sites of all the host's meshes, since they are uploaded with the steps.
const MAX_SITES: usize = 1 << 19;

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
        let pose = pose_of(transform.into(), self.world.up)?;
        let instance = self.world.instance_to_unsettle(id)?;
        let program = instance.program.emitter(emitter)?.clone();
        if !program.settings.shape_transform.movable {
            let cause = format!("`{emitter}` doesn't have `movable` in its `shape_transform`");
            return Err(Error::argument("emitter", cause));
        }
        let shape = instance.motion.shape_mut(&program.name);
        shape.track.get_or_insert(Track::new(pose)).latest = pose;
        Ok(())
    }

    /// Gives an emitter whose shape is a mesh another one, in this instance alone. Call it each
    /// frame for a mesh that animates: it takes time in proportion to the mesh.
    pub fn set_mesh(&mut self, id: InstanceId, emitter: &str, mesh: &Mesh) -> Result<(), Error> {
        let program = self.world.instance(id)?.program.emitter(emitter)?.clone();
        let Shape::MeshShape(shape) = &program.settings.shape else {
            let cause = format!("the shape of `{emitter}` is not a mesh");
            return Err(Error::argument("emitter", cause));
        };
        if shape.deforms {
            return Err(Error::argument(
                "emitter",
                format!("the mesh of `{emitter}` deforms, and takes only vertices"),
            ));
        }
        let up = self.world.up;
        let turned = (up != Up::Y).then(|| mesh.turned(|point| up.inward(point)));
        let (sites, count) = sites_of(turned.as_ref().unwrap_or(mesh), shape)?;
        let kept = self.world.running.instances.iter().flat_map(|instance| {
            let is_kept = move |it: &&HostShape| instance.id != id || *it.emitter != *emitter;
            // A burst that is waiting for its step keeps the meshes that it was given with.
            let of_bursts = instance.bursts.iter().flat_map(|burst| &burst.shapes);
            instance.motion.shapes().iter().filter(is_kept).chain(of_bursts)
        });
        let kept = distinct(kept.flat_map(|shape| &shape.sites).map(|(sites, ..)| sites));
        let words = kept.iter().map(|sites| sites.len()).sum::<usize>() + sites.len();
        if words / word_count::<Site>() as usize > MAX_SITES {
            return Err(Error::Limit(format!(
                "the meshes set in a scene may have {MAX_SITES} vertices, edges or triangles in all"
            )));
        }
        self.world.instance_to_unsettle(id)?.motion.shape_mut(&program.name).sites =
            Some((Arc::new(sites), count, program.mesh_features()));
        Ok(())
    }
}
