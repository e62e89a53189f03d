//! The scene on the window's device, and its picture as a texture of egui's.

use eframe::egui_wgpu::RenderState;
use motes::headless::Device;
use motes::wgpu::{self, FilterMode, TextureUsages};
use motes::{Error, Gpu, Matrix, Options, Scene};
use motes_preview::Stage;

use super::stopwatch::Stopwatch;
use crate::app::{App, Shot};
use crate::viewport::PICTURE;

const STAGES: [&str; 3] = ["simulate", "sort", "draw"];
/// A long seek takes this many steps a frame, so that the window stays alive.
const CATCH_UP_STEPS: u32 = 120;

pub struct Renderer {
    pub scene: Scene<Gpu>,
    stage: Stage,
    picture: Picture,
    stopwatch: Stopwatch,
    /// What the picture shows, so that a paused scene isn't drawn again for every move of the pointer.
    drawn: Option<(u64, [Matrix; 2], [u32; 2])>,
}

impl Renderer {
    pub fn new(state: RenderState) -> Result<Self, Error> {
        let (device, mut options) = (Device::new(&state.device, &state.queue), Options::default());
        (options.sleep, options.catch_up_steps) = (false, Some(CATCH_UP_STEPS));
        Ok(Self {
            scene: Scene::on_gpu(&device, &Stage::targets().reversed_z(false), &options)?,
            stage: Stage::new(&device),
            // A software adapter's timestamps don't wait for its rasteriser's threads.
            stopwatch: Stopwatch::new(
                &device,
                device.adapter_info().device_type != wgpu::DeviceType::Cpu,
            ),
            picture: Picture::new(state),
            drawn: None,
        })
    }

    pub fn draw_scene(&mut self, app: &mut App) {
        let Shot { view, preview, revision } = app.shot();
        let shown = Some((revision, [view.view, view.projection], view.size));
        if std::mem::replace(&mut self.drawn, shown) == shown {
            // A census arrives during a poll.
            return drop(self.picture.state.device.poll(wgpu::PollType::Poll));
        }
        let Self { scene, stage, picture, .. } = self;
        let times = self.stopwatch.submit(STAGES.len(), |index, encoder| match index {
            0 => scene.prepare(encoder, &[]),
            // The last picture stays until a seek is over.
            _ if app.is_catching_up(scene) => Ok(()),
            1 => stage.prepare(encoder, scene, view.clone(), preview),
            _ => stage.draw(encoder, scene).map(|drawn| picture.copy(encoder, drawn)),
        });
        match times {
            Ok(Some(times)) => app.stage_times = STAGES.into_iter().zip(times).collect(),
            Ok(None) => {}
            Err(error) => app.report(Err(error)),
        }
    }
}

/// egui wants encoded colours as they are stored, and GL can't view the stage's sRGB texture that way.
struct Picture {
    state: RenderState,
    texture: wgpu::Texture,
}

impl Picture {
    fn new(state: RenderState) -> Self {
        let texture = plain_texture(&state.device, Default::default());
        let view = texture.create_view(&Default::default());
        let id = state.renderer.write().register_native_texture(
            &state.device,
            &view,
            FilterMode::Nearest,
        );
        assert_eq!(id, PICTURE, "it is the first of the window's own textures");
        Self { state, texture }
    }

    fn copy(&mut self, encoder: &mut wgpu::CommandEncoder, drawn: &wgpu::Texture) {
        let RenderState { device, renderer, .. } = &self.state;
        if self.texture.size() != drawn.size() {
            // egui paints this frame later, with the new one.
            std::mem::replace(&mut self.texture, plain_texture(device, drawn.size())).destroy();
            let view = self.texture.create_view(&Default::default());
            renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                &view,
                FilterMode::Nearest,
                PICTURE,
            );
        }
        encoder.copy_texture_to_texture(
            drawn.as_image_copy(),
            self.texture.as_image_copy(),
            drawn.size(),
        );
    }
}

fn plain_texture(device: &wgpu::Device, size: wgpu::Extent3d) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("viewport"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    })
}
