/// Names this long are never typed by hand, and comparing them takes quadratic time.
const LONGEST_NAME: usize = 256;

/// The most names that a suggestion lists when none is near.
const LONGEST_LIST: usize = 16;

/// The candidate that `name` is most likely a slip for, if any is close. Letter case is ignored.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3);
    let score = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let abridged = name.len().min(candidate.len()) >= 3
            && (candidate.starts_with(&name) || name.starts_with(&candidate));
        if abridged {
            Some(name.len().abs_diff(candidate.len()).min(allowed))
        } else if candidate.len() <= LONGEST_NAME {
            let longer = name.len().max(candidate.len());
            Some(strsim::osa_distance(&name, &candidate)).filter(|&d| d <= allowed && d < longer)
        } else {
            None
        }
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((score(candidate.as_ref())?, candidate)))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// The end of a message about an unknown name: the nearest candidate, or else all of them if they are few.
///
/// ```
/// # use patchlight_files::suggestion;
/// assert_eq!(suggestion("cutof", ["cutoff", "q"]), "; did you mean `cutoff`?");
/// assert_eq!(suggestion("width", ["cutoff", "q"]), "; choose from `cutoff`, `q`");
/// ```
pub fn suggestion<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(near) = nearest(name, &candidates) {
        return format!("; did you mean `{}`?", near.as_ref());
    }
    if candidates.is_empty() || candidates.len() > LONGEST_LIST {
        return String::new();
    }
    let mut names: Vec<String> = candidates.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    names.sort();
    names.dedup();
    format!("; choose from {}", names.join(", "))
}
