//! The stage's picture without a window.

use motes::effect::{Blend, Color, Emitter, Material, Preview};
use motes::headless::Headless;
use motes::{Backdrop, Effect, Error, Image, ParticleLight, View};

use crate::develop::Film;
use crate::ground::{self, Floor, MOST_LIGHTS, SHADOW_SIDE};

/// What a [`Stage`](crate::Stage) shows, on either back end. It sets the view's lighting itself.
///
/// With the default settings this is [`Headless::render`] in the preview's light. Without a tone
/// map, the result may be brighter than 1.
#[cfg(not(target_family = "wasm"))]
pub fn render(headless: &mut Headless, view: &View, preview: &Preview) -> Result<Image, Error> {
    pollster::block_on(light(headless, view, preview)).map(|image| developed(image, preview))
}

/// [`render`] with the effect's own settings, and with a cutout where it needs one.
#[cfg(not(target_family = "wasm"))]
pub fn picture(headless: &mut Headless, view: &View, effect: &Effect) -> Result<Image, Error> {
    pollster::block_on(picture_async(headless, view, effect))
}

/// `picture` without blocking.
pub async fn picture_async(
    headless: &mut Headless,
    view: &View,
    effect: &Effect,
) -> Result<Image, Error> {
    let preview = &effect.preview;
    let image = match preview.background.0[3] == 0.0 && needs_background(effect) {
        true => cutout(headless, view, preview).await?,
        false => light(headless, view, preview).await?,
    };
    Ok(developed(image, preview))
}

fn developed(mut image: Image, preview: &Preview) -> Image {
    Film::new(preview, image.size()).develop(&mut image);
    image
}

fn needs_background(effect: &Effect) -> bool {
    let needs = |it: &Material| {
        matches!(it.blend, Blend::Multiply | Blend::Subtract) || it.refraction.is_some()
    };
    let of_trail = |it: &Emitter| it.trail.iter().flat_map(|trail| &trail.material).any(needs);
    effect.emitters.iter().any(|it| it.enabled && (needs(&it.material) || of_trail(it)))
}

/// The light with no background, for particles that multiply or refract and so need one.
///
/// It draws over black and over white. The alpha is how much of the difference is lost, so a tint
/// comes out grey, and nothing is bent.
async fn cutout(headless: &mut Headless, view: &View, preview: &Preview) -> Result<Image, Error> {
    let mut over = async |color| light(headless, view, &preview.clone().background(color)).await;
    let (mut image, on_white) = (over(Color::BLACK).await?, over(Color::WHITE).await?);
    for (pixel, on_white) in image.pixels_mut().iter_mut().zip(on_white.pixels()) {
        let passed: f32 = (0..3).map(|channel| on_white[channel] - pixel[channel]).sum();
        pixel[3] = (1.0 - passed / 3.0).clamp(0.0, 1.0);
    }
    Ok(image)
}

async fn light(headless: &mut Headless, view: &View, preview: &Preview) -> Result<Image, Error> {
    let (mut view, sun) = (view.clone(), ground::sun_view(preview));
    view.lighting = ground::lighting(preview, sun.as_ref());
    if preview.ground.is_none() {
        return headless.render_async(&view, preview.background).await;
    }
    let backdrop = backdrop(headless, &view, sun.as_ref(), preview).await?;
    headless.render_over_async(&view, &backdrop).await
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

async fn backdrop(
    headless: &mut Headless,
    view: &View,
    sun: Option<&View>,
    preview: &Preview,
) -> Result<Backdrop, Error> {
    let mut shadow_map = None;
    if let Some(sun) = sun {
        let mut map = vec![1.0; SHADOW_SIDE.pow(2) as usize];
        headless.cast_shadows_async(sun, &mut map).await?;
        shadow_map = map.iter().any(|&depth| depth < 1.0).then_some(map);
    }
    painted(view, preview, &headless.lights_async(view, MOST_LIGHTS).await?, shadow_map)
}
