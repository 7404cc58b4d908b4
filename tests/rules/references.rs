//! `missing-reference` among several inputs: what may still make the object, and whether a Pod waits for it.

use kubeverdict::{Bundle, Engine, Options, Source, Warning};
use serde_json::{Value, json};

use crate::support::objects::{object, pod, text};

/// Those of the first object, in a complete state.
fn missing(objects: &[Value]) -> Vec<Warning> {
    let mut options = Options::default();
    (options.admission, options.state_is_complete) = (true, true);
    let verdicts =
        Engine::new().validate_bundle(&Bundle::new(&[Source { name: "all", text: &text(objects) }]), &options);
    verdicts.unwrap().remove(0).warnings.into_iter().filter(|warning| warning.code == "missing-reference").collect()
}

/// A Pod that needs the key `password` of the Secret `default/login`.
fn needy() -> Value {
    let variable = json!({"name": "A", "valueFrom": {"secretKeyRef": {"name": "login", "key": "password"}}});
    pod("web", json!({"containers": [{"name": "web", "image": "web", "env": [variable]}]}))
}

#[test]
fn nothing_is_missed_that_another_input_defines_or_could_make() {
    let rbac = |kind, name, members| object("rbac.authorization.k8s.io/v1", kind, name, members);
    let role = |kind, verb| {
        rbac(kind, "a", json!({"rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": [verb]}]}))
    };
    let binding = |namespace| {
        let subject = json!({"kind": "ServiceAccount", "name": "hook", "namespace": namespace});
        rbac("ClusterRoleBinding", "a", json!({"roleRef": {"kind": "ClusterRole", "name": "a"}, "subjects": [subject]}))
    };
    let custom = |api_version, kind, name, spec| vec![object(api_version, kind, name, json!({"spec": spec}))];
    let external = |name, spec| custom("external-secrets.io/v1", "ExternalSecret", name, spec);
    let sealed =
        |name, key: &str| custom("bitnami.com/v1alpha1", "SealedSecret", name, json!({"encryptedData": {key: "x"}}));
    let certificate = |name, spec| custom("cert-manager.io/v1", "Certificate", name, spec);
    let release = |name, spec| custom("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec);
    let policy = |rule| custom("kyverno.io/v1", "ClusterPolicy", "a", json!({"rules": [rule]}));
    let secret = |name, annotations| {
        vec![object(
            "v1",
            "Secret",
            name,
            json!({"metadata": {"annotations": annotations}, "stringData": {"user": "a"}}),
        )]
    };
    let copied = json!({"reflector.v1.k8s.emberstack.com/reflection-auto-enabled": "true"});
    let issued = json!({"metadata": {"annotations": {"cert-manager.io/issuer": "a"}}, "spec": {"tls": [{"secretName": "login"}]}});
    // The other inputs, and the last field of the finding.
    for (others, wanted) in [
        (vec![], "name"),
        (vec![object("v1", "Secret", "login", json!({"data": {"a": "not base64"}}))], ""),
        (secret("login", json!({})), "key"),
        (secret("login", json!({"secret-generator.v1.mittwald.de/autogenerate": "password"})), ""),
        (secret("other/login", json!({})), "name"),
        (secret("other/login", copied.clone()), ""),
        (custom("example.com/v1", "Database", "default/a", json!({})), ""),
        (custom("example.com/v1", "Database", "other/a", json!({})), "name"),
        (custom("monitoring.coreos.com/v1", "ServiceMonitor", "a", json!({})), "name"),
        (custom("cert-manager.io/v1", "ClusterIssuer", "a", json!({})), "name"),
        (custom("source.toolkit.fluxcd.io/v1", "HelmRepository", "default/a", json!({})), "name"),
        (policy(json!({"validate": {}})), "name"),
        (policy(json!({"generate": {}})), ""),
        // A bundle renders no chart.
        (release("default/a", json!({})), ""),
        (release("other/a", json!({"targetNamespace": "default"})), ""),
        (release("default/a", json!({"targetNamespace": "other"})), "name"),
        (external("default/login", json!({"dataFrom": [{}]})), ""),
        (external("default/a", json!({"target": {"name": "login"}, "data": [{"secretKey": "password"}]})), ""),
        (external("default/login", json!({"target": {"name": "a"}})), "name"),
        (external("default/login", json!({"data": [{"secretKey": "user"}]})), "key"),
        (external("default/login", json!({"target": {"template": {}}, "data": [{"secretKey": "user"}]})), ""),
        (
            [secret("login", json!({})), external("default/login", json!({"target": {"creationPolicy": "Merge"}}))]
                .concat(),
            "",
        ),
        (sealed("default/login", "password"), ""),
        (sealed("default/login", "user"), "key"),
        (sealed("default/a", "password"), "name"),
        (certificate("default/a", json!({"secretName": "login"})), ""),
        (certificate("default/login", json!({"secretName": "a"})), "name"),
        (certificate("other/a", json!({"secretName": "login", "secretTemplate": {"annotations": copied}})), ""),
        (vec![object("networking.k8s.io/v1", "Ingress", "a", issued)], ""),
        (vec![role("Role", "create")], ""),
        (vec![role("Role", "get")], "name"),
        (vec![role("ClusterRole", "create"), binding("default")], ""),
        (vec![role("ClusterRole", "create"), binding("other")], "name"),
    ] {
        let found = missing(&[vec![needy()], others.clone()].concat());
        let fields: String = found.iter().filter_map(|warning| warning.field.rsplit('.').next()).collect();
        assert_eq!(fields, wanted, "{}", text(&others));
    }
}

#[test]
fn the_warning_says_whether_a_pod_waits_for_it() {
    let template = json!({"metadata": {"labels": {"a": "b"}}, "spec": needy()["spec"]});
    let deployment = |replicas: u8| {
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"a": "b"}}, "template": template});
        object("apps/v1", "Deployment", "web", json!({"spec": spec}))
    };
    let ingress = json!({"spec": {"ingressClassName": "edge", "rules": [{"host": "example.com"}]}});
    for (object, stops_pod) in [
        (needy(), true),
        (deployment(1), true),
        (deployment(0), false),
        (object("v1", "PodTemplate", "web", json!({"template": template})), false),
        (object("networking.k8s.io/v1", "Ingress", "web", ingress), false),
    ] {
        assert_eq!(missing(std::slice::from_ref(&object))[0].stops_pod, stops_pod, "{object}");
    }
}
