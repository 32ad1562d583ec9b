//! A module: a whole host program with its kernels, or kernels alone.

use super::{
    Axis, Class, ClassId, FuncId, Function, Geometry, Global, GlobalId, LaunchFacts, Layout, LayoutId, Pointee,
    Selector, SelectorId, Table, TensorMap, TupleId, Type,
};
use crate::span::{FileId, Span};
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub stage: Stage,
    pub float: FloatMode,
    /// The files that spans point into.
    pub sources: Vec<SourceName>,
    pub layouts: Table<LayoutId, Layout>,
    pub tuples: Table<TupleId, Tuple>,
    pub classes: Table<ClassId, Class>,
    pub globals: Table<GlobalId, Global>,
    pub selectors: Table<SelectorId, Selector>,
    pub hooks: Vec<HookTarget>,
    pub calls: Table<CallId, InlinedCall>,
    pub kernels: Table<KernelId, Kernel>,
    pub functions: Table<FuncId, Function>,
}

keywords! {
    #[derive(Default)]
    Stage {
        /// The source as written, with HAT calls still plain invokes.
        #[default]
        Java "java",
        /// Kernels only, in `gpu` and `tile` ops and `core`'s structured control flow.
        Gpu "gpu",
        /// As `gpu`, and mapped onto whole groups of hardware threads.
        Optimized "optimized",
        /// Basic blocks and branches.
        Flat "flat",
    }
}

keywords! {
    /// How far device code may depart from the JVM's floating-point results.
    #[derive(Default)]
    FloatMode {
        /// The JVM's bits.
        Exact "exact",
        /// `a*b+c` may fuse, and `(float) Math.exp(aFloat)` and its kin may be computed in float.
        #[default]
        Default "default",
        /// Reordering, approximations and TF32 as well.
        Fast "fast",
    }
}

record! {
    SourceName { file: FileId, name: String, is_library: bool }
}

record! {
    Tuple { elements: Vec<Type> }
}

keywords! {
    /// The static methods of the bundled class `milliner.Hooks`, by name. The runtime calls them, so a host module
    /// always holds them.
    Hook {
        /// `(char[] text) -> String`, for string constants.
        String "string",
        /// `(int classId) -> Class`, for class literals.
        Class "classOf",
        /// `(long index, long length)`. This one and those below throw.
        IndexOutOfBounds "indexOutOfBounds",
        /// `(long index, long length)`
        ArrayIndexOutOfBounds "arrayIndexOutOfBounds",
        /// `(int length)`
        NegativeArraySize "negativeArraySize",
        NullPointer "nullPointer",
        DivideByZero "divideByZero",
        /// `(int classOfValue, int classId)`
        ClassCast "classCast",
        /// `(Object value)`
        ArrayStore "arrayStore",
        StackOverflow "stackOverflow",
        /// `(Throwable cause)`
        InitializerFailed "initializerFailed",
        /// `(Throwable uncaught) -> char[]`, which does not throw: its `toString`, then a line for each cause.
        Describe "describe",
    }
}

record! {
    HookTarget { hook: Hook, function: FuncId }
}

id! {
    /// An inlined call in [`Module::calls`]. A call's own location only names earlier calls.
    CallId "<"
}

/// Where an instruction came from, and through which inlined calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Loc {
    pub span: Span,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<CallId>,
}

impl From<Span> for Loc {
    fn from(span: Span) -> Self {
        Self { span, call: None }
    }
}

record! {
    InlinedCall { callee: String, at: Loc }
}

id! {
    /// A kernel in [`Module::kernels`].
    KernelId "?"
}

record! {
    /// From the `gpu` stage on, its function takes the *arguments* (the Java parameters that are not contexts), then
    /// the `added` parameters. No pass removes a parameter.
    Kernel {
        /// `package.Class#method`.
        name: String,
        function: FuncId,
        kind: KernelKind,
        /// Whether the source can reach a barrier, which rounds the range up to whole groups. Set by lowering.
        has_barrier: bool,
        added: Vec<AddedParam>,
        /// What the code may assume. General code has none.
        facts: Option<LaunchFacts>,
        /// How to launch the code as it now stands, which is what `gpu.id` reports. Passes that map work-items to
        /// threads change it. Without it, the launch is the one that the program asked for.
        geometry: Option<Geometry>,
    }
}

keywords! {
    KernelKind {
        /// `dispatchKernel`: one instance for each work-item.
        Items "items",
        /// `dispatchTile`: one instance for each block.
        Tiles "tiles",
    }
}

variants! {
    /// A kernel parameter that the Java method does not have.
    AddedParam {
        /// An `int`: the requested number of work-items along an axis.
        GlobalSize "global_size" { axis: Axis },
        /// Made by the host and passed by value, although its type is a pointer.
        TensorMap "tensor_map" { map: TensorMap },
    }
}

impl Kernel {
    pub fn new(name: String, function: FuncId, kind: KernelKind) -> Self {
        Self { name, function, kind, has_barrier: false, added: Vec::new(), facts: None, geometry: None }
    }
}

impl Module {
    /// Makes a kernel's buffers start with their aligning lead, as those that the executor allocates do.
    pub(crate) fn adopt_leads(&mut self, kernel: KernelId) {
        let function = &self.functions[self.kernels[kernel].function];
        for &param in &function.params {
            if let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(param) {
                self.layouts[layout].lead = self.layouts[layout].aligning_lead();
            }
        }
    }

    pub fn source(&self, file: FileId) -> Option<&SourceName> {
        self.sources.iter().find(|source| source.file == file)
    }

    pub fn hook(&self, hook: Hook) -> Option<FuncId> {
        self.hooks.iter().find(|target| target.hook == hook).map(|target| target.function)
    }

    /// The inlined calls that lead to `loc`, innermost first.
    pub fn call_chain(&self, loc: Loc) -> impl Iterator<Item = &InlinedCall> {
        let call = |loc: Loc| loc.call.and_then(|call| self.calls.get(call));
        core::iter::successors(call(loc), move |inner| call(inner.at)).take(self.calls.len())
    }

    pub fn tuple_type(&mut self, elements: Vec<Type>) -> Type {
        let known = self.tuples.iter().find(|(_, tuple)| tuple.elements == elements).map(|(id, _)| id);
        Type::Tuple { tuple: known.unwrap_or_else(|| self.tuples.push(Tuple { elements })) }
    }
}
