//! Dry runs on the real API server.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{apiserver::ApiServer, objects::Objects, usage::Usage};

/// Enough to keep it busy; each holds one connection open.
const CALLERS: usize = 8;

/// etcd's share of the work is not counted.
pub fn dry_runs(server: &ApiServer, objects: &Objects, duration: Duration) -> Usage {
    let path =
        |value| ApiServer::collection(value, &server.resources(value)).unwrap() + "?dryRun=All&fieldValidation=Strict";
    let requests: Vec<_> = objects.all.iter().map(|object| (path(&object.value), object)).collect();
    let end = Instant::now() + duration;
    let call_until_the_end = || {
        let calls = requests.iter().cycle().take_while(|_| Instant::now() < end);
        calls.fold(0, |count, (path, object)| {
            let answer = server.send("POST", path, &object.value);
            assert_eq!(answer.code, if object.is_valid { 201 } else { 422 }, "{}", answer.body);
            count + 1
        })
    };
    Usage::of(&server.process, || {
        thread::scope(|scope| {
            [(); CALLERS].map(|()| scope.spawn(call_until_the_end)).map(|caller| caller.join().unwrap()).iter().sum()
        })
    })
}
