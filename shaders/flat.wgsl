// The display list. Triangles only say which pixels to visit: colour comes from the pixel's own
// position and flat inputs, so cutting a primitive to the damage cannot change how it looks.

struct Vertex {
    @location(0) clip_position: vec2f,
    @location(1) fill: vec4f,
    @location(2) border: vec4f,
    // The centre of a box in pixels, then the direction of its X axis.
    @location(3) pose: vec4f,
    // Half its size, its corner radius and the width of its border.
    @location(4) form: vec4f,
    // Zero for a crisp box, the blur of a shadow, or negative for a gradient from fill to border.
    @location(5) softness: f32,
    // Runs from 0 to 1 across the fringe of a polygon.
    @location(6) fade: f32,
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

struct Plain {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
}

@vertex
fn plain_vertex(@location(0) clip_position: vec2f, @location(1) fill: vec4f) -> Plain {
    return Plain(vec4f(clip_position, 0.0, 1.0), premultiplied(fill));
}

@fragment
fn plain_fragment(@location(0) @interpolate(flat, either) color: vec4f) -> @location(0) vec4f {
    return color;
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) fill: vec4f,
    @location(1) @interpolate(flat, either) border: vec4f,
    @location(2) @interpolate(flat, either) pose: vec4f,
    @location(3) @interpolate(flat, either) form: vec4f,
    @location(4) @interpolate(flat, either) softness: f32,
    @location(5) fade: f32,
}

@vertex
fn shape_vertex(in: Vertex) -> Shape {
    let position = vec4f(in.clip_position, 0.0, 1.0);
    let fill = premultiplied(in.fill);
    return Shape(position, fill, premultiplied(in.border), in.pose, in.form, in.softness, in.fade);
}

@fragment
fn shape_fragment(in: Shape) -> @location(0) vec4f {
    let offset = in.position.xy - in.pose.xy;
    let local = vec2f(dot(offset, in.pose.zw), offset.y * in.pose.z - offset.x * in.pose.w);

    // A rounded box is a smaller square one, grown by the radius.
    let beyond = abs(local) - in.form.xy + in.form.z;
    let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - in.form.z;

    let covered = saturate(0.5 - outside);
    let on_border = covered - saturate(0.5 - outside - in.form.w);
    let crisp = in.border * on_border + in.fill * (covered - in.border.a * on_border);

    let shade = saturate(0.5 - outside / max(2.0 * in.softness, 1.0));
    let shadow = in.fill * (shade * shade * (3.0 - 2.0 * shade));

    let gradient = mix(in.fill, in.border, saturate(0.5 + 0.5 * local.x / in.form.x)) * covered;

    let color = select(select(crisp, shadow, in.softness > 0.0), gradient, in.softness < 0.0);
    return color * saturate(1.0 - in.fade);
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

@fragment
fn image_fragment(in: Shape) -> @location(0) vec4f {
    let offset = in.position.xy - in.pose.xy;
    let covered = saturate(0.5 + in.form.xy - abs(offset));
    let texels_per_pixel = vec2f(textureDimensions(image)) / (2.0 * in.form.xy);
    let level = log2(max(max(texels_per_pixel.x, texels_per_pixel.y), 1.0));
    let uv = 0.5 + 0.5 * offset / in.form.xy;
    return textureSampleLevel(image, image_sampler, uv, level) * (covered.x * covered.y);
}
