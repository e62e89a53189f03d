//! The host's commands to instances. Each takes effect with the instance's next step.

use glam::{Mat4, Vec4};

use super::instance::{Instance, Ownership, State};
use super::world::{World, check_sources};
use super::{Backend, Controls, MAX_PLAN_BYTES, Motion, Pose, Scene, Spawn, Status, Up};
use crate::compile::{to_seconds, to_ticks};
use crate::effect::limits::MAX_SECONDS;
use crate::error::{Error, check_range};
use crate::shared::*;
use crate::{EffectId, InstanceId, Matrix};

/// Limits the jobs of one round, whose table must fit a binding.
const MAX_INSTANCES: usize = 100_000;
/// Limits the iterations in which a seek skips ahead, to about a second of the host's time.
const MAX_SKIP_ITERATIONS: i64 = 50_000_000;

impl<B: Backend + ?Sized> Scene<B> {
    /// Makes an instance of an effect. It stays until it is released or removed.
    ///
    /// `how` is a [`Spawn`], or just a position or transform.
    pub fn spawn(&mut self, effect: EffectId, how: impl Into<Spawn>) -> Result<InstanceId, Error> {
        self.world.spawn(effect, how.into(), Ownership::Kept)
    }

    /// Makes an instance that removes itself when it has finished. An endless effect is refused.
    pub fn fire(&mut self, effect: EffectId, how: impl Into<Spawn>) -> Result<InstanceId, Error> {
        let emitters = &self.world.library.get(effect)?.program.emitters;
        let mut scheduled = emitters.iter().filter(|emitter| emitter.has_schedule());
        if let Some(name) = scheduled.find_map(|it| it.timing.is_endless().then_some(&it.name)) {
            let cause = format!("emitter `{name}` never ends; spawn the effect and release it");
            return Err(Error::argument("effect", cause));
        }
        self.world.spawn(effect, how.into(), Ownership::Fired)
    }

