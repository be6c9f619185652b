//! Everything that the editor knows, apart from its window: tabs and their steps, the selection,
//! tools, the viewport, jobs and files, and the [`Registry`](registry::Registry) that extends them.
//!
//! Panels and tools read the [`Workbench`] and emit commands. Only a command changes anything.
//!
//! It knows neither the shell nor any feature, and nothing of windows or the GPU. The clock and the
//! id seed are inputs.

#![allow(
    missing_docs,
    reason = "only the editor's own crates use this, and most names say it all"
)]

pub mod assets;
pub mod checks;
pub mod commands;
pub mod comparable;
pub mod config_file;
pub mod consent;
pub mod docking;
pub mod edits;
pub mod files;
pub mod formats;
pub mod ground;
pub mod hooks;
pub mod jobs;
pub mod keys;
pub mod kiosk;
pub mod menus;
pub mod modals;
pub mod modes;
pub mod node_index;
pub mod objects;
pub mod outline;
pub mod panels;
pub mod panes;
pub mod previews;
pub mod properties;
pub mod registry;
pub mod samples;
pub mod scene_sync;
pub mod settings;
pub mod states;
pub mod tab;
pub mod thumbnail;
pub mod tooling;
pub mod tools;
pub mod transform_target;
pub mod units;
pub mod viewport;
pub mod widgets;

use std::{
    any::Any,
    cell::{RefCell, RefMut},
    collections::VecDeque,
    time::Duration,
};

use glam::Vec2;
use maquette_draw::SystemFonts;
use maquette_geom::{Rect, Viewpoint};
use maquette_scene::{Document, Ids};
use maquette_ui::{Key, Modifiers, Severity};

use self::{
    files::Files,
    jobs::Jobs,
    kiosk::Kiosk,
    panes::MOST_PANES,
    settings::Settings,
    tab::{Origin, Tab, TabId},
    viewport::{View, Viewport, ViewportStyle},
};
use crate::{modals::Modal, registry::Registry, states::States};

/// How long after its last change a picture counts as still.
pub const REST: Duration = Duration::from_millis(300);

/// Everything that the editor knows, apart from its widgets.
pub struct Workbench {
    pub registry: &'static Registry,
    pub now: Duration,
    pub ids: Ids,
    pub settings: Settings,
    pub kiosk: Option<Kiosk>,
    pub tabs: Vec<Tab>,
    /// `None` shows the start screen.
    pub active: Option<TabId>,
    pub viewport: Viewport,
    pub style: ViewportStyle,
    pub screen: Screen,
    /// The dialogs that are open, from back to front.
    pub modals: Vec<Modal>,
    pub jobs: Jobs,
    pub files: Files,
    pub requests: Vec<Request>,
    states: States,
}

/// What is on screen, apart from the document.
#[derive(Default)]
pub struct Screen {
    /// Where each pane was last shown.
    pub pane_rects: [Rect; MOST_PANES],
    /// Where the viewport's context menu was opened.
    pub menu_at: Vec2,
    /// Whether the origin and the anchors that are not selected are shown.
    pub shows_other_markers: bool,
    /// Until when the picture counts as moving, so that it may be drawn roughly.
    pub moving_until: Duration,
    /// The modifiers that on-screen buttons are holding down.
    pub latched: Modifiers,
    /// How long the latest frames took, oldest first.
    pub frame_times: VecDeque<Duration>,
}

