//! The attachments that particles are drawn into.

use wgpu::{BlendState, ColorTargetState, ColorWrites};
use wgpu::{TextureFormat, TextureFormatFeatureFlags, TextureSampleType, TextureUsages};

use crate::shared::{PassFlags, SceneTag};
use crate::{Error, Shading};

/// The attachments of the render passes that particles are drawn into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Targets {
    /// The first colour attachment, which gets the particles. It must be blendable. Without
    /// one, views draw the depth of the particles that cast shadows.
    pub color: Option<TextureFormat>,
    /// Further colour attachments, which are left untouched.
    pub other_colors: Vec<Option<TextureFormat>>,
    /// The depth attachment, if there is one. It may be read-only, except for meshes and shadows.
    pub depth: Option<TextureFormat>,
    /// The samples in a pixel, which is 1 for no MSAA.
    pub samples: u32,
    /// The [`reversed_z`](crate::View::reversed_z) of their views, if the host knows it. That halves
    /// the pipelines to be made. A view that differs makes its own in `prepare`.
    pub reversed_z: Option<bool>,
    /// The host's own light, fog and tone map for their views.
    pub shading: Option<Shading>,
    pub(crate) output: Output,
}

/// What is drawn into the colour attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Color,
    ShadowOpacity,
    /// Vectors and then a mask, either of which may be left out.
    Motion {
        has_vectors: bool,
    },
}

/// Targets that a scene has pipelines for. The default is those that it was made with.
///
/// Other scenes refuse any but the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetsId(pub(crate) usize, pub(crate) SceneTag);

impl Targets {
    /// One colour attachment, with no depth and no MSAA.
    pub fn new(color: TextureFormat) -> Self {
        Self {
            color: Some(color),
            other_colors: Vec::new(),
            depth: None,
            samples: 1,
            reversed_z: None,
            shading: None,
            output: Output::Color,
        }
    }

    /// A shadow map.
    pub fn depth_only(depth: TextureFormat) -> Self {
        Self { color: None, ..Self::new(depth).depth(depth) }
    }

    /// A map of the share of light that the particles which cast shadows stop, in each channel. Unlike depth it can be
    /// filtered. Give it the light's depth too, so that nothing counts that is behind what the light falls on.
    pub fn shadow_opacity(format: TextureFormat) -> Self {
        Self { output: Output::ShadowOpacity, ..Self::new(format) }
    }

    /// The targets of [`draw_motion`](crate::Scene::draw_motion). Those that are given are the pass's colour
    /// attachments, in this order.
    pub fn motion(vectors: Option<TextureFormat>, mask: Option<TextureFormat>) -> Self {
        Self {
            color: vectors.or(mask),
            other_colors: Vec::from_iter(vectors.and(mask).map(Some)),
            output: Output::Motion { has_vectors: vectors.is_some() },
            ..Self::new(TextureFormat::R8Unorm)
        }
    }

    /// Sets [`shading`](field@Self::shading).
    #[must_use]
    pub fn shading(self, shading: Shading) -> Self {
        Self { shading: Some(shading), ..self }
    }

    /// Sets [`depth`](field@Self::depth).
    #[must_use]
    pub fn depth(self, format: TextureFormat) -> Self {
        Self { depth: Some(format), ..self }
    }

    /// Sets [`samples`](field@Self::samples).
    #[must_use]
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets [`reversed_z`](field@Self::reversed_z).
    #[must_use]
    pub fn reversed_z(self, is_reversed: bool) -> Self {
        Self { reversed_z: Some(is_reversed), ..self }
    }

    /// Whether their views show the particles that cast shadows.
    pub(crate) fn is_for_shadows(&self) -> bool {
        self.color.is_none() || self.output == Output::ShadowOpacity
    }

    /// The switches of the functions that their shading has.
    pub(crate) fn hooks(&self) -> PassFlags {
        self.shading.as_ref().map_or(PassFlags::empty(), |shading| shading.hooks)
    }

    pub(crate) fn is_for_motion(&self) -> bool {
        matches!(self.output, Output::Motion { .. })
    }

    pub(crate) fn is_for_color(&self) -> bool {
        !self.is_for_shadows() && !self.is_for_motion()
    }

    pub(crate) fn color_states(&self, blend: BlendState) -> Vec<Option<ColorTargetState>> {
        let state = |format, blend, write_mask| ColorTargetState { format, blend, write_mask };
        let drawn = |format| state(format, Some(blend), ColorWrites::ALL);
        let untouched = |format| state(format, None, ColorWrites::empty());
        let other = |format| if self.is_for_motion() { drawn(format) } else { untouched(format) };
        let others = self.other_colors.iter().map(|format| format.map(other));
        self.color.iter().map(|&format| Some(drawn(format))).chain(others).collect()
    }

    pub(crate) fn check(&self, device: &wgpu::Device) -> Result<(), Error> {
        let refuse = |cause: String| Err(Error::argument("targets", cause));
        if let Some(depth) = self.depth.filter(|format| !format.has_depth_aspect()) {
            return refuse(format!("{depth:?} is not a depth format"));
        }
        if self.is_for_motion() && self.color.is_none() {
            return refuse("those for motion need vectors or a mask".into());
        }
        if self.shading.is_some() && !self.is_for_color() {
            return refuse("those for shadows and for motion have no `shading`".into());
        }
        let Some(format) = self.color.or(self.depth.filter(|_| self.other_colors.is_empty()))
        else {
            return refuse("without `color`, they have a `depth` and no `other_colors`".into());
        };
        let features = device.features();
        let abilities = format.guaranteed_format_features(features);
        let is_float =
            matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        let is_blendable = abilities.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT)
            && abilities.flags.contains(TextureFormatFeatureFlags::BLENDABLE);
        // With this feature only the adapter knows, and it is asked when the pipelines are made.
        let adapter_decides =
            features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        if self.color.is_some() && !(is_float && (is_blendable || adapter_decides)) {
            return refuse(format!("this device can't blend into {format:?}"));
        }
        let has_samples = abilities.flags.sample_count_supported(self.samples);
        if !(has_samples || adapter_decides && self.samples.is_power_of_two()) {
            return refuse(format!("this device has no {format:?} with {} samples", self.samples));
        }
        Ok(())
    }
}
