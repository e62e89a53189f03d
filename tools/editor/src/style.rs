//! Colours and manners that all panels share.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, Context, FontData, FontFamily, FontTweak, SurrenderFocusOn, Theme, vec2};

pub const CHANGED: Color32 = Color32::from_rgb(255, 190, 90);
pub const FAULT: Color32 = Color32::from_rgb(255, 105, 97);

/// Tells curves and lanes apart.
pub fn series(index: usize) -> Color32 {
    const COLORS: [[u8; 3]; 6] = [
        [255, 190, 90],
        [100, 190, 255],
        [130, 220, 130],
        [240, 130, 190],
        [190, 160, 255],
        [110, 220, 210],
    ];
    let [r, g, b] = COLORS[index % COLORS.len()];
    Color32::from_rgb(r, g, b)
}

pub fn apply(context: &Context) {
    let icons = FontData::from_static(epaint_default_fonts::EMOJI_ICON)
        .tweak(FontTweak { scale: 0.9, ..Default::default() });
    let family =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
    context.add_font(FontInsert::new("icons", icons, vec![family]));
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = vec2(5.0, 3.0);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(175);
        style.interaction.selectable_labels = false;
    });
    // What was typed then reaches the emitter that it was typed for, before a click picks another.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
        // Our own shortcut first finishes what is being typed.
        options.quit_shortcuts.clear();
    });
}
