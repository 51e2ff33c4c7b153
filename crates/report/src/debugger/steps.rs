//! A frame as it builds up, gathered command by command within a page's size.

use super::sprite::Sprite;
use super::{DrawTexture, state};
use fillrate_gpu::{LastDraw, Pictures};
use fillrate_stream::{Command, Image, State};
use serde::Serialize;
use std::collections::HashMap;
use std::ops::Range;

/// The most that the frame's pictures, and its textures, may take while they are gathered. Beyond it they are halved.
const MAX_PICTURE_BYTES: usize = 6_000_000;
const MAX_TEXTURE_BYTES: usize = 5_000_000;
/// No texture is shown larger than this.
const TEXTURE_SIDE: u32 = 256;
/// The most triangles that are outlined in one draw, and in all.
const MAX_OUTLINES: [usize; 2] = [20_000, 60_000];
/// Their corners are given in these parts of a pixel.
pub(super) const OUTLINE_STEPS: f32 = 4.0;

/// What one command did. It may count as several draws, as the making of mip levels does.
#[derive(Debug, Serialize)]
pub(super) struct Step {
    /// The places of its draws among the frame's.
    #[serde(skip)]
    pub draws: Range<usize>,
    /// An index into the texts.
    command: usize,
    /// The name and the value of each line of its state that is new since the last step that has any, as indices
    /// into the texts. A line without a value has gone.
    state: Option<Vec<(usize, Option<usize>)>>,
    /// For each stage with a texture: the stage, its description among the texts, and its picture among the textures.
    textures: Vec<[usize; 3]>,
    /// How many triangles reach the rasterizer, and the corners of those that are outlined.
    triangles: usize,
    pub outlines: Vec<i32>,
    /// It clears colour, so no earlier frame shows from here on.
    clears: bool,
    /// The size of the target, if that has changed.
    size: Option<[u32; 2]>,
    pub changes: Option<Sprite>,
}

/// Gathers what the frame page shows of each command.
#[derive(Debug, Default, Serialize)]
pub struct FrameSteps {
    /// The target before the first step.
    start: Option<Sprite>,
    size: [u32; 2],
    pub(super) steps: Vec<Step>,
    texts: Vec<String>,
    textures: Vec<Sprite>,
    /// How often the frame's pictures have been halved, and the same for the longest side that a texture may have.
    pub(super) halvings: u32,
    pub(super) texture_halvings: u32,
    #[serde(skip)]
    seen: Seen,
}

/// What later steps are compared with, so that nothing is stored twice.
#[derive(Debug, Default)]
struct Seen {
    target: Option<Pictures>,
    state: Option<State>,
    lines: Vec<(usize, usize)>,
    texts: HashMap<String, usize>,
    /// The latest texels of each texture's description, with their picture.
    textures: HashMap<usize, (Image, usize)>,
    outlines: usize,
    picture_bytes: usize,
}

impl FrameSteps {
    /// Starts with the target as the frame finds it.
    pub fn new(target: Option<Pictures>) -> Self {
        let mut steps = Self::default();
        let (size, start) = steps.look_at(target);
        (steps.size, steps.start) = (size.unwrap_or([1, 1]), start);
        steps
    }

    /// Adds a command that made the draws at these places, with the target as it left it, if it could change that.
    pub fn add(
        &mut self,
        command: &Command,
        draws: Range<usize>,
        draw: Option<(&LastDraw, Vec<DrawTexture>)>,
        target: Option<Pictures>,
    ) {
        let (draw, textures) = draw.unzip();
        let triangles = draw.map(LastDraw::triangles).unwrap_or_default();
        let outlined = &triangles[..triangles.len().min(MAX_OUTLINES[0]).min(MAX_OUTLINES[1] - self.seen.outlines)];
        self.seen.outlines += outlined.len();
        let (size, changes) = self.look_at(target);
        let step = Step {
            draws,
            command: self.text(command.to_string()),
            state: draw.map(|draw| self.state_changes(draw.state())),
            textures: textures.into_iter().flatten().filter_map(|texture| self.texture(texture)).collect(),
            triangles: triangles.len(),
            outlines: outlined
                .as_flattened()
                .as_flattened()
                .iter()
                .map(|at| (at * OUTLINE_STEPS).round() as i32)
                .collect(),
            clears: matches!(command, Command::Clear(clear) if clear.color.is_some()),
            size,
            changes,
        };
        self.steps.push(step);
        while self.seen.picture_bytes > MAX_PICTURE_BYTES && self.halve_pictures() {}
    }