    /// Stops an instance and lets go of it. Its particles live out their time, even if it was
    /// paused, and then it reports that it has finished and is removed.
    pub fn release(&mut self, id: InstanceId) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        let instance = &mut self.world.running.instances[index];
        instance.stop(&mut self.world.new_events);
        instance.ownership = Ownership::Released;
        instance.controls.paused = false;
        if instance.controls.time_scale == 0.0 {
            instance.controls.time_scale = 1.0;
        }
        Ok(())
    }

    /// Removes an instance and its particles at once, without an event.
    pub fn remove(&mut self, id: InstanceId) -> Result<(), Error> {
        self.world.find(id)?;
        self.world.remove_where(|instance| instance.id == id);
        Ok(())
    }

    /// Says where an instance will be at the end of the next update. Particles are born all along
    /// the way there, and those already born stay where they are.
    pub fn move_to(&mut self, id: InstanceId, transform: impl Into<Matrix>) -> Result<(), Error> {
        let pose = pose_of(transform.into(), self.world.up)?;
        let index = self.world.find_to_command(id)?;
        let instance = &mut self.world.running.instances[index];
        if instance.motion.own().latest != pose {
            instance.motion.move_to(pose);
            instance.unsettle();
            self.world.wake_soon(index);
        }
        Ok(())
    }

    /// Moves an instance with nothing born on the way.
    pub fn teleport(&mut self, id: InstanceId, transform: impl Into<Matrix>) -> Result<(), Error> {
        let pose = pose_of(transform.into(), self.world.up)?;
        let instance = self.world.instance_to_unsettle(id)?;
        instance.motion.move_to(pose);
        instance.motion.stand_still();
        instance.break_ribbons();
        Ok(())
    }

    /// Starts each emitter that has stopped or run out, from its delay. This fires a one-shot
    /// again, and earlier particles live on.
    pub fn start(&mut self, id: InstanceId) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        self.world.running.instances[index].start(&mut self.world.new_events);
        Ok(())
    }

    /// Ends emission. Particles live out their time.
    pub fn stop(&mut self, id: InstanceId) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        self.world.running.instances[index].stop(&mut self.world.new_events);
        Ok(())
    }

    /// Removes an instance's particles at once. Emission goes on.
    pub fn clear(&mut self, id: InstanceId) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        let running = &mut self.world.running;
        running.instances[index].skip_all(&mut running.pool);
        self.world.wake_now(index);
        let running = &mut self.world.running;
        running.instances[index].clear(&mut running.pool);
        running.instances[index].report_endings(&mut self.world.new_events);
        Ok(())
    }

    /// Has each of an instance's emitters give birth to `count` particles at the place that the instance
    /// was last given, whether or not it is emitting. Sub-emitters and those `by_host` give none, and a
    /// beam gives `count` bolts.
    pub fn burst(&mut self, id: InstanceId, count: u32) -> Result<(), Error> {
        check_range("burst count", [count], 0.0..=1e8)?;
        let index = self.world.find_to_command(id)?;
        self.world.wake_soon(index);
        self.world.running.instances[index].burst(count, None)
    }

    /// Clears an instance and plays it from time 0: the same particles again, or with a `seed`,
    /// those of that seed.
    pub fn restart(&mut self, id: InstanceId, seed: Option<u64>) -> Result<(), Error> {
        self.world.replay(id, seed, 0.0)
    }

    /// Puts an instance in the state that playing for `seconds` from its start gives, forwards or
    /// back, as if its present place, controls and parameters had held throughout.
    ///
    /// That gives the same bits as playing, and costs the steps of one lifetime. An effect whose
    /// particles linger, collide with each other or wait for deaths is stepped from its start.
    pub fn seek(&mut self, id: InstanceId, seconds: f64) -> Result<(), Error> {
        self.world.replay(id, None, seconds)
    }

    /// Changes an instance's [`Controls`]: pausing, hiding, time scale, tint and the rest.
    ///
    /// ```
    /// # let mut scene = motes::Scene::on_cpu(&Default::default())?;
    /// # let effect = scene.load(&motes::Effect::default())?;
    /// # let torch = scene.spawn(effect, [0.0; 3])?;
    /// scene.adjust(torch, |controls| controls.time_scale = 0.25)?;
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn adjust(
        &mut self,
        id: InstanceId,
        change: impl FnOnce(&mut Controls),
    ) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        let mut controls = self.world.running.instances[index].controls;
        controls.target = self.world.up.outward(controls.target);
        change(&mut controls);
        controls.check()?;
        controls.target = self.world.up.inward(controls.target);
        let running = &mut self.world.running;
        running.instances[index].set_controls(controls);
        running.lowest_priority = running.lowest_priority.min(controls.priority);
        Ok(())
    }

    /// What the host knows of an instance without asking the GPU.
    pub fn status(&self, id: InstanceId) -> Result<Status, Error> {
        let instance = self.world.instance(id)?;
        let mut losses = instance.losses;
        losses += self.world.queue.open().losses.by_instance.get(&id).copied().unwrap_or_default();
        Ok(Status {
            asleep: instance.is_asleep(),
            catching_up: self.world.catch_up_steps.is_some()
                && instance.clock > 0
                && instance.is_behind()
                && !instance.is_asleep(),
            time: to_seconds(instance.clock) / instance.speed,
            emitting: instance.state == State::Emitting,
            finished: instance.state == State::Finished,
            strength: instance.strength(),
            lost: losses.particles(),
            losses,
        })
    }
}

#[inline]
pub(super) fn pose_of(transform: Matrix, up: Up) -> Result<Pose, Error> {
    // Thousands come each frame, so the usual ones are let through a column at a time.
    let matrix = Mat4::from_cols_array_2d(&transform.0);
    let longest = Vec4::new(1e4, 1e4, 1e4, 0.0);
    let is_usual = (0..3).all(|axis| matrix.col(axis).abs().cmple(longest).all())
        && matrix.w_axis.abs().cmple(Vec4::splat(1e11)).all()
        && matrix.w_axis.w == 1.0;
    if !is_usual {
        check_transform(transform)?;
    }
    Ok(up.pose(Pose::new(matrix.as_dmat4())))
}

#[cold]
fn check_transform(transform: Matrix) -> Result<(), Error> {
    transform.checked_affine("transform")?;
    check_range("transform's scale", transform.0[..3].iter().flatten().copied(), -1e4..=1e4)
}

