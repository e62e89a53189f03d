//! The macro that declares what Rust and WGSL share.

/// Declares constants, structs, flags and attributes for Rust. The build script compiles the same
/// declarations, and generates `shaders/shared` from them. The items are:
///
/// - `const { NAME = 1, … }` for whole numbers.
/// - `struct Name { … }` for a struct that a shader binds, whose offsets must be those that WGSL
///   would give it. The build fails with the padding that is missing. Fields that start with `_`
///   are left out of the WGSL.
/// - `struct Name in buffer { … }` for a record among the words of an untyped buffer. It needs no
///   padding, and WGSL gets `load_name(at)` and `NAME_WORDS`.
/// - `struct Name packed { … }` likewise, with `pack_name(value)` and `unpack_name(words…)`.
/// - `flags Name u64 PREFIX verb { FLAG, … }` for a set of flags, which may be as wide as `u128`.
///   WGSL gets `PREFIX_FLAG`, which says whether the variant has it, and `verb_flag(flags)`, which
///   says whether both the variant and `flags` do.
/// - `attributes { NAME name: Type = default, … }` for what only some particles store.
macro_rules! layouts {
    ($($(#[doc = $doc:literal])* $($head:ident)+ { $($body:tt)* })*) => {
        $(layout! { [$($doc)*] $($head)+ { $($body)* } })*
        describe! { $([$($doc)*] $($head)+ { $($body)* })* }
    };
}

macro_rules! layout {
    ([$($doc:literal)*] const { $($(#[doc = $help:literal])* $name:ident = $value:expr,)* }) => {
        $($(#[doc = $help])* pub const $name: u32 = $value;)*
    };
    ([$($doc:literal)*] struct $name:ident $($storage:ident)* {
        $($(#[doc = $help:literal])* $field:ident: $type:ty $(as $in_wgsl:ty)?,)*
    }) => {
        $(#[doc = $doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $($(#[doc = $help])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        impl Flush for $name {
            fn flushed(self) -> Self {
                Self { $($field: self.$field.flushed(),)* }
            }
        }
    };
    ([$($doc:literal)*] flags $name:ident $bits:ident $prefix:ident $verb:ident {
        $($(#[doc = $help:literal])* $flag:ident,)*
    }) => {
        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Bit { $($flag),* }
            bitflags::bitflags! {
                impl $name: $bits { $($(#[doc = $help])* const $flag = 1 << Bit::$flag as u32;)* }
            }
        };
        layout! { [$($doc)*] flag_set $name $bits $prefix }
    };
    ([$($doc:literal)*] flag_set $name:ident $bits:ident $prefix:ident) => {
        $(#[doc = $doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name($bits);

        impl Flush for $name {}

        impl $name {
            /// The value of the shaders' switch of that name, if it belongs to this set.
            pub fn switch(self, name: &str) -> Option<bool> {
                let flag = name.strip_prefix(concat!(stringify!($prefix), "_"))?;
                Self::from_name(flag).map(|flag| self.contains(flag))
            }
        }
    };
    ([$($doc:literal)*] attributes {
        $($(#[doc = $help:literal])* $flag:ident $field:ident: $type:ty = $default:expr,)*
    }) => {
        const _: () = {
            #[repr(C)]
            struct Columns { $($field: [u8; word_count::<$type>() as usize],)* }
            bitflags::bitflags! {
                impl Attributes: u32 {
                    $(const $flag = ((1 << word_count::<$type>()) - 1) << std::mem::offset_of!(Columns, $field);)*
                }
            }
            assert!(size_of::<Columns>() <= 32, "`Attributes` has a bit for each word");
        };
        layout! { ["A set of attributes, with a bit for each of their words."] flag_set Attributes u32 STORES }

        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct ParticleState {
            pub core: ParticleCore,
            pub identity: u32,
            $($(#[doc = $help])* pub $field: $type,)*
        }

        #[allow(dead_code, reason = "only the reference works on single particles")]
        impl ParticleState {
            /// A particle whose attributes have their defaults.
            pub fn new(core: ParticleCore, identity: u32) -> Self {
                Self { core, identity, $($field: $default,)* }
            }

            pub fn flushed(self) -> Self {
                Self { core: self.core.flushed(), $($field: self.$field.flushed(),)* ..self }
            }

            /// Each attribute with its bytes.
            pub fn attributes_mut(&mut self) -> impl Iterator<Item = (Attributes, &mut [u8])> {
                [$((Attributes::$flag, bytemuck::bytes_of_mut(&mut self.$field))),*].into_iter()
            }
        }
    };
}
