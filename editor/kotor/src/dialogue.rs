//! Conversations: a DLG as a tree, the changes to that tree, and the way that the game goes through it.
//!
//! A DLG has two lists of lines. An *entry* is said to the player, and links to the *replies* that the
//! player can choose from. A reply links to entries, of which the game takes the first whose conditions
//! hold. Several links can lead to one line. One of them owns it, and the others are references.

use std::collections::{BTreeMap, VecDeque, btree_map};

use crate::{
    GffChange,
    blueprint::{change::change_list, form::complete, layouts},
    formats::{Datum, Game, Struct},
};

/// The labels of the lists that make up the tree, which must change only through a [`DialogueChange`].
pub const STRUCTURE: [&str; 7] = [
    "EntryList",
    "ReplyList",
    "StartingList",
    "EntriesList",
    "RepliesList",
    "Index",
    "IsChild",
];

/// An entry or a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    /// Whether the player says it.
    pub is_reply: bool,
    /// Its place in its list.
    pub index: usize,
}

/// A link to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// The line that it leads from, or `None` at the start of the conversation.
    pub from: Option<Line>,
    /// Its place among the links from there.
    pub place: usize,
}

/// A row of the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    /// The link that it stands for.
    pub link: Link,
    /// The line that this leads to, which a damaged file may lack.
    pub line: Line,
    /// How many lines come before it.
    pub depth: usize,
    /// Whether another link owns the line, so that what follows it is shown there.
    pub is_reference: bool,
}

/// A change to the shape of a conversation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DialogueChange {
    /// Adds a blank line after a line, or at the start.
    Add(Option<Line>),
    /// Adds a link from a line, or from the start, to a line that there is.
    Refer(Option<Line>, Line),
    /// Removes a link, and the lines that nothing else leads to.
    Remove(Link),
    /// Exchanges a link with the one at another place among its fellows.
    Swap(Link, usize),
}

/// The top of a DLG.
#[derive(Clone, Copy)]
pub struct Dialogue<'a>(pub &'a Struct);

impl Line {
    /// The path of its struct.
    pub fn path(self) -> String {
        format!("{}/{}", list_of(self.is_reply), self.index)
    }
}

impl Link {
    /// The path of its struct.
    pub fn path(self) -> String {
        format!("{}/{}", links_path(self.from), self.place)
    }
}

impl<'a> Dialogue<'a> {
    /// The fields of a line.
    pub fn line(self, line: Line) -> Option<&'a Struct> {
        self.0.list(list_of(line.is_reply)).get(line.index)
    }

    /// The line that [`DialogueChange::Add`] would make.
    pub fn next_line(self, from: Option<Line>) -> Line {
        let is_reply = is_answered(from);
        Line {
            is_reply,
            index: self.0.list(list_of(is_reply)).len(),
        }
    }

    /// The links from a line or from the start, each with its fields and the line that it leads to.
    pub fn links(
        self,
        from: Option<Line>,
    ) -> impl DoubleEndedIterator<Item = (Link, &'a Struct, Line)> {
        let holder = from.map_or(Some(self.0), |line| self.line(line));
        let links = holder.map_or(&[][..], |holder| holder.list(links_label(from)));
        links.iter().enumerate().map(move |(place, fields)| {
            let index = fields.number("Index").unwrap_or(f64::MAX) as usize;
            (
                Link { from, place },
                fields,
                Line {
                    is_reply: is_answered(from),
                    index,
                },
            )
        })
    }

    /// The whole tree, with each row before those under it.
    pub fn branches(self) -> Vec<Branch> {
        let (owners, mut branches) = (self.owners(), Vec::new());
        let under = |from, depth| {
            self.links(from)
                .rev()
                .map(move |(link, _, line)| (link, line, depth))
        };
        let mut pending = Vec::from_iter(under(None, 0));
        while let Some((link, line, depth)) = pending.pop() {
            let is_reference = owners.get(&line) != Some(&link);
            branches.push(Branch {
                link,
                line,
                depth,
                is_reference,
            });
            pending.extend(under(Some(line), depth + 1).filter(|_| !is_reference));
        }
        branches
    }

    /// The link that leads to the line that a link of an earlier version did, unless that has gone.
    ///
    /// Lines have no ids. They keep their numbers until one is removed, and are then known by their fields.
    pub fn follow(self, earlier: Dialogue, link: Link) -> Option<Link> {
        let was = earlier
            .branches()
            .into_iter()
            .find(|branch| branch.link == link)?;
        let [old, new] = [earlier.0, self.0].map(|root| root.list(list_of(was.line.is_reply)));
        let own_fields = |line: &Struct| {
            Vec::from_iter(
                line.fields
                    .iter()
                    .filter(|(label, _)| !STRUCTURE.contains(&label.as_str()))
                    .cloned(),
            )
        };
        let wanted = own_fields(earlier.line(was.line)?);
        let alike = (0..new.len()).filter(|&index| own_fields(&new[index]) == wanted);
        let index = alike
            .min_by_key(|index| index.abs_diff(was.line.index))
            .filter(|_| old.len() != new.len())
            .or((new.len() >= old.len()).then_some(was.line.index))?;
        let branches = self
            .branches()
            .into_iter()
            .filter(|branch| branch.line == Line { index, ..was.line });
        Some(
            branches
                .min_by_key(|branch| {
                    (branch.link != link, branch.is_reference != was.is_reference)
                })?
                .link,
        )
    }

    /// The lines after a line or the start whose conditions hold. `holds` says what a condition gives.
    pub fn open_lines(self, from: Option<Line>, holds: &dyn Fn(&str) -> bool) -> Vec<Line> {
        let passes = |link: &Struct| {
            let mut results = conditions(link)
                .map(|(call, is_negated)| holds(&call) != is_negated)
                .peekable();
            match link.float("Logic") != 0.0 && results.peek().is_some() {
                true => results.any(|result| result),
                false => results.all(|result| result),
            }
        };
        let open = self
            .links(from)
            .filter(|&(_, fields, line)| passes(fields) && self.line(line).is_some());
        open.map(|(.., line)| line).collect()
    }

    /// The link that owns each line that can be reached. The file marks the others with `IsChild`, but
    /// one of those is taken for a line that has no other.
    fn owners(self) -> BTreeMap<Line, Link> {
        let (mut owners, mut queues) = (BTreeMap::new(), [VecDeque::new(), VecDeque::new()]);
        let enqueue = |queues: &mut [VecDeque<_>; 2], from| {
            for (link, fields, line) in self.links(from) {
                queues[usize::from(fields.float("IsChild") != 0.0)].push_back((link, line));
            }
        };
        enqueue(&mut queues, None);
        while let Some((link, line)) = queues.iter_mut().find_map(VecDeque::pop_front) {
            if let btree_map::Entry::Vacant(owner) = owners.entry(line) {
                owner.insert(link);
                enqueue(&mut queues, Some(line));
            }
        }
        owners
    }
}

