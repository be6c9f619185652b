// Meshes that are shaded pixel by pixel, as glTF's metallic-roughness model says. It follows
// `lights.wgsl`. A pipeline sets these constants, so that a surface pays only for what it has.
// `LitShader` explains them.

override LINEAR: bool;
override SHINES: bool;
override HOLES: bool;
override TEXTURED: bool;
override METAL_MAP: bool;
override NORMAL_MAP: bool;
override OCCLUSION_MAP: bool;
override EMISSION_MAP: bool;
override ENVIRONMENT_MAP: bool;
override SUNS: u32;
override LAMPS: bool;

override ILLUMINATION: u32;
const UNLIT = 0u;
const LIVE = 1u;
const LIGHTMAP = 2u;
const BAKED = 3u;
const PROBE = 4u;

override PAINT: u32;
const OWN_PAINT = 0u;
const TEXEL_CHEQUER = 2u;
const LAYERS = 3u;

struct Material {
    metallic: f32,
    roughness: f32,
    specular: f32,
    emission_strength: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    // The alpha of a vertex is multiplied by the first of these, and the second is added.
    vertex_alpha: vec2f,
    // Its product with (normal, 1) is the light of a probe. For a terrain, each column is the colour of a
    // layer, and how many times its picture repeats in a metre.
    probe_or_layers: mat4x4f,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var color_map: texture_2d<f32>;
@group(2) @binding(2) var color_sampler: sampler;
@group(2) @binding(3) var metal_map: texture_2d<f32>;
@group(2) @binding(4) var metal_sampler: sampler;
@group(2) @binding(5) var normal_map: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var occlusion_map: texture_2d<f32>;
@group(2) @binding(8) var occlusion_sampler: sampler;
@group(2) @binding(9) var emission_map: texture_2d<f32>;
@group(2) @binding(10) var emission_sampler: sampler;
@group(2) @binding(11) var environment_map: texture_2d<f32>;
@group(2) @binding(12) var environment_sampler: sampler;
@group(2) @binding(13) var light_map: texture_2d<f32>;
@group(2) @binding(14) var light_sampler: sampler;

struct LitVertex {
    @location(0) local: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) slot: u32,
    @location(4) color: vec4f,
    @location(5) lightmap_uv: vec2f,
    // It is zero if the mesh has none.
    @location(6) tangent: vec4f,
    @location(7) metal_and_normal_uv: vec4f,
    @location(8) occlusion_and_emission_uv: vec4f,
}

struct Shaded {
    @builtin(position) position: vec4f,
    // Its alpha is that of the vertex alone.
    @location(0) color: vec4f,
    // A point beyond its triangle's edge could be on the lit side of the wall that it meets. Read it
    // with `centred_of`.
    @location(1) @interpolate(perspective, centroid) centred: vec4f,
    @location(2) normal: vec3f,
    // Places in the colour map and in the light map. That of baked light is in texels.
    @location(3) uv: vec4f,
    @location(4) @interpolate(flat) emission_and_opacity: vec4f,
    // It is -1 under a mirror, where triangles are wound the other way.
    @location(5) @interpolate(flat) handedness: f32,
    // A terrain has other uses for these three: its normal and its place in its own space, and the weights
    // of its layers.
    @location(6) tangent: vec4f,
    @location(7) metal_and_normal_uv: vec4f,
    @location(8) occlusion_and_emission_uv: vec4f,
    // In a rough picture, the light from all around on the side that faces the eye.
    @location(9) around: vec3f,
}

fn halves(pair: u32) -> vec2f {
    return vec2f(vec2u(pair & 0xFFFFu, pair >> 16u));
}

