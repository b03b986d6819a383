//! Which fonts are tried first for a character that the chosen one lacks.

use cosmic_text::{Fallback, PlatformFallback};
use unicode_script::Script;

/// The platform's own order. But a collection of CJK fonts has a face for each region, and gives the same one everywhere.
pub(super) struct Preferences;

impl Fallback for Preferences {
    fn common_fallback(&self) -> &[&'static str] {
        PlatformFallback.common_fallback()
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        PlatformFallback.forbidden_fallback()
    }

    fn script_fallback(&self, script: Script, locale: &str) -> &[&'static str] {
        match script {
            Script::Han | Script::Bopomofo => &["Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC"],
            Script::Hiragana | Script::Katakana => &["Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans"],
            Script::Hangul => &["Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"],
            _ => PlatformFallback.script_fallback(script, locale),
        }
    }
}
