//! The inspector's panel, and the way of every edit from there into the document.

use std::collections::BTreeSet;

use egui::{ComboBox, Event, RichText, ScrollArea, TextEdit, Ui, ViewportCommand};
use motes::effect::Quality;
use serde_json::Value as Json;

use super::App;
use super::dock::Tab;
use crate::document::clipboard::pasted_on;
use crate::document::{pointer, tiers};
use crate::fault::Fault;
use crate::form::{Form, Group, Setting, catalog, effect_form, emitter_form};
use crate::inspector::{Inspector, Place, Request, Search, sections, typed};
use crate::style::{CHANGED, FAULT};
use crate::tree::Selection;

#[derive(Default)]
pub struct Inspecting {
    pub search: Search,
    /// The quality whose overrides are edited, in place of the emitter's own settings.
    pub tier: Option<Quality>,
    /// A row or a fault to scroll to.
    pub wanted: Option<String>,
    revealed: BTreeSet<String>,
    /// The emitters whose indices those rows have.
    names: Vec<String>,
    /// The row that copying and pasting go to.
    pub hovered: Option<Place>,
    /// The row whose menu has asked for the clipboard's text, which comes a frame later.
    pasting: Option<Place>,
}

impl App {
    /// Where in the document the settings that the inspector shows are.
    fn selected_root(&self) -> String {
        match &self.tree.selection {
            Selection::Effect | Selection::Text => String::new(),
            Selection::Preview => "/preview".into(),
            Selection::Emitters(indices) => format!("/emitters/{}", indices[0]),
        }
    }

