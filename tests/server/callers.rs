//! A caller's objects may add refusals. They may not lift one, share the operator's budget, or read its objects.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{
    process::Server,
    support::objects::{namespace, object, pod, policy, rule, text},
};

const PRIVATE: &str = "hunter2";

fn config_map(name: &str, data: Value) -> Value {
    object("v1", "ConfigMap", name, json!({"data": data}))
}

fn quota(name: &str, secrets: &str) -> Value {
    object("v1", "ResourceQuota", name, json!({"spec": {"hard": {"secrets": secrets}}}))
}

fn limit_range(name: &str, limits: Value) -> Value {
    object("v1", "LimitRange", name, json!({"spec": {"limits": [limits]}}))
}

/// A validating policy on a resource, whose parameters are of a `kind` and are found by `reference`.
fn with_parameters(name: &str, resource: &str, kind: &str, mut reference: Value, validation: Value) -> Vec<Value> {
    reference["parameterNotFoundAction"] = "Deny".into();
    let spec = json!({"paramKind": {"apiVersion": "v1", "kind": kind}, "validations": [validation]});
    policy("Validating", name, resource, spec, json!({"paramRef": reference}))
}

fn mutation(name: &str, mut spec: Value, binding: Value, operation: &str) -> Vec<Value> {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]});
    spec["matchConstraints"] = json!({"resourceRules": [rule]});
    spec["reinvocationPolicy"] = "Never".into();
    spec["mutations"] =
        json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": format!("[JSONPatch{{{operation}}}]")}}]);
    policy("Mutating", name, "pods", spec, binding)
}

async fn start(flags: &[&str]) -> (Server, NamedTempFile) {
    let mut vault = namespace("vault", "");
    vault["metadata"]["annotations"] = json!({"token": PRIVATE});
    let objects = vec![
        namespace("shop", "baseline"),
        vault,
        config_map("vault/private", json!({"token": PRIVATE})),
        object("v1", "Secret", "vault/private", json!({"stringData": {"token": PRIVATE}})),
        quota("shop/share", "0"),
        object("v1", "ResourceQuota", "metered/share", json!({"spec": {"hard": {"limits.cpu": "9"}}})),
        limit_range("small/bounds", json!({"type": "Container", "max": {"cpu": "1"}})),
    ];
    let is_listed = json!({"expression": "object.metadata.name in params.data"});
    let policies = [
        rule("no-node-ports", "services", "object.spec.type != 'NodePort'"),
        with_parameters(
            "listed",
            "serviceaccounts",
            "ConfigMap",
            json!({"name": "private", "namespace": "vault"}),
            is_listed,
        ),
    ];
    let state = NamedTempFile::new().unwrap();
    std::fs::write(&state, text(&[objects, policies.concat()].concat())).unwrap();
    let own = ["--kubernetes-version=1.36", "--state", state.path().to_str().unwrap()];
    (Server::start(&[&own, flags].concat()).await, state)
}

/// The answer for an object, with the caller's `own` objects in each place that a bundle has for them.
async fn ask(server: &Server, object: &Value, own: &[Value], places: &[&str]) -> Vec<Value> {
    let (mut client, mut answers) = (server.grpc().await, Vec::new());
    for place in places {
        let mut request = json!({"oneCluster": true, "options": {"returnNormalized": true}});
        request[*place] = json!([{"name": "own", "text": text(own)}]);
        let others = request["sources"].as_array().cloned().unwrap_or_default();
        request["sources"] = [vec![json!({"name": "judged", "text": object.to_string()})], others].concat().into();
        answers.push(client.call("ValidateBundle", &request).await.unwrap());
    }
    answers
}

const PLACES: [&str; 3] = ["sources", "stateSources", "oldSources"];

