//! Making new things.

use std::path::PathBuf;

use glam::Vec3;
use maquette_feature_level::rooms::ENTRY;
use maquette_geom::Solid;
use maquette_scene::{Address, Class, EditError, Kind, NodeId, Position, Selection};
use maquette_workbench::{
    blueprints::PlaceBlueprint,
    edit::Edit,
    edits::{
        add::{AddPrimitive, Primitive},
        naming::Names,
        prefabs::{PlaceInstance, Site},
    },
    units::sentence,
};

use super::{
    Planner, Refusal,
    finding::Purpose,
    survey::{BLUEPRINT, Tier, class_called},
};
use crate::language::{
    lexicon::{Model, sense_of},
    meaning::{Details, Formation, Noun, Place, Quantity, Said, Setting, Subject, Things},
    vocabulary::ROOM,
    words::key_of_name,
};

/// The most things that one clause adds.
const MOST_ADDED: usize = 500;
/// How many "crates" are, when no number is given.
const SEVERAL: usize = 4;

/// What new things are made from.
enum Source {
    Class(String),
    Solid(Solid),
    File(PathBuf),
    Blueprint(PlaceBlueprint),
    /// A node of the level.
    Original(NodeId),
}

/// How to make what a noun stands for.
struct Recipe {
    source: Source,
    /// The name to give it, in place of the one that it comes with.
    name: Option<String>,
    settings: Vec<Setting>,
}

