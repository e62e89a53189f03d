//! Opening the window on a desktop.

use std::sync::Arc;

use eframe::egui_wgpu::{NativeAdapterSelectorMethod, WgpuSetupCreateNew};
use egui::ViewportBuilder;
use motes::wgpu;

use super::{SIZE, Window};
use crate::Error;
use crate::app::App;

pub fn run(app: App) -> Result<(), Error> {
    let viewport = ViewportBuilder::default()
        .with_title(app.title())
        .with_inner_size(SIZE)
        .with_min_inner_size([760.0, 400.0]);
    // Dither would make the picture differ from that of `motes render`.
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = device_setup().into();
    let open = |context: &eframe::CreationContext| {
        Ok(Box::new(Window::new(context, app)?) as Box<dyn eframe::App>)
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
