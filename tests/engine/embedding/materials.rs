//! Billboards in a host's own passes: splits, several views, viewports, limits and bad views.

use motes::wgpu::{self, TextureFormat, TextureUsages};
use motes::{Error, Fog, Light, Lighting, Shadow, Side, Split, Targets, View};

use crate::support::host::{Host, Wall, texture};
use crate::support::walls::*;
use crate::support::*;

const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn with(mut view: View, change: impl FnOnce(&mut View)) -> View {
    change(&mut view);
    view
}

#[test]
fn each_view_has_its_own_light_fog_split_and_part_of_the_depth() {
    let mut host = Host::new(Targets::new(COLOR).depth(DEPTH));
    let smoke = billboard(r#""soft": 8, "lit": {}, "half_resolution": true"#);
    host.start(&staged(&[one([0.0; 3], 64.0, [1.0; 4], &smoke)]), [0.0; 3]);
    host.scene.update(0.05).unwrap();

    // Side by side. Only the right one has a wall, from the middle on.
    let (mut canvas, view) = (host.canvas([35, 20]), flat_view([16, 16]));
    let wall = Wall::new(&host, &view, [0.0, -99.0, -2.0], [0.0, 0.0, 0.0, 1.0]);
    let mut views =
        [([0, 0], [1.0, 0.0, 0.0]), ([19, 3], [0.0, 1.0, 0.0])].map(|(origin, light)| {
            with(view.clone(), |view| {
                (view.origin, view.lighting) = (origin, Lighting::new(light));
                view.fog = (origin == [0, 0]).then(|| Fog::linear([0.0, 0.0, 1.0], 0.0, 200.0));
            })
        });
    let enter = |pass: &mut wgpu::RenderPass, view: &View| {
        pass.set_viewport(view.origin[0] as f32, view.origin[1] as f32, 16.0, 16.0, 0.0, 1.0);
    };
    let depth = draw_opaque(&mut host, &mut canvas, |pass| {
        enter(pass, &views[1]);
        wall.draw(pass);
    });
    views.iter_mut().for_each(|view| view.depth = Some(depth.clone()));
    host.submit(|scene, encoder| {
        scene.prepare(encoder, &views).unwrap();
        let mut pass = canvas.resume(encoder);
        for (index, view) in views.iter().enumerate() {
            enter(&mut pass, view);
            scene.draw(&mut pass, index).unwrap();
        }
    });
    let image = canvas.read(0);
    assert_near(rgb(&image, 12, 8), [0.5, 0.0, 0.5], CLOSE);
    assert_near(rgb(&image, 17, 8), [0.0; 3], CLOSE);
    assert_near(rgb(&image, 26, 18), [0.0, 1.0, 0.0], CLOSE);
    assert_near(rgb(&image, 27, 18), [0.0, 0.25, 0.0], CLOSE);

    // Without the depth it is neither soft nor halved, and the pass's own test hides it.
    let canvas = host.canvas(view.size);
    let walls = [[-4.0, -99.0, -2.0], [1.0, -99.0, 5.0]]
        .map(|corner| Wall::new(&host, &view, corner, [0.0, 0.0, 0.0, 1.0]));
    host.draw(&canvas, &view, &walls);
    assert_near([8, 9].map(|x| rgb(&canvas.read(0), x, 8)[0]), [1.0, 0.0], CLOSE);

    // A split cuts a billboard pixel by pixel.
    let split = Split::Plane { normal: [1.0, 0.0, 1.0], offset: 1.0 };
    for (side, expected) in [(Side::Far, [1.0, 0.0]), (Side::Near, [0.0, 1.0])] {
        host.submit(|scene, encoder| {
            scene.prepare(encoder, &[with(view.clone(), |view| view.split = Some(split))]).unwrap();
            scene.draw_side(&mut canvas.clear(encoder, false), 0, side).unwrap();
        });
        assert_near([8, 9].map(|x| rgb(&canvas.read(0), x, 8)[0]), expected, CLOSE);
    }
}

#[test]
fn the_hosts_picture_and_shadow_map_are_read_from_their_origins() {
    let mut host = Host::new(Targets::new(COLOR).depth(DEPTH));
    let emitters = [
        one([0.0, 4.0, 0.0], 8.0, [1.0; 4], &billboard(r#""refraction": { "strength": 0 }"#)),
        one([0.0, -4.0, 0.0], 8.0, [1.0; 4], &billboard(r#""lit": { "curvature": 0 }"#)),
    ];
    host.start(&staged(&emitters), [0.0; 3]);
    host.scene.update(0.05).unwrap();

    // One canvas is both. Only its right half has a wall, over the right of that.
    let mut view = with(flat_view([16, 16]), |view| view.origin = [16, 0]);
    let (wall, atlas) =
        (Wall::new(&host, &view, [0.0, -99.0, 9.0], [0.5, 0.0, 0.0, 1.0]), host.canvas([32, 16]));
    host.submit(|_, encoder| {
        let mut pass = atlas.clear(encoder, false);
        pass.set_viewport(16.0, 0.0, 16.0, 16.0, 0.0, 1.0);
        wall.draw(&mut pass);
    });
    let picture = texture(
        &host.device,
        COLOR,
        [32, 16],
        1,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    );
    host.submit(|_, encoder| atlas.copy_to(encoder, &picture));
    view.color = Some(picture);
    view.lighting = Lighting::new([0.0; 3]).with(Light::directional([0.0, 0.0, -1.0], [1.0; 3]));
    view.lighting.shadow = Some(Shadow::new(0, &view));
    view.lighting.shadow.as_mut().unwrap().map = atlas.depth.clone();
    let image = host.render(&view);
    assert_near([5, 10].map(|x| rgb(&image, x, 4)[0]), [0.0, 0.5], CLOSE);
    assert_near([5, 10].map(|x| rgb(&image, x, 12)[0]), [1.0, 0.0], CLOSE);

    // Of an array of cascades the first is read, where that can be done.
    let cascades = host.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 32, height: 16, depth_or_array_layers: 3 },
        mip_level_count: 2,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: None,
    });
    view.lighting.shadow.as_mut().unwrap().map = Some(cascades);
    if host.device.adapter_info().backend == wgpu::Backend::Gl {
        assert!(matches!(host.scene.prepare_commands(&[view]), Err(Error::Argument { .. })));
    } else {
        assert_eq!(rgb(&host.render(&view), 5, 12), [0.0; 3]);
    }
}

#[test]
fn billboards_beyond_one_binding_are_drawn() {
    let mut host = Host::new(Targets::new(COLOR));
    for (count, x) in [(1 << 20, 99.0), (100, 0.0)] {
        let look = billboard("");
        let json = format!(r#"{{ "emission": {{ "count": {count} }}, "size": 9, {look} }}"#);
        host.start(&effect(&json), [x, 0.0, 0.0]);
    }
    assert!(rgb(&host.render(&flat_view([4, 4])), 2, 2)[0] > 0.9);
    assert_eq!(host.scene.left_out(0).unwrap(), 0);
    assert!(matches!(host.scene.left_out(1), Err(Error::Argument { .. })));
}

#[test]
fn bad_views_are_refused_before_wgpu_sees_them() {
    let mut host = Host::new(Targets::new(COLOR).depth(DEPTH));
    let make = |format, side, samples, usage| {
        Some(texture(&host.device, format, [side; 2], samples, usage))
    };
    let (read, unread) = (TextureUsages::TEXTURE_BINDING, TextureUsages::empty());
    let list = |size, usage| {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        Some(host.device.create_buffer(&descriptor))
    };
    let good = || flat_view([8, 8]);
    let sun = Light::directional([0.0, -1.0, 0.0], [1.0; 3]);
    let lit_by = |light| with(good(), |view| view.lighting.lights.push(light));
    let shadowed = |change: &dyn Fn(&mut Shadow)| {
        with(lit_by(sun), |view| change(view.lighting.shadow.insert(Shadow::new(0, &good()))))
    };
    let bad = [
        ("view's depth", with(good(), |view| view.depth = make(DEPTH, 8, 4, read))),
        ("view's color", with(good(), |view| view.color = make(COLOR, 8, 4, read))),
        ("view's color", with(good(), |view| view.color = make(COLOR, 7, 1, read))),
        ("view's color", with(good(), |view| view.color = make(COLOR, 8, 1, unread))),
        ("view's color", with(good(), |view| view.color = make(DEPTH, 8, 1, read))),
        (
            "view's color",
            with(good(), |view| view.color = make(TextureFormat::R32Uint, 8, 1, read)),
        ),
        (
            "view's color",
            with(good(), |view| {
                (view.color, view.origin) = (make(COLOR, 8, 1, read), [u32::MAX, 0])
            }),
        ),
        ("view's lights", with(good(), |view| view.lights = list(48, wgpu::BufferUsages::UNIFORM))),
        ("view's lights", with(good(), |view| view.lights = list(44, wgpu::BufferUsages::STORAGE))),
        ("view's lights", with(good(), |view| view.lights = list(50, wgpu::BufferUsages::STORAGE))),
        ("fill budget", with(good(), |view| view.fill_budget = Some(f32::NAN))),
        ("fog's end", with(good(), |view| view.fog = Some(Fog::linear([0.0; 3], 9.0, 1.0)))),
        ("fog's density", with(good(), |view| view.fog = Some(Fog::squared([0.0; 3], -1.0)))),
        ("ambient light", with(good(), |view| view.lighting = Lighting::new([f32::INFINITY; 3]))),
        ("light's direction", lit_by(Light::directional([0.0; 3], [1.0; 3]))),
        ("spot's direction", lit_by(Light::spot([0.0; 3], [1.0; 3], 1.0, [0.0; 3], [10.0, 20.0]))),
        (
            "spot's inner angle",
            lit_by(Light::spot([0.0; 3], [1.0; 3], 1.0, [1.0; 3], [30.0, 20.0])),
        ),
        ("view's slices", with(good(), |view| view.slices = vec![1.0, 2.0])),
        ("light's radius", lit_by(Light::point([0.0; 3], [1.0; 3], 0.0))),
        ("shadow", shadowed(&|shadow| shadow.light = 1)),
        ("shadow bias", shadowed(&|shadow| shadow.bias = 0.0)),
        ("shadow map", shadowed(&|shadow| shadow.map = make(COLOR, 8, 1, read))),
        ("shadow map", shadowed(&|shadow| shadow.map = make(DEPTH, 4, 1, read))),
        ("shadow map", shadowed(&|shadow| shadow.map = make(DEPTH, 8, 4, read))),
    ];
    let crowded = with(good(), |view| view.lighting.lights = vec![sun; 65]);
    host.submit(|scene, encoder| {
        for (name, view) in bad {
            let error = scene.prepare(encoder, &[good(), view]).unwrap_err();
            assert!(
                matches!(error, Error::Argument { .. }) && error.to_string().contains(name),
                "{error}"
            );
        }
        assert!(matches!(scene.prepare(encoder, &[crowded]), Err(Error::Limit(_))));
    });
}
