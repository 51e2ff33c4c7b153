//! Seeded commands of every kind, with awkward numbers.

use fastrand::Rng;
use fillrate_stream::*;

pub struct Random(pub Rng);

impl Random {
    fn float(&mut self) -> f32 {
        let special = [0.0, -0.0, 1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, f32::MAX, 1e-45, 7.038531e-26];
        let any = f32::from_bits(self.0.u32(..));
        if self.0.bool() || any.is_nan() { self.pick(special) } else { any }
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.float())
    }

    fn pick<T: Clone, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.usize(..N)].clone()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.0.bool().then(|| make(self))
    }

    fn list<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.0.usize(..4)).map(|_| make(self)).collect()
    }

    fn rect(&mut self) -> Rect {
        Rect::new(self.0.i32(..), self.0.i32(-2..2), self.0.u32(..), self.0.u32(..2))
    }

    fn matrix(&mut self) -> Matrix {
        Matrix(std::array::from_fn(|_| self.floats()))
    }

    fn level(&mut self) -> TextureLevel {
        TextureLevel { texture: TextureId(self.0.u32(..)), face: self.0.u8(..6), level: self.0.u8(..) }
    }

    fn image(&mut self) -> Image {
        Image::from_fn(self.0.u32(..4), self.0.u32(..4), |_, _| {
            [self.0.u8(..), 0, self.0.u8(..), self.pick([0, 9, 255])]
        })
    }

    fn attribute(&mut self) -> Attribute {
        let components = self.0.usize(1..=4);
        let values: Vec<_> = (0..components * self.0.usize(..3)).map(|_| self.float()).collect();
        Attribute::new(components, values).unwrap()
    }

    fn draw(&mut self) -> Draw {
        let vertices = Vertices::default()
            .with_position(self.attribute())
            .with_normal(self.attribute())
            .with_color(self.attribute())
            .with_secondary(self.attribute())
            .with_fog(self.attribute())
            .with_point_size(self.attribute())
            .with_edge_flag(self.attribute())
            .with_weights(self.attribute())
            .with_matrix_indices(self.attribute())
            .with_texcoords(self.list(Self::attribute));
        Draw::default()
            .with_vertices(vertices)
            .with_primitive(self.pick([Primitive::Triangles, Primitive::LineLoop]))
            .with_space(self.pick([Space::Object, Space::Window]))
            .with_indices(self.maybe(|r| r.list(|r| r.0.u32(..)).into()))
    }

    fn stage(&mut self) -> Stage {
        let rules = [Generate::Eye(self.floats()), Generate::Sphere, Generate::Constant(self.float())];
        let coordinates = Coordinates::default()
            .with_generate(std::array::from_fn(|_| self.maybe(|r| r.pick(rules))))
            .with_matrix(self.maybe(Self::matrix));
        let operand = self.pick([Operand::Zero, Operand::InverseAlpha(Input::TextureOf(2))]);
        Stage::default()
            .with_texture(self.maybe(|r| r.level().texture))
            .with_coordinates(coordinates)
            .with_sampler(Sampler::default().with_lod_bias(self.float()).with_mipmap(self.maybe(|_| Filter::Nearest)))
            .with_color(self.pick([Combine::Select(operand), Combine::Sum(operand, Operand::One, operand, operand)]))
            .with_bump(self.maybe(|r| Bump::default().with_luminance(r.maybe(Self::floats))))
    }

    fn light(&mut self) -> Light {
        let spot = self.maybe(|r| Spot::default().with_inner(r.maybe(Self::float)));
        Light::default().with_position(self.floats()).with_range(self.maybe(Self::float)).with_spot(spot)
    }

    fn pixels(&mut self) -> Pixels {
        let data = [
            PixelData::Values { width: self.0.u32(..3), values: self.list(|r| r.0.u32(..)).into() },
            PixelData::Surface { id: SurfaceId(1), rect: self.rect(), maps: self.list(|r| r.list(|r| r.0.u8(..))) },
        ];
        Pixels::default().with_data(self.pick(data)).with_texcoords(self.list(Self::floats))
    }

    /// One command of each kind.
    pub fn frame(&mut self) -> Vec<Command> {
        let surface = SurfaceId(self.0.u32(..3));
        let channels = Channels::from_bits_truncate(self.0.u8(..));
        let material =
            Material::default().with_emission(Reflectance::Fixed(self.floats())).with_diffuse(Reflectance::Primary);
        let sources = [Source::Surface(surface), Source::Texture(self.level()), Source::Image(self.image())];
        let curves = [FogCurve::Linear(self.float(), self.float()), FogCurve::Exp2(self.float())];
        let bias = DepthBias { steps: self.float(), slope: self.pick([0.0, -0.0]) };
        vec![
            Command::Call(self.0.u64(..)),
            Command::Notice(Notice::default().with_message(self.pick(["", "a \"b\" \\ ),\n// é"]).into())),
            Command::Window(Window::default().with_depth(self.maybe(|_| surface))),
            Command::Surface(Surface::default().with_format(SurfaceFormat::Depth16)),
            Command::DeleteSurface(surface),
            Command::Texture(Texture::default().with_image(self.maybe(Self::image))),
            Command::Upload(Upload::default().with_to(self.level()).with_image(self.image())),
            Command::Mipmaps(Mipmaps::default().with_level(self.0.u8(..))),
            Command::DeleteTexture(self.level().texture),
            Command::UploadGeometry(self.0.u64(..)),
            Command::Target(Target::default().with_depth(self.maybe(|_| surface))),
            Command::Viewport(Viewport::default().with_rect(self.maybe(Self::rect)).with_shift(self.float())),
            Command::Scissor(self.maybe(Self::rect)),
            Command::ModelView(self.matrix()),
            Command::Projection(self.matrix()),
            Command::BlendMatrices(self.list(Self::matrix)),
            Command::ClipPlanes(self.list(Self::floats)),
            Command::Normals(self.pick([Normals::Keep, Normals::Rescale])),
            Command::Lighting(self.maybe(|r| Lighting::default().with_lights(r.list(Self::light)).with_viewer(None))),
            Command::Materials(Materials::default().with_back(material)),
            Command::Polygons(
                Polygons::default().with_bias(bias).with_stipple(self.maybe(|r| Box::new([r.0.u32(..); 32]))),
            ),
            Command::Lines(Lines::default().with_stipple(self.maybe(|_| LineStipple { pattern: 5, repeat: 2 }))),
            Command::Points(Points::default().with_attenuation(self.floats())),
            Command::Stages(self.list(Self::stage)),
            Command::AddSecondary(self.0.bool()),
            Command::Fog(self.maybe(|r| Fog::default().with_curve(r.pick(curves)))),
            Command::AlphaTest(self.maybe(|_| AlphaTest::default())),
            Command::Stencil(self.maybe(|r| Stencil::default().with_back(r.maybe(|_| StencilFace::default())))),
            Command::Depth(self.maybe(|r| Depth::default().with_w_range(r.maybe(Self::floats)))),
            Command::Blend(self.maybe(|_| Blend::factors(BlendFactor::One, BlendFactor::Source))),
            Command::Output(Output::default().with_mask(channels).with_logic(self.maybe(|_| LogicOp(6)))),
            Command::Clear(Clear::default().with_color(self.maybe(Self::floats)).with_color_mask(channels)),
            Command::Draw(self.draw()),
            Command::Pixels(self.pixels()),
            Command::Copy(CopyRect::default().with_from(self.pick(sources)).with_to(Destination::Surface(surface))),
            Command::Blit(
                Blit::default()
                    .with_from(Source::Image(Image::from_fn(2, 1, |x, _| [x as u8; 4])))
                    .with_place(self.rect())
                    .with_effects(BlitEffects::default().with_source_key(self.maybe(|_| [1, 2, 3]))),
            ),
            Command::ReadBack(ReadBack::default().with_rect(self.rect())),
            Command::BeginQuery(QueryId(self.0.u32(..))),
            Command::EndQuery(QueryId(self.0.u32(..))),
            Command::TestBox(TestBox::default().with_least(self.floats()).with_most(self.floats())),
            Command::ReadQuery(QueryId(self.0.u32(..))),
            Command::BeginGroup(Group::default().with_inverted(self.0.bool()).with_omitted_triangles(self.0.u64(..))),
            Command::EndGroup,
            Command::Present(Present::default().with_surface(self.maybe(|_| surface))),
        ]
    }
}

pub fn frames(seed: u64, count: usize) -> Vec<Command> {
    let mut random = Random(Rng::with_seed(seed));
    (0..count).flat_map(|_| random.frame()).collect()
}
