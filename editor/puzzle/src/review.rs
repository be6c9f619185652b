//! Checks a plan as a whole: the loader's findings, and wiring that leads nowhere.

use rustc_hash::FxHashSet;

use crate::{Finding, Goal, LoadError, Lock, PieceKind, Plan, Problem, placement::Placement};

impl Plan {
    /// Everything wrong with the plan: faults of the whole level first, then by culprit.
    ///
    /// It costs one pass over the terrain, so it can run after every edit.
    pub fn review(&self) -> Vec<Finding> {
        let mut placement = Placement::new(self);
        let kept = std::mem::take(&mut placement.kept);

        let mut keys = FxHashSet::default();
        let mut plate_groups = FxHashSet::default();
        let mut door_groups = FxHashSet::default();
        let mut has_stairs = false;
        for (_, piece) in &kept {
            match piece.kind {
                PieceKind::Key(colour) => keys.extend([colour]),
                PieceKind::Plate { group, .. } => plate_groups.extend([group]),
                PieceKind::Stairs { .. } => has_stairs = true,
                _ => door_groups.extend(piece.kind.signal().map(|(group, _)| group)),
            }
        }

        for (id, piece) in kept {
            if let PieceKind::Door {
                colour,
                lock: Lock::Keyed,
            } = piece.kind
                && !keys.contains(&colour)
            {
                let fault = format!("never opens: there is no {} key", colour.name());
                placement.blame(Problem::DoorWithoutKey, id, piece, &fault);
            } else if let Some((group, _)) = piece.kind.signal()
                && !plate_groups.contains(&group)
            {
                let fault = format!("never moves: group {group} has no plate");
                placement.blame(Problem::DoorWithoutPlate, id, piece, &fault);
            } else if let PieceKind::Plate { group, .. } = piece.kind
                && !door_groups.contains(&group)
                && self.options.goal != Goal::Group(group)
            {
                let fault = format!("does nothing: group {group} has no door");
                placement.blame(Problem::PlateWithoutDoor, id, piece, &fault);
            }
        }

        let mut findings = placement.findings;
        let mut blame_level = |problem, message| {
            findings.push(Finding {
                problem,
                culprit: None,
                message,
            })
        };
        if placement.player.is_none() {
            blame_level(Problem::NoPlayer, LoadError::NoPlayer.to_string());
        }
        match self.options.goal {
            Goal::Stairs if !has_stairs => blame_level(
                Problem::NoStairs,
                "the level cannot be finished: it has no stairs".to_owned(),
            ),
            Goal::Group(group) if !plate_groups.contains(&group) => blame_level(
                Problem::GoalWithoutPlates,
                format!("the level cannot be finished: its goal, group {group}, has no plate"),
            ),
            _ => {}
        }
        findings.sort_by_key(|finding| finding.culprit);
        findings
    }
}
