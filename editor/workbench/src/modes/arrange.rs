//! Arrange mode, in which whole nodes are selected and moved.

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_ui::{MenuItem, Ui};

use crate::{
    command::AnyCommand,
    commands::{add::Add, select::Select},
    mode::{Mode, ModeInfo, selection_status, snap_status},
    tab::Tab,
    tool::{Tool, ToolInfo, View},
    tooling::Tooling,
    tools::ruler::ruler_status,
    widgets::{
        controls::{icon_well, node_icon},
        menus::{entries_ui, item_ui, selection_menu_ui},
    },
    workbench::Workbench,
};

/// The most things under the pointer that the context menu lists.
const MOST_LISTED: usize = 16;

pub struct ArrangeMode;

impl Mode for ArrangeMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.arrange",
            title: "Arrange",
            menu_title: "Arrange Mode",
            icon: Icon::Move,
            introduction_key: "arrange",
            introduction: "Add things from the Add menu, and drag them or their handles. Everything can be undone.",
        }
    }

    fn tool(&self, tooling: &Tooling) -> &'static dyn Tool {
        tooling.tool
    }

    fn tools(&self, tab: &Tab) -> Vec<&'static dyn Tool> {
        Vec::from_iter(tab.registry.all::<ToolInfo>().iter().map(|info| info.tool))
    }

    fn is_first_in(&self, _: Workspace) -> bool {
        true
    }

    fn shows_atmosphere(&self) -> bool {
        true
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let tools = bench.registry.all::<ToolInfo>().iter();
        let offered = tools.filter(|info| info.tool.is_offered_in(tab.tooling.workspace));
        let actions = offered.map(|info| bench.registry.named(info.name));
        icon_well(ui, bench, "tools", actions, out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        arrange_menu_ui(ui, bench, tab, out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let tab = view.tab;
        ruler_status(view).unwrap_or_else(|| {
            vec![
                self.info().title.to_owned(),
                tab.tooling.tool.title().to_owned(),
                selection_status(tab),
                snap_status(tab),
                tab.tooling.space().title().to_owned(),
            ]
        })
    }
}

fn arrange_menu_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let add_here = |ui: &mut Ui, out: &mut Vec<AnyCommand>| {
        let mut chosen = Vec::new();
        entries_ui(ui, bench, bench.registry.submenu("Add"), &mut chosen);
        out.extend(chosen.into_iter().map(|command| match command.downcast() {
            Some(Add(primitive, _)) => Add(primitive.clone(), Some(bench.screen.menu_at)).into(),
            None => command,
        }));
    };
    if tab.selection().is_empty() {
        add_here(ui, out);
        ui.separator();
        return item_ui(ui, bench, bench.registry.named("edit.paste"), out);
    }
    selection_menu_ui(ui, bench, out);
    ui.separator();
    MenuItem::new("Add Here").submenu(ui, |ui| add_here(ui, out));
    MenuItem::new("Select Here").submenu(ui, |ui| {
        let under = bench
            .view()
            .map(|view| view.selectable_at(bench.screen.menu_at).0)
            .unwrap_or_default();
        for address in under.into_iter().take(MOST_LISTED) {
            let Some(node) = tab.document().resolve(&address) else {
                continue;
            };
            let is_selected = tab.selection().contains(&address).then_some(true);
            if MenuItem::new(&node.name)
                .icon(node_icon(ui, &node).0)
                .checked(is_selected)
                .show(ui)
            {
                out.push(Select::Only([address].into_iter().collect()).into());
            }
        }
    });
}
