//! What every editor has, before the shell and the features add their own.

use maquette_draw::Icon;
use maquette_scene::Workspace;

use crate::{
    assets::{AssetHook, Assets},
    checks::{nodes::check_node, review::Review},
    commands::{
        add::{Add, AddAt},
        camera::{
            FrameAll, FrameSelection, GoToBookmark, LookFrom, ResetView, RetraceView, SaveBookmark,
            ScaleFlySpeed, SetCamera, SetProjection, Zoom,
        },
        clipboard::{CopyNodes, CutNodes, Paste},
        hierarchy::{BeginRename, GroupBy, ShowQuaternions, TogglePickHidden},
        history::{Redo, RepeatHook, RepeatLast, Repeatable, Undo},
        modes::{NextMode, ToggleElements},
        panes::{
            ArrangePanes, NextShading, SetShading, ToggleGrid, ToggleLightCanvas, ToggleMaximised,
            ToggleUvs,
        },
        select::{
            InvertSelection, SelectAll, SelectChildren, SelectNamed, SelectNone, SelectParents,
            SelectPaths, SelectUnlessAny,
        },
        settings::ToggleFrameTimes,
        snapping::{
            NextSnapTarget, ScaleGrid, SetGrid, SetRotationStep, SnapTo, ToggleLocalAxes,
            ToggleSnap,
        },
        transform::{Nudge, RotateBy, ScaleBy},
        window::NextPanel,
    },
    docking::Docking,
    edits::{
        add::Primitive,
        fields::SetField,
        prefabs::{Revert, Unpack},
        structure::{Delete, Duplicate, Group, Reorder, Ungroup},
        transform::{Align, Distribute, DropToFloor, Flip, Move, MoveCopy},
    },
    files::{
        asking_consent::ConsentHook,
        autosave::Autosave,
        export_again::{ExportAgain, ExportHook, ToggleExportOnSave},
        exporting::Export,
        last_export::LastExport,
        opening::{NewDocument, NewLevelFrom, Open, recent_files_ui},
        placing::{Import, Link, OpenLinked, RelinkFile, TracePicture},
        prefabs::SavePrefab,
        saving::{CloseTab, Quit, Save, SaveAs},
        screenshot::{SaveScreenshot, Screenshots},
        state::Files,
        tabs::{CycleTabs, ShowTab},
        watching::FileWatch,
    },
    ground::Ground,
    kiosk::visit::ProfileHook,
    menus::{Action, ActionIndex, Entry, Menu, Place},
    modes::arrange::ArrangeMode,
    overlays::{Overlay, SwitchedOverlays},
    panels::InspectorFilter,
    registry::Registry,
    remembered,
    tool::ToolInfo,
    tools::{
        faces::SelectedFaces,
        marquee::BoxSelect,
        rotate::RotateTool,
        ruler::{Ruler, RulerPoints},
        scale::ScaleTool,
        select::SelectTool,
        translate::MoveTool,
    },
    viewport::{
        Viewport, ViewportInput,
        sharpening::{Sharpening, SharpeningHook},
    },
    widgets::custom::NewField,
};

impl Default for Registry {
    /// A registry with the workbench's own menus, commands, tools and state.
    fn default() -> Self {
        let mut registry = Self::empty();
        registry.add(Menu {
            title: "",
            entries: Vec::new(),
        });
        registry.add(ActionIndex::default());
        let menus = [
            file_menu(),
            edit_menu(),
            add_menu(),
            select_menu(),
            arrange_menu(),
            mode_menu(),
            view_menu(),
        ];
        registry.insert(Place::EndOf(""), menus);
        registry.overlays(
            Place::Before("overlay.uvs"),
            &[Overlay::EDGES, Overlay::NORMALS],
        );
        registry.overlays(
            Place::After("overlay.uvs"),
            &[Overlay::BOUNDS, Overlay::CAMERA],
        );
        for title in ["Add", "Select", "Arrange", "Mode"] {
            registry.scope_menu(title, |tab| tab.is_some());
        }
        register_script_commands(&mut registry);
        register_tools(&mut registry);
        register_state(&mut registry);
        registry.mode(&ArrangeMode);
        registry.node_check(check_node);
        registry
    }
}

