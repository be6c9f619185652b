//! Finding the nodes that a noun phrase names.

use glam::{Vec3, Vec3Swizzles};
use maquette_feature_level::rooms::{DOOR, ENTRY};
use maquette_scene::{NodeId, Slot};
use rustc_hash::FxHashSet;

use super::{
    Planner, Refusal, fields,
    survey::{Entry, Tier, class_called},
};
use crate::language::{
    lexicon::{Model, sense_of},
    meaning::{Noun, Pick, Place, Quantity, Said, Setting, Subject, Things},
    vocabulary::ROOM,
    words::key_of_name,
};

/// How far "near" reaches when it tells which things are meant, in metres.
const NEAR: f32 = 4.0;
/// A mesh that is larger than this, in metres, is part of the building and not something in it.
pub const LARGEST_FURNITURE: f32 = 5.0;

/// What some things are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// They are to be changed, so there must be no doubt which are meant.
    Target,
    /// A room is meant if the noun fits one.
    Area,
    /// Something is to go by them. Those in this room are preferred, and then the nearest.
    Landmark(Option<NodeId>),
}

impl Planner<'_> {
    pub(super) fn find_all(&self, group: &[Things]) -> Result<Vec<Slot>, Refusal> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for things in group {
            all.extend(
                self.find(things, Purpose::Target)?
                    .into_iter()
                    .filter(|&slot| seen.insert(slot)),
            );
        }
        Ok(all)
    }

    /// The nodes that a phrase names. There is at least one.
    pub(super) fn find(&self, things: &Things, purpose: Purpose) -> Result<Vec<Slot>, Refusal> {
        let mut found = self.candidates(things, purpose)?;
        let name = match &things.subject {
            Subject::Named(noun) => format!(
                "“{}”",
                [&noun.epithets[..], std::slice::from_ref(&noun.text)]
                    .concat()
                    .join(" ")
            ),
            _ => "object".to_owned(),
        };
        if found.is_empty() {
            return Err(format!("The level has no {name}."));
        }
        found.retain(|&slot| {
            things
                .details
                .settings
                .iter()
                .all(|setting| fields::has(&self.graph[slot].node, setting))
        });
        let mut origin = None;
        for place in &things.details.places {
            self.keep_in(place, things.is_plural(), &mut found, &mut origin)?;
        }
        let spared = self.find_all(&things.except)?;
        found.retain(|slot| !spared.contains(slot));
        let origin = origin.unwrap_or_else(|| self.here());
        if let Some(pick) = things.pick {
            found = self.pick(pick, things, origin, found);
        }
        match things.quantity {
            _ if found.is_empty() => Err(format!("No {name} fits the rest of that description.")),
            Quantity::Count(count) if count == 0 || count > found.len() => Err(format!(
                "That asks for {count} of {name}, and there are {}.",
                found.len()
            )),
            Quantity::Count(count) | Quantity::About(count) => Ok(self
                .nearest_first(found, origin)
                .into_iter()
                .take(count)
                .collect()),
            _ => self.settle_on(things, purpose, found, origin),
        }
    }

    /// Whether something is in a room. A door is in both of those that it joins.
    pub(super) fn is_in(&self, slot: Slot, room: Option<NodeId>) -> bool {
        let at = self.position(slot);
        match room.and_then(|room| self.rooms.room(room)) {
            Some(room) if self.graph[slot].node.is_a(DOOR) => {
                room.footprint.bounds.distance_to(at) < 0.6
            }
            _ => self.room_at(at) == room,
        }
    }

    /// The rooms that a phrase names.
    pub(super) fn find_rooms(&self, things: &Things) -> Result<Vec<NodeId>, Refusal> {
        let found = self.find(things, Purpose::Area)?;
        let rooms = found
            .iter()
            .map(|&slot| self.as_room(slot))
            .collect::<Option<_>>();
        rooms.ok_or_else(|| {
            format!(
                "{} is not a room. Say “near” to go by it.",
                self.list(&found)
            )
        })
    }

    /// All that the phrase's noun fits, whatever else it says.
    fn candidates(&self, things: &Things, purpose: Purpose) -> Result<Vec<Slot>, Refusal> {
        let entries = self.survey.entries.iter();
        match &things.subject {
            Subject::It if self.topic.is_empty() => {
                Err("Nothing is selected, so say which thing you mean.".to_owned())
            }
            Subject::It => Ok(self
                .topic
                .iter()
                .filter_map(|address| self.graph.find(address))
                .collect()),
            Subject::Everything if things.pick == Some(Pick::Selected) => {
                Ok(entries.map(|entry| entry.slot).collect())
            }
            Subject::Everything => {
                let is_contents =
                    things.details.settings.is_empty() && !things.details.places.is_empty();
                let objects = entries
                    .filter(|entry| entry.tier == Tier::Object)
                    .map(|entry| entry.slot);
                Ok(objects
                    .filter(|&slot| {
                        self.graph[slot].address.own().is_some()
                            && !(is_contents && self.is_fixture(slot))
                    })
                    .collect())
            }
            Subject::Named(noun) => {
                let fits = self.fitting(noun);
                let is_exact_room = |entry: &&Entry| {
                    entry.tier == Tier::Room
                        && (purpose == Purpose::Area || entry.name.whole == noun.key)
                };
                let tier = fits
                    .iter()
                    .copied()
                    .find(is_exact_room)
                    .or(fits.iter().copied().min_by_key(|entry| entry.tier))
                    .map(|entry| entry.tier);
                Ok(fits
                    .into_iter()
                    .filter(|entry| Some(entry.tier) == tier)
                    .map(|entry| entry.slot)
                    .collect())
            }
        }
    }

    /// The entries that a noun fits by their name, tag, blueprint, file or class.
    pub(super) fn fitting(&self, noun: &Noun) -> Vec<&Entry> {
        let sense = sense_of(&noun.key)
            .map(|(_, sense)| sense)
            .filter(|sense| sense.is_general);
        let class = class_called(self.history.document(), &noun.key);
        let is_of_sense = |entry: &Entry| {
            let node = &self.graph[entry.slot].node;
            // A project's own Pickup is meant, and not the items that the word would otherwise stand for.
            sense.filter(|_| class.is_none()).is_some_and(|sense| {
                let has_mark = |(field, value): (&str, &str)| fields::has(node, &Setting::new(&key_of_name(field), Said::Words(value.to_owned())));
                matches!(sense.model, Model::Class(classes) if classes.iter().any(|class| node.is_a(class))) && sense.mark.is_none_or(has_mark)
            })
        };
        let fits = |entry: &&Entry| {
            let node = &self.graph[entry.slot].node;
            let is_named = entry.name.whole == noun.key
                || entry.name.partial.contains(&noun.key)
                || entry.labels.contains(&noun.key);
            let is_any_room = noun.key == ROOM && entry.tier == Tier::Room;
            (is_named
                || is_any_room
                || class.is_some_and(|class| node.is_a(&class.id))
                || is_of_sense(entry))
                && noun
                    .epithets
                    .iter()
                    .all(|epithet| node.name.to_lowercase().contains(epithet))
        };
        self.survey.entries.iter().filter(fits).collect()
    }

    /// Whether something belongs to the building, and so is not among the things that are in a room.
    fn is_fixture(&self, slot: Slot) -> bool {
        let node = &self.graph[slot].node;
        match node.class() {
            Some(_) => [DOOR, ENTRY, "sun"].iter().any(|class| node.is_a(class)),
            None => {
                self.bounds(slot).size().max_element() > LARGEST_FURNITURE
                    || self
                        .graph
                        .ancestors(slot)
                        .any(|above| self.as_room(above).is_some())
            }
        }
    }

    /// Keeps the things that are at a place. A place that is given by something else becomes the `origin` that nearness is measured from.
    fn keep_in(
        &self,
        place: &Place,
        is_plural: bool,
        found: &mut Vec<Slot>,
        origin: &mut Option<Vec3>,
    ) -> Result<(), Refusal> {
        let rooms = match place {
            Place::Everywhere => return Ok(()),
            Place::In(things) | Place::From(things) => {
                self.find_rooms(things)?.into_iter().map(Some).collect()
            }
            Place::Around(things) | Place::On(things)
                if let Ok(rooms) = self.find_rooms(things) =>
            {
                rooms.into_iter().map(Some).collect()
            }
            Place::Near(things)
            | Place::Around(things)
            | Place::On(things)
            | Place::Within(things, _) => {
                let landmarks = self.find(things, Purpose::Landmark(self.room_at(self.here())))?;
                let reach = match place {
                    Place::Within(_, metres) => *metres,
                    Place::On(_) => self.bounds(landmarks[0]).size().xy().length() * 0.5,
                    _ => NEAR,
                };
                let distance = |slot, landmark| {
                    self.position(slot)
                        .xy()
                        .distance(self.position(landmark).xy())
                };
                found.retain(|&slot| {
                    !landmarks.contains(&slot)
                        && landmarks
                            .iter()
                            .any(|&landmark| distance(slot, landmark) <= reach)
                });
                if !is_plural {
                    *found = self
                        .nearest_first(std::mem::take(found), self.position(landmarks[0]))
                        .into_iter()
                        .take(1)
                        .collect();
                }
                *origin = Some(self.position(landmarks[0]));
                return Ok(());
            }
            _ => vec![self.room_at(self.here())],
        };
        found.retain(|&slot| rooms.iter().any(|&room| self.is_in(slot, room)));
        Ok(())
    }

    fn pick(&self, pick: Pick, things: &Things, origin: Vec3, mut found: Vec<Slot>) -> Vec<Slot> {
        let count = match things.quantity {
            Quantity::Count(count) => count,
            _ => 1,
        };
        let size = |slot| self.bounds(slot).size().element_product().to_bits();
        match pick {
            Pick::Selected => {
                return found
                    .into_iter()
                    .filter(|&slot| self.is_selected(slot))
                    .collect();
            }
            Pick::Nearest => found = self.nearest_first(found, origin),
            Pick::Farthest => {
                found = self
                    .nearest_first(found, origin)
                    .into_iter()
                    .rev()
                    .collect()
            }
            Pick::Largest => found.sort_by_cached_key(|&slot| std::cmp::Reverse(size(slot))),
            Pick::Smallest => found.sort_by_cached_key(|&slot| size(slot)),
            Pick::Nth(index) => found = found.split_off(index.min(found.len())),
            Pick::Last => found.reverse(),
        }
        found.into_iter().take(count).collect()
    }

    /// Narrows things down by where the user is, as far as the phrase calls for.
    fn settle_on(
        &self,
        things: &Things,
        purpose: Purpose,
        mut found: Vec<Slot>,
        origin: Vec3,
    ) -> Result<Vec<Slot>, Refusal> {
        let Subject::Named(noun) = &things.subject else {
            return Ok(found);
        };
        if let Purpose::Landmark(room) = purpose
            && !matches!(things.quantity, Quantity::All | Quantity::Each)
        {
            prefer(&mut found, |slot| {
                self.as_room(slot).is_none() && self.is_in(slot, room)
            });
        }
        if things.is_plural()
            && !(found.len() > 1 && purpose == Purpose::Area && self.is_called(&found, noun))
        {
            return Ok(found);
        }
        let (room, pointed) = (
            self.room_at(origin),
            self.situation
                .pointer
                .as_ref()
                .and_then(|pointer| pointer.object.as_ref()),
        );
        let is_exact = |slot| self.is_called(&[slot], noun);
        // Many doors are called "Door", but only one thing is called "Patrol 1" or "Reactor".
        let is_class = class_called(self.history.document(), &noun.key).is_some();
        prefer(&mut found, |slot| {
            !is_class && (noun.key.contains('#') || self.as_room(slot).is_some()) && is_exact(slot)
        });
        prefer(&mut found, |slot| self.is_selected(slot));
        prefer(&mut found, |slot| {
            Some(&self.graph[slot].address) == pointed
        });
        prefer(&mut found, |slot| {
            !is_class && is_exact(slot) && self.is_in(slot, room)
        });
        prefer(&mut found, |slot| self.is_in(slot, room));
        prefer(&mut found, |slot| !is_class && is_exact(slot));
        let found = self.nearest_first(found, origin);
        if found.len() == 1 || matches!(purpose, Purpose::Landmark(_)) {
            return Ok(vec![found[0]]);
        }
        Err(format!(
            "“{}” could be any of {}. Name one, select it, or say “the nearest” or “all”.",
            noun.text,
            self.list(&found)
        ))
    }

    /// Whether any of some nodes has a noun as its whole name.
    fn is_called(&self, slots: &[Slot], noun: &Noun) -> bool {
        slots.iter().any(|&slot| {
            let name = &self.graph[slot].node.name;
            name.eq_ignore_ascii_case(&noun.text)
                || !noun.is_plural && key_of_name(name) == noun.key
        })
    }

    fn is_selected(&self, slot: Slot) -> bool {
        self.plan
            .selection
            .as_ref()
            .unwrap_or(&self.situation.selection)
            .contains(&self.graph[slot].address)
    }

    pub(super) fn nearest_first(&self, mut slots: Vec<Slot>, origin: Vec3) -> Vec<Slot> {
        // Distances are not negative, so their bits are in the same order as they are.
        slots.sort_by_cached_key(|&slot| self.position(slot).distance(origin).to_bits());
        slots
    }
}

/// Keeps only the better of some nodes, if any are.
fn prefer(found: &mut Vec<Slot>, is_better: impl Fn(Slot) -> bool) {
    if found.iter().any(|&slot| is_better(slot)) {
        found.retain(|&slot| is_better(slot));
    }
}
