//! The viewer and the editor as one program: the viewer is the editor without its side panels.
//!
//! Nothing here knows of a window or a device. It gives commands to a scene on either back end and
//! says what is to be drawn, so that tests can drive it on the CPU.

mod browser;
mod commands;
mod dialogs;
mod dropped;
mod handles;
mod loading;
mod offer;
mod panels;
mod parameters;
mod showing;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Id, Panel, Ui};
use motes::effect::{Preview, Quality};
use motes::{Effect, Scene, View};

use self::dialogs::{Departure, Dialog};
use self::showing::Showing;
use crate::document::Document;
use crate::fault::Fault;
use crate::player::Player;
use crate::recovery::Keeper;
use crate::tree::Tree;
use crate::viewport::{Gizmos, Viewport};
use crate::{Error, Launch, Mode, style, timeline};

/// How often files are looked at and particles are counted.
const UPKEEP: Duration = Duration::from_millis(250);
/// What is typed is played once the keys have rested for this many seconds, since it may be WGSL.
const TYPING_PAUSE: f64 = 0.3;

/// How long a frame waits for an edit to be compiled, so that a quick one shows at once.
const LOAD_PATIENCE: Duration = Duration::from_millis(5);

pub struct App {
    mode: Mode,
    document: Document,
    keeper: Keeper,
    player: Player,
    showing: Showing,
    quality: Quality,
    load_patience: Duration,
    tree: Tree,
    viewport: Viewport,
    filter: String,
    page: Option<text::Page>,
    /// The pointer of a fault that the inspector is to scroll to.
    wanted_fault: Option<String>,
    /// The field that was being typed in during the last frame, and when a key was last pressed.
    typing: (Option<Id>, f64),
    dialog: Option<Dialog>,
    /// What came of the last command.
    notice: Option<Result<String, Fault>>,
    /// In egui's time.
    last_upkeep: f64,
    is_done: bool,
    /// Milliseconds for each stage, from whoever draws.
    pub stage_times: Vec<(&'static str, f64)>,
}

/// What is to be drawn in the viewport.
pub struct Shot<'a> {
    pub view: View,
    pub preview: &'a Preview,
    /// The picture is the same for as long as this and the view are.
    pub revision: u64,
}

impl App {
    /// `store` is the folder for copies of unsaved work.
    pub fn new(launch: &Launch, store: Option<PathBuf>) -> Result<Self, Error> {
        let is_editor = launch.mode == Mode::Edit;
        let gizmos =
            Gizmos { shapes: is_editor, colliders: is_editor, forces: is_editor, bounds: false };
        Ok(Self {
            mode: launch.mode,
            document: first_document(launch)?,
            keeper: Keeper::new(store),
            player: Player::new(launch.seed, &launch.parameters),
            showing: Showing::default(),
            quality: launch.quality,
            load_patience: LOAD_PATIENCE,
            tree: Tree::new(),
            viewport: Viewport::new(gizmos),
            filter: String::new(),
            page: None,
            wanted_fault: None,
            typing: (None, 0.0),
            dialog: None,
            notice: None,
            last_upkeep: 0.0,
            is_done: false,
            stage_times: Vec::new(),
        })
    }

