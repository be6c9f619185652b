// All that a view draws without the lights of its scene. It follows `stage.wgsl`.

// A record is the three columns of `pattern_from_local`. A gradient's goes on with whether it is
// radial and its number of stops, and then the offset and colour of each stop.
@group(0) @binding(2) var<storage> patterns: array<vec2u>;

@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var albedo_sampler: sampler;
@group(2) @binding(0) var lightmap: texture_2d<f32>;
@group(2) @binding(1) var lightmap_sampler: sampler;

fn half_stroke_width(instance: Instance) -> f32 {
    return bitcast<f32>(instance.extent);
}

struct Painted {
    // A flat path must cover the same samples whichever pipeline draws it.
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
}

@fragment
fn painted_fragment(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f {
    return color;
}

// One triangle over the whole view. Unlike a clear, it keeps to the scissor.
@vertex
fn background_vertex(@builtin(vertex_index) corner: u32) -> Painted {
    return Painted(covering_corner(corner), globals.background);
}

// ---- Paths ----

// These two match `paths.rs`.
const ON_STROKE = 0x80000000u;
const LONGEST_SPREAD = 2.0;
const FAINTEST_HAIRLINE = 0.1;

struct FigureVertex {
    @location(0) local: vec2f,
    @location(1) spread: vec2f,
    @location(2) owner: u32,
}

@vertex
fn figure_vertex(vertex: FigureVertex) -> Painted {
    return place_figure(vertex.local, vertex.spread, vertex.owner);
}

fn place_figure(local: vec2f, spread: vec2f, owner: u32) -> Painted {
    let instance = instances[owner & ~ON_STROKE];
    let centred = instance.origin - globals.centre
        + instance.x_axis * local.x + instance.y_axis * local.y;
    var position = globals.clip_from_centred * vec4f(centred, 1.0);
    var color = unpack4x8unorm(select(instance.color, instance.stroke, owner >= ON_STROKE));

    // A stroke thinner than a pixel would fall between the samples. It is spread to one pixel
    // and made fainter to match.
    let half_width = max(half_stroke_width(instance), 0.5 * globals.pixel_size * position.w);
    let outwards = spread * (LONGEST_SPREAD * (half_width - half_stroke_width(instance)));
    let shift = instance.x_axis * outwards.x + instance.y_axis * outwards.y;
    position += globals.clip_from_centred * vec4f(shift, 0.0);
    if owner >= ON_STROKE {
        color.a *= max(half_stroke_width(instance) / half_width, FAINTEST_HAIRLINE);
    }

    position.z *= globals.lift;
    return Painted(position, vec4f(color.rgb * color.a, color.a));
}

// ---- Patterns ----

// Zero on a stroke, which is always flat.
fn record_of(vertex: FigureVertex) -> u32 {
    return select(instances[vertex.owner & ~ON_STROKE].pattern, 0u, vertex.owner >= ON_STROKE);
}

fn in_pattern(record: u32, local: vec2f) -> vec2f {
    return bitcast<vec2f>(patterns[record]) * local.x
        + bitcast<vec2f>(patterns[record + 1u]) * local.y
        + bitcast<vec2f>(patterns[record + 2u]);
}

struct Graded {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) at: vec2f,
    // Whether it is radial, then the cells of its first and last stops. All zero for a flat colour.
    @location(2) @interpolate(flat) ramp: vec3u,
    // Those two stops, so that a gradient with no others reads nothing for each pixel.
    @location(3) @interpolate(flat) ends: vec4u,
}

@vertex
fn gradient_vertex(vertex: FigureVertex) -> Graded {
    let painted = place_figure(vertex.local, vertex.spread, vertex.owner);
    var out = Graded(painted.position, painted.color, vec2f(), vec3u(), vec4u());
    let record = record_of(vertex);
    if record != 0u {
        let header = patterns[record + 3u];
        out.at = in_pattern(record, vertex.local);
        out.ramp = vec3u(header.x, record + 4u, record + 3u + header.y);
        out.ends = vec4u(patterns[out.ramp.y], patterns[out.ramp.z]);
    }
    return out;
}

