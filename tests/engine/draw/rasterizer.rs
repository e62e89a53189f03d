//! The compute rasteriser against the quads, and against sums worked out independently.

use motes::effect::Emission;
use motes::parity::Comparison;
use motes::wgpu::TextureFormat::{Depth24PlusStencil8, Depth32Float, Rgba16Float};
use motes::{Effect, Image, Rasterizer, Targets, View};

use crate::support::host::{Host, Wall, lit_pixels, square};
use crate::support::walls::draw_opaque;
use crate::support::{assert_near, effect, flat_view, pixel};

fn host() -> Host {
    Host::new(Targets::new(Rgba16Float))
}

fn render(host: &mut Host, view: &View, rasterizer: Rasterizer) -> Image {
    let mut view = view.clone();
    view.rasterizer = rasterizer;
    host.render(&view)
}

/// So many additive sprites on the same four pixels.
fn pile(count: u32, color: [f32; 4]) -> Effect {
    let mut pile = square(2.0, color, "additive");
    pile.emitters[0].emission = Emission::default().count(count);
    pile
}

fn cloud(count: u32, size: &str, material: &str) -> String {
    format!(
        r#"{{ "emission": {{ "count": {count} }}, "shape": {{ "type": "box", "size": 70 }},
              "size": {size}, "color": [0.9, 0.5, 0.2, 0.6], "material": {{ {material} }} }}"#
    )
}

#[track_caller]
fn assert_same_picture(quads: Image, compute: Image) {
    assert!(lit_pixels(&quads) > 500);
    let comparison = Comparison::new(quads, compute).unwrap();
    // A half float is rounded after each quad, but only once after the compute rasteriser.
    assert!(comparison.worst_region < 0.5, "{} at {:?}", comparison.worst_region, comparison.at);
}

