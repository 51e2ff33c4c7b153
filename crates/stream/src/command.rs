//! The command set.

use crate::*;
use serde::{Deserialize, Serialize};

/// One step of a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// The commands that follow came from the recorded call of this number.
    Call(u64),
    /// Something in the recording could not be carried over.
    Notice(Notice),

    /// Creates a window's surfaces.
    Window(Window),
    /// Creates an off-screen surface.
    Surface(Surface),
    /// Frees a surface.
    DeleteSurface(SurfaceId),
    /// Defines a texture level.
    Texture(Texture),
    /// Replaces part of a texture level.
    Upload(Upload),
    /// Makes a texture's smaller levels.
    Mipmaps(Mipmaps),
    /// Frees a texture.
    DeleteTexture(TextureId),
    /// This many bytes went into a static vertex buffer or display list: see [`Draw::resident`].
    UploadGeometry(u64),

    /// Sets the surfaces that are drawn to.
    Target(Target),
    /// Sets the mapping from clip space to the window.
    Viewport(Viewport),
    /// Sets the rectangle outside which nothing is drawn.
    Scissor(Option<Rect>),
    /// Sets the matrix from object to eye space.
    ModelView(Matrix),
    /// Sets the matrix from eye to clip space.
    Projection(Matrix),
    /// Sets the matrices that weighted vertices use in place of the model-view matrix.
    BlendMatrices(Vec<Matrix>),
    /// Sets the user clip planes.
    ClipPlanes(Vec<[f32; 4]>),
    /// Sets what is done to normals after their transform.
    Normals(Normals),
    /// Turns lighting on or off.
    Lighting(Option<Lighting>),
    /// Sets the materials.
    Materials(Materials),
    /// Sets how polygons are culled, filled and shaded.
    Polygons(Polygons),
    /// Sets how lines are drawn.
    Lines(Lines),
    /// Sets how points are drawn.
    Points(Points),
    /// Sets the texture stages.
    Stages(#[serde(deserialize_with = "crate::notation::short_list")] Vec<Stage>),
    /// Sets whether the secondary colour is added after the stages.
    AddSecondary(bool),
    /// Turns fog on or off.
    Fog(Option<Fog>),
    /// Turns the alpha test on or off.
    AlphaTest(Option<AlphaTest>),
    /// Turns the stencil test on or off.
    Stencil(Option<Stencil>),
    /// Turns the depth test on or off.
    Depth(Option<Depth>),
    /// Turns blending on or off.
    Blend(Option<Blend>),
    /// Sets how colour is written.
    Output(Output),

    /// Fills buffers.
    Clear(Clear),
    /// Draws primitives.
    Draw(Draw),
    /// Draws a pixel rectangle.
    Pixels(Pixels),
    /// Copies a rectangle.
    Copy(CopyRect),
    /// Reads a rectangle back.
    ReadBack(ReadBack),
    /// Shows the frame, and ends it.
    Present(Present),

    /// The next clear, draw, upload, copy or present has this number in its frame, and later ones count on from it.
    DrawNumber(u32),

    /// Starts to count the fragments that pass every test. Counts may overlap.
    BeginQuery(QueryId),
    /// Makes the count so far the query's result.
    EndQuery(QueryId),
    /// Tests a box without drawing it.
    TestBox(TestBox),
    /// The host waits for a query's result. It costs time and changes no picture.
    ReadQuery(QueryId),
    /// Starts commands that are skipped or not by a query's result.
    BeginGroup(Group),
    /// Ends the innermost group.
    EndGroup,

    /// Copies a rectangle with colour keys, a stretch or a mirror.
    Blit(Blit),
}

record! {
    /// Ends a frame. The surface keeps its contents.
    pub struct Present {
        /// The colour surface that is shown; the target's if absent.
        surface: Option<SurfaceId> = None,
        /// These pixels are shown by copying them to the front buffer, which is charged as a blit. Otherwise the
        /// buffers are flipped.
        copy: Option<Rect> = None,
    }
}