// The two stops around an offset, or the nearest two if it is beyond the ends.
fn stops_around(ramp: vec3u, ends: vec4u, offset: f32) -> vec4u {
    var low = ramp.y;
    var high = ramp.z;
    var stops = ends;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let stop = patterns[middle];
        if bitcast<f32>(stop.x) <= offset {
            low = middle;
            stops = vec4u(stop, stops.zw);
        } else {
            high = middle;
            stops = vec4u(stops.xy, stop);
        }
    }
    return stops;
}

// Mixed with straight alpha, as `Ramp::color_at` does, and then premultiplied.
fn mix_stops(stops: vec4u, offset: f32) -> vec4f {
    let span = bitcast<vec2f>(stops.xz);
    let along = saturate((offset - span.x) / max(span.y - span.x, 1e-12));
    let color = mix(unpack4x8unorm(stops.y), unpack4x8unorm(stops.w), along);
    return vec4f(color.rgb * color.a, color.a);
}

@fragment
fn gradient_fragment(in: Graded) -> @location(0) vec4f {
    let offset = select(in.at.x, length(in.at), in.ramp.x != 0u);
    let pixel = length(vec2f(dpdx(offset), dpdy(offset)));
    if in.ramp.y == 0u {
        return in.color;
    }
    let stops = stops_around(in.ramp, in.ends, offset);
    let to_stops = abs(bitcast<vec2f>(stops.xz) - offset);
    if min(to_stops.x, to_stops.y) >= 0.5 * pixel {
        return in.color * mix_stops(stops, offset);
    }

    // A stop within the pixel may be a hard edge, which multisampling would leave jagged.
    var sum = vec4f();
    for (var step = -0.375; step < 0.5; step += 0.25) {
        let nearby = offset + step * pixel;
        sum += mix_stops(stops_around(in.ramp, in.ends, nearby), nearby);
    }
    return in.color * sum * 0.25;
}

struct Pictured {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) record: u32,
}

@vertex
fn picture_vertex(vertex: FigureVertex) -> Pictured {
    let painted = place_figure(vertex.local, vertex.spread, vertex.owner);
    let record = record_of(vertex);
    return Pictured(painted.position, painted.color, in_pattern(record, vertex.local), record);
}

@fragment
fn picture_fragment(in: Pictured) -> @location(0) vec4f {
    let texel = textureSample(albedo, albedo_sampler, in.uv);
    return select(in.color * texel, in.color, in.record == 0u);
}

// ---- Sprites ----
//
// Neighbours share their corners exactly, so there are no gaps. A texel is fetched, never filtered,
// and never from outside the sprite's own frame, so nothing bleeds in.

// These two match `sprites.rs` and `Sprites::ALIGNMENT`.
const FLIP_SHIFT = 29u;
const COARSEST_LEVEL = 4.0;

struct Tiled {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) texel: vec2f,
    // The first and the last texel of the frame.
    @location(2) @interpolate(flat) frame: vec4f,
    @location(3) @interpolate(flat) level: u32,
}

@vertex
fn sprite_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) at: vec2f,
    @location(1) frame: vec4u,
    @location(2) owner: u32,
) -> Tiled {
    let instance = instances[owner & ((1u << FLIP_SHIFT) - 1u)];
    let flip = (vec3u(owner >> FLIP_SHIFT) & vec3u(1u, 2u, 4u)) != vec3u();
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let size = vec2f(frame.zw);
    let local = at + corner * select(size, size.yx, flip.z);
    let centred = instance.origin - globals.centre
        + instance.x_axis * local.x + instance.y_axis * local.y;
    var position = globals.clip_from_centred * vec4f(centred, 1.0);
    position.z *= globals.lift;

    let mirrored = select(corner, 1.0 - corner, flip.xy);
    let first = vec2f(frame.xy);
    let texels_to_a_pixel = globals.pixel_size * position.w / length(instance.x_axis);
    let color = unpack4x8unorm(instance.color);
    return Tiled(
        position,
        vec4f(color.rgb * color.a, color.a),
        first + select(mirrored, mirrored.yx, flip.z) * size,
        vec4f(first, first + size - 1.0),
        u32(clamp(log2(texels_to_a_pixel) + 0.5, 0.0, COARSEST_LEVEL)),
    );
}

