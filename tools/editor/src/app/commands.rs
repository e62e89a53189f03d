//! The menus and the keys.

use egui::{Button, Key, KeyboardShortcut, MenuBar, Modifiers, Ui};
use motes::effect::Quality;
use motes::{Effect, Scene};
use serde_json::Value as Json;

use super::App;
use super::dialogs::Departure;
use crate::Mode;
use crate::form::number;
use crate::timeline::{self, Transport};
use crate::tree::Action;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Open,
    Preset(&'static str),
    Save,
    SaveAs,
    Revert,
    Recover,
    Quit,
    Undo,
    Redo,
    Tree(Action),
    Transport(Transport),
    Frame,
    ResetCamera,
    KeepView,
    CopyRenderLine,
}

use Command::*;

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// These work while typing. Of two with one key, the one with Shift must come first.
const ANYWHERE: [(Command, Modifiers, Key); 5] = [
    (New, Modifiers::COMMAND, Key::N),
    (Open, Modifiers::COMMAND, Key::O),
    (SaveAs, SHIFTED, Key::S),
    (Save, Modifiers::COMMAND, Key::S),
    (Quit, Modifiers::COMMAND, Key::Q),
];
const UNLESS_TYPING: [(Command, Modifiers, Key); 4] = [
    (Redo, SHIFTED, Key::Z),
    (Redo, Modifiers::COMMAND, Key::Y),
    (Undo, Modifiers::COMMAND, Key::Z),
    (Tree(Action::Duplicate), Modifiers::COMMAND, Key::D),
];
const UNLESS_FOCUSED: [(Command, Modifiers, Key); 7] = [
    (Tree(Action::Rename), Modifiers::NONE, Key::F2),
    (Tree(Action::Delete), Modifiers::NONE, Key::Delete),
    (Transport(Transport::Toggle), Modifiers::NONE, Key::Space),
    (Transport(Transport::Back), Modifiers::NONE, Key::ArrowLeft),
    (Transport(Transport::Forward), Modifiers::NONE, Key::ArrowRight),
    (Transport(Transport::Restart), Modifiers::NONE, Key::R),
    (Frame, Modifiers::NONE, Key::F),
];

impl Command {
    fn edits(self) -> bool {
        !matches!(
            self,
            Open | Preset(_) | Quit | Transport(_) | Frame | ResetCamera | CopyRenderLine
        )
    }

    pub fn shortcut_text(self, ui: &Ui) -> String {
        let mut all = ANYWHERE.iter().chain(&UNLESS_TYPING).chain(&UNLESS_FOCUSED);
        let found = all.find(|(command, ..)| *command == self);
        found
            .map(|&(_, modifiers, key)| ui.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
            .unwrap_or_default()
    }
}

impl App {
    fn allows(&self, command: Command) -> bool {
        (self.mode == Mode::Edit || !command.edits())
            && (command != Tree(Action::Delete) || self.tree.takes_delete)
            && (!matches!(command, Tree(_)) || self.document.has_settings())
    }

    fn pressed(&self, ui: &Ui, shortcuts: &[(Command, Modifiers, Key)]) -> Option<Command> {
        let mut allowed =
            shortcuts.iter().filter(|(command, ..)| self.dialog.is_none() && self.allows(*command));
        allowed
            .find(|&&(_, modifiers, key)| ui.input_mut(|it| it.consume_key(modifiers, key)))
            .map(|it| it.0)
    }

    /// Comes before the widgets, so that what is being typed is finished in time to be saved.
    pub(super) fn early_shortcut(&self, ui: &Ui) -> Option<Command> {
        self.pressed(ui, &ANYWHERE).inspect(|_| ui.memory_mut(egui::Memory::stop_text_input))
    }

    /// Comes after them, and takes what they have left.
    pub(super) fn late_shortcut(&self, ui: &Ui) -> Option<Command> {
        let unless =
            |is_busy: bool, shortcuts| if is_busy { None } else { self.pressed(ui, shortcuts) };
        unless(ui.text_edit_focused(), &UNLESS_TYPING[..])
            .or_else(|| unless(ui.egui_wants_keyboard_input(), &UNLESS_FOCUSED))
    }

