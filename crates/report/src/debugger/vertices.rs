//! A draw's vertices, as the log gives them and as the transform unit leaves them.

use crate::table::Table;
use fillrate_gpu::TransformedVertex;
use fillrate_stream::{Attribute, Vertices};
use serde::{Serialize, Serializer};

/// Named lists of numbers, which JSON has as an object.
#[derive(Debug)]
struct Values(Vec<(String, Vec<f32>)>);

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, numbers)| (name, numbers)))
    }
}

#[derive(Debug, Serialize)]
struct Vertex {
    before: Values,
    after: Values,
}

#[derive(Debug, Default)]
pub(super) struct VertexList {
    pub before: Vertices,
    pub after: Vec<TransformedVertex>,
}

impl Serialize for VertexList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl VertexList {
    /// Tables of the first `count`, before and after.
    pub fn tables(&self, count: usize) -> [Table; 2] {
        let mut tables = [Table::words(), Table::words()].map(|table| table.with_figures_in([0]));
        for (index, Vertex { before, after }) in self.iter().take(count).enumerate() {
            for (table, Values(values)) in tables.iter_mut().zip([before, after]) {
                if index == 0 {
                    table.row(["Vertex"].into_iter().chain(values.iter().map(|(name, _)| &name[..])));
                }
                let cell = |(_, numbers): &(_, Vec<f32>)| numbers.iter().map(short).collect::<Vec<_>>().join(" ");
                table.row([index.to_string()].into_iter().chain(values.iter().map(cell)));
            }
        }
        tables
    }

    fn iter(&self) -> impl Iterator<Item = Vertex> {
        let vertex = |(index, after)| Vertex { before: given(&self.before, index), after: transformed(after) };
        self.after.iter().enumerate().map(vertex)
    }
}

fn given(vertices: &Vertices, index: usize) -> Values {
    let named = vertices.named().map(|(name, attribute)| (name.to_owned(), attribute));
    let sets = vertices.texcoords.iter().enumerate().map(|(set, attribute)| (format!("texcoord{set}"), attribute));
    let value =
        |(name, attribute): (_, &Attribute)| Some((name, attribute.get(index)?[..attribute.components()].to_vec()));
    Values(named.into_iter().chain(sets).filter_map(value).collect())
}

fn transformed(vertex: &TransformedVertex) -> Values {
    let [red, green, blue, _] = vertex.secondary;
    let mut values = Vec::from_iter(vertex.clip.map(|clip| ("clip".to_owned(), clip.to_vec())));
    values
        .extend([("window", vertex.window), ("color", vertex.color)].map(|(name, it)| (name.to_owned(), it.to_vec())));
    values.push(("secondary".to_owned(), vec![red, green, blue]));
    values.extend(vertex.texcoords.iter().enumerate().map(|(stage, it)| (format!("stage{stage}"), it.to_vec())));
    Values(values)
}

/// A number to four decimals, without trailing zeros.
fn short(number: &f32) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        0.001..1e7 => format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => format!("{number:.2e}"),
    }
}
