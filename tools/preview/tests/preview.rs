//! The stage against `render`, and `render` against known answers.

use motes::effect::{Color, Ground, Preview, ToneMap};
use motes::headless::{Device, Headless};
use motes::{Effect, Image, Options, Scene, View, wgpu};
use motes_preview::{Camera, Stage, default_time, render, set_camera, set_up};

/// One of each thing that reads or writes the stage's textures.
const BUSY: &str = r##"{ "defaults": { "emission": { "count": 1 }, "lifetime": 9 }, "emitters": [
    { "position": [-1, 0.2, 0], "size": 1.5, "color": "#80a0ff",
      "material": { "soft": 0.5, "lit": {}, "casts_shadows": true } },
    { "position": [0.8, 0.4, 1], "size": 0.4, "color": [12, 4, 1], "light": { "radius": 2, "intensity": 0.05 },
      "material": { "blend": "additive" } },
    { "position": [1, 0.3, -1], "size": 1.5, "color": "#c0ffc0", "material": { "refraction": { "strength": 0.3 } } },
    { "position": [-1.3, 0.3, -0.3], "size": 0.6, "mesh": { "file": "../../fixtures/meshes/cube.obj" } },
    { "position": [-0.5, 0, 1.5], "size": 0.8, "color": "#ff4040", "sprite": { "facing": "decal" } }
] }"##;

fn start(scene: &mut Scene, json: &str) {
    let effect = scene.load(&Effect::from_json(json).unwrap()).unwrap();
    scene.spawn(effect, [0.0; 3]).unwrap();
    scene.update(0.1).unwrap();
}

fn on_cpu(json: &str) -> Headless {
    let mut headless = Headless::on_cpu(&Options::default()).unwrap();
    start(headless.scene(), json);
    headless
}

fn one(settings: &str) -> Headless {
    on_cpu(&format!(r#"{{ "emitters": [{{ "emission": {{ "count": 1 }}, {settings} }}] }}"#))
}

fn pixel(image: &Image, x: u32, y: u32) -> [f32; 4] {
    image.pixels()[(y * image.size()[0] + x) as usize]
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "expected {expected}, found {found}");
}

fn staged(
    device: &Device,
    (stage, scene): (&mut Stage, &mut Scene<motes::Gpu>),
    view: &View,
    preview: &Preview,
) -> Vec<[u8; 4]> {
    const STRIDE: u32 = 512;
    let mut encoder = device.create_command_encoder(&Default::default());
    stage.prepare(&mut encoder, scene, view.clone(), preview).unwrap();
    let picture = stage.draw(&mut encoder, scene).unwrap();
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (STRIDE * view.size[1]).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(STRIDE), ..Default::default() };
    let to = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), to, picture.size());
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
    device.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    let rows = bytes.chunks(STRIDE as usize);
    rows.flat_map(|row| row.as_chunks().0[..view.size[0] as usize].to_vec()).collect()
}

#[test]
fn the_stage_shows_what_render_gives() {
    let device = Device::open_with_default_limits().unwrap();
    let mut scene = Scene::on_gpu(&device, &Stage::targets(), &Options::default()).unwrap();
    start(&mut scene, BUSY);
    let (mut stage, mut headless) = (Stage::new(&device), on_cpu(BUSY));
    let ground = Ground::default().radius(6.0).grid(1.0).color(Color::WHITE);
    let plain = Preview::default().background(Color([0.02, 0.03, 0.1, 1.0]));
    let grounded = plain.clone().ground(Some(ground.clone()));
    let cases = [
        (plain.clone(), [64, 48]),
        (grounded.clone().exposure(-1.0), [101, 67]),
        (grounded.bloom(0.3).tone_map(ToneMap::Aces), [101, 67]),
        (plain.ground(Some(ground.shadows(false))).bloom(1.0).tone_map(ToneMap::Soft), [40, 90]),
    ];
    for (preview, size) in cases {
        let view = View::look_at([0.5, 2.0, 5.0], [0.0; 3], 55.0, size);
        let expected = render(&mut headless, &view, &preview).unwrap().to_srgb8();
        let found = staged(&device, (&mut stage, &mut scene), &view, &preview);
        let pairs = expected.as_flattened().iter().zip(found.as_flattened());
        let worst = pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        // Half floats and the sRGB target each round once.
        assert!(worst <= 2, "{worst} levels apart with {preview:?}");
    }

    let mut encoder = device.create_command_encoder(&Default::default());
    let empty = View::look_at([0.0, 0.0, 5.0], [0.0; 3], 45.0, [0, 48]);
    assert!(stage.prepare(&mut encoder, &mut scene, empty, &Preview::default()).is_err());
    assert!(stage.draw(&mut encoder, &scene).is_err());
}

#[test]
fn the_default_settings_add_nothing() {
    let (mut headless, preview) = (on_cpu(BUSY), Preview::default());
    let mut view = View::look_at([0.5, 2.0, 5.0], [0.0; 3], 55.0, [64, 48]);
    let found = render(&mut headless, &view, &preview).unwrap();
    view.lighting = preview.lighting();
    assert!(found == headless.render(&view, Color::BLACK).unwrap());
}

/// White ground at a height of 1, in ambient light of 0.1 and a sun of 0.5 from 60 degrees off.
fn yard() -> Preview {
    Preview::default()
        .ground(Some(Ground::default().height(1.0).color(Color::WHITE)))
        .ambient(Color([0.1, 0.1, 0.1, 1.0]))
        .sunlight(Color([0.5, 0.5, 0.5, 1.0]))
        .sun([3.0f64.sqrt(), -1.0, 0.0])
}

/// Ten pixels to a metre of the yard, with its origin in the middle of the pixel (20, 20).
fn from_above() -> View {
    View::look_at([0.0, 3.05, 0.0], [0.0; 3], 90.0, [41, 41])
}

