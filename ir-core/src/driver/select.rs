//! Choosing a kernel by the end of its name.

use crate::diagnostic::Diagnostic;

use crate::span::Span;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The one of `names` (each `package.Class#method`) that `wanted` picks; with no `wanted`, the only one.
pub fn select(names: &[&str], wanted: Option<&str>) -> Result<usize, Diagnostic> {
    let refuse =
        |message: String, among: &[usize]| Err(bad_choice(message, &mut among.iter().map(|&index| names[index])));
    let all: Vec<usize> = (0..names.len()).collect();
    let matching =
        |accepts: &dyn Fn(&str) -> bool| all.iter().copied().filter(|&index| accepts(names[index])).collect();
    let found: Vec<usize> = match wanted {
        None => all.clone(),
        Some(wanted) if names.contains(&wanted) => matching(&|name| name == wanted),
        Some(wanted) => matching(&|name| ends_with_parts(name, wanted)),
    };
    match (found.as_slice(), wanted) {
        (&[only], _) => Ok(only),
        _ if names.is_empty() => Err(no_kernels()),
        ([], Some(wanted)) => refuse(format!("no kernel is named `{wanted}`"), &all),
        (_, Some(wanted)) => refuse(format!("more than one kernel is named `{wanted}`"), &found),
        (_, None) => refuse("there is more than one kernel, so choose one by name".into(), &found),
    }
}

pub(super) fn bad_choice(message: String, candidates: &mut dyn Iterator<Item = &str>) -> Diagnostic {
    let notes = candidates.map(|name| format!("candidate: {name}")).collect();
    Diagnostic { notes, ..Diagnostic::error(Span::default(), message) }
}

pub(super) fn no_kernels() -> Diagnostic {
    Diagnostic::error(Span::default(), "found no kernel").with_help(
        "a kernel is the method that a dispatch lambda calls, or an uncalled void `@Reflect` method that reads its work-item's id",
    )
}

/// Whether `end` is whole parts at the end of `name`. An overload's name ends in its parameter types, which may be left out.
pub(super) fn ends_with_parts(name: &str, end: &str) -> bool {
    let name = if end.contains('(') { name } else { name.split('(').next().unwrap_or(name) };
    let (name, end) = (name.replace('$', "."), end.replace('$', "."));
    name.strip_suffix(&end).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '#']) || end.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::select;

    const NAMES: [&str; 5] = ["p.A#add", "p.A#madd", "q.A#add", "p.A$Inner#scale", "A#add"];

    #[test]
    fn an_unambiguous_end_picks_a_kernel() {
        for (wanted, index) in [("madd", 1), ("#madd", 1), ("q.A#add", 2), ("A.Inner#scale", 3), ("A#add", 4)] {
            assert_eq!(select(&NAMES, Some(wanted)), Ok(index), "{wanted}");
        }
        assert_eq!(select(&NAMES[..2], Some("add")), Ok(0));
        assert_eq!(select(&NAMES[..1], None), Ok(0));
    }

    #[test]
    fn a_failed_choice_lists_the_candidates() {
        assert_eq!(select(&NAMES, Some("add")).unwrap_err().notes.len(), 3);
        assert_eq!(select(&NAMES, Some("dd")).unwrap_err().notes.len(), 5);
        assert_eq!(select(&NAMES, None).unwrap_err().notes.len(), 5);
        assert_eq!(select(&[], None).unwrap_err().message, "found no kernel");
    }
}
