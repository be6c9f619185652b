//! The rules for places, formations, directions and measures.

use glam::{Vec3, vec3};

use super::{
    meaning::{Details, Direction, Facing, Formation, Place, Things},
    parser::Parser,
    words::Word,
};

const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;

#[rustfmt::skip]
const DIRECTIONS: [(&str, Direction); 14] = [
    ("north|northern|northward|northwards|y|plus_y|positive_y", Direction::World(Vec3::Y)),
    ("south|southern|southward|southwards|minus_y|negative_y", Direction::World(Vec3::NEG_Y)),
    ("east|eastern|eastward|eastwards|x|plus_x|positive_x", Direction::World(Vec3::X)),
    ("west|western|westward|westwards|minus_x|negative_x", Direction::World(Vec3::NEG_X)),
    ("northeast|north_east|northeastern", Direction::World(vec3(DIAGONAL, DIAGONAL, 0.0))),
    ("northwest|north_west|northwestern", Direction::World(vec3(-DIAGONAL, DIAGONAL, 0.0))),
    ("southeast|south_east|southeastern", Direction::World(vec3(DIAGONAL, -DIAGONAL, 0.0))),
    ("southwest|south_west|southwestern", Direction::World(vec3(-DIAGONAL, -DIAGONAL, 0.0))),
    ("up|upward|upwards|higher|z|plus_z|positive_z", Direction::World(Vec3::Z)),
    ("down|downward|downwards|lower|minus_z|negative_z", Direction::World(Vec3::NEG_Z)),
    ("right", Direction::Right(1.0)),
    ("left", Direction::Right(-1.0)),
    ("forward|forwards|ahead", Direction::Forward(1.0)),
    ("back|backward|backwards", Direction::Forward(-1.0)),
];

#[rustfmt::skip]
const METRES: [(&str, f64); 5] = [
    ("m|meter|meters|metre|metres|unit|units", 1.0),
    ("cm|centimeter|centimeters|centimetre|centimetres", 0.01),
    ("mm|millimeter|millimeters|millimetre|millimetres", 0.001),
    ("ft|foot|feet", 0.3048),
    ("inch|inches", 0.0254),
];

#[rustfmt::skip]
const FORMATIONS: [(&str, Formation); 5] = [
    ("randomly|at_random|evenly|scattered|scattered_around|spread|spread_out|spread_around|spread_evenly|dotted|dotted_around|dotted_about|sprinkled|strewn|distributed|here_and_there|spaced_out|evenly_spaced|apart|far_apart|well_apart|as_far_apart_as_possible|away_from_each_other|out|around|about|all_over|all_around|in_random_places", Formation::Scattered),
    ("in|into|as? a|1? straight|neat? line|row|queue|single_file", Formation::Line),
    ("lined_up|side_by_side", Formation::Line),
    ("in|into|as a? circle|ring", Formation::Ring),
    ("together|close_together|in_a_group|in_a_cluster|in_a_huddle|in_a_bunch", Formation::Huddle),
];

const BEFORE_A_PLACE: &str = "somewhere|anywhere|standing|placed|positioned|located|right|just|all|over|up|down|out|but|hanging|hanging_out|\
    lurking|waiting|hiding|wandering|roaming|patrolling|lying|sitting|loitering|tucked|tucked_away|stationed|posted? *";
const FAR: &str = "far_away|far_from_here|away_from_here|away_from_me|at_the_far_end|on_the_far_side|at_the_other_end";
const FAR_CORNER: &str = "in|at|to|into the|a far|farthest|furthest|opposite corner of? *?";
const WAY_IN: &str =
    "at|near|by|beside|next_to|guarding|outside|to the? entrance|entry|way_in to|of|into *";
const HERE: &str = "here|there|right_here|right_there|over_here|over_there|to_here|around_here|near_here|near_me|next_to_me|to_me|nearby|\
    at_the_cursor|at_my_cursor|to_the_cursor|at_the_pointer|under_the_cursor|at_the_mouse|at_this_spot|on_this_spot|in_this_spot|at_this_point|\
    at_this_location|at_this_position|where_i_am|where_i_m_pointing|where_i_am_pointing";

