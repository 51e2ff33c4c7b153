//! Generated commands with absurd numbers and missing resources. None may panic, hang or upset the totals.

use fastrand::Rng;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Error, Gpu, Options};
use fillrate_stream::*;

struct Hostile(Rng);

impl Hostile {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.0.usize(..all.len())]
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.0.bool().then(|| make(self))
    }

    fn several<T, C: FromIterator<T>>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.0.usize(..=most)).map(|_| make(self)).collect()
    }

    fn float(&mut self) -> f32 {
        match self.0.u32(..10) {
            0 => self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40, -0.0, 1e9, -3e4]),
            1 | 2 => self.pick(&[0.0, 1.0, -1.0, 0.5, 30.0]),
            _ => self.0.f32() * 3.0 - 1.0,
        }
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.float())
    }

    fn offset(&mut self) -> i32 {
        if self.0.u32(..8) == 0 { self.pick(&[i32::MIN, i32::MAX, -70_000, 4096]) } else { self.0.i32(-9..40) }
    }

    fn size(&mut self) -> u32 {
        if self.0.u32(..12) == 0 { self.pick(&[0, 4097, 1 << 31, u32::MAX]) } else { self.0.u32(1..70) }
    }

    fn byte(&mut self) -> u8 {
        self.pick(&[0, 0, 0, 0, 1, 1, 2, 5, 15, 16, 255])
    }

    fn rect(&mut self) -> Rect {
        Rect::new(self.offset(), self.offset(), self.size(), self.size())
    }

    fn matrix(&mut self) -> Matrix {
        let mut matrix = Matrix::IDENTITY;
        matrix.0[self.0.usize(..4)] = self.floats();
        matrix
    }

    fn surface(&mut self) -> SurfaceId {
        SurfaceId(self.pick(&[0, 0, 0, 1, 1, 2, 3, u32::MAX]))
    }

    fn format(&mut self) -> SurfaceFormat {
        use SurfaceFormat::*;
        self.pick(&[Rgba8888, Rgb888, Rgb565, Depth16, Depth24Stencil8])
    }

    fn texture(&mut self) -> TextureId {
        TextureId(self.pick(&[0, 0, 0, 1, u32::MAX]))
    }

    fn level(&mut self) -> TextureLevel {
        TextureLevel { texture: self.texture(), face: self.byte(), level: self.byte() }
    }

    fn image(&mut self) -> Image {
        Image::from_fn(self.pick(&[0, 1, 2, 5, 8, 16, 80]), self.pick(&[0, 1, 3, 8, 16]), |x, y| {
            [x as u8, y as u8, 9, 200]
        })
    }

    fn compare(&mut self) -> Compare {
        self.pick(&[Compare::Less, Compare::Equal, Compare::GreaterEqual, Compare::Always])
    }

    fn attribute(&mut self, count: usize) -> Attribute {
        let (components, count) = (self.0.usize(1..=4), self.pick(&[0, 0, 1, count, count, count]));
        Attribute::new(components, (0..components * count).map(|_| self.float()).collect::<Vec<_>>()).unwrap()
    }

    fn draw(&mut self) -> Draw {
        use Primitive::*;
        let (count, mut v) = (self.0.usize(..9), Vertices::default());
        for attribute in [&mut v.normal, &mut v.color, &mut v.secondary, &mut v.fog, &mut v.point_size, &mut v.weights]
        {
            *attribute = self.attribute(count);
        }
        (v.matrix_indices, v.edge_flag) = (self.attribute(count), self.attribute(count));
        v.texcoords = self.several(2, |hostile| hostile.attribute(count));
        let extra = usize::from(self.0.u32(..20) == 0);
        v.position = if self.0.bool() {
            (0..count + extra).map(|_| self.floats::<3>()).collect()
        } else {
            self.attribute(count)
        };
        let index =
            |hostile: &mut Self| if hostile.0.u32(..40) == 0 { u32::MAX } else { hostile.0.u32(..count.max(1) as u32) };
        Draw::default()
            .with_primitive(self.pick(&[
                Points,
                Lines,
                LineLoop,
                Triangles,
                Triangles,
                TriangleStrip,
                Quads,
                QuadStrip,
                Polygon,
            ]))
            .with_space(self.pick(&[Space::Object, Space::Object, Space::Window]))
            .with_vertices(v)
            .with_indices(self.maybe(|hostile| hostile.several(9, index)))
            .with_resident(self.0.bool())
    }

    fn stage(&mut self) -> Stage {
        let mut stage = Stage::default().with_texture(Some(self.texture())).with_cube(self.0.u32(..6) == 0);
        let (sampler, coordinates) = (&mut stage.sampler, &mut stage.coordinates);
        (sampler.mipmap, sampler.minify) =
            (self.maybe(|_| Filter::Linear), self.pick(&[Filter::Nearest, Filter::Linear]));
        (sampler.anisotropy, sampler.levels) = (self.byte(), [self.byte(), self.byte()]);
        (sampler.lod_bias, sampler.lod_range, sampler.border) = (self.float(), self.floats(), self.floats());
        sampler.wrap =
            [(); 2].map(|()| self.pick(&[Wrap::Repeat, Wrap::Mirror, Wrap::Edge, Wrap::Border, Wrap::MirrorClamp]));
        let rules = [Generate::Sphere, Generate::Reflection, Generate::Eye(self.floats())];
        coordinates.generate[self.0.usize(..4)] = self.maybe(|hostile| hostile.pick(&rules));
        (coordinates.set, coordinates.matrix) = (self.byte(), self.maybe(Self::matrix));
        (coordinates.cylindrical, coordinates.sprite) = ([self.0.bool(), false], self.0.bool());
        stage.color = Combine::Dot3(Operand::Color(Input::TextureOf(self.byte())), Operand::Alpha(Input::Secondary));
        stage.bump =
            self.maybe(|h| Bump::default().with_matrix([h.floats(), h.floats()]).with_luminance(h.maybe(Self::floats)));
        stage.with_scale([self.byte(), self.byte()])
    }

    fn light(&mut self) -> Light {
        let spot = self.maybe(|h| {
            Spot::default().with_direction(h.floats()).with_exponent(h.float()).with_inner(h.maybe(Self::float))
        });
        Light::default()
            .with_position(self.floats())
            .with_specular(self.floats())
            .with_attenuation(self.floats())
            .with_spot(spot)
    }

    fn pixels(&mut self) -> Pixels {
        let data = match self.0.bool() {
            true => PixelData::Values { width: self.size(), values: self.several(200, |hostile| hostile.0.u32(..)) },
            false => PixelData::Surface {
                id: self.surface(),
                rect: self.rect(),
                maps: self.several(4, |h| h.several(9, Self::byte)),
            },
        };
        Pixels::default()
            .with_kind(self.pick(&[PixelKind::Color, PixelKind::Bitmap, PixelKind::Depth, PixelKind::Stencil]))
            .with_data(data)
            .with_position(self.floats())
            .with_zoom(self.floats())
    }

    fn copy(&mut self) -> CopyRect {
        let from = match self.0.u32(..3) {
            0 => Source::Surface(self.surface()),
            1 => Source::Texture(self.level()),
            _ => Source::Image(self.image()),
        };
        let to = if self.0.bool() { Destination::Surface(self.surface()) } else { Destination::Texture(self.level()) };
        let copy = CopyRect::default().with_from(from).with_rect(self.rect()).with_to(to).with_flip(self.0.bool());
        copy.with_x(self.offset()).with_y(self.offset())
    }

    fn blit(&mut self) -> Blit {
        let effects = BlitEffects::default()
            .with_mirror([self.0.bool(), self.0.bool()])
            .with_filter(if self.0.bool() { Filter::Linear } else { Filter::Nearest })
            .with_source_key(self.0.bool().then_some([0; 3]))
            .with_destination_key(self.0.bool().then_some([0; 3]))
            .with_tolerance(self.0.bool().then_some(9));
        let CopyRect { from, rect, to, .. } = self.copy();
        Blit::default().with_from(from).with_rect(rect).with_to(to).with_place(self.rect()).with_effects(effects)
    }

    fn resource(&mut self) -> Command {
        use TextureFormat::*;
        match self.0.u32(..16) {
            0 => {
                let window =
                    Window::default().with_width(self.size()).with_height(self.size()).with_color(self.surface());
                Command::Window(
                    window
                        .with_depth(self.maybe(Self::surface))
                        .with_color_format(self.format())
                        .with_depth_format(self.format()),
                )
            }
            1 | 2 => Command::Surface(
                Surface::default()
                    .with_id(self.surface())
                    .with_width(self.size())
                    .with_height(self.size())
                    .with_format(self.format()),
            ),
            3 => Command::DeleteSurface(self.surface()),
            4 => Command::DeleteTexture(self.texture()),
            5 | 6 => Command::Mipmaps(
                Mipmaps::default().with_id(self.texture()).with_face(self.byte()).with_level(self.byte()),
            ),
            7 | 8 => Command::Upload(
                Upload::default()
                    .with_to(self.level())
                    .with_x(self.offset())
                    .with_y(self.offset())
                    .with_image(self.image()),
            ),
            9 => Command::UploadGeometry(self.pick(&[0, 77, 1 << 20, u64::MAX])),
            _ => {
                let texture = Texture::default().with_id(self.texture()).with_face(self.byte()).with_level(self.byte());
                let texture = texture.with_format(self.pick(&[Rgba, Rgb565, Alpha, Palette, Dxt1, Dxt5]));
                Command::Texture(texture.with_image(self.maybe(Self::image)).with_size((self.size(), self.size())))
            }
        }
    }

    fn state(&mut self) -> Command {
        match self.0.u32(..17) {
            0 => Command::Target(Target::default().with_color(self.surface()).with_depth(self.maybe(Self::surface))),
            1 => {
                let viewport = Viewport::default().with_rect(self.maybe(Self::rect)).with_depth(self.floats());
                Command::Viewport(viewport.with_shift(self.float()).with_clip_depth(self.0.bool()))
            }
            2 => Command::Scissor(self.maybe(Self::rect)),
            3 => Command::ModelView(self.matrix()),
            4 => Command::Projection(self.matrix()),
            5 => Command::BlendMatrices(self.several(2, Self::matrix)),
            6 => Command::ClipPlanes(self.several(9, Self::floats)),
            7 => Command::Lighting(
                self.maybe(|h| Lighting::default().with_lights(h.several(2, Self::light)).with_two_sided(h.0.bool())),
            ),
            8 => {
                let [front, back] =
                    [(); 2].map(|()| self.pick(&[Fill::Solid, Fill::Lines, Fill::Points, Fill::Culled]));
                let polygons = Polygons::default()
                    .with_front(front)
                    .with_back(back)
                    .with_shading(self.pick(&[Shading::Smooth, Shading::FlatLast]));
                Command::Polygons(polygons.with_bias(DepthBias { steps: self.float(), slope: self.float() }))
            }
            9 => {
                let stipple = self.maybe(|h| LineStipple { pattern: h.0.u16(..), repeat: h.byte().into() });
                Command::Lines(
                    Lines::default().with_width(self.float()).with_smooth(self.0.bool()).with_stipple(stipple),
                )
            }
            10 => {
                let points = Points::default()
                    .with_size(self.float())
                    .with_attenuation(self.floats())
                    .with_size_range(self.floats());
                Command::Points(points.with_smooth(self.0.bool()).with_sprite(self.0.bool()))
            }
            11 => Command::Fog(self.maybe(|h| {
                let curves = [FogCurve::Linear(h.float(), h.float()), FogCurve::Exp2(h.float())];
                Fog::default().with_curve(h.pick(&curves)).with_source(h.pick(&[
                    FogSource::EyeZ,
                    FogSource::Depth,
                    FogSource::W,
                ]))
            })),
            12 => Command::Depth(
                self.maybe(|h| Depth::default().with_compare(h.compare()).with_w_range(h.maybe(Self::floats))),
            ),
            13 => Command::Stencil(self.maybe(|h| {
                Stencil::default()
                    .with_front(StencilFace::default().with_compare(h.compare()).with_pass(StencilOp::Invert))
            })),
            14 => Command::AlphaTest(self.maybe(|_| AlphaTest::default())),
            _ => {
                let most = self.pick(&[1, 2, 9]);
                Command::Stages(self.several(most, Self::stage))
            }
        }
    }

    fn command(&mut self) -> Command {
        match self.0.u32(..24) {
            0..4 => self.resource(),
            4..11 => self.state(),
            11 => {
                let clear = Clear::default().with_color(self.maybe(Self::floats)).with_depth(self.maybe(Self::float));
                Command::Clear(
                    clear
                        .with_stencil(self.maybe(Self::byte))
                        .with_stencil_mask(self.byte())
                        .with_rect(self.maybe(Self::rect)),
                )
            }
            12 => Command::Pixels(self.pixels()),
            13 => Command::Copy(self.copy()),
            14 => Command::Blit(self.blit()),
            15 => Command::ReadBack(ReadBack::default().with_from(self.surface()).with_rect(self.rect())),
            16 => Command::Present(Present::default().with_surface(self.maybe(Self::surface))),
            _ => Command::Draw(self.draw()),
        }
    }
}

