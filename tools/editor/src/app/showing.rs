//! Keeping the scene in step with the document, and the document with its files.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use motes::effect::{Preview, Quality, VisibleBox};
use motes::{Effect, Error, Population, Scene};

use super::App;
use crate::Mode;
use crate::document::State;
use crate::fault::Fault;
use crate::viewport::Gizmos;
use crate::watch::Watch;

/// What the scene was last given, and what came of it.
#[derive(Default)]
pub struct Showing {
    pub effect: Effect,
    pub length: Option<f64>,
    pub faults: Vec<Fault>,
    /// Whether `effect` is the document's, without what is at fault, and not an earlier one.
    pub is_current: bool,
    pub warnings: Vec<String>,
    told: BTreeSet<String>,
    pub population: Population,
    /// `None` until the document has been tried, and after its assets have changed.
    tried: Option<(State, BTreeSet<String>, Quality)>,
    has_started: bool,
    outlined: Option<(Gizmos, Vec<usize>)>,
    /// The player's revision at the last request for a census.
    counted: u64,
    /// Why the file couldn't be read again.
    of_file: Option<Fault>,
    watch: Watch,
}

impl Showing {
    pub fn all_faults(&self) -> impl Iterator<Item = &Fault> {
        self.of_file.iter().chain(&self.faults)
    }

    /// The document is now the truth, whatever was wrong with its file.
    pub fn note_save(&mut self, file: &Path) {
        self.of_file = None;
        self.watch.add(file);
        self.watch.has_news();
    }
}

impl App {
    /// Returns whether anything had changed.
    pub(super) fn refresh(&mut self, scene: &mut Scene) -> bool {
        let wanted = (self.document.state(), &self.tree.solo, self.quality);
        let is_new = self
            .showing
            .tried
            .as_ref()
            .is_none_or(|(state, solo, quality)| (state, solo, *quality) != wanted);
        if is_new {
            let now = (wanted.0.clone(), wanted.1.clone(), wanted.2);
            let is_fresh = self.showing.tried.replace(now).is_none();
            let is_first = is_fresh && !self.showing.has_started;
            self.load(scene, is_fresh || !self.showing.is_current);
            if let Some(fault) = self.showing.faults.first().filter(|_| is_first) {
                self.go_to(fault.clone());
            }
        }
        let selected = if self.mode == Mode::Edit { self.tree.selected() } else { &[] };
        let outlined = Some((self.viewport.gizmos, selected.to_vec()));
        if is_new || outlined != self.showing.outlined {
            self.viewport.redraw_gizmos(&self.showing.effect, selected);
            self.showing.outlined = outlined;
            return true;
        }
        false
    }

    /// The editor plays what it can of a faulty effect. The viewer keeps the last good one.
    fn load(&mut self, scene: &mut Scene, must_load: bool) {
        let (state, is_first) = (self.document.state().clone(), !self.showing.has_started);
        if is_first {
            let result = self.player.unload(scene);
            self.report(result);
        }
        let mut files = state.source.unread_files();
        files.extend(self.document.path().map(Into::into));
        let mut has_tried = false;
        let sifted = state.sift(|effect| {
            files.extend(effect.files());
            match std::mem::replace(&mut has_tried, true) && self.mode == Mode::View {
                true => Ok(false),
                false => self.play(scene, &effect, must_load).map(|()| true),
            }
        });
        self.showing.watch.only(files);
        (self.showing.is_current, self.showing.faults) =
            (sifted.result == Some(true), sifted.faults);
    }

