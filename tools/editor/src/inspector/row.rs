//! A row's first line: its label and help, its marks, and the button that resets it.

use egui::{Align, Button, Id, Label, Layout, Response, RichText, Sense, Ui, vec2};
use serde_json::Value as Json;

use super::{Inspector, Place};
use crate::document::pointer;
use crate::form::{Form, Group, Setting};
use crate::style::{CHANGED, FAULT};

const INDENT: f32 = 10.0;
const ARROW_WIDTH: f32 = 12.0;
const LABEL_WIDTH: f32 = 132.0;

/// A setting, a component of one, or an item of a list.
pub struct Row {
    /// From the root of the edited settings.
    pub pointer: String,
    pub form: &'static Form,
    pub unit: &'static str,
    label: String,
    help: &'static str,
    range: Option<[f64; 2]>,
    /// An item or a component has none.
    default: Option<&'static Json>,
    depth: usize,
}

impl Row {
    pub fn of_setting(parent: Option<&Row>, setting: &'static Setting) -> Self {
        // The schema gives a value's unit once, for all the ways of writing it.
        let whole = parent.filter(|_| setting.key == "value" && setting.range.is_none());
        Self {
            pointer: format!("{}/{}", parent.map_or("", |parent| &parent.pointer), setting.key),
            form: &setting.form,
            unit: whole.map_or(&setting.unit, |whole| whole.unit),

            label: setting.key.replace('_', " "),
            help: &setting.help,
            range: whole.map_or(setting.range, |whole| whole.range),
            default: Some(&setting.default),
            depth: parent.map_or(0, |parent| parent.depth + 1),
        }
    }

    pub fn component(&self, index: usize, count: usize, form: &'static Form) -> Self {
        let labels: &[_] = if count == 3 && *form != Form::Color {
            &["x", "y", "z"]
        } else {
            &["first", "second", "third"]
        };
        self.part(index, labels.get(index).unwrap_or(&"next"), self.help, form)
    }

    pub fn item(&self, index: usize, form: &'static Form, json: &Json) -> Self {
        let help = form.group_of(json).map_or(self.help, |kind| &kind.help);
        self.part(index, &format!("#{}", index + 1), help, form)
    }

    pub fn entry(&self, name: &str, form: &'static Form, json: &Json) -> Self {
        self.part(name, name, form.group_of(json).map_or(self.help, |kind| &kind.help), form)
    }

    fn part(
        &self,
        key: impl std::fmt::Display,
        label: &str,
        help: &'static str,
        form: &'static Form,
    ) -> Self {
        let pointer = pointer::child(&self.pointer, key);
        Self {
            pointer,
            form,
            label: label.into(),
            help,
            default: None,
            depth: self.depth + 1,
            ..*self
        }
    }

    /// For screen readers and tests, such as `launch.speed`.
    pub fn name(&self) -> String {
        self.pointer[1..].replace('/', ".")
    }

    pub fn place(&self) -> Place {
        Place { pointer: self.pointer.clone(), form: self.form }
    }

    pub fn is_optional(&self) -> bool {
        self.default.is_some_and(Json::is_null)
    }

    pub fn is_passage(&self) -> bool {
        self.pointer.ends_with("/code") || self.pointer.ends_with("/comment")
    }

    /// Something that takes all the width under the row.
    pub fn wide<T>(&self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
        let indented = |ui: &mut Ui| {
            ui.add_space(INDENT * self.depth as f32 + ARROW_WIDTH);
            ui.vertical(content).inner
        };
        ui.push_id((&self.pointer, "wide"), |ui| ui.horizontal_top(indented).inner).inner
    }

    fn has_parts(&self, json: &Json) -> bool {
        match (self.form.group_of(json), self.form.of(json)) {
            _ if json.is_null() || !self.form.can_show(json) => false,
            (Some(group), _) => !group.settings.is_empty(),
            (_, Form::Tuple(item, _)) => !matches!(**item, Form::Number(_)),
            (_, Form::List(_) | Form::Curve(_) | Form::Ramp) => json.get(0).is_some(),
            (_, Form::Named(_)) => json.as_object().is_some_and(|all| !all.is_empty()),
            (_, Form::Text { .. }) => self.is_passage(),
            (_, form) => *form == Form::Overrides,
        }
    }

    fn explain(&self, ui: &mut Ui) {
        ui.set_max_width(340.0);
        ui.monospace(self.name());
        ui.label(self.help);
        if let Some([min, max]) = self.range {
            ui.weak(format!("Range: {} to {} {}", brief(min), brief(max), self.unit));
        }
        match self.default {
            Some(Json::Null) => drop(ui.weak("Default: none")),
            Some(Json::Object(object)) if object.is_empty() => {}
            Some(default) => drop(ui.weak(format!("Default: {default}"))),
            None => {}
        }
    }
}

fn brief(number: f64) -> String {
    if number.abs() >= 1e5 { format!("{number:e}") } else { number.to_string() }
}

