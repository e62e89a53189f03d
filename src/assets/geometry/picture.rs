//! An image as births read it: for their colours, and as a shape.

use glam::{DVec3, UVec2, Vec4};

use super::GeometryError;
use super::sites::{Outward, SiteTable};
use crate::assets::Image;

/// A larger image is scaled down, since a pixel takes 16 bytes and may be a site of its own.
const MAX_PIXELS: u32 = 1 << 18;

pub(crate) struct Picture {
    pub size: UVec2,
    /// They are not premultiplied.
    pub pixels: Vec<Vec4>,
}

impl Picture {
    pub fn new(image: &Image) -> Self {
        let whole = UVec2::from(image.size());
        let shrunk = |factor: u32| whole.map(|side| side.div_ceil(factor));
        let factor =
            (1..).find(|&factor| shrunk(factor).element_product() <= MAX_PIXELS).unwrap_or(1);
        let size = shrunk(factor);
        let mut sums = vec![(Vec4::ZERO, 0.0); size.element_product() as usize];
        for (&pixel, index) in image.pixels().iter().zip(0..) {
            let (sum, count) =
                &mut sums[(index / whole.x / factor * size.x + index % whole.x / factor) as usize];
            (*sum, *count) = (
                *sum + Vec4::from(pixel).map(|x| if x > 1e-12 { x.min(1e4) } else { 0.0 }),
                *count + 1.0,
            );
        }
        let straight =
            |(sum, count): (Vec4, f32)| (sum / sum.w.max(1e-9)).with_w((sum.w / count).min(1.0));
        Self { size, pixels: sums.into_iter().map(straight).collect() }
    }

    /// A site for each run of equally opaque pixels, in a picture whose width is 1.
    pub fn sites(&self) -> Result<Vec<Vec4>, GeometryError> {
        let (mut table, size) = (SiteTable::default(), self.size.as_dvec2());
        let opacity = |pixel: &Vec4| (pixel.w * 255.0).round();
        for (row, y) in self.pixels.chunks(self.size.x as usize).zip(1..) {
            let mut corner = DVec3::new(-size.x / 2.0, size.y / 2.0 - f64::from(y), 0.0);
            for run in row.chunk_by(|a, b| opacity(a) == opacity(b)) {
                let along = DVec3::X * run.len() as f64;
                let site = [corner, along, DVec3::Y].map(|pixels| pixels / size.x);
                table.add(
                    site,
                    Outward::Normal(DVec3::Z),
                    along.x * f64::from(opacity(&run[0])),
                    DVec3::ZERO,
                )?;
                corner += along;
            }
        }
        table.finish("pixels that aren't clear")
    }
}
