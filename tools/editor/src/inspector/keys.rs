//! What the editors of curves and of ramps share: adding, picking, dragging and removing keys.

use egui::{
    ComboBox, Id, Key as KeyCode, Modifiers, Painter, Pos2, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, WidgetInfo, vec2,
};
use motes::effect::{Curve, Key, Tangent};
use serde_json::Value as Json;

use super::fields;
use crate::form::key::{self, MIXES, TANGENTS, word_of};
use crate::form::{Limits, rounded};

const REACH: f32 = 9.0;
/// The handles that a key starts with when it is made a Bézier key.
const EASE: [f64; 4] = [0.25, 0.1, 0.25, 1.0];
const HINT: &str = "Double-click adds a key, and dragging moves one.\nDelete removes it, and Space makes it smooth or linear.";

/// How keys of one kind are shown. `area` is where times and values are laid out.
pub trait Graph {
    type Value: Copy + PartialEq;
    /// Whether its keys can say how colours are mixed.
    const HAS_MIX: bool = false;

    fn height(&self) -> f32;
    fn read(json: &Json) -> Self::Value;
    fn write(value: Self::Value) -> Json;
    /// Comes before anything is placed.
    fn fit(&mut self, _ui: &Ui, _curve: &Curve<Self::Value>, _is_dragged: bool) {}
    fn place(&self, area: Rect, key: &Key<Self::Value>) -> Pos2;
    fn new_value(&self, area: Rect, pointer: Pos2, curve: &Curve<Self::Value>) -> Self::Value;
    fn dragged_value(&self, area: Rect, pointer: Pos2, old: Self::Value) -> Self::Value;
    fn paint(
        &self,
        painter: &Painter,
        area: Rect,
        curve: &Curve<Self::Value>,
        picked: Option<usize>,
    );
    fn field(&self, ui: &mut Ui, name: &str, value: &mut Self::Value);
    /// Lets the ways to and from the picked key be bent by hand.
    fn handles(&self, _ui: &Ui, _area: Rect, _curve: &mut Curve<Self::Value>, _picked: usize) {}
}

pub fn x_of(area: Rect, time: f64) -> f32 {
    area.left() + area.width() * time as f32
}

pub fn time_at(area: Rect, pointer: Pos2) -> f64 {
    rounded(f64::from((pointer.x - area.left()) / area.width())).clamp(0.0, 1.0)
}

/// The graph that has the picked key, and the key's index. There is one in the whole inspector, so
/// that it is plain what Delete removes.
#[derive(Clone, Copy)]
struct Pick(Id, usize);

pub fn drop_pick(ui: &Ui) {
    ui.data_mut(|data| data.remove::<Pick>(Id::NULL));
}

pub fn edit<G: Graph>(ui: &mut Ui, name: &str, json: &mut Json, mut graph: G) -> Response {
    let before = read::<G>(json);
    let mut curve = before.clone();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), graph.height()), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    let own = ui.data(|data| data.get_temp::<Pick>(Id::NULL)).filter(|it| it.0 == response.id);
    let mut picked = own.map(|it| it.1).filter(|&it| it < curve.keys.len());

    let area = rect.shrink(REACH);
    graph.fit(ui, &curve, ui.input(|input| input.pointer.any_down()));
    follow_pointer(&response, &graph, area, &mut curve, &mut picked);
    follow_keyboard(ui, response.has_focus(), &mut curve, &mut picked);
    let edge = if response.has_focus() { ui.visuals().selection.stroke } else { Stroke::NONE };
    ui.painter().rect(rect, 3.0, ui.visuals().extreme_bg_color, edge, StrokeKind::Inside);
    graph.paint(&ui.painter_at(rect), area, &curve, picked);

    if let Some(index) = picked {
        graph.handles(ui, area, &mut curve, index);
        ui.horizontal_wrapped(|ui| {
            key_fields(ui, name, &graph, &mut curve, index);
            way_fields::<G>(ui, name, &mut curve.keys[index]);
        });
    }

    if let Some(index) = picked {
        ui.data_mut(|data| data.insert_temp(Id::NULL, Pick(response.id, index)));
    } else if own.is_some() || response.is_pointer_button_down_on() {
        drop_pick(ui);
    }
    if curve != before {
        *json = write::<G>(&curve);
    }
    if picked.is_some() { response } else { response.on_hover_text(HINT) }
}

