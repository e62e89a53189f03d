//! A camera, and how particles are drawn for it.

pub(crate) mod backdrop;
pub(crate) mod camera;
mod environment;
pub(crate) mod lighting;
mod listing;
pub(crate) mod motion;
mod scene_camera;
pub(crate) mod shading;
mod sight;
pub(crate) mod targets;

use glam::Vec3;
use glam::camera::rh;

use crate::{Error, Fog, Lighting, Matrix, Motion, TargetsId};

/// One way of looking at a scene. Each view has its own culling and order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The transform from world space to view space, in either handedness.
    pub view: Matrix,
    /// The transform from view space to wgpu's clip space, with depth in 0..1. It may be
    /// perspective or orthographic, finite or not, off-centre or with an oblique near plane. Any
    /// roll belongs in `view`.
    pub projection: Matrix,
    /// The viewport's width and height in pixels. If either is 0, nothing is drawn.
    pub size: [u32; 2],
    /// Whether the projection gives nearer things the greater depth. A perspective projection that
    /// says otherwise is refused. In an orthographic one, this decides which way the camera looks.
    pub reversed_z: bool,
    /// The view shows an instance if this and its [`layers`](crate::Controls::layers) share a bit.
    pub layers: u32,
    /// Where the particles are parted into a far and a near [`Side`].
    pub split: Option<Split>,
    /// Distances along the view direction, from far to near, at which the host draws transparent things of its own.
    /// They cut the sorted particles into one slice more, for [`draw_slice`](crate::Scene::draw_slice).
    pub slices: Vec<f32>,
    /// Encode colours as sRGB in the shader, for a target that is shown as it is but whose format
    /// is not an sRGB one. Blending then happens on the encoded values.
    pub encode_srgb: bool,
    /// How small additive sprites are drawn on the GPU.
    pub rasterizer: Rasterizer,
    /// The targets that the view is drawn to, if not those that the scene was made with.
    pub targets: TargetsId,
    /// The host's depth, if it is finished by the time of [`prepare`](crate::Scene::prepare). It
    /// needs the usage `TEXTURE_BINDING`. The compute rasteriser and half resolution need it on
    /// targets that have depth, and so do soft particles and decals.
    ///
    /// Only the first two read it in `prepare`. Where soft particles, decals, refraction or half
    /// resolution are drawn, a pass must have it read-only, and on GL not at all.
    pub depth: Option<wgpu::Texture>,
    /// A copy of the host's picture, for refraction. It is read when the view is drawn.
    pub color: Option<wgpu::Texture>,
    /// Where the viewport's top left corner is in `depth` and `color`.
    pub origin: [u32; 2],
    /// What lit particles are shaded with.
    pub lighting: Lighting,
    /// The host's fog.
    pub fog: Option<Fog>,
    /// How many times particles may cover the viewport, in all. Beyond about that the costliest are
    /// left out, and the last quarter fades. Those of up to 64 pixels are free.
    pub fill_budget: Option<f32>,
    /// A storage buffer that `prepare` fills with the particles whose
    /// [`light`](crate::effect::Emitter#structfield.light) reaches into the view, the brightest
    /// first, and as many as fit:
    ///
    /// ```wgsl
    /// struct Light { position: vec3f, radius: f32, color: vec3f } // 32 bytes
    /// struct Lights { count: u32, lights: array<Light> }          // from byte 16
    /// ```
    pub lights: Option<wgpu::Buffer>,
    /// The groups of its targets' [`Shading`](crate::Shading), each with its dynamic offsets.
    pub bind_groups: Vec<(wgpu::BindGroup, Vec<u32>)>,
    /// What it needs for motion vectors, if it is to have them.
    pub motion: Option<Motion>,
    /// How the host filters this view, if it is a shadow map.
    pub shadow_filter: ShadowFilter,
}

/// How a host filters a shadow map. A texel of depth is lit or dark, so only a filter can make a shadow faint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShadowFilter {
    /// Over 4 by 4 texels or more, or over several frames. Translucent particles are dithered, and cast soft shadows.
    #[default]
    Wide,
    /// Over 2 by 2 texels, as one comparison sample is. A dither would show, so particles cast solid shapes, which are
    /// smaller the fainter they are.
    Narrow,
}

/// Where a view parts its particles, so that the host can draw water or glass between the parts.
///
/// The cut is made pixel by pixel, so a sprite may lie on both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Split {
    /// At this distance along the view direction.
    Depth(f32),
    /// At the world's points where `dot(normal, point) = offset`. The camera's side is near.
    Plane {
        /// The normal may have any length but zero, and face either way.
        normal: [f32; 3],
        /// The plane's distance from the origin, in lengths of `normal`.
        offset: f32,
    },
}

