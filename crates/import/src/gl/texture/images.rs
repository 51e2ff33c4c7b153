//! Defining and replacing the images of textures.
//!
//! Borders are cut off, as the cards' drivers did. Texels are sent on and not kept.

use super::Target;
use super::formats::{Internal, blocks};
use super::objects::{LEVELS, Level, Texture};
use crate::apitrace::Value;
use crate::gl::pixels::unpack::{HostPixels, Layout};
use crate::gl::prelude::*;
use fillrate_stream::limits::MAX_SIDE;
use stream::{Image, Mipmaps, Rect, TextureFormat, TextureLevel, Upload};

const fn image_function(name: &'static str, run: fn(&mut Gl, &Args) -> GlResult) -> Function {
    Function::unpacking(name, Dirty::STAGES, run)
}

pub const FUNCTIONS: &[Function] = &[
    image_function("glTexImage1D", |gl, a| {
        gl.define(ImageTarget::of(a, 1)?, a.u32(2), (a.count(3)?, 1), a.u32(4), host(a, 5)?)
    }),
    image_function("glTexImage2D", |gl, a| {
        gl.define(ImageTarget::of(a, 2)?, a.u32(2), size(a, 3)?, a.u32(5), host(a, 6)?)
    }),
    image_function("glTexSubImage1D", |gl, a| gl.replace(ImageTarget::of(a, 1)?, span(a, 2, 3)?, host(a, 4)?)),
    image_function("glTexSubImage2D", |gl, a| gl.replace(ImageTarget::of(a, 2)?, a.rect(2)?, host(a, 6)?)),
    image_function("glCopyTexImage1D", |gl, a| {
        gl.define(ImageTarget::of(a, 1)?, a.u32(2), (a.count(5)?, 1), a.u32(6), window(a, 3))
    }),
    image_function("glCopyTexImage2D", |gl, a| {
        gl.define(ImageTarget::of(a, 2)?, a.u32(2), size(a, 5)?, a.u32(7), window(a, 3))
    }),
    image_function("glCopyTexSubImage1D", |gl, a| gl.replace(ImageTarget::of(a, 1)?, span(a, 2, 5)?, window(a, 3))),
    image_function("glCopyTexSubImage2D", |gl, a| {
        gl.replace(ImageTarget::of(a, 2)?, Rect::new(a.i32(2), a.i32(3), a.count(6)?, a.count(7)?), window(a, 4))
    }),
    image_function("glCompressedTexImage2D", |gl, a| {
        gl.define(ImageTarget::of(a, 2)?, a.u32(2), size(a, 3)?, a.u32(5), Texels::Blocks(a.u32(2), a.arg(7)))
    }),
    image_function("glCompressedTexSubImage2D", |gl, a| {
        gl.replace(ImageTarget::of(a, 2)?, a.rect(2)?, Texels::Blocks(a.u32(6), a.arg(8)))
    }),
    image_function("glTexImage3D", volume),
    image_function("glCompressedTexImage3D", volume),
    image_function("glTexStorage3D", volume),
    image_function("glTexStorage1D", |gl, a| storage(gl, a, (a.count(3)?, 1))),
    image_function("glTexStorage2D", |gl, a| storage(gl, a, size(a, 3)?)),
    image_function("glGenerateMipmap", |gl, a| {
        let target = Target::of(a.u32(0))?;
        (0..target.faces()).try_for_each(|face| gl.generate_mipmaps(target, face))
    }),
];

/// One image of a bound texture.
#[derive(Clone, Copy)]
struct ImageTarget {
    target: Target,
    face: u8,
    level: u8,
}

impl ImageTarget {
    /// From the first two arguments of a function for textures of this many dimensions.
    fn of(a: &Args, dimensions: u8) -> GlResult<Self> {
        let (target, face) = match nth(a.u32(0), GL_TEXTURE_CUBE_MAP_POSITIVE_X, 6) {
            Ok(face) => (Target::Cube, face as u8),
            Err(_) => {
                (Target::of(a.u32(0)).and_then(|target| require(target <= Target::Rectangle).and(Ok(target)))?, 0)
            }
        };
        let levels = if target == Target::Rectangle { 1 } else { LEVELS };
        require((target == Target::OneD) == (dimensions == 1) && a.u32(1) < levels.into())?;
        Ok(Self { target, face, level: a.u32(1) as u8 })
    }

    /// How wide a border is in x and y.
    fn margins(self, border: u32) -> (u32, u32) {
        (border, if self.target == Target::OneD { 0 } else { border })
    }

    fn in_texture(self, texture: &Texture) -> TextureLevel {
        TextureLevel { texture: texture.id, face: self.face, level: self.level }
    }
}

