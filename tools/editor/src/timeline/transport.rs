//! The buttons and fields that play, pause and step.

use egui::{DragValue, Ui};
use motes::{Error, Scene};

use crate::player::Player;

/// Some effects are stepped from their start, so a typing slip mustn't ask for days.
pub const LATEST: f64 = 3600.0;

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

pub fn show(ui: &mut Ui, player: &mut Player, scene: &mut Scene) -> Result<(), Error> {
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

    Ok(())
}
