use super::*;

/// A number that each cycle or event draws anew. Converts from a constant and from `[min, max]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span(pub [f64; 2]);

impl Span {
    pub(crate) fn is_constant(self) -> bool {
        self.0[0] == self.0[1]
    }
}

impl<T: Into<f64> + Copy> From<[T; 2]> for Span {
    fn from(ends: [T; 2]) -> Self {
        Self(ends.map(Into::into))
    }
}

macro_rules! constant_spans {
    ($($number:ty),*) => {$(
        impl From<$number> for Span {
            fn from(constant: $number) -> Self {
                [constant; 2].into()
            }
        }
    )*};
}
constant_spans!(f64, u32, i32);

pub(super) fn out_of_order() -> EffectError {
    EffectError::new(Problem::Conflict, "a range is [min, max], and this one has the larger first")
}

impl Setting for Span {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let forms = [f64::schema(rule, definitions), <[f64; 2]>::schema(rule, definitions)];
        any_of("number or `[min, max]`", forms)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_array() {
            Setting::read(json).map(Self)
        } else {
            f64::read(json).map(Self::from).map_err(|error| error.or_forms(&[RANGE_FORM]))
        }
    }

    fn write(&self) -> Json {
        if self.is_constant() { self.0[0].write() } else { self.0.write() }
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.0.iter().try_for_each(|end| end.check(rule))?;
        if self.0[0] <= self.0[1] { Ok(()) } else { Err(out_of_order()) }
    }
}