/// A refused object, the plugin that refuses it, and objects with which a trusted caller gets it through.
fn refusals() -> Vec<(Value, &'static str, Vec<Value>)> {
    let on_host = || pod("shop/web", json!({"hostNetwork": true}));
    let node_port =
        || object("v1", "Service", "shop/web", json!({"spec": {"type": "NodePort", "ports": [{"port": 80}]}}));
    let large = json!({"containers": [{"name": "web", "image": "web", "resources": {"limits": {"cpu": "2"}}}]});
    let never = json!({"validations": [{"expression": "false"}]});
    let account = object("v1", "ServiceAccount", "shop/web", json!({}));
    vec![
        (on_host(), "PodSecurity", vec![namespace("shop", "privileged")]),
        (on_host(), "PodSecurity", mutation("mend", json!({}), json!({}), "op: 'remove', path: '/spec/hostNetwork'")),
        (node_port(), "ValidatingAdmissionPolicy", rule("no-node-ports", "services", "true")),
        (
            node_port(),
            "ValidatingAdmissionPolicy",
            policy("Validating", "no-node-ports", "services", never, json!({"validationActions": ["Audit"]})),
        ),
        (account, "ValidatingAdmissionPolicy", vec![config_map("vault/private", json!({"web": ""}))]),
        (object("v1", "Secret", "shop/web", json!({})), "ResourceQuota", vec![quota("shop/share", "9")]),
        (
            pod("metered/web", json!({})),
            "ResourceQuota",
            vec![limit_range("metered/own", json!({"type": "Container", "default": {"cpu": "1"}}))],
        ),
        (
            pod("small/web", large),
            "LimitRanger",
            vec![limit_range("small/bounds", json!({"type": "Container", "max": {"cpu": "4"}}))],
        ),
    ]
}

fn plugin_of(answer: &Value) -> &str {
    answer["verdicts"][0]["errors"][0]["plugin"].as_str().unwrap_or_default()
}

#[tokio::test]
async fn no_object_lifts_a_refusal_unless_callers_are_trusted() {
    let (fixed, trusting) = (start(&[]).await, start(&["--fixed-state=false"]).await);
    for (object, plugin, own) in refusals() {
        for answer in ask(&fixed.0, &object, &own, &PLACES).await {
            assert_eq!(plugin_of(&answer), plugin, "{own:?}: {answer}");
        }
        for answer in ask(&trusting.0, &object, &own, &PLACES).await {
            assert_eq!(answer["verdicts"][0]["outcome"], "OUTCOME_VALID", "{own:?}: {answer}");
        }
    }
}

#[tokio::test]
async fn nor_does_deleting_its_cause_or_asking_to_be_skipped() {
    let (server, _state) = start(&[]).await;
    for (mut object, plugin, own) in refusals() {
        let sources = |objects: &[Value]| json!([{"text": text(objects)}]);
        object["metadata"]["annotations"] = json!({"kustomize.toolkit.fluxcd.io/reconcile": "disabled"});
        let request = json!({"sources": sources(&[object]), "oldSources": sources(&own), "prune": true});
        let answer = server.grpc().await.call("ValidateBundle", &request).await.unwrap();
        assert_eq!(plugin_of(&answer), plugin, "{request}: {answer}");
        assert_eq!(answer["verdicts"][1]["operation"], "OPERATION_DELETE");
    }
}

#[tokio::test]
async fn a_callers_objects_add_refusals() {
    let (server, _state) = start(&[]).await;
    let secret = object("v1", "Secret", "own/web", json!({}));
    for (object, plugin, own) in [
        (&secret, "ValidatingAdmissionPolicy", rule("none", "secrets", "false")),
        (&secret, "ResourceQuota", vec![quota("own/share", "0")]),
        (&pod("own/web", json!({"hostPID": true})), "PodSecurity", vec![namespace("own", "baseline")]),
    ] {
        for answer in ask(&server, object, &own, &PLACES).await {
            assert_eq!(plugin_of(&answer), plugin, "{answer}");
        }
    }
}