fn register_state(registry: &mut Registry) {
    registry.tab_state::<Ground>();
    registry.tab_state::<LastExport>();
    registry.tab_state::<RulerPoints>();
    registry.tab_state::<SwitchedOverlays>();
    registry.elements::<SelectedFaces>();
    registry.app_state::<Viewport>();
    registry.app_state::<Repeatable>();
    registry.app_state::<Review>();
    registry.app_state::<Files>();
    registry.app_state::<Autosave>();
    registry.app_state::<FileWatch>();
    registry.app_state::<Screenshots>();
    registry.app_state::<Assets>();
    registry.app_state::<Docking>();
    registry.view_state::<InspectorFilter>();
    registry.view_state::<NewField>();
    registry.app_hook(&ViewportInput);
    registry.app_hook(&RepeatHook);
    registry.app_state::<Sharpening>();
    registry.app_hook(&SharpeningHook);
    registry.app_hook(&ConsentHook);
    registry.app_hook(&ExportHook);
    registry.app_hook(&AssetHook);
    registry.app_hook(&ProfileHook);
    remembered::register(registry);
}

fn register_script_commands(registry: &mut Registry) {
    registry.script_command::<SelectNamed>();
    registry.script_command::<SelectPaths>();
    registry.script_command::<SelectUnlessAny>();
    registry.script_command::<AddAt>();
    registry.script_command::<Move>();
    registry.script_command::<MoveCopy>();
    registry.script_command::<RotateBy>();
    registry.script_command::<ScaleBy>();
    registry.script_command::<SetCamera>();
    registry.script_command::<SetGrid>();
}

#[rustfmt::skip]
fn register_tools(registry: &mut Registry) {
    let mut add = |name, title, icon, keys, tool| registry.tool(ToolInfo { name, title, icon, keys, tool });
    add("tool.select",     "Select Tool",     Icon::MousePointer2,            "Q", &SelectTool);
    add("tool.move",       "Move Tool",       Icon::Move3d,                   "W", &MoveTool);
    add("tool.rotate",     "Rotate Tool",     Icon::Rotate3d,                 "E", &RotateTool);
    add("tool.scale",      "Scale Tool",      Icon::Scaling,                  "R", &ScaleTool);
    add("tool.box_select", "Box Select Tool", Icon::SquareDashedMousePointer, "B", &BoxSelect);
    add("tool.ruler",      "Ruler",           Icon::Ruler,                    "M", &Ruler);
}

fn file_menu() -> Entry {
    Entry::submenu(
        "File",
        [
            Entry::of::<NewDocument>(),
            Entry::submenu("New Level From", [Entry::of::<NewLevelFrom>()]),
            Action::new(
                "file.new_character",
                "New Character",
                NewDocument(Workspace::Character),
            )
            .icon(Icon::PersonStanding)
            .into(),
            Entry::of::<Open>(),
            Entry::Dynamic(recent_files_ui),
            Entry::of::<ShowTab>(),
            Entry::Separator,
            Entry::of::<Save>(),
            Entry::of::<SaveAs>(),
            Entry::of::<Import>(),
            Entry::of::<Export>(),
            Entry::of::<ExportAgain>(),
            Entry::of::<ToggleExportOnSave>(),
            Entry::Separator,
            Entry::of::<CycleTabs>(),
            Entry::of::<CloseTab>(),
            Entry::of::<Quit>(),
        ],
    )
}

fn edit_menu() -> Entry {
    Entry::submenu(
        "Edit",
        [
            Entry::of::<Undo>(),
            Entry::of::<Redo>(),
            Entry::of::<RepeatLast>(),
            Entry::Separator,
            Entry::of::<CutNodes>(),
            Entry::of::<CopyNodes>(),
            Entry::of::<Paste>(),
            Entry::of::<Duplicate>(),
            Entry::of::<Delete>(),
            Entry::Separator,
            Entry::of::<BeginRename>(),
            Entry::of::<SetField>(),
            Entry::Separator,
        ],
    )
}

