//! Routes each event to the widgets, the viewport or the keymap, and runs the commands that result.

mod appearance;
mod canvases;
mod replaying;
mod routing;

use std::{
    collections::VecDeque,
    mem,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use glam::{UVec2, Vec2};
use maquette_draw::{Damage, Frame, Primitive};
use maquette_geom::Viewpoint;
use maquette_puzzle::World;
use maquette_scene::{Document, Graph, Ids, Selection};
use maquette_ui::{
    CanvasColors, Density, Effects, Event, Modifiers, Severity, Theme, Tree, TreeUpdate, WidgetInfo,
};

use self::canvases::{Picture, scene_views};
use crate::{
    assets::Library,
    commands::{Command, registry, scripted::SCRIPTED},
    dialogs::{self, Dialog},
    docking::Docking,
    files::{FileCommand, Files, Photographer, Purpose},
    jobs::Jobs,
    kiosk::Kiosk,
    panels::{self, Panels},
    panes::PANE_VIEWS,
    previews::{ClipPlayer, Play, Preview, Walk},
    settings::Settings,
    tab::Tab,
    viewport::Look,
    workbench::{Request, Workbench},
};

/// How often to wake while flying, while a preview plays, and while a progress bar shows.
const WALK_TICK: Duration = Duration::from_millis(16);
const FLIGHT_TICK: Duration = Duration::from_millis(4);
const PROGRESS_TICK: Duration = Duration::from_millis(100);

pub struct Editor {
    tree: Tree,
    bench: Workbench,
    panels: Panels,
    light_canvas: CanvasColors,
    /// What commands have asked of the platform since the last event was answered.
    effects: Effects,
    title: String,
    /// False while the window is minimised or covered, when a walk has nobody to show itself to.
    is_on_screen: bool,
    overlay: Vec<Primitive>,
    /// That of the frame being drawn.
    damage: Damage,
    drawn: Vec<Picture>,
    /// Its size and scale, as the platform last gave them.
    window: (UVec2, f32),
    /// How far scripts have put the editor's clock ahead of the platform's.
    lead: Duration,
    /// Those that a keyboard is holding down.
    held: Modifiers,
    /// Events that have yet to be acted on, such as those that on-screen buttons stand for.
    pending: VecDeque<Event>,
}

/// Everything that an editor takes from outside.
pub struct Config {
    /// Unless it is the default, it stands in for that of the settings until the user chooses another.
    pub theme: Theme,
    pub settings: Settings,
    pub kiosk: Option<Kiosk>,
    pub seed: u64,
    /// Holds recovery files and the list of recent files. Without it, neither is kept, and no folder
    /// is watched.
    pub data_folder: Option<PathBuf>,
    /// Where the file dialog starts.
    pub folder: PathBuf,
    /// Called on a worker's thread. It should lead to an [`Event::Woken`].
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// Without one, there are no screenshots.
    pub photographer: Option<Photographer>,
}

impl Editor {
    /// The first event should be [`Event::Resized`].
    pub fn new(config: Config) -> Self {
        let files = Files::new(
            config.data_folder.as_deref(),
            config.folder,
            config.wake.clone(),
            config.photographer,
        );
        let look = Look::new(&config.theme, &config.theme.canvas.colors, 1.0);
        let mut bench = Workbench::new(
            Ids::seeded(config.seed),
            look,
            Jobs::new(config.wake),
            files,
            Library::new(config.data_folder.as_deref()),
        );
        (bench.settings, bench.kiosk) = (config.settings, config.kiosk);
        let mut notices = [bench.settings.notice.take(), None];
        // A kiosk starts each visitor with the usual layout.
        if let Some(file) = bench
            .settings
            .file
            .as_ref()
            .filter(|_| bench.kiosk.is_none())
        {
            (bench.docking, notices[1]) = Docking::load(&file.with_file_name("layouts.ron"));
        }
        notices
            .into_iter()
            .flatten()
            .for_each(|notice| bench.toast(Severity::Warning, notice));
        if config.theme == Theme::default() {
            bench.requests.push(Request::Restyle);
        }
        bench.offer_recovery();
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
        self.bench
            .run(FileCommand::Chosen(Purpose::Open, path.to_owned()).into());
    }

    /// Starts playing a script, once the files that are being opened are.
    pub fn play(&mut self, script: &Path) {
        self.bench
            .run(FileCommand::Chosen(Purpose::Script, script.to_owned()).into());
    }

    /// Shows a document in a new, untitled tab.
    pub fn open_document(&mut self, document: Document) {
        self.bench.open_untitled(document);
        self.build();
    }

    /// Notes how long a frame took, for the overlay that shows it.
    pub fn note_frame(&mut self, taken: Duration) {
        const MOST_KEPT: usize = 120;
        let times = &mut self.bench.frame_times;
        times.push_back(taken);
        times.drain(..times.len().saturating_sub(MOST_KEPT));
    }

    /// The picture of the window. It hands over the damage, so every frame must be drawn.
    pub fn frame(&mut self) -> Frame<'_> {
        self.paint_canvases();
        self.tree.paint();
        self.damage.clone_from(self.tree.damage());
        self.tree.clear_damage();
        self.drawn = self.pictures();
        let views = match self.bench.view() {
            Some(_) => scene_views(&self.bench, &self.tree),
            None => self.panels.thumbnails(&self.tree, &self.bench.look),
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
    pub fn run(&mut self, name: &str, argument: &str) -> Result<(), String> {
        let command = match (
            registry::find(|action| action.name == name),
            SCRIPTED.iter().find(|known| known.name == name),
        ) {
            (Some(action), _) if argument.is_empty() => action.command.clone(),
            (Some(_), _) => return Err("it takes no argument".to_owned()),
            (_, Some(scripted)) => (scripted.make)(&self.bench, argument).map_err(|cause| {
                format!("{cause} (its argument looks like {})", scripted.example)
            })?,
            (None, None) => return Err("there is no such command".to_owned()),
        };
        let result = self.bench.run_and_note(command);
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

    /// The document in the active tab.
    pub fn document(&self) -> Option<&Document> {
        self.bench.tab().map(Tab::document)
    }

    /// The graph that the viewport shows: the document's, or that of a preview.
    pub fn graph(&self) -> Option<&Graph> {
        self.bench
            .tab()
            .map(|tab| tab.preview.as_ref().map_or(tab.graph(), Preview::graph))
    }

    pub fn selection(&self) -> Option<&Selection> {
        self.bench.tab().map(Tab::selection)
    }

    pub fn is_dirty(&self) -> bool {
        self.bench.tab().is_some_and(Tab::is_dirty)
    }

    pub fn viewpoint(&self) -> Option<Viewpoint> {
        self.bench.view().map(|view| view.viewpoint)
    }

    /// The puzzle being played.
    pub fn world(&self) -> Option<&World> {
        Some(self.bench.tab()?.play()?.world())
    }

    /// The visible widgets, topmost layer first.
    pub fn widgets(&self) -> Vec<WidgetInfo> {
        self.tree.widgets()
    }

    /// What a screen reader should know of a side window, or with `None` of the main one.
    pub fn describe(&self, window: Option<u8>) -> TreeUpdate {
        self.tree.describe(window, &self.title)
    }

    /// What does not fit in the window as it is now.
    pub fn layout_faults(&self) -> Vec<String> {
        self.tree.layout_faults()
    }

    /// The middle of the topmost widget with this label, or a point on the handle with this name.
    pub fn locate(&self, label: &str) -> Option<Vec2> {
        let handle = || {
            let view = self.bench.view()?;
            view.handles()
                .into_iter()
                .find(|handle| handle.grip.name(&view) == label)
                .map(|handle| handle.hold_point())
        };
        let target = || {
            self.bench.holding.target_on_screen(
                self.bench.previewed().filter(|_| label == "Hand target")?,
                self.bench.now,
            )
        };
        self.tree
            .find(label)
            .map(|widget| widget.rect.centre())
            .or_else(handle)
            .or_else(target)
            .or_else(|| {
                self.bench.with_palette().and(
                    self.bench
                        .palette
                        .locate(label.strip_prefix("Palette tile ")?.parse().ok()?),
                )
            })
    }

    /// The text of the failure that a dialog is showing.
    pub fn failure(&self) -> Option<String> {
        self.bench.dialogs.iter().find_map(|dialog| match dialog {
            Dialog::Message {
                is_error: true,
                lines,
                ..
            } => Some(lines.join("\n")),
            _ => None,
        })
    }

    /// Declares the widgets and runs their commands, until both have caught up with each other.
    fn build(&mut self) {
        /// Each round delivers one response, and an event causes only a few.
        const MOST_ROUNDS: usize = 16;
        for _ in 0..MOST_ROUNDS {
            self.serve_requests();
            self.choose_look();
            let look = self.bench.look;
            if let Some(tab) = self.bench.tab_mut() {
                tab.refresh_outline();
                tab.refresh_walkmeshes(&look);
            }
            let mut commands = Vec::new();
            let mut open_dialogs = mem::take(&mut self.bench.dialogs);
            self.tree.build(self.bench.now, |ui| {
                panels::window_ui(ui, &self.bench, &mut self.panels, &mut commands);
                dialogs::dialogs_ui(ui, &self.bench, &mut open_dialogs, &mut commands);
            });
            self.bench.dialogs = open_dialogs;
            let is_settled = !self.fit_panes() && commands.is_empty() && !self.tree.wants_build();
            self.obey(commands);
            if is_settled {
                break;
            }
        }
    }

    /// Runs commands that come straight from the user.
    fn obey(&mut self, commands: Vec<Command>) {
        commands
            .into_iter()
            .for_each(|command| self.bench.run_and_record(command));
    }

    fn serve_requests(&mut self) {
        for request in mem::take(&mut self.bench.requests) {
            match request {
                Request::Toast(severity, message) => self.tree.toast(severity, message),
                Request::Copy(text) => self.effects.copy = Some(text),
                Request::Paste => self.effects.request_paste = true,
                Request::Menu(key) => self.tree.open_context_menu(key, self.bench.menu_at),
                Request::FocusViewport
                    if self.tree.has_dialog() && !self.bench.dialogs.is_empty() => {}
                Request::FocusViewport => self
                    .tree
                    .focus_canvas(PANE_VIEWS[self.bench.tab().map_or(0, |tab| tab.panes.active())]),
                Request::FocusNextPanel => self.tree.focus_next_region(),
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

    fn answer(&mut self) -> Effects {
        let (autosave_at, look_at) = (self.bench.autosave(), self.bench.watch_files());
        let (review_at, docking_at) = (self.bench.review(), self.bench.keep_settled_docking());
        self.paint_canvases();
        self.fetch_missing_fonts();
        let (asked, widgets, bench) = (
            mem::take(&mut self.effects),
            self.tree.take_effects(),
            &self.bench,
        );
        let in_viewport = self
            .tree
            .hovered_canvas()
            .is_some_and(|id| PANE_VIEWS.contains(&id));
        let cursor = bench
            .view()
            .filter(|_| in_viewport)
            .and_then(|view| bench.viewport.cursor(&view));
        let plays_clip = bench
            .tab()
            .and_then(Tab::clip_player)
            .is_some_and(ClipPlayer::is_playing);
        let walks = bench.tab().and_then(Tab::walk).is_some_and(Walk::is_moving);
        let is_animated =
            plays_clip || walks || bench.previewed().is_some() && bench.holding.is_playing();
        let wake_times = [
            widgets.wake_at,
            bench.tab().and_then(Tab::play).and_then(Play::due),
            autosave_at,
            look_at,
            review_at,
            docking_at,
            bench.tidying_due(),
            bench
                .scripts
                .replay
                .as_ref()
                .map(|replay| replay.due)
                .filter(|_| bench.jobs.foremost().is_none()),
            (bench.now < bench.moving_until).then_some(bench.moving_until),
            bench
                .viewport
                .is_flying()
                .then_some(bench.now + FLIGHT_TICK),
            (is_animated && self.is_on_screen).then_some(bench.now + WALK_TICK),
            bench.jobs.foremost().map(|_| bench.now + PROGRESS_TICK),
        ];
        let title = window_title(bench.tab());
        Effects {
            redraw: widgets.redraw || self.drawn != self.pictures(),
            cursor: cursor.unwrap_or(widgets.cursor),
            caret: widgets.caret,
            copy: asked.copy.or(widgets.copy),
            request_paste: asked.request_paste || widgets.request_paste,
            wake_at: wake_times
                .into_iter()
                .flatten()
                .min()
                .map(|at| at.saturating_sub(self.lead)),
            windows: widgets.windows,
            is_carrying: widgets.is_carrying,
            focused_window: widgets.focused_window,
            title: (mem::replace(&mut self.title, title.clone()) != title).then_some(title),
            quit: asked.quit,
        }
    }
}

impl Drop for Editor {
    /// A panic anywhere on the editor's thread unwinds through here.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.bench.rescue();
        }
    }
}

impl Default for Config {
    /// An editor that touches no files of its own and repeats exactly, as tests and scripts want.
    fn default() -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self {
            theme: Theme::default(),
            settings: Settings::default(),
            kiosk: None,
            seed: 0,
            data_folder: None,
            folder,
            wake: Arc::new(|| {}),
            photographer: None,
        }
    }
}

fn window_title(tab: Option<&Tab>) -> String {
    let mark = |tab: &Tab| if tab.is_dirty() { " *" } else { "" };
    tab.map_or_else(
        || "Maquette".to_owned(),
        |tab| format!("{}{} - Maquette", tab.title(), mark(tab)),
    )
}
