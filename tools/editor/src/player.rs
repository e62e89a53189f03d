//! One instance of the effect, and the clock that the timeline shows.

use std::collections::BTreeMap;

use motes::effect::{Datum, Parameter};
use motes::{CompiledEffect, Effect, EffectId, Error, InstanceId, Population, Scene, Spawn};

use crate::route::Route;

pub const STEPS_A_SECOND: f64 = 60.0;
/// Between the end of a one-shot and its replay.
const REST_SECONDS: f64 = 0.4;

/// A seek along a route plays this much of it, which is the longest trail that it shows whole.
const ROUTE_SECONDS: f64 = 3.0;
/// So much of that is played in a frame.
const ROUTE_SECONDS_A_FRAME: f64 = 0.25;

pub struct Player {
    /// The times between which it plays over and over.
    pub range: Option<[f64; 2]>,
    route: Option<Route>,
    /// How much of the route a seek has still to play.
    owed: f64,
    loaded: Option<(EffectId, InstanceId)>,
    is_paused: bool,
    pub speed: f64,
    seed: u64,
    /// The parameters that the user has set. The others follow their defaults.
    given: BTreeMap<String, Datum>,
    time: f64,
    rested: f64,
    /// Whether a seek waits for the one before it, so that dragging shows some of the times it passes.
    has_seek_waiting: bool,
    /// Whether some particles are not those that playing this effect from its start gives.
    has_leftovers: bool,
    /// Counts changes to what there is to see.
    pub revision: u64,
}

