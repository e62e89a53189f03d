//! Picking a file. It is drawn with egui, since a system's own dialog isn't there on every desktop.

use std::path::{Path, PathBuf};

use egui::{Key, ScrollArea, TextEdit, Ui};

use crate::document::paths::absolute;
use crate::style::FAULT;

pub struct Browser {
    verb: &'static str,
    extensions: Vec<String>,
    /// Whether the file may be one that doesn't exist yet.
    is_saving: bool,
    folder: PathBuf,
    /// Folders first, each with whether it is a file.
    entries: Vec<(bool, String)>,
    name: String,
    problem: String,
}

impl Browser {
    pub fn new(verb: &'static str, folder: &Path, extensions: &[String], is_saving: bool) -> Self {
        let (name, problem, entries) = Default::default();
        let mut browser = Self {
            verb,
            extensions: extensions.into(),
            is_saving,
            folder: folder.into(),
            entries,
            name,
            problem,
        };
        browser.enter(folder);
        browser
    }

    fn enter(&mut self, folder: &Path) {
        let listing = match folder.read_dir() {
            Ok(listing) => listing,
            Err(error) => return self.problem = format!("{}: {error}", folder.display()),
        };
        let entry = |entry: std::fs::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
            let is_wanted = path
                .extension()
                .is_some_and(|own| self.extensions.iter().any(|it| own.eq_ignore_ascii_case(it)));
            (!name.starts_with('.') && (is_wanted || path.is_dir())).then(|| (!path.is_dir(), name))
        };
        let mut entries: Vec<_> = listing.flatten().filter_map(entry).collect();
        entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        entries.insert(0, (false, "..".into()));
        (self.folder, self.entries, self.problem) = (folder.into(), entries, String::new());
    }

    /// Returns the answer once there is one: a file, or none if it is cancelled.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Option<PathBuf>> {
        ui.heading(format!("{} a file", self.verb));
        ui.weak(format!("{} (*.{})", self.folder.display(), self.extensions.join(", *.")));
        ui.separator();
        let (mut chosen, height) = (None, ui.spacing().interact_size.y);
        ScrollArea::vertical().max_height(260.0).auto_shrink(false).show_rows(
            ui,
            height,
            self.entries.len(),
            |ui, rows| {
                for (is_file, name) in &self.entries[rows] {
                    let entry = ui.selectable_label(
                        *name == self.name,
                        if *is_file { name.clone() } else { format!("📁 {name}") },
                    );
                    if entry.clicked() && *is_file {
                        self.name.clone_from(name);
                    }
                    if if *is_file {
                        entry.double_clicked()
                    } else {
                        entry.clicked() && !entry.double_clicked()
                    } {
                        chosen = Some(name.clone());
                    }
                }
            },
        );
        ui.separator();

        let field = TextEdit::singleline(&mut self.name)
            .hint_text("A name or a path")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("File name");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.key_pressed(Key::Escape))
        {
            field.request_focus();
        }
        ui.colored_label(FAULT, &self.problem);
        let [is_confirmed, is_cancelled] =
            ui.horizontal(|ui| [self.verb, "Cancel"].map(|it| ui.button(it).clicked())).inner;
        if (is_entered || is_confirmed) && !self.name.trim().is_empty() {
            chosen = Some(self.name.trim().into());
        }
        if is_cancelled { Some(None) } else { self.choose(&chosen?).map(Some) }
    }

    fn choose(&mut self, name: &str) -> Option<PathBuf> {
        let mut path = absolute(&self.folder.join(name));
        if path.is_dir() {
            if self.name.trim() == name {
                self.name.clear();
            }
            self.enter(&path);
            return None;
        }
        if self.is_saving && path.extension().is_none() {
            path.set_extension(&self.extensions[0]);
        }
        self.problem = format!("{} doesn't exist.", path.display());
        (self.is_saving || path.is_file()).then_some(path)
    }
}
