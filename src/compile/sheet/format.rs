//! How a sheet's texels are stored. Each format has an atlas of its own.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use half::f16;

use super::TextureKind;
use crate::Image;
use crate::assets::srgb;
use crate::shared::MaterialFlags;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Format {
    /// Two half floats: a grey and its alpha.
    #[default]
    Grey,
    /// Four bytes, with the premultiplied colour in sRGB.
    Color,
    /// Four half floats.
    Deep,
}

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb::decode(byte as f64 / 255.0) as f32));

/// The sRGB byte of each half float from 0 to 1. A power for each texel would take most of a load.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let byte = |bits| (srgb::encode(f16::from_bits(bits).to_f64()) * 255.0).round() as u8;
    (0..=f16::ONE.to_bits()).map(byte).collect()
});

fn to_byte(linear: f32) -> u8 {
    ENCODED[usize::from(f16::from_f32(linear.abs().min(1.0)).to_bits())]
}

/// Whether an 8-bit file could have given this premultiplied colour.
fn has_eight_bits(&pixel: &[f32; 4]) -> bool {
    let texel = Vec4::from(pixel);
    let alpha = (texel.w.min(1.0) * 255.0).round() / 255.0;
    let straight = texel.truncate().map(|x| LINEAR[usize::from(to_byte(x / alpha.max(1e-9)))]);
    let nearest = straight.extend(1.0) * alpha;
    (nearest - texel).abs().cmple(nearest * 1e-4).all()
}

/// Tools that reduce a grey picture to a palette leave a few pixels that are one level off.
fn is_grey(pixels: &[[f32; 4]]) -> bool {
    let mut tinted = pixels.iter().filter(|[r, g, b, _]| r != g || g != b);
    let is_close = |&[r, g, b, _]: &[f32; 4]| {
        r.max(g).max(b) < 1.0 && [g, b].iter().all(|&it| to_byte(it).abs_diff(to_byte(r)) <= 1)
    };
    tinted.by_ref().take(pixels.len() / 1000).all(is_close) && tinted.next().is_none()
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Grey, Self::Color, Self::Deep];

    pub(super) fn least_for(image: &Image, kind: TextureKind) -> Self {
        match kind {
            TextureKind::RedAsAlpha | TextureKind::Channel(_) => Self::Grey,
            TextureKind::Color | TextureKind::BrightColor if is_grey(image.pixels()) => Self::Grey,
            TextureKind::Color | TextureKind::Normals
                if image.pixels().iter().all(has_eight_bits) =>
            {
                Self::Color
            }
            _ => Self::Deep,
        }
    }

    pub fn bytes(self) -> usize {
        if self == Self::Deep { 8 } else { 4 }
    }

    pub fn flag(self) -> MaterialFlags {
        match self {
            Self::Grey => MaterialFlags::GREY_TEXTURE,
            Self::Color => MaterialFlags::COLOR_TEXTURE,
            Self::Deep => MaterialFlags::DEEP_TEXTURE,
        }
    }

    pub(super) fn encode(self, texels: impl Iterator<Item = Vec4>) -> Vec<u8> {
        let half = |x| f16::from_f32(x).to_le_bytes();
        let color = |texel: Vec4| {
            let [r, g, b] = texel.truncate().to_array().map(to_byte);
            // A faint mip level would lose its light if its alpha were rounded to nothing.
            [r, g, b, ((texel.w * 255.0).round() as u8).max((r | g | b).min(1))]
        };
        let mut bytes = Vec::new();
        texels.for_each(|texel| match self {
            Self::Grey => bytes.extend([texel.x, texel.w].map(half).as_flattened()),
            Self::Color => bytes.extend(color(texel)),
            Self::Deep => bytes.extend(texel.to_array().map(half).as_flattened()),
        });
        bytes.shrink_to_fit();
        bytes
    }

    /// Reads the texel that `bytes` begin with.
    pub(super) fn decode(self, bytes: &[u8]) -> Vec4 {
        let half = |at: usize| f16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]).to_f32();
        let linear = |at: usize| LINEAR[usize::from(bytes[at])];
        match self {
            Self::Grey => Vec3::splat(half(0)).extend(half(1)),
            Self::Color => Vec3::from([0, 1, 2].map(linear)).extend(f32::from(bytes[3]) / 255.0),
            Self::Deep => [0, 1, 2, 3].map(half).into(),
        }
    }
}
