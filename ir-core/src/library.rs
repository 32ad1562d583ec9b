//! The JDK and HAT classes that ship with Milliner, as the Java source under `ir-core/library`.

/// A top-level class and the file that declares it.
#[derive(Clone, Copy, Debug)]
pub struct Bundled {
    /// The newest qualified name.
    pub name: &'static str,
    /// Condensed, as `build.rs` describes.
    pub text: &'static str,
}

/// Every class, sorted by name.
pub static CLASSES: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Names from older generations of HAT, and of JDK types that another stands in for, each with that class's name.
pub static ALIASES: &[(&str, &str)] = &[
    ("hat.ComputeRange", "hat.NDRange"),
    ("hat.Global1D", "hat.NDRange.Global1D"),
    ("hat.Global2D", "hat.NDRange.Global2D"),
    ("hat.Global3D", "hat.NDRange.Global3D"),
    ("hat.GlobalMesh1D", "hat.NDRange.Global1D"),
    ("hat.GlobalMesh2D", "hat.NDRange.Global2D"),
    ("hat.GlobalMesh3D", "hat.NDRange.Global3D"),
    ("hat.Local1D", "hat.NDRange.Local1D"),
    ("hat.Local2D", "hat.NDRange.Local2D"),
    ("hat.Local3D", "hat.NDRange.Local3D"),
    ("hat.LocalMesh1D", "hat.NDRange.Local1D"),
    ("hat.LocalMesh2D", "hat.NDRange.Local2D"),
    ("hat.LocalMesh3D", "hat.NDRange.Local3D"),
    ("hat.ThreadMesh", "hat.NDRange.Mesh"),
    ("hat.ThreadMesh1D", "hat.NDRange.Global1D"),
    ("hat.ThreadMesh2D", "hat.NDRange.Global2D"),
    ("hat.ThreadMesh3D", "hat.NDRange.Global3D"),
    ("hat.TileData", "hat.types.Tile"),
    ("hat.TileIndex1D", "hat.TileContext.Index"),
    ("hat.TileIndex2D", "hat.TileContext.Index"),
    ("hat.TileOp", "hat.types.Tile"),
    ("hat.TileRange", "hat.NDRange"),
    ("hat.TileShape", "hat.Shape"),
    ("hat.buffer.BF16", "hat.types.BF16"),
    ("hat.buffer.Buffer", "optkl.ifacemapper.Buffer"),
    ("hat.buffer.BufferAllocator", "optkl.ifacemapper.BufferAllocator"),
    ("hat.buffer.F16", "hat.types.F16"),
    ("hat.buffer.F16Array.F16", "hat.types.F16"),
    ("hat.buffer.Float2", "hat.types.Float2"),
    ("hat.buffer.Float4", "hat.types.Float4"),
    ("hat.device.DeviceType", "hat.device.NonMappableIface"),
    ("hat.ifacemapper.BoundSchema", "optkl.ifacemapper.BoundSchema"),
    ("hat.ifacemapper.MappableIface", "optkl.ifacemapper.MappableIface"),
    ("hat.ifacemapper.Schema", "optkl.ifacemapper.Schema"),
    ("hat.test.engine.HATAssertionError", "hat.test.exceptions.HATAssertionError"),
    ("hat.test.engine.HATAsserts", "hat.test.exceptions.HATAsserts"),
    ("hat.test.engine.HATExpectedFailureException", "hat.test.exceptions.HATExpectedFailureException"),
    ("hat.test.engine.HATExpectedPrecisionError", "hat.test.exceptions.HATExpectedPrecisionError"),
    ("hat.test.engine.HATTestException", "hat.test.exceptions.HATTestException"),
    ("hat.test.engine.HatAssertionError", "hat.test.exceptions.HATAssertionError"),
    ("hat.test.engine.HatAsserts", "hat.test.exceptions.HATAsserts"),
    ("java.lang.StrictMath", "java.lang.Math"),
    ("java.lang.StringBuffer", "java.lang.StringBuilder"),
    ("java.lang.runtime.CodeReflection", "jdk.incubator.code.CodeReflection"),
    ("java.util.NavigableMap", "java.util.TreeMap"),
    ("java.util.NavigableSet", "java.util.TreeSet"),
    ("java.util.SortedMap", "java.util.TreeMap"),
    ("java.util.SortedSet", "java.util.TreeSet"),
    ("optkl.util.carriers.ArenaAndLookupCarrier", "optkl.ifacemapper.BufferAllocator"),
    ("optkl.util.carriers.CommonCarrier", "optkl.ifacemapper.BufferAllocator"),
];

/// The top-level class with this qualified name.
pub fn find(name: &str) -> Option<Bundled> {
    CLASSES.binary_search_by_key(&name, |class| class.name).ok().map(|index| CLASSES[index])
}

/// The newest name of a class that was once called `name`. Either may be that of a nested class.
pub fn renamed(name: &str) -> Option<&'static str> {
    ALIASES.binary_search_by_key(&name, |alias| alias.0).ok().map(|index| ALIASES[index].1)
}