@vertex
fn lit_vertex(in: LitVertex) -> Shaded {
    let instance = instances[in.slot];
    let placed = place_mesh(in.local, in.normal.xyz, in.slot);
    let axes = mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
    let tint = unpack4x8unorm(instance.color);
    let emission = unpack4x8unorm(instance.stroke).rgb;

    var out: Shaded;
    out.position = globals.clip_from_centred * vec4f(placed.centred, 1.0);
    out.centred = vec4f(placed.centred, 1.0);
    out.handedness = select(1.0, -1.0, determinant(axes) < 0.0);
    out.normal = placed.normal * out.handedness;
    out.color = vec4f(tint.rgb * in.color.rgb, in.color.a);
    out.emission_and_opacity = vec4f(emission, tint.a);
    if LINEAR {
        out.color = vec4f(to_linear(tint.rgb) * to_linear(in.color.rgb), in.color.a);
        out.emission_and_opacity = vec4f(to_linear(emission) * material.emission_strength, tint.a);
    }
    out.uv = vec4f(in.uv, in.lightmap_uv);
    if ILLUMINATION == BAKED {
        out.uv = vec4f(in.uv, halves(instance.pattern) + in.lightmap_uv * halves(instance.extent));
    }
    if IS_ROUGH {
        let faces_eye = dot(out.normal, lights.eye.xyz - placed.centred * lights.eye.w) > -0.2;
        out.around = light_from_around(select(-out.normal, out.normal, faces_eye));
    }
    if NORMAL_MAP {
        out.tangent = vec4f(unit(axes * in.tangent.xyz), in.tangent.w * out.handedness);
    }
    out.metal_and_normal_uv = in.metal_and_normal_uv;
    out.occlusion_and_emission_uv = in.occlusion_and_emission_uv;
    if PAINT == LAYERS {
        out.tangent = in.normal;
        out.metal_and_normal_uv = vec4f(in.local, 0.0);
        out.occlusion_and_emission_uv = vec4f(in.color.rgb, saturate(1.0 - dot(in.color.rgb, vec3f(1.0))));
    }
    return out;
}

// A vector of no length stays so.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// At a triangle's edge, lavapipe corrects a centroid for perspective with the depth of the pixel's centre.
// That scales W too, so dividing by it puts the point back on the surface, which would otherwise shade it.
fn centred_of(in: Shaded) -> vec3f {
    return in.centred.xyz / in.centred.w;
}

// A mesh that has no tangents gets them from how its texture coordinates change across the screen.
fn bumped(in: Shaded, normal: vec3f) -> vec3f {
    let uv = in.metal_and_normal_uv.zw;
    let texel = textureSample(normal_map, normal_sampler, uv).rgb * 2.0 - 1.0;
    let across = vec2f(dpdx(uv.x), dpdy(uv.x));
    let down = vec2f(dpdx(uv.y), dpdy(uv.y));
    let centred = centred_of(in);
    let steps = mat2x3f(dpdx(centred), dpdy(centred));
    let turn = sign(across.x * down.y - across.y * down.x);
    let along_u = unit(steps * vec2f(down.y, -down.x) * turn);
    let along_v = unit(steps * vec2f(-across.y, across.x) * turn);

    let is_given = abs(in.tangent.w) > 0.5;
    let rough = select(along_u, in.tangent.xyz, is_given);
    let tangent = unit(rough - normal * dot(normal, rough));
    let sideways = cross(normal, tangent);
    let bitangent = sideways * sign(select(-dot(sideways, along_v), in.tangent.w, is_given));
    let slope = texel.xy * material.normal_strength;
    return unit(tangent * slope.x + bitangent * slope.y + normal * max(texel.z, 1e-3));
}

// How a point mirrors light.
struct Gloss {
    normal: vec3f,
    towards_eye: vec3f,
    roughness: f32,
    // The share that is mirrored head on, and at a grazing angle.
    head_on: vec3f,
    grazing: f32,
}

