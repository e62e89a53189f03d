//! All that differs between the supported versions of wgpu.

use wgpu::{BufferSlice, BufferView, BufferViewMut};

/// Only wgpu 31 can get from a device to its queue.
pub(crate) fn queue_of(_device: &wgpu::Device) -> Option<wgpu::Queue> {
    #[cfg(wgpu = "31")]
    return Some(_device.queue());
    #[cfg(not(wgpu = "31"))]
    None
}

/// The bytes of a slice whose mapping has succeeded, unless the device was lost since.
pub(crate) fn mapped(slice: BufferSlice) -> Option<BufferView> {
    #[cfg(wgpu = "29")]
    return Some(slice.get_mapped_range());
    #[cfg(not(wgpu = "29"))]
    slice.get_mapped_range().ok()
}

/// Likewise for writing. Ask [`is_known_lost`] first.
pub(super) fn mapped_mut(slice: BufferSlice) -> Option<BufferViewMut> {
    #[cfg(wgpu = "29")]
    return Some(slice.get_mapped_range_mut());
    #[cfg(not(wgpu = "29"))]
    slice.get_mapped_range_mut().ok()
}

/// Before version 31, native wgpu panics over a lost device's buffers and textures. It has no way to
/// ask whether a device is lost, but then it answers a request for a mapping at once.
pub(crate) fn is_known_lost(device: &wgpu::Device) -> bool {
    if cfg!(any(wgpu = "31", web)) {
        return false;
    }
    let (usage, (sender, answer)) = (wgpu::BufferUsages::MAP_WRITE, std::sync::mpsc::channel());
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    let probe = device.create_buffer(&descriptor);
    let ask = || probe.map_async(wgpu::MapMode::Write, .., move |result| _ = sender.send(result));
    super::catch_errors(device, ask).is_err() || matches!(answer.try_recv(), Ok(Err(_)))
}

/// Makes a texture that shaders can read, whatever its other `usage`.
pub(crate) fn texture(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    sample_count: u32,
) -> wgpu::Texture {
    device.create_texture(&describe(label, [width, height, 1], format, usage, sample_count))
}

/// Makes a texture that shaders read as an array, and that can be copied to and from.
pub(super) fn texture_array(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 3],
    format: wgpu::TextureFormat,
) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
    device.create_texture(&wgpu::TextureDescriptor {
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..describe(label, size, format, usage, 1)
    })
}

fn describe(
    label: &str,
    [width, height, depth_or_array_layers]: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    sample_count: u32,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: None,
    }
}
