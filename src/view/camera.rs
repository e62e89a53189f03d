//! A view checked, and reduced to what the kernels need.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::lighting::Falloff;
use crate::assets::image::MAX_IMAGE_SIDE;
use crate::error::{Error, check_range};
use crate::scene::matrix::sprite_scale;
use crate::shared::*;
use crate::{Fog, ShadowFilter, Split, Up, View};

impl ViewUniforms {
    /// The planes through the viewport's edges, in view space. They face inwards, unnormalised.
    pub fn edge_planes(&self) -> [Vec4; 4] {
        let w = Vec4::new(0.0, 0.0, self.w_row.x, self.w_row.y);
        let [x, y] = [0, 1].map(|axis| {
            let along = (Vec3::AXES[axis] * self.pixel_scale[axis]).with_z(self.pixel_shift[axis]);
            along.extend(self.pixel_offset[axis])
        });
        [x, w * self.viewport.x - x, y, w * self.viewport.y - y]
    }

    /// Those, and the near and far planes.
    pub fn planes(&self) -> [Vec4; 6] {
        let ([a, b, c, d], w) =
            (self.edge_planes(), Vec4::new(0.0, 0.0, self.w_row.x, self.w_row.y));
        let mut planes = [a, b, c, d, self.depth_row, w - self.depth_row];
        if self.has_no_near_plane() {
            planes[4 + self.is_reversed as usize] = Vec4::W;
        }
        planes
    }

    /// A sun is infinitely far, so what is before its map's near plane casts a shadow too.
    pub fn has_no_near_plane(&self) -> bool {
        self.casts_shadows != 0 && self.w_row.x == 0.0
    }

    /// `ball` is a centre and a radius in view space.
    pub fn is_in_view(&self, ball: Vec4) -> bool {
        self.planes().into_iter().all(|plane| {
            dot(plane.xyz(), ball.xyz()) + plane.w + ball.w * plane.xyz().length() >= 0.0
        })
    }

    fn add_fog(&mut self, fog: &Fog) -> Result<(), Error> {
        check_range("fog's colour", fog.color, 0.0..=65_504.0)?;
        self.fog_color = fog.color.into();
        (self.fog, self.fog_start, self.fog_density) = match fog.falloff {
            Falloff::Linear([start, end]) => {
                check_range("fog's start", [start], 0.0..=1e12)?;
                check_range("fog's end", [end], start.into()..=1e12)?;
                (FOG_LINEAR, start, (end - start).max(1e-6).recip())
            }
            Falloff::Exponential(density) => (FOG_EXPONENTIAL, 0.0, density),
            Falloff::Squared(density) => (FOG_SQUARED, 0.0, density),
        };
        check_range("fog's density", [self.fog_density], 0.0..=1e7)
    }
}

#[derive(Clone)]
pub(crate) struct Camera {
    pub uniforms: ViewUniforms,
    /// From the scene's axes, and from the host's.
    pub to_view: DMat4,
    pub from_host: DMat4,
    pub layers: u32,
    pub slices: Vec<f32>,
    pub wants_lights: bool,
    pub wants_motion: bool,
    /// Whether anything may be drawn at half resolution.
    pub can_halve: bool,
    /// What the back end has room for.
    pub max_primitives: u32,
    pub max_pages: u32,
    pub max_value_words: u32,
}

