//! The rules of auto-layers, which choose tiles by the values of an IntGrid.
//!
//! Where no cell that a rule can see has changed, the tiles are those that LDtk stored. Elsewhere
//! they are worked out as LDtk does it, with its own random numbers. Only its Perlin noise is not
//! reproduced: the stored tiles show what that gave wherever it mattered, and our own noise, of
//! the same scale, decides for the other cells.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::records::{
    Definitions, Layer, LayerDefinition, LayerType, Level, Pixels, Rule, TileSetDefinition,
};

/// In a pattern, this stands for any value but none. Negated, it stands for none.
const ANYTHING: u32 = 1_000_001;
/// In a pattern, this times one more than a group's `uid` stands for the values of that group.
const GROUP_STEP: u32 = 1000;

/// A tile that a rule has put down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AutoTile {
    pub rule: i64,
    /// The cell at which the rule matched.
    pub cell: IVec2,
    /// Its top left corner in the layer, in pixels.
    pub at: IVec2,
    pub index: u32,
    /// It is 1 across, and 2 down.
    pub flips: u8,
    pub alpha: f64,
}

/// What rules look at.
pub struct Ground<'a> {
    /// The columns and rows of the IntGrid.
    pub size: IVec2,
    pub value: &'a dyn Fn(IVec2) -> i32,
    /// Whether a tile of another layer keeps the rules out of a cell.
    pub is_covered: &'a dyn Fn(IVec2) -> bool,
}

/// The rules of one layer of one level.
pub struct Rules<'a> {
    pub definition: &'a LayerDefinition,
    pub set: &'a TileSetDefinition,
    /// The `uid` of the IntGrid that they read.
    pub source_uid: i64,
    layer: &'a Layer,
    level: Option<&'a Level>,
    /// Those that apply here, in the order in which they are tried. The first is drawn in front.
    active: Vec<&'a Rule>,
    /// The group of each of the IntGrid's values.
    groups: FxHashMap<i32, i32>,
}

impl Ground<'_> {
    fn get(&self, cell: IVec2) -> Option<i32> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size))
            .all()
            .then(|| (self.value)(cell))
    }
}

impl<'a> Rules<'a> {
    /// Returns `None` unless the layer has rules, a tile set and an IntGrid. `level` is the stored
    /// one that `layer` is of, if it is not new.
    pub fn of(
        definitions: &'a Definitions,
        level: Option<&'a Level>,
        layer: &'a Layer,
    ) -> Option<Self> {
        let definition = definitions.layer(layer.layer_def_uid)?;
        let source = match definition.of_type {
            LayerType::IntGrid if !definition.auto_rule_groups.is_empty() => definition,
            LayerType::AutoLayer => definitions.layer(definition.auto_source_layer_def_uid?)?,
            _ => return None,
        };
        let mut fields = level.into_iter().flat_map(|level| &level.field_instances);
        let biome = fields
            .find(|field| Some(field.def_uid) == definition.biome_field_uid)
            .map(|field| &field.value);
        let is_in_biome = |name: &String| {
            biome.is_some_and(|it| {
                it == name
                    || it
                        .as_array()
                        .is_some_and(|all| all.iter().any(|it| it == name))
            })
        };
        let groups = definition.auto_rule_groups.iter().filter(|group| {
            let mut required = group.required_biome_values.iter();
            let suits_biome = match group.biome_requirement_mode {
                _ if required.len() == 0 || definition.biome_field_uid.is_none() => true,
                0 => required.any(is_in_biome),
                _ => required.all(is_in_biome),
            };
            suits_biome
                && if group.is_optional {
                    layer.optional_rules.contains(&group.uid)
                } else {
                    group.active
                }
        });
        Some(Self {
            definition,
            set: definitions.set_of(definition, layer)?,
            source_uid: source.uid,
            layer,
            level,
            active: groups
                .flat_map(|group| &group.rules)
                .filter(|rule| rule.active && !rule.tile_rects_ids.is_empty())
                .collect(),
            groups: source
                .int_grid_values
                .iter()
                .map(|it| (it.value as i32, it.group_uid))
                .collect(),
        })
    }

    /// How many cells away from its own a rule can look.
    pub fn sight(&self) -> i32 {
        self.active
            .iter()
            .map(|rule| i32::from(rule.size / 2))
            .max()
            .unwrap_or(0)
    }

