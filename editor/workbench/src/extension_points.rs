//! What can be added to the [`Registry`], and how it is read back.

use std::{any::Any, cell::RefCell, marker::PhantomData};

use crate::{
    check::{Check, NewCheck, NodeCheck},
    checks::review::{NewSlowCheck, SlowCheck},
    command::{AnyCommand, Meaning},
    commands::modes::{EnterMode, UseTool},
    docking::commands::ShowPanel,
    elements::{Elements, ElementsHook},
    error::CommandError,
    files::placing::Placer,
    formats::{Format, NewFormat},
    hooks::{AppHook, EditHook, TabHook, ViewportHook},
    menus::{Action, ActionIndex, Entry, Menu, MenuScope, NamedCommand, Place, Scripted},
    mode::{Mode, ModeInfo},
    objects::lighting::AmbientRule,
    overlays::{Overlay, ToggleOverlay},
    panels::{
        Canvas, Catalogue, Declare, DeclareGlobal, PanelInfo, PanelSection, Region, SettingsPage,
        StartCard,
    },
    properties::PrivateFields,
    registry::Registry,
    settings::{Section, SectionCheck},
    states::{AppState, States, TabState},
    tab::Tab,
    tool::ToolInfo,
    tools::ruler::Ruler,
};

/// Commands, and their places in the menus.
impl Registry {
    /// Adds a command to the menus, the palette, the keymap, scripts and the manual's reference.
    pub fn command<T: NamedCommand>(&mut self, place: Place) {
        self.insert(place, [Entry::of::<T>()]);
    }

    /// Adds a command that is in no menu, since users give its arguments by dragging or typing.
    pub fn script_command<T: NamedCommand>(&mut self) {
        self.list_mut().extend(Scripted::of::<T>());
    }

    /// Adds several commands, submenus and separators at one place.
    ///
    /// Panics if the menus have no such place, so a feature must name only its own places and those
    /// of the crates that it depends on.
    pub fn insert(&mut self, place: Place, entries: impl IntoIterator<Item = Entry>) {
        let entries = Vec::from_iter(entries);
        self.list_mut()
            .extend(entries.iter().flat_map(Entry::scripted));
        for action in entries.iter().flat_map(Entry::actions) {
            self.list_mut::<ActionIndex>()[0].add(action);
        }
        let menu_bar = &mut self.list_mut::<Menu>()[0];
        let (menu, index) =
            (menu_bar.locate(place)).unwrap_or_else(|| panic!("the menus have no {place:?}"));
        menu.entries.splice(index..index, entries);
    }

    /// Shows a menu only for the documents that it applies to. `None` stands for the start screen.
    /// Its commands keep their keys, and stay in the palette.
    pub fn scope_menu(&mut self, title: &'static str, applies: fn(Option<&Tab>) -> bool) {
        self.add(MenuScope { title, applies });
    }

    /// Adds a rule that redirects a general command to another, in every mode.
    pub fn meaning(&mut self, meaning: Meaning) {
        self.add(meaning);
    }
}

/// Ways of working in a viewport.
impl Registry {
    /// Adds a mode to the Mode menu and the toolbar.
    pub fn mode(&mut self, mode: &'static dyn Mode) {
        let ModeInfo {
            name,
            menu_title,
            icon,
            ..
        } = mode.info();
        if self.find_named(name).is_none() {
            let action = Action::new(name, menu_title, EnterMode(name.to_owned())).icon(icon);
            self.insert(Place::Before("mode.next"), [action.into()]);
        }
        // Modes that share a name stay together, since they are one mode to the user.
        let modes = self.list_mut::<&'static dyn Mode>();
        let namesake = modes.iter().rposition(|other| other.info().name == name);
        modes.insert(namesake.map_or(modes.len(), |index| index + 1), mode);
    }

