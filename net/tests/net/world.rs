//! Snapshots, interest, interpolation and prediction.

use std::collections::BTreeMap;

use fastrand::Rng;
use patchlight_net::{Client, EntityId, Message};

use crate::game::{Host, Point, Walk, Walker, step, until, walker};
use crate::player::Player;
use crate::proxy::Proxy;
use crate::raw::{Body, Input, Raw};

const EAST: Walk = Walk { step: Point { x: 1.0, y: 0.0 } };

fn local(host: &Host, delay: u64, jitter: u64) -> Player {
    Player::new(Client::local(&host.server, crate::game::lagging(delay, jitter))).be_guest()
}

#[test]
fn a_client_comes_to_hold_just_what_is_in_sight_through_random_changes_and_interruptions() {
    let host = Host::new(|own| (own.view_distance, own.tick_rate) = (100.0, 90));
    let proxy = Proxy::to(host.server.address());
    let mut player = Player::guest(&proxy.url());
    let sun = host.run(|cx| cx.world.spawn(walker("sun", 1e9, f32::MAX)));
    for seed in 0..40 {
        let (all, eye): (BTreeMap<EntityId, Walker>, Point) = host.run(move |cx| {
            let mut rng = Rng::with_seed(seed);
            let mut near = |reach: i16| f32::from(rng.i16(-reach..=reach));
            (0..20).for_each(|_| _ = cx.world.spawn(walker("", near(250), near(250))));
            let avatar = cx.avatar_id(cx.players()[0]).unwrap();
            for id in Vec::from_iter(cx.world.iter().map(|own| own.0).filter(|&id| id != sun)) {
                match (near(8), cx.world.get_mut(id).unwrap()) {
                    (-8.0, _) if id != avatar => _ = cx.world.despawn(id),
                    (-7.0, own) => own.name.push('x'),
                    (1.0.., own) => step(own, &Walk { step: Point { x: near(30), y: near(30) } }),
                    _ => {}
                }
            }
            let eye = cx.world.get_mut(avatar).unwrap();
            eye.name = format!("round {seed}");
            let eye = eye.at;
            (cx.world.iter().map(|(id, own)| (id, own.clone())).collect(), eye)
        });
        (seed % 10 == 5).then(|| proxy.switch(host.server.address()));
        until("the round", || player.pump().avatar(step).filter(|own| own.name == format!("round {seed}")));
        for id in (1..=20 * (seed as u32 + 1) + 2).map(EntityId) {
            let distance = all.get(&id).map_or(f32::MAX, |own| (own.at.x - eye.x).hypot(own.at.y - eye.y));
            match player.latest(id) {
                Some(known) => assert!(
                    Some(known) == all.get(&id) && (distance <= 110.01 || id == sun),
                    "{id:?} in {seed}"
                ),
                None => assert!(distance > 99.99 && id != sun, "{id:?} is missing in {seed}"),
            }
        }
    }
    assert!(player.entities().count() > 10);
}

#[test]
fn a_snapshot_has_only_the_bytes_that_have_changed_and_a_still_world_sends_none() {
    let host = Host::new(|_| {});
    let ids = host
        .run(|cx| Vec::from_iter((0..50).map(|_| cx.world.spawn(walker("a rather long name", 1.0, 1.0)))));
    let mut raw = Raw::guest(&host).0;
    assert!(
        matches!(raw.next_of_any(), Body::Snapshot(first) if first.is_whole && first.changes.len() == 51)
    );
    host.run(|cx| cx.world.iter_mut().count());
    // From 1 to 1.5 is one byte.
    let [moved, gone] = [ids[7], ids[8]];
    host.run(move |cx| (cx.world.get_mut(moved).unwrap().at.x = 1.5, cx.world.despawn(gone)));
    let Body::Snapshot(second) = raw.next_of_any() else { panic!("it is no snapshot") };
    let mask = walker("a rather long name", 1.0, 1.0).encode().len().div_ceil(8);
    assert_eq!((second.changes.len(), second.changes[0].entity, second.data.len()), (1, moved.0, mask + 1));
    assert_eq!(second.removed, [gone.0]);
}

