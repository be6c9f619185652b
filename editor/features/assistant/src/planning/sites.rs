//! Working out where in a level a sentence's places are.

use glam::{Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Slot};

use super::{Planner, Refusal, finding::Purpose, moving::forward_of};
use crate::{
    language::meaning::{Details, Direction, Facing, Formation, Place, Quantity, Things},
    placement::request::{Focus, Heading, Limit},
};

const TWO_PLACES: &str = "That names two places at once. Say one of them.";

/// One place where things go.
#[derive(Clone)]
pub struct Site {
    /// The rooms that they must be in. With none, they may be anywhere.
    pub rooms: Vec<NodeId>,
    pub focus: Focus,
    pub limits: Vec<Limit>,
    pub formation: Option<Formation>,
    /// Whether the formation may be given up if it does not fit.
    pub is_formation_optional: bool,
    pub spacing: Option<f32>,
    pub heading: Option<Heading>,
    /// The box that they stand on or hang over, in place of the floor.
    pub support: Option<Aabb>,
    /// Coordinates that were given, and so are not to be improved on. An unstated height is not a number.
    pub point: Option<Vec3>,
    /// Whether the user has shown the very spot, so that it counts even if it cannot be reached.
    pub is_pointed_at: bool,
    /// How many times the count goes here, and the fewest things that make sense.
    multiple: usize,
    fewest: usize,
    /// Such as "along the walls" and "in Garden".
    words: Vec<String>,
}

impl Site {
    /// How many things go here, when the sentence says `count`.
    pub fn share_of(&self, count: usize) -> usize {
        count.saturating_mul(self.multiple).max(self.fewest)
    }
}

/// A place with its landmarks looked up.
struct Bound<'a>(&'a Place, Vec<Slot>);

/// Where some sites are, as the end of a clause.
pub fn describe(sites: &[Site]) -> String {
    match sites {
        [only] => only.words.iter().flat_map(|words| [" ", words]).collect(),
        _ if sites.iter().all(|site| site.focus == Focus::None) => {
            format!(", among {} rooms", sites.len())
        }
        _ => format!(", among {} places", sites.len()),
    }
}

