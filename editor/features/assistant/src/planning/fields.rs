//! Giving a node's field the value that was said, or asking whether it has it.

use maquette_scene::{Address, ClassField, Field, Node, Slot, Unit, Value, ValueType};

use super::{Planner, Refusal};
use crate::language::{
    lexicon::{CHOICE_SYNONYMS, COLOURS, FIELD_SYNONYMS, colour_named, usual_key},
    meaning::{Said, Setting},
    vocabulary::{names_of, sayable_fields},
    words::key_of_name,
};

/// What one setting does to one node.
struct Assignment {
    /// The keys for `Transaction::set_field`, each with its new value.
    values: Vec<(String, Value)>,
    /// As in "health to 50".
    words: String,
}

/// A field of one node, whether it is its class's, built in, or its own.
struct Target {
    key: String,
    label: String,
    value_type: ValueType,
    choices: Vec<String>,
    now: Value,
}

impl Planner<'_> {
    pub(super) fn set(&mut self, slots: &[Slot], settings: &[Setting]) -> Result<String, Refusal> {
        let (whose, addresses) = (self.list(slots), self.addresses(slots));
        let changes = self.apply_settings(&addresses, settings)?;
        self.note_touched(addresses);
        Ok(format!("set {} on {whose}", changes.join(" and ")))
    }

    /// Unhides things if any is hidden, and otherwise goes to them.
    pub(super) fn show(&mut self, slots: Vec<Slot>) -> Result<String, Refusal> {
        match slots.iter().all(|&slot| self.graph[slot].node.visible) {
            true => Ok(self.go_to(&slots)),
            false => self.set(&slots, &[Setting::flag("visible", true)]),
        }
    }

    /// Returns a few words on what each setting did.
    pub(super) fn apply_settings(
        &mut self,
        addresses: &[Address],
        settings: &[Setting],
    ) -> Result<Vec<String>, Refusal> {
        let mut changes = Vec::new();
        for setting in settings {
            let (mut values, mut words) = (Vec::new(), Vec::new());
            for address in addresses {
                let node = self
                    .history
                    .document()
                    .resolve(address)
                    .ok_or("That is no longer in the level.")?;
                let assignment = assignment(&node, setting, &|name| self.node_called(name))?;
                values.extend(
                    assignment
                        .values
                        .into_iter()
                        .map(|(key, value)| (address.clone(), key, value)),
                );
                words.push(assignment.words);
            }
            words.dedup();
            changes.push(if words.len() > 3 {
                format!("{} and so on", words[0])
            } else {
                words.join(", ")
            });
            self.plan.fields.extend(
                values
                    .iter()
                    .map(|(address, key, _)| (address.clone(), key.clone())),
            );
            self.edit(|tx, _| {
                values
                    .iter()
                    .try_for_each(|(address, key, value)| tx.set_field(address, key, value))
            })?;
        }
        Ok(changes)
    }

    /// The node that some words are the name of, if there is just one.
    fn node_called(&self, name: &str) -> Option<Address> {
        let key = key_of_name(name.strip_prefix("the ").unwrap_or(name));
        let mut named = self
            .survey
            .entries
            .iter()
            .filter(|entry| entry.name.whole == key);
        let only = named.next().filter(|_| named.next().is_none())?;
        Some(self.graph.get(only.slot)?.address.clone())
    }
}

/// Whether a node has a value already. A colour counts as the one with a name that is nearest to it.
pub fn has(node: &Node, setting: &Setting) -> bool {
    let Some(target) = target(node, setting) else {
        return false;
    };
    match (&target.now, target.read(&setting.value, &|_| None)) {
        (Value::Color(now), Some(Value::Color(said))) => {
            let distance = |rgb: &[u8]| {
                rgb.iter()
                    .zip(now.0)
                    .map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2))
                    .sum::<u32>()
            };
            *now == said
                || COLOURS
                    .iter()
                    .min_by_key(|(_, rgb)| distance(rgb))
                    .is_some_and(|(_, rgb)| said.0[..3] == *rgb)
        }
        (Value::Text(now), Some(Value::Text(said))) => {
            now.eq_ignore_ascii_case(&said) || key_of_name(now) == key_of_name(&said)
        }
        (now, said) => said.as_ref() == Some(now),
    }
}

