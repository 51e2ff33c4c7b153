//! Culls and clips a draw's polygons, lines and points.

use crate::Vec4;
use crate::assembler::Assembler;
use crate::assembly::Face;
use crate::clip::{self, Weights};
use crate::placement::UNBOUNDED;
use crate::triangles::{Handle, Source, twice_area};
use crate::wide::End;
use fillrate_stream::{Fill, Primitive, Space, Winding};

impl Assembler<'_> {
    fn is_back(&self, clockwise: bool) -> bool {
        clockwise != (self.current.state.polygons.front_face == Winding::Clockwise)
    }

    fn fill(&self, back: bool) -> Fill {
        if back { self.current.state.polygons.back } else { self.current.state.polygons.front }
    }

    #[inline(always)]
    pub fn face(&mut self, face: Face) {
        let [i, j, k] = face.corners;
        let vertices = [self.index(i), self.index(j), self.index(k)];
        let placed = &self.scratch.placed;
        let [a, b, c] = [placed[vertices[0]], placed[vertices[1]], placed[vertices[2]]];
        if a.outside | b.outside | c.outside != 0 {
            if a.outside & b.outside & c.outside & !UNBOUNDED == 0 {
                self.clipped_face(face, vertices);
            }
            return;
        }
        let corners = [a.snapped, b.snapped, c.snapped];
        let area = twice_area(corners);
        let back = self.is_back(area > 0);
        match self.fill(back) {
            Fill::Culled => {}
            Fill::Solid => {
                let Some(bounds) = self.output.polygon_bounds(corners).filter(|_| area != 0) else { return };
                let [a, b, c] = if self.private_vertices {
                    self.corners(vertices, self.provoking(face.provoking), back)
                } else {
                    [self.shaded(vertices[0], back), self.shaded(vertices[1], back), self.shaded(vertices[2], back)]
                };
                self.output.push(if area > 0 { [a, b, c] } else { [a, c, b] }, bounds, Source::Filled { back });
            }
            Fill::Lines | Fill::Points => self.outline(face, vertices, back),
        }
    }

    /// A point of a clipped primitive, unless it is not a number.
    fn clipped_end(
        &mut self,
        vertices: [usize; 3],
        clips: [Vec4; 3],
        handles: [Handle; 3],
        at: Weights,
    ) -> Option<End> {
        // A vertex that was not cut off must stay exactly where its other triangles have it.
        let window = match at.iter().position(|&weight| weight == 1.0) {
            Some(corner) => self.scratch.windows[vertices[corner]],
            None => self.mapping.project(clip::mix(clips, at)),
        };
        (window.iter().all(|value| value.is_finite()) && window[3] > 0.0)
            .then(|| End { handle: self.output.mix(handles, at, window), window })
    }

    #[inline(never)]
    fn clipped_face(&mut self, face: Face, vertices: [usize; 3]) {
        let clips = vertices.map(|vertex| self.homogeneous(vertex));
        // The sign of this determinant is the winding of the visible part, even with vertices behind the eye.
        let [[ax, ay, _, aw], [bx, by, _, bw], [cx, cy, _, cw]] = clips.map(|clip| clip.map(f64::from));
        let determinant = ax * (by * cw - cy * bw) + bx * (cy * aw - ay * cw) + cx * (ay * bw - by * aw);
        let clockwise = determinant * f64::from(self.mapping.scale[1]) > 0.0;
        let back = self.is_back(clockwise);
        match self.fill(back) {
            Fill::Culled => return,
            Fill::Lines | Fill::Points => return self.outline(face, vertices, back),
            Fill::Solid => {}
        }
        let distances = [0, 1, 2].map(|corner| self.distances(vertices[corner], clips[corner]));
        let [polygon, spare] = &mut self.scratch.polygons;
        clip::triangle(&distances, polygon, spare);
        let count = polygon.len();
        if count < 3 {
            return;
        }
        let handles = self.corners(vertices, self.provoking(face.provoking), back);
        self.scratch.fan.clear();
        for index in 0..count {
            let Some(end) = self.clipped_end(vertices, clips, handles, self.scratch.polygons[0][index]) else { return };
            self.scratch.fan.push(end.handle);
        }
        self.output.fan(&self.scratch.fan, Some(clockwise), Source::Filled { back });
    }

    #[inline(never)]
    fn outline(&mut self, face: Face, vertices: [usize; 3], back: bool) {
        let flagged = matches!(self.draw.primitive, Primitive::Triangles | Primitive::Quads | Primitive::Polygon);
        let provoking = self.provoking(face.provoking);
        if face.outline[0] && face.outline[2] {
            self.stipple_phase = 0;
        }
        for corner in (0..3).filter(|&corner| face.outline[corner]) {
            if flagged && self.draw.vertices.edge_flag.get(vertices[corner]).is_some_and(|flag| flag[0] == 0.0) {
                continue;
            }
            match self.fill(back) {
                Fill::Lines => self.line(
                    [vertices[corner], vertices[(corner + 1) % 3]],
                    provoking,
                    false,
                    Source::Outline { back },
                ),
                _ => self.point(vertices[corner], provoking, Source::Outline { back }),
            }
        }
    }

    pub fn line(&mut self, [from, to]: [usize; 2], provoking: usize, last_pixel: bool, source: Source) {
        let (vertices, clips) = ([from, to, to], [from, to, to].map(|vertex| self.homogeneous(vertex)));
        let Some(weights) = clip::line(&self.distances(from, clips[0]), &self.distances(to, clips[1])) else { return };
        let [a, b] = self.corners([from, to], provoking, source == Source::Outline { back: true });
        if let [Some(start), Some(stop)] = weights.map(|at| self.clipped_end(vertices, clips, [a, b, b], at)) {
            let is_cut_off = weights[1][1] < 1.0;
            self.output.line([start, stop], last_pixel && !is_cut_off, &mut self.stipple_phase, source);
        }
    }

    pub fn point(&mut self, vertex: usize, provoking: usize, source: Source) {
        let (clip, window) = (self.homogeneous(vertex), self.scratch.windows[vertex]);
        if !(window[3] > 0.0
            && window[3].is_finite()
            && self.distances(vertex, clip).iter().all(|&inside| inside >= 0.0))
        {
            return;
        }
        let points = &self.current.state.points;
        let mut size = self.draw.vertices.point_size.get(vertex).map_or(points.size, |size| size[0]);
        if points.attenuation != [1.0, 0.0, 0.0] && self.unit.space == Space::Object {
            let (distance, [a, b, c]) = (self.unit.eye(vertex).point().length(), points.attenuation);
            size /= (a + (b + c * distance) * distance).sqrt();
        }
        let [handle] = self.corners([vertex], provoking, source == Source::Outline { back: true });
        self.output.point(End { handle, window }, size.max(points.size_range[0]).min(points.size_range[1]), source);
    }
}
