//! Instances, clocks and pages: what is to happen in each step.
//!
//! The host decides in integers who is born when and in which slot, and writes that down as a
//! plan. A back end does the work for each particle, and nothing waits for what it finds.

pub(crate) mod camera;
pub(crate) mod census;
mod control;
mod deformation;
pub(crate) mod draw_list;
mod effects;
mod emitter;
mod events;
pub(crate) mod export;
mod grids;
mod host_births;
pub(crate) mod host_data;
mod instance;
mod library;
mod loader;
mod losses;
pub(crate) mod matrix;
mod motion;
mod needs;
mod options;
mod parameters;
pub(crate) mod pass_data;
pub(crate) mod plan;
mod pool;
mod pose;
pub(crate) mod reports;
mod ring;
mod rounds;
mod schedule;
mod shapes;
mod shared_pages;
mod snapshot;
mod supply;
#[cfg(test)]
mod tests;
mod track;
mod up;
mod warnings;
mod world;

use glam::{DVec3, Vec3};

pub use census::{Census, Population};
pub(crate) use draw_list::{DrawList, Group};
pub(crate) use emitter::EmitterInstance;
pub use events::{Event, EventKind, Status};
pub use host_births::Birth;
pub(crate) use instance::Instance;
pub(crate) use loader::PipelineMaker;
pub use loader::{CompiledEffect, Loader};
pub use losses::Losses;
pub use needs::Needs;
pub use options::{Controls, Options, Spawn};
pub use parameters::ParameterKey;
pub(crate) use pose::Pose;
pub use reports::{ParticleEvent, ParticleEventKind, ParticleEvents, ParticleId};
pub(crate) use ring::Serials;
pub use snapshot::Snapshot;
pub use up::Up;
pub(crate) use warnings::ViewInputs;
pub(crate) use world::World;

use self::supply::Supply;
use self::{camera::SceneCamera, plan::Work, reports::ReadbackQueue};
use self::{motion::Motion, pass_data::PassData, plan::Plan, pool::Pool, ring::Ring, track::Track};

use crate::error::{Error, check_range};

/// Bounds the memory of steps that are planned but not yet done.
const MAX_PLAN_BYTES: usize = 1 << 30;

/// Effects, their playing instances, and all their particles.
///
/// A `Scene<Gpu>` is made by [`on_gpu`](Scene::on_gpu) and a `Scene<Cpu>` by
/// [`on_cpu`](Scene::on_cpu). A function that takes `&mut Scene` accepts both, so one script of
/// commands runs on either.
pub struct Scene<B: ?Sized = dyn Backend> {
    /// wgpu 29's types nest almost as deeply as the compiler will follow them to prove `Sync`. It meets this
    /// first, which leaves a host room to wrap the scene in types of its own.
    pub(crate) _shallow: std::marker::PhantomData<wgpu::Device>,
    pub(crate) world: World,
    pub(crate) backend: B,
}

/// What runs a [`Scene`]: [`Gpu`](crate::Gpu) or [`Cpu`](crate::Cpu). It can't be implemented
/// outside this crate.
#[allow(private_bounds, reason = "the private bound is what seals it")]
pub trait Backend: Engine + Send + Sync {}

/// What a scene asks of its back end.
pub(crate) trait Engine {
    fn check_tables(&self, _sizes: TableSizes) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it runs WGSL and reads textures.
    fn is_gpu(&self) -> bool {
        true
    }

    /// Lets a back end that needs no encoder do the planned work now.
    fn absorb(&mut self, _plan: &mut Plan) {}
}

/// Upper bounds on the lengths of the emitter, parameter and grid tables.
pub(crate) struct TableSizes {
    pub emitters: usize,
    pub words: usize,
    pub cells: usize,
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Passes on a frame's time, up to [`Options::max_frame_time`], and plans the steps now due.
    ///
    /// On the GPU they are done by the next [`prepare`](Scene::prepare), and any number of updates
    /// may come before it, until their plan takes 1 GiB. Instances that are still behind when one
    /// update has planned 128 MiB lose the rest of its time, which [`losses`](Self::losses) counts.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<(), Error> {
        let seconds = seconds.into();
        check_range("frame time", [seconds], 0.0..=f64::INFINITY)?;
        if self.world.plan.bytes() > MAX_PLAN_BYTES {
            return Err(Error::Limit("over 1 GiB of steps are waiting for `prepare`".into()));
        }
        self.world.update(seconds);
        self.world.note_camera(self.backend.is_gpu());
        self.backend.absorb(&mut self.world.plan);
        Ok(())
    }

    /// What happened in the last update, and through the commands before it.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// Sets the acceleration that [`Gravity`](crate::effect::Gravity) forces scale. It starts as
    /// 9.81 m/s² downwards.
    pub fn set_gravity(&mut self, acceleration: [f32; 3]) -> Result<(), Error> {
        check_range("gravity", acceleration, -1e6..=1e6)?;
        self.world.running.gravity = self.world.up.inward(acceleration).into();
        self.world.running.note_weather();
        Ok(())
    }

    /// Sets the air's velocity, which [`Drag`](crate::effect::Drag) forces scale. It starts as 0.
    pub fn set_wind(&mut self, velocity: [f32; 3]) -> Result<(), Error> {
        check_range("wind", velocity, -1e6..=1e6)?;
        self.world.running.wind = self.world.up.inward(velocity).into();
        self.world.running.note_weather();
        Ok(())
    }

    /// Makes the point `new_origin` the origin of the world, for all instances and particles. It
    /// costs no work on the GPU and no precision.
    pub fn shift_origin(&mut self, new_origin: [f64; 3]) -> Result<(), Error> {
        check_range("origin", new_origin, -1e12..=1e12)?;
        let offset = -DVec3::from(self.world.up.inward(new_origin));
        self.world.running.camera.shift(offset);
        for instance in &mut self.world.running.instances {
            instance.motion.shift(offset);
            instance.bursts.iter_mut().for_each(|burst| burst.shift(offset));
            instance.emitters.iter_mut().for_each(|emitter| emitter.shift(offset));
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
