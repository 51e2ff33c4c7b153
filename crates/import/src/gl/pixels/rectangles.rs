//! Drawing, copying and reading rectangles of pixels.

use super::unpack::{HostPixels, Layout};
use crate::apitrace::Value;
use crate::gl::prelude::*;
use crate::gl::window::drawables::Surfaces;
use crate::gl::window::flip;
use fillrate_stream::limits::MAX_SIDE;
use stream::{Channels, Compare, CopyRect, Destination, PixelData, PixelKind, Pixels, ReadBack, Rect};
use stream::{Source, State, Surface, SurfaceId, TextureLevel};

pub const FUNCTIONS: &[Function] = &[
    Function::unpacking("glBitmap", Dirty::empty(), bitmap),
    Function::unpacking("glDrawPixels", Dirty::empty(), draw),
    Function::listed("glCopyPixels", copy),
    Function::direct("glReadPixels", read),
];

/// A surface that lives for one call. Those of windows are numbered from zero.
const SCRATCH: SurfaceId = SurfaceId(1 << 16);

impl Gl {
    /// Gets ready to draw at the raster position: `None` if nothing would show.
    fn at_raster_position(&mut self, (width, height): (u32, u32)) -> GlResult<Option<Pixels>> {
        if width == 0 || height == 0 || !self.cx.raster.valid || !self.prepare()? {
            return Ok(None);
        }
        let (raster, units) = (self.cx.raster, self.inputs.units.clone());
        let ([x, y, z], [zoom_x, zoom_y]) = (raster.window, self.cx.transfer.zoom);
        let texcoord = |unit: usize| {
            let ([s, t, r, q], scale) = (raster.texcoords[unit], self.coordinate_scale(unit));
            [s * scale[0], t * scale[1], r, q]
        };
        let texcoords = units.into_iter().map(texcoord).collect();
        let pixels = Pixels::default().with_color(raster.color).with_fog(raster.fog).with_texcoords(texcoords);
        // As in Mesa, an image starts at the nearest corner of a pixel.
        let [x, y] = [x, y].map(libm::roundf);
        Ok(Some(pixels.with_position([x, self.window_size().1 as f32 - y, z]).with_zoom([zoom_x, -zoom_y])))
    }

    fn host_pixels<'a>(&'a self, pointer: Value<'a>, layout: Layout, size: (u32, u32)) -> GlResult<HostPixels<'a>> {
        if u64::from(size.0) * u64::from(size.1) > u64::from(MAX_SIDE).pow(2) {
            return Err(Feature::LargeImages.into());
        }
        HostPixels::new(self.pixel_data(pointer)?.ok_or(GlError::Rejected)?, layout, size, &self.cx.unpack)
    }

    /// Writes depth values with every test off, and leaves colour alone.
    fn write_depth(&mut self, pixels: Pixels) -> GlResult {
        let mut state = State::default();
        (state.target, state.scissor) = (self.sink.state().target.clone(), self.sink.state().scissor);
        state.depth = Some(self.cx.depth.test.with_compare(Compare::Always));
        state.output.mask = Channels::empty();
        self.sink.set_state(&state);
        self.sink.push(Command::Pixels(pixels.with_texcoords(Vec::new())));
        set(&mut self.dirty, Dirty::all())
    }

    /// Copies from the read buffer. `from` counts from its lower left, and its lowest row goes to the row of `corner`.
    pub(in crate::gl) fn copy_to_texture(&mut self, from: Rect, to: TextureLevel, corner: (i32, i32)) -> GlResult {
        let source = self.read_source()?;
        let (mut surface, mut rect) = (source.color, flip(from, source.size.1));
        let maps = self.cx.color_tables();
        let mapped = !maps.is_empty();
        // The copy command cannot apply pixel transfer, so the pixels are first drawn through it into a scratch surface.
        if mapped {
            let mut state = State::default();
            state.target = stream::Target::default().with_color(SCRATCH).with_depth(None);
            self.sink.push(Command::Surface(
                Surface::default().with_id(SCRATCH).with_width(rect.width).with_height(rect.height),
            ));
            self.sink.set_state(&state);
            self.sink.push(Command::Pixels(Pixels::default().with_data(PixelData::Surface {
                id: surface,
                rect,
                maps,
            })));
            (surface, rect) = (SCRATCH, Rect::sized(rect.width, rect.height));
        }
        let copy = CopyRect::default().with_from(Source::Surface(surface)).with_rect(rect).with_flip(true);
        self.sink.push(Command::Copy(copy.with_to(Destination::Texture(to)).with_x(corner.0).with_y(corner.1)));
        if mapped {
            self.dirty = Dirty::all();
            self.update_target()?;
            self.sink.push(Command::DeleteSurface(SCRATCH));
        }
        Ok(())
    }
}

/// The surface that holds pixels of this format. It is an error to name a buffer that the drawable lacks.
fn holding(surfaces: &Surfaces, format: u32) -> GlResult<SurfaceId> {
    let (depth, stencil) = (surfaces.visual.depth_bits > 0, surfaces.visual.has_stencil);
    let present = match format {
        GL_DEPTH | GL_DEPTH_COMPONENT => depth,
        GL_STENCIL | GL_STENCIL_INDEX => stencil,
        GL_DEPTH_STENCIL => depth && stencil,
        _ => return Ok(surfaces.color),
    };
    surfaces.depth.filter(|_| present).ok_or(GlError::Rejected)
}

