//! The preview on a host's device.

mod darkroom;
mod passes;
mod textures;

use motes::effect::Preview;
use motes::wgpu::util::DeviceExt;
use motes::wgpu::{self, LoadOp};
use motes::{Error, Gpu, Scene, Targets, View};

use self::darkroom::Darkroom;
use self::passes::{Cover, Depth, begin, module};
use self::textures::{DEPTH, LIGHT, Target, Textures};
use crate::develop::Film;
use crate::ground::{self, Floor, MOST_LIGHTS, SHADOW_SIDE};

/// The indices of the prepared views.
const CAMERA: usize = 0;
const SUN: usize = 1;

/// Draws a scene with its background, ground, bloom and tone map into a texture of its own.
///
/// It records into the host's encoder, and never submits or waits.
#[derive(Debug)]
pub struct Stage {
    device: wgpu::Device,
    ground_depth: Cover,
    ground_color: Cover,
    darkroom: Darkroom,
    lights: wgpu::Buffer,
    shadow_map: Target,
    frame: Option<Frame>,
}

/// What `prepare` leaves for `draw`.
#[derive(Debug)]
struct Frame {
    textures: Textures,
    background: wgpu::Color,
    floor: Option<wgpu::Buffer>,
    film: wgpu::Buffer,
    has_shadows: bool,
    blooms: bool,
}

impl Stage {
    /// What the scene must be made for.
    pub fn targets() -> Targets {
        Targets::new(LIGHT).depth(DEPTH)
    }

    /// Makes its pipelines. The device must be one that a scene can be made on.
    pub fn new(device: &wgpu::Device) -> Self {
        let ground = &module(device, "preview ground", include_str!("../../shaders/ground.wgsl"));
        Self {
            device: device.clone(),
            ground_depth: Cover::new(device, ground, "depth_at", None),
            ground_color: Cover::new(device, ground, "color_at", Some(LIGHT.into())),
            darkroom: Darkroom::new(device),
            lights: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("preview lights"),
                size: 16 + 32 * MOST_LIGHTS as u64,
                usage: wgpu::BufferUsages::STORAGE,
                mapped_at_creation: false,
            }),
            shadow_map: Target::new(device, "preview shadows", DEPTH, [SHADOW_SIDE; 2]),
            frame: None,
        }
    }

    /// Records the ground's depth and [`Scene::prepare`], in which the view has the index 0.
    ///
    /// It sets the view's lighting and textures itself. After an error there is nothing to draw.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &mut Scene<Gpu>,
        mut view: View,
        preview: &Preview,
    ) -> Result<(), Error> {
        let kept = self.frame.take().map(|frame| frame.textures);
        let textures = self.textures_for(view.size, kept)?;
        let floor = preview.ground.as_ref().map(|_| self.uniform(Floor::new(&view, preview)));
        for depth in textures.spare_depth.iter().chain([&textures.depth]) {
            let depth = Depth::Write(&depth.view, LoadOp::Clear(ground::far_depth(&view)));
            let mut pass = begin(encoder, "preview depth", None, depth);
            if let Some(floor) = &floor {
                self.ground_depth.draw(&mut pass, &[floor.as_entire_binding()]);
            }
        }

        let mut sun = ground::sun_view(preview);
        view.lighting = ground::lighting(preview, sun.as_ref());
        if let Some((sun, shadow)) = sun.as_mut().zip(view.lighting.shadow.as_mut()) {
            sun.targets = scene.add_targets(&Targets::depth_only(DEPTH))?;
            shadow.map = Some(self.shadow_map.texture.clone());
        }
        view.depth = Some(textures.spare_depth.as_ref().unwrap_or(&textures.depth).texture.clone());
        view.color = Some(textures.behind.texture.clone());
        view.lights = floor.as_ref().map(|_| self.lights.clone());
        view.origin = [0; 2];
        let has_shadows = sun.is_some();
        scene.prepare(encoder, &[view].into_iter().chain(sun).collect::<Vec<_>>())?;

        let film = Film::new(preview, textures.size);
        let [r, g, b, a] = ground::premultiplied(preview.background).as_dvec4().into();
        self.frame = Some(Frame {
            textures,
            background: wgpu::Color { r, g, b, a },
            floor,
            film: self.uniform(film),
            has_shadows,
            blooms: film.blooms(),
        });
        Ok(())
    }

    /// Records the picture of what was last prepared. Call it once for each `prepare`.
    ///
    /// The texture is `Rgba8UnormSrgb` with premultiplied alpha, and can be sampled and copied. It
    /// is the same one until the view's size changes.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene<Gpu>,
    ) -> Result<&wgpu::Texture, Error> {
        let unprepared = || Error::Limit("a stage draws only what has been prepared".into());
        let frame = self.frame.as_ref().ok_or_else(unprepared)?;
        let Textures { light, behind, depth, spare_depth, picture, .. } = &frame.textures;
        if frame.has_shadows {
            let map = Depth::Write(&self.shadow_map.view, LoadOp::Clear(1.0));
            scene.draw(&mut begin(encoder, "preview shadows", None, map), SUN)?;
        }
        self.record_ground(encoder, frame);
        for (color, depth) in spare_depth.iter().map(|it| (behind, it)).chain([(light, depth)]) {
            let (color, depth) =
                (Some((&color.view, LoadOp::Load)), Depth::Write(&depth.view, LoadOp::Load));
            scene.draw_meshes(&mut begin(encoder, "preview meshes", color, depth), CAMERA)?;
        }
        let (from, to) = (light.texture.as_image_copy(), behind.texture.as_image_copy());
        encoder.copy_texture_to_texture(from, to, light.texture.size());

        let (color, depth) = (Some((&light.view, LoadOp::Load)), Depth::Read(&depth.view));
        scene.draw(&mut begin(encoder, "preview particles", color, depth), CAMERA)?;
        if frame.blooms {
            self.darkroom.record_bloom(encoder, &frame.textures);
        }
        self.darkroom.record_picture(encoder, &frame.textures, &frame.film);
        Ok(&picture.texture)
    }

    fn record_ground(&self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) {
        let color = Some((&frame.textures.light.view, LoadOp::Clear(frame.background)));
        let mut pass = begin(encoder, "preview ground", color, Depth::None);
        if let Some(floor) = &frame.floor {
            let [floor, lights] = [floor, &self.lights].map(wgpu::Buffer::as_entire_binding);
            self.ground_color.draw(&mut pass, &[floor, lights, self.shadow_map.binding()]);
        }
    }

    fn textures_for(&self, size: [u32; 2], kept: Option<Textures>) -> Result<Textures, Error> {
        let most = self.device.limits().max_texture_dimension_2d;
        if !size.iter().all(|side| (1..=most).contains(side)) {
            return Err(Error::Limit(format!("the device draws 1 to {most} pixels a side")));
        }
        let kept = kept.filter(|textures| textures.size == size);
        Ok(kept.unwrap_or_else(|| Textures::new(&self.device, size)))
    }

    /// A new buffer, since a write through the queue would reach frames that aren't submitted yet.
    fn uniform(&self, content: impl bytemuck::Pod) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("preview settings"),
            contents: bytemuck::bytes_of(&content),
            usage: wgpu::BufferUsages::UNIFORM,
        })
    }
}
