//! The immediate calls that keep the tree in step with the caller's state.

use std::{any::Any, hash::Hash, mem, rc::Rc, time::Duration};

use accesskit::Role;
use maquette_draw::{Font, Overflow, Primitive};
use maquette_geom::{Color, Rect};

use crate::{
    Key, Modifiers, Response, Style, Theme, Tree, WidgetId,
    node::{Anchor, Behaviour, Content, Focus, Layer, LayerKind, Sense, TextContent},
    signal::Signal,
    style::snap,
};

/// Declares widgets during [`Tree::build`].
///
/// Containers take a key, which need only differ from those of their siblings. Controls are keyed
/// by their label. Text, icons and the like are keyed by their position.
pub struct Ui<'a> {
    pub(crate) tree: &'a mut Tree,
    pub(crate) theme: &'a Theme,
    pub(crate) now: Duration,
    pub(crate) scope: Scope,
    /// Why the widgets being declared cannot be used, if they cannot.
    pub(crate) disabled: Option<Rc<str>>,
    /// The titles of the only sections that are shown, if not all are.
    pub(crate) only_sections: Option<Rc<[String]>>,
    pub(crate) signal: Option<(WidgetId, Signal)>,
    layers: Vec<Layer>,
    declared: usize,
}

/// The container whose children are being declared.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub parent: WidgetId,
    pub layer: LayerKind,
    /// The nearest opaque colour behind the children.
    pub backdrop: Color,
    /// Off inside a list, which is a single tab stop.
    pub tab_stops: bool,
    /// How many have been declared so far.
    pub children: usize,
    unkeyed: u32,
}

/// The properties of a node in one build.
pub(crate) struct Spec<'a> {
    pub style: Style,
    pub behaviour: Behaviour,
    pub role: Role,
    pub label: &'a str,
    pub value: &'a str,
    pub selected: Option<bool>,
}

