//! A plan that is shown as ghosts, and waits to be accepted. The document has not changed yet.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use maquette_geom::{Aabb, Color};
use maquette_scene::Drawable;
use maquette_ui::{Key, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandResult, Reason, require},
    hooks::{TabHook, ViewportHook},
    scene_sync,
    tab::Tab,
    tool::{Hint, Press, Tool, View},
    viewport::painter::Painter,
    widgets::controls::card_ui,
    workbench::Request,
};

use crate::{
    asking::{Question, carry_out, frame},
    planning::Plan,
};

const GHOST: Color = Color([255, 255, 255, 170]);
const NOTHING_PROPOSED: Reason = "Nothing is proposed";

/// The proposal that a tab is showing, if any.
#[derive(Default)]
pub struct Proposed(Option<Proposal>);

pub struct Proposal {
    pub question: Question,
    pub plan: Plan,
}

/// Shows a proposal in the active tab, in place of any other.
pub fn propose(bench: &mut Workbench, proposal: Proposal) -> CommandResult {
    let Plan {
        marks,
        crosses,
        ghosts,
        ..
    } = &proposal.plan;
    let points = || marks.iter().chain(crosses).copied();
    let is_in_view = |at| {
        bench.view().is_some_and(|view| {
            view.viewpoint
                .project(at)
                .is_some_and(|pixel| view.viewpoint.rect().contains(pixel))
        })
    };
    if points().next().is_some() && !points().any(is_in_view) {
        frame(
            bench,
            &Aabb::from_points(points())
                .expanded(Vec3::splat(4.0))
                .corners(),
        );
    }
    let faint = ghosts.iter().cloned().filter_map(|mut ghost| {
        let Drawable::Mesh { color, .. } = &mut ghost else {
            return None;
        };
        *color = color.tinted(GHOST);
        Some(ghost)
    });
    let items = faint
        .flat_map(|ghost| Vec::from_iter(scene_sync::items(&ghost, u64::MAX)))
        .collect();
    let tab = bench.active_tab()?;
    tab.stop_preview();
    tab.show_ghost(items);
    *tab.state_mut() = Proposed(Some(proposal));
    bench.requests.push(Request::FocusViewport);
    Ok(())
}

/// What the user can do with a proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Accept,
    Shuffle,
    Dismiss,
}

impl Command for Verdict {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let proposal = shown(bench.require_tab()?).ok_or(NOTHING_PROPOSED)?;
        require(
            *self != Self::Shuffle || proposal.plan.is_arranged,
            "That leaves nothing to chance",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.requests.push(Request::FocusViewport);
        let tab = bench.active_tab()?;
        if let (Self::Shuffle, Some(Proposal { question, plan })) =
            (self, &mut tab.state_mut::<Proposed>().0)
        {
            question.shuffles += 1;
            question.situation.generated.clone_from(&plan.generated);
            question.clone().start(bench);
            return Ok(());
        }
        match withdraw(tab).filter(|_| *self == Self::Accept) {
            Some(Proposal { question, plan }) => carry_out(bench, &question.sentence, &plan),
            None => Ok(()),
        }
    }
}

pub struct ProposalHook;

impl TabHook for ProposalHook {
    /// A plan fits only the document that it was made for.
    fn document_changed(&self, tab: &mut Tab) {
        withdraw(tab);
    }

    fn mode_changed(&self, tab: &mut Tab) {
        withdraw(tab);
    }

    fn tool_chosen(&self, tab: &mut Tab) {
        withdraw(tab);
    }
}

impl ViewportHook for ProposalHook {
    fn tool(&self, tab: &Tab) -> Option<&'static dyn Tool> {
        shown(tab).map(|_| &ProposalTool as _)
    }
}

/// Takes the keys that answer a proposal, and marks its places so that they show through walls.
struct ProposalTool;

impl Tool for ProposalTool {
    fn key(&self, _: &View, key: Key) -> Option<AnyCommand> {
        match key {
            Key::Enter => Some(Verdict::Accept.into()),
            Key::Char('r') => Some(Verdict::Shuffle.into()),
            Key::Escape => Some(Verdict::Dismiss.into()),
            _ => None,
        }
    }

    fn click(&self, _: &View, _: &Press) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn paint(&self, view: &View, _: Option<Vec2>, painter: &mut Painter) {
        const RADIUS: f32 = 0.55;
        let Some(Proposal { plan, .. }) = shown(view.tab) else {
            return;
        };
        let (width, rim) = (view.style.px(2.0), |step: u8| {
            Vec2::from_angle(f32::from(step) * TAU / 16.0).extend(0.0) * RADIUS
        });
        for &at in &plan.marks {
            (0..16).for_each(|step| {
                painter.world_line(
                    at + rim(step),
                    at + rim(step + 1),
                    width,
                    view.style.hand_target,
                )
            });
        }
        for &at in &plan.crosses {
            for step in [2, 6] {
                painter.world_line(
                    at + rim(step),
                    at - rim(step),
                    2.0 * width,
                    view.style.axes[0],
                );
            }
        }
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match shown(view.tab).is_some_and(|proposal| proposal.plan.is_arranged) {
            true => &[("Enter", "Accept"), ("R", "Reshuffle"), ("Esc", "Cancel")],
            false => &[("Enter", "Accept"), ("Esc", "Cancel")],
        }
    }
}

/// Says what is proposed, with a button for each answer.
pub fn card(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(Proposal { question, plan }) = shown(tab) else {
        return;
    };
    let verb = if question.was_heard { "Heard" } else { "For" };
    let lines = [
        vec![format!("{verb} “{}”", question.sentence)],
        plan.warnings.clone(),
    ]
    .concat();
    ui.group("proposal", Style::row(), |ui| {
        card_ui(ui, &plan.summary, &lines.join(" "), |ui| {
            let buttons = [
                (PushButton::new("Cancel").shortcut("Esc"), Verdict::Dismiss),
                (PushButton::new("Reshuffle").shortcut("R"), Verdict::Shuffle),
                (
                    PushButton::new("Accept").shortcut("Enter").primary(),
                    Verdict::Accept,
                ),
            ];
            for (button, verdict) in buttons
                .into_iter()
                .filter(|(_, verdict)| plan.is_arranged || *verdict != Verdict::Shuffle)
            {
                out.extend(button.show(ui).clicked().then(|| verdict.into()));
            }
        });
    });
}

pub fn shown(tab: &Tab) -> Option<&Proposal> {
    tab.state::<Proposed>().0.as_ref()
}

fn withdraw(tab: &mut Tab) -> Option<Proposal> {
    let proposal = tab.state_mut::<Proposed>().0.take()?;
    tab.show_ghost(Vec::new());
    Some(proposal)
}
