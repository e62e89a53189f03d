//! The picture of the effect, the camera that the pointer steers, and what is drawn over it.

mod gizmos;
mod handle;
mod lens;
mod pen;

use egui::{Color32, PointerButton, Rect, Response, Role, Sense, TextureId, Ui, WidgetInfo, pos2};
use glam::{Affine3A, EulerRot, Quat, Vec3};
use motes::{Effect, View};
use motes_preview::Camera;

pub use self::gizmos::Gizmos;
pub use self::handle::Tool;
use self::lens::Lens;
use self::pen::{Line, Pen};
use crate::form::rounded;
use crate::route::Route;

/// The window gives egui the scene's picture under this name.
pub const PICTURE: TextureId = TextureId::User(0);
const LARGEST_SIDE: f32 = 8192.0;

pub struct Viewport {
    lens: Lens,
    /// In pixels.
    size: [u32; 2],
    pub gizmos: Gizmos,
    pub tool: Tool,
    lines: Vec<Line>,
    /// Around the particles, at the last census.
    bounds: Option<[Vec3; 2]>,
    framing: Framing,
}

/// Until the user takes over, the camera of an effect that names none follows it as it grows.
#[derive(Clone, Copy)]
enum Framing {
    Off,
    Around(Option<[Vec3; 2]>),
}

/// What the pointer does with the whole effect.
pub enum Carry {
    To([f32; 3]),
    Back,
}

impl Viewport {
    pub fn new(gizmos: Gizmos) -> Self {
        let camera = Camera {
            eye: [0.0, 3.0, 8.0],
            target: [0.0, 1.0, 0.0],
            fov: 45.0,
            is_orthographic: false,
        };
        let lens = Lens { camera, rect: Rect::from_min_max(pos2(0.0, 0.0), pos2(16.0, 9.0)) };
        Self {
            lens,
            size: [16, 9],
            gizmos,
            tool: Tool::Move,
            lines: Vec::new(),
            bounds: None,
            framing: Framing::Off,
        }
    }

