//! A view checked, and reduced to what the kernels need.

use encase::ShaderType;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Mat3, UVec2, Vec2, Vec3, Vec4};

use crate::error::{Error, check_range};
use crate::lighting::Falloff;
use crate::matrix::sprite_scale;
use crate::program::records::shared_constants;
use crate::{Fog, Split, View};

pub(crate) const MAX_VIEW_SIDE: u32 = 16_384;

/// For a point `p` in view space, `w = w_row · (p.z, 1)`, its pixel is
/// `(pixel_scale * p.xy + pixel_shift * p.z + pixel_offset) / w`, and its depth `depth_row · (p, 1) / w`.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct Lens {
    /// Without the translation, which each job has in its origin.
    pub to_view: Mat3,
    pub pixel_scale: Vec2,
    pub pixel_shift: Vec2,
    pub pixel_offset: Vec2,
    pub viewport: Vec2,
    pub depth_row: Vec4,
    /// A plane in view space that is positive on the near side.
    pub split: Vec4,
    pub w_row: Vec2,
    /// Of the viewport in the host's depth texture.
    pub origin: UVec2,
    /// From a sprite's size to its radius in view space.
    pub size_scale: f32,
    /// The sign of z in front of the camera.
    pub forward: f32,
    pub is_reversed: u32,
    pub encodes_srgb: u32,
    /// How many pages the view's list has.
    pub entries: u32,
    /// How many of a sort key's bits number the draws, and the number of the lights among those.
    pub group_bits: u32,
    pub light_group: u32,
    pub casts_shadows: u32,
    pub fog_color: Vec3,
    pub fog: u32,
    pub fog_start: f32,
    pub fog_density: f32,
    /// In pixels. Negative if there is none.
    pub fill_budget: f32,
    pub is_multisampled: u32,
}

shared_constants! {
    FOG_NONE = 0;
    FOG_LINEAR = 1;
    FOG_EXPONENTIAL = 2;
    FOG_SQUARED = 3;
}

impl Lens {
    pub fn to_bytes(self) -> Vec<u8> {
        let mut buffer = encase::UniformBuffer::new(Vec::new());
        buffer.write(&self).expect("a Vec grows to fit");
        buffer.into_inner()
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
    pub lens: Lens,
    pub to_view: DMat4,
    pub layers: u32,
    pub wants_lights: bool,
    /// Whether anything is drawn at half resolution.
    pub can_halve: bool,
    /// What the back end has room for.
    pub most_cards: u32,
    pub most_pages: u32,
}

impl Camera {
    pub fn new(view: &View) -> Result<Self, Error> {
        check_range("view size", view.size, 1.0..=MAX_VIEW_SIDE.into())?;
        let to_view = view.view.checked_affine("view matrix")?;
        let linear = DMat3::from_mat4(to_view);
        if linear.determinant().abs() < 1e-30 {
            return Err(Error::argument("view matrix", "it has no inverse"));
        }
        let [x, y, z, w] = rows_of(view.projection.checked("projection")?)?;
        let is_perspective = w.z != 0.0;
        let forward = if is_perspective {
            w.z
        } else if view.reversed_z {
            -z.z
        } else {
            z.z
        }
        .signum();

        let half = UVec2::from(view.size).as_dvec2() / 2.0;
        let to_pixels = |x: f64, y: f64, w: f64| (DVec2::new(w + x, w - y) * half).as_vec2();
        let split = match view.split {
            Some(split) => split_plane(split, to_view, forward, is_perspective)?,
            None => DVec4::W,
        };
        check_range("fill budget", view.fill_budget, 0.0..=1e6)?;
        let mut lens = Lens {
            to_view: linear.as_mat3(),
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
            fill_budget: view
                .fill_budget
                .map_or(-1.0, |screens| screens * 4.0 * half.element_product() as f32),
            ..Lens::default()
        };
        view.fog.iter().try_for_each(|fog| lens.add_fog(fog))?;
        Ok(Self {
            lens,
            to_view,
            layers: view.layers,
            wants_lights: view.lights.is_some(),
            can_halve: view.split.is_none(),
            most_cards: 1 << 24,
            most_pages: 1 << 24,
        })
    }
}

/// Sprites are rectangles on the screen, which they are under every usual projection.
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

fn split_plane(
    split: Split,
    to_view: DMat4,
    forward: f64,
    is_perspective: bool,
) -> Result<DVec4, Error> {
    match split {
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
