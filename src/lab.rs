#![allow(missing_docs)]
use std::sync::{LazyLock, Mutex};
static KNOBS: LazyLock<Vec<(String, f64)>> = LazyLock::new(|| {
    std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?))).collect()
});
#[inline]
pub fn knob(name: &str, default: f64) -> f64 {
    KNOBS.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}
pub static STATS: Mutex<Vec<(&'static str, f64)>> = Mutex::new(Vec::new());
fn bump(name: &'static str, v: f64) {
    let mut s = STATS.lock().unwrap();
    match s.iter_mut().find(|k| k.0 == name) {
        Some(k) => k.1 += v,
        None => s.push((name, v)),
    }
}
pub fn count(name: &'static str) {
    bump(name, 1.0)
}
pub fn add(name: &'static str, n: usize) {
    bump(name, n as f64)
}
pub fn lap(name: &'static str) {
    static LAST: Mutex<Option<std::time::Instant>> = Mutex::new(None);
    let now = std::time::Instant::now();
    if let Some(l) = LAST.lock().unwrap().replace(now)
        && !name.is_empty()
    {
        bump(name, (now - l).as_secs_f64() * 1e3)
    }
}

pub static TICKS: [std::sync::atomic::AtomicU64; 8] = [const { std::sync::atomic::AtomicU64::new(0) }; 8];
#[inline(always)] pub fn tick(i: usize) { use std::sync::atomic::Ordering::Relaxed; TICKS[i].store(TICKS[i].load(Relaxed) + 1, Relaxed); }
#[macro_export] macro_rules! kn { ($n:literal, $d:expr) => {{ static V: std::sync::LazyLock<f64> = std::sync::LazyLock::new(|| $crate::knob($n, $d)); *V }} }
