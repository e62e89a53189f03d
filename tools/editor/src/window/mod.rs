//! The window, on eframe.

#[cfg(not(target_family = "wasm"))]
pub mod desktop;
mod renderer;
mod stopwatch;

use eframe::CreationContext;
use egui::{Context, Ui, Vec2, ViewportCommand, vec2};
use motes::headless::Device;

use self::renderer::Renderer;
use crate::app::App;
use crate::{InPage, Launch, Mode};

type Failure = Box<dyn std::error::Error + Send + Sync>;

const SIZE: Vec2 = vec2(1400.0, 860.0);
/// The height that a title bar and a task bar may take from a screen.
const BARS: f32 = 90.0;

/// The viewer or the editor with its scene, for eframe to run.
pub struct Window {
    app: App,
    renderer: Renderer,
    title: String,
}

impl Window {
    fn new(context: &CreationContext, mut app: App) -> Result<Self, Failure> {
        let mut renderer =
            Renderer::new(context.wgpu_render_state.clone().ok_or("it has no device")?)?;
        app.start(&context.egui_ctx, &mut renderer.scene)?;
        Ok(Self { title: app.title(), app, renderer })
    }

    /// For a canvas, whose page steers it through [`page`](Self::page).
    pub fn in_page(context: &CreationContext) -> Result<Self, Failure> {
        let launch = Launch {
            mode: Mode::Edit,
            effect: None,
            quality: Default::default(),
            seed: 0,
            parameters: Vec::new(),
        };
        let mut app = App::new(&launch, None)?;
        app.move_into_page(
            context.wgpu_render_state.as_ref().map(|it| Device::new(&it.device, &it.queue)),
        );
        Self::new(context, app)
    }

    pub fn page(&mut self) -> InPage<'_> {
        InPage::new(&mut self.app, &mut self.renderer.scene)
    }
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
        self.app.ui(ui, &mut self.renderer.scene);
        self.renderer.draw_scene(&mut self.app);
        if !cfg!(target_family = "wasm") {
            self.steer_frame(ui);
        }
    }
}

impl Window {
    fn steer_frame(&mut self, ui: &Ui) {
        // eframe fits the inside of the window to the screen, and leaves no room for the bars.
        let screen = ui.input(|input| input.viewport().monitor_size);
        if ui.cumulative_frame_nr() == 0
            && screen.is_some_and(|it| it.x < SIZE.x || it.y < SIZE.y + BARS)
        {
            ui.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        if self.title != self.app.title() {
            self.title = self.app.title();
            ui.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        if self.app.is_done() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