fn mix_seed(seed: u64) -> u32 {
    hash(hash((seed >> 32) as u32 ^ 0x5bd1_e995) ^ seed as u32)
}

impl World {
    pub(super) fn instance(&self, id: InstanceId) -> Result<&Instance, Error> {
        Ok(&self.running.instances[self.find(id)?])
    }

    /// For a command after which the instance's particles may be anywhere for a while.
    pub(super) fn instance_to_unsettle(&mut self, id: InstanceId) -> Result<&mut Instance, Error> {
        let index = self.find_to_command(id)?;
        self.wake_now(index);
        let instance = &mut self.running.instances[index];
        instance.unsettle();
        Ok(instance)
    }

    fn spawn(&mut self, effect: EffectId, how: Spawn, own: Ownership) -> Result<InstanceId, Error> {
        let loaded = self.library.get(effect)?;
        let pose = pose_of(how.transform, self.up)?;
        how.controls.check()?;
        let parameters = loaded.program.check_parameters(&how.parameters, self.up)?;
        if self.running.instances.len() >= MAX_INSTANCES {
            return Err(Error::Limit(format!("a scene holds at most {MAX_INSTANCES} instances")));
        }
        let sources = loaded.program.emitters.iter().filter(|emitter| emitter.is_source()).count();
        let others = self.running.instances.iter().map(Instance::source_count);
        if sources > 0 {
            check_sources(sources + others.sum::<usize>())?;
        }
        let id = InstanceId(self.next_instance, self.tag());
        let seed = mix_seed(how.seed.unwrap_or(loaded.spawned));
        let mut instance = Instance::new(
            (id, effect),
            &loaded.program,
            Motion::new(pose),
            seed,
            self.step_ticks,
            parameters,
        );
        instance.motion.track_camera(&loaded.program.emitters, self.running.camera.pose);
        instance
            .set_controls(Controls { target: self.up.inward(how.controls.target), ..how.controls });
        instance.ownership = own;
        let clock = self.check_seek("prewarm", &instance, how.prewarm)?;

        self.next_instance += 1;
        self.library.count_spawn(effect);

        self.running.lowest_priority = self.running.lowest_priority.min(how.controls.priority);
        self.begin(&mut instance, how.emitting, clock);
        self.running.instances.push(instance);
        Ok(id)
    }

    fn replay(&mut self, id: InstanceId, seed: Option<u64>, seconds: f64) -> Result<(), Error> {
        let index = self.find(id)?;
        let old = &self.running.instances[index];
        let program = &self.library.get(old.effect)?.program;
        let seed = seed.map_or(old.seed, mix_seed);
        let mut fresh = Instance::new(
            (id, old.effect),
            program,
            old.motion.restarted(),
            seed,
            self.step_ticks,
            old.parameters.clone(),
        );
        fresh.set_controls(old.controls);
        fresh.ownership = old.ownership;
        let clock = self.check_seek("seek time", &fresh, seconds)?;

        self.running.instances[index].clear(&mut self.running.pool);
        self.begin(&mut fresh, true, clock);
        self.running.instances[index] = fresh;
        self.queue.open().losses.by_instance.remove(&id);
        Ok(())
    }

    /// Returns the clock that a fresh instance has after `seconds`, unless the seek costs too much.
    fn check_seek(&self, name: &'static str, fresh: &Instance, seconds: f64) -> Result<i64, Error> {
        check_range(name, [seconds], 0.0..=MAX_SECONDS)?;
        let clock = to_ticks(seconds * fresh.speed);
        let (bytes, iterations) = fresh.cost_of_seeking(clock, self.running.pool.budget.into());
        let is_spread = self.catch_up_steps.is_some();
        if (bytes > MAX_PLAN_BYTES as u64 && !is_spread) || iterations > MAX_SKIP_ITERATIONS {
            let cause = format!("a {name} of {seconds} s takes too many steps for one frame");
            return Err(Error::Limit(cause));
        }
        Ok(clock)
    }

    fn begin(&mut self, fresh: &mut Instance, emitting: bool, clock: i64) {
        self.library.assign_rows(fresh);
        if emitting {
            fresh.start(&mut self.new_events);
        }
        fresh.seek(clock);
    }
}
