//! What is done to pixels in passing: scale, bias, shift and maps.

use super::unpack::HostPixels;
use crate::gl::prelude::*;
use crate::gl::scalar::to_byte;
use stream::Image;

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glPixelTransfer*", transfer),
    Function::unpacking("glPixelMap*", Dirty::empty(), define_map),
    Function::listed("glPixelZoom", |gl, a| set(&mut gl.cx.transfer.zoom, a.floats(0))),
];

/// A scale and a bias.
type Linear = [f32; 2];
const UNCHANGED: Linear = [1.0, 0.0];

#[derive(Clone)]
pub struct Transfer {
    color: [Linear; 4],
    depth: Linear,
    index_shift: i32,
    index_offset: i32,
    map_color: bool,
    map_stencil: bool,
    pub zoom: [f32; 2],
}

impl Default for Transfer {
    fn default() -> Self {
        let (color, depth, zoom) = ([UNCHANGED; 4], UNCHANGED, [1.0; 2]);
        Self { color, depth, index_shift: 0, index_offset: 0, map_color: false, map_stencil: false, zoom }
    }
}

impl Transfer {
    fn changes_color(&self) -> bool {
        self.color != [UNCHANGED; 4] || self.map_color
    }

    pub fn changes_depth(&self) -> bool {
        self.depth != UNCHANGED
    }

    /// From 0 to `u32::MAX`.
    pub fn depth(&self, depth: f64) -> u32 {
        let [scale, bias] = self.depth.map(f64::from);
        ((depth * scale + bias) * f64::from(u32::MAX) + 0.5) as u32
    }

    fn index(&self, index: u32) -> u32 {
        let bits = self.index_shift.unsigned_abs();
        let shifted = if self.index_shift < 0 { index.unbounded_shr(bits) } else { index.unbounded_shl(bits) };
        shifted.wrapping_add_signed(self.index_offset)
    }
}

/// From `GL_PIXEL_MAP_I_TO_I` on. None is empty.
pub struct Maps([Vec<f32>; 10]);

impl Default for Maps {
    fn default() -> Self {
        Self(std::array::from_fn(|_| vec![0.0]))
    }
}

impl Maps {
    const MOST_ENTRIES: usize = 256;

    fn get(&self, name: u32) -> &[f32] {
        &self.0[(name - GL_PIXEL_MAP_I_TO_I) as usize]
    }

    fn by_index(&self, name: u32, index: u32) -> f32 {
        self.get(name)[index as usize % self.get(name).len()]
    }

    fn by_color(&self, name: u32, value: f32) -> f32 {
        self.get(name)[(value.clamp(0.0, 1.0) * (self.get(name).len() - 1) as f32 + 0.5) as usize]
    }
}

fn transfer(gl: &mut Gl, a: &Args) -> GlResult {
    let (transfer, value) = (&mut gl.cx.transfer, a.f32(1));
    match a.u32(0) {
        GL_MAP_COLOR => transfer.map_color = value != 0.0,
        GL_MAP_STENCIL => transfer.map_stencil = value != 0.0,
        GL_INDEX_SHIFT => transfer.index_shift = a.i32(1),
        GL_INDEX_OFFSET => transfer.index_offset = a.i32(1),
        GL_RED_SCALE => transfer.color[0][0] = value,
        GL_RED_BIAS => transfer.color[0][1] = value,
        GL_DEPTH_SCALE => transfer.depth[0] = value,
        GL_DEPTH_BIAS => transfer.depth[1] = value,
        other => transfer.color[1..].as_flattened_mut()[nth(other, GL_GREEN_SCALE, 6)?] = value,
    }
    Ok(())
}

fn define_map(gl: &mut Gl, a: &Args) -> GlResult {
    let (name, count, scalar) = (a.u32(0), a.count(1)? as usize, a.scalar());
    let map = nth(name, GL_PIXEL_MAP_I_TO_I, 10)?;
    require((1..=Maps::MOST_ENTRIES).contains(&count) && (count.is_power_of_two() || name >= GL_PIXEL_MAP_R_TO_R))?;
    let entry =
        |number| if name >= GL_PIXEL_MAP_I_TO_R { scalar.normalize(number).clamp(0.0, 1.0) } else { number as f32 };
    let entries: Vec<f32> = if a.arg(2).is_list() {
        a.arg(2).numbers().take(count).map(entry).collect()
    } else {
        let numbers = gl.pixel_data(a.arg(2))?.unwrap_or_default().chunks_exact(scalar.bytes());
        numbers.take(count).map(|bytes| entry(scalar.read(bytes))).collect()
    };
    if entries.len() < count { Err(GlError::MissingData) } else { set(&mut gl.cx.pixel_maps.0[map], entries) }
}

impl Context {
    fn transfer_channel(&self, channel: usize, value: f32) -> u8 {
        let [scale, bias] = self.transfer.color[channel];
        let (value, map) = (value * scale + bias, GL_PIXEL_MAP_R_TO_R + channel as u32);
        to_byte(if self.transfer.map_color { self.pixel_maps.by_color(map, value) } else { value })
    }

    /// The image that colours or colour indices become.
    pub fn transfer_colors(&self, pixels: &HostPixels) -> Image {
        let look_up = |index| {
            let index = self.transfer.index(index);
            [0, 1, 2, 3].map(|channel| to_byte(self.pixel_maps.by_index(GL_PIXEL_MAP_I_TO_R + channel, index)))
        };
        let colors = if pixels.layout.is_color_index() {
            pixels.indices().into_iter().map(look_up).collect()
        } else if !self.transfer.changes_color()
            && let Some(colors) = pixels.plain_colors()
        {
            colors
        } else {
            pixels.colors(|color| std::array::from_fn(|channel| self.transfer_channel(channel, color[channel]))).into()
        };
        Image::new(pixels.size.0, pixels.size.1, colors).unwrap_or_default()
    }

    pub fn transfer_stencil(&self, value: u32) -> u8 {
        let value = self.transfer.index(value);
        if self.transfer.map_stencil {
            self.pixel_maps.by_index(GL_PIXEL_MAP_S_TO_S, value) as i64 as u8
        } else {
            value as u8
        }
    }

    /// What each byte of a colour in the window becomes; empty if it stays.
    pub fn color_tables(&self) -> Vec<Vec<u8>> {
        let table =
            |channel| (0..=u8::MAX).map(|byte| self.transfer_channel(channel, f32::from(byte) / 255.0)).collect();
        if self.transfer.changes_color() { (0..4).map(table).collect() } else { Vec::new() }
    }

    /// The same for a stencil value.
    pub fn stencil_tables(&self) -> Vec<Vec<u8>> {
        let table: Vec<u8> = (0..256).map(|value| self.transfer_stencil(value)).collect();
        if table.iter().copied().eq(0..=u8::MAX) { Vec::new() } else { vec![table] }
    }
}
