//! Random streams that reach every state of the pixel pipeline.

use fastrand::Rng;
use fillrate_stream::*;

/// What a stream mostly varies.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    /// Samplers and coordinates.
    Texturing,
    /// The samplers and textures of a game, which are mostly sampled by quads.
    Games,
    /// Combiners, fog, and smooth points and lines.
    Combining,
    /// Blending, logic operations, masks and dither.
    Output,
    /// Texturing, combining and output at once. Like them, it has a small surface.
    Everything,
    /// Depth, stencil and clears, with many draws and a surface of several bands.
    Depth,
}

const COMPARES: [Compare; 8] = {
    use Compare::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};
const FLAT_TEXTURES: u32 = 3;
const CUBE: TextureId = TextureId(FLAT_TEXTURES);

struct Maker {
    rng: Rng,
    focus: Focus,
    size: (u32, u32),
    /// The frame is cleared to zero, and greater depths win.
    reversed: bool,
}

pub fn stream(seed: u64, focus: Focus) -> Vec<Command> {
    let mut rng = Rng::with_seed(seed);
    let largest = if focus == Focus::Depth { 150 } else { 70 };
    let size = (rng.u32(1..largest), rng.u32(1..largest));
    let mut maker = Maker { rng, focus, size, reversed: false };
    let window = Window::default()
        .with_width(size.0)
        .with_height(size.1)
        .with_color_format(maker.pick(&[SurfaceFormat::Rgba8888, SurfaceFormat::Rgb888, SurfaceFormat::Rgb565]))
        .with_depth_format(maker.pick(&[
            SurfaceFormat::Depth24Stencil8,
            SurfaceFormat::Depth24Stencil8,
            SurfaceFormat::Depth16,
        ]));
    let mut stream = Builder::default();
    stream.push(Command::Window(window));
    if maker.varies(Focus::Texturing) || maker.varies(Focus::Combining) {
        maker.textures(&mut stream);
    }
    for _ in 0..3 {
        for step in 0..if focus == Focus::Depth { 25 } else { 6 } {
            if step == 0 || maker.one_in(10) {
                stream.push(Command::Clear(maker.clear(step == 0)));
            }
            stream.set_state(&maker.state());
            let draw = if maker.one_in(12) { Command::Pixels(maker.pixels()) } else { Command::Draw(maker.draw()) };
            stream.push(draw);
        }
        stream.push(Command::Present(Present::default()));
    }
    stream.drain().collect()
}

impl Maker {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    fn varies(&self, focus: Focus) -> bool {
        match self.focus {
            Focus::Everything => true,
            Focus::Games => focus == Focus::Texturing,
            own => own == focus,
        }
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    fn sometimes<T>(&mut self, n: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(n).then(|| make(self))
    }

    fn within(&mut self, reach: f32) -> f32 {
        (self.rng.f32() * 2.0 - 1.0) * reach
    }

    fn color(&mut self) -> Color {
        [(); 4].map(|()| self.rng.f32())
    }

    /// Mostly one of a few, so that depths often tie.
    fn depth(&mut self) -> f32 {
        if self.rng.bool() { self.pick(&[0.0, 0.25, 0.5, 0.501, 0.75, 1.0]) } else { self.rng.f32() }
    }

    fn rect(&mut self) -> Rect {
        let (width, height) = self.size;
        Rect::new(
            self.rng.i32(-8..width as i32 / 2 + 1),
            self.rng.i32(-8..height as i32 / 2 + 1),
            self.rng.u32(..width + 16),
            self.rng.u32(..height + 16),
        )
    }

    fn textures(&mut self, stream: &mut Builder) {
        for id in (0..FLAT_TEXTURES).map(TextureId).chain([CUBE]) {
            let (width, height) = match self.focus {
                _ if id == CUBE => (8, 8),
                Focus::Games => (self.pick(&[16, 64, 128]), self.pick(&[32, 128])),
                _ => (self.pick(&[1, 4, 13, 32, 64]), self.pick(&[2, 7, 16, 64])),
            };
            for face in 0..if id == CUBE { 6 } else { 1 } {
                let image = Image::from_fn(width, height, |_, _| self.rng.u32(..).to_le_bytes());
                stream.push(Command::Texture(Texture::default().with_id(id).with_face(face).with_image(Some(image))));
                stream.push(Command::Mipmaps(Mipmaps::default().with_id(id).with_face(face)));
            }
        }
    }

    fn clear(&mut self, starts_frame: bool) -> Clear {
        let clear = Clear::default()
            .with_color(self.sometimes(2, Self::color))
            .with_stencil(self.sometimes(2, |m| m.rng.u8(..3)));
        if starts_frame && !self.one_in(5) {
            self.reversed = self.one_in(3);
            return clear.with_depth(Some(if self.reversed { 0.0 } else { 1.0 }));
        }
        let usual = if self.reversed { 0.0 } else { 1.0 };
        clear
            .with_depth(self.sometimes(2, |maker| if maker.rng.bool() { usual } else { maker.depth() }))
            .with_rect(self.sometimes(2, Self::rect))
            .with_color_mask(self.sometimes(3, Self::channels).unwrap_or(Channels::all()))
            .with_stencil_mask(self.pick(&[0xff, 0xff, 0x01]))
    }