/// What a command wants from the widget tree or the platform.
pub enum Request {
    Toast(Severity, String),
    Copy(String),
    Paste,
    /// A context menu, by its key, at `menu_at`.
    Menu(&'static str),
    /// The settings, at the page with this title.
    Settings(&'static str),
    FocusViewport,
    FocusNextPanel,
    Quit,
    /// Presses a key as if on a keyboard, with no modifiers.
    Press(Key),
    /// The latched modifiers have changed.
    Latch,
    Restyle,
    Rescale,
    FallBackOn(SystemFonts),
}

impl Workbench {
    pub fn new(ids: Ids, style: ViewportStyle, jobs: Jobs, files: Files) -> Self {
        let registry = files.formats.registry;
        Self {
            registry,
            now: Duration::ZERO,
            ids,
            settings: Settings::default(),
            kiosk: None,
            tabs: Vec::new(),
            active: None,
            viewport: Viewport::default(),
            style,
            screen: Screen {
                shows_other_markers: true,
                ..Screen::default()
            },
            modals: Vec::new(),
            jobs,
            files,
            requests: Vec::new(),
            states: registry.new_app_states(),
        }
    }

    /// The state that a feature or the shell has registered for the whole editor.
    pub fn state<T: Any>(&self) -> &T {
        self.states.get()
    }

    pub fn state_mut<T: Any>(&mut self) -> &mut T {
        self.states.get_mut()
    }

    /// What a panel remembers for itself, such as the text of its filter. Unlike everything else, it
    /// is changed while the panels are declared.
    pub fn view_state<T: Any>(&self) -> RefMut<'_, T> {
        self.state::<RefCell<T>>().borrow_mut()
    }

    /// A state to change, beside the active tab and the style that it may need to read meanwhile.
    pub fn state_with_tab<T: Any>(&mut self) -> Option<(&mut T, &Tab, &ViewportStyle)> {
        let tab = self.tabs.iter().find(|tab| Some(tab.id) == self.active)?;
        Some((self.states.get_mut(), tab, &self.style))
    }

    /// Has the features finish anything half made, since the user is going on to something else.
    pub fn finish_input(&mut self) {
        for hook in &self.registry.app_hooks {
            hook.finish_input(self);
        }
    }

    pub fn tab(&self) -> Option<&Tab> {
        self.find(self.active?)
    }

    pub fn tab_mut(&mut self) -> Option<&mut Tab> {
        self.find_mut(self.active?)
    }

    pub fn find(&self, id: TabId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn find_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// The active tab, as seen through its active pane.
    pub fn view(&self) -> Option<View<'_>> {
        self.view_in(self.tab()?.panes.active())
    }

    pub fn viewport_rect(&self) -> Rect {
        self.screen.pane_rects[self.tab().map_or(0, |tab| tab.panes.active())]
    }

    pub fn view_in(&self, pane: usize) -> Option<View<'_>> {
        let tab = self.tab()?;
        Some(View {
            tab,
            viewpoint: Viewpoint::new(tab.panes.get(pane).camera, self.screen.pane_rects[pane]),
            style: &self.style,
            shows_other_markers: self.screen.shows_other_markers,
        })
    }

    pub fn new_tab_id(&mut self) -> TabId {
        self.files.tabs_opened += 1;
        TabId(self.files.tabs_opened)
    }

    pub fn open_untitled(&mut self, document: Document) {
        let tab = Tab::new(
            &self.files.formats.clone(),
            self.new_tab_id(),
            document,
            Origin::Untitled,
        );
        self.add_tab(tab);
    }

    pub fn add_tab(&mut self, tab: Tab) {
        let id = tab.id;
        self.tabs.push(tab);
        self.activate(Some(id));
    }

    pub fn activate(&mut self, id: Option<TabId>) {
        self.interrupt();
        if std::mem::replace(&mut self.active, id) != id {
            // What it was choosing a file for is no longer what is on screen.
            self.modals.retain(
                |dialog| !matches!(dialog, Modal::Custom(dialog) if dialog.is_for_the_tab()),
            );
            self.tab_mut().into_iter().for_each(Tab::check_again);
        }
        self.requests.push(Request::FocusViewport);
    }

    /// Whether the user is in the middle of a drag.
    pub fn is_busy(&self) -> bool {
        self.viewport.is_busy() || self.tab().is_some_and(Tab::is_revising)
    }

    /// Abandons any drag, and takes back what it has done.
    pub fn interrupt(&mut self) {
        self.viewport.cancel();
        self.tab_mut().into_iter().for_each(Tab::roll_back);
    }

    /// Notes that the picture is changing, and is likely to change again soon.
    pub fn keep_moving(&mut self) {
        self.screen.moving_until = self.now + REST;
    }

    pub fn toast(&mut self, severity: Severity, message: impl ToString) {
        self.requests
            .push(Request::Toast(severity, sentence(&message.to_string())));
    }

    /// Shows a failure that must not be missed.
    pub fn alert(&mut self, title: &str, message: impl ToString) {
        self.modals.push(Modal::Message {
            title: title.to_owned(),
            is_error: true,
            lines: vec![message.to_string()],
            remedy: None,
        });
    }
}

/// Errors start in lower case, so that they can follow a colon.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
