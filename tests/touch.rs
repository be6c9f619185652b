//! The editor with nothing but fingers, and as a kiosk.

use std::{fs, time::Duration};

use glam::{UVec2, Vec2, Vec3, vec2, vec3};
use maquette_shell::Config;
use maquette_ui::{Density, Event, Phase, Role, Theme};
use maquette_workbench::{
    kiosk::{Kiosk, profile::Profile},
    settings::Settings,
};

use crate::harness::Harness;

const SCREEN: UVec2 = UVec2::new(1920, 1080);
const MOMENT: Duration = Duration::from_millis(20);

fn touch_screen() -> Harness {
    Harness::with(
        Config {
            theme: Theme::built_in("dark", Density::Touch).unwrap(),
            ..Config::default()
        },
        SCREEN,
        1.0,
    )
}

impl Harness {
    pub fn fingers(&mut self, phase: Phase, places: &[Vec2]) {
        (0..)
            .zip(places)
            .for_each(|(finger, &at)| self.send(Event::Touched { finger, phase, at }));
    }

    /// Each finger goes from one place to another.
    pub fn stroke(&mut self, from: &[Vec2], to: &[Vec2]) {
        self.wait(Duration::from_millis(450));
        self.fingers(Phase::Down, from);
        for step in (1..=4).filter(|_| from != to) {
            self.wait(MOMENT);
            self.fingers(
                Phase::Moved,
                &Vec::from_iter(
                    from.iter()
                        .zip(to)
                        .map(|(from, to)| from.lerp(*to, step as f32 / 4.0)),
                ),
            );
        }
        self.fingers(Phase::Up, to);
    }

    #[track_caller]
    pub fn place_of(&self, label: &str) -> Vec2 {
        self.editor
            .locate(label)
            .unwrap_or_else(|| panic!("nothing is labelled {label}"))
    }

    #[track_caller]
    pub fn touch(&mut self, labels: &[&str]) {
        for label in labels {
            let at = self.place_of(label);
            self.stroke(&[at], &[at]);
        }
    }

    pub fn touch_at(&mut self, point: Vec3) {
        let at = self.pixel(point);
        self.stroke(&[at], &[at]);
    }

    fn long_press(&mut self, at: Vec2) {
        self.fingers(Phase::Down, &[at]);
        self.wait(Duration::from_millis(600));
        self.fingers(Phase::Up, &[at]);
    }

    fn spell(&mut self, text: &str) {
        text.chars()
            .for_each(|letter| self.touch(&[&format!("{letter} key")]));
    }
}

#[test]
fn a_prop_is_made_and_saved() {
    let mut app = touch_screen();
    app.touch(&["New Prop"]);
    let middle = app.pixel(Vec3::ZERO);
    app.long_press(middle);
    app.touch(&["Star"]);
    app.stroke(&[middle], &[middle + Vec2::X * 15.0]);
    assert!(app.position("Star").x > 0.0);
    app.touch(&["File", "Save"]);
    app.touch(&["àéö key", "Shift key", "É key", "abc key"]);
    app.spell("toile");
    app.touch(&["Enter key"]);
    let saved = fs::read_dir(app.path(""))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert!(
        saved.ends_with("Étoile.prop")
            && fs::read_to_string(saved).unwrap().contains("Star")
            && !app.editor.is_dirty()
    );
}

#[test]
fn a_number_is_typed_on_the_pad_and_fingers_undo_and_redo() {
    let mut app = touch_screen();
    app.touch(&["New Level", "Add", "Cube", "Position X"]);
    assert!(!app.shows("q key"));
    app.spell("3*2");
    app.touch(&["Enter key"]);
    assert!(app.position("Cube").x == 6.0 && !app.shows("3 key"));
    let places =
        [0.0, 80.0, 160.0].map(|x| app.editor.viewpoint().unwrap().rect().centre() + Vec2::X * x);
    app.stroke(&places[..2], &places[..2]);
    assert_eq!(app.position("Cube").x, 0.0);
    app.stroke(&places, &places);
    assert_eq!(app.position("Cube").x, 6.0);
}

