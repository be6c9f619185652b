//! OpenXR's actions, and the buttons that they suggest on each make of controller.

use glam::vec2;
use openxr as xr;

use super::{Session, spaces::Stage};
use crate::Controller;

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

/// The inputs of one make of controller. An empty name is one that it lacks.
struct Profile {
    name: &'static str,
    trigger: &'static str,
    grip: &'static str,
    /// On the left hand, and on the right.
    back: [&'static str; 2],
    stick: &'static str,
}

/// Runtimes map other controllers onto one of these.
#[rustfmt::skip]
const PROFILES: [Profile; 5] = [
    Profile { name: "oculus/touch_controller", trigger: "trigger/value", grip: "squeeze/value", back: ["y/click", "b/click"], stick: "thumbstick" },
    Profile { name: "valve/index_controller", trigger: "trigger/value", grip: "squeeze/force", back: ["b/click"; 2], stick: "thumbstick" },
    Profile { name: "microsoft/motion_controller", trigger: "trigger/value", grip: "squeeze/click", back: ["menu/click"; 2], stick: "thumbstick" },
    Profile { name: "htc/vive_controller", trigger: "trigger/value", grip: "squeeze/click", back: ["menu/click"; 2], stick: "trackpad" },
    Profile { name: "khr/simple_controller", trigger: "select/click", grip: "menu/click", back: [""; 2], stick: "" },
];

pub struct Controllers {
    /// Each hand's path, and the space that it aims from.
    hands: Vec<(xr::Path, xr::Space)>,
    aim: xr::Action<xr::Posef>,
    trigger: xr::Action<bool>,
    grip: xr::Action<bool>,
    back: xr::Action<bool>,
    stick: xr::Action<xr::Vector2f>,
    set: xr::ActionSet,
}

impl Controllers {
    pub fn new(session: &Session) -> xr::Result<Self> {
        let instance = session.instance();
        let paths = [
            instance.string_to_path(HANDS[0])?,
            instance.string_to_path(HANDS[1])?,
        ];
        let set = instance.create_action_set("editing", "Editing", 0)?;
        let mut controllers = Self {
            hands: Vec::new(),
            aim: set.create_action("aim", "Point", &paths)?,
            trigger: set.create_action("trigger", "Select, or use the tool", &paths)?,
            grip: set.create_action("grip", "Grab", &paths)?,
            back: set.create_action("back", "Cancel or undo", &paths)?,
            stick: set.create_action("stick", "Teleport, turn and scroll", &paths)?,
            set,
        };
        for profile in &PROFILES {
            // A runtime need not know every make.
            if let Err(code) = controllers.suggest(instance, profile) {
                log::warn!("{} cannot be used: {code}", profile.name);
            }
        }
        session.attach_action_sets(&[&controllers.set])?;
        for path in paths {
            let space = controllers
                .aim
                .create_space(session, path, xr::Posef::IDENTITY)?;
            controllers.hands.push((path, space));
        }
        Ok(controllers)
    }

    pub fn read(
        &self,
        session: &Session,
        stage: &Stage,
        time: xr::Time,
    ) -> xr::Result<[Option<Controller>; 2]> {
        session.sync_actions(&[xr::ActiveActionSet::new(&self.set)])?;
        let read = |&(path, ref space): &(xr::Path, xr::Space)| -> xr::Result<_> {
            let trigger = self.trigger.state(session, path)?;
            // An action that is not active reads as released, which would end a drag and not cancel it.
            let Some(stage_from_aim) = stage.locate(space, time)?.filter(|_| trigger.is_active)
            else {
                return Ok(None);
            };
            let stick = self.stick.state(session, path)?.current_state;
            Ok(Some(Controller {
                stage_from_aim,
                trigger: trigger.current_state,
                grip: self.grip.state(session, path)?.current_state,
                back: self.back.state(session, path)?.current_state,
                stick: vec2(stick.x, stick.y),
            }))
        };
        Ok([read(&self.hands[0])?, read(&self.hands[1])?])
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (hand, back) in HANDS.into_iter().zip(profile.back) {
            let path = |input: &str| {
                let path = (!input.is_empty())
                    .then(|| instance.string_to_path(&format!("{hand}/input/{input}")));
                path.transpose()
            };
            bindings.extend(path("aim/pose")?.map(|path| xr::Binding::new(&self.aim, path)));
            bindings.extend(path(profile.stick)?.map(|path| xr::Binding::new(&self.stick, path)));
            for (button, input) in [
                (&self.trigger, profile.trigger),
                (&self.grip, profile.grip),
                (&self.back, back),
            ] {
                bindings.extend(path(input)?.map(|path| xr::Binding::new(button, path)));
            }
        }
        let name = instance.string_to_path(&format!("/interaction_profiles/{}", profile.name))?;
        instance.suggest_interaction_profile_bindings(name, &bindings)
    }
}
