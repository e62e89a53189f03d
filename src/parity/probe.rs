//! Finding out, in a few milliseconds, how an adapter computes and how finely it rasterises.

use std::borrow::Cow;
use std::fmt;

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Error;
use crate::gpu::{buffer_with, catch_errors, texture};
use crate::headless::offscreen::{read_buffer, read_start_of, run};
use crate::headless::{Device, DeviceWithQueue, blocking};
use crate::shared::random;
use crate::wgsl::{Rigor, lower};

const CASES: u32 = 256;

/// What an adapter does with arithmetic that is left to it, and whether it keeps exact arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// It rounds `a * b + c` once.
    pub fuses: bool,
    /// It changes the order of sums or of products.
    pub regroups: bool,
    /// Some of its quotients or roots are not the nearest float.
    pub approximates: bool,
    /// It makes 0 of subnormal numbers.
    pub flushes: bool,
    /// None of that happens to [exact arithmetic](crate::Options::exact_arithmetic).
    pub keeps_exact_arithmetic: bool,
    /// The bits below the pixel that its rasteriser moves corners to, unless it has more than 8.
    pub subpixel_bits: Option<u32>,
}

impl Probe {
    blocking! {
        /// Asks the device. Its rasteriser is tried on a picture of `size`.
        pub fn run(device: &DeviceWithQueue, size: [u32; 2]) -> Result<Self, Error> = run_async;
    }

    /// `run` without blocking.
    pub async fn run_async(device: &DeviceWithQueue, size: [u32; 2]) -> Result<Self, Error> {
        let device = Device::of(device);
        Ok(Self {
            subpixel_bits: subpixel_bits(&device, size).await?,
            ..Self::of_arithmetic(&device).await?
        })
    }

    pub(super) async fn of_arithmetic(device: &Device) -> Result<Self, Error> {
        let operands = |case| [0, 1, 2].map(|channel| 0.5 + 3.0 * random(case, channel));
        let given = |[a, b, c]: [f32; 3]| [[a, b, c, 1e-20], [a, b, c, 1e-20], [0.0; 4], [0.0; 4]];
        let results =
            work_out(device, &(0..CASES).map(operands).map(given).collect::<Vec<_>>()).await?;
        let mut differs = [[false; 6]; 2];
        for ([a, b, c], found) in (0..CASES).map(operands).zip(results) {
            let right = [a * b + c, (a + 1.7) + 2.3, (b * 1.7) * 2.3, a / b, c.sqrt(), 0.0];
            for (differs, found) in differs.iter_mut().zip(found) {
                (0..right.len()).for_each(|index| differs[index] |= found[index] != right[index]);
            }
        }
        let [[fuses, sums, products, quotients, roots, has_subnormals], when_exact] = differs;
        Ok(Self {
            fuses,
            regroups: sums || products,
            approximates: quotients || roots,
            flushes: !has_subnormals,
            keeps_exact_arithmetic: !when_exact.contains(&true),
            subpixel_bits: None,
        })
    }
}

fn shader(device: &Device) -> wgpu::ShaderModule {
    let mut module =
        naga::front::wgsl::parse_str(include_str!("probe.wgsl")).expect("a test runs it");
    lower(&mut module, None, Rigor::Bounded);
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("motes probe"), source })
}

async fn work_out(device: &Device, cases: &[[[f32; 4]; 4]]) -> Result<Vec<[[f32; 8]; 2]>, Error> {
    let buffer = run(device, |encoder| {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let buffer = buffer_with(device, "motes probe", usage, bytemuck::cast_slice(cases));
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &shader(device),
            entry_point: Some("work_out"),
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.dispatch_workgroups(CASES / 64, 1, 1);
        Ok(buffer)
    })?;
    read_start_of(device, &buffer, cases.len()).await
}

pub(super) async fn subpixel_bits(device: &Device, size: [u32; 2]) -> Result<Option<u32>, Error> {
    let (size, format) = ([size[0].next_multiple_of(2).max(16), 16], TextureFormat::R32Uint);
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let make = || texture(device, "motes probe", size, format, usage, 1);
    let target = catch_errors(device, make).map_err(Error::Device)?;
    let found: Vec<f32> = read_buffer(device, 1, |encoder, buffer| {
        draw_triangle(device, encoder, &target);
        let origin = wgpu::Origin3d { x: size[0] / 2, y: size[1] / 2, z: 0 };
        let middle = wgpu::TexelCopyTextureInfo { origin, ..target.as_image_copy() };
        let to = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(middle, to, Default::default());
    })
    .await?;
    // Rounding to a grid moves a third of a pixel by a third of the grid's step.
    let bits = (-(3.0 * found[0].abs()).log2()).round() as u32;
    // The floats on the way can make 8 bits look like 9.
    Ok((bits <= 9).then_some(bits.clamp(4, 8)))
}

fn draw_triangle(device: &Device, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
    let (module, constants) = (&shader(device), &[("WIDTH", f64::from(target.width()))]);
    let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &[Some(target.format().into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let view = &target.create_view(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let color_attachments = &[Some(attachment)];
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let habits = [
            (self.fuses, "fuses multiplications with additions"),
            (self.regroups, "regroups sums or products"),
            (self.approximates, "approximates quotients or roots"),
            (self.flushes, "flushes subnormal numbers"),
        ];
        let habits: Vec<_> =
            habits.into_iter().filter_map(|(has, habit)| has.then_some(habit)).collect();
        match habits.is_empty() {
            true => f.write_str("the adapter computes as IEEE 754 says")?,
            false => write!(f, "the adapter {}", habits.join(", "))?,
        }
        let verdict = if self.keeps_exact_arithmetic { "holds" } else { "DOES NOT HOLD" };
        write!(f, "; exact arithmetic {verdict} on it; its rasteriser has ")?;
        match self.subpixel_bits {
            Some(bits) => write!(f, "{bits} bits below the pixel"),
            None => f.write_str("more than 8 bits below the pixel"),
        }
    }
}
