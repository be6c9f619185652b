//! What tests, scripts and screen readers can ask of an editor.

use glam::Vec2;
use maquette_geom::Viewpoint;
use maquette_scene::{Document, Graph, Selection};
use maquette_ui::{TreeUpdate, WidgetInfo};
use maquette_workbench::{panels::Canvas, preview::Preview, tab::Tab};

use super::Editor;

impl Editor {
    /// How many documents are open.
    pub fn tab_count(&self) -> usize {
        self.bench.tabs.len()
    }

    /// The document in the active tab.
    pub fn document(&self) -> Option<&Document> {
        self.bench.tab().map(Tab::document)
    }

    /// The graph that the viewport shows: the document's, or that of a preview.
    pub fn graph(&self) -> Option<&Graph> {
        self.bench
            .tab()
            .map(|tab| tab.preview.as_deref().map_or(tab.graph(), Preview::graph))
    }

    /// The selection of the active tab.
    pub fn selection(&self) -> Option<&Selection> {
        self.bench.tab().map(Tab::selection)
    }

    /// Whether the active tab has changes that have not been saved.
    pub fn is_dirty(&self) -> bool {
        self.bench.tab().is_some_and(Tab::is_dirty)
    }

    /// The camera and the pixels of the active pane.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        self.bench.view().map(|view| view.viewpoint)
    }

    /// The active tab, through which a feature's state can be read.
    pub fn tab(&self) -> Option<&Tab> {
        self.bench.tab()
    }

    /// The visible widgets, topmost layer first.
    pub fn widgets(&self) -> Vec<WidgetInfo> {
        self.tree.widgets()
    }

    /// The accessibility tree of a side window, or with `None` of the main one.
    pub fn describe(&self, window: Option<u8>) -> TreeUpdate {
        self.tree.describe(window, &self.title)
    }

    /// Describes each widget that does not fit in the window as it is now.
    pub fn layout_faults(&self) -> Vec<String> {
        self.tree.layout_faults()
    }

    /// The middle of the topmost widget with this label, or a point on the handle with this name.
    pub fn locate(&self, label: &str) -> Option<Vec2> {
        let handle = || {
            let view = self.bench.view()?;
            view.handles()
                .into_iter()
                .find(|handle| handle.id.name(view.tab.graph()) == label)
                .map(|handle| handle.hold_point())
        };
        let mut canvases = self.bench.registry.all::<&dyn Canvas>().iter();
        (self.tree.find(label).map(|widget| widget.rect.centre()))
            .or_else(handle)
            .or_else(|| canvases.find_map(|canvas| canvas.locate(&self.bench, label)))
    }

    /// The text of the failure that a dialog is showing, or of the question that has stopped a command.
    pub fn failure(&self) -> Option<String> {
        self.bench.modals.iter().find_map(|dialog| dialog.failure())
    }
}
