//! No row of the function tables goes untested.

use crate::gl::table;
use std::collections::HashSet;

/// The tests that check what calls do. The C program is drawn and compared with Mesa by the `fillrate` package's tests.
const SOURCES: &[&str] = &[
    include_str!("../../../../fillrate/tests/fixtures/opengl/cases.c"),
    include_str!("configs.rs"),
    include_str!("frames.rs"),
    include_str!("geometry.rs"),
    include_str!("lists.rs"),
    include_str!("mod.rs"),
    include_str!("pixels.rs"),
    include_str!("queries.rs"),
    include_str!("state.rs"),
    include_str!("textures.rs"),
    include_str!("windows.rs"),
];

#[test]
fn every_row_is_called_by_some_test() {
    let words = SOURCES.iter().flat_map(|source| source.split(|letter: char| !letter.is_ascii_alphanumeric()));
    let called: HashSet<_> = words.collect::<HashSet<_>>().into_iter().map(|word| table::look_up(word).name).collect();
    let untested: Vec<_> = table::rows().map(|row| row.name).filter(|name| !called.contains(name)).collect();
    assert!(untested.is_empty(), "no test calls {untested:?}");
}

#[test]
fn no_row_is_hidden_by_an_earlier_one() {
    for row in table::rows() {
        assert_eq!(table::look_up(&row.name.replace('*', "2f")).name, row.name);
    }
    assert_eq!(table::rows().map(|row| row.name).collect::<HashSet<_>>().len(), table::rows().count());
}
