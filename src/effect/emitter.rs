use super::limits::{DISTANCE, FACTOR, LENGTH, MAX_FORCES_OF_A_KIND, MAX_SECONDS, SECONDS};
use super::{Color, EffectError, Emission, Force, Launch, Material, Point, Problem, Shape, Value};

settings! {
    /// One source of particles, and all that happens to them.
    pub struct Emitter checked by Emitter::check_whole {
        /// Seeds the emitter's random numbers and identifies it. Empty means `emitter` and its index.
        name: String = String::new();
        /// The emitter that this one starts from: a sibling's name, or `file.json#name`.
        extends: super::Parent = super::Parent::default();
        /// Overrides for each quality.
        quality: super::Tiers = super::Tiers::default();
        /// Where particles are born, in the effect's space.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// When particles are born.
        emission: Emission = Emission::default();
        /// How long a particle lives.
        lifetime: Value = 1.0.into(), SECONDS.at_birth();
        /// The volume around `position` in which particles are born.
        shape: Shape = Point::default().into();
        /// A particle's first velocity.
        launch: Launch = Launch::default();
        /// What moves particles in flight. They act together, so their order doesn't matter.
        forces: Vec<Force> = Vec::new();
        /// A sprite's full width.
        size: Value = 0.1.into(), LENGTH;
        /// A sprite's colour and opacity.
        color: Value<Color> = Color::WHITE.into();
        /// How sprites are drawn.
        material: Material = Material::default();
        /// A number for the host, such as a sound's volume. Events and an instance's status carry it.
        strength: Value = 1.0.into(), FACTOR.per_emitter();
    }
}

impl Emitter {
    /// Adds a force.
    #[must_use]
    pub fn force(mut self, force: impl Into<Force>) -> Self {
        self.forces.push(force.into());
        self
    }

    pub(crate) fn name_at(&self, index: usize) -> String {
        if self.name.is_empty() { format!("emitter{index}") } else { self.name.clone() }
    }

    fn check_whole(&self) -> Result<(), EffectError> {
        self.check_force_counts()?;
        let mut factors = self.lifetime.over_emitter.keys.iter().map(|key| key.value);
        if factors.any(|factor| factor * self.lifetime.range[1] > MAX_SECONDS) {
            let cause = format!("the curve takes the lifetime beyond {MAX_SECONDS} s");
            return Err(EffectError::new(Problem::OutOfRange, cause).under("lifetime"));
        }
        let has_duration = self.emission.duration.is_some_and(|seconds| seconds > 0.0);
        if !has_duration && self.has_curve_over_emitter() {
            let cause = "an `over_emitter` curve needs a `duration` to run over";
            return Err(EffectError::new(Problem::Conflict, cause).under("emission"));
        }
        Ok(())
    }

    fn check_force_counts(&self) -> Result<(), EffectError> {
        let kind = std::mem::discriminant;
        let count = |force| self.forces.iter().filter(|&other| kind(other) == kind(force)).count();
        // Counting is quadratic, so a list that can't be valid is refused without it.
        let far_too_many = self.forces.len() > 32 * MAX_FORCES_OF_A_KIND;
        if far_too_many || self.forces.iter().any(|force| count(force) > MAX_FORCES_OF_A_KIND) {
            let cause = format!("an emitter may have {MAX_FORCES_OF_A_KIND} forces of each type");
            return Err(EffectError::new(Problem::OutOfRange, cause).under("forces"));
        }
        Ok(())
    }

    fn numbers(&self) -> impl Iterator<Item = &Value> {
        let own = [&self.lifetime, &self.launch.speed, &self.size, &self.strength];
        let of_forces = self.forces.iter().filter_map(Force::value);
        own.into_iter().chain(&self.emission.rate).chain(of_forces)
    }

    fn has_curve_over_emitter(&self) -> bool {
        self.numbers().any(|value| !value.over_emitter.keys.is_empty())
            || !self.color.over_emitter.keys.is_empty()
    }

    pub(crate) fn key_count(&self) -> usize {
        self.numbers().map(Value::key_count).sum::<usize>() + self.color.key_count()
    }
}