fn assignment(
    node: &Node,
    setting: &Setting,
    node_called: &dyn Fn(&str) -> Option<Address>,
) -> Result<Assignment, Refusal> {
    let name = &node.name;
    let Some(target) = target(node, setting) else {
        let labels = Vec::from_iter(
            node.class()
                .into_iter()
                .flat_map(sayable_fields)
                .map(|field| field.label().to_lowercase()),
        );
        let lacks = match (&setting.field, &setting.value) {
            (None, Said::Words(words)) => format!("{name} cannot be {words}."),
            _ => format!("{name} has no such field."),
        };
        return Err(if labels.is_empty() {
            lacks
        } else {
            format!("{lacks} It has {}.", labels.join(", "))
        });
    };
    let value = target.read(&setting.value, node_called);
    let value = value.ok_or_else(|| {
        format!(
            "The {} of {name} must be {}.",
            target.label,
            target.expectation()
        )
    })?;
    let words = match (&value, &setting.value) {
        (Value::Bool(is_on), _) => if *is_on { "on" } else { "off" }.to_owned(),
        (Value::Number(number), _) => ((number * 1e3).round() / 1e3).to_string(),
        (Value::Text(text), _) | (_, Said::Words(text)) => text.clone(),
        _ => String::new(),
    };
    let values = match (target.key.as_str(), &value, &target.now) {
        ("scale.x", Value::Number(new), Value::Number(old)) => {
            let scaled = node.transform.scale.as_dvec3() * new / old;
            Vec::from_iter(
                ["scale.x", "scale.y", "scale.z"]
                    .map(str::to_owned)
                    .into_iter()
                    .zip(scaled.to_array().map(Value::Number)),
            )
        }
        _ => vec![(target.key, value)],
    };
    Ok(Assignment {
        values,
        words: format!("{} to {words}", target.label),
    })
}

/// The field of a node that a setting is for. A class's comes first, so locking a door is what the game means by that.
fn target(node: &Node, setting: &Setting) -> Option<Target> {
    let of_class = |is_meant: &dyn Fn(&ClassField) -> bool| {
        let field =
            sayable_fields(node.class()?).find(|field| !field.is_list && is_meant(field))?;
        Some(Target {
            key: field.setting_key(),
            label: field.label().to_lowercase(),
            value_type: field.value_type.clone(),
            choices: field.choices().to_vec(),
            now: node.class()?.value(node, &field.key)?,
        })
    };
    let Some(said) = &setting.field else {
        let Said::Words(words) = &setting.value else {
            return None;
        };
        return of_class(&|field| choice_of(field.choices(), words).is_some());
    };
    let usual = usual_key(&FIELD_SYNONYMS, said).unwrap_or(said.clone());
    let is_called =
        |field: &ClassField, key: &str| names_of(field).iter().any(|name| key_of_name(name) == key);
    let built_in = |key: &str, value_type| {
        let now = Field::all()
            .iter()
            .find_map(|field| field.get(node).filter(|_| field.key == key))?;
        Some(Target {
            key: key.to_owned(),
            label: usual.clone(),
            value_type,
            choices: Vec::new(),
            now,
        })
    };
    let own = || {
        let (key, now) = node
            .fields
            .iter()
            .find(|(key, _)| key_of_name(key) == *said)?;
        let value_type = match now {
            Value::Number(_) => ValueType::Number {
                min: None,
                max: None,
            },
            Value::Bool(_) => ValueType::Flag,
            Value::Text(_) => ValueType::Text,
            _ => return None,
        };
        Some(Target {
            key: key.clone(),
            label: key.clone(),
            value_type,
            choices: Vec::new(),
            now: now.clone(),
        })
    };
    (of_class(&|field| is_called(field, said)))
        .or_else(|| of_class(&|field| is_called(field, &usual)))
        .or_else(|| match usual.as_str() {
            "name" => built_in("name", ValueType::Text),
            "visible" => built_in(&usual, ValueType::Flag),
            "locked" => built_in(&usual, ValueType::Flag).map(|target| Target {
                label: "locked against editing".to_owned(),
                ..target
            }),
            "rotation" => built_in("rotation.z", ValueType::Measure(Unit::Degrees)),
            "x" | "y" | "z" => built_in(
                &format!("position.{usual}"),
                ValueType::Measure(Unit::Position),
            ),
            "opacity" => built_in("opacity", ValueType::Measure(Unit::Fraction)),
            "size" => built_in(
                "scale.x",
                ValueType::Number {
                    min: Some(1e-3),
                    max: Some(1e4),
                },
            ),
            "colour" => of_class(&|field| field.value_type == ValueType::Color)
                .or_else(|| built_in("tint", ValueType::Color)),
            // A lamp that is hidden gives no light.
            "lit"
                if ["point_light", "spot_light", "sun"]
                    .iter()
                    .any(|class| node.is_a(class)) =>
            {
                built_in("visible", ValueType::Flag)
            }
            _ => own(),
        })
}

