//! The owner of all widgets, and the order of its passes.

use std::{any::Any, collections::VecDeque, mem, rc::Rc, time::Duration};

use glam::{UVec2, Vec2};
use maquette_draw::{Clipped, Damage, Fonts, Overflow, SystemFonts, Text};
use maquette_geom::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Effects, Modifiers, Style, TextStyle, Theme, Ui, WidgetId,
    focus::FocusState,
    layout,
    node::{Anchor, Content, Layer, LayerKind, Nodes},
    paint::Picture,
    routing::Pointer,
    signal::Signal,
    toasts::Toasts,
    touch::Touches,
    ui::Spec,
    widgets::{keyboard::Keyboard, menu::OpenMenu, tooltip::Tooltips},
};

/// The widgets of one window.
pub struct Tree {
    pub(crate) fonts: Fonts,
    pub(crate) theme: Rc<Theme>,
    pub(crate) size: UVec2,
    pub(crate) scale: f32,

    pub(crate) nodes: Nodes,
    /// From back to front.
    pub(crate) layers: Vec<Layer>,
    pub(crate) build_number: u64,
    pub(crate) stale: Stale,
    pub(crate) picture: Picture,

    pub(crate) signals: VecDeque<(WidgetId, Signal)>,
    pub(crate) pointer: Pointer,
    pub(crate) modifiers: Modifiers,
    pub(crate) focus: FocusState,
    pub(crate) effects: Effects,

    /// What widgets keep for themselves. It goes when they do.
    pub(crate) states: FxHashMap<WidgetId, Box<dyn Any>>,
    /// These two outlive their widgets, so that panels come back as the user left them.
    pub(crate) split_sizes: FxHashMap<WidgetId, Option<f32>>,
    pub(crate) collapsed_sections: FxHashSet<WidgetId>,
    pub(crate) menu: Option<OpenMenu>,
    pub(crate) tooltips: Tooltips,
    pub(crate) toasts: Toasts,
    pub(crate) touches: Touches,
    pub(crate) keyboard: Keyboard,
}

/// The passes that must run again.
pub(crate) struct Stale {
    pub build: bool,
    pub layout: bool,
    pub paint: bool,
}

impl Tree {
    /// A tree with no size. The first event should be [`Event::Resized`](crate::Event::Resized).
    pub fn new(theme: Theme) -> Self {
        Self {
            fonts: Fonts::default(),
            theme: Rc::new(theme),
            size: UVec2::ZERO,
            scale: 1.0,
            nodes: Nodes::default(),
            layers: Vec::new(),
            build_number: 0,
            stale: Stale::ALL,
            picture: Picture::default(),
            signals: VecDeque::new(),
            pointer: Pointer::default(),
            modifiers: Modifiers::default(),
            focus: FocusState::default(),
            effects: Effects::default(),
            states: FxHashMap::default(),
            split_sizes: FxHashMap::default(),
            collapsed_sections: FxHashSet::default(),
            menu: None,
            tooltips: Tooltips::default(),
            toasts: Toasts::default(),
            touches: Touches::default(),
            keyboard: Keyboard::default(),
        }
    }

    /// The fonts that its text was shaped with.
    pub fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    /// Shapes all text again, with these for the characters that the built-in fonts lack.
    pub fn fall_back_on(&mut self, fonts: SystemFonts) {
        self.fonts.fall_back_on(fonts);
        for node in self
            .nodes
            .0
            .values_mut()
            .filter(|node| matches!(node.content, Content::Text(_)))
        {
            node.content = Content::Empty;
        }
        self.stale = Stale::ALL;
    }