#[test]
fn a_world_too_large_for_one_snapshot_comes_in_several_and_a_spectator_sees_from_anywhere() {
    let host = Host::new(|settings| settings.view_distance = 10.0);
    let far = host
        .run(|cx| Vec::from_iter((0..40).map(|_| cx.world.spawn(walker(&"x".repeat(60_000), 500.0, 0.0)))));
    let mut player = local(&host, 0, 0);
    until("the avatar", || player.pump().avatar_id());
    assert_eq!(player.entities().count(), 0);
    host.run(|cx| cx.look_from(cx.players()[0], Some([495.0, 0.0])));
    until("all of it", || (player.pump().entities().count() == 40).then_some(()));
    assert!(player.stats().snapshots > 8 && player.avatar_id().is_some());
    assert!(host.run(move |cx| cx.watchers(far[0]) == cx.players()));
}

#[test]
fn others_move_between_their_snapshots_and_never_backwards_or_past_the_newest() {
    let host = Host::new(|_| {});
    let (mut player, runner) = (local(&host, 30, 60), host.run(|cx| cx.world.spawn(walker("", 0.0, 0.0))));
    host.each_tick(move |cx| {
        cx.world.get_mut(runner).map(|own| step(own, &EAST)).is_some() && cx.ticks() < 10_000
    });
    let mut path = vec![0.0];
    until("a hundred places between ticks", || {
        let x = player.pump().entities().next()?.1.at.x;
        assert!(path[path.len() - 1] <= x && x <= player.latest(runner).unwrap().at.x, "{x} after {path:?}");
        path.extend(Some(x).filter(|x| x.fract() != 0.0 && *x != path[path.len() - 1]));
        (path.len() > 100).then_some(())
    });
    host.run(move |cx| cx.world.despawn(runner));
    until("it to go", || player.pump().entities().next().is_none().then_some(()));
}

fn walk(player: &mut Player, steps: usize) {
    for _ in 0..steps {
        until("an input's turn", || player.pump().wants_input().then_some(()));
        player.steer(EAST).expect("it is small");
        player.avatar(step);
    }
}

fn settle(player: &mut Player, x: f32) {
    until("the server to agree", || {
        let (shown, id) = (player.pump().avatar(step)?, player.avatar_id()?);
        (shown.at.x == x && player.latest(id) == Some(&shown)).then_some(())
    });
}

#[test]
fn the_avatar_moves_before_the_server_has_heard_and_is_corrected_only_where_that_disagrees() {
    let host = Host::new(|_| {});
    let mut player = local(&host, 300, 50);
    settle(&mut player, 0.0);
    let mut lead = 0.0_f32;
    for _ in 0..15 {
        walk(&mut player, 1);
        lead = lead.max(
            player.avatar(step).unwrap().at.x - player.latest(player.avatar_id().unwrap()).unwrap().at.x,
        );
    }
    assert!(lead >= 3.0, "{lead}");
    settle(&mut player, 15.0);
    assert_eq!(player.stats().corrections, 0);

    host.run(|cx| cx.avatar_mut(cx.players()[0]).unwrap().at.x = -100.0);
    walk(&mut player, 4);
    settle(&mut player, -96.0);
    assert_eq!(player.stats().corrections, 1);
}

#[test]
fn inputs_that_come_too_fast_move_nobody_faster_than_time() {
    let host = Host::new(|_| {});
    let (start, mut raw) = (host.run(|cx| cx.ticks()), Raw::guest(&host).0);
    (1..=300).for_each(|sequence| _ = raw.send(Input { sequence, payload: EAST.encode() }));
    until("the last input", || {
        matches!(raw.next_of_any(), Body::Snapshot(own) if own.input == 300).then_some(())
    });
    let (ticks, x) = host.run(move |cx| (cx.ticks() - start, cx.avatar(cx.players()[0]).unwrap().at.x));
    assert!((1.0..=ticks as f32).contains(&x), "{x} in {ticks} ticks");
}
