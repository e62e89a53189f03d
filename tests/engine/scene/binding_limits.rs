//! At and just over each limit that depends on a binding, on a device whose bindings are small.

use motes::effect::Color;
use motes::field::VectorField;
use motes::headless::Device;
use motes::parity::{Check, Parity};
use motes::{Error, Light, Lighting, Losses, Rasterizer, View, wgpu};

use crate::support::walls::{CUBE, rgb};
use crate::support::{effect, flat_view, pixel};

const BINDING: u64 = 1 << 20;
/// In whole pages of 64, at 48 bytes a particle and 128 a primitive.
const POOL: u64 = BINDING / 48 / 64 * 64;
const BANK: u64 = BINDING / 128;

fn parity() -> Parity {
    let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(instance);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits {
        max_storage_buffer_binding_size: BINDING,
        max_buffer_size: 2 * BINDING,
        ..Default::default()
    };
    let required_features = adapter.features() & wgpu::Features::FLOAT32_BLENDABLE;
    let descriptor =
        wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    motes::internals::parity_within(&Device::new(&device, &queue)).unwrap()
}

/// Plays emitters, and returns how many particles they have and what they lost. The scene is left
/// as it was.
fn play(parity: &mut Parity, emitters: &str, look: impl FnOnce(&mut Parity)) -> (u64, Losses) {
    let before = parity.scene().snapshot();
    let id = parity.scene().load(&effect(emitters)).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(0.04, 60.0, |_| {}).unwrap();
    look(parity);
    let result = (parity.particles().unwrap().len() as u64, parity.scene().losses());
    parity.scene().restore(&before).unwrap();
    result
}

fn cloud(count: u64, more: &str) -> String {
    format!(
        r#"{{ "emission": {{ "count": {count} }}, "shape": {{ "type": "box", "size": 60 }}, {more} }}"#
    )
}

fn look(view: &View) -> impl FnOnce(&mut Parity) {
    move |parity| drop(parity.compare_view(view).unwrap())
}

