//! How closely the back ends must agree, and how closely they did.

use std::collections::BTreeSet;
use std::fmt;

use super::Probe;
use crate::ParticleId;
use crate::headless::offscreen::Offscreen;

/// How far the GPU may be from the reference.
///
/// The bounds on particles are for those that needn't be [`exact`](Self::exact), and for a view's
/// sprites. Ids, counts, ages and lifetimes must be equal, except where floats decide them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// Whether every bit of every particle must be equal, unless a closure stands for its custom code.
    /// It begins as [`Options::exact_arithmetic`](crate::Options::exact_arithmetic).
    pub exact: bool,
    /// The bound on positions after any number of steps, as a share of the effect's extent. If there
    /// may be strays, any number may exceed it, but they must favour no direction.
    pub long_run: f32,
    /// The bound on positions and velocities after one frame from the same state, as a share of the
    /// extent and of the greatest speed.
    pub single_step: f32,
    /// The share of particles that may exceed that bound on average. A last bit can decide on which
    /// side of a field's edge a particle is, or whether it grazes a collider.
    pub strays: f32,
    /// The bound on times that floats decide, such as a collision's, in ticks of 1/720,000 s.
    pub ticks: u32,
    /// The bound on the mean difference in one channel over any 4×4 pixels, in sRGB levels.
    pub image: f32,
}

impl Tolerance {
    /// Allows strays only where the driver has rounding of its own, and more error in half floats.
    pub(super) fn suited_to(gpu: &Offscreen, probe: &Probe) -> Self {
        let exact = gpu.scene.backend.context.compiler.is_exact;
        let is_steady = exact && !probe.fuses && !probe.approximates;
        Self {
            exact,
            long_run: 1e-4,
            single_step: 1e-5,
            strays: if is_steady { 0.0 } else { 1e-3 },
            ticks: if is_steady { 0 } else { 8 },
            image: if gpu.has_half_floats() { 4.0 } else { 1.0 },
        }
    }
}

/// What a [`Parity`](super::Parity) has found so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The last step that was compared, counted by the instance that has run longest.
    pub steps: u64,
    /// How many particles were alive in it.
    pub particles: u64,
    /// Whether every number of every particle has been equal at every comparison.
    pub bit_exact: bool,
    /// The largest difference in position in the long run, as a share of the effect's extent.
    pub position_error: f32,
    /// The worst region of any picture, in sRGB levels.
    pub image_error: f32,
    /// The first thing that was beyond the tolerance.
    pub mismatch: Option<Mismatch>,
    /// Emitters whose states were not compared: they or their parents collide with a depth texture,
    /// which the reference can't read. Their sprites and pictures still are.
    pub uncompared: BTreeSet<String>,
}

/// A difference between the back ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The comparison that found it.
    pub check: Check,
    /// The step after which it was found. Step 0 holds the births at time 0.
    pub step: u64,
    /// The first particle that differs, unless it is a picture that does.
    pub particle: Option<ParticleId>,
    /// What differs, such as `position`.
    pub attribute: String,
    /// What the reference has.
    pub expected: String,
    /// What the GPU has.
    pub actual: String,
}

/// One of the comparisons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// Both back ends from the same state.
    SingleStep,
    /// Each back end from its own state, since the start.
    LongRun,
    /// Which particles a view sees, and their place, size and colour.
    Sprites,
    /// The order in which they are drawn.
    Order,
    /// The picture.
    Image,
}

impl Report {
    pub(super) fn new() -> Self {
        Self {
            steps: 0,
            particles: 0,
            bit_exact: true,
            position_error: 0.0,
            image_error: 0.0,
            mismatch: None,
            uncompared: BTreeSet::new(),
        }
    }

    /// Whether everything was within the tolerance.
    pub fn passed(&self) -> bool {
        self.mismatch.is_none()
    }

    pub(super) fn note(&mut self, mismatch: impl FnOnce() -> Mismatch) {
        self.mismatch.get_or_insert_with(mismatch);
    }
}

/// The reference's value of something, and the GPU's.
pub(super) type Values<'a> = [&'a dyn fmt::Debug; 2];

impl Mismatch {
    pub(super) fn new(check: Check, step: u64, attribute: &str, values: Values) -> Self {
        let [expected, actual] = values.map(|value| format!("{value:?}"));
        Self { check, step, particle: None, attribute: attribute.into(), expected, actual }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mismatch) = &self.mismatch {
            return mismatch.fmt(f);
        }
        write!(f, "{} particles after {} steps, ", self.particles, self.steps)?;
        if self.bit_exact {
            f.write_str("equal to the bit")?;
        } else {
            write!(f, "positions within {:.1e} of the extent", self.position_error)?;
        }
        write!(f, "; worst image region {:.2} levels", self.image_error)?;
        self.uncompared.iter().try_for_each(|name| {
            write!(f, "; could not compare `{name}`, which collides with a depth texture")
        })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} differs at step {}: ", self.check, self.step)?;
        if let Some(particle) = &self.particle {
            write!(f, "particle {particle}, ")?;
        }
        write!(f, "{}: expected {}, found {}", self.attribute, self.expected, self.actual)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SingleStep => "single step",
            Self::LongRun => "long run",
            Self::Sprites => "sprite",
            Self::Order => "order",
            Self::Image => "image",
        })
    }
}
