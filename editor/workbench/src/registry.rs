//! Everything that the shell and the features add to the workbench.
//!
//! It is filled once, before the editor starts, and only read after that. Where order matters, it
//! is the order of registration.

use std::{any::Any, cell::RefCell};

use maquette_draw::Icon;

use crate::{
    Workbench,
    assets::Assets,
    checks::{Check, NodeCheck, Review, review::SlowCheck},
    commands::{
        Command, Repeating, ToolingCommand,
        feature::{Argument, CommandInfo, NamedCommand},
        scripted::{SCRIPTED, Scripted, parse},
    },
    docking::{DockCommand, Docking},
    files::purpose::Placer,
    formats::Format,
    ground::Ground,
    hooks::{AppHook, EditHook, TabHook, ViewportHook},
    menus::{Action, Entry, Menu, Place, item, standard},
    modes::{Mode, ModeInfo, arrange::ArrangeMode},
    panels::{Canvas, Catalogue, Declare, DeclareGlobal, InspectorFilter, PanelInfo, Region},
    states::States,
    tab::Tab,
    tools::{
        BoxSelect, Move, Rotate, Ruler, Scale, Select, Tool,
        faces::{FaceHooks, SelectedFaces},
        ruler::RulerPoints,
    },
    widgets::custom::NewField,
};

