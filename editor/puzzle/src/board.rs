//! The part of a level that never changes, indexed for play.
//!
//! Cells that something can be in are numbered in reading order and linked to their neighbours.
//! Memory therefore follows the content rather than its extent, and the rules do no arithmetic on
//! coordinates.

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::{
    Behaviour, Colour, Direction, Fruit, Goal, LoadError, Lock, Options, Piece, PieceId, PieceKind,
    Plan, Terrain, placement::Placement, plan::reading_order,
};

/// The number of a cell on a [`Board`].
pub(crate) type Square = u32;

/// The square that stands for every strong wall. It is its own neighbour.
pub(crate) const WALL: Square = 0;

/// Keeps squares, and the solver's packed fields, well inside 32 bits.
pub(crate) const MAX_SQUARES: usize = 1 << 26;

#[derive(Debug)]
pub(crate) struct Board {
    /// By square.
    pub tiles: Vec<Tile>,
    /// By square.
    pub cells: Vec<IVec2>,
    /// The least and greatest coordinates of the map, walls included.
    pub bounds: (IVec2, IVec2),
    pub pieces: Vec<Piece>,
    /// By piece.
    pub roles: Vec<Role>,
    pub player: PieceId,
    /// Sorted by kind, so that interchangeable bodies are adjacent.
    pub bodies: Vec<Body>,
    /// In reading order.
    pub doors: Vec<Door>,
    /// In reading order.
    pub plates: Vec<Plate>,
    /// The plates of each group.
    pub groups: Vec<Vec<usize>>,
    /// The index in `groups` of the goal, unless the goal is stairs.
    pub goal_group: Option<usize>,
    pub options: Options,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// By direction.
    pub neighbours: [Square; 4],
    /// As at the start.
    pub terrain: Terrain,
    pub fixture: Option<Fixture>,
}

/// An index into the board's doors, plates or pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fixture {
    Door(u32),
    Plate(u32),
    Stairs(u32),
}

/// Where to look for the present state of a piece.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    LeftOut,
    Player,
    Body(usize),
    Door(usize),
    Plate(usize),
    Inert,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub piece: PieceId,
    pub kind: BodyKind,
    pub start: Square,
}

