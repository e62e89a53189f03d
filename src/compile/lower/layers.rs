//! A material's layers, and what else its particles have in `material_values`.

use glam::DVec4;

use crate::compile::{EmitterProgram, TablesBuilder, name_key};
use crate::effect::{Channel, LayerSource, LayerUsage, MaterialLayer, Value, Wrap};
use crate::shared::*;

pub(super) fn add_layers(
    render: &mut RenderParams,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) {
    let (material, mut sheet) = (&program.settings.material, FIRST_LAYER_SHEET);
    let lower = |(index, layer): (usize, &MaterialLayer)| {
        let params = params_of(layer, &format!("layer {index}"), sheet, tables);
        sheet += u32::from(!layer.texture.is_empty());
        params
    };
    let layers: Vec<_> = material.layers.iter().enumerate().map(lower).collect();
    (render.first_layer, render.layers) = (tables.push_all(&layers), layers.len() as u32);
    render.gradient = tables.curve(&material.gradient);
    (render.value_words, render.code) = (program.style.value_words, program.style.custom as u32);
}

fn params_of(
    layer: &MaterialLayer,
    name: &str,
    sheet: u32,
    tables: &mut TablesBuilder,
) -> LayerParams {
    let mut vector = |part: &str, values: [&Value; 3]| {
        tables.vector(&values.map(Value::clone), &format!("{name} {part}"), 1.0)
    };
    let [along_u, along_v] = [0, 1].map(|axis| {
        vector(["u", "v"][axis], [&layer.tiling[axis], &layer.offset[axis], &layer.scroll[axis]])
    });
    let [color, other_color] = layer.color.range.map(|color| DVec4::from(color.0).as_vec4());
    LayerParams {
        kind: kind_of(layer, sheet),
        color,
        color_span: other_color - color,
        along_u,
        along_v,
        levels: vector("levels", [&layer.levels[0], &layer.levels[1], &layer.power]),
        amounts: vector("amounts", [&layer.strength, &layer.threshold, &layer.edge]),
        color_sampling: tables.sampling(&layer.color, name_key(name)),
        rotation: tables.scalar_in(&layer.rotation, &format!("{name} rotation"), 1.0 / 360.0),
    }
}

fn kind_of(layer: &MaterialLayer, sheet: u32) -> LayerKind {
    let source = match layer.source {
        LayerSource::Texture => SOURCE_TEXTURE,
        LayerSource::Fresnel => SOURCE_FRESNEL,
        LayerSource::Contact => SOURCE_CONTACT,
    };
    let usage = match layer.usage {
        LayerUsage::Color => USE_COLOR,
        LayerUsage::Add => USE_ADD,
        LayerUsage::Mask => USE_MASK,
        LayerUsage::Distort => USE_DISTORT,
        LayerUsage::Dissolve => USE_DISSOLVE,
        LayerUsage::Displace => USE_DISPLACE,
        LayerUsage::Unused => USE_NONE,
    };
    let [u, v] = layer.wraps().map(|wrap| match wrap {
        Wrap::Repeat => 0,
        Wrap::Mirror => MAPPING_MIRROR_U,
        Wrap::Clamp => MAPPING_CLAMP_U,
    });
    let is_data = layer.channel_read() == Channel::Data;
    let mapping = u
        | (v << 1)
        | (u32::from(layer.polar) * MAPPING_POLAR)
        | (u32::from(is_data) * MAPPING_DATA);
    LayerKind { source, usage, sheet, mapping }
}
