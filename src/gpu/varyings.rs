//! Writes `draw/varyings.wesl` anew for each pipeline, so that it passes on just the members of
//! `Corner` that its pixels read, packed four to a location.

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Handle, Module, ScalarKind, Type, TypeInner};

use crate::shared::MaterialFlags;

/// The first member that is the same all over a billboard, and the first that always is.
const FIRST_OF_BANDS: &str = "color";
const FIRST_FLAT: &str = "row";

/// One number of a `Corner`: how WGSL reaches it, and whether it is a float.
type Word = (String, bool);

/// Replaces the stand-ins in `source`. `pixels` is the variant of the fragment shader alone.
pub(super) fn fit_varyings(source: &str, pixels: &Module, flags: MaterialFlags) -> String {
    let (mut smooth, mut flat) = (Vec::new(), Vec::new());
    let is_curved = flags.intersects(MaterialFlags::RIBBON | MaterialFlags::MESH);
    let first_flat = if is_curved { FIRST_FLAT } else { FIRST_OF_BANDS };
    let corner = pixels.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Corner"));
    if let Some((corner, Type { inner: TypeInner::Struct { members, .. }, .. })) = corner {
        let (read, mut is_flat) = (members_read(pixels, corner), false);
        for (member, index) in members.iter().zip(0..) {
            let name = member.name.as_deref().unwrap_or_default();
            is_flat |= name == first_flat;
            if read.contains(&index) {
                let words = if is_flat { &mut flat } else { &mut smooth };
                add_words(pixels, format!("corner.{name}"), member.ty, words);
            }
        }
    }

    let (mut members, mut pack, mut unpack) = (String::new(), String::new(), String::new());
    let kinds = [(&smooth, "", "f32"), (&flat, "@interpolate(flat, either)", "u32")];
    let locations = kinds.iter().flat_map(|kind| kind.0.chunks(4).map(move |words| (words, kind)));
    for (at, (words, (_, attribute, stored))) in locations.enumerate() {
        members += &format!("@location({at}) {attribute} at_{at}: vec4<{stored}>,");
        for ((path, is_float), axis) in words.iter().zip("xyzw".chars()) {
            let (word, own) =
                (format!("varyings.at_{at}.{axis}"), if *is_float { "f32" } else { "u32" });
            pack += &format!("{word} = bitcast<{stored}>({path});");
            unpack += &format!("{path} = bitcast<{own}>({word});");
        }
    }
    let additions = [
        ("struct Varyings {", members),
        ("var varyings: Varyings;", pack),
        ("var unpacked: Corner;", unpack.replace("corner.", "unpacked.")),
    ];
    additions
        .iter()
        .fold(source.into(), |text, (start, added)| text.replace(start, &format!("{start}{added}")))
}

fn members_read(module: &Module, of: Handle<Type>) -> BTreeSet<u32> {
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
    let info = info.expect("the build checks the shaders, and loading checks custom code");
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries =
        module.entry_points.iter().map(|entry| (&entry.function, info.get_entry_point(0)));
    let mut read = BTreeSet::new();
    for (function, info) in functions.chain(entries) {
        for (_, expression) in function.expressions.iter() {
            if let Expression::AccessIndex { base, index } = *expression {
                let ty = match *info[base].ty.inner_with(&module.types) {
                    TypeInner::Pointer { base, .. } => Some(base),
                    _ => info[base].ty.handle(),
                };
                read.extend((ty == Some(of)).then_some(index));
            }
        }
    }
    read
}

fn add_words(module: &Module, path: String, ty: Handle<Type>, words: &mut Vec<Word>) {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            for member in members {
                let name = member.name.as_deref().unwrap_or_default();
                add_words(module, format!("{path}.{name}"), member.ty, words);
            }
        }
        TypeInner::Vector { size, scalar } => {
            let axes = "xyzw".chars().take(*size as usize);
            words.extend(
                axes.map(|axis| (format!("{path}.{axis}"), scalar.kind == ScalarKind::Float)),
            );
        }
        scalar => words.push((path, scalar.scalar_kind() == Some(ScalarKind::Float))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::shaders::Root;
    use crate::gpu::specialize::specialize;

    #[test]
    fn a_plain_textured_puff_passes_on_little_and_everything_fits_all_devices() {
        let source = Root::Draw.source();
        let whole = naga::front::wgsl::parse_str(source).unwrap();
        let locations = |flags: MaterialFlags| {
            let fitted = fit_varyings(
                source,
                &specialize(&whole, &["primitive_pixel"], flags.into()),
                flags,
            );
            fitted.matches("@location").count() - source.matches("@location").count()
        };
        let puff = MaterialFlags::BILLBOARD | MaterialFlags::TEXTURE | MaterialFlags::GREY_TEXTURE;
        assert_eq!([puff, MaterialFlags::all()].map(locations), [6, 14]);
    }
}
