//! Taking the noise out of a lightmap, and keeping its light on the right side of walls.

use glam::{Vec3, Vec3A};

use crate::{texels::Sheet, tracer::Estimate};

/// The share of a difference that flows along a link in one round. Four links make at most 0.8.
const FLOW: f32 = 0.2;
const ROUNDS: u32 = 16;
/// A difference whose square is this many times the variance is taken to be real.
const EDGE: f32 = 8.0;
/// A texel that is this many times as bright as one behind a wall would be seen to leak.
const LEAK: f32 = 3.0;

/// The whole light of each point.
///
/// Indirect light diffuses along the links, so none is lost and none passes a wall or a crease. It
/// flows only across differences that noise could explain, and the noise falls with each round. So the
/// more samples there were, the less is blurred.
pub fn denoise(estimates: &[Estimate], links: &[[u32; 2]]) -> Vec<Vec3> {
    let mut state = Vec::from_iter(
        estimates
            .iter()
            .map(|estimate| estimate.indirect.extend(estimate.variance)),
    );
    for round in 0..ROUNDS {
        let before = state.clone();
        let left = EDGE / (1.0 + 2.0 * round as f32);
        for &[a, b] in links {
            let [a, b] = [a as usize, b as usize];
            let difference = before[b] - before[a];
            let noise = (before[a].w + before[b].w) * left;
            let ease = noise
                / (noise + Vec3A::from_vec4(difference).element_sum().powi(2) + f32::MIN_POSITIVE);
            // The variances are noisy themselves, and spread freely.
            let flow = difference * Vec3A::splat(FLOW * ease * ease).extend(FLOW);
            state[a] += flow;
            state[b] -= flow;
        }
    }
    estimates
        .iter()
        .zip(state)
        .map(|(estimate, state)| estimate.direct + state.truncate())
        .collect()
}

/// Darkens each texel that a filter would blend into the dark side of a thin wall. A dark texel that
/// was moved is under the wall, which then hides the blend. Texels under the ground take the light above it.
pub fn stop_leaks(sheet: &Sheet, light: &mut [Vec3]) {
    let is_moved = |point: usize| sheet.texels[point].1;
    let pairs = sheet
        .walls
        .iter()
        .flat_map(|&[a, b]| [[a, b], [b, a]])
        .map(|pair| pair.map(|point| point as usize));
    let leaks = pairs.filter(|&[bright, dark]| {
        !is_moved(dark) && light[bright].element_sum() > LEAK * light[dark].element_sum()
    });
    for (bright, dark) in Vec::from_iter(leaks.map(|[bright, dark]| (bright, light[dark]))) {
        if dark.element_sum() < light[bright].element_sum() {
            light[bright] = dark;
        }
    }
    // The neighbour straight above comes last.
    let texel = |point: u32| sheet.texels[point as usize].0;
    let is_straight =
        |&&[under, above]: &&[u32; 2]| texel(under).manhattan_distance(texel(above)) == 1;
    let (straight, diagonal): (Vec<_>, Vec<_>) = sheet.sunken.iter().partition(is_straight);
    for &[under, above] in diagonal.into_iter().chain(straight) {
        light[under as usize] = light[above as usize];
    }
}
