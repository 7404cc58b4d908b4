//! Dry runs on the real API server.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    apiserver::{Answer, ApiServer},
    objects::{self, Object, Objects},
    usage::Usage,
};

/// Enough to keep it busy; each holds one connection open.
const CALLERS: usize = 8;

const DRY_RUN: &str = "dryRun=All&fieldValidation=Strict";

/// The method and the media type of a request.
const CREATE: [&str; 2] = ["POST", "application/json"];
const APPLY: [&str; 2] = ["PATCH", "application/apply-patch+yaml"];

pub struct DryRuns<'a> {
    server: &'a ApiServer,
    way: [&'static str; 2],
    /// The path, the body and the code that must come back.
    requests: Vec<(String, &'a Value, u16)>,
}

pub fn collection(server: &ApiServer, value: &Value) -> String {
    ApiServer::collection(value, &server.resources(value)).unwrap()
}

/// Applies an object for real, and gives it as it is stored.
pub fn store(server: &ApiServer, value: &Value) -> Value {
    let answer = server.send_as(APPLY[1], APPLY[0], &apply_path(server, value), value);
    assert!(matches!(answer.code, 200 | 201), "{}", answer.body);
    answer.body
}

fn apply_path(server: &ApiServer, value: &Value) -> String {
    format!("{}/{}?fieldManager=kubectl", collection(server, value), objects::name(value))
}

impl<'a> DryRuns<'a> {
    pub fn creates(server: &'a ApiServer, objects: &'a Objects) -> Self {
        let request = |object: &'a Object| {
            (format!("{}?{DRY_RUN}", collection(server, &object.value)), &object.value, object.code())
        };
        Self { server, way: CREATE, requests: objects.all.iter().map(request).collect() }
    }

    /// Server-side applies over objects that the server holds.
    pub fn applies(server: &'a ApiServer, objects: &'a Objects) -> Self {
        let request = |Object { value, is_valid, .. }: &'a Object| {
            (format!("{}&{DRY_RUN}", apply_path(server, value)), value, if *is_valid { 200 } else { 422 })
        };
        Self { server, way: APPLY, requests: objects.all.iter().map(request).collect() }
    }

    pub fn are_answered_as_expected(&self) -> bool {
        self.answers().all(|(answer, code)| answer.code == code)
    }

    /// For a server whose refusals all have this code.
    pub fn refused_with(mut self, refusal: u16) -> Self {
        self.requests.iter_mut().filter(|(.., code)| *code >= 400).for_each(|(.., code)| *code = refusal);
        self
    }

    /// etcd's share of the work is not counted.
    pub fn saturate(&self, duration: Duration) -> Usage {
        Usage::of(&self.server.process, || self.count_within(duration))
    }

    /// Each caller finishes its pass, so that every object weighs the same.
    pub fn count_within(&self, duration: Duration) -> usize {
        let end = Instant::now() + duration;
        let call_until_the_end = || {
            let mut count = 0;
            while Instant::now() < end {
                self.answers().for_each(|(answer, code)| assert_eq!(answer.code, code, "{}", answer.body));
                count += self.requests.len();
            }
            count
        };
        thread::scope(|scope| {
            [(); CALLERS].map(|()| scope.spawn(call_until_the_end)).map(|caller| caller.join().unwrap()).iter().sum()
        })
    }

    fn answers(&self) -> impl Iterator<Item = (Answer, u16)> {
        let [method, media_type] = self.way;
        self.requests.iter().map(move |(path, body, code)| (self.server.send_as(media_type, method, path, body), *code))
    }
}