impl Planner<'_> {
    /// The sites that some details name: one, or one for each of "every room".
    ///
    /// They are in the room of `home` unless they say otherwise. If they name no place, a thing that
    /// `stays_home` goes at that very point.
    pub(super) fn sites(
        &self,
        details: &Details,
        home: Vec3,
        stays_home: bool,
    ) -> Result<Vec<Site>, Refusal> {
        let mut rooms = None;
        for place in &details.places {
            let named = match place {
                Place::ThisRoom => Vec::from_iter(self.room_at(self.here())),
                Place::In(things) => self.find_rooms(things)?,
                Place::To(things) | Place::On(things) | Place::Around(things)
                    if let Ok(found) = self.find_rooms(things) =>
                {
                    found
                }
                _ => continue,
            };
            if rooms
                .replace(named.clone())
                .is_some_and(|other| other != named)
            {
                return Err(TWO_PLACES.to_owned());
            }
        }
        let rooms = rooms.or(details.places.contains(&Place::Everywhere).then(Vec::new));
        let is_each_room = details.places.iter().filter_map(landmark_of).any(|things| {
            matches!(things.quantity, Quantity::Each | Quantity::All)
                && self.find_rooms(things).is_ok()
        });
        let areas = match rooms {
            Some(rooms) if is_each_room => {
                Vec::from_iter(rooms.into_iter().map(|room| Some(vec![room])))
            }
            rooms => vec![rooms],
        };
        let mut sites = Vec::new();
        for rooms in areas {
            let room = rooms
                .as_ref()
                .map_or(self.room_at(home), |rooms| rooms.first().copied());
            let mut places = details
                .places
                .iter()
                .map(|place| self.bind(place, room, rooms.as_deref()))
                .collect::<Result<Vec<_>, _>>()?;
            let is_each = |Bound(place, found): &Bound| {
                !found.is_empty()
                    && landmark_of(place).is_some_and(|things| things.quantity == Quantity::Each)
                    && !matches!(place, Place::Far(_))
            };
            let repeated = places.iter().position(is_each);
            let turns = repeated.map_or(vec![None], |index| {
                places[index]
                    .1
                    .iter()
                    .map(|&slot| Some((index, slot)))
                    .collect()
            });
            for turn in turns {
                turn.into_iter()
                    .for_each(|(index, slot)| places[index].1 = vec![slot]);
                sites.push(self.site(details, &places, rooms.clone(), home)?);
            }
        }
        if let [site] = &mut sites[..]
            && details.places.is_empty()
        {
            /// How far from the user things go in a level that has no rooms to hold them, in metres.
            const OUTDOORS: f32 = 15.0;
            if stays_home {
                (site.focus, site.is_pointed_at) =
                    (Focus::Points(vec![home]), self.situation.pointer.is_some());
            } else if site.rooms.is_empty() {
                site.limits.push(Limit::Within(home, OUTDOORS));
            }
        }
        Ok(sites)
    }

    /// A direction as a vector of the world. Forward is the way that `slot` faces.
    pub(super) fn vector(&self, direction: Direction, slot: Option<Slot>) -> Vec3 {
        match direction {
            Direction::World(way) => way,
            Direction::Right(sign) => self.situation.right * sign,
            Direction::Forward(sign) => {
                slot.map_or(Vec2::Y, |slot| forward_of(&self.graph[slot]))
                    .extend(0.0)
                    * sign
            }
        }
    }

    /// What things are to face. A landmark in `room` is preferred.
    pub(super) fn heading(
        &self,
        facing: &Facing,
        room: Option<NodeId>,
    ) -> Result<Heading, Refusal> {
        let points = |things| {
            Ok::<_, Refusal>(Vec::from_iter(
                self.find(things, Purpose::Landmark(room))?
                    .into_iter()
                    .map(|slot| self.position(slot)),
            ))
        };
        Ok(match facing {
            Facing::Towards(things) => Heading::Towards(points(things)?),
            Facing::AwayFrom(things) => Heading::AwayFrom(points(things)?[0]),
            Facing::Along(direction) => Heading::Along(self.vector(*direction, None).xy()),
            Facing::Here => Heading::Towards(vec![self.here()]),
            Facing::Inwards => Heading::Inwards,
            Facing::Outwards => Heading::Outwards,
        })
    }

    /// Looks up a place's landmarks, unless they are the rooms that it names.
    fn bind<'p>(
        &self,
        place: &'p Place,
        room: Option<NodeId>,
        rooms: Option<&[NodeId]>,
    ) -> Result<Bound<'p>, Refusal> {
        let find = |things: &Things| self.find(things, Purpose::Landmark(room));
        let mut found = match (place, landmark_of(place)) {
            (
                Place::In(things) | Place::To(things) | Place::On(things) | Place::Around(things),
                _,
            ) if self.find_rooms(things).is_ok() => Vec::new(),
            (Place::Between(a, b), _) => vec![find(a)?[0], find(b)?[0]],
            // To be away from the door is to be away from all that the room has.
            (Place::Far(things), _) if things.pick.is_none() => {
                let mut all = find(&Things {
                    quantity: Quantity::All,
                    ..things.clone()
                })?;
                all.retain(|&slot| self.is_in(slot, room));
                if all.is_empty() { find(things)? } else { all }
            }
            (_, Some(things)) => find(things)?,
            (_, None) => Vec::new(),
        };
        if let Some(rooms) = rooms.filter(|rooms| !rooms.is_empty() && !found.is_empty())
            && !matches!(
                place,
                Place::Far(_) | Place::Beside(..) | Place::Between(..)
            )
        {
            let named = self.list(&found);
            found.retain(|&slot| {
                self.as_room(slot).is_some()
                    || rooms.iter().any(|&room| self.is_in(slot, Some(room)))
            });
            found
                .first()
                .ok_or_else(|| format!("{named} is not in that room."))?;
        }
        Ok(Bound(place, found))
    }

    fn site(
        &self,
        details: &Details,
        places: &[Bound],
        rooms: Option<Vec<NodeId>>,
        home: Vec3,
    ) -> Result<Site, Refusal> {
        let mut site = Site {
            rooms: Vec::new(),
            focus: Focus::None,
            limits: Vec::new(),
            formation: details.formation,
            is_formation_optional: false,
            spacing: details.spacing,
            heading: None,
            support: None,
            point: None,
            is_pointed_at: false,
            multiple: 1,
            fewest: 0,
            words: Vec::from_iter(details.formation.map(|formation| {
                ["scattered", "together", "in a line", "in a ring"][formation as usize].to_owned()
            })),
        };
        let home_room = self.room_at(home);
        let mut implied = Vec::from_iter(home_room);
        for Bound(place, landmarks) in places {
            let had_focus = site.focus.clone();
            let words = self.narrow_site(&mut site, place, landmarks)?;
            if had_focus != Focus::None && site.focus != had_focus {
                return Err(TWO_PLACES.to_owned());
            }
            site.words.extend(words);
            let outside = |&slot: &Slot| {
                self.as_room(slot)
                    .map(|room| Vec::from_iter(self.rooms.neighbours(room)))
            };
            let beside = |&slot: &Slot| {
                if self.is_in(slot, home_room) {
                    home_room
                } else {
                    self.room_at(self.position(slot))
                }
            };
            match (place, &site.focus) {
                (Place::Far(_), _) => implied.retain(|room| {
                    landmarks
                        .iter()
                        .all(|&slot| self.as_room(slot) != Some(*room))
                }),
                (
                    Place::Here | Place::Point(_) | Place::Between(..) | Place::Beside(..),
                    Focus::Points(points),
                ) => implied = Vec::from_iter(self.room_at(points[0])),
                _ if !landmarks.is_empty() => {
                    implied = landmarks
                        .iter()
                        .flat_map(|slot| outside(slot).unwrap_or(Vec::from_iter(beside(slot))))
                        .collect()
                }
                _ => {}
            }
        }
        site.rooms = rooms.unwrap_or(implied);
        site.rooms.sort();
        site.rooms.dedup();
        if let Some(facing) = &details.facing {
            site.heading = Some(self.heading(facing, site.rooms.first().copied())?);
        }
        let slots = Vec::from_iter(
            site.rooms
                .iter()
                .filter_map(|&room| self.graph.find(&room.into())),
        );
        site.words
            .extend((!slots.is_empty()).then(|| format!("in {}", self.list(&slots))));
        Ok(site)
    }

    /// Adds what one place says to a site, and returns words for it.
    fn narrow_site(
        &self,
        site: &mut Site,
        place: &Place,
        landmarks: &[Slot],
    ) -> Result<Option<String>, Refusal> {
        let plan = |direction: &Option<Direction>| {
            direction.map(|direction| self.vector(direction, None).xy())
        };
        let (names, first) = (self.list(landmarks), landmarks.first().copied());
        let points = Vec::from_iter(landmarks.iter().map(|&slot| self.position(slot)));
        let doorways = |&slot: &Slot| {
            Some(Vec::from_iter(
                self.rooms
                    .room(self.as_room(slot)?)?
                    .footprint
                    .hooks
                    .iter()
                    .map(|hook| hook.at),
            ))
        };
        let mut focus_on = |focus, words: &str| {
            site.focus = focus;
            Some(words.to_owned())
        };
        Ok(match (place, first) {
            (Place::Here, _) => {
                site.is_pointed_at = self.situation.pointer.is_some();
                focus_on(Focus::Points(vec![self.here()]), "here")
            }
            (Place::Point(point), _) => {
                site.point = Some(*point);
                focus_on(
                    Focus::Points(vec![point.with_z(if point.z.is_nan() {
                        self.here().z
                    } else {
                        point.z
                    })]),
                    &format!("at {}, {}", point.x, point.y),
                )
            }
            (Place::Middle, _) => focus_on(Focus::Middle, "in the middle"),
            (Place::Corner(side), _) => focus_on(Focus::Corners(plan(side)), "in the corners"),
            (Place::EachCorner, _) => {
                site.multiple = 4;
                focus_on(Focus::Corners(None), "in each corner")
            }
            (Place::Between(..), _) => focus_on(
                Focus::Points(vec![points[0].midpoint(points[1])]),
                &format!("between {names}"),
            ),
            (Place::Near(_) | Place::To(_), Some(_)) => {
                let near = landmarks
                    .iter()
                    .zip(&points)
                    .flat_map(|(slot, &at)| doorways(slot).unwrap_or(vec![at]));
                focus_on(Focus::Points(near.collect()), &format!("near {names}"))
            }
            (Place::Around(_), Some(_)) => {
                site.is_formation_optional = site.formation.is_none();
                site.formation.get_or_insert(Formation::Ring);
                focus_on(Focus::Points(points), &format!("around {names}"))
            }
            (Place::On(_), Some(slot)) => {
                site.support = Some(self.bounds(slot));
                focus_on(Focus::Points(points), &format!("on {names}"))
            }
            (Place::Beside(_, direction, distance), Some(slot)) => {
                let way = self.vector(*direction, Some(slot));
                let edge = 0.5 * self.bounds(slot).size().dot(way.abs());
                site.limits.push(Limit::Beyond(points[0], way.xy()));
                let spot = points[0] + way * distance.unwrap_or(edge + 1.0);
                site.point =
                    distance.map(|_| spot.with_z(if way.z == 0.0 { f32::NAN } else { spot.z }));
                let words =
                    distance.map_or("beside".to_owned(), |metres| format!("{metres} m from"));
                focus_on(Focus::Points(vec![spot]), &format!("{words} {names}"))
            }
            (Place::Within(_, metres), Some(_)) => {
                site.limits.push(Limit::Within(points[0], *metres));
                Some(format!("within {metres} m of {names}"))
            }
            (Place::Far(_), _) => {
                site.limits.push(Limit::FarFrom(points));
                Some(format!("away from {names}"))
            }
            (Place::FarFromHere, _) => {
                site.limits.push(Limit::FarFrom(vec![self.here()]));
                Some("away from here".to_owned())
            }
            (Place::Flanking(_), Some(slot)) => {
                let across = forward_of(&self.graph[slot]).perp().extend(0.0);
                let reach = 0.5 * self.bounds(slot).size().dot(across.abs()) + 0.8;
                site.fewest = 2;
                focus_on(
                    Focus::Points(vec![points[0] + across * reach, points[0] - across * reach]),
                    &format!("on both sides of {names}"),
                )
            }
            (Place::Everywhere, _) => Some("all over the level".to_owned()),
            (Place::Walls(side), _) => {
                site.limits.push(Limit::Walls(plan(side)));
                Some(
                    if side.is_some() {
                        "along that wall"
                    } else {
                        "along the walls"
                    }
                    .to_owned(),
                )
            }
            (Place::Side(direction), _) => {
                site.limits
                    .push(Limit::Side(self.vector(*direction, None).xy()));
                Some("on that side".to_owned())
            }
            (Place::From(_), _) => return Err("Say where that is to go.".to_owned()),
            _ => None,
        })
    }
}

fn landmark_of(place: &Place) -> Option<&Things> {
    match place {
        Place::In(things)
        | Place::To(things)
        | Place::From(things)
        | Place::On(things)
        | Place::Around(things)
        | Place::Near(things)
        | Place::Within(things, _)
        | Place::Far(things)
        | Place::Flanking(things)
        | Place::Beside(things, ..) => Some(things),
        _ => None,
    }
}
