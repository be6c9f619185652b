//! One row of a list or tree.

use std::hash::Hash;

use accesskit::Role;
use glam::vec2;
use maquette_draw::{Icon, Primitive};
use maquette_geom::{Color, Rect};

use crate::{DropPlace, Label, ListEvent, Style, Ui, WidgetId, node::Content, ui::Spec};

/// A row with a label, and perhaps an indent and an icon.
#[must_use]
pub struct ListRow<'a> {
    key: WidgetId,
    label: &'a str,
    depth: usize,
    expanded: Option<bool>,
    icon: Option<(Icon, Color)>,
    selected: bool,
    is_muted: bool,
    shows_label: bool,
    accepts_children: bool,
}

/// The place of one visible row, to be filled by one [`ListRow`].
pub struct Slot {
    pub(super) index: usize,
    pub(super) height: f32,
    pub(super) in_tree: bool,
    pub(super) is_hovered: bool,
    pub(super) has_ring: bool,
    /// How far down the row, from 0 to 1, another row is being held.
    pub(super) held_at: Option<f32>,
    pub(super) drop_place: Option<DropPlace>,
    pub(super) event: Option<ListEvent>,
}

impl Slot {
    /// Which row is wanted here.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether the pointer is over it.
    pub fn is_hovered(&self) -> bool {
        self.is_hovered
    }
}

impl<'a> ListRow<'a> {
    /// The key is the identity of what the row shows, not its index.
    pub fn new(key: impl Hash, label: &'a str) -> Self {
        Self {
            key: WidgetId::ROOT.child(key),
            label,
            depth: 0,
            expanded: None,
            icon: None,
            selected: false,
            is_muted: false,
            shows_label: true,
            accepts_children: false,
        }
    }

    /// Indents it by this many levels.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// `None` for a row with no children, which has no chevron.
    pub fn expanded(self, expanded: Option<bool>) -> Self {
        Self { expanded, ..self }
    }

    /// Puts an icon before the label.
    pub fn icon(self, icon: Icon, color: Color) -> Self {
        Self {
            icon: Some((icon, color)),
            ..self
        }
    }

    /// Shows it as selected.
    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Makes it fainter.
    pub fn muted(self, is_muted: bool) -> Self {
        Self { is_muted, ..self }
    }

    /// Without its label, a row has room for something else, such as a field to rename it.
    pub fn shows_label(self, shows_label: bool) -> Self {
        Self {
            shows_label,
            ..self
        }
    }

    /// Whether a drag can end [`DropPlace::Into`] it.
    pub fn accepts_children(self, accepts_children: bool) -> Self {
        Self {
            accepts_children,
            ..self
        }
    }

    /// `trailing` declares what follows the label. A spacer there pushes the rest to the right.
    pub fn show(self, ui: &mut Ui, slot: &mut Slot, trailing: impl FnOnce(&mut Ui)) {
        let (colors, sizes) = (&ui.theme.colors, &ui.theme.sizes);
        let id = ui.id(self.key);
        slot.drop_place = slot.held_at.map(|fraction| match fraction {
            0.25..0.75 if self.accepts_children => DropPlace::Into,
            ..0.5 => DropPlace::Before,
            _ => DropPlace::After,
        });
        // However deep the row is, its label keeps some room.
        let width = ui.rect(ui.scope.parent).size().x;
        let indent = (self.depth as f32 * sizes.indent).min(width / ui.tree.scale * 0.45);
        let resting = if self.selected {
            colors.selected
        } else {
            Color::TRANSPARENT
        };
        let is_ringed = slot.has_ring || slot.drop_place == Some(DropPlace::Into);
        let style = Style::row()
            .fill_width()
            .height(slot.height)
            .padding_each(indent + sizes.padding - 2.0, 0.0, sizes.gap, 0.0)
            .gap(sizes.gap)
            .background(if slot.is_hovered {
                ui.highlighted(resting, 0.05)
            } else {
                resting
            })
            .border(if is_ringed {
                colors.focus
            } else {
                Color::TRANSPARENT
            });
        let role = if slot.in_tree {
            Role::TreeItem
        } else {
            Role::ListBoxOption
        };
        ui.node(
            id,
            Spec::new(style)
                .named(role, self.label)
                .selected(Some(self.selected)),
            |ui| {
                if slot.in_tree {
                    slot.event = self.chevron(ui, slot.index);
                }
                if let Some((icon, color)) = self.icon {
                    ui.icon(
                        icon,
                        if self.is_muted {
                            color.faded(0.5)
                        } else {
                            color
                        },
                    );
                }
                if self.shows_label {
                    let caption = Label::caption(self.label);
                    if self.is_muted {
                        caption.muted()
                    } else {
                        caption
                    }
                    .show(ui);
                }
                trailing(ui);
            },
        );

        let thickness = ui.pixels(2.0);
        let top = match slot.drop_place {
            Some(DropPlace::Before) => 0.0,
            Some(DropPlace::After) => ui.pixels(slot.height) - thickness,
            _ => return ui.set_content(id, Content::Empty),
        };
        let line = Rect::new(
            vec2(ui.pixels(indent + sizes.padding), top),
            vec2(width, thickness),
        );
        ui.set_drawing(id, vec![Primitive::rect(line, colors.focus)]);
    }

    fn chevron(&self, ui: &mut Ui, index: usize) -> Option<ListEvent> {
        let colors = &ui.theme.colors;
        let id = ui.id(Role::DisclosureTriangle);
        let spec = Spec::new(Style::row().fill_height().width(ui.theme.sizes.icon));
        let Some(is_open) = self.expanded else {
            ui.leaf(id, spec);
            return None;
        };
        let (verb, icon, event) = if is_open {
            ("Collapse", Icon::ChevronDown, ListEvent::Collapse(index))
        } else {
            ("Expand", Icon::ChevronRight, ListEvent::Expand(index))
        };
        let label = format!("{verb} {}", self.label);
        let mut spec = spec
            .named(Role::DisclosureTriangle, &label)
            .selected(self.expanded)
            .clickable();
        spec.behaviour.reach = 3.0;
        let color = if ui.is_hovered(id) {
            colors.text
        } else {
            colors.text_muted
        };
        ui.node(id, spec, |ui| ui.icon(icon, color));
        ui.response(id).clicked().then_some(event)
    }
}
