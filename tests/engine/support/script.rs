//! Commands given at random.

use glam::{DVec3, Quat, Vec3};
use motes::{Birth, Effect, EffectId, Error, InstanceId, Matrix, Scene, Snapshot, Spawn};

use super::random::Dice;

const DIE_VERTICES: usize = 20;
const FIELD_VOXELS: usize = 24;

pub struct Script<'a> {
    pub dice: Dice,
    effects: &'a [Effect],
    loaded: Vec<EffectId>,
    /// Those that a snapshot may have brought back.
    unloaded: Vec<EffectId>,
    /// Stale handles are kept, to be tried too.
    instances: Vec<InstanceId>,
    snapshot: Option<Snapshot>,
}

impl<'a> Script<'a> {
    /// Loads the effects, and spawns one.
    pub fn begin(scene: &mut Scene, effects: &'a [Effect], seed: u64) -> Self {
        let mut script = Self {
            dice: Dice::new(!seed),
            effects,
            loaded: effects.iter().map(|effect| scene.load(effect).unwrap()).collect(),
            unloaded: Vec::new(),
            instances: Vec::new(),
            snapshot: None,
        };
        script.spawn(scene).unwrap();
        script
    }

    /// Gives some commands, and updates the scene.
    pub fn frame(&mut self, scene: &mut Scene) {
        for _ in 0..self.dice.below(5) {
            let result = match self.dice.below(6) {
                0 => self.spawn(scene),
                1 => self.command_scene(scene),
                _ => self.command_instance(scene),
            };
            assert!(matches!(result, Ok(()) | Err(Error::StaleInstance(_))), "{result:?}");
        }
        scene.update(self.dice.pick(&[0.0, 0.004, 1.0 / 60.0, 0.03, 0.11])).unwrap();
    }

    /// Leaves none of the effects loaded.
    pub fn end(self, scene: &mut Scene) {
        self.loaded.into_iter().for_each(|id| scene.unload(id).unwrap());
        self.unloaded.into_iter().for_each(|id| drop(scene.unload(id)));
    }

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

    fn give_data(&mut self, scene: &mut Scene, id: InstanceId) -> Result<(), Error> {
        let (emitter, effect) = (self.dice.pick(&["root", "child"]), self.dice.pick(&self.loaded));
        let mut points =
            |count: usize| Vec::from_iter((0..count).map(|_| self.vector(2.0).to_array()));
        let births = points(6)
            .into_iter()
            .zip(points(6))
            .map(|(at, up)| Birth::from(at).normal(up).size(up[0].max(0.0)));
        let births = Vec::from_iter(births);
        let results = [
            scene.emit(id, "hits", &births),
            scene.set_path(id, "route", &points(3)),
            scene.set_vertices(id, emitter, &points(DIE_VERTICES)),
            scene.set_grid(
                effect,
                "fixtures/fields/vectoraygen.fga",
                points(FIELD_VOXELS).as_flattened(),
            ),
        ];
        // Most effects lack what one or another of these calls needs, but the counts must be right.
        let is_unfit = |error: &Error| {
            matches!(error, Error::Argument { .. }) && !error.to_string().contains(", found ")
        };
        results
            .into_iter()
            .filter_map(Result::err)
            .find(|error| !is_unfit(error))
            .map_or(Ok(()), Err)
    }

    fn command_instance(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let id = self.dice.pick(&self.instances[self.instances.len().saturating_sub(4)..]);
        let factor = self.dice.pick(&[0.0, 0.3, 1.0, 3.0]);
        if scene.parameter(id, "heat").is_ok() && self.dice.chance(0.3) {
            scene.set_parameter(id, "heat", factor)?;
            return scene.set_parameter(id, "goal", self.vector(3.0).to_array());
        }
        if self.dice.chance(0.3) {
            return self.give_data(scene, id);
        }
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
