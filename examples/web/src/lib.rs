//! A preset in a page's canvas. docs/browser.md says how to build it.

#![cfg(target_family = "wasm")]

use motes::headless::Device;
use motes::parity::Parity;
use motes::{Effect, Gpu, Options, Scene, Targets, View, wgpu};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub struct Player {
    scene: Scene<Gpu>,
    view: View,
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

fn preset(name: &str) -> Result<Effect, JsError> {
    Effect::preset(name).ok_or_else(|| JsError::new("there is no such preset"))
}

fn view_of(effect: &Effect, size: [u32; 2]) -> View {
    let preview = &effect.preview;
    let [eye, target] =
        [preview.eye.unwrap_or([0.0, 2.0, 8.0]), preview.target.unwrap_or_default()];
    let mut view =
        View::look_at(eye.map(|x| x as f32), target.map(|x| x as f32), preview.fov as f32, size);
    view.lighting = preview.lighting();
    view
}

#[wasm_bindgen]
impl Player {
    pub async fn open(canvas: HtmlCanvasElement, name: &str) -> Result<Player, JsError> {
        let (effect, size) = (preset(name)?, [canvas.width(), canvas.height()]);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config = surface
            .get_default_config(&adapter, size[0], size[1])
            .ok_or_else(|| JsError::new("the canvas has no format"))?;
        // A canvas has no sRGB format, but it can be viewed as one.
        let format = config.format.add_srgb_suffix();
        config.view_formats = vec![format];
        surface.configure(&device, &config);

        let mut scene = Scene::on_gpu(&device, &Targets::new(format), &Options::default())?;
        let (id, view) = (scene.load(&effect)?, view_of(&effect, size));
        scene.set_camera(&view)?;
        scene.spawn(id, [0.0; 3])?;
        Ok(Self { scene, view, surface, device, queue })
    }

    pub fn frame(&mut self, seconds: f64) -> Result<(), JsError> {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Ok(());
        };
        let format = Some(frame.texture.format().add_srgb_suffix());
        let view = &frame
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scene.update(seconds)?;
        self.scene.prepare(&mut encoder, std::slice::from_ref(&self.view))?;

        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            store: wgpu::StoreOp::Store,
        };
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })];
        self.scene.draw(
            &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                ..Default::default()
            }),
            0,
        )?;
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

/// Compares a preset's first half second on this GPU with the CPU reference.
#[wasm_bindgen]
pub async fn check(name: &str) -> Result<String, JsError> {
    let (effect, device) = (preset(name)?, Device::open_async().await?);
    let (mut parity, view) =
        (Parity::new_async(&device, &Options::default()).await?, view_of(&effect, [160, 90]));
    let id = parity.scene().load(&effect)?;
    parity.scene().set_camera(&view)?;
    parity.scene().spawn(id, [0.0; 3])?;
    parity.play_async(0.5, 20.0, |_| {}).await?;
    parity.compare_view_async(&view).await?;
    Ok(parity.report().to_string())
}
