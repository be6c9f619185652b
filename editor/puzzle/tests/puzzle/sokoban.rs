//! Reading and writing Sokoban collections.

use glam::ivec2;
use maquette_puzzle::{
    Terrain,
    sokoban::{Cause, Collection, Level, OPTIONS, ParseError, parse, write},
};

use crate::*;

const BOARD: &str = "#####\n#@$.#\n#####";

/// Also checks that the collection survives being written.
#[track_caller]
fn read(text: &str) -> Collection {
    let collection = parse(&text.replace("BOARD", BOARD)).unwrap();
    check_round_trip(&collection);
    collection
}

#[track_caller]
pub fn check_round_trip(collection: &Collection) {
    let written = write(collection);
    assert_eq!(written.losses, [""; 0]);
    // A level that is not valid comes back on other lines.
    let without_places = |mut collection: Collection| {
        let unread = (collection.levels.iter_mut()).filter_map(|level| level.plan.as_mut().err());
        unread.for_each(|unread| unread.error = None);
        collection
    };
    assert_eq!(
        parse(&written.text).map(without_places),
        Ok(without_places(collection.clone())),
        "\n{}",
        written.text
    );
}

fn collection_of(plan: Plan) -> Collection {
    Collection {
        levels: vec![Level {
            title: String::new(),
            notes: Default::default(),
            plan: Ok(plan),
        }],
        ..Collection::default()
    }
}

#[test]
fn every_spelling_gives_the_same_level() {
    let plain = read("######\n#+$ *#\n######");
    assert_eq!(plain.levels[0].plan.as_ref().unwrap().options, OPTIONS);
    for text in [
        "\u{feff}######\r\n#+$ *#\r\n######\r\n",
        "######\r#+$ *#\r######",
        "  ######  \n--#+$_*#\n  ######",
        "######\n#Pb-B#\n######",
        "6#|#+$-*#|2(3#)|",
    ] {
        assert_eq!(read(text), plain, "{text:?}");
    }
}

#[test]
fn only_the_inside_is_floor() {
    let plan = read("  ###\n###@#  *\n# $.#\n####")
        .levels
        .remove(0)
        .plan
        .unwrap();
    let floor = plan
        .terrain
        .iter()
        .filter(|(_, terrain)| *terrain == Terrain::Floor);
    assert_eq!(
        floor.map(|&(cell, _)| cell).collect::<Vec<_>>(),
        [
            ivec2(3, 1),
            ivec2(7, 1),
            ivec2(1, 2),
            ivec2(2, 2),
            ivec2(3, 2)
        ]
    );
}

#[test]
fn titles_are_found_before_or_after_their_levels() {
    for text in [
        "; Set\n\n; One\n\nBOARD\n\n; Two\n\nBOARD",
        "; Set\n; About it\n;\n; One\n\nBOARD\n\n; Two\n\nBOARD\n",
        "Set\n\nOne\nBOARD\nTwo\nBOARD",
        "; Set\n\nBOARD\n; One\n\nBOARD\n; Two\n",
        "Title: Set\n\nBOARD\nTitle: One\n\nBOARD\nTitle: Two",
        "Title: Set\n\nBOARD\n\nTitle: One\n\nBOARD\n\nTitle: Two",
        "Title: Set\n\nTitle: One\nAuthor: A\nBOARD\n\nTitle: Two\nAuthor: B\n\nBOARD",
        "Set\n\nOne\n\nBOARD\nAuthor: A\n\nTwo\n\nBOARD\nAuthor: B",
        "Set\n##########\n# Banner #\n##########\n\nOne\nBOARD\n\nTwo\nBOARD",
    ] {
        let collection = read(text);
        let titles: Vec<_> = collection.levels.iter().map(|level| &level.title).collect();
        assert_eq!(titles, ["One", "Two"], "{text:?}");
        assert_eq!(collection.title, "Set", "{text:?}");
    }
    assert_eq!(read("BOARD\n\nBOARD").levels[1].title, "Level 2");
}

#[test]
fn notes_stay_with_their_owners() {
    let collection = read(
        "; Set\n; Web Site: http://example.org\n; For beginners.\n\n\
         BOARD\nTitle: One\nAuthor: A\nComment:\nLike this:\n\nBOARD\nComment-End:\n",
    );
    assert_eq!(
        collection.notes.fields,
        [("Web Site".into(), "http://example.org".into())]
    );
    assert_eq!(collection.notes.comments, ["For beginners."]);
    let [level] = collection.levels.as_slice() else {
        panic!("a quoted board is no level")
    };
    assert_eq!(level.notes.fields, [("Author".into(), "A".into())]);
    assert_eq!(
        level.notes.comments.join("\n"),
        format!("Like this:\n\n{BOARD}")
    );
}

