//! Turning keys into the inputs of a puzzle.
//!
//! A key acts as it goes down, unless a step is nearly over: then it is buffered until the step ends.
//! A held direction repeats by the editor's clock, not the system's.
//! Any other action delays the next repeat, so that actions come before movement.

use std::time::Duration;

use maquette_puzzle::{Direction, Input};
use maquette_ui::{Event, Key};
use maquette_workbench::command::AnyCommand;

use super::{Play, REPEAT};
use crate::preview::commands::{ReplayStep, Restart, TakeSteps, UndoStep};

#[derive(Default)]
pub struct Controls {
    /// The direction keys that are held. The newest comes last, and is the one that repeats.
    held: Vec<(Key, Direction)>,
    next_repeat: Duration,
    /// An input that came late in a step, and when that step ends.
    pub(super) buffered: Option<(Input, Duration)>,
}

impl Controls {
    pub fn due(&self) -> Option<Duration> {
        self.buffered
            .map(|(_, due)| due)
            .or(self.held.last().map(|_| self.next_repeat))
    }
}

impl Play {
    /// Turns an event into a command. `has_keys` is false while something else has the keyboard.
    pub fn handle(&mut self, now: Duration, event: &Event, has_keys: bool) -> Option<AnyCommand> {
        let controls = &mut self.controls;
        match *event {
            Event::KeyPressed {
                key: Key::Char('z') | Key::Backspace,
                ..
            } if has_keys => Some(UndoStep.into()),
            Event::KeyPressed {
                key: Key::Char('r'),
                repeat: false,
                ..
            } if has_keys => Some(Restart.into()),
            Event::KeyPressed {
                physical,
                repeat: false,
                ..
            } if has_keys => {
                let input = input_for(physical)?;
                controls.next_repeat = now + REPEAT;
                if let Input::Move(direction) = input {
                    controls.held.retain(|&(key, _)| key != physical);
                    controls.held.push((physical, direction));
                }
                // An earlier key that is still waiting goes at once, so that none is lost.
                let mut inputs =
                    Vec::from_iter(controls.buffered.take().map(|(earlier, _)| earlier));
                match self
                    .tween
                    .as_ref()
                    .filter(|tween| inputs.is_empty() && tween.is_late(now))
                {
                    Some(tween) => {
                        controls.buffered = Some((input, tween.end()));
                        if let Input::Move(_) = input {
                            controls.next_repeat = tween.end() + REPEAT;
                        }
                    }
                    None => inputs.push(input),
                }
                (!inputs.is_empty()).then(|| TakeSteps(Input::spell(&inputs)).into())
            }
            Event::KeyReleased { physical } => {
                controls.held.retain(|&(key, _)| key != physical);
                None
            }
            Event::FocusChanged(false) => {
                controls.held.clear();
                None
            }
            Event::Woken if self.replay.as_ref().is_some_and(|&(_, due)| due <= now) => {
                Some(ReplayStep.into())
            }
            Event::Woken
                if let Some((input, _)) = controls.buffered.take_if(|(_, due)| *due <= now) =>
            {
                Some(TakeSteps::from(input).into())
            }
            Event::Woken if controls.due().is_some_and(|due| due <= now) => {
                // After a stall, continue from now instead of running the missed steps in a burst.
                controls.next_repeat = (controls.next_repeat + REPEAT).max(now + REPEAT / 2);
                controls
                    .held
                    .last()
                    .map(|&(_, direction)| TakeSteps::from(Input::Move(direction)).into())
            }
            _ => None,
        }
    }
}

fn input_for(physical: Key) -> Option<Input> {
    Some(match physical {
        Key::Up | Key::Char('w') => Input::Move(Direction::Up),
        Key::Down | Key::Char('s') => Input::Move(Direction::Down),
        Key::Left | Key::Char('a') => Input::Move(Direction::Left),
        Key::Right | Key::Char('d') => Input::Move(Direction::Right),
        Key::Space | Key::Char('j') => Input::Grab,
        Key::Char('q' | 'k') => Input::SwingLeft,
        Key::Char('e' | 'l') => Input::SwingRight,
        Key::Char('.' | ';') => Input::Wait,
        _ => return None,
    })
}
