//! An author's own WGSL, and the Rust that stands for it in the CPU reference.

use std::sync::Arc;

use super::error::{conflict, missing};
use super::limits::{FACTOR, MAX_PARAMETERS};
use super::setting::check_length;
use super::{EffectError, Value};
use crate::reference::random::{CHANNEL_CUSTOM, random};

settings! {
    /// WGSL that defines `fn force(p: Particle) -> vec3f`, `fn initialize(p: Particle) -> Particle`,
    /// or both. [`CustomParticle`] says what a `Particle` holds.
    pub struct Custom checked by Custom::check_source {
        /// The WGSL itself.
        code: String = String::new();
        /// A file that holds it.
        file: String = String::new();
        /// Up to four numbers, which the code finds in `p.parameters`.
        parameters: Vec<Value> = Vec::new(), FACTOR;
    }
    unsaved {
        /// What the CPU reference runs in its place.
        twin: Twin;
    }
}

impl Custom {
    /// Gives the CPU reference a twin of the WGSL function `force`.
    #[must_use]
    pub fn force_twin(
        mut self,
        force: impl Fn(CustomParticle) -> [f32; 3] + Send + Sync + 'static,
    ) -> Self {
        self.twin.force = Some(Arc::new(force));
        self
    }

    /// Gives the CPU reference a twin of the WGSL function `initialize`.
    #[must_use]
    pub fn initialize_twin(
        mut self,
        initialize: impl Fn(CustomParticle) -> CustomParticle + Send + Sync + 'static,
    ) -> Self {
        self.twin.initialize = Some(Arc::new(initialize));
        self
    }

    fn check_source(&self) -> Result<(), EffectError> {
        check_length("parameters", self.parameters.len(), MAX_PARAMETERS, "parameters")?;
        match (self.code.is_empty(), self.file.is_empty()) {
            (true, true) => missing("give the WGSL as `code` or in a `file`"),
            (false, false) => conflict("file", "give `code` or `file`, not both"),
            _ => Ok(()),
        }
    }
}

/// A particle as [`Custom`] code sees it. In WGSL it is `Particle`, with the same fields.
///
/// `initialize` may change its position, velocity, lifetime, size and colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CustomParticle {
    /// In the effect's space, as is the acceleration that `force` returns.
    pub position: [f32; 3],
    /// In the effect's space.
    pub velocity: [f32; 3],
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it dies. It can be shortened, but not lengthened.
    pub lifetime: f32,
    /// A factor on the emitter's `size`. It starts as 1.
    pub size: f32,
    /// A factor on the emitter's `color`. It starts as white.
    pub color: [f32; 4],
    /// The instance's clock, in seconds: at the birth, or for `force`, at the end of the step.
    pub time: f32,
    /// The [`parameters`](Custom#structfield.parameters), and 0 for those not given.
    pub parameters: [f32; 4],
    /// What its random numbers come of.
    pub seed: u32,
}

impl CustomParticle {
    /// The particle's `n`-th random number, in 0..1. In WGSL it is `random(p, n)`.
    pub fn random(&self, n: u32) -> f32 {
        random(self.seed, CHANNEL_CUSTOM.wrapping_add(n))
    }
}

type Function<T> = Option<Arc<dyn Fn(CustomParticle) -> T + Send + Sync>>;

/// Rust closures that do what a [`Custom`]'s WGSL does. They are not saved, and not compared.
#[derive(Clone, Default)]
pub struct Twin {
    pub(crate) force: Function<[f32; 3]>,
    pub(crate) initialize: Function<CustomParticle>,
}

impl PartialEq for Twin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Twin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Twin")
            .field("force", &self.force.is_some())
            .field("initialize", &self.initialize.is_some())
            .finish()
    }
}
