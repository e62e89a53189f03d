//! A model of the user's to judge the effect against. It is no part of the effect, and is shown as one particle that never ages.

use std::path::PathBuf;

use egui::{DragValue, Grid, Ui};
use glam::{Mat4, Quat, Vec3};
use motes::effect::{Assets, Color, Emission, Emitter, Lit, Material, Model};
use motes::{Effect, EffectId, Error, InstanceId, Scene, Spawn};

pub struct Scenery {
    pub file: PathBuf,
    effect: EffectId,
    instance: Option<InstanceId>,
    position: [f32; 3],
    degrees: f32,
    scale: f32,
}

impl Scenery {
    pub fn load(scene: &mut Scene, file: PathBuf, assets: Assets) -> Result<Self, Error> {
        let material = Material::default().lit(Lit::default()).casts_shadows(true);
        let emitter = Emitter::default()
            .emission(Emission::default().count(1))
            .size(1.0)
            .color(Color([0.35, 0.35, 0.35, 1.0]));
        let emitter = emitter
            .mesh(Model::default().file(file.to_string_lossy()).two_sided(true))
            .material(material);
        let mut effect = Effect::default().emitter(emitter);
        effect.assets = assets;
        let effect = scene.load(&effect)?;
        let mut scenery =
            Self { file, effect, instance: None, position: [0.0; 3], degrees: 0.0, scale: 1.0 };
        scenery.place(scene).map(|()| scenery)
    }

    pub fn unload(self, scene: &mut Scene) -> Result<(), Error> {
        scene.unload(self.effect)
    }

    fn place(&mut self, scene: &mut Scene) -> Result<(), Error> {
        self.instance.take().map_or(Ok(()), |old| scene.remove(old))?;
        let turn = Quat::from_rotation_y(self.degrees.to_radians());
        let mut spawn = Spawn::from(
            Mat4::from_scale_rotation_translation(
                Vec3::splat(self.scale),
                turn,
                self.position.into(),
            )
            .to_cols_array(),
        );
        (spawn.prewarm, spawn.controls.paused) = (0.1, true);
        self.instance = Some(scene.spawn(self.effect, spawn)?);
        Ok(())
    }

    /// Returns whether it was moved.
    pub fn fields(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<bool, Error> {
        let before = (self.position, self.degrees, self.scale);
        Grid::new("scenery").show(ui, |ui| {
            ui.label("position");
            ui.horizontal(|ui| {
                for (axis, place) in self.position.iter_mut().enumerate() {
                    ui.add(DragValue::new(place).range(-1e4..=1e4).speed(0.02))
                        .accessible_name(format!("Scenery position.{axis}"));
                }
            });
            ui.end_row();
            ui.label("turn");
            ui.add(DragValue::new(&mut self.degrees).range(-360.0..=360.0).suffix("°"))
                .accessible_name("Scenery turn");
            ui.end_row();
            ui.label("scale");
            ui.add(DragValue::new(&mut self.scale).range(1e-3..=1e3).speed(0.01))
                .accessible_name("Scenery scale");
        });
        let is_moved = before != (self.position, self.degrees, self.scale);
        if is_moved {
            self.place(scene)?;
        }
        Ok(is_moved)
    }
}
