//! Content that is kept by its version.

use std::sync::LazyLock;

use super::*;

static DOT: LazyLock<Texture> = LazyLock::new(|| flat(1, [255, 0, 0, 255]));

/// Keeps a pixel at `x`, and says whether it had to be drawn.
fn keep(scene: &mut Scene, version: u64, x: u32) -> bool {
    let mut was_drawn = false;
    scene.canvas().keep(version, |canvas| {
        canvas.sprite(&DOT, [x as f32 + 0.5, 0.5]);
        was_drawn = true;
    });
    was_drawn
}

fn lit(scene: &mut Scene) -> Vec<u32> {
    let picture = scene.shoot();
    (0..picture.width()).filter(|&x| picture.pixel(x, 0).is_some_and(|pixel| pixel[3] > 0)).collect()
}

#[test]
fn a_kept_version_is_neither_drawn_nor_rendered_again() {
    let mut scene = Scene::new(Canvas::new("world"), 4, 1);
    assert!(keep(&mut scene, 7, 1));
    let first = scene.draw();
    for _ in 0..300 {
        assert!(scene.canvas().is_blank() && !keep(&mut scene, 7, 2) && !scene.canvas().is_blank());
        assert_eq!(scene.draw(), first);
    }
    assert!(keep(&mut scene, 8, 1));
    assert_eq!(scene.draw(), first, "a new version of the same picture is skipped too");
}

#[test]
fn kept_content_outlives_skips_edits_clones_resizes_and_a_lost_device() {
    let mut scene = Scene::new(Canvas::new("world"), 4, 1);
    keep(&mut scene, 1, 2);
    scene.frame.skip();
    let upsets: [fn(&mut Scene); 5] = [
        |_| {},
        |scene| _ = scene.frame.edit(|frame| Ok(frame.add(Canvas::new("other")))).unwrap(),
        |scene| scene.frame = scene.frame.clone(),
        |scene| scene.renderer.resize(5, 1).unwrap(),
        |scene| raw::device(&scene.renderer).destroy(),
    ];
    for upset in upsets {
        upset(&mut scene);
        assert!(!keep(&mut scene, 1, 0));
        assert_eq!(lit(&mut scene), [2]);
    }
}

#[test]
fn kept_content_moves_to_a_grown_atlas() {
    let mut scene = Scene::new(Canvas::new("world"), 4, 1);
    let hoard = scene.frame.add(Canvas::new("hoard"));
    scene.frame.export("hoard");
    keep(&mut scene, 1, 2);
    let before = scene.draw();
    for round in 0..2 {
        (0..40).for_each(|_| _ = scene.frame[hoard].sprite(&flat(250, [0, 255, 0, 255]), [0.0; 2]));
        // This has the pass run again, from wherever the atlas now has its texture.
        scene.canvas().set_clear(Color::BLACK.opacity(round as f32));
        assert!(!keep(&mut scene, 1, 0));
        assert_pixel(&scene.shoot(), 2, 0, RED);
    }
    assert!(scene.renderer.stats().textures > before.textures);
}

#[test]
fn any_mix_of_kept_and_loose_marks_shows_what_a_list_would() {
    let (mut scene, mut random) = (Scene::new(Canvas::new("world"), 4, 1), fastrand::Rng::with_seed(6));
    // The version that the canvas holds with nothing else. Each draws the pixel of its number.
    let mut held = None;
    for _ in 0..600 {
        let (mut want, mut last) = (Vec::new(), held.take());
        for _ in 0..random.usize(0..3) {
            let x = random.u32(0..2);
            if random.u8(0..3) == 0 {
                scene.canvas().sprite(&DOT, [x as f32 + 0.5, 0.5]);
                want.push(x);
                held = None;
            } else {
                assert_eq!(keep(&mut scene, x.into(), x), held.or(last.take()) != Some(x));
                (held, want) = (Some(x), vec![x]);
            }
        }
        want.sort();
        want.dedup();
        match random.u8(0..8) {
            0 => scene.frame.skip(),
            _ => assert_eq!(lit(&mut scene), want),
        }
    }
}

#[test]
fn kept_sprites_follow_their_targets_through_a_new_list_of_reads() {
    let mut scene = Scene::new(Canvas::new("world"), 2, 2);
    scene.frame.add(solid("red", RED));
    scene.frame.add(solid("blue", BLUE));
    let show = |scene: &mut Scene, reads: &[&str]| {
        scene.canvas().set_reads(reads.iter().copied());
        scene.canvas().keep(1, |canvas| _ = canvas.sprite_of("blue", [1.0; 2], [2.0; 2]));
        scene.renderer.draw(&mut scene.frame, 0.0).and_then(|_| scene.renderer.screenshot())
    };
    for (reads, plans) in
        [(&["red", "blue"][..], 1), (&["red", "blue"], 1), (&["blue"], 2), (&["blue", "red"], 3)]
    {
        assert_pixel(&show(&mut scene, reads).unwrap(), 0, 0, BLUE);
        assert_eq!(scene.renderer.stats().plans, plans);
    }
    assert_says(show(&mut scene, &["red"]), &["`world`", "`blue`", "does not read"]);
    assert_pixel(&show(&mut scene, &["blue"]).unwrap(), 0, 0, BLUE);
}
