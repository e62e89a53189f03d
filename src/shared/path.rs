//! The twin of `common/path.wesl`, which the host needs too for an emitter's position.

use glam::{Vec3, Vec4};

use super::{PATH_SEGMENTS, mix};

/// The point at a share of a path's length, and how it moves with that share. `path` are the inputs
/// from its first word on.
pub fn path_at(path: &[f32], share: f32) -> (Vec3, Vec3) {
    let head = Vec4::from_slice(path);
    let within = if head.y != 0.0 { share - share.floor() } else { share.clamp(0.0, 1.0) };
    let place = within * PATH_SEGMENTS as f32;
    let segment = place.floor().min((PATH_SEGMENTS - 1) as f32);
    let [before, a, b, after] =
        [1, 2, 3, 4].map(|word| Vec3::from_slice(&path[4 * (segment as usize + word)..]));
    let (x, chord) = (place - segment, b - a);
    let [leave, arrive] =
        [(b - before) * 0.5 - chord, (after - a) * 0.5 - chord].map(|it| it * head.z);
    let bend = leave - (leave + arrive) * x;
    let slope = chord + bend * (1.0 - (x + x)) - (leave + arrive) * (x * (1.0 - x));
    let is_moving = head.y != 0.0 || within == share;
    (
        mix(a, b, x) + bend * (x * (1.0 - x)),
        slope * if is_moving { PATH_SEGMENTS as f32 } else { 0.0 },
    )
}
