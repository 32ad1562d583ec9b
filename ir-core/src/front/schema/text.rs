//! `DeviceSchema.toText()`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::front::symbols::ClassId;
use crate::ir::{Extent, Pointee, Scalar};
use crate::syntax::ast::Call;

impl Program {
    /// HAT's text for the schema that `call` makes in `owner`: `<class:members>` for each type, dependencies first.
    pub(in crate::front) fn schema_text(&mut self, owner: ClassId, call: &Call) -> Result<String, Diagnostic> {
        let description = self.describe(owner, call)?;
        let layout = self.place(&description)?;
        let mut text = String::new();
        self.write_schema(Pointee::Struct { layout }, &mut Vec::new(), &mut text);
        Ok(text)
    }

    fn write_schema(&self, ty: Pointee, written: &mut Vec<Pointee>, text: &mut String) {
        if written.contains(&ty) {
            return;
        }
        written.push(ty);
        let members: String = match ty {
            Pointee::Scalar { scalar: Scalar::F16 } => "s:half:value;".into(),
            Pointee::Scalar { scalar: Scalar::BF16 } => "s:short:value;".into(),
            Pointee::Scalar { .. } => return,
            Pointee::Struct { layout } => {
                let members = self.schemas.layouts[layout].members.iter().map(|member| {
                    self.write_schema(member.ty, written, text);
                    let (ty, name) = (self.binary_name(member.ty), &member.name);
                    match member.extent {
                        Extent::Fixed { length } => format!("[:{ty}:{name}:{length};"),
                        _ => format!("s:{ty}:{name};"),
                    }
                });
                members.collect()
            }
        };
        *text += &format!("<{}:{members}>", self.binary_name(ty));
    }

    fn binary_name(&self, ty: Pointee) -> &str {
        match ty {
            Pointee::Scalar { scalar: Scalar::F16 } => "hat.types.F16",
            Pointee::Scalar { scalar: Scalar::BF16 } => "hat.types.BF16",
            Pointee::Scalar { scalar } => scalar.word(),
            Pointee::Struct { layout } => &self[self.schemas.classes[layout]].binary,
        }
    }
}