impl Planner<'_> {
    pub(super) fn add(&mut self, things: &Things) -> Result<String, Refusal> {
        let Subject::Named(noun) = &things.subject else {
            return Err("Say what to add.".to_owned());
        };
        let mut recipe = self.recipe(noun)?;
        if matches!(&recipe.source, Source::Class(class) if class == ENTRY)
            && (self.entry().is_some() || things.is_plural())
        {
            return Err(
                "A level has one entry point. Say “move the entry point here” to move it."
                    .to_owned(),
            );
        }
        recipe
            .settings
            .extend(things.details.settings.iter().cloned());
        let count = match things.quantity {
            Quantity::Count(count) | Quantity::About(count) => count,
            _ if things.is_plural()
                && !matches!(self.source_name(&recipe), Some(name) if name.eq_ignore_ascii_case(&noun.text)) =>
            {
                SEVERAL
            }
            _ => 1,
        };
        self.make(&recipe, &noun.epithets, count, &things.details)
    }

    pub(super) fn copy(
        &mut self,
        things: &Things,
        count: usize,
        details: &Details,
    ) -> Result<String, Refusal> {
        let (mut clauses, mut copies) = (Vec::new(), Vec::new());
        let originals = self.addresses(&self.find(things, Purpose::Target)?);
        for address in originals {
            let slot = self
                .graph
                .find(&address)
                .filter(|&slot| self.as_room(slot).is_none());
            let (id, _) = address
                .own()
                .zip(slot)
                .ok_or("Rooms and the parts of linked files are not copied by a sentence.")?;
            self.topic = vec![address];
            let beside = Details {
                places: vec![Place::Near(Things::default())],
                ..details.clone()
            };
            let recipe = Recipe {
                source: Source::Original(id),
                name: None,
                settings: details.settings.clone(),
            };
            clauses.push(self.make(
                &recipe,
                &[],
                count,
                if details.places.is_empty() {
                    &beside
                } else {
                    details
                },
            )?);
            copies.append(&mut self.topic);
        }
        self.topic = copies;
        Ok(if clauses.len() <= 3 {
            clauses.join(", and ")
        } else {
            format!("add {} copies", self.topic.len())
        })
    }

    /// The project's classes come first, then what looks like the thing, and then everyday words.
    fn recipe(&self, noun: &Noun) -> Result<Recipe, Refusal> {
        let plain = |source| {
            Ok(Recipe {
                source,
                name: None,
                settings: Vec::new(),
            })
        };
        if let Some(class) = class_called(self.history.document(), &noun.key) {
            return plain(Source::Class(class.id.clone()));
        }
        let bare = Noun {
            epithets: Vec::new(),
            ..noun.clone()
        };
        let fitting = self.fitting(&bare);
        let is_named = |name: &crate::language::vocabulary::NameKeys| {
            name.whole == noun.key || name.partial.contains(&noun.key)
        };
        let mut originals = Vec::from_iter(fitting.iter().filter(|entry| {
            let is_copyable = matches!(entry.tier, Tier::Object | Tier::Group)
                && self.graph[entry.slot].address.own().is_some();
            is_copyable && (is_named(&entry.name) || entry.labels.contains(&noun.key))
        }));
        originals.sort_by_key(|entry| entry.name.whole != noun.key);
        let original = |has_a_look: bool| {
            let looks = |node: &maquette_scene::Node| {
                node.class().is_none()
                    || node.fields.contains_key(BLUEPRINT)
                    || node.fields.contains_key(Class::OWN_MODEL)
            };
            let is_furniture = |slot| {
                self.bounds(slot).size().truncate().max_element()
                    <= 2.0 * super::finding::LARGEST_FURNITURE
            };
            let mut slots = originals.iter().map(|entry| entry.slot);
            let slot = slots
                .find(|&slot| !has_a_look || looks(&self.graph[slot].node) && is_furniture(slot))?;
            self.graph[slot].address.own().map(Source::Original)
        };
        let blueprint = || {
            self.situation
                .blueprints
                .iter()
                .find(|blueprint| key_of_name(&blueprint.name) == noun.key)
        };
        let sense = sense_of(&noun.key);
        let is_general = sense.is_some_and(|(_, sense)| sense.is_general);
        let file = self.survey.prefabs.get(&noun.key).filter(|file| {
            !is_general
                || file
                    .file_stem()
                    .is_some_and(|stem| key_of_name(&stem.to_string_lossy()) == noun.key)
        });
        let likeness = (blueprint().map(|blueprint| Source::Blueprint(blueprint.place.clone())))
            .or_else(|| file.cloned().map(Source::File))
            .or_else(|| original(true).filter(|_| !is_general));
        match (likeness, sense) {
            (Some(source), _) => plain(source),
            (None, Some((singular, sense))) => {
                let mark = sense.mark.map(|(field, value)| {
                    Setting::new(&key_of_name(field), Said::Words(value.to_owned()))
                });
                let source = match sense.model {
                    Model::Class(classes) => Source::Class(classes[0].to_owned()),
                    Model::Sample(path) => Source::File(path.into()),
                    Model::Solid(solid) => Source::Solid(solid),
                };
                let is_entry = sense.model == Model::Class(&[ENTRY]);
                Ok(Recipe {
                    source,
                    name: (!is_entry).then(|| title_case(singular)),
                    settings: Vec::from_iter(mark),
                })
            }
            (None, None) => match original(false) {
                Some(source) => plain(source),
                None if noun.key == ROOM
                    || fitting.iter().any(|entry| entry.tier == Tier::Room) =>
                {
                    Err("Rooms are added in Layout mode, from a kit.".to_owned())
                }
                None => Err(format!(
                    "“{}” is part of a linked file, so there is nothing to copy. Save it as a prefab first.",
                    noun.text
                )),
            },
        }
    }

    /// The name of the file or the node that a recipe starts from. It may end in s, and still be one thing.
    fn source_name(&self, recipe: &Recipe) -> Option<String> {
        match &recipe.source {
            Source::File(path) => Some(path.file_stem()?.to_string_lossy().into()),
            Source::Original(id) => Some(self.history.document().node(*id)?.name.clone()),
            Source::Class(id) => Some(id.clone()),
            Source::Solid(_) | Source::Blueprint(_) => None,
        }
    }

    /// Makes some things at each of the sites that the details name, and returns a clause that says so.
    fn make(
        &mut self,
        recipe: &Recipe,
        epithets: &[String],
        count: usize,
        details: &Details,
    ) -> Result<String, Refusal> {
        let is_loose = details.formation == Some(Formation::Scattered) || count > 1;
        let sites = self.sites(details, self.here(), !is_loose)?;
        let total = sites
            .iter()
            .map(|site| site.share_of(count))
            .fold(0, usize::saturating_add);
        if !(1..=MOST_ADDED).contains(&total) {
            return Err(format!(
                "A sentence adds from 1 to {MOST_ADDED} things, and that would be {total}."
            ));
        }
        let document = self.history.document();
        let mut names = Names::among(
            document
                .subtree(NodeId::ROOT)
                .filter_map(|id| Some(document.node(id)?.name.clone())),
        );
        let first = self.make_one(&recipe.source)?;
        let changes = self.apply_settings(&[first.into()], &recipe.settings)?;
        if self
            .history
            .document()
            .node(first)
            .is_some_and(|node| node.locked)
        {
            return Err("That has no lock in the game. Add it without one.".to_owned());
        }
        let is_christened = recipe
            .settings
            .iter()
            .any(|setting| setting.field.as_deref() == Some("name"));
        let given = &self
            .history
            .document()
            .node(first)
            .ok_or("That cannot be added.")?
            .name;
        let stem = given
            .trim_end_matches(|last: char| last.is_ascii_digit())
            .strip_suffix(' ')
            .unwrap_or(given);
        let name = match is_christened {
            true => given.clone(),
            false => {
                title_case(&epithets.join(" "))
                    + if epithets.is_empty() { "" } else { " " }
                    + recipe.name.as_deref().unwrap_or(stem)
            }
        };
        let made = self.edit(|tx, _| {
            let mut made = vec![first];
            for _ in 1..total {
                made.extend(tx.duplicate(&made[made.len() - 1..])?);
            }
            made.iter()
                .try_for_each(|&id| tx.edit(&id.into(), |node| node.name = names.claim(&name)))?;
            Ok(Vec::from_iter(made.into_iter().map(Address::from)))
        })?;
        let mut waiting = &made[..];
        for site in &sites {
            let (these, rest) = waiting.split_at(site.share_of(count));
            self.put_at(site, these, rest, true)?;
            waiting = rest;
        }
        let added = self
            .touched
            .iter()
            .filter(|&address| self.situation.document.resolve(address).is_none());
        self.plan.selection = Some(added.chain(&made).cloned().collect());
        self.note_touched(made);
        let changes = Vec::from_iter(
            changes
                .into_iter()
                .filter(|change| !change.starts_with("name "))
                .map(|change| change.replacen(" to ", " ", 1)),
        );
        let traits = if changes.is_empty() {
            String::new()
        } else {
            format!(" ({})", changes.join(", "))
        };
        Ok(format!(
            "add {total} × {name}{traits}{}",
            super::sites::describe(&sites)
        ))
    }

    /// Adds one thing at the top level, with its foot at the origin unless it is a copy.
    fn make_one(&mut self, source: &Source) -> Result<NodeId, Refusal> {
        let nothing = Selection::default();
        let added = |edit: &dyn Edit, planner: &mut Self| {
            planner.edit(|tx, graph| {
                edit.apply(tx, graph, &nothing)?
                    .and_then(|ids| ids.first().copied())
                    .ok_or(EditError::Gone)
            })
        };
        match source {
            Source::Class(class) => added(
                &AddPrimitive(Primitive::Object(class.clone()), Vec3::ZERO),
                self,
            ),
            Source::Solid(solid) => {
                added(&AddPrimitive(Primitive::Solid(*solid), Vec3::ZERO), self)
            }
            Source::Blueprint(place) => self.edit(|tx, _| place(tx)),
            Source::File(path) => {
                let file = self
                    .situation
                    .formats
                    .reader()
                    .prefab(path, self.situation.document.file())
                    .map_err(|error| error.to_string())?;
                if file
                    .content
                    .as_ref()
                    .is_ok_and(|file| file.is_room_prefab())
                {
                    return Err(format!(
                        "{} is a room. Rooms are added in Layout mode.",
                        path.display()
                    ));
                }
                added(
                    &PlaceInstance {
                        file,
                        site: Site::At(Vec3::ZERO),
                        is_ghost: false,
                    },
                    self,
                )
            }
            Source::Original(id) => self.edit(|tx, _| {
                let copy = *tx.duplicate(&[*id])?.first().ok_or(EditError::Gone)?;
                tx.relocate(copy, Position::LastIn(NodeId::ROOT))?;
                let has_walkmesh = tx.subtree(copy).any(|id| {
                    tx.node(id).is_some_and(|node| {
                        node.room.is_some()
                            || matches!(node.kind, Kind::Walkmesh(_) | Kind::Terrain(_))
                    })
                });
                match tx.node(copy).filter(|_| has_walkmesh) {
                    Some(node) => Err(EditError::invalid(
                        node,
                        "it is ground, and not something to stand on it",
                    )),
                    None => tx
                        .edit(&copy.into(), |node| node.locked = false)
                        .map(|()| copy),
                }
            }),
        }
    }
}

fn title_case(words: &str) -> String {
    Vec::from_iter(words.split(' ').map(sentence)).join(" ")
}
