//! Shadow maps that are layers of the host's arrays.

use motes::wgpu::{self, TextureFormat, TextureUsages};
use motes::{Error, Light, Lighting, Shadow, Targets};

use crate::support::host::{Host, flat};
use crate::support::walls::*;
use crate::support::*;

/// Its layers stay 0, which shades everything, but for one that shades nothing.
fn array(host: &mut Host, layers: u32, open: u32) -> wgpu::Texture {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let mut descriptor = flat(TextureFormat::Depth32Float, [16, 16], usage);
    descriptor.size.depth_or_array_layers = layers;
    let map = host.device.create_texture(&descriptor);
    host.submit(|_, encoder| {
        let view = &map.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: open,
            array_layer_count: Some(1),
            ..Default::default()
        });
        let clear =
            wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(clear),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
    });
    map
}

#[test]
fn each_light_reads_its_own_layer_of_its_own_array() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float));
    host.start(
        &staged(&[one([0.0; 3], 9.0, [1.0; 4], &billboard(r#""lit": { "curvature": 0 }"#))]),
        [0.0; 3],
    );
    let [cascades, cube, third] =
        [(2, 1), (6, 4), (2, 0)].map(|(layers, open)| array(&mut host, layers, open));
    // The suns are as bright as the bits of a number.
    let under = |maps: &[(&wgpu::Texture, u32)]| {
        let mut view = flat_view([4, 4]);
        view.lighting = maps.iter().zip(0..).fold(
            Lighting::new([0.0; 3]),
            |lighting, (&(map, layer), index)| {
                let mut shadow = Shadow::new(index, &flat_view([16, 16]));
                (shadow.map, shadow.layer) = (Some(map.clone()), layer);
                lighting
                    .with(Light::directional([0.0, 0.0, -1.0], [(1 << index) as f32; 3]))
                    .with_shadow(shadow)
            },
        );
        view
    };
    let is_gl = host.device.adapter_info().backend == wgpu::Backend::Gl;
    let mut refusal = |maps: &[_]| host.scene.prepare_commands(&[under(maps)]).unwrap_err();
    assert!(refusal(&[(&cascades, 2)]).to_string().contains("no layer 2"));
    if is_gl {
        return assert!(refusal(&[(&cascades, 1)]).to_string().contains("one layer"));
    }
    assert!(matches!(
        refusal(&[(&cube, 0), (&cube, 1), (&cascades, 0), (&third, 0)]),
        Error::Limit(_)
    ));
    assert!(matches!(refusal(&[(&cube, 0); 17]), Error::Limit(_)));
    let cases: [(&[_], f32); 4] = [
        (&[(&cascades, 0)], 0.0),
        (&[(&cascades, 1)], 1.0),
        (&[(&cascades, 0), (&cascades, 1), (&cube, 3), (&cube, 4), (&cascades, 0)], 10.0),
        (&[(&third, 0), (&cube, 4), (&cascades, 0), (&cascades, 1)], 11.0),
    ];
    for (maps, light) in cases {
        assert_near(rgb(&host.render(&under(maps)), 2, 2), [light; 3], 0.02);
    }
}
