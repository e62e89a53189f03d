//! What an effect costs: how often it draws over each pixel, and each emitter's share of that.

use std::time::Duration;

use egui::{Grid, ProgressBar, Ui};
use motes::effect::{Blend, Color, Curve, Emitter, Mask, Material, ModelShape, ToneMap};
use motes::headless::Headless;
use motes::{Effect, Error, Options, Spawn};
use motes_preview::Camera;

use crate::fault::Fault;
use crate::style::FAULT;
use crate::task::Task;

/// One layer's light. Red is full after about ten layers, green after fifty and blue after two hundred.
const LAYER: Color = Color([0.1, 0.02, 0.005, 1.0]);
/// Pixels are counted in a picture of this height.
const HEIGHT: u32 = 180;

/// The effect with each of its pixels as a faint light, so that brightness shows how many lie on each other.
pub fn as_overdraw(mut effect: Effect) -> Effect {
    effect.emitters.iter_mut().for_each(|emitter| flatten(emitter, LAYER));
    let preview = &mut effect.preview;
    (preview.background, preview.bloom, preview.exposure, preview.tone_map) =
        (Color::BLACK, 0.0, 0.0, ToneMap::Off);
    preview.ground.iter_mut().for_each(|ground| (ground.color, ground.grid) = (Color::BLACK, 0.0));
    effect
}

fn flatten(emitter: &mut Emitter, color: Color) {
    let is_solid =
        emitter.mesh.is_some() || emitter.ribbon.as_ref().is_some_and(|it| it.tube.is_some());
    let material = |is_solid: bool, old: &Material| {
        let mask = if matches!(old.mask, Mask::Line | Mask::Pixel) || is_solid {
            old.mask
        } else {
            Mask::Square
        };
        Material::default().blend(Blend::Additive).mask(mask)
    };
    if let Some(trail) = &mut emitter.trail {
        let old = trail.material.take().unwrap_or_default();
        (trail.color, trail.material) =
            (Curve::default(), Some(material(trail.tube.is_some(), &old)));
    }
    if let Some(ModelShape::RingModel(ring)) =
        emitter.mesh.as_mut().and_then(|it| it.shape.as_mut())
    {
        ring.colors = [Color::WHITE; 3];
    }
    (emitter.material, emitter.color, emitter.alpha) =
        (material(is_solid, &emitter.material), color.into(), 1.0.into());
    (emitter.palette, emitter.light, emitter.inherit.color) = (None, None, false);
}

/// What is measured.
#[derive(Clone, PartialEq)]
pub struct Moment {
    pub effect: Effect,
    pub seed: u64,
    pub time: f64,
    pub camera: Camera,
    pub size: [u32; 2],
}

struct Cost {
    name: String,
    particles: usize,
    /// Its pixels, over those of the view.
    screens: f32,
}

/// They are measured by the CPU reference beside the frames, which leaves the window's GPU to its own work.
#[derive(Default)]
pub struct Costs {
    asked: Option<Moment>,
    running: Option<Task<Result<Vec<Cost>, Error>>>,
    found: Option<Result<Vec<Cost>, Fault>>,
}

impl Costs {
    pub fn show(&mut self, ui: &mut Ui, moment: Moment, is_paused: bool) {
        if let Some(result) = self.running.as_ref().and_then(|it| it.wait(Duration::ZERO)) {
            (self.running, self.found) = (None, Some(result.and_then(|costs| Ok(costs?))));
        }
        // A page has one thread, so there measuring stops the picture.
        if cfg!(target_family = "wasm") && !is_paused {
            return drop(ui.weak("Pause to measure what each emitter costs."));
        }
        if self.running.is_none() && self.asked.as_ref() != Some(&moment) {
            self.asked = Some(moment.clone());
            self.running = Some(Task::begin(async move || moment.measure().await));
        }
        match &self.found {
            Some(Ok(costs)) => table(ui, costs),
            Some(Err(cause)) => drop(ui.colored_label(FAULT, &cause.message)),
            None => {}
        }
        ui.weak(if self.running.is_some() {
            "Measuring…"
        } else {
            "A screen is as many pixels as the view has. S in the tree gives an emitter's time."
        });
    }
}

fn table(ui: &mut Ui, costs: &[Cost]) {
    let particles = costs.iter().map(|it| it.particles).sum::<usize>().max(1);
    let screens = costs.iter().map(|it| it.screens).sum::<f32>().max(1e-9);
    Grid::new("costs").striped(true).show(ui, |ui| {
        ["Emitter", "Particles", "Pixels"].into_iter().for_each(|title| drop(ui.strong(title)));
        ui.end_row();
        for cost in costs {
            ui.label(&cost.name);
            let shares = [
                (cost.particles as f32 / particles as f32, format!("{} alive", cost.particles)),
                (cost.screens / screens, format!("{:.2} screens", cost.screens)),
            ];
            for (share, text) in shares {
                ui.add(ProgressBar::new(share).desired_width(170.0).corner_radius(2).text(text));
            }
            ui.end_row();
        }
    });
}

impl Moment {
    async fn measure(mut self) -> Result<Vec<Cost>, Error> {
        const NOTHING: Color = Color([0.0; 4]);
        let width = ((HEIGHT * self.size[0]) as f32 / self.size[1] as f32).min(8.0 * HEIGHT as f32);
        let view = self.camera.view([width.ceil() as u32, HEIGHT]);
        let (mut headless, mut spawn) = (Headless::on_cpu(&Options::default())?, Spawn::default());
        self.effect.emitters.iter_mut().for_each(|emitter| flatten(emitter, NOTHING));
        let id = motes_preview::load(headless.scene(), &self.effect, &view)?;
        (spawn.seed, spawn.prewarm) = (Some(self.seed), self.time);
        headless.scene().spawn(id, spawn)?;
        let (particles, mut costs) = (headless.particles_async().await?, Vec::new());
        for (index, emitter) in self.effect.emitters.iter().enumerate().filter(|(_, it)| it.enabled)
        {
            let (name, mut lit) = (emitter.name_at(index), self.effect.clone());
            lit.emitters[index].color = Color::WHITE.into();
            headless.scene().replace(id, &lit)?;
            let picture = headless.render_async(&view, Color::BLACK).await?;
            let screens = picture.pixels().iter().map(|pixel| pixel[0]).sum::<f32>()
                / (width * HEIGHT as f32);
            costs.push(Cost {
                particles: particles.iter().filter(|it| *it.id.emitter == *name).count(),
                screens,
                name,
            });
        }
        Ok(costs)
    }
}
