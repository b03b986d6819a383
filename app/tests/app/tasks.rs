//! The thread pool. Jobs are held and released through channels, so that no test depends on speed.

#![cfg(test)]

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::{Duration, Instant};

use patchlight::{Task, Tasks};

/// Only a failing test ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Asks again and again until the answer is yes.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

/// A pool whose one thread is busy until the sender is dropped.
pub fn held_pool() -> (Tasks, Sender<()>) {
    let (tasks, (release, held)) = (Tasks::with_threads(1), mpsc::channel());
    tasks.spawn(move || held.recv().ok()).detach();
    (tasks, release)
}

/// The result, from a thread of the pool and never from this one.
pub fn polled<T>(mut task: Task<T>) -> patchlight::Result<T> {
    eventually(|| task.is_done());
    task.poll().unwrap()
}

#[test]
fn polling_gives_nothing_until_the_job_ends_and_then_its_result_once() {
    let (tasks, release) = held_pool();
    let mut task = tasks.spawn(|| thread::current().id());
    assert!(task.poll().is_none() && !task.is_done());
    drop(release);
    eventually(|| task.is_done());
    assert_ne!(task.poll().unwrap().unwrap(), thread::current().id());
    assert!(task.poll().is_none());
    assert!(task.wait().unwrap_err().to_string().contains("already taken"));
}

#[test]
fn jobs_run_side_by_side_and_on_no_more_threads_than_the_limit() {
    let (tasks, meeting) = (Tasks::with_threads(3), Arc::new(Barrier::new(3)));
    let meet = |meeting: Arc<Barrier>| tasks.spawn(move || (meeting.wait(), thread::current().id()).1);
    let jobs: Vec<_> = std::iter::repeat_n(meeting, 12).map(meet).collect();
    let threads: std::collections::HashSet<_> = jobs.into_iter().map(|job| polled(job).unwrap()).collect();
    assert_eq!(threads.len(), 3);
}

#[test]
fn a_job_reports_its_progress_while_it_runs() {
    let (tasks, (step, steps)) = (Tasks::new(), mpsc::channel());
    let task = tasks.spawn_with(move |job| steps.iter().for_each(|fraction| job.report(fraction)));
    assert_eq!(task.progress(), 0.0);
    for (reported, seen) in [(0.25, 0.25), (f32::NAN, 0.25), (-3.0, 0.0), (0.5, 0.5)] {
        step.send(reported).unwrap();
        eventually(|| task.progress() == seen);
    }
    drop(step);
    eventually(|| task.progress() == 1.0);
}

#[test]
fn a_dropped_task_never_starts_and_a_detached_one_does() {
    let ((tasks, release), (say, said)) = (held_pool(), mpsc::channel());
    let [dropped, detached] =
        [("dropped", say.clone()), ("detached", say)].map(|(word, say)| tasks.spawn(move || say.send(word)));
    drop(dropped);
    detached.detach();
    drop(release);
    assert_eq!(said.iter().collect::<Vec<_>>(), ["detached"]);
}

#[test]
fn a_running_job_learns_that_its_task_was_dropped() {
    let (tasks, (say, said)) = (Tasks::new(), mpsc::channel());
    let task = tasks.spawn_with(move |job| {
        say.send(job.is_cancelled()).unwrap();
        eventually(|| job.is_cancelled());
        say.send(true).unwrap();
    });
    assert_eq!(said.recv_timeout(PATIENCE), Ok(false));
    drop(task);
    assert_eq!(said.recv_timeout(PATIENCE), Ok(true));
}

#[test]
fn a_panic_is_an_error_and_the_thread_serves_on() {
    let tasks = Tasks::with_threads(1);
    let error = polled(tasks.spawn(|| -> u8 { panic!("no route to {}", thread::panicking()) })).unwrap_err();
    assert_eq!(error.to_string(), "a job panicked: no route to false");
    assert_eq!(polled(tasks.spawn(|| 7)).unwrap(), 7);
}

#[test]
fn jobs_that_wait_for_jobs_finish_on_one_thread() {
    fn fibonacci(tasks: &Tasks, n: u32) -> Task<u32> {
        let pool = tasks.clone();
        tasks.spawn(move || match n {
            0 | 1 => n,
            _ => [n - 1, n - 2].map(|n| fibonacci(&pool, n)).map(|task| task.wait().unwrap()).iter().sum(),
        })
    }
    assert_eq!(polled(fibonacci(&Tasks::with_threads(1), 12)).unwrap(), 144);
}

#[test]
fn an_inline_pool_runs_each_job_inside_spawn() {
    let mut task = Tasks::inline().spawn(|| thread::current().id());
    assert_eq!(task.poll().unwrap().unwrap(), thread::current().id());
}

#[test]
fn dropping_the_pool_does_not_wait_for_a_stuck_job_and_loses_none_behind_it() {
    let (tasks, release) = held_pool();
    let behind = tasks.spawn(|| 7);
    let dropping = thread::spawn(move || drop(tasks));
    eventually(|| dropping.is_finished());
    drop(release);
    assert_eq!(polled(behind).unwrap(), 7);
}
