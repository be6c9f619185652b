//! A small editor that uses every widget.

use maquette_draw::{Icon, ViewId};
use maquette_geom::Color;

use crate::*;

pub const VIEW: ViewId = ViewId(1);

pub struct Screen {
    /// Everything that the widgets reported, in order.
    pub log: Vec<String>,
    pub tabs: Vec<&'static str>,
    pub rows: Vec<u32>,
    pub cursor: Option<usize>,
    pub reveal: Option<usize>,
    pub renaming: Option<usize>,
    pub list_events: Vec<ListEvent>,
    pub name: String,
    pub x: f64,
    pub number_edits: Vec<Edit<f64>>,
    pub color: Color,
    pub color_edits: Vec<Edit<Color>>,
    pub snap: Option<bool>,
    pub material: Option<usize>,
    pub dialogs: usize,
    pub palette: Option<String>,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            log: Vec::new(),
            tabs: vec!["outpost.level", "hammer.prop", "mannequin.character"],
            rows: (0..100_000).collect(),
            cursor: None,
            reveal: None,
            renaming: None,
            list_events: Vec::new(),
            name: "Old hammer".to_owned(),
            x: 1.23456,
            number_edits: Vec::new(),
            color: Color::rgb(0x2F6FDE),
            color_edits: Vec::new(),
            snap: None,
            material: None,
            dialogs: 0,
            palette: None,
        }
    }
}

pub fn screen_ui(ui: &mut Ui, screen: &mut Screen) {
    let theme = ui.theme();
    let bar = Style::row()
        .fill_width()
        .padding(6.0, 0.0)
        .gap(theme.sizes.gap);
    let chrome = bar
        .background(theme.colors.chrome)
        .height(theme.button_height() + 8.0);
    ui.group("top", chrome, |ui| top_bar_ui(ui, screen));
    ui.region("Toolbar", bar.padding(8.0, 6.0), |ui| {
        toolbar_ui(ui, screen)
    });
    Split::new(
        "Hierarchy width",
        crate::Edge::Left,
        theme.sizes.hierarchy_width,
    )
    .show(ui, |ui, pane| match pane {
        Pane::Side => ui.region("Left panel", Style::column().fill(), |ui| {
            hierarchy_ui(ui, screen)
        }),
        Pane::Main => Split::new(
            "Inspector width",
            crate::Edge::Right,
            theme.sizes.inspector_width,
        )
        .show(ui, |ui, pane| match pane {
            Pane::Side => inspector_ui(ui, screen),
            Pane::Main => ui.region("Centre", Style::stack().fill(), viewport_ui),
        }),
    });
    ui.group("status", chrome, |ui| {
        ui.key_cap("Drag");
        Label::new("Move").small().show(ui);
        ui.spacer();
        ui.progress_bar("Loading", 0.4);
    });
    dialogs_ui(ui, screen);
}

fn item_ui(ui: &mut Ui, label: &str, screen: &mut Screen) {
    if MenuItem::new(label)
        .icon(Icon::File)
        .shortcut("Ctrl+O")
        .show(ui)
    {
        screen.log.push(label.to_owned());
    }
}

fn top_bar_ui(ui: &mut Ui, screen: &mut Screen) {
    ui.menu_bar(|ui| {
        ui.menu("File", |ui| {
            item_ui(ui, "Open", screen);
            if MenuItem::new("Save")
                .disabled(Some("nothing has changed"))
                .show(ui)
            {
                screen.log.push("Save".to_owned());
            }
            ui.separator();
            MenuItem::new("Recent").submenu(ui, |ui| {
                for index in 0..60 {
                    item_ui(ui, &format!("Recent {index}"), screen);
                }
            });
            item_ui(ui, "Quit", screen);
        });
        ui.menu("Edit", |ui| item_ui(ui, "Undo", screen));
    });
    ui.tab_strip("Documents", |ui| {
        let first = screen.tabs.first().copied();
        screen.tabs.retain(|&title| {
            let is_first = Some(title) == first;
            ui.document_tab(title, title, is_first, is_first).1 != Some(TabEvent::Closed)
        });
    });
}

fn toolbar_ui(ui: &mut Ui, screen: &mut Screen) {
    let _ = PushButton::new("Arrange")
        .icon(Icon::Move)
        .flat()
        .selected(true)
        .show(ui);
    if PushButton::icon_only(Icon::Rotate3d, "Rotate")
        .shortcut("E")
        .show(ui)
        .clicked()
    {
        screen.log.push("Rotate".to_owned());
    }
    ui.separator();
    screen.snap = ui.check_box("Snap", screen.snap).or(screen.snap);
    ui.spacer();
    if PushButton::new("Build")
        .icon(Icon::Hammer)
        .disabled(Some("there is no level"))
        .show(ui)
        .clicked()
    {
        screen.log.push("Build".to_owned());
    }
    screen.dialogs += usize::from(ui.button("Ask").clicked());
    if ui.button("Find").clicked() {
        screen.palette = Some(String::new());
    }
}

