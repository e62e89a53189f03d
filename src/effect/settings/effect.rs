use super::*;

settings! {
    /// A particle effect: emitters that play together.
    pub struct Effect checked by Effect::check_emitters {
        /// The sources of particles. Of two particles at the same depth, the later emitter's is on
        /// top.
        emitters: Vec<Emitter> = Vec::new();
        /// A note for people.
        comment: String = String::new();
        /// What the game can set for each instance, by name.
        parameters: BTreeMap<String, Parameter> = BTreeMap::new();
        /// Curves that expressions call by name, as in `fade(life)`.
        curves: BTreeMap<String, Curve> = BTreeMap::new(), FACTOR;
        /// Colour ramps that expressions call by name.
        gradients: BTreeMap<String, Curve<Color>> = BTreeMap::new();
        /// Splines by name, for shapes, forces and expressions.
        paths: BTreeMap<String, Path> = BTreeMap::new();
        /// How fast the effect plays. An instance's time scale multiplies this.
        speed: f64 = 1.0, PLAY_SPEED;
        /// Solids that each instance adds to the scene, for emitters with an `obstacles` collider.
        obstacles: Vec<Collider> = Vec::new();
        /// Forces that each instance exerts on others for as long as it exists.
        zones: Vec<Zone> = Vec::new();
        /// How tools show the effect. A scene takes no notice of it.
        preview: Preview = Preview::default();
        /// The effect file or preset that this one starts from. Emitters are matched by name.
        extends: Parent = Parent::default();
        /// What every emitter starts from, on top of the parent's defaults.
        defaults: Defaults = Defaults::default();
        /// Overrides for each quality. Their `emitters` are matched by name.
        quality: Tiers = Tiers::default();
    }
    unsaved {
        /// Where the files that the effect names are found.
        assets: Assets;
    }
}

impl Effect {
    /// Checks every setting, at every quality. Reading and [`Scene::load`](crate::Scene::load) both
    /// do this.
    pub fn validate(&self) -> Result<(), EffectError> {
        self.check_at_every_quality().map_err(|error| error.in_file(self.assets.effect_file()))
    }

    /// Whether its particles depend on the camera that
    /// [`Scene::set_camera`](crate::Scene::set_camera) gives.
    pub fn reads_camera(&self) -> bool {
        self.emitters.iter().any(|emitter| emitter.enabled && emitter.reads_camera())
    }

    /// Adds an emitter.
    #[must_use]
    pub fn emitter(mut self, emitter: Emitter) -> Self {
        self.emitters.push(emitter);
        self
    }

    fn check_emitters(&self) -> Result<(), EffectError> {
        check_emitter_count(self.emitters.len())?;
        check_length("obstacles", self.obstacles.len(), MAX_COLLIDERS, "obstacles")?;
        check_length("zones", self.zones.len(), MAX_ZONES, "zones")?;
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            obstacle.check_obstacle().map_err(|error| error.at(index).under("obstacles"))?;
        }
        if self.zones.usage().over_emitter || self.obstacles.usage().over_emitter {
            let cause =
                "the effect's own zones and obstacles have no emitter for a curve to run over";
            return Err(EffectError::new(Problem::Conflict, cause));
        }
        if self.obstacles.usage().expressions {
            return conflict(
                "obstacles",
                "other effects' particles meet these, so they have no expressions",
            );
        }
        self.ancestors()?;
        self.check_names()
    }
}

pub(in crate::effect) fn check_emitter_count(count: usize) -> Result<(), EffectError> {
    check_length("emitters", count, MAX_EMITTERS, "emitters")
}
