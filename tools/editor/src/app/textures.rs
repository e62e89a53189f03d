//! Picking a texture by its picture, from those that are built in and those in the effect's folder.

use std::collections::BTreeSet;

use egui::{Button, Image, Label, RichText, ScrollArea, TextureHandle, Ui, vec2};
use motes::Effect;
use motes::effect::Assets;
use serde_json::{Value as Json, json};

use crate::document::Folder;
use crate::inspector::thumbnail;

const BUILT_IN: &str = "preset:/";
const SIDE: f32 = 76.0;
const COLUMNS: usize = 7;

pub struct Textures {
    assets: Assets,
    /// Each with its picture, once that has been tried.
    own: Vec<(String, Option<Option<TextureHandle>>)>,
    built_in: Vec<(String, Option<Option<TextureHandle>>)>,
}

impl Textures {
    pub fn new(folder: &Folder, extensions: &[String]) -> Self {
        let (assets, own) = (folder.assets(), folder.list(extensions));
        let files = Effect::preset_names().filter_map(Effect::preset_files).flatten();
        let built_in: BTreeSet<_> = files
            .filter(|it| it.0.ends_with(".png"))
            .map(|it| format!("{BUILT_IN}{}", it.0))
            .collect();
        let [own, built_in] =
            [own, built_in].map(|names| names.into_iter().map(|name| (name, None)).collect());
        Self { assets, own, built_in }
    }

    /// Returns the name of the one that is clicked.
    pub fn show(&mut self, ui: &mut Ui) -> Option<String> {
        let (mut chosen, mut has_read) = (None, false);
        let columns =
            (((ui.content_rect().width() - 30.0) / (SIDE + 14.0)) as usize).clamp(1, COLUMNS);
        ui.set_width(columns as f32 * (SIDE + 14.0));
        ScrollArea::vertical()
            .max_height(ui.content_rect().height() - 170.0)
            .min_scrolled_height(420.0)
            .show(ui, |ui| {
                for (title, entries) in
                    [("Built in", &mut self.built_in), ("Beside the effect", &mut self.own)]
                {
                    if !entries.is_empty() {
                        ui.strong(title);
                    }
                    for line in entries.chunks_mut(columns) {
                        ui.horizontal_top(|ui| {
                            for (name, picture) in line {
                                // One is read in each frame, and only when it is in sight, so that the dialog opens at once.
                                if picture.is_none()
                                    && ui.is_rect_visible(ui.max_rect())
                                    && !std::mem::replace(&mut has_read, true)
                                {
                                    let image = self.assets.image(name).ok();
                                    *picture = Some(image.map(|it| {
                                        ui.load_texture(
                                            &*name,
                                            thumbnail::shrunk(&it),
                                            Default::default(),
                                        )
                                    }));
                                    ui.request_repaint();
                                }
                                if tile(ui, name, picture.as_ref().and_then(Option::as_ref)) {
                                    chosen = Some(name.clone());
                                }
                            }
                        });
                    }
                }
            });
        chosen
    }
}

fn tile(ui: &mut Ui, name: &str, picture: Option<&TextureHandle>) -> bool {
    let tile = ui.vertical(|ui| {
        ui.set_width(SIDE + 8.0);
        let button = picture.map_or(Button::new("…"), |it| {
            Button::image(Image::new(it).fit_to_exact_size(vec2(SIDE, SIDE)))
        });
        let button = ui
            .add(button.min_size(vec2(SIDE + 8.0, SIDE + 4.0)))
            .accessible_name(format!("Take {name}"));
        ui.add(
            Label::new(
                RichText::new(name.trim_start_matches(BUILT_IN).trim_end_matches(".png")).small(),
            )
            .truncate(),
        );
        button.on_hover_text(name).clicked()
    });
    tile.inner
}

/// How the presets cut a built-in texture into tiles. It is `None` for any other texture.
pub fn flipbook_of(texture: &str) -> Option<Json> {
    let name = texture.strip_prefix(BUILT_IN)?;
    let emitters = Effect::preset_names().filter_map(Effect::preset).flat_map(|it| it.emitters);
    let user = emitters
        .map(|it| it.material)
        .find(|it| it.texture == name && it.flipbook != Default::default());
    Some(user.map(|it| it.flipbook).map_or(
        json!({}),
        |it| json!({ "columns": it.columns, "rows": it.rows, "variants": it.variants }),
    ))
}