/// Which of a view's particles are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// All of them.
    Both,
    /// Those beyond the view's [`Split`]: none, if it has no split.
    Far,
    /// Those on the camera's side of the view's [`Split`].
    Near,
}

/// How additive sprites of up to 8 pixels across are drawn. The picture is the same either way.
///
/// The compute rasteriser can't serve a view with a split, motion vectors, the host's own fog or an oblique near plane, nor one whose
/// targets have depth that isn't given as [`View::depth`] with all its samples. Those use quads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rasterizer {
    /// In compute when there are enough of them for that to pay.
    #[default]
    Auto,
    /// As quads, like all other sprites.
    Quads,
    /// In compute, however few there are.
    Compute,
}

impl View {
    /// A view from the host's matrices, and the size of its viewport in pixels.
    pub fn new(view: impl Into<Matrix>, projection: impl Into<Matrix>, size: [u32; 2]) -> Self {
        Self {
            view: view.into(),
            projection: projection.into(),
            size,
            reversed_z: false,
            layers: u32::MAX,
            split: None,
            slices: Vec::new(),
            encode_srgb: false,
            rasterizer: Rasterizer::Auto,
            targets: TargetsId::default(),
            depth: None,
            origin: [0; 2],
            color: None,
            lighting: Lighting::default(),
            fog: None,
            fill_budget: None,
            lights: None,
            bind_groups: Vec::new(),
            motion: None,
            shadow_filter: ShadowFilter::Wide,
        }
    }

    /// A right-handed perspective view with Y up and no far plane. `fov` is vertical, in degrees.
    pub fn look_at(eye: [f32; 3], target: [f32; 3], fov: f32, size: [u32; 2]) -> Self {
        let (eye, target) = (Vec3::from(eye), Vec3::from(target));
        let is_vertical = (target - eye).normalize_or_zero().y.abs() > 0.9999;
        let up = if is_vertical { Vec3::NEG_Z } else { Vec3::Y };
        let near = (eye.distance(target) * 1e-3).min(0.05);
        let aspect = size[0] as f32 / size[1] as f32;
        let projection = rh::proj::directx::perspective_infinite(fov.to_radians(), aspect, near);
        let view = rh::view::look_at_mat4(eye, target, up);
        Self::new(view.to_cols_array(), projection.to_cols_array(), size)
    }

    /// Whether it has no pixels, as when a window is minimised. Its projection may then be NaN.
    pub(crate) fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// A valid view for the same targets and list of lights, which shows nothing.
    pub(crate) fn blank(&self) -> Self {
        let (targets, lights) = (self.targets, self.lights.clone());
        Self {
            layers: 0,
            targets,
            lights,
            slices: self.slices.clone(),
            bind_groups: self.bind_groups.clone(),
            ..Self::new(Matrix::IDENTITY, Matrix::IDENTITY, [1; 2])
        }
    }

    pub(crate) fn far_depth(&self) -> f32 {
        if self.reversed_z { 0.0 } else { 1.0 }
    }
}

pub(crate) fn check_slice(slice: usize, last: usize) -> Result<(), Error> {
    if slice > last {
        return Err(Error::argument("slice", format!("the view's last is {last}")));
    }
    Ok(())
}

pub(crate) fn check_depth(view: &View, depth: &wgpu::Texture) -> Result<(), Error> {
    check_texture("view's depth", depth, true, [view.origin, view.size])
}

pub(crate) fn check_texture(
    name: &'static str,
    texture: &wgpu::Texture,
    is_depth: bool,
    [origin, size]: [[u32; 2]; 2],
) -> Result<(), Error> {
    let refuse = |cause: &str| Err(Error::argument(name, cause));
    let [right, bottom] = [0, 1].map(|axis| origin[axis].saturating_add(size[axis]));
    let sampled = texture.format().sample_type(None, None);
    if is_depth && !texture.format().has_depth_aspect() {
        return refuse("it doesn't have a depth format");
    }
    if !is_depth && !matches!(sampled, Some(wgpu::TextureSampleType::Float { .. })) {
        return refuse("it doesn't have a colour format that is read as floats");
    }
    if texture.dimension() != wgpu::TextureDimension::D2 {
        return refuse("it is not a 2D texture");
    }
    if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        return refuse("it doesn't have the usage TEXTURE_BINDING");
    }
    if right > texture.width() || bottom > texture.height() {
        return refuse("the viewport reaches beyond it");
    }
    Ok(())
}
