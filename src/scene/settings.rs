//! The settings that each node is decomposed with, from its rules and from the kind of mesh that it has.

use std::collections::btree_map::{BTreeMap, Entry};

use super::LevelParams;
use super::sides::Sides;
use crate::error::require;
use crate::geometry::Vec3;
use crate::{Length, Method, Params, Result, Unit};

/// A hollow is a room if a person could stand in it: its narrowest side has this many metres, and its next this many.
const SMALLEST_ROOM: [f64; 2] = [0.8, 1.8];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Solid,
    /// A solid with a room in it.
    Hollow,
    Sheet,
}

impl Form {
    /// `size` is the mesh's own, and `meters` says how long each of its axes is in the world.
    pub fn of(sides: Sides, size: &Vec3, meters: &Vec3) -> Self {
        let is_room = |size: &Vec3| {
            let mut sides: [f64; 3] = size.component_mul(meters).into();
            sides.sort_by(f64::total_cmp);
            sides[0] >= SMALLEST_ROOM[0] && sides[1] >= SMALLEST_ROOM[1]
        };
        match sides {
            Sides::One => Self::Sheet,
            Sides::Inward if is_room(size) => Self::Sheet,
            Sides::Solid { hollow } if is_room(&hollow) => Self::Hollow,
            _ => Self::Solid,
        }
    }
}

/// The distinct settings so far, in the scene's units.
pub(super) struct Settings<'a> {
    level: &'a LevelParams,
    units: Unit,
    pub all: Vec<Params>,
    known: BTreeMap<(&'a [usize], Form), (usize, bool)>,
}

impl<'a> Settings<'a> {
    pub fn new(level: &'a LevelParams, units: Unit) -> Self {
        Self { level, units, all: Vec::new(), known: BTreeMap::new() }
    }

    /// The index of the settings that these `rules` give, and whether their thickness is still to follow the tolerance.
    pub fn of(&mut self, rules: &'a [usize], form: Form) -> Result<(usize, bool)> {
        let LevelParams { fit, backing, .. } = self.level;
        let new = match self.known.entry((rules, form)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(new) => new,
        };
        let changes = rules.iter().filter_map(|&rule| self.level.rules[rule].fit.as_ref());
        let own = changes.fold(fit.clone(), |own, changed| own.with_changes(fit, changed));
        let mut own = own.units(self.units).in_mesh_units()?;
        own.validate()?;
        own.keep_cavities |= form == Form::Hollow;
        if form == Form::Sheet && !own.is_exact() {
            own.method = Method::Surface;
        }
        let mut is_backed = false;
        if own.method == Method::Surface && own.thickness.is_none() {
            let may_be_backed = own.clone().thickness(Length::Absolute(1.0)).validate().is_ok();
            own.thickness = backing.map(|depth| depth.in_units(Some(self.units))).transpose()?;
            let problem = "cannot go with primitives, `disjoint`, a mate, or caps of under 16 vertices";
            require(
                may_be_backed || own.thickness.is_none_or(|depth| depth.resolve(1.0) == 0.0),
                "backing",
                problem,
            )?;
            is_backed = may_be_backed && backing.is_none();
        }
        self.all.push(own);
        Ok(*new.insert((self.all.len() - 1, is_backed)))
    }
}