#[test]
fn errors_name_line_column_and_cause() {
    for (text, line, column, cause) in [
        ("hello", 1, 1, Cause::NoLevels),
        ("; 1\n#####\n#@x.#\n#####", 3, 3, Cause::UnknownSymbol('x')),
        ("\n####\n#$.#\n####", 2, 1, Cause::NoPlayer),
        ("####\n#@@#\n####", 2, 3, Cause::SecondPlayer),
        ("####\n#@$.\n####", 2, 2, Cause::NotEnclosed),
        ("3#|#@#|3#4", 1, 10, Cause::DanglingCount),
        ("3#|#@#|3(#", 1, 9, Cause::UnmatchedBracket),
        ("#@99999999999999999999999#", 1, 26, Cause::TooLarge),
        ("@999(999(999#))", 1, 15, Cause::TooLarge),
    ] {
        assert_eq!(
            parse(text),
            Err(ParseError {
                line,
                column,
                cause
            }),
            "{text:?}"
        );
    }
}

#[test]
fn a_level_that_is_not_valid_is_kept_as_text_among_the_others() {
    for (diagram, cause) in [
        ("#####\n#@x.#\n#####", Cause::UnknownSymbol('x')),
        ("####\n#$.#\n####", Cause::NoPlayer),
        ("####\n#@@#\n####", Cause::SecondPlayer),
        ("  ####\n  #@$.\n  ####", Cause::NotEnclosed),
        ("3#|#@#|3(#", Cause::UnmatchedBracket),
        ("5000#|#@$.#", Cause::TooLarge),
    ] {
        let text = format!("; One\nBOARD\n\n; Two\n{diagram}\n\n; Three\nBOARD");
        let [one, two, three] = read(&text).levels.try_into().unwrap();
        assert!(one.plan.is_ok() && one.plan == three.plan, "{diagram}");
        assert_eq!((&*two.title, two.error().unwrap().cause), ("Two", cause));
        assert_eq!(two.plan.unwrap_err().text, diagram);
    }
}

#[test]
fn writing_adds_implied_walls_and_lists_what_is_lost() {
    let written = write(&collection_of(plan("PBhuu~>")));
    assert_eq!(
        written.text,
        "#########\n#@$.  # #\n#########\nTitle: Level 1\n"
    );
    let losses: Vec<_> = written
        .losses
        .iter()
        .map(|loss| &loss["Level 1: ".len()..])
        .collect();
    assert_eq!(
        losses,
        [
            "box in 1 cell is written as heavy box",
            "duck in 2 cells is left out",
            "staircase in 1 cell is left out",
            "water in 1 cell is written as wall",
            "the chain limit is left out: Sokoban pushes one box at a time",
            "grabbing is left out: Sokoban only pushes",
            "the goal changes from stairs to a box on every target",
        ]
    );
}

#[test]
fn a_level_that_cannot_be_drawn_is_left_out() {
    let mut scattered = plan("PHh");
    scattered.terrain.push((glam::IVec2::MAX, Terrain::Floor));
    for plan in [scattered, plan("Hh")] {
        let written = write(&collection_of(plan));
        assert_eq!(written.text, "");
        assert!(written.losses[0].contains("the whole level is left out"));
    }
}

#[test]
fn garbage_is_refused_or_survives_a_round_trip() {
    let scraps = [
        BOARD,
        BOARD,
        "\n\n",
        "\n\n",
        "\n",
        "\n",
        "\n",
        "\r",
        "#",
        " ",
        "-",
        "@",
        "$",
        "*",
        ".",
        "|",
        "3",
        "0",
        "(",
        ")",
        ";",
        ":",
        "é",
        "\t",
        "P",
        "Title:",
        "Comment:",
        "Comment-End:",
        "word",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let text: String = (0..rng.usize(..20))
            .filter_map(|_| rng.choice(scraps))
            .collect();
        if let Ok(collection) = parse(&text) {
            check_round_trip(&collection);
            accepted += 1;
        }
        let _ = Input::parse_all(&text);
        let _ = Plan::from_grid(&text).map(|plan| World::new(&plan));
    }
    assert!(accepted > 500, "{accepted}");
}
