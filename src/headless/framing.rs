//! Placing a camera so that it sees an effect.

use glam::Vec3;

use super::Particle;

/// The camera is in front and a little above, so that a flat effect isn't seen edge on.
const TOWARDS_CAMERA: Vec3 = Vec3::new(0.0, 0.258_819, 0.965_926);
/// This share of particles at each edge may be left out, so that outliers don't shrink the rest.
const OUTLIERS: f32 = 0.002;
const MARGIN: f32 = 1.15;

/// An eye and a target for [`View::look_at`](crate::View::look_at) that frame these particles.
///
/// `fov` is vertical and in degrees. With a `target`, only the eye is chosen.
pub fn frame(
    particles: &[Particle],
    target: Option<[f32; 3]>,
    fov: f32,
    size: [u32; 2],
) -> [[f32; 3]; 2] {
    let sprite = |particle: &Particle| (Vec3::from(particle.position), particle.size / 2.0);
    let is_finite = |(position, radius): &(Vec3, f32)| position.is_finite() && radius.is_finite();
    let sprites = || particles.iter().map(sprite).filter(is_finite);
    let axes = [Vec3::X, TOWARDS_CAMERA.cross(Vec3::X), TOWARDS_CAMERA];
    let middle = |axis: Vec3| {
        let reach = |sign: f32| {
            nearly_greatest(sprites().map(|(position, radius)| sign * position.dot(axis) + radius))
        };
        axis * (reach(1.0) - reach(-1.0)) / 2.0
    };
    let target = target.map_or_else(|| axes.map(middle).into_iter().sum(), Vec3::from);

    let up_slope = (fov.to_radians() / 2.0).tan() / MARGIN;
    let side_slope = up_slope * size[0] as f32 / size[1] as f32;
    let distance = nearly_greatest(sprites().map(|(position, radius)| {
        let [x, y, z] = axes.map(|axis| axis.dot(position - target));
        z + ((x.abs() + radius) / side_slope).max((y.abs() + radius) / up_slope)
    }));
    let least = target.length() * 1e-3;
    let distance = if distance > 1e-6 { distance.max(least) } else { least.max(5.0) };
    [target + TOWARDS_CAMERA * distance, target].map(Into::into)
}

fn nearly_greatest(numbers: impl Iterator<Item = f32>) -> f32 {
    let mut numbers: Vec<_> = numbers.collect();
    if numbers.is_empty() {
        return 0.0;
    }
    let outliers = (numbers.len() as f32 * OUTLIERS) as usize;
    *numbers.select_nth_unstable_by(outliers, |a, b| b.total_cmp(a)).1
}
