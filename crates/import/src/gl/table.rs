//! From a function's name to its row in one of the tables.

use super::function::Suffix;
use super::prelude::*;
use super::{buffers, enables, fog, fragment, lighting, lists, pixels, queries, rasterization};
use super::{stacks, texture, transform, unsupported, vertex, window};

const TABLES: &[&[Function]] = &[
    buffers::FUNCTIONS,
    enables::FUNCTIONS,
    fog::FUNCTIONS,
    fragment::FUNCTIONS,
    lighting::FUNCTIONS,
    lists::FUNCTIONS,
    pixels::raster_position::FUNCTIONS,
    pixels::rectangles::FUNCTIONS,
    pixels::transfer::FUNCTIONS,
    pixels::unpack::FUNCTIONS,
    queries::FUNCTIONS,
    rasterization::FUNCTIONS,
    stacks::FUNCTIONS,
    texture::coordinates::FUNCTIONS,
    texture::environment::FUNCTIONS,
    texture::images::FUNCTIONS,
    texture::objects::FUNCTIONS,
    texture::palette::FUNCTIONS,
    transform::FUNCTIONS,
    unsupported::FUNCTIONS,
    vertex::arrays::FUNCTIONS,
    vertex::elements::FUNCTIONS,
    vertex::evaluators::FUNCTIONS,
    vertex::immediate::FUNCTIONS,
    window::cgl::FUNCTIONS,
    window::egl::FUNCTIONS,
    window::framebuffer::FUNCTIONS,
    window::frames::FUNCTIONS,
    window::glx::FUNCTIONS,
    window::system::FUNCTIONS,
    window::wgl::FUNCTIONS,
];

/// A function with one of these endings is the plain one, unless a table lists it in full.
const VENDORS: &[&str] =
    &["ARB", "EXT", "NV", "ATI", "SGIS", "SGIX", "SGI", "MESA", "APPLE", "OES", "INGR", "KHR", "OML"];

/// Every row of every table.
pub fn rows() -> impl Iterator<Item = &'static Function> {
    TABLES.iter().copied().flatten()
}

/// The function of this name. One that is in no table does nothing, and says so if that could change a picture.
pub fn look_up(name: &str) -> Function {
    let without_vendor = || VENDORS.iter().find_map(|vendor| name.strip_suffix(vendor));
    find(name).or_else(|| find(without_vendor()?)).unwrap_or(if unsupported::changes_no_picture(name) {
        Function::system("", |_, _| Ok(()))
    } else if name.contains("BindTexImage") {
        Function::system("", |_, _| Err(Feature::PbufferTextures.into()))
    } else if unsupported::is_window_system(name) {
        Function::system("", |_, _| Err(Feature::UnknownFunction.into()))
    } else {
        Function::nested("", |_, _| Err(Feature::UnknownFunction.into()))
    })
}

fn find(name: &str) -> Option<Function> {
    rows().find_map(|row| match row.name.strip_suffix('*') {
        Some(stem) => Some(Function { suffix: Suffix::parse(name.strip_prefix(stem)?)?, ..*row }),
        None => (row.name == name).then_some(*row),
    })
}