/// The list of what an editor can do. Each feature adds to it in its `register`.
pub struct Registry {
    /// Its entries are the menus of the menu bar.
    menu_bar: Menu,
    pub scripted: Vec<Scripted>,
    spellings: Vec<(&'static str, Spell)>,
    pub(crate) meanings: Vec<Meaning>,
    pub modes: Vec<&'static dyn Mode>,
    /// The tools of Arrange mode.
    pub tools: Vec<&'static dyn Tool>,
    tab_states: Vec<fn(&mut States)>,
    app_states: Vec<fn(&mut States)>,
    pub(crate) tab_hooks: Vec<&'static dyn TabHook>,
    pub(crate) edit_hooks: Vec<&'static dyn EditHook>,
    pub(crate) viewport_hooks: Vec<&'static dyn ViewportHook>,
    pub app_hooks: Vec<&'static dyn AppHook>,
    pub(crate) formats: Vec<fn() -> Box<dyn Format>>,
    pub(crate) placers: Vec<Placer>,
    pub panels: Vec<PanelInfo>,
    /// They are sorted by their order.
    pub sections: Vec<(Region, u8, Declare)>,
    pub canvases: Vec<&'static dyn Canvas>,
    pub catalogues: Vec<&'static dyn Catalogue>,
    pub settings_pages: Vec<(&'static str, DeclareGlobal)>,
    pub(crate) node_checks: Vec<NodeCheck>,
    pub(crate) checks: Vec<fn() -> Box<dyn Check>>,
    pub(crate) slow_checks: Vec<fn() -> Box<dyn SlowCheck>>,
}

/// Writes a command as the argument of a script's step, if it is of the right kind.
type Spell = fn(&Command) -> Option<String>;

/// Says what a general command stands for just now, if that is something else.
type Meaning = fn(&Command, &Tab) -> Option<Command>;

impl Default for Registry {
    /// The workbench's own commands, tools and state.
    fn default() -> Self {
        let mut registry = Self {
            menu_bar: standard::menu_bar(),
            scripted: SCRIPTED.to_vec(),
            spellings: Vec::new(),
            meanings: Vec::new(),
            modes: Vec::new(),
            tools: vec![&Select, &Move, &Rotate, &Scale, &BoxSelect, &Ruler],
            tab_states: Vec::new(),
            app_states: Vec::new(),
            tab_hooks: Vec::new(),
            edit_hooks: Vec::new(),
            viewport_hooks: Vec::new(),
            app_hooks: Vec::new(),
            formats: Vec::new(),
            placers: Vec::new(),
            panels: Vec::new(),
            sections: Vec::new(),
            canvases: Vec::new(),
            catalogues: Vec::new(),
            settings_pages: Vec::new(),
            node_checks: Vec::new(),
            checks: Vec::new(),
            slow_checks: Vec::new(),
        };
        registry.mode(&ArrangeMode);
        registry.tab_state::<Ground>();
        registry.tab_state::<RulerPoints>();
        registry.app_state::<Repeating>();
        registry.app_state::<Review>();
        registry.app_state::<Assets>();
        registry.app_state::<Docking>();
        registry.view_state::<InspectorFilter>();
        registry.view_state::<NewField>();
        registry.tab_state::<SelectedFaces>();
        registry.tab_hook(&FaceHooks);
        registry
    }
}

/// Adding to the registry.
impl Registry {
    /// Adds a command to the menus, the palette, the keymap, scripts and the manual's reference.
    pub fn command<T: NamedCommand>(&mut self) {
        let CommandInfo {
            name,
            title,
            icon,
            keys,
            place,
            argument,
        } = T::INFO;
        self.insert(place, [item(name, title, icon, keys, T::default())]);
        if let Some(Argument { example, summary }) = argument {
            let make = |_: &Workbench, argument: &str| parse::<T>(argument).map(Command::from);
            self.scripted.push(Scripted {
                name,
                example,
                summary,
                make,
            });
            self.spelling(name, |command| {
                ron::to_string(command.downcast::<T>()?).ok()
            });
        }
    }

    /// Adds entries to the menus. Their commands are in the palette, keymap and scripts too.
    ///
    /// Panics if the menus have no such place, so a feature names only its own and those below it.
    pub fn insert(&mut self, place: Place, entries: impl IntoIterator<Item = Entry>) {
        let (menu, index) =
            (self.menu_bar.locate(place)).unwrap_or_else(|| panic!("the menus have no {place:?}"));
        menu.entries.splice(index..index, entries);
    }

    /// Adds commands that only a script names, since a user gives their arguments in other ways.
    pub fn scripted(&mut self, commands: &[Scripted]) {
        self.scripted.extend_from_slice(commands);
    }

    /// Says how a recording writes the commands that a scripted one makes.
    pub fn spelling(&mut self, name: &'static str, spell: Spell) {
        self.spellings.push((name, spell));
    }

    /// Lets a general command stand for another, whichever mode is on.
    pub fn meaning(&mut self, meaning: Meaning) {
        self.meanings.push(meaning);
    }

    /// Adds a mode to the Mode menu and the toolbar.
    pub fn mode(&mut self, mode: &'static dyn Mode) {
        let ModeInfo {
            name,
            menu_title,
            icon,
            ..
        } = mode.info();
        if self.find(|action| action.name == name).is_none() {
            let entry = item(name, menu_title, Some(icon), "", ToolingCommand::Mode(name));
            self.insert(Place::Before("mode.next"), [entry]);
        }
        self.modes.push(mode);
    }

    /// Adds a tool to Arrange mode's toolbar and to the Tools menu, in front of the ruler.
    pub fn tool(
        &mut self,
        name: &'static str,
        title: &'static str,
        icon: Icon,
        keys: &str,
        tool: &'static dyn Tool,
    ) {
        let entry = item(name, title, Some(icon), keys, ToolingCommand::Tool(tool));
        self.insert(Place::Before("tool.ruler"), [entry]);
        self.tools.insert(self.tools.len() - 1, tool);
    }

    /// Gives every tab a value of a type, which [`Tab::state`] finds.
    pub fn tab_state<T: Any + Send + Default>(&mut self) {
        self.tab_states.push(States::add::<T>);
    }

    /// Gives the workbench a value of a type, which [`Workbench::state`] finds.
    pub fn app_state<T: Any + Send + Default>(&mut self) {
        self.app_states.push(States::add::<T>);
    }

    pub fn tab_hook(&mut self, hook: &'static dyn TabHook) {
        self.tab_hooks.push(hook);
    }

    /// Earlier hooks wrap later ones.
    pub fn edit_hook(&mut self, hook: &'static dyn EditHook) {
        self.edit_hooks.push(hook);
    }

    pub fn viewport_hook(&mut self, hook: &'static dyn ViewportHook) {
        self.viewport_hooks.push(hook);
    }

    pub fn app_hook(&mut self, hook: &'static dyn AppHook) {
        self.app_hooks.push(hook);
    }

    /// Adds kinds of file to opening, exporting, the file dialog and the command line.
    pub fn format<T: Format + Default>(&mut self) {
        self.formats.push(|| Box::<T>::default());
    }

    pub fn placer(&mut self, placer: Placer) {
        self.placers.push(placer);
    }

    /// Adds a panel to the usual layout, under the viewport, and to View > Panels.
    pub fn panel(&mut self, info: PanelInfo) {
        let show = DockCommand::Show(info.panel);
        self.insert(
            Place::EndOf("Panels"),
            [item(
                info.command,
                info.menu_title,
                Some(info.icon),
                info.keys,
                show,
            )],
        );
        self.panels.push(info);
    }

    /// Adds a section to a part of the shell. Those of lower order come first.
    pub fn section(&mut self, region: Region, order: u8, declare: Declare) {
        let index = self
            .sections
            .partition_point(|&(_, other, _)| other <= order);
        self.sections.insert(index, (region, order, declare));
    }

    pub fn canvas(&mut self, canvas: &'static dyn Canvas) {
        self.canvases.push(canvas);
    }

    pub fn catalogue(&mut self, catalogue: &'static dyn Catalogue) {
        self.catalogues.push(catalogue);
    }

    pub fn settings_page(&mut self, title: &'static str, declare: DeclareGlobal) {
        self.settings_pages.push((title, declare));
    }

    /// Gives panels a value of a type to remember things in, which [`Workbench::view_state`] finds.
    pub fn view_state<T: Any + Send + Default>(&mut self) {
        self.app_state::<RefCell<T>>();
    }

    /// Adds a check of one node, which is run whenever that node changes.
    pub fn node_check(&mut self, check: NodeCheck) {
        self.node_checks.push(check);
    }

    pub fn check<T: Check + Default>(&mut self) {
        self.checks.push(|| Box::<T>::default());
    }

    pub fn slow_check<T: SlowCheck + Default>(&mut self) {
        self.slow_checks.push(|| Box::<T>::default());
    }
}

/// Reading the registry.
impl Registry {
    /// The menus of the menu bar.
    pub fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.menu_bar.submenus()
    }

    /// Every action, with the title of the menu that it is under.
    pub fn actions(&self) -> impl Iterator<Item = (&'static str, &Action)> {
        self.menus().flat_map(|menu| {
            menu.actions()
                .into_iter()
                .map(|action| (menu.title, action))
        })
    }

    pub fn find(&self, wanted: impl Fn(&Action) -> bool) -> Option<&Action> {
        self.menu_bar.find(&wanted)
    }

    /// Panics if there is no such action, so a panel names only its own and those below it.
    pub fn named(&self, name: &str) -> &Action {
        (self.find(|action| action.name == name))
            .unwrap_or_else(|| panic!("`{name}` is not registered"))
    }

    /// Panics if no action has this command.
    pub fn action_for(&self, command: impl Into<Command>) -> &Action {
        let command = command.into();
        (self.find(|action| action.command == command))
            .unwrap_or_else(|| panic!("{command:?} is not registered"))
    }

    /// Panics if there is no such menu.
    pub fn submenu(&self, title: &str) -> &Menu {
        (self.menu_bar.submenu(title))
            .unwrap_or_else(|| panic!("the menu “{title}” is not registered"))
    }

    /// Makes the command that a script names. `argument` is RON, or empty if there is none.
    pub fn command_named(
        &self,
        bench: &Workbench,
        name: &str,
        argument: &str,
    ) -> Result<Command, String> {
        let scripted = self.scripted.iter().find(|known| known.name == name);
        match (self.find(|action| action.name == name), scripted) {
            (Some(action), _) if argument.is_empty() => Ok(action.command.clone()),
            (_, Some(Scripted { make, example, .. })) => make(bench, argument)
                .map_err(|cause| format!("{cause} (its argument looks like {example})")),
            (Some(_), None) => Err("it takes no argument".to_owned()),
            (None, None) => Err("there is no such command".to_owned()),
        }
    }

    /// The name and the argument with which a script would make a command.
    pub fn spell(&self, command: &Command) -> Option<(&'static str, String)> {
        (self.spellings.iter()).find_map(|(name, spell)| Some((*name, spell(command)?)))
    }

    /// Of the modes that share a name, the last that suits a tab, or else the first.
    pub fn mode_named(&self, name: &str, tab: &Tab) -> Option<&'static dyn Mode> {
        let mut named = self.modes.iter().filter(|mode| mode.info().name == name);
        (named.clone().rfind(|mode| mode.suits(tab)))
            .or(named.next())
            .copied()
    }

    pub(crate) fn new_tab_states(&self) -> States {
        new_states(&self.tab_states)
    }

    pub(crate) fn new_app_states(&self) -> States {
        new_states(&self.app_states)
    }
}

fn new_states(adders: &[fn(&mut States)]) -> States {
    let mut states = States::default();
    adders.iter().for_each(|add| add(&mut states));
    states
}