/// The conditions of a link, each as a call and with whether it must be false.
pub fn conditions(link: &Struct) -> impl Iterator<Item = (String, bool)> {
    let both = [("Active", "Not", false), ("Active2", "Not2", true)].into_iter();
    both.filter_map(|(script, not, is_second)| {
        Some((
            call(link, script, "Param", is_second)?,
            link.float(not) != 0.0,
        ))
    })
}

/// The scripts that a line runs, each as a call.
pub fn actions(line: &Struct) -> impl Iterator<Item = String> {
    let both = [("Script", false), ("Script2", true)].into_iter();
    both.filter_map(|(script, is_second)| call(line, script, "ActionParam", is_second))
}

/// A script's name, with the parameters that the second game can give it.
fn call(fields: &Struct, script: &str, parameter: &str, is_second: bool) -> Option<String> {
    let script = Some(fields.text(script)).filter(|name| !name.is_empty())?;
    let (number_suffix, text_suffix) = if is_second { ("b", "B") } else { ("", "A") };
    let number = |place| {
        fields
            .number(&format!("{parameter}{place}{number_suffix}"))
            .unwrap_or(0.0)
            .to_string()
    };
    let mut arguments = Vec::from_iter((1..=5).map(number));
    while arguments.pop_if(|last| last == "0").is_some() {}
    let text = fields.text(&format!("{parameter}Str{text_suffix}"));
    arguments.extend((!text.is_empty()).then(|| format!("\"{text}\"")));
    Some(if arguments.is_empty() {
        script.to_owned()
    } else {
        format!("{script}({})", arguments.join(", "))
    })
}

impl DialogueChange {
    /// Makes the change. The error is a sentence without its full stop.
    pub fn apply(self, root: &mut Struct, game: Game) -> Result<(), String> {
        match self {
            Self::Add(from) => {
                let line = Dialogue(root).next_line(from);
                let fields = new_line(root, line, game);
                GffChange::Append(list_of(line.is_reply).to_owned(), fields).apply(root)?;
                add_link(root, from, line, false, game)
            }
            Self::Refer(from, line)
                if line.is_reply != is_answered(from) || Dialogue(root).line(line).is_none() =>
            {
                Err("entries and replies must take turns".to_owned())
            }
            Self::Refer(from, line) => add_link(root, from, line, true, game),
            Self::Swap(link, place) => {
                GffChange::Swap(links_path(link.from), [link.place, place]).apply(root)
            }
            Self::Remove(link) => {
                let before = Dialogue(root).owners();
                GffChange::Remove(links_path(link.from), link.place).apply(root)?;
                let after = Dialogue(root).owners();
                for link in after.values() {
                    if let Some(flag) = root.at_mut(&format!("{}/IsChild", link.path())) {
                        *flag = flag.holding(&Datum::U8(0)).unwrap_or(Datum::U8(0));
                    }
                }
                let is_lost =
                    |line: &Line| !after.contains_key(line) && Dialogue(root).line(*line).is_some();
                let lost = Vec::from_iter(before.into_keys().filter(is_lost));
                remove_lines(root, &lost)
            }
        }
    }
}

