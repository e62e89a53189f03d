//! Projections, several views of one scene, layers and splits.

use glam::camera::{lh, rh};
use glam::{Mat4, Vec3, Vec4};
use motes::effect::Color;
use motes::wgpu::TextureFormat::{Depth32Float, Rgba16Float};
use motes::{Backdrop, Image, Options, Scene, Side, Spawn, Split, Targets, View};

use crate::support::host::{Host, Wall, lit_pixels, square};
use crate::support::{assert_near, effect, flat_view, on_both, pixel};

const HALF_RED: [f32; 4] = [1.0, 0.0, 0.0, 0.5];
const HALF_BLUE: [f32; 4] = [0.0, 0.0, 1.0, 0.5];
const BLUE_OVER_RED: [f32; 4] = [0.25, 0.0, 0.5, 1.0];
const RED_OVER_BLUE: [f32; 4] = [0.5, 0.0, 0.25, 1.0];

fn add_square(scene: &mut Scene, size: f32, color: [f32; 4], how: impl Into<Spawn>) {
    let effect = scene.load(&square(size, color, "alpha")).unwrap();
    scene.spawn(effect, how).unwrap();
}

/// From z = 10 towards the origin, where each shows 20 m on 40 pixels.
fn every_projection() -> Vec<View> {
    let (eye, fov) = (Vec3::Z * 10.0, 90f32.to_radians());
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
    macro_rules! views_of {
        ($hand:ident) => {{
            use $hand::proj::directx::*;
            let finite = perspective(fov, 1.0, 0.1, 100.0);
            let flat = orthographic(-10.0, 10.0, -10.0, 10.0, 0.1, 100.0);
            let to_view = $hand::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y).to_cols_array();
            [
                (finite, false),
                (reverse * finite, true),
                (perspective_infinite(fov, 1.0, 0.1), false),
                (perspective_infinite_reverse(fov, 1.0, 0.1), true),
                (flat, false),
                (reverse * flat, true),
            ]
            .map(|(projection, is_reversed)| {
                let mut view = View::new(to_view, projection.to_cols_array(), [40, 40]);
                view.reversed_z = is_reversed;
                view
            })
        }};
    }
    [views_of!(rh), views_of!(lh)].concat()
}

