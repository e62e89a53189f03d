//! The ground: what `shaders/ground.wgsl` reads, and its twin.
//!
//! It is a function of the pixel, not a mesh, so that it has no edge and both sides find the same.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{DMat3, DMat4, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use motes::effect::{Color, Ground, Preview};
use motes::{Lighting, Matrix, ParticleLight, Shadow, View};

/// How many of the particles' lights shine on it.
pub const MOST_LIGHTS: usize = 64;
pub const SHADOW_SIDE: u32 = 1024;
/// Its depth is that of a plane lower by this share of the eye's height, or particles that lie on
/// it would flicker.
const CLEARANCE: f64 = 2e-3;

/// The view from the sun that draws the shadow map, if there is to be one.
pub fn sun_view(preview: &Preview) -> Option<View> {
    let ground = preview.ground.as_ref().filter(|ground| ground.shadows)?;
    let (centre, reach) = (DVec3::Y * ground.height, ground.radius);
    let eye = centre - DVec3::from(preview.sun).normalize() * 2.0 * reach;
    let [eye, centre] = [eye, centre].map(DVec3::as_vec3);
    if eye == centre {
        return None;
    }
    let mut view = View::look_at(eye.into(), centre.into(), 45.0, [SHADOW_SIDE; 2]);
    let reach = reach as f32;
    let projection = orthographic(-reach, reach, -reach, reach, 0.0, 4.0 * reach);
    view.projection = projection.to_cols_array().into();
    Some(view)
}

/// The sun and the ambient light, with the sun's shadow but not yet its map.
pub fn lighting(preview: &Preview, sun: Option<&View>) -> Lighting {
    let mut lighting = preview.lighting();
    lighting.shadow = sun.map(|sun| Shadow::new(0, sun));
    lighting
}

/// The ground as one view sees it. Rows take `(x, y, 1)`, and leave their `w` unused.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Floor {
    /// From a pixel to the world's `(x, z, 1)`, times something that is positive where it is seen.
    to_world: [Vec4; 3],
    /// From a pixel.
    to_depth: Vec4,
    /// From the world's `(x, z)` to the shadow map's texel and depth.
    to_shadow: [Vec4; 3],
    /// Premultiplied.
    background: Vec4,
    albedo: Vec4,
    ambient: Vec4,
    /// Times its cosine.
    sunlight: Vec4,
    size: [u32; 2],
    height: f32,
    radius: f32,
    grid: f32,
    far_depth: f32,
    has_shadows: u32,
    padding: u32,
}

impl Floor {
    pub fn new(view: &View, preview: &Preview) -> Self {
        let floor = Self {
            background: premultiplied(preview.background),
            size: view.size,
            far_depth: far_depth(view),
            ..Self::default()
        };
        let Some(ground) = &preview.ground else { return floor };
        let Some((to_world, to_depth)) = seen_from(view, ground) else { return floor };
        let sun = sun_view(preview);
        let to_shadow = sun.as_ref().map(|sun| {
            let [x, y, depth, _] = rows_on_plane(sun, ground.height);
            [x, y, depth].map(row)
        });
        let cosine = (-DVec3::from(preview.sun).normalize().y).max(0.0);
        Self {
            to_world,
            to_depth,
            to_shadow: to_shadow.unwrap_or_default(),
            albedo: DVec4::from(ground.color.0).as_vec4(),
            ambient: DVec4::from(preview.ambient.0).as_vec4(),
            sunlight: (DVec4::from(preview.sunlight.0) * cosine).as_vec4(),
            height: ground.height as f32,
            radius: ground.radius as f32,
            grid: ground.grid as f32,
            has_shadows: sun.is_some().into(),
            ..floor
        }
    }

    pub fn depths(&self) -> Vec<f32> {
        self.pixels().map(|pixel| self.depth_at(pixel)).collect()
    }

    /// `shadows` is the shadow map, if anything is in it.
    pub fn paint(
        &self,
        colors: &mut [[f32; 4]],
        lights: &[ParticleLight],
        shadows: Option<&[f32]>,
    ) {
        for (color, pixel) in colors.iter_mut().zip(self.pixels()) {
            *color = self.color_at(pixel, lights, shadows).into();
        }
    }

