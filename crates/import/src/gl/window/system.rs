//! What GLX, WGL, EGL and CGL have in common, and OpenGL's own queries about the window.

use super::config::{Attribute, Match};
use crate::apitrace::Value;
use crate::gl::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glGetIntegerv", query),
    Function::direct("glGetFloatv", query),
    Function::direct("glGetDoublev", query),
];

/// The numbers by which one API names attributes.
pub struct AttributeNames {
    pub plain: &'static [(u32, Attribute)],
    /// Flags that are set when the named attribute has a certain value.
    pub flags: &'static [(u32, u32, Attribute)],
}

const QUERIES: AttributeNames = AttributeNames {
    plain: &[
        (GL_RED_BITS, Attribute::ChannelBits),
        (GL_GREEN_BITS, Attribute::ChannelBits),
        (GL_BLUE_BITS, Attribute::ChannelBits),
        (GL_ALPHA_BITS, Attribute::AlphaBits),
        (GL_DEPTH_BITS, Attribute::DepthBits),
        (GL_STENCIL_BITS, Attribute::StencilBits),
        (GL_DOUBLEBUFFER, Attribute::DoubleBuffer),
        (GL_SAMPLE_BUFFERS, Attribute::SampleBuffers),
        (GL_SAMPLES, Attribute::Samples),
    ],
    flags: &[],
};

impl AttributeNames {
    /// `None` for an attribute that does not matter here, a missing value, and "don't care", which is negative.
    pub fn read(&self, name: u32, value: Value) -> Option<(Attribute, u32)> {
        let value = value.numbers().next().and_then(|value| u32::try_from(value as i64 as i32).ok())?;
        let plain = self.plain.iter().find(|row| row.0 == name).map(|&(_, attribute)| (attribute, value));
        plain.or_else(|| {
            self.flags.iter().find(|row| row.0 == name).map(|&(_, set, flag)| (flag, (value == set).into()))
        })
    }

    /// The attributes in a list of names and values.
    pub fn read_list(&self, list: Value) -> Vec<(Attribute, u32)> {
        pairs(list).filter_map(|(name, value)| self.read(name, value)).collect()
    }
}

fn pairs(list: Value<'_>) -> impl Iterator<Item = (u32, Value<'_>)> {
    list.items().step_by(2).map(Value::u32).zip(list.items().skip(1).step_by(2))
}

/// The value under one name in a list of names and values; zero if it is not there.
pub fn value_in(list: Value, name: u32) -> u32 {
    pairs(list).filter(|pair| pair.0 == name).last().map_or(0, |pair| pair.1.u32())
}

/// Rejects a call that returned false.
pub fn succeeded(a: &Args) -> GlResult {
    require(a.result().is_null() || a.result().bool())
}

/// Takes the indices of the context to share with and of the configuration.
pub fn create_context(gl: &mut Gl, a: &Args, shares_with: usize, config: usize) -> GlResult {
    gl.create_context(a.result().u64(), a.handle(shares_with), a.handle(config))
}

/// Takes the indices of the context, and of the drawables that it draws to and reads from.
pub fn make_current(gl: &mut Gl, a: &Args, indices: [usize; 3]) -> GlResult {
    let [context, draws_to, reads_from] = indices.map(|index| a.handle(index));
    succeeded(a).and_then(|()| gl.make_current(context, draws_to, reads_from))
}

/// For the functions that take the configuration second, and return the pbuffer.
pub fn create_pbuffer(gl: &mut Gl, a: &Args, size: (u32, u32)) -> GlResult {
    require(a.result().bool()).map(|()| gl.drawables.create(a.result().u64(), a.handle(1)).make_pbuffer(size))
}

/// The same for a window.
pub fn create_window(gl: &mut Gl, a: &Args) -> GlResult {
    require(a.result().bool())?;
    gl.drawables.create(a.result().u64(), a.handle(1));
    Ok(())
}

pub fn destroy_drawable(gl: &mut Gl, a: &Args, index: usize) -> GlResult {
    gl.drawables.abandon(a.handle(index));
    gl.dirty |= Dirty::TARGET;
    Ok(())
}

fn query(gl: &mut Gl, a: &Args) -> GlResult {
    let Some(answer) = QUERIES.read(a.u32(0), a.arg(1)).filter(|_| !gl.cx.unsupported.draws_to_object()) else {
        return Ok(());
    };
    let config = gl.drawables.get(gl.cx.identity.draws_to).config;
    gl.grant(config, [answer])
}

impl Gl {
    /// Notes a request on each of the configurations that met it, best first.
    pub(super) fn request(&mut self, configs: Value, attributes: &[(Attribute, u32)], best: Match) -> GlResult {
        let matches = std::iter::once(best).chain(std::iter::repeat(Match::Unknown));
        for (config, matched) in configs.items().map(Value::u64).zip(matches).filter(|&(config, _)| config != 0) {
            self.configs.get(config).request(attributes.iter().copied(), matched);
        }
        Ok(())
    }

    /// Notes what the window system reported of a configuration, which may already be in use.
    pub(super) fn grant(&mut self, config: u64, attributes: impl IntoIterator<Item = (Attribute, u32)>) -> GlResult {
        self.configs.get(config).grant(attributes);
        self.dirty |= Dirty::TARGET;
        Ok(())
    }
}