    /// Adds a tool to Arrange mode's toolbar and to the Tools menu, in front of the ruler.
    pub fn tool(&mut self, info: ToolInfo) {
        let ToolInfo {
            name,
            title,
            icon,
            keys,
            ..
        } = info;
        let tools = self.list_mut::<ToolInfo>();
        let ruler = tools.iter().position(|other| other.tool.is::<Ruler>());
        tools.insert(ruler.unwrap_or(tools.len()), info);
        let place = ruler.map_or(Place::EndOf("Tools"), |_| Place::Before("tool.ruler"));
        let action = Action::new(name, title, UseTool(name.to_owned()))
            .icon(icon)
            .keys(keys);
        self.insert(place, [action.into()]);
    }

    /// Adds switches for things that are drawn over the scene.
    pub fn overlays(&mut self, place: Place, overlays: &[Overlay]) {
        let entry = |&Overlay {
                         name, title, keys, ..
                     }| {
            Action::new(name, title, ToggleOverlay(name.to_owned()))
                .keys(keys)
                .into()
        };
        self.insert(place, overlays.iter().map(entry));
        self.list_mut().extend_from_slice(overlays);
    }

    /// Gives every tab a selection of parts of a node, which [`Tab::select_elements`] changes.
    ///
    /// [`Tab::select_elements`]: crate::tab::Tab::select_elements
    pub fn elements<T: Elements>(&mut self) {
        self.tab_state::<T>();
        self.tab_hook(&ElementsHook::<T>(PhantomData));
    }

    pub fn viewport_hook(&mut self, hook: &'static dyn ViewportHook) {
        self.add(hook);
    }
}

/// State, and the hooks that keep it current.
impl Registry {
    /// Gives every tab a value of a type, which [`Tab::state`] finds.
    ///
    /// [`Tab::state`]: crate::tab::Tab::state
    pub fn tab_state<T: Any + Send + Default>(&mut self) {
        self.add(TabState(States::add::<T>));
    }

    /// Gives the workbench a value of a type, which [`Workbench::state`] finds.
    ///
    /// [`Workbench::state`]: crate::Workbench::state
    pub fn app_state<T: Any + Default>(&mut self) {
        self.add(AppState(States::add_local::<T>));
    }

    /// Gives panels a value of a type to remember things in, which [`Workbench::view_state`] finds.
    ///
    /// [`Workbench::view_state`]: crate::Workbench::view_state
    pub fn view_state<T: Any + Send + Default>(&mut self) {
        self.app_state::<RefCell<T>>();
    }

    /// Adds fields to the settings file, which [`Settings::section`] reads, and a page to edit them on.
    ///
    /// [`Settings::section`]: crate::settings::Settings::section
    pub fn settings<T: Section>(&mut self, title: &'static str, declare: DeclareGlobal) {
        self.add(SectionCheck::of::<T>());
        self.add(SettingsPage { title, declare });
    }

    pub fn tab_hook(&mut self, hook: &'static dyn TabHook) {
        self.add(hook);
    }

    /// Adds a hook that takes part in every edit. Earlier hooks wrap later ones.
    pub fn edit_hook(&mut self, hook: &'static dyn EditHook) {
        self.add(hook);
    }

    pub fn app_hook(&mut self, hook: &'static dyn AppHook) {
        self.add(hook);
    }
}

/// File formats and checks.
impl Registry {
    /// Adds kinds of file to opening, exporting, the file dialog and the command line.
    pub fn format<T: Format + Default>(&mut self) {
        self.add::<NewFormat>(|| Box::<T>::default());
    }

    pub fn placer(&mut self, placer: Placer) {
        self.add(placer);
    }

    /// Hides the fields whose keys start with a prefix, in which an importer keeps what it must write back.
    pub fn private_fields(&mut self, prefix: &'static str) {
        self.add(PrivateFields(prefix));
    }

    /// Lets a feature adjust the ambient light of the levels that it knows.
    pub fn ambient_rule(&mut self, rule: AmbientRule) {
        self.add(rule);
    }

    /// Adds a check of one node, which is run whenever that node changes.
    pub fn node_check(&mut self, check: NodeCheck) {
        self.add(check);
    }

    /// Adds a check of a whole document, which follows every change.
    pub fn check<T: Check + Default>(&mut self) {
        self.add::<NewCheck>(|| Box::<T>::default());
    }