#[test]
fn a_puzzle_is_painted_and_played() {
    let mut app = touch_screen();
    app.touch(&["New Puzzle"]);
    let cell = |x: i32| maquette_scene::PieceGrid::USUAL.middle_of([x, 2].into());
    let (from, to) = (app.pixel(cell(1)), app.pixel(cell(6)));
    app.stroke(&[from], &[to]);
    app.touch(&["Place Player"]);
    app.touch_at(cell(2));
    app.touch(&["Play", "Walk right", "Walk right"]);
    assert!(app.shows("2 steps"));
}

#[test]
fn two_rooms_are_snapped_together_and_a_vertex_of_one_is_moved() {
    let mut app = touch_screen();
    app.touch(&["New Level", "Layout", "Place Hall"]);
    app.touch_at(Vec3::ZERO);
    let (card, beside) = (
        app.place_of("Place Corridor"),
        app.pixel(vec3(9.0, 0.0, 0.0)),
    );
    app.stroke(&[card], &[beside]);
    assert!(app.tree().contains("Door"), "{}", app.tree());
    app.touch(&["Walkmesh", "Select Vertices"]);
    let (before, from) = (app.document_text(), app.pixel(vec3(1.0, 1.0, 0.0)));
    app.stroke(&[from], &[from + 20.0]);
    assert!(app.shows("1 vertex") && app.document_text() != before);
}

#[test]
fn a_second_finger_cancels_a_drag_and_two_pan_pinch_and_twist() {
    let mut app = touch_screen();
    app.touch(&["New Level", "Add", "Cube"]);
    let (before, at) = (app.document_text(), app.pixel(vec3(0.3, -0.5, 0.3)));
    app.fingers(Phase::Down, &[at]);
    app.fingers(Phase::Moved, &[at + 60.0]);
    assert_ne!(app.document_text(), before);
    app.send(Event::Touched {
        finger: 1,
        phase: Phase::Down,
        at: at + 200.0,
    });
    app.fingers(Phase::Up, &[at + 60.0, at + 200.0]);
    assert_eq!(app.document_text(), before);

    let camera = |app: &Harness| *app.editor.viewpoint().unwrap().camera();
    let (home, middle) = (camera(&app), app.pixel(Vec3::ZERO));
    let pair = |middle: Vec2, arm: Vec2| [middle - arm, middle + arm];
    app.stroke(
        &pair(middle, Vec2::X * 100.0),
        &pair(middle, Vec2::from_angle(0.5) * 200.0),
    );
    assert!(
        (camera(&app).yaw - home.yaw - 0.5).abs() < 0.01
            && camera(&app).distance < home.distance * 0.6
    );
    let from = app.pixel(Vec3::ZERO);
    app.stroke(
        &pair(from, Vec2::X * 100.0),
        &pair(from + Vec2::X * 120.0, Vec2::X * 100.0),
    );
    assert!(app.pixel(Vec3::ZERO).distance(from + Vec2::X * 120.0) < 25.0);
    let three = [0.0, 50.0, 100.0].map(|x| middle + Vec2::X * x);
    app.stroke(&three, &three.map(|at| at + Vec2::Y * 60.0));
    assert!(camera(&app).pitch > home.pitch + 0.3);
}

#[test]
fn a_flick_goes_on_scrolling_and_a_latched_shift_adds_to_the_selection() {
    let mut app = touch_screen();
    app.open("sample:outpost".as_ref()).unwrap();
    app.touch(&["Gate", "Ctrl", "Garden", "Ctrl"]);
    assert_eq!(app.selected(), ["Gate", "Garden"]);
    app.select(&["Paving"]);
    let top = |app: &Harness| {
        app.editor
            .widgets()
            .into_iter()
            .find(|widget| widget.role == Role::TreeItem)
            .unwrap()
            .label
    };
    let from = vec2(150.0, 700.0);
    app.stroke(&[from], &[from - Vec2::Y * 100.0]);
    let lifted = top(&app);
    app.wait(Duration::from_secs(3));
    assert!(top(&app) != lifted && app.effects().wake_at.is_none());
}

