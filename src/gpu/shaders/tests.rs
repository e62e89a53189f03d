//! The shaders as naga sees them, with no device.

use std::collections::HashMap;
use std::mem::offset_of;

use encase::ShaderType;
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::Module;
use crate::gpu::{draw, sort, view};
use crate::program::records::{self, Layout, PAGE_SIZE};
use crate::program::{CURVE_WORDS, RAMP_WORDS, features, look, rows};
use crate::reference::{card, crowd, fill, fuse, inspect, random, sprite};
use crate::scene::lens::Lens;
use crate::scene::{census, environment, lens, notes, reports};

fn modules() -> impl Iterator<Item = Module> {
    Module::ALL
        .iter()
        .copied()
        .filter(|module| ![Module::Base, Module::Common, Module::Cards].contains(module))
}

fn parse(module: Module) -> naga::Module {
    let source = module.source(None);
    naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{module:?}: {}", error.emit_to_string(&source)))
}

fn validate(module: &naga::Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
}

/// The size and the members' offsets of every struct in any module.
fn structs() -> HashMap<String, (usize, Vec<(String, usize)>)> {
    let mut structs = HashMap::new();
    for module in modules().map(parse) {
        for (_, ty) in module.types.iter() {
            if let (Some(name), naga::TypeInner::Struct { members, span }) = (&ty.name, &ty.inner) {
                let member = |m: &naga::StructMember| (m.name.clone().unwrap(), m.offset as usize);
                structs
                    .insert(name.clone(), (*span as usize, members.iter().map(member).collect()));
            }
        }
    }
    structs
}

fn offset_of(name: &str, member: &str) -> u64 {
    structs()[name].1.iter().find(|(other, _)| other == member).unwrap().1 as u64
}

#[test]
fn every_variant_is_valid_at_baseline_capabilities() {
    for name in modules() {
        let module = parse(name);
        let info = validate(&module);
        let switches: Vec<_> =
            module.overrides.iter().map(|(_, o)| o.name.clone().unwrap()).collect();
        // Each feature alone, none and all. Switches are on or off.
        let masks = (0..32).map(|bit| 1u32 << bit).chain([0, u32::MAX]);
        let variants = masks.flat_map(|mask| (0..1u32 << switches.len()).map(move |on| (mask, on)));
        for (mask, on) in variants.filter(|&(mask, on)| {
            mask.count_ones() != 1
                || (on == 0 && ![Module::Cull, Module::PaintMultisampled].contains(&name))
        }) {
            let value = |(switch, bit): (&String, u32)| {
                (
                    switch.clone(),
                    f64::from(if switch == "FEATURES" || switch == "LOOKS" {
                        mask
                    } else {
                        on >> bit & 1
                    }),
                )
            };
            let constants = switches.iter().zip(0..).map(value).collect();
            let (specialised, _) = process_overrides(&module, &info, None, &constants)
                .unwrap_or_else(|error| panic!("{name:?} with {constants:?}: {error}"));
            validate(&specialised);
        }
    }
}

#[test]
fn shared_structs_have_the_same_layout_in_rust_and_wgsl() {
    let in_wgsl = structs();
    let in_rust: [&[Layout]; 10] = [
        look::SHARED_STRUCTS,
        card::SHARED_STRUCTS,
        draw::SHARED_STRUCTS,
        environment::SHARED_STRUCTS,
        rows::SHARED_STRUCTS,
        records::SHARED_STRUCTS,
        sprite::SHARED_STRUCTS,
        inspect::SHARED_STRUCTS,
        census::SHARED_STRUCTS,
        sort::SHARED_STRUCTS,
    ];
    for &(name, size, fields) in in_rust.into_iter().flatten() {
        let named = fields.iter().filter(|(field, _)| !field.starts_with('_'));
        let fields = named.map(|&(field, offset)| (field.to_owned(), offset)).collect();
        assert_eq!(in_wgsl[name], (size, fields), "{name}");
    }
    assert_eq!(in_wgsl["SpritePage"].0, size_of::<sprite::SpritePage>());
    assert_eq!(in_wgsl["Lens"].0 as u64, Lens::min_size().get());
    assert_eq!(
        [offset_of("ParticleLights", "lights"), in_wgsl["ParticleLight"].0 as u64],
        view::LIGHT_BYTES
    );
    assert_eq!(offset_of("Tally", "light"), view::TALLY_HEAD_BYTES);
    assert_eq!(offset_of("FinishedTally", "light"), view::TALLY_HEAD_BYTES);
}

#[test]
fn shared_constants_have_the_same_value_in_rust_and_wgsl() {
    let mut in_wgsl = HashMap::new();
    for module in modules().map(parse) {
        for (_, constant) in module.constants.iter() {
            if let naga::Expression::Literal(naga::Literal::U32(value)) =
                module.global_expressions[constant.init]
            {
                in_wgsl.insert(constant.name.clone().unwrap(), value);
            }
        }
    }
    let in_rust = [
        records::SHARED_CONSTANTS,
        random::SHARED_CONSTANTS,
        sprite::SHARED_CONSTANTS,
        sort::SHARED_CONSTANTS,
        draw::SHARED_CONSTANTS,
        rows::SHARED_CONSTANTS,
        features::SHARED_CONSTANTS,
        notes::SHARED_CONSTANTS,
        reports::SHARED_CONSTANTS,
        crowd::SHARED_CONSTANTS,
        look::SHARED_CONSTANTS,
        fill::SHARED_CONSTANTS,
        fuse::SHARED_CONSTANTS,
        lens::SHARED_CONSTANTS,
        environment::SHARED_CONSTANTS,
        &[
            ("PAGE_SIZE", PAGE_SIZE),
            ("RAMP_WORDS", RAMP_WORDS as u32),
            ("CURVE_WORDS", CURVE_WORDS as u32),
            ("RANK_NOTE", notes::SURROUNDINGS + offset_of!(notes::Surroundings, rank) as u32 / 16),
        ],
    ];
    for &(name, value) in in_rust.into_iter().flatten() {
        assert_eq!(in_wgsl.get(name), Some(&value), "{name}");
    }
}
