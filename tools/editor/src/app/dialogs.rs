//! Opening, saving and closing, and the questions that stand between the user and a loss.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Id, Modal, Ui};
use motes::Scene;
use motes::effect::Assets;
use serde_json::Value as Json;

use super::export::Export;
use super::picker::{Picker, Question};
use super::textures::{Textures, flipbook_of};
use super::{App, offer};
use crate::document::{Document, paths};
use crate::fault::Fault;
use crate::form::{Form, emitter_form};
use crate::inspector::Place;
use crate::recovery::Orphan;
use crate::scenery::Scenery;
use crate::tree::{Selection, Tree};

/// A way of leaving the present document.
#[derive(Clone)]
pub enum Departure {
    StartPage,
    Template(Json),
    Browse,
    BrowseForParent,
    Open(PathBuf),
    Preset(&'static str),
    Extend(String),
    Recover,
    Close,
}

pub enum Dialog {
    Unsaved(Departure),
    Overwrite { path: PathBuf, loss: &'static str, then: Option<Departure> },
    Pick(Picker, Purpose),
    Textures(Box<Textures>, Place),
    Export(Export),
    Recover(Vec<Orphan>),
}

/// What a file is picked for.
pub enum Purpose {
    Open,
    Extend,
    Heirs,
    Save { then: Option<Departure> },
    Asset(Place),
    Scenery,
    Export(Export),
}

enum Answer {
    Yes,
    No,
    File(PathBuf),
    Name(String),
    Recover(Box<Orphan>),
    Failed(&'static str),
    Cancel,
}

fn extensions_of(form: &Form) -> Vec<String> {
    if let Form::File { extensions } = form { extensions.clone() } else { Vec::new() }
}

impl App {
    pub(super) fn ask_to(&mut self, departure: Departure) {
        if self.browser.as_ref().is_none_or(|it| !it.keeps_work)
            && self.document.has_unsaved_changes()
        {
            self.dialog = Some(Dialog::Unsaved(departure));
        } else {
            self.depart(departure);
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        let opened = match departure {
            Departure::Close => return self.is_done = true,
            Departure::Browse => return self.browse(Purpose::Open),
            Departure::BrowseForParent => return self.browse(Purpose::Extend),
            Departure::Recover if self.offer_recovery() => return,
            Departure::Recover => {
                return self.notice = Some(Ok("There is nothing to recover.".into()));
            }
            Departure::StartPage => {
                self.take_up(Document::empty());
                return self.start_page = Some(Default::default());
            }
            Departure::Template(emitter) => Ok(Document::of_template(&emitter)),
            Departure::Open(path) => self.mode.check(&path).and_then(|()| Document::open(&path)),
            Departure::Preset(name) => Document::preset(name),
            Departure::Extend(parent) => Ok(Document::extending(&parent)),
        };
        match opened {
            Ok(document) => self.take_up(document),
            Err(error) => self.report(Err(Fault::new(error))),
        }
    }

    pub(super) fn take_up(&mut self, document: Document) {
        let document = self.hand_over(document);
        self.player.forget_parameters();
        document.path().into_iter().for_each(|path| self.recent.note(path));
        (self.document, self.tree, self.notice, self.start_page) =
            (document, Tree::new(), None, None);
        (self.inspecting, self.timeline) = Default::default();
        self.start_over();
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let (json, name) = (vec!["json".to_owned()], self.document.name());
        let named =
            |extension| Some(Path::new(&name).with_extension(extension).display().to_string());
        let (title, extensions, new_name) = match &purpose {
            Purpose::Open => ("Open an effect", json, None),
            Purpose::Extend | Purpose::Heirs => ("Extend an effect", json, None),
            Purpose::Save { .. } => ("Save the effect", json, named("json")),
            Purpose::Asset(place) => ("Pick a file", extensions_of(place.form), None),
            Purpose::Scenery => {
                ("Pick a model", ["glb", "gltf", "obj"].map(Into::into).into(), None)
            }
            Purpose::Export(export) => {
                ("Export", vec![export.extension().into()], named(export.extension()))
            }
        };
        if self.browser.is_some() {
            return self.ask_page(purpose, extensions);
        }
        let answer = (self.ask_for_file)(Question {
            title,
            folder: self.document.folder(),
            extensions: &extensions,
            new_name,
        });
        self.dialog = Some(Dialog::Pick(Picker::new(answer), purpose));
    }

    pub(super) fn pick_asset(&mut self, place: Place) {
        let extensions = extensions_of(place.form);
        if extensions.iter().any(|it| it == "png") {
            self.dialog = Some(Dialog::Textures(
                Textures::new(self.document.folder(), &extensions).into(),
                place,
            ));
        } else {
            self.browse(Purpose::Asset(place));
        }
    }

    /// A built-in sheet comes with its tiles.
    pub(super) fn set_asset(&mut self, Place { pointer, .. }: &Place, name: &str) {
        let tiles = flipbook_of(name).filter(|_| pointer == "/material/texture");
        self.edit_selection(|json| {
            json.pointer_mut(pointer).into_iter().for_each(|it| *it = name.into());
            if let Some(tiles) = tiles {
                json["material"]["flipbook"] = tiles;
                *json = emitter_form().filled(json);
            }
        });
    }

    pub(super) fn save(&mut self, then: Option<Departure>) {
        match self.document.path() {
            Some(path) => self.save_to(path.into(), then),
            None => self.browse(Purpose::Save { then }),
        }
    }

    fn save_to(&mut self, path: PathBuf, then: Option<Departure>) {
        match self.document.loss_in_saving_to(&path) {
            Some(loss) => self.dialog = Some(Dialog::Overwrite { path, loss, then }),
            None => self.write(&path, then),
        }
    }

    fn write(&mut self, path: &Path, then: Option<Departure>) {
        if let Err(fault) = self.document.save_to(path) {
            return self.report(Err(Fault::new(format!("Not saved: {}", fault.message))));
        }
        self.showing.note_save(path);
        self.recent.note(&paths::absolute(path));
        self.notice = Some(Ok(format!("Saved {}", path.display())));
        then.into_iter().for_each(|departure| self.depart(departure));
    }

    pub(super) fn dialogs(&mut self, ui: &Ui, scene: &mut Scene) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::unique("dialog")).show(ui, |ui| dialog.show(ui));
        let is_dismissed = modal.should_close() && !matches!(dialog, Dialog::Pick(..));
        let Some(answer) = modal.inner.or(is_dismissed.then_some(Answer::Cancel)) else {
            return self.dialog = Some(dialog);
        };
        ui.request_repaint();
        match (dialog, answer) {
            (Dialog::Unsaved(departure), Answer::Yes) => self.save(Some(departure)),
            (Dialog::Unsaved(departure), Answer::No) => self.depart(departure),
            (Dialog::Overwrite { path, then, .. }, Answer::Yes) => self.write(&path, then),
            (Dialog::Overwrite { then, .. }, Answer::No) => self.browse(Purpose::Save { then }),
            (Dialog::Textures(_, place), Answer::Name(name)) => self.set_asset(&place, &name),
            (Dialog::Textures(_, place), Answer::Yes) => self.browse(Purpose::Asset(place)),
            (Dialog::Textures(_, place), Answer::No) => self.set_asset(&place, ""),
            (Dialog::Export(export), Answer::Yes) => self.browse(Purpose::Export(export)),
            (Dialog::Pick(_, purpose), Answer::File(path)) => {
                let result = self.use_file(purpose, path, scene);
                self.report(result);
            }
            (_, Answer::Recover(orphan)) => self.recover(*orphan),
            (_, Answer::Failed(cause)) => self.report(Err(Fault::new(cause))),
            _ => {}
        }
    }

