//! Rust's types as WGSL has them, and the expressions that take them to and from words.

use glam::{Mat3A, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

pub struct Type {
    pub name: String,
    /// The size in Rust, in bytes.
    pub size: usize,
    shape: Shape,
}

enum Shape {
    /// A scalar or a vector, with the type of its components.
    Numbers(&'static str),
    Matrix,
    Array(Box<Type>, usize),
    Struct(Vec<Field>),
}

pub struct Field {
    pub doc: &'static [&'static str],
    pub name: &'static str,
    pub offset: usize,
    pub ty: Type,
}

pub trait Described {
    fn ty() -> Type;
}

/// A `u32` that the shaders change atomically.
pub struct AtomicU32(#[allow(dead_code, reason = "it gives the size")] u32);

macro_rules! leaves {
    ($($type:ty: $name:literal $shape:expr,)*) => {$(
        impl Described for $type {
            fn ty() -> Type {
                Type { name: $name.into(), size: size_of::<Self>(), shape: $shape }
            }
        }
    )*};
}

leaves! {
    u32: "u32" Shape::Numbers("u32"),
    i32: "i32" Shape::Numbers("i32"),
    f32: "f32" Shape::Numbers("f32"),
    AtomicU32: "atomic<u32>" Shape::Numbers("u32"),
    UVec2: "vec2u" Shape::Numbers("u32"),
    UVec3: "vec3u" Shape::Numbers("u32"),
    UVec4: "vec4u" Shape::Numbers("u32"),
    Vec2: "vec2f" Shape::Numbers("f32"),
    Vec3: "vec3f" Shape::Numbers("f32"),
    Vec4: "vec4f" Shape::Numbers("f32"),
    Mat3A: "mat3x3f" Shape::Matrix,
}

impl<T: Described, const N: usize> Described for [T; N] {
    fn ty() -> Type {
        let name = format!("array<{}, {N}>", T::ty().name);
        Type { name, size: size_of::<Self>(), shape: Shape::Array(Box::new(T::ty()), N) }
    }
}

/// The name of the type with this many `u32`s.
pub fn unsigned(count: usize) -> String {
    if count == 1 { "u32".into() } else { format!("vec{count}u") }
}

impl Type {
    pub fn of_struct(name: &str, size: usize, mut fields: Vec<Field>) -> Self {
        fields.retain(|field| !field.name.starts_with('_'));
        Self { name: name.into(), size, shape: Shape::Struct(fields) }
    }

    pub fn of_flags(name: &str, size: usize) -> Self {
        Self { name: name.into(), size, shape: Shape::Numbers("u32") }
    }

    pub fn fields(&self) -> &[Field] {
        if let Shape::Struct(fields) = &self.shape { fields } else { &[] }
    }

    pub fn words(&self) -> usize {
        self.size.div_ceil(16)
    }

    fn alignment(&self) -> usize {
        match &self.shape {
            Shape::Numbers(_) => self.size.next_power_of_two(),
            Shape::Matrix => 16,
            Shape::Array(element, _) => element.alignment(),
            Shape::Struct(fields) => fields.iter().map(|f| f.ty.alignment()).max().unwrap_or(4),
        }
    }

    /// Panics unless WGSL's rules give every field the offset that it has in Rust.
    pub fn check_layout(&self) {
        if let Shape::Array(element, _) = &self.shape {
            element.check_layout();
            assert!(element.size % element.alignment() == 0, "{} has gaps in WGSL", self.name);
        }
        let Shape::Struct(fields) = &self.shape else { return };
        let expect = |place: &str, end: usize, alignment: usize, in_rust: usize| {
            let (name, padding) = (&self.name, (end.next_multiple_of(alignment) - end) / 4);
            let fix = format!("`{name}` needs exactly `[u32; {padding}]` of padding {place}");
            assert!(end + 4 * padding == in_rust, "{fix}, to have WGSL's layout");
        };
        let mut end = 0;
        for Field { name, offset, ty, .. } in fields {
            ty.check_layout();
            expect(&format!("before `{name}`"), end, ty.alignment(), *offset);
            end = offset + ty.size;
        }
        expect("at its end", end, self.alignment(), self.size);
    }

    /// An expression for the value that starts at the `at`-th `u32` of the words `w0`, `w1` and so on.
    pub fn unpack(&self, at: usize) -> String {
        self.build(at, &|ty, at, component| {
            let count = ty.size / 4;
            let part = |at: usize, count| format!("w{}.{}", at / 4, &"xyzw"[at % 4..][..count]);
            let bits = if at % 4 + count <= 4 {
                part(at, count)
            } else {
                format!("{}({})", unsigned(count), list((at..at + count).map(|at| part(at, 1))))
            };
            if component == "u32" { bits } else { format!("bitcast<{}>({bits})", ty.name) }
        })
    }

    /// An expression for the value that has these bits.
    pub fn literal(&self, bits: &[u32]) -> String {
        self.build(0, &|ty, at, component| {
            let numbers = bits[at..][..ty.size / 4].iter().map(|&bits| match component {
                "f32" => format!("{:?}", f32::from_bits(bits)),
                "i32" => (bits as i32).to_string(),
                _ => format!("{bits:#x}u"),
            });
            if ty.size == 4 { list(numbers) } else { format!("{}({})", ty.name, list(numbers)) }
        })
    }

    fn build(&self, at: usize, leaf: &dyn Fn(&Self, usize, &str) -> String) -> String {
        let parts = match &self.shape {
            Shape::Numbers(component) => return leaf(self, at, component),
            _ => self.parts(at, "").into_iter().map(|(ty, at, _)| ty.build(at, leaf)),
        };
        format!("{}({})", self.name, list(parts))
    }

    /// An expression for each word of the value that `path` names.
    pub fn pack(&self, path: &str) -> Vec<String> {
        let mut numbers = vec!["0u".to_owned(); 4 * self.words()];
        let mut waiting = vec![(self, 0, path.to_owned())];
        while let Some((ty, at, path)) = waiting.pop() {
            let Shape::Numbers(component) = ty.shape else {
                waiting.extend(ty.parts(at, &path));
                continue;
            };
            for (number, axis) in numbers[at..][..ty.size / 4].iter_mut().zip("xyzw".chars()) {
                let path = if ty.size == 4 { path.clone() } else { format!("{path}.{axis}") };
                *number = if component == "u32" { path } else { format!("stored_bits({path})") };
            }
        }
        numbers.chunks(4).map(|word| format!("vec4u({})", word.join(", "))).collect()
    }

    /// The fields or elements, each with its place in `u32`s and its path.
    fn parts(&self, at: usize, path: &str) -> Vec<(&Self, usize, String)> {
        match &self.shape {
            Shape::Array(element, count) => (0..*count)
                .map(|i| (&**element, at + i * element.size / 4, format!("{path}[{i}]")))
                .collect(),
            Shape::Struct(fields) => fields
                .iter()
                .map(|f| (&f.ty, at + f.offset / 4, format!("{path}.{}", f.name)))
                .collect(),
            _ => panic!("{} can't be part of a record", self.name),
        }
    }
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
