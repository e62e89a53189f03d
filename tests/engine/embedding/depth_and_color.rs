//! What particles make of the host's depth and colour: soft edges, decals and refraction.

use glam::Mat4;
use glam::camera::rh::proj::directx::{orthographic, perspective, perspective_infinite};
use motes::wgpu::{Backend, TextureFormat, TextureUsages};
use motes::{Backdrop, Error, Targets, View};

use crate::support::host::{Host, Wall, texture};
use crate::support::walls::*;
use crate::support::*;

const WHITE: [f32; 4] = [1.0; 4];

/// From z = 10, each standard and reversed, and right- and left-handed.
fn every_projection() -> impl Iterator<Item = View> {
    let fov = 2.0 * 0.4f32.atan();
    let projections = [
        perspective(fov, 1.0, 0.5, 50.0),
        perspective_infinite(fov, 1.0, 0.5),
        orthographic(-4.0, 4.0, -4.0, 4.0, 0.5, 50.0),
    ];
    let handed = |projection: Mat4| {
        [1.0, -1.0].map(|z| {
            let mirror = Mat4::from_scale([1.0, 1.0, z].into());
            let view = mirror * Mat4::from_translation([0.0, 0.0, -10.0].into());
            View::new(view.to_cols_array(), (projection * mirror).to_cols_array(), [32, 32])
        })
    };
    projections.into_iter().flat_map(handed).flat_map(|view| [reversed(&view), view])
}

