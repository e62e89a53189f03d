//! What a new emitter can start as.

use std::sync::LazyLock;

use motes::Effect;
use motes::effect::Emitter;
use serde_json::{Value as Json, json};

static TEMPLATES: LazyLock<Effect> = LazyLock::new(|| {
    Effect::from_json(include_str!("../assets/templates.json")).expect("the templates are sound")
});

/// A button for each. Returns the settings of the one that is clicked.
pub fn buttons(ui: &mut egui::Ui) -> Option<Json> {
    let is_clicked = |template: &&Emitter| {
        ui.button(&template.name)
            .accessible_name(format!("New {}", template.name))
            .on_hover_text(&template.comment)
            .clicked()
    };
    let template = TEMPLATES.emitters.iter().filter(is_clicked).last()?;
    Some(json!(Effect::default().emitter(template.clone().comment("")))["emitters"][0].take())
}