    /// How many cells away from its own a rule can put a tile.
    pub fn reach(&self) -> i32 {
        let reach = |rule: &&Rule| {
            let stamps = rule
                .tile_rects_ids
                .iter()
                .flat_map(|tiles| self.stamp(rule, tiles));
            let stamp = stamps
                .map(|(_, offset)| offset.abs().max_element())
                .max()
                .unwrap_or(0);
            let lengths = [
                rule.tile_x_offset,
                rule.tile_y_offset,
                rule.tile_random_x_min,
                rule.tile_random_x_max,
                rule.tile_random_y_min,
                rule.tile_random_y_max,
            ];
            let shift = 2 * lengths
                .iter()
                .map(|length| length.0.abs())
                .max()
                .unwrap_or(0);
            (stamp + shift + self.definition.grid_size.0 - 1) / self.definition.grid_size.0
        };
        self.active.iter().map(reach).max().unwrap_or(0)
    }

    /// For each rule's `uid`, a number that rises from the back to the front. Neighbours share one
    /// while their tiles all lie on the grid and are equally opaque.
    pub fn bands(&self) -> FxHashMap<i64, u32> {
        let side = self.definition.grid_size.0;
        let (mut band, mut last) = (0, None);
        let bands = self.active.iter().rev().map(|rule| {
            let mut stamps = rule
                .tile_rects_ids
                .iter()
                .flat_map(|tiles| self.stamp(rule, tiles));
            let is_on_grid =
                !is_shifted(rule) && stamps.all(|(_, offset)| offset % side == IVec2::ZERO);
            let look = is_on_grid.then_some(rule.alpha);
            band += u32::from(std::mem::replace(&mut last, look) != look || look.is_none());
            (rule.uid, band)
        });
        bands.collect()
    }

    /// The tiles that LDtk stored, from the back to the front.
    pub fn stored(&self) -> impl Iterator<Item = AutoTile> {
        self.layer.auto_layer_tiles.iter().map(|tile| AutoTile {
            rule: tile.d.first().copied().unwrap_or(0),
            cell: self.layer.cell(tile.d.get(1).copied().unwrap_or(0)),
            at: Pixels::pair(tile.px),
            index: tile.t,
            flips: tile.f,
            alpha: tile.a,
        })
    }

    /// The tiles that the cells from `low` to `high` give, from the back to the front. It also says
    /// whether any were worked out, and so may differ from those stored.
    pub fn tiles(&self, ground: &Ground, [low, high]: [IVec2; 2]) -> (Vec<AutoTile>, bool) {
        self.with_stored_ground(|before| {
            let (sight, mut stale) = (IVec2::splat(self.sight()), FxHashSet::default());
            for cell in cells(low - sight, high + sight) {
                if ground.get(cell) != before.get(cell)
                    || (ground.is_covered)(cell) != (before.is_covered)(cell)
                {
                    stale.extend(cells((cell - sight).max(low), (cell + sight).min(high)));
                }
            }
            let within = self
                .stored()
                .filter(|tile| tile.cell.cmpge(low).all() && tile.cell.cmple(high).all());
            let (replaced, mut tiles): (Vec<_>, Vec<_>) =
                within.partition(|tile| stale.contains(&tile.cell));
            let matched = FxHashSet::from_iter(replaced.iter().map(|tile| (tile.rule, tile.cell)));
            let mut known_noise = FxHashMap::default();
            for &cell in &stale {
                known_noise.clear();
                if self.active.iter().any(|rule| rule.perlin_active) && before.get(cell).is_some() {
                    let mut learn = |rule: &Rule| {
                        *known_noise
                            .entry(rule.uid)
                            .or_insert(matched.contains(&(rule.uid, cell)))
                    };
                    self.apply(before, cell, &mut learn, &mut Vec::new());
                }
                let mut noise = |rule: &Rule| {
                    known_noise
                        .get(&rule.uid)
                        .copied()
                        .unwrap_or_else(|| self.noise(rule, cell) >= 0.0)
                };
                self.apply(ground, cell, &mut noise, &mut tiles);
            }
            self.sort(&mut tiles);
            (tiles, !stale.is_empty())
        })
    }

    fn sort(&self, tiles: &mut [AutoTile]) {
        let ranks = FxHashMap::<i64, usize>::from_iter(
            self.active.iter().rev().map(|rule| rule.uid).zip(1..),
        );
        tiles.sort_by_cached_key(|tile| (ranks.get(&tile.rule).copied(), tile.cell.y, tile.cell.x));
    }

    fn with_stored_ground<T>(&self, look: impl FnOnce(&Ground) -> T) -> T {
        let layer = |uid| self.level?.layer(uid);
        let (source, cover) = (
            layer(self.source_uid),
            self.definition
                .auto_tiles_killed_by_other_layer_uid
                .and_then(layer),
        );
        let covered = cover.into_iter().flat_map(|cover| {
            cover
                .grid_tiles
                .iter()
                .map(|tile| cover.cell(tile.d.first().copied().unwrap_or(0)))
        });
        let covered = FxHashSet::from_iter(covered);
        let (size, values) = source.map_or((IVec2::ZERO, &[][..]), |source| {
            (source.size(), &source.int_grid_csv)
        });
        look(&Ground {
            size,
            value: &|cell| {
                values
                    .get((cell.y * size.x + cell.x) as usize)
                    .map_or(0, |&value| value.max(0))
            },
            is_covered: &|cell| covered.contains(&cell),
        })
    }

