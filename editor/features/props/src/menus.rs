//! What props add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
    tool::ToolInfo,
};

use crate::{
    commands::{
        anchors::{AddAnchor, HoldProp, ToggleMarkers},
        artwork::{AddPicture, BreakApart, ReplacePicture},
        points::{
            DeletePoints, MakeSymmetric, SetMirror, SharpenPoints, SmoothPoints, ToggleClosed,
        },
    },
    edits::{
        anchors::{CentreProp, Detach},
        clipping::{Clip, ReleaseClip},
        paths::{ConvertToPath, OffsetPath, OutlineStroke, SimplifyPath},
        shapes::CombineShapes,
    },
    previews::holding::commands::{
        ChooseHand, ChooseMotion, ReachFor, ResetPreviewView, TogglePaused, TogglePreview,
    },
    tools::{pen::Pen, pencil::Pencil},
};

pub fn register(registry: &mut Registry) {
    registry.tool(ToolInfo {
        name: "tool.pen",
        title: "Pen Tool",
        icon: Icon::PenTool,
        keys: "P",
        tool: &Pen,
    });
    registry.tool(ToolInfo {
        name: "tool.pencil",
        title: "Pencil Tool",
        icon: Icon::Pencil,
        keys: "N",
        tool: &Pencil,
    });
    registry.command::<AddPicture>(Place::Before("add.reference"));
    registry.command::<CentreProp>(Place::Before("arrange.drop_to_floor"));
    registry.insert(
        Place::After("Prefab"),
        [
            Entry::submenu("Combine", [Entry::of::<CombineShapes>()]),
            Entry::submenu(
                "Path",
                [
                    Entry::of::<ConvertToPath>(),
                    Entry::of::<OutlineStroke>(),
                    Entry::of::<OffsetPath>(),
                    Entry::of::<SimplifyPath>(),
                    Entry::Separator,
                    Entry::of::<Clip>(),
                    Entry::of::<ReleaseClip>(),
                    Entry::Separator,
                    Entry::of::<BreakApart>(),
                    Entry::of::<ReplacePicture>(),
                ],
            ),
        ],
    );
    registry.insert(
        Place::EndOf("Mode"),
        [
            Entry::submenu(
                "Points",
                [
                    Entry::of::<SharpenPoints>(),
                    Entry::of::<SmoothPoints>(),
                    Entry::of::<DeletePoints>(),
                    Entry::Separator,
                    Entry::of::<ToggleClosed>(),
                    Entry::Separator,
                    Entry::of::<SetMirror>(),
                    Entry::of::<MakeSymmetric>(),
                ],
            ),
            Entry::submenu(
                "Anchors",
                [
                    Entry::of::<AddAnchor>(),
                    Entry::of::<HoldProp>(),
                    Entry::of::<Detach>(),
                    Entry::of::<ToggleMarkers>(),
                ],
            ),
            Entry::submenu(
                "Holding Preview",
                [
                    Entry::of::<TogglePreview>(),
                    Entry::Separator,
                    Entry::of::<ChooseHand>(),
                    Entry::Separator,
                    Entry::of::<ChooseMotion>(),
                    Entry::Separator,
                    Entry::of::<TogglePaused>(),
                    Entry::of::<ReachFor>(),
                    Entry::of::<ResetPreviewView>(),
                ],
            ),
        ],
    );
}
