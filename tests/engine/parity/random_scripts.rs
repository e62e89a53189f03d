//! Commands given at random, under which the back ends must agree and all must stay finite.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use glam::{DVec3, Quat, Vec3};
use motes::headless::Particle;
use motes::parity::Parity;
use motes::{Effect, EffectId, Error, InstanceId, Matrix, Options, Scene, Snapshot, Spawn};

use crate::support::random::{Dice, seeds};
use crate::support::{device, effect};

struct Script<'a> {
    dice: Dice,
    effects: &'a [Effect],
    loaded: Vec<EffectId>,
    /// Those that a snapshot may have brought back.
    unloaded: Vec<EffectId>,
    /// Stale handles are kept, to be tried too.
    instances: Vec<InstanceId>,
    snapshot: Option<Snapshot>,
}

impl Script<'_> {
    fn vector(&mut self, reach: f64) -> Vec3 {
        DVec3::from(self.dice.point(reach)).as_vec3()
    }

    /// Births by the metre along a leap of kilometres would fill the pool, and take an hour.
    fn far(&self) -> f64 {
        let mut emitters = self.effects.iter().flat_map(|effect| &effect.emitters);
        if emitters.any(|emitter| emitter.emission.per_metre > 0.0) { 4.0 } else { 2e3 }
    }

    fn pose(&mut self) -> Matrix {
        let scales =
            [[1.0; 3], [1.0; 3], [2.0, 1.0, 0.5], [1.0, -1.0, 1.0], [1.0, 0.0, 1.0], [0.0; 3]];
        let (scale, reach) =
            (self.dice.pick(&scales).into(), self.dice.pick(&[2.0, 2.0, self.far()]));
        let rotation = Quat::from_scaled_axis(self.vector(2.0));
        glam::Mat4::from_scale_rotation_translation(scale, rotation, self.vector(reach))
            .to_cols_array()
            .into()
    }

    fn spawn(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let mut how = Spawn::from(self.pose());
        (how.prewarm, how.emitting) = (self.dice.pick(&[0.0, 0.0, 0.4]), self.dice.chance(0.9));
        let effect = self.dice.pick(&self.loaded);
        // An effect without end can't be fired.
        let fired = self.dice.chance(0.3).then(|| scene.fire(effect, how.clone()).ok()).flatten();
        self.instances.push(fired.map_or_else(|| scene.spawn(effect, how), Ok)?);
        Ok(())
    }

    fn command_scene(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let (index, effect) = (self.dice.below(self.loaded.len()), self.dice.pick(self.effects));
        match self.dice.below(9) {
            0 => scene.set_gravity(self.vector(10.0).into())?,
            1 => scene.set_wind(self.vector(5.0).into())?,
            2 => scene.shift_origin(self.dice.point(self.far() / 2.0))?,
            3 => self.snapshot = Some(scene.snapshot()),
            4 => self.snapshot.iter().try_for_each(|snapshot| scene.restore(snapshot))?,
            5 => {
                scene.unload(self.loaded[index])?;
                self.unloaded.push(self.loaded[index]);
                self.loaded[index] = scene.load(&effect)?;
            }
            6 => scene.request_census(),
            _ => scene.replace(self.loaded[index], &effect)?,
        }
        Ok(())
    }

    fn command_instance(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let id = self.dice.pick(&self.instances[self.instances.len().saturating_sub(4)..]);
        let factor = self.dice.pick(&[0.0, 0.3, 1.0, 3.0]);
        match self.dice.below(16) {
            0 => scene.release(id),
            1 => scene.remove(id),
            2 => scene.teleport(id, self.pose()),
            3 => scene.start(id),
            4 => scene.stop(id),
            5 => scene.clear(id),
            6 => scene.burst(id, self.dice.pick(&[0, 1, 70])),
            7 => scene.restart(id, self.dice.pick(&[None, Some(5)])),
            8 => scene.seek(id, self.dice.between(0.0, 1.0)),
            9 => scene.adjust(id, |controls| controls.time_scale = factor),
            10 => scene.adjust(id, |controls| controls.rate = factor),
            11 => scene.adjust(id, |controls| (controls.size, controls.speed) = (factor, -factor)),
            12 => scene.adjust(id, |controls| controls.paused = factor == 0.0),
            13 => scene.adjust(id, |controls| controls.target = self.vector(3.0).into()),
            _ => scene.move_to(id, self.pose()),
        }
    }
}

pub fn is_finite(particle: &Particle) -> bool {
    let Particle { position, velocity, color, orientation, age, size, .. } = particle;
    [&position[..], velocity, color, orientation, &[*age, *size]]
        .concat()
        .iter()
        .all(|x| x.is_finite())
}

/// Plays `frames` frames among these effects, and leaves none of them loaded. Returns whether all
/// stayed finite.
pub fn play_script(parity: &mut Parity, effects: &[Effect], seed: u64, frames: u32) -> bool {
    let loaded = effects.iter().map(|effect| parity.scene().load(effect).unwrap()).collect();
    let mut script = Script {
        dice: Dice::new(!seed),
        effects,
        loaded,
        unloaded: Vec::new(),
        instances: Vec::new(),
        snapshot: None,
    };
    script.spawn(parity.scene()).unwrap();
    let mut stayed_finite = true;
    for _ in 0..frames {
        for _ in 0..script.dice.below(5) {
            let result = match script.dice.below(6) {
                0 => script.spawn(parity.scene()),
                1 => script.command_scene(parity.scene()),
                _ => script.command_instance(parity.scene()),
            };
            assert!(matches!(result, Ok(()) | Err(Error::StaleInstance(_))), "{result:?}");
        }
        parity.scene().update(script.dice.pick(&[0.0, 0.004, 1.0 / 60.0, 0.03, 0.11])).unwrap();
        if script.dice.chance(0.5) {
            stayed_finite &= parity.particles().unwrap().iter().all(is_finite);
        }
    }
    parity.compare_states().unwrap();
    script.loaded.into_iter().for_each(|id| parity.scene().unload(id).unwrap());
    script.unloaded.into_iter().for_each(|id| drop(parity.scene().unload(id)));
    stayed_finite
}

#[test]
fn random_scripts_pass_validation_and_parity_and_stay_finite() {
    // Their names are the same, so that each can take over from another.
    let effects = [
        r#"{ "emission": { "rate": 20 }, "launch": { "spread": 40, "speed": 3 },
             "forces": [{ "type": "gravity" }, { "type": "drag", "rate": 1 }] }"#,
        r#"{ "emission": { "count": 90, "period": 0.2, "max_count": 100, "overflow": "wait" },
             "lifetime": [0.1, 0.4], "size": 2, "space": "local", "launch": { "speed": 1 } }"#,
        r#"{ "emission": { "rate": 200, "duration": 0.5, "max_count": 50 }, "lifetime": [0.1, 0.3],
             "launch": { "spread": 180, "speed": 4 }, "colliders": [{ "type": "plane", "offset": -0.2 }] },
           { "emission": { "on": "death", "of": "emitter0", "count": 3 }, "lifetime": 0.2 }"#,
    ]
    .map(effect);
    let device = device();
    // The second budget is too small for them.
    for budget in [None, Some(512)] {
        let mut options = Options::default();
        options.max_particles = budget;
        let mut parity = Parity::new(&device, &options).unwrap();
        for seed in seeds(0..6) {
            let stayed_finite = play_script(&mut parity, &effects, seed, 50);
            let report = parity.report();
            assert!(stayed_finite && report.passed(), "seed {seed}, budget {budget:?}: {report}");
        }
        assert!(parity.report().particles > 100, "{}", parity.report());
    }
}