/// Where a function takes texels from.
#[derive(Clone, Copy)]
enum Texels<'a> {
    None,
    /// `None` for a layout from after the period.
    Host(Option<Layout>, Value<'a>),
    /// With the name of their format.
    Blocks(u32, Value<'a>),
    /// The read buffer, from this lower left corner.
    Window(i32, i32),
}

/// Texels, as they are sent.
enum Decoded {
    None,
    Colors(Image),
    Indices(Vec<u32>),
    Window(Rect),
}

fn size(a: &Args, first: usize) -> GlResult<(u32, u32)> {
    Ok((a.count(first)?, a.count(first + 1)?))
}

fn span(a: &Args, offset: usize, width: usize) -> GlResult<Rect> {
    Ok(Rect::new(a.i32(offset), 0, a.count(width)?, 1))
}

fn host<'a>(a: &'a Args, first: usize) -> GlResult<Texels<'a>> {
    match Layout::of(a.u32(first), a.u32(first + 1)) {
        Err(GlError::Enum(0x8000.. | GL_HALF_FLOAT)) => Ok(Texels::Host(None, a.arg(first + 2))),
        layout => Ok(Texels::Host(Some(layout?), a.arg(first + 2))),
    }
}

fn window(a: &Args, first: usize) -> Texels<'static> {
    Texels::Window(a.i32(first), a.i32(first + 1))
}

fn volume(gl: &mut Gl, a: &Args) -> GlResult {
    set(&mut gl.bound_texture(Target::of(a.u32(0))?)?.unsupported, Some(Feature::VolumeTextures))
}

fn storage(gl: &mut Gl, a: &Args, (width, height): (u32, u32)) -> GlResult {
    let target = Target::of(a.u32(0))?;
    require(a.count(1)? <= LEVELS.into() && target != Target::ThreeD)?;
    for (face, level) in (0..target.faces()).flat_map(|face| (0..a.u32(1) as u8).map(move |level| (face, level))) {
        let size = ((width >> level).max(1), (height >> level).max(1));
        gl.define(ImageTarget { target, face, level }, a.u32(2), size, 0, Texels::None)?;
    }
    Ok(())
}

impl Gl {
    /// Reads the `part` that is wanted of an image of `size`.
    fn decode(&self, texels: Texels, size: (u32, u32), part: Rect, format: Internal) -> GlResult<Decoded> {
        let paletted = format.storage == TextureFormat::Palette;
        Ok(match texels {
            Texels::None => Decoded::None,
            Texels::Host(layout, pointer) => {
                let Some(data) = self.pixel_data(pointer)? else { return Ok(Decoded::None) };
                let layout = layout.ok_or(Feature::LaterTextureFormats)?;
                require(if paletted { layout.is_color_index() } else { layout.is_color() })?;
                let pixels = HostPixels::new(data, layout, size, &self.cx.unpack)?.cropped(part);
                if paletted {
                    return Ok(Decoded::Indices(pixels.indices()));
                }
                Decoded::Colors(format.quantize_alpha(self.cx.transfer_colors(&pixels)))
            }
            Texels::Blocks(name, pointer) => {
                let blocks = blocks(name)?;
                require(Internal::of(name)?.storage == format.storage && part == Rect::sized(size.0, size.1))?;
                let Some(data) = self.pixel_data(pointer)? else { return Ok(Decoded::None) };
                let image = blocks.decode(size.0, size.1, data, blocks.row_bytes(size.0)).ok_or(GlError::Rejected)?;
                Decoded::Colors(image)
            }
            Texels::Window(x, y) => {
                require(!paletted)?;
                Decoded::Window(Rect { x: x.saturating_add(part.x), y: y.saturating_add(part.y), ..part })
            }
        })
    }

    /// Marks the texture if its image is not supported, so that only the frames that draw with it are unsound.
    fn defer_unsupported(&mut self, image_target: ImageTarget, result: GlResult) -> GlResult {
        let Err(GlError::Unsupported(feature)) = result else { return result };
        set(&mut self.bound_texture(image_target.target)?.unsupported, Some(feature))
    }

    /// `size` includes the border.
    fn define(
        &mut self,
        image_target: ImageTarget,
        internal: u32,
        size: (u32, u32),
        border: u32,
        texels: Texels,
    ) -> GlResult {
        let result =
            Internal::of(internal).and_then(|format| self.define_as(image_target, format, size, border, texels));
        if let Err(GlError::Unsupported(_)) = result {
            self.bound_texture(image_target.target)?.levels.remove(&(image_target.face, image_target.level));
        }
        self.defer_unsupported(image_target, result)
    }

