//! The pictures of one composite, and the choice of their sizes.
//!
//! A view that faces a composite gets one whose pixels are its own. Where all of the composite
//! would be too large at that zoom, it is drawn smaller, and the part in view is drawn again.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat2, UVec2, Vec2, Vec3};
use maquette_geom::{
    Aabb, Bitmap, Color, FillRule, Ink, Path, PathGeometry, Pattern, Projection, Rect, Viewpoint,
};
use maquette_interchange::Painting;
use maquette_scene::{Drawable, PIXELS_PER_METRE, Slot};

/// From a painting's pixels, whose Y runs down, to its composite's metres.
const METRES_FROM_PIXELS: Vec2 = Vec2::new(1.0 / PIXELS_PER_METRE, -1.0 / PIXELS_PER_METRE);

/// The texels to a prop pixel that a composite has until a view asks for others.
const FIRST_DENSITY: f32 = 2.0;

/// Every graphics card takes a texture of this size.
const LONGEST_SIDE: f32 = 8192.0;

/// The most pixels that all of a document's composites have together.
const MOST_PIXELS: f32 = 64e6;

/// What one picture may take.
#[derive(Clone, Copy)]
pub struct Budget {
    pixels: f32,
    work: f32,
}

pub struct Pictures {
    painting: Arc<Painting>,
    whole: Picture,
    /// A sharper picture of a part.
    detail: Option<Picture>,
    pub world_from_local: Affine3A,
    pub opacity: f32,
}

struct Picture {
    plan: Plan,
    /// `None` if it was too much work to draw.
    bitmap: Option<Arc<Bitmap>>,
    /// The card that it is on, in its composite's space.
    card: Arc<PathGeometry>,
}

/// The pixels that a picture has.
#[derive(Clone, Copy)]
struct Plan {
    /// The pixels that were wanted.
    wanted: Affine2,
    pixel_from_painting: Affine2,
    size: UVec2,
    sharpness: Sharpness,
}

#[derive(Clone, Copy, PartialEq)]
enum Sharpness {
    /// It has fewer pixels than were wanted, to be ready at once.
    Draft,
    Exact,
    /// It has as many pixels as it ever may, which is fewer than were wanted.
    Utmost,
}

/// A picture to be drawn, on any thread.
pub struct Order {
    top: Slot,
    painting: Arc<Painting>,
    plan: Plan,
    is_detail: bool,
}

/// An order that has been carried out.
pub struct Drawn(Order, Picture);

impl Budget {
    const FULL: Self = Self {
        pixels: 8.4e6,
        work: 6e8,
    };

    /// A share of what can be drawn between two frames.
    pub fn for_drafts(count: usize) -> Self {
        let count = count.max(1) as f32;
        Self {
            pixels: (4e6 / count).clamp(4e3, 2e6),
            work: (3e7 / count).max(1e5),
        }
    }
}

impl Order {
    pub fn draw(self) -> Drawn {
        let picture = Picture::new(&self.painting, self.plan);
        Drawn(self, picture)
    }
}

impl Drawn {
    pub(super) fn top(&self) -> Slot {
        self.0.top
    }
}

