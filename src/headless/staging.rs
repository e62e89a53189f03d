//! Pictures, shadows and lights of an offscreen scene, with a stand-in for the host.

use super::canvas::{Canvas, begin_pass, check_size};
use super::offscreen::{Offscreen, run};
use super::stand_in::{DEPTH_FORMAT, StandIn, atlas_size};
use crate::effect::Color;
use crate::gpu::view::{LIGHT_BYTES, MAX_LISTED_LIGHTS};
use crate::shared::ListedLight;
use crate::view::backdrop::check_depths;
use crate::{Backdrop, Error, Image, ParticleLight, Targets, View};

impl Offscreen {
    /// Draws straight to a canvas. That is enough for effects that use none of the host's textures.
    pub async fn render(&mut self, view: &View, background: Color) -> Result<Image, Error> {
        let device = self.device();
        let canvas = run(&device, |encoder| {
            let canvas = Canvas::new(&device, self.format, view.size)?;
            self.scene.prepare(encoder, std::slice::from_ref(view))?;
            canvas.paint(encoder, &self.scene, background)?;
            Ok(canvas)
        })?;
        canvas.read(&device).await
    }

    /// Shaders can't read their own targets, so they get a second picture and depth buffer to read.
    pub async fn render_over(&mut self, view: &View, backdrop: &Backdrop) -> Result<Image, Error> {
        backdrop.check(view)?;
        let (device, mut view) = (self.device(), view.clone());
        let canvas = Canvas::new(&device, self.format, view.size)?;
        let behind = Canvas::new(&device, self.format, view.size)?;
        if backdrop.shadow_map.is_some() {
            check_size(&device, atlas_size(&view.lighting))?;
        }
        let has_depth = backdrop.depth.is_some();
        if has_depth {
            let targets = Targets::new(self.format).depth(DEPTH_FORMAT).reversed_z(view.reversed_z);
            view.targets = self.scene.add_targets(&targets)?;
        }
        let stand_in = self.stand_in.get_or_insert_with(|| StandIn::new(&device, self.format));
        let pixels = backdrop.color.pixels();
        let depths = backdrop.depth.clone().unwrap_or_else(|| vec![0.0; pixels.len()]);
        run(&device, |encoder| {
            let layers =
                [&behind, &canvas].map(|it| (&it.texture, stand_in.depth_texture(view.size)));
            for (color, depth) in &layers {
                stand_in.fill(encoder, Some((color, pixels)), (depth, &depths));
            }
            view.color = Some(behind.texture.clone());
            view.depth = has_depth.then(|| layers[0].1.clone());
            stand_in.give_maps(encoder, &mut view.lighting, backdrop.shadow_map.as_deref());
            view.origin = [0; 2];
            self.scene.prepare(encoder, std::slice::from_ref(&view))?;
            for ((color, depth), is_final) in layers.iter().zip([false, true]) {
                let target = Some((*color, wgpu::LoadOp::Load));
                let mut pass =
                    begin_pass(encoder, target, has_depth.then_some((depth, wgpu::LoadOp::Load)));
                self.scene.draw_meshes(&mut pass, 0)?;
                if is_final {
                    self.scene.draw(&mut pass, 0)?;
                }
            }
            Ok(())
        })?;
        canvas.read(&device).await
    }

    pub async fn cast_shadows(&mut self, view: &View, map: &mut [f32]) -> Result<(), Error> {
        check_size(&self.device(), view.size)?;
        let most = self.scene.backend.context.largest_binding / size_of::<f32>() as u64;
        if u64::from(view.size[0] * view.size[1]) > most {
            return Err(Error::Limit(format!("the device reads back at most {most} depths")));
        }
        check_depths("shadow map", map, view.size)?;
        let device = self.device();
        let targets = self.scene.add_targets(&Targets::depth_only(DEPTH_FORMAT))?;
        let stand_in = self.stand_in.get_or_insert_with(|| StandIn::new(&device, self.format));
        let depth = run(&device, |encoder| {
            let depth = stand_in.depth_texture(view.size);
            stand_in.fill(encoder, None, (&depth, map));
            self.scene.prepare(encoder, &[View { targets, ..view.clone() }])?;
            self.scene
                .draw(&mut begin_pass(encoder, None, Some((&depth, wgpu::LoadOp::Load))), 0)?;
            Ok(depth)
        })?;
        map.copy_from_slice(&stand_in.read_depth(&depth).await?);
        Ok(())
    }

    pub async fn lights(&mut self, view: &View, most: usize) -> Result<Vec<ParticleLight>, Error> {
        let most = most.min(MAX_LISTED_LIGHTS as usize);
        let (device, [head, each]) = (self.device(), LIGHT_BYTES.map(|bytes| bytes as usize));
        let stand_in = self.stand_in.get_or_insert_with(|| StandIn::new(&device, self.format));
        let list = stand_in.storage(&vec![0; head + each * most.max(1)]);
        let view = View { lights: Some(list.clone()), ..view.clone() };
        run(&device, |encoder| self.scene.prepare(encoder, &[view]))?;
        let words: Vec<[u32; 4]> = self.read(&list, 1 + 2 * most).await?;
        let (count, listed) = (words[0][0] as usize, bytemuck::cast_slice(&words[1..]));
        let light = |&ListedLight { position, radius, color, .. }| ParticleLight {
            position: position.into(),
            radius,
            color: color.into(),
        };
        Ok(listed.iter().take(count).map(light).collect())
    }
}
