//! The menu bar, context menus and submenus.
//!
//! One menu is open at a time. It has a highlight of its own and leaves the keyboard focus alone,
//! so a command from a menu acts on whatever had the focus before.

use std::hash::Hash;

use accesskit::Role;
use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Color;

use crate::{
    Button, Key, Label, Response, Style, Tree, Ui, WidgetId,
    focus::neighbour,
    node::{Anchor, Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

/// One line of a menu.
#[must_use]
pub struct MenuItem<'a> {
    label: &'a str,
    icon: Option<Icon>,
    checked: Option<bool>,
    shortcut: &'a str,
    disabled: Option<&'a str>,
}

pub(crate) struct OpenMenu {
    /// The widget, or the key of the context menu, that it belongs to.
    owner: WidgetId,
    anchor: Anchor,
    /// The items whose submenus are open, outermost first.
    submenus: Vec<WidgetId>,
    pub highlighted: Option<WidgetId>,
    /// The keyboard opened the innermost menu, which is to get a highlight once it has items.
    wants_highlight: bool,
    /// The last build that opened or declared it.
    build: u64,
}

impl<'a> MenuItem<'a> {
    /// A plain item with a label.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            checked: None,
            shortcut: "",
            disabled: None,
        }
    }

    /// Puts an icon before the label.
    pub fn icon(self, icon: impl Into<Option<Icon>>) -> Self {
        Self {
            icon: icon.into(),
            ..self
        }
    }

    /// A check mark takes the place of the icon.
    pub fn checked(self, checked: impl Into<Option<bool>>) -> Self {
        Self {
            checked: checked.into(),
            ..self
        }
    }

    /// Shows the keys that do the same. It binds nothing.
    pub fn shortcut(self, shortcut: &'a str) -> Self {
        Self { shortcut, ..self }
    }

    /// Given a reason, disables the item and shows it in the tooltip.
    pub fn disabled(self, reason: Option<&'a str>) -> Self {
        Self {
            disabled: reason,
            ..self
        }
    }

    /// Returns whether it was chosen, which closes the menu.
    pub fn show(self, ui: &mut Ui) -> bool {
        let is_chosen = ui
            .disabled(self.disabled, |ui| self.declare(ui, false))
            .clicked();
        if is_chosen {
            ui.tree.close_menu();
        }
        is_chosen
    }

    /// Makes the item open a submenu.
    pub fn submenu(self, ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
        let id = ui.disabled(self.disabled, |ui| self.declare(ui, true)).id;
        if ui
            .tree
            .menu
            .as_ref()
            .is_some_and(|menu| menu.submenus.contains(&id))
        {
            ui.menu_layer(id, Anchor::Beside(id), items);
        }
    }

    fn declare(&self, ui: &mut Ui, opens_submenu: bool) -> Response {
        let theme = ui.theme;
        let (colors, sizes) = (&theme.colors, &theme.sizes);
        let id = ui.id(self.label);
        let response = ui.response(id);
        let (background, text, muted) = match &ui.tree.menu {
            Some(menu) if menu.highlighted == Some(id) => {
                (colors.accent, colors.text_on_accent, colors.text_on_accent)
            }
            Some(menu) if menu.submenus.contains(&id) => {
                (colors.selected, colors.text, colors.text_muted)
            }
            _ => (Color::TRANSPARENT, colors.text, colors.text_muted),
        };
        let style = Style::row()
            .fill_width()
            .height(theme.button_height())
            .padding(sizes.gap + 2.0, 0.0)
            .gap(sizes.gap + 2.0)
            .radius(sizes.radius - 1.0)
            .background(background);
        let role = if self.checked.is_some() {
            Role::MenuItemCheckBox
        } else {
            Role::MenuItem
        };
        let mut spec = Spec::new(style)
            .named(role, self.label)
            .value(self.shortcut)
            .selected(self.checked);
        spec.behaviour.opens_submenu = opens_submenu;
        ui.node(id, spec.senses(Sense::Click, Focus::Never), |ui| {
            if self.checked == Some(true) {
                ui.icon(Icon::Check, text);
            } else if let Some(icon) = self.icon {
                ui.icon(icon, muted);
            } else {
                ui.space(sizes.icon);
            }
            Label::caption(self.label).color(text).fill_width().show(ui);
            ui.space(sizes.padding);
            if opens_submenu {
                ui.icon(Icon::ChevronRight, muted);
            } else if !self.shortcut.is_empty() {
                Label::caption(self.shortcut).small().color(muted).show(ui);
            }
        });
        response
    }
}

