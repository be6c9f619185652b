//! The rules for whole sentences, and for each verb.

use glam::Vec3;

use super::{
    meaning::{
        Details, Direction, Formation, Instruction, Pick, Place, Quantity, Selecting, Subject,
        Things,
    },
    parser::Parser,
    words::Word,
};

/// What people say before they come to the point.
const OPENINGS: &str = "ok|okay|alright|all_right|hey|hi|so|well|now|just|also|and|then|next|finally|first|maybe|quickly|maquette|\
    can_you|could_you|would_you|will_you|can_we|could_we|shall_we|can_i|could_i|let_us|lets|go_ahead_and|try_to|i_want_you_to|i_need_you_to|\
    i_would_like_you_to|i_want_to|i_need_to|we_need_to|i_would_like_to|i_wanna|we_should|you_should|i_think";
const CLOSINGS: &str =
    "thanks|thank_you|for_me|too|as_well|now|for_now|if_you_can|would_you|will_you|ok|okay";

impl Parser<'_> {
    pub fn sentence(&self, words: &[Word]) -> Option<Vec<Instruction>> {
        let mut instructions = self.instructions(words)?;
        if self
            .read(words, "*? also|too|as_well *?", |[_, _]| Some(()))
            .is_some()
            && let Some(Instruction::Select(things, how @ Selecting::Only)) =
                instructions.last_mut()
            && !things.is_empty()
        {
            *how = Selecting::Also;
        }
        Some(instructions)
    }

    fn instructions(&self, words: &[Word]) -> Option<Vec<Instruction>> {
        let words = self.trimmed(words);
        #[rustfmt::skip]
        let history = [
            ("undo|revert that|it|this|the_last_step|the_last_change?", Instruction::Undo),
            ("redo that|it|this?", Instruction::Redo),
        ];
        (self.choose(words, &history).map(|only| vec![only]))
            .or_else(|| self.clauses(words))
            .or_else(|| {
                // A count says as much as "add" does, as in "three more barrels here".
                let first = words.get(..1)?;
                let is_count =
                    self.count(first).is_some() || self.is(first, "new|another|a|an|some|more");
                self.additions(words, Details::default())
                    .filter(|_| is_count)
            })
    }

    fn clauses(&self, words: &[Word]) -> Option<Vec<Instruction>> {
        let words = self.trimmed(words);
        let fronted = || {
            self.read(
                words,
                "in|inside|at|near|along|around|on * *",
                |[place, rest]| {
                    let place = &words[..=place.len()];
                    self.details(place)?;
                    self.clause(&[self.trimmed(rest), place].concat())
                },
            )
        };
        self.clause(words).or_else(fronted).or_else(|| {
            self.joints(words, "and|then|and_then|after_that")
                .find_map(|(first, rest)| {
                    Some([self.clause(self.trimmed(first))?, self.clauses(rest)?].concat())
                })
        })
    }

    /// The words without any pleasantries at either end.
    fn trimmed<'w>(&self, words: &'w [Word]) -> &'w [Word] {
        let shorter = (1..words.len().min(6)).rev().find_map(|length| {
            let (start, end) = (words.split_at(length), words.split_at(words.len() - length));
            (self.is(start.0, OPENINGS).then_some(start.1))
                .or_else(|| self.is(end.1, CLOSINGS).then_some(end.0))
        });
        shorter.map_or(words, |shorter| self.trimmed(shorter))
    }

    fn clause(&self, words: &[Word]) -> Option<Vec<Instruction>> {
        let about_existing = (self.selecting(words))
            .or_else(|| self.turning(words))
            .or_else(|| self.shifting(words))
            .or_else(|| self.moving(words))
            .or_else(|| self.deleting(words))
            .or_else(|| self.copying(words))
            .or_else(|| {
                self.read(words, "$go *", |[things]| {
                    self.group(things).map(Instruction::GoTo)
                })
            })
            .or_else(|| {
                self.read(words, "show_me where * is|are", |[things]| {
                    self.group(things).map(Instruction::GoTo)
                })
            })
            .or_else(|| {
                self.read(words, "show *", |[things]| {
                    self.group(things).map(Instruction::Show)
                })
            });
        // "Make a goblin hostile" could also be read as asking for a hostile of the goblin kind.
        let described = || {
            self.read(words, "make|set * *", |[things, how]| {
                Some(Instruction::Set(
                    self.group(things)?,
                    vec![self.adjective(how)?],
                ))
            })
        };
        // "Get the guard" and "drop the guard" are about the one that there is.
        let is_new = |all: &Vec<Instruction>| {
            self.is(&words[..1], "add|create|insert|spawn") || !all.iter().any(|it| matches!(it, Instruction::Add(things) if things.quantity == Quantity::Definite))
        };
        (about_existing.or_else(described).map(|only| vec![only]))
            .or_else(|| self.adding(words).filter(is_new))
            .or_else(|| self.setting_clause(words).map(|only| vec![only]))
    }

    fn adding(&self, words: &[Word]) -> Option<Vec<Instruction>> {
        let formed = |formation| {
            move |[things]: [&[Word]; 1]| self.additions(things, Details::in_formation(formation))
        };
        let plain = |[things]: [&[Word]; 1]| self.additions(things, Details::default());
        let furnish =
            |[room, things]: [&[Word]; 2]| self.additions(things, Details::at(self.area(room)?));
        let with_details = |place: &[Word], things, make: fn(Things) -> Place| {
            self.additions(things, Details::at(make(self.landmark(place)?)))
        };
        (self.read(words, "$add *", plain))
            .or_else(|| self.read(words, "$put *", plain))
            .or_else(|| self.read(words, "$scatter *", formed(Formation::Scattered)))
            .or_else(|| self.read(words, "line_up|queue_up|line *", formed(Formation::Line)))
            .or_else(|| {
                self.read(words, "line * up *?", |[things, rest]| {
                    formed(Formation::Line)([&[things, rest].concat()])
                })
            })
            .or_else(|| {
                self.read(
                    words,
                    "fill|fill_up|populate|furnish|decorate|stock|litter|dot|light * with *",
                    furnish,
                )
            })
            .or_else(|| self.read(words, "* needs|could_use|should_have|gets *", furnish))
            .or_else(|| self.read(words, "give * *", furnish))
            .or_else(|| {
                self.read(
                    words,
                    "surround|ring|encircle * with *",
                    |[place, things]| with_details(place, things, Place::Around),
                )
            })
            .or_else(|| {
                self.read(
                    words,
                    "line the? wall|walls of? *? with *",
                    |[room, things]| {
                        let room = if room.is_empty() {
                            Place::TheRoom
                        } else {
                            self.area(room)?
                        };
                        self.additions(
                            things,
                            Details::at(room).and(Details::at(Place::Walls(None)))?,
                        )
                    },
                )
            })
    }

    /// Reads a list of things to add. They share `common`, and any place that is named after them all.
    fn additions(&self, words: &[Word], common: Details) -> Option<Vec<Instruction>> {
        let mut all = self.list(words, &|item| self.addition(item))?;
        for index in (1..all.len()).rev() {
            if all[index - 1].details.places.is_empty() {
                all[index - 1].details.places = all[index].details.places.clone();
            }
        }
        let add = |things: Things| {
            Some(Instruction::Add(Things {
                details: common.clone().and(things.details)?,
                ..things
            }))
        };
        all.into_iter().map(add).collect()
    }

    fn addition(&self, words: &[Word]) -> Option<Things> {
        let bare = |words: &[Word]| {
            self.read(words, "* *?", |[head, rest]| {
                let things = self
                    .head(head)
                    .filter(|it| matches!(it.subject, Subject::Named(_)) && it.pick.is_none())?;
                if matches!(things.quantity, Quantity::All | Quantity::Each) {
                    return None;
                }
                Some(Things {
                    details: things.details.clone().and(self.destination(rest)?)?,
                    ..things
                })
            })
        };
        let collectives = [
            ("a|1? row|line|queue of *", Formation::Line),
            ("a|1? ring|circle of *", Formation::Ring),
            (
                "a|an|1? group|cluster|squad|pack|crowd|horde|gang|band|party|team|ambush|swarm of *",
                Formation::Huddle,
            ),
        ];
        bare(words).or_else(|| {
            collectives.into_iter().find_map(|(pattern, formation)| {
                let things = self.read(words, pattern, |[rest]| bare(rest))?;
                Some(Things {
                    details: things
                        .details
                        .clone()
                        .and(Details::in_formation(formation))?,
                    ..things
                })
            })
        })
    }

    fn copying(&self, words: &[Word]) -> Option<Instruction> {
        let copy = |count, words| {
            self.split_after_things(words, |things, rest| {
                let [things] = self.group(things)?.try_into().ok()?;
                Some(Instruction::Copy(things, count, self.destination(rest)?))
            })
        };
        let more = |count, rest| {
            Some(Instruction::Copy(
                Things {
                    pick: Some(Pick::Nth(0)),
                    ..Things::default()
                },
                count,
                self.destination(rest)?,
            ))
        };
        let count = |words| self.count(words).or(self.is(words, "a").then_some(1));
        (self.read(words, "duplicate|clone|copy * * times", |[rest, times]| {
            copy(self.count(times)?, rest)
        }))
        .or_else(|| self.read(words, "duplicate|clone|copy *", |[rest]| copy(1, rest)))
        .or_else(|| {
            self.read(
                words,
                "add|place|put|make|give_me? * more *?",
                |[number, rest]| more(count(number)?, rest),
            )
        })
        .or_else(|| {
            self.read(
                words,
                "add|place|put|make|give_me? another 1? *?",
                |[rest]| more(1, rest),
            )
        })
        .or_else(|| {
            self.read(
                words,
                "make|add|create|put|place * copy_of|copies_of|more_of *",
                |[number, rest]| copy(count(number)?, rest),
            )
        })
    }

    fn selecting(&self, words: &[Word]) -> Option<Instruction> {
        if self.is(words, "deselect|unselect|deselect_all|unselect_all|deselect_everything|unselect_everything|select_nothing|select_none|clear_selection|clear_the_selection|clear_my_selection") {
            return Some(Instruction::Select(Vec::new(), Selecting::Only));
        }
        let patterns = [
            ("$select only|just? *", Selecting::Only),
            ("add * to the|my? selection", Selecting::Also),
            (
                "remove|take|drop * from|out_of the|my? selection",
                Selecting::Not,
            ),
            ("deselect|unselect *", Selecting::Not),
            ("find|find_me|locate *", Selecting::AndShow),
        ];
        patterns.into_iter().find_map(|(pattern, how)| {
            self.read(words, pattern, |[things]| {
                Some(Instruction::Select(self.group(things)?, how))
            })
        })
    }

    fn deleting(&self, words: &[Word]) -> Option<Instruction> {
        // To clear a room is to empty it, and never to remove it.
        let emptying = self.read(
            words,
            "clear|clear_out|empty|empty_out|clean_out|wipe *",
            |[room]| self.area(room),
        );
        let contents = emptying.map(|room| {
            vec![Things {
                details: Details::at(room),
                ..Things::everything()
            }]
        });
        (contents.or_else(|| self.read(words, "$delete *", |[things]| self.group(things))))
            .or_else(|| self.group(&[]).filter(|_| self.is(words, "delete")))
            .or_else(|| {
                self.read(words, "take|throw * away|out", |[things]| {
                    self.group(things)
                })
            })
            .map(Instruction::Delete)
    }

    fn moving(&self, words: &[Word]) -> Option<Instruction> {
        // "Put a guard" adds one, and "put the guard" moves him.
        let is_known = |things: &Things| {
            things.pick.is_some()
                || things.subject == Subject::It
                || matches!(
                    things.quantity,
                    Quantity::Definite | Quantity::All | Quantity::Each
                )
                || things.quantity == Quantity::Unstated
                    && matches!(&things.subject, Subject::Named(noun) if noun.key.contains('#'))
        };
        let go = |words: &[Word], common: Details, only_known: bool| {
            self.split_after_things(words, |things, rest| {
                let things = self
                    .group(things)
                    .filter(|all| !only_known || all.iter().all(is_known))?;
                let details =
                    common
                        .clone()
                        .and(self.read(rest, "over|back? *?", |[rest]| self.destination(rest))?)?;
                // In "move the crates in the hall against the wall", the hall tells which crates.
                let is_source = !only_known
                    && details.places.len() > 1
                    && matches!(details.places[0], Place::In(_) | Place::ThisRoom);
                let goes_somewhere = !details.places.is_empty() || details.formation.is_some();
                (goes_somewhere && !is_source && details.settings.is_empty())
                    .then_some(Instruction::Move(things, details))
            })
        };
        let formed = |words: &[Word], formation| go(words, Details::in_formation(formation), true);
        (self.read(words, "$move *", |[rest]| {
            go(rest, Details::default(), false)
        }))
        .or_else(|| self.read(words, "$put *", |[rest]| go(rest, Details::default(), true)))
        .or_else(|| {
            self.read(words, "i_want|i_need|get|have|post|station *", |[rest]| {
                go(rest, Details::default(), true)
            })
        })
        .or_else(|| {
            self.read(words, "$scatter *", |[rest]| {
                formed(rest, Formation::Scattered)
            })
        })
        .or_else(|| {
            self.read(words, "line_up|queue_up *", |[rest]| {
                formed(rest, Formation::Line)
            })
        })
        .or_else(|| {
            self.read(words, "line * up *?", |[things, rest]| {
                formed(&[things, rest].concat(), Formation::Line)
            })
        })
        .or_else(|| {
            self.read(words, "gather|huddle *", |[rest]| {
                formed(rest, Formation::Huddle)
            })
        })
    }

    /// Tries the ways to part some words after the things that they start with: first after the
    /// longest bare name, and then after ever more of what may describe it.
    fn split_after_things<T>(
        &self,
        words: &[Word],
        mut rule: impl FnMut(&[Word], &[Word]) -> Option<T>,
    ) -> Option<T> {
        let name = (1..=words.len())
            .rev()
            .find(|&length| self.head(&words[..length]).is_some())?;
        (name..=words.len())
            .chain((1..name).rev())
            .find_map(|length| rule(&words[..length], &words[length..]))
    }

    fn shifting(&self, words: &[Word]) -> Option<Instruction> {
        let distance = |words: &[Word]| match words {
            [] => Some(1.0),
            _ if self.is(words, "$bit") => Some(0.25),
            _ => self
                .read(words, "by? *", |[length]| self.length(length))
                .map(|metres| metres as f32),
        };
        let offset = |words: &[Word]| {
            (self.read(words, "*? *", |[length, way]| {
                Some((self.direction(way)?, distance(length)?))
            }))
            .or_else(|| {
                self.read(words, "* *", |[way, length]| {
                    Some((self.direction(way)?, distance(length)?))
                })
            })
        };
        let vertical = |words, up: f32| {
            self.split_after_things(words, |things, rest| {
                let metres = self.read(rest, "up|down? *?", |[length]| distance(length))?;
                Some(Instruction::Shift(
                    self.group(things)?,
                    vec![(Direction::World(Vec3::Z * up), metres)],
                ))
            })
        };
        let shift = |[rest]: [&[Word]; 1]| {
            self.split_after_things(rest, |things, rest| {
                let offsets = self.list(rest, &offset)?;
                Some(Instruction::Shift(self.group(things)?, offsets))
            })
        };
        (self.read(words, "$move *", shift))
            .or_else(|| {
                self.read(words, "move|shift|nudge *", |[rest]| {
                    Some(Instruction::Shift(
                        self.group(&[])?,
                        self.list(rest, &offset)?,
                    ))
                })
            })
            .or_else(|| self.read(words, "raise|lift|elevate *", |[rest]| vertical(rest, 1.0)))
            .or_else(|| self.read(words, "lower|sink *", |[rest]| vertical(rest, -1.0)))
    }

    fn turning(&self, words: &[Word]) -> Option<Instruction> {
        let face = |[things, way]: [&[Word]; 2]| {
            let facing = self.facing(way)?;
            Some(Instruction::Face(self.group(things)?, facing))
        };
        let turn = |[rest]: [&[Word]; 1]| {
            self.split_after_things(rest, |things, rest| {
                let degrees = self.rotation(rest)?;
                Some(Instruction::Turn(self.group(things)?, degrees))
            })
        };
        let turn_selection =
            |[rest]: [&[Word]; 1]| Some(Instruction::Turn(self.group(&[])?, self.rotation(rest)?));
        let give_turn = |[things, turn]: [&[Word]; 2]| {
            let is_turn = turn.iter().any(|word| word.text == "turn");
            let degrees = self.rotation(turn).filter(|_| is_turn)?;
            Some(Instruction::Turn(self.group(things)?, degrees))
        };
        let facings = [
            "turn|rotate|spin|make|have|get|let|set|orient * around? to|so_it|so_they|so_that_it? $face *",
            "turn|rotate|spin * so so|that? it|he|she|they faces|is_facing|are_facing|face *",
            "* should|must $face *",
            "turn|rotate|face|point|aim|orient * *",
        ];
        (self.read(words, "$turn *", turn))
            .or_else(|| self.read(words, "$turn *", turn_selection))
            .or_else(|| self.read(words, "give * *", give_turn))
            .or_else(|| (facings.iter()).find_map(|pattern| self.read(words, pattern, face)))
            // "Face the guard north" turns the guard, so the selection is only the last resort.
            .or_else(|| self.read(words, "face|turn_to_face *", |[way]| face([&[], way])))
    }

    /// Reads an angle and which way it goes, as degrees anticlockwise.
    fn rotation(&self, words: &[Word]) -> Option<f32> {
        let sense = |words: &[Word]| {
            self.choose(words, &[("to_the|to_its|to? left|counterclockwise|counter_clockwise|anticlockwise|anti_clockwise|ccw", 1.0), ("to_the|to_its|to? right|clockwise|cw", -1.0)])
        };
        let angle = |words: &[Word]| {
            (self.choose(
                words,
                &[("around|round|half_way_around", 180.0), ("$bit", 15.0)],
            ))
            .or_else(|| {
                self.read(
                    words,
                    "around? by|through? * degrees|degree|deg?",
                    |[number]| self.number(number),
                )
            })
            .or_else(|| {
                self.read(words, "by? * turn|turns", |[number]| {
                    Some(360.0 * self.number(number)?)
                })
            })
        };
        let degrees = (angle(words))
            .or_else(|| sense(words).map(|sign| sign * 90.0))
            .or_else(|| {
                self.read(words, "* *", |[first, second]| {
                    Some(angle(first)? * sense(second)?)
                })
            })
            .or_else(|| {
                self.read(words, "* *", |[first, second]| {
                    Some(sense(first)? * angle(second)?)
                })
            })?;
        (degrees.abs() <= 1e5).then_some(degrees as f32)
    }
}
