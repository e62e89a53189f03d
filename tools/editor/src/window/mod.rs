//! The window and its events.

mod painter;
mod renderer;
mod stopwatch;

use std::sync::Arc;
use std::time::Instant;

use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use self::renderer::Renderer;
use crate::Error;
use crate::app::App;

struct Shell {
    app: App,
    open: Option<Open>,
    result: Result<(), Error>,
}

struct Open {
    renderer: Renderer,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

pub fn run(app: App) -> Result<(), Error> {
    let events = EventLoop::new().map_err(|_| Error::NoDisplay)?;
    let mut shell = Shell { app, open: None, result: Ok(()) };
    events.run_app(&mut shell).map_err(failure)?;
    shell.result
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Window(cause.to_string())
}

impl Open {
    fn new(events: &ActiveEventLoop, app: &mut App) -> Result<Self, Error> {
        let attributes = Window::default_attributes()
            .with_title(app.title())
            .with_inner_size(LogicalSize::new(1400, 860))
            .with_min_inner_size(LogicalSize::new(760, 400));
        let window = Arc::new(events.create_window(attributes).map_err(failure)?);
        let (mut renderer, context) = (Renderer::new(events, &window)?, egui::Context::default());
        app.start(&context, &mut renderer.scene)?;
        let (scale, side) = (window.scale_factor() as f32, renderer.largest_texture());
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(side),
        );
        window.request_redraw();
        Ok(Self { renderer, input, window, title: app.title() })
    }

    fn frame(&mut self, events: &ActiveEventLoop, app: &mut App) {
        let (context, input) =
            (self.input.egui_ctx().clone(), self.input.take_egui_input(&self.window));
        let mut output = context.run_ui(input, |ui| app.ui(ui, &mut self.renderer.scene));
        self.input.handle_platform_output(&self.window, output.platform_output);
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }

        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        self.renderer.draw_scene(app);
        self.renderer.present(
            &self.window,
            &mut output.textures_delta,
            &meshes,
            output.pixels_per_point,
        );

        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        let next = delay.and_then(|delay| Instant::now().checked_add(delay));
        events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Open::new(events, &mut self.app) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.result = Err(error);
                events.exit();
            }
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(open)) = (cause, &self.open) {
            events.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => open.frame(events, &mut self.app),
            WindowEvent::CloseRequested => {
                self.app.ask_to_close();
                open.window.request_redraw();
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => {
                open.window.request_redraw()
            }
            _ => {}
        }
        if self.app.is_done() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.open = None;
    }
}
