//! The page of a drawing that came from SVG: showing its edge, and suiting new lines and shadows to its size.

use maquette_interchange::drawing_page;
use maquette_scene::{Document, PIXELS_PER_METRE, Transaction, Workspace};
use maquette_workbench::{
    edits::fields::SetField,
    hooks::{EditHook, Edited, Editing, ViewportHook},
    tool::View,
    viewport::painter::Painter,
};

/// The longer sides of the pages that the usual widths look right on, in pixels.
const USUAL_SIDES: [f32; 2] = [200.0, 1200.0];

/// What the usual width of a line, or of a shadow, is multiplied by in a document.
pub fn scale_of(document: &Document) -> f32 {
    drawing_page(document).map_or(1.0, |page| {
        let side = page.size().max_element();
        side / side.clamp(USUAL_SIDES[0], USUAL_SIDES[1])
    })
}

pub struct PageHooks;

impl ViewportHook for PageHooks {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let document = view.tab.document();
        let Some(page) = drawing_page(document).filter(|_| document.workspace() == Workspace::Prop)
        else {
            return;
        };
        let corners = page.corners().map(|at| at.extend(0.0) / PIXELS_PER_METRE);
        for side in 0..4 {
            painter.world_line(
                corners[side],
                corners[(side + 1) % 4],
                view.style.px(1.0),
                view.style.origin,
            );
        }
    }
}

impl EditHook for PageHooks {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        if !matches!(editing.edit.downcast(), Some(SetField(key, _)) if key == "shadow") {
            return editing.apply(tx);
        }
        let has_none = |address: &_| {
            tx.resolve(address)
                .is_some_and(|node| node.compositing.shadow.is_none())
        };
        let bare = Vec::from_iter(editing.targets.iter().filter(|&address| has_none(address)));
        let (selection, scale) = (editing.apply(tx)?, scale_of(tx));
        for address in bare {
            tx.edit(address, |node| {
                if let Some(shadow) = &mut node.compositing.shadow {
                    (shadow.offset, shadow.blur) = (shadow.offset * scale, shadow.blur * scale);
                }
            })?;
        }
        Ok(selection)
    }
}
