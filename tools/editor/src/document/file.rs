//! Saving, and what to ask before it.

use std::path::Path;

use encoding_rs::UTF_8;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::{Value as Json, json};

use super::paths::{self, Move};
use super::{Document, read};
use crate::fault::Fault;

impl Document {
    pub fn has_changed_on_disk(&self) -> bool {
        self.path()
            .and_then(|path| std::fs::read(path).ok())
            .is_some_and(|content| content != self.on_disk)
    }

    /// What saving to `path` would destroy, in sentences.
    pub fn losses_in_saving_to(&self, path: &Path) -> Vec<&'static str> {
        let Ok(content) = std::fs::read(path) else { return Vec::new() };
        let is_own = self.path() == Some(&paths::absolute(path));
        let losses = [
            (!is_own, "A file of that name exists, and will be replaced."),
            (
                is_own && self.has_changed_on_disk(),
                "Another program has changed the file since it was opened.",
            ),
            (
                has_comments(&content),
                "The file has comments, which saving drops. A `comment` setting is kept.",
            ),
        ];
        losses.into_iter().filter(|&(applies, _)| applies).map(|(_, sentence)| sentence).collect()
    }

    /// Writes the file whole or not at all. It is then this document's.
    pub fn save_to(&mut self, path: &Path) -> Result<(), Fault> {
        let path = paths::absolute(path);
        let (from, folder) = (self.folder.clone(), path.parent().unwrap_or(&path).to_owned());
        let moving = Move { from: &from, to: &folder };
        let effect = self.effect()?;
        if effect.files().iter().any(|file| paths::absolute(file) == path) {
            return Err(Fault::new(format!("The effect is built on {}.", path.display())));
        }
        let mut json = json!(effect);
        moving.effect(&mut json);

        // Reading it back shows that it will open from there, and lays it out.
        let moved = read(&json, &folder)?;
        let mut text = moved.to_json();
        if let Some(mut schema) = schema_in(&self.on_disk) {
            moving.path(&mut schema);
            text = text.replacen('{', &format!("{{\n  \"$schema\": {},", Json::from(schema)), 1);
        }
        motes_preview::write_whole(&path, text.as_bytes()).map_err(Fault::new)?;

        self.history.states_mut().for_each(|state| moving.effect(state));
        (self.saved, self.original, self.on_disk) = (self.settings().clone(), moved, text.into());
        (self.path, self.folder) = (Some(path), folder);
        Ok(())
    }
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || scanner.scan().ok()?)
}

fn has_comments(content: &[u8]) -> bool {
    tokens(&UTF_8.decode(content).0)
        .any(|it| matches!(it, Token::CommentLine(_) | Token::CommentBlock(_)))
}

fn schema_in(content: &[u8]) -> Option<String> {
    let (text, ..) = UTF_8.decode(content);
    let mut rest =
        tokens(&text).skip_while(|it| !matches!(it, Token::String(key) if key == "$schema"));
    match (rest.nth(1), rest.next()) {
        (Some(Token::Colon), Some(Token::String(schema))) => Some(schema.into()),
        _ => None,
    }
}
