//! Entering and leaving VR, and the hook by which a headset gets its turn.

use maquette_draw::Icon;
use maquette_ui::{Event, Severity, WidgetInfo};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason, require},
    hooks::{AppHook, Input},
    jobs::JobId,
    menus::{Action, NamedCommand},
    settings::Settings,
    units::sentence,
};
use maquette_xr::{Headset, Status, SyntheticHeadset};
use serde::{Deserialize, Serialize};

use crate::{immersion::Immersion, posture::Posture};

#[derive(Default)]
pub struct Vr {
    /// It is taken out for the length of a frame, since it runs commands.
    immersion: Option<Box<Immersion>>,
    /// The job that is opening the headset.
    connecting: Option<JobId>,
}

/// Enters VR, or leaves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleVr;

impl NamedCommand for ToggleVr {
    fn actions() -> Vec<Action> {
        vec![Action::new("vr.toggle", "Enter VR", Self).icon(Icon::RectangleGoggles)]
    }
}

impl Command for ToggleVr {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.kiosk.is_none(), "A kiosk keeps to its screen")?;
        require(
            !bench.jobs.is_running(bench.state::<Vr>().connecting),
            "The headset is being opened",
        )
    }

    fn title_now(&self, bench: &Workbench) -> Option<&'static str> {
        bench.state::<Posture>().is_in_vr.then_some("Leave VR")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if bench.state::<Posture>().is_in_vr {
            leave(bench);
            return Ok(());
        }
        let wake = bench.jobs.wake();
        let job = bench
            .jobs
            .aside("Opening the headset".to_owned(), bench.now, |_| {
                let headset = maquette_xr::connect(wake);
                Box::new(|bench| match headset {
                    Ok(headset) => enter(bench, headset),
                    Err(error) => bench.alert("Cannot enter VR", sentence(&error.to_string())),
                })
            });
        bench.state_mut::<Vr>().connecting = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Enters VR with a headset that a test or a benchmark wears.
#[derive(Clone, Debug, PartialEq)]
pub struct EnterSyntheticVr(pub SyntheticHeadset);

impl Command for EnterSyntheticVr {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(!bench.state::<Posture>().is_in_vr, "A headset is in use")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        enter(bench, Box::new(self.0.clone()));
        Ok(())
    }
}

/// The widgets on the wrist, for tests. Their rectangles are in the pixels of the panel's layer.
pub fn wrist_widgets(bench: &Workbench) -> Vec<WidgetInfo> {
    let immersion = bench.state::<Vr>().immersion.as_ref();
    immersion
        .map(|immersion| immersion.hands.wrist.tree.widgets())
        .unwrap_or_default()
}

pub struct VrHook;

impl AppHook for VrHook {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        if *input.event == Event::Woken
            && let Some(immersion) = bench.state_mut::<Vr>().immersion.take()
        {
            input.needs_build |= take_turn(bench, immersion);
        }
    }

    fn is_dragging_elsewhere(&self, bench: &Workbench) -> bool {
        let immersion = bench.state::<Vr>().immersion.as_ref();
        immersion.is_some_and(|immersion| immersion.hands.is_dragging())
    }

    fn settings_changed(&self, bench: &mut Workbench, _: &Settings) {
        let settings = bench.settings.section();
        if let Some(immersion) = &mut bench.state_mut::<Vr>().immersion {
            immersion.hands.follow_settings(&settings);
        }
    }

    fn interrupt(&self, bench: &mut Workbench) {
        if let Some(immersion) = &mut bench.state_mut::<Vr>().immersion {
            immersion.hands.forget_drag();
        }
    }
}

/// Does what the headset asks for. Returns whether the window's panels may be out of date.
fn take_turn(bench: &mut Workbench, mut immersion: Box<Immersion>) -> bool {
    let status = immersion.take_turn(bench);
    let has_acted = std::mem::take(&mut immersion.hands.has_acted);
    bench.state_mut::<Vr>().immersion = Some(immersion);
    match status {
        Err(error) => bench.alert(
            "VR has ended",
            sentence(&format!("{error}. Your work is still open here")),
        ),
        Ok(Status::Ended) => {}
        Ok(_) if bench.state::<Posture>().is_in_vr => return has_acted,
        Ok(_) => {}
    }
    leave(bench);
    true
}

fn enter(bench: &mut Workbench, headset: Box<dyn Headset>) {
    bench.state_mut::<Vr>().immersion = Some(Box::new(Immersion::new(bench, headset)));
    bench.state_mut::<Posture>().is_in_vr = true;
    bench.toast(
        Severity::Info,
        "Put on the headset. This window shows what you see.",
    );
}

/// During a frame this only notes the wish, and the frame's end leaves.
fn leave(bench: &mut Workbench) {
    *bench.state_mut() = Posture::default();
    if let Some(immersion) = bench.state_mut::<Vr>().immersion.take() {
        immersion.end(bench);
    }
}
