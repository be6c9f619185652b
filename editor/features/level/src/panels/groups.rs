//! The hierarchy by room, by type or by layer. Its headings hide and lock what is under them.

use std::collections::BTreeMap;

use maquette_draw::Icon;
use maquette_scene::{Address, Layer, NodeId, Selection};
use maquette_ui::{Density, Label, List, ListEvent, ListRow, Slot, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        camera::FrameSelection,
        hierarchy::Conceal,
        select::{Select, SelectNone},
        steps::{Sequence, edit_nodes},
    },
    outline::Row,
    tab::Tab,
    tab_file::TabId,
    tooling::Grouping,
    units::grouped,
    widgets::{
        controls::{action_row, advice},
        node_rows::{HIERARCHY_MENU, row_ui, switch_ui},
        picking::Picking,
    },
};
use rustc_hash::FxHashSet;

use crate::{
    edits::layers::{AssignLayer, RemoveLayer, RenameLayer, SetLayer},
    rooms::index::room_plan,
    scene_stats::{ObjectStats, stats_of},
};

/// Headings start folded if there are more objects than this.
const MOST_UNFOLDED: usize = 40;

#[derive(Default)]
pub struct GroupsView {
    /// The tab, graph revision, grouping and filter that `groups` was made from.
    source: Option<(TabId, u64, Grouping, String)>,
    groups: Vec<(Heading, Vec<Address>)>,
    /// For each row, the index of its group and, unless it is the heading, of its member.
    rows: Vec<(usize, Option<usize>)>,
    starts_open: bool,
    /// The headings that the user has folded or unfolded from their starting state.
    toggled: FxHashSet<Heading>,
    last_active: Option<Address>,
    renaming: Option<Heading>,
    picking: Picking,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Heading {
    Room(String, NodeId),
    Type(String),
    Layer(String),
    /// The heading for objects that are in no room, or on no layer.
    Rest(&'static str),
}

pub fn groups_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut GroupsView,
    out: &mut Vec<AnyCommand>,
) {
    let reveal = view.refresh(tab);
    let margins = Style::column()
        .fill_width()
        .padding_each(12.0, 0.0, 8.0, 6.0);
    match tab.tooling.grouping {
        Grouping::Layer => ui.group("new", margins, |ui| {
            action_row(ui, bench, &["layer.add"], out)
        }),
        Grouping::Type => ui.group("pick", margins, |ui| {
            let action = bench.registry.named("view.pick_hidden");
            out.extend(
                ui.check_box(action.title, action.command.is_on(bench))
                    .map(|_| action.command.clone()),
            );
        }),
        Grouping::Room | Grouping::Folder => {}
    }
    if view.rows.is_empty() {
        advice(
            ui,
            "Nothing here. Start with the Add menu, or clear the filter.",
        );
    }
    let cursor = tab
        .selection()
        .active()
        .and_then(|active| view.row_of(active));
    let list = List::tree("Nodes", view.rows.len())
        .cursor(cursor)
        .reveal(cursor.filter(|_| reveal));
    let list = if tab.tooling.grouping == Grouping::Layer {
        list.draggable()
    } else {
        list
    };
    let event = list.show(ui, |ui, slot| {
        match view
            .node_in(slot.index())
            .and_then(|node| tab.graph().find(node))
        {
            Some(node) => row_ui(
                ui,
                slot,
                tab,
                Row {
                    slot: node,
                    depth: 1,
                    expanded: None,
                },
                out,
            ),
            None => view.heading_ui(ui, slot, tab, out),
        }
    });
    if let Some(ListEvent::ContextMenu { at, .. }) = event {
        ui.open_context_menu(HIERARCHY_MENU, at);
    }
    out.extend(event.and_then(|event| view.respond(tab, event)));
}

impl GroupsView {
    /// Brings the rows up to date. Returns whether another node has been picked, which should be
    /// scrolled to.
    fn refresh(&mut self, tab: &Tab) -> bool {
        let (scene_stats, filter) = (stats_of(tab), tab.outline.filter().trim().to_lowercase());
        let source = Some((
            tab.id,
            scene_stats.revision,
            tab.tooling.grouping,
            filter.clone(),
        ));
        let is_new = self.source != source;
        if is_new {
            if self
                .source
                .as_ref()
                .is_none_or(|old| (old.0, old.2, &old.3) != (tab.id, tab.tooling.grouping, &filter))
            {
                self.starts_open = scene_stats.objects.len() <= MOST_UNFOLDED || !filter.is_empty();
                self.toggled.clear();
            }
            self.source = source;
            self.groups = groups(tab, &filter);
        }
        let active = tab.selection().active();
        let has_moved = self.last_active.as_ref() != active;
        if has_moved {
            self.last_active = active.cloned();
            let holds_it =
                |(_, members): &(_, Vec<_>)| active.is_some_and(|active| members.contains(active));
            if let Some(group) = self
                .groups
                .iter()
                .position(holds_it)
                .filter(|_| tab.selection().len() == 1)
            {
                self.set_open(group, true);
            }
        }
        if is_new {
            self.make_rows();
        }
        has_moved
    }

