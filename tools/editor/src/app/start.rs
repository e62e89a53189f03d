//! The page that the editor opens on without a file: templates, recent files, and the presets as pictures.

use std::path::{Path, PathBuf};

use egui::{
    Button, CentralPanel, ColorImage, Context, Image, Panel, Rect, ScrollArea, TextureHandle, Ui,
    pos2, vec2,
};
use motes::Effect;
use motes::effect::Assets;

use super::App;
use super::dialogs::Departure;
use super::panels::is_narrow;
use crate::templates;

const MOST_RECENT: usize = 10;

/// The files that were last opened or saved, the latest first.
pub struct Recent(pub Option<PathBuf>);

impl Recent {
    fn files(&self) -> Vec<PathBuf> {
        let saved = self.0.iter().filter_map(|list| {
            serde_json::from_slice::<Vec<PathBuf>>(&std::fs::read(list).ok()?).ok()
        });
        saved.flatten().filter(|file| file.is_file()).collect()
    }

    /// The list is read anew, since other windows write it too. It is only a convenience, so failing is no fault.
    pub fn note(&self, file: &Path) {
        let files =
            [file.to_owned()].into_iter().chain(self.files().into_iter().filter(|it| it != file));
        if let Some((list, text)) =
            self.0.as_ref().zip(serde_json::to_vec(&Vec::from_iter(files.take(MOST_RECENT))).ok())
        {
            _ = list.parent().map(std::fs::create_dir_all);
            _ = crate::disk::write_whole(list, &text);
        }
    }

    pub fn buttons(&self, ui: &mut Ui) -> Option<Departure> {
        let is_clicked = |file: &PathBuf| {
            let button = ui.add(
                Button::new(file.file_name().unwrap_or_default().to_string_lossy()).truncate(),
            );
            button.on_hover_text(file.display().to_string()).clicked()
        };
        self.files().into_iter().filter(is_clicked).last().map(Departure::Open)
    }
}

#[derive(Default)]
pub struct StartPage {
    /// The presets' pictures on one sheet, and their comments.
    presets: Option<(TextureHandle, Vec<String>)>,
}

fn load_presets(context: &Context) -> (TextureHandle, Vec<String>) {
    let mut assets = Assets::default();
    assets.insert("presets.jpg", &include_bytes!("../../assets/presets.jpg")[..]);
    let image = assets.image("presets.jpg").expect("it is a JPEG file");
    let image = ColorImage::from_rgba_unmultiplied(
        image.size().map(|side| side as usize),
        image.to_srgb8().as_flattened(),
    );
    let comments = Effect::preset_names().filter_map(Effect::preset).map(|it| it.comment).collect();
    (context.load_texture("presets", image, Default::default()), comments)
}

impl App {
    pub(super) fn start_page(&mut self, ui: &mut Ui) {
        let Some(page) = &mut self.start_page else { return };
        let (pictures, comments) = page.presets.get_or_insert_with(|| load_presets(ui));
        let mut chosen = None;
        let panel = if is_narrow(ui) {
            Panel::top("start above")
        } else {
            Panel::left("start").exact_size(210.0)
        };
        panel.resizable(false).show(ui, |ui| {
            ui.add_space(8.0);
            ui.heading("New effect");
            ui.horizontal_wrapped(|ui| chosen = templates::buttons(ui).map(Departure::Template));
            ui.add_space(16.0);
            ui.heading("Open");
            chosen = ui
                .button("A file…")
                .clicked()
                .then_some(Departure::Browse)
                .or(self.recent.buttons(ui))
                .or(chosen.take());
        });
        CentralPanel::default().show(ui, |ui| {
            ui.heading("Start from a preset");
            let presets: Vec<_> = Effect::preset_names().zip(&*comments).enumerate().collect();
            let columns = (ui.available_width() / 170.0).max(1.0).floor();
            let width = (ui.available_width() - 12.0) / columns - ui.spacing().item_spacing.x;
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                for line in presets.chunks(columns as usize) {
                    ui.horizontal_top(|ui| {
                        for &(index, (name, comment)) in line {
                            let picture = Image::new(&*pictures)
                                .uv(tile(index))
                                .maintain_aspect_ratio(false)
                                .fit_to_exact_size(vec2(width, width / 1.5))
                                .alt_text(name);
                            ui.vertical(|ui| {
                                if ui
                                    .add(picture.corner_radius(4).sense(egui::Sense::click()))
                                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                                    .accessible_name(format!("Start from {name}"))
                                    .on_hover_text(comment)
                                    .clicked()
                                {
                                    chosen = Some(Departure::Preset(name));
                                }
                                ui.label(name);
                            });
                        }
                    });
                }
            });
        });
        chosen.into_iter().for_each(|departure| self.ask_to(departure));
    }
}

/// `tools/pictures` lays them out seven to a row, in the order of the presets.
fn tile(index: usize) -> Rect {
    const COLUMNS: usize = 7;
    let size =
        vec2(1.0 / COLUMNS as f32, 1.0 / Effect::preset_names().count().div_ceil(COLUMNS) as f32);
    Rect::from_min_size(
        pos2((index % COLUMNS) as f32 * size.x, (index / COLUMNS) as f32 * size.y),
        size,
    )
    .shrink2(size * 0.005)
}
