//! The blend modes, filters and clips that a node can have as its own effects.

use maquette_scene::{Blend, Compositing, Kind, Shape};

use super::{Context, Converter, Stop, shape::outline};
use crate::{
    svg::{affine, measure::unclipped_reach},
    tree::Branch,
};

impl Converter<'_, '_> {
    /// A group's effects, and the shapes that clip it. The context is that of its children.
    pub(super) fn effects(
        &mut self,
        group: &usvg::Group,
        context: Context,
    ) -> Result<(Compositing, Vec<Branch>), Stop> {
        let mut compositing = Compositing::default();
        if !group.should_isolate() {
            return Ok((compositing, Vec::new()));
        }
        if group.mask().is_some() {
            self.unfit("Masks were left out, so more may show", context)?;
        }
        let clip = group.clip_path().filter(|clip| cuts(clip, group));
        if !group.filters().is_empty() {
            // SVG clips what a filter has made, and a node filters what has been clipped.
            match super::filter::blur_and_shadow(group, context).filter(|_| clip.is_none()) {
                Some(found) => compositing = found,
                None => self.unfit(
                    "Filters other than blurs and shadows were left out",
                    context,
                )?,
            }
        }
        match blend_named(&group.blend_mode().to_string()) {
            Some(blend) => compositing.blend = blend,
            None => self.unfit("Blend modes that add light were left out", context)?,
        }
        compositing.isolates = group.isolate();
        let clips = clip.map(|clip| self.clips(clip, context)).transpose()?;
        Ok((compositing, clips.unwrap_or_default()))
    }

    fn clips(&mut self, clip: &usvg::ClipPath, context: Context) -> Result<Vec<Branch>, Stop> {
        let (mut paths, mut is_plain) = (Vec::new(), clip.clip_path().is_none());
        let mut pending = vec![(clip.root(), context.within(affine(clip.transform())))];
        while let Some((group, context)) = pending.pop() {
            let context = context.within(affine(group.transform()));
            is_plain &= !group.should_isolate();
            for child in group.children() {
                match child {
                    usvg::Node::Group(group) => pending.push((group, context)),
                    usvg::Node::Path(path) => paths.push((path, context)),
                    usvg::Node::Text(_) | usvg::Node::Image(_) => is_plain = false,
                }
            }
        }
        if !is_plain || paths.is_empty() {
            self.unfit(
                "Clips of text or of other clips were left out, so more may show",
                context,
            )?;
            return Ok(Vec::new());
        }
        let mut branches = Vec::new();
        for (path, context) in paths {
            let mut branch = self.shape(path, None, context)?;
            let given = self
                .source
                .named(path.id())
                .and_then(|it| it.attribute("data-name"));
            branch.node.name = given.unwrap_or("Clip").to_owned();
            branch.node.compositing.clips = true;
            if let Kind::Shape(shape) = &mut branch.node.kind {
                shape.fill = Some(Shape::DEFAULT_FILL);
            }
            branches.push(branch);
        }
        Ok(branches)
    }
}

pub fn blend_named(keyword: &str) -> Option<Blend> {
    Blend::ALL
        .into_iter()
        .find(|blend| blend.keyword() == keyword)
}

/// Many programs clip to a rectangle that holds everything, which changes nothing.
fn cuts(clip: &usvg::ClipPath, group: &usvg::Group) -> bool {
    let ([usvg::Node::Path(path)], None) = (clip.root().children(), clip.clip_path()) else {
        return true;
    };
    let path = outline(path.data()).transformed(affine(clip.transform()));
    let window = path.bounds();
    let is_corner = |at: &_| window.corners().contains(at);
    let is_rectangle =
        path.knots().count() == 4 && path.knots().all(|knot| knot.points().iter().all(is_corner));
    let contents = unclipped_reach(group);
    !is_rectangle || window.union(contents) != window
}
