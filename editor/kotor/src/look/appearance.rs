//! From a blueprint to its model, through the game's tables.

use super::ModelBuilder;
use crate::{
    Library,
    formats::{ResName, ResType, Struct},
};

/// The id of the entry for the body's slot, in a creature's equipment.
const BODY_SLOT: u32 = 2;

impl ModelBuilder {
    /// `None` for a kind that has no model, or if the blueprint or its table is not to be had.
    pub fn of_blueprint(library: &Library, name: &ResName) -> Option<Self> {
        let (field, table) = match name.kind() {
            ResType::UTP => ("Appearance", "placeables"),
            ResType::UTD => ("GenericType", "genericdoors"),
            ResType::UTC => return Self::of_creature(library, &library.gff(name)?.root),
            _ => return None,
        };
        let row = library.gff(name)?.root.number(field)? as usize;
        library
            .table(table)?
            .cell(row, "modelname")
            .map(Self::plain)
    }

    fn of_creature(library: &Library, creature: &Struct) -> Option<Self> {
        let (table, row) = (
            library.table("appearance")?,
            creature.number("Appearance_Type")? as usize,
        );
        let cell = |column: &str| table.cell(row, column).map(str::to_ascii_lowercase);
        if cell("modeltype").as_deref() != Some("b") {
            return Some(Self {
                model: cell("race")?,
                texture: cell("racetex"),
                head: None,
            });
        }
        let armour = armour(library, creature)
            .filter(|(letter, _)| cell(&format!("model{letter}")).is_some());
        let (letter, variation) = armour.unwrap_or(("a".to_owned(), 1));
        let texture = cell(&format!("tex{letter}")).and_then(|stem| {
            [variation, 1]
                .map(|number| format!("{stem}{number:02}"))
                .into_iter()
                .find(|name| library.picture(name).is_some())
        });
        let head = || {
            Some(
                library
                    .table("heads")?
                    .cell(cell("normalhead")?.parse().ok()?, "head")?
                    .to_ascii_lowercase(),
            )
        };
        Some(Self {
            model: cell(&format!("model{letter}"))?,
            texture,
            head: head(),
        })
    }
}

/// The letter of the body that a creature's armour has, and the number of its texture.
fn armour(library: &Library, creature: &Struct) -> Option<(String, u32)> {
    let worn = creature
        .list("Equip_ItemList")
        .iter()
        .find(|slot| slot.id == BODY_SLOT)?;
    let item = library
        .gff(&ResType::UTI.named(worn.text("EquippedRes")))?
        .root;
    let letter = library
        .table("baseitems")?
        .cell(item.number("BaseItem")? as usize, "bodyvar")?
        .to_ascii_lowercase();
    Some((letter, item.number("TextureVar").unwrap_or(1.0) as u32))
}
