use patchlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::diary::{Diary, app, on_enter, on_tick, take};

#[derive(Serialize, Deserialize)]
struct Hit {
    damage: u32,
}

struct Health(u32);

impl Health {
    fn suffer(&mut self, hit: &Hit, cx: &mut Context<Diary>) -> Result<()> {
        self.0 -= hit.damage;
        cx.game.push(format!("{} has {}", cx.layers.this().name(), self.0));
        Ok(())
    }
}

impl Layer<Diary> for Health {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        Ok(_ = cx.events.subscribe(Self::suffer))
    }
}

fn note(name: &'static str) -> impl FnMut(&u32, &mut Context<Diary>) -> Result<()> {
    move |number, cx| {
        let _: () = cx.game.push(format!("{name} {number}"));
        Ok(())
    }
}

#[test]
fn events_come_at_the_end_of_the_tick_to_their_own_layers_for_as_long_as_those_last() -> Result<()> {
    let attacker = on_tick(.., |cx| {
        cx.events.send(Hit { damage: 1 });
        cx.events.send("of no interest");
        if cx.time.ticks() == 2 {
            cx.layers.remove("imp")?;
            cx.layers.get_mut("ogre")?.pause();
        }
        Ok(())
    });
    let last = on_tick(.., |cx| {
        let _: () = cx.game.push("tick".into());
        Ok(())
    });
    let app = app().layer("last", last).layer("imp", Health(5)).layer("ogre", Health(9));
    let mut test = app.layer("attacker", attacker).headless()?;
    test.step(3)?;
    assert_eq!(take(&mut test), "tick, imp has 4, ogre has 8, tick, imp has 3, ogre has 7, tick, ogre has 6");
    Ok(())
}

#[test]
fn events_and_handlers_go_by_priority_and_then_by_age_until_one_consumes() -> Result<()> {
    let layer = on_enter(|cx| {
        cx.events.listen(note("low")).priority(-1);
        cx.events.listen(note("first"));
        cx.events.listen(|&number: &u32, cx| {
            let _: () = if number == 2 {
                cx.events.consume()
            };
            Ok(())
        });
        cx.events
            .listen(|&number: &u32, cx| {
                let _: () = if number == 3 {
                    cx.events.send(4_u32).priority(1)
                };
                Ok(())
            })
            .priority(9);
        cx.events.send(1_u32);
        cx.events.send(2_u32);
        cx.events.send(3_u32).priority(5);
        Ok(())
    });
    let mut test = app().layer("only", layer).headless()?;
    assert_eq!(take(&mut test), "first 3, low 3, first 4, low 4, first 1, low 1, first 2");
    Ok(())
}

#[test]
fn a_scoped_subscription_ends_with_the_service_that_holds_it() -> Result<()> {
    let layer = on_tick(.., |cx| {
        match cx.time.ticks() {
            1 => _ = cx.services.add(cx.events.listen(note("heard")).scoped()),
            3 => _ = cx.services.remove::<Subscription>(),
            _ => {}
        }
        Ok(_ = cx.events.send(cx.time.ticks() as u32))
    });
    let mut test = app().layer("only", layer).headless()?;
    test.step(4)?;
    assert_eq!(take(&mut test), "heard 1, heard 2");
    Ok(())
}

#[test]
fn a_name_reaches_its_listeners_and_can_stand_for_a_type_both_ways() -> Result<()> {
    let script = on_enter(|cx| {
        cx.events.name::<Hit>("hit");
        cx.events.listen(|any: &NamedEvent, cx| {
            let _: () = cx.game.push(any.name().into());
            Ok(())
        });
        cx.events
            .listen(|hit: &NamedEvent, cx| {
                let _: () = cx.game.push(hit.data::<Hit>()?.damage.to_string());
                Ok(())
            })
            .named("hit");
        cx.events.send(Hit { damage: 1 });
        cx.events.send_named("hit", std::collections::HashMap::from([("damage", 2)]))?;
        cx.events.send_named("door", ())?;
        let refusal = cx.events.send_named("hit", "ouch").unwrap_err().to_string();
        assert!(refusal.starts_with("the data of the event `hit` does not fit: "), "{refusal}");
        Ok(())
    });
    let mut test = app().layer("imp", Health(5)).layer("script", script).headless()?;
    assert_eq!(take(&mut test), "imp has 4, hit, 1, imp has 2, hit, 2, door");
    Ok(())
}

#[test]
fn an_endless_echo_and_another_layers_method_are_errors_that_name_the_event() {
    let refusal = |layer: fn(&mut Context<Diary>)| {
        app()
            .layer(
                "only",
                on_enter(move |cx| {
                    layer(cx);
                    Ok(())
                }),
            )
            .headless()
            .unwrap_err()
            .to_string()
    };
    let echo = refusal(|cx| {
        cx.events.listen(|_: &u8, cx| Ok(_ = cx.events.send(0_u8)));
        cx.events.send(0_u8);
    });
    assert_eq!(echo, "handlers keep sending each other events; the last was `u8`");
    let stranger = refusal(|cx| {
        cx.events.subscribe(Health::suffer);
        cx.events.send(Hit { damage: 1 });
    });
    assert!(
        stranger.contains("`only`") && stranger.contains("Hit") && stranger.contains("Health"),
        "{stranger}"
    );
}

#[test]
fn services_are_added_found_replaced_and_removed_by_type() -> Result<()> {
    let user = on_enter(|cx| {
        assert_eq!(cx.services.add(2_u8), Some(1));
        cx.services.add(String::from("n"));
        let (number, text) = cx.services.get_both::<u8, String>()?;
        *text += &number.to_string();
        assert!(cx.services.get_both::<u8, u8>().is_err());
        assert_eq!(cx.services.remove::<u8>(), Some(2));
        Ok(())
    });
    let mut test = app().service(1_u8).layer("user", user).headless()?;
    assert_eq!(test.services().get::<String>()?, "n2");
    assert!(test.services().get::<u8>().unwrap_err().to_string().starts_with("there is no service `u8`"));
    Ok(())
}

#[test]
fn a_boxed_layer_gets_its_events() -> Result<()> {
    struct Counter;
    impl Layer<u32> for Counter {
        fn enter(&mut self, cx: &mut Context<u32>) -> Result<()> {
            cx.events.subscribe(|_: &mut Self, more: &u32, cx| {
                *cx.game += more;
                Ok(())
            });
            cx.events.send(7_u32);
            Ok(())
        }
    }
    let layer: Box<dyn Layer<u32>> = Box::new(Counter);
    let mut test = App::new("Test", 0).size(8, 8).layer("counter", layer).headless()?;
    test.step(2)?;
    assert_eq!(*test.game(), 7);
    Ok(())
}