@fragment
fn sprite_fragment(in: Tiled) -> @location(0) vec4f {
    // The nudge settles which texel a pixel gets when its centre lies on the border of two.
    let texel = vec2u(clamp(in.texel + 0.004, in.frame.xy, in.frame.zw));
    return in.color * textureLoad(albedo, texel >> vec2u(in.level), in.level);
}

// ---- Meshes ----

// The factor by which light scales an encoded colour. Encoding is close to a power law, so it can
// be applied to the light alone, once a vertex, instead of to the product at every pixel.
fn brightness(normal: vec3f) -> f32 {
    let ambient = mix(0.12, 0.32, 0.5 + 0.5 * normal.z);
    let wrapped = 0.5 + 0.5 * dot(normal, globals.towards_key_light);
    return pow(ambient + 0.74 * wrapped * wrapped, 1.0 / 2.2);
}

struct Lit {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    // The brightness of the front and of the back, then the texture coordinates.
    @location(1) surface: vec4f,
}

@vertex
fn mesh_vertex(
    @location(0) local: vec3f,
    @location(1) local_normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) slot: u32,
) -> Lit {
    return light(local, local_normal.xyz, uv, slot);
}

fn light(local: vec3f, local_normal: vec3f, uv: vec2f, slot: u32) -> Lit {
    let placed = place_mesh(local, local_normal, slot);
    return Lit(
        globals.clip_from_centred * vec4f(placed.centred, 1.0),
        unpack4x8unorm(instances[slot].color),
        vec4f(brightness(placed.normal), brightness(-placed.normal), uv),
    );
}

@fragment
fn mesh_fragment(
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) surface: vec4f,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    return vec4f(color.rgb * (select(surface.y, surface.x, front) * color.a), color.a);
}

@fragment
fn textured_mesh_fragment(
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) surface: vec4f,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    let texel = textureSample(albedo, albedo_sampler, surface.zw);
    if texel.a < 0.5 {
        discard;
    }
    let lit = select(surface.y, surface.x, front);
    return vec4f(color.rgb * texel.rgb * (lit * color.a / texel.a), color.a);
}

// Eight squares to a unit, redder along U and greener along V.
@fragment
fn chequered_mesh_fragment(
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) surface: vec4f,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    let square = vec2i(floor(surface.zw * 8.0));
    let shade = select(0.65, 1.0, ((square.x + square.y) & 1) == 0);
    let hue = vec3f(0.3 + 0.1 * vec2f(square & vec2i(7)), 0.7);
    return vec4f(hue * (shade * select(surface.y, surface.x, front) * color.a), color.a);
}

// An edge alone: its mesh's colour, moved towards whichever end stands out from the background.
@vertex
fn wire_vertex(@location(0) local: vec3f, @location(3) slot: u32) -> Painted {
    let lit = light(local, vec3f(), vec2f(), slot);
    let contrast = vec3f(select(1.0, 0.0, globals.background.g > 0.5));
    return Painted(lit.position, vec4f(mix(lit.color.rgb, contrast, 0.3), 1.0) * 0.7);
}

// A point that has come two pixels' worth and some metres nearer, and is in the same place on screen.
fn brought_forward(position: vec4f, metres: f32) -> vec4f {
    let along_sight = transpose(globals.clip_from_centred)[2].xyz;
    let is_flat = dot(along_sight, along_sight) > 0.0;
    let way = 2.0 * globals.pixel_size + metres / max(position.w, 10.0 * metres + 1e-9);
    return position + vec4f(0.0, 0.0, way * select(position.z, length(along_sight), is_flat), 0.0);
}

// A square that faces the viewer, in the place of a tiny mesh. `ball` is its centre and half its side.
@vertex
fn speck_vertex(@builtin(vertex_index) index: u32, @location(0) ball: vec4f, @location(1) color: vec4f) -> Painted {
    let rows = transpose(globals.clip_from_centred);
    // The corners of the square are 0, 1, 2 and 1, 2, 3.
    let which = index % 3u + index % 6u / 3u;
    let corner = vec2f(vec2u(which & 1u, which >> 1u)) * 2.0 - 1.0;
    let middle = brought_forward(globals.clip_from_centred * vec4f(ball.xyz - globals.centre, 1.0), 0.0);
    let offset = corner * ball.w * vec2f(length(rows[0].xyz), length(rows[1].xyz));
    let facing = normalize(cross(rows[0].xyz, rows[1].xyz));
    return Painted(middle + vec4f(offset, 0.0, 0.0), vec4f(color.rgb * brightness(facing), 1.0));
}

