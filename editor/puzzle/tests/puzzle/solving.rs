//! The solver's answers and limits.

use maquette_puzzle::{Goal, Reason, sokoban};

use crate::*;

fn sokoban_world(text: &str) -> World {
    start(
        sokoban::parse(text).unwrap().levels[0]
            .plan
            .as_ref()
            .unwrap(),
    )
}

/// One level for each search, both too large to finish in a test.
fn large_worlds() -> [World; 2] {
    [
        start(&plan(
            "P.......## .B.H.u..## ........## .A.r.b..## ........## ........D>",
        )),
        sokoban_world("13#|#@10-#|#-$-$-$-$-$-#|#11-#|#-$-$-$-$-$-#|#11-#|#11-#|#10.-#|13#"),
    ]
}

#[test]
fn solutions_use_whatever_the_rules_offer() {
    for (grid, fewest) in [
        ("PH~>", Some(3)),
        ("PB~>", None),
        ("P%> H%#", Some(6)),
        ("P%> B%#", None),
        ("PpT>", Some(3)),
        ("Pp.D>", None),
        ("P.", None),
    ] {
        assert_eq!(fewest_inputs(&start(&plan(grid))), fewest, "{grid}");
    }
}

#[test]
fn the_search_starts_from_the_present_state() {
    let mut world = start(&plan("P..>"));
    play(&mut world, "RR");
    assert_eq!(fewest_inputs(&world), Some(1));
    play(&mut world, "R");
    assert_eq!(fewest_inputs(&world), Some(0));
}

#[test]
fn a_solution_never_leaves_by_the_stairs() {
    let mut plan = plan("P>p ...");
    plan.options.goal = Goal::Group(1);
    assert_eq!(fewest_inputs(&start(&plan)), Some(4));
}

#[test]
fn sokoban_may_have_spare_or_unreachable_boxes() {
    assert_eq!(fewest_inputs(&sokoban_world("7#|#$@$-.#|7#")), Some(2));
    assert_eq!(fewest_inputs(&sokoban_world("7#|#*#@$.#|7#")), Some(1));
    assert_eq!(fewest_inputs(&sokoban_world("9#|#$#.#@$.#|9#")), None);
}

#[test]
fn a_search_gives_up_at_its_memory_limit() {
    for world in large_worlds() {
        for memory_bytes in [0, 1 << 10, 1 << 20] {
            let search = solve(&world, Limits { memory_bytes }, |_| {
                ControlFlow::Continue(())
            });
            assert_eq!(search.outcome, Outcome::GaveUp(Reason::MemoryLimit));
            assert!(search.progress.memory_share <= 1.0);
        }
    }
}

#[test]
fn a_search_reports_progress_and_can_be_cancelled() {
    for world in large_worlds() {
        let mut reports = Vec::new();
        let search = solve(&world, Limits::default(), |progress| {
            reports.push(progress);
            if reports.len() < 5 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert_eq!(search.outcome, Outcome::GaveUp(Reason::Cancelled));
        assert!(reports.is_sorted_by_key(|progress| (progress.states, progress.depth)));
        assert!(reports[4].states > 0 && reports[4].memory_share > 0.0);
    }
}
