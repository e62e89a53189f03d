//! The shaders as naga sees them, with no device.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::specialize;
use crate::gpu::shaders::Root;
use crate::shared::*;

const ROOTS: [Root; 4] = [Root::Step, Root::View, Root::Sort, Root::Draw];

fn parse(root: Root) -> naga::Module {
    naga::front::wgsl::parse_str(root.source())
        .unwrap_or_else(|error| panic!("{root:?}: {}", error.emit_to_string(root.source())))
}

/// No switch, all of them, and each alone.
fn variants() -> Vec<Variant> {
    let mut each: Vec<_> = Features::all().iter().map(Variant::from).collect();
    each.extend(ForceKinds::all().iter().map(Variant::from));
    each.extend(Attributes::all().iter().map(Variant::from));
    each.extend(MaterialFlags::all().iter().map(Variant::from));
    each.extend(PassFlags::all().iter().map(Variant::from));
    each.extend([each.iter().fold(Variant::default(), |all, &one| all | one), Variant::default()]);
    each
}

fn storage_buffers(module: &naga::Module) -> usize {
    let spaces = module.global_variables.iter().map(|(_, variable)| variable.space);
    spaces.filter(|space| matches!(space, naga::AddressSpace::Storage { .. })).count()
}

#[test]
fn every_variant_is_valid_at_baseline_capabilities_and_has_no_switch_left() {
    for root in ROOTS {
        let whole = parse(root);
        let entries: Vec<_> = whole.entry_points.iter().map(|entry| &entry.name[..]).collect();
        for variant in variants() {
            let module = specialize(&whole, &entries, variant);
            let checked =
                Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            checked.unwrap_or_else(|error| panic!("{root:?} with {variant:?}: {error:?}"));
            assert!(module.overrides.is_empty());
        }
    }
}

#[test]
fn every_entry_point_fits_the_default_limits_and_the_step_has_bindings_to_spare() {
    let all = variants().into_iter().rev().nth(1).unwrap();
    for root in ROOTS {
        let whole = parse(root);
        for entry in &whole.entry_points {
            let count = |variant| storage_buffers(&specialize(&whole, &[&entry.name], variant));
            assert!(count(all) <= 8, "{} binds {}", entry.name, count(all));
            let without_loops = Variant { features: all.features - Features::CUSTOM_LOOPS, ..all };
            assert!(root != Root::Step || count(without_loops) <= 6, "{}", entry.name);
        }
    }
}

#[test]
fn a_variant_holds_only_the_code_that_its_switches_reach() {
    let whole = parse(Root::Step);
    let has = |variant: Variant, name: &str| {
        let module = specialize(&whole, &["simulate"], variant);
        module.functions.iter().any(|(_, function)| function.name.as_deref() == Some(name))
    };
    for (variant, name) in [
        (Variant::from(ForceKinds::TURBULENCE), "curl_noise"),
        (ForceKinds::ATTRACT.into(), "attract_force"),
        (ForceKinds::JITTER.into(), "wander"),
        (Features::SOLID_COLLIDERS.into(), "sweep"),
        (Features::SELF_COLLISION.into(), "contact_response"),
        (Attributes::SPIN.into(), "attribute_address"),
    ] {
        assert!(has(variant, name) && !has(ForceKinds::VORTEX.into(), name), "{name}");
    }
}

#[test]
fn the_generated_shaders_that_are_checked_in_are_up_to_date() {
    for (name, generated, checked_in) in include!(concat!(env!("OUT_DIR"), "/shared/all.rs")) {
        let path = format!("shaders/shared/{name}.wesl");
        if generated != checked_in {
            assert!(
                std::env::var_os("MOTES_BLESS").is_some(),
                "{path} is stale: run tools/generate"
            );
            std::fs::write(path, generated).unwrap();
        }
    }
}
