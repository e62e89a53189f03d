//! A host's scene as plain pixels.

use crate::{Error, Image, Lighting, View};

/// What particles are drawn over where there is no render pass: on the CPU, and without a window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Backdrop {
    /// The picture, of the view's size.
    pub color: Image,
    /// The depth buffer: a value in 0..1 for each pixel, row by row.
    pub depth: Option<Vec<f32>>,
    /// The depths of the view's [`Shadow`](crate::Shadow) maps, likewise, one after another and each in its own size.
    pub shadow_map: Option<Vec<f32>>,
}

impl From<Image> for Backdrop {
    fn from(color: Image) -> Self {
        Self { color, depth: None, shadow_map: None }
    }
}

impl Backdrop {
    pub(crate) fn check(&self, view: &View) -> Result<(), Error> {
        if self.color.size() != view.size {
            return Err(Error::argument("backdrop", "it must have the view's size"));
        }
        self.depth.iter().try_for_each(|depth| check_depths("backdrop", depth, view.size))?;
        let Some(depths) = &self.shadow_map else { return Ok(()) };
        check_shadow_maps(depths, &view.lighting)
    }
}

pub(crate) fn check_shadow_maps(depths: &[f32], lighting: &Lighting) -> Result<(), Error> {
    let sizes = Vec::from_iter(lighting.shadows().map(|shadow| shadow.size));
    let count = sizes
        .iter()
        .map(|size| u64::from(size[0]) * u64::from(size[1]))
        .fold(0, u64::saturating_add);
    match sizes[..] {
        [] => Err(Error::argument("shadow map", "the view's lighting has no shadow")),
        [size] => check_depths("shadow map", depths, size),
        _ => check_depths("shadow maps", depths, [count.try_into().unwrap_or(u32::MAX), 1]),
    }
}

pub(crate) fn check_depths(
    name: &'static str,
    depths: &[f32],
    [width, height]: [u32; 2],
) -> Result<(), Error> {
    if depths.len() as u64 != u64::from(width) * u64::from(height) {
        let cause = format!("expected {width}x{height} depths, found {}", depths.len());
        return Err(Error::argument(name, cause));
    }
    crate::error::check_range(name, depths.iter().copied(), 0.0..=1.0)
}
