//! Java classes after erasure, as host code needs them at run time.

use super::{FuncId, LayoutId, Type};
use alloc::string::String;
use alloc::vec::Vec;

id! {
    /// A class, interface or array type in [`Module::classes`](super::Module::classes).
    ClassId "#"
}

id! {
    /// A static field in [`Module::globals`](super::Module::globals).
    GlobalId "&"
}

id! {
    /// A virtual method's name and signature in [`Module::selectors`](super::Module::selectors).
    SelectorId "~"
}

record! {
    #[derive(Default)]
    Class {
        /// The binary name, such as `java.util.Map$Entry`; `int[]` for an array.
        name: String,
        superclass: Option<ClassId>,
        /// The direct superinterfaces.
        interfaces: Vec<ClassId>,
        /// The instance fields that this class declares. Inherited ones come before them in an object.
        fields: Vec<Field>,
        /// What each selector runs on an instance of exactly this class, inherited methods included.
        methods: Vec<Implementation>,
        /// Runs the static initialisers, and first those of the superclass.
        initializer: Option<FuncId>,
        /// The element type, if this is an array.
        element: Option<Type>,
        /// The layout, if this is a buffer, a struct in one, or a type in local or private memory.
        layout: Option<LayoutId>,
        /// What an instance is in device code, from `@Value` on the class or a supertype.
        device_type: Option<Type>,
    }
}

record! {
    Field { name: String, ty: Type }
}

record! {
    Implementation { selector: SelectorId, function: FuncId }
}

record! {
    /// A static field that is not a compile-time constant. It is zero until its class is initialised.
    Global { name: String, class: ClassId, ty: Type, is_final: bool }
}

record! {
    /// `params` start with the receiver.
    Selector { name: String, params: Vec<Type>, result: Type }
}