    /// Loads the effect. The viewer refuses one that can't be played, and the editor shows why.
    pub fn start(&mut self, context: &egui::Context, scene: &mut Scene) -> Result<(), Error> {
        style::apply(context);
        self.refresh(scene, Duration::MAX);
        match (self.mode, self.showing.faults.first()) {
            (Mode::View, Some(fault)) => return Err(Error::Unplayable(fault.message.clone())),
            (Mode::View, None) => {}
            (Mode::Edit, _) => drop(self.offer_recovery()),
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        let mark = if self.document.has_unsaved_changes() { "*" } else { "" };
        format!("{}{mark} - motes", self.document.name())
    }

    /// It may ask about unsaved changes first.
    pub fn ask_to_close(&mut self) {
        self.ask_to(Departure::Close);
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn shot(&self) -> Shot<'_> {
        Shot {
            view: self.viewport.view(),
            preview: &self.effect().preview,
            revision: self.player.revision,
        }
    }

    /// Whether a seek is under way, so that there is nothing new to draw yet.
    pub fn is_catching_up(&self, scene: &Scene) -> bool {
        self.player.is_catching_up(scene)
    }

    /// The last effect that could be played.
    fn effect(&self) -> &Effect {
        &self.showing.effect
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let mut command = self.early_shortcut(ui);
        Panel::top("menus").show(ui, |ui| command = self.menus(ui).or(command.take()));
        Panel::bottom("status").show(ui, |ui| self.status(ui));
        Panel::bottom("timeline").show(ui, |ui| {
            let length = self.showing.length;
            let result =
                ui.horizontal(|ui| timeline::show(ui, &mut self.player, scene, length)).inner;
            self.report(result);
        });
        if self.mode == Mode::Edit {
            self.side_panels(ui);
        }
        CentralPanel::no_frame().show(ui, |ui| self.centre(ui, scene));
        self.dialogs(ui);
        self.take_dropped_files(ui);
        if let Some(command) = command.or_else(|| self.late_shortcut(ui)) {
            self.obey(command, ui, scene);
        }

        self.note_edits(ui);
        self.pass_time(ui, scene);
    }

    /// Comes before the scene is given the edits, so that they are safe if that crashes.
    fn note_edits(&mut self, ui: &Ui) {
        // All that happens while a button is held, or is typed in one field, is one step to undo.
        let field = ui.memory(|memory| memory.focused()).filter(|_| ui.text_edit_focused());
        let is_still_typing = field.is_some() && field == self.typing.0;
        if !(is_still_typing || ui.input(|input| input.pointer.any_down())) {
            self.document.history.commit();
        }
        let has_typed =
            |event: &egui::Event| matches!(event, egui::Event::Text(_) | egui::Event::Key { .. });
        let typed_at = ui.input(|input| input.events.iter().any(has_typed).then_some(input.time));
        self.typing = (field, typed_at.unwrap_or(self.typing.1));
        self.keeper.keep(self.document.draft().filter(|_| !self.is_done));
    }

    fn pass_time(&mut self, ui: &Ui, scene: &mut Scene) {
        let (now, elapsed) = ui.input(|input| (input.time, input.stable_dt));
        let is_due = now - self.last_upkeep >= UPKEEP.as_secs_f64();
        if is_due {
            self.last_upkeep = now;
            self.follow_files();
        }
        let is_typing = self.typing.0.is_some() && now - self.typing.1 < TYPING_PAUSE;
        if !is_typing && self.refresh(scene, self.load_patience) {
            ui.request_repaint();
        }
        let result =
            self.tell_camera(scene).and_then(|()| self.player.advance(scene, elapsed.into()));
        self.report(result);
        self.count_particles(scene, is_due);
        let is_busy = self.showing.is_loading() || self.player.is_catching_up(scene);
        ui.request_repaint_after(if self.player.is_paused() && !is_busy {
            UPKEEP
        } else {
            Duration::ZERO
        });
    }

    pub fn report(&mut self, result: Result<(), impl Into<Fault>>) {
        if let Err(fault) = result {
            self.notice = Some(Err(fault.into()));
        }
    }
}

/// A file comes before a preset of the same name.
fn first_document(launch: &Launch) -> Result<Document, Error> {
    let Some(path) = launch.effect.as_deref() else { return Ok(Document::blank(None)) };
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    match Effect::preset_names().find(|name| path.as_os_str().eq_ignore_ascii_case(name)) {
        _ if path.is_file() => Ok(launch.mode.check(path).and_then(|()| Document::open(path))?),
        Some(name) => Ok(Document::preset(name)?),
        None if is_json && launch.mode == Mode::Edit => Ok(Document::blank(Some(path))),
        None => Err(Error::NoSuchEffect(path.into())),
    }
}

#[cfg(test)]
mod tests;