    fn channels(&mut self) -> Channels {
        Channels::from_bits_truncate(self.rng.u8(..))
    }

    fn state(&mut self) -> State {
        let colorful = self.focus != Focus::Depth;
        let mut state = State::default();
        let usual =
            if self.reversed { [Compare::Greater, Compare::GreaterEqual] } else { [Compare::Less, Compare::LessEqual] };
        let compare = if self.one_in(4) { self.pick(&COMPARES) } else { self.pick(&usual) };
        let depth = Depth::default()
            .with_compare(compare)
            .with_write(!self.one_in(4))
            .with_w_range(self.one_in(8).then_some([0.2, 4.0]));
        state.depth = (!self.one_in(if colorful { 2 } else { 12 })).then_some(depth);
        state.stencil =
            self.sometimes(4, |m| Stencil::default().with_front(m.stencil()).with_back(m.sometimes(2, Self::stencil)));
        state.alpha_test =
            self.sometimes(5, |m| AlphaTest::default().with_compare(m.pick(&COMPARES)).with_reference(m.rng.u8(..)));
        state.scissor = self.sometimes(5, Self::rect);
        state.viewport.clip_depth = !self.one_in(6);
        state.viewport.depth = self.pick(&[[0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [0.9, 0.3]]);
        state.polygons.bias =
            self.sometimes(5, |m| DepthBias { steps: m.within(3.0), slope: m.within(2.0) }).unwrap_or_default();
        state.polygons.stipple = self.sometimes(12, |m| Box::new([(); 32].map(|()| m.rng.u32(..))));
        if self.varies(Focus::Texturing) || self.varies(Focus::Combining) {
            state.stages = (0..self.rng.usize(..4)).map(|_| self.stage()).collect();
        }
        if self.varies(Focus::Combining) {
            state.add_secondary = self.one_in(4);
            state.fog = self.sometimes(3, Self::fog);
            (state.lines.smooth, state.lines.width) = (self.one_in(4), self.rng.f32() * 6.0);
            (state.points.smooth, state.points.size) = (self.one_in(4), self.rng.f32() * 12.0);
        }
        if self.varies(Focus::Output) {
            state.blend = self.sometimes(2, |m| {
                Blend::default().with_color(m.blend()).with_alpha(m.sometimes(2, Self::blend)).with_constant(m.color())
            });
            state.output.mask = self.sometimes(6, Self::channels).unwrap_or(Channels::all());
            state.output.logic = self.sometimes(10, |m| LogicOp(m.rng.u8(..16)));
        }
        state.output.dither = !self.one_in(3);
        state
    }

    fn stencil(&mut self) -> StencilFace {
        use StencilOp::*;
        let [fail, depth_fail, pass] = [(); 3].map(|()| {
            if self.rng.bool() {
                Keep
            } else {
                self.pick(&[Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap])
            }
        });
        StencilFace::default()
            .with_compare(if self.one_in(3) { Compare::Always } else { self.pick(&COMPARES) })
            .with_reference(self.pick(&[0, 1, 2, 255]))
            .with_read_mask(self.pick(&[0xff, 0x01]))
            .with_write_mask(self.pick(&[0xff, 0xff, 0x3c, 0]))
            .with_fail(fail)
            .with_depth_fail(depth_fail)
            .with_pass(pass)
    }

    fn sampler(&mut self) -> Sampler {
        use Wrap::*;
        let filters = [Filter::Nearest, Filter::Linear, Filter::Linear];
        Sampler::default()
            .with_magnify(self.pick(&filters))
            .with_minify(self.pick(&filters))
            .with_mipmap(self.pick(&[None, Some(Filter::Nearest), Some(Filter::Linear)]))
            .with_anisotropy(self.pick(&[1, 1, 1, 2, 16]))
            .with_wrap([(); 2].map(|()| {
                self.pick(&[Repeat, Repeat, Mirror, Edge, Border, Clamp, MirrorEdge, MirrorBorder, MirrorClamp])
            }))
            .with_border(self.color())
            .with_levels(self.pick(&[[0, 15], [0, 15], [1, 2]]))
            .with_lod_bias(self.within(1.5))
            .with_lod_range(self.pick(&[[-1000.0, 1000.0], [-1000.0, 1000.0], [0.3, 1.6]]))
    }

    fn stage(&mut self) -> Stage {
        let sampler = match self.focus {
            Focus::Texturing | Focus::Everything => self.sampler(),
            Focus::Games => {
                let wrap = self.pick(&[Wrap::Repeat, Wrap::Repeat, Wrap::Edge, Wrap::Clamp]);
                self.sampler().with_anisotropy(1).with_wrap([wrap; 2])
            }
            _ => Sampler::default(),
        };
        let texture = TextureId(self.rng.u32(..=FLAT_TEXTURES));
        let mut stage = Stage::default()
            .with_texture((!self.one_in(8)).then_some(texture))
            .with_cube(texture == CUBE)
            .with_sampler(sampler);
        (stage.coordinates.set, stage.coordinates.projective) =
            (self.rng.u8(..2), self.rng.bool() && self.focus != Focus::Games);
        stage.bump = self.sometimes(10, |m| {
            Bump::default()
                .with_matrix([(); 2].map(|()| [m.within(0.3), m.within(0.3)]))
                .with_luminance(m.rng.bool().then_some([0.8, 0.1]))
        });
        if self.varies(Focus::Combining) && !self.one_in(3) {
            (stage.color, stage.constant) = (self.combine(), self.color());
            stage.alpha = if self.one_in(3) { stage.color } else { self.combine() };
            (stage.scale, stage.to_temporary) = ([(); 2].map(|()| self.pick(&[1, 1, 1, 2, 4])), self.one_in(5));
        }
        stage
    }

    fn combine(&mut self) -> Combine {
        use {Combine::*, Input::*, Operand::*};
        let [a, b, c, d] = [(); 4].map(|()| {
            let input = self.pick(&[
                Texture,
                Texture,
                TextureOf(1),
                Previous,
                Previous,
                Primary,
                Secondary,
                Constant,
                Temporary,
            ]);
            self.pick(&[
                Zero,
                One,
                Color(input),
                Color(input),
                Color(input),
                Alpha(input),
                InverseColor(input),
                InverseAlpha(input),
            ])
        });
        let four = [Sum(a, b, c, d), SignedSum(a, b, c, d), Difference(a, b, c, d)];
        self.pick(&[Select(a), Multiply(a, b), Add(a, b), Interpolate(a, b, c), Dot3(a, b), four[0], four[1], four[2]])
    }

    fn fog(&mut self) -> Fog {
        use FogSource::*;
        Fog::default()
            .with_color(self.color())
            .with_curve(self.pick(&[FogCurve::Linear(0.1, 2.0), FogCurve::Exp(0.7), FogCurve::Exp2(1.3)]))
            .with_source(self.pick(&[EyeZ, Range, Coordinate, Depth, W, Factor]))
            .with_per_vertex(self.one_in(4))
    }

    fn blend(&mut self) -> BlendFormula {
        use {BlendFactor::*, BlendOp::*};
        let factors = [
            [Zero, One, SourceAlphaSaturate],
            [Source, Destination, Constant],
            [InverseSource, InverseDestination, InverseConstant],
            [SourceAlpha, DestinationAlpha, ConstantAlpha],
            [InverseSourceAlpha, InverseDestinationAlpha, InverseConstantAlpha],
        ];
        let [from, onto] = [(); 2].map(|()| self.pick(factors.as_flattened()));
        BlendFormula(from, onto, self.pick(&[Add, Add, Add, Subtract, ReverseSubtract, Min, Max]))
    }

    fn draw(&mut self) -> Draw {
        let (count, reach) = (3 * self.rng.usize(1..4), self.pick(&[0.2, 1.0, 1.5, 4.0, 4.0, 900.0]));
        let (flat, perspective, squeeze) =
            (self.sometimes(2, Self::depth), self.rng.bool(), self.pick(&[0.3, 1.5, 20.0]));
        let position = (0..count).map(|_| {
            let (z, w) = (
                flat.unwrap_or_else(|| self.within(0.6) + 0.5),
                if perspective { self.within(2.0) + 1.9 } else { 1.0 },
            );
            [self.within(reach) * w, self.within(reach) * w, z * w, w]
        });
        let vertices = Vertices::default()
            .with_position(position.collect())
            .with_color((0..self.pick(&[1, count])).map(|_| self.color()).collect())
            .with_secondary((0..count).map(|_| self.color()).collect())
            .with_fog((0..count).map(|_| [self.rng.f32()]).collect())
            .with_texcoords(vec![
                (0..count).map(|_| [self.within(squeeze), self.within(squeeze)]).collect(),
                (0..count)
                    .map(|_| [self.within(squeeze), self.within(squeeze), self.within(squeeze), self.rng.f32() + 0.2])
                    .collect(),
            ]);
        let primitive = self.sometimes(6, |maker| maker.pick(&[Primitive::Points, Primitive::LineStrip]));
        Draw::default().with_primitive(primitive.unwrap_or(Primitive::Triangles)).with_vertices(vertices)
    }

    fn pixels(&mut self) -> Pixels {
        let (width, corner) = (self.rng.u32(1..12), self.rect());
        let values =
            (0..width * self.rng.u32(1..12)).map(|_| if self.one_in(4) { 0 } else { self.rng.u32(..) }).collect();
        Pixels::default()
            .with_kind(self.pick(&[PixelKind::Color, PixelKind::Bitmap, PixelKind::Depth, PixelKind::Stencil]))
            .with_data(PixelData::Values { width, values })
            .with_position([corner.x as f32, corner.y as f32, self.depth()])
            .with_zoom([self.pick(&[1.0, 3.5]), self.pick(&[1.0, -1.0, 4.0])])
            .with_color(self.color())
    }
}
