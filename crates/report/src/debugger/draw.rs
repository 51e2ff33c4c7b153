//! One draw: its cost, state, textures and vertices, and the buffers around it.

use super::vertices::VertexList;
use super::{Subject, limit, state, wireframe};
use crate::picture::{Picture, View, encode_png};
use crate::table::Table;
use crate::units;
use fillrate_gpu::{Counter, DrawCost, DrawKind, Gpu, LastDraw, Pictures, Stats, Warning};
use fillrate_stream::{Command, Image, InFull, Primitive, State, TextureFormat, TextureLevel};
use image::ExtendedColorType;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// The text lists this many vertices and indices. JSON has them all.
const LISTED_VERTICES: usize = 24;

/// The texture of one of a draw's stages.
#[derive(Clone, Debug, Serialize)]
pub struct DrawTexture {
    pub(super) stage: usize,
    id: u32,
    format: TextureFormat,
    width: u32,
    height: u32,
    /// The first and the last mip level in use.
    levels: [u8; 2],
    cube: bool,
    #[serde(skip)]
    pub(super) images: Vec<(TextureLevel, Image)>,
}

impl DrawTexture {
    /// The textures of a draw that has just been submitted, each with at most so many of its levels and faces.
    pub fn all_of(draw: &LastDraw, gpu: &Gpu, images: usize) -> Vec<Self> {
        let texture = |(stage, id, names): (usize, fillrate_stream::TextureId, Vec<TextureLevel>)| {
            let stored = names.iter().take(images).map(|&name| Some((name, gpu.texture(name)?)));
            let stored: Vec<_> = stored.collect::<Option<_>>()?;
            let ((first, (format, largest)), last) = (stored.first()?, names.last()?);
            Some(Self {
                stage,
                id: id.0,
                format: *format,
                width: largest.width(),
                height: largest.height(),
                levels: [first.level, last.level],
                cube: last.face > 0,
                images: stored.into_iter().map(|(name, (_, image))| (name, image)).collect(),
            })
        };
        draw.textures().filter_map(texture).collect()
    }
}

impl fmt::Display for DrawTexture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, format, width, height, levels: [first, last], .. } = self;
        write!(f, "{} {id}, {width}x{height} {format:?}, ", if self.cube { "cube texture" } else { "texture" })?;
        if first == last { write!(f, "level {first}") } else { write!(f, "levels {first} to {last}") }
    }
}

/// All that is known of one draw, clear, upload, copy or present.
#[derive(Debug, Serialize)]
pub struct DrawInspection {
    #[serde(flatten)]
    subject: Subject,
    draw: usize,
    kind: DrawKind,
    call: Option<u64>,
    /// Its command on one line.
    command: String,
    counters: Stats,
    #[serde(skip)]
    limit: &'static str,
    #[serde(skip)]
    frame_seconds: f64,
    state: Option<InFull<State>>,
    textures: Vec<DrawTexture>,
    primitive: Option<Primitive>,
    indices: Option<Arc<[u32]>>,
    vertices: VertexList,
    /// What is left after culling and clipping.
    #[serde(skip)]
    triangles: Vec<[[f32; 2]; 3]>,
    /// The target before and after.
    #[serde(skip)]
    buffers: [Option<Pictures>; 2],
}

impl DrawInspection {
    /// A command with its cost, in a frame that cost `frame`, and the target before and after it.
    pub fn new(
        subject: Subject,
        command: &Command,
        cost: &DrawCost,
        frame: &Stats,
        buffers: [Option<Pictures>; 2],
    ) -> Self {
        Self {
            subject,
            draw: cost.index,
            kind: cost.kind,
            call: cost.call,
            command: command.to_string(),
            counters: cost.stats,
            limit: limit(cost),
            frame_seconds: frame.seconds,
            state: None,
            textures: Vec::new(),
            primitive: None,
            indices: None,
            vertices: VertexList::default(),
            triangles: Vec::new(),
            buffers,
        }
    }

