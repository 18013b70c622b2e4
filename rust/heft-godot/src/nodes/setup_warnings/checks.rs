//! Checks of settings and surroundings that several classes share.

use godot::classes::XrController3D;
use godot::prelude::*;

use super::{Warnings, bodies, scene};
use crate::nodes::HeftWater;

impl Warnings {
    pub(super) fn check_above_zero(&self, label: &str, value: f32, outcome: &str) {
        self.add_if(
            value <= 0.0,
            &format!("{label} is 0, so {outcome}. Raise it."),
        );
    }

    pub(super) fn check_limits(&self, lower: f32, upper: f32) {
        self.add_if(
            lower >= upper,
            "Lower Limit is not below Upper Limit. Swap or widen them, or turn off Use Limits.",
        );
    }

    pub(super) fn check_water(&self) {
        self.add_if(
            !scene::is_lone_part(&self.node) && !scene::has::<HeftWater>(&self.node),
            "There is no water in this scene. Add a HeftWater to it, or to the level that it is \
             used in.",
        );
    }

    pub(super) fn check_controller(&self) {
        self.add_if(
            scene::ancestor::<XrController3D>(&self.node)
                .is_some_and(|controller| controller.get_tracker().is_empty()),
            "Its XRController3D follows no tracker. Set the controller's Tracker to left_hand or \
             right_hand.",
        );
    }

    pub(super) fn check_field_mask(&self, mask: u32) {
        self.check_mask(mask, "body with a WhaliumComponent", bodies::cargo_layers);
    }

    /// A scene with no `kind` at all passes, since a game may well add them later.
    pub(super) fn check_mask(
        &self,
        mask: u32,
        kind: &str,
        layers_in_scene: fn(&Gd<Node>) -> Vec<u32>,
    ) {
        if mask == 0 {
            let cure = format!("Turn on the layer of each {kind} that it should meet.");
            return self.add_if(true, &format!("Collision Mask is empty. {cure}"));
        }
        self.add_if(
            !scene::is_lone_part(&self.node)
                && scene::are_all_unfit(
                    layers_in_scene(&self.node)
                        .iter()
                        .map(|layers| layers & mask != 0),
                ),
            &format!(
                "Collision Mask meets no {kind} in the scene. Turn on a layer that is in their \
                 Collision Layer."
            ),
        );
    }
}
