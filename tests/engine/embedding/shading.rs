//! A host's own WGSL for light, fog and tone mapping. A metre is a pixel.

use motes::wgpu::util::{BufferInitDescriptor, DeviceExt};
use motes::wgpu::{self, TextureFormat::Rgba16Float};
use motes::{Error, Rasterizer, Shading, Targets};

use crate::support::host::Host;
use crate::support::walls::*;
use crate::support::*;

/// It has names that the engine has too, and more lights than a view may have.
const LIGHTS: &str = "
    struct Corner { direction: vec3f, color: vec3f }
    @group(0) @binding(3) var<storage, read> view: vec4f;
    fn particle_light_count(position: vec3f, pixel: vec2f) -> u32 { return 100u; }
    fn particle_light(index: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> Corner {
        let is_dark = is_shadowed && position.x < 0.0;
        return Corner(vec3f(0.0, 4.0, 3.0), view.rgb * f32(!is_dark) / 100.0);
    }
    fn particle_ambient(position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
        return vec3f(0.0, 0.0, normal.z * pixel.y / 100.0);
    }";
const FOG: &str = "
    struct Fog { color: vec3f, transmittance: vec3f }
    fn particle_fog(position: vec3f, pixel: vec2f) -> Fog {
        return Fog(vec3f(0.0, 0.0, 0.25), vec3f(0.5, -position.z / 40.0, 0.0));
    }";
const TONE_MAP: &str =
    "fn particle_tone_map(color: vec3f) -> vec3f { return color / (1.0 + color); }";

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: true },
        has_dynamic_offset: true,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 3,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    }];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// The colours left and right of the middle. The host's light is (1, 0.5, 0).
fn shaded(code: &str, emitter: String, rasterizer: Rasterizer) -> [[f32; 3]; 2] {
    let mut host = Host::new(Targets::new(Rgba16Float));
    host.start(&staged(&[emitter]), [0.0; 3]);
    let (layout, mut view) = (layout(&host.device), flat_view([16, 16]));
    let words = [[0.0f32; 4]; 16].into_iter().chain([[1.0, 0.5, 0.0, 0.0]]).flatten();
    let contents = &Vec::from_iter(words.flat_map(f32::to_le_bytes));
    let buffer = &host.device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents,
        usage: wgpu::BufferUsages::STORAGE,
    });
    let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: 16.try_into().ok(),
    });
    let entries = &[wgpu::BindGroupEntry { binding: 3, resource }];
    let group = host.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries,
    });
    view.targets = host
        .scene
        .add_targets(&host.targets.clone().shading(Shading::new(code, [layout])))
        .unwrap();
    host.submit(|scene, encoder| {
        assert!(scene.prepare(encoder, std::slice::from_ref(&view)).is_err())
    });
    (view.bind_groups, view.rasterizer) = (vec![(group, vec![256])], rasterizer);
    let image = host.render(&view);
    [6, 9].map(|x| rgb(&image, x, 7))
}

#[test]
fn the_hosts_lights_shadows_and_probes_light_a_particle() {
    let sheet = |material| one([0.0; 3], 40.0, [1.0; 4], &billboard(material));
    let [left, right] = shaded(LIGHTS, sheet(r#""lit": { "curvature": 0 }"#), Rasterizer::Auto);
    assert_near(left, [0.0, 0.0, 0.075], CLOSE);
    assert_near(right, [0.6, 0.3, 0.075], CLOSE);
    let halved = sheet(r#""lit": { "backlight": 1, "shadowed": false }, "half_resolution": true"#);
    assert_near(shaded(LIGHTS, halved, Rasterizer::Auto)[0], [1.0, 0.5, 0.0], CLOSE);
    assert_near(shaded(LIGHTS, sheet(""), Rasterizer::Auto)[0], [1.0; 3], CLOSE);
}

#[test]
fn its_fog_tints_what_covers_and_hides_what_adds_and_its_tone_map_comes_last() {
    for mask in ["square", "rectangle"] {
        let seen = |code: &str, material: &str| {
            let material = format!(r#""material": {{ "mask": "{mask}", {material} }}"#);
            shaded(
                code,
                one([0.0, 0.0, -10.0], 6.0, [2.0, 1.0, 1.0, 0.5], &material),
                Rasterizer::Compute,
            )[0]
        };
        let (both, additive) = (&format!("{FOG}{TONE_MAP}"), r#""blend": "additive""#);
        assert_near(seen(FOG, ""), [0.5, 0.125, 0.125], CLOSE);
        assert_near(seen(both, ""), [0.25, 0.1, 0.1], CLOSE);
        assert_near(seen(both, r#""fog": false"#), [1.0 / 3.0, 0.25, 0.25], CLOSE);
        assert_near(seen(both, additive), [0.5, 0.125, 0.0], CLOSE);
        assert_near(seen(TONE_MAP, additive), [1.0, 0.5, 0.5], CLOSE);
    }
}

#[test]
fn wrong_code_is_refused_with_its_cause() {
    let mut host = Host::new(Targets::new(Rgba16Float));
    let cases = [
        ("fn particle_fog(", "expected"),
        ("fn particle_lights() {}", "none of the functions"),
        (
            "fn particle_light_count(p: vec3f, q: vec2f) -> u32 { return 1u; }",
            "lacks `particle_light`",
        ),
        ("fn particle_tone_map(color: vec4f) -> vec4f { return color; }", "wrong signature"),
        (LIGHTS, "no layout for group 0"),
    ];
    for (code, cause) in cases {
        let error = host
            .scene
            .add_targets(&host.targets.clone().shading(Shading::new(code, [])))
            .unwrap_err();
        assert!(
            matches!(error, Error::Argument { .. }) && error.to_string().contains(cause),
            "{error}"
        );
    }
}
