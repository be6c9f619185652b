//! Mending what a speech recogniser has misheard, by the words that the level has.

use super::{meaning::Instruction, parse, vocabulary::Vocabulary, words::words_of};

/// The words of the grammar that are worth guessing at.
const KEYWORDS: &str = "add place put scatter line select move turn rotate delete remove set make spawn north south east west wall \
    walls corner middle here near degrees metres dozen";

/// Words that sound alike, and that a recogniser picks between by a context that it does not have.
#[rustfmt::skip]
const HOMOPHONES: [(&str, &str); 12] = [
    ("at", "add"), ("and", "add"), ("had", "add"), ("to", "two"), ("too", "two"), ("for", "four"), ("ate", "eight"),
    ("won", "one"), ("and", "in"), ("hear", "here"), ("of", "off"), ("role", "row"),
];

/// The most words of one sentence that are replaced. With more, it would be a guess.
const MOST_MENDED: usize = 2;
const MOST_TRIED: usize = 8;

/// The first of some transcripts that is understood. Failing that, it is the first that is understood
/// with words that sound the same in place of those that make no sense, or else simply the first.
pub fn likeliest(transcripts: &[String], vocabulary: &Vocabulary) -> Option<String> {
    let first = transcripts.first()?;
    let understood = (0..=MOST_MENDED).find_map(|most| {
        transcripts
            .iter()
            .take(MOST_TRIED)
            .find_map(|transcript| mended(transcript, vocabulary, most))
    });
    // A deletion is never a guess: it must be about the very things that were heard.
    let deletions = |sentence: &str| {
        Vec::from_iter(
            parse(sentence, vocabulary)
                .into_iter()
                .flatten()
                .filter(|it| matches!(it, Instruction::Delete(_))),
        )
    };
    let is_guess =
        |sentence: &String| !transcripts.contains(sentence) && !deletions(sentence).is_empty();
    Some(
        understood
            .filter(|sentence| !is_guess(sentence))
            .unwrap_or_else(|| first.clone()),
    )
}

/// The known words that sound like one that is not, with the closest in spelling first.
pub fn sounding_like<'a>(word: &str, vocabulary: &'a Vocabulary) -> Vec<&'a str> {
    let known = vocabulary
        .spellings
        .iter()
        .map(String::as_str)
        .chain(KEYWORDS.split_whitespace());
    let (sound, singular) = (sound_of(word), word.strip_suffix('s').unwrap_or(word));
    let distance =
        |other: &str| strsim::osa_distance(word, other).min(strsim::osa_distance(singular, other));
    let is_alike = |other: &&str| {
        let sounds_alike = word.len() > 1
            && sound_of(other) == sound
            && distance(other) * 2 <= word.len().max(other.len())
            && sound_of(&word[..word.ceil_char_boundary(1)])
                == sound_of(&other[..other.ceil_char_boundary(1)]);
        *other != word && (sounds_alike || word.len() > 3 && distance(other) <= 1)
    };
    let mut alike = Vec::from_iter(known.filter(is_alike));
    alike.sort_by_key(|other| (sound_of(other) != sound, distance(other)));
    alike
}

fn mended(sentence: &str, vocabulary: &Vocabulary, most: usize) -> Option<String> {
    let Err(unclear) = parse(sentence, vocabulary) else {
        return Some(sentence.to_owned());
    };
    let most = most.checked_sub(1)?;
    let replaced = |span: &std::ops::Range<usize>, word: &str| {
        format!("{}{word}{}", &sentence[..span.start], &sentence[span.end..])
    };
    let mut tries = Vec::new();
    for word in words_of(sentence) {
        // Only a sentence's first word can be its verb.
        let fits = |&&(heard, meant): &&(&str, &str)| {
            heard == word.text && (meant != "add" || word.span.start == 0)
        };
        tries.extend(
            HOMOPHONES
                .iter()
                .filter(fits)
                .map(|(_, meant)| replaced(&word.span, meant)),
        );
    }
    if let Some(span) = unclear.span {
        let heard = sentence[span.clone()].to_lowercase();
        let ending = |other: &str| {
            if heard.ends_with('s') && !other.ends_with('s') && vocabulary.spellings.contains(other)
            {
                "s"
            } else {
                ""
            }
        };
        let others = sounding_like(&heard, vocabulary).into_iter().take(3);
        // A word that is known to be misheard is more likely that than any other that sounds like it.
        let is_known = HOMOPHONES.iter().any(|&(word, _)| word == heard);
        let place = if is_known { tries.len() } else { 0 };
        tries.splice(
            place..place,
            others.map(|other| replaced(&span, &format!("{other}{}", ending(other)))),
        );
    }
    (0..=most).find_map(|more| {
        tries
            .iter()
            .find_map(|sentence| mended(sentence, vocabulary, more))
    })
}

/// The consonants of a word, with those that are easily confused made one, and without a plural's.
fn sound_of(word: &str) -> String {
    let word = word
        .replace("ce", "se")
        .replace("ci", "si")
        .replace("ph", "f")
        .replace("gh", "");
    let consonants = word.chars().filter_map(|letter| match letter {
        'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'h' | 'w' => None,
        'c' | 'q' | 'g' => Some('k'),
        'd' => Some('t'),
        'b' => Some('p'),
        'v' => Some('f'),
        'z' => Some('s'),
        other => Some(other),
    });
    let mut sound = Vec::from_iter(consonants);
    sound.dedup();
    sound.pop_if(|last| *last == 's');
    String::from_iter(sound)
}

#[cfg(test)]
mod tests {
    use maquette_scene::Class;

    use super::*;

    #[test]
    fn the_level_decides_between_words_that_sound_alike() {
        let mut vocabulary = Vocabulary::new(Class::objects().iter());
        vocabulary.add_name("Garden", true);
        for (heard, expected) in [
            (&["At for crates."][..], "add four crates."),
            (&["Select the traitor."], "Select the trader."),
            (
                &["Add a great here.", "Add a crate here."],
                "Add a crate here.",
            ),
            (&["Delete the warden."], "Delete the warden."),
            (&["Don't delete the garden."], "Don't delete the garden."),
        ] {
            let transcripts = Vec::from_iter(heard.iter().map(|&text| text.to_owned()));
            assert_eq!(likeliest(&transcripts, &vocabulary).unwrap(), expected);
        }
    }
}