// GGX, with Smith's height-correlated visibility and Schlick's Fresnel term.
fn highlight(gloss: Gloss, towards: vec3f) -> vec3f {
    let between = unit(towards + gloss.towards_eye);
    let alpha = max(gloss.roughness * gloss.roughness, 0.002);
    let squared = alpha * alpha;
    let cosines = saturate(vec2f(dot(gloss.normal, towards), dot(gloss.normal, gloss.towards_eye)));
    let off_peak = cross(gloss.normal, between);
    let spread = dot(off_peak, off_peak) * (1.0 - squared) + squared;
    let visibility = 0.5 / max(dot(cosines.yx, sqrt(cosines * cosines * (1.0 - squared) + squared)), 1e-5);
    let slant = 1.0 - saturate(dot(between, towards));
    let fresnel = mix(gloss.head_on, vec3f(gloss.grazing), slant * slant * slant * slant * slant);
    return fresnel * (squared / (spread * spread) * visibility * cosines.x);
}

// The shares of `head_on` and of `grazing` in all that a surface mirrors in one bounce, by Karis's fit.
fn mirrored_shares(gloss: Gloss) -> vec2f {
    let fit = gloss.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let slant = min(fit.x * fit.x, exp2(-9.28 * saturate(dot(gloss.normal, gloss.towards_eye)))) * fit.x + fit.y;
    return max(vec2f(-1.04, 1.04) * slant + fit.zw, vec2f());
}

struct Gathered {
    diffuse: vec3f,
    specular: vec3f,
    // What `diffuse` would be without the normal map.
    unbumped: vec3f,
}

fn gather(sum: Gathered, ray: Ray, smooth_normal: vec3f, gloss: Gloss) -> Gathered {
    var facing = max(dot(gloss.normal, ray.towards), 0.0);
    let unbumped = sum.unbumped + ray.light * max(dot(smooth_normal, ray.towards), 0.0);
    if SHINES {
        return Gathered(sum.diffuse + ray.light * facing, sum.specular + ray.light * highlight(gloss, ray.towards), unbumped);
    }
    // A lamp's own marker is around it, and should glow.
    facing = max(facing, step(ray.distance, 0.2));
    return Gathered(sum.diffuse + ray.light * facing, sum.specular, unbumped);
}

// Adds the lamps whose bits are set in one row's mask.
fn gather_lamps(so_far: Gathered, row: u32, mask: vec4u, centred: vec3f, smooth_normal: vec3f, gloss: Gloss) -> Gathered {
    var sum = so_far;
    var left = mask;
    if any(left != vec4u()) {
        loop {
            let word = select(select(select(3u, 2u, left.z != 0u), 1u, left.y != 0u), 0u, left.x != 0u);
            let is_word = vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(word));
            let index = row * 128u + word * 32u + firstTrailingBit(dot(left, is_word));
            left &= left - is_word;
            sum = gather(sum, lamp_ray(index, centred, smooth_normal), smooth_normal, gloss);
            continuing {
                break if all(left == vec4u());
            }
        }
    }
    return sum;
}

// `smooth_normal` is that of the mesh, without its normal map.
fn direct_light(centred: vec3f, smooth_normal: vec3f, gloss: Gloss) -> Gathered {
    var sum = Gathered(vec3f(), vec3f(), vec3f());
    // A software adapter runs a loop's whole body once more to find that it has ended, unless the test comes last.
    if SUNS > 0u {
        var index = 0u;
        loop {
            sum = gather(sum, sun_ray(select(index, 0u, SUNS == 1u), centred, smooth_normal), smooth_normal, gloss);
            continuing {
                index++;
                break if index == SUNS;
            }
        }
    }
    if LAMPS {
        let cluster = cluster_of(centred);
        var row = 0u;
        loop {
            sum = gather_lamps(sum, row, lamps_in(cluster, row), centred, smooth_normal, gloss);
            continuing {
                row++;
                break if row >= textureDimensions(clusters).y;
            }
        }
    }
    return sum;
}