impl Camera {
    pub fn new(view: &View, up: Up) -> Result<Self, Error> {
        check_range("view size", view.size, 1.0..=MAX_IMAGE_SIDE.into())?;
        let from_host = view.view.checked_affine("view matrix")?;
        let to_view = from_host * DMat4::from_mat3(up.to_host());
        let linear = DMat3::from_mat4(to_view);
        if linear.determinant().abs() < 1e-30 {
            return Err(Error::argument("view matrix", "it has no inverse"));
        }
        let [x, y, z, w] = rows_of(view.projection.checked("projection")?)?;
        let is_perspective = w.z != 0.0;
        let depth_slope = if view.reversed_z { -z.z } else { z.z };
        let forward = if is_perspective { w.z } else { depth_slope }.signum();
        if is_perspective && ((z.z * w.w - z.w * w.z) * forward < 0.0) != view.reversed_z {
            let (given, nearer) =
                (view.reversed_z, if view.reversed_z { "lesser" } else { "greater" });
            let cause =
                format!("it is {given}, but the projection gives nearer things {nearer} depth");
            return Err(Error::argument("reversed_z", cause));
        }

        let half = UVec2::from(view.size).as_dvec2() / 2.0;
        let to_pixels = |x: f64, y: f64, w: f64| (DVec2::new(w + x, w - y) * half).as_vec2();
        let split = match view.split {
            Some(split) => split.plane(from_host, forward, is_perspective)?,
            None => DVec4::W,
        };
        check_slices(&view.slices)?;

        check_range("fill budget", view.fill_budget, 0.0..=1e6)?;
        let to_area = |screens: f32| screens * 4.0 * half.element_product() as f32;
        let mut uniforms = ViewUniforms {
            to_view: linear.as_mat3().into(),
            pixel_scale: to_pixels(x.x, y.y, 0.0),
            pixel_shift: to_pixels(x.z, y.z, w.z),
            pixel_offset: to_pixels(x.w, y.w, w.w),
            viewport: UVec2::from(view.size).as_vec2(),
            depth_row: z.as_vec4(),
            split: split.as_vec4(),
            w_row: Vec2::new(w.z as f32, w.w as f32),
            origin: view.origin.into(),
            size_scale: (sprite_scale(linear) / 2.0) as f32,
            forward: forward as f32,
            is_reversed: view.reversed_z.into(),
            encodes_srgb: view.encode_srgb.into(),
            fill_budget: view.fill_budget.map_or(-1.0, to_area),
            nearest_slice: view.slices.last().copied().unwrap_or(f32::MAX),
            shadow_dither: if view.shadow_filter == ShadowFilter::Wide { 4 } else { 1 },
            ..ViewUniforms::default()
        };
        view.fog.iter().try_for_each(|fog| uniforms.add_fog(fog))?;
        Ok(Self {
            uniforms,
            to_view,
            from_host,
            layers: view.layers,
            slices: view.slices.clone(),
            wants_lights: view.lights.is_some(),
            wants_motion: view.motion.is_some(),
            can_halve: view.split.is_none() && view.slices.is_empty(),
            max_primitives: 1 << 27,
            max_pages: 1 << 24,
            max_value_words: 1 << 28,
        })
    }
}

fn check_slices(depths: &[f32]) -> Result<(), Error> {
    const MAX_SLICES: usize = 1024;
    if depths.len() > MAX_SLICES {
        return Err(Error::Limit(format!("a view may be sliced at {MAX_SLICES} depths at most")));
    }
    check_range("view's slices", depths.iter().copied(), -1e12..=1e12)?;
    match depths.is_sorted_by(|far, near| far >= near) {
        true => Ok(()),
        false => Err(Error::argument("view's slices", "they must go from far to near")),
    }
}

/// Refuses a projection under which sprites are not rectangles on the screen. No usual one is such.
fn rows_of(projection: DMat4) -> Result<[DVec4; 4], Error> {
    let rows @ [x, y, _, w] = [0, 1, 2, 3].map(|row| projection.row(row));
    if projection.determinant() == 0.0 {
        return Err(Error::argument("projection", "it has no inverse"));
    }
    let stray = x.y.abs() + y.x.abs() + w.x.abs() + w.y.abs();
    if stray > 1e-5 * x.x.abs().min(y.y.abs()) {
        let cause = "it turns or shears the picture; put any rotation in the view matrix";
        return Err(Error::argument("projection", cause));
    }
    Ok(rows)
}

impl Split {
    /// The plane in view space, which is positive on the camera's side.
    fn plane(self, to_view: DMat4, forward: f64, is_perspective: bool) -> Result<DVec4, Error> {
        match self {
            Split::Depth(depth) => {
                check_range("split depth", [depth], -1e12..=1e12)?;
                Ok(DVec4::new(0.0, 0.0, -forward, depth.into()))
            }
            Split::Plane { normal, offset } => {
                check_range("split plane", normal.into_iter().chain([offset]), -1e12..=1e12)?;
                let in_world = DVec3::from(Vec3::from(normal)).extend((-offset).into());
                let plane = to_view.inverse().transpose() * in_world;
                let length = plane.truncate().length();
                if length < 1e-30 {
                    return Err(Error::argument("split plane", "its normal is zero"));
                }
                // An orthographic camera is infinitely far back.
                let at_camera =
                    if is_perspective || plane.z == 0.0 { plane.w } else { -forward * plane.z };
                Ok(plane * (at_camera.signum() / length))
            }
        }
    }
}
