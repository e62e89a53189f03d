//! What particles put into a host's shadow maps. A metre is a texel.

use motes::effect::Color;
use motes::wgpu::TextureFormat::{Depth32Float, Rgba16Float};
use motes::{Image, Options, Scene, ShadowFilter, Targets};

use crate::support::host::{Host, Wall};
use crate::support::walls::*;
use crate::support::*;

fn caster(z: f32, alpha: f32) -> String {
    one([0.0, 0.0, z], 40.0, [1.0, 1.0, 1.0, alpha], &billboard(r#""casts_shadows": true"#))
}

#[test]
fn an_opacity_map_is_even_and_leaves_out_what_is_behind_the_hosts_casters() {
    let other = one([0.0; 3], 40.0, [1.0; 4], &billboard(""));
    let (effect, view) =
        (staged(&[caster(50.0, 0.3), caster(0.0, 0.5), other]), flat_view([16; 2]));
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    let id = scene.load(&effect).unwrap();
    scene.spawn(id, [0.0; 3]).unwrap();
    let mut backdrop = walls(&view, |x, _| (if x > 0.0 { 10.0 } else { -90.0 }, [0.0; 3]));
    backdrop.color = Image::new(view.size, Color::BLACK).unwrap();
    scene.rasterize_shadow_opacity(&view, &mut backdrop).unwrap();

    let mut host = Host::new(Targets::shadow_opacity(Rgba16Float).depth(Depth32Float));
    host.start(&effect, [0.0; 3]);
    let (canvas, roof) =
        (host.canvas(view.size), Wall::new(&host, &view, [0.0, -9.0, 10.0], [0.0, 0.0, 0.0, 1.0]));
    host.draw(&canvas, &view, &[roof]);
    for image in [backdrop.color, canvas.read(0)] {
        for (index, pixel) in image.pixels().iter().enumerate() {
            assert_near([pixel[0]], [if index % 16 < 8 { 0.65 } else { 0.3 }], CLOSE);
        }
    }
}

#[test]
fn a_depth_map_is_even_under_the_filter_that_its_view_names() {
    let effect = staged(&[caster(0.0, 0.3), caster(9.0, 0.2), caster(19.0, 0.15)]);
    on_both(|player| {
        for (filter, width) in [(ShadowFilter::Narrow, 1), (ShadowFilter::Wide, 4)] {
            let (mut view, mut map) = (flat_view([16; 2]), [1.0; 256]);
            view.shadow_filter = filter;
            showing(player, &effect, |headless| headless.cast_shadows(&view, &mut map).unwrap());
            let dark = |corner: usize| {
                (0..width * width)
                    .filter(|it| map[corner + it / width * 16 + it % width] < 1.0)
                    .count()
            };
            let mut corners = (0..12).flat_map(|y| (0..12).map(move |x| 16 * y + x));
            assert!(corners.all(|corner| dark(corner) == dark(0)), "{width}");
            assert!(width == 1 || (1..width * width).contains(&dark(0)));
        }
    });
}

#[test]
fn what_is_before_a_suns_near_plane_casts_too() {
    on_both(|player| {
        for view in [flat_view([4; 2]), reversed(&flat_view([4; 2]))] {
            let near = f32::from(view.reversed_z);
            let mut map = [1.0 - near; 16];
            showing(player, &staged(&[caster(300.0, 1.0)]), |headless| {
                headless.cast_shadows(&view, &mut map).unwrap()
            });
            assert_near(map, [near; 16], 1e-6);
        }
    });
}

#[test]
fn solid_shadows_darken_as_much_as_dithered_ones_on_average() {
    let puffs = effect(
        r#"{ "emission": { "count": 4000 }, "shape": { "type": "box", "size": [280, 280, 0] }, "size": 4,
             "color": [1, 1, 1, 0.5], "material": { "mask": "square", "casts_shadows": true } }"#,
    );
    on_both(|player| {
        let (mut view, mut map) = (flat_view([256; 2]), vec![1.0; 1 << 16]);
        view.shadow_filter = ShadowFilter::Narrow;
        showing(player, &puffs, |headless| headless.cast_shadows(&view, &mut map).unwrap());
        let lit = map.iter().filter(|&&depth| depth == 1.0).count() as f32 / 65536.0;
        assert_near([lit], [(-0.5 * 4000.0 * 16.0 / 78400f32).exp()], 0.02);
    });
}