/// The pictures that some composites lack for some views.
pub fn orders(all: &[(Slot, &Pictures)], views: &[Viewpoint]) -> Vec<Order> {
    let mut wishes = Vec::from_iter(all.iter().filter_map(|&(top, pictures)| {
        let wishes = views.iter().map(|view| pictures.wish(view));
        let best = wishes
            .max_by(|a, b| (a.is_in_view.cmp(&b.is_in_view)).then(a.pixels.total_cmp(&b.pixels)))?;
        Some((top, pictures, best))
    }));
    // Those out of view are drawn too while there is room, so that panning finds them ready.
    let total = |wishes: &[(_, _, Wish)]| {
        wishes
            .iter()
            .map(|it| it.2.pixels.min(Budget::FULL.pixels))
            .sum::<f32>()
    };
    let mut orders = Vec::new();
    if total(&wishes) > MOST_PIXELS / 2.0 {
        let small = Budget::for_drafts(all.len());
        for (top, pictures, _) in wishes.extract_if(.., |it| !it.2.is_in_view) {
            let old = pictures.whole.plan;
            let draft = Plan::draft(&pictures.painting, old.wanted, small);
            if old.size.element_product() > 4 * draft.size.element_product() {
                orders.push(pictures.order(top, draft, false));
            }
        }
    }
    let share = (MOST_PIXELS / 2.0 / total(&wishes)).min(1.0);
    // What is in view comes first, and the rest is left for a later call.
    wishes.sort_by_key(|it| !it.2.is_in_view);
    let mut is_urgent = false;
    for (top, pictures, wish) in wishes {
        if is_urgent && !wish.is_in_view {
            break;
        }
        let before = orders.len();
        let pixels = if share < 1.0 {
            wish.pixels.min(Budget::FULL.pixels) * share
        } else {
            Budget::FULL.pixels
        };
        pictures.add_orders(
            top,
            &wish,
            Budget {
                pixels,
                ..Budget::FULL
            },
            &mut orders,
        );
        is_urgent |= wish.is_in_view && orders.len() > before;
    }
    orders
}

/// What a view would like of a composite.
struct Wish {
    pixel_from_painting: Affine2,
    /// The view's own rectangle, if the pixels are its own.
    window: Option<Rect>,
    /// How many pixels all of the composite would have.
    pixels: f32,
    is_in_view: bool,
}

impl Pictures {
    /// The first picture of a painting, as like the one before as the budget allows.
    pub fn draft(painting: Arc<Painting>, before: Option<Self>, budget: Budget) -> Option<Self> {
        Some(painting.reach()).filter(|reach| !reach.is_empty() && reach.size().is_finite())?;
        let wanted = before.map_or(Affine2::from_scale(Vec2::splat(FIRST_DENSITY)), |it| {
            it.whole.plan.wanted
        });
        let whole = Picture::new(&painting, Plan::draft(&painting, wanted, budget));
        Some(Self {
            painting,
            whole,
            detail: None,
            world_from_local: Affine3A::IDENTITY,
            opacity: 1.0,
        })
    }

    /// Returns `None` if the picture is of another painting.
    pub fn take(&mut self, Drawn(order, picture): Drawn) -> Option<()> {
        Arc::ptr_eq(&order.painting, &self.painting).then_some(())?;
        match order.is_detail {
            true => self.detail = Some(picture),
            false => (self.whole, self.detail) = (picture, None),
        }
        Some(())
    }

    pub fn drawables(&self) -> Vec<Drawable> {
        let detail = self.detail.as_ref().filter(|it| it.bitmap.is_some());
        // The whole has a hole for the detail, or what is translucent would be painted twice.
        let card = detail.map_or(self.whole.card.clone(), |detail| {
            let cards = [&self.whole, detail].map(|it| (it.card.path.clone(), FillRule::NonZero));
            Arc::new(PathGeometry {
                path: Path::combine(maquette_geom::Boolean::Subtract, &cards),
                ..*self.whole.card
            })
        });
        let cards = [(&self.whole, card)]
            .into_iter()
            .chain(detail.map(|it| (it, it.card.clone())));
        let drawable = |(picture, geometry): (&Picture, _)| {
            let pattern_from_local = Affine2::from_scale(picture.plan.size.as_vec2().recip())
                * picture.plan.pixel_from_painting
                * Affine2::from_scale(METRES_FROM_PIXELS.recip());
            Some(Drawable::Path {
                geometry,
                world_from_local: self.world_from_local,
                stretch: Mat2::IDENTITY,
                fill: Color::WHITE.faded(self.opacity),
                pattern: Some(Arc::new(Pattern {
                    ink: Ink::Picture(picture.bitmap.clone()?),
                    pattern_from_local,
                })),
                stroke: Color::TRANSPARENT,
            })
        };
        cards.filter_map(drawable).collect()
    }

