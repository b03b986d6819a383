//! Which decoders of pictures a page needs. It is downloaded, so it gets no others.

use std::path::Path;

use patchlight_files::Files;

/// The feature of `patchlight` that links each, the endings of its files, and the end of its media type in a model.
const DECODERS: [(&str, &[&str], Option<&str>); 3] = [
    ("hdr", &["hdr"], None),
    ("jpeg", &["jpg", "jpeg", "jfif"], Some("/jpeg")),
    ("webp", &["webp"], Some("/webp")),
];

/// The features for the pictures among a package's assets, and among its sources, which may embed them.
///
/// What cannot be read is left for the steps that need it to report.
pub(super) fn needed(root: &Path) -> Vec<&'static str> {
    let mut features = Vec::new();
    for folder in ["assets", "src"].map(|name| root.join(name)) {
        let files = Files::folder(folder);
        for path in files.under("").unwrap_or_default() {
            let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let model = if ["glb", "gltf"].contains(&&*ending) {
                files.read(&path).unwrap_or_default()
            } else {
                Default::default()
            };
            let is_inside = |name: &str| model.windows(name.len()).any(|bytes| bytes == name.as_bytes());
            for (feature, endings, media_type) in DECODERS {
                if !features.contains(&feature)
                    && (endings.contains(&&*ending) || media_type.is_some_and(is_inside))
                {
                    features.push(feature);
                }
            }
        }
    }
    features.sort_unstable();
    features
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_page_gets_only_the_decoders_that_its_files_need() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(needed(root.path()), [""; 0]);
        for (path, content, want) in [
            ("assets/webp.png", "image/jpeg", &[][..]),
            ("assets/plain.gltf", r#"{"mimeType": "image/png"}"#, &[]),
            ("assets/art/hero.WebP", "", &["webp"]),
            ("src/sky.hdr", "", &["hdr", "webp"]),
            ("assets/ship.glb", r#"glTF {"mimeType": "image/jpeg"}"#, &["hdr", "jpeg", "webp"]),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
            assert_eq!(needed(root.path()), want);
        }
    }
}
