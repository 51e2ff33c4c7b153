//! How far the mean of a sample of frames may lie from that of all frames.

use crate::Totals;

/// Half the 95% confidence interval of the mean frame time, as a share of it, for a sample of one frame in `every`.
/// One frame says nothing of the spread.
pub(crate) fn error(sample: &Totals, every: u64) -> Option<f64> {
    let degrees = sample.frames.checked_sub(1).filter(|&degrees| degrees > 0)?;
    let (count, mean) = (sample.frames as f64, sample.frame_seconds());
    let variance = (sample.squared_seconds - count * mean * mean).max(0.0) / degrees as f64;
    let unseen = 1.0 - 1.0 / every as f64;
    Some(student(degrees) * (variance * unseen / count).sqrt() / mean).filter(|error| error.is_finite())
}

/// The 97.5th percentile of Student's t. Past the table, a series in one over the degrees is right to 0.4%.
fn student(degrees: u64) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let inverse = 1.0 / degrees as f64;
    TABLE.get(degrees as usize - 1).copied().unwrap_or(1.96 + (2.372 + 2.823 * inverse) * inverse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_that_of_a_textbook() {
        // Frames of 1, 2 and 3 seconds: mean 2, deviation 1. A quarter of all frames leaves three quarters unseen.
        let mut sample = Totals { frames: 3, squared_seconds: 14.0, ..Totals::default() };
        sample.stats.seconds = 6.0;
        assert!((error(&sample, 4).unwrap() - 4.303 * 0.5 / 2.0).abs() < 1e-9);
        assert_eq!(error(&Totals { frames: 1, ..sample }, 4), None);
        for (degrees, published) in [(7, 2.365), (10, 2.228), (30, 2.042)] {
            assert!((student(degrees) / published - 1.0).abs() < 0.004);
        }
    }
}