    fn wish(&self, view: &Viewpoint) -> Wish {
        let reach = self.painting.reach();
        let in_metres = Aabb::flat(reach.transformed(Affine2::from_scale(METRES_FROM_PIXELS)));
        let bounds = in_metres.transformed(self.world_from_local);
        let is_in_view = view.frustum(view.rect()).may_touch(bounds);
        if let Some(pixel_from_painting) = self.facing(view) {
            let pixels = reach.transformed(pixel_from_painting).area();
            return Wish {
                pixel_from_painting,
                window: Some(view.rect()),
                pixels,
                is_in_view,
            };
        }
        // A camera that flies changes the size all the time, so only powers of two are used.
        let most = (Budget::FULL.pixels / 2.0 / reach.area()).sqrt();
        let density = (view.finest_pixel_size(bounds) * PIXELS_PER_METRE)
            .recip()
            .min(most)
            .max(1e-3);
        let density = density.log2().ceil().min(most.log2().floor()).exp2();
        let pixel_from_painting = Affine2::from_scale(Vec2::splat(density));
        Wish {
            pixel_from_painting,
            window: None,
            pixels: reach.area() * density * density,
            is_in_view,
        }
    }

    /// Where the painting is on the screen, if a view looks straight at it with no perspective.
    fn facing(&self, view: &Viewpoint) -> Option<Affine2> {
        let (camera, normal) = (view.camera(), Vec3::from(self.world_from_local.z_axis));
        if camera.projection != Projection::Orthographic
            || normal.cross(camera.forward()).length() > 1e-3
        {
            return None;
        }
        let clip_from_local = view.clip_from_world() * self.world_from_local;
        let pixels_from_clip = view.rect().size() * Vec2::new(0.5, -0.5);
        let [x, y, origin] = [
            clip_from_local.x_axis,
            clip_from_local.y_axis,
            clip_from_local.w_axis,
        ]
        .map(|column| column.truncate().truncate() * pixels_from_clip);
        let matrix = Affine2::from_cols(x, y, origin + view.rect().centre())
            * Affine2::from_scale(METRES_FROM_PIXELS);
        matrix.inverse().is_finite().then_some(matrix)
    }

    fn add_orders(&self, top: Slot, wish: &Wish, budget: Budget, out: &mut Vec<Order>) {
        let (wanted, old) = (wish.pixel_from_painting, self.whole.plan);
        let is_for_this_zoom =
            |plan: Plan| plan.sharpness != Sharpness::Draft && is_alike(plan.wanted, wanted);
        if is_for_this_zoom(old) && old.sharpness == Sharpness::Exact {
            return;
        }
        let reach = self.painting.reach().transformed(wanted);
        let density = |matrix: Affine2| matrix.matrix2.determinant().abs();
        let is_renewed = !is_for_this_zoom(old)
            && (old.sharpness != Sharpness::Utmost || density(wanted) < density(old.wanted));
        let whole = if is_renewed {
            Plan::new(&self.painting, wanted, reach, budget)
        } else {
            old
        };
        out.extend(is_renewed.then(|| self.order(top, whole, false)));

        let Some(window) = wish
            .window
            .filter(|it| whole.sharpness == Sharpness::Utmost && it.intersects(reach))
        else {
            return;
        };
        let seen = window.intersection(reach).expanded(-1.0);
        let has_it =
            self.detail
                .as_ref()
                .filter(|_| !is_renewed)
                .is_some_and(|Picture { plan, .. }| {
                    let covered = Rect::new(Vec2::ZERO, plan.size.as_vec2())
                        .transformed(wanted * plan.pixel_from_painting.inverse());
                    // Very far in, rounding can hide that a picture which was made for this view covers it.
                    is_for_this_zoom(*plan)
                        && (plan.wanted == wanted && covered.intersects(seen)
                            || seen.is_empty()
                            || covered.union(seen) == covered)
                });
        if !has_it {
            let area = window
                .expanded(window.size().min_element() * 0.25)
                .intersection(reach);
            let plan = Plan::new(&self.painting, wanted, area, budget);
            let is_sharper =
                density(plan.pixel_from_painting) > density(whole.pixel_from_painting) * 1.2;
            out.extend(is_sharper.then(|| self.order(top, plan, true)));
        }
    }

