//! The attribute stacks.

use super::enables::Enables;
use super::prelude::*;
use super::texture::objects::SavedParameters;

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glPushAttrib", push),
    Function::state("glPopAttrib", Dirty::all(), pop),
    Function::direct("glPushClientAttrib", push_client),
    Function::direct("glPopClientAttrib", pop_client),
];

const DEPTH: usize = 16;

#[derive(Default)]
pub struct Stacks {
    server: Vec<Pushed>,
    client: Vec<Vec<Restore>>,
}

/// Puts one saved field back.
type Restore = Box<dyn FnOnce(&mut Context) + Send>;

/// A copy of some of a context's attribute groups.
pub struct Attributes {
    mask: u32,
    fields: Vec<Restore>,
    enables: Enables,
}

struct Pushed {
    attributes: Attributes,
    textures: Option<SavedParameters>,
}

/// Copies the context's fields of each group that is in the mask.
macro_rules! save {
    ($cx:expr, $mask:expr, { $($group:ident => $($($field:ident).+),+;)* }) => {{
        let mut fields = Vec::<Restore>::new();
        $(if $mask & $group != 0 {
            $(let value = Clone::clone(&$cx.$($field).+);
            fields.push(Box::new(move |cx| cx.$($field).+ = value));)+
        })*
        fields
    }};
}

impl Context {
    pub fn save_attributes(&mut self, mask: u32) -> Attributes {
        self.apply_color_material();
        let fields = save!(self, mask, {
            GL_COLOR_BUFFER_BIT => color, draw_buffer;
            GL_CURRENT_BIT => current, raster;
            GL_DEPTH_BUFFER_BIT => depth;
            GL_EVAL_BIT => grids;
            GL_FOG_BIT => fog;
            GL_LIGHTING_BIT => lighting;
            GL_LINE_BIT => lines;
            GL_LIST_BIT => list_base;
            GL_PIXEL_MODE_BIT => transfer, read_buffer;
            GL_POINT_BIT => points;
            GL_POLYGON_BIT => polygons;
            GL_POLYGON_STIPPLE_BIT => stipple;
            GL_SCISSOR_BIT => scissor;
            GL_STENCIL_BUFFER_BIT => stencil;
            GL_TEXTURE_BIT => units, active_unit;
            GL_TRANSFORM_BIT => matrix_mode, clip_planes;
            GL_VIEWPORT_BIT => viewport;
        });
        Attributes { mask, fields, enables: self.enables.clone() }
    }

    pub fn restore_attributes(&mut self, saved: Attributes) {
        self.apply_color_material();
        saved.fields.into_iter().for_each(|restore| restore(self));
        self.enables.restore(&saved.enables, saved.mask);
    }
}

fn push(gl: &mut Gl, a: &Args) -> GlResult {
    require(gl.cx.stacks.server.len() < DEPTH)?;
    let attributes = gl.cx.save_attributes(a.u32(0));
    let textures = (a.u32(0) & GL_TEXTURE_BIT != 0).then(|| gl.objects.textures.save_parameters(&gl.cx));
    gl.cx.stacks.server.push(Pushed { attributes, textures });
    Ok(())
}

fn pop(gl: &mut Gl, _: &Args) -> GlResult {
    let pushed = gl.cx.stacks.server.pop().ok_or(GlError::Rejected)?;
    let draw_buffer = gl.cx.draw_buffer;
    gl.cx.restore_attributes(pushed.attributes);
    if let Some(saved) = pushed.textures {
        gl.objects.textures.restore_parameters(saved, &mut gl.cx);
    }
    if gl.cx.draw_buffer != draw_buffer {
        gl.retarget()?;
    }
    Ok(())
}

fn push_client(gl: &mut Gl, a: &Args) -> GlResult {
    require(gl.cx.stacks.client.len() < DEPTH)?;
    let fields = save!(gl.cx, a.u32(0), {
        GL_CLIENT_PIXEL_STORE_BIT => unpack;
        GL_CLIENT_VERTEX_ARRAY_BIT => arrays, buffer_bindings.array;
    });
    gl.cx.stacks.client.push(fields);
    Ok(())
}

fn pop_client(gl: &mut Gl, _: &Args) -> GlResult {
    gl.cx.stacks.client.pop().ok_or(GlError::Rejected)?.into_iter().for_each(|restore| restore(&mut gl.cx));
    Ok(())
}
