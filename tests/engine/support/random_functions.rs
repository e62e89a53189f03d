//! WGSL that is put together at random from all that the language has.

use super::random::Dice;

/// Each line is a type, and then ways to get a value of it. `$F`, `$I`, `$U` and `$B` are vectors of
/// floats, integers and booleans, and the small letters are their scalars. `$M` is a square matrix,
/// `$W` has four columns, `$Q` is a `vec4f`, and `N` is the vectors' size.
const FORMS: &str = "
F: ($F + $F); ($F - $f); ($F * $F); ($f * $F); ($F / $F); ($f / $F); ($F % $F); -($F); ($F * $F + $F)
F: abs($F); min($F, $F); max($F, $F); clamp($F, $F, $F); saturate($F); sign($F); step($F, $F); select($F, $F, $B)
F: floor($F); ceil($F); round($F); trunc($F); fract($F); modf($F).fract; modf($F).whole; frexp($F).fract
F: sqrt($F); inverseSqrt($F); fma($F, $F, $F); mix($F, $F, $F); mix($F, $F, $f); smoothstep($F, $F, $F)
F: normalize($F); reflect($F, $F); refract($F, $F, $f); faceForward($F, $F, $F); radians($F); degrees($F)
F: ($M * $F); ($F * $M); ($W * $Q); $M[$u]; vecNf($I); vecNf($U); vecNf($B); bitcast<vecNf>($U); ldexp($F, $I % 300)
F: sin($F); exp2($F); held.items[$i % 5].vector; TABLE[$u % 3u]
f: cos($f); tan($f); asin($f); acos($f); atan($f); atan2($f, $f); exp($f); log($f); log2($f); pow($f, $f)
f: sinh($f); cosh($f); tanh($f); asinh($f); acosh($f); atanh($f); length($f); distance($f, $f); ($f / 3.0); (7.0 / $f)
f: dot($F, $F); length($F); distance($F, $F); determinant($M); $F[$i]; $Q.w; cross($Q.xyz, $Q.wzx).y; random(p, $u)
f: bump(&count, $f); (huge * huge * $f); clamp($f, huge, tiny); (1e-40 + $f); mix(-3e38, 3e38, $f)
Q: ($F * $W); unpack4x8unorm($u); unpack4x8snorm($u); vec4f(unpack2x16unorm($u), unpack2x16snorm($u))
M: ($M * $M); ($M + $M); ($M - $M); ($M * $f); ($f * $M); transpose($M); ($W * transpose($W))
Q: vec4f(unpack2x16float($u), quantizeToF16($Q.xy)); vec4f(f32(pack2x16float($Q.zw)))
I: ($I + $I); ($I - $i); ($I * $I); ($I / $I); ($I % $I); -($I); abs($I); sign($I); clamp($I, $I, $I); ($I >> $U)
I: vecNi($F); vecNi($U); bitcast<vecNi>($F); frexp($F).exp; firstLeadingBit($I); extractBits($I, $u % 40u, $u % 40u)
U: ($U / $U); ($U % $u); ($U << $U); ($U >> $U); ($U & $U); ($U | $U); ($U ^ ~$U); min($U, $U); vecNu($F); vecNu($B)
U: countOneBits($U); countLeadingZeros($U); countTrailingZeros($U); firstLeadingBit($U); firstTrailingBit($U)
U: reverseBits($U); extractBits($U, $u % 40u, $u % 40u); insertBits($U, $U, $u % 40u, $u % 40u)
i: dot($I, $I); max($i, $i); ($i << $u); dot4I8Packed($u, $u); unpack4xI8($u)[$u % 4u]; ($i / zero)
u: pack4x8unorm($Q); pack4x8snorm($Q); pack2x16unorm($Q.xy); pack2x16snorm($Q.zw); dot4U8Packed($u, $u)
u: pack4xI8(vec4i($Q)); pack4xI8Clamp(vec4i($Q)); pack4xU8(vec4u($Q)); pack4xU8Clamp(unpack4xU8($u) * 2u)
B: ($F < $F); ($F >= $F); ($F == floor($F)); ($I <= $I); ($U > $U); ($I != $I); !($B); ($B & $B); vecN<bool>($F)
b: any($B); all($B); ($b && bump(&count, $f) > 0.0); ($b || $b); ($f > $f); bool($u & 1u)";

const STATEMENTS: [&str; 9] = [
    "F0 = $F; F1[$u] = $f; I0 = $I;",
    "M0[$i] = $F; M1[$u][$i] += $f; M0[$u].y = $f;",
    "held.items[$u % 7u] = Item($F, $u); held.items[$u % 4u].vector[$u] *= $f;",
    "if $b { f0 += $f; } else if $b { u0 ^= $u; } else { return digest; }",
    "switch $u % 5u { case 0u, 3u: { f1 = $f; } default: { i0++; if $b { break; } i0--; } case 1u: { U0 = $U; } }",
    "for (var n = 0u; n < u1 % 4u; n++) { var sum = 1.0; sum += $f; if $b { continue; } f0 = sum; }",
    "loop { count++; if $b { break; } F1 += $F; continuing { i1 += 2; break if count % 4u == 0u; } }",
    "{ let copy = held; held = Held(); F0 = copy.items[$i].vector; var parts = modf($f); parts.whole += 1.0; f1 = parts.whole; }",
    "{ let at = &held.items[$u % 4u]; (*at).bits = $u; while (*at).bits > 1000u { (*at).bits /= 77u; } }",
];

