//! Declares each setting once: its type, default, limits and help.
//!
//! Serde's derive was the alternative. It can't say which key is at fault inside an object that is
//! tagged by `type`, and it would leave defaults, limits and saving in three lists to keep in step.

/// A chainable setter. That of an `Option` takes what converts to the type named after `as`.
macro_rules! setter {
    ($field:ident: $type:ty) => {
        setter!($field: $type as $type);
    };
    ($field:ident: $type:ty as $input:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, value: impl Into<$input>) -> Self {
            let value: $input = value.into();
            self.$field = value.into();
            self
        }
    };
}

/// A struct that is a JSON object. A field is `name: Type = default, RULE;`, the rule optional.
macro_rules! settings {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident $(checked by $check:path)? {
            $( $(#[doc = $help:literal])* $field:ident: $type:ty $(as $input:ty)? = $default:expr $(, $rule:expr)?; )*
        }
        $(unsaved { $( $(#[doc = $unsaved_help:literal])* $unsaved:ident: $unsaved_type:ty; )* })?
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $( $(#[doc = $help])* pub $field: $type, )*
            $($( $(#[doc = $unsaved_help])* pub $unsaved: $unsaved_type, )*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($unsaved: Default::default(),)*)? }
            }
        }

        impl $name {
            $( setter!($field: $type $(as $input)?); )*
        }

        #[allow(unused, reason = "a struct may have no fields")]
        impl $crate::effect::setting::Setting for $name {
            fn read(json: &serde_json::Value) -> Result<Self, $crate::effect::EffectError> {
                use $crate::effect::setting::{Object, Setting};
                let object = Object::with_keys(json, &[$(stringify!($field)),*])?;
                let mut settings = Self::default();
                $( object.read_into(stringify!($field), &mut settings.$field)?; )*
                Ok(settings)
            }

            fn schema(
                _: &$crate::effect::setting::Rule,
                definitions: &mut $crate::effect::format::schema::Definitions,
            ) -> serde_json::Value {
                definitions.named(stringify!($name), |definitions| {
                    let defaults = Self::default();
                    let properties = vec![$((stringify!($field), {
                        let rule = &$crate::effect::setting::Rule::NONE;
                        $(let rule = &$rule;)?
                        definitions.property(&[$($help),*], &defaults.$field, rule)
                    })),*];
                    $crate::effect::format::schema::object(&[$($doc),*], properties)
                })
            }

            fn write(&self) -> serde_json::Value {
                let defaults = Self::default();
                let mut object = serde_json::Map::new();
                $(
                    if self.$field != defaults.$field {
                        object.insert(stringify!($field).into(), self.$field.write());
                    }
                )*
                object.into()
            }

            fn check(
                &self,
                _: &$crate::effect::setting::Rule,
            ) -> Result<(), $crate::effect::EffectError> {
                $(
                    let rule = &$crate::effect::setting::Rule::NONE;
                    $(let rule = &$rule;)?
                    self.$field.check(rule).map_err(|error| error.under(stringify!($field)))?;
                )*
                $($check(self)?;)?
                Ok(())
            }

            fn usage(&self) -> $crate::effect::setting::Usage {
                $crate::effect::setting::Usage::default() $(+ self.$field.usage())*
            }
        }
    };
}

/// An enum of settings structs: a JSON object whose `type` says which.
macro_rules! kinds {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident { $( $(#[doc = $help:literal])* $kind:ident = $tag:literal, )* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "boxes would be in the way of every author")]
        pub enum $name { $( $(#[doc = $help])* $kind($kind), )* }

        impl $name {
            /// Its `type` in a file.
            #[allow(dead_code, reason = "not every enum is asked")]
            pub(crate) fn tag(&self) -> &'static str {
                match self { $( Self::$kind(_) => $tag, )* }
            }
        }

        $(
            impl From<$kind> for $name {
                fn from(settings: $kind) -> Self {
                    Self::$kind(settings)
                }
            }
        )*

        impl $crate::effect::setting::Setting for $name {
            fn read(json: &serde_json::Value) -> Result<Self, $crate::effect::EffectError> {
                type Reader = fn(&serde_json::Value) -> Result<$name, $crate::effect::EffectError>;
                let readers: &[(&str, Reader)] = &[$(($tag, |json| $kind::read(json).map(Self::$kind))),*];
                let (read, settings) = $crate::effect::setting::untag(json, readers)?;
                read(&settings)
            }

            fn schema(
                rule: &$crate::effect::setting::Rule,
                definitions: &mut $crate::effect::format::schema::Definitions,
            ) -> serde_json::Value {
                definitions.named(stringify!($name), |definitions| {
                    let kinds = [$($kind::schema(rule, definitions)),*];
                    $(definitions.tag(stringify!($kind), $tag);)*
                    let description = $crate::effect::format::schema::prose(&[$($doc),*]);
                    serde_json::json!({ "description": description, "oneOf": kinds })
                })
            }

            fn write(&self) -> serde_json::Value {
                match self {
                    $( Self::$kind(settings) => $crate::effect::setting::tag($tag, settings.write()), )*
                }
            }

            fn check(
                &self,
                rule: &$crate::effect::setting::Rule,
            ) -> Result<(), $crate::effect::EffectError> {
                match self { $( Self::$kind(settings) => settings.check(rule), )* }
            }

            fn usage(&self) -> $crate::effect::setting::Usage {
                match self { $( Self::$kind(settings) => settings.usage(), )* }
            }
        }
    };
}

/// An enum that is one of several words. The first is the default.
macro_rules! choices {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident {
            $(#[doc = $first_help:literal])* $first:ident = $first_word:literal,
            $( $(#[doc = $help:literal])* $choice:ident = $word:literal, )*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $first_help])* #[default] $first,
            $( $(#[doc = $help])* $choice, )*
        }

        impl $crate::effect::setting::Setting for $name {
            fn read(json: &serde_json::Value) -> Result<Self, $crate::effect::EffectError> {
                let words = [($first_word, Self::$first), $(($word, Self::$choice)),*];
                $crate::effect::setting::choose(json, &words)
            }

            fn schema(
                _: &$crate::effect::setting::Rule,
                definitions: &mut $crate::effect::format::schema::Definitions,
            ) -> serde_json::Value {
                definitions.named(stringify!($name), |_| {
                    let options: &[(_, &[_])] = &[($first_word, &[$($first_help),*]), $(($word, &[$($help),*])),*];
                    let mut schema = $crate::effect::format::schema::words(options);
                    schema["description"] = $crate::effect::format::schema::prose(&[$($doc),*]).into();
                    schema
                })
            }

            fn write(&self) -> serde_json::Value {
                match self {
                    Self::$first => $first_word.into(),
                    $( Self::$choice => $word.into(), )*
                }
            }
        }
    };
}