#[test]
fn a_kiosk_keeps_to_its_folder_asks_for_the_key_and_saves_what_a_visitor_leaves() {
    let outside = tempfile::TempDir::new().unwrap();
    let folder = outside.path().join("kiosk");
    fs::create_dir(&folder).unwrap();
    let (kiosk, mut settings) = (
        Kiosk::new(&folder, Duration::from_secs(60)).unwrap(),
        Settings::default(),
    );
    settings.operator_key = "owl".to_owned();
    let mut app = Harness::with(
        Config {
            kiosk: Some(kiosk),
            settings,
            ..Config::default()
        },
        SCREEN,
        1.0,
    );
    app.touch(&["New Prop", "Add", "Star"]);
    let mut ways_out = vec![outside.path().join("a.prop"), folder.join("../a.prop")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path().join("a.prop"), folder.join("link.prop"))
            .unwrap();
        ways_out.push(folder.join("link.prop"));
    }
    for path in ways_out {
        assert!(
            app.run("file.save_to", &format!("{path:?}"))
                .unwrap_err()
                .contains("outside")
        );
    }

    app.send(Event::CloseRequested);
    app.spell("cat");
    app.touch(&["Unlock"]);
    assert!(app.shows("That is not the key") && !app.effects().quit);
    app.wait(Duration::from_secs(61));
    assert!(app.editor.document().is_none() && !app.shows("Unlock") && app.shows("New Prop"));
    assert!(
        fs::read_to_string(folder.join("Visitors/Untitled prop 1.prop"))
            .unwrap()
            .contains("Star")
    );

    let card = folder.join("Visitors/Untitled prop 1.prop");
    app.open(&card).unwrap();
    app.keys("Ctrl+A Delete Ctrl+S Enter");
    assert!(app.shows("somebody else") && fs::read_to_string(&card).unwrap().contains("Star"));
    app.fill("File name", "mine");
    app.keys("Ctrl+Z Ctrl+S");
    assert!(
        fs::read_to_string(folder.join("Visitors/mine.prop"))
            .unwrap()
            .contains("Star")
    );

    app.touch(&["File", "Quit"]);
    app.spell("owl");
    app.touch(&["Enter key"]);
    assert!(app.effects().quit);
}

fn tablet(size: UVec2) -> Harness {
    let theme = Theme::built_in("dark", Density::Touch).unwrap();
    Harness::with(
        Config {
            theme,
            ..Config::default()
        },
        size,
        1.0,
    )
}

#[test]
fn on_a_tablet_the_canvas_has_three_quarters_of_the_screen_and_panels_are_drawers() {
    for size in [UVec2::new(1024, 768), UVec2::new(800, 1280)] {
        let mut app = tablet(size);
        let share = |app: &Harness| {
            app.editor
                .viewpoint()
                .unwrap()
                .rect()
                .size()
                .element_product()
                / size.element_product() as f32
        };
        for sample in ["hammer", "puzzle", "mannequin", "outpost"] {
            app.open(format!("sample:{sample}").as_ref()).unwrap();
            assert!(share(&app) >= 0.75, "{sample}: {}", share(&app));
        }
        for mode in [
            "Layout Mode",
            "Terrain Mode",
            "Walkmesh Mode",
            "Lighting Mode",
            "Arrange Mode",
        ] {
            app.touch(&["Modes", mode]);
            assert!(share(&app) >= 0.75, "{mode}: {}", share(&app));
        }
        app.touch(&["Hierarchy", "Garden", "Inspector"]);
        assert!(app.selected() == ["Garden"] && app.shows("Joined to") && !app.shows("Nodes"));
        app.touch(&["Inspector"]);
        assert!(share(&app) >= 0.75);
    }
}