#[test]
fn the_ground_hides_what_is_under_it_but_not_what_lies_on_it() {
    let seen = |height: f32, view: &View| {
        let mut red = one(&format!(
            r##""position": [0, {height}, 0], "size": 0.3, "color": "#ff0000", "material": {{ "mask": "square" }}"##
        ));
        pixel(&render(&mut red, view, &yard()).unwrap(), 20, 20)
    };
    assert_near(seen(0.98, &from_above())[0], 0.1 + 0.5 * 0.5, 1e-5);
    assert_eq!(seen(1.0, &from_above()), [1.0, 0.0, 0.0, 1.0]);
    let from_below = View::look_at([0.0, -1.0, 0.0], [0.0; 3], 90.0, [41, 41]);
    assert_eq!(seen(2.0, &from_below), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_grid_has_a_line_at_each_multiple() {
    let mut preview = yard();
    preview.ground.as_mut().unwrap().grid = 1.5;
    let image = render(&mut on_cpu(r#"{ "emitters": [] }"#), &from_above(), &preview).unwrap();
    let lines: Vec<_> = (0..41).filter(|&x| pixel(&image, x, 27)[0] > 0.36).collect();
    assert_eq!(lines, [5, 20, 35]);
}

#[test]
fn particles_shade_the_ground_and_light_it() {
    let mut caster = one(
        r#""position": [-0.866, 1.5, 0], "size": 0.3, "material": { "mask": "circle", "casts_shadows": true }"#,
    );
    let image = render(&mut caster, &from_above(), &yard()).unwrap();
    assert_near(pixel(&image, 20, 20)[0], 0.1, 1e-5);
    assert_near(pixel(&image, 20, 24)[0], 0.35, 1e-5);

    let mut lamp =
        one(r#""position": [1, 2, 0], "size": 0.01, "light": { "radius": 2, "intensity": 1 }"#);
    let image = render(&mut lamp, &from_above(), &yard()).unwrap();
    assert_near(pixel(&image, 20, 20)[0], 0.35 + 0.5f32.sqrt() * 0.75 * 0.75 / 2.01, 1e-4);
}

#[test]
fn wind_blows_and_a_depth_collider_stops_at_the_ground() {
    let preview = yard().wind([0.0, -4.0, 0.0]);
    let mut headless = one(
        r#""position": [0, 2, 0], "lifetime": 9, "forces": [{ "type": "drag", "rate": 5 }], "colliders": [{ "type": "depth" }]"#,
    );
    set_up(headless.scene(), &preview).unwrap();
    let view = View::look_at([0.0, 3.0, 5.0], [0.0; 3], 45.0, [1280, 720]);
    set_camera(headless.scene(), &view, &preview).unwrap();
    headless.play(1.0, 60.0, |_| {}).unwrap();
    assert_near(headless.particles().unwrap()[0].position[1], 1.0, 0.01);
}

#[test]
fn bloom_spreads_light_evenly_and_keeps_its_sum() {
    let mut spark = one(r#""size": 0.1, "color": [50, 50, 50], "material": { "mask": "square" }"#);
    let view = View::look_at([0.0, 0.0, 3.2], [0.0; 3], 90.0, [128, 128]);
    let [sharp, glowing] = [0.0, 0.4]
        .map(|bloom| render(&mut spark, &view, &Preview::default().bloom(bloom)).unwrap());
    let sum = |image: &Image| image.pixels().iter().map(|pixel| pixel[0]).sum::<f32>();
    assert_near(sum(&glowing) / sum(&sharp), 1.0, 1e-3);
    let row: Vec<_> = (0..128).map(|x| pixel(&glowing, x, 64)[0]).collect();
    assert!(row[44] > 1e-3 && row[..64].is_sorted());
    (0..64).for_each(|x| assert_near(row[x], row[127 - x], 1e-4));
}

#[test]
fn exposure_and_tone_maps_follow_their_curves() {
    let shown = |grey: f64, exposure: f64, tone_map| {
        let background = Color([grey, grey, grey, 1.0]);
        let preview =
            Preview::default().background(background).exposure(exposure).tone_map(tone_map);
        render(&mut on_cpu(r#"{ "emitters": [] }"#), &from_above(), &preview).unwrap().pixels()[0]
            [1]
    };
    assert_eq!(shown(0.75, 2.0, ToneMap::Off), 3.0);
    assert_eq!(shown(0.25, 0.0, ToneMap::Soft), 0.25);
    assert_near(shown(0.25, 2.0, ToneMap::Soft), 1.0 - 0.5 / std::f32::consts::E, 1e-6);
    assert_near(shown(0.6, 0.0, ToneMap::Aces), 0.6191, 1e-3);
    assert_near(shown(1e4, 16.0, ToneMap::Aces), 1.0, 1e-6);
}

#[test]
fn the_preview_settings_come_before_the_framing_and_the_full_flow() {
    let mut effect = Effect::from_json(r#"{ "emitters": [{ "lifetime": 3 }] }"#).unwrap();
    assert_eq!(default_time(&effect), 3.0);
    let framing = Camera::choose(&effect, [8, 8], || one(r#""position": [7, 0, 0]"#).particles());
    assert_near(framing.unwrap().target[0], 7.0, 1e-5);

    effect.preview = Preview::default().time(0.5).eye([1.0; 3]).target([2.0; 3]).fov(30.0);
    assert_eq!(default_time(&effect), 0.5);
    let given = Camera::choose(&effect, [8, 8], || unreachable!()).unwrap();
    assert_eq!(
        given,
        Camera { eye: [1.0; 3], target: [2.0; 3], fov: 30.0, is_orthographic: false }
    );
}