    /// The theme in use.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// Changes the theme. Everything is built, laid out and painted again.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme = Rc::new(theme);
        self.stale = Stale::ALL;
    }

    /// In physical pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Physical pixels to a logical one.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// One line of text for a canvas. The same arguments give an equal [`Text`], so no damage.
    pub fn shape(&self, text: &str, style: TextStyle) -> Text {
        self.fonts
            .shape(text, style.font(&self.theme, self.scale), Overflow::Extend)
    }

    /// Whether a response is waiting, or the widgets have yet to catch up with something.
    pub fn wants_build(&self) -> bool {
        self.stale.build || !self.signals.is_empty()
    }

    /// Declares every widget, as the children of a column that fills the window, and lays them out.
    pub fn build(&mut self, now: Duration, declare: impl FnOnce(&mut Ui)) {
        let theme = Rc::clone(&self.theme);
        let signal = self.signals.pop_front();
        // Widgets declared before the one that takes the signal have not seen what it changes.
        self.stale.build = signal.is_some();
        self.build_number += 1;
        self.effects.wake_at = None;
        self.effects.caret = None;
        self.effects.windows.clear();
        let focused_before = self.focus.current;

        let mut ui = Ui::new(self, &theme, now, signal);
        let root = Spec::new(Style::column().fill().background(theme.colors.background))
            .named(accesskit::Role::Window, "");
        ui.layer(
            WidgetId::ROOT,
            LayerKind::Base,
            Anchor::Window,
            root,
            declare,
        );
        ui.show_toasts();
        ui.show_keyboard();
        ui.show_tooltip();
        let (layers, declared) = ui.finish();
        self.settle(layers, declared, focused_before);
    }

    /// Brings the display list and the damage up to date.
    pub fn paint(&mut self) {
        if mem::take(&mut self.stale.paint) {
            self.repaint();
        }
    }

    /// As of the last [`paint`](Self::paint).
    pub fn display_list(&self) -> &[Clipped] {
        &self.picture.list
    }

    /// Where the display list has changed since [`clear_damage`](Self::clear_damage).
    pub fn damage(&self) -> &Damage {
        &self.picture.damage
    }

    /// Forgets the damage, once a frame has been drawn.
    pub fn clear_damage(&mut self) {
        self.picture.damage.clear();
    }

    /// Paints, and returns what the widgets ask of the platform. Clipboard requests come only once.
    pub fn take_effects(&mut self) -> Effects {
        self.paint();
        if let Some(focused) = self.focus.current.and_then(|id| self.nodes.get(id)) {
            let window = self.side_window_at(focused.rect.min);
            self.focus.window = window.map(|window| window.number);
        }
        Effects {
            redraw: !self.picture.damage.is_empty(),
            cursor: self.cursor(),
            is_carrying: self.is_carrying(),
            has_dialog: self.has_dialog(),
            focused_window: self.focus.window,
            wake_at: self
                .effects
                .wake_at
                .into_iter()
                .chain(self.touch_due())
                .min(),
            copy: self.effects.copy.take(),
            request_paste: mem::take(&mut self.effects.request_paste),
            ..self.effects.clone()
        }
    }

    pub(crate) fn window(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size.as_vec2())
    }

    pub(crate) fn send(&mut self, to: WidgetId, signal: Signal) {
        self.signals.push_back((to, signal));
    }

    pub(crate) fn layer_of(&self, id: WidgetId) -> Option<LayerKind> {
        let (root, _) = self.nodes.lineage(id).last()?;
        let layer = self.layers.iter().find(|layer| layer.root == root)?;
        Some(layer.kind)
    }

    /// Everything that follows the declarations of a build.
    fn settle(
        &mut self,
        mut layers: Vec<Layer>,
        declared: usize,
        focused_before: Option<WidgetId>,
    ) {
        layers.sort_by_key(|layer| layer.kind);
        self.stale.layout |= layers != self.layers;
        self.layers = layers;
        if declared < self.nodes.0.len() {
            self.nodes
                .0
                .retain(|_, node| node.build == self.build_number);
            self.states.retain(|&id, _| self.nodes.get(id).is_some());
        }
        self.settle_menu();
        self.settle_focus(focused_before);

        self.lay_out_if_stale();
        if let Some(id) = self.focus.to_reveal.take() {
            self.reveal(id);
            self.lay_out_if_stale();
        }
    }

    pub(crate) fn lay_out_if_stale(&mut self) {
        if mem::take(&mut self.stale.layout) {
            layout::lay_out(self);
            self.stale.paint = true;
            self.update_hover();
        }
    }

    /// Scrolls just far enough to show a widget.
    pub(crate) fn reveal(&mut self, id: WidgetId) {
        if let Some(target) = self.nodes.get(id)
            && let Some((scroller, node)) =
                target.parent.and_then(|parent| self.nodes.scroller(parent))
        {
            let below = (target.rect.max.y - node.rect.max.y).max(0.0);
            let shift = below.min(target.rect.min.y - node.rect.min.y);
            self.scroll_to(scroller, node.scroll.offset + f64::from(shift));
        }
    }

    pub(crate) fn scroll_to(&mut self, id: WidgetId, offset: f64) {
        let node = &mut self.nodes[id];
        let offset = offset.clamp(0.0, node.overflow());
        if offset.is_finite() && offset != node.scroll.offset {
            node.scroll.offset = offset;
            self.stale = Stale::ALL;
        }
    }
}

impl Stale {
    pub const ALL: Self = Self {
        build: true,
        layout: true,
        paint: true,
    };
}
