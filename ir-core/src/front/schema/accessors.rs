//! What the methods of a mapped interface mean. HAT tells them by name and signature.

use alloc::format;

use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::front::symbols::{ClassId, MethodId};
use crate::front::types::Type;
use crate::ir::{Builtin, Extent, Layout, LayoutId, Member, Pointee, Scalar, Space};
use crate::syntax::ast::Primitive;

type Meaning = Result<Option<Builtin>, Diagnostic>;

impl Program {
    /// The meaning of `method` on an instance of `receiver`, or `None` if it is ordinary Java.
    pub(crate) fn accessor(&mut self, receiver: ClassId, method: MethodId) -> Meaning {
        if self[method].is_static {
            return self.creator(method);
        }
        if !self[self[method].class].is_interface() {
            return Ok(None);
        }
        let Some(id) = self.layout_of(receiver)? else { return Ok(None) };
        let layout = self.schemas.layouts[id].clone();
        if let Some(builtin) = self.member_access(receiver, &layout, method).or_else(|| self.special(&layout, method)) {
            return Ok(Some(builtin));
        }
        if self[method].is_abstract { Err(self.not_an_accessor(id, method)) } else { Ok(None) }
    }

    /// `static T createLocal()` and its kin, in `T`.
    fn creator(&mut self, method: MethodId) -> Meaning {
        let space = match &*self[method].name {
            "createLocal" | "createShared" => Space::Local,
            "createPrivate" => Space::Private,
            _ => return Ok(None),
        };
        let (class, signature) = (self[method].class, self.signature(method));
        if !signature.parameters.is_empty() || signature.result.class() != Some(class) || !self[class].is_interface() {
            return Ok(None);
        }
        let problem = match self.layout_of(class)? {
            Some(layout) if self.schemas.layouts[layout].size_members().next().is_none() => {
                return Ok(Some(Builtin::Create { space, layout }));
            }
            Some(_) => "arrays of fixed length",
            None => "a schema",
        };
        let message = format!("`{}` needs {problem} to be in {space} memory", self[class].name);
        Err(Diagnostic::error(self[method].span, message))
    }

    /// A getter or a setter.
    fn member_access(&mut self, receiver: ClassId, layout: &Layout, method: MethodId) -> Option<Builtin> {
        let name = self[method].name.clone();
        let (member, found) = find_member(layout, |member| member.name == *name)?;
        // Next to abstract accessors, a default method of the same name is a convenience of the author's.
        if !self[method].is_abstract && self.methods_named(receiver, &name).iter().any(|&it| self[it].is_abstract) {
            return None;
        }
        let signature = self.signature(method);
        let rest = match &signature.parameters[..] {
            parameters if !is_array(found) => parameters,
            [index, rest @ ..] if is_index(index) => rest,
            _ => return None,
        };
        match (rest, &signature.result) {
            ([], result) if self.is_stored_as(result, found.ty) => Some(Builtin::Get { member }),
            ([value], Type::Void) if self.is_stored_as(value, found.ty) => Some(Builtin::Set { member }),
            _ => None,
        }
    }

    /// A view, a vector access or an atomic.
    fn special(&mut self, layout: &Layout, method: MethodId) -> Option<Builtin> {
        let (name, signature) = (self[method].name.clone(), self.signature(method));
        let floats = || main_array(layout, |ty| ty == Scalar::Float.into());
        match (&*name, &signature.parameters[..], &signature.result) {
            ("float2View" | "float4View", [index], vector) if is_index(index) && self.is_vector(vector) => {
                Some(Builtin::LoadVector { member: floats()? })
            }
            ("storeFloat2View" | "storeFloat4View", [vector, index], _)
                if is_index(index) && self.is_vector(vector) =>
            {
                Some(Builtin::StoreVector { member: floats()? })
            }
            (_, [], Type::Array(row)) if &*name == "arrayView" || name.ends_with("ArrayView") => {
                let element = row.element().unwrap_or(row);
                let member = if self.is_vector(element) {
                    floats()
                } else {
                    main_array(layout, |ty| self.is_stored_as(element, ty))
                };
                Some(Builtin::View { member: member? })
            }
            (_, [], &Type::INT) if name.starts_with("atomic") => {
                let counter = name.strip_suffix("Inc")?;
                let is_int = |member: &Member| member.ty == Scalar::Int.into() && member.extent == Extent::One;
                let (member, _) = find_member(layout, |member| member.name == counter && is_int(member))?;
                Some(Builtin::AtomicIncrement { member })
            }
            _ => None,
        }
    }

    fn is_stored_as(&mut self, ty: &Type, pointee: Pointee) -> bool {
        match pointee {
            Pointee::Scalar { scalar } => self.stored_scalar(ty) == Some(scalar),
            Pointee::Struct { layout } => ty.class() == Some(self.schemas.classes[layout]),
        }
    }

    fn is_vector(&mut self, ty: &Type) -> bool {
        let vectors = ["hat.types.Float2", "hat.types.Float4"];
        ty.class().is_some_and(|class| vectors.iter().any(|vector| self.inherits(class, vector)))
    }

    fn not_an_accessor(&self, id: LayoutId, method: MethodId) -> Diagnostic {
        let (layout, name, span) = (&self.schemas.layouts[id], &self[method].name, self[method].span);
        let Some((_, member)) = find_member(layout, |member| member.name == **name) else {
            return Diagnostic::error(span, format!("`{name}` is not in the schema of `{}`", layout.name));
        };
        let ty = match member.ty {
            Pointee::Scalar { scalar: Scalar::F16 } => "F16",
            Pointee::Scalar { scalar: Scalar::BF16 } => "BF16",
            Pointee::Scalar { scalar } => scalar.word(),
            Pointee::Struct { layout } => &self.schemas.layouts[layout].name,
        };
        let (index, comma) = if is_array(member) { ("long index", ", ") } else { ("", "") };
        Diagnostic::error(span, format!("this is neither a getter nor a setter of `{name}`"))
            .with_help(format!("write `{ty} {name}({index})` or `void {name}({index}{comma}{ty} value)`"))
    }
}

fn find_member(layout: &Layout, mut wanted: impl FnMut(&Member) -> bool) -> Option<(u32, &Member)> {
    (0..).zip(&layout.members).find(|(_, member)| wanted(member))
}

/// The array that a view shows: of those whose elements fit, the one named `array`, or else the first.
fn main_array(layout: &Layout, mut fits: impl FnMut(Pointee) -> bool) -> Option<u32> {
    let arrays = (0..).zip(&layout.members).filter(|(_, member)| is_array(member) && fits(member.ty));
    arrays.min_by_key(|(_, member)| member.name != "array").map(|(index, _)| index)
}

fn is_array(member: &Member) -> bool {
    matches!(member.extent, Extent::Fixed { .. } | Extent::Bound { .. })
}

fn is_index(ty: &Type) -> bool {
    matches!(ty.primitive(), Some(Primitive::Int | Primitive::Long))
}
