//! Exporting a picture, a GIF or a sheet. `motes render` does the work, so the result is the same as its own.
//! A browser can't run it, and draws a picture in the same way.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use egui::{DragValue, Grid, Ui};
use motes::effect::Color;
use motes::headless::{Device, Headless};
use motes::{Options, Spawn};
use serde_json::json;

use super::App;
use super::browser::Event;
use crate::fault::Fault;
use crate::task::Task;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Picture,
    Gif,
    Sheet,
}

#[derive(Clone)]
pub struct Export {
    format: Format,
    size: [u32; 2],
    start: f64,
    duration: f64,
    crossfade: f64,
    frame_rate: f64,
    grid: [u32; 2],
    is_transparent: bool,
}

/// It ends with a notice, and in a browser with the file for the page to hand over.
pub type Job = Task<Result<(String, Option<Event>), Fault>>;

impl Export {
    pub fn extension(&self) -> &'static str {
        if self.format == Format::Gif { "gif" } else { "png" }
    }

    pub fn fields(&mut self, ui: &mut Ui) {
        let is_sheet = self.format == Format::Sheet;
        Grid::new("export").show(ui, |ui| {
            let mut row = |name: &str, fields: Vec<DragValue>| {
                ui.label(name);
                ui.horizontal(|ui| {
                    fields.into_iter().enumerate().for_each(|(index, it)| {
                        drop(ui.add(it).accessible_name(format!("{name}.{index}")))
                    });
                });
                ui.end_row();
            };
            let seconds =
                |time, least| DragValue::new(time).range(least..=3600.0).speed(0.01).suffix(" s");
            row(
                if is_sheet { "Tile size" } else { "Size" },
                self.size.iter_mut().map(|it| DragValue::new(it).range(1..=8192)).collect(),
            );
            row("Start", vec![seconds(&mut self.start, 0.0)]);
            if self.format != Format::Picture {
                row("Duration", vec![seconds(&mut self.duration, 0.01)]);
                row("Crossfade", vec![seconds(&mut self.crossfade, 0.0)]);
            }
            match self.format {
                Format::Picture => drop(ui.checkbox(&mut self.is_transparent, "Transparent")),
                Format::Gif => row(
                    "Frames a second",
                    vec![DragValue::new(&mut self.frame_rate).range(1.0..=50.0)],
                ),
                Format::Sheet => row(
                    "Columns and rows",
                    self.grid.iter_mut().map(|it| DragValue::new(it).range(1..=256)).collect(),
                ),
            }
        });
    }

    fn flags(&self) -> String {
        let Self {
            size: [width, height],
            grid: [columns, rows],
            start,
            duration,
            crossfade,
            frame_rate,
            ..
        } = self;
        let span = format!("--duration {duration} --crossfade {crossfade}");
        let own = match self.format {
            Format::Picture if self.is_transparent => "--background #00000000 --ground off".into(),
            Format::Picture => String::new(),
            Format::Gif => format!("{span} --frame-rate {frame_rate}"),
            Format::Sheet => format!("{span} --sheet {columns}x{rows}"),
        };
        format!("--size {width}x{height} --time {start:.7} {own}")
    }
}

impl App {
    /// Of what the window shows: its moment for a picture, and otherwise the loop or the whole.
    pub(super) fn propose_export(&self, format: Format) -> Export {
        let (now, [width, height]) = (self.player.time(), self.viewport.size());
        let steady = motes_preview::time_of_full_flow(self.effect());
        let [start, end] = self
            .player
            .range
            .or(self.showing.length.map(|it| [0.0, it]))
            .unwrap_or([steady, steady + 2.0]);
        let (start, size) = match format {
            Format::Picture => (now, [width, height]),
            Format::Gif => (start, [(360 * width / height).max(1), 360]),
            Format::Sheet => (start, [256; 2]),
        };
        let crossfade =
            if self.player.range.is_none() && self.showing.length.is_none() { 0.5 } else { 0.0 };
        Export {
            format,
            size,
            start,
            duration: (end - start).max(0.01),
            crossfade,
            frame_rate: 25.0,
            grid: [8; 2],
            is_transparent: false,
        }
    }

