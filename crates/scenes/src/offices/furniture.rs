//! What stands in a module: three bays of two desks each, and the stairs.

use super::room::{CEILING, FLOOR, PASSAGES};
use crate::kit::circle;
use crate::kit::noise::random;
use crate::kit::patch::Patch;
use glam::{Mat3, Vec3, vec3};

/// Something that the octree does not split.
pub(super) type Item = Vec<Patch>;

const WOOD: Vec3 = vec3(0.72, 0.5, 0.28);
const STEEL: Vec3 = vec3(0.3, 0.31, 0.34);
const BEIGE: Vec3 = vec3(0.88, 0.85, 0.76);
const CLOTH: [Vec3; 3] = [vec3(0.75, 0.25, 0.2), vec3(0.2, 0.55, 0.5), vec3(0.9, 0.66, 0.2)];
const DESK_TOP: f32 = 0.74;

pub(super) fn items() -> Vec<Item> {
    let quarter_turn = Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X);
    let (mut items, mut turn) = (vec![stairs(), railing(), moved(plant(), vec3(-0.95, FLOOR, -4.3))], Mat3::IDENTITY);
    for (number, cloth) in (0..).zip(CLOTH) {
        let placed = |item| moved(item, Vec3::Y * FLOOR).into_iter().map(|patch| patch.rotated(turn)).collect();
        items.extend(bay(number, cloth).into_iter().map(placed));
        turn = quarter_turn * turn;
    }
    items
}

/// The corner towards +x and -z.
fn bay(number: u32, cloth: Vec3) -> Vec<Item> {
    let partitions = [
        block([1.0, 0.0, -4.75], [1.06, 1.1, -3.4], cloth.lerp(BEIGE, 0.5)),
        block([3.2, 0.0, -1.06], [4.75, 1.3, -1.0], cloth.lerp(BEIGE, 0.5)),
        block([1.8, CEILING - FLOOR - 0.08, -2.9], [3.4, CEILING - FLOOR - 0.02, -2.4], Vec3::splat(1.6)),
    ];
    let mut items = vec![partitions.concat(), moved(bookcase(number), vec3(4.42, 0.0, -2.9))];
    for (seat, x) in (0..).zip([1.95, 3.8]) {
        let swivel = Mat3::from_rotation_y(2.0 * random(number, seat, 0) - 1.0);
        let chair = chair(cloth).into_iter().map(|patch| patch.rotated(swivel)).collect();
        let things = [
            (desk(), vec3(0.0, 0.0, 0.0)),
            (computer(), vec3(0.0, DESK_TOP, 0.0)),
            (lamp_and_mug(cloth), vec3(0.58, DESK_TOP, -0.15)),
            (chair, vec3(-0.1, 0.0, 0.95)),
        ];
        items.extend(things.map(|(item, at)| moved(item, at + vec3(x, 0.0, -4.3))));
    }
    items
}

fn desk() -> Item {
    let drawer = |n: u32| block([0.38, 0.06 + 0.21 * n as f32, 0.36], [0.76, 0.25 + 0.21 * n as f32, 0.38], WOOD * 1.1);
    let frame = [
        block([-0.8, DESK_TOP - 0.04, -0.4], [0.8, DESK_TOP, 0.4], WOOD),
        block([-0.78, 0.0, -0.36], [-0.74, DESK_TOP - 0.04, 0.36], WOOD * 0.8),
        block([0.36, 0.0, -0.36], [0.78, DESK_TOP - 0.04, 0.36], WOOD * 0.8),
    ];
    frame.into_iter().chain((0..3).map(drawer)).flatten().collect()
}

fn computer() -> Item {
    let key = |n: u32| {
        let (x, z) = (-0.21 + 0.035 * (n % 12) as f32, 0.2 + 0.035 * (n / 12) as f32);
        block([x, 0.02, z], [x + 0.028, 0.035, z + 0.028], BEIGE * 0.85)
    };
    let parts = [
        turned(vec3(0.0, 0.0, -0.15), 16, &[[0.13, 0.0], [0.12, 0.02], [0.05, 0.04], [0.05, 0.08]], BEIGE),
        block([-0.2, 0.08, -0.34], [0.2, 0.42, 0.05], BEIGE),
        block([-0.165, 0.12, 0.05], [0.165, 0.385, 0.06], vec3(0.05, 0.5, 0.55)),
        block([-0.23, 0.0, 0.18], [0.23, 0.02, 0.36], BEIGE),
    ];
    parts.into_iter().chain((0..48).map(key)).flatten().collect()
}

fn lamp_and_mug(color: Vec3) -> Item {
    let lamp =
        [[0.09, 0.0], [0.08, 0.02], [0.012, 0.04], [0.012, 0.3], [0.13, 0.29], [0.1, 0.38], [0.05, 0.44], [0.0, 0.45]];
    let mug = [[0.035, 0.0], [0.042, 0.1], [0.036, 0.1], [0.03, 0.01], [0.0, 0.01]];
    [turned(Vec3::ZERO, 18, &lamp, color), turned(vec3(-0.12, 0.0, 0.35), 12, &mug, Vec3::ONE)].concat()
}