const HEAD: &str = "
struct Item { vector: vecNf, bits: u32 }
struct Held { flag: bool, items: array<Item, 4> }
const TABLE = array(vecNf(1.0), vecNf(-2.5), vecNf(1e-3));
const ODD = array(0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 2.5, 3e38, -1e30, 1e-36, 1e-19, 16777217.0);
var<private> state = 7u;
var<private> digest: u32;
fn next() -> u32 { state = (state ^ (state >> 15u)) * 0x2c1b3c6du + 0x297a2d39u; return state ^ (state >> 13u); }
fn some_u() -> u32 { let n = next(); return select(next() >> (n % 32u), 0x80000000u >> (n % 33u), n % 7u == 0u); }
fn some_f() -> f32 {
    let n = next() % 16u;
    if n == 0u { return bitcast<f32>(next()); }
    if n < 3u { return ODD[next() % 12u]; }
    return f32(bitcast<i32>(next())) * select(1e-9, 1e-7, n < 6u);
}
fn some_F() -> vecNf { var v: vecNf; for (var i = 0; i < N; i++) { v[i] = some_f(); } return v; }
fn some_U() -> vecNu { var v: vecNu; for (var i = 0; i < N; i++) { v[i] = some_u(); } return v; }
fn some_M() -> matNxNf { var m: matNxNf; for (var i = 0; i < N; i++) { m[i] = some_F(); } return m; }
fn bump(counter: ptr<function, u32>, x: f32) -> f32 { *counter += 4u; return x - f32(*counter); }
fn note_u(n: u32) { digest = (digest ^ n ^ (digest >> 17u)) * 0x9e3779b1u; }
fn note_U(v: vecNu) { for (var i = 0; i < N; i++) { note_u(v[i]); } }
fn note_f(x: f32) { note_u(bitcast<u32>(x)); }
fn note_F(v: vecNf) { note_U(bitcast<vecNu>(v)); }
fn note_i(n: i32) { note_u(u32(n)); }
fn note_I(v: vecNi) { note_U(vecNu(v)); }
fn note_b(holds: bool) { note_u(u32(holds)); }
fn note_B(v: vecN<bool>) { note_U(vecNu(v)); }
fn note_Q(v: vec4f) { note_f(v.x); note_f(v.y); note_f(v.z); note_f(v.w); }
fn note_M(m: matNxNf) { for (var i = 0; i < N; i++) { note_F(m[i]); } }
fn initialize(p: Particle) -> Particle {
    var born = p;
    let all = run(p);
    born.position = vec3f(f32(all & 0xffffu), f32(all >> 16u), 0.0);
    return born;
}
fn run(p: Particle) -> u32 {
    state += p.seed;
    let huge = 1e30; let tiny = 1e-30; let zero = vec2i(0).x * i32(p.seed);
    var held: Held; var count = 0u;
    var F0 = some_F(); var F1 = some_F(); var U0 = some_U(); var U1 = some_U();
    var M0 = some_M(); var M1 = transpose(M0); let W0 = mat4xNf(F0, F1, M0[0], M1[1]); let W1 = W0;
    var f0 = M0[1].x; var f1 = M0[0].y; var u0 = U1.y; var u1 = next(); var i0 = i32(U0.x) - 2; var i1 = -i32(U1.y % 9u);
    var I0 = vecNi(U1) - 1; var I1 = -vecNi(U0); let B0 = F0 < F1; let B1 = U0 < U1; let b0 = f0 < f1; let b1 = u0 < u1;
    let Q0 = vec4f(F0.xy, F1.yx); let Q1 = Q0.wzyx * 0.5;
";

/// Every form, with its type.
pub fn forms() -> Vec<(char, &'static str)> {
    let lines = FORMS.lines().filter_map(|line| line.split_once(": "));
    lines
        .flat_map(|(ty, forms)| forms.split("; ").map(move |form| (ty.as_bytes()[0].into(), form)))
        .collect()
}

impl Dice {
    /// An initialiser that puts a hash of all its results in the particle's position. It has these
    /// forms, with random operands, among random statements.
    pub fn function(&mut self, roots: &[(char, &str)]) -> String {
        let (mut code, size) = (HEAD.to_owned(), self.pick(&["2", "3", "4"]));
        for (index, &(ty, form)) in roots.iter().enumerate() {
            code += &format!("    note_{ty}({});\n", self.fill(form, 0.15));
            if index % 3 == 2 {
                let statement = self.pick(&STATEMENTS);
                code += &format!("    {}\n", self.fill(statement, 0.1));
            }
        }
        code += "    note_F(F0); note_F(F1); note_M(M0); note_M(M1); note_f(f0); note_f(f1); note_i(i0 + i1);
            note_u(count + u0 + held.items[u1 % 4u].bits);\n    return digest;\n}\n";
        let sized = ["vecN", "matNxN", "4xN", "< N;"].into_iter();
        sized.fold(code, |code, word| code.replace(word, &word.replace('N', size)))
    }

    /// Each operand is a variable, or by `chance` another form.
    fn fill(&mut self, form: &str, chance: f64) -> String {
        let mut parts = form.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (ty, rest) = (char::from(part.as_bytes()[0]), &part[1..]);
            let options: Vec<_> = forms().into_iter().filter(|form| form.0 == ty).collect();
            if !options.is_empty() && self.chance(chance) {
                let (_, inner) = self.pick(&options);
                text += &format!("({})", self.fill(inner, chance / 2.0));
            } else {
                text += &format!("{ty}{}", self.below(2));
            }
            text += rest;
        }
        text
    }
}