    /// The flags that give this camera, seed and quality, and the sliders' values.
    fn render_flags(&self) -> String {
        let camera = self.viewport.camera();
        let [eye, target] = [camera.eye, camera.target].map(|[x, y, z]| format!("{x},{y},{z}"));
        let projection = match (camera.is_orthographic, self.effect().preview.orthographic) {
            (true, _) => " --orthographic",
            (false, true) => " --orthographic=false",
            _ => "",
        };
        let set = self.effect().parameters.iter().filter_map(|(name, parameter)| {
            let numbers = match Some(self.player.parameter(name, parameter))
                .filter(|it| *it != parameter.default_value())?
            {
                motes::effect::Datum::Number(number) => json!([number]),
                motes::effect::Datum::Vector(vector) => json!(vector),
                motes::effect::Datum::Color(color) => json!(color.0),
                _ => return None,
            };
            Some(format!(" --set {name}={}", numbers.to_string().trim_matches(['[', ']'])))
        });
        format!(
            "--eye {eye} --target {target}{projection} --seed {} --quality {}{}",
            self.player.seed(),
            self.quality,
            String::from_iter(set)
        )
    }

    pub(super) fn render_command(&self) -> String {
        let (file, export) = (
            self.document.path().unwrap_or("".as_ref()).display(),
            self.propose_export(Format::Picture),
        );
        format!("motes render \"{file}\" -o out.png {}{}", export.flags(), self.render_flags())
    }

    /// Unsaved edits count, so the effect is given as a copy.
    pub(super) fn begin_export(&mut self, export: &Export, output: &Path) -> Result<(), Fault> {
        let folder = tempfile::tempdir().map_err(Fault::new)?;
        let copy = folder.path().join("effect.json");
        std::fs::write(&copy, self.document.text_in(folder.path())?).map_err(Fault::new)?;
        let (mut command, name) = (Command::new(&self.program), output.display().to_string());
        command
            .arg("render")
            .arg(copy)
            .arg("-o")
            .arg(output)
            .args(format!("{} {}", export.flags(), self.render_flags()).split_whitespace());
        self.export = Some(Task::begin(async move || {
            let output = command.output().map_err(Fault::new)?;
            let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            drop(folder);
            if output.status.success() {
                Ok((format!("Exported {name}\n{said}").trim().into(), None))
            } else {
                Err(Fault::new(said))
            }
        }));
        Ok(())
    }

    pub(super) fn begin_picture(
        &mut self,
        export: &Export,
        device: Option<Device>,
    ) -> Result<(), Fault> {
        let sifted = self.document.state().sift(|whole| Ok(whole.at_quality(self.quality)?));
        let mut effect =
            sifted.faults.into_iter().next().map_or(Ok(sifted.result.unwrap_or_default()), Err)?;
        if export.is_transparent {
            (effect.preview.background, effect.preview.ground) = (Color([0.0; 4]), None);
        }
        let values: Vec<_> = effect
            .parameters
            .iter()
            .map(|(name, it)| (name.clone(), self.player.parameter(name, it)))
            .collect();
        let (view, time, mut spawn) =
            (self.viewport.camera().view(export.size), export.start, Spawn::default());
        spawn.seed = Some(self.player.seed());
        let name = format!("{}.png", self.document.name());
        self.export = Some(Task::begin(async move || {
            let options = &Options::default();
            let mut headless = device
                .map_or_else(|| Headless::on_cpu(options), |it| Headless::on_gpu(&it, options))?;
            let scene = headless.scene();
            let id = motes_preview::load(scene, &effect, &view)?;
            let instance = scene.spawn(id, spawn)?;
            values
                .iter()
                .try_for_each(|(name, value)| scene.set_parameter(instance, &name[..], *value))?;
            headless.play_async(time, 60.0, |_| {}).await?;
            let png = motes_preview::picture_async(&mut headless, &view, &effect).await?.to_png();
            Ok((format!("Exported {name}"), Some(Event::Picture { name, png })))
        }));
        Ok(())
    }

    pub(super) fn follow_export(&mut self) {
        let Some(result) = self.export.as_ref().and_then(|job| job.wait(Duration::ZERO)) else {
            return;
        };
        self.export = None;
        self.notice = Some(match result.flatten() {
            Ok((notice, file)) => {
                file.into_iter().for_each(|file| self.tell_page(file));
                Ok(notice)
            }
            Err(cause) => Err(Fault::new(format!("Not exported. {cause}"))),
        });
    }
}
