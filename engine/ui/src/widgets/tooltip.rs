//! Tooltips, and the bubble that says why a field refused its text.

use std::time::Duration;

use accesskit::Role;

use crate::{
    Label, Style, Ui, WidgetId,
    node::{Anchor, LayerKind},
    ui::Spec,
};

#[derive(Default)]
pub(crate) struct Tooltips {
    /// What the widget under the pointer has offered during this build.
    offered: Option<Tip>,
    /// The widget that offered a tip in the last build.
    owner: Option<WidgetId>,
    /// When its tip shows. `None` once a press or a key has dismissed it.
    due: Option<Duration>,
}

struct Tip {
    owner: WidgetId,
    title: String,
    shortcut: String,
    /// Why the widget is disabled.
    reason: String,
    is_error: bool,
}

const DELAY: Duration = Duration::from_millis(500);

impl Tooltips {
    /// Hides the tooltip until the pointer finds another widget. Returns whether one was due.
    pub fn dismiss(&mut self) -> bool {
        self.due.take().is_some()
    }
}

impl Ui<'_> {
    /// Gives a widget a tooltip. Either text may be empty.
    pub fn tooltip(&mut self, id: WidgetId, title: &str, shortcut: &str) {
        if let Some(tip) = self.tip_for(id) {
            title.clone_into(&mut tip.title);
            shortcut.clone_into(&mut tip.shortcut);
        }
    }

    pub(crate) fn explain_if_disabled(&mut self, id: WidgetId) {
        if let Some(reason) = self.disabled.clone()
            && let Some(tip) = self.tip_for(id)
        {
            tip.reason = reason.to_string();
        }
    }

    /// Shows a message under a widget at once, wherever the pointer is.
    pub(super) fn show_error(&mut self, owner: WidgetId, message: &str) {
        self.tree.tooltips.offered = Some(Tip {
            title: message.to_owned(),
            is_error: true,
            ..Tip::new(owner)
        });
    }

    pub(crate) fn show_tooltip(&mut self) {
        let tooltips = &mut self.tree.tooltips;
        let tip = tooltips
            .offered
            .take()
            .filter(|tip| !(tip.title.is_empty() && tip.reason.is_empty()));
        let owner = tip.as_ref().map(|tip| tip.owner);
        if tooltips.owner != owner {
            (tooltips.owner, tooltips.due) = (owner, owner.map(|_| self.now + DELAY));
        }
        match (tip, tooltips.due) {
            (Some(tip), _) if tip.is_error => self.bubble(&tip),
            (Some(tip), Some(due)) if due <= self.now => self.bubble(&tip),
            (Some(_), Some(due)) => self.wake_at(due),
            _ => {}
        }
    }

    /// The tip to fill in, if the pointer rests on this widget.
    fn tip_for(&mut self, id: WidgetId) -> Option<&mut Tip> {
        let (nodes, pointer) = (&self.tree.nodes, &self.tree.pointer);
        let (at, over) = (pointer.at?, pointer.over?);
        let is_pointed_at = nodes.get(id)?.visible_rect().contains(at)
            && (nodes.is_within(id, over) || nodes.is_within(over, id));
        let offered = &mut self.tree.tooltips.offered;
        if !is_pointed_at
            || pointer.is_captured()
            || offered.as_ref().is_some_and(|tip| tip.is_error)
        {
            return None;
        }
        let tip = offered.get_or_insert_with(|| Tip::new(id));
        tip.owner = id;
        Some(tip)
    }

    fn bubble(&mut self, tip: &Tip) {
        let theme = self.theme;
        let mut style = Style::column()
            .padding(8.0, 5.0)
            .gap(2.0)
            .max_width(theme.fonts.body * 28.0)
            .floating(theme);
        if tip.is_error {
            style = style.border(theme.colors.danger);
        }
        let (label, value) = match (tip.title.is_empty(), tip.reason.is_empty()) {
            (true, _) => (&tip.reason, &tip.shortcut),
            (false, true) => (&tip.title, &tip.shortcut),
            (false, false) => (&tip.title, &tip.reason),
        };
        let spec = Spec::new(style).named(Role::Tooltip, label).value(value);
        let root = WidgetId::ROOT.child((Role::Tooltip, "layer"));
        self.layer(
            root,
            LayerKind::Tooltip,
            Anchor::Below(tip.owner),
            spec,
            |ui| {
                if !tip.title.is_empty() {
                    ui.part(Style::row().gap(theme.sizes.padding), |ui| {
                        Label::caption(&tip.title).wrap().show(ui);
                        if !tip.shortcut.is_empty() {
                            Label::caption(&tip.shortcut).small().show(ui);
                        }
                    });
                }
                if !tip.reason.is_empty() {
                    Label::caption(&tip.reason).muted().wrap().show(ui);
                }
            },
        );
    }
}

impl Tip {
    fn new(owner: WidgetId) -> Self {
        Self {
            owner,
            title: String::new(),
            shortcut: String::new(),
            reason: String::new(),
            is_error: false,
        }
    }
}
