//! Which instances a camera may see, by the balls that their particles stay within.

use glam::{DVec3, DVec4};

use super::camera::Camera;
use crate::compile::Extent;
use crate::scene::matrix::stretch_of;
use crate::scene::{Instance, World};

/// A camera, ready to be tested against.
pub(super) struct Sight<'a> {
    camera: &'a Camera,
    /// In view space. They face inwards, and have normals of length 1.
    planes: Vec<DVec4>,
    stretch: f64,
    /// About how far a perspective view sees in any direction.
    range: f64,
    /// What the terms of an extent's radius are multiplied by.
    weather: DVec3,
    /// The world's Y in view space, if gravity has always been along that.
    up: Option<DVec3>,
}

impl<'a> Sight<'a> {
    pub fn new(camera: &'a Camera, world: &World) -> Self {
        let planes = camera.uniforms.planes().map(|plane| plane.as_dvec4());
        let planes = planes.into_iter().map(|plane| plane / plane.truncate().length());
        let view = &camera.uniforms;
        let far = view.planes()[5 - view.is_reversed as usize].as_dvec4();
        let corner = (view.viewport / (2.0 * view.pixel_scale)).extend(1.0).length();
        let range = (far.w / far.z).abs() * f64::from(corner);
        let [gravity, wind] = world.running.strongest;
        Self {
            camera,
            range: if view.w_row.x != 0.0 && range.is_finite() { range } else { f64::INFINITY },
            // An infinite projection has no far plane.
            planes: planes.filter(|plane| plane.is_finite()).collect(),
            stretch: stretch_of(glam::DMat3::from_mat4(camera.to_view)),
            weather: DVec3::new(1.0, gravity, wind),
            up: (!world.running.has_gravity_tilted).then(|| camera.to_view.y_axis.truncate()),
        }
    }

    /// How far something of an instance is outside the view. It is 0 or less if that may be seen.
    /// The second number is how far it would be if the view turned to it.
    pub fn gaps_to(&self, instance: &Instance, extent: &Extent) -> [f64; 2] {
        let view = &self.camera.uniforms;
        if !instance.is_settled() {
            return [0.0; 2];
        }

        let fall = extent.fall * self.weather.y * instance.reach_scale();
        let (tilted, fall) = match self.up.filter(|_| instance.motion.is_upright) {
            Some(up) => (0.0, up * fall),
            None => (fall, DVec3::ZERO),
        };
        let radius =
            (extent.radius.dot(self.weather) * instance.reach_scale() + tilted) * self.stretch;
        let centre = self.camera.to_view.transform_point3(instance.motion.place);
        let [slope, offset] = view.w_row.as_dvec2().to_array();
        let w = (slope * centre.z + offset).abs() + slope.abs() * (radius + fall.z.abs());
        let margin = extent.pixels * w / f64::from(view.pixel_scale.abs().min_element());
        let outside = self.planes.iter().map(|plane| {
            -plane.dot(centre.extend(1.0)) - plane.truncate().dot(fall).abs() - margin
        });
        let range = if slope == 0.0 { centre.z * f64::from(view.forward) } else { centre.length() };
        let faded = range - fall.length() - extent.far * 2.0 * f64::from(view.size_scale);
        let gap = outside.fold(faded, f64::max) - radius;
        let turned = if slope == 0.0 { gap } else { faded.max(range - self.range) - radius };
        if radius.is_finite() { [gap, turned] } else { [0.0; 2] }
    }

    /// Likewise for all of an instance. It is infinite if the view never shows that.
    pub fn gaps(&self, instance: &Instance) -> [f64; 2] {
        let is_shown =
            !instance.controls.hidden && instance.controls.layers & self.camera.layers != 0;
        let is_for_shadows = self.camera.uniforms.casts_shadows != 0 && !self.camera.wants_lights;
        let extent = instance.program.extents[usize::from(is_for_shadows)].as_ref();
        extent
            .filter(|_| is_shown)
            .map_or([f64::INFINITY; 2], |extent| self.gaps_to(instance, extent))
    }
}

impl World {
    /// Plans the steps that are owed, lets the instances sleep that none of these cameras sees, and
    /// wakes those that one does or soon will.
    pub fn watch<'a>(&mut self, cameras: impl Iterator<Item = &'a Camera>) {
        let sights: Vec<_> = cameras.map(|camera| Sight::new(camera, self)).collect();
        self.is_watched = self.sleeps && !sights.is_empty();
        let (is_watched, update, most_steps) = (self.is_watched, self.updates, self.catch_up_steps);
        let has_room = self.running.pool.spare() > u64::from(self.running.pool.budget / 4);
        self.plan_heeding(|instance| {
            let gaps = sights.iter().filter(|_| is_watched).map(|sight| sight.gaps(instance));
            instance.heed(
                gaps.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]),
                update,
                most_steps,
                has_room,
            )
        });
    }
}
