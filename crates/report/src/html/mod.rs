//! Self-contained pages that work offline. Every name reaches them through a template, which escapes it.

mod charts;
mod frames;
mod grid;
mod report;
mod sweep;
mod tables;
mod time_chart;

/// A share as a CSS length.
fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// A log's name without its folders, which are the user's own business.
fn file_name(log: &str) -> &str {
    std::path::Path::new(log).file_name().and_then(|name| name.to_str()).unwrap_or(log)
}
