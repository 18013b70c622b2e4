//! Heft's nodes for Godot 4. The mechanics themselves are in `heft-core`.
//!
//! There are five layers, and each imports only those before it: `engine`, `world`, `systems`,
//! `runtime` and `nodes`. `docs/architecture.md` describes them.

mod engine;
mod nodes;
mod runtime;
mod systems;
mod world;

// gdext's entry point is an unsafe trait, because the engine is trusted to keep its contract.
#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Heft;

    #[gdextension]
    unsafe impl ExtensionLibrary for Heft {
        /// A joint must be seen as it is made, which may be long before any Heft node is.
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene && crate::engine::is_main_thread() {
                crate::runtime::start();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::runtime::shut_down();
            }
        }
    }
}
