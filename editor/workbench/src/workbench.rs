//! The [`Workbench`]: the open tabs, and the one way in which commands are run.

use std::{
    any::Any,
    cell::{RefCell, RefMut},
    collections::VecDeque,
    time::Duration,
};

use glam::Vec2;
use maquette_draw::SystemFonts;
use maquette_geom::{Rect, Viewpoint};
use maquette_scene::{Document, Ids, Selection};
use maquette_ui::{Key, Modifiers, Severity};

use crate::{
    command::{AnyCommand, Command},
    edit::Edit,
    error::{CommandResult, NO_DOCUMENT, Reason},
    formats::Formats,
    hooks::{AppHook, objection_to_edit},
    jobs,
    jobs::{Jobs, Wake},
    kiosk::Kiosk,
    modal::{Message, Modal},
    panes::MOST_PANES,
    registry::Registry,
    settings::Settings,
    states::{AppState, States},
    tab::Tab,
    tab_file::{Origin, TabId},
    tool::View,
    units::sentence,
    viewport::style::ViewportStyle,
};

/// How long after its last change a picture counts as still, and so is mended.
const MOTION_LINGERS: Duration = Duration::from_millis(120);
/// How long after the last edit the user counts as resting, and so slow checks start.
pub const REST: Duration = Duration::from_millis(300);

/// The editor's whole state, apart from its widgets.
pub struct Workbench {
    pub registry: &'static Registry,
    pub now: Duration,
    pub ids: Ids,
    pub settings: Settings,
    pub kiosk: Option<Kiosk>,
    pub tabs: Vec<Tab>,
    /// The tab that is shown, or `None` for the start screen.
    pub active: Option<TabId>,
    pub style: ViewportStyle,
    pub screen: Screen,
    /// The dialogs that are open, from back to front.
    pub modals: Vec<Box<dyn Modal>>,
    pub jobs: Jobs<Self>,
    pub formats: Formats,
    pub requests: Vec<Request>,
    states: States<dyn Any>,
    tabs_opened: u32,
}

/// What a job hands back, to be run on the editor's thread.
pub type Outcome = jobs::Outcome<Workbench>;

/// What is on screen, apart from the document.
#[derive(Default)]
pub struct Screen {
    /// Where each pane was last shown.
    pub pane_rects: [Rect; MOST_PANES],
    /// Where the viewport's context menu was opened.
    pub menu_at: Vec2,
    /// Whether the origin and the anchors that are not selected are shown.
    pub shows_other_markers: bool,
    /// The time until which the picture counts as moving, and so may be drawn at lower quality.
    pub moving_until: Duration,
    /// The modifiers that on-screen buttons are holding down.
    pub latched: Modifiers,
    /// How long the latest frames took, oldest first.
    pub frame_times: VecDeque<Duration>,
    /// Where the caret is, while text is typed on a canvas. Input methods put their windows by it.
    pub caret: Option<Rect>,
    /// Where the user's head is in the world, and then each hand, while they wear a headset. Each
    /// faces its -Z, and is scaled as the user is.
    pub body: Vec<glam::Affine3A>,
}

