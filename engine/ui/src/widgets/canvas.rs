//! A widget whose picture and input belong to the caller.

use accesskit::Role;
use glam::Vec2;
use maquette_draw::{Primitive, ViewId};
use maquette_geom::Rect;

use crate::{
    Style, Tree, Ui, WidgetId,
    node::{Content, Focus, Sense},
    ui::Spec,
};

impl Ui<'_> {
    /// A canvas that fills its parent. It has the focus whenever nothing else does.
    pub fn canvas(&mut self, view: ViewId, label: &str) -> WidgetId {
        let id = self.unique(canvas_id(view));
        let spec = Spec::new(Style::stack().fill()).named(Role::Canvas, label);
        self.leaf(id, spec.senses(Sense::Canvas(view), Focus::Always));
        id
    }

    /// A canvas that only shows something. The pointer and the focus pass it by.
    pub fn picture(&mut self, view: ViewId, style: Style) {
        let id = self.unique(canvas_id(view));
        self.leaf(id, Spec::new(style));
    }
}

impl Tree {
    /// Where a canvas is, if the last build declared it.
    pub fn canvas_rect(&self, view: ViewId) -> Option<Rect> {
        self.nodes.get(canvas_id(view)).map(|node| node.rect)
    }

    /// Replaces what a canvas shows, in window pixels. It needs a paint, but no build.
    pub fn set_canvas(&mut self, view: ViewId, primitives: &[Primitive]) {
        let Some(node) = self.nodes.0.get_mut(&canvas_id(view)) else {
            return;
        };
        match &mut node.content {
            Content::Canvas(shown) if shown == primitives => return,
            Content::Canvas(shown) => primitives.clone_into(shown),
            content => *content = Content::Canvas(primitives.to_vec()),
        }
        self.stale.paint = true;
    }

    /// Has the pointer count as over a canvas if it moves to this pixel next, and while it stays there.
    pub fn lend_pixel(&mut self, view: ViewId, at: Vec2) {
        self.pointer.lent = Some((at, canvas_id(view)));
    }

    /// The canvas may be one that the next build declares for the first time.
    pub fn focus_canvas(&mut self, view: ViewId) {
        self.set_focus(Some(canvas_id(view)));
    }
}

/// The id does not depend on the parent, so a canvas keeps its focus when panels are rearranged.
fn canvas_id(view: ViewId) -> WidgetId {
    WidgetId::ROOT.child((Role::Canvas, view))
}
