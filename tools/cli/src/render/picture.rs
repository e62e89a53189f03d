//! One picture of an effect.

use motes::effect::{Blend, Emitter, Material};
use motes::headless::Headless;
use motes::{Effect, Error, Image, View};
use motes_preview::{render, render_cutout};

pub fn picture(headless: &mut Headless, view: &View, effect: &Effect) -> Result<Image, Error> {
    let is_cutout = effect.preview.background.0[3] == 0.0 && needs_background(effect);
    let draw = if is_cutout { render_cutout } else { render };
    draw(headless, view, &effect.preview)
}

fn needs_background(effect: &Effect) -> bool {
    let needs = |it: &Material| {
        matches!(it.blend, Blend::Multiply | Blend::Subtract) || it.refraction.is_some()
    };
    let of_trail = |it: &Emitter| it.trail.iter().flat_map(|trail| &trail.material).any(needs);
    effect.emitters.iter().any(|it| it.enabled && (needs(&it.material) || of_trail(it)))
}