/// What a command wants from the widget tree or the platform.
pub enum Request {
    Toast(Severity, String),
    Copy(String),
    Paste,
    /// Opens the context menu that has this key, at [`Screen::menu_at`].
    Menu(&'static str),
    /// Opens the settings at the page with this title.
    Settings(String),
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
    /// Makes a workbench that can do what the registry of `formats` holds. Workers call `wake` when
    /// they have a result.
    pub fn new(formats: Formats, ids: Ids, style: ViewportStyle, wake: Wake) -> Self {
        let registry = formats.registry;
        Self {
            registry,
            now: Duration::ZERO,
            ids,
            settings: Settings::default(),
            kiosk: None,
            tabs: Vec::new(),
            active: None,

            style,
            screen: Screen {
                shows_other_markers: true,
                ..Screen::default()
            },
            modals: Vec::new(),
            jobs: Jobs::new(wake, |bench, message| {
                bench.alert("Something went wrong", message)
            }),
            formats,
            tabs_opened: 0,
            requests: Vec::new(),
            states: States::new(registry.all::<AppState>().iter().map(|state| state.0)),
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

    /// Borrows a state mutably, together with the active tab and the viewport's style.
    pub fn state_with_tab<T: Any>(&mut self) -> Option<(&mut T, &Tab, &ViewportStyle)> {
        let tab = self.tabs.iter().find(|tab| Some(tab.id) == self.active)?;
        Some((self.states.get_mut(), tab, &self.style))
    }

    /// Tells the features to finish anything half made, since the user is going on to something
    /// else.
    pub fn finish_input(&mut self) {
        self.app_hooks().for_each(|hook| hook.finish_input(self));
    }

    /// Abandons any drag and finishes any incomplete input. Call it before a tab is left or saved.
    pub fn end_input(&mut self) {
        self.interrupt();
        self.finish_input();
    }

    pub fn app_hooks(&self) -> impl Iterator<Item = &'static dyn AppHook> + use<> {
        self.registry.all().iter().copied()
    }

    /// The active tab, or else the reason that a command which needs one cannot be run.
    pub fn require_tab(&self) -> Result<&Tab, Reason> {
        self.tab().ok_or(NO_DOCUMENT)
    }

    /// Like [`Self::require_tab`], for changing the tab.
    pub fn active_tab(&mut self) -> Result<&mut Tab, Reason> {
        self.tab_mut().ok_or(NO_DOCUMENT)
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
        self.tabs_opened += 1;
        TabId(self.tabs_opened)
    }

    pub fn open_untitled(&mut self, document: Document) {
        let tab = Tab::new(
            &self.formats.clone(),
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
        self.app_hooks().for_each(|hook| hook.tab_added(self));
    }

    pub fn activate(&mut self, id: Option<TabId>) {
        self.interrupt();
        if std::mem::replace(&mut self.active, id) != id {
            // A dialog that chooses something for one tab must not give it to another.
            self.modals.retain(|dialog| !dialog.is_for_the_tab());
            self.tab_mut().into_iter().for_each(Tab::check_again);
        }
        self.requests.push(Request::FocusViewport);
    }

    /// Whether the user is in the middle of a drag.
    pub fn is_busy(&self) -> bool {
        self.app_hooks().any(|hook| hook.is_busy(self)) || self.tab().is_some_and(Tab::is_revising)
    }

    /// Abandons any drag, and rolls back its changes.
    pub fn interrupt(&mut self) {
        self.app_hooks().for_each(|hook| hook.interrupt(self));
        self.tab_mut().into_iter().for_each(Tab::roll_back);
    }

    /// Notes that the picture is changing, and is likely to change again soon.
    pub fn keep_moving(&mut self) {
        self.screen.moving_until = self.now + MOTION_LINGERS;
    }

    pub fn toast(&mut self, severity: Severity, message: impl ToString) {
        self.requests
            .push(Request::Toast(severity, sentence(&message.to_string())));
    }

    /// Shows a failure that must not be missed.
    pub fn alert(&mut self, title: &str, message: impl ToString) {
        self.show_modal(Message::error(title, message));
    }

    /// Opens a dialog in front of any others.
    pub fn show_modal(&mut self, modal: impl Modal) {
        self.modals.push(Box::new(modal));
    }
}

/// Running commands and making edits.
impl Workbench {
    /// Runs a command, and tells the user if it could not be done.
    pub fn run(&mut self, command: impl Into<AnyCommand>) {
        if let Err(cause) = self.run_for_user(command.into()) {
            self.toast(Severity::Warning, cause);
        }
    }

    /// Runs a command that the user has asked for, and tells the hooks once it has succeeded.
    pub fn run_for_user(&mut self, command: AnyCommand) -> CommandResult {
        self.try_run(command.clone())?;
        self.app_hooks()
            .for_each(|hook| hook.command_run(self, &command));
        Ok(())
    }

    /// Runs a command, or the one that it is redirected to, if it is available.
    pub fn try_run(&mut self, command: impl Into<AnyCommand>) -> CommandResult {
        let command = command.into();
        let command = command.meaning(self).unwrap_or(command);
        Command::available(&*command, self)?;
        if self.app_hooks().any(|hook| hook.intercept(self, &command)) {
            return Ok(());
        }
        command.run(self)
    }

    /// Makes an edit one step of the history. It acts on `targets`, or else on the selection.
    pub fn edit(&mut self, edit: &dyn Edit, targets: Option<&Selection>) -> CommandResult {
        self.interrupt();
        let result = self.revise(edit, targets);
        self.active_tab()?.commit();
        result
    }

    /// Opens a step with an edit, or replaces what the open step holds.
    pub fn revise(&mut self, edit: &dyn Edit, targets: Option<&Selection>) -> CommandResult {
        let mut ids = self.ids.fork();
        let tab = self.active_tab()?;
        objection_to_edit(tab, edit, targets.unwrap_or(tab.selection())).map_or(Ok(()), Err)?;
        Ok(tab.revise(&mut ids, edit, targets)?)
    }
}
