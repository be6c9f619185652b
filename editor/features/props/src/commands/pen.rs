//! Commands for the pen's unfinished outline. Its knots are in the world's XY plane.

use maquette_geom::{Contour, Knot, Path};
use maquette_workbench::{
    Workbench,
    command::Command,
    edits::objects::Enclose,
    error::{CommandResult, require},
    tools::translate::MoveTool,
};

use crate::{edits::shapes::DrawShape, state::PropState};

/// Adds a point, and sets the height of the drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct PushKnot(pub Knot, pub f32);

impl Command for PushKnot {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let state = bench.active_tab()?.state_mut::<PropState>();
        state.draft.push(self.0);
        state.draft_height = self.1;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplaceLastKnot(pub Knot);

impl Command for ReplaceLastKnot {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if let Some(last) = bench
            .active_tab()?
            .state_mut::<PropState>()
            .draft
            .last_mut()
        {
            *last = self.0;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PopKnot;

impl Command for PopKnot {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<PropState>().draft.pop();
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AbandonDraft;

impl Command for AbandonDraft {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<PropState>().draft.clear();
        Ok(())
    }
}

/// Makes the outline a shape, or the object that the pen was chosen to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct FinishDraft {
    pub closed: bool,
}

impl Command for FinishDraft {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let state = tab.state_mut::<PropState>();
        let (knots, height) = (std::mem::take(&mut state.draft), state.draft_height);
        let count = knots.len();
        let path = Path {
            contours: vec![Contour {
                knots,
                closed: self.closed,
            }],
        };
        match tab.tooling.pen_encloses.clone() {
            Some(class) => {
                require(count >= 3, "an outline needs at least three points")?;
                bench.edit(&Enclose(class, path, height), None)?;
                let tooling = &mut bench.active_tab()?.tooling;
                (tooling.tool, tooling.pen_encloses) = (&MoveTool, None);
            }
            None if count >= 2 => bench.edit(&DrawShape(path, height), None)?,
            None => {}
        }
        Ok(())
    }
}
