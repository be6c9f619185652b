//! The commands that start, play and solve a puzzle.

use maquette_draw::Icon;
use maquette_puzzle::Input;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandError, CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use super::REPEAT;
use crate::{
    commands::levels::StepLevel,
    preview::{
        Play,
        playing::{
            current_play, current_play_mut, follow_player, show_play, start_play, take_stairs,
        },
        solving::{SolveJob, current_verdict, start_solving},
    },
};

const NO_PUZZLE: Reason = "There is no puzzle here";
const NOT_PLAYING: Reason = "No puzzle is being played";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePlay;

impl NamedCommand for TogglePlay {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("puzzle.toggle_play", "Play or Stop", Self)
                .icon(Icon::Play)
                .keys("F5"),
        ]
    }
}

impl Command for TogglePlay {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_puzzle(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        act_on_game(bench, |bench| match current_play(bench.require_tab()?) {
            Some(_) => {
                bench.active_tab()?.stop_preview();
                Ok(())
            }
            None => start_play(bench),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TakeSteps(pub String);

impl NamedCommand for TakeSteps {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "puzzle.moves",
        example: r#""RRGDQ""#,
        summary: "Takes these steps in the game being played.",
    });
}

impl Command for TakeSteps {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        played(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let inputs = Input::parse_all(&self.0).map_err(CommandError::refused)?;
        inputs.into_iter().try_for_each(|input| {
            act_on_game(bench, |bench| {
                let (now, play) = (bench.now, played_mut(bench)?);
                play.replay = None;
                play.step(input, now);
                take_stairs(bench);
                Ok(())
            })
        })
    }
}

impl From<Input> for TakeSteps {
    fn from(input: Input) -> Self {
        Self(Input::spell(&[input]))
    }
}

/// Undoes the player's last step, even if that was down some stairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UndoStep;

impl NamedCommand for UndoStep {
    fn actions() -> Vec<Action> {
        vec![Action::new("puzzle.undo_step", "Undo Step", Self).icon(Icon::Undo2)]
    }
}

impl Command for UndoStep {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let play = played(bench)?;
        require(
            play.steps() > 0 || play.above.is_some(),
            "There is no step to undo",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        act_on_game(bench, |bench| {
            let (size, play) = (bench.viewport_rect().size(), played_mut(bench)?);
            match play.above.take_if(|_| play.worlds.len() == 1) {
                Some(mut above) => {
                    above.rewind(above.steps() - 1);
                    show_play(bench.active_tab()?, *above, size);
                }
                None => play.rewind(play.steps() - 1),
            }
            Ok(())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Restart;

impl NamedCommand for Restart {
    fn actions() -> Vec<Action> {
        vec![Action::new("puzzle.restart", "Restart", Self).icon(Icon::RefreshCw)]
    }
}

impl Command for Restart {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        played(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        act_on_game(bench, |bench| {
            played_mut(bench)?.rewind(0);
            Ok(())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayNextLevel;

impl NamedCommand for PlayNextLevel {
    fn actions() -> Vec<Action> {
        vec![Action::new("puzzle.play_next", "Play Next Level", Self).icon(Icon::SkipForward)]
    }
}

impl Command for PlayNextLevel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        played(bench).and(StepLevel(1).available(bench))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        act_on_game(bench, |bench| {
            bench.active_tab()?.stop_preview();
            StepLevel(1).run(bench)?;
            start_play(bench)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solve;

impl NamedCommand for Solve {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("puzzle.solve", "Solve Level", Self)
                .icon(Icon::Lightbulb)
                .keys("Shift+F5"),
        ]
    }
}

impl Command for Solve {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_puzzle(bench)?;
        require(
            !bench.jobs.is_running(bench.state::<SolveJob>().0),
            "A level is being solved",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.interrupt();
        bench.requests.push(Request::FocusViewport);
        start_solving(bench)
    }
}

/// Plays the solution that was found last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowSolution;

impl NamedCommand for ShowSolution {
    fn actions() -> Vec<Action> {
        vec![Action::new("puzzle.show_solution", "Show Solution", Self).icon(Icon::Footprints)]
    }
}

impl Command for ShowSolution {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        solution(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let replay = (solution(bench)?.to_vec().into(), bench.now + 2 * REPEAT);
        act_on_game(bench, |bench| {
            start_play(bench)?;
            played_mut(bench)?.replay = Some(replay);
            Ok(())
        })
    }
}

/// Takes the next step of the solution that is being shown.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayStep;

impl Command for ReplayStep {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        played(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        act_on_game(bench, |bench| {
            let (now, play) = (bench.now, played_mut(bench)?);
            let (mut inputs, _) = play.replay.take().unwrap_or_default();
            inputs
                .pop_front()
                .into_iter()
                .for_each(|input| play.step(input, now));
            play.replay = (!inputs.is_empty()).then_some((inputs, now + REPEAT));
            Ok(())
        })
    }
}

fn has_puzzle(bench: &Workbench) -> Result<(), Reason> {
    let index = bench.require_tab()?.node_index();
    require(
        index.entities().chain(index.layers()).next().is_some(),
        NO_PUZZLE,
    )
}

fn played(bench: &Workbench) -> Result<&Play, Reason> {
    current_play(bench.require_tab()?).ok_or(NOT_PLAYING)
}

fn played_mut(bench: &mut Workbench) -> Result<&mut Play, Reason> {
    current_play_mut(bench.active_tab()?).ok_or(NOT_PLAYING)
}

fn solution(bench: &Workbench) -> Result<&[Input], Reason> {
    let solution = current_verdict(bench.require_tab()?).and_then(|verdict| verdict.solution());
    solution.ok_or("No solution has been found for the level as it is")
}

/// Focuses the viewport, runs `act` on the game, and keeps the player in view.
fn act_on_game(
    bench: &mut Workbench,
    act: impl FnOnce(&mut Workbench) -> CommandResult,
) -> CommandResult {
    bench.interrupt();
    bench.requests.push(Request::FocusViewport);
    act(bench)?;
    let rect = bench.viewport_rect();
    follow_player(bench.active_tab()?, rect);
    Ok(())
}