/// It paints down -Z.
fn decal(z: f32, size: f32, color: [f32; 4], thickness: f32) -> String {
    let sprite = format!(r#""sprite": {{ "facing": "decal", "thickness": {thickness} }}"#);
    let more = format!(r#"{sprite}, "orientation": {{ "angles": [90, 0, 0] }}, {}"#, billboard(""));
    one([0.0, 0.0, z], size, color, &more)
}

#[test]
fn soft_edges_and_decals_follow_the_hosts_depth_alike_in_every_projection() {
    let soft = one([0.0; 3], 64.0, WHITE, &billboard(r#""soft": 8"#));
    on_both(|player| {
        // The wall comes through the billboard in the middle, and is 8 behind it 16 pixels on.
        let view = flat_view([48, 4]);
        let slope = walls(&view, |x, _| (-0.5 * x, [0.0; 3]));
        let image = shot(player, &[&soft], &view, &slope);
        for x in 0..48 {
            let expected = ((x as f32 - 23.5) / 16.0).clamp(0.0, 1.0);
            assert_near(rgb(&image, x, 1), [expected; 3], CLOSE);
        }
        let no_depth = Backdrop::from(slope.color.clone());
        assert_near(rgb(&shot(player, &[&soft], &view, &no_depth), 4, 1), [1.0; 3], CLOSE);

        // A decal is whole over three quarters of its box's depth, and then fades.
        let image = shot(player, &[decal(0.0, 64.0, WHITE, 16.0)], &view, &slope);
        for x in 0..48 {
            let expected = (4.0 - (x as f32 - 23.5).abs() / 4.0).clamp(0.0, 1.0);
            assert_near(rgb(&image, x, 1), [expected; 3], CLOSE);
        }

        let emitters = [
            one(
                [0.0; 3],
                7.0,
                [1.0, 0.0, 0.0, 1.0],
                &billboard(r#""soft": 2, "blend": "additive""#),
            ),
            one([0.0; 3], 7.0, [0.0, 1.0, 0.0, 1.0], &billboard(r#""blend": "additive""#)),
            decal(-0.5, 3.0, [0.0, 0.0, 1.0, 1.0], 1.0),
        ];
        showing(player, &staged(&emitters), |headless| {
            for view in every_projection() {
                println!("{:?}", view.projection);
                let step = walls(&view, |_, y| (if y > 0.0 { 1.0 } else { -0.5 }, [0.0; 3]));
                let image = headless.render_over(&view, &step).unwrap();
                assert_near(rgb(&image, 16, 13), [0.0; 3], CLOSE);
                assert_near(rgb(&image, 16, 19), [0.25, 1.0, 1.0], CLOSE);
                assert_near(rgb(&image, 24, 19), [0.25, 1.0, 0.0], CLOSE);

                let mut sky = step;
                sky.depth = Some(vec![f32::from(!view.reversed_z); 32 * 32]);
                let image = headless.render_over(&view, &sky).unwrap();
                assert_near(rgb(&image, 16, 19), [1.0, 1.0, 0.0], CLOSE);
            }
        });
    });
}

#[test]
fn soft_particles_fade_against_multisampled_depth() {
    let format = TextureFormat::Depth24PlusStencil8;
    let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float).depth(format).samples(4));
    let emitters = [
        one([0.0; 3], 64.0, [1.0, 0.0, 0.0, 1.0], &billboard(r#""soft": 8, "blend": "additive""#)),
        one(
            [0.0; 3],
            64.0,
            [0.0, 1.0, 0.0, 1.0],
            &billboard(r#""soft": 4, "blend": "additive", "half_resolution": true"#),
        ),
    ];
    host.start(&staged(&emitters), [0.0; 3]);
    host.scene.update(0.05).unwrap();
    let (mut view, mut canvas) = (flat_view([32, 32]), host.canvas([32, 32]));
    let walls = [[-4.0, -99.0, -2.0], [6.0, -99.0, 5.0]]
        .map(|corner| Wall::new(&host, &view, corner, [0.0, 0.0, 0.0, 1.0]));
    if host.device.adapter_info().backend == Backend::Gl {
        // It can't read multisampled textures, so there the edges stay hard.
        host.draw(&canvas, &view, &walls);
        assert_near([16, 28].map(|x| rgb(&canvas.read(0), x, 16)[0]), [1.0, 0.0], CLOSE);
        view.depth =
            Some(texture(&host.device, format, view.size, 4, TextureUsages::TEXTURE_BINDING));
        assert!(matches!(host.scene.prepare_commands(&[view]), Err(Error::Argument { .. })));
        return;
    }
    view.depth = Some(draw_opaque(&mut host, &mut canvas, |pass| {
        walls.iter().for_each(|wall| wall.draw(pass))
    }));
    host.submit(|scene, encoder| {
        scene.prepare(encoder, &[view]).unwrap();
        scene.draw(&mut canvas.resume(encoder), 0).unwrap();
    });
    let image = canvas.read(0);
    for (x, expected) in [(4, [1.0, 1.0, 0.0]), (16, [0.25, 0.5, 0.0]), (28, [0.0; 3])] {
        assert_near(rgb(&image, x, 16), expected, CLOSE);
    }
}

#[test]
fn refraction_displaces_what_is_behind_and_takes_nothing_from_in_front() {
    let lens = |color, more: &str| {
        one(
            [0.0; 3],
            40.0,
            color,
            &billboard(&format!(r#""refraction": {{ "strength": 10, {more} }}"#)),
        )
    };
    let emitters = [
        lens(WHITE, ""),
        lens(WHITE, r#""normal_map": "up.png""#),
        lens([0.5, 1.0, 1.0, 0.5], r#""normal_map": "up.png""#),
    ];
    // Red and green tell where a pixel came from.
    let place = |x: f32, y: f32| [0.5 + x / 50.0, 0.5 + y / 50.0, 0.0];
    let view = flat_view([41, 41]);
    on_both(|player| {
        let wall = walls(&view, |x, y| (-5.0, place(x, y)));
        let [ball, tilted, faint] =
            emitters.each_ref().map(|emitter| shot(player, &[emitter], &view, &wall));
        assert_near(rgb(&ball, 32, 20), place(6.0, 0.0), CLOSE);
        assert_near(rgb(&ball, 20, 11), place(0.0, 4.5), CLOSE);
        assert_near(rgb(&tilted, 20, 20), place(0.0, -6.0), CLOSE);
        assert_near(rgb(&faint, 20, 20), [0.375, place(0.0, -1.5)[1], 0.0], CLOSE);

        let post =
            |x: f32, y| if x.abs() < 2.5 { (5.0, [0.0, 0.0, 1.0]) } else { (-5.0, place(x, y)) };
        let image = shot(player, &emitters[..1], &view, &walls(&view, post));
        for x in 0..41 {
            assert_eq!(rgb(&image, x, 20)[2], f32::from((18..=22).contains(&x)), "at {x}");
        }
    });
}
