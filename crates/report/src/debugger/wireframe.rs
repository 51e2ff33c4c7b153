//! The edges of a draw's triangles, over a picture.

use crate::picture::{Picture, Rgb};

const INK: Rgb = [255, 230, 0];

/// The picture dimmed, with the triangles' edges on top.
pub(super) fn over(mut picture: Picture, triangles: &[[[f32; 2]; 3]]) -> Picture {
    picture.pixels.iter_mut().for_each(|pixel| *pixel = pixel.map(|channel| channel / 2));
    for &[a, b, c] in triangles {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| draw_line(&mut picture, edge));
    }
    picture
}

/// Takes one pixel in each column or row, whichever there are more of, as far as they lie in the picture.
fn draw_line(picture: &mut Picture, [from, to]: [[f32; 2]; 2]) {
    let size = [picture.width, picture.height].map(|side| side as f32);
    let major = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let minor = 1 - major;
    let slope = (to[minor] - from[minor]) / (to[major] - from[major]);
    let (first, end) = (from[major].min(to[major]).floor(), from[major].max(to[major]).ceil());
    for along in first.max(0.0) as usize..end.min(size[major]) as usize {
        let across = from[minor] + (along as f32 + 0.5 - from[major]) * slope;
        // An edge on the right or the bottom border is shown in the last pixel.
        if (0.0..=size[minor]).contains(&across) {
            let mut place = [along; 2];
            place[minor] = across.min(size[minor] - 1.0) as usize;
            picture.pixels[place[1] * picture.width as usize + place[0]] = INK;
        }
    }
}