    /// Adds what only a command that goes down the pipeline has.
    #[must_use]
    pub fn with_draw(mut self, draw: &LastDraw, textures: Vec<DrawTexture>) -> Self {
        (self.state, self.textures, self.triangles) = (Some(InFull(draw.state().clone())), textures, draw.triangles());
        if let Some(primitives) = draw.primitives() {
            (self.primitive, self.indices) = (Some(primitives.primitive), primitives.indices.clone());
            self.vertices = VertexList { before: primitives.vertices.clone(), after: draw.vertices() };
        }
        self
    }

    /// The warnings of the run up to this frame.
    pub fn warnings(&self) -> &[Warning] {
        &self.subject.warnings
    }

    /// Names and contents of PNG files: the buffers before and after, the wireframe, and each level of each texture.
    pub fn pictures(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        let mut add = |name: String, png| files.push((format!("draw-{:04}-{name}.png", self.draw), png));
        for (moment, buffers) in ["before", "after"].into_iter().zip(&self.buffers) {
            for view in [View::Color, View::Depth, View::Stencil] {
                let picture = buffers.as_ref().and_then(|buffers| view.draw(buffers, None));
                picture.into_iter().for_each(|picture| add(format!("{}-{moment}", view.name()), picture.png()));
            }
        }
        if let (Some(_), [_, Some(after)]) = (&self.state, &self.buffers) {
            add("wireframe".to_owned(), wireframe::over(Picture::color(after), &self.triangles).png());
        }
        for texture in &self.textures {
            for (TextureLevel { face, level, .. }, image) in &texture.images {
                let face = if texture.cube { format!("-face{face}") } else { String::new() };
                let png =
                    encode_png(image.pixels().as_flattened(), image.width(), image.height(), ExtendedColorType::Rgba8);
                add(format!("texture-stage{}{face}-level{level}", texture.stage), png);
            }
        }
        files
    }

    fn write_vertices(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.vertices.after.len();
        let [before, after] = self.vertices.tables(LISTED_VERTICES);
        write!(f, "\nVertices before transform\n{before}\nVertices after transform and lighting\n{after}")?;
        if count > LISTED_VERTICES {
            writeln!(f, "These are the first {LISTED_VERTICES} of {count}; --json has them all.")?;
        }
        if let Some(indices) = &self.indices {
            let listed: Vec<_> = indices.iter().take(LISTED_VERTICES).map(u32::to_string).collect();
            writeln!(f, "Indices: {}{}", listed.join(" "), if indices.len() > listed.len() { " …" } else { "" })?;
        }
        Ok(())
    }
}

impl fmt::Display for DrawInspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, call) = (self.counters.seconds, self.call.map(|call| format!(" (call {call})")));
        let (time, share) = (units::milliseconds(seconds), units::share(seconds, self.frame_seconds));
        let limit = if self.counters.cycles > 0 { format!(", limited by {}", self.limit) } else { String::new() };
        let name = format_args!("Draw {}{}", self.draw, call.as_deref().unwrap_or_default());
        self.subject.heading(f, name, format_args!("{time}, {share} of the frame{limit}"))?;
        self.subject.write_time_note(f)?;
        writeln!(f, "{}", self.command)?;

        let mut counters = Table::words().with_figures_in([1]);
        for counter in
            Counter::all().iter().filter(|counter| counter.value(&self.counters) >= 1.0 && counter.path != "seconds")
        {
            let value = counter.value(&self.counters);
            counters.row([counter.path, &units::grouped(value), units::unit_after(value, counter.unit)]);
        }
        write!(f, "\nCounters that are not zero\n{counters}")?;

        let Some(InFull(state)) = &self.state else { return Ok(()) };
        let mut table = Table::words().wrapped();
        state::lines(state).into_iter().for_each(|(name, value)| _ = table.row([name, value]));
        write!(f, "\nState, as the chip carries it out\n{table}")?;
        if !self.textures.is_empty() {
            writeln!(f, "\nTextures")?;
            self.textures.iter().try_for_each(|texture| writeln!(f, "Stage {}: {texture}", texture.stage))?;
        }
        if !self.vertices.after.is_empty() {
            self.write_vertices(f)?;
        }
        writeln!(f, "\nAfter culling and clipping: {}.", units::count(self.triangles.len() as u64, "triangle"))
    }
}
