//! Placing a camera so that it sees an effect.

use glam::Vec3;

use super::Particle;

/// The camera is in front and a little above, so that a flat effect isn't seen edge on.
const TOWARDS_CAMERA: Vec3 = Vec3::new(0.0, 0.258_819, 0.965_926);
/// This share of particles at each edge may be left out, so that outliers don't shrink the rest.
const OUTLIERS: f32 = 0.002;
const MARGIN: f32 = 1.15;

/// An eye and a target for [`View::look_at`](crate::View::look_at) that frame these particles.
/// A mesh is in view however it is turned.
///
/// `fov` is vertical and in degrees. With a `target`, only the eye is chosen.
pub fn frame(
    particles: &[Particle],
    target: Option<[f32; 3]>,
    fov: f32,
    size: [u32; 2],
) -> [[f32; 3]; 2] {
    let axes = [Vec3::X, TOWARDS_CAMERA.cross(Vec3::X), TOWARDS_CAMERA];
    let middle = |axis: Vec3| {
        let reach =
            |sign: f32| nearly_greatest(particles, |it| sign * it.position.dot(axis) + it.radius);
        axis * (reach(1.0) - reach(-1.0)) / 2.0
    };
    let target = target.map_or_else(|| axes.map(middle).into_iter().sum(), Vec3::from);

    let up_slope = (fov.to_radians() / 2.0).tan() / MARGIN;
    let side_slope = up_slope * size[0] as f32 / size[1] as f32;
    let distance = nearly_greatest(particles, |Extent { position, radius, is_ball }| {
        let [x, y, z] = axes.map(|axis| axis.dot(position - target));
        // A ball touches the side of the view nearer to the camera than its centre is.
        let room = |slope: f32| if is_ball { radius * slope.hypot(1.0) } else { radius };
        z + ((x.abs() + room(side_slope)) / side_slope).max((y.abs() + room(up_slope)) / up_slope)
    });
    let least = target.length() * 1e-3;
    let distance = if distance > 1e-6 { distance.max(least) } else { least.max(5.0) };
    [target + TOWARDS_CAMERA * distance, target].map(Into::into)
}

/// The room that a particle takes: a square that faces the camera, or a ball around its mesh.
struct Extent {
    position: Vec3,
    radius: f32,
    is_ball: bool,
}

impl Extent {
    fn of(particle: &Particle) -> Option<Self> {
        let position = Vec3::from(particle.position);
        let radius = particle.mesh_radius.unwrap_or(particle.size / 2.0);
        let is_ball = particle.mesh_radius.is_some();
        (position.is_finite() && radius.is_finite()).then_some(Self { position, radius, is_ball })
    }
}

/// Meshes are ranked apart from sprites, or one large mesh among many sparks would be an outlier.
fn nearly_greatest(particles: &[Particle], measure: impl Fn(Extent) -> f32) -> f32 {
    let among = |is_ball: bool| {
        let extents = particles.iter().filter_map(Extent::of).filter(|it| it.is_ball == is_ball);
        let mut numbers: Vec<_> = extents.map(&measure).collect();
        let outliers = (numbers.len() as f32 * OUTLIERS) as usize;
        (!numbers.is_empty())
            .then(|| *numbers.select_nth_unstable_by(outliers, |a, b| b.total_cmp(a)).1)
    };
    [false, true].into_iter().filter_map(among).reduce(f32::max).unwrap_or(0.0)
}