fn hierarchy_ui(ui: &mut Ui, screen: &mut Screen) {
    let colors = &ui.theme().colors;
    ui.panel_tabs(&["Nodes", "Layers"], 0);
    let list = List::tree("Hierarchy", screen.rows.len())
        .cursor(screen.cursor)
        .reveal(screen.reveal);
    let event = list.draggable().show(ui, |ui, slot| {
        let index = slot.index();
        let node = screen.rows[index];
        let (name, is_group) = (format!("Node {node}"), node.is_multiple_of(5));
        let is_renaming = screen.renaming == Some(index);
        ListRow::new(node, &name)
            .depth(usize::from(!is_group))
            .expanded(is_group.then_some(true))
            .accepts_children(is_group)
            .icon(Icon::Box, colors.icon_mesh)
            .selected(screen.cursor == Some(index))
            .shows_label(!is_renaming)
            .show(ui, slot, |ui| {
                if is_renaming {
                    let field = TextField::new("New name", &name).autofocus().show(ui);
                    screen.log.extend(field.committed);
                    screen.renaming.take_if(|_| field.finished);
                } else {
                    ui.spacer();
                }
                let hide = format!("Hide {name}");
                if PushButton::icon_only(Icon::Eye, &hide)
                    .small()
                    .color(colors.text_disabled)
                    .show(ui)
                    .clicked()
                {
                    screen.log.push(hide);
                }
            });
    });
    match event {
        Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) => {
            screen.cursor = Some(row)
        }
        Some(ListEvent::ContextMenu { at, .. }) => ui.open_context_menu("node", at),
        Some(ListEvent::Dropped {
            row,
            target: Some((target, _)),
        }) => screen.rows.swap(row, target),
        _ => {}
    }
    screen.list_events.extend(event);
    ui.context_menu("node", |ui| item_ui(ui, "Duplicate", screen));
}

fn viewport_ui(ui: &mut Ui) {
    let colors = &ui.theme().colors;
    ui.canvas(VIEW, "Viewport");
    ui.group("margin", Style::row().padding(8.0, 8.0), |ui| {
        ui.group(
            "bar",
            Style::row()
                .background(colors.background)
                .border(colors.border)
                .radius(5.0),
            |ui| {
                ui.menu_button("Shading", "Solid", |ui| {
                    MenuItem::new("Solid").checked(true).show(ui);
                });
            },
        );
    });
}

fn inspector_ui(ui: &mut Ui, screen: &mut Screen) {
    let theme = ui.theme();
    let panel = Style::column()
        .fill()
        .scrolling()
        .background(theme.colors.inspector_background);
    ui.region("Inspector", panel, |ui| {
        ui.section("Hammer", |ui| {
            if let Some(name) = TextField::new("Name", &screen.name)
                .icon(Icon::Search)
                .show(ui)
                .committed
            {
                screen.log.push(format!("name {name}"));
                screen.name = name;
            }
            ui.row("position", |ui| {
                Label::new("Position")
                    .muted()
                    .width(theme.sizes.label_width)
                    .show(ui);
                let x = NumberField::new("X", screen.x)
                    .prefix("X", theme.canvas.colors.x)
                    .range(-100.0..=100.0);
                let edit = x.suffix(" m").units(&[("m", 1.0), ("cm", 0.01)]).show(ui);
                if let Some(Edit::Set(x) | Edit::Update(x)) = edit {
                    screen.x = x;
                }
                screen.number_edits.extend(edit);
                let y = NumberField::new("Y", 0.0)
                    .prefix("Y", theme.canvas.colors.y)
                    .mixed(true);
                screen.number_edits.extend(y.show(ui));
            });
            screen.material = ui
                .drop_down("Material", &["Grass", "Metal", "Stone"], screen.material)
                .or(screen.material);
            let edit = ColorField::new("Fill", screen.color).show(ui);
            if let Some(Edit::Set(color) | Edit::Update(color)) = edit {
                screen.color = color;
            }
            screen.color_edits.extend(edit);
        });
        ui.section("More", |ui| {
            Label::new("Text that is too long for its panel goes on to the next line.")
                .muted()
                .wrap()
                .show(ui);
            ui.label(
                "Text that is too long for its panel, and does not wrap, ends in an ellipsis.",
            );
            for index in 0..30 {
                ui.button(&format!("Extra {index}"));
            }
        });
    });
}

fn dialogs_ui(ui: &mut Ui, screen: &mut Screen) {
    for level in 1..=screen.dialogs {
        let is_dismissed = ModalWindow::new(&format!("Question {level}")).show(ui, |ui| {
            let answer = TextField::new("Answer", "")
                .placeholder("Anything")
                .show(ui);
            screen.log.extend(answer.committed);
            ui.row("buttons", |ui| {
                ui.spacer();
                screen.dialogs += usize::from(level < 3 && ui.button("Ask again").clicked());
                if PushButton::new("OK").primary().show(ui).clicked() {
                    screen.log.push("OK".to_owned());
                    screen.dialogs -= 1;
                }
            });
        });
        screen.dialogs -= usize::from(is_dismissed);
    }
    if let Some(query) = &mut screen.palette {
        let is_dismissed = ModalWindow::palette("Commands").show(ui, |ui| {
            let field = TextField::new("Query", query).navigates().show(ui);
            screen.log.extend(field.key.map(|key| format!("{key:?}")));
            *query = field.changed.unwrap_or(query.clone());
            let list = List::new("Matches", 50)
                .unfocusable()
                .style(Style::column().fill_width().max_height(240.0));
            list.show(ui, |ui, slot| {
                ListRow::new(slot.index(), &format!("Match {}", slot.index())).show(
                    ui,
                    slot,
                    |_| {},
                );
            });
        });
        screen.palette.take_if(|_| is_dismissed);
    }
}
