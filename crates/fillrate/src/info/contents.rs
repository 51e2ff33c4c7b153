//! Counts what a stream holds, and which features its draws use.

use crate::rating::triangles;
use fillrate_report::units;
use fillrate_stream::{
    Combine, Command, Draw, Fill, Filter, Primitive, Space, Stage, State, Surface, TextureFormat, Window,
};

/// A feature, and whether a draw uses it.
type Feature = (&'static str, fn(&State, &Draw) -> bool);

const FEATURES: [Feature; 24] = [
    ("pre-transformed vertices", |_, draw| draw.space == Space::Window),
    ("lighting", |state, draw| state.lighting.is_some() && draw.space == Space::Object),
    ("vertex blending", |_, draw| !draw.vertices.weights.is_empty()),
    ("clip planes", |state, _| !state.clip_planes.is_empty()),
    ("points", |_, draw| draw.primitive == Primitive::Points),
    ("lines", |_, draw| matches!(draw.primitive, Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop)),
    ("wireframe", |state, _| [state.polygons.front, state.polygons.back].contains(&Fill::Lines)),
    ("textures", |state, _| textured(state).next().is_some()),
    ("multitexture", |state, _| textured(state).nth(1).is_some()),
    ("mipmaps", |state, _| textured(state).any(|stage| stage.sampler.mipmap.is_some())),
    ("trilinear filtering", |state, _| textured(state).any(|stage| stage.sampler.mipmap == Some(Filter::Linear))),
    ("anisotropic filtering", |state, _| textured(state).any(|stage| stage.sampler.anisotropy > 1)),
    ("cube maps", |state, _| textured(state).any(|stage| stage.cube)),
    ("generated coordinates", |state, _| textured(state).any(|stage| stage.coordinates.generate != [None; 4])),
    ("bump mapping", |state, _| {
        state.stages.iter().any(|stage| stage.bump.is_some() || matches!(stage.color, Combine::Dot3(..)))
    }),
    ("fog", |state, _| state.fog.is_some()),
    ("alpha test", |state, _| state.alpha_test.is_some()),
    ("colour keys", |state, _| textured(state).any(|stage| stage.sampler.color_key.is_some())),
    ("stencil", |state, _| state.stencil.is_some()),
    ("depth test", |state, _| state.depth.is_some()),
    ("W-buffering", |state, _| state.depth.is_some_and(|depth| depth.w_range.is_some())),
    ("depth bias", |state, _| state.polygons.bias != Default::default()),
    ("blending", |state, _| state.blend.is_some()),
    ("logic operations", |state, _| state.output.logic.is_some()),
];

fn textured(state: &State) -> impl Iterator<Item = &Stage> {
    state.stages.iter().filter(|stage| stage.texture.is_some())
}

#[derive(Default)]
pub(super) struct Contents {
    state: State,
    /// The latest window.
    window: Option<Window>,
    /// The latest depth surface that was made by itself, as DirectDraw's are.
    depth: Option<Surface>,
    draws: u64,
    triangles: u64,
    draws_with: [u64; FEATURES.len()],
    textures: u64,
    largest_texture: (u32, u32),
    formats: Vec<TextureFormat>,
    off_screen_surfaces: u64,
    pixel_rectangles: u64,
    copies: u64,
    read_backs: u64,
}

impl Contents {
    pub fn add(&mut self, command: &Command) {
        match command {
            Command::Window(window) => self.window = Some(window.clone()),
            Command::Surface(surface) if surface.format.is_depth() => self.depth = Some(surface.clone()),
            Command::Texture(texture) => {
                self.textures += u64::from(texture.level == 0 && texture.face == 0);
                let area = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
                if area(texture.dimensions()) > area(self.largest_texture) {
                    self.largest_texture = texture.dimensions();
                }
                if !self.formats.contains(&texture.format) {
                    self.formats.push(texture.format);
                }
            }
            Command::Draw(draw) => {
                self.draws += 1;
                self.triangles += triangles(draw);
                for (count, (_, uses)) in self.draws_with.iter_mut().zip(FEATURES) {
                    *count += u64::from(uses(&self.state, draw));
                }
            }
            Command::Surface(_) => self.off_screen_surfaces += 1,
            Command::Pixels(_) => self.pixel_rectangles += 1,
            Command::Copy(_) | Command::Blit(_) => self.copies += 1,
            Command::ReadBack(_) => self.read_backs += 1,
            other => _ = self.state.apply(other),
        }
    }

    fn describe(&self, window: &Window) -> String {
        let attached = self.depth.as_ref().filter(|depth| (depth.width, depth.height) == (window.width, window.height));
        let depth = window.depth.map(|_| window.depth_format).or(attached.map(|depth| depth.format));
        let depth = depth.map_or("no depth".to_owned(), |format| format!("{format:?}"));
        format!("{}x{}, {:?}, {depth}", window.width, window.height, window.color_format)
    }

    /// What was found in a log of so many frames: a label and a text for each fact.
    pub fn facts(&self, frames: u64) -> Vec<(&'static str, String)> {
        let a_frame = |total: u64, noun| units::count((total + frames / 2) / frames.max(1), noun);
        let (width, height) = self.largest_texture;
        let formats: Vec<_> = self.formats.iter().map(|format| format!("{format:?}")).collect();
        let textures = format!("{}, up to {width}x{height}, as {}", self.textures, formats.join(", "));
        let features = FEATURES.iter().zip(self.draws_with).filter(|&(_, draws)| draws > 0);
        let features = features.map(|((name, _), draws)| format!("{name} ({}%)", (100 * draws).div_ceil(self.draws)));
        let others = [
            (self.off_screen_surfaces, "off-screen surface"),
            (self.pixel_rectangles, "pixel rectangle"),
            (self.copies, "copied rectangle"),
            (self.read_backs, "read-back"),
        ];
        let others = others.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| units::count(count, noun));
        let facts = [
            ("Window", self.window.as_ref().map(|window| self.describe(window)).unwrap_or_default()),
            ("Mean frame", format!("{}, {}", a_frame(self.draws, "draw"), a_frame(self.triangles, "triangle"))),
            ("Textures", if self.formats.is_empty() { String::new() } else { textures }),
            ("Draws use", features.collect::<Vec<_>>().join(", ")),
            ("Also", others.collect::<Vec<_>>().join(", ")),
        ];
        facts.into_iter().filter(|(_, fact)| !fact.is_empty()).collect()
    }
}
