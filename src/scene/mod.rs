//! Instances, clocks and pages: what is to happen in each step.
//!
//! The host decides in integers who is born when and in which slot, and writes that down as a
//! plan. A back end does the work for each particle, and never answers back.

mod camera;
pub(crate) mod census;
mod control;
mod draw_list;
mod effects;
pub(crate) mod environment;
mod events;
mod instance;
pub(crate) mod lens;
mod library;
mod motion;
pub(crate) mod notes;
mod options;
pub(crate) mod plan;
mod pool;
mod pose;
pub(crate) mod reports;
mod ring;
mod schedule;
mod shapes;
mod snapshot;
mod stream;
#[cfg(test)]
mod tests;
mod track;
mod viewing;
mod world;

use std::mem::replace;
use std::sync::Arc;

use glam::{DVec3, Vec3};

pub use census::{Census, Population};
pub(crate) use draw_list::{DrawList, Group};
pub use events::{Event, EventKind, Status};
pub use options::{Controls, Options, Spawn};
pub use reports::{ParticleEvent, ParticleEventKind, ParticleEvents, ParticleId};
pub use snapshot::Snapshot;
pub(crate) use world::World;

use crate::error::{Error, check_range};
use crate::program::{EmitterProgram, Variant};

/// Bounds the memory of steps that are planned but not yet done.
const MOST_PLAN_BYTES: usize = 1 << 30;

/// Effects, their playing instances, and all their particles.
///
/// A `Scene<Gpu>` is made by [`on_gpu`](Scene::on_gpu) and a `Scene<Cpu>` by
/// [`on_cpu`](Scene::on_cpu). A function that takes `&mut Scene` accepts both, so one script of
/// commands runs on either.
pub struct Scene<B: ?Sized = dyn Backend> {
    pub(crate) world: World,
    pub(crate) backend: B,
}

/// What runs a [`Scene`]: [`Gpu`](crate::Gpu) or [`Cpu`](crate::Cpu). It can't be implemented
/// outside this crate.
#[allow(private_bounds, reason = "the private bound is what seals it")]
pub trait Backend: Engine + Send + Sync {}

pub(crate) trait Engine {
    fn check_tables(&self, _sizes: TableSizes) -> Result<(), Error> {
        Ok(())
    }

    /// Makes the kernels that an emitter needs, with this variant for its steps.
    fn get_ready_for(
        &mut self,
        _emitter: &EmitterProgram,
        _steps: Option<Variant>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Makes the pipelines that any view of these emitters can need. They are all that the scene has.
    fn get_ready_to_draw(&mut self, _emitters: &[Arc<EmitterProgram>]) -> Result<(), Error> {
        Ok(())
    }

    fn runs_wgsl(&self) -> bool {
        true
    }

    /// Lets a back end that needs no encoder do the planned work now.
    fn absorb(&mut self, _plan: &mut plan::Plan) {}
}

/// Rows in each of a scene's tables, at most.
pub(crate) struct TableSizes {
    pub emitters: usize,
    pub words: usize,
    pub cells: usize,
}

/// An effect that a scene has loaded. That scene never gives it out again.
///
/// It means nothing to another scene, which may take it for one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(u64);

/// An instance in a scene. That scene never gives it out again, so a stale one can't touch another
/// instance.
///
/// It means nothing to another scene, which may take it for one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) u64);

impl<B: Backend + ?Sized> Scene<B> {
    /// Passes on a frame's time, up to [`Options::max_frame_time`], and plans the steps now due.
    ///
    /// On the GPU they are done by the next [`prepare`](Scene::prepare), and any number of updates
    /// may come before it, until their plan takes 1 GiB. Instances that are still behind when one
    /// update has planned 128 MiB lose the rest of its time.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<(), Error> {
        let seconds = seconds.into();
        check_range("frame time", [seconds], 0.0..=f64::INFINITY)?;
        if self.world.plan.bytes() > MOST_PLAN_BYTES {
            return Err(Error::Limit("over 1 GiB of steps are waiting for `prepare`".into()));
        }
        self.world.update(seconds);
        self.backend.absorb(&mut self.world.plan);
        Ok(())
    }

    /// What happened in the last update, and through the commands before it.
    pub fn events(&self) -> &[Event] {
        &self.world.events[0]
    }

    /// Sets the acceleration that [`Gravity`](crate::effect::Gravity) forces scale. It starts as
    /// `[0, -9.81, 0]`.
    pub fn set_gravity(&mut self, acceleration: [f32; 3]) -> Result<(), Error> {
        check_range("gravity", acceleration, -1e6..=1e6)?;
        if replace(&mut self.world.running.gravity, acceleration.into()) != acceleration.into() {
            self.world.wake_all();
        }
        Ok(())
    }

    /// Sets the air's velocity, which [`Drag`](crate::effect::Drag) forces scale. It starts as zero.
    pub fn set_wind(&mut self, velocity: [f32; 3]) -> Result<(), Error> {
        check_range("wind", velocity, -1e6..=1e6)?;
        if replace(&mut self.world.running.wind, velocity.into()) != velocity.into() {
            self.world.wake_all();
        }
        Ok(())
    }

    /// Makes the point `new_origin` the origin of the world, for all instances and particles. It
    /// costs no work on the GPU and no precision.
    pub fn shift_origin(&mut self, new_origin: [f64; 3]) -> Result<(), Error> {
        check_range("origin", new_origin, -1e12..=1e12)?;
        let offset = -DVec3::from(new_origin);
        self.world.running.camera.shift(offset);
        for instance in &mut self.world.running.instances {
            instance.motion.shift(offset);
            instance.bursts.iter_mut().for_each(|burst| burst.pose.origin += offset);
            instance.streams.iter_mut().for_each(|stream| stream.shift(offset));
            let target = Vec3::from(instance.controls.target).as_dvec3() + offset;
            instance.controls.target = target.as_vec3().into();
        }
        Ok(())
    }
}

impl<B: ?Sized> std::fmt::Debug for Scene<B> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("effects", &self.world.library.effects().len())
            .field("instances", &self.world.running.instances.len())
            .field("pages_in_use", &self.world.running.pool.used())
            .finish_non_exhaustive()
    }
}
