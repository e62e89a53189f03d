//! Bevy's images and meshes as those of motes.

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues as Values};
use bevy::prelude::*;

/// Its values are taken as a file's would be, so a normal map may be in a linear format.
pub(crate) fn image(image: &Image) -> Result<motes::Image> {
    let mut converted = motes::Image::new(image.size().into(), motes::effect::Color::BLACK)?;
    let format = image.texture_descriptor.format;
    let has_bytes = format.block_copy_size(None) == Some(format.components().into());
    for (pixel, index) in converted.pixels_mut().iter_mut().zip(0..) {
        let color = match image.get_color_at(index % image.width(), index / image.width())? {
            Color::LinearRgba(stored) if has_bytes => Srgba::from_vec4(stored.to_vec4()).into(),
            color => color.to_linear(),
        };
        *pixel = (color.to_vec3() * color.alpha).extend(color.alpha).into();
    }
    Ok(converted)
}

pub(crate) fn positions(mesh: &Mesh) -> Result<&[[f32; 3]]> {
    Ok(mesh
        .try_attribute(Mesh::ATTRIBUTE_POSITION)?
        .as_float3()
        .ok_or("its positions are compressed")?)
}

/// The vertices keep their order, which skinning relies on.
pub(crate) fn mesh(mesh: &Mesh) -> Result<motes::geometry::Mesh> {
    let positions = positions(mesh)?;
    let indices = match mesh.try_indices_option()? {
        Some(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
        None => Vec::from_iter(0..positions.len() as u32),
    };
    let triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::PointList => Vec::new(),
        other => {
            return Err(format!("it is a {other:?}, and not a list of triangles or points").into());
        }
    };
    let mut converted = motes::geometry::Mesh::new(positions.into(), triangles)?;
    if let Some(Values::Float32x3(normals)) = mesh.attribute(Mesh::ATTRIBUTE_NORMAL) {
        converted = converted.with_normals(normals.clone())?;
    }
    if let Some(Values::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
        converted = converted.with_uvs(uvs.clone())?;
    }
    if let Some(Values::Float32x4(colors)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR) {
        converted = converted.with_colors(colors.clone())?;
    }
    Ok(converted)
}
