//! Parsers for the values of flags.

/// Parses `x,y,z`.
pub fn vector(text: &str) -> Result<[f32; 3], String> {
    numbers(text, "x,y,z")
}

/// Parses `N` finite numbers with commas between them. `form` shows the user what is wanted.
pub fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f32; N], String> {
    let numbers: Vec<f32> = text.split(',').map(finite).collect::<Result<_, _>>()?;
    let found = numbers.len();
    numbers
        .try_into()
        .map_err(|_| format!("expected {N} numbers as {form}, found {found}"))
}

fn finite(text: &str) -> Result<f32, String> {
    let number = text.trim().parse::<f32>().ok();
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("expected a finite number, found {text:?}"))
}