fn chair(cloth: Vec3) -> Item {
    let seat = [[0.0, 0.42], [0.21, 0.42], [0.25, 0.45], [0.24, 0.49], [0.16, 0.51], [0.0, 0.5]];
    let back = |side: f32| {
        let point = move |u: f32, v: f32| {
            let (across, swell) = (side * (2.0 * u - 1.0), 16.0 * u * (1.0 - u) * v * (1.0 - v));
            vec3(0.21 * across, 0.6 + 0.4 * v, 0.28 - 0.06 * across * across + 0.035 * side * swell)
        };
        Patch::new([8, 6], point).colored(cloth.extend(1.0))
    };
    let leg = |n: u32| {
        let caster = [[0.0, 0.0], [0.025, 0.01], [0.03, 0.035], [0.02, 0.06], [0.0, 0.06]];
        let parts = [block([0.0, 0.06, -0.015], [0.3, 0.09, 0.015], STEEL), turned(Vec3::X * 0.28, 8, &caster, STEEL)];
        let around = circle(n as f32 / 5.0);
        let turn = Mat3::from_cols(vec3(around.x, 0.0, around.y), Vec3::Y, vec3(-around.y, 0.0, around.x));
        parts.into_iter().flatten().map(|patch| patch.rotated(turn)).collect()
    };
    let parts = [
        turned(Vec3::ZERO, 20, &seat, cloth),
        turned(Vec3::ZERO, 8, &[[0.03, 0.06], [0.025, 0.42]], STEEL),
        block([-0.03, 0.42, 0.25], [0.03, 0.66, 0.275], STEEL),
        vec![back(1.0), back(-1.0)],
    ];
    parts.into_iter().chain((0..5).map(leg)).flatten().collect()
}

fn bookcase(number: u32) -> Item {
    let shelf = |n: u32| block([0.0, 0.05 + 0.5 * n as f32, 0.0], [0.34, 0.08 + 0.5 * n as f32, 1.5], WOOD);
    let end = |z: f32| block([0.0, 0.0, z], [0.34, 1.58, z + 0.03], WOOD * 0.8);
    let book = |n: u32| {
        let luck = |which| random(n, number, which);
        let (y, z) = (0.08 + 0.5 * (n / 15) as f32, 0.03 + 0.096 * (n % 15) as f32);
        let color = vec3(luck(1), luck(2), luck(3)) * 0.7 + 0.15;
        block([0.03 + 0.05 * luck(4), y, z], [0.32, y + 0.24 + 0.16 * luck(5), z + 0.085], color)
    };
    (0..4).map(shelf).chain([-0.03, 1.5].map(end)).chain((0..45).map(book)).flatten().collect()
}

fn plant() -> Item {
    let leaf = |n: u32| {
        let (around, reach) = (circle(0.382 * (n / 2) as f32), 0.12 + 0.018 * (n / 2) as f32);
        let side = if n.is_multiple_of(2) { 1.0 } else { -1.0 };
        let point = move |u: f32, v: f32| {
            let at = around * reach * v * v + around.perp() * side * (u - 0.5) * 0.5 * v * (1.0 - v);
            vec3(at.x, 0.36 + (1.5 - 3.0 * reach) * v * (1.5 - 0.6 * v), at.y)
        };
        Patch::new([1, 7], point).colored(vec3(0.2, 0.5 + 0.2 * random(n / 2, 0, 7), 0.2).extend(1.0))
    };
    let pot = [[0.12, 0.0], [0.18, 0.4], [0.16, 0.4], [0.0, 0.36]];
    turned(Vec3::ZERO, 16, &pot, vec3(0.7, 0.35, 0.2)).into_iter().chain((0..24).map(leaf)).collect()
}

/// Open treads that wind round a post, so that one can see through them from storey to storey.
fn stairs() -> Item {
    const TREADS: u32 = 16;
    let middle = PASSAGES[1][0].midpoint(PASSAGES[1][1]).with_y(0.0);
    let tread = |n: u32| {
        let (height, turn) = (0.15 + 0.2 * n as f32, Mat3::from_rotation_y(0.39 * n as f32));
        let parts = [
            block([0.05, height, -0.16], [1.1, height + 0.04, 0.16], WOOD),
            block([1.1, height - 0.1, -0.18], [1.13, height + 0.04, 0.18], STEEL),
        ];
        parts.into_iter().flatten().map(move |patch| patch.rotated(turn))
    };
    let post = turned(Vec3::ZERO, 12, &[[0.07, 0.0], [0.07, 3.2]], STEEL);
    moved((0..TREADS).flat_map(tread).chain(post).collect(), middle)
}

/// Along the two sides of the stairwell that face the aisles.
fn railing() -> Item {
    let [least, most] = PASSAGES[1];
    let (x, z, top) = (most.x + 0.05, most.z + 0.05, FLOOR + 0.95);
    let post = |x: f32, z: f32| block([x, FLOOR, z], [x + 0.03, top, z + 0.03], STEEL);
    let posts = (0..7).flat_map(|n| [post(x, z - 0.5 * n as f32), post(x - 0.5 - 0.3 * n as f32, z)]);
    let rails = [
        block([x - 0.01, top, least.z], [x + 0.04, top + 0.04, z + 0.04], WOOD),
        block([x - 2.35, top, z - 0.01], [x - 0.01, top + 0.04, z + 0.04], WOOD),
    ];
    posts.chain(rails).flatten().collect()
}

fn block(least: [f32; 3], most: [f32; 3], color: Vec3) -> Item {
    Patch::cuboid(least.into(), most.into()).map(|face| face.colored(color.extend(1.0))).into()
}

fn turned(foot: Vec3, sides: u32, outline: &[[f32; 2]], color: Vec3) -> Item {
    vec![Patch::lathe(foot, sides, outline).colored(color.extend(1.0))]
}

fn moved(item: Item, by: Vec3) -> Item {
    item.into_iter().map(|patch| patch.map(|vertex| vertex.position += by)).collect()
}
