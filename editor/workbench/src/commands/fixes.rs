//! Fixing all the problems of one kind.

use std::collections::BTreeSet;

use crate::{
    Workbench,
    check::Fix,
    command::{AnyCommand, Command},
    error::CommandResult,
    modal::Question,
    units::counted,
};

/// The most problems that the question lists.
const MOST_LISTED: usize = 20;

/// Says what [`FixAll`] would do, and asks first, since some fixes delete things.
#[derive(Clone, Debug, PartialEq)]
pub struct AskToFixAll(pub &'static str);

impl Command for AskToFixAll {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let problems = bench
            .require_tab()?
            .analysis()
            .problems()
            .filter(|problem| problem.code == self.0);
        let fixable = Vec::from_iter(
            problems.filter_map(|problem| Some((problem.fix.as_ref()?.0, &problem.message))),
        );
        let &(verb, _) = fixable.first().ok_or("None of them has a fix")?;
        let question = Question {
            title: format!("Fix {}?", counted(fixable.len(), "problem")),
            explanation: format!("This does “{verb}” to each of them. Undo takes it all back."),
            lines: fixable
                .iter()
                .take(MOST_LISTED)
                .map(|&(_, message)| message.clone())
                .collect(),
            verb,
            command: FixAll(self.0).into(),
        };
        bench.show_modal(question);
        Ok(())
    }
}

/// Applies the fix of each problem that has this code. The edits make one undo step.
#[derive(Clone, Debug, PartialEq)]
pub struct FixAll(pub &'static str);

impl Command for FixAll {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.interrupt();
        let (mut nodes, mut seen, mut commands) =
            (Vec::new(), BTreeSet::new(), Vec::<AnyCommand>::new());
        let tab = bench.require_tab()?;
        let start = tab.history().version();
        for problem in tab
            .analysis()
            .problems()
            .filter(|problem| problem.code == self.0)
        {
            match &problem.fix {
                Some((_, Fix::Edit(_))) if seen.insert(&problem.node) => {
                    nodes.push(problem.node.clone())
                }
                Some((_, Fix::Command(command))) if !commands.contains(command) => {
                    commands.push(command.clone())
                }
                _ => {}
            }
        }
        for node in nodes {
            // One fix can change or remove another, so each is looked up as the document then is.
            let tab = bench.require_tab()?;
            let problem = tab
                .analysis()
                .problems()
                .find(|problem| problem.code == self.0 && problem.node == node);
            let Some((_, Fix::Edit(edit))) = problem.and_then(|problem| problem.fix.clone()) else {
                continue;
            };
            let is_first = tab.history().version() == start;
            let result = bench.revise(&*edit, Some(&node.into()));
            match is_first {
                true => bench.active_tab()?.commit(),
                false => bench.active_tab()?.commit_into_last(),
            }
            result?;
        }
        commands
            .into_iter()
            .try_for_each(|command| bench.try_run(command))
    }
}
