//! Removes hulls by handing their pieces to their neighbours.

use std::sync::Arc;

use super::cluster::Cluster;
use super::piece::Piece;
use super::plan::Job;
use crate::geometry::{argmax, unit};
use crate::knob;

pub(super) fn dissolve(job: &Job, clusters: Vec<Cluster>) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = clusters.into_iter().map(Some).collect();
    for sweep in 0..job.plan.sweeps {
        let mut todo: Vec<usize> = (0..slots.len()).filter(|&i| slots[i].is_some()).collect();
        let partial = sweep >= knob("WHOLE", 1.0) as usize;
        let mut last: Option<usize> = None;
        loop {
            let volume = |i: usize| slots[i].as_ref().unwrap().wrap.polytope.volume();
            let near = |i: usize| {
                last.and_then(|l| slots[l].as_ref())
                    .is_some_and(|l| l.bounds.gap(&slots[i].as_ref().unwrap().bounds) < 0.001)
            };
            let Some(at) = argmax(0..todo.len(), |&at| {
                -volume(todo[at]) + if partial && near(todo[at]) { knob("NEAR", 1.0) } else { 0.0 }
            }) else {
                break;
            };
            let victim = todo.swap_remove(at);
            drain(job, &mut slots, victim, partial);
            last = Some(victim);
        }
    }
    slots.into_iter().flatten().collect()
}

fn drain(job: &Job, slots: &mut [Option<Cluster>], victim: usize, partial: bool) {
    let gauge = &job.gauge;
    let Some(own) = slots[victim].take() else { return };
    let reach = knob("REACH", 1.0) * gauge.limit;
    let near: Vec<usize> = (0..slots.len())
        .filter(|&i| slots[i].as_ref().is_some_and(|c| c.bounds.gap(&own.bounds) <= reach))
        .collect();
    let mut takers: Vec<Cluster> = near.iter().map(|&i| slots[i].clone().unwrap()).collect();
    if !partial && !own.wrap.polytope.points.iter().all(|p| takers.iter().any(|t| t.sees(gauge, p))) {
        slots[victim] = Some(own);
        return;
    }
    let smallest = (knob("SMALL", 1.5) * gauge.limit).max(knob("FRAC", 0.15) * own.bounds.diagonal());
    struct Node {
        piece: Arc<Piece>,
        takers: Vec<usize>,
        children: std::ops::Range<usize>,
        taken: bool,
    }
    let mut nodes: Vec<Node> = own
        .pieces
        .iter()
        .map(|p| Node { piece: p.clone(), takers: (0..takers.len()).collect(), children: 0..0, taken: false })
        .collect();
    let mut at = 0;
    let mut stuck = false;
    while at < nodes.len() {
        let piece = nodes[at].piece.clone();
        let centre = piece.bounds.centre();
        let radius = 0.5 * piece.bounds.diagonal();
        let mut order: Vec<(f64, usize)> =
            nodes[at].takers.iter().map(|&t| (takers[t].wrap.height(&centre), t)).collect();
        order.retain(|&(h, t)| {
            h < radius + reach + knob("FAR", 0.0) * own.bounds.diagonal()
                && takers[t].sees(gauge, &piece.cloud.support(&unit(takers[t].bounds.centre() - centre)).1)
        });
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(_, t) in order.iter().take(knob("TAKERS", 4.0) as usize) {
            if let Some(wrap) = takers[t].wrap_with(gauge, &piece.cloud, &piece.bounds) {
                takers[t].absorb(&[piece.clone()], wrap);
                nodes[at].taken = true;
                break;
            }
        }
        if !nodes[at].taken {
            if 2.0 * radius > smallest && !order.is_empty() && piece.halves(gauge.solid).len() == 2 {
                let first = nodes.len();
                let list = nodes[at].takers.clone();
                nodes.extend(piece.halves(gauge.solid).iter().map(|h| Node {
                    piece: h.clone(),
                    takers: list.clone(),
                    children: 0..0,
                    taken: false,
                }));
                nodes[at].children = first..nodes.len();
            } else {
                stuck = true;
                if !partial {
                    break;
                }
            }
        }
        at += 1;
    }
    if stuck {
        if !partial {
            slots[victim] = Some(own);
            return;
        }
        let mut intact = vec![true; nodes.len()];
        for i in (0..nodes.len()).rev() {
            intact[i] = !nodes[i].taken && nodes[i].children.clone().all(|c| intact[c]);
        }
        let mut left = Vec::new();
        let mut stack: Vec<usize> = (0..own.pieces.len()).collect();
        while let Some(i) = stack.pop() {
            if intact[i] {
                left.push(nodes[i].piece.clone())
            } else {
                stack.extend(nodes[i].children.clone())
            }
        }
        match Cluster::of(gauge, left) {
            Some(c) => slots[victim] = Some(c),
            None => {
                slots[victim] = Some(own);
                return;
            }
        }
    }
    for (i, t) in near.into_iter().zip(takers) {
        slots[i] = Some(t);
    }
}
