//! Somebody who wears a synthetic headset. They know only what it and the window show them.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use glam::{Affine3A, UVec2, Vec2, Vec3, vec3};
use maquette_feature_vr::{EnterSyntheticVr, wrist_widgets};
use maquette_geom::Camera;
use maquette_render::Renderer;
use maquette_ui::{Event, WidgetInfo};
use maquette_workbench::{
    Workbench, command::Command, commands::camera::SteerCamera, error::CommandResult,
};
use maquette_xr::{Controller, Status, SyntheticHeadset, Tracking, looking_at};

use crate::harness::Harness;

pub const HEAD: Vec3 = vec3(0.0, 0.0, 1.6);
pub const RIGHT_HAND: Vec3 = vec3(0.2, 0.2, 1.2);
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

pub struct Wearer {
    pub app: Harness,
    pub headset: SyntheticHeadset,
    pub stage_from_head: Affine3A,
    pub hands: [Option<Controller>; 2],
}

/// Reads what no window shows: the body in the world, and the wrist's widgets.
#[derive(Debug, Default, Clone)]
struct Probe(Arc<Mutex<(Vec<Affine3A>, Vec<WidgetInfo>)>>);

impl Wearer {
    pub fn new(app: Harness) -> Self {
        Self::with_renderer(app, None)
    }

    pub fn with_renderer(mut app: Harness, renderer: Option<Renderer>) -> Self {
        let headset = SyntheticHeadset::new(UVec2::splat(600), renderer);
        app.editor
            .perform(EnterSyntheticVr(headset.clone()))
            .unwrap();
        let hands = [vec3(-0.3, 0.35, 1.15), RIGHT_HAND].map(|at| {
            Some(Controller {
                stage_from_aim: looking_at(at, at + vec3(at.x, 1.0, 0.0)),
                ..Controller::default()
            })
        });
        let mut wearer = Self {
            app,
            headset,
            stage_from_head: looking_at(HEAD, vec3(0.0, 3.0, 0.5)),
            hands,
        };
        wearer.frame();
        wearer
    }

    /// At the origin of a level, facing +Y, with a cube that is not selected 3 m ahead.
    pub fn before_a_cube() -> Self {
        Self::new(cube_level())
    }

    pub fn frame(&mut self) {
        let tracking = Tracking {
            eyes: SyntheticHeadset::eyes(self.stage_from_head),
            hands: self.hands,
        };
        self.app.wait(Duration::from_millis(40));
        self.headset.report(Ok(Status::Due(Box::new(tracking))));
        self.app.send(Event::Woken);
    }

    /// Changes a controller, and lets a frame pass.
    pub fn with(&mut self, hand: usize, change: impl FnOnce(&mut Controller)) {
        change(self.hands[hand].as_mut().unwrap());
        self.frame();
    }

    /// Moves a hand on the stage, without turning it.
    pub fn shift(&mut self, hand: usize, offset: Vec3) {
        self.with(hand, |it| {
            it.stage_from_aim = Affine3A::from_translation(offset) * it.stage_from_aim
        });
    }

    /// Points the right hand at a point of the world.
    pub fn point_at(&mut self, point: Vec3) {
        let target = self.world_from_stage().inverse().transform_point3(point);
        self.with(RIGHT, |it| {
            it.stage_from_aim = looking_at(RIGHT_HAND, target)
        });
    }

    pub fn point_at_widget(&mut self, label: &str) {
        let (panel, widget) = (
            self.headset.layers().unwrap().panel.unwrap(),
            self.widget(label),
        );
        let share = (widget.rect.centre() - panel.pixels.centre()) / panel.pixels.size();
        let target = panel
            .stage_from_panel
            .transform_point3((share * Vec2::new(1.0, -1.0) * panel.metres).extend(0.0));
        self.with(RIGHT, |it| {
            it.stage_from_aim = looking_at(vec3(0.0, 0.0, 1.3), target)
        });
    }

    pub fn widget(&mut self, label: &str) -> WidgetInfo {
        let widgets = self.probe().1;
        let found = widgets
            .iter()
            .filter(|it| it.label == label)
            .min_by_key(|it| it.rect.area() as u32);
        found
            .unwrap_or_else(|| {
                panic!(
                    "the wrist has no “{label}” among {:?}",
                    Vec::from_iter(widgets.iter().map(|it| &it.label))
                )
            })
            .clone()
    }

    pub fn click(&mut self) {
        self.with(RIGHT, |it| it.trigger = true);
        self.with(RIGHT, |it| it.trigger = false);
    }

    pub fn click_widget(&mut self, label: &str) {
        self.point_at_widget(label);
        self.click();
    }

    pub fn flick(&mut self, hand: usize, stick: Vec2) {
        self.with(hand, |it| it.stick = stick);
        self.frame();
        self.with(hand, |it| it.stick = Vec2::ZERO);
    }

    /// The head and the hands in the world, as others in a session get them.
    pub fn body(&mut self) -> Vec<Affine3A> {
        self.probe().0
    }

    pub fn head(&mut self) -> Vec3 {
        self.body()[0].translation.into()
    }

    pub fn world_from_stage(&mut self) -> Affine3A {
        self.body()[0] * self.stage_from_head.inverse()
    }

    pub fn steps(&self) -> Vec<String> {
        let history = self.app.editor.tab().unwrap().history();
        history
            .titles()
            .take(history.position())
            .map(str::to_owned)
            .collect()
    }

    fn probe(&mut self) -> (Vec<Affine3A>, Vec<WidgetInfo>) {
        let probe = Probe::default();
        self.app.editor.perform(probe.clone()).unwrap();
        probe.0.lock().unwrap().clone()
    }
}

/// A level with a cube 3 m north of the origin, which is what the camera looks at.
pub fn cube_level() -> Harness {
    let mut app = Harness::scene("level", &[("cube", [0.0, 3.0, 0.5])]);
    app.select(&[]);
    let camera = Camera {
        target: vec3(0.0, 3.0, 0.5),
        yaw: 0.0,
        ..Camera::THREE_QUARTER
    };
    app.editor.perform(SteerCamera(camera)).unwrap();
    app
}

impl Command for Probe {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        *self.0.lock().unwrap() = (bench.screen.body.clone(), wrist_widgets(bench));
        Ok(())
    }
}

impl PartialEq for Probe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