fn kiosk_with(profile: &str) -> (Harness, tempfile::TempDir) {
    let folder = tempfile::TempDir::new().unwrap();
    let mut kiosk = Kiosk::new(folder.path(), Duration::from_secs(60)).unwrap();
    kiosk.profile = Some(Profile::load(crate::registry(), profile.as_ref()).unwrap());
    (
        Harness::with(
            Config {
                kiosk: Some(kiosk),
                ..Config::default()
            },
            UVec2::new(1024, 768),
            1.0,
        ),
        folder,
    )
}

#[test]
fn a_visitor_draws_a_prop_and_can_do_nothing_else() {
    let (mut app, folder) = kiosk_with("draw-a-prop");
    app.touch(&["Begin", "Star", "Red"]);
    assert!(
        app.document_text().contains("#E5484D") && !app.shows("Menu") && !app.shows("Position")
    );
    assert_eq!(app.editor.layout_faults(), [""; 0]);
    app.keys("Ctrl+Shift+N Space Ctrl+K Ctrl+O");
    assert!(app.tree() == "Star" && app.shows("Triangle") && !app.effects().has_dialog);
    let from = app.pixel(Vec3::ZERO) + Vec2::Y * 120.0;
    app.touch(&["Draw"]);
    app.stroke(&[from], &[from + Vec2::X * 150.0]);
    app.touch(&["Green"]);
    assert!(
        app.tree() == "Star Line" && app.document_text().contains("#4CB963"),
        "{}",
        app.document_text()
    );
    app.touch(&["I’m Done"]);
    assert!(
        app.shows("Touch the screen")
            && folder.path().join("Visitors/Untitled prop 1.prop").exists()
    );
}

#[test]
fn a_visitor_changes_a_puzzle_and_wins_it() {
    let (mut app, _folder) = kiosk_with("make-a-puzzle");
    app.touch(&["Begin", "Place Pressure Plate (Blue)"]);
    app.touch_at(maquette_scene::PieceGrid::USUAL.middle_of([8, 2].into()));
    assert!(app.tree().contains("Pressure Plate 2"));
    app.touch(&["Play", "Walk right", "Walk right", "Walk right"]);
    assert!(app.shows("Finished in 3 steps"));
    app.touch(&["Stop"]);
    assert!(app.shows("Rub Out"));
    app.wait(Duration::from_secs(61));
    assert!(app.shows("Touch the screen"));
}

#[test]
fn a_visitor_is_told_the_goal_and_a_plate_opens_the_door_of_its_colour() {
    let at = |x, y| maquette_scene::PieceGrid::USUAL.middle_of([x, y].into());
    let pieces = [
        ("Place Pressure Plate (Red)", at(2, 4)),
        ("Place Door for a Plate (Red)", at(8, 2)),
    ];
    for order in [[0, 1], [1, 0]] {
        let (mut app, _folder) = kiosk_with("make-a-puzzle");
        app.touch(&["Begin"]);
        assert!(app.shows("To win, push a heavy box"));
        for (button, place) in order.map(|index| pieces[index]) {
            app.touch(&[button]);
            app.touch_at(place);
        }
        app.touch(&["Rub Out"]);
        app.touch_at(at(0, 4));
        let has_tile = |layer| {
            app.node(layer)
                .node
                .tiles()
                .unwrap()
                .get([0, 4].into())
                .is_some()
        };
        assert!(has_tile("Floor") && !has_tile("Walls"));
        app.touch(&["Play", "Walk left"]);
        assert!(app.shows("Door opened") && app.shows("To win"));
    }
}

#[test]
fn a_profile_with_a_mistake_names_it() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("mine.ron");
    for (text, cause) in [
        (r#"(modes: ["mode.paint"])"#, "`mode.paint`"),
        (r#"(panels: ["Brushes"])"#, "Brushes"),
        ("(tool: [])", "tool"),
    ] {
        fs::write(&file, text).unwrap();
        let error = Profile::load(crate::registry(), &file)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("mine.ron") && error.contains(cause),
            "{error}"
        );
    }
}
