//! The values of flags that are more than one number.

use crate::geometry::Vec3;

/// Exactly `N` numbers with commas between.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |word: &str| word.trim().parse().map_err(|_| format!("`{word}` is not a number"));
    let numbers: Vec<f64> = text.split(',').map(number).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|found: Vec<f64>| format!("expected {N} numbers, found {}", found.len()))
}

/// An axis such as `-y`, or three numbers.
pub fn direction(text: &str) -> Result<[f64; 3], String> {
    let (sign, letter) = text.strip_prefix('-').map_or((1.0, text), |letter| (-1.0, letter));
    match ["x", "y", "z"].iter().position(|axis| letter.eq_ignore_ascii_case(axis)) {
        Some(axis) => Ok(Vec3::ith(axis, sign).into()),
        None => numbers(text).map_err(|_| "expected x, y, z, or three numbers".into()),
    }
}