// A lightmap does not say where its light comes from. As much of it as the lamps account for is taken to come
// from those, and the rest as the sky's does.
fn bumped_light(baked: vec3f, direct: Gathered, around: vec3f, smooth_normal: vec3f) -> vec3f {
    let of_lamps = min(baked, direct.unbumped);
    let of_sky = (around + 1e-4) / (light_from_around(smooth_normal) + 1e-4);
    return of_lamps * direct.diffuse / max(direct.unbumped, vec3f(1e-4)) + (baked - of_lamps) * of_sky;
}

// A terrain's layers at a place in a plane, which is in metres.
fn layers_at(at: vec2f, weights: vec4f) -> vec3f {
    let layers = material.probe_or_layers;
    return weights.x * layers[0].rgb * textureSample(color_map, color_sampler, at * layers[0].w).rgb
        + weights.y * layers[1].rgb * textureSample(metal_map, metal_sampler, at * layers[1].w).rgb
        + weights.z * layers[2].rgb * textureSample(normal_map, normal_sampler, at * layers[2].w).rgb
        + weights.w * layers[3].rgb * textureSample(occlusion_map, occlusion_sampler, at * layers[3].w).rgb;
}

// The pictures are projected along all three axes, so that they do not stretch on a cliff. A rough
// picture has only the nearest axis.
fn terrain_paint(local: vec3f, normal: vec3f, given: vec4f) -> vec3f {
    let weights = given * given / max(dot(given, given), 1e-6);
    let planes = mat3x2f(vec2f(local.y, -local.z), vec2f(local.x, -local.z), vec2f(local.x, -local.y));
    let facing = abs(normal) * vec3f(1.0, 1.0, 1.2);
    let most = max(facing.x, max(facing.y, facing.z));
    if IS_ROUGH {
        return layers_at(select(select(planes[0], planes[1], facing.y == most), planes[2], facing.z == most), weights);
    }
    let shares = max(facing - 0.75 * most, vec3f());
    let sum = shares.x * layers_at(planes[0], weights) + shares.y * layers_at(planes[1], weights) + shares.z * layers_at(planes[2], weights);
    return sum / max(dot(shares, vec3f(1.0)), 1e-6);
}

// The colour of a surface with straight alpha, before any light falls on it.
fn paint(in: Shaded) -> vec4f {
    if PAINT == LAYERS {
        return vec4f(terrain_paint(in.metal_and_normal_uv.xyz, in.tangent.xyz, in.occlusion_and_emission_uv), 1.0);
    }
    var texel = vec4f(1.0);
    if TEXTURED {
        texel = textureSample(color_map, color_sampler, in.uv.xy);
        if !LINEAR && !ENVIRONMENT_MAP {
            texel = vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
        }
    }
    if PAINT == OWN_PAINT {
        return vec4f(in.color.rgb * texel.rgb, texel.a);
    }
    if PAINT == TEXEL_CHEQUER && ILLUMINATION == BAKED {
        let square = vec2u(in.uv.zw);
        return vec4f(select(vec3f(0.12, 0.3, 0.6), vec3f(0.8), ((square.x + square.y) & 1u) == 0u), texel.a);
    }
    return vec4f(vec3f(select(1.0, 0.3, PAINT == TEXEL_CHEQUER)), texel.a);
}

