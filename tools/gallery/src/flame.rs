//! A tongue of flame that loops in 32 frames.
//!
//! Each pixel follows the rising, swirling air back to the fuel that it came from, and is as hot as
//! what is left of that. The air's noise repeats in time, so the flame does.

use glam::{Vec2, Vec3};

use crate::math::{bell, ramp, smoothstep};
use crate::noise::Noise;
use crate::sheet::Sheet;

const FRAMES: u32 = 32;
const STEPS: u32 = 8;
/// The flame is worked out in a space that is 2 wide and this high.
const HEIGHT: f32 = 3.2;
const COLORS: [[f32; 3]; 5] =
    [[0.8, 0.2, 0.04], [1.0, 0.42, 0.08], [1.0, 0.6, 0.17], [1.0, 0.76, 0.33], [1.0, 0.9, 0.6]];

pub fn flame() -> Vec<u8> {
    let noise = Noise::rolling(3, 5);
    let heat = |frame: u32, point: Vec2| {
        let place = Vec2::new(point.x, (point.y + 1.0) / 2.0 * HEIGHT);
        let margin = smoothstep(1.0, 0.85, point.x.abs()) * smoothstep(1.0, 0.85, point.y);
        heat_at(&noise, place, frame as f32 / FRAMES as f32) * margin
    };
    let color = |heat: f32| ramp(&COLORS, heat).extend(heat.powf(1.3));
    Sheet::paint([8, 4], [96, 160], heat).to_indexed(color)
}

/// The eddies rise by one period of the noise in one loop.
fn eddy_place(place: Vec2, time: f32) -> Vec3 {
    Vec3::new(place.x * 0.27, place.y * 0.17 - time, 0.31 + place.y * 0.06)
}

fn swirl(noise: &Noise, place: Vec2, time: f32) -> Vec2 {
    let stream = |place: Vec2| {
        let at = eddy_place(place, time);
        noise.at(at) + 0.3 * noise.at(at * 2.0 + 0.4)
    };
    let (here, nudge) = (stream(place), 0.08);
    let slope = Vec2::new(stream(place + Vec2::X * nudge), stream(place + Vec2::Y * nudge)) - here;
    slope.perp() / nudge
}

fn heat_at(noise: &Noise, place: Vec2, time: f32) -> f32 {
    let (mut origin, mut then) = (place, time);
    let rise = place.y / STEPS as f32;
    for _ in 0..STEPS {
        let unrest = 0.09 + 0.075 * origin.y.max(0.0);
        origin -= (Vec2::Y + swirl(noise, origin, then) * unrest) * rise;
        // The gas is a little faster than its eddies, so they fold it.
        then -= rise * 0.14;
    }
    let gusts = noise.layered(Vec3::new(origin.x * 0.5, origin.y * 0.1 - then, 0.7), 0.5);
    let spent = (place.y + origin.y) / HEIGHT;
    let fuel =
        1.0 - (origin.x / 0.66).powi(2).min(4.0) + 0.5 * gusts * (0.4 + spent) - 1.45 * spent;
    // It burns where the fuel meets the air, so it has a crisp, bright rim.
    let body = smoothstep(0.0, 0.14, fuel) * (0.3 + 0.75 * fuel) + 0.14 * bell(fuel - 0.16, 0.1);
    let streaks = noise.at(Vec3::new(origin.x * 1.1, -then, 0.2));
    body * (1.0 + 0.4 * streaks)
        * (1.15 - 0.5 * spent)
        * smoothstep(0.0, 0.6, place.y - 0.5 * place.x * place.x)
}
