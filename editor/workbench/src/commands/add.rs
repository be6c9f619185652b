//! Adding shapes, solids, groups and objects.

use glam::{Vec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::Solid;
use maquette_scene::Workspace;
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    commands::modes::UseTool,
    edits::add::{AddPrimitive, AddToJoint, Flat, Primitive},
    error::{CommandError, CommandResult, IN_ARRANGE, Reason, require},
    ground::ground_now,
    menus::{Action, NamedCommand, ScriptInfo},
    modes::arrange::ArrangeMode,
    tab::Tab,
    viewport::picking::landing_of,
    workbench::Workbench,
};

/// Adds a primitive at a pixel, or else in the middle of the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Add(pub Primitive, pub Option<Vec2>);

impl NamedCommand for Add {
    fn actions() -> Vec<Action> {
        let flat = |name, icon, flat| Self::action(name, icon, Primitive::Flat(flat));
        let solid = |name, icon, solid| Self::action(name, icon, Primitive::Solid(solid));
        vec![
            flat("add.rectangle", Icon::Square, Flat::Rectangle),
            flat("add.circle", Icon::Circle, Flat::Circle),
            flat("add.triangle", Icon::Triangle, Flat::Triangle),
            flat("add.hexagon", Icon::Hexagon, Flat::Hexagon),
            flat("add.star", Icon::Star, Flat::Star),
            flat("add.line", Icon::Slash, Flat::Line),
            solid("add.cube", Icon::Box, Solid::Cube).after_separator(),
            solid("add.sphere", Icon::Globe, Solid::Sphere),
            solid("add.cylinder", Icon::Cylinder, Solid::Cylinder),
            solid("add.cone", Icon::Cone, Solid::Cone),
            solid("add.torus", Icon::Torus, Solid::Torus),
            solid("add.ramp", Icon::TriangleRight, Solid::Ramp),
            solid("add.plane", Icon::Diamond, Solid::Plane),
        ]
    }
}

impl Command for Add {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        match &self.0 {
            Primitive::Flat(_) | Primitive::Solid(_) => {
                require(tab.tooling.mode.is::<ArrangeMode>(), IN_ARRANGE)
            }
            Primitive::Object(class) => can_place(tab, class),
            Primitive::Group => Ok(()),
        }
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(primitive, pixel) = self;
        let tab = bench.require_tab()?;
        let is_on_a_joint = tab.tooling.is_character()
            && tab
                .only_selected()
                .is_some_and(|slot| tab.graph()[slot].node.joint().is_some());
        if is_on_a_joint && pixel.is_none() && matches!(primitive, Primitive::Solid(_)) {
            return bench.edit(&AddToJoint(primitive.clone()), None);
        }
        if primitive.must_stand() {
            ground_now(bench.active_tab()?);
        }
        let at = landing_of(bench, primitive, *pixel);
        bench.edit(&AddPrimitive(primitive.clone(), at), None)
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

impl Add {
    /// The action that adds a primitive in the middle of the view. Its title is the primitive's name.
    pub fn action(name: &'static str, icon: Icon, primitive: Primitive) -> Action {
        // Actions are made once, at the start, so their few titles can last for ever.
        Action::new(
            name,
            primitive.name().to_owned().leak(),
            Self(primitive, None),
        )
        .icon(icon)
    }
}

/// Adds what the action with this name adds, or an object of the user's class of this name, at a point of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddAt(pub String, pub Vec3);

impl NamedCommand for AddAt {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "add.at",
        example: r#"("add.cube", (1, 0, 0))"#,
        summary: "Adds a shape, a solid or an object at a point. For a class of your own, give its name.",
    });
}

impl Command for AddAt {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(name, at) = self;
        let action = bench.registry.find_named(name);
        match action.and_then(|action| action.command.downcast()) {
            Some(Add(primitive, _)) => bench.try_run(AddPrimitive(primitive.clone(), *at)),
            None if bench
                .require_tab()?
                .document()
                .own_classes()
                .any(|class| class.id == *name) =>
            {
                bench.try_run(AddPrimitive(Primitive::Object(name.clone()), *at))
            }
            None => Err(CommandError::Refused(format!(
                "`{name}` adds nothing at a point"
            ))),
        }
    }
}

/// Says why an object of a class cannot be put in a tab's document, if it cannot.
pub fn can_place(tab: &Tab, class: &str) -> Result<(), Reason> {
    let document = tab.document();
    require(document.class(class).is_some(), "There is no such class")?;
    let suits = match tab.tooling.workspace {
        Workspace::Level => true,
        Workspace::TileMap => document.own_classes().any(|own| own.id == class),
        Workspace::Prop | Workspace::Character => false,
    };
    require(suits, "Objects belong in a level")
}

/// Chooses the pen, to draw the outline of an object of this class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawObject(pub String);

impl Command for DrawObject {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_place(bench.require_tab()?, &self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(UseTool("tool.pen".to_owned()))?;
        bench.active_tab()?.tooling.pen_encloses = Some(self.0.clone());
        Ok(())
    }
}
