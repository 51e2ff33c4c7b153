//! The octree: blocks of modules above, which are worked out as they are visited, and one module's parts below.

use super::furniture::{self, Item};
use super::room::{self, Bounds, Cell};
use crate::kit::mesh::{Carry, Mesh};
use crate::kit::patch::Patch;
use fillrate_stream::{Builder, Command, QueryId};
use glam::{Vec3, vec3};

/// Furniture with more triangles than this is split further.
const LEAF_TRIANGLES: u64 = 700;
/// Each cell has so many names for queries: one for each size of block that starts there, then one for each part.
const NAMES: u32 = 128;
const BLOCK_NAMES: u32 = 8;

/// One node within a module.
struct Part {
    bounds: Bounds,
    /// With those of its children.
    triangles: u64,
    draw: Option<Command>,
    children: Vec<usize>,
}

/// The one module, in static vertex buffers. Its first part holds the walls, and has all the others below it.
pub(super) struct Module(Vec<Part>);

impl Module {
    pub fn new(out: &mut Builder) -> Self {
        let (shell, furniture) = (room::shell(), furniture::items());
        let triangles = triangles(shell.iter().chain(furniture.iter().flatten()));
        let draw = Some(upload(shell, out));
        let mut module = Self(vec![Part { bounds: room::bounds([[0; 3]; 2]), triangles, draw, children: Vec::new() }]);
        module.0[0].children = octants(furniture).into_iter().map(|items| module.add(items, out)).collect();
        module
    }

    fn add(&mut self, items: Vec<Item>, out: &mut Builder) -> usize {
        let (bounds, triangles) = (bounds(items.iter().flatten()), triangles(items.iter().flatten()));
        let groups = if triangles > LEAF_TRIANGLES { octants(items) } else { vec![items] };
        let (draw, children) = match <[_; 1]>::try_from(groups) {
            Ok([items]) => (Some(upload(items.concat(), out)), Vec::new()),
            Err(groups) => (None, groups.into_iter().map(|items| self.add(items, out)).collect()),
        };
        self.0.push(Part { bounds, triangles, draw, children });
        self.0.len() - 1
    }
}

/// Sorts whole items by the octant that holds their middle. Nodes are boxed tightly, so no item is shared or cut.
fn octants(items: Vec<Item>) -> Vec<Vec<Item>> {
    let middle = |[least, most]: Bounds| least.midpoint(most);
    let (split, mut octants) = (middle(bounds(items.iter().flatten())), vec![Vec::new(); 8]);
    for item in items {
        octants[middle(bounds(&item)).cmpgt(split).bitmask() as usize].push(item);
    }
    octants.retain(|items| !items.is_empty());
    octants
}

fn bounds<'a>(patches: impl IntoIterator<Item = &'a Patch>) -> Bounds {
    let each = patches.into_iter().map(Patch::bounds);
    each.fold([Vec3::MAX, Vec3::MIN], |[least, most], (low, high)| [least.min(low), most.max(high)])
}

fn triangles<'a>(patches: impl Iterator<Item = &'a Patch>) -> u64 {
    patches.map(|patch| u64::from(2 * patch.cells[0] * patch.cells[1])).sum()
}

/// Lights patches once and for all, puts them in a vertex buffer, and gives their draw.
fn upload(patches: Vec<Patch>, out: &mut Builder) -> Command {
    let lit = |patch: Patch| {
        patch.map(|vertex| {
            let to_lamp = vec3(0.5, 2.2, 0.5) - vertex.position;
            let direct =
                vertex.normal.dot(to_lamp.normalize_or_zero()).max(0.0) / (1.0 + 0.02 * to_lamp.length_squared());
            let light = 0.6 + 0.5 * direct + vertex.normal.dot(vec3(0.06, 0.06, 0.0));
            vertex.color = (vertex.color.truncate() * light).min(Vec3::ONE).extend(1.0);
        })
    };
    let (upload, draw) = patches.into_iter().map(lit).collect::<Mesh>().resident(&[Carry::Color]);
    out.push(upload);
    draw
}

/// A node of the whole octree.
#[derive(Clone, Copy)]
pub(super) enum Node {
    /// The modules from one cell to another, which are more than one.
    Block([Cell; 2]),
    /// A part of the module in a cell.
    Part(Cell, usize),
}

impl Node {
    pub fn spanning(cells: [Cell; 2]) -> Self {
        if cells[0] == cells[1] { Self::Part(cells[0], 0) } else { Self::Block(cells) }
    }

    /// Where its own coordinates start in the building's.
    pub fn origin(self) -> Vec3 {
        match self {
            Self::Block(_) => Vec3::ZERO,
            Self::Part(cell, _) => room::origin(cell),
        }
    }

    /// Its box, in its own coordinates.
    pub fn bounds(self, module: &Module) -> Bounds {
        match self {
            Self::Block(cells) => room::bounds(cells),
            Self::Part(_, part) => module.0[part].bounds,
        }
    }

    /// Its first and its last cell.
    pub fn cells(self) -> [Cell; 2] {
        match self {
            Self::Block(cells) => cells,
            Self::Part(cell, _) => [cell; 2],
        }
    }

    fn modules_across(self) -> [u32; 3] {
        let [first, last] = self.cells();
        [0, 1, 2].map(|axis| last[axis].abs_diff(first[axis]) + 1)
    }

    pub fn triangles(self, module: &Module) -> u64 {
        let part = if let Self::Part(_, part) = self { part } else { 0 };
        u64::from(self.modules_across().iter().product::<u32>()) * module.0[part].triangles
    }

    /// What it draws itself, before its children.
    pub fn draw(self, module: &Module) -> Option<&Command> {
        if let Self::Part(_, part) = self { module.0[part].draw.as_ref() } else { None }
    }

    /// The name of its query, which is the same in every frame.
    pub fn query(self) -> QueryId {
        let within = match self {
            Self::Block(_) => self.modules_across().into_iter().fold(0, u32::max).next_power_of_two().ilog2(),
            Self::Part(_, part) => BLOCK_NAMES + part as u32,
        };
        QueryId(self.cells()[0].iter().fold(0, |name, &at| name << 6 | at as u32) * NAMES + within)
    }

    pub fn children(self, module: &Module) -> Vec<Self> {
        let [first, last] = match self {
            Self::Block(cells) => cells,
            Self::Part(cell, part) => {
                return module.0[part].children.iter().map(|&part| Self::Part(cell, part)).collect();
            }
        };
        let octant = |octant: usize| {
            let mut cells = [first, last];
            for axis in 0..3 {
                let (middle, upper) = (first[axis].midpoint(last[axis]), octant >> axis & 1);
                cells[1 - upper][axis] = middle + upper as i32;
            }
            (0..3).all(|axis| cells[0][axis] <= cells[1][axis]).then(|| Self::spanning(cells))
        };
        (0..8).filter_map(octant).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn the_nodes_share_out_the_triangles_and_each_has_a_query_of_its_own() {
        let module = Module::new(&mut Builder::default());
        assert!((14_700..15_300).contains(&module.0[0].triangles), "{}", module.0[0].triangles);
        let (mut nodes, mut queries, mut drawn) = (vec![Node::spanning([[0; 3], [4; 3]])], BTreeSet::new(), 0);
        while let Some(node) = nodes.pop() {
            assert!(queries.insert(node.query()));
            if let Some(Command::Draw(draw)) = node.draw(&module) {
                drawn += draw.indices.as_ref().unwrap().len() as u64 / 3;
            }
            nodes.extend(node.children(&module));
        }
        assert_eq!(drawn, 125 * module.0[0].triangles);
    }
}
