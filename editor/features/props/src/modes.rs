//! Reshape mode, which edits the points of a shape, and Attach mode, which edits anchors.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_scene::{Kind, Node, Workspace};
use maquette_ui::{MenuItem, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::{SelectAll, SelectNone},
    edit::Edit,
    edits::structure::Delete,
    elements::SelectElements,
    error::Reason,
    mode::{InspectorStyle, Mode, ModeInfo},
    node_index::is_anchor,
    tab::Tab,
    tool::Tool,
    tooling::Tooling,
    widgets::{
        controls::{named_icon_well, switches_ui},
        menus::{entries_ui, item_ui},
    },
};

use crate::{
    commands::{
        anchors::{AddAnchor, AnchorHost},
        points::{DeletePoints, MovePoints, SelectAllPoints},
    },
    edits::anchors::Detach,
    previews::holding::Holding,
    state::SelectedPoints,
    tools::{attach::Attach, reshape::Reshape},
};

pub struct ReshapeMode;

impl Mode for ReshapeMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.reshape",
            title: "Reshape",
            menu_title: "Reshape Mode",
            icon: Icon::Spline,
            introduction_key: "reshape",
            introduction: "Select a shape and drag its points; a small dot adds one. On a mesh, choose faces to give them a material.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &Reshape
    }

    fn edits_inside(&self, _: &Tab, _: Option<&Node>) -> bool {
        true
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let has_points = !tab.state::<SelectedPoints>().0.is_empty();
        if command.is::<Delete>() {
            Some(DeletePoints.into())
        } else if command.is::<SelectAll>() {
            Some(SelectAllPoints.into())
        } else {
            (command.is::<SelectNone>() && has_points)
                .then(|| SelectElements(SelectedPoints::default()).into())
        }
    }

    fn nudge(&self, tab: &Tab, offset: Vec3) -> Option<AnyCommand> {
        (!tab.state::<SelectedPoints>().0.is_empty()).then(|| MovePoints(offset).into())
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        let names = ["reshape.corner", "reshape.smooth", "reshape.delete_points"];
        named_icon_well(ui, bench, "points", &names, out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Points"), out);
        ui.separator();
        item_ui(
            ui,
            bench,
            bench.registry.named("reshape.convert_to_path"),
            out,
        );
    }
}

pub struct AttachMode;

impl Mode for AttachMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.attach",
            title: "Attach",
            menu_title: "Attach Mode",
            icon: Icon::Anchor,
            introduction_key: "attach",
            introduction: "Anchors say where things are held and joined. Add one, and drag it into place.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &Attach
    }

    fn edits_inside(&self, _: &Tab, node: Option<&Node>) -> bool {
        node.is_some_and(|node| matches!(node.kind, Kind::Anchor(_)))
    }

    /// Shows the holding preview, and selects a grip for it to hold if no anchor is selected.
    fn entered(&self, bench: &mut Workbench) {
        bench.state_mut::<Holding>().show();
        if let Some(tab) = bench.tab_mut()
            && tab.tooling.workspace == Workspace::Prop
            && !tab.selected().any(is_anchor)
            && let Some(grip) = tab.node_index().first_grip(tab.graph())
        {
            tab.select(tab.graph()[grip].address.clone().into());
        }
    }

    fn objection(&self, tab: &Tab, edit: &dyn Edit) -> Option<Reason> {
        let is_allowed = edit.downcast() == Some(&Detach) || tab.selected().all(is_anchor);
        (!is_allowed).then_some("Only anchors are edited in Attach mode")
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Own
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let names = ["preview.toggle_shown", "attach.toggle_markers"];
        switches_ui(ui, bench, &names[usize::from(!Holding::suits(tab))..], out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let under = bench.view().and_then(|view| {
            view.selectable_at(bench.screen.menu_at)
                .0
                .into_iter()
                .next()
        });
        let object = under.and_then(|address| Some((tab.document().resolve(&address)?, address)));
        let on_object = object.map(|(node, address)| {
            (
                format!("Add Anchor to “{}”", node.name),
                AnchorHost::Node(address),
            )
        });
        for (title, host) in [("Add Anchor Here".to_owned(), AnchorHost::Document)]
            .into_iter()
            .chain(on_object)
        {
            if MenuItem::new(&title).icon(Icon::Anchor).show(ui) {
                out.push(AddAnchor(host, Some(bench.screen.menu_at)).into());
            }
        }
        ui.separator();
        for name in [
            "edit.rename",
            "edit.duplicate",
            "edit.delete",
            "attach.hold",
            "attach.detach",
        ] {
            item_ui(ui, bench, bench.registry.named(name), out);
        }
    }
}
