//! The field and the list by which a setting is found and added.

use egui::{Button, Key, Label, RichText, ScrollArea, TextEdit, Ui};

use crate::form::catalog::{self, Entry};

const MOST_RESULTS: usize = 40;

#[derive(Default)]
pub struct Search {
    query: String,
    /// Whether the list shows with nothing typed.
    is_browsing: bool,
    pub wants_focus: bool,
}

impl Search {
    /// The list then takes the place of the settings.
    pub fn is_open(&self) -> bool {
        self.is_browsing || !self.query.trim().is_empty()
    }

    /// Returns the entry that is chosen. `entries` is called only while there is a list.
    pub fn show(&mut self, ui: &mut Ui, entries: impl FnOnce() -> Vec<Entry>) -> Option<Entry> {
        let field = ui
            .horizontal(|ui| {
                if ui
                    .add(Button::selectable(self.is_open(), "✚ Add"))
                    .accessible_name("Add a setting")
                    .clicked()
                {
                    *self = Self {
                        is_browsing: !self.is_open(),
                        wants_focus: !self.is_open(),
                        query: String::new(),
                    };
                }
                let field = TextEdit::singleline(&mut self.query)
                    .hint_text("Find a setting: gravity, fade, loop…");
                ui.add(field.desired_width(f32::INFINITY)).accessible_name("Find a setting")
            })
            .inner;
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let was_left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (is_entered, is_cancelled) = (was_left_by(Key::Enter), was_left_by(Key::Escape));
        let mut entries = self.is_open().then(entries)?;
        let found = match self.query.trim() {
            "" => entries
                .iter()
                .filter(|it| it.depth() == 1 || (it.depth() == 2 && it.path.contains(':')))
                .collect(),
            query => {
                Vec::from_iter(catalog::search(&entries, query).into_iter().take(MOST_RESULTS))
            }
        };
        if found.is_empty() {
            ui.label(format!("Nothing matches “{}”.", self.query.trim()));
        }
        let clicked = ScrollArea::vertical()
            .id_salt("results")
            .auto_shrink(false)
            .show(ui, |ui| found.iter().filter(|entry| result(ui, entry)).last());
        let chosen =
            clicked.inner.or(found.first().filter(|_| is_entered)).map(|it| it.path.clone());
        if chosen.is_some() || is_cancelled {
            *self = Self::default();
        }
        let place = entries.iter().position(|it| Some(&it.path) == chosen.as_ref())?;
        Some(entries.swap_remove(place))
    }
}

fn result(ui: &mut Ui, entry: &Entry) -> bool {
    let line = ui.horizontal(|ui| {
        let button = ui.button(entry.title()).accessible_name(format!("Add {}", entry.path));
        ui.add(Label::new(RichText::new(entry.help).weak()).truncate());
        button.clicked()
    });
    line.inner
}
