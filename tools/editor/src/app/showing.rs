//! Keeping the scene in step with the document, and the document with its files.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use motes::effect::{Preview, Quality};
use motes::{CompiledEffect, Effect, Error, Population, Scene};

use super::App;
use super::loading::{Loaded, Loading, Order};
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
    tried: Option<(State, BTreeSet<String>, (Quality, bool))>,
    /// The load that is under way, and whether the files that it reads may have changed.
    loading: Option<(Loading, bool)>,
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

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub fn try_again(&mut self) {
        self.tried = None;
    }

    /// The document is now the truth, whatever was wrong with its file.
    pub fn note_save(&mut self, file: &Path) {
        self.of_file = None;
        self.watch.add(file);
        self.watch.has_news();
    }
}

impl App {
    /// Returns whether anything had changed. A load that takes longer than `patience` is taken up in a
    /// later call, and the edits made meanwhile after that.
    pub(super) fn refresh(&mut self, scene: &mut Scene, patience: Duration) -> bool {
        let wanted = (self.document.state(), &self.tree.solo, (self.quality, self.shows_overdraw));
        let is_outdated = self
            .showing
            .tried
            .as_ref()
            .is_none_or(|(state, solo, look)| (state, solo, *look) != wanted);
        if is_outdated && !self.showing.is_loading() {
            let now = (wanted.0.clone(), wanted.1.clone(), wanted.2);
            let is_fresh = self.showing.tried.replace(now).is_none();
            self.showing.loading = Some((Loading::begin(self.order(), scene.loader()), is_fresh));
        }
        let loaded = self
            .showing
            .loading
            .as_ref()
            .and_then(|(it, is_fresh)| Some((it.wait(patience)?, *is_fresh)));
        let is_new = loaded.is_some();
        if let Some((loaded, is_fresh)) = loaded {
            let is_first = is_fresh && !self.showing.has_started;
            self.showing.loading = None;
            self.show_loaded(scene, loaded, is_fresh || !self.showing.is_current);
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

    fn order(&self) -> Order {
        let names = self.document.names();
        let solo: Vec<_> =
            (0..names.len()).filter(|&index| self.tree.solo.contains(&names[index])).collect();
        let muted = (0..names.len()).filter(|index| !solo.is_empty() && !solo.contains(index));
        let is_ancestor =
            |index| self.document.families_of(&[index]).iter().any(|it| solo.contains(it));
        let muted = muted.map(|index| (index, is_ancestor(index))).collect();
        Order {
            state: self.document.state().clone(),
            mode: self.mode,
            quality: self.quality,
            shows_overdraw: self.shows_overdraw,
            muted,
        }
    }

    fn show_loaded(&mut self, scene: &mut Scene, loaded: Loaded, must_load: bool) {
        let Loaded { effect, mut faults, mut files } = loaded;
        if !self.showing.has_started {
            let result = self.player.unload(scene);
            self.report(result);
        }
        files.extend(self.document.path().map(Into::into));
        self.showing.watch.only(files);
        let played =
            effect.map(|(effect, compiled)| self.play(scene, effect, &compiled, must_load));
        self.showing.is_current = matches!(played, Some(Ok(())));
        faults.extend(played.and_then(Result::err).map(Fault::from));
        self.showing.faults = faults;
    }

    fn play(
        &mut self,
        scene: &mut Scene,
        effect: Effect,
        compiled: &CompiledEffect,
        must_load: bool,
    ) -> Result<(), Error> {
        let (is_first, old) = (!self.showing.has_started, &self.showing.effect);
        let camera_of =
            |preview: &Preview| (preview.eye, preview.target, preview.fov, preview.orthographic);
        if is_first
            || old.emitters.is_empty()
            || camera_of(&effect.preview) != camera_of(&old.preview)
        {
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
            self.player.show(scene, &effect, compiled)?;
            self.note_warnings(scene);
        }
        self.player.revision += 1;
        (self.showing.length, self.showing.effect, self.showing.has_started) =
            (motes_preview::end_time(&effect), effect, true);
        Ok(())
    }

    /// A broken file leaves the last good effect playing, and unsaved changes are never given up.
    pub(super) fn follow_files(&mut self) {
        if !self.showing.watch.has_news() {
            return;
        }
        self.showing.try_again();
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
        if is_due
            && !self.player.is_catching_up(scene)
            && self.showing.counted != self.player.revision
        {
            scene.request_census();
            // It is taken when the scene is next drawn.
            self.player.revision += 1;
            self.showing.counted = self.player.revision;
        }
        if let Some(total) =
            self.player.population(scene).filter(|it| *it != self.showing.population)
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
