//! The View menu.

use glam::Vec3;
use maquette_draw::{Icon, Shading};
use maquette_geom::Projection;

use super::{Entry, item, submenu};
use crate::{
    commands::{Command, ToolingCommand, ViewCommand},
    files::{FileCommand, Purpose},
    panes::Arrangement,
    tooling::{Grouping, Overlay},
};

/// Names and titles must be static, so the numbers go into them as the program is compiled.
macro_rules! bookmarks {
    ($($n:literal)*) => {[
        $(item(concat!("bookmark.go_", $n), concat!("Go to View ", $n), None, concat!($n, " Alt+", $n), ViewCommand::Bookmark($n)),)*
        Entry::Separator,
        submenu("Save This View", [
            $(item(concat!("bookmark.save_", $n), concat!("Save as View ", $n), None, concat!("Ctrl+", $n), Command::SaveBookmark($n)),)*
        ]),
    ]};
}

#[rustfmt::skip]
pub fn view() -> Entry {
    use ToolingCommand::{GroupBy, ScaleFlySpeed, ShowQuaternions, ToggleOverlay};
    use ViewCommand::{Arrange, FrameAll, FrameSelection, LookFrom, NextShading, Reset, Retrace, Zoom};
    submenu("View", [
        item("view.frame_selection", "Frame Selection", Some(Icon::Focus),    "F",    FrameSelection),
        item("view.frame_all",       "Frame All",       Some(Icon::Maximize), "A",    FrameAll),
        item("view.zoom_in",         "Zoom In",         Some(Icon::ZoomIn),   "=",    Zoom(1.5)),
        item("view.zoom_out",        "Zoom Out",        Some(Icon::ZoomOut),  "-",    Zoom(1.0 / 1.5)),
        item("view.reset",           "Reset View",      None,                 "Home", Reset),
        item("view.previous",        "Previous View",   None,                 "Alt+Left",  Retrace(true)),
        item("view.next",            "Next View",       None,                 "Alt+Right", Retrace(false)),
        Entry::Separator,
        submenu("Camera", [
            item("view.perspective",  "Perspective",  None, "Shift+P", ViewCommand::Projection(Projection::Perspective)),
            item("view.orthographic", "Orthographic", None, "Shift+O", ViewCommand::Projection(Projection::Orthographic)),
            Entry::Separator,
            item("view.top",    "Top View (2D)", None, "Shift+T", LookFrom(Vec3::Z)),
            item("view.front",  "Front View",    None, "Shift+F", LookFrom(Vec3::NEG_Y)),
            item("view.right",  "Right View",    None, "Shift+R", LookFrom(Vec3::X)),
            item("view.bottom", "Bottom View",   None, "",        LookFrom(Vec3::NEG_Z)),
            item("view.back",   "Back View",     None, "",        LookFrom(Vec3::Y)),
            item("view.left",   "Left View",     None, "",        LookFrom(Vec3::NEG_X)),
            Entry::Separator,
            item("view.fly_faster", "Fly Faster", None, "", ScaleFlySpeed(2.0)),
            item("view.fly_slower", "Fly Slower", None, "", ScaleFlySpeed(0.5)),
        ]),
        submenu("Bookmarks", bookmarks!(1 2 3 4 5 6 7 8 9)),
        submenu("Panes", [
            item("view.one_pane",   "One Pane",      Some(Icon::Square),    "",           Arrange(Arrangement::One)),
            item("view.two_panes",  "Two Panes",     Some(Icon::Columns2),  "",           Arrange(Arrangement::Two)),
            item("view.four_panes", "Four Panes",    Some(Icon::Grid2x2),   "",           Arrange(Arrangement::Four)),
            item("view.maximise",   "Maximise Pane", Some(Icon::Maximize2), "Ctrl+Space", ViewCommand::ToggleMaximised),
        ]),
        submenu("Shading", [
            item("view.wireframe", "Wireframe", None, "", ViewCommand::Shading(Shading::Wireframe)),
            item("view.solid",     "Solid",     None, "", ViewCommand::Shading(Shading::Solid)),
            item("view.textured",  "Textured",  None, "", ViewCommand::Shading(Shading::Textured)),
            item("view.uvs",       "UVs",       None, "", ViewCommand::Shading(Shading::Coordinates)),
            Entry::Separator,
            item("view.next_shading", "Next Shading", None, "Z", NextShading),
        ]),
        submenu("Overlays", [
            item("overlay.edges",   "Show Wireframe",           None, "", ToggleOverlay(Overlay::Edges)),
            item("overlay.normals", "Show Normals",             None, "", ToggleOverlay(Overlay::Normals)),
            item("overlay.uvs",     "Show UVs",                 None, "", ViewCommand::ToggleUvs),
            item("overlay.bounds",  "Show Bounds",              None, "", ToggleOverlay(Overlay::Bounds)),
            item("overlay.camera",  "Show Camera Read-out",     None, "", ToggleOverlay(Overlay::Camera)),
            Entry::Separator,
            item("overlay.frame_times", "Show Frame Times", None, "", Command::ToggleFrameTimes),
            item("overlay.sounds",  "Show Sound Radii",     None, "", ToggleOverlay(Overlay::Sounds)),
            item("overlay.volumes", "Show Trigger Volumes", None, "", ToggleOverlay(Overlay::Volumes)),
            item("overlay.frusta",  "Show Camera Frusta",   None, "", ToggleOverlay(Overlay::Frusta)),
            item("overlay.routes",  "Show Waypoint Routes", None, "", ToggleOverlay(Overlay::Routes)),
            Entry::Separator,
            item("overlay.materials",   "Show Walkmesh Materials", None, "", ToggleOverlay(Overlay::Materials)),
            item("overlay.perimeter",   "Show Perimeter",          None, "", ToggleOverlay(Overlay::Perimeter)),
            item("overlay.transitions", "Show Room Transitions",   None, "", ToggleOverlay(Overlay::Transitions)),
            item("overlay.islands",     "Show Islands",            None, "", ToggleOverlay(Overlay::Islands)),
            item("overlay.density",     "Show Over-dense Regions", None, "", ToggleOverlay(Overlay::Density)),
            item("overlay.x_ray",       "X-Ray the Walkmesh",      None, "Alt+Z", ToggleOverlay(Overlay::XRay)),
        ]),
        submenu("Group By", [
            item("view.by_folder", "Hierarchy by Folder", Some(Icon::Folder),   "", GroupBy(Grouping::Folder)),
            item("view.by_room",   "Hierarchy by Room",   Some(Icon::DoorOpen), "", GroupBy(Grouping::Room)),
            item("view.by_type",   "Hierarchy by Type",   Some(Icon::Shapes),   "", GroupBy(Grouping::Type)),
            item("view.by_layer",  "Hierarchy by Layer",  Some(Icon::Layers),   "", GroupBy(Grouping::Layer)),
            Entry::Separator,
            item("view.pick_hidden", "Pick Hidden", None, "", Command::TogglePickHidden),
        ]),
        submenu("Rotation", [
            item("view.euler_angles", "Euler Angles", None, "", ShowQuaternions(false)),
            item("view.quaternions",  "Quaternion",   None, "", ShowQuaternions(true)),
        ]),
        item("view.toggle_grid", "Show Grid", None, "Shift+G", ToolingCommand::ToggleGrid),
        item("view.light_canvas", "Light Canvas", None, "", ToolingCommand::ToggleLightCanvas),
        item("view.screenshot", "Save Screenshot…", Some(Icon::Camera), "F12", FileCommand::Browse(Purpose::Screenshot)),
        Entry::Separator,
        submenu("Panels", []),
        item("view.next_panel", "Next Panel", None, "F6 Shift+F6", Command::NextPanel),
    ])
}
