//! The buttons that play, pause and step, and the track that is scrubbed.

use egui::{Align2, DragValue, FontId, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motes::{Error, Scene};

use crate::player::{Player, STEPS_A_SECOND};
use crate::style::CHANGED;

/// Some effects are stepped from their start, so a typing slip mustn't ask for days.
const LATEST: f64 = 3600.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Transport {
    Restart,
    Back,
    Toggle,
    Forward,
}

pub fn apply(transport: Transport, player: &mut Player, scene: &mut Scene) -> Result<(), Error> {
    match transport {
        Transport::Restart => player.seek(scene, 0.0),
        Transport::Back => player.step(scene, -1.0),
        Transport::Toggle => player.pause(scene, !player.is_paused()),
        Transport::Forward => player.step(scene, 1.0),
    }
}

/// `length` is that of a one-shot.
pub fn show(
    ui: &mut Ui,
    player: &mut Player,
    scene: &mut Scene,
    length: Option<f64>,
) -> Result<(), Error> {
    let toggle = if player.is_paused() { ("▶", "Play") } else { ("⏸", "Pause") };
    let buttons = [
        (Transport::Restart, ("⏮", "Restart"), "R"),
        (Transport::Back, ("⏴", "Step back"), "Left"),
        (Transport::Toggle, toggle, "Space"),
        (Transport::Forward, ("⏵", "Step"), "Right"),
    ];
    for (transport, (icon, name), key) in buttons {
        let button = ui.add_sized([32.0, 22.0], egui::Button::new(icon)).accessible_name(name);
        if button.on_hover_text(format!("{name} ({key})")).clicked() {
            apply(transport, player, scene)?;
        }
    }

    let mut time = player.time();
    let field = DragValue::new(&mut time)
        .range(0.0..=LATEST)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let field = ui
        .add_sized([76.0, 22.0], field.speed(0.01).fixed_decimals(3).suffix(" s"))
        .accessible_name("Time");
    if field.clicked() || field.drag_started() {
        player.pause(scene, true)?;
    }
    if field.changed() {
        player.seek(scene, time)?;
    }
    let speed = DragValue::new(&mut player.speed)
        .range(0.01..=10.0)
        .speed(0.01)
        .max_decimals(2)
        .suffix(" ×");
    ui.add(speed).accessible_name("Speed").on_hover_text("How fast it plays here");
    let mut seed = player.seed();
    if ui.add(DragValue::new(&mut seed).speed(0.1).prefix("seed ")).changed() {
        player.reseed(scene, seed)?;
    }

    match track(ui, player.time(), length) {
        Some(time) if time != player.time() || !player.is_paused() => {
            player.seek(scene, time)?;
            player.pause(scene, true)
        }
        _ => Ok(()),
    }
}

/// Returns the time that is pointed at, in whole steps.
fn track(ui: &mut Ui, time: f64, length: Option<f64>) -> Option<f64> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Timeline"));
    let inner = rect.shrink2(vec2(8.0, 0.0));

    // An endless effect's track doubles as it fills, but not under the pointer.
    let held = ui
        .data(|data| data.get_temp(response.id))
        .filter(|_| response.contains_pointer() || response.dragged());
    let doubled = 10.0 * (time / 10.0).max(1.0).log2().ceil().exp2();
    let span = held
        .filter(|&span| time <= span)
        .unwrap_or(length.map_or(doubled, |it| it.max(time).max(0.1)));
    ui.data_mut(|data| data.insert_temp(response.id, span));

    let (painter, faint) = (ui.painter_at(rect), ui.visuals().weak_text_color());
    let x_of = |time: f64| inner.left() + inner.width() * (time / span) as f32;
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    let least = span * 50.0 / f64::from(inner.width().max(50.0));
    let spacings = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10f64.powf(least.log10().floor()));
    let spacing = spacings.into_iter().find(|&it| it >= least).unwrap_or(span);
    for mark in (0..=(span / spacing) as u32).map(|count| f64::from(count) * spacing) {
        painter.vline(x_of(mark), rect.center().y..=rect.bottom(), (1.0, faint));
        let place = pos2(x_of(mark) + 3.0, rect.bottom() - 1.0);
        painter.text(place, Align2::LEFT_BOTTOM, mark as f32, FontId::proportional(10.0), faint);
    }
    painter.vline(x_of(time), rect.y_range(), (2.0, CHANGED));

    let share = f64::from((response.interact_pointer_pos()?.x - inner.left()) / inner.width());
    Some((share.clamp(0.0, 1.0) * span * STEPS_A_SECOND).round() / STEPS_A_SECOND)
}
