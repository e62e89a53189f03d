//! The shaders as naga sees them, with no device.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::specialize;
use crate::gpu::shaders::Root;
use crate::shared::*;

const ROOTS: [Root; 5] = [Root::Step, Root::View, Root::Sort, Root::Draw, Root::Capture];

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

/// Each kernel that is made exact, with every switch on.
fn exact_kernels() -> impl Iterator<Item = naga::Module> {
    let all = variants().into_iter().rev().nth(1).unwrap();
    let steps = parse(Root::Step).entry_points.into_iter().map(|entry| (Root::Step, entry.name));
    steps.chain([(Root::View, "inspect".into())]).map(move |(root, entry)| {
        let mut module = specialize(&parse(root), &[&entry], all);
        root.lower(&mut module, true, false);
        module
    })
}

fn functions_of(module: &naga::Module) -> impl Iterator<Item = &naga::Function> {
    module
        .functions
        .iter()
        .map(|(_, it)| it)
        .chain(module.entry_points.iter().map(|it| &it.function))
}

#[test]
fn exact_kernels_are_valid_as_they_are_written_out_for_a_browser() {
    for module in exact_kernels() {
        let validate = |module| {
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
        };
        let flags = naga::back::wgsl::WriterFlags::empty();
        let text = naga::back::wgsl::write_string(&module, &validate(&module), flags).unwrap();
        validate(&naga::front::wgsl::parse_str(&text).unwrap());
    }
}

#[test]
fn exact_kernels_leave_the_driver_only_functions_that_it_cannot_approximate() {
    use naga::MathFunction::*;
    // The inverse root is a guess, which is then corrected.
    let exact = [
        Abs,
        Min,
        Max,
        Clamp,
        Saturate,
        Sign,
        Floor,
        Ceil,
        Round,
        Trunc,
        CountOneBits,
        ReverseBits,
        FirstLeadingBit,
        InverseSqrt,
    ];
    for module in exact_kernels() {
        for (_, expression) in functions_of(&module).flat_map(|it| it.expressions.iter()) {
            assert!(
                !matches!(expression, naga::Expression::Math { fun, .. } if !exact.contains(fun)),
                "{expression:?}"
            );
        }
    }
}

/// Direct3D's FXC refuses that.
#[test]
fn no_shader_stores_to_a_vector_by_a_variable_index() {
    fn stores_in(block: &naga::Block) -> Vec<naga::Handle<naga::Expression>> {
        use naga::Statement::*;
        let of_statement = |statement: &naga::Statement| match statement {
            &Store { pointer, .. } => vec![pointer],
            Block(block) => stores_in(block),
            If { accept: a, reject: b, .. } | Loop { body: a, continuing: b, .. } => {
                [stores_in(a), stores_in(b)].concat()
            }
            Switch { cases, .. } => cases.iter().flat_map(|case| stores_in(&case.body)).collect(),
            _ => Vec::new(),
        };
        block.iter().flat_map(of_statement).collect()
    }
    let picks = |function: &naga::Function,
                 info: &naga::valid::FunctionInfo,
                 module: &naga::Module| {
        stores_in(&function.body).into_iter().any(|pointer| {
            let is_in_vector = matches!(
                info[pointer].ty.inner_with(&module.types),
                naga::TypeInner::ValuePointer { .. }
            );
            is_in_vector && matches!(function.expressions[pointer], naga::Expression::Access { .. })
        })
    };
    let culprits = |module: &naga::Module| {
        let info =
            Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module).unwrap();
        let of_functions = module.functions.iter().map(|(handle, _)| &info[handle]);
        let infos = of_functions
            .chain((0..module.entry_points.len()).map(|index| info.get_entry_point(index)));
        functions_of(module)
            .zip(infos)
            .filter(|(function, info)| picks(function, info, module))
            .count()
    };
    assert_eq!(ROOTS.map(|root| culprits(&parse(root))), [0; 5]);

    let code = "fn user_f(i: u32) { var v: vec4f; var m: mat2x2f; v[i] = 1.0; m[i][i] = 2.0; m[i] = v.xy; }";
    let mut authors = naga::front::wgsl::parse_str(code).unwrap();
    assert_eq!(culprits(&authors), 1);
    Root::Draw.lower(&mut authors, false, true);
    assert_eq!(culprits(&authors), 0);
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