impl<'a> Ui<'a> {
    /// The theme in use.
    pub fn theme(&self) -> &'a Theme {
        self.theme
    }

    /// The width of the window in logical pixels.
    pub fn window_width(&self) -> f32 {
        self.tree.size.x as f32 / self.tree.scale
    }

    /// The height of the window in logical pixels.
    pub fn window_height(&self) -> f32 {
        self.tree.size.y as f32 / self.tree.scale
    }

    /// Physical pixels to a logical one.
    pub fn scale(&self) -> f32 {
        self.tree.scale
    }

    /// The container whose children are being declared. Another build follows if it moves.
    pub fn measured_parent(&mut self) -> Rect {
        let parent = &mut self.tree.nodes[self.scope.parent];
        parent.behaviour.measures = true;
        parent.rect
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.tree.modifiers
    }

    /// Moves the keyboard focus.
    pub fn focus(&mut self, id: WidgetId) {
        self.tree.set_focus(Some(id));
    }

    /// Given a reason, disables the widgets inside and shows it in their tooltips.
    pub fn disabled<R>(&mut self, reason: Option<&str>, content: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.disabled.clone();
        self.disabled = reason.map(Rc::from).or_else(|| outer.clone());
        let result = content(self);
        self.disabled = outer;
        result
    }

    pub(crate) fn new(
        tree: &'a mut Tree,
        theme: &'a Theme,
        now: Duration,
        signal: Option<(WidgetId, Signal)>,
    ) -> Self {
        Self {
            tree,
            theme,
            now,
            scope: Scope::of_layer(WidgetId::ROOT, LayerKind::Base),
            disabled: None,
            only_sections: None,
            signal,
            layers: Vec::new(),
            declared: 0,
        }
    }

    /// The layers, and the number of nodes, that were declared.
    pub(crate) fn finish(self) -> (Vec<Layer>, usize) {
        (self.layers, self.declared)
    }

    /// The id of the next child with this key. Siblings that share a key are told apart by order.
    pub(crate) fn id(&self, key: impl Hash) -> WidgetId {
        self.unique(self.scope.parent.child(key))
    }

    pub(crate) fn unique(&self, mut id: WidgetId) -> WidgetId {
        let tree = &self.tree;
        while tree
            .nodes
            .get(id)
            .is_some_and(|node| node.build == tree.build_number)
        {
            id = id.child("twin");
        }
        id
    }

    pub(crate) fn unkeyed_id(&mut self) -> WidgetId {
        self.scope.unkeyed += 1;
        self.scope.parent.child((u64::MAX, self.scope.unkeyed))
    }

    pub(crate) fn node<R>(
        &mut self,
        id: WidgetId,
        spec: Spec,
        content: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.link(id);
        let outer = self.open(id, Some(self.scope.parent), &spec);
        let result = content(self);
        self.close(outer);
        result
    }

    pub(crate) fn leaf(&mut self, id: WidgetId, spec: Spec) {
        self.node(id, spec, |_| {});
    }

    /// An unkeyed box that only arranges its children.
    pub(crate) fn part<R>(&mut self, style: Style, content: impl FnOnce(&mut Self) -> R) -> R {
        let id = self.unkeyed_id();
        self.node(id, Spec::new(style), |ui| {
            ui.set_content(id, Content::Empty);
            content(ui)
        })
    }

    pub(crate) fn layer<R>(
        &mut self,
        root: WidgetId,
        kind: LayerKind,
        anchor: Anchor,
        spec: Spec,
        content: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.layers.push(Layer { root, kind, anchor });
        let outer = mem::replace(&mut self.scope, Scope::of_layer(root, kind));
        self.open(root, None, &spec);
        let result = content(self);
        self.close(outer);
        result
    }

    /// Makes a declared node show text, which is shaped only if it is new.
    pub(crate) fn set_text(
        &mut self,
        id: WidgetId,
        string: &str,
        font: Font,
        color: Color,
        wraps: bool,
    ) {
        let color = if self.disabled.is_some() {
            self.theme.colors.text_disabled
        } else {
            color
        };
        if let Content::Text(text) = &mut self.tree.nodes[id].content
            && (text.string.as_str(), text.font, text.wraps) == (string, font, wraps)
        {
            self.tree.stale.paint |= mem::replace(&mut text.color, color) != color;
            return;
        }
        let overflow = if wraps {
            Overflow::Wrap(u16::MAX.into())
        } else {
            Overflow::Extend
        };
        let natural = self.tree.fonts.shape(string, font, overflow);
        let text = TextContent {
            string: string.to_owned(),
            font,
            color,
            wraps,
            natural,
            squeezed: None,
        };
        self.set_content(id, Content::Text(text));
    }

    /// Makes a declared node show primitives, placed from its top left.
    pub(crate) fn set_drawing(&mut self, id: WidgetId, drawing: Vec<Primitive>) {
        match &mut self.tree.nodes[id].content {
            Content::Drawing(old) => {
                self.tree.stale.paint |= *old != drawing;
                *old = drawing;
            }
            _ => self.set_content(id, Content::Drawing(drawing)),
        }
    }

    pub(crate) fn set_content(&mut self, id: WidgetId, content: Content) {
        let old = &mut self.tree.nodes[id].content;
        self.tree.stale.layout |= !matches!((&*old, &content), (Content::Empty, Content::Empty));
        *old = content;
    }

    pub(crate) fn signal(&mut self, id: WidgetId) -> Option<Signal> {
        let (_, signal) = self.signal.take_if(|(to, _)| *to == id)?;
        Some(signal).filter(|_| self.disabled.is_none())
    }

    pub(crate) fn response(&mut self, id: WidgetId) -> Response {
        self.explain_if_disabled(id);
        let click = match self.signal(id) {
            Some(Signal::Click(click)) => Some(click),
            _ => None,
        };
        Response { id, click }
    }

    /// Takes what a widget stored in an earlier build.
    pub(crate) fn take_state<T: Any>(&mut self, id: WidgetId) -> Option<Box<T>> {
        self.tree.states.remove(&id)?.downcast().ok()
    }

    pub(crate) fn keep_state<T: Any>(&mut self, id: WidgetId, state: Option<Box<T>>) {
        if let Some(state) = state {
            self.tree.states.insert(id, state);
        }
    }

    /// Where a widget was at the last layout.
    pub fn rect(&self, id: WidgetId) -> Rect {
        self.tree
            .nodes
            .get(id)
            .map_or_else(Rect::default, |node| node.rect)
    }

    pub(crate) fn pixels(&self, length: f32) -> f32 {
        snap(length, self.tree.scale)
    }

    pub(crate) fn wake_at(&mut self, time: Duration) {
        let wake_at = &mut self.tree.effects.wake_at;
        *wake_at = Some(wake_at.map_or(time, |earlier| earlier.min(time)));
    }

    pub(crate) fn is_hovered(&self, id: WidgetId) -> bool {
        self.tree.pointer.hot == Some(id) && self.disabled.is_none()
    }

    /// A control's background, shifted towards the text colour while hovered or pressed.
    pub(crate) fn reactive(&self, id: WidgetId, resting: Color) -> Color {
        match (self.is_hovered(id), self.tree.pointer.pressed() == Some(id)) {
            (true, true) => self.highlighted(resting, 0.16),
            (true, false) => self.highlighted(resting, 0.08),
            (false, _) => resting,
        }
    }

    pub(crate) fn highlighted(&self, resting: Color, amount: f32) -> Color {
        let text = self.theme.colors.text;
        if resting.is_opaque() {
            resting.mix(text, amount)
        } else if self.scope.backdrop.is_opaque() {
            self.scope.backdrop.mix(text, amount)
        } else {
            text.faded(amount)
        }
    }

    /// Makes a node the next child of the current container.
    fn link(&mut self, id: WidgetId) {
        let children = &mut self.tree.nodes[self.scope.parent].children;
        if children.get(self.scope.children) != Some(&id) {
            children.truncate(self.scope.children);
            children.push(id);
            self.tree.stale.layout = true;
        }
        self.scope.children += 1;
    }

    /// Updates or creates a node and enters it. Returns the scope to go back to.
    fn open(&mut self, id: WidgetId, parent: Option<WidgetId>, spec: &Spec) -> Scope {
        let tree = &mut *self.tree;
        let node = tree.nodes.0.entry(id).or_default();
        tree.stale.layout |= node.style.layout != spec.style.layout;
        tree.stale.paint |= node.style.look != spec.style.look;
        node.parent = parent;
        node.build = tree.build_number;
        node.style = spec.style;
        node.behaviour = spec.behaviour;
        if !self.scope.tab_stops && spec.behaviour.focus == Focus::Keyboard && !spec.behaviour.types
        {
            node.behaviour.focus = Focus::Never;
        }
        node.disabled = self.disabled.is_some();
        node.role = spec.role;
        node.selected = spec.selected;
        for (kept, given) in [(&mut node.label, spec.label), (&mut node.value, spec.value)] {
            if kept != given {
                given.clone_into(kept);
            }
        }
        self.declared += 1;

        let background = spec.style.look.background;
        let backdrop = if background.is_opaque() {
            background
        } else {
            self.scope.backdrop
        };
        let inner = Scope {
            parent: id,
            backdrop,
            children: 0,
            unkeyed: 0,
            ..self.scope
        };
        mem::replace(&mut self.scope, inner)
    }

    fn close(&mut self, outer: Scope) {
        let inner = mem::replace(&mut self.scope, outer);
        let children = &mut self.tree.nodes[inner.parent].children;
        self.tree.stale.layout |= children.len() > inner.children;
        children.truncate(inner.children);
    }
}