    fn define_as(
        &mut self,
        image_target: ImageTarget,
        format: Internal,
        outer: (u32, u32),
        border: u32,
        texels: Texels,
    ) -> GlResult {
        let may_have_border = image_target.target != Target::Rectangle && !format.is_compressed();
        require(border <= may_have_border.into() && (image_target.target != Target::Cube || outer.0 == outer.1))?;
        let (left, bottom) = image_target.margins(border);
        let size = outer.0.checked_sub(2 * left).zip(outer.1.checked_sub(2 * bottom)).ok_or(GlError::Rejected)?;
        if size.0.max(size.1) > MAX_SIDE {
            return Err(Feature::LargeImages.into());
        }
        let inside = Rect::new(left as i32, bottom as i32, size.0, size.1);
        if inside.is_empty() {
            self.bound_texture(image_target.target)?.levels.remove(&(image_target.face, image_target.level));
            return Ok(());
        }
        let decoded = self.decode(texels, outer, inside, format)?;
        let indices = (format.storage == TextureFormat::Palette).then(|| self.budget.reserve((size.0 * size.1).into()));

        let texture = self.bound_texture(image_target.target)?;
        let to = image_target.in_texture(texture);
        texture.paletted.define(to, size, indices.transpose()?);
        texture.levels.insert((image_target.face, image_target.level), Level { size, border, format });
        texture.unsupported.take_if(|_| image_target.level == 0);
        texture.sent = true;
        let definition = stream::Texture::default().with_id(to.texture).with_face(to.face).with_level(to.level);
        let (definition, rest) = match decoded {
            Decoded::Colors(image) => (definition.with_image(Some(image)), Decoded::None),
            rest => (definition.with_size(size), rest),
        };
        self.sink.push(Command::Texture(definition.with_format(format.storage)));
        self.store(image_target, Rect::sized(size.0, size.1), rest)
    }

    /// `rect` counts from the first texel inside the border.
    fn replace(&mut self, image_target: ImageTarget, rect: Rect, texels: Texels) -> GlResult {
        let level = *self
            .bound_texture(image_target.target)?
            .levels
            .get(&(image_target.face, image_target.level))
            .ok_or(GlError::Rejected)?;
        let ((left, bottom), (width, height)) = (image_target.margins(level.border), level.size);
        let bordered = Rect::new(-(left as i32), -(bottom as i32), width + 2 * left, height + 2 * bottom);
        let inside = rect.intersection(Rect::sized(width, height));
        require(rect.intersection(bordered) == rect && !inside.is_empty())?;
        if level.format.is_compressed() {
            let whole_blocks = |start: i32, length: u32, end| {
                start % 4 == 0 && (length.is_multiple_of(4) || start as u32 + length == end)
            };
            require(whole_blocks(rect.x, rect.width, width) && whole_blocks(rect.y, rect.height, height))?;
        }
        let part = Rect { x: inside.x - rect.x, y: inside.y - rect.y, ..inside };
        let decoded = self.decode(texels, (rect.width, rect.height), part, level.format);
        let result = decoded.and_then(|decoded| self.store(image_target, inside, decoded));
        self.defer_unsupported(image_target, result)
    }

    fn store(&mut self, image_target: ImageTarget, rect: Rect, decoded: Decoded) -> GlResult {
        let texture = self.bound_texture(image_target.target)?;
        let (to, parameters) = (image_target.in_texture(texture), &texture.parameters);
        let generates = parameters.generate_mipmap && parameters.base_level == u32::from(image_target.level);
        match decoded {
            Decoded::None => {}
            Decoded::Colors(image) => {
                self.sink.push(Command::Upload(
                    Upload::default().with_to(to).with_x(rect.x).with_y(rect.y).with_image(image),
                ));
            }
            Decoded::Indices(indices) => texture.paletted.write(to, rect, &indices),
            Decoded::Window(from) => self.copy_to_texture(from, to, (rect.x, rect.y))?,
        }
        if generates { self.generate_mipmaps(image_target.target, image_target.face) } else { Ok(()) }
    }

    fn generate_mipmaps(&mut self, target: Target, face: u8) -> GlResult {
        let texture = self.bound_texture(target)?;
        let first = u8::try_from(texture.parameters.base_level).map_err(|_| GlError::Rejected)?;
        let top = *texture.levels.get(&(face, first)).ok_or(GlError::Rejected)?;
        if target == Target::Rectangle
            || first + top.levels_below() >= LEVELS
            || texture.parameters.max_level <= first.into()
        {
            return Ok(());
        }
        texture.levels.extend((1..=top.levels_below()).map(|steps| ((face, first + steps), top.reduced(steps))));
        let mipmaps = Mipmaps::default().with_id(texture.id).with_face(face).with_level(first);
        if top.format.storage == TextureFormat::Palette {
            texture.paletted.generate(mipmaps);
        } else {
            self.sink.push(Command::Mipmaps(mipmaps));
        }
        Ok(())
    }
}