#[test]
fn a_full_pool_is_stepped_read_and_drawn() {
    let (mut parity, view) = (parity(), flat_view([64, 64]));
    // One binding of inspections is full at the first count.
    for count in [BINDING / 64, BINDING / 64 + 1, POOL, POOL + 1] {
        let emitter =
            cloud(count, r#""forces": [{ "type": "thrust" }], "report": { "deaths": true }"#);
        let (alive, losses) = play(&mut parity, &emitter, look(&view));
        assert_eq!((alive, losses.births), (count.min(POOL), count.saturating_sub(POOL)));
    }
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn a_pool_full_of_the_smallest_instances_plays() {
    let mut parity = parity();
    let one = r#"{ "emission": { "count": 1 }, "forces": [{ "type": "thrust" }], "space": "local",
                   "colliders": [{ "type": "particles" }], "report": { "deaths": true } }"#;
    let id = parity.scene().load(&effect(one)).unwrap();
    let all: Vec<_> =
        (0..=POOL / 64).map(|_| parity.scene().spawn(id, [0.0; 3]).unwrap()).collect();
    all.iter().for_each(|&id| parity.scene().move_to(id, [1.0; 3]).unwrap());
    parity.play(0.25, 4.0, |_| {}).unwrap();
    parity.compare_view(&flat_view([8, 8])).unwrap();
    assert_eq!((parity.report().particles, parity.scene().losses().births), (POOL / 64, 1));
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn a_view_draws_a_primitive_for_every_particle_of_the_pool() {
    let (mut parity, mut view) = (parity(), flat_view([64, 64]));
    view.lighting = Lighting::new([0.2; 3]).with(Light::directional([0.0, 0.0, -1.0], [1.0; 3]));
    let billboards =
        r#""sprite": { "aspect": 2 }, "size": 2, "color": [[1, 0, 0, 0.5], [0, 0, 1, 0.5]]"#;
    // The last emitter is in the last bank, and in front of all the others.
    let front = r##"{ "emission": { "count": 1 }, "position": [0, 0, 40], "size": 8, "color": "#00ff00",
                      "material": { "mask": "rectangle" } }"##;
    for slots in [BANK, BANK + 64, 2 * BANK, 2 * BANK + 64, POOL] {
        let emitters = format!("{}, {front}", cloud(slots - 64, billboards));
        let (_, losses) = play(&mut parity, &emitters, |parity| {
            assert_eq!(rgb(parity.compare_view(&view).unwrap().actual(), 32, 32), [0.0, 1.0, 0.0]);
        });
        assert_eq!(losses, Losses::default());
    }

    // Each kernel and draw that reads primitives, with those in the second bank.
    let others = [
        cloud(BANK, r#""sprite": { "aspect": 2 }, "size": 0.5"#),
        cloud(40, r#""sprite": { "aspect": 2 }, "size": 12, "color": [1, 1, 0, 0.3]"#),
        cloud(300, r#""material": { "blend": "additive" }"#),
        cloud(9, &format!(r#"{CUBE}, "size": 3, "material": {{ "lit": {{}} }}"#)),
        r#"{ "emission": { "rate": 2000 }, "launch": { "speed": 500 }, "size": 3, "ribbon": {} }"#
            .into(),
    ];
    (view.fill_budget, view.rasterizer) = (Some(0.8), Rasterizer::Compute);
    play(&mut parity, &others.join(", "), look(&view));
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn what_a_view_has_no_room_for_is_counted_and_fails_parity() {
    let mut parity = parity();
    let ribbons =
        effect(r#"{ "emission": { "count": 0 }, "shape": { "type": "sphere" }, "ribbon": {} }"#);
    let id = parity.scene().load(&ribbons).unwrap();
    let id = parity.scene().spawn(id, [0.0; 3]).unwrap();
    // Each burst is a ribbon, which takes a whole page of primitives.
    for (bursts, left_out) in [(3 * BANK / 64, 0), (1, 2)] {
        (0..bursts).for_each(|_| parity.scene().burst(id, 2).unwrap());
        parity.play(0.02, 60.0, |_| {}).unwrap();
        parity.compare_view(&flat_view([8, 8])).unwrap();
        assert_eq!(parity.scene().losses().left_out, left_out);
        assert_eq!(parity.report().passed(), left_out == 0, "{}", parity.report());
    }
    assert_eq!(parity.report().mismatch.as_ref().unwrap().check, Check::Sprites);
}

#[test]
fn self_collision_has_its_scratch_or_is_counted() {
    let mut parity = parity();
    // The scratch keeps a 32nd for the jobs and room for the reports, and a slot takes 14 words.
    let most = (POOL * 12 / 32 * 31 - 49_156) / 14;
    for (count, steps_lost) in [(most, 0), (most + 1, 4)] {
        let emitter = cloud(count, r#""size": 0.1, "colliders": [{ "type": "particles" }]"#);
        assert_eq!(play(&mut parity, &emitter, |_| {}).1.self_collisions, steps_lost * count);
    }
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn bursts_beyond_the_room_for_their_records_are_counted() {
    let mut parity = parity();
    let id = parity.scene().load(&effect(r#"{ "emission": { "count": 0 } }"#)).unwrap();
    for _ in 0..200 {
        let instance = parity.scene().spawn(id, [0.0; 3]).unwrap();
        (0..60).for_each(|_| parity.scene().burst(instance, 1).unwrap());
    }
    let (alive, lost) = (parity.particles().unwrap().len() as u64, parity.scene().losses().births);
    assert!(alive > 1000 && lost > 0 && alive + lost == 12_000, "{alive} and {lost}");
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn fields_fill_one_binding() {
    let mut parity = parity();
    for (depth, fits) in [(16, true), (17, false)] {
        let mut effect = effect(r#"{ "forces": [{ "type": "field", "file": "wind" }] }"#);
        let field = VectorField::from_fn([64, 64, depth], [-1.0; 3], [1.0; 3], |_| [1.0, 0.0, 0.0]);
        effect.assets.insert_field("wind", field.unwrap());
        match parity.scene().load(&effect) {
            Ok(id) if fits => {
                parity.scene().spawn(id, [0.0; 3]).unwrap();
                parity.play(0.1, 60.0, |_| {}).unwrap();
                assert!(parity.particles().unwrap()[0].velocity[0] > 0.09);
                parity.scene().unload(id).unwrap();
            }
            result => assert!(!fits && matches!(result, Err(Error::Limit(_))), "{result:?}"),
        }
    }
}

#[test]
fn the_compute_rasteriser_gives_way_where_its_pixels_would_not_fit() {
    let mut parity = parity();
    let sprite = r#"{ "emission": { "count": 1 }, "size": 4, "material": { "blend": "additive", "mask": "square" } }"#;
    // A pixel takes 16 bytes, after a head of 5,376.
    for height in [254, 255] {
        play(&mut parity, sprite, |parity| {
            let mut view = flat_view([256, height]);
            view.rasterizer = Rasterizer::Compute;
            let pictures = parity.compare_view(&view).unwrap();
            assert_eq!(pixel(pictures.actual(), 128, 127), Color::WHITE.0.map(|x| x as f32));
        });
    }
    assert!(parity.report().passed(), "{}", parity.report());
}
