//! What the preview settings tell the simulation.

use motes::effect::Preview;
use motes::{Effect, EffectId, Error, Scene, View};

use crate::ground::Floor;

/// Loads an effect, and gives the scene its wind and its camera.
pub fn load(scene: &mut Scene, effect: &Effect, view: &View) -> Result<EffectId, Error> {
    set_up(scene, &effect.preview)?;
    set_camera(scene, view, &effect.preview)?;
    scene.load(effect)
}

/// Gives the scene its wind.
pub fn set_up(scene: &mut Scene, preview: &Preview) -> Result<(), Error> {
    scene.set_wind(preview.wind.map(|x| x as f32))
}

/// [`Scene::set_camera`] with the ground's depth, for an effect that
/// [reads the camera](motes::Effect::reads_camera).
pub fn set_camera(scene: &mut Scene, view: &View, preview: &Preview) -> Result<(), Error> {
    if preview.ground.is_none() {
        return scene.set_camera(view);
    }
    // A plane needs few pixels, and this way collisions don't depend on how many the picture has.
    let mut coarse = view.clone();
    coarse.size = [256; 2];
    scene.set_camera_with_depth(&coarse, &Floor::new(&coarse, preview).depths())
}
