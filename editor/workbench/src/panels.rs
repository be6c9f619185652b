//! What features add to the window: panels, sections of the shell's panels, and small scenes.

use std::path::Path;

use glam::Vec2;
use maquette_draw::{Icon, RenderScene, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_ui::Ui;

use crate::{
    assets::listing::Asset, command::AnyCommand, docking::Panel, mode::InspectorStyle, tab::Tab,
    viewport::painter::Painter, workbench::Workbench,
};

/// Declares widgets for the active tab. They read the workbench and emit commands.
pub type Declare = fn(&mut Ui, &Workbench, &Tab, &mut Vec<AnyCommand>);

/// Declares widgets that need no tab.
pub type DeclareGlobal = fn(&mut Ui, &Workbench, &mut Vec<AnyCommand>);

/// A panel that can be docked, popped out or closed.
pub struct PanelInfo {
    pub panel: Panel,
    /// The title on the panel's tab.
    pub title: &'static str,
    /// Whether the panel has anything to show for a tab. If not, it keeps its place out of sight.
    pub suits: fn(&Workbench, &Tab) -> bool,
    pub declare: Declare,
    /// The name of the command that shows the panel.
    pub command: &'static str,
    pub menu_title: &'static str,
    pub icon: Icon,
    pub keys: &'static str,
}

/// A part of the shell that features can add sections to.
#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    /// In the bar at the top of the window, after the tabs.
    TopBar,
    /// On the toolbar, after the mode's own buttons.
    Tools,
    /// On the toolbar, after the snapping controls. It is shown only when they are.
    AfterSnapping,
    ToolbarEnd,
    /// Above the viewport, or the [`MainView`] that is in its place.
    AboveViewport,
    UnderViewport,
    /// Floating over the foot of the viewport.
    OverViewport,
    /// In the menu that a right click on the selection opens.
    SelectionMenu,
    AboveHierarchy,
    /// In the hierarchy, before its filter.
    HierarchyFilter,
    /// In place of the hierarchy's tree, while it is not grouped by folder.
    HierarchyGroups,
    /// In the inspector, whatever the mode.
    InspectorHead,
    /// In the inspector, unless the mode has [its own](InspectorStyle::Own). The fields of the
    /// selection have the order 50.
    Inspector,
    /// In the inspector's first section on the selection, above the fields.
    NodeHead,
    /// In the inspector's first section on the selection, under the fields.
    NodeFoot,
    /// Before the selection's Display section, or after the last section if there is no Display
    /// section.
    BeforeDisplay,
    /// Under the row of the field with this key.
    AfterField(&'static str),
    /// At the end of the section that has the field with this key.
    WithField(&'static str),
}

/// Something that takes the viewport's place at times, such as a text editor.
///
/// While it does, the keys that would edit the scene unseen do nothing. Those for files, undo and help
/// still work.
pub struct MainView {
    pub is_shown: fn(&Tab) -> bool,
    pub declare: Declare,
    /// What the names start with of the other actions whose keys still work.
    pub own_actions: &'static str,
}

/// A part of the start screen, under its own title.
pub struct StartSection {
    pub title: &'static str,
    /// Whether this user is likely to want it, so that it goes before the samples and not after them.
    pub is_wanted: fn(&Workbench) -> bool,
    pub declare: DeclareGlobal,
}

/// What the user has typed into the inspector's filter.
#[derive(Default)]
pub struct InspectorFilter(pub String);

/// A small scene outside the viewport, such as a palette. Its events come through an [`AppHook`].
///
/// [`AppHook`]: crate::hooks::AppHook
pub trait Canvas: Sync {
    /// The id that its widget is declared with.
    fn id(&self) -> ViewId;

    /// Updates the scene from the document. `rect` is where the canvas's widget is.
    fn update(&self, bench: &mut Workbench, rect: Rect);

    /// The scene, if the canvas is shown and is not only painted. `rect` is where its widget is, if that is declared.
    fn scene<'a>(
        &self,
        bench: &'a Workbench,
        rect: Option<Rect>,
    ) -> Option<(Viewpoint, &'a RenderScene)>;

    /// Draws over its scene.
    fn paint(&self, bench: &Workbench, tab: &Tab, painter: &mut Painter);

    /// The position of the item with a label, for scripts.
    fn locate(&self, bench: &Workbench, label: &str) -> Option<Vec2>;

    /// The function that declares the canvas's pane beside the viewport, while that pane is shown.
    fn side_pane(&self, _bench: &Workbench) -> Option<Declare> {
        None
    }

    fn is_dragging(&self, _bench: &Workbench) -> bool {
        false
    }

    /// Whether the canvas is animated, so that it needs a frame at every tick.
    fn is_moving(&self, _bench: &Workbench) -> bool {
        false
    }
}

/// Assets that the browser lists besides the files of the document's folder.
pub trait Catalogue: Sync {
    /// The label of the catalogue's button.
    fn title(&self) -> &'static str;

    fn categories(&self) -> Vec<&'static str>;

    /// The assets of the category at an index.
    fn assets<'a>(&self, bench: &'a Workbench, category: usize) -> &'a [Asset];

    /// Shows why the catalogue has nothing to list yet, and returns whether it did. It may emit a
    /// command that reads it.
    fn empty_state_ui(&self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) -> bool;

    /// Discards what the catalogue has loaded.
    fn refresh(&self, bench: &mut Workbench);

    /// Adds items to the context menu of an asset, from whichever source.
    fn menu_ui(&self, _ui: &mut Ui, _asset: &Path, _out: &mut Vec<AnyCommand>) {}
}

/// Declares every section that is registered for a region, in order.
pub fn sections_ui(
    ui: &mut Ui,
    region: Region,
    bench: &Workbench,
    tab: &Tab,
    out: &mut Vec<AnyCommand>,
) {
    let sections = bench.registry.all::<PanelSection>().iter();
    for section in sections.filter(|section| section.region == region) {
        (section.declare)(ui, bench, tab, out);
    }
}

/// The view that is shown in place of a tab's viewport, if one is.
pub fn main_view(tab: &Tab) -> Option<&'static MainView> {
    tab.registry
        .all::<MainView>()
        .iter()
        .find(|view| (view.is_shown)(tab))
}

/// The inspector's filter in lower case, or nothing if the mode has none.
pub fn inspector_filter(bench: &Workbench, tab: &Tab) -> String {
    match tab.tooling.mode.inspector_style() {
        InspectorStyle::Filtered => bench
            .view_state::<InspectorFilter>()
            .0
            .trim()
            .to_lowercase(),
        _ => String::new(),
    }
}

/// Whether a section about these words passes the inspector's filter.
pub fn passes_filter(bench: &Workbench, tab: &Tab, words: &str) -> bool {
    words.contains(&inspector_filter(bench, tab))
}

/// Widgets that a feature adds to a region of the shell.
pub struct PanelSection {
    pub region: Region,
    pub order: u8,
    pub declare: Declare,
}

/// A page that a feature adds to the settings.
pub struct SettingsPage {
    pub title: &'static str,
    pub declare: DeclareGlobal,
}

/// A large button on the start screen.
pub struct StartCard {
    /// The name of the action that the card runs.
    pub action: &'static str,
    /// A few words under the action's title.
    pub blurb: &'static str,
    /// Cards of lower order come first.
    pub order: u8,
}
