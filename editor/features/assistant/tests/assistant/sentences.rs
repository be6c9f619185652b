//! What sentences do, and that one which is not understood does nothing.

use maquette_shell::Config;

use crate::{judge::Judge, outpost, tell};

/// Says each sentence of a list to the same level. Returns those that were refused, and those that did something else.
fn try_all(list: &str) -> (Vec<String>, Vec<String>) {
    let mut app = outpost(Config::default());
    let (before, text) = (app.editor.document().unwrap().clone(), app.document_text());
    let (mut refused, mut wrong) = (Vec::new(), Vec::new());
    for (said, expected) in list.lines().filter_map(|line| line.split_once(" | ")) {
        let (selected, sentence) = said
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
            .unzip();
        app.select(selected.as_slice());
        if expected.starts_with("view") {
            app.command("view.reset");
        }
        match (
            tell(&mut app, sentence.unwrap_or(said)),
            expected.strip_prefix("refuse "),
        ) {
            (Err(cause), Some(words)) if cause.contains(words) => {}
            (Err(cause), _) => refused.push(format!("{said}: {cause}")),
            (Ok(()), Some(_)) => wrong.push(format!("{said}: it was not refused")),
            (Ok(()), None) => wrong.extend(
                Judge::new(&app, &before)
                    .verdict(expected)
                    .err()
                    .map(|fault| format!("{said}: {fault}")),
            ),
        }
        if app.editor.is_dirty() {
            app.command("edit.undo");
        }
        assert!(app.document_text() == text, "“{said}” is not one undo step");
    }
    (refused, wrong)
}

#[track_caller]
fn check(list: &str) {
    let (refused, wrong) = try_all(list);
    assert!(
        refused.is_empty() && wrong.is_empty(),
        "{} refused:\n{}\n{} wrong:\n{}",
        refused.len(),
        refused.join("\n"),
        wrong.len(),
        wrong.join("\n")
    );
}

#[test]
fn sentences_that_were_written_before_the_grammar_do_what_they_say() {
    check(include_str!("sentences.txt"));
}

#[test]
fn harder_sentences_do_what_they_say_or_say_what_is_wrong() {
    check(include_str!("more-sentences.txt"));
}