    /// Adds the tiles of one cell. `is_in_noise` is asked only about rules that match otherwise.
    fn apply(
        &self,
        ground: &Ground,
        cell: IVec2,
        is_in_noise: &mut dyn FnMut(&Rule) -> bool,
        out: &mut Vec<AutoTile>,
    ) {
        for &rule in self
            .active
            .iter()
            .filter(|rule| !(ground.is_covered)(cell) && self.is_due(rule, cell))
        {
            let first = out.len();
            for flips in (0..4)
                .filter(|flips| (flips & 1 == 0 || rule.flip_x) && (flips & 2 == 0 || rule.flip_y))
            {
                if (out.len() == first || !rule.break_on_match)
                    && self.matches(rule, ground, cell, flips)
                    && (!rule.perlin_active || is_in_noise(rule))
                {
                    self.put(rule, cell, flips, out);
                }
            }
            let hides = |tile: &AutoTile| {
                !is_shifted(rule) && rule.alpha >= 1.0 && self.set.is_opaque(tile.index)
            };
            if out[first..]
                .iter()
                .any(|tile| rule.break_on_match || hides(tile))
            {
                return;
            }
        }
    }

    /// Whether a rule's spacing and its chance let it apply at a cell.
    fn is_due(&self, rule: &Rule, cell: IVec2) -> bool {
        let period = Pixels::pair([rule.x_modulo, rule.y_modulo]).max(IVec2::ONE);
        let mut phase = cell - Pixels::pair([rule.x_offset, rule.y_offset]);
        match rule.checker.as_str() {
            "Horizontal" => phase.x = cell.x + cell.y / period.y % 2,
            "Vertical" => phase.y = cell.y + cell.x / period.x % 2,
            _ => {}
        }
        phase % period == IVec2::ZERO
            && (rule.chance >= 1.0
                || f64::from(self.random(rule, 0, cell, 100)) < rule.chance * 100.0)
    }

    fn matches(&self, rule: &Rule, ground: &Ground, cell: IVec2, flips: u8) -> bool {
        let size = i32::from(rule.size);
        (0..)
            .zip(&rule.pattern)
            .filter(|&(_, &wanted)| wanted != 0)
            .all(|(place, &wanted)| {
                let offset = (IVec2::new(place % size, place / size) - size / 2) * signs(flips);
                ground
                    .get(cell + offset)
                    .or(rule.out_of_bounds_value)
                    .is_some_and(|value| {
                        let is_that = match wanted.unsigned_abs() {
                            ANYTHING => value != 0,
                            group @ GROUP_STEP.. => {
                                self.groups.get(&value) == Some(&((group / GROUP_STEP) as i32 - 1))
                            }
                            exact => value == exact as i32,
                        };
                        is_that == (wanted > 0)
                    })
            })
    }

    fn put(&self, rule: &Rule, cell: IVec2, flips: u8, out: &mut Vec<AutoTile>) {
        let choice = self.random(rule, flips, cell, rule.tile_rects_ids.len() as i32);
        let scatter = |salt, Pixels(least), Pixels(most)| {
            least + self.random(rule, salt, cell, most - least + 1)
        };
        let shift = IVec2::new(
            rule.tile_x_offset.0 + scatter(flips, rule.tile_random_x_min, rule.tile_random_x_max),
            rule.tile_y_offset.0 + scatter(1, rule.tile_random_y_min, rule.tile_random_y_max),
        );
        out.extend(self.stamp(rule, &rule.tile_rects_ids[choice as usize]).map(
            |(index, offset)| AutoTile {
                rule: rule.uid,
                cell,
                at: cell * self.definition.grid_size.0 + (offset + shift) * signs(flips),
                index,
                flips,
                alpha: rule.alpha,
            },
        ));
    }

    /// The tiles of one of a rule's choices, each with its offset in pixels while it is not flipped.
    fn stamp(&self, rule: &Rule, tiles: &[u32]) -> impl Iterator<Item = (u32, IVec2)> {
        let places = tiles.iter().map(|&index| self.set.place_of(index));
        let (low, high) = (
            places.clone().fold(IVec2::MAX, IVec2::min),
            places.fold(IVec2::ZERO, IVec2::max),
        );
        let layer = self.definition;
        let pivot = DVec2::new(rule.pivot_x.0, rule.pivot_y.0) * (high - low).as_dvec2()
            - DVec2::new(layer.tile_pivot_x.0, layer.tile_pivot_y.0);
        let side = if rule.tile_mode == "Stamp" {
            f64::from(layer.grid_size.0)
        } else {
            0.0
        };
        let farthest = DVec2::splat(Pixels::FARTHEST.into());
        tiles.iter().map(move |&index| {
            let offset = ((self.set.place_of(index) - low).as_dvec2() - pivot) * side;
            (index, offset.clamp(-farthest, farthest).as_ivec2())
        })
    }

