//! What the user's classes add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_scene::{Class, Form};
use maquette_workbench::{
    Workbench,
    commands::add::{Add, DrawObject},
    edits::add::Primitive,
    menus::{Entry, Offer, Place},
    objects::icon_of,
    registry::Registry,
};

use crate::{
    definitions::{
        classes::{DefineClass, NewClass, RemoveClass},
        enums::{DefineEnum, NewEnum, RemoveEnum, RenameEnum},
        importing::ImportClasses,
        renaming::{RenameClass, RenameEnumValue, RenameField},
    },
    marks::REFERENCES,
    references::edits::ReferTo,
};

pub fn register(registry: &mut Registry) {
    let entries = [
        Entry::Offers(offers),
        Entry::of::<NewClass>(),
        Entry::of::<NewEnum>(),
        Entry::of::<ImportClasses>(),
    ];
    registry.insert(
        Place::Before("add.group"),
        [Entry::submenu("Your Classes", entries)],
    );
    registry.overlays(Place::EndOf("Overlays"), &[REFERENCES]);
    registry.script_command::<DefineClass>();
    registry.script_command::<RenameClass>();
    registry.script_command::<RenameField>();
    registry.script_command::<RemoveClass>();
    registry.script_command::<DefineEnum>();
    registry.script_command::<RenameEnum>();
    registry.script_command::<RenameEnumValue>();
    registry.script_command::<RemoveEnum>();
    registry.script_command::<ReferTo>();
}

/// An item that adds each of the document's classes, and one more for each that can be drawn.
fn offers(bench: &Workbench) -> Vec<Offer> {
    let classes = bench
        .tab()
        .into_iter()
        .flat_map(|tab| tab.document().own_classes());
    let of_class = |class: &Class| {
        let add = Offer {
            title: class.title().to_owned(),
            icon: icon_of(class),
            command: Add(Primitive::Object(class.id.clone()), None).into(),
        };
        let draw = (class.form == Form::Outline).then(|| Offer {
            title: format!("Draw {}", class.title()),
            icon: Icon::PenTool,
            command: DrawObject(class.id.clone()).into(),
        });
        [add].into_iter().chain(draw)
    };
    classes.flat_map(of_class).collect()
}
