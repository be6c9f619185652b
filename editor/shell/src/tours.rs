//! Taking a guided tour: which step it is at, and when that step is done.

pub mod card;
pub mod pointing;

use std::{collections::VecDeque, time::Duration};

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Rect;
use maquette_scene::{Selection, Version};
use maquette_ui::Event;
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason, require},
    files::opening::Open,
    hooks::AppHook,
    menus::{Action, Offer},
    tab_file::TabId,
    tour::{Task, Tour},
};

/// The tour that is being taken, if one is.
#[derive(Default)]
pub struct Touring(pub Option<Progress>);

pub struct Progress {
    pub tour: &'static Tour,
    pub step: usize,
    /// The tab that it is taken in, once that has opened.
    tab: Option<TabId>,
    /// The document and the selection as they were when the step began.
    before: Option<(Version, Selection)>,
    /// What to press, and for a drag where to let go.
    pub marks: Vec<Rect>,
    /// How many more presses Show Me may make to finish the step.
    presses_left: u8,
    /// What Show Me has yet to do.
    pub demonstration: VecDeque<Beat>,
}

/// A moment of Show Me: where its pointer is drawn, and the input that it gives.
pub struct Beat {
    due: Duration,
    at: Vec2,
    event: Event,
}

impl Progress {
    pub fn task(&self) -> &'static Task {
        &self.tour.steps[self.step].1
    }

    /// The action that the step waits for, if it waits for one.
    fn action(&self, bench: &Workbench) -> Option<&'static Action> {
        match self.task() {
            Task::Command(name) | Task::Button(name, _) => bench.registry.find_named(name),
            _ => None,
        }
    }
}

/// The tour's progress, while its tab is the one that is shown.
pub fn current(bench: &Workbench) -> Option<&Progress> {
    bench
        .state::<Touring>()
        .0
        .as_ref()
        .filter(|progress| progress.tab.is_some() && progress.tab == bench.active)
}

/// When Show Me next has input to give.
pub fn due(bench: &Workbench) -> Option<Duration> {
    Some(
        bench
            .state::<Touring>()
            .0
            .as_ref()?
            .demonstration
            .front()?
            .due,
    )
}

/// An item for each tour.
pub fn offers(bench: &Workbench) -> Vec<Offer> {
    let tours = bench.registry.all::<Tour>().iter().enumerate();
    let offer = |(index, tour): (usize, &Tour)| Offer {
        title: format!("Tour: {}", tour.title),
        icon: Icon::GraduationCap,
        command: Guide::Start(index).into(),
    };
    tours.map(offer).collect()
}

/// What the user can ask of a tour.
#[derive(Clone, Debug, PartialEq)]
pub enum Guide {
    /// Starts the registered tour at this index, in a new tab.
    Start(usize),
    /// Does the step in front of the user.
    ShowMe,
    Next,
    End,
}

impl Command for Guide {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.profile().is_none(), "This kiosk has no tours")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        match *self {
            Self::Start(index) => {
                let tour = &bench.registry.all::<Tour>()[index];
                bench.state_mut::<Touring>().0 = Some(Progress {
                    tour,
                    step: 0,
                    tab: None,
                    before: None,
                    marks: Vec::new(),
                    presses_left: 0,
                    demonstration: VecDeque::new(),
                });
                let open = || Open(Some(tour.start.clone().into())).into();
                bench.try_run(
                    bench
                        .registry
                        .find_named(&tour.start)
                        .map_or_else(open, |action| action.command.clone()),
                )?;
            }
            // The longest way to a command is through a folded menu bar and two submenus.
            Self::ShowMe => bench
                .state_mut::<Touring>()
                .0
                .iter_mut()
                .for_each(|progress| progress.presses_left = 5),
            Self::Next => advance(bench),
            Self::End => bench.state_mut::<Touring>().0 = None,
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Goes on to the next step, or ends the tour after its last.
pub fn advance(bench: &mut Workbench) {
    let Touring(touring) = bench.state_mut();
    touring.take_if(|progress| {
        (progress.step, progress.before, progress.presses_left) = (progress.step + 1, None, 0);
        progress.step == progress.tour.steps.len()
    });
}

/// Watches for the user to do what the step asks.
pub struct TourHook;

impl AppHook for TourHook {
    fn tab_added(&self, bench: &mut Workbench) {
        let active = bench.active;
        if let Some(progress) = &mut bench.state_mut::<Touring>().0 {
            progress.tab = progress.tab.or(active);
        }
    }

    fn command_run(&self, bench: &mut Workbench, command: &AnyCommand) {
        let is_awaited = |progress: &Progress| match progress.task() {
            Task::ControlFor(_, name, argument) => {
                bench.registry.spell(command) == Some((name, argument.clone()))
            }
            _ => progress
                .action(bench)
                .is_some_and(|action| action.command == *command),
        };
        if current(bench).is_some_and(is_awaited) {
            advance(bench);
        }
    }

    fn before_panels(&self, bench: &mut Workbench) {
        let (Some(progress), Some(tab)) = (current(bench), bench.tab()) else {
            return;
        };
        if bench.is_busy() {
            return;
        }
        let now = (tab.history().version(), tab.selection().clone());
        let is_done = match (progress.task(), &progress.before) {
            (Task::Click(_), Some(before)) => *before != now,
            (Task::Drag(..), Some(before)) => before.0 != now.0,
            // A mode or a tool may be on already, or be chosen in some other way.
            (Task::Command(_), _) => progress
                .action(bench)
                .is_some_and(|action| action.command.is_on(bench) == Some(true)),
            _ => false,
        };
        if is_done {
            advance(bench);
        }
        if let Some(progress) = &mut bench.state_mut::<Touring>().0 {
            progress.before.get_or_insert(now);
        }
    }
}
