//! Decomposes each mesh once for all of its instances.
//!
//! A hull stays convex under any transform, and its error grows by at most the largest scale. So instances share
//! the hulls that suit the most demanding of them. They get their own only where a setting would not carry over.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Cache;
use super::congruence::originals;
use crate::geometry::{Bounds, Mat4, Rigid, Trs, Vec3};
use crate::{Control, Decomposition, Error, Length, Mesh, Params, Result, decompose_with};

/// An instance does not share hulls that are this much finer than it needs, as they would be far more.
const WIDEST_SHARING: f64 = 4.0;
/// An uneven scale may make the body behind a sheet this much thinner, before the sheet gets its own.
const MOST_THINNING: f64 = 2.0;

/// One mesh, somewhere in the world.
pub(super) struct Request<'a> {
    pub name: &'a str,
    pub mesh: usize,
    pub map: Mat4,
    /// Which of the settings it has. They hold in the world.
    pub params: usize,
    /// What its relative lengths are shares of.
    pub diagonal: f64,
    /// Whether its thickness is its tolerance. Its settings then have the surface method.
    pub is_backed: bool,
}

pub(super) struct Shared {
    pub shapes: Vec<Decomposition>,
    /// For each request, its shape and the transform from that into the world.
    pub places: Vec<(usize, Trs)>,
    /// How many of the shapes came from the cache.
    pub cached: usize,
}

/// What requests must agree in to share their hulls. Numbers are bits.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    mesh: usize,
    params: usize,
    /// What is done to the mesh before it is decomposed.
    baked: Option<Box<[u64; 16]>>,
    /// Whether it is decomposed where it stands, as a region or a mate is near.
    is_in_place: bool,
    is_backed: bool,
    /// The margin, the thickness and the reach.
    lengths: [Option<u64>; 3],
}

/// `value` to six digits, so that rounding in a transform does not tell two instances apart.
pub(crate) fn rounded(value: f64) -> f64 {
    f64::from_bits((value.to_bits() + (1 << 29)) >> 30 << 30)
}

pub(super) struct Sharing<'a> {
    pub meshes: &'a [&'a Mesh],
    pub params: &'a [Params],
    /// Whether a tolerance that is too fine for a mesh gives way to the finest that will do.
    pub is_lenient: bool,
    pub control: &'a Control,
}

impl Sharing<'_> {
    /// Leaves just the shapes of these `requests` in the `cache`.
    pub fn fit(&self, requests: &[Request], cache: &mut Cache) -> Result<Shared> {
        let (originals, bounds) =
            (originals(self.meshes), Vec::from_iter(self.meshes.iter().map(|mesh| mesh.bounds())));
        let zones: Vec<Vec<Bounds>> = self.params.iter().map(zones).collect();
        let (mut variants, mut places) = (BTreeMap::<Variant, Vec<(f64, usize)>>::new(), Vec::new());
        for (index, request) in requests.iter().enumerate() {
            let (mesh, copy) = originals[request.mesh];
            let is_in_place = self.is_near(request, &bounds[request.mesh], &zones[request.params]);
            let (baked, trs) = self.split(request, &(request.map * copy), is_in_place);
            let (params, is_backed) = (&self.params[request.params], request.is_backed);
            let local = |length: Length| rounded(length.resolve(request.diagonal) / trs.scale.amax());
            let lengths =
                [params.margin, params.thickness, params.reach].map(|own| Some(local(own?).to_bits()));
            let baked = baked.map(|map| Box::new(std::array::from_fn(|at| map[at].to_bits())));
            let variant = Variant { mesh, params: request.params, baked, is_in_place, is_backed, lengths };
            variants.entry(variant).or_default().push((local(params.tolerance), index));
            places.push((0, trs));
        }
        let mut jobs = Vec::new();
        for (variant, members) in &mut variants {
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut finest = f64::NEG_INFINITY;
            for &(tolerance, index) in &*members {
                if tolerance > WIDEST_SHARING * finest {
                    finest = tolerance;
                    jobs.push((variant, tolerance, &requests[index]));
                }
                places[index].0 = jobs.len() - 1;
            }
        }
        let size = |job: usize| self.meshes[jobs[job].0.mesh].triangles().len();
        let found = in_parallel(jobs.len(), size, self.control, |job, control| {
            let (variant, tolerance, request) = jobs[job];
            self.decompose(variant, tolerance, request, cache, control)
                .map_err(|error| error.in_object(request.name))
        })?;
        let cached = found.iter().filter(|(key, _)| cache.entries.contains_key(key)).count();
        cache.entries = found.iter().cloned().collect();
        Ok(Shared { shapes: found.into_iter().map(|(_, parts)| parts).collect(), places, cached })
    }

    fn is_near(&self, request: &Request, bounds: &Bounds, zones: &[Bounds]) -> bool {
        let corner = |at: usize| request.map.transform_point(&bounds.corner(at).into()).coords;
        let is_near = |zone: &Bounds| {
            let (params, in_world) =
                (&self.params[request.params], Bounds::of(&Vec::from_iter((0..8).map(corner))));
            // With a cap on the hulls, they may reach anywhere in the bounds, and a little beyond.
            zone.gap(&in_world) <= 2.0 * params.tolerance.resolve(request.diagonal)
        };
        zones.iter().any(is_near)
    }

    /// `map` as what must be done to the mesh itself, if anything, and what can be done to its hulls afterwards.
    fn split(&self, request: &Request, map: &Mat4, is_in_place: bool) -> (Option<Mat4>, Trs) {
        let params = &self.params[request.params];
        let Some(trs) = Trs::of(map).filter(|_| !is_in_place) else {
            let shift = if is_in_place { Vec3::zeros() } else { map.column(3).xyz() };
            return (Some(map.append_translation(&-shift)), Rigid::from(shift).into());
        };
        let is_thinned = request.is_backed && trs.scale.amax() > MOST_THINNING * trs.scale.amin();
        if trs.is_even() || (params.survive_stretching() && !is_thinned) {
            return (None, trs);
        }
        let stretch = trs.scale.map(|scale| rounded(scale.abs() / trs.scale.amax()));
        let scale = trs.scale.map(|scale| trs.scale.amax().copysign(scale));
        (Some(Mat4::new_nonuniform_scaling(&stretch)), Trs { scale, ..trs })
    }

    /// The key of a variant in the cache, and its hulls.
    fn decompose(
        &self,
        variant: &Variant,
        tolerance: f64,
        request: &Request,
        cache: &Cache,
        control: &Control,
    ) -> Result<(String, Decomposition)> {
        let (mesh, asked) = (self.meshes[variant.mesh], &self.params[variant.params]);
        let mesh = match &variant.baked {
            Some(bits) => Cow::Owned(
                mesh.bare(|point| *point).transformed(&Mat4::from_iterator(bits.map(f64::from_bits)))?,
            ),
            None => Cow::Borrowed(mesh),
        };
        let mut params = asked.clone();
        if variant.is_in_place {
            params = params.relative_to(request.diagonal);
        } else {
            (params.regions, params.mates) = Default::default();
        }
        // A length that means the same for this mesh stays as it is, so that the hulls are those of the mesh alone.
        let diagonal = mesh.bounds().diagonal();
        let local = |own: Length, length: f64| match rounded(own.resolve(diagonal)) == length {
            true => own,
            false => Length::Absolute(length),
        };
        params.tolerance = local(params.tolerance, tolerance);
        for (own, bits) in
            [&mut params.margin, &mut params.thickness, &mut params.reach].into_iter().zip(variant.lengths)
        {
            *own = own.zip(bits).map(|(own, bits)| local(own, f64::from_bits(bits)));
        }
        if variant.is_backed {
            params = params.thickness(Length::Absolute(tolerance));
        }
        let key = Cache::key(&mesh, &params);
        let mut parts = match cache.entries.get(&key) {
            Some(known) => known.clone(),
            None => match decompose_with(&mesh, &params, control) {
                Err(Error::ToleranceTooFine { finest, .. }) if self.is_lenient && finest > tolerance => {
                    decompose_with(&mesh, &params.tolerance(Length::Absolute(finest)), control)?
                }
                found => found?,
            },
        };
        if !variant.is_in_place {
            (parts.idle_regions, parts.idle_mates) =
                ((0..asked.regions.len()).collect(), (0..asked.mates.len()).collect());
        }
        parts.sources = mesh.sources.and(asked.mates.iter().map(|mate| &mate.sources));
        Ok((key, parts))
    }
}

