//! Choosing, playing and stopping clips, and applying named poses.

use maquette_draw::Icon;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandError, CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use crate::{
    edits::poses::TakePose,
    preview::{ClipPlayer, animations_of, chosen_clip, clip_player, playlist_of, poses_of},
    state::RigState,
};

/// Plays the chosen clip, or pauses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleClip;

impl NamedCommand for ToggleClip {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.toggle_playing", "Play or Pause Clip", Self)
                .icon(Icon::Play)
                .keys("F5"),
        ]
    }
}

impl Command for ToggleClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_clips(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        show_clip(bench, |player| (player.seconds, !player.is_playing()))
    }

    fn key_rank(&self) -> i8 {
        -1
    }
}

/// Stops showing a clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StopClip;

impl NamedCommand for StopClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.stop", "Stop Clip", Self).icon(Icon::Square)]
    }
}

impl Command for StopClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            clip_player(bench.require_tab()?).is_some(),
            "No clip is being shown",
        )?;
        has_clips(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.interrupt();
        bench.active_tab()?.stop_preview();
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        -1
    }
}

/// Plays the clips that have this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ChooseClip(pub String);

impl NamedCommand for ChooseClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.choose",
        example: r#""Walk""#,
        summary: "Plays the clips of this name.",
    });
}

impl Command for ChooseClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_clips(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        if playlist_of(tab).iter().all(|(name, _)| *name != self.0) {
            return Err(CommandError::Refused(format!(
                "there is no clip “{}”",
                self.0
            )));
        }
        tab.state_mut::<RigState>().chosen_clip.clone_from(&self.0);
        tab.stop_preview();
        show_clip(bench, |_| (0.0, true))
    }
}

/// Pauses the chosen clip at this share of its length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SeekClip(pub f32);

impl NamedCommand for SeekClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.seek",
        example: "0.5",
        summary: "Pauses the clip at a share of its length.",
    });
}

impl Command for SeekClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_clips(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        require((0.0..=1.0).contains(&self.0), "it must be from 0 to 1")?;
        show_clip(bench, |player| (self.0 * player.duration(), false))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TakeNamedPose(pub String);

impl NamedCommand for TakeNamedPose {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "character.take_pose",
        example: r#""Wave""#,
        summary: "Takes a named pose of the document or of the selected instance.",
    });
}

impl Command for TakeNamedPose {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let mut poses = poses_of(bench.require_tab()?).into_iter();
        match poses.find(|pose| pose.clip.name == self.0) {
            Some(pose) => bench.try_run(TakePose(pose.holder, pose.clip)),
            None => Err(CommandError::Refused(format!(
                "there is no pose “{}”",
                self.0
            ))),
        }
    }
}

fn has_clips(bench: &Workbench) -> Result<(), Reason> {
    let tab = bench.require_tab()?;
    require(
        animations_of(tab).next().is_some(),
        "Nothing here has a clip",
    )?;
    require(
        !tab.tooling.is_character(),
        "Clips play outside the Character Editor",
    )
}

/// Shows the chosen clip. `moment` returns the time to show, in seconds, and whether to play from
/// there.
fn show_clip(
    bench: &mut Workbench,
    moment: impl FnOnce(&ClipPlayer) -> (f32, bool),
) -> CommandResult {
    bench.interrupt();
    bench.keep_moving();
    let now = bench.now;
    let tab = bench.active_tab()?;
    let mut player = tab.take_preview().unwrap_or_else(|| {
        let playlist = playlist_of(tab);
        let (name, _) = playlist[chosen_clip(tab, &playlist)];
        Box::new(ClipPlayer::new(tab, name))
    });
    let (seconds, plays) = moment(&player);
    player.ticked = plays.then_some(now);
    player.show(seconds);
    tab.stop_preview();
    tab.preview = Some(player);
    Ok(())
}
