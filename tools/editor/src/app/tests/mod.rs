//! The whole program, driven through its widgets, with a scene on the CPU.

mod browser;
mod clipboard;
mod curves;
mod editing;
mod faults;
mod files;
mod finding;
mod parameters;
mod playing;
mod recovery;
mod starting;
mod timeline;
mod tree;
mod viewing;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::{Queryable, by};
use motes::headless::{Headless, Particle};
use motes::{Effect, Options, Spawn};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::App;
use crate::{Launch, Mode};

const BARE: &str = r#"{ "emitters": [{}] }"#;
/// Where in a test's folder unsaved work is kept.
const STORE: &str = ".drafts";

struct Rig {
    harness: Harness<'static, (App, Headless)>,
    folder: Rc<TempDir>,
}

impl Rig {
    fn editing(text: &str) -> Self {
        Self::with(Mode::Edit, &[("effect.json", text)])
    }

    /// Opens the first of the files.
    fn with(mode: Mode, files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let effect = files.first().map(|(name, _)| folder.path().join(name));
        Self::opening(mode, effect, folder)
    }

    fn opening(mode: Mode, effect: Option<PathBuf>, folder: impl Into<Rc<TempDir>>) -> Self {
        let (folder, launch) = (
            folder.into(),
            Launch { mode, effect, quality: Default::default(), seed: 0, parameters: Vec::new() },
        );
        let mut app = App::new(&launch, Some(folder.path().join(STORE))).unwrap();
        app.load_patience = std::time::Duration::MAX;
        let mut headless = Headless::on_cpu(&Options::default()).unwrap();
        app.start(&Default::default(), headless.scene()).unwrap();
        let builder = Harness::builder().with_size([1400.0, 2400.0]).with_step_dt(1.0 / 60.0);
        let harness = builder.with_context_setup(crate::style::apply).build_ui_state(
            |ui, (app, headless): &mut (App, Headless)| app.ui(ui, headless.scene()),
            (app, headless),
        );
        Self { harness, folder }
    }

    fn app(&self) -> &App {
        &self.harness.state().0
    }

    fn app_mut(&mut self) -> &mut App {
        &mut self.harness.state_mut().0
    }

    /// The system's file dialog will give this file.
    fn will_pick(&mut self, name: &str) {
        let file = self.path(name);
        self.app_mut().ask_for_file =
            Box::new(move |_| Box::pin(std::future::ready(Some(file.clone()))));
    }

    fn clicks<const N: usize>(&mut self, names: [&str; N]) {
        names.into_iter().for_each(|name| self.click(name));
    }

    /// Adds the best match.
    fn find(&mut self, query: &str) {
        self.enter("Find a setting", query);
    }

    fn drag_by(&mut self, name: &str, x: f32, y: f32) {
        let from = self.rect(name).center();
        self.drag(from, from + egui::vec2(x, y));
    }

    fn has_faults(&self) -> bool {
        self.app().showing.all_faults().next().is_some()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The effect that is playing, as it would be saved.
    fn written(&self) -> Json {
        json!(self.app().effect())
    }

    fn emitter(&self, index: usize) -> Json {
        self.written()["emitters"][index].take()
    }

    fn particles(&mut self) -> Vec<Particle> {
        self.harness.state_mut().1.particles().unwrap()
    }

    fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// Longer than a double-click, and than the time between looks at the files.
    fn wait(&mut self) {
        self.harness.run_steps(40);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn widget<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        self.harness.get(by().label(name).predicate(|node| node.role() != egui::Role::Label))
    }

    fn rect(&self, name: &str) -> Rect {
        self.widget(name).rect()
    }

    fn click(&mut self, name: &str) {
        self.click_with(name, Modifiers::NONE);
    }

    fn click_with(&mut self, name: &str, modifiers: Modifiers) {
        self.widget(name).click_modifiers(modifiers);
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    fn type_over(&mut self, name: &str, text: &str) {
        self.click(name);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn enter(&mut self, name: &str, text: &str) {
        self.type_over(name, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    fn click_at(&mut self, place: Pos2) {
        self.harness.hover_at(place);
        [true, false].into_iter().for_each(|pressed| self.button(place, pressed));
        self.settle();
    }

    fn double_click_at(&mut self, place: Pos2) {
        self.harness.hover_at(place);
        self.wait();
        [true, false, true, false].into_iter().for_each(|pressed| self.button(place, pressed));
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, true);
        (1..=5).for_each(|fifth| self.harness.hover_at(from.lerp(to, fifth as f32 / 5.0)));
        self.button(to, false);
        self.settle();
    }
}

/// A point of a curve's or a ramp's editor, with both shares from 0 to 1 and Y up.
fn on_graph(rig: &Rig, name: &str, x: f32, y: f32) -> Pos2 {
    rig.rect(name).shrink(9.0).lerp_inside([x, 1.0 - y])
}

/// What the library makes of a file, with no editor.
fn played(file: &Path, seed: u64, seconds: f64) -> Headless {
    let (mut headless, mut spawn) =
        (Headless::on_cpu(&Options::default()).unwrap(), Spawn::default());
    let effect = headless.scene().load(&Effect::open(file).unwrap()).unwrap();
    spawn.seed = Some(seed);
    headless.scene().spawn(effect, spawn).unwrap();
    headless.play(seconds, 60.0, |_| {}).unwrap();
    headless
}
