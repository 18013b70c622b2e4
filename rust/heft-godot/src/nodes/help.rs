//! The classes' help, for the generator of the manual's reference. Godot gives it to no script.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init, internal)]
struct HeftHelp;

#[godot_api]
impl HeftHelp {
    /// The XML that the editor is given, with one document for each class.
    #[func]
    fn documents() -> PackedStringArray {
        godot::docs::__gather_xml_docs()
            .map(|xml| GString::from(&xml))
            .collect()
    }
}
