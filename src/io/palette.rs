//! Colours that tell neighbouring hulls apart.

/// The colour of item `index`, in sRGB from 0 to 1.
pub(crate) fn colour(index: usize) -> [f32; 3] {
    // Steps of the golden ratio keep every hue far from the last few.
    let hue = (0.58 + 0.618_033_988_75 * index as f64).fract() as f32;
    let (low, high) = [(0.30, 0.92), (0.48, 1.0), (0.22, 0.76)][index % 3];
    [0.0, 4.0, 2.0].map(|shift: f32| {
        let strength = (((6.0 * hue + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        low + (high - low) * strength
    })
}
