//! The viewer and the editor as one program: the viewer is the editor without its side panels.
//!
//! Nothing here knows of a window or a device. It gives commands to a scene on either back end and
//! says what is to be drawn, so that tests can drive it on the CPU.

pub mod browser;
mod commands;
mod dialogs;
mod dock;
mod dropped;
mod export;
mod handles;
mod inspecting;
mod loading;
mod offer;
mod panels;
mod parameters;
mod picker;
mod showing;
mod start;
mod text;
mod textures;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Id, Panel, Ui};
use motes::effect::{Preview, Quality};
use motes::{Effect, Scene, View};

use self::browser::Browser;
use self::dialogs::{Departure, Dialog};
use self::dock::Tab;
use self::inspecting::Inspecting;
use self::panels::Pane;
use self::showing::Showing;
use self::start::{Recent, StartPage};
use crate::cost::Costs;
use crate::document::Document;
use crate::fault::Fault;
use crate::inspector::curve_panel::CurvePanel;
use crate::player::Player;
use crate::recovery::Keeper;
use crate::scenery::Scenery;
use crate::timeline::Timeline;
use crate::tree::Tree;
use crate::viewport::{Gizmos, Viewport};
use crate::{Error, Launch, Mode, style};

/// How often files are looked at and particles are counted.
const UPKEEP: Duration = Duration::from_millis(250);
/// What is typed is played once the keys have rested for this many seconds, since it may be WGSL.
const TYPING_PAUSE: f64 = 0.3;

/// A frame that stalls, as when a driver compiles, only holds the effect up.
const LONGEST_FRAME: f64 = 0.1;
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
    inspecting: Inspecting,
    tab: Tab,
    pane: Pane,
    timeline: Timeline,
    curves: CurvePanel,
    costs: Costs,
    shows_overdraw: bool,
    scenery: Option<Scenery>,
    /// While there is one, it takes the place of all the panels.
    start_page: Option<StartPage>,
    recent: Recent,
    /// In a page, this stands in for the disk and the system's dialogs.
    browser: Option<Browser>,
    ask_for_file: Box<dyn Fn(picker::Question) -> picker::Answer>,
    /// The `motes` that exports.
    program: PathBuf,
    export: Option<export::Job>,
    page: Option<text::Page>,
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
    /// `store` is the folder for copies of unsaved work. The list of recent files is beside it.
    pub fn new(launch: &Launch, store: Option<PathBuf>) -> Result<Self, Error> {
        let (document, recent) = (
            first_document(launch)?,
            Recent(store.as_ref().map(|it| it.with_file_name("recent.json"))),
        );
        document.path().into_iter().filter(|it| it.is_file()).for_each(|path| recent.note(path));
        Ok(Self {
            mode: launch.mode,
            document,
            keeper: Keeper::new(store),
            player: Player::new(launch.seed, &launch.parameters),
            showing: Showing::default(),
            quality: launch.quality,
            load_patience: LOAD_PATIENCE,
            tree: Tree::new(),
            viewport: Viewport::new(gizmos_of(launch.mode)),
            inspecting: Inspecting::default(),
            tab: Tab::Timeline,
            pane: Pane::Settings,
            timeline: Timeline::default(),
            curves: CurvePanel::default(),
            costs: Costs::default(),
            shows_overdraw: false,
            scenery: None,
            start_page: launch.effect.is_none().then(StartPage::default),
            recent,
            browser: None,
            ask_for_file: Box::new(picker::ask_the_system),
            program: std::env::current_exe().unwrap_or("motes".into()),
            export: None,
            page: None,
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
        if self.browser.is_some() && self.mode == Mode::View {
            // The page has controls of its own.
            CentralPanel::no_frame().show(ui, |ui| self.picture(ui, scene));
        } else {
            self.panels(ui, scene);
        }
        self.follow_export();
        self.note_edits(ui);
        self.pass_time(ui, scene);
        self.follow_page(ui);
    }

    fn panels(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if self.mode == Mode::Edit {
            self.tree.fit(&self.document);
        }
        let mut command = self.early_shortcut(ui);
        Panel::top("menus").show(ui, |ui| command = self.menus(ui, scene).or(command.take()));
        Panel::bottom("status").show(ui, |ui| self.status(ui));
        if self.start_page.is_some() {
            self.start_page(ui);
        } else {
            match self.mode {
                Mode::Edit => self.side_panels(ui, scene),
                Mode::View => self.dock(ui, scene),
            }
            CentralPanel::no_frame().show(ui, |ui| self.centre(ui, scene));
            if self.mode == Mode::Edit {
                self.follow_clipboard(ui);
            }
        }
        self.dialogs(ui, scene);
        self.take_dropped_files(ui);
        if let Some(command) = command.or_else(|| self.late_shortcut(ui)) {
            self.obey(command, ui, scene);
        }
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
        if self.browser.is_none() {
            self.keeper.keep(self.document.draft().filter(|_| !self.is_done));
        }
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
        let result = self
            .tell_camera(scene)
            .and_then(|()| self.player.advance(scene, f64::from(elapsed).min(LONGEST_FRAME)));
        self.report(result);
        self.count_particles(scene, is_due);
        let is_busy = self.showing.is_loading() || self.player.is_catching_up(scene);
        ui.request_repaint_after(
            if (self.player.is_paused() || self.start_page.is_some()) && !is_busy {
                UPKEEP
            } else {
                Duration::ZERO
            },
        );
    }

    pub fn report(&mut self, result: Result<(), impl Into<Fault>>) {
        if let Err(fault) = result {
            self.notice = Some(Err(fault.into()));
        }
    }
}

fn gizmos_of(mode: Mode) -> Gizmos {
    let is_editor = mode == Mode::Edit;
    Gizmos { shapes: is_editor, colliders: is_editor, forces: is_editor, bounds: false }
}

/// A file comes before a preset of the same name.
fn first_document(launch: &Launch) -> Result<Document, Error> {
    let Some(path) = launch.effect.as_deref() else { return Ok(Document::empty()) };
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
