//! Decides which pieces of a plan take part in play, and says why the others do not.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Finding, Lock, Piece, PieceId, PieceKind, Plan, Problem, Terrain};

pub(crate) struct Placement<'a> {
    /// The first player. It is kept wherever it stands, since a level needs one.
    pub player: Option<(PieceId, &'a Piece)>,
    /// The pieces in play, in the plan's order. No two are occupants, or fixtures, of one cell.
    pub kept: Vec<(PieceId, &'a Piece)>,
    /// In the order of their culprits.
    pub findings: Vec<Finding>,
}

/// What has claimed a cell that has pieces in it.
#[derive(Default)]
struct Claims<'a> {
    /// `None` outside the map.
    terrain: Option<Terrain>,
    occupant: Option<&'a PieceKind>,
    fixture: Option<&'a PieceKind>,
}

impl<'a> Placement<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut cells: FxHashMap<IVec2, Claims> = FxHashMap::default();
        cells.extend(
            plan.pieces
                .iter()
                .map(|piece| (piece.cell, Claims::default())),
        );
        for (cell, terrain) in &plan.terrain {
            if let Some(claims) = cells.get_mut(cell) {
                claims.terrain = Some(*terrain);
            }
        }

        let mut placement = Self {
            player: None,
            kept: Vec::new(),
            findings: Vec::new(),
        };
        let mut spawn_names = FxHashSet::default();
        // Players claim their cells before bodies can, and spawn points see the finished level.
        let mut pieces: Vec<_> = plan.pieces_with_ids().collect();
        pieces.sort_by_key(|(_, piece)| match piece.kind {
            PieceKind::Player => 0,
            PieceKind::Spawn { .. } => 2,
            _ => 1,
        });
        for (id, piece) in pieces {
            let claims = cells.entry(piece.cell).or_default();
            match &piece.kind {
                PieceKind::Player => placement.place_player(id, piece, claims),
                PieceKind::Spawn { name } => {
                    placement.place_spawn(id, piece, name, claims, &mut spawn_names);
                }
                _ => placement.place_body_or_fixture(id, piece, claims),
            }
        }
        placement.kept.sort_by_key(|&(id, _)| id);
        placement.findings.sort_by_key(|finding| finding.culprit);
        placement
    }

    /// Records a finding, where `fault` continues a sentence that names the piece.
    pub fn blame(&mut self, problem: Problem, id: PieceId, piece: &Piece, fault: &str) {
        let IVec2 { x, y } = piece.cell;
        let message = format!("the {} at ({x}, {y}) {fault}", piece.kind.noun());
        self.findings.push(Finding {
            problem,
            culprit: Some(id),
            message,
        });
    }

    fn place_player(&mut self, id: PieceId, piece: &'a Piece, claims: &mut Claims<'a>) {
        if self.player.is_some() {
            let fault = "is left out: the level already has a player";
            return self.blame(Problem::ExtraPlayer, id, piece, fault);
        }
        if let Some((problem, place)) = claims.wall() {
            self.blame(problem, id, piece, &format!("starts {place}"));
        } else if claims.terrain == Some(Terrain::Water) {
            self.blame(Problem::PlayerOnWater, id, piece, "starts on water");
        }
        claims.occupant = Some(&piece.kind);
        self.player = Some((id, piece));
        self.kept.push((id, piece));
    }

    fn place_body_or_fixture(&mut self, id: PieceId, piece: &'a Piece, claims: &mut Claims<'a>) {
        let is_fixture = piece.kind.is_fixture();
        let is_buried = is_fixture && claims.terrain == Some(Terrain::WeakWall);
        if !is_buried && let Some((problem, place)) = claims.wall() {
            return self.blame(problem, id, piece, &format!("is left out: it is {place}"));
        }

        let (claim, problem) = if is_fixture {
            (&mut claims.fixture, Problem::SharedFixtureCell)
        } else {
            (&mut claims.occupant, Problem::SharedCell)
        };
        if let Some(first) = claim {
            let fault = format!("is left out: the {} is in the same cell", first.noun());
            return self.blame(problem, id, piece, &fault);
        }
        if is_buried {
            let fault = "is in a weak wall, and out of reach until that is smashed";
            self.blame(Problem::PieceInWall, id, piece, fault);
        }
        *claim = Some(&piece.kind);
        self.kept.push((id, piece));
    }

    fn place_spawn(
        &mut self,
        id: PieceId,
        piece: &'a Piece,
        name: &'a str,
        claims: &Claims,
        names: &mut FxHashSet<&'a str>,
    ) {
        let (problem, cause) = if let Some((problem, place)) = claims.wall() {
            (problem, format!("it is {place}"))
        } else if claims.terrain == Some(Terrain::Water) {
            (Problem::BlockedSpawn, "it is on water".to_owned())
        } else if let Some(body) = claims.occupant.filter(|kind| kind.is_body()) {
            (
                Problem::BlockedSpawn,
                format!("the {} is in the same cell", body.noun()),
            )
        } else if let Some(PieceKind::Door {
            lock: Lock::Keyed, ..
        }) = claims.fixture
        {
            (Problem::BlockedSpawn, "it is in a locked door".to_owned())
        } else if !names.insert(name) {
            (
                Problem::DuplicateSpawn,
                format!("another is already named {name:?}"),
            )
        } else {
            return self.kept.push((id, piece));
        };
        self.blame(problem, id, piece, &format!("is left out: {cause}"));
    }
}

impl Claims<'_> {
    fn wall(&self) -> Option<(Problem, &'static str)> {
        match self.terrain {
            None => Some((Problem::PieceOutsideMap, "outside the map")),
            Some(Terrain::StrongWall | Terrain::WeakWall) => {
                Some((Problem::PieceInWall, "in a wall"))
            }
            Some(_) => None,
        }
    }
}