#[tokio::test]
async fn costly_policies_do_not_use_up_the_budget_of_the_operators() {
    let (server, _state) = start(&[]).await;
    let costly = json!([{"expression": "object.metadata.annotations.a + object.metadata.annotations.a != ''"}]);
    let spec = json!({"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}, "validations": costly});
    let binding = json!({"paramRef": {"selector": {}, "parameterNotFoundAction": "Allow"}});
    let policies = (0..200)
        .flat_map(|index| policy("Validating", &format!("a{index}"), "services", spec.clone(), binding.clone()));
    let own: Vec<_> = policies.chain((0..200).map(|index| config_map(&format!("shop/p{index}"), json!({})))).collect();
    let members = json!({"metadata": {"annotations": {"a": "a".repeat(100_000)}}, "spec": {"type": "NodePort", "ports": [{"port": 80}]}});
    let answer = ask(&server, &object("v1", "Service", "shop/web", members), &own, &["stateSources"]).await.remove(0);
    let verdict = &answer["verdicts"][0];
    assert_eq!([&verdict["errors"][0]["rule"], &verdict["warnings"][0]["code"]], ["no-node-ports", "unevaluated-rule"]);
}

#[tokio::test]
async fn no_policy_of_a_caller_reads_the_operators_objects() {
    let (fixed, trusting) = (start(&[]).await, start(&["--fixed-state=false"]).await);
    let (by_name, by_selector) = (json!({"name": "private"}), json!({"selector": {}}));
    let telling = |value: &str| json!({"expression": "false", "messageExpression": format!("string({value})")});
    let peek = |reference: &Value| {
        with_parameters("peek", "pods", "ConfigMap", reference.clone(), telling("params.data.token"))
    };
    let of_namespace = json!({"validations": [telling("namespaceObject.metadata.annotations.token")]});
    let of_namespace = policy("Validating", "peek", "pods", of_namespace, json!({}));
    let copy = mutation(
        "copy",
        json!({"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}),
        json!({"paramRef": {"name": "private", "parameterNotFoundAction": "Deny"}}),
        "op: 'add', path: '/spec/priority/' + params.data.token, value: 1",
    );
    let object = pod("vault/web", json!({}));
    for own in [
        peek(&by_name),
        peek(&by_selector),
        // An input of the same name must not inherit the operator's content.
        [peek(&by_name), vec![config_map("vault/private", json!({}))]].concat(),
        of_namespace.clone(),
        [of_namespace, vec![namespace("vault", "")]].concat(),
        copy,
    ] {
        let is_shown = |answer: &Value| answer.to_string().contains(PRIVATE);
        assert!(!ask(&fixed.0, &object, &own, &PLACES).await.iter().any(is_shown), "{own:?}");
        assert!(ask(&trusting.0, &object, &own, &["sources"]).await.iter().all(is_shown), "{own:?}");
    }
    // A right and a wrong guess at a Secret get the same verdict.
    let mut verdicts = Vec::new();
    for start in ["aHVu", "AAAA"] {
        let guess = json!({"expression": format!("params.data.token.startsWith('{start}')"), "message": "wrong"});
        let own = with_parameters("guess", "pods", "Secret", by_name.clone(), guess);
        verdicts.push(ask(&fixed.0, &object, &own, &["sources"]).await[0]["verdicts"][0].take());
    }
    assert_eq!(verdicts[0], verdicts[1]);
}

#[tokio::test]
async fn the_guard_withholds_a_secret_whose_kind_only_its_path_tells() {
    let server = Server::start(&[]).await;
    let body = json!({"metadata": {"name": "login"}, "data": {"password": format!("{PRIVATE}!")}});
    let answer = server.http().await.post("/v1/guard/api/v1/namespaces/shop/secrets", &body.to_string()).await;
    assert!(answer.status() == 422 && !answer.body().contains(PRIVATE), "{answer:?}");
}