    pub(super) fn menus(&mut self, ui: &mut Ui) -> Option<Command> {
        let (mut chosen, is_editor) = (None, self.mode == Mode::Edit);
        let mut item = |ui: &mut Ui, command: Command, title: &str, is_enabled: bool| {
            let button = Button::new(title).shortcut_text(command.shortcut_text(ui));
            if (is_editor || !command.edits())
                && ui.add_enabled(is_enabled, button).accessible_name(title).clicked()
            {
                chosen = Some(command);
            }
        };
        let (history, has_file) = (&self.document.history, self.document.path().is_some());
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                item(ui, New, "New", true);
                item(ui, Open, "Open…", true);
                ui.menu_button("Open a preset", |ui| {
                    Effect::preset_names().for_each(|it| item(ui, Preset(it), it, true))
                });
                item(ui, Save, "Save", true);
                item(ui, SaveAs, "Save as…", true);
                item(ui, Revert, "Revert", has_file);
                item(ui, Recover, "Recover…", true);
                item(ui, Quit, "Quit", true);
            });
            if is_editor {
                ui.menu_button("Edit", |ui| {
                    item(ui, Undo, "Undo", history.can_undo());
                    item(ui, Redo, "Redo", history.can_redo());
                });
            }
            ui.menu_button("View", |ui| {
                item(ui, Frame, "Frame the particles", true);
                item(ui, ResetCamera, "Go to the preview's camera", true);
                item(
                    ui,
                    KeepView,
                    "Keep this camera and time as the preview",
                    self.document.has_settings(),
                );
                item(ui, CopyRenderLine, "Copy the command that renders this", has_file);
                ui.separator();
                for quality in [Quality::Low, Quality::Medium, Quality::High, Quality::Ultra] {
                    ui.radio_value(&mut self.quality, quality, format!("Quality {quality}"));
                }
            });
            ui.separator();
            let gizmos = &mut self.viewport.gizmos;
            ui.toggle_value(&mut gizmos.shapes, "Shapes");
            ui.toggle_value(&mut gizmos.colliders, "Colliders");
            ui.toggle_value(&mut gizmos.forces, "Fields");
            ui.toggle_value(&mut gizmos.bounds, "Bounds");
        });
        chosen
    }

    pub(super) fn obey(&mut self, command: Command, ui: &Ui, scene: &mut Scene) {
        self.notice = None;
        ui.request_repaint();
        match command {
            New => self.ask_to(Departure::New),
            Open => self.ask_to(Departure::Browse),
            Preset(name) => self.ask_to(Departure::Preset(name)),
            Quit => self.ask_to(Departure::Close),
            Save => self.save(None),
            SaveAs => self.browse_to_save(None),
            Revert => self.reload(),
            Recover => self.ask_to(Departure::Recover),
            Undo => self.document.history.undo(),
            Redo => self.document.history.redo(),
            Tree(action) => self.tree.act(&mut self.document, action),
            Transport(transport) => {
                let result = timeline::apply(transport, &mut self.player, scene);
                self.report(result);
            }
            Frame => self.viewport.frame_particles(),
            ResetCamera => self.viewport.look_as_told(&self.showing.effect),
            KeepView => self.keep_view(scene),
            CopyRenderLine => {
                ui.copy_text(self.render_command());
                self.notice = Some(Ok(format!("Copied: {}", self.render_command())));
            }
        }
    }

    /// `motes render` then gives this picture with no flag but the size.
    fn keep_view(&mut self, scene: &mut Scene) {
        let result = self.player.step(scene, 0.0);
        self.report(result);
        let short = |x: f32| number(format!("{x:.4}").parse().unwrap_or_default());
        let camera = self.viewport.camera();
        let preview = &mut self.document.settings_mut()["preview"];
        for (key, point) in [("eye", camera.eye), ("target", camera.target)] {
            preview[key] = point.map(short).into_iter().collect::<Json>();
        }
        preview["time"] = number((self.player.time() * 1e7).round() / 1e7);
    }

    fn render_command(&self) -> String {
        let (camera, [width, height]) = (self.viewport.camera(), self.viewport.size());
        let [eye, target] = [camera.eye, camera.target].map(|[x, y, z]| format!("{x},{y},{z}"));
        format!(
            "motes render \"{}\" -o out.png --time {:.7} --size {width}x{height} --eye {eye} --target {target} --seed {} --quality {}",
            self.document.path().unwrap_or("".as_ref()).display(),
            self.player.time(),
            self.player.seed(),
            self.quality,
        )
    }
}
