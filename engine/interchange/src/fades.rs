//! Keyed opacity, for programs in which only a material can fade.

use std::collections::BTreeMap;

use glam::Vec4;
use maquette_scene::{Address, Channel, Clip, Graph, Slot, Track};

/// The opacity that each drawn node inherits as a clip plays, for those that the clip fades.
pub fn of_clip(graph: &Graph, holder: &Address, clip: &Clip) -> BTreeMap<Slot, Track> {
    let fading = clip
        .tracks
        .iter()
        .filter(|track| track.channel == Channel::Opacity);
    let keyed = fading.filter_map(|track| Some((graph.find(&holder.join(&track.target))?, track)));
    let keyed = BTreeMap::from_iter(keyed);
    let inherited = |slot: Slot| {
        let lineage = || [slot].into_iter().chain(graph.ancestors(slot));
        let tracks = lineage().filter_map(|slot| keyed.get(&slot));
        let mut times = Vec::from_iter(tracks.flat_map(|track| track.times()));
        times.sort_by(f32::total_cmp);
        let own = |slot, time| match keyed.get(&slot) {
            Some(track) => track.value_at(time).x.clamp(0.0, 1.0),
            None => graph[slot].node.opacity,
        };
        Track::traced(
            graph[slot].address.clone(),
            Channel::Opacity,
            times,
            |time| Vec4::ZERO.with_x(lineage().map(|slot| own(slot, time)).product()),
        )
    };
    let faded = keyed.keys().flat_map(|&top| graph.subtree(top));
    faded.map(|slot| (slot, inherited(slot))).collect()
}

/// The alpha of a surface at full opacity, from its alpha at another.
pub fn full_alpha(alpha: f32, opacity: f32) -> f32 {
    // Near zero, the eight bits of an alpha say nothing of what it was.
    if opacity < 0.02 {
        1.0
    } else {
        (alpha / opacity).min(1.0)
    }
}
