//! The WESL for each item of the shared layouts.

use std::collections::BTreeSet;

use crate::types::{Field, Type, list, unsigned};

type Doc = &'static [&'static str];

pub enum Item {
    Constants(Vec<(Doc, &'static str, u32)>),
    Bound(Type),
    /// A record, and the buffer that it is loaded from.
    Loaded(Type, &'static str),
    Packed(Type),
    Flags {
        ty: Type,
        prefix: &'static str,
        verb: &'static str,
        flags: Vec<(Doc, &'static str)>,
    },
    /// What every particle stores, and what only some do.
    Attributes(Type, Vec<Attribute>),
}

pub struct Attribute {
    pub field: Field,
    pub flag: &'static str,
    pub mask: u32,
    pub default: Vec<u32>,
}

/// What generated code uses of the shaders that are written by hand.
const WRITTEN: [(&str, &[&str]); 3] = [
    ("common::bindings", &["grid_data", "param_table", "pass_data", "pool"]),
    ("common::packing", &["stored_bits"]),
    ("common::pages", &["attribute_address"]),
];

/// The name and the source of each module.
pub fn sources(modules: &[(&'static str, Vec<(Doc, Item)>)]) -> Vec<(&'static str, String)> {
    let source = |(name, items): &(&'static str, Vec<(Doc, Item)>)| {
        let body: String = items
            .iter()
            .map(|(doc, item)| format!("\n{}{}", comment(doc, ""), item.wesl()))
            .collect();
        let code = body.lines().filter(|line| !line.trim_start().starts_with("//"));
        let used: BTreeSet<_> =
            code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let written = WRITTEN.map(|(module, names)| (module.to_owned(), names.to_vec()));
        let others = modules.iter().filter(|(other, _)| other != name).map(|(other, items)| {
            (format!("shared::{other}"), items.iter().filter_map(|(_, item)| item.name()).collect())
        });
        let mut head =
            format!("// Generated from `src/shared/layout/{name}.rs` by `tools/generate`.\n");
        for (module, mut names) in written.into_iter().chain(others) {
            names.retain(|name| used.contains(name));
            if !names.is_empty() {
                head += &format!("import package::{module}::{{{}}};\n", names.join(", "));
            }
        }
        (*name, head + &body)
    };
    modules.iter().map(source).collect()
}

impl Item {
    /// The type that it declares.
    fn name(&self) -> Option<&str> {
        match self {
            Self::Constants(_) => None,
            Self::Attributes(..) => Some("Attributes"),
            Self::Bound(ty) | Self::Loaded(ty, _) | Self::Packed(ty) | Self::Flags { ty, .. } => {
                Some(&ty.name)
            }
        }
    }

    fn wesl(&self) -> String {
        match self {
            Self::Constants(constants) => constants.iter().map(constant).collect(),
            Self::Bound(ty) => {
                ty.check_layout();
                declare(&ty.name, ty.fields().iter())
            }
            Self::Loaded(ty, buffer) => {
                let (name, snake) = (&ty.name, snake_case(&ty.name));
                let words = words_of(ty, |word| format!("{buffer}[at + {word}u]"));
                let value = ty.unpack(0);
                record(ty)
                    + &format!("fn load_{snake}(at: u32) -> {name} {{ {words}return {value}; }}\n")
            }
            Self::Packed(ty) => {
                let (name, snake, count) = (&ty.name, snake_case(&ty.name), ty.words());
                let (words, value) = (ty.pack("value").join(", "), ty.unpack(0));
                let inputs = list((0..count).map(|word| format!("w{word}: vec4u")));
                format!(
                    "{}fn pack_{snake}(value: {name}) -> array<vec4u, {count}> {{ return array({words}); }}\n\
                     fn unpack_{snake}({inputs}) -> {name} {{ return {value}; }}\n",
                    record(ty)
                )
            }
            Self::Flags { ty, prefix, verb, flags } => {
                let mut text = format!("alias {} = {};\n", ty.name, unsigned(ty.size / 4));
                for (bit, (doc, flag)) in flags.iter().enumerate() {
                    let word = if ty.size == 4 { String::new() } else { format!("[{}]", bit / 32) };
                    text += &format!(
                        "{}override {prefix}_{flag}: bool; fn {verb}_{}(flags: {}) -> bool {{ \
                         return {prefix}_{flag} && (flags{word} & {:#x}u) != 0u; }}\n",
                        comment(doc, ""),
                        flag.to_lowercase(),
                        ty.name,
                        1u32 << (bit % 32),
                    );
                }
                text
            }
            Self::Attributes(core, attributes) => particle_state(core, attributes),
        }
    }
}

fn particle_state(core: &Type, attributes: &[Attribute]) -> String {
    let identity = Field { doc: &[], name: "identity", offset: 0, ty: Type::of_flags("u32", 4) };
    let own = [&identity].into_iter().chain(attributes.iter().map(|a| &a.field));
    let inherited = list(core.fields().iter().map(|f| format!("{}: {}", f.name, f.ty.name)));
    let state = declare("ParticleState", own).replacen(
        '\n',
        &format!("\n    // These are the fields of `{}`.\n    {inherited},\n", core.name),
        1,
    );
    let of_core = |owner: &str| list(core.fields().iter().map(|f| format!("{owner}.{}", f.name)));
    let defaults = list(attributes.iter().map(|it| it.field.ty.literal(&it.default)));
    let (mut switches, mut loads, mut stores) = (String::new(), String::new(), String::new());
    for Attribute { field: Field { name, ty, .. }, flag, mask, .. } in attributes {
        switches += &format!(
            "override STORES_{flag}: bool; fn stores_{name}(attributes: Attributes) -> bool {{ \
             return STORES_{flag} && (attributes & {mask:#x}u) != 0u; }}\n"
        );
        let first = mask.trailing_zeros() as usize;
        let word = |word| format!("pool[attribute_address(entry, {}u, lane)]", first + word);
        let is_stored = format!("    if stores_{name}(entry.attributes)");
        loads += &format!(
            "{is_stored} {{ {}particle.{name} = {}; }}\n",
            words_of(ty, word),
            ty.unpack(0)
        );
        let [old, new] = ["before", "particle"].map(|owner| ty.pack(&format!("{owner}.{name}")));
        for (at, (old, new)) in old.iter().zip(&new).enumerate() {
            stores += &format!(
                "{is_stored} {{ let w = {new}; if is_new || any(w != {old}) {{ {} = w; }} }}\n",
                word(at)
            );
        }
    }
    format!(
        "{state}alias Attributes = u32;\n{switches}\
         fn new_particle(core: ParticleCore, identity: u32) -> ParticleState {{ \
         return ParticleState({}, identity, {defaults}); }}\n\
         fn core_of(particle: ParticleState) -> ParticleCore {{ return ParticleCore({}); }}\n\
         fn load_attributes(bare: ParticleState, entry: PageEntry, lane: u32) -> ParticleState {{\n    \
         var particle = bare;\n{loads}    return particle;\n}}\n\
         @if(step) fn store_attributes(before: ParticleState, particle: ParticleState, is_new: bool, entry: PageEntry, lane: u32) {{\n{stores}}}\n",
        of_core("core"),
        of_core("particle"),
    )
}

fn constant((doc, name, value): &(Doc, &str, u32)) -> String {
    let value = if *value < 0x8000 { value.to_string() } else { format!("{value:#x}") };
    format!("{}const {name} = {value}u;\n", comment(doc, ""))
}

fn declare<'a>(name: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    let line = |f: &Field| format!("{}    {}: {},\n", comment(f.doc, "    "), f.name, f.ty.name);
    format!("struct {name} {{\n{}}}\n", fields.map(line).collect::<String>())
}

fn record(ty: &Type) -> String {
    let name = snake_case(&ty.name).to_uppercase();
    format!("{}const {name}_WORDS = {}u;\n", declare(&ty.name, ty.fields().iter()), ty.words())
}

/// The statements that load the words that [`Type::unpack`] reads.
fn words_of(ty: &Type, load: impl Fn(usize) -> String) -> String {
    (0..ty.words()).map(|word| format!("let w{word} = {}; ", load(word))).collect()
}

fn comment(doc: Doc, indent: &str) -> String {
    doc.iter().map(|line| format!("{indent}//{line}\n")).collect()
}

fn snake_case(name: &str) -> String {
    let words = name.replace(char::is_uppercase, " ");
    let initials = name.matches(char::is_uppercase).map(str::to_lowercase);
    let words: Vec<_> = initials.zip(words.split(' ').skip(1)).map(|(a, b)| a + b).collect();
    words.join("_")
}