impl Target {
    /// What was said, as a value that the field can hold.
    fn read(&self, said: &Said, node_called: &dyn Fn(&str) -> Option<Address>) -> Option<Value> {
        if let Some(range) = self.value_type.range() {
            let Value::Number(now) = self.now else {
                return None;
            };
            let number = match *said {
                Said::Number(number) => number,
                Said::Percent(share) if self.value_type == ValueType::Measure(Unit::Fraction) => {
                    share / 100.0
                }
                Said::Plus(more) => now + more,
                Said::Times(factor) => now * factor,
                Said::Percent(_) | Said::Words(_) => return None,
            };
            // A sum or a product is rounded, so that 1.2 times 1.5 is 1.8.
            let number = match said {
                _ if self.value_type.is_whole() => number.round(),
                Said::Number(_) => number,
                _ => (number * 1e9).round() / 1e9,
            };
            return range.contains(&number).then_some(Value::Number(number));
        }
        let text = match said {
            Said::Words(text) => text.clone(),
            Said::Number(number) => number.to_string(),
            _ => return None,
        };
        match self.value_type {
            ValueType::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(Value::Bool(true)),
                "false" | "no" | "off" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            ValueType::Color => colour_named(&text).map(Value::Color),
            ValueType::Enum(_) => choice_of(&self.choices, &text).cloned().map(Value::Text),
            ValueType::Text | ValueType::File => Some(Value::Text(text)),
            ValueType::Reference => node_called(&text).map(Value::Node),
            _ => None,
        }
    }

    /// What the field can hold, in words.
    fn expectation(&self) -> String {
        match (&self.value_type, self.value_type.range()) {
            (_, Some(range)) if *range.end() < 1e4 => {
                format!("a number from {} to {}", range.start(), range.end())
            }
            (_, Some(range)) if *range.start() >= 0.0 => {
                "a number that is not negative, nor huge".to_owned()
            }
            (_, Some(_)) => "a number".to_owned(),
            (ValueType::Flag, _) => "on or off".to_owned(),
            (ValueType::Color, _) => "a colour, such as red or #FF8800".to_owned(),
            (ValueType::Enum(_), _) => format!("one of {}", self.choices.join(", ")),
            (ValueType::Reference, _) => "the name of one thing in the level".to_owned(),
            (ValueType::Point, _) => "picked in the inspector".to_owned(),
            _ => "some words".to_owned(),
        }
    }
}

fn choice_of<'a>(choices: &'a [String], words: &str) -> Option<&'a String> {
    let key = key_of_name(words);
    let find = |key: &str| choices.iter().find(|choice| key_of_name(choice) == key);
    find(&key).or_else(|| find(&usual_key(&CHOICE_SYNONYMS, &key)?))
}
