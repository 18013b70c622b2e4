//! Heft's nodes for Godot 4. The mechanics themselves are in `heft-core`.

mod buttons;
mod changes;
mod departures;
mod engine;
mod fencing;
mod glove;
mod holding;
mod interpolation;
mod mechanisms;
mod nodes;
mod paddling;
mod report;
mod runtime;
mod scale;
mod setting;
mod setup_warnings;
mod standstill;

// gdext's entry point is an unsafe trait, because the engine is trusted to keep its contract.
#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Heft;

    #[gdextension]
    unsafe impl ExtensionLibrary for Heft {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::runtime::shut_down();
            }
        }
    }
}
