//! Perspective-correct interpolation.
//!
//! Measured from one vertex, a value is `base + dx X + dy Y`, where `X` and `Y` are the pixel's offsets from that vertex
//! times its w. All values share `X` and `Y`, so each costs two multiplications a pixel and next to no setup.

use crate::lanes::{pack, to_byte};
use crate::wave::{BLOCKS, PerBlock, PerStrip, StripSet, Strips};
use fearless_simd::{f32x16, prelude::*, u32x16};
use fillrate_block::LanePlaces;
use fillrate_stream::limits::MAX_STAGES;
use fillrate_transform::{Layout, SUBPIXELS, Vec4};

/// How the four values of a slot vary over a triangle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gradient {
    pub base: Vec4,
    pub dx: Vec4,
    pub dy: Vec4,
}

impl Gradient {
    /// One component, less its base.
    #[inline(always)]
    pub fn change<S: Simd>(&self, component: usize, at: &Position<S>) -> f32x16<S> {
        at.x * self.dx[component] + at.y * self.dy[component]
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, component: usize, at: &Position<S>) -> f32x16<S> {
        self.change(component, at) + self.base[component]
    }

    #[inline(always)]
    pub fn color<S: Simd>(&self, at: &Position<S>) -> u32x16<S> {
        let rgb = to_byte(self.value(0, at)) | (to_byte(self.value(1, at)) << 8) | (to_byte(self.value(2, at)) << 16);
        rgb | (to_byte(self.value(3, at)) << 24)
    }

    /// The colour, if it is the same all over.
    #[inline(always)]
    fn constant_color(&self) -> Option<u32> {
        let varies = (0..4).fold(false, |varies, i| varies | (self.dx[i] != 0.0) | (self.dy[i] != 0.0));
        (!varies).then(|| pack(self.base))
    }
}

/// The pixels of a strip, as gradients take them.
#[derive(Clone, Copy)]
pub(crate) struct Position<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub w: f32x16<S>,
}

impl<S: Simd> Position<S> {
    /// A value for memory that is not yet in use.
    #[inline(always)]
    pub fn nowhere(simd: S) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self { x: zero, y: zero, w: zero }
    }
}

/// Where each lane of a strip takes its values, across and down, in pixels from the centre of the first pixel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShadingPlaces([[f32; 16]; 2]);

impl ShadingPlaces {
    #[inline(always)]
    pub fn new(places: &LanePlaces) -> Self {
        Self(places.0.map(|lanes| lanes.map(|eighths| eighths as f32 / 8.0)))
    }
}

/// What all of a triangle's gradients share.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Perspective {
    /// The vertices, the one that values are measured from first.
    order: [usize; 3],
    /// From that vertex to the centre of pixel (0, 0).
    pub origin: [f32; 2],
    /// The reciprocal of w at that vertex, and its change per pixel across and down.
    pub rhw: [f32; 3],
    /// For the other two vertices: the change of their weight per pixel, times their reciprocal of w.
    weights: [[f32; 2]; 2],
}

impl Perspective {
    #[inline(always)]
    pub fn new(slots: &[Vec4], vertices: [u32; 3]) -> Self {
        let [i, j, k] = [vertices[0] as usize, vertices[1] as usize, vertices[2] as usize];
        let rhw = |vertex: usize| slots[vertex + Layout::POSITION][3];
        // From the farthest vertex, the reciprocal of w only grows, and so loses no digits where it is small.
        let order = if rhw(j) < rhw(i) { [j, k, i] } else { [i, j, k] };
        let order = if rhw(k) < rhw(order[0]) { [k, i, j] } else { order };
        let [a, b, c] = corners(slots, order, Layout::POSITION);
        let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
        let area = f64::from(bx) * f64::from(cy) - f64::from(cx) * f64::from(by);
        let per_pixel = SUBPIXELS as f32 / area as f32;
        let (of_b, of_c) = ([cy * per_pixel, -cx * per_pixel], [-by * per_pixel, bx * per_pixel]);
        let slope = |axis: usize| (b[3] - a[3]) * of_b[axis] + (c[3] - a[3]) * of_c[axis];
        Self {
            order,
            origin: [0, 1].map(|axis| 0.5 - a[axis] / SUBPIXELS as f32),
            rhw: [a[3], slope(0), slope(1)],
            weights: [of_b.map(|weight| weight * b[3]), of_c.map(|weight| weight * c[3])],
        }
    }

