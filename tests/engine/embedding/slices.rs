//! The host's transparent things among the particles, at several depths.

use glam::Vec3;
use motes::wgpu::TextureFormat;
use motes::{Effect, Options, Scene, Targets, View};

use crate::support::host::{Host, Wall};
use crate::support::walls::*;
use crate::support::*;

/// The Z of the host's panes. Two have nothing between them.
const PANES: [f32; 4] = [-15.0, -5.0, -4.0, 15.0];
const PANE: Vec3 = Vec3::new(0.0, 0.5, 0.0);

fn color(index: usize) -> Vec3 {
    Vec3::new(0.2 * index as f32, 0.0, 1.0 - 0.15 * index as f32)
}

fn view() -> View {
    let mut view = flat_view([8, 8]);
    view.slices = PANES.map(|z| 100.0 - z).into();
    view
}

/// Every kind of particle, from far to near, and then one that is far but on top.
fn mixed() -> Effect {
    let (plain, quad) =
        (r#""material": { "mask": "square" }"#, r#""mesh": { "shape": { "type": "quad" } }"#);
    let on_top = format!(r#""visibility": {{ "on_top": true }}, {}"#, billboard(""));
    let kinds = [
        (-20.0, plain),
        (-10.0, &billboard("")),
        (0.0, quad),
        (10.0, plain),
        (20.0, &billboard("")),
        (-30.0, &on_top),
    ];
    let emitter = |(index, (z, kind)): (usize, (f32, &str))| {
        one([0.0, 0.0, z], 6.0, color(index).extend(0.5).into(), kind)
    };
    staged(&kinds.into_iter().enumerate().rev().map(emitter).collect::<Vec<_>>())
}

/// Additive sprites alone would not be sorted.
fn sparks() -> Effect {
    let additive = r#""material": { "mask": "square", "blend": "additive" }"#;
    staged(&[20.0, -20.0, 0.0].map(|z| one([0.0, 0.0, z], 6.0, [1.0, 0.0, 0.0, 1.0], additive)))
}

fn cases() -> [(Effect, [f32; 3]); 2] {
    let layers =
        [color(0), PANE, color(1), PANE, PANE, color(2), color(3), PANE, color(4), color(5)];
    let blended = layers.into_iter().fold(Vec3::ZERO, Vec3::midpoint);
    [(mixed(), blended.into()), (sparks(), [1.0 + 0.5 + 0.0625, 0.5 * 0.9375, 0.0])]
}

#[test]
fn panes_go_between_the_slices() {
    for (effect, expected) in cases() {
        let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float));
        host.start(&effect, [0.0; 3]);
        let (canvas, pane) = (
            host.canvas([8, 8]),
            Wall::new(&host, &view(), [-9.0, -9.0, 0.0], PANE.extend(0.5).into()),
        );
        host.submit(|scene, encoder| {
            scene.prepare(encoder, &[view()]).unwrap();
            let mut pass = canvas.clear(encoder, false);
            for slice in 0..PANES.len() {
                scene.draw_slice(&mut pass, 0, slice).unwrap();
                pane.draw(&mut pass);
            }
            scene.draw_slice(&mut pass, 0, PANES.len()).unwrap();
            assert!(scene.draw_slice(&mut pass, 0, PANES.len() + 1).is_err());
        });
        assert_near(rgb(&canvas.read(0), 4, 3), expected, CLOSE);
    }
}

#[test]
fn so_they_do_on_the_cpu() {
    for (effect, expected) in cases() {
        let mut scene = Scene::on_cpu(&Options::default()).unwrap();
        let id = scene.load(&effect).unwrap();
        scene.spawn(id, [0.0; 3]).unwrap();
        let mut backdrop = walls(&view(), |_, _| (-50.0, [0.0; 3]));
        for slice in 0..=PANES.len() {
            scene.rasterize_slice(&view(), slice, &mut backdrop).unwrap();
            for pixel in backdrop.color.pixels_mut().iter_mut().filter(|_| slice < PANES.len()) {
                *pixel = Vec3::from_slice(pixel).midpoint(PANE).extend(1.0).into();
            }
        }
        assert_near(rgb(&backdrop.color, 4, 3), expected, CLOSE);
    }
}

#[test]
fn sparks_in_front_of_all_panes_are_rasterised_in_compute_and_drawn_once() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float));
    host.start(&sparks(), [0.0; 3]);
    let (canvas, mut view) = (host.canvas([8, 8]), view());
    view.rasterizer = motes::Rasterizer::Compute;
    for (slice, red) in [1.0, 0.0, 0.0, 1.0, 1.0].into_iter().enumerate() {
        host.submit(|scene, encoder| {
            scene.prepare(encoder, std::slice::from_ref(&view)).unwrap();
            scene.draw_slice(&mut canvas.clear(encoder, false), 0, slice).unwrap();
        });
        assert_near(rgb(&canvas.read(0), 4, 3), [red, 0.0, 0.0], CLOSE);
    }
}