    /// Gives the target's size if that is new, and its pixels that are.
    fn look_at(&mut self, target: Option<Pictures>) -> (Option<[u32; 2]>, Option<Sprite>) {
        let Some(target) = target else { return (None, None) };
        let before = self.seen.target.take().filter(|old| (old.width, old.height) == (target.width, target.height));
        let changes = (0..self.halvings).fold(Sprite::changes(before.as_ref(), &target), |sprite, _| sprite?.halved());
        self.seen.picture_bytes += changes.as_ref().map_or(0, Sprite::bytes);
        let size = before.is_none().then_some([target.width, target.height]);
        self.seen.target = Some(target);
        (size, changes)
    }

    fn text(&mut self, text: String) -> usize {
        *self.seen.texts.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }

    fn state_changes(&mut self, state: &State) -> Vec<(usize, Option<usize>)> {
        if self.seen.state.replace(state.clone()).is_some_and(|last| last == *state) {
            return Vec::new();
        }
        let lines: Vec<_> =
            state::lines(state).into_iter().map(|(name, value)| (self.text(name), self.text(value))).collect();
        let old = std::mem::replace(&mut self.seen.lines, lines.clone());
        let gone =
            old.iter().filter(|(name, _)| lines.iter().all(|(kept, _)| kept != name)).map(|&(name, _)| (name, None));
        lines.iter().filter(|line| !old.contains(line)).map(|&(name, value)| (name, Some(value))).chain(gone).collect()
    }

    fn texture(&mut self, texture: DrawTexture) -> Option<[usize; 3]> {
        let (description, (_, image)) = (self.text(texture.to_string()), texture.images.into_iter().next()?);
        let known =
            self.seen.textures.get(&description).filter(|(texels, _)| *texels == image).map(|&(_, index)| index);
        let picture = known.unwrap_or(self.textures.len());
        if known.is_none() {
            self.textures.push(shrunk(Sprite::of(&image), TEXTURE_SIDE >> self.texture_halvings));
            self.seen.textures.insert(description, (image, picture));
            while self.texture_bytes() > MAX_TEXTURE_BYTES && self.halve_textures() {}
        }
        Some([texture.stage, description, picture])
    }

    pub(super) fn picture_bytes(&self) -> usize {
        self.seen.picture_bytes
    }

    pub(super) fn texture_bytes(&self) -> usize {
        self.textures.iter().map(Sprite::bytes).sum()
    }

    /// Says whether they could be halved once more.
    pub(super) fn halve_pictures(&mut self) -> bool {
        const MAX_HALVINGS: u32 = 6;
        if self.halvings == MAX_HALVINGS {
            return false;
        }
        (self.halvings, self.seen.picture_bytes) = (self.halvings + 1, 0);
        for sprite in self.steps.iter_mut().map(|step| &mut step.changes).chain([&mut self.start]) {
            *sprite = sprite.as_ref().and_then(Sprite::halved);
            self.seen.picture_bytes += sprite.as_ref().map_or(0, Sprite::bytes);
        }
        true
    }

    /// The same for the textures.
    pub(super) fn halve_textures(&mut self) -> bool {
        const LEAST_SIDE: u32 = 8;
        if self.texture_side() == LEAST_SIDE {
            return false;
        }
        self.texture_halvings += 1;
        let side = self.texture_side();
        self.textures = std::mem::take(&mut self.textures).into_iter().map(|sprite| shrunk(sprite, side)).collect();
        true
    }

    pub(super) fn texture_side(&self) -> u32 {
        TEXTURE_SIDE >> self.texture_halvings
    }
}

fn shrunk(mut sprite: Sprite, side: u32) -> Sprite {
    while sprite.width.max(sprite.height) > side
        && let Some(half) = sprite.halved()
    {
        sprite = half;
    }
    sprite
}