    fn order(&self, top: Slot, plan: Plan, is_detail: bool) -> Order {
        Order {
            top,
            painting: self.painting.clone(),
            plan,
            is_detail,
        }
    }
}

impl Picture {
    fn new(painting: &Painting, plan: Plan) -> Self {
        let local_from_pixel =
            Affine2::from_scale(METRES_FROM_PIXELS) * plan.pixel_from_painting.inverse();
        let path = Path::polygon(Rect::new(Vec2::ZERO, plan.size.as_vec2()).corners())
            .transformed(local_from_pixel);
        Self {
            plan,
            bitmap: painting
                .draw(plan.pixel_from_painting, plan.size)
                .map(Arc::new),
            card: Arc::new(PathGeometry {
                path,
                fill: Some(FillRule::NonZero),
                stroke: None,
            }),
        }
    }
}

impl Plan {
    /// The pixels of an area of those that are wanted, or as many as a budget allows.
    fn new(painting: &Painting, wanted: Affine2, area: Rect, budget: Budget) -> Self {
        /// A picture is not made smaller than this, in pixels.
        const SMALLEST: f32 = 16.0;
        let most_work = budget.work + painting.work(Mat2::ZERO, UVec2::ZERO);
        let mut scale = (budget.pixels / area.area())
            .sqrt()
            .min((LONGEST_SIDE - 4.0) / area.size().max_element())
            .min(1.0);
        loop {
            let shrink = Affine2::from_scale(Vec2::splat(scale));
            let pixels = area.transformed(shrink).rounded_out().expanded(1.0);
            let plan = Self {
                wanted,
                pixel_from_painting: without_noise(
                    Affine2::from_translation(-pixels.min) * shrink * wanted,
                ),
                size: pixels
                    .size()
                    .as_uvec2()
                    .clamp(UVec2::ONE, UVec2::splat(LONGEST_SIDE as u32)),
                sharpness: if scale == 1.0 {
                    Sharpness::Exact
                } else {
                    Sharpness::Utmost
                },
            };
            let is_large = area.size().max_element() * scale > SMALLEST;
            if !is_large || painting.work(plan.pixel_from_painting.matrix2, plan.size) <= most_work
            {
                return plan;
            }
            scale *= 0.8;
        }
    }

    fn draft(painting: &Painting, wanted: Affine2, budget: Budget) -> Self {
        let plan = Self::new(
            painting,
            wanted,
            painting.reach().transformed(wanted),
            budget,
        );
        let sharpness = if plan.sharpness == Sharpness::Exact {
            plan.sharpness
        } else {
            Sharpness::Draft
        };
        Self { sharpness, ..plan }
    }
}

/// Whether two grids of pixels differ only in where they start.
fn is_alike(a: Affine2, b: Affine2) -> bool {
    a.matrix2.abs_diff_eq(b.matrix2, a.x_axis.length() * 1e-3)
}

/// Takes a camera's rounding errors out of a matrix. resvg rounds a filter's regions outwards to whole pixels, so
/// the least error would widen each by one, and with that the period of whatever it tiles.
fn without_noise(matrix: Affine2) -> Affine2 {
    let tidy = |value: f32, noise: f32| {
        let round = (value * 64.0).round() / 64.0;
        if (value - round).abs() <= noise {
            round
        } else {
            value
        }
    };
    let [a, b, c, d, x, y] = matrix.to_cols_array();
    let noise = 2e-6 * a.hypot(b);
    let [a, b, c, d] = [a, b, c, d].map(|value| tidy(value, noise));
    Affine2::from_cols_array(&[a, b, c, d, tidy(x, 2e-3), tidy(y, 2e-3)])
}
