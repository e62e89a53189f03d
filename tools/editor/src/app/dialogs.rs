//! Opening, saving and closing, and the questions that stand between the user and a loss.

use std::path::{Path, PathBuf};

use egui::{Id, Modal, Ui};

use super::browser::Browser;
use super::{App, offer};
use crate::document::{Document, paths};
use crate::fault::Fault;
use crate::inspector::WantedFile;
use crate::recovery::Orphan;
use crate::tree::Tree;

/// A way of leaving the present document.
#[derive(Clone)]
pub enum Departure {
    New,
    Browse,
    Open(PathBuf),
    Preset(&'static str),
    Recover,
    Close,
}

pub enum Dialog {
    Unsaved(Departure),
    Overwrite { path: PathBuf, loss: &'static str, then: Option<Departure> },
    Browse(Browser, Purpose),
    Recover(Vec<Orphan>),
}

pub enum Purpose {
    Open,
    Save { then: Option<Departure> },
    Asset { pointer: String },
}

enum Answer {
    Yes,
    No,
    File(PathBuf),
    Recover(Box<Orphan>),
    Cancel,
}

impl App {
    pub(super) fn ask_to(&mut self, departure: Departure) {
        if self.document.has_unsaved_changes() {
            self.dialog = Some(Dialog::Unsaved(departure));
        } else {
            self.depart(departure);
        }
    }

    fn depart(&mut self, departure: Departure) {
        let opened = match departure {
            Departure::Close => return self.is_done = true,
            Departure::Browse => return self.browse("Open", &["json".into()], Purpose::Open),
            Departure::Recover if self.offer_recovery() => return,
            Departure::Recover => {
                return self.notice = Some(Ok("There is nothing to recover.".into()));
            }
            Departure::New => Ok(Document::blank(None)),
            Departure::Open(path) => self.mode.check(&path).and_then(|()| Document::open(&path)),
            Departure::Preset(name) => Document::preset(name),
        };
        match opened {
            Ok(document) => self.take_up(document),
            Err(error) => self.report(Err(Fault::new(error))),
        }
    }

    pub(super) fn take_up(&mut self, document: Document) {
        (self.document, self.tree, self.notice) = (document, Tree::new(), None);
        self.start_over();
    }

    fn browse(&mut self, verb: &'static str, extensions: &[String], purpose: Purpose) {
        let is_saving = matches!(purpose, Purpose::Save { .. });
        self.dialog = Some(Dialog::Browse(
            Browser::new(verb, self.document.folder(), extensions, is_saving),
            purpose,
        ));
    }

    pub(super) fn browse_for_asset(&mut self, WantedFile { pointer, extensions }: WantedFile) {
        self.browse("Pick", &extensions, Purpose::Asset { pointer });
    }

    pub(super) fn browse_to_save(&mut self, then: Option<Departure>) {
        self.browse("Save", &["json".into()], Purpose::Save { then });
    }

    pub(super) fn save(&mut self, then: Option<Departure>) {
        match self.document.path() {
            Some(path) => self.save_to(path.into(), then),
            None => self.browse_to_save(then),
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
        self.notice = Some(Ok(format!("Saved {}", path.display())));
        then.into_iter().for_each(|departure| self.depart(departure));
    }

    pub(super) fn dialogs(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::unique("dialog")).show(ui, |ui| dialog.show(ui));
        let is_dismissed = modal.should_close();
        let Some(answer) = modal.inner.or(is_dismissed.then_some(Answer::Cancel)) else {
            return self.dialog = Some(dialog);
        };
        ui.request_repaint();
        match (dialog, answer) {
            (Dialog::Unsaved(departure), Answer::Yes) => self.save(Some(departure)),
            (Dialog::Unsaved(departure), Answer::No) => self.depart(departure),
            (Dialog::Overwrite { path, then, .. }, Answer::Yes) => self.write(&path, then),
            (Dialog::Overwrite { then, .. }, Answer::No) => self.browse_to_save(then),
            (_, Answer::Recover(orphan)) => self.recover(*orphan),
            (Dialog::Browse(_, purpose), Answer::File(path)) => match purpose {
                Purpose::Open => self.depart(Departure::Open(path)),
                Purpose::Save { then } => self.save_to(path, then),
                Purpose::Asset { pointer } => {
                    let name = paths::name_for(&path, self.document.folder());
                    self.edit_selection(|it| {
                        it.pointer_mut(&pointer)
                            .into_iter()
                            .for_each(|it| *it = name.as_str().into())
                    });
                }
            },
            _ => {}
        }
    }
}

impl Dialog {
    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(460.0);
        let [yes, no] = match self {
            Self::Browse(browser, _) => {
                return browser.show(ui).map(|file| file.map_or(Answer::Cancel, Answer::File));
            }
            Self::Recover(orphans) => {
                let recover = |orphan| Answer::Recover(Box::new(orphan));
                return offer::show(ui, orphans).map(|it| it.map_or(Answer::Cancel, recover));
            }
            Self::Unsaved(_) => {
                ui.heading("Save the changes first?");
                ["Save changes", "Discard changes"]
            }
            Self::Overwrite { path, loss, .. } => {
                ui.heading(format!(
                    "Overwrite {}?",
                    path.file_name().unwrap_or_default().display()
                ));
                ui.label(*loss);
                ["Overwrite", "Save elsewhere…"]
            }
        };
        ui.add_space(8.0);
        let answers = [(yes, Answer::Yes), (no, Answer::No), ("Cancel", Answer::Cancel)];
        let clicked = |ui: &mut Ui| {
            answers.into_iter().filter(|(title, _)| ui.button(*title).clicked()).last()
        };
        ui.horizontal(clicked).inner.map(|(_, answer)| answer)
    }
}
