//! The effect that plays a sheet.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use glam::Vec3;
use motes::Effect;
use motes::effect::{Blend, Emission, Emitter, Flipbook, Material, Playback, Preview, Sprite};

use super::reel::Reel;
use crate::Result;

/// A player's `comment`. The checksum of the rest of the file follows it.
const NOTE: &str = "Rendering the sheet again replaces this file, unless it is edited. Checksum: ";
/// No player is written that is nearly as long.
const MOST_BYTES: u64 = 1 << 16;

/// One sprite of the effect. A later one is drawn on top.
pub struct Layer {
    name: &'static str,
    material: Material,
}

impl Layer {
    pub fn new(name: &'static str, texture: &Path, blend: Blend, brightest: f64) -> Self {
        let texture = texture.file_name().unwrap_or_default().to_string_lossy();
        let material = Material::default().texture(texture).blend(blend).emissive(brightest - 1.0);
        Self { name, material }
    }
}

/// Its sprites stand at the camera's target and fill the view, so it has the effect's own size.
pub fn player(layers: &[Layer], [columns, rows]: [u32; 2], reel: &Reel) -> Effect {
    let (camera, [width, height]) = (reel.camera, reel.size().map(f64::from));
    let distance = Vec3::from(camera.eye).distance(camera.target.into());
    let tall = f64::from(2.0 * distance * (camera.fov.to_radians() / 2.0).tan());
    let [eye, target] = [camera.eye, camera.target].map(|point| point.map(|x| short(x.into())));
    let mut flipbook = Flipbook::default().columns(columns).rows(rows).blend(true);
    let (mut emission, duration) = (Emission::default().count(1), short(reel.span.duration()));
    if reel.span.overlap > 0 {
        (emission.period, flipbook.playback) = (Some(duration.into()), Playback::Loop);
    }
    let emitter = |layer: &Layer| {
        Emitter::default()
            .name(layer.name)
            .position(target)
            .emission(emission.clone())
            .lifetime(duration)
            .size(short(tall * width / height))
            .sprite(Sprite::default().aspect(short(width / height)))
            .material(layer.material.clone().flipbook(flipbook.clone()))
    };
    let preview = Preview::default().eye(eye).target(target).fov(short(camera.fov.into()));
    Effect::default().emitters(layers.iter().map(emitter).collect::<Vec<_>>()).preview(preview)
}

/// The player's file, with the checksum by which [`check_unedited`] knows it.
pub fn to_json(player: Effect) -> String {
    let text = player.comment(NOTE).to_json();
    text.replacen(NOTE, &format!("{NOTE}{}", checksum(&text)), 1)
}

/// Refuses a file at `path` that is not as [`to_json`] wrote it, since it holds someone's work.
pub fn check_unedited(path: &Path) -> Result {
    let is_unedited = || {
        let mut text = String::new();
        File::open(path).ok()?.take(MOST_BYTES).read_to_string(&mut text).ok()?;
        let (before, rest) = text.split_once(NOTE)?;
        let (sum, after) = rest.split_at(rest.find('"')?);
        Some(sum == checksum(&[before, NOTE, after].concat()))
    };
    if !path.is_file() || is_unedited() == Some(true) {
        return Ok(());
    }
    let path = path.display();
    Err(format!(
        "the sheet's player would replace {path}, which is an edited effect, or has no checksum to show that it isn't; rename or remove it"
    )
    .into())
}

/// Git may change line endings, which is no edit.
fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.replace('\r', "").as_bytes()))
}

/// Without the digits that a single float doesn't have.
fn short(number: f64) -> f64 {
    (number as f32).to_string().parse().unwrap_or(number)
}
