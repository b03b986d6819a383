//! What a name, an e-mail address and a password may be, and the one form in which each is compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::{GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection};

use super::Outcome;
use crate::{Refusal, Refused};

const LONGEST_NAME: usize = 24;
const LONGEST_EMAIL: usize = 254;
const LONGEST_PASSWORD: usize = 1024;
const MARKS: [char; 5] = [' ', '_', '-', '.', '\''];

/// Names that differ only in letter case, in width, in their spaces or in how an accent is encoded have one key.
pub(super) fn key(name: &str) -> String {
    tidy(name).chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfkc().collect()
}

/// The name as it is shown.
pub(super) fn name(typed: &str) -> Outcome<String> {
    let (name, bad) = (tidy(typed), |rule: &str| Err(Refused::new(Refusal::BadName, rule)));
    let is_letter = |own: char| own.identifier_allowed() && (own.is_alphanumeric() || is_combining_mark(own));
    if !(2..=LONGEST_NAME).contains(&name.chars().count()) {
        return bad("A name has 2 to 24 characters.");
    }
    if !name.chars().all(|own| is_letter(own) || MARKS.contains(&own))
        || !name.starts_with(char::is_alphanumeric)
    {
        return bad(
            "A name starts with a letter or a digit, and has only those, spaces, `_`, `-`, `.` and `'`.",
        );
    }
    if name.split(|own| !is_combining_mark(own)).any(|marks| marks.chars().count() > 3) {
        return bad("A letter has too many accents.");
    }
    if !name.replace(MARKS, "").as_str().check_restriction_level(RestrictionLevel::HighlyRestrictive) {
        return bad("A name cannot mix alphabets.");
    }
    if key(&name).strip_prefix("guest ").is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit())) {
        return bad("That name is for guests.");
    }
    Ok(name)
}

/// Mail goes to this form, so it reaches the very address that was compared.
pub(super) fn email(typed: &str) -> Outcome<String> {
    let email: String =
        typed.trim().chars().take(LONGEST_EMAIL + 1).nfkc().flat_map(char::to_lowercase).nfkc().collect();
    let is_plain = |own: char| match own.is_ascii() {
        true => own.is_ascii_graphic() && !"<>()[]\\,;:\"".contains(own),
        false => own.identifier_allowed() && (own.is_alphanumeric() || is_combining_mark(own)),
    };
    let has_parts = email.split_once('@').is_some_and(|(user, host)| {
        !user.is_empty()
            && !host.contains('@')
            && host.contains('.')
            && host.split('.').all(|label| !label.is_empty())
    });
    // A mailer's command line would take a leading dash for an option.
    match has_parts && !email.starts_with('-') && email.len() <= LONGEST_EMAIL && email.chars().all(is_plain)
    {
        true => Ok(email),
        false => Err(Refused::new(Refusal::BadEmail, "That is no e-mail address.")),
    }
}

/// What is hashed. Keyboards differ in how they encode an accent, so that is made the same; nothing else is.
pub(super) fn password(typed: &str) -> Option<String> {
    (typed.len() <= LONGEST_PASSWORD).then(|| typed.nfc().collect())
}

pub(super) fn new_password(typed: &str, shortest: usize) -> Outcome<String> {
    let rule =
        || format!("A password has at least {shortest} characters, and at most {LONGEST_PASSWORD} bytes.");
    password(typed)
        .filter(|own| own.chars().count() >= shortest)
        .ok_or_else(|| Refused::new(Refusal::BadPassword, rule()))
}

/// Anything too long to be a name stays too long, and costs no more time.
fn tidy(typed: &str) -> String {
    let normal: String = typed.trim().chars().take(8 * LONGEST_NAME).nfkc().collect();
    Vec::from_iter(normal.split_whitespace()).join(" ").replace('\0', "\u{fffd}")
}
