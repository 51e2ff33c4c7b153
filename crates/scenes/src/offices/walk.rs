//! One frame's way down the octree, from front to back.
//!
//! Every kind of culling draws in the same order, so even fragments of equal depth come out alike.

use super::octree::{Module, Node};
use super::portals::Sight;
use super::room::{self, Bounds};
use crate::kit::camera::Camera;
use fillrate_stream::{Builder, Command, Group, QueryId, TestBox};
use glam::Mat4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Culling {
    None,
    /// The host drops the nodes that are out of view.
    Frustum,
    /// The chip also tests the box of each node that is left.
    Octree,
    /// The same, but a node that showed a pixel a frame ago is drawn with no test and no wait.
    Coherent,
}

enum Step {
    Visit(Node),
    Send(Box<Command>),
}

pub(super) struct Walk {
    camera: Camera,
    sight: Sight,
    culling: Culling,
    /// Nodes within so many modules of the camera's are sent in full, hidden or not.
    reach: i32,
    /// What is left to do, last first.
    steps: Vec<Step>,
}

impl Walk {
    pub fn new(camera: Camera, size: (u32, u32), side: i32, culling: Culling, reach: i32) -> Self {
        let steps = vec![Step::Visit(Node::spanning([[0; 3], [side - 1; 3]]))];
        Self { sight: Sight::new(&camera, size, side), camera, culling, reach, steps }
    }

    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self, module: &Module, out: &mut Builder) -> bool {
        match self.steps.pop() {
            Some(Step::Visit(node)) => self.visit(node, module, out),
            Some(Step::Send(command)) => _ = out.push(*command),
            None => {}
        }
        !self.steps.is_empty()
    }

    fn visit(&mut self, node: Node, module: &Module, out: &mut Builder) {
        let placed = |node: Node| node.bounds(module).map(|corner| corner + node.origin());
        if self.culling != Culling::None && !self.sight.is_in_view(placed(node)) {
            return;
        }
        self.camera.place(Mat4::from_translation(node.origin()), out);
        if matches!(self.culling, Culling::Octree | Culling::Coherent) {
            // Unless a result must last until the next frame, one query serves for all.
            let query = if self.culling == Culling::Coherent { node.query() } else { QueryId(0) };
            let [least, most] = node.bounds(module);
            let test = TestBox::default().with_query(query).with_least(least.into()).with_most(most.into());
            let (test, group) = (Command::TestBox(test), Group::default().with_query(query));
            if self.is_omitted(node, placed(node)) {
                let group = group.with_omitted_triangles(node.triangles(module));
                out.push(test).push(Command::BeginGroup(group)).push(Command::EndGroup);
                return;
            }
            self.steps.push(Step::Send(Box::new(Command::EndGroup)));
            if self.culling == Culling::Coherent {
                // Counting the node's own fragments tells the next frame whether it is still visible.
                out.push(Command::BeginGroup(group.clone().with_inverted(true))).push(test).push(Command::EndGroup);
                out.push(Command::BeginGroup(group)).push(Command::BeginQuery(query));
                self.steps.push(Step::Send(Box::new(Command::EndQuery(query))));
            } else {
                out.push(test).push(Command::BeginGroup(group));
            }
        }
        if let Some(draw) = node.draw(module) {
            out.push(draw.clone());
        }
        let (eye, mut children) = (self.camera.eye, node.children(module));
        let distance = |&child: &Node| {
            let [least, most] = placed(child);
            eye.clamp(least, most).distance_squared(eye)
        };
        children.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        self.steps.extend(children.into_iter().map(Step::Visit));
    }

    fn is_omitted(&self, node: Node, bounds: Bounds) -> bool {
        let (home, [first, last]) = (room::cell_at(self.camera.eye), node.cells());
        let is_near = (0..3).all(|axis| (first[axis] - self.reach..=last[axis] + self.reach).contains(&home[axis]));
        // The chip passes a box that reaches the near plane untested, and would go on to its children.
        !is_near && !self.camera.reaches_near_plane(bounds) && !self.sight.may_show(bounds, [first, last])
    }
}