    pub(super) fn add_heirs(&mut self, name: &str) -> Result<(), Fault> {
        let parent = self.document.folder().open(name).map_err(Fault::new)?;
        for (index, emitter) in
            parent.emitters.iter().enumerate().filter(|(_, it)| it.emission.on.is_none())
        {
            let heir = self.document.add_heir(&format!("{name}#{}", emitter.name_at(index)))?;
            self.tree.selection = Selection::Emitters(vec![heir]);
        }
        Ok(())
    }

    pub(super) fn show_scenery(
        &mut self,
        scene: &mut Scene,
        file: PathBuf,
        assets: Assets,
    ) -> Result<(), Fault> {
        let old = self.scenery.replace(Scenery::load(scene, file, assets)?);
        self.player.revision += 1;
        Ok(old.map_or(Ok(()), |old| old.unload(scene))?)
    }

    /// The system's dialog has asked before replacing the very file that it names, but knows of no added extension.
    fn use_file(
        &mut self,
        purpose: Purpose,
        path: PathBuf,
        scene: &mut Scene,
    ) -> Result<(), Fault> {
        let name = paths::name_for(&path, self.document.folder());
        match purpose {
            Purpose::Open => self.depart(Departure::Open(path)),
            Purpose::Extend => self
                .depart(Departure::Extend(paths::name_for(&path, &paths::absolute(".".as_ref())))),
            Purpose::Heirs => self.add_heirs(&name)?,
            Purpose::Save { then } if path.extension().is_none() => {
                self.save_to(path.with_extension("json"), then)
            }
            Purpose::Save { then } => self.write(&path, then),
            Purpose::Asset(place) => self.set_asset(&place, &name),
            Purpose::Scenery => self.show_scenery(scene, path, Assets::default())?,
            Purpose::Export(export) if path.extension().is_some() => {
                self.begin_export(&export, &path)?
            }
            Purpose::Export(export) => match path.with_extension(export.extension()) {
                path if path.exists() => {
                    return Err(Fault::new(format!(
                        "Not exported, since {} exists.",
                        path.display()
                    )));
                }
                path => self.begin_export(&export, &path)?,
            },
        }
        Ok(())
    }
}

impl Dialog {
    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        if !matches!(self, Self::Textures(..)) {
            ui.set_width(460f32.min(ui.content_rect().width() - 30.0));
        }
        let choices: &[_] = match self {
            Self::Pick(picker, _) => {
                ui.label("Pick a file in the system's dialog.");
                match picker.poll() {
                    Poll::Ready(Ok(file)) => {
                        return Some(file.map_or(Answer::Cancel, Answer::File));
                    }
                    Poll::Ready(Err(cause)) => return Some(Answer::Failed(cause)),
                    Poll::Pending => &[],
                }
            }
            Self::Recover(orphans) => {
                let recover = |orphan| Answer::Recover(Box::new(orphan));
                return offer::show(ui, orphans).map(|it| it.map_or(Answer::Cancel, recover));
            }
            Self::Textures(textures, _) => match textures.show(ui) {
                Some(name) => return Some(Answer::Name(name)),
                None => &["Another file…", "None"],
            },
            Self::Export(export) => {
                ui.heading("Export");
                export.fields(ui);
                &["Export…"]
            }
            Self::Unsaved(_) => {
                ui.heading("Save the changes first?");
                &["Save changes", "Discard changes"]
            }
            Self::Overwrite { path, loss, .. } => {
                ui.heading(format!(
                    "Overwrite {}?",
                    path.file_name().unwrap_or_default().display()
                ));
                ui.label(*loss);
                &["Overwrite", "Save elsewhere…"]
            }
        };
        ui.add_space(8.0);
        let answers =
            choices.iter().zip([Answer::Yes, Answer::No]).chain([(&"Cancel", Answer::Cancel)]);
        let clicked =
            |ui: &mut Ui| answers.filter(|(title, _)| ui.button(**title).clicked()).last();
        ui.horizontal(clicked).inner.map(|(_, answer)| answer)
    }
}
