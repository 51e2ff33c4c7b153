//! Figures as people read them: few digits, and always a unit. A megabyte is a million bytes.

use std::fmt::Display;

/// What stands for a ratio of nothing to nothing.
pub(crate) const NO_FIGURE: &str = "-";

/// `part / whole`, unless there is no whole.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: f64) -> String {
    let digits = format!("{:.0}", number.abs());
    let mut text = String::from(if number <= -0.5 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number to about three significant digits, and whole from a hundred up.
pub(crate) fn brief(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        99.95.. => grouped(number),
        9.995.. => format!("{number:.1}"),
        0.1.. => format!("{number:.2}"),
        0.01.. => format!("{number:.3}"),
        0.0001.. => format!("{number:.5}"),
        _ => format!("{number:.2e}"),
    }
}

/// A number and a noun that takes an s.
pub fn count(number: u64, noun: impl Display) -> String {
    format!("{} {noun}{}", grouped(number as f64), if number == 1 { "" } else { "s" })
}

/// A counter's unit, such as `vertices`, as it follows this number.
pub(crate) fn unit_after(number: f64, unit: &str) -> &str {
    match unit {
        _ if number != 1.0 => unit,
        "boxes" => "box",
        "entries" => "entry",
        "passes" => "pass",
        "queries" => "query",
        "vertices" => "vertex",
        _ => unit.strip_suffix('s').unwrap_or(unit),
    }
}

/// Seconds as milliseconds.
pub(crate) fn milliseconds(seconds: f64) -> String {
    format!("{} ms", brief(seconds * 1e3))
}

/// A difference of seconds as milliseconds, with its sign.
pub(crate) fn signed_milliseconds(seconds: f64) -> String {
    if seconds.abs() < 5e-7 { "0.000 ms".to_owned() } else { format!("{:+.3} ms", seconds * 1e3) }
}

/// The rate of frames that take this long.
pub(crate) fn frame_rate(seconds: f64) -> String {
    ratio(1.0, seconds).map_or(NO_FIGURE.to_owned(), |rate| format!("{rate:.1} fps"))
}

/// A figure, with a mark if it is unsound.
pub(crate) fn marked(figure: String, unsound: bool) -> String {
    if unsound { figure + " (UNSOUND)" } else { figure }
}

/// A figure, with any remark in brackets.
pub(crate) fn remarked(figure: String, remark: Option<impl Display>) -> String {
    match remark {
        Some(remark) => format!("{figure} ({remark})"),
        None => figure,
    }
}

/// Bytes as megabytes.
pub fn megabytes(bytes: f64) -> String {
    let megabytes = bytes / 1e6;
    if megabytes > 0.0 && megabytes < 0.005 { "<0.01 MB".to_owned() } else { format!("{megabytes:.2} MB") }
}

/// `part` as a percentage of `whole`.
pub(crate) fn share(part: f64, whole: f64) -> String {
    match ratio(100.0 * part, whole) {
        Some(percent) if percent > 0.0 && percent < 0.05 => "<0.1%".to_owned(),
        Some(percent) => format!("{percent:.1}%"),
        None => NO_FIGURE.to_owned(),
    }
}

/// The growth from `old` to `new` in percent, with its sign.
pub fn growth(old: f64, new: f64) -> String {
    match ratio(new - old, old) {
        _ if old == new => "0%".to_owned(),
        Some(growth) if growth > 0.0 => format!("+{}%", brief(100.0 * growth)),
        Some(growth) => format!("{}%", brief(100.0 * growth)),
        None => "from zero".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0.0, 999.4, 999.5, -1234567.0].map(grouped), ["0", "999", "1,000", "-1,234,567"]);
    }

    #[test]
    fn one_of_a_unit_is_singular() {
        let units = ["draws", "core clocks", "passes", "vertices"];
        assert_eq!(units.map(|unit| unit_after(1.0, unit)), ["draw", "core clock", "pass", "vertex"]);
        assert_eq!([0.0, 1.5, 2.0].map(|number| unit_after(number, "draws")), ["draws"; 3]);
    }

    #[test]
    fn a_small_figure_never_reads_as_zero() {
        assert_eq!(
            [1234.5, 12.34, 0.5, 0.0123, 0.00042, 3e-7].map(brief),
            ["1,234", "12.3", "0.50", "0.012", "0.00042", "3.00e-7"]
        );
        assert_eq!([0.0, 64.0, 2_457_600.0].map(megabytes), ["0.00 MB", "<0.01 MB", "2.46 MB"]);
    }

    #[test]
    fn growth_has_a_sign_and_survives_zero() {
        assert_eq!(
            [(200.0, 250.0), (200.0, 150.0), (0.0, 1.0), (0.0, 0.0)].map(|(old, new)| growth(old, new)),
            ["+25.0%", "-25.0%", "from zero", "0%"]
        );
    }
}