impl Scope {
    fn of_layer(root: WidgetId, layer: LayerKind) -> Self {
        Self {
            parent: root,
            layer,
            backdrop: Color::TRANSPARENT,
            tab_stops: true,
            children: 0,
            unkeyed: 0,
        }
    }
}

impl<'a> Spec<'a> {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            behaviour: Behaviour::default(),
            role: Role::GenericContainer,
            label: "",
            value: "",
            selected: None,
        }
    }

    pub fn named(self, role: Role, label: &'a str) -> Self {
        Self {
            role,
            label,
            ..self
        }
    }

    pub fn value(self, value: &'a str) -> Self {
        Self { value, ..self }
    }

    pub fn selected(self, selected: Option<bool>) -> Self {
        Self { selected, ..self }
    }

    pub fn senses(mut self, sense: Sense, focus: Focus) -> Self {
        self.behaviour.sense = sense;
        self.behaviour.focus = focus;
        self
    }

    /// A tab stop that the pointer, Space and Enter can click.
    pub fn clickable(self) -> Self {
        self.senses(Sense::Click, Focus::Keyboard)
    }

    pub fn keys(mut self, wants: fn(Key, Modifiers) -> bool) -> Self {
        self.behaviour.keys = Some(wants);
        self
    }

    pub fn measuring(mut self) -> Self {
        self.behaviour.measures = true;
        self
    }
}
