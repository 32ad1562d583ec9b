//! Makes a kernel that disagrees smaller, by dropping statements and by unwrapping blocks.

use crate::case::Case;

pub(crate) fn shrink(case: &Case, still_fails: &mut dyn FnMut(&Case) -> bool) -> Case {
    let mut case = case.clone();
    loop {
        let before = case.body.len() + case.methods.len();
        shrink_part(&mut case, |case| &mut case.body, still_fails);
        shrink_part(&mut case, |case| &mut case.methods, still_fails);
        if case.body.len() + case.methods.len() == before {
            return case;
        }
    }
}

/// Goes backwards, so that uses are gone before their declarations are tried.
fn shrink_part(case: &mut Case, part: fn(&mut Case) -> &mut Vec<String>, still_fails: &mut dyn FnMut(&Case) -> bool) {
    for first in (0..part(case).len()).rev() {
        let Some(last) = statement_end(part(case), first) else { continue };
        let inside = part(case).get(first + 1..last).unwrap_or_default().to_vec();
        for kept in [Vec::new()].into_iter().chain((!inside.is_empty()).then_some(inside)) {
            let mut smaller = case.clone();
            part(&mut smaller).splice(first..=last, kept);
            if still_fails(&smaller) {
                *case = smaller;
                break;
            }
        }
    }
}

/// The last line of the statement that starts at `first`, if one does.
fn statement_end(lines: &[String], first: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (index, line) in lines.iter().enumerate().skip(first) {
        depth = depth.checked_sub(line.starts_with('}').into())? + usize::from(line.ends_with('{'));
        if depth == 0 {
            return Some(index);
        }
    }
    None
}
