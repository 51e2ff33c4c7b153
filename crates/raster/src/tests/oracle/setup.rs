//! The oracle's triangle setup.
//!
//! To agree with the kernel in every bit, it must round where the kernel rounds. The test below holds the arithmetic that
//! both have chosen to the textbook's barycentric formulas.

use fillrate_stream::DepthBias;
use fillrate_transform::Vec4;
use std::array::from_fn;

/// A place in 256ths of a pixel.
pub type Point = [i64; 2];

/// How one value varies over a triangle: its value at the base vertex, and its change for each pixel across and down.
pub type Slope = [f32; 3];

/// Twice the area of a triangle, positive if it runs clockwise.
fn cross(a: Point, b: Point, c: Point) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// A depth from 0 to 1 in steps of a buffer.
pub fn steps(depth: f32, max: u32) -> u32 {
    (f64::from(depth.clamp(0.0, 1.0)) * f64::from(max)).round() as u32
}

pub struct Setup {
    corners: [Point; 3],
    /// The farthest vertex, in pixels, which values are measured from.
    base: [f32; 2],
    /// The reciprocal of w.
    pub rhw: Slope,
    /// The four values of each slot. Their changes are still to be multiplied by w.
    pub slots: Vec<[Slope; 4]>,
}

impl Setup {
    /// Each vertex is given as its slots, with the position first.
    pub fn new(vertices: [&[Vec4]; 3]) -> Self {
        let corners = vertices.map(|slots| [slots[0][0] as i64, slots[0][1] as i64]);
        let farthest = (0..3).min_by(|&i, &j| vertices[i][0][3].total_cmp(&vertices[j][0][3])).unwrap();
        let [a, b, c] = from_fn(|n| vertices[(farthest + n) % 3]);
        let per_pixel = 256.0 / cross(corners[0], corners[1], corners[2]) as f32;
        let side = |to: &[Vec4], axis: usize| to[0][axis] - a[0][axis];
        // How the weights of b and of c change, across and down.
        let weights =
            [[side(c, 1), -side(b, 1)], [-side(c, 0), side(b, 0)]].map(|pair| pair.map(|side| side * per_pixel));
        let slope = |slot: usize, n: usize, [rhw_b, rhw_c]: [f32; 2]| {
            let (to_b, to_c) = (b[slot][n] - a[slot][n], c[slot][n] - a[slot][n]);
            let [across, down] = weights.map(|[of_b, of_c]| to_b * (of_b * rhw_b) + to_c * (of_c * rhw_c));
            [a[slot][n], across, down]
        };
        Self {
            corners,
            base: [a[0][0] / 256.0, a[0][1] / 256.0],
            rhw: slope(0, 3, [1.0; 2]),
            slots: (0..a.len()).map(|slot| from_fn(|n| slope(slot, n, [b[0][3], c[0][3]]))).collect(),
        }
    }

    /// Whether a place is inside, or on a top or a left edge.
    pub fn covers(&self, place: Point) -> bool {
        (0..3).all(|edge| {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            let (is_top, is_left) = (from[1] == to[1] && to[0] > from[0], to[1] < from[1]);
            cross(from, to, place) + i64::from(is_top || is_left) > 0
        })
    }

    /// At a place: its offsets from the base vertex times w, and w.
    pub fn perspective(&self, place: Point) -> ([f32; 2], f32) {
        let [x, y] = from_fn(|axis| (place[axis] - 128) as f32 / 256.0 + (0.5 - self.base[axis]));
        let w = 1.0 / (x * self.rhw[1] + y * self.rhw[2] + self.rhw[0]);
        ([x * w, y * w], w)
    }

    /// The plane of these depths at the corners, in a buffer that holds up to `max` and may store what is within `limits`.
    pub fn depth(&self, depths: [f32; 3], bias: DepthBias, max: u32, limits: [u32; 2]) -> DepthPlane {
        let depths = depths.map(|depth| f64::from(depth.clamp(-64.0, 64.0)) * f64::from(max));
        let [a, b, c] = self.corners;
        let rise = |corner: usize, over: i64| (depths[corner] - depths[0]) * over as f64;
        let slopes = [rise(1, c[1] - a[1]) - rise(2, b[1] - a[1]), rise(2, b[0] - a[0]) - rise(1, c[0] - a[0])]
            .map(|rise| rise * (1.0 / cross(a, b, c) as f64));
        let steepest = 256.0 * slopes[0].abs().max(slopes[1].abs());
        let offset = (f64::from(bias.steps) + f64::from(bias.slope) * steepest).clamp(-1e8, 1e8) + 0.5;
        let stored = depths.map(|depth| ((depth + offset) as u32).clamp(limits[0], limits[1]));
        let fixed = |value: f64| (value * f64::from(1 << DepthPlane::FRACTION_BITS)) as i128;
        DepthPlane {
            corner: a,
            at_corner: fixed(depths[0] + offset),
            slopes: slopes.map(fixed),
            range: [stored.into_iter().min().unwrap(), stored.into_iter().max().unwrap()],
        }
    }
}

/// Depth over a triangle, in arithmetic that is too wide to wrap.
pub struct DepthPlane {
    corner: Point,
    at_corner: i128,
    slopes: [i128; 2],
    /// The least and the greatest depth of the vertices.
    pub range: [u32; 2],
}

impl DepthPlane {
    const FRACTION_BITS: u32 = 24;

    pub fn at(&self, place: Point) -> u32 {
        let change: i128 = (0..2).map(|axis| self.slopes[axis] * i128::from(place[axis] - self.corner[axis])).sum();
        ((self.at_corner + change) >> Self::FRACTION_BITS).clamp(self.range[0].into(), self.range[1].into()) as u32
    }
}

#[test]
fn values_and_depths_are_those_of_barycentric_interpolation() {
    const MAX: u32 = 0xff_ffff;
    let (mut rng, mut checked) = (fastrand::Rng::with_seed(1), 0);
    while checked < 2000 {
        let corners: [Point; 3] = from_fn(|_| from_fn(|_| rng.i64(0..50_000)));
        let vertices = corners.map(|[x, y]| [[x as f32, y as f32, rng.f32(), rng.f32() + 0.1], [rng.f32(); 4]]);
        let (area, place) = (cross(corners[0], corners[1], corners[2]), from_fn(|_| rng.i64(0..50_000)));
        let weights: [f64; 3] =
            from_fn(|n| cross(corners[(n + 1) % 3], corners[(n + 2) % 3], place) as f64 / area as f64);
        if area < 100_000_000 || weights.contains(&0.0) {
            continue;
        }
        let setup = Setup::new(from_fn(|n| &vertices[n][..]));
        assert_eq!(setup.covers(place), weights.iter().all(|&weight| weight > 0.0));
        if setup.covers(place) {
            let mix =
                |value: fn(&[Vec4; 2]) -> f32| (0..3).map(|n| weights[n] * f64::from(value(&vertices[n]))).sum::<f64>();
            let (([x, y], w), [base, across, down]) = (setup.perspective(place), setup.slots[1][0]);
            let (rhw, value) = (mix(|v| v[0][3]), f64::from(base + x * across + y * down));
            assert!((f64::from(w) * rhw - 1.0).abs() < 1e-4 && (value - mix(|v| v[1][0] * v[0][3]) / rhw).abs() < 1e-4);
            let depth = setup.depth(vertices.map(|v| v[0][2]), DepthBias::default(), MAX, [0, MAX]).at(place);
            assert!((f64::from(depth) - mix(|v| v[0][2]) * f64::from(MAX)).abs() < 0.51);
            checked += 1;
        }
    }
}
