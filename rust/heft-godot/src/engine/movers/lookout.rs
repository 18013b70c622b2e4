//! Searches around the movers. Those that are close together share a query.

use std::ops::Range;

use glam::Vec3;
use godot::prelude::*;

use crate::engine::physics::{Found, Physics, Search};

/// A shared query is at most this many times as wide as the widest that it stands for.
const WIDEST_SHARE: f32 = 1.7;

/// What one mover must know of.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub space: Rid,
    pub center: Vec3,
    pub radius: f32,
    pub mask: u32,
}

impl View {
    fn merged(&self, other: &Self) -> Self {
        let (wide, narrow) = match self.radius >= other.radius {
            true => (self, other),
            false => (other, self),
        };
        let towards = narrow.center - wide.center;
        let growth = (towards.length() + narrow.radius - wide.radius).max(0.0) / 2.0;
        Self {
            center: wide.center + towards.normalize_or_zero() * growth,
            radius: wide.radius + growth,
            mask: self.mask | other.mask,
            ..*self
        }
    }
}

struct Query {
    view: View,
    widest_part: f32,
    found: Range<usize>,
}

#[derive(Default)]
pub(super) struct Lookout {
    queries: Vec<Query>,
    found: Vec<Found>,
    answer: Vec<Found>,
}

impl Lookout {
    pub fn clear(&mut self) {
        self.queries.clear();
        self.found.clear();
    }

    /// Returns the query that will cover `view`.
    pub fn watch(&mut self, view: View) -> usize {
        for (index, query) in self.queries.iter_mut().enumerate() {
            let (merged, widest) = (query.view.merged(&view), query.widest_part.max(view.radius));
            if query.view.space == view.space && merged.radius <= WIDEST_SHARE * widest {
                (query.view, query.widest_part) = (merged, widest);
                return index;
            }
        }
        self.queries.push(Query {
            view,
            widest_part: view.radius,
            found: 0..0,
        });
        self.queries.len() - 1
    }

    pub fn search(&mut self, physics: &mut Physics, exclude: &[Rid]) {
        for Query { view, found, .. } in &mut self.queries {
            self.answer.clear();
            let search = Search::bodies(view.space, view.mask, exclude);
            physics.overlaps(search, view.center, view.radius, &mut self.answer);
            *found = self.found.len()..self.found.len() + self.answer.len();
            self.found.append(&mut self.answer);
        }
    }

    /// All that these queries found, sorted by body.
    pub fn found_by(&mut self, queries: impl Iterator<Item = usize>) -> &[Found] {
        self.answer.clear();
        for query in queries {
            self.answer
                .extend_from_slice(&self.found[self.queries[query].found.clone()]);
        }
        self.answer.sort_unstable();
        self.answer.dedup();
        &self.answer
    }
}
