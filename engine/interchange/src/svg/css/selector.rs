//! Finds the elements that a selector matches.
//!
//! simplecss knows the selectors of CSS 2. Each later one, such as `:root` or `:not(…)`, is worked
//! out as a set of elements, and is passed on as a test for an attribute that only those have.

use glam::UVec3;
use rustc_hash::FxHashSet;
use simplecss::{AttributeOperator, PseudoClass, Selector};
use usvg::roxmltree::{Node, NodeId};

use super::syntax::{function, outermost, split};

/// What the made-up attributes are called, before the number of their set.
const SET_ATTRIBUTE: &str = "maquette-set-";

const LONGEST: usize = 4096;

#[derive(Default)]
pub struct Matches {
    pub elements: FxHashSet<NodeId>,
    /// How many ids, classes and tags the selector names.
    pub specificity: UVec3,
}

/// The elements in and under `root` that one selector matches. `None` if it cannot be read.
pub fn select(root: Node, selector: &str) -> Option<Matches> {
    if selector.len() > LONGEST {
        return None;
    }
    let tilde = outermost(selector).filter(|&(_, it)| it == '~').last();
    let (mut later_siblings, rest) = match tilde {
        Some((at, _)) => (
            Some(later_siblings(root, selector[..at].trim())?),
            selector[at + 1..].trim(),
        ),
        None => (None, selector),
    };
    let (mut plain, mut sets) = (String::new(), Vec::new());
    let mut require = |set: Matches, plain: &mut String| {
        plain.push_str(&format!("[{SET_ATTRIBUTE}{}]", sets.len()));
        sets.push(set);
    };
    for part in parts(rest).into_iter().chain([" "]) {
        if part.starts_with(is_combinator)
            && let Some(set) = later_siblings.take()
        {
            require(set, &mut plain);
        }
        match part.strip_prefix(':') {
            Some(name) => require(pseudo_class(root, name)?, &mut plain),
            None => match substring_test(root, part) {
                Some(set) => require(set, &mut plain),
                None => plain.push_str(part),
            },
        }
    }

    let selector = Selector::parse(plain.trim())?;
    let of_sets: UVec3 = sets.iter().map(|set| set.specificity).sum();
    let with_stand_ins = UVec3::from(selector.specificity().map(u32::from));
    Some(Matches {
        specificity: with_stand_ins.saturating_sub(UVec3::Y * sets.len() as u32) + of_sets,
        ..passing(root, |node| {
            selector.matches(&Element { node, sets: &sets })
        })
    })
}

fn is_combinator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '>' | '+')
}

/// Cuts a selector before each class, id, attribute test, pseudo-class and combinator.
fn parts(selector: &str) -> Vec<&str> {
    let starts = outermost(selector).filter(|&(_, it)| is_combinator(it) || ".#[:".contains(it));
    let mut start = 0;
    let part = |end: usize| &selector[std::mem::replace(&mut start, end)..end];
    let ends = starts.map(|(at, _)| at).chain([selector.len()]);
    ends.map(part).collect()
}

/// The elements that pass a test, with the specificity of one class.
fn passing<'a, 'input>(root: Node<'a, 'input>, test: impl Fn(Node<'a, 'input>) -> bool) -> Matches {
    let elements = (root.descendants()).filter(|&node| node.is_element() && test(node));
    Matches {
        elements: elements.map(|node| node.id()).collect(),
        specificity: UVec3::Y,
    }
}

fn later_siblings(root: Node, selector: &str) -> Option<Matches> {
    let earlier = select(root, selector)?;
    let mut elements = FxHashSet::default();
    for parent in root.descendants() {
        let children = parent.children().map(|child| child.id());
        elements.extend((children.skip_while(|id| !earlier.elements.contains(id))).skip(1));
    }
    Some(Matches {
        elements,
        ..earlier
    })
}

fn pseudo_class(root: Node, text: &str) -> Option<Matches> {
    let (name, arguments) = function(text).unwrap_or((text, ""));
    let name = name.to_ascii_lowercase();
    Some(match name.as_str() {
        "root" | "scope" => passing(root, |node| node == root),
        "empty" => passing(root, |node| !node.has_children()),
        "link" | "any-link" => passing(root, |node| node.tag_name().name() == "a"),
        "is" => any_of(root, arguments)?,
        "where" => Matches {
            specificity: UVec3::ZERO,
            ..any_of(root, arguments)?
        },
        "not" => {
            let others = any_of(root, arguments)?;
            Matches {
                specificity: others.specificity,
                ..passing(root, |node| !others.elements.contains(&node.id()))
            }
        }
        // The empty name is the first colon of a pseudo-element.
        "" | "before" | "after" | "hover" | "active" | "focus" | "focus-visible"
        | "focus-within" | "visited" | "target" | "host" => Matches::default(),
        _ => by_position(root, &name, arguments)?,
    })
}