impl Ui<'_> {
    /// A row for [`menu`](Self::menu)s. F10 opens the first.
    pub fn menu_bar(&mut self, menus: impl FnOnce(&mut Self)) {
        self.node(
            self.id(Role::MenuBar),
            Spec::new(Style::row().rigid()).named(Role::MenuBar, "Menu bar"),
            menus,
        );
    }

    /// A title in the menu bar. `items` is called only while it is open.
    pub fn menu(&mut self, title: &str, items: impl FnOnce(&mut Self)) {
        let theme = self.theme;
        let id = self.id(title);
        if let Some(Signal::Press(_)) = self.signal(id) {
            self.tree.open_menu(id, Anchor::Below(id), false);
        }
        let is_open = self.tree.is_menu_open_for(id);
        let style = Style::row()
            .height(theme.button_height())
            .padding(theme.sizes.padding - 2.0, 0.0)
            .radius(theme.sizes.radius)
            .background(if is_open {
                theme.colors.button
            } else {
                self.reactive(id, Color::TRANSPARENT)
            });
        let spec = Spec::new(style)
            .named(Role::MenuItem, title)
            .selected(Some(is_open));
        self.node(id, spec.senses(Sense::Click, Focus::Never), |ui| {
            Label::caption(title).show(ui)
        });
        self.menu_of(id, items);
    }

    /// Makes a click on a widget open a menu under it.
    pub fn attach_menu(&mut self, response: Response, items: impl FnOnce(&mut Self)) {
        if response.clicked() {
            self.tree.open_menu(
                response.id,
                Anchor::Below(response.id),
                self.tree.focus.is_visible,
            );
        }
        self.menu_of(response.id, items);
    }

    /// Declares the menu that [`open_context_menu`](Self::open_context_menu) opens under this key.
    pub fn context_menu(&mut self, key: impl Hash, items: impl FnOnce(&mut Self)) {
        self.menu_of(context_menu_id(key), items);
    }

    /// Opens the context menu that is declared with this key, at a point.
    pub fn open_context_menu(&mut self, key: impl Hash, at: Vec2) {
        self.tree.open_context_menu(key, at);
    }

    fn menu_of(&mut self, owner: WidgetId, items: impl FnOnce(&mut Self)) {
        if let Some(menu) = self.tree.menu.as_mut().filter(|menu| menu.owner == owner) {
            menu.build = self.tree.build_number;
            let anchor = menu.anchor;
            self.menu_layer(owner, anchor, items);
        }
    }

    fn menu_layer(&mut self, owner: WidgetId, anchor: Anchor, items: impl FnOnce(&mut Self)) {
        let least_width = match anchor {
            Anchor::Below(id) => self.rect(id).size().x / self.tree.scale,
            _ => 0.0,
        };
        let style = Style::column()
            .padding(4.0, 4.0)
            .min_width(least_width.max(160.0))
            .floating(self.theme);
        let spec = Spec::new(style.scrolling()).named(Role::Menu, "Menu");
        self.layer(
            self.unique(owner.child(Role::Menu)),
            LayerKind::Menu,
            anchor,
            spec,
            items,
        );
    }
}

impl Tree {
    /// Opens the menu that [`Ui::context_menu`] declares under this key.
    pub fn open_context_menu(&mut self, key: impl Hash, at: Vec2) {
        self.open_menu(context_menu_id(key), Anchor::Point(at), false);
    }

    pub(crate) fn close_menu(&mut self) {
        if self.menu.take().is_some() {
            self.stale.build = true;
            self.stale.layout = true;
        }
    }

    /// Closes a menu that is no longer declared, and gives a new one its highlight.
    pub(crate) fn settle_menu(&mut self) {
        let Some(menu) = &self.menu else {
            return;
        };
        if menu.build < self.build_number {
            self.close_menu();
        } else if menu.wants_highlight {
            let items = self.menu_items(menu.submenus.len());
            let is_chosen = |id: &&WidgetId| self.nodes[**id].selected == Some(true);
            let is_drop_down = self
                .nodes
                .get(menu.owner)
                .is_some_and(|owner| owner.role == Role::ComboBox);
            let chosen = items
                .iter()
                .find(is_chosen)
                .filter(|_| is_drop_down && menu.submenus.is_empty());
            self.highlight(chosen.or(items.first()).copied());
        }
    }

    /// Follows the pointer from item to item, and from title to title.
    pub(crate) fn point_in_menu(&mut self, travel: Vec2) {
        let Some(menu) = &self.menu else {
            return;
        };
        let hot = self.pointer.hot.filter(|&id| !self.nodes[id].disabled);
        if let Some(title) =
            hot.filter(|id| *id != menu.owner && self.sibling_titles(menu.owner).contains(id))
        {
            return self.open_menu(title, Anchor::Below(title), false);
        }
        let Some((item, depth)) = hot.and_then(|id| Some((id, self.menu_depth(id)?))) else {
            return self.highlight(None);
        };
        // The way to an open submenu crosses other items, which should not close it.
        if depth < menu.submenus.len() && travel.x > travel.y.abs() * 0.5 {
            return;
        }
        let opens_submenu = self.nodes[item].behaviour.opens_submenu;
        if let Some(menu) = &mut self.menu {
            menu.submenus.truncate(depth);
            menu.submenus.extend(opens_submenu.then_some(item));
            menu.highlighted = Some(item);
        }
    }