    /// Adds a check of a whole level, which runs on a worker once editing pauses.
    pub fn slow_check<T: SlowCheck + Default>(&mut self) {
        self.add::<NewSlowCheck>(|| Box::<T>::default());
    }
}

/// Parts of the window.
impl Registry {
    /// Adds a panel to the usual layout, under the viewport, and to View > Panels.
    pub fn panel(&mut self, info: PanelInfo) {
        let action = Action::new(info.command, info.menu_title, ShowPanel(info.panel));
        self.insert(
            Place::EndOf("Panels"),
            [action.icon(info.icon).keys(info.keys).into()],
        );
        self.add(info);
    }

    /// Adds a section to a part of the shell. Those of lower order come first.
    pub fn section(&mut self, region: Region, order: u8, declare: Declare) {
        let sections = self.list_mut::<PanelSection>();
        let index = sections.partition_point(|other| other.order <= order);
        sections.insert(
            index,
            PanelSection {
                region,
                order,
                declare,
            },
        );
    }

    pub fn start_card(&mut self, card: StartCard) {
        let cards = self.list_mut::<StartCard>();
        cards.insert(
            cards.partition_point(|other| other.order <= card.order),
            card,
        );
    }

    pub fn canvas(&mut self, canvas: &'static dyn Canvas) {
        self.add(canvas);
    }

    pub fn catalogue(&mut self, catalogue: &'static dyn Catalogue) {
        self.add(catalogue);
    }
}

/// Finding actions, and the commands that scripts name.
impl Registry {
    /// The menus of the menu bar.
    pub fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.all::<Menu>()[0].submenus()
    }

    /// Every action, with the title of the menu that it is under.
    pub fn actions(&self) -> impl Iterator<Item = (&'static str, &Action)> {
        self.menus().flat_map(|menu| {
            menu.actions()
                .into_iter()
                .map(|action| (menu.title, action))
        })
    }

    /// The action with a name, if there is one.
    pub fn find_named(&self, name: &str) -> Option<&'static Action> {
        self.all::<ActionIndex>()[0].named(name)
    }

    /// The action that runs a command, if there is one.
    pub fn find_running(&self, command: &AnyCommand) -> Option<&'static Action> {
        self.all::<ActionIndex>()[0].running(command)
    }

    /// The action with a name. Panics if there is none, so a panel must name only the actions of
    /// its own crate and of those that it depends on.
    pub fn named(&self, name: &str) -> &Action {
        (self.find_named(name)).unwrap_or_else(|| panic!("`{name}` is not registered"))
    }

    /// The action that runs a command. Panics if there is none.
    pub fn action_for(&self, command: impl Into<AnyCommand>) -> &Action {
        let command = command.into();
        (self.find_running(&command)).unwrap_or_else(|| panic!("{command:?} is not registered"))
    }

    /// The menu with a title. Panics if there is none.
    pub fn submenu(&self, title: &str) -> &Menu {
        (self.all::<Menu>()[0].submenu(title))
            .unwrap_or_else(|| panic!("the menu “{title}” is not registered"))
    }

    /// Makes the command that a script names. `argument` is RON, or empty if there is none.
    pub fn command_named(&self, name: &str, argument: &str) -> Result<AnyCommand, CommandError> {
        let scripted = self
            .all::<Scripted>()
            .iter()
            .find(|known| known.info.name == name);
        match (self.find_named(name), scripted) {
            (Some(action), _) if argument.is_empty() => Ok(action.command.clone()),
            (_, Some(scripted)) => scripted.read(argument),
            (Some(_), None) => Err("it takes no argument".into()),
            (None, None) => Err("there is no such command".into()),
        }
    }

    /// The name and the argument with which a script would make a command.
    pub fn spell(&self, command: &AnyCommand) -> Option<(&'static str, String)> {
        (self.all::<Scripted>().iter())
            .find_map(|scripted| Some((scripted.info.name, scripted.write(command)?)))
    }
}