fn follow_pointer<G: Graph>(
    response: &Response,
    graph: &G,
    area: Rect,
    curve: &mut Curve<G::Value>,
    picked: &mut Option<usize>,
) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let (is_new_press, origin) =
        response.ctx.input(|it| (it.pointer.primary_pressed(), it.pointer.press_origin()));
    if is_new_press {
        let distance = |index: usize| {
            graph.place(area, &curve.keys[index]).distance(origin.unwrap_or(pointer))
        };
        let near = (0..curve.keys.len()).filter(|&index| distance(index) <= REACH);
        *picked = near.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    }
    if is_new_press || response.clicked() {
        response.request_focus();
    }
    let time = time_at(area, pointer);
    match *picked {
        // Two quick double-clicks are one triple-click to egui.
        None if response.double_clicked() || response.triple_clicked() => {
            let index = curve.keys.partition_point(|key| key.time <= time);
            curve.keys.insert(index, (time, graph.new_value(area, pointer, curve)).into());
            *picked = Some(index);
        }
        Some(index) if response.dragged() => {
            let room = room_of(curve, index);
            let key = &mut curve.keys[index];
            (key.time, key.value) =
                (time.clamp(room.min, room.max), graph.dragged_value(area, pointer, key.value));
        }
        _ => {}
    }
}

/// A key can be deleted for as long as it shows as picked, wherever the focus has gone since.
fn follow_keyboard<T>(ui: &Ui, has_focus: bool, curve: &mut Curve<T>, picked: &mut Option<usize>) {
    let is_busy = ui.text_edit_focused() || ui.memory(|it| it.top_modal_layer().is_some());
    let Some(index) = picked.filter(|_| !is_busy) else { return };
    let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if has_focus && is_pressed(KeyCode::Space) {
        let Key { tangent, handles, .. } = &mut curve.keys[index];
        *handles = None;
        *tangent = if *tangent == Tangent::Linear { Tangent::Smooth } else { Tangent::Linear };
    }
    if is_pressed(KeyCode::Delete) || is_pressed(KeyCode::Backspace) {
        curve.keys.remove(index);
        *picked = None;
    }
}

fn key_fields<G: Graph>(
    ui: &mut Ui,
    name: &str,
    graph: &G,
    curve: &mut Curve<G::Value>,
    index: usize,
) {
    let room = room_of(curve, index);
    let key = &mut curve.keys[index];
    ui.weak("at");
    fields::drag(ui, &format!("Time in {name}"), &mut key.time, &room, 0.002, "");
    graph.field(ui, &format!("Key of {name}"), &mut key.value);
}

/// How the curve goes on from a key.
fn way_fields<G: Graph>(ui: &mut Ui, name: &str, key: &mut Key<G::Value>) {
    let mut way = (key.tangent, key.handles);
    let word = key.handles.map_or(word_of(&TANGENTS, key.tangent), |_| "bézier");
    let shown = ComboBox::from_id_salt("tangent").selected_text(word).show_ui(ui, |ui| {
        for (tangent, word) in TANGENTS {
            ui.selectable_value(&mut way, (tangent, None), word);
        }
        ui.selectable_value(&mut way, (Tangent::Linear, key.handles.or(Some(EASE))), "bézier");
    });
    shown.response.accessible_name(format!("Tangent in {name}")).on_hover_text(HINT);
    (key.tangent, key.handles) = way;
    if G::HAS_MIX {
        let word = key.mix.map_or("mix as before", |mix| word_of(&MIXES, mix));
        let shown = ComboBox::from_id_salt("mix").selected_text(word).show_ui(ui, |ui| {
            ui.selectable_value(&mut key.mix, None, "mix as before");
            MIXES.map(|(mix, word)| ui.selectable_value(&mut key.mix, Some(mix), word))
        });
        shown.response.accessible_name(format!("Mix in {name}"));
    }
    let Some(handles) = &mut key.handles else { return };
    let within = Limits { min: 0.0, max: 1.0, is_whole: false };
    for (index, number) in handles.iter_mut().enumerate() {
        fields::drag(ui, &format!("Handle {index} in {name}"), number, &within, 0.005, "");
    }
}

/// A key can't pass its neighbours.
fn room_of<T>(curve: &Curve<T>, index: usize) -> Limits {
    let min = index.checked_sub(1).map_or(0.0, |before| curve.keys[before].time);
    Limits {
        min,
        max: curve.keys.get(index + 1).map_or(1.0, |after| after.time).max(min),
        is_whole: false,
    }
}

pub fn read<G: Graph>(json: &Json) -> Curve<G::Value> {
    let keys = json.as_array().into_iter().flatten();
    keys.filter_map(|json| key::read(json, |value| Some(G::read(value)))).collect()
}

fn write<G: Graph>(curve: &Curve<G::Value>) -> Json {
    curve.keys.iter().map(|it| key::write(it, G::write(it.value))).collect()
}
