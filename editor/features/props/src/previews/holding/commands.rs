//! Showing the holding preview, and choosing what its figure does.

use std::time::Duration;

use glam::Vec2;
use maquette_geom::Camera;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, NO_DOCUMENT, Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::{Playback, forced_hand, held};
use crate::previews::{
    gait::{Hand, Motion},
    holding::{Holding, previewed},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePreview;

impl NamedCommand for TogglePreview {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "preview.toggle_shown",
            "Show Stickman Preview",
            Self,
        )]
    }
}

impl Command for TogglePreview {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        suitable_tab(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Holding>().is_wanted)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let holding = bench.state_mut::<Holding>();
        if holding.is_wanted {
            holding.is_wanted = false;
        } else {
            holding.show();
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChooseHand(pub Hand);

impl NamedCommand for ChooseHand {
    fn actions() -> Vec<Action> {
        let action = |name, hand: Hand| Action::new(name, hand.title(), Self(hand));
        vec![
            action("preview.left_hand", Hand::Left),
            action("preview.right_hand", Hand::Right),
        ]
    }
}

impl Command for ChooseHand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            forced_hand(previewed_tab(bench)?).is_none(),
            "This grip is for one hand only",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Holding>().chosen_hand == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Holding>().chosen_hand = self.0;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChooseMotion(pub Motion);

impl NamedCommand for ChooseMotion {
    fn actions() -> Vec<Action> {
        let action = |name, motion: Motion| Action::new(name, motion.title(), Self(motion));
        vec![
            action("preview.front_pose", Motion::FrontPose),
            action("preview.walk_left", Motion::WalkLeft),
            action("preview.walk_right", Motion::WalkRight),
        ]
    }
}

impl Command for ChooseMotion {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        previewed_tab(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Holding>().motion == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let playback = match self.0 {
            Motion::FrontPose => Playback::Paused { at: Duration::ZERO },
            _ => Playback::Playing { since: bench.now },
        };
        let holding = bench.state_mut::<Holding>();
        (holding.motion, holding.playback) = (self.0, playback);
        (holding.reach, holding.fitted_to) = (None, None);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePaused;

impl NamedCommand for TogglePaused {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "preview.toggle_paused",
            "Pause or Resume Walk",
            Self,
        )]
    }
}

impl Command for TogglePaused {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        previewed_tab(bench)?;
        require(
            bench.state::<Holding>().motion != Motion::FrontPose,
            "Choose Walk Left or Walk Right to preview walking",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (now, holding) = (bench.now, bench.state_mut::<Holding>());
        let at = holding.time(now);
        if holding.is_playing() {
            holding.playback = Playback::Paused { at };
        } else {
            let since = now.saturating_sub(at);
            (holding.playback, holding.reach) = (Playback::Playing { since }, None);
        }
        Ok(())
    }
}

/// Pauses the figure, and puts its hand's target here. `None` gives the hand back to the pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReachFor(pub Option<Vec2>);

impl NamedCommand for ReachFor {
    fn actions() -> Vec<Action> {
        vec![Action::new("preview.reset_arm", "Reset Arm", Self(None))]
    }
}

impl Command for ReachFor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(held(previewed_tab(bench)?).is_some(), "Select a grip")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let now = bench.now;
        let (holding, tab, _) = bench.state_with_tab::<Holding>().ok_or(NO_DOCUMENT)?;
        holding.playback = Playback::Paused {
            at: holding.time(now),
        };
        holding.reach = self.0.map(|at| (holding.hand(tab), at));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MovePreviewCamera(pub Camera);

impl Command for MovePreviewCamera {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        previewed_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Holding>().camera = self.0;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResetPreviewView;

impl NamedCommand for ResetPreviewView {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "preview.reset_view",
            "Reset Preview View",
            Self,
        )]
    }
}

impl Command for ResetPreviewView {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        previewed_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Holding>().fitted_to = None;
        Ok(())
    }
}

fn suitable_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    (bench.tab().filter(|tab| Holding::suits(tab))).ok_or("The preview is in a prop's Attach mode")
}

fn previewed_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    suitable_tab(bench)?;
    previewed(bench).ok_or("The preview is hidden")
}