    #[inline(always)]
    pub fn gradient(&self, slots: &[Vec4], slot: usize) -> Gradient {
        let [a, b, c] = corners(slots, self.order, slot);
        let [of_b, of_c] = self.weights;
        let slope = |axis: usize| std::array::from_fn(|i| (b[i] - a[i]) * of_b[axis] + (c[i] - a[i]) * of_c[axis]);
        Gradient { base: a, dx: slope(0), dy: slope(1) }
    }

    /// One strip of the block whose first pixel is given.
    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, places: &ShadingPlaces, [x, y]: [f32; 2], row: usize) -> Position<S> {
        let [across, down] = [f32x16::load_array_ref(simd, &places.0[0]), f32x16::load_array_ref(simd, &places.0[1])];
        self.at(across + x, down + (y + (2 * row) as f32))
    }

    /// Some places, in pixels from the centre of pixel (0, 0).
    #[inline(always)]
    pub fn at<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Position<S> {
        let (simd, x, y) = (x.simd, x + self.origin[0], y + self.origin[1]);
        let w = f32x16::splat(simd, 1.0) / (x * self.rhw[1] + y * self.rhw[2] + self.rhw[0]);
        Position { x: x * w, y: y * w, w }
    }
}

#[inline(always)]
fn corners(slots: &[Vec4], [a, b, c]: [usize; 3], slot: usize) -> [Vec4; 3] {
    [slots[a + slot], slots[b + slot], slots[c + slot]]
}

/// The slots that a vertex can have: position, two colours, the stages and coverage.
const MAX_SLOTS: usize = MAX_STAGES + 4;

#[derive(Clone, Copy, Debug, Default)]
struct Setup {
    perspective: Perspective,
    constant_primary: Option<u32>,
    gradients: [Gradient; MAX_SLOTS],
}

/// The gradients of the triangles in a wave.
#[derive(Debug, Default)]
pub(crate) struct Interpolators {
    pub places: ShadingPlaces,
    /// A ring: a wave has no more triangles than blocks.
    triangles: PerBlock<Setup>,
    latest: usize,
    /// Each block's triangle, and its first pixel.
    blocks: PerBlock<(usize, [f32; 2])>,
}

impl Interpolators {
    /// Starts on another triangle.
    #[inline(always)]
    pub fn set_up(&mut self, layout: &Layout, slots: &[Vec4], vertices: [u32; 3]) {
        self.latest = (self.latest + 1) % BLOCKS;
        let (setup, perspective) = (&mut self.triangles[self.latest], Perspective::new(slots, vertices));
        for slot in Layout::PRIMARY..layout.slots.min(MAX_SLOTS) {
            setup.gradients[slot] = perspective.gradient(slots, slot);
        }
        (setup.perspective, setup.constant_primary) = (perspective, setup.gradients[Layout::PRIMARY].constant_color());
    }

    /// Gives a place in the wave to a block of the latest triangle.
    #[inline(always)]
    pub fn place(&mut self, block: usize, [x, y]: [u32; 2]) {
        self.blocks[block] = (self.latest, [x as f32, y as f32]);
    }

    #[inline(always)]
    fn triangle(&self, block: usize) -> &Setup {
        &self.triangles[self.blocks[block % BLOCKS].0 % BLOCKS]
    }

    /// The perspective of a block's triangle, and the block's first pixel.
    #[inline(always)]
    pub fn over(&self, block: usize) -> (&Perspective, [f32; 2]) {
        (&self.triangle(block).perspective, self.blocks[block % BLOCKS].1)
    }

    #[inline(always)]
    pub fn gradient(&self, block: usize, slot: usize) -> &Gradient {
        &self.triangle(block).gradients[slot]
    }

    /// The primary colour, if it is the same all over a block's triangle.
    #[inline(always)]
    pub fn constant_primary(&self, block: usize) -> Option<u32> {
        self.triangle(block).constant_primary
    }
}

/// The positions of those strips of a wave that have needed them. Textures and colours share each one's division.
pub(crate) struct Positions<S: Simd> {
    found: StripSet,
    strips: PerStrip<Position<S>>,
}

impl<S: Simd> Positions<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { found: StripSet::default(), strips: PerStrip::splat(Position::nowhere(simd)) }
    }

    /// Starts on another wave.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.found = StripSet::default();
    }

    /// Gives all positions, of which those of these strips are now known.
    #[inline(always)]
    pub fn find(&mut self, simd: S, from: &Interpolators, strips: &Strips) -> &PerStrip<Position<S>> {
        for strip in strips.new_to(&mut self.found) {
            let (perspective, corner) = from.over(strip.block());
            self.strips[strip] = perspective.strip(simd, &from.places, corner, strip.row());
        }
        &self.strips
    }
}
