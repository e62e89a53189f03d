//! FGA: dimensions, two corners, then the vectors, as numbers in text.
//!
//! Writers break lines anywhere or nowhere, so a file is read as one stream of numbers. Lines
//! matter only to messages.

mod decimal_comma;
mod tokens;

use std::fmt::Write;

use super::{FieldError, FieldErrorKind, StoredField, VectorField, grid};
use tokens::{Token, Tokens};

const HEADER_NUMBERS: usize = 9;

pub(super) fn read(text: &str) -> Result<StoredField, FieldError> {
    decimal_comma::refuse_if_certain(text)?;
    read_numbers(text).map_err(|error| decimal_comma::add_if_suspected(error, text))
}

fn read_numbers(text: &str) -> Result<StoredField, FieldError> {
    let mut tokens = Tokens::new(text);
    let [nx, ny, nz, x0, y0, z0, x1, y1, z1] = read_header(&mut tokens)?;
    let dimensions = [nx.dimension()?, ny.dimension()?, nz.dimension()?];
    let cells = grid::cell_count(dimensions).map_err(|kind| kind.on_line(nx.line))?;
    let min = [x0.number()?, y0.number()?, z0.number()?];
    let max = [x1.number()?, y1.number()?, z1.number()?];

    // A header may promise more than the file holds. Each vector takes six bytes at least.
    let mut vectors = vec![[0.0; 3]; cells.min(text.len() / 6)];
    let mut found = 0;
    let mut last_line = z1.line;
    for (component, token) in vectors.as_flattened_mut().iter_mut().zip(&mut tokens) {
        *component = token.number()?;
        last_line = token.line;
        found += 1;
    }

    let expected = 3 * cells;
    let mut surplus_line = None;
    for token in tokens {
        token.number()?;
        surplus_line.get_or_insert(token.line);
        found += 1;
    }
    if found != expected {
        let kind = FieldErrorKind::WrongCount { dimensions, expected, found };
        return Err(kind.on_line(surplus_line.unwrap_or(last_line)));
    }
    Ok(StoredField { dimensions, bounds: [min, max], bounds_line: Some(z1.line), vectors })
}

fn read_header<'a>(tokens: &mut Tokens<'a>) -> Result<[Token<'a>; HEADER_NUMBERS], FieldError> {
    let header: Vec<Token> = tokens.take(HEADER_NUMBERS).collect();
    // For another kind of file, "not a number" is a better message than "short header".
    for token in &header {
        token.number()?;
    }
    let found = header.len();
    let last_line = header.last().map_or(1, |token| token.line);
    header.try_into().map_err(|_| FieldErrorKind::ShortHeader { found }.on_line(last_line))
}

impl VectorField {
    /// The field as an FGA file, X fastest, from which every number reads back exactly.
    pub fn to_fga(&self) -> String {
        let [nx, ny, nz] = self.dimensions();
        let mut text = format!("{nx},{ny},{nz},\n");
        for [x, y, z] in [self.min(), self.max()].iter().chain(self.vectors()) {
            // Writing to a string cannot fail. `Debug` keeps tiny numbers short with an exponent.
            let _ = writeln!(text, "{x:?},{y:?},{z:?},");
        }
        text
    }
}