// An edge over its faces, which must not hide it.
@vertex
fn edge_vertex(@location(0) local: vec3f, @location(3) slot: u32) -> Painted {
    let position = light(local, vec3f(), vec2f(), slot).position;
    return Painted(brought_forward(position, 0.0), vec4f(0.0, 0.0, 0.0, 0.55));
}

// As `Lit`, but the colour varies from vertex to vertex.
struct Rich {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    @location(1) surface: vec4f,
    @location(2) @interpolate(flat) emission: vec3f,
}

fn emission_of(slot: u32) -> vec3f {
    return unpack4x8unorm(instances[slot].stroke).rgb;
}

// `color` is premultiplied.
fn with_emission(color: vec4f, emission: vec3f) -> vec4f {
    return vec4f(min(color.rgb + emission * color.a, vec3f(color.a)), color.a);
}

@vertex
fn rich_mesh_vertex(
    @location(0) local: vec3f,
    @location(1) local_normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) slot: u32,
    @location(4) color: vec4f,
) -> Rich {
    let lit = light(local, local_normal.xyz, uv, slot);
    return Rich(lit.position, lit.color * color, lit.surface, emission_of(slot));
}

fn rich_color(in: Rich, front: bool) -> vec4f {
    let lit = select(in.surface.y, in.surface.x, front);
    let texel = textureSample(albedo, albedo_sampler, in.surface.zw);
    return with_emission(vec4f(in.color.rgb * lit, 1.0) * in.color.a * texel, in.emission);
}

@fragment
fn rich_mesh_fragment(in: Rich, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = rich_color(in, front);
    if color.a < 0.5 {
        discard;
    }
    return color / color.a;
}

@fragment
fn blended_mesh_fragment(in: Rich, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return rich_color(in, front);
}

// ---- Meshes whose light is baked ----

// `surface` has the lightmap's coordinates in place of the two brightnesses.
@vertex
fn lightmapped_vertex(
    @location(0) local: vec3f,
    @location(2) uv: vec2f,
    @location(3) slot: u32,
    @location(4) color: vec4f,
    @location(5) lightmap_uv: vec2f,
) -> Rich {
    let lit = light(local, vec3f(), uv, slot);
    return Rich(lit.position, lit.color * color, vec4f(lightmap_uv, uv), emission_of(slot));
}

fn lightmapped_color(in: Rich) -> vec4f {
    let lit = textureSample(lightmap, lightmap_sampler, in.surface.xy).rgb;
    let texel = textureSample(albedo, albedo_sampler, in.surface.zw);
    return vec4f(in.color.rgb * min(lit + in.emission, vec3f(1.0)), 1.0) * in.color.a * texel;
}

@fragment
fn lightmapped_fragment(in: Rich) -> @location(0) vec4f {
    let color = lightmapped_color(in);
    if color.a < 0.5 {
        discard;
    }
    return color / color.a;
}

@fragment
fn blended_lightmapped_fragment(in: Rich) -> @location(0) vec4f {
    return lightmapped_color(in);
}

// ---- Lines and points, which are unlit ----

const POINT_PIXELS = 3.0;