fn values(pixels: Pixels, kind: PixelKind, width: u32, values: impl IntoIterator<Item = u32>) -> Pixels {
    pixels.with_kind(kind).with_data(PixelData::Values { width, values: values.into_iter().collect() })
}

fn bitmap(gl: &mut Gl, a: &Args) -> GlResult {
    /// A position that was meant to be whole may have been rounded to just below.
    const TOLERANCE: f32 = 1e-4;
    let (size, [origin_x, origin_y, step_x, step_y]) = ((a.count(0)?, a.count(1)?), a.floats(2));
    let [x, y, z] = gl.cx.raster.window;
    gl.cx.raster.window = [x + step_x, y + step_y, z];
    let Some(pixels) = gl.at_raster_position(size)? else { return Ok(()) };
    let [left, bottom] = [x - origin_x, y - origin_y].map(|corner| libm::floorf(corner + TOLERANCE));
    let pixels = pixels.with_position([left, gl.window_size().1 as f32 - bottom, z]).with_zoom([1.0, -1.0]);
    let bits = gl.host_pixels(a.arg(6), Layout::BITMAP, size)?.indices();
    gl.render(Command::Pixels(values(pixels, PixelKind::Bitmap, size.0, bits)))
}

fn draw(gl: &mut Gl, a: &Args) -> GlResult {
    let (size, layout) = ((a.count(0)?, a.count(1)?), Layout::of(a.u32(2), a.u32(3))?);
    let Some(pixels) = gl.at_raster_position(size)? else { return Ok(()) };
    holding(&gl.surfaces(gl.cx.identity.draws_to)?, layout.format)?;
    let (host, cx) = (gl.host_pixels(a.arg(4), layout, size)?, &gl.cx);
    let depth = || values(pixels.clone(), PixelKind::Depth, size.0, host.depths(|depth| cx.transfer.depth(depth)));
    let stencil = |mask: u32| {
        let indices = host.indices().into_iter().map(|index| cx.transfer_stencil(index & mask).into());
        values(pixels.clone(), PixelKind::Stencil, size.0, indices)
    };
    let (pixels, packed_depth) = match layout.format {
        GL_DEPTH_COMPONENT => (depth(), None),
        GL_STENCIL_INDEX => (stencil(u32::MAX), None),
        GL_DEPTH_STENCIL => (stencil(0xff), Some(depth())),
        _ => {
            let image = cx.transfer_colors(&host);
            (
                values(pixels, PixelKind::Color, size.0, image.pixels().iter().map(|rgba| u32::from_le_bytes(*rgba))),
                None,
            )
        }
    };
    gl.render(Command::Pixels(pixels))?;
    packed_depth.map_or(Ok(()), |depth| gl.write_depth(depth))
}

fn copy(gl: &mut Gl, a: &Args) -> GlResult {
    let (asked, what) = (a.rect(0)?, one_of(a.u32(4), &[GL_COLOR, GL_DEPTH, GL_STENCIL, GL_DEPTH_STENCIL])?);
    let source = gl.read_source()?;
    let id = holding(&source, what)?;
    let from = asked.intersection(Rect::sized(source.size.0, source.size.1));
    let Some(pixels) = gl.at_raster_position((from.width, from.height))? else { return Ok(()) };
    if what != GL_COLOR && what != GL_STENCIL && gl.cx.transfer.changes_depth() {
        Feature::ScaledDepthCopy.report(a.name, &mut gl.sink);
    }
    // A surface is read from its top row, which lands at the far end of the rectangle.
    let ([x, y, z], [zoom_x, zoom_y]) = (pixels.position, pixels.zoom);
    let (across, up) = (from.x.abs_diff(asked.x) as f32, from.bottom().abs_diff(asked.y) as f32);
    let pixels = pixels.with_position([x + across * zoom_x, y + up * zoom_y, z]).with_zoom([zoom_x, -zoom_y]);
    let rect = flip(from, source.size.1);
    let read = |kind, maps| pixels.clone().with_kind(kind).with_data(PixelData::Surface { id, rect, maps });
    let depth = || read(PixelKind::Depth, Vec::new());
    gl.render(Command::Pixels(match what {
        GL_COLOR => read(PixelKind::Color, gl.cx.color_tables()),
        GL_DEPTH => depth(),
        _ => read(PixelKind::Stencil, gl.cx.stencil_tables()),
    }))?;
    if what == GL_DEPTH_STENCIL { gl.write_depth(depth()) } else { Ok(()) }
}

fn read(gl: &mut Gl, a: &Args) -> GlResult {
    let (asked, source) = (a.rect(0)?, gl.read_source()?);
    let from = holding(&source, a.u32(4))?;
    if gl.cx.buffer_bindings.pack != 0 {
        let message = "pixels that are read into a buffer object are not kept, so what is made of them is blank";
        gl.sink.notice(stream::WarningKind::Approximate, message);
    }
    let rect = flip(asked, source.size.1).intersection(Rect::sized(source.size.0, source.size.1));
    require(!rect.is_empty())
        .map(|()| gl.sink.push(Command::ReadBack(ReadBack::default().with_from(from).with_rect(rect))))
}
