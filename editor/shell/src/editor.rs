//! Routes each event to the widgets, the viewport or the keymap, and runs the commands that result.

pub mod appearance;
pub mod canvases;
pub mod effects;
pub mod queries;
pub mod replaying;
pub mod routing;

use std::{
    collections::VecDeque,
    mem,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use glam::UVec2;
use maquette_draw::{Damage, Frame, Primitive};
use maquette_scene::{ChangeSet, Document, Ids};
use maquette_ui::{CanvasColors, Density, Effects, Event, Modifiers, Severity, Theme, Tree};
use maquette_workbench::{
    Workbench,
    assets::Assets,
    command::AnyCommand,
    consent::Consent,
    docking::Docking,
    error::CommandResult,
    files::{
        autosave::{offer_recovery, rescue},
        opening::Open,
        path_list::PathList,
        screenshot::{ScreenshotRenderer, Screenshots},
        state::Files,
        watching::FileWatch,
    },
    formats::Formats,
    kiosk::Kiosk,
    panes::PANE_VIEWS,
    settings::Settings,
    tab::Tab,
    viewport::style::ViewportStyle,
    workbench::Request,
};

use self::canvases::{Picture, scene_views};
use crate::{
    macros::{commands::PlayScript, recording::run_and_record},
    modals,
    modals::settings::SettingsDialog,
    panels,
    panels::Panels,
    tours::pointing,
};

/// The whole editor, with no window: give it [events](Self::handle), and ask it for [frames](Self::frame).
pub struct Editor {
    tree: Tree,
    bench: Workbench,
    panels: Panels,
    light_canvas: CanvasColors,
    /// What commands have asked of the platform since the last event was answered.
    effects: Effects,
    title: String,
    /// Whether the window can be seen. While it is minimised or covered, previews are not animated.
    is_on_screen: bool,
    overlay: Vec<Primitive>,
    /// The damage of the frame that is being drawn.
    damage: Damage,
    drawn: Vec<Picture>,
    /// The window's size and scale, as the platform last gave them.
    window: (UVec2, f32),
    /// How far scripts have put the editor's clock ahead of the platform's.
    lead: Duration,
    /// The modifiers that a keyboard is holding down.
    held: Modifiers,
    /// Events that have yet to be handled, such as the key presses that on-screen buttons send.
    pending: VecDeque<Event>,
}

/// Everything that an editor takes from outside.
pub struct Config {
    /// The first theme. One other than the default stands in for that of the settings until the
    /// user chooses another.
    pub theme: Theme,
    /// The settings. If they came from a file, changes are written back to it, and the layouts are kept beside it.
    pub settings: Settings,
    /// The rules of a kiosk, in which the editor keeps to its folder and cannot be left without the
    /// operator's key.
    pub kiosk: Option<Kiosk>,
    /// The seed for the ids of new nodes, and for whatever else is random.
    pub seed: u64,
    /// The folder for recovery files and the list of recent files. Without it, neither is kept, and
    /// no folder is watched.
    pub data_folder: Option<PathBuf>,
    /// The folder for the files of live sessions, if there is no data folder.
    pub cache_folder: Option<PathBuf>,
    /// The linked files that exports may include without asking.
    pub consent: Consent,
    /// Where the file dialog starts.
    pub folder: PathBuf,
    /// The function that a worker calls when it has a result. It should lead to an
    /// [`Event::Woken`].
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// The function that draws screenshots. Without one, there are none.
    pub screenshot_renderer: Option<ScreenshotRenderer>,
}

impl Editor {
    /// Makes an editor that can do what the registry of `formats` holds. The first event should be
    /// [`Event::Resized`].
    pub fn new(formats: Formats, config: Config) -> Self {
        let (data_folder, style) = (
            config.data_folder.as_deref(),
            ViewportStyle::new(&config.theme, &config.theme.canvas.colors, 1.0),
        );
        let mut bench = Workbench::new(
            formats,
            Ids::seeded(config.seed),
            style,
            config.wake.clone(),
        );
        *bench.state_mut() = Files::new(&bench.formats, data_folder, config.folder, config.consent);
        bench.state_mut::<Files>().cache_folder =
            config.data_folder.clone().or(config.cache_folder);
        *bench.state_mut() = FileWatch::new(data_folder.map(|_| config.wake));
        *bench.state_mut() = Screenshots(config.screenshot_renderer);
        bench.state_mut::<Assets>().favourites =
            PathList::load(data_folder, "favourites.txt", usize::MAX);
        (bench.settings, bench.kiosk) = (config.settings, config.kiosk);
        *bench.state_mut() = Docking::usual(bench.registry);
        let mut notices = [bench.settings.notice.take(), None];
        // A kiosk starts each visitor with the usual layout.
        if let Some(file) = bench
            .settings
            .file
            .as_ref()
            .filter(|_| bench.kiosk.is_none())
        {
            (*bench.state_mut::<Docking>(), notices[1]) =
                Docking::load(bench.registry, &file.with_file_name("layouts.ron"));
        }
        notices
            .into_iter()
            .flatten()
            .for_each(|notice| bench.toast(Severity::Warning, notice));
        if config.theme == Theme::default() {
            bench.requests.push(Request::Restyle);
        }
        for hook in bench.app_hooks() {
            hook.started(&mut bench);
        }
        offer_recovery(&mut bench);
        Self {
            tree: Tree::new(config.theme),
            bench,
            panels: Panels::default(),
            light_canvas: Theme::built_in("light", Density::Compact)
                .unwrap_or_default()
                .canvas
                .colors,
            effects: Effects::default(),
            title: String::new(),
            is_on_screen: true,
            overlay: Vec::new(),
            damage: Damage::default(),
            drawn: Vec::new(),
            window: (UVec2::ZERO, 1.0),
            lead: Duration::ZERO,
            held: Modifiers::default(),
            pending: VecDeque::new(),
        }
    }

    /// Starts opening a file, or `sample:NAME`, on a worker.
    pub fn open(&mut self, path: &Path) {
        self.bench.run(Open(Some(path.to_owned())));
    }

    /// Starts playing a script, once the files that are being opened have been read.
    pub fn play(&mut self, script: &Path) {
        self.bench.run(PlayScript(Some(script.to_owned())));
    }

    /// Shows a document in a new, untitled tab.
    pub fn open_document(&mut self, document: Document) {
        self.bench.open_untitled(document);
        self.build();
    }

    /// The change sets that the active document has published since the last call, oldest first.
    /// It starts publishing them at the first call.
    pub fn take_change_sets(&mut self) -> Vec<ChangeSet> {
        self.bench
            .tab_mut()
            .map(Tab::take_change_sets)
            .unwrap_or_default()
    }

    /// Notes how long a frame took, for the overlay that shows it.
    pub fn note_frame(&mut self, taken: Duration) {
        const MOST_KEPT: usize = 120;
        let times = &mut self.bench.screen.frame_times;
        times.push_back(taken);
        times.drain(..times.len().saturating_sub(MOST_KEPT));
    }

    /// Returns the window's next frame. This consumes the damage, so every frame must be drawn.
    pub fn frame(&mut self) -> Frame<'_> {
        self.paint_canvases();
        self.tree.paint();
        self.damage.clone_from(self.tree.damage());
        self.tree.clear_damage();
        self.drawn = self.pictures();
        let views = match self.bench.view() {
            Some(_) => scene_views(&self.bench, &self.tree),
            None => self.panels.thumbnails(&self.tree, &self.bench),
        };
        Frame {
            size: self.tree.size(),
            list: self.tree.display_list(),
            damage: &self.damage,
            views,
            fonts: self.tree.fonts(),
        }
    }

    /// Runs a command by its name in the registry. `argument` is RON, or empty if it takes none.
    pub fn run(&mut self, name: &str, argument: &str) -> CommandResult {
        self.perform(self.bench.registry.command_named(name, argument)?)
    }

    /// Runs a command as if the user had asked for it.
    pub fn perform(&mut self, command: impl Into<AnyCommand>) -> CommandResult {
        let result = self.bench.run_for_user(command.into());
        self.build();
        result
    }

    /// Blocks until every worker has finished, and takes their results.
    pub fn finish_work(&mut self) {
        while !self.bench.is_busy()
            && let Some(outcome) = self.bench.jobs.wait()
        {
            outcome(&mut self.bench);
            self.build();
        }
    }

    /// Declares the widgets and runs their commands, repeating until neither changes the other.
    fn build(&mut self) {
        /// The most rounds in one build. Each delivers one response, and an event causes only a
        /// few.
        const MOST_ROUNDS: usize = 16;
        for _ in 0..MOST_ROUNDS {
            self.serve_requests();
            self.choose_style();
            for hook in self.bench.app_hooks() {
                hook.before_panels(&mut self.bench);
            }
            // A hook may have changed the document.
            self.bench
                .tab_mut()
                .into_iter()
                .for_each(Tab::refresh_outline);
            let mut commands = Vec::new();
            let mut open_dialogs = mem::take(&mut self.bench.modals);
            self.tree.build(self.bench.now, |ui| {
                panels::window_ui(ui, &self.bench, &mut self.panels, &mut commands);
                modals::modals_ui(ui, &self.bench, &mut open_dialogs, &mut commands);
            });
            self.bench.modals = open_dialogs;
            let has_moved =
                self.fit_panes() | pointing::follow_layout(&mut self.bench, &mut self.tree);
            let is_settled = !has_moved && commands.is_empty() && !self.tree.wants_build();
            self.run_commands(commands);
            if is_settled {
                break;
            }
        }
    }

    /// Runs commands that come straight from the user.
    fn run_commands(&mut self, commands: Vec<AnyCommand>) {
        commands
            .into_iter()
            .for_each(|command| run_and_record(&mut self.bench, command));
    }

    fn serve_requests(&mut self) {
        for request in mem::take(&mut self.bench.requests) {
            match request {
                Request::Toast(severity, message) => self.tree.toast(severity, message),
                Request::Copy(text) => self.effects.copy = Some(text),
                Request::Paste => self.effects.request_paste = true,
                Request::Menu(key) => self.tree.open_context_menu(key, self.bench.screen.menu_at),
                Request::FocusViewport
                    if self.tree.has_dialog() && !self.bench.modals.is_empty() => {}
                Request::FocusViewport => self
                    .tree
                    .focus_canvas(PANE_VIEWS[self.bench.tab().map_or(0, |tab| tab.panes.active())]),
                Request::FocusNextPanel => self.tree.focus_next_region(),
                Request::Settings(page) => self
                    .bench
                    .show_modal(SettingsDialog::at(self.bench.registry, &page)),
                Request::Quit => self.effects.quit = true,
                Request::Press(key) => self.pending.extend([
                    Event::ModifiersChanged(Modifiers::default()),
                    Event::KeyPressed {
                        key,
                        physical: key,
                        text: None,
                        repeat: false,
                    },
                    Event::KeyReleased { physical: key },
                    self.modifiers_changed(),
                ]),
                Request::Latch => self.pending.push_back(self.modifiers_changed()),
                Request::FallBackOn(fonts) => self.tree.fall_back_on(fonts),
                Request::Restyle => self.restyle(),
                Request::Rescale => self.pending.push_back(self.resized()),
            }
        }
    }
}

impl Drop for Editor {
    /// Rescues unsaved work after a panic, which unwinds through here from anywhere on the editor's
    /// thread.
    fn drop(&mut self) {
        if std::thread::panicking() {
            rescue(&mut self.bench);
        }
    }
}

impl Default for Config {
    /// The configuration for tests and scripts: the editor is deterministic and touches no files of
    /// its own.
    fn default() -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self {
            theme: Theme::default(),
            settings: Settings::default(),
            kiosk: None,
            seed: 0,
            data_folder: None,
            cache_folder: None,
            consent: Consent::default(),
            folder,
            wake: Arc::new(|| {}),
            screenshot_renderer: None,
        }
    }
}