    pub fn camera(&self) -> Camera {
        self.lens.camera
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn view(&self) -> View {
        self.lens.camera.view(self.size)
    }

    /// Takes the camera of the effect's preview settings.
    pub fn look_as_told(&mut self, effect: &Effect) {
        let chosen = Camera::choose(effect, self.size, || Ok(Vec::new()));
        self.lens.camera = chosen.ok().filter(|it| it.eye != it.target).unwrap_or(self.lens.camera);
        let is_open = effect.preview.eye.is_none()
            && effect.preview.target.is_none()
            && !effect.reads_camera();
        self.framing = if is_open { Framing::Around(None) } else { Framing::Off };
    }

    pub fn is_2d(&self) -> bool {
        self.lens.is_2d()
    }

    pub fn set_2d(&mut self, is_2d: bool) {
        self.lens.camera =
            if is_2d { self.lens.in_2d() } else { self.lens.orbited(egui::vec2(0.0, 35.0)) };
        self.lens.camera.is_orthographic = is_2d;
    }

    pub fn is_orthographic_mut(&mut self) -> &mut bool {
        &mut self.lens.camera.is_orthographic
    }

    pub fn hold_still(&mut self) {
        self.framing = Framing::Off;
    }

    pub fn frame_particles(&mut self) {
        self.lens.camera = self.bounds.map_or(self.lens.camera, |bounds| self.lens.framing(bounds));
    }

    pub fn set_bounds(&mut self, bounds: Option<[[f32; 3]; 2]>) {
        self.bounds =
            bounds.map(|it| it.map(Vec3::from)).filter(|it| it.iter().all(|x| x.is_finite()));
        if let (Framing::Around(so_far), Some([low, high])) = (&mut self.framing, self.bounds) {
            let all = so_far.map_or([low, high], |[least, most]| [least.min(low), most.max(high)]);
            self.lens.camera = self.lens.framing(*so_far.insert(all));
        }
    }

    pub fn redraw_gizmos(&mut self, effect: &Effect, selected: &[usize]) {
        let Camera { eye, target, .. } = self.lens.camera;
        self.lines = self.gizmos.lines(effect, selected, Vec3::from(eye).distance(target.into()));
    }

    pub fn show(&mut self, ui: &mut Ui, route: Option<Route>) -> Option<Carry> {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        // On whole pixels, so that the picture isn't filtered.
        let scale = ui.pixels_per_point();
        let pixels = (rect.size() * scale)
            .floor()
            .clamp(egui::Vec2::splat(1.0), egui::Vec2::splat(LARGEST_SIDE));
        self.size = [pixels.x as u32, pixels.y as u32];
        self.lens.rect = Rect::from_min_size((rect.min * scale).round() / scale, pixels / scale);
        let carry = self.follow_pointer(ui, &response);

        let painter = ui.painter_at(self.lens.rect);
        painter.image(
            PICTURE,
            self.lens.rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let mut around = Vec::new();
        let mut pen =
            Pen { lines: &mut around, color: gizmos::BOUNDS, to_world: Affine3A::IDENTITY };
        route.iter().filter(|_| self.gizmos.shapes).for_each(|route| pen.path(route.points()));
        if let Some([low, high]) = self.bounds.filter(|_| self.gizmos.bounds) {
            pen.placed(low.midpoint(high), Quat::IDENTITY, Vec3::ONE).cuboid(high - low);
        }
        for Line { ends, color } in self.lines.iter().chain(&around) {
            if let Some(ends) = self.lens.segment(*ends) {
                painter.line_segment(ends, (1.0, color.gamma_multiply(0.6)));
            }
        }
        carry
    }

    /// Returns where it has been dragged to, in whole millimetres.
    pub fn handle(&self, ui: &Ui, name: &str, position: [f64; 3]) -> Option<[f64; 3]> {
        let start = pen::vector(position);
        let moved = handle::mover(ui, &self.lens, name, start)?;

        Some(std::array::from_fn(|axis| {
            if moved[axis] == start[axis] { position[axis] } else { rounded(moved[axis].into()) }
        }))
    }

    /// Takes and returns angles about X, then Y, then Z.
    pub fn turner(&self, ui: &Ui, position: [f64; 3], angles: [f64; 3]) -> Option<[f64; 3]> {
        let turned = handle::turner(ui, &self.lens, pen::vector(position), pen::turn(angles))?;
        Some(
            <[f32; 3]>::from(turned.to_euler(EulerRot::XYZEx))
                .map(|angle| (f64::from(angle.to_degrees()) * 10.0).round() / 10.0),
        )
    }

    pub fn scaler<T: Clone + Send + Sync + 'static>(
        &self,
        ui: &Ui,
        position: [f64; 3],
        angles: [f64; 3],
        now: &T,
    ) -> Option<(T, Option<usize>, f64)> {
        handle::scaler(ui, &self.lens, pen::vector(position), pen::turn(angles), now)
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response) -> Option<Carry> {
        let (modifiers, scroll, pinch) =
            ui.input(|it| (it.modifiers, it.smooth_scroll_delta().y, it.zoom_delta()));
        if response.drag_started_by(PointerButton::Primary) && modifiers.command {
            ui.data_mut(|data| data.insert_temp(response.id, "is carrying"));
        }
        let is_carrying = ui.data(|data| data.get_temp::<&str>(response.id)).is_some();
        let (drag, zoom) = (response.drag_delta(), pinch * (0.003 * scroll).exp());
        self.lens.camera = match response.total_drag_delta() {
            Some(total) if is_carrying => {
                self.hold_still();
                return Some(Carry::To(self.lens.across(Vec3::ZERO, total).into()));
            }
            None if is_carrying => {
                ui.data_mut(|data| data.remove::<&str>(response.id));
                return Some(Carry::Back);
            }
            _ if let Some(touch) =
                ui.multi_touch().filter(|it| self.lens.rect.contains(it.start_pos)) =>
            {
                self.lens.camera = self.lens.panned(touch.translation_delta);
                self.lens.zoomed(touch.zoom_delta)
            }
            _ if response.contains_pointer() && zoom != 1.0 => self.lens.zoomed(zoom),
            _ if drag == egui::Vec2::ZERO => return None,
            _ if response.dragged_by(PointerButton::Primary)
                && !modifiers.shift
                && !self.is_2d() =>
            {
                self.lens.orbited(drag)
            }
            _ => self.lens.panned(drag),
        };
        self.hold_still();
        None
    }
}
