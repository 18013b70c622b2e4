use fastrand::Rng;
use heft_core::dynamics::{Body, Islands, PairRules, QueryPlan, QuerySphere, Role};

use crate::{between, vector};

fn spheres(rng: &mut Rng) -> Vec<QuerySphere> {
    let sphere = |_| QuerySphere {
        space: rng.u64(0..2),
        center: vector(rng, 3.0),
        radius: between(rng, 0.1, 0.9),
        mask: 1 << rng.u32(0..4),
    };
    (0..60).map(sphere).collect()
}

#[test]
fn islands_are_the_connected_groups_of_overlapping_spheres() {
    let (mut rng, mut islands) = (Rng::with_seed(1), Islands::default());
    for _ in 0..50 {
        let spheres = spheres(&mut rng);
        islands.build(&spheres, std::iter::empty());
        let touch = |a: usize, b: usize| {
            let (a, b) = (&spheres[a], &spheres[b]);
            a.space == b.space && a.center.distance(b.center) < a.radius + b.radius
        };
        assert_eq!(islands.iter().flatten().count(), spheres.len());
        for island in islands.iter() {
            let mut flooded = vec![island[0]];
            while let Some(next) = (0..spheres.len())
                .find(|b| !flooded.contains(b) && flooded.iter().any(|a| touch(*a, *b)))
            {
                flooded.push(next);
            }
            flooded.sort_unstable();
            assert_eq!(island, flooded);
        }
    }
}

#[test]
fn each_sphere_lies_inside_the_query_that_covers_it() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..50 {
        let (spheres, mut plan) = (spheres(&mut rng), QueryPlan::default());
        let chosen: Vec<usize> = spheres.iter().map(|sphere| plan.cover(*sphere)).collect();
        let queries: Vec<_> = plan.queries().collect();
        assert!(queries.len() < spheres.len());
        for (sphere, index) in spheres.iter().zip(chosen) {
            let query = queries[index];
            assert!(query.center.distance(sphere.center) + sphere.radius < query.radius + 1e-4);
            assert_eq!(
                (query.space, query.mask & sphere.mask),
                (sphere.space, sphere.mask)
            );
        }
    }
}

#[test]
fn each_rule_changes_the_responses_that_it_names() {
    let [a, b] = [1, 2].map(|id| {
        let mut body = Body::default();
        body.reset(id);
        body.role = Role::Driven;
        body
    });
    let with = |add: fn(&mut PairRules)| {
        let mut rules = PairRules::default();
        add(&mut rules);
        let [first, second] = rules.responses(&a, &b);
        assert_eq!(rules.responses(&b, &a), [second, first]);
        [first, second]
    };
    assert_eq!(with(|_| {}), [true, true]);
    assert_eq!(with(|rules| rules.ignore(2, 1)), [false, false]);
    assert_eq!(with(|rules| rules.forbid_push(1, 2)), [true, false]);
    assert_eq!(with(|rules| rules.pass_through_all(1)), [false, true]);
    assert_eq!(with(|rules| rules.join_group(1, 7)), [true, true]);
    assert_eq!(
        with(|rules| (1..3).for_each(|id| rules.join_group(id, 7))),
        [false, false]
    );
}
