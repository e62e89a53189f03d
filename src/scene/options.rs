//! What the host chooses: for a scene, for a new instance, and for a playing one.

use crate::effect::{Datum, Quality};
use crate::error::{Error, check_range};
use crate::{Matrix, Up};

/// How a scene runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Simulation steps a second, from 1 to 1,000. The default is 60.
    pub step_rate: u32,
    /// The most time that one update passes on. The rest of a longer frame is dropped, which bounds
    /// its work. The default is a quarter of a second.
    pub max_frame_time: f64,
    /// The budget: how many particles the pool may grow to hold, in pages of 64. Births beyond it
    /// are counted as lost. The default is as many as the device's buffers allow.
    pub max_particles: Option<u32>,
    /// Which of an effect's overrides are applied when it is loaded. The default is high.
    pub quality: Quality,
    /// Whether particles have the same bits on every adapter and on the CPU, as they do by default.
    /// Without it steps take fewer instructions, and results repeat only on one adapter and driver.
    pub exact_arithmetic: bool,
    /// Whether instances that no view sees [sleep](crate::Status::asleep), as they do by default.
    pub sleep: bool,
    /// The most steps that a seek, a prewarm or a waking instance takes in one `prepare`, besides the
    /// frame's own. It isn't drawn until it has caught up. By default it catches up at once, as it
    /// always does on the CPU.
    pub catch_up_steps: Option<u32>,
    /// Which axis of the host's world points up. Effects stand upright either way, and all points,
    /// directions and transforms that a scene takes or gives are in the host's axes. The default is Y.
    pub up: Up,
    /// The host's cache for the driver's work, which every pipeline is made with.
    pub pipeline_cache: Option<wgpu::PipelineCache>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            step_rate: 60,
            max_frame_time: 0.25,
            max_particles: None,
            quality: Quality::High,
            exact_arithmetic: true,
            sleep: true,
            catch_up_steps: None,
            up: Up::Y,
            pipeline_cache: None,
        }
    }
}

/// How an instance begins. Converts from anything that a [`Matrix`] does, such as a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The transform from the effect's space to the world's.
    pub transform: Matrix,
    /// Picks the random numbers. By default, an effect's instances get 0, 1, 2 and so on.
    pub seed: Option<u64>,
    /// Begin as if the instance had been playing for this many seconds.
    pub prewarm: f64,
    /// Whether it starts at once, as it does by default, or waits to be started.
    pub emitting: bool,
    /// The settings that can also be changed later.
    pub controls: Controls,
    /// The effect's parameters that begin with another value than their default, by name.
    pub parameters: Vec<(String, Datum)>,
}

impl Spawn {
    /// Sets one of the [`parameters`](field@Self::parameters).
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl Into<Datum>) -> Self {
        self.parameters.push((name.into(), value.into()));
        self
    }
}

impl Default for Spawn {
    fn default() -> Self {
        Self::from(Matrix::IDENTITY)
    }
}

impl<M: Into<Matrix>> From<M> for Spawn {
    fn from(transform: M) -> Self {
        let (transform, controls) = (transform.into(), Controls::default());
        Self {
            transform,
            seed: None,
            prewarm: 0.0,
            emitting: true,
            controls,
            parameters: Vec::new(),
        }
    }
}

/// An instance's settings: see [`Scene::adjust`](crate::Scene::adjust).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Stops the instance's clock. It is still drawn.
    pub paused: bool,
    /// Leaves the instance out of every view. It still plays.
    pub hidden: bool,
    /// A view shows the instance if this and its [`layers`](crate::View::layers) share a bit.
    /// The default is bit 0.
    pub layers: u32,
    /// How fast the instance's clock runs, from 0 to 100.
    pub time_scale: f32,
    /// Multiplies the colour of all its particles, as linear RGBA.
    pub tint: [f32; 4],
    /// Multiplies the size of all its particles.
    pub size: f32,
    /// Multiplies the speed of new particles.
    pub speed: f32,
    /// Multiplies emission rates at once, and counts from the next cycle on.
    pub rate: f32,
    /// The point in the world that a [launch](crate::effect::Direction::Target) can aim at.
    pub target: [f32; 3],
    /// Once the [budget](Options::max_particles) is spent, its births take the place of the oldest
    /// particles of instances whose priority is lower. The default is 0.
    pub priority: i32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            paused: false,
            hidden: false,
            layers: 1,
            time_scale: 1.0,
            tint: [1.0; 4],
            size: 1.0,
            speed: 1.0,
            rate: 1.0,
            target: [0.0; 3],
            priority: 0,
        }
    }
}

impl Controls {
    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("time scale", [self.time_scale], 0.0..=100.0)?;
        check_range("tint", self.tint, 0.0..=1e4)?;
        check_range("size multiplier", [self.size], 0.0..=1e4)?;
        check_range("speed multiplier", [self.speed], -1e4..=1e4)?;
        check_range("rate multiplier", [self.rate], 0.0..=1e4)?;
        check_range("target", self.target, -1e12..=1e12)
    }
}
