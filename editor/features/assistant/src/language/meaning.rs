//! What a sentence asks for, before that is looked up in a level.

use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// The things' details say where they go.
    Add(Things),
    /// Adds this many copies of something.
    Copy(Things, usize, Details),
    Select(Vec<Things>, Selecting),
    Move(Vec<Things>, Details),
    /// Moves by so many metres in each of some directions.
    Shift(Vec<Things>, Vec<(Direction, f32)>),
    /// Turns anticlockwise, as seen from above, by an angle in degrees.
    Turn(Vec<Things>, f32),
    Face(Vec<Things>, Facing),
    Delete(Vec<Things>),
    Set(Vec<Things>, Vec<Setting>),
    GoTo(Vec<Things>),
    /// Unhides things that are hidden, and goes to any others.
    Show(Vec<Things>),
    Undo,
    Redo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selecting {
    Only,
    Also,
    Not,
    /// The things are selected and brought into view.
    AndShow,
}

/// A noun phrase, such as "all the hostile guards in the hall".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Things {
    pub subject: Subject,
    pub quantity: Quantity,
    pub pick: Option<Pick>,
    pub details: Details,
    pub except: Vec<Things>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    /// What the last clause was about, or else the selection, or else what the pointer is on.
    #[default]
    It,
    /// Every object.
    Everything,
    Named(Noun),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Noun {
    /// See [`key_of`](super::words::key_of).
    pub key: String,
    /// The words as they were said.
    pub text: String,
    /// Words such as "wooden", which mean nothing to the editor and so become part of a name.
    pub epithets: Vec<String>,
    pub is_plural: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Quantity {
    #[default]
    Unstated,
    /// "The", or "this".
    Definite,
    All,
    /// "Each" or "every". As a place, it has the instruction carried out once for each.
    Each,
    Count(usize),
    /// "A few" and the like, with the number that is taken for that.
    About(usize),
}

/// A way of choosing among the things that a noun fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Selected,
    Nearest,
    Farthest,
    Largest,
    Smallest,
    /// By the order of the hierarchy, from 0.
    Nth(usize),
    Last,
}

/// What is said about things besides their name: where they are or go, and what they are like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub places: Vec<Place>,
    pub formation: Option<Formation>,
    pub facing: Option<Facing>,
    /// The distance from each to the next, in metres.
    pub spacing: Option<f32>,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Here,
    ThisRoom,
    /// The room that the rest of the sentence implies.
    TheRoom,
    Everywhere,
    In(Things),
    /// In a room, or beside an object. It names only where something goes, and never where it is.
    To(Things),
    /// It names only where something is.
    From(Things),
    /// In a room, or on top of an object.
    On(Things),
    /// Throughout a room, or in a ring about an object.
    Around(Things),
    Near(Things),
    /// Within so many metres of something.
    Within(Things, f32),
    Far(Things),
    FarFromHere,
    /// On both sides of something.
    Flanking(Things),
    Between(Things, Things),
    /// In a direction from something, and perhaps at a distance in metres.
    Beside(Things, Direction, Option<f32>),
    /// Along the walls, or the one on a side.
    Walls(Option<Direction>),
    Corner(Option<Direction>),
    EachCorner,
    Middle,
    Side(Direction),
    Point(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formation {
    Scattered,
    Huddle,
    Line,
    Ring,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Facing {
    Towards(Box<Things>),
    AwayFrom(Box<Things>),
    Along(Direction),
    Here,
    Inwards,
    Outwards,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// A unit vector of the world, in which north is +Y.
    World(Vec3),
    /// To the right on the screen, or with -1 to the left.
    Right(f32),
    /// The way that something faces, or with -1 the opposite.
    Forward(f32),
}

/// A value for a field, either to give to things or to choose them by.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The [key](super::words::key_of) of the field's name. With none, it is whichever field can have the value.
    pub field: Option<String>,
    pub value: Said,
}

/// A value as it was said. The field that it is for decides how it is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Words(String),
    /// Any length is in metres.
    Number(f64),
    Percent(f64),
    Plus(f64),
    Times(f64),
}

impl Things {
    pub fn everything() -> Self {
        Self {
            subject: Subject::Everything,
            quantity: Quantity::All,
            ..Self::default()
        }
    }

    /// Whether they may be several.
    pub fn is_plural(&self) -> bool {
        match (self.quantity, &self.subject) {
            (Quantity::Count(count) | Quantity::About(count), _) => count != 1,
            (Quantity::Unstated | Quantity::Definite, Subject::Named(noun)) => noun.is_plural,
            _ => true,
        }
    }
}

impl Details {
    pub fn at(place: Place) -> Self {
        Self {
            places: vec![place],
            ..Self::default()
        }
    }

    pub fn in_formation(formation: Formation) -> Self {
        Self {
            formation: Some(formation),
            ..Self::default()
        }
    }

    pub fn with(settings: Vec<Setting>) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Both sets of details, unless they contradict each other.
    pub fn and(mut self, other: Self) -> Option<Self> {
        fn either<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
            (a.is_none() || b.is_none() || a == b).then(|| a.or(b))
        }
        self.places.extend(other.places);
        self.settings.extend(other.settings);
        Some(Self {
            formation: either(self.formation, other.formation)?,
            facing: either(self.facing, other.facing)?,
            spacing: either(self.spacing, other.spacing)?,
            ..self
        })
    }
}

impl Setting {
    pub fn new(field: &str, value: Said) -> Self {
        Self {
            field: Some(field.to_owned()),
            value,
        }
    }

    pub fn flag(field: &str, is_on: bool) -> Self {
        Self::new(field, Said::Words(is_on.to_string()))
    }
}
