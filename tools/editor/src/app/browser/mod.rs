//! The editor in a page, which has no disk. The page hands it files, and is told what to keep and what to offer.
//!
//! Nothing here calls the browser, so the widget tests drive it too.

mod files;
mod summary;

use egui::Ui;
use motes::Scene;
use motes::headless::Device;
use motes_archive::Archive;
use serde_json::Value as Json;

use super::dialogs::{Departure, Purpose};
use super::panels::LEAST_WIDTH;
use super::{App, gizmos_of};
use crate::Mode;
use crate::document::{Document, State};
use crate::fault::Fault;

/// What the page is to know or to do.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// Another effect is open, and the edits that follow are its.
    Opened,
    /// The effect as it now is, to be kept.
    Edited(Archive),
    /// Its name, comment, parameters and faults, for the page's own controls.
    Summary(Json),
    /// Files with these extensions are wanted for [`InPage::take_picked`]. If there are none, any will do.
    Pick(Vec<String>),
    Download,
    Picture {
        name: String,
        png: Vec<u8>,
    },
}

pub struct Browser {
    events: Vec<Event>,
    /// While the page can keep every edit, leaving an effect loses nothing.
    pub keeps_work: bool,
    /// The document as the page has it. `None` for one that it is yet to keep.
    kept: Option<(State, String)>,
    summary: Json,
    purpose: Option<Purpose>,
    /// Pictures are drawn on it, and without one on the CPU.
    device: Option<Device>,
}

impl App {
    pub fn move_into_page(&mut self, device: Option<Device>) {
        self.browser = Some(Browser {
            events: Vec::new(),
            keeps_work: true,
            kept: None,
            summary: Json::Null,
            purpose: None,
            device,
        });
        self.document = Document::empty().among(Archive::default());
        self.note_kept();
    }

    pub(super) fn tell_page(&mut self, event: Event) {
        self.browser
            .iter_mut()
            .zip([event])
            .for_each(|(browser, event)| browser.events.push(event));
    }

    fn note_kept(&mut self) {
        let kept = (self.document.state().clone(), self.document.name());
        self.browser.iter_mut().zip([kept]).for_each(|(browser, kept)| browser.kept = Some(kept));
    }

    /// Comes before `next` takes the document's place, so that the last edits are kept as the old one's.
    pub(super) fn hand_over(&mut self, next: Document) -> Document {
        self.tell_edits();
        let Some(browser) = &mut self.browser else { return next };
        let next =
            if next.folder().archive().is_some() { next } else { next.among(Archive::default()) };
        (browser.kept, browser.purpose) = (Some((next.state().clone(), next.name())), None);
        browser.events.push(Event::Opened);
        self.dialog = None;
        next
    }

    fn tell_edits(&mut self) {
        let (state, name) = (self.document.state(), self.document.name());
        let is_known = |browser: &Browser| {
            browser.kept.as_ref().is_some_and(|it| it.0 == *state && it.1 == name)
        };
        if !self.browser.as_ref().is_none_or(is_known) {
            match self.document.to_archive(state) {
                Ok(archive) => self.tell_page(Event::Edited(archive)),
                Err(fault) => {
                    self.report(Err(Fault::new(format!("This edit is not kept: {fault}"))))
                }
            }
            self.note_kept();
        }
    }

    pub(super) fn follow_page(&mut self, ui: &Ui) {
        if self.browser.is_none() {
            return;
        }
        // Writing the text in each frame of a drag would slow it.
        if !ui.input(|input| input.pointer.any_down()) {
            self.tell_edits();
        }
        let summary = self.summary();
        if let Some(browser) = self.browser.as_mut().filter(|it| it.summary != summary) {
            browser.summary = summary.clone();
            browser.events.push(Event::Summary(summary));
        }
        let zoom = (ui.content_rect().width() * ui.zoom_factor() / LEAST_WIDTH).clamp(0.5, 1.0);
        if (zoom - ui.zoom_factor()).abs() > 0.01 {
            ui.set_zoom_factor(zoom);
        }
    }
}

/// What a page can ask of the editor between two frames. An error is a sentence for the user.
pub struct InPage<'a> {
    app: &'a mut App,
    scene: &'a mut Scene,
}

impl<'a> InPage<'a> {
    pub(crate) fn new(app: &'a mut App, scene: &'a mut Scene) -> Self {
        Self { app, scene }
    }

    pub fn take_events(self) -> Vec<Event> {
        self.app.browser.as_mut().map(|it| std::mem::take(&mut it.events)).unwrap_or_default()
    }

    /// The viewer is the picture alone.
    pub fn set_mode(self, mode: Mode) {
        let app = self.app;
        if std::mem::replace(&mut app.mode, mode) != mode {
            (app.viewport.gizmos, app.dialog, app.shows_overdraw) = (gizmos_of(mode), None, false);
            app.tree.solo.clear();
            app.showing.try_again();
            app.start_page.take_if(|_| mode == Mode::View);
        }
    }

    pub fn set_keeps_work(self, keeps_work: bool) {
        self.app.browser.iter_mut().for_each(|it| it.keeps_work = keeps_work);
    }

    pub fn open_start_page(self) {
        self.app.depart(Departure::StartPage);
    }

    pub fn open_preset(self, name: &str) -> Result<(), String> {
        let name = motes::Effect::preset_names()
            .find(|it| it.eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("There is no preset `{name}`."))?;
        self.app.depart(Departure::Preset(name));
        Ok(())
    }

    /// It is kept only once it is edited.
    pub fn open(self, archive: Archive) {
        self.app.take_up(Document::of_archive(archive));
    }

    pub fn rename(self, name: &str) {
        self.app.document.set_name(name);
        self.app.tell_edits();
    }

    /// In the viewer the sliders are all that can be changed, so their values become the defaults.
    pub fn archive(self) -> Result<Archive, String> {
        let (app, mut state) = (&*self.app, self.app.document.state().clone());
        for (name, parameter) in app.effect().parameters.iter().filter(|_| app.mode == Mode::View) {
            let value = app.player.parameter(name, parameter);
            if value != parameter.default_value() {
                state.settings["parameters"][name]["default"] = summary::written(value);
            }
        }
        app.document.to_archive(&state).map_err(|fault| fault.message)
    }
}