    fn play(&mut self, scene: &mut Scene, whole: &Effect, must_load: bool) -> Result<(), Error> {
        let is_first = !self.showing.has_started;
        let effect = self.soloed(whole.at_quality(self.quality)?);
        let old = &self.showing.effect;
        let camera_of = |preview: &Preview| (preview.eye, preview.target, preview.fov);
        if is_first || camera_of(&effect.preview) != camera_of(&old.preview) {
            self.viewport.look_as_told(&effect);
        } else {
            self.viewport.hold_still();
        }
        // Of the preview settings, only these reach the simulation.
        let played = |it: &Effect| {
            it.clone()
                .preview(Preview::default().wind(it.preview.wind).ground(it.preview.ground.clone()))
        };
        if must_load || played(&effect) != played(old) {
            motes_preview::set_up(scene, &effect.preview)?;
            if effect.reads_camera() {
                motes_preview::set_camera(scene, &self.viewport.view(), &effect.preview)?;
            }
            self.player.show(scene, &effect)?;
            self.note_warnings(scene);
        }
        self.player.revision += 1;
        (self.showing.length, self.showing.effect, self.showing.has_started) =
            (motes_preview::end_time(&effect), effect, true);
        Ok(())
    }

    /// The parents of a soloed sub-emitter must still play, so they are only kept out of sight.
    fn soloed(&self, mut effect: Effect) -> Effect {
        let names = self.document.names();
        let solo: Vec<_> =
            (0..names.len()).filter(|&index| self.tree.solo.contains(&names[index])).collect();
        for (index, emitter) in effect.emitters.iter_mut().enumerate() {
            if !solo.is_empty() && !solo.contains(&index) {
                emitter.enabled &=
                    self.document.families_of(&[index]).iter().any(|it| solo.contains(it));
                emitter.visibility.bounds =
                    Some(VisibleBox::default().position([1e6; 3]).size(0.0));
            }
        }
        effect
    }

    /// A broken file leaves the last good effect playing, and unsaved changes are never given up.
    pub(super) fn follow_files(&mut self) {
        if !self.showing.watch.has_news() {
            return;
        }
        self.showing.tried = None;
        if self.document.has_unsaved_changes() {
            self.document.follow_parents();
            if self.document.has_changed_on_disk() {
                self.notice =
                    Some(Err(Fault::new("The file has changed on disk. File > Revert loads it.")));
            }
        } else {
            self.reload();
        }
    }

    pub(super) fn reload(&mut self) {
        let checked = self.document.path().map_or(Ok(()), |path| self.mode.check(path));
        let error = checked.and_then(|()| self.document.reload()).err();
        error.iter().filter_map(|error| error.file()).for_each(|file| self.showing.watch.add(file));
        (self.showing.of_file, self.notice) = (error.map(Fault::new), None);
    }

    pub(super) fn tell_camera(&self, scene: &mut Scene) -> Result<(), Error> {
        if self.effect().reads_camera() {
            motes_preview::set_camera(scene, &self.viewport.view(), &self.effect().preview)?;
        }
        Ok(())
    }

    pub(super) fn count_particles(&mut self, scene: &mut Scene, is_due: bool) {
        if is_due && self.showing.counted != self.player.revision {
            scene.request_census();
            // It is taken when the scene is next drawn.
            self.player.revision += 1;
            self.showing.counted = self.player.revision;
        }
        if let Some(total) =
            scene.census().map(|it| it.total()).filter(|it| *it != self.showing.population)
        {
            self.showing.population = total;
            self.viewport.set_bounds(total.bounds);
        }
        self.note_warnings(scene);
        if self.player.time() > 2.0 * motes_preview::time_of_full_flow(self.effect()) {
            self.viewport.hold_still();
        }
    }

    /// Each warning also goes to stderr, once, however its count grows.
    fn note_warnings(&mut self, scene: &Scene) {
        self.showing.warnings = self.player.warnings(scene);
        for warning in &self.showing.warnings {
            if self.showing.told.insert(warning.trim_start_matches(char::is_numeric).into()) {
                _ = writeln!(std::io::stderr(), "warning: {warning}");
            }
        }
    }

    /// Forgets all that belonged to the last document, but what was counted of it.
    pub(super) fn start_over(&mut self) {
        self.showing = Showing { population: self.showing.population, ..Showing::default() };
    }
}
