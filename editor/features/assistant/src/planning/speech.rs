//! Helping a speech recogniser with a level's own vocabulary.

use maquette_scene::Graph;
use maquette_workbench::edits::naming::file_stem;

use super::{
    Situation,
    survey::{Survey, Tier},
};
use crate::language::hearing::likeliest;

/// Sentences of the kind that is expected.
const STYLE: &str =
    "Add 3 crates along the walls. Place 2 enemies here. Scatter 10 items. Select all waypoints.";
/// About how many letters of names a recogniser takes in.
const MOST_LETTERS: usize = 260;

/// Text for a recogniser to take as what was said before: the level's names, and then some sentences.
pub fn hint_for(situation: &Situation) -> String {
    let (document, graph) = (&situation.document, Graph::new(&situation.document));
    let survey = Survey::new(situation, document, &graph);
    let of_tier = |tier| {
        survey
            .entries
            .iter()
            .filter(move |entry| entry.tier == tier)
            .map(|entry| graph[entry.slot].node.name.clone())
            .collect()
    };
    let mut prefabs = Vec::from_iter(survey.prefabs.values().map(|file| file_stem(file)));
    prefabs.sort();
    let classes = document
        .own_classes()
        .map(|class| class.title().to_owned())
        .collect();
    let mut lists = [classes, of_tier(Tier::Room), of_tier(Tier::Object), prefabs]
        .map(|names: Vec<String>| names.into_iter());
    // The lists take turns, so that a level with many objects still has its rooms named.
    let (mut words, mut letters) = (Vec::new(), 0);
    while letters < MOST_LETTERS && lists.iter().any(|list| list.len() > 0) {
        for name in lists.iter_mut().filter_map(Iterator::next) {
            let bare = name
                .to_lowercase()
                .replace('_', " ")
                .trim_end_matches(|last: char| !last.is_alphabetic())
                .to_owned();
            if !bare.is_empty() && bare.len() <= 32 && !words.contains(&bare) {
                letters += bare.len() + 2;
                words.push(bare);
            }
        }
    }
    format!("{}. {STYLE}", words.join(", "))
}

/// The sentence that was most likely said to a level, given what a recogniser offers, best first.
pub fn sentence_among(situation: &Situation, transcripts: &[String]) -> Option<String> {
    let survey = Survey::new(
        situation,
        &situation.document,
        &Graph::new(&situation.document),
    );
    likeliest(transcripts, &survey.vocabulary)
}