fn new_line(root: &mut Struct, line: Line, game: Game) -> Struct {
    let mut fields = Struct::default();
    if !line.is_reply {
        complete(&mut fields, layouts::SPEAKER, game);
    }
    complete(&mut fields, layouts::LINE, game);
    // The games' own lines often lack these, and TSLPatcher could not write their usual -1.
    fields.fields.retain(|(_, value)| *value != Datum::I32(-1));
    fields.set(links_label(Some(line)), Datum::List(Vec::new()));
    if game == Game::K2 {
        let lines = [false, true]
            .into_iter()
            .flat_map(|is_reply| root.list(list_of(is_reply)));
        let next = lines
            .map(|line| line.float("NodeID") + 1.0)
            .fold(root.float("NextNodeID").max(1.0), f32::max) as i32;
        fields.set("NodeID", Datum::I32(next));
        root.set("NextNodeID", Datum::I32(next + 1));
    }
    fields
}

fn add_link(
    root: &mut Struct,
    from: Option<Line>,
    to: Line,
    is_reference: bool,
    game: Game,
) -> Result<(), String> {
    let mut link = Struct::new(0, [("Index", Datum::U32(to.index as u32))]);
    complete(&mut link, layouts::LINK, game);
    if from.is_some() {
        link.set("IsChild", Datum::U8(is_reference.into()));
    }
    GffChange::Append(links_path(from), link).apply(root)
}

/// Removes some lines, which are in order, with the links to them. The other links are renumbered.
fn remove_lines(root: &mut Struct, lost: &[Line]) -> Result<(), String> {
    let lines = [false, true].into_iter().flat_map(|is_reply| {
        (0..root.list(list_of(is_reply)).len()).map(move |index| Some(Line { is_reply, index }))
    });
    for from in Vec::from_iter(lines.chain([None])) {
        let targets = Vec::from_iter(Dialogue(root).links(from).map(|(.., line)| line));
        if targets.is_empty() {
            continue;
        }
        change_list(root, &links_path(from), |links| {
            let mut targets = targets.into_iter();
            links.retain_mut(|link| {
                let line = targets.next().expect("there is one for each link");
                let place = lost.binary_search(&line);
                let earlier = place.unwrap_or_else(|place| place)
                    - lost.partition_point(|it| *it < Line { index: 0, ..line });
                if earlier > 0 {
                    link.set("Index", Datum::F64((line.index - earlier) as f64));
                }
                place.is_err()
            });
            Ok(())
        })?;
    }
    [false, true].into_iter().try_for_each(|is_reply| {
        change_list(root, list_of(is_reply), |lines| {
            let mut places = 0..;
            lines.retain(|_| {
                places
                    .next()
                    .is_some_and(|index| lost.binary_search(&Line { is_reply, index }).is_err())
            });
            Ok(())
        })
    })
}

/// Whether replies follow a line, as they do an entry. Entries follow a reply and the start.
fn is_answered(from: Option<Line>) -> bool {
    from.is_some_and(|line| !line.is_reply)
}

fn list_of(is_reply: bool) -> &'static str {
    if is_reply { "ReplyList" } else { "EntryList" }
}

fn links_label(from: Option<Line>) -> &'static str {
    match from {
        None => "StartingList",
        Some(Line { is_reply: true, .. }) => "EntriesList",
        Some(_) => "RepliesList",
    }
}

fn links_path(from: Option<Line>) -> String {
    from.map_or_else(String::new, |line| line.path() + "/") + links_label(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_followed_when_an_earlier_line_is_removed_and_lost_with_its_own() {
        let mut root = Struct::default();
        for (index, text) in ["One", "Two", "Three"].into_iter().enumerate() {
            DialogueChange::Add(None)
                .apply(&mut root, Game::K1)
                .unwrap();
            *root.at_mut(&format!("EntryList/{index}/Text")).unwrap() = Datum::localised(text);
        }
        let (link, mut shorter) = (|place| Link { from: None, place }, root.clone());
        DialogueChange::Remove(link(0))
            .apply(&mut shorter, Game::K1)
            .unwrap();
        let follow = |now, earlier, place| Dialogue(now).follow(Dialogue(earlier), link(place));
        assert_eq!(follow(&shorter, &root, 1), Some(link(0)));
        assert_eq!(follow(&shorter, &root, 0), None);
        assert_eq!(follow(&root, &shorter, 1), Some(link(2)));
    }
}
