//! RBAC against a real server, with the controller that aggregates roles.

use std::{thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::{
    apiserver::{Setup, wait_until},
    dependents::start_manager,
    rbac::{USER, Way, binding, code, grant, judge, options, role, rule, situations},
    reference::Reference,
    support::objects::namespace,
};

const ROLES: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
/// The authorizer and the controller read caches, and nothing tells when those have caught up.
const CACHES_CATCH_UP: Duration = Duration::from_secs(1);
const ATTEMPTS: usize = 10;

#[test]
#[ignore = "needs kube-apiserver, kube-controller-manager and etcd on PATH"]
fn authorizes_as_each_api_server_does() {
    let mut failures = Vec::new();
    for setup in Setup::chosen("1.30,1.34") {
        let reference = Reference::start(Setup { rbac: true, ..setup.clone() });
        let _manager = start_manager(&reference.server, "clusterrole-aggregation");
        let create = |object: &Value| reference.server.send("POST", &reference.collection(object).unwrap(), object);
        ["shop", "other"].iter().for_each(|name| assert_eq!(create(&namespace(name, "")).code, 201));
        let rules_of = |name| reference.server.get(&format!("{ROLES}/{name}")).body["rules"].take();
        wait_until("aggregation", || {
            ["secrets", "pods/log"].iter().all(|it| rules_of("admin").to_string().contains(it))
        });

        for name in ["view", "edit", "admin"] {
            failures
                .extend(difference_of_role(name, &rules_of(name), &setup).map(|it| format!("{setup}, {name}: {it}")));
        }
        for situation in situations() {
            let stored: Vec<_> = situation.state.iter().map(|object| create(object).body).collect();
            let is_wrong = |(way, sent, wanted): &&(Way, Value, u16)| ask(&reference, *way, sent) != *wanted;
            let attempt = |_| {
                sleep(CACHES_CATCH_UP);
                situation.requests.iter().filter(is_wrong).collect::<Vec<_>>()
            };
            if !(0..ATTEMPTS).map(attempt).any(|wrong| wrong.is_empty()) {
                failures.push(format!(
                    "{setup}, {}: the server differs on {}",
                    situation.name,
                    json!(
                        attempt(0)
                            .iter()
                            .map(|(way, sent, wanted)| format!("{way:?} {sent} {wanted}"))
                            .collect::<Vec<_>>()
                    )
                ));
            }
            stored.iter().for_each(|object| reference.remove(object));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn ask(reference: &Reference, way: Way, sent: &Value) -> u16 {
    let (method, media_type, path, body) = match way {
        Way::Create => ("POST", "application/json", reference.collection(sent).unwrap(), sent),
        Way::Replace => ("PUT", "application/json", reference.path(sent), sent),
        Way::Apply => ("PATCH", "application/apply-patch+yaml", reference.path(sent), sent),
        Way::Delete => ("DELETE", "application/json", reference.path(sent), &Value::Null),
    };
    let force = if matches!(way, Way::Apply) { "&force=true" } else { "" };
    let path = format!("{path}?dryRun=All&fieldManager=kubectl{force}");
    match reference.server.impersonate(USER, media_type, method, &path, body).code {
        201 => 200,
        code => code,
    }
}

/// Our copy of a built-in role is the server's if whoever holds either of them can grant the other.
fn difference_of_role(name: &str, rules: &Value, setup: &Setup) -> Option<String> {
    let granter = [
        role("shop/granter", &[rule("create", "rbac.authorization.k8s.io", "*")]),
        binding("shop/granter", "shop/granter"),
    ];
    let state = |held| [&granter[..], &[role("real", rules.as_array().unwrap()), binding("shop/held", held)]].concat();
    let mut options = options(USER);
    options.kubernetes_version.clone_from(&setup.release);
    let verdicts = [(name, "real"), ("real", name)]
        .map(|(held, granted)| judge(&state(held), Way::Create, &grant("shop/new", granted), options.clone()));
    verdicts.iter().find(|verdict| code(verdict) != 200).map(|verdict| verdict.errors[0].detail.clone())
}
