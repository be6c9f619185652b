//! Text: the tool that places it, typing on the canvas, its path, and its fonts.

mod commands;
mod edits;
mod fonts;
mod hooks;
mod tool;
mod typing;

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    panels::Region,
    registry::Registry,
    tool::ToolInfo,
    widgets::controls::action_row,
};

use self::{
    commands::{AddText, EditText},
    edits::{FlipPath, PutOnPath, TakeOffPath},
    fonts::InstalledFonts,
    hooks::{LastPress, TextHooks},
    tool::TextTool,
    typing::Typing,
};

pub fn register(registry: &mut Registry) {
    registry.tab_state::<Option<Typing>>();
    registry.app_state::<InstalledFonts>();
    registry.app_state::<LastPress>();
    registry.tool(ToolInfo {
        name: "tool.text",
        title: "Text Tool",
        icon: Icon::Type,
        keys: "Alt+T",
        tool: &TextTool,
    });
    registry.command::<AddText>(Place::After("add.line"));
    let entries = [
        Entry::of::<EditText>(),
        Entry::of::<PutOnPath>(),
        Entry::of::<FlipPath>(),
        Entry::of::<TakeOffPath>(),
    ];
    registry.insert(Place::After("Path"), [Entry::submenu("Text", entries)]);
    registry.meaning(hooks::meaning_while_typing);
    registry.meaning(commands::meaning_of_opening);
    registry.tab_hook(&TextHooks);
    registry.app_hook(&TextHooks);
    registry.viewport_hook(&TextHooks);
    registry.node_check(fonts::check_font);
    registry.node_check(edits::check_path);
    registry.section(Region::AfterField("font"), 50, fonts::fonts_ui);
    registry.section(Region::AfterField("path_start"), 50, |ui, bench, _, out| {
        action_row(ui, bench, &["text.flip_path", "text.take_off_path"], out);
    });
}
