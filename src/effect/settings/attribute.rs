//! Values of an author's own that each particle stores.

use super::*;

kinds! {
    /// A value that each particle stores, and that expressions read by its name.
    pub enum Attribute by default "number" {
        NumberAttribute = "number",
        VectorAttribute = "vector",
        ColorAttribute = "color",
    }
}

macro_rules! attributes {
    ($($(#[doc = $doc:literal])* $name:ident: $type:ty = $default:expr;)*) => {settings! {$(
        $(#[doc = $doc])*
        pub struct $name {
            /// Its value at birth.
            initial: $type | initial_expression = $default, NAMED_NUMBER;
            /// Its value after each step, in which `dt` seconds have passed.
            update: Option<Expression> as Expression = None;
            /// Starts as the parent's attribute of the same name, or as the [host's](crate::Birth). An
            /// expression in `initial` can read that.
            inherit: bool = false;
            /// A note for people.
            comment: String = String::new();
        }
    )*}};
}

attributes! {
    /// A number that each particle stores.
    NumberAttribute: Span = Span::default();
    /// A vector that each particle stores.
    VectorAttribute: [f64; 3] = [0.0; 3];
    /// A colour that each particle stores.
    ColorAttribute: Color = Color::WHITE;
}

/// An attribute, whatever its type.
pub(crate) struct AttributeRules {
    /// A constant is an expression too. There is none for a parent's value that is taken as it is.
    pub initial: Option<Expression>,
    pub update: Option<Expression>,
    pub inherits: bool,
}

impl Attribute {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::NumberAttribute(_) => Kind::Number,
            Self::VectorAttribute(_) => Kind::Vector,
            Self::ColorAttribute(_) => Kind::Color,
        }
    }

    pub(crate) fn inherits(&self) -> bool {
        match self {
            Self::NumberAttribute(it) => it.inherit,
            Self::VectorAttribute(it) => it.inherit,
            Self::ColorAttribute(it) => it.inherit,
        }
    }

    /// A range is drawn from by the particle's random number `channel`.
    pub(crate) fn rules(&self, channel: u32) -> AttributeRules {
        let list = |numbers: &[f64]| {
            let numbers: Vec<_> = numbers.iter().map(|&it| format!("{:?}", it as f32)).collect();
            format!("{}({})", self.kind().in_wgsl(), numbers.join(", "))
        };
        let inherits = self.inherits();
        let (constant, initial, update) = match self {
            Self::NumberAttribute(it) => {
                let [least, most] = it.initial.0;
                let drawn =
                    format!("{} + {} * random({channel}u)", list(&[least]), list(&[most - least]));
                (
                    if least == most { list(&[least]) } else { drawn },
                    &it.initial_expression,
                    &it.update,
                )
            }
            Self::VectorAttribute(it) => (list(&it.initial), &it.initial_expression, &it.update),
            Self::ColorAttribute(it) => (list(&it.initial.0), &it.initial_expression, &it.update),
        };
        let initial = initial.clone().or((!inherits).then(|| constant.into()));
        AttributeRules { initial, update: update.clone(), inherits }
    }
}

impl Emitter {
    /// Adds an attribute.
    #[must_use]
    pub fn attribute(mut self, name: &str, attribute: impl Into<Attribute>) -> Self {
        self.attributes.insert(name.into(), attribute.into());
        self
    }

    pub(super) fn check_attributes(&self) -> Result<(), EffectError> {
        let numbers = self.attributes.values().map(|attribute| attribute.kind().width()).sum();
        let what = "numbers in attributes, of which a vector has 3 and a colour 4";
        check_length("attributes", numbers, MAX_ATTRIBUTE_NUMBERS, what)
    }

    pub(super) fn check_inherited_attributes(&self, all: &[Self]) -> Result<(), EffectError> {
        let is_parent = |(index, it): &(usize, &Self)| it.name_at(*index) == self.emission.of;
        for (name, attribute) in self.attributes.iter().filter(|(_, it)| it.inherits()) {
            let parent = all
                .iter()
                .enumerate()
                .find(is_parent)
                .or(self.emission.by_host.then_some((0, self)));
            let kind =
                parent.and_then(|(_, parent)| parent.attributes.get(name)).map(Attribute::kind);
            let has_constant =
                attribute.write().get("initial").is_some_and(|it| !Expression::is_one(it));
            let checked = if kind != Some(attribute.kind()) {
                conflict(
                    "inherit",
                    &format!(
                        "this needs births `by_host`, or a parent whose `{name}` is {}",
                        attribute.kind().noun()
                    ),
                )
            } else if has_constant {
                conflict("initial", "what is inherited can only be changed by an expression")
            } else {
                Ok(())
            };
            checked.map_err(|error| error.under(name).under("attributes"))?;
        }
        Ok(())
    }
}
