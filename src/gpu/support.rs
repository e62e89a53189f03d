//! What a device can do, asked before wgpu's validation would have to say it.

use crate::Error;
use crate::scene::TableSizes;
use crate::shared::*;

pub(super) fn check_device(device: &wgpu::Device) -> Result<(), Error> {
    let limits = device.limits();
    if limits.max_compute_workgroups_per_dimension == 0 {
        return Err(Error::Unsupported("it has no compute shaders".into()));
    }
    // No other device of a browser's is below WebGPU's default limits.
    let core = wgpu::Limits::defaults();
    if cfg!(web)
        && (limits.max_compute_invocations_per_workgroup
            < core.max_compute_invocations_per_workgroup
            || limits.max_color_attachments < core.max_color_attachments
            || limits.max_inter_stage_shader_variables < core.max_inter_stage_shader_variables)
    {
        let cause = "it is in WebGPU's compatibility mode, and core WebGPU is needed";
        return Err(Error::Unsupported(cause.into()));
    }
    macro_rules! require {
        ($($limit:ident >= $least:expr,)*) => {$(
            if limits.$limit < $least {
                let (name, has) = (stringify!($limit), limits.$limit);
                return Err(Error::Unsupported(format!("its {name} is {has}, and {} are needed", $least)));
            }
        )*};
    }
    require! {
        max_compute_workgroups_per_dimension >= 65_535,
        max_compute_invocations_per_workgroup >= 256,
        max_compute_workgroup_size_x >= 256,
        max_compute_workgroup_storage_size >= 10_256,
        max_storage_buffers_per_shader_stage >= 8,
        max_storage_buffer_binding_size >= 128 << 20,
        max_buffer_size >= 128 << 20,
        max_texture_dimension_2d >= crate::compile::MAX_ATLAS_SIDE,
    }
    Ok(())
}

pub(super) fn largest_binding(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    // Shaders reach into a buffer by 32-bit byte offsets, which some drivers take as signed.
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min((1 << 31) - 16)
}

pub(super) fn max_particles(device: &wgpu::Device) -> u32 {
    (largest_binding(device) / size_of::<ParticleCore>() as u64) as u32 / PAGE_SIZE * PAGE_SIZE
}

pub(super) fn check_tables(device: &wgpu::Device, sizes: TableSizes) -> Result<(), Error> {
    let tables = [
        ("emitters", sizes.emitters, size_of::<EmitterParams>()),
        ("words of curves, palettes and forces", sizes.words, size_of::<glam::UVec4>()),
        ("cells of fields, grids and meshes", sizes.cells, size_of::<glam::Vec4>()),
    ];
    for (what, rows, row_bytes) in tables {
        let most = largest_binding(device) / row_bytes as u64;
        if rows as u64 > most {
            return Err(Error::Limit(format!(
                "the scene would have {rows} {what}, and the device's storage buffers hold {most}"
            )));
        }
    }
    Ok(())
}