/// The bounds of the regions and the mates.
fn zones(params: &Params) -> Vec<Bounds> {
    let regions = params.regions.iter().map(|(region, _)| region.rounded_box());
    regions.map(|(core, radius)| core.grown(radius)).chain(params.mates.iter().map(Mesh::bounds)).collect()
}

/// The results of `count` jobs, or the first one's error. Each thread takes the largest job that is left, so that
/// no more are in memory than there are threads.
fn in_parallel<T: Send>(
    count: usize,
    size: impl Fn(usize) -> usize + Sync,
    control: &Control,
    work: impl Fn(usize, &Control) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&job| std::cmp::Reverse(size(job)));
    let (next, done, own) = (
        AtomicUsize::new(0),
        AtomicUsize::new(0),
        if count == 1 { control.clone() } else { control.silent() },
    );
    let take = || {
        let job = *order.get(next.fetch_add(1, Relaxed))?;
        let result = control.check().and_then(|()| work(job, &own));
        _ = control.reach((done.fetch_add(1, Relaxed) + 1) as f32 / count as f32);
        Some((job, result))
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let mut results: Vec<(usize, Result<T>)> = threads.flat_map_iter(|_| std::iter::from_fn(&take)).collect();
    results.sort_by_key(|(job, _)| *job);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Decomposes each of the named `objects` alone, and copies of one mesh only once.
#[cfg(feature = "cli")]
pub fn decompose_objects(
    objects: &[(String, Mesh)],
    params: &Params,
    control: &Control,
) -> Result<Vec<Decomposition>> {
    params.validate()?;
    let (meshes, params) = (Vec::from_iter(objects.iter().map(|(_, mesh)| mesh)), [params.in_mesh_units()?]);
    let requests: Vec<Request> = (objects.iter().enumerate())
        .map(|(mesh, (name, own))| Request {
            name,
            mesh,
            map: Mat4::identity(),
            params: 0,
            diagonal: own.bounds().diagonal(),
            is_backed: false,
        })
        .collect();
    let sharing = Sharing { meshes: &meshes, params: &params, is_lenient: false, control };
    let Shared { shapes, places, .. } = sharing.fit(&requests, &mut Cache::default())?;
    let placed = |((shape, trs), request): (&(usize, Trs), &Request)| {
        let parts = if *trs == Rigid::identity().into() {
            shapes[*shape].clone()
        } else {
            shapes[*shape].transformed(trs)
        };
        Decomposition { tolerance: params[0].tolerance.resolve(request.diagonal), ..parts }
    };
    Ok(places.iter().zip(&requests).map(placed).collect())
}