impl Inspector<'_> {
    /// Returns its label, and whether its parts are to be shown.
    pub(super) fn header(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        json: &mut Json,
        buttons: impl FnOnce(&mut Ui),
    ) -> (Response, bool) {
        let own = |default| {
            self.baseline
                .and_then(|it| it.pointer(&row.pointer))
                .cloned()
                .unwrap_or_else(|| row.form.filled(default))
        };
        let default = row.default.map(own);
        let is_changed = default.as_ref().is_none_or(|default| json != default);
        let at = format!("{}{}", self.root, row.pointer);
        let is_at_fault = self.faults.iter().any(|it| it.is_under(&at));
        let is_mixed = self.others.iter().any(|other| other.pointer(&row.pointer) != Some(json));

        let memory = Id::unique(("is open", &self.root, &row.pointer));
        let shows_all = matches!(row.form.of(json), Form::Tuple(..))
            && (super::controls::is_plain(json) || row.form.item_of(json) == Some(&Form::Color));
        let is_wanted = self.wanted.as_ref().is_some_and(|wanted| pointer::is_under(wanted, &at));
        let mut is_open = is_wanted || ui.data(|data| data.get_temp(memory)).unwrap_or(!shows_all);

        let line = ui.horizontal(|ui| {
            let mut text =
                RichText::new(format!("{}{}", row.label, if is_mixed { " ≠" } else { "" }));
            if is_at_fault || (is_changed && default.is_some()) {
                text = text.color(if is_at_fault { FAULT } else { CHANGED });
            }
            let label = label(
                ui,
                row,
                row.has_parts(json).then_some(if is_open { "⏷" } else { "⏵" }),
                text,
            );
            if label.clicked() {
                is_open = !is_open;
                ui.data_mut(|data| data.insert_temp(memory, is_open));
            }
            self.controls(ui, row, json);
            if let Some(group) = row.form.group_of(json) {
                self.more(ui, row, group, json);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                buttons(ui);
                if let Some(default) = default.filter(|_| is_changed) {
                    let reset =
                        ui.add(Button::new("⟲").frame(false)).on_hover_text("Reset to the default");
                    if reset.accessible_name(format!("Reset {}", row.name())).clicked() {
                        *json = default;
                    }
                }
            });
            label
        });
        if line.response.contains_pointer() {
            self.hovered = Some(row.place());
        }
        self.offer_clipboard(&line.inner, row);
        if is_wanted {
            ui.data_mut(|data| data.insert_temp(memory, true));
        }
        if self.wanted.as_ref() == Some(&at) {
            line.response.scroll_to_me(Some(Align::Center));
            ui.data_mut(|data| data.insert_temp(Id::unique("found row"), at.clone()));
        }
        if ui.data(|data| data.get_temp::<String>(Id::unique("found row"))) == Some(at) {
            ui.painter().vline(
                line.response.rect.left() + 1.0,
                line.response.rect.y_range(),
                (2.0, CHANGED),
            );
        }
        (line.inner, row.has_parts(json) && is_open)
    }

    /// A menu of the group's settings that aren't shown.
    fn more(&mut self, ui: &mut Ui, row: &Row, group: &'static Group, json: &mut Json) {
        let hidden: Vec<_> = group
            .settings
            .iter()
            .filter(|it| !self.is_shown(&row.pointer, group, it, json))
            .collect();
        if hidden.is_empty() {
            return;
        }
        let menu = ui.menu_button("✚", |ui| {
            for setting in hidden {
                let button = ui.button(setting.key.replace('_', " ")).accessible_name(format!(
                    "Add {}.{}",
                    row.name(),
                    setting.key
                ));
                if button.on_hover_text(&setting.help).clicked() {
                    setting.switch_on(json);
                    self.revealed.insert(format!("{}{}/{}", self.root, row.pointer, setting.key));
                    ui.data_mut(|data| {
                        data.remove::<bool>(Id::unique(("is open", &self.root, &row.pointer)))
                    });
                }
            }
        });
        menu.response
            .accessible_name(format!("More of {}", row.name()))
            .on_hover_text("More settings");
    }
}

/// Moves on to where the labels of `parent`'s parts begin, and returns how wide those are.
pub fn indent(ui: &mut Ui, parent: Option<&Row>) -> f32 {
    let space = INDENT * parent.map_or(0, |parent| parent.depth + 1) as f32 + ARROW_WIDTH;
    ui.add_space(space);
    LABEL_WIDTH - space
}

fn label(ui: &mut Ui, row: &Row, arrow: Option<&str>, text: RichText) -> Response {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let (left, rect) =
        rect.split_left_right_at_x(rect.left() + INDENT * row.depth as f32 + ARROW_WIDTH);
    if let Some(arrow) = arrow {
        let font = egui::FontId::proportional(11.0);
        ui.painter().text(
            left.right_center(),
            egui::Align2::RIGHT_CENTER,
            arrow,
            font,
            ui.visuals().weak_text_color(),
        );
    }
    let within = egui::UiBuilder::new().max_rect(rect.shrink2(vec2(2.0, 0.0)));
    ui.new_child(within).add(Label::new(text).truncate().selectable(false));

    let response =
        ui.interact(left.union(rect), ui.scope_id().with("label"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Row {}", row.name()))
    });
    response.on_hover_ui(|ui| row.explain(ui))
}