/// Bodies of one kind obey the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BodyKind {
    Box,
    Heavy,
    Key(Colour),
    Edible,
    Duck,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    pub piece: PieceId,
    pub square: Square,
    pub opener: Opener,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opener {
    Key(Colour),
    /// An index into the board's groups.
    Group(usize, Behaviour),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plate {
    pub piece: PieceId,
    pub square: Square,
    pub heavy: bool,
}

impl Board {
    pub fn new(plan: &Plan, placement: &Placement) -> Result<Self, LoadError> {
        let (player, &Piece { cell: start, .. }) = placement.player.ok_or(LoadError::NoPlayer)?;
        if plan.terrain.len().max(plan.pieces.len()) >= MAX_SQUARES {
            return Err(LoadError::TooLarge);
        }

        let mut terrain = plan.sorted_terrain();
        let bounds = (terrain.iter()).fold((start, start), |(min, max), &(cell, _)| {
            (min.min(cell), max.max(cell))
        });
        terrain.retain(|&(_, terrain)| terrain != Terrain::StrongWall);
        // A player who starts in a wall still needs a square to walk out of.
        if let Err(place) =
            terrain.binary_search_by_key(&reading_order(start), |&(cell, _)| reading_order(cell))
        {
            terrain.insert(place, (start, Terrain::StrongWall));
        }
        terrain.insert(WALL as usize, (IVec2::ZERO, Terrain::StrongWall));

        let tile = |&(_, terrain): &_| Tile {
            neighbours: [WALL; 4],
            terrain,
            fixture: None,
        };
        let mut board = Self {
            tiles: terrain.iter().map(tile).collect(),
            cells: terrain.iter().map(|&(cell, _)| cell).collect(),
            bounds,
            pieces: plan.pieces.clone(),
            roles: vec![Role::LeftOut; plan.pieces.len()],
            player,
            bodies: Vec::new(),
            doors: Vec::new(),
            plates: Vec::new(),
            groups: Vec::new(),
            goal_group: None,
            options: plan.options,
        };
        board.link(Direction::Right);
        board.link(Direction::Down);
        board.furnish(placement);
        Ok(board)
    }

    pub fn tile(&self, square: Square) -> &Tile {
        &self.tiles[square as usize]
    }

    pub fn next(&self, square: Square, direction: Direction) -> Square {
        self.tile(square).neighbours[direction as usize]
    }

    pub fn cell(&self, square: Square) -> IVec2 {
        self.cells[square as usize]
    }

    pub fn square(&self, cell: IVec2) -> Square {
        self.cells[1..]
            .binary_search_by_key(&reading_order(cell), |&cell| reading_order(cell))
            .map_or(WALL, |index| index as Square + 1)
    }

    /// Every square but [`WALL`].
    pub fn squares(&self) -> std::ops::Range<Square> {
        1..self.tiles.len() as Square
    }

    pub fn is_coin(&self, body: usize) -> bool {
        self.pieces[self.bodies[body].piece.0].kind == PieceKind::Fruit(Fruit::Coin)
    }

    /// Joins each square to its neighbour in `direction`, which must be later in reading order.
    fn link(&mut self, direction: Direction) {
        let mut candidate = 1;
        for square in 1..self.cells.len() {
            let Some(wanted) = self.cells[square].checked_add(direction.offset()) else {
                continue;
            };
            let is_earlier = |&cell: &IVec2| reading_order(cell) < reading_order(wanted);
            while self.cells.get(candidate).is_some_and(is_earlier) {
                candidate += 1;
            }
            if self.cells.get(candidate) == Some(&wanted) {
                self.tiles[square].neighbours[direction as usize] = candidate as Square;
                self.tiles[candidate].neighbours[direction.opposite() as usize] = square as Square;
            }
        }
    }

    fn furnish(&mut self, placement: &Placement) {
        let mut group_indices = FxHashMap::default();
        let mut index_of = |groups: &mut Vec<Vec<usize>>, group: i32| {
            *group_indices.entry(group).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            })
        };
        if let Goal::Group(group) = self.options.goal {
            self.goal_group = Some(index_of(&mut self.groups, group));
        }

        let mut kept = placement.kept.clone();
        kept.sort_by_key(|(_, piece)| (BodyKind::of(&piece.kind), reading_order(piece.cell)));
        for (piece, Piece { cell, kind }) in kept {
            let square = self.square(*cell);
            self.roles[piece.0] = if let Some(kind) = BodyKind::of(kind) {
                self.bodies.push(Body {
                    piece,
                    kind,
                    start: square,
                });
                Role::Body(self.bodies.len() - 1)
            } else if let Some((group, behaviour)) = kind.signal() {
                let opener = Opener::Group(index_of(&mut self.groups, group), behaviour);
                self.add_door(Door {
                    piece,
                    square,
                    opener,
                })
            } else {
                match *kind {
                    PieceKind::Player => Role::Player,
                    PieceKind::Door {
                        colour,
                        lock: Lock::Keyed,
                    } => self.add_door(Door {
                        piece,
                        square,
                        opener: Opener::Key(colour),
                    }),
                    PieceKind::Plate { heavy, group } => {
                        let group = index_of(&mut self.groups, group);
                        self.add_plate(
                            Plate {
                                piece,
                                square,
                                heavy,
                            },
                            group,
                        )
                    }
                    PieceKind::Stairs { .. } => {
                        self.tiles[square as usize].fixture = Some(Fixture::Stairs(piece.0 as u32));
                        Role::Inert
                    }
                    _ => Role::Inert,
                }
            };
        }
    }

    fn add_door(&mut self, door: Door) -> Role {
        let index = self.doors.len();
        self.tiles[door.square as usize].fixture = Some(Fixture::Door(index as u32));
        self.doors.push(door);
        Role::Door(index)
    }

    fn add_plate(&mut self, plate: Plate, group: usize) -> Role {
        let index = self.plates.len();
        self.tiles[plate.square as usize].fixture = Some(Fixture::Plate(index as u32));
        self.plates.push(plate);
        self.groups[group].push(index);
        Role::Plate(index)
    }
}

impl BodyKind {
    fn of(kind: &PieceKind) -> Option<Self> {
        match *kind {
            PieceKind::Box => Some(Self::Box),
            PieceKind::HeavyBox => Some(Self::Heavy),
            PieceKind::Key(colour) => Some(Self::Key(colour)),
            PieceKind::Fruit(_) => Some(Self::Edible),
            PieceKind::Duck => Some(Self::Duck),
            _ => None,
        }
    }
}
