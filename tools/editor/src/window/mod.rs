//! The window, on eframe.

mod renderer;
mod stopwatch;

use std::sync::Arc;

use eframe::egui_wgpu::{NativeAdapterSelectorMethod, WgpuSetupCreateNew};
use egui::{Context, Ui, Vec2, ViewportBuilder, ViewportCommand, vec2};
use motes::wgpu;

use self::renderer::Renderer;
use crate::Error;
use crate::app::App;

const SIZE: Vec2 = vec2(1400.0, 860.0);
/// The height that a title bar and a task bar may take from a screen.
const BARS: f32 = 90.0;

struct Window {
    app: App,
    renderer: Renderer,
    title: String,
}

pub fn run(mut app: App) -> Result<(), Error> {
    let viewport = ViewportBuilder::default()
        .with_title(app.title())
        .with_inner_size(SIZE)
        .with_min_inner_size([760.0, 400.0]);
    // Dither would make the picture differ from that of `motes render`.
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = device_setup().into();
    let open = |context: &eframe::CreationContext| {
        let mut renderer =
            Renderer::new(context.wgpu_render_state.clone().ok_or("it has no device")?)?;
        app.start(&context.egui_ctx, &mut renderer.scene)?;
        Ok(Box::new(Window { title: app.title(), app, renderer }) as Box<dyn eframe::App>)
    };
    eframe::run_native("motes", options, Box::new(open)).map_err(|error| match error {
        eframe::Error::AppCreation(error) => Error::Unplayable(error.to_string()),
        eframe::Error::WinitEventLoop(_) => Error::NoDisplay,
        error => Error::Window(error.to_string()),
    })
}

fn device_setup() -> WgpuSetupCreateNew {
    WgpuSetupCreateNew {
        native_adapter_selector: std::env::var("WGPU_ADAPTER_NAME").ok().map(adapter_named),
        device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }),
        ..WgpuSetupCreateNew::without_display_handle()
    }
}

fn adapter_named(wanted: String) -> NativeAdapterSelectorMethod {
    Arc::new(move |adapters, surface| {
        let is_wanted = |adapter: &&wgpu::Adapter| {
            adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
                && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        adapters
            .iter()
            .find(is_wanted)
            .cloned()
            .ok_or_else(|| format!("no adapter's name contains `{wanted}`"))
    })
}

impl eframe::App for Window {
    /// This runs while the window is minimised too, when it can still be closed.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested()) && !self.app.is_done() {
            self.app.ask_to_close();
            if !self.app.is_done() {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        // eframe fits the inside of the window to the screen, and leaves no room for the bars.
        let screen = ui.input(|input| input.viewport().monitor_size);
        if ui.cumulative_frame_nr() == 0
            && screen.is_some_and(|it| it.x < SIZE.x || it.y < SIZE.y + BARS)
        {
            ui.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        self.app.ui(ui, &mut self.renderer.scene);
        self.renderer.draw_scene(&mut self.app);
        if self.title != self.app.title() {
            self.title = self.app.title();
            ui.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        if self.app.is_done() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
