//! The caller's pointers, as references. Each is null, or valid for as long as the call lasts.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, HullsmithStatus, Result, guarded, status};

fn is_null(name: &str) -> Failure {
    Failure::argument(name, "is null")
}

pub unsafe fn borrowed<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| is_null(name))
}

pub unsafe fn borrowed_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| is_null(name))
}

pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(is_null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure::argument(name, "the count is too large"))
        }
        _ if !pointer.is_aligned() => Err(Failure::argument(name, "is not aligned")),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(is_null(name));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Failure::argument(name, "is not UTF-8"))
}

/// Stores `value` where the caller asked for it. That place may hold no value yet.
pub unsafe fn store<T>(place: *mut T, value: T, name: &str) -> Result<()> {
    if place.is_null() {
        return Err(is_null(name));
    }
    unsafe { place.write(value) };
    Ok(())
}

/// Gives the caller a new handle, or null if it cannot be made.
pub unsafe fn hand_over<T>(
    place: *mut *mut T,
    name: &str,
    make: impl FnOnce() -> Result<T>,
) -> HullsmithStatus {
    status(|| unsafe {
        store(place, std::ptr::null_mut(), name)?;
        store(place, Box::into_raw(Box::new(make()?)), name)
    })
}

pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// Returns a pointer to rows of numbers, and stores their count. With no rows, or after a failure, it gives null and zero.
pub unsafe fn lend<'a, T: 'a, const N: usize>(
    count: *mut usize,
    rows: impl FnOnce() -> Result<&'a [[T; N]]>,
) -> *const T {
    let rows = guarded(rows).unwrap_or_default();
    _ = unsafe { store(count, rows.len(), "count") };
    if rows.is_empty() { std::ptr::null() } else { rows.as_flattened().as_ptr() }
}