#[test]
fn hostile_streams_are_drawn_or_refused() {
    let cases = std::env::var("FILLRATE_FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let specs = [
        "tnt,texture.max_size=16",
        "radeon-ddr,hyperz.hier_z.levels=3,hyperz.hier_z.bound=Block",
        "reference,early_z=true",
    ];
    let chips = specs.map(|spec| Chip::load(spec).unwrap());
    let (mut written, mut refused) = (0, 0);
    for seed in 0..cases {
        let mut hostile = Hostile(Rng::with_seed(seed));
        let mut options = Options::default();
        (options.threads, options.per_draw, options.heat_maps, options.memory_limit) =
            (1, true, hostile.0.bool(), 1 << 20);
        options.size = hostile.maybe(|hostile| (hostile.0.u32(..90), hostile.0.u32(..90)));
        options.color_bits = hostile.maybe(|_| ColorBits::Sixteen);
        options.probe = hostile.maybe(|hostile| (hostile.0.u32(..40), hostile.0.u32(..40)));
        let mut gpu = Gpu::new(&chips[seed as usize % chips.len()], &options).unwrap();
        gpu.submit(&Command::Window(Window::default().with_width(37).with_height(70))).unwrap();
        gpu.submit(&Command::Texture(Texture::default().with_size((32, 8)))).unwrap();
        for step in 0..=60 {
            let command = if step < 60 { hostile.command() } else { Command::Present(Present::default()) };
            match gpu.submit(&command) {
                Ok(Some(frame)) => {
                    let cycles: u64 = frame.costs[0].draws.iter().map(|draw| draw.stats.cycles).sum();
                    assert!(cycles == frame.stats().cycles && frame.stats().seconds.is_finite(), "seed {seed}");
                    assert!(gpu.pictures().is_none_or(|pictures| (pictures.width, pictures.height) == frame.size));
                    written += frame.stats().fragments.written;
                }
                Ok(None) => {}
                Err(Error::Limit(_)) => refused += 1,
                Err(other) => panic!("seed {seed}: {other}"),
            }
        }
    }
    assert!(written > cases && refused > 0, "{written} fragments were written and {refused} commands refused");
}
