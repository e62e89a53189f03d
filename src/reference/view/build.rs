//! The twin of `view/build.wesl`.

use glam::{UVec4, Vec2, Vec3, Vec4};

use super::flipbook::frame_at;
use super::present::Stage;
use super::projection::sort_key;
use super::thin::least_half_width;
use crate::reference::common::rotation::{Basis, from_basis};
use crate::reference::common::value::Moment;
use crate::shared::*;

/// What a view's kernels have at hand for one draw job.
pub struct JobContext<'a> {
    pub stage: &'a Stage<'a>,
    pub view: &'a ViewUniforms,
    pub job: &'a DrawJob,
    pub params: &'a EmitterParams,
}

pub struct Placed {
    pub centre: Vec3,
    pub radius: f32,
    pub axis: Vec3,
    pub fade: f32,
    pub scale: f32,
}

/// Half a primitive's width or height in pixels, and the factor on alpha that offsets any widening.
#[derive(Clone, Copy)]
pub struct Extent {
    pub pixels: f32,
    pub fade: f32,
}

fn ramp(line: Vec2, x: f32) -> f32 {
    saturate(line.x * x + line.y)
}

pub fn pack_colors(ends: [Vec4; 2]) -> UVec4 {
    let [[x, y], [z, w]] = ends.map(|c| [pack_pair(c.x, c.y), pack_pair(c.z, c.w.min(1.0))]);
    UVec4::new(x, y, z, w)
}

impl JobContext<'_> {
    pub fn has(&self, flags: MaterialFlags) -> bool {
        self.params.material.flags.intersects(flags)
    }

    fn onto_ground(&self, point: Vec3) -> (Vec3, Vec3) {
        let ground = &self.params.render.ground;
        let local = transform_point(&ground.to_local, point);
        if ground.kind == COLLIDER_PLANE {
            let normal = transform_gradient(&ground.to_local, Vec3::Y);
            return (point - normal * local.y, normal);
        }
        let (normal, height) = self.stage.tables.ground_under(ground, local);
        (point + Vec3::Y * (height - local.y), normal)
    }

    pub fn density(&self) -> f32 {
        self.view.pixel_scale.y.abs() * self.job.resolution
    }

    pub fn safe_w(&self, centre: Vec3, radius: f32) -> f32 {
        self.view.w_at(centre).max(self.view.w_row.x.abs() * radius * 0.01).max(1e-12)
    }

    pub fn place_in_view(&self, mut position: Vec3, rotation: Vec4, size: f32) -> Placed {
        let Self { view, job, params: EmitterParams { render, .. }, .. } = *self;
        let mut axis = match render.axes {
            AXES_EFFECT => transform_vector(&job.pose, render.axis),
            AXES_PARTICLE => {
                from_basis(Basis { rotation, handedness: handedness_of(&job.pose) }, render.axis)
            }
            _ => render.axis,
        };
        let mut fade = 1.0;
        if self.has(MaterialFlags::GROUND | MaterialFlags::BOUNDS) {
            let to_effect = invert(&job.pose);
            let in_effect = transform_point(&to_effect, position);
            fade = (in_effect - render.bounds).abs().cmple(render.bounds_extent).all().into();
            if self.has(MaterialFlags::GROUND) {
                let (point, normal) = self.onto_ground(in_effect);
                position = transform_point(&job.pose, point);
                axis = transform_gradient(&to_effect, normal);
            }
        }

        let (metre, mut centre) = (view.metre(), view.to_view * position + job.origin);
        let range = view.distance_to(centre);
        fade *= ramp(render.near, range / metre) * ramp(render.far, range / metre);
        centre += view.towards_camera(centre) * (render.towards_camera * metre);
        let scale = match self.has(MaterialFlags::KEEP_SIZE) && view.is_perspective() {
            true => (1.0 - render.towards_camera * metre / range.max(1e-12)).max(0.0),
            false => 1.0,
        };
        let radius = size.max(0.0) * view.size_scale * scale;
        let pixels = 2.0 * radius * view.pixel_scale.y.abs() / self.safe_w(centre, radius);
        fade *= ramp(render.small, pixels) * ramp(render.large, pixels);
        Placed { centre, radius, axis: view.direction_in_view(axis), fade, scale }
    }

    /// The twin of both `hairline` and `at_least_a_pixel`.
    pub fn extent(&self, half_pixels: f32, is_hairline: bool) -> Extent {
        let (least, resolution) = (self.params.render.min_pixels, self.job.resolution);
        let given = if is_hairline { 0.5 * resolution } else { half_pixels };
        let wanted = given.max(0.5 * least * resolution);
        let pixels = wanted.max(least_half_width(self.params.material));
        Extent { pixels, fade: wanted / pixels }
    }

    pub fn new_primitive(&self, moment: Moment, age: f32) -> Primitive {
        let render = &self.params.render;
        let value = |scalar| self.stage.tables.evaluate(scalar, moment);
        let frame = self
            .has(MaterialFlags::FLIPBOOK)
            .then(|| frame_at(self.stage.tables, render, moment, age));
        let ([tile, next], blend) = frame.unwrap_or_default();

        Primitive {
            row: self.job.emitter.row,
            identity: moment.identity,
            tiles: tile | next << 16,
            life_and_blend: pack_pair(saturate(moment.life), blend),
            glow: pack_pair(saturate(value(render.additive)), value(render.emissive)),

            ..Primitive::default()
        }
    }

    /// Gives a primitive its sort key, or returns `None` if it can't be seen.
    pub fn with_key(&self, mut primitive: Primitive) -> Option<Primitive> {
        if self.job.role == ROLE_BILLBOARD {
            self.fit_to_pixels(&mut primitive);
        }
        let (view, sphere) = (self.view, primitive.bounding_sphere(self.job.role));
        let has_alpha = (primitive.colors.y | primitive.colors.w) >> 16 != 0
            || self.has(MaterialFlags::CLIP | MaterialFlags::CUSTOM_FRAGMENT);
        let margin = self.safe_w(sphere.truncate(), sphere.w) / self.density();
        let is_in_view = sphere.w < 1e18 && view.is_in_view(sphere + Vec4::W * margin);
        let is_seen = primitive.fades != 0 && has_alpha && is_in_view;
        let bias = self.params.render.sort_bias * view.metre() * view.forward;
        let key = sort_key(view, self.job.group, sphere.z - bias);
        is_seen.then_some(Primitive { key, ..primitive })
    }
}
