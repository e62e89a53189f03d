//! The effect as the text that saving would write, with its faulty lines marked.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Align2, Rect, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, vec2};

use crate::document::{Document, State};
use crate::fault::Fault;
use crate::style::FAULT;

const MARGIN: f32 = 32.0;

/// What is shown for one state of the document.
pub struct Page {
    state: State,
    /// With plain line feeds, whatever the file has.
    text: String,
    has_crlf: bool,
    /// What `text` reads as.
    read: State,
    /// The faults of the effect that is playing, when `faulty_lines` was worked out.
    faults: Option<Vec<Fault>>,
    faulty_lines: Vec<usize>,
    is_new: bool,
}

impl Page {
    fn of(state: &State) -> Result<Self, Fault> {
        let text = state.text()?;
        Ok(Self {
            state: state.clone(),
            text: text.replace("\r\n", "\n"),
            has_crlf: text.contains("\r\n"),
            read: State::read(text, &state.source.folder),
            faults: None,
            faulty_lines: Vec::new(),
            is_new: true,
        })
    }

    /// A missing asset is no fault of the text, and is only found by playing.
    fn mark(&mut self, faults: &[Fault]) {
        if self.faults.as_deref() != Some(faults) {
            let source = &self.read.source;
            let of_settings =
                faults.iter().filter(|it| it.line.is_none() && !it.pointer.is_empty());
            let of_text = source.faults.iter().filter_map(|fault| fault.line);
            self.faulty_lines =
                of_text.chain(of_settings.filter_map(|it| source.line_of(&it.pointer))).collect();
            self.faults = Some(faults.into());
        }
    }
}

pub fn show(ui: &mut Ui, kept: &mut Option<Page>, document: &mut Document, faults: &[Fault]) {
    let known = kept.take().filter(|page| page.state == *document.state());
    let page = match known.map_or_else(|| Page::of(document.state()), Ok) {
        Ok(page) => kept.insert(page),
        Err(fault) => return drop(ui.colored_label(FAULT, fault.message)),
    };
    page.mark(faults);
    let wanted_line = page.faulty_lines.first().filter(|_| page.is_new).copied();
    page.is_new = false;
    let is_faulty = |line: usize| page.faulty_lines.contains(&line);
    let (font, color) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
        let mut job = LayoutJob::default();
        for (line, number) in text.as_str().split_inclusive('\n').chain([""]).zip(1..) {
            let color = if is_faulty(number) { FAULT } else { color };
            job.append(line, 0.0, TextFormat::simple(font.clone(), color));
        }
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let edit = |ui: &mut Ui| {
        ui.add_space(MARGIN);
        let field = TextEdit::multiline(&mut page.text).code_editor().desired_width(f32::INFINITY);
        let field = field.id_salt("text").layouter(&mut layouter).show(ui);
        for (row, number) in field.galley.rows.iter().zip(1..) {
            let place = field.galley_pos + vec2(-8.0, row.pos.y);
            let line = Rect::from_min_size(place - vec2(MARGIN, 0.0), vec2(MARGIN, row.height()));
            if wanted_line == Some(number) {
                ui.scroll_to_rect(line, Some(Align::Center));
            }
            if ui.is_rect_visible(line) {
                let color = if is_faulty(number) { FAULT } else { ui.visuals().weak_text_color() };
                ui.painter().text(place, Align2::RIGHT_TOP, number, font.clone(), color);
            }
        }
        field.response.response.accessible_name("The file's text").changed()
    };
    let is_changed =
        ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.horizontal_top(edit).inner).inner;
    if is_changed {
        let text = if page.has_crlf { page.text.replace('\n', "\r\n") } else { page.text.clone() };
        document.set_text(text);
        (page.state, page.read) = (document.state().clone(), document.state().clone());
        page.faults = None;
    }
}
