//! The menus and the keys.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, Key, KeyboardShortcut, MenuBar, Modifiers, PopupCloseBehavior, Ui};
use motes::effect::Quality;
use motes::{Effect, Scene};
use serde_json::Value as Json;

use super::App;
use super::dialogs::{Departure, Dialog, Purpose};
use super::export::Format;
use super::panels::is_narrow;
use crate::Mode;
use crate::form::number;
use crate::route::{FIGURES, Route};
use crate::timeline::transport::{self, Transport};
use crate::tree::Action;
use crate::viewport::Tool;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Open,
    Preset(&'static str),
    ExtendPreset(&'static str),
    ExtendFile,
    Export(Format),
    CopyEmitters,
    Paste,
    Find,
    Use(Tool),
    Scenery,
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
const ANYWHERE: [(Command, Modifiers, Key); 6] = [
    (Find, Modifiers::COMMAND, Key::F),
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
const UNLESS_FOCUSED: [(Command, Modifiers, Key); 10] = [
    (Use(Tool::Move), Modifiers::NONE, Key::W),
    (Use(Tool::Turn), Modifiers::NONE, Key::E),
    (Use(Tool::Scale), Modifiers::NONE, Key::S),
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
            Open | Preset(_)
                | Export(_)
                | Scenery
                | Quit
                | Transport(_)
                | Frame
                | ResetCamera
                | CopyRenderLine
        )
    }

    fn needs_a_desktop(self) -> bool {
        matches!(
            self,
            SaveAs | Revert | Recover | Quit | CopyRenderLine | Export(Format::Gif | Format::Sheet)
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
            && (self.browser.is_none() || !command.needs_a_desktop())
            && (command != Tree(Action::Delete) || self.tree.takes_delete)
            && (self.start_page.is_none() || matches!(command, Open | Quit))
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

    pub(super) fn menus(&mut self, ui: &mut Ui, scene: &mut Scene) -> Option<Command> {
        let (mut chosen, is_editor) = (None, self.mode == Mode::Edit);
        let (is_desktop, is_narrow) = (self.browser.is_none(), is_narrow(ui));
        let mut item = |ui: &mut Ui, command: Command, title: &str, is_enabled: bool| {
            let button = Button::new(title).shortcut_text(command.shortcut_text(ui));
            if (is_editor || !command.edits())
                && (is_desktop || !command.needs_a_desktop())
                && ui.add_enabled(is_enabled, button).accessible_name(title).clicked()
            {
                chosen = Some(command);
            }
        };
        let (is_open, mut recent, mut carried) = (self.start_page.is_none(), None, Ok(()));
        let (history, has_file) = (&self.document.history, self.document.path().is_some());
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                item(ui, New, "New", true);
                if is_editor {
                    ui.menu_button("New, extending", |ui| {
                        item(ui, ExtendFile, "A file…", true);
                        ui.separator();
                        Effect::preset_names().for_each(|it| item(ui, ExtendPreset(it), it, true));
                    });
                }
                item(ui, Open, "Open…", true);
                if is_desktop {
                    ui.menu_button("Open a recent file", |ui| recent = self.recent.buttons(ui));
                }
                ui.menu_button("Open a preset", |ui| {
                    Effect::preset_names().for_each(|it| item(ui, Preset(it), it, true))
                });
                ui.separator();
                item(ui, Save, if is_desktop { "Save" } else { "Download" }, is_open);
                item(ui, SaveAs, "Save as…", is_open);
                item(ui, Revert, "Revert", has_file);
                item(ui, Recover, "Recover…", true);
                ui.separator();
                for (format, title) in [
                    (Format::Picture, "Export a picture…"),
                    (Format::Gif, "Export a GIF…"),
                    (Format::Sheet, "Export a flipbook sheet…"),
                ] {
                    item(ui, Export(format), title, is_open && self.export.is_none());
                }
                if is_desktop {
                    ui.separator();
                    item(ui, Quit, "Quit", true);
                }
            });
            if !is_open {
                return;
            }
            if is_editor {
                ui.menu_button("Edit", |ui| {
                    item(ui, Undo, "Undo", history.can_undo());
                    item(ui, Redo, "Redo", history.can_redo());
                    item(ui, CopyEmitters, "Copy the emitters", !self.tree.selected().is_empty());
                    item(ui, Paste, "Paste", self.document.has_settings());
                    item(ui, Find, "Find a setting", true);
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
                ui.checkbox(self.viewport.is_orthographic_mut(), "Orthographic");
                item(ui, Scenery, "Show a model as scenery…", true);
                ui.separator();
                for quality in [Quality::Low, Quality::Medium, Quality::High, Quality::Ultra] {
                    ui.radio_value(&mut self.quality, quality, format!("Quality {quality}"));
                }
            });
            let mut route = self.player.route();
            // It has numbers to click and type into.
            let stays_open =
                MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Carry").config(stays_open).ui(ui, |ui| route_menu(ui, &mut route));
            if route != self.player.route() {
                carried = self.player.set_route(scene, route);
            }
            ui.separator();
            for (tool, title) in
                [(Tool::Move, "Move"), (Tool::Turn, "Turn"), (Tool::Scale, "Scale")]
                    .into_iter()
                    .filter(|_| is_editor)
            {
                let button = ui
                    .selectable_value(&mut self.viewport.tool, tool, title)
                    .accessible_name(format!("{title} tool"));
                button.on_hover_text(Use(tool).shortcut_text(ui));
            }
            ui.separator();
            let mut toggles = |ui: &mut Ui| {
                let mut is_2d = self.viewport.is_2d();
                if ui.toggle_value(&mut is_2d, "2D").changed() {
                    self.viewport.set_2d(is_2d);
                }
                ui.toggle_value(&mut self.shows_overdraw, "Overdraw")
                    .on_hover_text("Brown is one layer, orange 10, yellow 50 and white 200.");
                ui.separator();
                let gizmos = &mut self.viewport.gizmos;
                ui.toggle_value(&mut gizmos.shapes, "Shapes");
                ui.toggle_value(&mut gizmos.colliders, "Colliders");
                ui.toggle_value(&mut gizmos.forces, "Fields");
                ui.toggle_value(&mut gizmos.bounds, "Bounds");
            };
            if is_narrow { drop(ui.menu_button("Show", toggles)) } else { toggles(ui) }
        });
        self.report(carried);
        recent.into_iter().for_each(|departure| self.ask_to(departure));
        chosen
    }

    pub(super) fn obey(&mut self, command: Command, ui: &Ui, scene: &mut Scene) {
        self.notice = None;
        ui.request_repaint();
        match command {
            New => self.ask_to(Departure::StartPage),
            ExtendPreset(name) => self.ask_to(Departure::Extend(name.into())),
            ExtendFile => self.ask_to(Departure::BrowseForParent),
            Export(format) => self.dialog = Some(Dialog::Export(self.propose_export(format))),
            CopyEmitters => self.copy(ui, None),
            Paste => self.ask_to_paste(ui, None),
            Find => self.inspecting.search.wants_focus = true,
            Use(tool) => (self.viewport.tool, self.viewport.gizmos.shapes) = (tool, true),
            Scenery => self.browse(Purpose::Scenery),
            Open => self.ask_to(Departure::Browse),
            Preset(name) => self.ask_to(Departure::Preset(name)),
            Quit => self.ask_to(Departure::Close),
            Save => self.save(None),
            SaveAs => self.browse(Purpose::Save { then: None }),
            Revert => self.reload(),
            Recover => self.ask_to(Departure::Recover),
            Undo => self.document.history.undo(),
            Redo => self.document.history.redo(),
            Tree(action) => self.tree.act(&mut self.document, action),
            Transport(transport) => {
                let result = transport::apply(transport, &mut self.player, scene);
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
        preview["orthographic"] = camera.is_orthographic.into();
        preview["time"] = number((self.player.time() * 1e7).round() / 1e7);
    }
}

fn route_menu(ui: &mut Ui, route: &mut Option<Route>) {
    let (radius, seconds) = route.map_or((1.5, 2.0), |it| (it.radius, it.seconds));
    ui.radio_value(route, None, "Stand still");
    for (figure, title) in FIGURES {
        ui.radio_value(route, Some(Route { figure, radius, seconds }), title);
    }
    if let Some(route) = route {
        ui.add(
            DragValue::new(&mut route.radius)
                .range(0.0..=1e3)
                .speed(0.02)
                .prefix("radius ")
                .suffix(" m"),
        );
        ui.add(
            DragValue::new(&mut route.seconds)
                .range(0.1..=60.0)
                .speed(0.02)
                .prefix("a round in ")
                .suffix(" s"),
        );
    }
}