#[test]
fn it_gives_the_picture_of_the_quads() {
    let mut host = host();
    let emitters = [
        cloud(1000, "[0.2, 12]", r#""blend": "additive", "mask": "soft""#),
        cloud(300, "[0.2, 9]", r#""blend": "additive", "mask": "circle""#),
        cloud(300, "[0.2, 9]", r#""blend": "additive", "mask": "square""#),
        cloud(30, "[2, 20]", r#""blend": "alpha", "mask": "circle""#),
        cloud(10, "[2, 20]", r#""blend": "multiply""#),
    ];
    host.start(&effect(&emitters.join(", ")), [0.0; 3]);
    for view in [flat_view([61, 47]), View::look_at([9.0, 9.0, 90.0], [0.0; 3], 50.0, [96, 64])] {
        let quads = render(&mut host, &view, Rasterizer::Quads);
        assert_same_picture(quads, render(&mut host, &view, Rasterizer::Compute));
    }
}

#[test]
fn it_respects_the_hosts_finished_depth_in_a_viewport_of_its_own() {
    for (format, reversed_z) in [(Depth32Float, false), (Depth24PlusStencil8, true)] {
        let mut host = Host::new(Targets::new(Rgba16Float).depth(format));
        let faint = [1.0 / 8192.0, 0.0, 0.0, 1.0];
        host.start(&pile(8192, faint), [0.0, 2.0, -1.0]);
        host.start(&pile(8192, faint), [0.0, -2.0, 1.0]);
        let (mut view, canvas) = (flat_view([8, 8]), host.canvas([20, 12]));
        if reversed_z {
            let [.., z, w] = &mut view.projection.0;
            (z[2], w[2]) = (-z[2], 1.0 - w[2]);
        }
        (view.reversed_z, view.depth, view.origin) = (reversed_z, canvas.depth.clone(), [10, 3]);
        let wall = Wall::new(&host, &view, [0.0, -99.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
        host.submit(|scene, encoder| {
            let mut opaque = canvas.clear(encoder, reversed_z);
            opaque.set_viewport(10.0, 3.0, 8.0, 8.0, 0.0, 1.0);
            wall.draw(&mut opaque);
            drop(opaque);
            scene.prepare(encoder, &[view]).unwrap();
            let mut transparent = canvas.resume(encoder);
            transparent.set_viewport(10.0, 3.0, 8.0, 8.0, 0.0, 1.0);
            scene.draw(&mut transparent, 0).unwrap();
        });
        // Quads would stop adding up well short of 1.
        let image = canvas.read(0);
        let red = [(13, 5), (14, 5), (13, 9), (14, 9)].map(|(x, y)| pixel(&image, x, y)[0]);
        assert_eq!((red, lit_pixels(&image)), ([1.0, 0.0, 1.0, 1.0], 6));
    }
}

#[test]
fn it_gives_way_to_quads_where_it_cannot_see_the_hosts_depth() {
    let mut host = Host::new(Targets::new(Rgba16Float).depth(Depth32Float));
    host.start(&pile(1, [1.0; 4]), [0.0, 0.0, -1.0]);
    let (mut view, canvas) = (flat_view([8, 8]), host.canvas([8, 8]));
    view.rasterizer = Rasterizer::Compute;
    host.draw(&canvas, &view, &[Wall::new(&host, &view, [0.0, -99.0, 0.0], [0.0, 0.0, 0.0, 1.0])]);
    assert_eq!(lit_pixels(&canvas.read(0)), 2);
}

#[test]
fn it_saturates_instead_of_wrapping() {
    let mut host = host();
    // In red, each pile adds up to a multiple of 2^32 steps of light.
    for (count, red) in [(8, 8192.0), (2048, 64.0), (65_536, 1.0)] {
        let id = host.start(&pile(count, [red, 1.0 / count as f32, 0.0, 1.0]), [0.0; 3]);
        let image = render(&mut host, &flat_view([2, 2]), Rasterizer::Compute);
        assert_eq!(image.pixels(), [[16_384.0, 1.0, 0.0, 1.0]; 4], "{count} sprites");
        host.scene.remove(id).unwrap();
    }
}

#[test]
fn it_keeps_contributions_fainter_than_its_own_steps() {
    let mut host = host();
    host.start(&pile(50_000, [1e-3, 2e-3, 0.0, 1e-3]), [0.0; 3]);
    let image = render(&mut host, &flat_view([2, 2]), Rasterizer::Compute);
    // Rounding at random leaves a standard deviation of about 0.001.
    assert_near(pixel(&image, 0, 0), [0.05, 0.1, 0.0, 1.0], 4e-3);
}

#[test]
fn it_never_shines_through_alpha_sprites_in_front() {
    let mut host = host();
    host.start(&pile(1, [1.0, 0.0, 0.0, 1.0]), [0.0, 0.0, -1.0]);
    host.start(&pile(1, [0.0, 1.0, 0.0, 1.0]), [0.0; 3]);
    // It covers the right half of the others, and at the same depth the later instance is on top.
    host.start(&square(20.0, [0.0, 0.0, 0.0, 0.75], "alpha"), [10.0, 0.0, 0.0]);
    host.start(&pile(1, [0.0, 0.0, 1.0, 1.0]), [0.0, 0.0, 1.0]);
    for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
        let image = render(&mut host, &flat_view([200, 100]), rasterizer);
        assert_eq!([99, 100].map(|x| pixel(&image, x, 50)), [[1.0; 4], [0.25, 0.25, 1.0, 1.0]]);
    }
}

#[test]
fn no_light_is_left_over_from_the_last_frame() {
    let mut host = host();
    let id = host.start(&pile(1, [1.0; 4]), [0.0; 3]);
    let mut light = || render(&mut host, &flat_view([2, 2]), Rasterizer::Compute);
    assert_eq!([light(), light()].map(|image| pixel(&image, 0, 0)), [[1.0; 4]; 2]);
    host.scene.remove(id).unwrap();
    assert_eq!(lit_pixels(&render(&mut host, &flat_view([2, 2]), Rasterizer::Compute)), 0);
}

#[test]
fn splats_leave_nothing_behind_as_they_move_and_the_view_changes() {
    let (mut host, mut quads) = (host(), host());
    let cloud = effect(&cloud(600, "[1, 7]", r#""blend": "additive""#));
    let ids = [&mut host, &mut quads].map(|host| host.start(&cloud, [0.0; 3]));
    for (x, size) in [(-60.0, [200, 90]), (57.0, [200, 90]), (1.0, [200, 90]), (0.0, [90, 200])] {
        for (host, id) in [&mut host, &mut quads].into_iter().zip(ids) {
            host.scene.move_to(id, [x, 0.0, 0.0]).unwrap();
            host.scene.restart(id, None).unwrap();
            host.scene.update(0.05).unwrap();
        }
        let view = flat_view(size);
        assert_same_picture(
            render(&mut quads, &view, Rasterizer::Quads),
            render(&mut host, &view, Rasterizer::Compute),
        );
    }
}

#[test]
fn with_msaa_splats_are_hidden_sample_by_sample() {
    let mut host = Host::new(Targets::new(Rgba16Float).depth(Depth32Float).samples(4));
    host.start(&effect(&cloud(3000, "[1, 7]", r#""blend": "additive""#)), [0.0; 3]);
    host.scene.update(0.05).unwrap();
    let (mut view, mut canvas) = (flat_view([64; 2]), host.canvas([64; 2]));
    let wall = Wall::new(&host, &view, [0.5, -9.3, 0.0], [0.0, 0.0, 0.0, 1.0]);
    // GL can't read multisampled textures, so there the depth is not given.
    let is_gl = host.device.adapter_info().backend == motes::wgpu::Backend::Gl;
    view.depth = (!is_gl).then(|| draw_opaque(&mut host, &mut canvas, |pass| wall.draw(pass)));
    let [(quads, few_bytes), (compute, bytes)] =
        [Rasterizer::Quads, Rasterizer::Compute].map(|rasterizer| {
            view.rasterizer = rasterizer;
            host.draw(&canvas, &view, std::slice::from_ref(&wall));
            (canvas.read(0), host.scene.gpu_bytes())
        });
    assert_same_picture(quads, compute);
    assert!(is_gl || bytes >= few_bytes + 16 * 64 * 64, "there were no splats");
}