fn any_of(root: Node, selectors: &str) -> Option<Matches> {
    let mut all = Matches::default();
    for selector in split(selectors, ',') {
        let some = select(root, selector)?;
        all.elements.extend(some.elements);
        if some.specificity.to_array() > all.specificity.to_array() {
            all.specificity = some.specificity;
        }
    }
    Some(all)
}

/// `:first-child`, `:nth-last-of-type(2n + 1)` and the like.
fn by_position(root: Node, name: &str, arguments: &str) -> Option<Matches> {
    let of_type = name.strip_suffix("-of-type");
    // These are the steps and offsets of the places that count from the start and from the end.
    let [forwards, backwards] = match of_type.or(name.strip_suffix("-child"))? {
        "first" => [(0, 1), (1, 0)],
        "last" => [(1, 0), (0, 1)],
        "only" => [(0, 1), (0, 1)],
        "nth" => [step_and_offset(arguments)?, (1, 0)],
        "nth-last" => [(1, 0), step_and_offset(arguments)?],
        _ => return None,
    };
    let fits = |place: usize, (step, offset): (i32, i32)| {
        let (distance, step) = (place as i64 - i64::from(offset), i64::from(step));
        distance == 0 || step != 0 && distance % step == 0 && distance / step > 0
    };
    let mut elements = FxHashSet::default();
    for parent in root.descendants() {
        let children = parent.children().filter(Node::is_element);
        let mut children =
            Vec::from_iter(children.map(|it| (of_type.map(|_| it.tag_name().name()), it.id())));
        children.sort_by_key(|&(tag, _)| tag);
        for peers in children.chunk_by(|a, b| a.0 == b.0) {
            let is_chosen =
                |&at: &usize| fits(at + 1, forwards) && fits(peers.len() - at, backwards);
            elements.extend((0..peers.len()).filter(is_chosen).map(|at| peers[at].1));
        }
    }
    Some(Matches {
        elements,
        specificity: UVec3::Y,
    })
}

/// The A and the B of `An + B`.
fn step_and_offset(text: &str) -> Option<(i32, i32)> {
    let text = text.replace(char::is_whitespace, "").to_ascii_lowercase();
    let number = |text: &str, unsaid: i32| match text {
        "" | "+" => Some(unsaid),
        "-" => Some(-unsaid),
        _ => text.parse().ok(),
    };
    match (text.as_str(), text.split_once('n')) {
        ("odd", _) => Some((2, 1)),
        ("even", _) => Some((2, 0)),
        (_, Some((step, offset))) => number(step, 1).zip(number(offset, 0)),
        (_, None) => Some((0, text.parse().ok()?)),
    }
}

/// `[name^=start]`, `[name$=end]` or `[name*=part]`.
fn substring_test(root: Node, part: &str) -> Option<Matches> {
    let (name, wanted) = (part.strip_prefix('[')?.strip_suffix(']')?).split_once('=')?;
    let wanted = wanted.trim().trim_matches(['"', '\'']);
    let test: fn(&str, &str) -> bool = match name.chars().last()? {
        '^' => |value, wanted| value.starts_with(wanted),
        '$' => |value, wanted| value.ends_with(wanted),
        '*' => |value, wanted| value.contains(wanted),
        _ => return None,
    };
    let name = name[..name.len() - 1].trim();
    Some(passing(root, |node| {
        (node.attribute(name)).is_some_and(|value| !wanted.is_empty() && test(value, wanted))
    }))
}

#[derive(Clone, Copy)]
struct Element<'a, 'input> {
    node: Node<'a, 'input>,
    sets: &'a [Matches],
}

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        (self.node.parent_element()).map(|node| Self { node, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        (self.node.prev_sibling_element()).map(|node| Self { node, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let number = name.strip_prefix(SET_ATTRIBUTE);
        match number.and_then(|number| self.sets.get(number.parse::<usize>().ok()?)) {
            Some(set) => set.elements.contains(&self.node.id()),
            None => (self.node.attribute(name)).is_some_and(|value| operator.matches(value)),
        }
    }

    /// They have all become sets by now.
    fn pseudo_class_matches(&self, _: PseudoClass) -> bool {
        false
    }
}
