//! Real clients against real servers, on loopback. Those on PostgreSQL need `scripts/with-postgres`.

mod accounts;
mod codec;
mod crashes;
mod databases;
mod encryption;
mod erasure;
mod failures;
mod game;
mod hostile;
mod limits;
mod logs;
mod mail;
mod messages;
mod operating;
mod player;
mod proxy;
mod python;
mod raw;
mod resuming;
mod retries;
mod secrets;
mod storage;
mod throttles;
mod websocket;
mod world;
