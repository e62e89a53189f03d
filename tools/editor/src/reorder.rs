//! Dragging an item of a list to the place of another.

use egui::{DragAndDrop, Rect, Response, Ui};

use crate::style::CHANGED;

struct Dragged {
    list: String,
    index: usize,
}

/// The item is dragged by `grip`, and takes up `area`. Returns the old and new index of one that is dropped on it.
pub fn item(ui: &Ui, list: &str, index: usize, grip: &Response, area: Rect) -> Option<[usize; 2]> {
    grip.dnd_set_drag_payload(Dragged { list: list.into(), index });
    let dragged = DragAndDrop::payload::<Dragged>(ui);
    let from = dragged
        .filter(|it| it.list == list && it.index != index && ui.rect_contains_pointer(area))?
        .index;
    ui.painter().hline(
        area.x_range(),
        if from < index { area.bottom() } else { area.top() },
        (2.0, CHANGED),
    );
    ui.input(|input| input.pointer.any_released()).then_some([from, index])
}
