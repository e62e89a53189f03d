//! An author's own WGSL, and the Rust that stands for it in the CPU reference.

use std::sync::Arc;

use super::*;
use crate::shared::{CHANNEL_CUSTOM, random};

settings! {
    /// WGSL that defines any of `fn force(p: Particle) -> vec3f`,
    /// `fn initialize(p: Particle) -> Particle`, `fn fragment(p: Pixel) -> vec4f` and
    /// `fn vertex(p: Pixel) -> vec3f`.
    /// [`CustomParticle`] and [`CustomPixel`] say what those are given.
    pub struct Custom checked by Custom::check_source {
        /// The WGSL itself.
        code: String = String::new();
        /// A file that holds the WGSL.
        file: String = String::new(), WGSL_FILE;
        /// Up to four numbers, which the code finds in `p.parameters`.
        parameters: Vec<Value> = Vec::new(), FACTOR;
    }
    unsaved {
        /// What the CPU reference runs in place of interpreting the WGSL.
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

    /// Gives the CPU reference a twin of the WGSL function `fragment`.
    #[must_use]
    pub fn fragment_twin(
        mut self,
        fragment: impl Fn(CustomPixel) -> [f32; 4] + Send + Sync + 'static,
    ) -> Self {
        self.twin.fragment = Some(Arc::new(fragment));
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
    /// The position in the effect's space, which is also that of the acceleration that `force`
    /// returns.
    pub position: [f32; 3],
    /// The velocity in the effect's space.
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
    /// The seed of the particle's random numbers.
    pub seed: u32,
}

impl CustomParticle {
    /// The particle's `n`-th random number, in 0..1. In WGSL it is `random(p, n)`.
    pub fn random(&self, n: u32) -> f32 {
        random(self.seed, CHANNEL_CUSTOM.wrapping_add(n))
    }
}

/// A pixel of a particle as [`Custom`] code sees it. In WGSL it is `Pixel`, with the same fields.
///
/// `fragment` returns its colour and opacity, which are then lit, fogged and blended. `vertex` gets a
/// mesh's vertex, with its colour and with its position and normal in the mesh, and returns how far it moves.
#[derive(Clone, Copy)]
pub struct CustomPixel<'a> {
    /// From (0, 0) at the top left of the sprite or tile to (1, 1).
    pub uv: [f32; 2],
    /// The pixel's colour without the code, in linear light and not premultiplied.
    pub color: [f32; 4],
    /// The particle's own colour, without the texture or mask.
    pub tint: [f32; 4],
    /// The pixel's position in the world.
    pub position: [f32; 3],
    /// Seconds since the particle's birth.
    pub age: f32,
    /// How far through its life the particle is, from 0 to 1.
    pub life: f32,
    /// The [`parameters`](Custom#structfield.parameters), and 0 for those not given.
    pub parameters: [f32; 4],
    /// A random number from 0 to 1 that is the same for every pixel of a particle.
    pub random: f32,
    /// The surface's unit normal in the world, on the side that is seen. A sprite counts as a ball.
    pub normal: [f32; 3],
    /// The unit vector towards the camera.
    pub to_camera: [f32; 3],
    /// How many metres in front of the camera the pixel is.
    pub depth: f32,
    /// The same for the host's scene in that pixel. It is very large if the view has no depth.
    pub scene_depth: f32,
    /// What each of the material's [layers](MaterialLayer) has read here, before its levels.
    pub layers: [[f32; 4]; 6],
    pub(crate) texture: &'a dyn Fn([f32; 2]) -> [f32; 4],
}

impl CustomPixel<'_> {
    /// The texture at another place, not premultiplied. In WGSL it is `sample(p, uv)`.
    pub fn sample(&self, uv: [f32; 2]) -> [f32; 4] {
        (self.texture)(uv)
    }
}

crate::assets::brief_debug!(CustomPixel<'_>: uv, color);

type Fragment = Option<Arc<dyn Fn(CustomPixel) -> [f32; 4] + Send + Sync>>;
type Function<T> = Option<Arc<dyn Fn(CustomParticle) -> T + Send + Sync>>;

/// Rust closures that do what a [`Custom`]'s WGSL does. They are not saved, and not compared.
#[derive(Clone, Default)]
pub struct Twin {
    pub(crate) force: Function<[f32; 3]>,
    pub(crate) initialize: Function<CustomParticle>,
    pub(crate) fragment: Fragment,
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
            .field("fragment", &self.fragment.is_some())
            .finish()
    }
}
