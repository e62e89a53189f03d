//! The stage's picture without a window.

use motes::effect::{Color, Preview};
use motes::headless::Headless;
use motes::{Backdrop, Error, Image, ParticleLight, View};

use crate::develop::Film;
use crate::ground::{self, Floor, MOST_LIGHTS, SHADOW_SIDE};

/// What a [`Stage`](crate::Stage) shows, on either back end. It sets the view's lighting itself.
///
/// With the default settings this is [`Headless::render`] in the preview's light. Without a tone
/// map, the result may be brighter than 1.
pub fn render(headless: &mut Headless, view: &View, preview: &Preview) -> Result<Image, Error> {
    let mut image = light(headless, view, preview)?;
    Film::new(preview, view.size).develop(&mut image);
    Ok(image)
}

/// [`render`] with no background, for particles that multiply or refract and so need one.
///
/// It draws over black and over white. The alpha is how much of the difference is lost, so a tint
/// comes out grey, and nothing is bent.
pub fn render_cutout(
    headless: &mut Headless,
    view: &View,
    preview: &Preview,
) -> Result<Image, Error> {
    let mut over = |color| light(headless, view, &preview.clone().background(color));
    let (mut image, on_white) = (over(Color::BLACK)?, over(Color::WHITE)?);
    for (pixel, on_white) in image.pixels_mut().iter_mut().zip(on_white.pixels()) {
        let passed: f32 = (0..3).map(|channel| on_white[channel] - pixel[channel]).sum();
        pixel[3] = (1.0 - passed / 3.0).clamp(0.0, 1.0);
    }
    Film::new(preview, view.size).develop(&mut image);
    Ok(image)
}

fn light(headless: &mut Headless, view: &View, preview: &Preview) -> Result<Image, Error> {
    let (mut view, sun) = (view.clone(), ground::sun_view(preview));
    view.lighting = ground::lighting(preview, sun.as_ref());
    if preview.ground.is_none() {
        return headless.render(&view, preview.background);
    }
    let backdrop = backdrop(headless, &view, sun.as_ref(), preview)?;
    headless.render_over(&view, &backdrop)
}

/// The background and the ground with its depth, without the particles' own lights and shadows.
pub fn scenery(view: &View, preview: &Preview) -> Result<Backdrop, Error> {
    painted(view, preview, &[], None)
}

fn painted(
    view: &View,
    preview: &Preview,
    lights: &[ParticleLight],
    shadow_map: Option<Vec<f32>>,
) -> Result<Backdrop, Error> {
    let (floor, mut color) =
        (Floor::new(view, preview), Image::new(view.size, preview.background)?);
    floor.paint(color.pixels_mut(), lights, shadow_map.as_deref());
    let mut backdrop = Backdrop::from(color);
    (backdrop.depth, backdrop.shadow_map) = (Some(floor.depths()), shadow_map);
    Ok(backdrop)
}

fn backdrop(
    headless: &mut Headless,
    view: &View,
    sun: Option<&View>,
    preview: &Preview,
) -> Result<Backdrop, Error> {
    let mut shadow_map = None;
    if let Some(sun) = sun {
        let mut map = vec![1.0; SHADOW_SIDE.pow(2) as usize];
        headless.cast_shadows(sun, &mut map)?;
        shadow_map = map.iter().any(|&depth| depth < 1.0).then_some(map);
    }
    painted(view, preview, &headless.lights(view, MOST_LIGHTS)?, shadow_map)
}