    fn make_rows(&mut self) {
        let rows = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(group, (heading, members))| {
                let shown = if self.is_open(heading) {
                    members.len()
                } else {
                    0
                };
                [None]
                    .into_iter()
                    .chain((0..shown).map(Some))
                    .map(move |member| (group, member))
            });
        self.rows = rows.collect();
    }

    fn is_open(&self, heading: &Heading) -> bool {
        self.starts_open != self.toggled.contains(heading)
    }

    fn set_open(&mut self, group: usize, open: bool) {
        let heading = &self.groups[group].0;
        if open == self.starts_open {
            self.toggled.remove(heading);
        } else {
            self.toggled.insert(heading.clone());
        }
        self.make_rows();
    }

    fn node_in(&self, row: usize) -> Option<&Address> {
        let (group, member) = self.rows[row];
        Some(&self.groups[group].1[member?])
    }

    fn row_of(&self, address: &Address) -> Option<usize> {
        (0..self.rows.len()).find(|&row| self.node_in(row) == Some(address))
    }

    fn heading_ui(&mut self, ui: &mut Ui, slot: &mut Slot, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let (group, member) = self.rows[slot.index()];
        let ((heading, members), colors) = (&self.groups[group], &ui.theme().colors);
        if member.is_some() {
            // The row's node was removed in the middle of a drag.
            return ListRow::new(slot.index(), "").show(ui, slot, |_| {});
        }
        let (title, icon) = match heading {
            Heading::Room(name, _) => (name.as_str(), Icon::DoorOpen),
            Heading::Type(name) => (name.as_str(), Icon::Shapes),
            Heading::Layer(name) => (name.as_str(), Icon::Layers),
            Heading::Rest(name) => (*name, Icon::CircleDashed),
        };
        let (is_renaming, is_hovered) =
            (self.renaming.as_ref() == Some(heading), slot.is_hovered());
        let row = ListRow::new((tab.id, heading), title)
            .icon(icon, colors.icon_group)
            .shows_label(!is_renaming);
        let is_selected =
            matches!(heading, Heading::Room(_, id) if tab.selection().contains(&(*id).into()));
        let expanded = (!members.is_empty()).then(|| self.is_open(heading));
        row.expanded(expanded)
            .selected(is_selected)
            .accepts_children(true)
            .show(ui, slot, |ui| {
                if is_renaming {
                    let response = TextField::new("New name", title).autofocus().show(ui);
                    let name = response.committed.filter(|name| !name.trim().is_empty());
                    out.extend(
                        name.map(|name| {
                            RenameLayer(title.to_owned(), name.trim().to_owned()).into()
                        }),
                    );
                    self.renaming.take_if(|_| response.finished);
                    return;
                }
                Label::new(&grouped(members.len())).muted().show(ui);
                ui.spacer();
                switches_ui(ui, tab, heading, is_hovered, out);
            });
    }

    fn respond(&mut self, tab: &Tab, event: ListEvent) -> Option<AnyCommand> {
        let everything_in =
            |view: &Self, row: usize| match (view.node_in(row), &view.groups[view.rows[row].0]) {
                (Some(node), _) => Selection::from(node),
                (None, (Heading::Room(_, id), _)) => Selection::from(Address::from(*id)),
                (None, (_, members)) => members.iter().cloned().collect(),
            };
        let selection = tab.selection();
        Some(match event {
            ListEvent::Clicked { row, modifiers } | ListEvent::Moved { row, modifiers }
                if self.node_in(row).is_some() =>
            {
                let Self {
                    picking,
                    rows,
                    groups,
                    ..
                } = self;
                picking
                    .pick(selection, row, modifiers, rows.len(), |row| {
                        Some(&groups[rows[row].0].1[rows[row].1?])
                    })
                    .into()
            }
            ListEvent::Clicked { row, modifiers } if modifiers.shift || modifiers.ctrl => {
                Select::Add(everything_in(self, row)).into()
            }
            ListEvent::Clicked { row, .. } => {
                let all = everything_in(self, row);
                self.last_active = all.active().cloned();
                Select::Only(all).into()
            }
            // The keys step over a heading, since the cursor follows the selection.
            ListEvent::Moved { row, .. } => {
                let is_going_up = selection
                    .active()
                    .and_then(|active| self.row_of(active))
                    .is_some_and(|from| row < from);
                let next = match is_going_up {
                    true => (0..row).rev().find_map(|row| self.node_in(row)),
                    false => (row..self.rows.len()).find_map(|row| self.node_in(row)),
                };
                Select::Only(next?.into()).into()
            }
            ListEvent::Activated(row) => match (self.rows[row], &self.groups[self.rows[row].0].0) {
                ((_, None), heading @ Heading::Layer(_)) => {
                    self.renaming = Some(heading.clone());
                    Sequence(Vec::new()).into()
                }
                _ => FrameSelection.into(),
            },
            ListEvent::ClickedBlank | ListEvent::ContextMenu { row: None, .. } => SelectNone.into(),
            ListEvent::ContextMenu { row: Some(row), .. }
                if self
                    .node_in(row)
                    .is_some_and(|node| selection.contains(node)) =>
            {
                return None;
            }
            ListEvent::ContextMenu { row: Some(row), .. } => {
                Select::Only(everything_in(self, row)).into()
            }
            ListEvent::Expand(row) | ListEvent::Collapse(row) => {
                self.set_open(self.rows[row].0, matches!(event, ListEvent::Expand(_)));
                // The rows have changed, and even an empty command makes the panel be declared
                // again.
                Sequence(Vec::new()).into()
            }
            ListEvent::Deleted(_) => return None,
            ListEvent::Dropped { row, target } => {
                let is_selected = self
                    .node_in(row)
                    .is_some_and(|node| selection.contains(node));
                let nodes = if is_selected {
                    selection.clone()
                } else {
                    everything_in(self, row)
                };
                let layer = match target.map(|(row, _)| &self.groups[self.rows[row].0].0) {
                    Some(Heading::Layer(name)) => Some(name.clone()),
                    _ => None,
                };
                edit_nodes(nodes, AssignLayer(layer))
            }
        })
    }
}

