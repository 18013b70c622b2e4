//! Fingers: their shape, how they close on a surface, and what a bare hand means by them.

mod fitting;
mod gesture;
mod palm;
mod skeleton;

pub use fitting::{FingerFitter, Touchable};
pub use gesture::{BareHand, Gesture, JOINT_COUNT};
pub use palm::{PalmFit, fit_to_palm};
pub use skeleton::{FIST, FingerPose, HandPose, HandSkeleton, RELAXED};
