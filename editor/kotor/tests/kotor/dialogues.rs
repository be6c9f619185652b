//! Conversations, forms and script templates.

use maquette_kotor::{
    GffChange, SCRIPT_TEMPLATES,
    dialogue::{Dialogue, DialogueChange, Line, Link},
    formats::{Datum, Game, Gff, ResType, Struct},
    new_gff, script_bytes,
};
use maquette_nwscript::{Compiler, Engine, Source};

use crate::fixture::ROUTINES;

/// The tree as text, with `>` before a reference.
fn outline(root: &Struct) -> String {
    let dialogue = Dialogue(root);
    let rows = dialogue.branches().into_iter().map(|branch| {
        let text = dialogue.line(branch.line).unwrap().text("Text");
        format!(
            "{}{}{text}",
            ".".repeat(branch.depth),
            if branch.is_reference { ">" } else { "" }
        )
    });
    Vec::from_iter(rows).join(" ")
}

fn say(root: &mut Struct, after: Option<Line>, text: &str) -> Option<Line> {
    let line = Dialogue(root).next_line(after);
    DialogueChange::Add(after).apply(root, Game::K2).unwrap();
    set(
        root,
        &format!("{}/Text", line.path()),
        Datum::Text(text.into()),
    );
    Some(line)
}

fn set(root: &mut Struct, path: &str, value: Datum) {
    GffChange::Set {
        path: path.into(),
        value,
        usual: None,
    }
    .apply(root)
    .unwrap();
}

fn blank() -> Struct {
    new_gff(&ResType::DLG.named("talk"), Game::K2, None).root
}

#[test]
fn deleting_a_line_takes_only_what_nothing_else_leads_to() {
    let root = &mut blank();
    let hello = say(root, None, "hello");
    let ask = say(root, hello, "ask");
    let answer = say(root, ask, "answer");
    say(root, answer, "thanks");
    let insist = say(root, hello, "insist");
    DialogueChange::Refer(insist, answer.unwrap())
        .apply(root, Game::K2)
        .unwrap();
    assert!(
        DialogueChange::Refer(hello, answer.unwrap())
            .apply(root, Game::K2)
            .is_err()
    );
    assert_eq!(
        outline(root),
        "hello .ask ..answer ...thanks .insist ..>answer"
    );

    let first_reply = DialogueChange::Remove(Link {
        from: hello,
        place: 0,
    });
    first_reply.apply(root, Game::K2).unwrap();
    assert_eq!(outline(root), "hello .insist ..answer ...thanks");
    assert_eq!(
        root.at("ReplyList/1/EntriesList/0/IsChild"),
        Some(&Datum::U8(0))
    );
    assert_eq!(
        Vec::from_iter(root.list("ReplyList").iter().map(|line| line.id)),
        [0, 1]
    );
    first_reply.apply(root, Game::K2).unwrap();
    assert_eq!(
        (root.list("EntryList").len(), root.list("ReplyList").len()),
        (1, 0)
    );
}

#[test]
fn any_run_of_changes_leaves_each_line_with_one_owner() {
    for seed in 0..40 {
        let (mut random, root) = (fastrand::Rng::with_seed(seed), &mut blank());
        for _ in 0..60 {
            let branches = Dialogue(root).branches();
            let mut any = || random.choice(&branches).copied();
            let change = match (any(), any(), random.u8(..8)) {
                (Some(it), _, 0) => DialogueChange::Remove(it.link),
                (Some(it), _, 1) => DialogueChange::Swap(it.link, 0),
                (Some(from), Some(to), 2 | 3) => DialogueChange::Refer(Some(from.line), to.line),
                (it, _, kind) => DialogueChange::Add(it.map(|it| it.line).filter(|_| kind != 4)),
            };
            _ = change.apply(root, Game::K1);
            let branches = Dialogue(root).branches();
            assert!(
                branches
                    .iter()
                    .all(|branch| Dialogue(root).line(branch.line).is_some())
            );
            let lines = root.list("EntryList").len() + root.list("ReplyList").len();
            assert_eq!(
                branches
                    .iter()
                    .filter(|branch| !branch.is_reference)
                    .count(),
                lines,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn conditions_choose_the_lines_as_the_second_game_does() {
    let root = &mut blank();
    let [again, first] = ["again", "first"].map(|text| say(root, None, text).unwrap());
    set(root, "StartingList/0/Active", Datum::Text("c_met".into()));
    set(root, "StartingList/0/Param2", Datum::I32(7));
    set(
        root,
        "StartingList/0/Active2",
        Datum::Text("c_angry".into()),
    );
    set(root, "StartingList/0/Not2", Datum::U8(1));
    let open = |root: &Struct, true_calls: &[&str]| {
        Dialogue(root).open_lines(None, &|call| true_calls.contains(&call))
    };
    assert_eq!(open(root, &[]), [first]);
    assert_eq!(open(root, &["c_met(0, 7)"]), [again, first]);
    assert_eq!(open(root, &["c_met(0, 7)", "c_angry"]), [first]);
    set(root, "StartingList/0/Logic", Datum::I32(1));
    assert_eq!(open(root, &[]), [again, first]);
}

#[test]
fn a_new_blueprint_of_each_kind_knows_its_name_and_only_its_games_fields() {
    for kind in ResType::BLUEPRINTS {
        let gff = Gff::read(&new_gff(&kind.named("mine"), Game::K1, None).write()).unwrap();
        assert_eq!(gff.tag[..3], *kind.to_string().to_uppercase().as_bytes());
        let own_name = if kind == ResType::UTM {
            "ResRef"
        } else {
            "TemplateResRef"
        };
        assert_eq!(
            (gff.root.text("Tag"), gff.root.text(own_name)),
            ("mine", "mine")
        );
    }
    let has_it = |game| {
        new_gff(&ResType::UTD.named("a"), game, None)
            .root
            .get("NotBlastable")
            .is_some()
    };
    assert_eq!([Game::K1, Game::K2].map(has_it), [false, true]);
}

#[test]
fn every_template_compiles_with_no_warning() {
    let mut compiler = Compiler::new(
        Engine::new(Source::new("nwscript.nss", ROUTINES))
            .unwrap()
            .into(),
    );
    for (title, text) in SCRIPT_TEMPLATES {
        let compiled = compiler.compile(Source::new(title, text), &|_: &str| None);
        assert!(
            compiled.bytecode.is_some() && compiled.diagnostics.is_empty(),
            "{:?}",
            compiled.diagnostics
        );
    }
}

#[test]
fn a_script_keeps_its_line_endings_and_every_character() {
    assert_eq!(script_bytes("a\nb\n", b"old\n"), b"a\nb\n");
    assert_eq!(script_bytes("a\nb\n", b"old\r\n"), b"a\r\nb\r\n");
    for text in ["// café\n", "// ×§\n", "// 日本語\n"] {
        assert_eq!(maquette_scene::decode_text(script_bytes(text, b"")), text);
    }
}
