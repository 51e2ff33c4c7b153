//! Tables for a page.

use askama::Template;

/// A table. Every cell is text, which the template escapes.
#[derive(Template, Default)]
#[template(path = "grid.html")]
pub(super) struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub sortable: bool,
    /// The reader can choose a row.
    selectable: bool,
}

pub(super) struct Column {
    title: String,
    figures: bool,
    tip: String,
}

impl Column {
    pub fn words(title: impl Into<String>) -> Self {
        Self { title: title.into(), figures: false, tip: String::new() }
    }

    pub fn figures(title: impl Into<String>) -> Self {
        Self { figures: true, ..Self::words(title) }
    }

    pub fn with_tip(self, tip: impl Into<String>) -> Self {
        Self { tip: tip.into(), ..self }
    }
}

pub(super) struct Row {
    pub class: Option<&'static str>,
    /// Names and values of `data-` attributes, for the page's script.
    pub data: Vec<(&'static str, String)>,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    text: String,
    /// The number by which the cell sorts; its text if absent.
    sort_key: Option<f64>,
    tip: String,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn figure(value: f64, show: impl FnOnce(f64) -> String) -> Self {
        Self { sort_key: Some(value), ..Self::text(show(value)) }
    }

    pub fn with_tip(self, tip: impl Into<String>) -> Self {
        Self { tip: tip.into(), ..self }
    }
}

impl Grid {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), ..Self::default() }
    }

    /// A column of names, and one of figures for each label.
    pub fn by_chip<'a>(first: &str, labels: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new([Column::words(first)].into_iter().chain(labels.into_iter().map(Column::figures)))
    }

    pub fn sortable(self) -> Self {
        Self { sortable: true, ..self }
    }

    pub fn selectable(self) -> Self {
        Self { selectable: true, ..self }
    }

    /// Appends a row, filled up with empty cells.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> &mut Row {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        cells.resize_with(self.columns.len(), Cell::default);
        self.rows.push(Row { class: None, data: Vec::new(), cells });
        self.rows.last_mut().expect("it was just pushed")
    }
}
