//! Pictures of single effects, and what can be measured in them.

use std::sync::{Mutex, PoisonError};

use glam::{Mat4, Vec2, Vec3};
use motes::effect::Color;
use motes::headless::Headless;
use motes::{Effect, EffectId, Image, InstanceId, Options, Spawn, View};

use crate::support::*;

pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
pub const WHITE: [f32; 3] = [1.0; 3];
pub const BLACK: [f32; 3] = [0.0; 3];

/// Like `on_both`, but tests take turns at one GPU scene, as compiling is most of their time.
pub fn in_studio(mut test: impl FnMut(&mut Studio)) {
    static SHARED: Mutex<Option<Studio>> = Mutex::new(None);
    println!("on the CPU reference");
    test(&mut Studio::new(Headless::on_cpu(&Options::default()).unwrap()));
    println!("on the GPU");
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let on_gpu = || Studio::new(Headless::on_gpu(&device(), &Options::default()).unwrap());
    let mut studio = shared.take().unwrap_or_else(on_gpu);
    test(&mut studio);
    studio.clear();
    *shared = Some(studio);
}

/// A scene with one effect playing at a time.
pub struct Studio {
    pub player: Player,
    pub playing: Option<EffectId>,
}

impl Studio {
    fn new(headless: Headless) -> Self {
        Self { player: Player(headless), playing: None }
    }

    fn clear(&mut self) {
        self.playing.take().into_iter().for_each(|id| self.player.scene().unload(id).unwrap());
    }

    #[track_caller]
    pub fn start(&mut self, effect: &Effect, how: impl Into<Spawn>) -> InstanceId {
        self.clear();
        let id = self.player.scene().load(effect).unwrap();
        self.playing = Some(id);
        self.player.scene().spawn(id, how).unwrap()
    }

    /// Lets time pass, and looks over black.
    #[track_caller]
    pub fn after(&mut self, seconds: f64, view: &View) -> Shot {
        self.player.play(seconds);
        Shot::new(self.player.render(view), view)
    }

    /// An effect as it starts, before a grey wall at this Z.
    #[track_caller]
    pub fn before_wall(&mut self, effect: &Effect, z: f32, view: &View) -> Shot {
        self.start(effect, [0.0; 3]);
        self.player.play(0.0);
        let wall =
            ray_cast::traced(view, |start, ray| Some(((z - start.z) / ray.z, Vec3::splat(0.5))));
        Shot::new(self.player.0.render_over(view, &wall).unwrap(), view)
    }

    /// The emitters, `seconds` after they start at the origin.
    #[track_caller]
    pub fn shoot(&mut self, emitters: &str, seconds: f64, view: &View) -> Shot {
        println!("{emitters}");
        self.start(&textured(emitters), [0.0; 3]);
        self.after(seconds, view)
    }
}

/// An emitter of one particle that lives for ten seconds.
pub fn one(settings: &str) -> String {
    format!(r#"{{ "emission": {{ "count": 1 }}, "lifetime": 10, {settings} }}"#)
}

pub fn painted(size: [u32; 2], paint: impl Fn(u32, u32) -> [f32; 4]) -> Image {
    let mut image = Image::new(size, Color::BLACK).unwrap();
    for (pixel, index) in image.pixels_mut().iter_mut().zip(0..) {
        *pixel = paint(index % size[0], index / size[0]);
    }
    image
}

/// An even image whose channels, as a file would store them, are these.
pub fn storing([red, green, blue, alpha]: [f32; 4]) -> Image {
    let linear = |x: f32| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    let [red, green, blue] = [red, green, blue].map(|x| linear(x) * alpha);
    painted([4, 4], |_, _| [red, green, blue, alpha])
}

/// With the texture `quarters`, which has red and green above blue and white, and `ramp`, whose
/// red is U and whose green is V.
#[track_caller]
pub fn textured(emitters: &str) -> Effect {
    let quarter = |x: u32, y: u32| [RED, GREEN, BLUE, WHITE][(x / 32 + y / 32 * 2) as usize];
    let share = |x: u32| (x as f32 + 0.5) / 64.0;
    let mut effect = effect(emitters);
    let opaque = |[r, g, b]: [f32; 3]| [r, g, b, 1.0];
    effect.assets.insert_image("quarters", painted([64; 2], |x, y| opaque(quarter(x, y))));
    effect.assets.insert_image("ramp", painted([64; 2], |x, y| [share(x), share(y), 1.0, 1.0]));
    effect
}

/// A picture that is asked about points in the world.
pub struct Shot {
    pub image: Image,
    to_clip: Mat4,
}

impl Shot {
    #[track_caller]
    pub fn new(image: Image, view: &View) -> Self {
        assert!(image.pixels().as_flattened().iter().all(|x| x.is_finite()));
        let [view, projection] =
            [view.view, view.projection].map(|m| Mat4::from_cols_array_2d(&m.0));
        Self { image, to_clip: projection * view }
    }

    /// The colour of the pixel that a point is in.
    #[track_caller]
    pub fn at(&self, point: impl Into<Vec3>) -> [f32; 3] {
        let clip = self.to_clip.project_point3(point.into()).truncate();
        assert!(clip.abs().max_element() < 1.0, "{clip} is out of the picture");
        let size = Vec2::from(self.image.size().map(|side| side as f32));
        let at = ((clip * Vec2::new(0.5, -0.5) + 0.5) * size).as_uvec2();
        let [r, g, b, _] = pixel(&self.image, at.x, at.y);
        [r, g, b]
    }

    /// The pixels that have any blue, from the middle and upwards, and how much.
    pub fn lit(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let [width, height] = self.image.size();
        let lit = self.image.pixels().iter().zip(0..).filter(|(pixel, _)| pixel[2] > 2e-3);
        lit.map(move |(pixel, index): (_, u32)| {
            let x = (index % width) as f32 + 0.5 - width as f32 / 2.0;
            (Vec2::new(x, height as f32 / 2.0 - 0.5 - (index / width) as f32), pixel[2])
        })
    }

    pub fn area(&self) -> f32 {
        self.lit().map(|(_, blue)| blue).sum()
    }

    /// The middle, width and height of the upright rectangle that has the same moments, in pixels.
    pub fn rectangle(&self) -> [f32; 4] {
        let mean = |of: &dyn Fn(Vec2) -> Vec2| {
            self.lit().map(|(at, blue)| of(at) * blue).sum::<Vec2>() / self.area()
        };
        let middle = mean(&|at| at);
        let size = (12.0 * mean(&|at| (at - middle) * (at - middle))).map(f32::sqrt);
        [middle.x, middle.y, size.x, size.y]
    }

    /// That `quarters` is there, and reaches no further. The axes go from its middle to its edges.
    #[track_caller]
    pub fn assert_quarters(&self, middle: impl Into<Vec3>, right: Vec3, up: Vec3) {
        let middle = middle.into();
        for (x, y, color) in
            [(-1.0, 1.0, RED), (1.0, 1.0, GREEN), (-1.0, -1.0, BLUE), (1.0, -1.0, WHITE)]
        {
            let at =
                |across: f32, upwards: f32| self.at(middle + right * x * across + up * y * upwards);
            assert_near(at(0.5, 0.5), color, 0.02);
            assert_near(at(0.87, 0.87), color, 0.02);
            assert_near(at(1.13, 0.87), BLACK, 0.02);
            assert_near(at(0.87, 1.13), BLACK, 0.02);
        }
    }
}
