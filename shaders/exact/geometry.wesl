// Functions of whole vectors and matrices. `dot` and the products of matrices add up from the left.

fn exact_cross(a: vec3f, b: vec3f) -> vec3f {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

fn exact_length(v: vec4f) -> f32 {
    return sqrt(dot(v, v));
}

fn exact_distance(a: vec4f, b: vec4f) -> f32 {
    return length(a - b);
}

fn exact_normalize(v: vec4f) -> vec4f {
    return v * (1.0 / length(v));
}

fn exact_face_forward(normal: vec4f, incident: vec4f, surface: vec4f) -> vec4f {
    return select(-normal, normal, dot(incident, surface) < 0.0);
}

fn exact_reflect(incident: vec4f, normal: vec4f) -> vec4f {
    return incident - normal * (2.0 * dot(normal, incident));
}

fn exact_refract(incident: vec4f, normal: vec4f, ratio: f32) -> vec4f {
    let cosine = dot(normal, incident);
    let squared = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    return (incident * ratio - normal * (ratio * cosine + sqrt(squared))) * f32(squared >= 0.0);
}

// The suffix is the number of columns.
fn exact_determinant_2(m: mat2x2f) -> f32 {
    return m[0].x * m[1].y - m[0].y * m[1].x;
}

fn exact_determinant_3(m: mat3x3f) -> f32 {
    return dot(m[0], cross(m[1], m[2]));
}

fn exact_determinant_4(m: mat4x4f) -> f32 {
    let first = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let second = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    return dot(cross(m[0].xyz, m[1].xyz), second) + dot(cross(m[2].xyz, m[3].xyz), first);
}