fn switches_ui(
    ui: &mut Ui,
    tab: &Tab,
    heading: &Heading,
    is_hovered: bool,
    out: &mut Vec<AnyCommand>,
) {
    let eye_ui = |ui: &mut Ui, name: &str, visible| {
        let (icon, verb) = if visible {
            (Icon::Eye, "Hide")
        } else {
            (Icon::EyeOff, "Show")
        };
        switch_ui(ui, icon, verb, name, !visible)
    };
    match heading {
        Heading::Type(name) => {
            let mut concealed = tab.graph().concealed().clone();
            let was_hidden = concealed.types.remove(name);
            concealed.types.extend((!was_hidden).then(|| name.clone()));
            out.extend(
                eye_ui(ui, &format!("every {name}"), !was_hidden)
                    .then(|| Conceal(concealed).into()),
            );
        }
        Heading::Layer(name) => {
            let known = tab
                .document()
                .layers()
                .iter()
                .find(|layer| layer.name == *name);
            let layer = known.cloned().unwrap_or_else(|| Layer::new(name));
            if (is_hovered || ui.theme().density == Density::Touch)
                && switch_ui(ui, Icon::Trash2, "Delete", name, false)
            {
                out.push(RemoveLayer(name.clone()).into());
            }
            let (icon, verb) = if layer.locked {
                (Icon::Lock, "Unlock")
            } else {
                (Icon::LockOpen, "Lock")
            };
            if switch_ui(ui, icon, verb, name, layer.locked) {
                out.push(
                    SetLayer(Layer {
                        locked: !layer.locked,
                        ..layer.clone()
                    })
                    .into(),
                );
            }
            if eye_ui(ui, name, layer.visible) {
                out.push(
                    SetLayer(Layer {
                        visible: !layer.visible,
                        ..layer
                    })
                    .into(),
                );
            }
        }
        Heading::Room(..) | Heading::Rest(_) => {}
    }
}

fn groups(tab: &Tab, filter: &str) -> Vec<(Heading, Vec<Address>)> {
    let room_heading = |id| Some(Heading::Room(room_plan(tab).room(id)?.name.clone(), id));
    let heading_of = |object: &ObjectStats| match tab.tooling.grouping {
        Grouping::Room => object
            .room
            .and_then(room_heading)
            .unwrap_or(Heading::Rest("In no room")),
        Grouping::Layer => object
            .layer
            .clone()
            .map_or(Heading::Rest("On no layer"), Heading::Layer),
        Grouping::Type | Grouping::Folder => Heading::Type(object.type_name.clone()),
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    // An empty heading is kept if the user can still act on it.
    let kept_while_empty = match tab.tooling.grouping {
        Grouping::Layer => Vec::from_iter(
            tab.document()
                .layers()
                .iter()
                .map(|layer| Heading::Layer(layer.name.clone())),
        ),
        Grouping::Type => Vec::from_iter(
            tab.graph()
                .concealed()
                .types
                .iter()
                .cloned()
                .map(Heading::Type),
        ),
        Grouping::Room | Grouping::Folder => Vec::new(),
    };
    groups.extend(
        kept_while_empty
            .into_iter()
            .map(|heading| (heading, Vec::new())),
    );
    for object in stats_of(tab)
        .objects
        .iter()
        .filter(|object| object.name.to_lowercase().contains(filter))
    {
        let heading = heading_of(object);
        let is_heading =
            matches!(heading, Heading::Room(_, id) if object.address.own() == Some(id));
        groups
            .entry(heading)
            .or_default()
            .extend((!is_heading).then(|| object.address.clone()));
    }
    groups.into_iter().collect()
}