struct Tinted {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

fn place_stroke(local: vec3f, color: vec4f, slot: u32) -> Tinted {
    let lit = light(local, vec3f(), vec2f(), slot);
    let tint = lit.color * color;
    return Tinted(lit.position, with_emission(vec4f(tint.rgb * tint.a, tint.a), emission_of(slot)));
}

@vertex
fn line_vertex(@location(0) local: vec3f, @location(3) slot: u32, @location(4) color: vec4f) -> Tinted {
    return place_stroke(local, color, slot);
}

// Each point is an instance of a square, so the slot comes in the index of its four corners.
@vertex
fn point_vertex(@builtin(vertex_index) index: u32, @location(0) local: vec3f, @location(4) color: vec4f) -> Tinted {
    var out = place_stroke(local, color, index / 4u);
    let rows = transpose(globals.clip_from_centred);
    let pixel = vec2f(length(rows[0].xyz), length(rows[1].xyz)) * globals.pixel_size * out.position.w;
    let corner = vec2f(vec2u(index & 1u, (index >> 1u) & 1u)) - 0.5;
    out.position += vec4f(corner * pixel * POINT_PIXELS, 0.0, 0.0);
    return out;
}

@fragment
fn tinted_fragment(@location(0) color: vec4f) -> @location(0) vec4f {
    return color;
}

// ---- Edit meshes ----
//
// Edges and dots are found for each pixel, from how the corners' weights change across the screen.
// So they keep their width at any distance, and need no geometry of their own.

// How far under a floor an edit mesh may lie and still show, in metres along the line of sight.
const CHART_DEPTH = 0.15;
// Among the marks.
const DOTS = 504u;
const FIRST_RIM = 512u;
const X_RAY = 4096u;

struct Charted {
    @builtin(position) position: vec4f,
    // The weights of the second and third corners.
    @location(0) weights: vec2f,
    @location(1) @interpolate(flat) fill: vec4f,
    // The colours of the edges, then the marks: see `edit_meshes.rs`.
    @location(2) @interpolate(flat) edges: vec4u,
    // The colour of a highlighted dot, then the pixels to a logical one.
    @location(3) @interpolate(flat) style: vec4f,
}

fn chart_position(position: vec4f, marks: u32) -> vec4f {
    // Squeezed against the near plane, facets still hide each other, and nothing else hides them.
    let foremost = vec4f(position.xy, mix(position.z, position.w, 0.9), position.w);
    return select(brought_forward(position, CHART_DEPTH), foremost, marks >= X_RAY);
}

@vertex
fn chart_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) local: vec3f,
    @location(1) fill: vec4f,
    @location(2) edges: vec4u,
    @location(3) slot: u32,
) -> Charted {
    let lit = light(local, vec3f(), vec2f(), slot);
    return Charted(
        chart_position(lit.position, edges.w),
        vec2f(vec2u(index % 3u) == vec2u(1u, 2u)),
        vec4f(fill.rgb * fill.a, fill.a),
        vec4u(edges.xyz, select(edges.w, edges.w & ~DOTS, lit.color.a == 0.0)),
        vec4f(lit.color.rgb, 2.0 * half_stroke_width(instances[slot])),
    );
}

// `under` is premultiplied, and `color` is not.
fn covered(under: vec4f, color: vec4f, share: f32) -> vec4f {
    return mix(under, vec4f(color.rgb, 1.0), color.a * saturate(share));
}

// Adds a dot whose middle is `gap` pixels away, on a facet of `size` logical ones.
fn with_dot(under: vec4f, mark: u32, gap: f32, size: f32, style: vec4f) -> vec4f {
    let plain = vec4f(0.93, 0.95, 0.98, f32(mark) * saturate((size - 10.0) / 14.0));
    let radius = select(2.6, 3.5, mark == 2u) * style.w;
    // A dark ring parts it from a white perimeter.
    let ringed = covered(under, vec4f(0.05, 0.06, 0.09, min(plain.a, 1.0)), radius + 2.2 * style.w + 0.5 - gap);
    return covered(ringed, select(plain, vec4f(style.rgb, 1.0), mark == 2u), radius + 0.5 - gap);
}