    /// LDtk's number below `count` for a cell. It is worked out as JavaScript does it, where the
    /// product is a double and so loses its lowest bits.
    fn random(&self, rule: &Rule, salt: u8, cell: IVec2, count: i32) -> i32 {
        let seed = rule
            .uid
            .wrapping_add(i64::from(self.layer.seed) + i64::from(salt));
        let mixed = seed
            .wrapping_add(i64::from(cell.x) * 374_761_393 + i64::from(cell.y) * 668_265_263)
            as i32;
        let mixed = (f64::from(mixed ^ (mixed >> 13)) * 1_274_126_177.0) as i64 as i32;
        (mixed ^ (mixed >> 16)) % count.max(1)
    }

    /// Gradient noise around zero, with a rule's scale and octaves.
    fn noise(&self, rule: &Rule, cell: IVec2) -> f64 {
        let octave = |octave: u8| {
            let point =
                cell.as_dvec2() * rule.perlin_scale.clamp(0.0, 16.0) * f64::from(1 << octave);
            let (corner, within) = (point.floor().as_ivec2(), point.fract_gl());
            let slope = |offset: IVec2| {
                let salt = (rule.perlin_seed as u64 as u8).wrapping_add(octave);
                let turn = f64::from(self.random(rule, salt, corner + offset, 360)) / 360.0;
                DVec2::from_angle(turn * TAU).dot(within - offset.as_dvec2())
            };
            let weight = within * within * (3.0 - 2.0 * within);
            let [top, bottom] = [0, 1].map(|y| {
                slope(IVec2::new(0, y)) * (1.0 - weight.x) + slope(IVec2::new(1, y)) * weight.x
            });
            (top * (1.0 - weight.y) + bottom * weight.y) / f64::from(1 << octave)
        };
        (0..(rule.perlin_octaves as u8).clamp(1, 8))
            .map(octave)
            .sum()
    }
}

/// The cells from one to another, in reading order.
pub fn cells(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// Whether a rule moves its tiles by some pixels.
fn is_shifted(rule: &Rule) -> bool {
    let fixed = [rule.tile_x_offset, rule.tile_y_offset];
    let random = [
        rule.tile_random_x_min,
        rule.tile_random_x_max,
        rule.tile_random_y_min,
        rule.tile_random_y_max,
    ];
    fixed.iter().chain(&random).any(|length| length.0 != 0)
}

fn signs(flips: u8) -> IVec2 {
    1 - 2 * IVec2::new((flips & 1).into(), (flips >> 1 & 1).into())
}

#[cfg(test)]
mod tests {
    use super::{super::project::Project, *};

    #[test]
    #[ignore = "needs the corpus"]
    fn every_cell_of_the_corpus_gets_the_tiles_that_ldtk_stored() {
        let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is set");
        let files = std::path::Path::new(&corpus)
            .join("ldtk")
            .read_dir()
            .unwrap();
        let files = files
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|it| it == "ldtk"));
        let (mut count, mut with_noise) = (0, 0);
        for project in files.map(|path| Project::read(&path).unwrap()) {
            for level in project.levels.iter().map(|source| &source.level) {
                for rules in level
                    .layers()
                    .iter()
                    .filter_map(|layer| Rules::of(&project.record.defs, Some(level), layer))
                {
                    let stored = Vec::from_iter(rules.stored());
                    let matched =
                        FxHashSet::from_iter(stored.iter().map(|tile| (tile.rule, tile.cell)));
                    let mut tiles = Vec::new();
                    rules.with_stored_ground(|ground| {
                        for cell in cells(IVec2::ZERO, rules.layer.size() - 1) {
                            rules.apply(
                                ground,
                                cell,
                                &mut |rule| matched.contains(&(rule.uid, cell)),
                                &mut tiles,
                            );
                        }
                    });
                    rules.sort(&mut tiles);
                    let odd = tiles
                        .iter()
                        .zip(&stored)
                        .find(|(ours, theirs)| ours != theirs);
                    assert_eq!(
                        (odd, tiles.len()),
                        (None, stored.len()),
                        "{} of {}",
                        rules.definition.identifier,
                        level.identifier
                    );
                    count += tiles.len();
                    with_noise += tiles
                        .iter()
                        .filter(|tile| {
                            rules
                                .active
                                .iter()
                                .any(|rule| rule.uid == tile.rule && rule.perlin_active)
                        })
                        .count();
                }
            }
        }
        println!("{count} tiles, {with_noise} of them of rules with noise");
        assert!(count > 0);
    }
}