@fragment
fn lit_fragment(in: Shaded, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = paint(in);
    let side = select(-in.handedness, in.handedness, front);
    let smooth_normal = unit(in.normal) * side;
    var normal = smooth_normal;
    if NORMAL_MAP {
        normal = bumped(in, unit(in.normal)) * side;
    }
    var surface = vec2f(material.roughness, material.metallic);
    if METAL_MAP {
        surface *= textureSample(metal_map, metal_sampler, in.metal_and_normal_uv.xy).gb;
    }
    var openness = 1.0;
    if OCCLUSION_MAP {
        let texel = textureSample(occlusion_map, occlusion_sampler, in.occlusion_and_emission_uv.xy);
        openness = mix(1.0, texel.r, material.occlusion_strength);
    }
    var emission = select(vec3f(), in.emission_and_opacity.rgb, PAINT == OWN_PAINT);
    if EMISSION_MAP {
        emission *= textureSample(emission_map, emission_sampler, in.occlusion_and_emission_uv.zw).rgb;
    }
    var stored = vec3f();
    if ILLUMINATION == LIGHTMAP {
        stored = textureSample(light_map, light_sampler, in.uv.zw).rgb;
    } else if ILLUMINATION == BAKED {
        stored = textureSampleLevel(light_map, light_sampler, in.uv.zw / vec2f(textureDimensions(light_map)), 0.0).rgb;
    }

    var alpha = saturate(in.color.a * material.vertex_alpha.x + material.vertex_alpha.y);
    alpha *= in.emission_and_opacity.a * select(painted.a, 1.0, ENVIRONMENT_MAP);
    if HOLES {
        if alpha < 0.5 {
            discard;
        }
        alpha = 1.0;
    }

    let centred = centred_of(in);
    let to_eye = lights.eye.xyz - centred * lights.eye.w;
    let metallic = select(0.0, surface.y, SHINES);
    let head_on = mix(vec3f(0.04 * material.specular), painted.rgb, metallic);
    let gloss = Gloss(normal, unit(to_eye), surface.x, head_on, mix(material.specular, 1.0, metallic));
    let mirrored = reflect(-gloss.towards_eye, normal);

    let direct = direct_light(centred, smooth_normal, gloss);
    let around = select(in.around, light_from_around(normal), !IS_ROUGH || NORMAL_MAP);
    var light = around * openness + direct.diffuse;
    if ILLUMINATION != LIVE {
        let known = select(stored, max((material.probe_or_layers *  vec4f(normal, 1.0)).rgb, vec3f()), ILLUMINATION == PROBE);
        light = select(known, known * openness + direct.diffuse, ILLUMINATION == PROBE);
        if ILLUMINATION == BAKED && NORMAL_MAP {
            light = bumped_light(known, direct, around, smooth_normal);
        }
        // A place that gets less light than the open sky gives must mirror less of that sky too.
        openness *= saturate(dot(known, vec3f(1.0)) / max(dot(around, vec3f(1.0)), 1e-6));
    }

    var color: vec3f;
    if PAINT == TEXEL_CHEQUER {
        color = painted.rgb * (0.8 + 0.2 * dot(normal, globals.towards_key_light));
    } else if ILLUMINATION == UNLIT {
        color = select(painted.rgb, to_encoded(painted.rgb), LINEAR);
    } else if LINEAR {
        var radiance = painted.rgb * light;
        if SHINES {
            let shares = mirrored_shares(gloss);
            // This puts back the light that bounces between the bumps of a rough surface.
            let boost = 1.0 + head_on * (1.0 / (shares.x + shares.y) - 1.0);
            let sky = reflection(mirrored, gloss.roughness) * openness * (head_on * shares.x + gloss.grazing * shares.y);
            let let_in = (1.0 - metallic) * (1.0 - material.specular * (0.04 * shares.x + shares.y));
            radiance = radiance * let_in + (sky + direct.specular) * boost;
        }
        color = developed(radiance + emission);
    } else if ILLUMINATION == LIGHTMAP {
        color = painted.rgb * min(light + emission, vec3f(1.0));
    } else {
        // Encoding is close to a power law, so it can be applied to the light alone.
        color = painted.rgb * pow(light, vec3f(1.0 / 2.2)) + emission;
    }
    if ENVIRONMENT_MAP && PAINT == OWN_PAINT {
        let scenery = textureSampleLevel(environment_map, environment_sampler, equirectangular(mirrored), 0.0).rgb;
        color += scenery * (1.0 - painted.a);
    }

    let fog = saturate((length(to_eye) - lights.fog_near) * lights.fog_density);
    return vec4f(mix(saturate(color), lights.fog, select(fog, 0.0, ILLUMINATION == LIGHTMAP)), 1.0) * alpha;
}
