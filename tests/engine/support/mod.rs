//! Devices, effects and assertions that the tests share.

pub mod births;
pub mod host;
pub mod host_data;
pub mod pictures;
pub mod random;
pub mod random_effects;
pub mod random_expressions;
pub mod random_functions;
pub mod ray_cast;
pub mod script;
pub mod single_particle;
pub mod walls;

use glam::Vec3;
use motes::effect::Color;
use motes::headless::{Device, Headless, Particle};
use motes::{Effect, Image, InstanceId, Options, Spawn, View};

pub const STEP: f64 = 1.0 / 60.0;

/// With WebGPU's default limits. Without an adapter a test fails: it never passes by skipping.
pub fn device() -> Device {
    Device::open_with_default_limits().expect("`tools/test` installs a software adapter")
}

/// An effect from the JSON of its emitters, without the list's brackets.
#[track_caller]
pub fn effect(emitters: &str) -> Effect {
    Effect::from_json(&format!(r#"{{ "emitters": [{emitters}] }}"#)).unwrap()
}

/// Runs a test on the CPU reference and then on the GPU.
pub fn on_both(test: impl FnMut(&mut Player)) {
    on_both_with(&Options::default(), test);
}

pub fn on_both_with(options: &Options, mut test: impl FnMut(&mut Player)) {
    // The harness shows these lines with a failure.
    println!("on the CPU reference");
    test(&mut on_cpu(options));
    let device = device();
    println!("on {device}");
    test(&mut Player(Headless::on_gpu(&device, options).unwrap()));
}

pub fn on_gpu(options: &Options) -> Player {
    Player(Headless::on_gpu(&device(), options).unwrap())
}

/// For tests of very many effects, which would each cost the GPU its kernels. Parity carries their
/// results over.
pub fn on_cpu(options: &Options) -> Player {
    Player(Headless::on_cpu(options).unwrap())
}

/// A [`Headless`] on which every error fails the test.
pub struct Player(pub Headless);

impl Player {
    pub fn scene(&mut self) -> &mut motes::Scene {
        self.0.scene()
    }

    /// Loads an effect and spawns it at the origin.
    #[track_caller]
    pub fn start(&mut self, effect: &Effect) -> InstanceId {
        self.start_as(effect, Spawn::default())
    }

    #[track_caller]
    pub fn start_as(&mut self, effect: &Effect, how: impl Into<Spawn>) -> InstanceId {
        let id = self.scene().load(effect).unwrap();
        self.scene().spawn(id, how).unwrap()
    }

    #[track_caller]
    pub fn play(&mut self, seconds: f64) {
        self.0.play(seconds, 60.0, |_| {}).unwrap();
    }

    #[track_caller]
    pub fn particles(&mut self) -> Vec<Particle> {
        self.0.particles().unwrap()
    }

    /// The particles that an effect has after `seconds`. The scene is left as it was.
    #[track_caller]
    pub fn run(&mut self, effect: &Effect, seconds: f64) -> Vec<Particle> {
        let id = self.scene().load(effect).unwrap();
        self.scene().spawn(id, Spawn::default()).unwrap();
        self.play(seconds);
        let particles = self.particles();
        self.scene().unload(id).unwrap();
        particles
    }

    /// Over black.
    #[track_caller]
    pub fn render(&mut self, view: &View) -> Image {
        self.0.render(view, Color::BLACK).unwrap()
    }
}

/// Looks down -Z from z = 100 without perspective. A metre is a pixel, and the origin is the middle.
pub fn flat_view(size: [u32; 2]) -> View {
    let [x, y] = size.map(|side| side as f32 / 2.0);
    let projection = glam::camera::rh::proj::directx::orthographic(-x, x, -y, y, 0.0, 200.0);
    View::new([0.0, 0.0, -100.0], projection.to_cols_array(), size)
}

pub fn pixel(image: &Image, x: u32, y: u32) -> [f32; 4] {
    image.pixels()[(y * image.size()[0] + x) as usize]
}

pub fn position(particle: &Particle) -> Vec3 {
    particle.position.into()
}

pub fn velocity(particle: &Particle) -> Vec3 {
    particle.velocity.into()
}

/// Each component within `tolerance`.
#[track_caller]
pub fn assert_near<const N: usize>(
    actual: impl Into<[f32; N]>,
    expected: [f32; N],
    tolerance: f32,
) {
    let actual = actual.into();
    let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// That samples in 0..1 are spread evenly, by Kolmogorov's test at about one chance in a million.
#[track_caller]
pub fn assert_uniform(samples: impl IntoIterator<Item = f32>) {
    let mut samples: Vec<_> = samples.into_iter().collect();
    samples.sort_by(f32::total_cmp);
    let count = samples.len() as f32;
    assert!(count >= 1000.0, "{count} samples are too few to judge");
    let gaps = samples.iter().enumerate().map(|(rank, x)| (x - (rank as f32 + 0.5) / count).abs());
    let worst = gaps.fold(0.0, f32::max);
    assert!(worst < 2.7 / count.sqrt(), "the distribution is off by {worst}");
    assert!(samples[0] > -1e-4 && samples[samples.len() - 1] < 1.0 + 1e-4, "out of range");
}

/// The angle about Y, as a share of a turn.
pub fn turns_about_y(vector: Vec3) -> f32 {
    vector.z.atan2(vector.x) / std::f32::consts::TAU + 0.5
}
