//! Files that are dropped on the window.

use std::path::Path;

use egui::Ui;
use motes_archive::has_extension;
use serde_json::{Value as Json, json};

use super::App;
use super::dialogs::Departure;
use crate::Mode;
use crate::document::paths::{absolute, name_for};
use crate::fault::Fault;
use crate::form::{Form, emitter_form};

/// For each kind of asset, the emitter's setting and the key in it that a dropped one goes to.
const PLACES: [(&str, &str); 4] =
    [("material", "texture"), ("mesh", "file"), ("forces", "file"), ("custom", "file")];

impl App {
    pub(super) fn take_dropped_files(&mut self, ui: &Ui) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            if self.dialog.is_none() {
                match absolute(file.path()) {
                    path if has_extension(&path.to_string_lossy(), "json") => {
                        self.ask_to(Departure::Open(path))
                    }
                    path => self.take_asset(&name_for(&path, self.document.folder())),
                }
                ui.request_repaint();
            }
        }
    }

    /// Gives the selected emitters the file that the effect would call `name`.
    pub(super) fn take_asset(&mut self, name: &str) {
        let extension =
            Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let place = PLACES
            .into_iter()
            .find_map(|(setting, key)| Some((setting, key, holder(setting, key, &extension)?)));
        let refusal = match place {
            _ if extension == "zip" => "`motes new` unpacks an archive.",
            None => "It is no effect, texture, mesh, vector field or WGSL file.",
            _ if self.mode == Mode::View => "The viewer only opens effects.",
            _ if self.tree.selected().is_empty() => "Select the emitter that it is for.",
            Some((setting, key, blank)) => {
                self.edit_selection(|emitter| {
                    let holder = match &mut emitter[setting] {
                        Json::Array(list) => list.push_mut(blank),
                        group @ Json::Object(_) => group,
                        unset => {
                            *unset = blank;
                            unset
                        }
                    };
                    holder[key] = name.into();
                });
                return self.notice = Some(Ok(format!("{name} is now in `{setting}`.")));
            }
        };
        self.report(Err(Fault::new(format!("{name}: {refusal}"))));
    }
}

/// A new group for that setting, if its `key` takes files with this extension.
fn holder(setting: &str, key: &str, extension: &str) -> Option<Json> {
    let groups = match &emitter_form().setting(setting)?.form {
        Form::Group(group) => std::slice::from_ref(group),
        Form::List(item) if let Form::Kinds(kinds) = &**item => kinds,
        _ => &[],
    };
    let takes_it = |form: &Form| matches!(form, Form::File { extensions } if extensions.iter().any(|it| it == extension));
    let group =
        groups.iter().find(|group| group.setting(key).is_some_and(|it| takes_it(&it.form)))?;
    Some(group.filled(&json!({})))
}
