//! The calls that read and write the host's own buffers and textures. All of it happens in the next
//! `prepare`, so the host's shaders must have written them by then.

use super::readback::export_kernels;
use super::support::largest_binding;
use crate::shared::*;
use crate::{Error, Gpu, Scene};

fn check_buffer(
    device: &wgpu::Device,
    name: &'static str,
    buffer: &wgpu::Buffer,
    bytes: u64,
) -> Result<(), Error> {
    let (size, most) = (buffer.size(), largest_binding(device));
    if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
        Err(Error::argument(name, "it doesn't have the usage STORAGE"))
    } else if !(bytes.max(4)..=most).contains(&size) || !size.is_multiple_of(4) {
        Err(Error::argument(
            name,
            format!("it has {size} bytes, and needs a multiple of 4 from {bytes} to {most}"),
        ))
    } else {
        Ok(())
    }
}

impl Scene<Gpu> {
    /// [`emit`](Self::emit) with the first `count` records of a storage buffer. A record whose size is
    /// 0 gives no birth, so a shader can fill a cleared buffer as far as it likes.
    ///
    /// ```wgsl
    /// struct Birth {                    // 112 bytes
    ///     position: vec3f, size: f32,
    ///     velocity: vec3f, lifetime: f32,
    ///     normal: vec3f,
    ///     color: vec4f,
    ///     attributes: array<f32, 12>,
    /// }
    /// ```
    pub fn emit_from_buffer(
        &mut self,
        id: InstanceId,
        emitter: &str,
        buffer: &wgpu::Buffer,
        count: u32,
    ) -> Result<(), Error> {
        let check =
            |bytes| check_buffer(&self.backend.context.device, "births' buffer", buffer, bytes);
        self.world.emit_from_buffer((id, emitter), buffer, count, check)
    }

    /// [`set_vertices`](Self::set_vertices) with a storage buffer. The first vertex has its three
    /// floats at `offset`, and each next one `stride` bytes on.
    pub fn set_vertices_from_buffer(
        &mut self,
        id: InstanceId,
        emitter: &str,
        buffer: &wgpu::Buffer,
        offset: u32,
        stride: u32,
    ) -> Result<(), Error> {
        if !(offset | stride).is_multiple_of(4) || stride < 12 {
            return Err(Error::argument(
                "vertices",
                "the offset and the stride are multiples of 4, and the stride at least 12",
            ));
        }
        let check =
            |bytes| check_buffer(&self.backend.context.device, "vertices' buffer", buffer, bytes);
        self.world.set_vertices_from_buffer((id, emitter), buffer, [offset / 4, stride / 4], check)
    }

    /// [`set_grid`](Self::set_grid) with a 3D texture of the grid's size. Its red, green and blue are a
    /// vector, or its red a distance.
    pub fn set_grid_from_texture(
        &mut self,
        effect: EffectId,
        name: &str,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        let is_float = matches!(
            texture.format().sample_type(None, None),
            Some(wgpu::TextureSampleType::Float { .. })
        );
        if !(is_float
            && texture.dimension() == wgpu::TextureDimension::D3
            && texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING))
        {
            return Err(Error::argument(
                "grid's texture",
                "it must be 3D, be read as floats, and have the usage TEXTURE_BINDING",
            ));
        }
        self.world.set_grid_from_texture(effect, name, texture)
    }

    /// Has the next [`prepare`](Self::prepare) fill a storage buffer with an emitter's live particles,
    /// as they are now and as many as fit. The first call compiles.
    ///
    /// ```wgsl
    /// struct Particle {                 // 128 bytes
    ///     position: vec3f, age: f32,
    ///     velocity: vec3f, lifetime: f32,
    ///     color: vec4f,
    ///     orientation: vec4f,
    ///     size: f32, seed: u32,
    ///     @align(16) attributes: array<f32, 12>,
    /// }
    /// struct Particles { count: u32, particles: array<Particle> }  // from byte 16
    /// ```
    pub fn export(
        &mut self,
        id: InstanceId,
        emitter: &str,
        buffer: &wgpu::Buffer,
    ) -> Result<(), Error> {
        let context = &self.backend.context;
        check_buffer(
            &context.device,
            "particles' buffer",
            buffer,
            16 + size_of::<ExportedParticle>() as u64,
        )?;
        export_kernels()
            .into_iter()
            .try_for_each(|key| context.compiler.compile(key, None))
            .map_err(Error::Device)?;
        self.world.export(id, emitter, buffer)
    }
}
