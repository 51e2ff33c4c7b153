//! Sends state that has changed, just before something is drawn with it.

use super::prelude::*;

bitflags::bitflags! {
    /// The commands that may be out of date.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Dirty: u16 {
        const TARGET = 1 << 0;
        const VIEWPORT = 1 << 1;
        const SCISSOR = 1 << 2;
        const MODEL_VIEW = 1 << 3;
        const PROJECTION = 1 << 4;
        const CLIP_PLANES = 1 << 5;
        /// With normals and the sum of colours.
        const LIGHTING = 1 << 6;
        const MATERIALS = 1 << 7;
        const POLYGONS = 1 << 8;
        const LINES = 1 << 9;
        const POINTS = 1 << 10;
        const STAGES = 1 << 11;
        const FOG = 1 << 12;
        const STENCIL = 1 << 13;
        const DEPTH = 1 << 14;
        /// The alpha test, blending and the write.
        const COLOR = 1 << 15;
    }
}

impl Gl {
    /// Gets ready to draw, and says whether anything would reach the window.
    #[inline]
    pub(super) fn prepare(&mut self) -> GlResult<bool> {
        if !self.cx.unsupported.draws_to_window()? {
            return Ok(false);
        }
        if !self.dirty.is_empty() {
            self.update()?;
        }
        for feature in [self.cx.unsupported_state(), self.inputs.unsupported].into_iter().flatten() {
            feature.report("", &mut self.sink);
        }
        Ok(true)
    }

    fn update(&mut self) -> GlResult {
        if self.dirty.intersects(Dirty::VIEWPORT | Dirty::SCISSOR) {
            self.fit_window_to_viewport()?;
        }
        let height = self.update_target()?;
        let dirty = std::mem::replace(&mut self.dirty, Dirty::empty());
        if dirty.contains(Dirty::STAGES) {
            self.update_stages();
        }
        if dirty.intersects(Dirty::DEPTH | Dirty::STENCIL | Dirty::COLOR) {
            self.report_assumed_buffers();
        }
        let cx = &*self.cx;
        macro_rules! send {
            ($($group:ident => $($command:ident($value:expr)),+;)*) => {
                $(if dirty.contains(Dirty::$group) {
                    $(self.sink.push(Command::$command($value));)+
                })*
            };
        }
        send! {
            VIEWPORT => Viewport(cx.stream_viewport(height));
            SCISSOR => Scissor(cx.stream_scissor(height));
            MODEL_VIEW => ModelView(cx.matrices.model_view()), BlendMatrices(cx.stream_blend_matrices());
            PROJECTION => Projection(cx.stream_projection());
            CLIP_PLANES => ClipPlanes(cx.stream_clip_planes());
            LIGHTING => Lighting(cx.stream_lighting()), Normals(cx.stream_normals()), AddSecondary(cx.adds_secondary());
            MATERIALS => Materials(cx.stream_materials());
            POLYGONS => Polygons(cx.stream_polygons(height));
            LINES => Lines(cx.stream_lines());
            POINTS => Points(cx.stream_points());
            FOG => Fog(cx.stream_fog());
            STENCIL => Stencil(cx.stream_stencil());
            DEPTH => Depth(cx.stream_depth());
            COLOR => AlphaTest(cx.stream_alpha_test()), Blend(cx.stream_blend()), Output(cx.stream_output());
        }
        self.inputs.follow(self.sink.state());
        Ok(())
    }
}
