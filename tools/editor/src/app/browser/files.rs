//! Files that are picked or dropped in a page.

use motes_archive::{Archive, Files, has_extension};

use super::{App, Event, InPage};
use crate::Mode;
use crate::app::dialogs::Purpose;
use crate::document::Document;
use crate::fault::Fault;
use crate::form::Form;

impl App {
    pub(in crate::app) fn ask_page(&mut self, purpose: Purpose, mut extensions: Vec<String>) {
        let Some(browser) = &mut self.browser else { return };
        match purpose {
            Purpose::Save { then } => {
                browser.events.push(Event::Download);
                // The page fetches the effect after this frame, so leaving has to be asked for again.
                self.notice =
                    then.map(|_| Ok("Once it is downloaded, the changes can be discarded.".into()));
            }
            Purpose::Export(export) => {
                let device = browser.device.clone();
                let result = self.begin_picture(&export, device);
                self.report(result);
            }
            purpose => {
                // An effect or a model needs other files, which have to be picked with it.
                if extensions.iter().any(|it| it == "json" || it == "gltf") {
                    extensions.clear();
                }
                browser.events.push(Event::Pick(extensions));
                browser.purpose = Some(purpose);
            }
        }
    }

    /// The user's own files are kept at once.
    fn open_files(&mut self, archive: Archive) {
        self.take_up(Document::of_archive(archive));
        self.browser.iter_mut().for_each(|it| it.kept = None);
    }
}

/// A ZIP file stands for what it holds.
fn effect_among(files: Files) -> Result<Archive, Fault> {
    match files.iter().find(|it| has_extension(it.0, "zip")) {
        Some((name, zip)) => {
            Archive::from_zip(zip).map_err(|error| Fault::new(format!("{name}: {error}.")))
        }
        None => Archive::of_files(files)
            .map_err(|error| Fault::new(format!("This can't be opened: {error}."))),
    }
}

fn first_of<'a>(
    mut names: impl Iterator<Item = &'a String>,
    extensions: &[impl AsRef<str>],
) -> Result<String, Fault> {
    let found = names.find(|name| extensions.iter().any(|it| has_extension(name, it.as_ref())));
    let kinds = Vec::from_iter(extensions.iter().map(AsRef::as_ref)).join(", ");
    found.cloned().ok_or_else(|| Fault::new(format!("Pick a file of one of these kinds: {kinds}.")))
}

impl InPage<'_> {
    /// An effect is opened with the files that come with it. Others go where they are missed, or else to the selected emitters.
    ///
    /// Returns whether only the editor can show what came of it.
    pub fn take_dropped(self, files: Files) -> Result<bool, String> {
        let app = self.app;
        let has_effect =
            files.keys().any(|it| has_extension(it, "json") || has_extension(it, "zip"));
        let before = app.document.state().clone();
        let is_broken = app.showing.all_faults().next().is_some();
        let added = if has_effect && !is_broken {
            Vec::new()
        } else {
            app.document.add_files(files.clone()).map_err(|it| it.message)?
        };
        // An effect that the open one lacks is its parent.
        if has_effect
            && !added.iter().any(|(name, is_supplied)| *is_supplied && has_extension(name, "json"))
        {
            app.document.history.present = before;
            app.open_files(effect_among(files).map_err(|it| it.message)?);
            return Ok(false);
        }
        let supplied: Vec<_> = added.iter().filter(|it| it.1).map(|it| &it.0[..]).collect();
        if !supplied.is_empty() {
            app.notice = Some(Ok(format!("The effect now has {}.", supplied.join(", "))));
            return Ok(false);
        }
        app.mode = Mode::Edit;
        app.viewport.gizmos = crate::app::gizmos_of(Mode::Edit);
        app.tree.fit(&app.document);
        // A glTF file's buffers come with it, and are no assets of their own.
        added
            .iter()
            .filter(|it| added.len() == 1 || !has_extension(&it.0, "bin"))
            .for_each(|it| app.take_asset(&it.0));
        Ok(true)
    }

    /// The answer to [`Event::Pick`].
    pub fn take_picked(self, files: Files) {
        let result = self.app.use_picked(files, self.scene);
        self.app.report(result);
    }
}

impl App {
    fn use_picked(&mut self, files: Files, scene: &mut motes::Scene) -> Result<(), Fault> {
        match self.browser.as_mut().and_then(|it| it.purpose.take()) {
            Some(Purpose::Open) => self.open_files(effect_among(files)?),
            Some(Purpose::Extend) => {
                let parent = effect_among(files)?;
                self.take_up(
                    Document::extending(motes_archive::file_name(&parent.main)).among(parent),
                );
            }
            Some(Purpose::Heirs) => {
                let parent = effect_among(files)?;
                let place =
                    parent.files.keys().position(|it| *it == parent.main).unwrap_or_default();
                let names = self.document.add_files(parent.files)?;
                self.add_heirs(&names[place].0)?;
            }
            Some(Purpose::Asset(place)) if let Form::File { extensions } = place.form => {
                let names = self.document.add_files(files)?;
                self.set_asset(&place, &first_of(names.iter().map(|it| &it.0), extensions)?);
            }
            Some(Purpose::Scenery) => {
                let model = first_of(files.keys(), &["glb", "gltf", "obj"])?;
                let folder = crate::document::Folder::InMemory(
                    Archive { main: String::new(), files }.into(),
                );
                self.show_scenery(scene, model.into(), folder.assets())?;
            }
            _ => {}
        }
        Ok(())
    }
}