    pub(super) fn selected_form(&self) -> &'static Group {
        match (&self.tree.selection, effect_form().setting("preview").map(|it| &it.form)) {
            (Selection::Emitters(_), _) => emitter_form(),
            (Selection::Preview, Some(Form::Group(preview))) => preview,
            _ => effect_form(),
        }
    }

    fn tier(&self) -> Option<Quality> {
        self.inspecting.tier.filter(|_| self.tree.selected().len() == 1)
    }

    /// The settings that are selected, as they are at the tier that is edited.
    pub(super) fn selected(&self) -> Option<Json> {
        let own = self.document.settings().pointer(&self.selected_root())?;
        Some(self.tier().map_or_else(|| own.clone(), |tier| tiers::at(own, tier)))
    }

    /// With several emitters, `change` sees the first and all follow.
    pub(super) fn edit_selection(&mut self, change: impl FnOnce(&mut Json)) {
        let Some(mut edited) = self.selected() else { return };
        change(&mut edited);
        self.accept(edited);
    }

    fn accept(&mut self, edited: Json) {
        let Some(old) = self.selected().filter(|it| *it != edited) else { return };
        let (root, selected, before) = (
            self.selected_root(),
            self.tree.selected().to_vec(),
            self.document.emitters().to_vec(),
        );
        let mut reset = Vec::new();
        self.notice = None;
        match (&selected[..], self.tier()) {
            ([], _) => self
                .document
                .settings_mut()
                .pointer_mut(&root)
                .into_iter()
                .for_each(|it| *it = edited.clone()),
            (&[only], _) if old["name"] != edited["name"] => {
                let result =
                    self.document.rename(only, edited["name"].as_str().unwrap_or_default());
                self.report(result.map_err(Fault::new));
            }
            (&[only], Some(tier)) => {
                let settled;
                (settled, reset) = self.document.settled(only, &old, edited);
                self.document.edit_emitters(&selected, tiers::with(&before[only], tier, &settled));
            }
            _ => {
                self.document.edit_emitters(&selected, edited);
                for index in BTreeSet::from_iter(selected) {
                    let (settled, own) = self.document.settled(
                        index,
                        &before[index],
                        self.document.emitters()[index].clone(),
                    );
                    if settled != self.document.emitters()[index] {
                        self.document.edit_emitters(&[index], settled);
                    }
                    reset.extend(own);
                }
            }
        }
        if !reset.is_empty() {
            self.notice = Some(Ok(format!(
                "That takes the place of {}.",
                Vec::from_iter(BTreeSet::from_iter(reset)).join(", ")
            )));
        }
    }

    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        let Some(mut edited) = self.selected() else { return };
        let (root, group, is_emitter) =
            (self.selected_root(), self.selected_form(), !self.tree.selected().is_empty());
        let own = move || group.settings.iter().filter(|it: &&Setting| it.key != "preview");
        if std::mem::replace(&mut self.inspecting.names, self.document.names())
            != self.inspecting.names
        {
            self.inspecting.revealed.clear();
        }
        ui.add_space(4.0);
        let listed = || {
            catalog::of(own().filter(|it| !sections::is_elsewhere(&pointer::child("", &it.key))))
        };
        if let Some(entry) = self.inspecting.search.show(ui, listed) {
            let pointer = root.clone() + &entry.put_in(&mut edited);
            let outer = pointer.match_indices('/').map(|(end, _)| pointer[..end].to_owned());
            self.inspecting.revealed.extend(outer.chain([pointer.clone()]));
            self.inspecting.wanted = Some(pointer);
            ui.request_repaint();
            return self.accept(edited);
        } else if self.inspecting.search.is_open() {
            return;
        }
        let line = ui.horizontal_wrapped(|ui| {
            self.tier_line(ui);
            // Another tier has other settings.
            edited = self.selected().unwrap_or_default();
            self.parent_line(ui, &root, &mut edited)
        });
        let relinked = line.inner;
        let (selected, names, emitters) =
            (self.tree.selected(), self.document.names(), self.document.emitters());
        let baseline = self.tier().map(|tier| tiers::below(&emitters[selected[0]], tier));
        let mut inspector = Inspector {
            root,
            others: selected.iter().skip(1).map(|&index| &emitters[index]).collect(),
            baseline: baseline.as_ref(),
            emitter_names: &names,
            assets: &self.showing.effect.assets,
            faults: &self.showing.faults,
            revealed: &mut self.inspecting.revealed,
            wanted: self.inspecting.wanted.take(),
            hovered: None,
            request: None,
        };
        ScrollArea::vertical().id_salt(&inspector.root).auto_shrink(false).show(ui, |ui| {
            ui.set_width(ui.available_width() - 10.0);
            if is_emitter {
                inspector.emitter(ui, group, &mut edited);
            } else {
                inspector.strays(ui, None, group, &mut edited);
                inspector.settings(ui, own(), &mut edited);
            }
        });
        let Inspector { hovered, request, .. } = inspector;
        self.inspecting.hovered = hovered;
        self.accept(edited);
        if let Some([old, new]) = relinked {
            let result = self.document.relink(&old, new.trim());
            self.report(result);
        }
        match request {
            Some((Request::PickFile, place)) => self.pick_asset(place),
            Some((Request::Copy, place)) => self.copy(ui, Some(place)),
            Some((Request::Paste, place)) => self.ask_to_paste(ui, Some(place)),
            Some((Request::EnlargeCurve, place)) => {
                (self.tab, self.curves.edited) = (Tab::Curves, place.pointer)
            }
            None => {}
        }
    }

    fn tier_line(&mut self, ui: &mut Ui) {
        let &[index] = self.tree.selected() else {
            if let count @ 2.. = self.tree.selected().len() {
                ui.weak(format!("Editing {count} emitters. ≠ marks where they differ."));
            }
            return;
        };
        let title = |tier: Option<Quality>| match tier {
            None => RichText::new("Every quality"),
            Some(tier)
                if self.document.emitters()[index]["quality"][tier.to_string()].is_null() =>
            {
                format!("At {tier} quality").into()
            }
            Some(tier) => RichText::new(format!("At {tier} quality")).color(CHANGED),
        };
        let mut tier = self.inspecting.tier;
        let combo = ComboBox::from_id_salt("tier").selected_text(title(tier)).show_ui(ui, |ui| {
            for choice in [
                None,
                Some(Quality::Low),
                Some(Quality::Medium),
                Some(Quality::High),
                Some(Quality::Ultra),
            ] {
                ui.selectable_value(&mut tier, choice, title(choice));
            }
        });
        combo
            .response
            .accessible_name("Tier")
            .on_hover_text("Edits at one quality are kept as its overrides.");
        if std::mem::replace(&mut self.inspecting.tier, tier) != tier {
            self.quality = tier.unwrap_or_default();
        }
        let mut is_enabled = self.selected().is_some_and(|it| it["enabled"] == true);
        if tier.is_some() && ui.checkbox(&mut is_enabled, "Plays").changed() {
            self.edit_selection(|emitter| emitter["enabled"] = is_enabled.into());
        }
    }

    /// Returns the parent's old and new name, once a broken link is given another.
    fn parent_line(&self, ui: &mut Ui, root: &str, settings: &mut Json) -> Option<[String; 2]> {
        let Some(parent) =
            settings["extends"].as_str().filter(|_| root != "/preview").map(str::to_owned)
        else {
            let &[index] = self.tree.selected() else { return None };
            let siblings = self.document.possible_parents(index);
            ui.add_enabled_ui(!siblings.is_empty() && self.tier().is_none(), |ui| {
                let menu = ui.menu_button("Extend…", |ui| {
                    siblings
                        .iter()
                        .filter(|it| ui.button(*it).clicked())
                        .for_each(|it| settings["extends"] = it.as_str().into());
                });
                menu.response.on_hover_text(
                    "Keep only what differs from another emitter, and follow it in the rest",
                );
            });
            return None;
        };
        let fault =
            self.showing.faults.iter().find(|fault| fault.pointer == format!("{root}/extends"));
        let new = if fault.is_some() {
            ui.colored_label(FAULT, "Extends");
            typed(ui, "extends", &parent, |it| TextEdit::singleline(it).desired_width(160.0))
        } else {
            ui.weak(format!("Extends {parent}"));
            None
        };
        if self.tier().is_none()
            && ui.button("Detach").on_hover_text("Save all that it inherits as its own").clicked()
        {
            settings["extends"].take();
        }
        fault.map(|fault| ui.label(RichText::new(&fault.cause).small().color(FAULT)));
        new.map(|new| [parent, new])
    }

    /// Copies a setting, or without one the selected emitters.
    pub(super) fn copy(&mut self, ui: &Ui, place: Option<Place>) {
        let (json, what) = match &place {
            Some(Place { pointer, form }) => (
                self.selected().and_then(|it| Some(form.thinned(it.pointer(pointer)?))),
                &pointer[1..],
            ),
            None => (
                Some(self.document.excerpt(self.tree.selected()))
                    .filter(|_| !self.tree.selected().is_empty()),
                "the emitters",
            ),
        };
        if let Some(json) = json {
            ui.copy_text(self.document.copied(json));
            self.notice = Some(Ok(format!("Copied {}.", what.replace('/', "."))));
        }
    }

    pub(super) fn ask_to_paste(&mut self, ui: &Ui, place: Option<Place>) {
        self.inspecting.pasting = place;
        match self.browser {
            // A page is given the clipboard only by the user's own keys.
            Some(_) => self.notice = Some(Ok("Press Ctrl+V to paste, or ⌘V on a Mac.".into())),
            None => ui.send_viewport_cmd(ViewportCommand::RequestPaste),
        }
    }

    pub(super) fn follow_clipboard(&mut self, ui: &Ui) {
        if ui.text_edit_focused() || self.dialog.is_some() || !self.document.has_settings() {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.copy(ui, self.inspecting.hovered.clone()),
                Event::Paste(text) => {
                    let place = self.inspecting.pasting.take().or(self.inspecting.hovered.clone());
                    if self.paste(&text, place).is_none() {
                        self.report(Err(Fault::new("The clipboard has no emitter, force or collider, nor a setting that fits here.")));
                    }
                    ui.request_repaint();
                }
                _ => {}
            }
        }
    }

    /// What doesn't fit the row under the pointer goes where it belongs.
    fn paste(&mut self, text: &str, place: Option<Place>) -> Option<()> {
        let json = self.document.pasted(text)?;
        let lists =
            ["forces", "colliders"].into_iter().filter_map(|key| self.selected_form().setting(key));
        let mut places = place
            .into_iter()
            .chain(lists.map(|it| Place { pointer: pointer::child("", &it.key), form: &it.form }));
        let settings = self.selected()?;
        match places.find_map(|Place { pointer, form }| {
            Some((pasted_on(form, settings.pointer(&pointer)?, &json)?, pointer))
        }) {
            Some((new, pointer)) => self.edit_selection(|it| {
                it.pointer_mut(&pointer).into_iter().for_each(|it| *it = new.clone())
            }),
            None => self.tree.selection = Selection::Emitters(self.document.insert(&json)?),
        }
        Some(())
    }
}
