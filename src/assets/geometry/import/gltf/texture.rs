//! Which texture coordinates a primitive's material reads, and how it transforms them.
//!
//! Tools that quantise coordinates put their scale in the material, as `KHR_texture_transform`.

use glam::{DAffine2, DVec2};
use serde_json::Value as Json;

use super::document::{Document, Primitive};

const COLOR_TEXTURES: [&str; 2] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
];
const OTHER_TEXTURES: [&str; 4] = [
    "/emissiveTexture",
    "/normalTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/occlusionTexture",
];

/// The name of the attribute that places a texture on the primitive, and the transform of its
/// values. The colour's texture decides, or else another that reads the first set.
pub(super) fn coordinates(document: &Document, primitive: &Primitive) -> (String, DAffine2) {
    let material = primitive.material.map_or(&Json::Null, |index| &document.materials[index]);
    let at = |path: &&str| material.pointer(path);
    let extensions = material["extensions"].as_object().into_iter().flat_map(|it| it.values());
    let settings = extensions.filter_map(Json::as_object).flatten();
    let of_extensions = settings.filter(|(key, _)| key.ends_with("Texture")).map(|it| it.1);
    let others = OTHER_TEXTURES.iter().filter_map(at).chain(of_extensions);
    let textures = COLOR_TEXTURES.iter().filter_map(at).chain(others.filter(|it| set_of(it) == 0));
    textures
        .map(|texture| (format!("TEXCOORD_{}", set_of(texture)), transform_of(texture)))
        .find(|(name, _)| primitive.attributes.contains_key(name))
        .unwrap_or_else(|| ("TEXCOORD_0".into(), DAffine2::IDENTITY))
}

fn extension(texture: &Json) -> &Json {
    &texture["extensions"]["KHR_texture_transform"]
}

fn set_of(texture: &Json) -> u32 {
    let set = extension(texture)["texCoord"].as_f64().or(texture["texCoord"].as_f64());
    set.unwrap_or(0.0) as u32
}

fn transform_of(texture: &Json) -> DAffine2 {
    let given = extension(texture);
    let pair = |key: &str, default| {
        DVec2::from([0, 1].map(|axis: usize| given[key][axis].as_f64().unwrap_or(default)))
    };
    // The turn is anticlockwise on the picture, whose V runs down.
    let angle = -given["rotation"].as_f64().unwrap_or(0.0);
    DAffine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0))
}
