//! Single particles before walls, whose pixels can be worked out.

use glam::Vec3;
use motes::headless::Headless;
use motes::{Backdrop, Effect, Image, View, wgpu};

use super::host::{Canvas, Host, texture};
use super::ray_cast::traced;
use crate::support::{Player, effect};

/// Colours are kept to 12 bits, and GL draws to half floats.
pub const CLOSE: f32 = 3e-3;
/// From -1 to 1.
pub const CUBE: &str = r#""mesh": { "file": "fixtures/meshes/cube.obj" }"#;

/// An emitter of one particle that stays where it is born.
pub fn one(position: [f32; 3], size: f32, color: [f32; 4], more: &str) -> String {
    format!(
        r#"{{ "emission": {{ "count": 1 }}, "lifetime": 9, "position": {position:?}, "size": {size},
              "color": {color:?}, {more} }}"#
    )
}

/// The setting for a solid billboard, with more of its material.
pub fn billboard(material: &str) -> String {
    format!(r#""material": {{ "mask": "rectangle", {material} }}"#)
}

/// It has the normal map `up.png`, which is (0, 0.6, 0.8) all over.
pub fn staged(emitters: &[impl AsRef<str>]) -> Effect {
    let mut effect = effect(&emitters.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "));
    let normals = image::ImageBuffer::from_pixel(4, 4, image::Rgb([32_768u16, 52_428, 58_982]));
    let mut png = std::io::Cursor::new(Vec::new());
    normals.write_to(&mut png, image::ImageFormat::Png).unwrap();
    effect.assets.insert("up.png", png.into_inner());
    effect
}

/// The scene is left as it was.
pub fn showing<T>(
    player: &mut Player,
    effect: &Effect,
    then: impl FnOnce(&mut Headless) -> T,
) -> T {
    let id = player.scene().load(effect).unwrap();
    player.scene().spawn(id, [0.0; 3]).unwrap();
    player.play(0.05);
    let result = then(&mut player.0);
    player.scene().unload(id).unwrap();
    result
}

pub fn shot(
    player: &mut Player,
    emitters: &[impl AsRef<str>],
    view: &View,
    over: &Backdrop,
) -> Image {
    showing(player, &staged(emitters), |headless| headless.render_over(view, over).unwrap())
}

/// Walls across the Z axis. `at` gives the z and the colour for where a ray crosses z = 0.
pub fn walls(view: &View, at: impl Fn(f32, f32) -> (f32, [f32; 3])) -> Backdrop {
    traced(view, |start, ray| {
        let crossing = start - ray * (start.z / ray.z);
        let (z, color) = at(crossing.x, crossing.y);
        Some(((z - start.z) / ray.z, Vec3::from(color)))
    })
}

/// Draws a host's opaque things, and returns their depth for `View::depth`. GL can't read a pass's
/// own, even if it is read-only, so there they are drawn to a second one too.
pub fn draw_opaque(
    host: &mut Host,
    canvas: &mut Canvas,
    draw: impl Fn(&mut wgpu::RenderPass),
) -> wgpu::Texture {
    let like = canvas.depth.clone().unwrap();
    let is_gl = host.device.adapter_info().backend == wgpu::Backend::Gl;
    let mut drawn = Vec::new();
    for _ in 0..=u8::from(is_gl) {
        let (size, usage) = ([like.width(), like.height()], wgpu::TextureUsages::TEXTURE_BINDING);
        canvas.depth = Some(texture(&host.device, like.format(), size, like.sample_count(), usage));
        host.submit(|_, encoder| draw(&mut canvas.clear(encoder, false)));
        drawn.extend(canvas.depth.clone());
    }
    drawn.remove(0)
}

pub fn rgb(image: &Image, x: u32, y: u32) -> [f32; 3] {
    let [r, g, b, _] = crate::support::pixel(image, x, y);
    [r, g, b]
}

/// The same view with the nearest depth at 1.
pub fn reversed(view: &View) -> View {
    let mut view = view.clone();
    view.projection.0.iter_mut().for_each(|column| column[2] = column[3] - column[2]);
    view.reversed_z = true;
    view
}