#[test]
fn every_projection_gives_the_same_occlusion_and_order() {
    let mut host = Host::new(Targets::new(Rgba16Float).depth(Depth32Float));
    let mut reference = Scene::on_cpu(&Options::default()).unwrap();
    for scene in [&mut host.scene as &mut Scene, &mut reference] {
        add_square(scene, 4.0, HALF_BLUE, [0.0, 0.0, 0.1]);
        add_square(scene, 8.0, HALF_RED, [0.0, 0.0, -0.1]);
        add_square(scene, 8.0, [1.0; 4], [0.0, 0.0, 12.0]);
    }
    for view in every_projection() {
        println!("{view:?}");
        // A black wall hides the upper half of the red sprite. The white one is behind the camera.
        let canvas = host.canvas(view.size);
        let wall = Wall::new(&host, &view, [-99.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
        host.draw(&canvas, &view, &[wall]);

        let [to_view, to_clip] =
            [view.view, view.projection].map(|m| Mat4::from_cols_array_2d(&m.0));
        let mut depth = [f32::from(!view.reversed_z); 1600];
        depth[..800].fill((to_clip * to_view).project_point3(Vec3::ZERO).z);
        let mut twin = Backdrop::from(Image::new(view.size, Color::BLACK).unwrap());
        twin.depth = Some(depth.into());
        reference.rasterize(&view, Side::Both, &mut twin).unwrap();

        for image in [canvas.read(0), twin.color] {
            assert_eq!(pixel(&image, 20, 18), [0.0, 0.0, 0.5, 1.0]);
            assert_eq!(pixel(&image, 20, 22), BLUE_OVER_RED);
            // Under perspective the edges are a little beside those of the pixels.
            let covered = image.pixels().iter().filter(|pixel| pixel[0] + pixel[2] > 0.25);
            assert_eq!(covered.count(), 8 * 4 + 16 * 8);
        }
    }
}

#[test]
fn a_2d_view_has_pixel_units_and_y_down() {
    let projection = rh::proj::directx::orthographic(0.0, 32.0, 16.0, 0.0, -1.0, 1.0);
    let view = View::new(motes::Matrix::IDENTITY, projection.to_cols_array(), [32, 16]);
    on_both(|player| {
        add_square(player.scene(), 4.0, HALF_RED, [10.0, 3.0, 0.0]);
        add_square(player.scene(), 2.0, HALF_BLUE, [11.0, 4.0, 0.0]);
        let image = player.render(&view);
        assert_eq!(lit_pixels(&image), 16);
        assert_eq!(pixel(&image, 8, 1), [0.5, 0.0, 0.0, 1.0]);
        assert_eq!(pixel(&image, 11, 4), BLUE_OVER_RED, "the later instance is on top");
    });
}

#[test]
fn an_off_centre_projection_shifts_the_picture() {
    let projection = rh::proj::directx::frustum(0.0, 2.0, -0.5, 1.5, 1.0, 100.0);
    let view = View::new([0.0, 0.0, -10.0], projection.to_cols_array(), [20, 20]);
    on_both(|player| {
        add_square(player.scene(), 1.0, [1.0; 4], [3.5, 0.5, 0.0]);
        let image = player.render(&view);
        assert_eq!((lit_pixels(&image), pixel(&image, 3, 14)), (1, [1.0; 4]));
    });
}

#[test]
fn a_mirrors_oblique_near_plane_cuts_through_a_sprite() {
    let mut view = flat_view([16, 16]);
    // Depth is 0.5 at the origin, and now falls below 0 left of x = -2.
    view.projection.0[0][2] = 0.25;
    view.view.0[0][0] = -1.0;
    on_both(|player| {
        add_square(player.scene(), 4.0, [1.0; 4], [3.0, 0.0, 0.0]);
        let image = player.render(&view);
        assert_eq!((lit_pixels(&image), pixel(&image, 6, 8)), (4, [1.0; 4]));
    });
}

#[test]
fn an_emitter_off_screen_still_draws_its_plume() {
    let jet = effect(
        r#"{ "emission": { "count": 1 }, "launch": { "direction": [1, 0, 0], "speed": 1000 },
             "size": 4, "material": { "mask": "square" } }"#,
    );
    on_both(|player| {
        player.start_as(&jet, [-505.0, 0.0, 0.0]);
        player.play(0.5);
        // Even its centre is off screen.
        assert_eq!(lit_pixels(&player.render(&flat_view([8, 8]))), 4);
    });
}

#[test]
fn two_cameras_in_one_submit_each_have_their_own_matrices_and_order() {
    let mut host = Host::new(Targets::new(Rgba16Float));
    add_square(&mut host.scene, 4.0, HALF_RED, [4.0, 0.0, -1.0]);
    add_square(&mut host.scene, 4.0, HALF_BLUE, [4.0, 0.0, 1.0]);
    let [front, mut back, mut away] = [0; 3].map(|_| flat_view([16, 16]));
    back.view =
        rh::view::look_at_mat4(Vec3::Z * -100.0, Vec3::ZERO, Vec3::Y).to_cols_array().into();
    away.view = [50.0, 0.0, -100.0].into();
    let canvas = host.canvas([48, 16]);
    host.submit(|scene, encoder| {
        scene.prepare(encoder, &[front, back, away]).unwrap();
        let mut pass = canvas.clear(encoder, false);
        for view in [2, 0, 1] {
            pass.set_viewport(16.0 * view as f32, 0.0, 16.0, 16.0, 0.0, 1.0);
            scene.draw(&mut pass, view).unwrap();
        }
    });
    let image = canvas.read(0);
    assert_eq!(pixel(&image, 12, 8), BLUE_OVER_RED);
    assert_eq!(pixel(&image, 16 + 4, 8), RED_OVER_BLUE);
    assert_eq!(lit_pixels(&image), 32);
}

#[test]
fn a_view_shows_the_instances_that_share_a_layer_with_it() {
    on_both(|player| {
        for (layers, x, size) in [(0b001, -6.0, 2.0), (0b110, 0.0, 4.0), (0, 6.0, 6.0)] {
            let mut how = Spawn::from([x, 0.0, 0.0]);
            how.controls.layers = layers;
            add_square(player.scene(), size, [1.0; 4], how);
        }
        let mut view = flat_view([20, 8]);
        for (layers, lit) in [(u32::MAX, 20), (0b001, 4), (0b100, 16), (0b1000, 0), (0b011, 20)] {
            view.layers = layers;
            assert_eq!(lit_pixels(&player.render(&view)), lit, "layers {layers:b}");
        }
    });
}

/// On each back end: the far side of a split, then blue water over everything, then the near side.
fn through_water(view: &View, fill: impl Fn(&mut Scene)) -> [Image; 2] {
    let mut reference = Scene::on_cpu(&Options::default()).unwrap();
    fill(&mut reference);
    let mut twin = Backdrop::from(Image::new(view.size, Color::BLACK).unwrap());
    reference.rasterize(view, Side::Far, &mut twin).unwrap();
    for [r, g, b, _] in twin.color.pixels_mut() {
        (*r, *g, *b) = (*r / 2.0, *g / 2.0, *b / 2.0 + 0.5);
    }
    reference.rasterize(view, Side::Near, &mut twin).unwrap();

    let mut host = Host::new(Targets::new(Rgba16Float));
    fill(&mut host.scene);
    let (canvas, water) =
        (host.canvas(view.size), Wall::new(&host, view, [-99.0, -99.0, 0.0], HALF_BLUE));
    host.submit(|scene, encoder| {
        scene.prepare(encoder, std::slice::from_ref(view)).unwrap();
        let mut pass = canvas.clear(encoder, false);
        scene.draw_side(&mut pass, 0, Side::Far).unwrap();
        water.draw(&mut pass);
        scene.draw_side(&mut pass, 0, Side::Near).unwrap();
    });
    [twin.color, canvas.read(0)]
}

#[test]
fn the_hosts_water_is_drawn_between_the_particles_of_an_emitter_that_straddles_it() {
    // The first is born under the water and rises through it, the second is still under.
    let bubbles = effect(
        r#"{ "emission": { "rate": 4 }, "position": [-6, 0, -6], "size": 4, "color": [1, 0, 0, 0.5],
             "launch": { "direction": [1, 0, 1], "speed": 45.2548 }, "material": { "mask": "square" } }"#,
    );
    let mut view = every_projection().remove(4);
    for split in [
        Some(Split::Depth(10.0)),
        Some(Split::Plane { normal: [0.0, 0.0, 2.0], offset: 1.0 }),
        Some(Split::Plane { normal: [0.0, 0.0, -1.0], offset: 0.0 }),
        None,
    ] {
        view.split = split;
        let images = through_water(&view, |scene| {
            let bubbles = scene.load(&bubbles).unwrap();
            scene.spawn(bubbles, [0.0; 3]).unwrap();
            scene.update(0.25).unwrap();
        });
        for image in images {
            let under = if split.is_some() { BLUE_OVER_RED } else { RED_OVER_BLUE };
            assert_near(pixel(&image, 8, 20), under, 1e-3);
            assert_near(pixel(&image, 24, 20), RED_OVER_BLUE, 1e-3);
        }
    }
}

#[test]
fn a_slanting_water_plane_cuts_through_a_sprite() {
    // The camera is above the water, and the left-handed view is as good as any.
    let mut view = every_projection().remove(6);
    view.split = Some(Split::Plane { normal: [0.0, 1.0, 1.0], offset: 1.0 });
    for image in through_water(&view, |scene| add_square(scene, 8.0, HALF_RED, [0.0; 3])) {
        assert_eq!([17, 18].map(|y| pixel(&image, 20, y)), [RED_OVER_BLUE, BLUE_OVER_RED]);
    }
}
