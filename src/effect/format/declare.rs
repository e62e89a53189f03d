//! Declares each setting once: its type, default, limits and help.
//!
//! Serde's derive was the alternative. It can't say which key is at fault inside an object that is
//! tagged by `type`, and it would leave defaults, limits and saving in three lists to keep in step.
//!
//! The macros are for the files of `settings`, and rely on the imports that those share.

/// A chainable setter. With `as`, it takes anything that converts to that type, such as an
/// `Option`'s content.
macro_rules! setter {
    // A method of this name would hide `Default::default`.
    (default: $type:ty) => {
        /// Sets [`default`](field@Self::default).
        #[must_use]
        pub fn with_default(self, value: impl Into<$type>) -> Self {
            Self { default: value.into(), ..self }
        }
    };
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

/// Structs that are JSON objects. A field is `name: Type = default, RULE => check;`, where the rule
/// and the check are optional. `checked by` names a check of how the fields bear on each other.
/// `Type | other` declares a second field, for an expression that the same key can have instead.
macro_rules! settings {
    ($(
        $(#[doc = $doc:literal])*
        pub struct $name:ident $(checked by $check:path)? {
            $( $(#[doc = $help:literal])* $field:ident: $type:ty $(as $input:ty)? $(| $driver:ident)? = $default:expr $(, $rule:expr)? $(=> $field_check:path)?; )*
        }
        $(unsaved { $( $(#[doc = $unsaved_help:literal])* $unsaved:ident: $unsaved_type:ty; )* })?
    )+) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[doc = $help])* pub $field: $type,
                $(#[doc = concat!("Stands for `", stringify!($field), "`.")] pub $driver: Option<Expression>,)?
            )*
            $($( $(#[doc = $unsaved_help])* pub $unsaved: $unsaved_type, )*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default, $($driver: None,)?)* $($($unsaved: Default::default(),)*)? }
            }
        }

        impl $name {
            $( setter!($field: $type $(as $input)?); $(setter!($driver: Option<Expression> as Expression);)? )*
        }

        #[allow(unused, reason = "a struct may have no fields")]
        impl Setting for $name {
            fn read(json: &Json) -> Result<Self, EffectError> {
                let object = Object::with_keys(json, &[$(stringify!($field)),*])?;
                let mut settings = Self::default();
                $(
                    $(if let Some(expression) = object.expression(stringify!($field)) {
                        settings.$driver = Some(expression);
                    } else)? {
                        // Only a field that has a driver can be an expression.
                        let forms: &[&str] = &[$((stringify!($driver), EXPRESSION_FORM).1)?];
                        object.read_with_forms(stringify!($field), &mut settings.$field, forms)?;
                    }
                )*
                Ok(settings)
            }

            fn schema(_: &Rule, definitions: &mut Definitions) -> Json {
                definitions.named(stringify!($name), |definitions| {
                    let defaults = Self::default();
                    let properties = vec![$((stringify!($field), {
                        let rule = &Rule::NONE;
                        $(let rule = &$rule;)?
                        let property = definitions.property(&[$($help),*], &defaults.$field, rule);
                        $(let property = definitions.or_expression(property, &defaults.$driver);)?
                        property
                    })),*];
                    object(&[$($doc),*], properties)
                })
            }

            fn write(&self) -> Json {
                let defaults = Self::default();
                let mut object = Map::new();
                $(
                    $(if let Some(expression) = &self.$driver {
                        object.insert(stringify!($field).into(), expression.write());
                    } else)? if self.$field != defaults.$field {
                        object.insert(stringify!($field).into(), self.$field.write());
                    }
                )*
                object.into()
            }

            fn check(&self, _: &Rule) -> Result<(), EffectError> {
                $(
                    let rule = &Rule::NONE;
                    $(let rule = &$rule;)?
                    if rule.is_required && self.$field == Self::default().$field {
                        return missing(concat!("`", stringify!($field), "` is missing"));
                    }
                    let checked = self.$field.check(rule) $(.and(self.$driver.check(rule)))? $(.and_then(|()| $field_check(&self.$field)))?;
                    checked.map_err(|error| error.under(stringify!($field)))?;
                )*
                $($check(self)?;)?
                Ok(())
            }

            fn usage(&self) -> Usage {
                Usage::default() $(+ self.$field.usage() $(+ self.$driver.usage())?)*
            }

            fn list_sites<'a>(&'a mut self, _: &Rule, sites: &mut Vec<Site<'a>>) {
                $(
                    let rule = &Rule::NONE;
                    $(let rule = &$rule;)?
                    list_under(|| crate::error::PathStep::Key(stringify!($field).into()), sites, |sites| {
                        self.$field.list_sites(rule, sites);
                        $(sites.extend(self.$driver.as_mut().map(|it| Site::new(it, <$type>::KIND, rule)));)?
                    });
                )*
            }
        }
    )+};
}

/// An enum of settings structs: a JSON object whose `type` says which.
macro_rules! kinds {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident $(by default $default:literal)? { $( $kind:ident = $tag:literal, )* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "boxes would be in the way of every author")]
        pub enum $name { $( #[doc = concat!("In a file, the `type` is `", $tag, "`.")] $kind($kind), )* }

        impl $name {
            /// The `type` that a file may leave out.
            const DEFAULT_TAG: Option<&str> = [$($default)?].first().copied();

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

        impl Setting for $name {
            fn read(json: &Json) -> Result<Self, EffectError> {
                type Reader = fn(&Json) -> Result<$name, EffectError>;
                let readers: &[(&str, Reader)] = &[$(($tag, |json| $kind::read(json).map(Self::$kind))),*];
                let (read, settings) = untag(json, readers, Self::DEFAULT_TAG)?;
                read(&settings)
            }

            fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
                definitions.named(stringify!($name), |definitions| {
                    let kinds = [$($kind::schema(rule, definitions)),*];
                    $(definitions.tag(stringify!($kind), $tag, Self::DEFAULT_TAG != Some($tag));)*
                    let description = prose(&[$($doc),*]);
                    json!({ "description": description, "oneOf": kinds })
                })
            }

            fn write(&self) -> Json {
                match self {
                    $( Self::$kind(settings) if Self::DEFAULT_TAG == Some($tag) => settings.write(), )*
                    $( Self::$kind(settings) => tag($tag, settings.write()), )*
                }
            }

            fn check(&self, rule: &Rule) -> Result<(), EffectError> {
                match self { $( Self::$kind(settings) => settings.check(rule), )* }
            }

            fn usage(&self) -> Usage {
                match self { $( Self::$kind(settings) => settings.usage(), )* }
            }

            fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
                match self { $( Self::$kind(settings) => settings.list_sites(rule, sites), )* }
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

        impl Setting for $name {
            fn read(json: &Json) -> Result<Self, EffectError> {
                let words = [($first_word, Self::$first), $(($word, Self::$choice)),*];
                choose(json, &words)
            }

            fn schema(_: &Rule, definitions: &mut Definitions) -> Json {
                definitions.named(stringify!($name), |_| {
                    let options: &[(_, &[_])] = &[($first_word, &[$($first_help),*]), $(($word, &[$($help),*])),*];
                    let mut schema = words(options);
                    schema["description"] = prose(&[$($doc),*]).into();
                    schema
                })
            }

            fn write(&self) -> Json {
                match self {
                    Self::$first => $first_word.into(),
                    $( Self::$choice => $word.into(), )*
                }
            }
        }
    };
}