    fn pixels(&self) -> impl Iterator<Item = Vec3> {
        let [width, height] = self.size;
        let centre = |x: u32, y: u32| Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0);
        (0..height).flat_map(move |y| (0..width).map(move |x| centre(x, y)))
    }

    fn depth_at(&self, pixel: Vec3) -> f32 {
        let depth = self.to_depth.xyz().dot(pixel);
        let is_seen = self.to_world[2].xyz().dot(pixel) > 0.0 && (0.0..=1.0).contains(&depth);
        if is_seen { depth } else { self.far_depth }
    }

    fn color_at(&self, pixel: Vec3, lights: &[ParticleLight], shadows: Option<&[f32]>) -> Vec4 {
        let scaled = transform(&self.to_world, pixel);
        let point = scaled.truncate() / scaled.z;
        if scaled.z <= 0.0 || point.length() >= self.radius {
            return self.background;
        }
        let sunlit = shadows.map_or(1.0, |map| self.unshadowed(point, map));
        let light = self.ambient.xyz() + self.sunlight.xyz() * sunlit + self.glow(point, lights);
        let albedo = self.albedo.xyz();
        let albedo = albedo + (albedo + 0.02) * self.line_at(point, scaled.z);
        let outward = ((point.length() / self.radius - 0.25) / 0.75).clamp(0.0, 1.0);
        let cover = self.albedo.w * (1.0 - outward * outward * (3.0 - 2.0 * outward));
        self.background.lerp((albedo * light).extend(1.0), cover)
    }

    fn line_at(&self, point: Vec2, scale: f32) -> f32 {
        if self.grid == 0.0 {
            return 0.0;
        }
        let along = |axis: usize| {
            let slope = self.to_world[axis].xy() - point[axis] * self.to_world[2].xy();
            let cells_a_pixel = slope.length() / (scale * self.grid);
            let off = ((point[axis] / self.grid + 0.5).rem_euclid(1.0) - 0.5).abs();
            (1.0 - off / cells_a_pixel).clamp(0.0, 1.0) * (1.0 - 4.0 * cells_a_pixel).max(0.0)
        };
        along(0).max(along(1))
    }

    fn unshadowed(&self, point: Vec2, map: &[f32]) -> f32 {
        let at = transform(&self.to_shadow, point.extend(1.0));
        let low = (at.truncate() - 2.0).floor();
        let tap = |tap: u32| {
            let texel = low + Vec2::new((tap % 5) as f32, (tap / 5) as f32);
            let weights = (2.5 - (texel + 0.5 - at.truncate()).abs()).saturate();
            let [x, y] = texel.as_uvec2().min([SHADOW_SIDE - 1; 2].into()).into();
            f32::from(map[(y * SHADOW_SIDE + x) as usize] >= at.z) * weights.element_product()
        };
        (0..25).map(tap).sum::<f32>() / 16.0
    }

    fn glow(&self, point: Vec2, lights: &[ParticleLight]) -> Vec3 {
        let shine = |light: &ParticleLight| {
            let to_light = Vec3::from(light.position) - Vec3::new(point.x, self.height, point.y);
            let squared = to_light.length_squared();
            let share = squared / (light.radius * light.radius);
            (share < 1.0).then(|| {
                let cosine = to_light.y.max(0.0) / (squared + 1e-8).sqrt();
                let window = 1.0 - share * share;
                Vec3::from(light.color) * (cosine * window * window / (squared + 0.01))
            })
        };
        lights.iter().filter_map(shine).sum()
    }
}

pub fn far_depth(view: &View) -> f32 {
    f32::from(!view.reversed_z)
}

pub fn premultiplied(Color([r, g, b, a]): Color) -> Vec4 {
    DVec4::new(r * a, g * a, b * a, a).as_vec4()
}

/// `to_world` and `to_depth`, unless the eye is under the ground or sees it edge on.
fn seen_from(view: &View, ground: &Ground) -> Option<([Vec4; 3], Vec4)> {
    let above = double(view.view).inverse().w_axis.y - ground.height;
    let invert = |height| {
        let [x, y, depth, w] = rows_on_plane(view, height);
        let to_world = DMat3::from_cols(x, y, w).transpose().inverse();
        (above > 0.0 && to_world.as_mat3().is_finite()).then_some((to_world, depth))
    };
    let (to_world, _) = invert(ground.height)?;
    let (to_lowered, depth) = invert(ground.height - above * CLEARANCE)?;
    Some(([0, 1, 2].map(|index| row(to_world.row(index))), row(to_lowered.transpose() * depth)))
}

/// From `(x, z, 1)` at that height to the view's pixel, depth and 1, all times `w`.
fn rows_on_plane(view: &View, height: f64) -> [DVec3; 4] {
    let to_clip = double(view.projection) * double(view.view);
    let [x, y, depth, w] = [0, 1, 2, 3]
        .map(|index| to_clip.row(index))
        .map(|r| DVec3::new(r.x, r.z, r.y * height + r.w));
    let [half_width, half_height] = view.size.map(|side| f64::from(side) / 2.0);
    [(w + x) * half_width, (w - y) * half_height, depth, w]
}

fn double(matrix: Matrix) -> DMat4 {
    Mat4::from_cols_array_2d(&matrix.0).as_dmat4()
}

fn row(factors: DVec3) -> Vec4 {
    factors.as_vec3().extend(0.0)
}

fn transform(rows: &[Vec4; 3], vector: Vec3) -> Vec3 {
    rows.map(|row| row.xyz().dot(vector)).into()
}