@fragment
fn chart_fragment(in: Charted) -> @location(0) vec4f {
    let weights = vec3f(1.0 - in.weights.x - in.weights.y, in.weights);
    let across = dpdx(weights);
    let down = dpdy(weights);
    // In pixels: the height of each corner over the far edge, and this pixel's.
    let heights = inverseSqrt(across * across + down * down + 1e-12);
    let gaps = (weights * heights).zxy;
    let scale = in.style.w;
    // Fine marks fade as facets get small, or they would be all that showed.
    let size = max(heights.x, max(heights.y, heights.z)) / scale;

    let is_bold = (vec3u(in.edges.w) & vec3u(1u, 2u, 4u)) != vec3u();
    let fine = saturate(0.5 * scale + 0.5 - gaps) * saturate((size - 2.0) / 10.0);
    let shares = select(fine, 2.0 * scale + 0.5 - gaps, is_bold);
    var color = covered(in.fill, unpack4x8unorm(in.edges.x), shares.x);
    color = covered(color, unpack4x8unorm(in.edges.y), shares.y);
    color = covered(color, unpack4x8unorm(in.edges.z), shares.z);

    if (in.edges.w & DOTS) != 0u {
        let turn = across.y * down.z - down.y * across.z;
        let pixels_from_weights = mat2x2f(down.z, -across.z, -down.y, across.y) * (1.0 / max(abs(turn), 1e-12));
        for (var corner = 0u; corner < 3u; corner++) {
            let mark = (in.edges.w >> (3u + 2u * corner)) & 3u;
            let gap = length(pixels_from_weights * (in.weights - vec2f(vec2u(corner) == vec2u(1u, 2u))));
            color = with_dot(color, mark, gap, size, in.style);
        }
    }
    return color;
}

// On the rim no facet draws the outer part of a dot, so there each has a square of its own.
struct RimDot {
    @builtin(position) position: vec4f,
    // In pixels from its middle.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) mark: u32,
    @location(2) @interpolate(flat) size: f32,
    @location(3) @interpolate(flat) style: vec4f,
}

// Half the side of that square, in logical pixels. It is `EditMeshBatch::DOT_RADIUS`.
const DOT_RADIUS = 6.0;

@vertex
fn rim_dot_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) first: vec3f,
    @location(1) second: vec3f,
    @location(2) third: vec3f,
    @location(3) marks_and_slot: vec2u,
) -> RimDot {
    let marks = marks_and_slot.x;
    let slot = marks_and_slot.y;
    let lit = light(first, vec3f(), vec2f(), slot);
    var corners = array(lit.position, light(second, vec3f(), vec2f(), slot).position, light(third, vec3f(), vec2f(), slot).position);
    let rows = transpose(globals.clip_from_centred);
    let pixel = vec2f(length(rows[0].xyz), length(rows[1].xyz)) * globals.pixel_size;
    let origin = corners[0].xy / max(corners[0].w, 1e-6);
    let along = (corners[1].xy / max(corners[1].w, 1e-6) - origin) / pixel;
    let across = (corners[2].xy / max(corners[2].w, 1e-6) - origin) / pixel;
    let shortest = min(min(length(along), length(across)), distance(along, across));
    let scale = 2.0 * half_stroke_width(instances[slot]);
    let size = abs(along.x * across.y - along.y * across.x) / max(shortest * scale, 1e-6);

    let corner = index / 6u;
    let is_on_rim = (marks & ((FIRST_RIM << corner) | (FIRST_RIM << ((corner + 2u) % 3u)))) != 0u;
    let mark = select(0u, (marks >> (3u + 2u * corner)) & 3u, is_on_rim);
    // The corners of the square are 0, 1, 2 and 1, 2, 3. Without a mark it has no area.
    let which = index % 3u + index % 6u / 3u;
    let offset = (vec2f(vec2u(which & 1u, which >> 1u)) * 2.0 - 1.0) * select(DOT_RADIUS * scale, 0.0, mark == 0u);
    // It stands upright, so it must come forward by its own size to clear the floor.
    let middle = brought_forward(corners[corner], 2.0 * DOT_RADIUS * scale * globals.pixel_size * corners[corner].w);
    let position = chart_position(middle, marks) + vec4f(offset * pixel * middle.w, 0.0, 0.0);
    return RimDot(position, offset, mark, size, vec4f(lit.color.rgb, scale));
}

@fragment
fn rim_dot_fragment(in: RimDot) -> @location(0) vec4f {
    return with_dot(vec4f(), in.mark, length(in.offset), in.size, in.style);
}

// ---- Grid ----

@vertex
fn grid_vertex(@location(0) clip_position: vec3f, @location(1) color: vec4f) -> Tinted {
    // The grid sinks as far as paths are lifted, so a floor at its level hides it.
    let position = vec4f(clip_position.xy, clip_position.z / globals.lift, 1.0);
    return Tinted(position, vec4f(color.rgb * color.a, color.a));
}
