//! RBAC: what a known sender may do, and that nothing is refused for a grant that the state may lack.

use kubeverdict::{Apply, Bundle, Engine, Options, RequestError, Source};
use serde_json::{Value, json};

use crate::{
    rbac::{USER, Way, binding, code, config_map, grant, judge, options, role, rule, situations},
    support::objects::{namespace, text},
};

#[test]
fn each_request_gets_the_code_of_a_real_server() {
    for situation in situations() {
        for (way, sent, wanted) in &situation.requests {
            let verdict = judge(&situation.state, *way, sent, options(USER));
            let is_by_rbac = verdict.errors.first().is_some_and(|error| error.plugin == "RBAC");
            let context = format!("{}: {way:?} {sent}: {:?}", situation.name, verdict.errors);
            assert_eq!((code(&verdict), is_by_rbac), (*wanted, matches!(wanted, 403 | 404)), "{context}");
        }
    }
}

#[test]
fn a_refusal_names_the_user_and_what_it_lacks() {
    let sent = role("shop/new", &[rule("get", "", "pods"), rule("*", "", "configmaps")]);
    let error = judge(&[binding("shop/a", "admin")], Way::Create, &sent, options(USER)).errors.remove(0);
    assert_eq!((&*error.field, &*error.rule), ("rules[1]", "escalate"));
    assert!(error.detail.contains(USER) && error.detail.contains("\"*\" on configmaps"), "{error}");
}

#[test]
fn a_state_that_may_lack_a_grant_refuses_nothing() {
    let code_of = |state: &[Value], options| code(&judge(state, Way::Create, &config_map("shop/a"), options));
    let changed = |change: fn(&mut Options)| {
        let mut options = options(USER);
        change(&mut options);
        options
    };
    let viewer = &[binding("shop/a", "view")];
    assert_eq!(code_of(viewer, options(USER)), 403);
    assert_eq!(code_of(viewer, options("jane")), 403);
    assert_eq!(code_of(viewer, changed(|it| it.state_is_complete = false)), 200);
    assert_eq!(code_of(viewer, changed(|it| it.user.groups = vec!["system:masters".into()])), 200);
    for user in ["", "system:kube-scheduler", "system:serviceaccount:kube-system:job-controller"] {
        assert_eq!(code_of(viewer, options(user)), 200, "{user}");
    }
    assert_eq!(code_of(&[], options(USER)), 200);
    assert_eq!(code_of(&[binding("shop/a", "system:node")], options(USER)), 200);
}

/// The codes of the inputs, whose state is a snapshot that has every object of some kinds.
fn under_snapshot(complete: &[&str], state: &[Value], inputs: &[Value], user: &str) -> Result<Vec<u16>, RequestError> {
    let complete: Vec<_> = complete.iter().map(|kind| format!("{kind}.rbac.authorization.k8s.io")).collect();
    let served = json!({"v1": ["*"], "rbac.authorization.k8s.io/v1": ["*"]});
    let header = json!({"apiVersion": "kubeverdict/v1", "kind": "Snapshot", "kubernetesVersion": "v1.34", "served": served, "complete": complete});
    let snapshot = text(&[&[header, namespace("shop", "")], state].concat()) + "# The end of the snapshot.\n";
    let engine = Engine::new().with_state(&[Source { name: "snapshot", text: &snapshot }], "").unwrap();
    let mut options = options(user);
    (options.admission, options.state_is_complete) = (true, false);
    let verdicts = engine.validate_bundle(&Bundle::new(&[Source { name: "all", text: &text(inputs) }]), &options)?;
    Ok(verdicts.iter().map(code).collect())
}

const ALL: [&str; 4] = ["Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"];

#[test]
fn a_snapshot_speaks_for_accounts_if_it_has_the_bindings() {
    let (viewer, sent) = (&[binding("shop/a", "view")], &[config_map("shop/a")]);
    assert_eq!(under_snapshot(&ALL, viewer, sent, USER), Ok(vec![403]));
    assert_eq!(under_snapshot(&ALL, viewer, sent, "jane"), Ok(vec![200]));
    assert_eq!(under_snapshot(&ALL[..2], viewer, sent, USER), Ok(vec![200]));
}

#[test]
fn an_input_counts_for_the_others_and_not_for_itself() {
    let admin = &[binding("shop/a", "admin")];
    let reader = [grant("shop/reader", "shop/reader"), role("shop/reader", &[rule("get", "", "pods")])];
    assert_eq!(under_snapshot(&ALL, admin, &reader, USER), Ok(vec![200, 200]));
    assert_eq!(under_snapshot(&ALL, admin, &[binding("shop/more", "cluster-admin")], USER), Ok(vec![403]));
}

#[test]
fn a_rule_that_multiplies_is_bounded() {
    let words = |prefix: &str| (0..1000).map(|index| format!("{prefix}{index} ")).collect::<String>();
    let large = rule(&words("v"), "", &format!("{} # {}", words("r"), words("n")));
    let state = [binding("shop/a", "admin"), binding("shop/b", "shop/b"), role("shop/b", &[rule("*", "", "*")])];
    assert!(matches!(
        under_snapshot(&ALL, &state, &[role("shop/new", &[large])], USER),
        Err(RequestError::OverLimit(_))
    ));
}

#[test]
fn kubectl_reads_first_and_sends_nothing_for_an_unchanged_manifest() {
    let (old, mut new) = (config_map("shop/a"), config_map("shop/a"));
    new["data"] = json!({"mode": "fast"});
    let code_of = |verbs, sent| {
        let state = [role("shop/own", &[rule(verbs, "", "configmaps")]), binding("shop/own", "shop/own"), old.clone()];
        let mut options = options(USER);
        options.apply = Some(Apply::ClientSide);
        code(&judge(&state, Way::Replace, sent, options))
    };
    assert_eq!(
        [code_of("get", &old), code_of("get update", &new), code_of("patch", &new), code_of("get patch", &new)],
        [200, 403, 403, 200]
    );
}