    /// Returns whether the key was for the menus. An open menu takes every key.
    pub(crate) fn menu_key(&mut self, key: Key) -> bool {
        let Some(menu) = &self.menu else {
            return key == Key::Function(10) && self.open_first_menu();
        };
        let (owner, highlighted) = (menu.owner, menu.highlighted);
        let depth = highlighted
            .and_then(|id| self.menu_depth(id))
            .unwrap_or(menu.submenus.len());
        let items = self.menu_items(depth);
        let opener = highlighted.filter(|&id| {
            self.nodes
                .get(id)
                .is_some_and(|node| node.behaviour.opens_submenu)
        });
        let parent = depth
            .checked_sub(1)
            .and_then(|outer| menu.submenus.get(outer).copied());
        match key {
            Key::Up | Key::Down => {
                self.step_to(depth, neighbour(&items, highlighted, key == Key::Up))
            }
            Key::Home | Key::End => self.step_to(depth, neighbour(&items, None, key == Key::End)),
            Key::Right | Key::Enter | Key::Space if opener.is_some() => {
                self.step_to(depth, None);
                if let Some(menu) = &mut self.menu {
                    menu.submenus.extend(opener);
                    menu.wants_highlight = true;
                }
            }
            Key::Enter | Key::Space => highlighted
                .into_iter()
                .for_each(|id| self.click_by_key(id, Button::Left)),
            Key::Left | Key::Escape if parent.is_some() => self.step_to(depth - 1, parent),
            Key::Left | Key::Right => {
                if let Some(title) =
                    neighbour(self.sibling_titles(owner), Some(owner), key == Key::Left)
                {
                    self.open_menu(title, Anchor::Below(title), true);
                }
            }
            Key::Escape | Key::Tab | Key::Function(10) => self.close_menu(),
            Key::Char(letter) => {
                let starts =
                    |id: &WidgetId| self.nodes[*id].label.to_lowercase().starts_with(letter);
                let matches: Vec<_> = items.into_iter().filter(starts).collect();
                self.step_to(
                    depth,
                    neighbour(&matches, highlighted, false).or(highlighted),
                );
            }
            _ => {}
        }
        true
    }

    fn is_menu_open_for(&self, owner: WidgetId) -> bool {
        self.menu.as_ref().is_some_and(|menu| menu.owner == owner)
    }

    fn open_menu(&mut self, owner: WidgetId, anchor: Anchor, wants_highlight: bool) {
        let build = self.build_number;
        self.menu = Some(OpenMenu {
            owner,
            anchor,
            submenus: Vec::new(),
            highlighted: None,
            wants_highlight,
            build,
        });
        self.stale.build = true;
    }

    fn open_first_menu(&mut self) -> bool {
        let scope = self.focus_scope();
        let bar = self
            .nodes
            .subtree(if scope.kind == LayerKind::Base {
                WidgetId::ROOT
            } else {
                scope.root
            })
            .find(|(_, node)| node.role == Role::MenuBar);
        let Some(&title) = bar.and_then(|(_, bar)| bar.children.first()) else {
            return false;
        };
        self.commit_edit();
        self.open_menu(title, Anchor::Below(title), true);
        true
    }

    /// Closes the menus deeper than `depth`, and highlights an item.
    fn step_to(&mut self, depth: usize, item: Option<WidgetId>) {
        if let Some(menu) = &mut self.menu {
            menu.submenus.truncate(depth);
            self.stale.build = true;
        }
        self.highlight(item);
    }

    fn highlight(&mut self, item: Option<WidgetId>) {
        if let Some(menu) = &mut self.menu {
            self.stale.build |= menu.highlighted != item;
            (menu.highlighted, menu.wants_highlight) = (item, false);
            self.focus.to_reveal = item;
        }
    }

    /// The titles of the menu bar that `owner` is in, if it is in one.
    fn sibling_titles(&self, owner: WidgetId) -> &[WidgetId] {
        let bar = self
            .nodes
            .lineage(owner)
            .nth(1)
            .filter(|(_, parent)| parent.role == Role::MenuBar);
        bar.map_or(&[], |(_, bar)| &bar.children)
    }

    fn menu_roots(&self) -> impl Iterator<Item = WidgetId> {
        self.layers
            .iter()
            .filter(|layer| layer.kind == LayerKind::Menu)
            .map(|layer| layer.root)
    }

    fn menu_depth(&self, item: WidgetId) -> Option<usize> {
        self.menu_roots()
            .position(|root| self.nodes.is_within(item, root))
    }

    fn menu_items(&self, depth: usize) -> Vec<WidgetId> {
        (self.menu_roots().nth(depth).into_iter())
            .flat_map(|root| self.nodes.subtree(root))
            .filter(|(_, node)| node.behaviour.sense == Sense::Click && !node.disabled)
            .map(|(id, _)| id)
            .collect()
    }
}

fn context_menu_id(key: impl Hash) -> WidgetId {
    WidgetId::ROOT.child((Role::Menu, key))
}