fn add_menu() -> Entry {
    Entry::submenu(
        "Add",
        [
            Entry::of::<Add>(),
            Entry::Separator,
            Action::new("add.group", "Empty Group", Add(Primitive::Group, None))
                .icon(Icon::Folder)
                .into(),
            Entry::of::<Link>(),
            Entry::of::<TracePicture>(),
        ],
    )
}

fn select_menu() -> Entry {
    Entry::submenu(
        "Select",
        [
            Entry::of::<SelectAll>(),
            Entry::of::<SelectNone>(),
            Entry::of::<InvertSelection>(),
            Entry::Separator,
            Entry::of::<SelectParents>(),
            Entry::of::<SelectChildren>(),
        ],
    )
}

fn arrange_menu() -> Entry {
    Entry::submenu(
        "Arrange",
        [
            Entry::of::<ToggleLocalAxes>(),
            Entry::of::<ToggleSnap>(),
            Entry::submenu(
                "Snap To",
                [
                    Entry::of::<SnapTo>(),
                    Entry::Separator,
                    Entry::of::<NextSnapTarget>(),
                ],
            ),
            Entry::of::<ScaleGrid>(),
            Entry::submenu("Rotation Step", [Entry::of::<SetRotationStep>()]),
            Entry::Separator,
            Entry::of::<Group>(),
            Entry::of::<Ungroup>(),
            Entry::of::<DropToFloor>(),
            Entry::Separator,
            Entry::submenu(
                "Prefab",
                [
                    Entry::of::<SavePrefab>(),
                    Entry::of::<OpenLinked>(),
                    Entry::of::<RelinkFile>(),
                    Entry::of::<Revert>(),
                    Entry::of::<Unpack>(),
                ],
            ),
            Entry::submenu("Order", [Entry::of::<Reorder>()]),
            Entry::submenu("Flip", [Entry::of::<Flip>()]),
            Entry::submenu("Align", [Entry::of::<Align>()]),
            Entry::submenu("Distribute", [Entry::of::<Distribute>()]),
            Entry::submenu("Nudge", [Entry::of::<Nudge>()]),
        ],
    )
}

fn mode_menu() -> Entry {
    Entry::submenu(
        "Mode",
        [
            Entry::of::<NextMode>(),
            Entry::of::<ToggleElements>(),
            Entry::Separator,
            Entry::submenu("Tools", []),
        ],
    )
}

fn view_menu() -> Entry {
    Entry::submenu(
        "View",
        [
            Entry::of::<FrameSelection>(),
            Entry::of::<FrameAll>(),
            Entry::of::<Zoom>(),
            Entry::of::<ResetView>(),
            Entry::of::<RetraceView>(),
            Entry::Separator,
            Entry::submenu(
                "Camera",
                [
                    Entry::of::<SetProjection>(),
                    Entry::Separator,
                    Entry::of::<LookFrom>(),
                    Entry::Separator,
                    Entry::of::<ScaleFlySpeed>(),
                ],
            ),
            Entry::submenu(
                "Bookmarks",
                [
                    Entry::of::<GoToBookmark>(),
                    Entry::Separator,
                    Entry::submenu("Save This View", [Entry::of::<SaveBookmark>()]),
                ],
            ),
            Entry::submenu(
                "Panes",
                [Entry::of::<ArrangePanes>(), Entry::of::<ToggleMaximised>()],
            ),
            Entry::submenu(
                "Shading",
                [
                    Entry::of::<SetShading>(),
                    Entry::Separator,
                    Entry::of::<NextShading>(),
                ],
            ),
            Entry::submenu(
                "Overlays",
                [
                    Entry::of::<ToggleUvs>(),
                    Entry::Separator,
                    Entry::of::<ToggleFrameTimes>(),
                ],
            ),
            Entry::submenu(
                "Group By",
                [
                    Entry::of::<GroupBy>(),
                    Entry::Separator,
                    Entry::of::<TogglePickHidden>(),
                ],
            ),
            Entry::submenu("Rotation", [Entry::of::<ShowQuaternions>()]),
            Entry::of::<ToggleGrid>(),
            Entry::of::<ToggleLightCanvas>(),
            Entry::of::<SaveScreenshot>(),
            Entry::Separator,
            Entry::submenu("Panels", []),
            Entry::of::<NextPanel>(),
        ],
    )
}