impl Parser<'_> {
    /// Reads any number of phrases that say where things are, or what they are like.
    pub fn details(&self, words: &[Word]) -> Option<Details> {
        if words.is_empty() {
            return Some(Details::default());
        }
        self.read(words, "* and|but? *?", |[first, rest]| {
            self.detail(first)?.and(self.details(rest)?)
        })
    }

    /// Reads where things are to go. It is never where they are, as "in the hall" is in "in the hall to the garden".
    pub fn destination(&self, words: &[Word]) -> Option<Details> {
        let details = self.details(words)?;
        let is_source = |(index, place): (usize, &Place)| {
            matches!(place, Place::From(_))
                || index > 0
                    && matches!(place, Place::To(_))
                    && matches!(
                        details.places[0],
                        Place::In(_) | Place::Near(_) | Place::ThisRoom
                    )
        };
        (!details.places.iter().enumerate().any(is_source)).then_some(details)
    }

    pub fn number(&self, words: &[Word]) -> Option<f64> {
        let [word] = words else { return None };
        word.number().filter(|_| !word.is_quotation)
    }

    /// Reads a length in metres. A bare number is one too.
    pub fn length(&self, words: &[Word]) -> Option<f64> {
        let with_unit = || {
            self.read(words, "about|around|roughly? * *", |[number, unit]| {
                let number = self
                    .number(number)
                    .or(self.is(number, "a|an").then_some(1.0))?;
                Some(number * self.choose(unit, &METRES)?)
            })
        };
        self.number(words)
            .or_else(with_unit)
            .filter(|metres| metres.abs() <= 1e5)
    }

    pub fn direction(&self, words: &[Word]) -> Option<Direction> {
        self.read(
            words,
            "to|towards|toward|along|on|in|further? the? * axis|direction?",
            |[name]| self.choose(name, &DIRECTIONS),
        )
    }

    /// Reads what comes after "facing".
    pub fn facing(&self, words: &[Word]) -> Option<Facing> {
        #[rustfmt::skip]
        let plain = [
            ("$towards? here|me|the_cursor|this_way", Facing::Here),
            ("in|inward|inwards|each_other|1_another|into_the_room", Facing::Inwards),
            ("$towards? the middle|center|centre of_the_room?", Facing::Inwards),
            ("out|outward|outwards", Facing::Outwards),
            ("$towards? the wall|walls", Facing::Outwards),
            ("away_from the wall|walls", Facing::Inwards),
        ];
        (self.choose(words, &plain))
            .or_else(|| self.bearing(words).map(Facing::Along))
            .or_else(|| {
                self.read(words, "away_from *", |[it]| {
                    Some(Facing::AwayFrom(self.landmark(it)?.into()))
                })
            })
            .or_else(|| {
                self.read(words, "$towards? *", |[it]| {
                    Some(Facing::Towards(self.landmark(it)?.into()))
                })
            })
    }

    /// Reads a direction that lies along the floor, and that owes nothing to the way that anything faces.
    fn bearing(&self, words: &[Word]) -> Option<Direction> {
        self.direction(words).filter(|direction| match direction {
            Direction::World(way) => way.z == 0.0,
            Direction::Right(_) => true,
            Direction::Forward(_) => false,
        })
    }

    fn detail(&self, words: &[Word]) -> Option<Details> {
        let facing = || {
            self.read(
                words,
                "all? facing|looking|pointing|aimed|watching|turned *",
                |[it]| self.facing(it),
            )
        };
        let spacing = || self.read(words, "spaced? * apart", |[length]| self.length(length));
        (self.choose(words, &FORMATIONS).map(Details::in_formation))
            .or_else(|| self.read(words, BEFORE_A_PLACE, |[place]| self.place(place)))
            .or_else(|| {
                facing().map(|facing| Details {
                    facing: Some(facing),
                    ..Details::default()
                })
            })
            .or_else(|| {
                spacing().map(|metres| Details {
                    spacing: Some(metres as f32),
                    ..Details::default()
                })
            })
            .or_else(|| self.description(words).map(Details::with))
            .or_else(|| {
                self.is(words, "somewhere|anywhere|on_the_floor|on_the_ground")
                    .then(Details::default)
            })
    }

    fn place(&self, words: &[Word]) -> Option<Details> {
        let part_of_room = |[part, room]: [&[Word]; 2]| {
            Details::at(self.part(part)?).and(Details::at(self.area(room)?))
        };
        let whole = || {
            (self.is(words, HERE).then_some(Place::Here))
                .or_else(|| {
                    self.is(words, "in_here|into_here")
                        .then_some(Place::ThisRoom)
                })
                .or_else(|| {
                    self.is(words, "everywhere|all_over_the_place")
                        .then_some(Place::Everywhere)
                })
                // A level may have a node called "North Wall", or a room called "Corner".
                .or_else(|| self.part(words))
                .or_else(|| self.read(words, "$in *", |[area]| self.area(area)))
                .or_else(|| {
                    self.read(
                        words,
                        "to|into|over_to|around|all_around|round|on|from|for|along *",
                        |[area]| {
                            self.area(area)
                                .filter(|place| !matches!(place, Place::In(_)))
                        },
                    )
                })
                .or_else(|| self.relation(words))
        };
        let far_corner = |[room]: [&[Word]; 1]| {
            let mut places = vec![Place::Corner(None), Place::FarFromHere];
            if !room.is_empty() {
                places.push(self.area(room)?);
            }
            Some(Details {
                places,
                ..Details::default()
            })
        };
        (self.read(words, "* of *", part_of_room))
            .or_else(|| self.read(words, FAR_CORNER, far_corner))
            .or_else(|| whole().map(Details::at))
    }

    /// Reads a room, or the whole level.
    pub fn area(&self, words: &[Word]) -> Option<Place> {
        #[rustfmt::skip]
        let plain = [
            ("this|that|the_current|my room|area|space", Place::ThisRoom),
            ("the|the_whole|the_entire|its|their? room|floor|area", Place::TheRoom),
            ("the|this|the_whole|the_entire? level|map|scene|world|place", Place::Everywhere),
        ];
        self.choose(words, &plain)
            .or_else(|| self.room(words).map(Place::In))
    }

    /// Reads a part of a room, such as a corner.
    fn part(&self, words: &[Word]) -> Option<Place> {
        let side = |name: &[Word]| match name {
            [] => Some(None),
            name => self.bearing(name).map(Some),
        };
        let walls = "along|against|up_against|by|near|next_to|beside|around|on|to|at|lining|close_to the|a|1? *? wall|walls|edge|edges|perimeter";
        (self
            .is(
                words,
                "in|at|to|into|near|around|towards|down|along|through the? very? middle|center|centre",
            )
            .then_some(Place::Middle))
        .or_else(|| {
            self.is(words, "away_from|far_from|off the wall|walls|edge|edges")
                .then_some(Place::Middle)
        })
        .or_else(|| {
            self.is(words, "away_from|far_from the middle|center|centre")
                .then_some(Place::Walls(None))
        })
        .or_else(|| self.is(words, FAR).then_some(Place::FarFromHere))
        .or_else(|| {
            self.is(
                words,
                "in|at|to|into each|every|all_4|all_the|all|the_4 corner|corners",
            )
            .then_some(Place::EachCorner)
        })
        .or_else(|| {
            self.read(
                words,
                "in|at|to|into|near the|a|1? *? corner|corners",
                |[name]| side(name).map(Place::Corner),
            )
        })
        .or_else(|| self.read(words, walls, |[name]| side(name).map(Place::Walls)))
        .or_else(|| {
            self.read(
                words,
                "in|at|on|to|along the * side|end|half|part?",
                |[name]| self.bearing(name).map(Place::Side),
            )
        })
    }

    /// Reads a place that is given by something in the level.
    fn relation(&self, words: &[Word]) -> Option<Place> {
        type Relation = fn(Things) -> Place;
        #[rustfmt::skip]
        let relations: [(&str, Relation); 9] = [
            ("$near *", Place::Near),
            ("at|guarding *", Place::Near),
            ("to|into|over_to|back_to|towards|toward *", Place::To),
            ("from|out_of *", Place::From),
            ("on|onto|on_top_of|above|over *", Place::On),
            ("around|round|all_around|surrounding *", Place::Around),
            ("away_from|far_from|far_away_from|well_away_from|further_from|farther_from|further_away_from|not_near|nowhere_near|opposite|across_from|as_far_as_possible_from *", Place::Far),
            ("flanking|on_either_side_of|on_each_side_of|on_both_sides_of|either_side_of *", Place::Flanking),
            ("along|down *", Place::In),
        ];
        let point = |[x, y, z]: [&[Word]; 3]| {
            let z = if z.is_empty() {
                Some(f64::NAN)
            } else {
                self.number(z)
            };
            let point = glam::dvec3(self.number(x)?, self.number(y)?, z?).as_vec3();
            (!point.abs().cmpgt(Vec3::splat(1e5)).any()).then_some(Place::Point(point))
        };
        let beside = |[distance, way, it]: [&[Word]; 3]| {
            let distance = if distance.is_empty() {
                None
            } else {
                Some(self.length(distance)? as f32)
            };
            let own = [
                ("in_front_of|before|ahead_of", Direction::Forward(1.0)),
                ("behind", Direction::Forward(-1.0)),
            ];
            let way = self
                .choose(way, &own)
                .or_else(|| self.read(way, "* of", |[way]| self.bearing(way)))?;
            Some(Place::Beside(self.landmark(it)?, way, distance))
        };
        let related = |(pattern, place): (&str, Relation)| {
            self.read(words, pattern, |[it]| self.landmark(it).map(place))
        };
        // What is near a room is at its doorways.
        (self.read(words, WAY_IN, |[room]| self.room(room).map(Place::Near)))
            .or_else(|| relations.into_iter().find_map(related))
            .or_else(|| {
                self.read(words, "in? between * and *", |[a, b]| {
                    Some(Place::Between(self.landmark(a)?, self.landmark(b)?))
                })
            })
            .or_else(|| {
                self.read(words, "within * of *", |[length, it]| {
                    Some(Place::Within(
                        self.landmark(it)?,
                        self.length(length)? as f32,
                    ))
                })
            })
            .or_else(|| self.read(words, "*? * *", beside))
            .or_else(|| self.read(words, "at|to position|coordinates? * * *?", point))
            .or_else(|| {
                self.is(words, "at|to the origin")
                    .then_some(Place::Point(Vec3::ZERO))
            })
    }
}