impl Player {
    pub fn new(seed: u64, given: &[(String, Datum)]) -> Self {
        Self {
            given: given.iter().cloned().collect(),
            loaded: None,
            range: None,
            route: None,
            owed: 0.0,
            is_paused: false,
            speed: 1.0,
            seed,
            time: 0.0,
            rested: 0.0,
            has_seek_waiting: false,
            has_leftovers: false,
            revision: 0,
        }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn route(&self) -> Option<Route> {
        self.route
    }

    pub fn set_route(&mut self, scene: &mut Scene, route: Option<Route>) -> Result<(), Error> {
        self.route = route;
        self.loaded.map_or(Ok(()), |(_, instance)| scene.teleport(instance, [0.0; 3]))?;
        self.seek(scene, self.time)
    }

    pub fn population(&self, scene: &Scene) -> Option<Population> {
        scene.census()?.of(self.loaded?.1)
    }

    pub fn is_catching_up(&self, scene: &Scene) -> bool {
        self.owed > 0.0 || self.is_seeking(scene)
    }

    fn is_seeking(&self, scene: &Scene) -> bool {
        self.loaded
            .is_some_and(|(_, instance)| scene.status(instance).is_ok_and(|it| it.catching_up))
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// After an error, the last good effect plays on.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        settings: &Effect,
        effect: &CompiledEffect,
    ) -> Result<(), Error> {
        match self.loaded {
            Some((id, _)) => {
                scene.replace_with(id, effect)?;
                self.has_leftovers = true;
            }
            None => {
                let (id, mut spawn) = (scene.add(effect)?, Spawn::default());
                spawn.seed = Some(self.seed);
                self.loaded = Some((id, scene.spawn(id, spawn)?));
            }
        }
        self.apply_parameters(scene, settings)
    }

    pub fn parameter(&self, name: &str, parameter: &Parameter) -> Datum {
        self.given
            .get(name)
            .and_then(|&value| parameter.held(value))
            .unwrap_or(parameter.default_value())
    }

    /// Without a `value`, the parameter follows its default again.
    pub fn set_parameter(
        &mut self,
        scene: &mut Scene,
        effect: &Effect,
        name: String,
        value: Option<Datum>,
    ) -> Result<(), Error> {
        self.given.remove(&name);
        self.given.extend(Some(name).zip(value));
        self.has_leftovers = true;
        self.apply_parameters(scene, effect)
    }

    pub fn forget_parameters(&mut self) {
        self.given.clear();
    }

    fn apply_parameters(&mut self, scene: &mut Scene, effect: &Effect) -> Result<(), Error> {
        let Some((_, instance)) = self.loaded else { return Ok(()) };
        for (name, parameter) in &effect.parameters {
            scene.set_parameter(instance, &name[..], self.parameter(name, parameter))?;
        }
        self.revision += 1;
        self.pause(scene, self.is_paused)
    }

    /// The effect's warnings, and what it has lost since it last began.
    pub fn warnings(&self, scene: &Scene) -> Vec<String> {
        let Some((effect, _)) = self.loaded else { return Vec::new() };
        let mut losses = self.population(scene).unwrap_or_default().losses;
        losses.left_out = scene.losses().left_out;
        [scene.warnings(effect).unwrap_or_default(), &losses.messages()].concat()
    }

    pub fn unload(&mut self, scene: &mut Scene) -> Result<(), Error> {
        (self.time, self.has_leftovers, self.revision) = (0.0, false, self.revision + 1);
        (self.range, self.owed) = (None, 0.0);
        self.loaded.take().map_or(Ok(()), |(effect, _)| scene.unload(effect))
    }

    pub fn advance(&mut self, scene: &mut Scene, seconds: f64) -> Result<(), Error> {
        if self.has_seek_waiting {
            self.seek(scene, self.time)?;
        }
        if self.is_catching_up(scene) {
            let part =
                if self.is_seeking(scene) { 0.0 } else { self.owed.min(ROUTE_SECONDS_A_FRAME) };
            self.revision += 1;
            if part > 0.0 {
                self.play(scene, self.time - self.owed, part)?;
            }
            self.owed -= part;
            return Ok(());
        }
        let Some((_, instance)) = self.loaded.filter(|_| !self.is_paused) else { return Ok(()) };
        self.revision += 1;
        let has_finished = scene.status(instance)?.finished;
        match self.range {
            Some([start, end])
                if has_finished && self.time > start || !(start..end).contains(&self.time) =>
            {
                return self.seek(scene, start);
            }
            None if has_finished => {
                self.rested += seconds;
                return if self.rested < REST_SECONDS { Ok(()) } else { self.seek(scene, 0.0) };
            }
            _ => {}
        }
        let left = self.range.map_or(f64::MAX, |[_, end]| end - self.time);
        let seconds = (seconds * self.speed).min(left);
        self.play(scene, self.time, seconds)?;
        self.time = if seconds == left {
            self.range.map_or(0.0, |it| it[1])
        } else {
            scene.status(instance)?.time
        };
        Ok(())
    }

    /// On a route it goes step by step, so that curves stay round.
    fn play(&self, scene: &mut Scene, from: f64, seconds: f64) -> Result<(), Error> {
        let Some(((_, instance), route)) = self.loaded.zip(self.route) else {
            return scene.update(seconds);
        };
        let steps = (seconds * STEPS_A_SECOND).ceil();
        for step in 1..=steps as u32 {
            scene.move_to(
                instance,
                route.pose(from + seconds * f64::from(step) / steps).to_cols_array(),
            )?;
            scene.update(seconds / steps)?;
        }
        Ok(())
    }

    /// What is shown while paused is exactly what `motes render` gives at that time.
    pub fn pause(&mut self, scene: &mut Scene, is_paused: bool) -> Result<(), Error> {
        self.is_paused = is_paused;
        if is_paused && self.has_leftovers { self.seek(scene, self.time) } else { Ok(()) }
    }

    pub fn seek(&mut self, scene: &mut Scene, time: f64) -> Result<(), Error> {
        self.has_seek_waiting = self.is_seeking(scene);
        self.owed = self.route.map_or(0.0, |_| time.min(ROUTE_SECONDS));
        if let Some((_, instance)) = self.loaded.filter(|_| !self.has_seek_waiting) {
            if let Some(route) = self.route {
                scene.teleport(instance, route.pose(time - self.owed).to_cols_array())?;
            }
            scene.seek(instance, time - self.owed)?;
        }
        (self.time, self.rested, self.has_leftovers) = (time, 0.0, false);
        self.revision += 1;
        Ok(())
    }

    /// Pauses, so many whole steps on or back.
    pub fn step(&mut self, scene: &mut Scene, steps: f64) -> Result<(), Error> {
        self.is_paused = true;
        self.seek(scene, ((self.time * STEPS_A_SECOND).round() + steps).max(0.0) / STEPS_A_SECOND)
    }

    pub fn reseed(&mut self, scene: &mut Scene, seed: u64) -> Result<(), Error> {
        self.seed = seed;
        self.loaded.map_or(Ok(()), |(_, instance)| scene.restart(instance, Some(seed)))?;
        self.seek(scene, self.time)
    }

    /// Moves the instance, or with `None` puts it back.
    pub fn carry(&mut self, scene: &mut Scene, place: Option<[f32; 3]>) -> Result<(), Error> {
        let Some((_, instance)) = self.loaded.filter(|_| self.route.is_none()) else {
            return Ok(());
        };
        (self.has_leftovers, self.is_paused) = (true, false);
        match place {
            Some(place) => scene.move_to(instance, place),
            None => scene.teleport(instance, [0.0; 3]),
        }
    }
}
