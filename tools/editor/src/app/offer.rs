//! Offering the work that an editor left unsaved when it crashed.

use std::time::Duration;

use egui::{Button, RichText, ScrollArea, Ui};

use super::App;
use super::dialogs::Dialog;
use crate::document::Document;
use crate::recovery::{Orphan, orphans};
use crate::style::{CHANGED, FAULT};

impl App {
    /// Returns whether there is any.
    pub(super) fn offer_recovery(&mut self) -> bool {
        let found = self.keeper.store.as_deref().map(orphans).unwrap_or_default();
        self.dialog = (!found.is_empty()).then_some(Dialog::Recover(found));
        self.dialog.is_some()
    }

    pub(super) fn recover(&mut self, Orphan { slot, draft, .. }: Orphan) {
        let Ok(draft) = draft else { return };
        let news = draft.news().unwrap_or_default();
        self.take_up(Document::recovered(draft));
        self.keeper.adopt(slot, self.document.draft());
        self.notice = Some(Ok(format!("Recovered the unsaved work. {news}")));
    }
}

/// Returns the answer once there is one: the work to recover, or none.
pub fn show(ui: &mut Ui, orphans: &mut Vec<Orphan>) -> Option<Option<Orphan>> {
    ui.heading("Recover unsaved work?");
    ui.label("The editor ended before these changes were saved.");
    let (mut recovered, mut discarded) = (None, None);
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (index, Orphan { draft, age, .. }) in orphans.iter().enumerate() {
            ui.separator();
            let title = draft.as_ref().map_or("An unreadable copy".into(), |it| it.title());
            ui.label(RichText::new(&title).strong());
            ui.weak(format!("Last changed {} ago", roughly(*age)));
            match draft {
                Ok(draft) => drop(draft.news().map(|news| ui.colored_label(CHANGED, news))),
                Err(cause) => drop(ui.colored_label(FAULT, cause)),
            }
            ui.horizontal(|ui| {
                let buttons =
                    [("Recover", draft.is_ok(), &mut recovered), ("Discard", true, &mut discarded)];
                for (verb, is_enabled, chosen) in buttons {
                    let button = ui.add_enabled(is_enabled, Button::new(verb));
                    if button.accessible_name(format!("{verb} {title}")).clicked() {
                        *chosen = Some(index);
                    }
                }
            });
        }
    });
    ui.separator();
    let is_put_off = ui.button("Later").on_hover_text("They stay under File > Recover.").clicked();
    if let Some(index) = recovered {
        return Some(Some(orphans.remove(index)));
    }
    discarded.into_iter().for_each(|index| orphans.remove(index).slot.remove());
    (is_put_off || orphans.is_empty()).then_some(None)
}

fn roughly(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().map(|(length, unit)| (age.as_secs() / length, unit)).find(|it| it.0 > 0)
    {
        Some((1, unit)) => format!("1 {unit}"),
        Some((count, unit)) => format!("{count} {unit}s"),
        None => "less than a minute".into(),
    }
}
