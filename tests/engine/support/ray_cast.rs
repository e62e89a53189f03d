//! A host's scene as pixels, worked out by casting rays: a chequered floor and a pillar.

use glam::{Mat4, Vec3, Vec3Swizzles};
use motes::effect::Color;
use motes::{Backdrop, Image, View};

/// `hit` gives the distance along a unit ray and the colour there, if it strikes anything.
pub fn traced(view: &View, hit: impl Fn(Vec3, Vec3) -> Option<(f32, Vec3)>) -> Backdrop {
    let [to_view, projection] =
        [view.view, view.projection].map(|m| Mat4::from_cols_array_2d(&m.0));
    let (to_clip, [width, height]) = (projection * to_view, view.size);
    let to_world = to_clip.as_dmat4().inverse();
    let [near, beyond, far] = if view.reversed_z { [1.0, 0.5, 0.0] } else { [0.0, 0.5, 1.0] };
    let mut backdrop =
        Backdrop::from(Image::new(view.size, Color([0.02, 0.03, 0.06, 1.0])).unwrap());
    let mut depths = Vec::new();
    for (pixel, index) in backdrop.color.pixels_mut().iter_mut().zip(0..) {
        let x = (f64::from(index % width) + 0.5) / f64::from(width) * 2.0 - 1.0;
        let y = 1.0 - (f64::from(index / width) + 0.5) / f64::from(height) * 2.0;
        let [start, further] = [near, beyond].map(|z| to_world.project_point3([x, y, z].into()));
        let (start, ray) = (start.as_vec3(), (further - start).normalize().as_vec3());
        depths.push(hit(start, ray).map_or(far as f32, |(distance, color)| {
            *pixel = color.extend(1.0).into();
            to_clip.project_point3(start + ray * distance).z.clamp(0.0, 1.0)
        }));
    }
    backdrop.depth = Some(depths);
    backdrop
}

pub fn floor_and_pillar(view: &View) -> Backdrop {
    traced(view, |start, ray| {
        let boxes = [([-6.0, -1.0, -8.0], [6.0, 0.0, 6.0]), ([1.0, 0.0, -2.5], [2.0, 3.0, -1.5])];
        let strike = |(low, high): ([f32; 3], [f32; 3])| {
            let [a, b] = [low, high].map(|corner| (Vec3::from(corner) - start) / ray);
            let (enters, leaves) = (a.min(b), a.max(b).min_element());
            let distance = enters.max_element();
            let is_light =
                (start + ray * (distance + 1e-3)).xz().floor().element_sum() % 2.0 == 0.0;
            let shade = match enters.max_position() {
                1 => [0.05, 0.11][usize::from(is_light)],
                side => [0.04, 0.0, 0.14][side],
            };
            (0.0 < distance && distance < leaves).then_some((distance, Vec3::splat(shade)))
        };
        boxes.into_iter().filter_map(strike).min_by(|a, b| a.0.total_cmp(&b.0))
    })
}
