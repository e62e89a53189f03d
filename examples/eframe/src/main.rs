//! A fire in an eframe window, drawn in egui's own render pass: `cargo run --package motes-eframe-example`.

use eframe::egui::{CentralPanel, PaintCallbackInfo, Panel, Sense, Slider, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use motes::{Effect, Error, Gpu, InstanceId, Options, Scene, Targets, View, wgpu};

fn main() -> eframe::Result {
    eframe::run_native(
        "motes in eframe",
        Default::default(),
        Box::new(|context| Ok(Box::new(App::new(context)?))),
    )
}

struct App {
    fire: InstanceId,
    heat: f32,
    /// How far round the fire the camera is.
    angle: f32,
}

impl App {
    fn new(context: &eframe::CreationContext) -> Result<Self, Error> {
        let state = context.wgpu_render_state.as_ref().expect("eframe is built with wgpu");
        let mut scene =
            Scene::on_gpu(&state.device, &Targets::new(state.target_format), &Options::default())?;
        let fire = scene.load(&Effect::preset("fire").expect("it is built in"))?;
        let fire = scene.spawn(fire, [0.0; 3])?;
        // The scene lives where a callback can reach it while egui paints.
        state.renderer.write().callback_resources.insert(scene);
        Ok(Self { fire, heat: 1.0, angle: 0.0 })
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        Panel::top("controls")
            .show(ui, |ui| ui.add(Slider::new(&mut self.heat, 0.0..=4.0).text("heat")));
        CentralPanel::default().show(ui, |ui| {
            let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
            self.angle -= 0.01 * response.drag_delta().x;
            let eye = [4.0 * self.angle.sin(), 1.5, 4.0 * self.angle.cos()];
            let pixels = (rect.size() * ui.pixels_per_point()).round();
            let mut view =
                View::look_at(eye, [0.0, 1.0, 0.0], 45.0, [pixels.x as u32, pixels.y as u32]);
            // egui's target holds encoded colours, without an sRGB format.
            view.encode_srgb =
                frame.wgpu_render_state().is_some_and(|state| !state.target_format.is_srgb());
            let seconds = ui.input(|input| input.stable_dt);
            let frame = FireFrame { fire: self.fire, heat: self.heat, seconds, view };
            ui.painter().add(Callback::new_paint_callback(rect, frame));
        });
        ui.request_repaint();
    }
}

struct FireFrame {
    fire: InstanceId,
    heat: f32,
    seconds: f32,
    view: View,
}

impl FireFrame {
    fn record(
        &self,
        scene: &mut Scene<Gpu>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        scene.set_parameter(self.fire, "heat", self.heat)?;
        scene.update(self.seconds)?;
        scene.prepare(encoder, std::slice::from_ref(&self.view))
    }
}

impl CallbackTrait for FireFrame {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(Err(error)) = resources.get_mut().map(|scene| self.record(scene, encoder)) {
            eprintln!("{error}");
        }
        Vec::new()
    }

    /// egui has set the viewport to the callback's rectangle.
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(Err(error)) = resources.get::<Scene<Gpu>>().map(|scene| scene.draw(pass, 0)) {
            eprintln!("{error}");
        }
    }
}
