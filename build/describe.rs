//! The build script's half of `layouts!`, which turns each declaration into an [`Item`].
//!
//! [`Item`]: crate::generate::Item

macro_rules! describe {
    ($([$($doc:literal)*] $($head:ident)+ { $($body:tt)* })*) => {
        use $crate::generate::{Attribute, Item};
        use $crate::types::{AtomicU32, Described, Field, Type};

        $(describe_type! { $($head)+ { $($body)* } })*

        pub fn describe() -> Vec<(&'static [&'static str], Item)> {
            vec![$((&[$($doc),*], describe_item!($($head)+ { $($body)* }))),*]
        }
    };
}

macro_rules! describe_type {
    (struct $name:ident $($storage:ident)* {
        $($(#[doc = $help:literal])* $field:ident: $type:ty $(as $in_wgsl:ty)?,)*
    }) => {
        impl Described for $name {
            fn ty() -> Type {
                let fields = vec![$(Field {
                    doc: &[$($help),*],
                    name: stringify!($field),
                    offset: std::mem::offset_of!($name, $field),
                    ty: [$(<$in_wgsl>::ty,)? <$type>::ty][0](),
                }),*];
                Type::of_struct(stringify!($name), size_of::<Self>(), fields)
            }
        }
    };
    (flags $name:ident $bits:ident $($rest:tt)*) => {
        impl Described for $name {
            fn ty() -> Type {
                Type::of_flags(stringify!($name), size_of::<Self>())
            }
        }
    };
    (attributes $($rest:tt)*) => {
        describe_type! { flags Attributes u32 }
    };
    (const $($rest:tt)*) => {};
}

macro_rules! describe_item {
    (const { $($(#[doc = $help:literal])* $name:ident = $value:expr,)* }) => {
        Item::Constants(vec![$((&[$($help),*], stringify!($name), $name)),*])
    };
    (struct $name:ident { $($body:tt)* }) => {
        Item::Bound($name::ty())
    };
    (struct $name:ident in $buffer:ident { $($body:tt)* }) => {
        Item::Loaded($name::ty(), stringify!($buffer))
    };
    (struct $name:ident packed { $($body:tt)* }) => {
        Item::Packed($name::ty())
    };
    (flags $name:ident $bits:ident $prefix:ident $verb:ident {
        $($(#[doc = $help:literal])* $flag:ident,)*
    }) => {
        Item::Flags {
            ty: $name::ty(),
            prefix: stringify!($prefix),
            verb: stringify!($verb),
            flags: vec![$((&[$($help),*], stringify!($flag))),*],
        }
    };
    (attributes { $($(#[doc = $help:literal])* $flag:ident $field:ident: $type:ty = $default:expr,)* }) => {
        Item::Attributes(ParticleCore::ty(), vec![$(Attribute {
            field: Field { doc: &[$($help),*], name: stringify!($field), offset: 0, ty: <$type>::ty() },
            flag: stringify!($flag),
            mask: Attributes::$flag.bits(),
            default: bytemuck::pod_collect_to_vec::<$type, u32>(&[$default]),
        }),*])
    };
}
