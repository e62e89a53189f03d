//! Parsers for the values of flags.

/// Parses `x,y,z`.
pub fn vector(text: &str) -> Result<[f32; 3], String> {
    numbers(text, "x,y,z")
}

/// Parses `x,y,z` and gives it a length of 1.
pub fn direction(text: &str) -> Result<[f32; 3], String> {
    let unit = glam::Vec3::from(vector(text)?).as_dvec3().try_normalize();
    unit.map(|unit| unit.as_vec3().into()).ok_or_else(|| "expected a direction, found zero".into())
}

/// Parses `WxH`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text.split_once(['x', 'X']);
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    sides
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| "expected a width and a height above 0, such as 1280x720".into())
}

/// Parses a time of any length.
pub fn seconds(text: &str) -> Result<f64, String> {
    between(0.0, f64::MAX)(text).map_err(|_| "expected a number of seconds, 0 or more".into())
}

/// Makes a parser of numbers from `least` to `most`.
pub fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok();
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

/// Parses `N` finite numbers with commas between them. `form` shows the user what is wanted.
pub fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f32; N], String> {
    let numbers: Vec<f32> = text.split(',').map(finite).collect::<Result<_, _>>()?;
    let found = numbers.len();
    numbers.try_into().map_err(|_| format!("expected {N} numbers as {form}, found {found}"))
}

fn finite(text: &str) -> Result<f32, String> {
    let number = text.trim().parse::<f32>().ok();
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("expected a finite number, found {text:?}"))
}
