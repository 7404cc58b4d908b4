//! Requests of the account `shop/deployer` under some roles, and the code that a server answers each with.
//! The differential test asks a real one, and the rules' test asks us.

use kubeverdict::{Apply, Bundle, Engine, Options, Source, Verdict};
use serde_json::{Value, json};

use crate::support::objects::{namespace, object, text};

pub const USER: &str = "system:serviceaccount:shop:deployer";
const GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Create,
    Replace,
    /// On the server's side, of a new object.
    Apply,
    Delete,
}

/// A cluster, and what is sent to it. The old object of a replacement or a delete is among those that it holds.
pub struct Situation {
    pub name: &'static str,
    pub state: Vec<Value>,
    pub requests: Vec<(Way, Value, u16)>,
}

/// `verbs` on `resources` of a group, or on URLs, with spaces between the words. A `#` starts the names.
pub fn rule(verbs: &str, group: &str, resources: &str) -> Value {
    let words = |text: &str| Value::from_iter(text.split_whitespace());
    let (resources, names) = resources.split_once('#').unwrap_or((resources, ""));
    match resources.starts_with('/') {
        true => json!({"verbs": words(verbs), "nonResourceURLs": words(resources)}),
        false => {
            json!({"verbs": words(verbs), "apiGroups": [group], "resources": words(resources), "resourceNames": words(names)})
        }
    }
}

/// A Role if the name has a namespace, and else a ClusterRole.
pub fn role(name: &str, rules: &[Value]) -> Value {
    let kind = if name.contains('/') { "Role" } else { "ClusterRole" };
    object(&format!("{GROUP}/v1"), kind, name, json!({"rules": rules}))
}

fn binding_for(name: &str, role: &str, subject: Value) -> Value {
    let kind = if name.contains('/') { "RoleBinding" } else { "ClusterRoleBinding" };
    let (role_kind, role) = role.split_once('/').map_or(("ClusterRole", role), |(_, name)| ("Role", name));
    let members = json!({"roleRef": {"apiGroup": GROUP, "kind": role_kind, "name": role}, "subjects": [subject]});
    object(&format!("{GROUP}/v1"), kind, name, members)
}

/// For the deployer.
pub fn binding(name: &str, role: &str) -> Value {
    binding_for(name, role, json!({"kind": "ServiceAccount", "namespace": "shop", "name": "deployer"}))
}

/// For somebody else.
pub fn grant(name: &str, role: &str) -> Value {
    binding_for(name, role, json!({"kind": "Group", "name": "readers"}))
}

pub fn config_map(name: &str) -> Value {
    object("v1", "ConfigMap", name, json!({}))
}

fn with(mut object: Value, pointer: [&str; 2], value: Value) -> Value {
    object[pointer[0]][pointer[1]] = value;
    object
}

fn aggregating(name: &str) -> Value {
    with(role(name, &[]), ["aggregationRule", "clusterRoleSelectors"], json!([{"matchLabels": {"part-of": name}}]))
}

fn labelled(object: Value, key: &str, value: &str) -> Value {
    with(object, ["metadata", "labels"], json!({key: value}))
}

/// The deployer has these rules in its namespace.
fn holding(rules: &[Value], others: &[Value]) -> Vec<Value> {
    [&[role("shop/own", rules), binding("shop/own", "shop/own")], others].concat()
}

pub fn situations() -> Vec<Situation> {
    use Way::{Apply, Create, Delete, Replace};
    let situation = |name, state, requests| Situation { name, state, requests };
    let quota = || object("v1", "ResourceQuota", "shop/a", json!({}));
    let new_role = |verbs, group, resources| role("shop/new", &[rule(verbs, group, resources)]);
    let may_create = || role("writer", &[rule("create", "", "configmaps")]);
    let by = |name, subject| situation(name, vec![may_create(), binding_for("shop/a", "writer", subject)], vec![]);
    let allowed = |it: Situation, code| Situation { requests: vec![(Create, config_map("shop/a"), code)], ..it };
    let secrets = || role("shop/secrets", &[rule("get", "", "secrets")]);
    vec![
        situation(
            "verbs",
            holding(&[rule("create update", "", "configmaps"), rule("*", "apps", "*")], &[config_map("shop/old")]),
            vec![
                (Create, config_map("shop/a"), 200),
                (Create, config_map("other/a"), 403),
                (Create, object("v1", "Secret", "shop/a", json!({})), 403),
                (Create, object("v1", "Secret", "shop/Invalid", json!({})), 403),
                (Create, config_map("shop/Invalid"), 422),
                (Replace, config_map("shop/old"), 200),
                (Apply, config_map("shop/a"), 403),
                (Delete, config_map("shop/old"), 403),
            ],
        ),
        situation(
            "names",
            holding(
                &[rule("*", "", "configmaps # a old"), rule("patch", "", "secrets"), rule("*", "", "namespaces")],
                &[config_map("shop/old"), config_map("shop/older")],
            ),
            vec![
                (Create, config_map("shop/a"), 403),
                (Apply, config_map("shop/a"), 200),
                (Apply, config_map("shop/b"), 403),
                (Apply, object("v1", "Secret", "shop/a", json!({})), 403),
                (Delete, config_map("shop/old"), 200),
                (Delete, config_map("shop/older"), 403),
                (Replace, namespace("shop", "baseline"), 200),
                (Replace, namespace("other", "baseline"), 403),
                (Create, namespace("new", ""), 403),
            ],
        ),
        allowed(by("an account without its namespace", json!({"kind": "ServiceAccount", "name": "deployer"})), 200),
        allowed(
            by("another namespace's", json!({"kind": "ServiceAccount", "namespace": "other", "name": "deployer"})),
            403,
        ),
        allowed(by("an account as a user", json!({"kind": "User", "name": USER})), 200),
        allowed(by("a person of its name", json!({"kind": "User", "name": "deployer"})), 403),
        allowed(by("its namespace's accounts", json!({"kind": "Group", "name": "system:serviceaccounts:shop"})), 200),
        allowed(by("another's accounts", json!({"kind": "Group", "name": "system:serviceaccounts:other"})), 403),
        allowed(by("everyone", json!({"kind": "Group", "name": "system:authenticated"})), 200),
        allowed(situation("a role that does not exist", vec![binding("shop/a", "shop/gone")], vec![]), 403),
        situation(
            "cluster-admin in one namespace",
            vec![binding("shop/a", "cluster-admin")],
            vec![
                (Create, quota(), 200),
                (Create, grant("shop/new", "shop/absent"), 200),
                (Create, role("new", &[]), 403),
            ],
        ),
        situation(
            "edit",
            vec![binding("a", "edit")],
            vec![(Create, config_map("other/a"), 200), (Create, secrets(), 403)],
        ),
        situation(
            "admin",
            vec![binding("shop/a", "admin"), secrets()],
            vec![
                (Create, quota(), 403),
                (Create, new_role("get create", "", "secrets pods/exec"), 200),
                (Create, new_role("*", "", "configmaps"), 403),
                (Create, new_role("get", "*", "configmaps"), 403),
                (Create, new_role("create", "", "endpoints"), 403),
                (Create, new_role("create", "authorization.k8s.io", "selfsubjectaccessreviews"), 200),
                (Create, grant("shop/new", "shop/secrets"), 200),
                (Create, grant("shop/new", "shop/absent"), 404),
                (Create, grant("shop/new", "admin"), 200),
                (Create, grant("shop/new", "cluster-admin"), 403),
            ],
        ),
        situation(
            "a role that is aggregated into admin by way of edit",
            vec![
                binding("shop/a", "admin"),
                labelled(
                    role("quotas", &[rule("create", "", "resourcequotas")]),
                    &format!("{GROUP}/aggregate-to-edit"),
                    "true",
                ),
            ],
            vec![(Create, quota(), 200)],
        ),
        situation(
            "an aggregated role of one's own",
            vec![binding("shop/a", "sum"), aggregating("sum"), labelled(may_create(), "part-of", "sum")],
            vec![(Create, config_map("shop/a"), 200), (Create, quota(), 403)],
        ),
        situation(
            "escalation",
            holding(
                &[
                    rule("create update patch", GROUP, "roles rolebindings"),
                    rule("get", "", "configmaps # a"),
                    rule("get", "apps", "*/scale"),
                ],
                &[secrets(), grant("shop/secrets", "shop/secrets")],
            ),
            vec![
                (Create, new_role("get", "", "configmaps # a"), 200),
                (Create, new_role("get", "", "configmaps # a b"), 403),
                (Create, new_role("get", "", "configmaps"), 403),
                (Create, new_role("get", "apps", "deployments/scale"), 200),
                (Create, new_role("get", "apps", "deployments"), 403),
                (Create, grant("shop/new", "shop/secrets"), 403),
                (Create, grant("shop/new", "view"), 403),
                (Apply, secrets(), 200),
                (Replace, secrets(), 403),
                (Apply, labelled(secrets(), "a", "b"), 403),
                (Apply, grant("shop/secrets", "shop/secrets"), 200),
                (Replace, binding("shop/secrets", "shop/secrets"), 403),
            ],
        ),
        situation(
            "escalate and bind",
            holding(
                &[
                    rule("create patch", GROUP, "*"),
                    rule("escalate", GROUP, "roles # new"),
                    rule("bind", GROUP, "clusterroles # edit"),
                ],
                &[],
            ),
            vec![
                (Apply, new_role("*", "*", "*"), 200),
                (Create, new_role("*", "*", "*"), 403),
                (Create, grant("shop/new", "edit"), 200),
                (Create, grant("shop/new", "view"), 403),
            ],
        ),
        situation(
            "cluster roles",
            vec![
                binding("a", "own"),
                role("own", &[rule("create", GROUP, "*"), rule("get", "", "/logs/*")]),
                may_create(),
            ],
            vec![
                (Create, role("new", &[rule("get", "", "/logs/a /version")]), 200),
                (Create, role("new", &[rule("get", "", "/metrics")]), 403),
                (Create, aggregating("new"), 403),
                (Create, grant("new", "own"), 200),
                (Create, grant("new", "writer"), 403),
            ],
        ),
        situation("cluster-admin", vec![binding("a", "cluster-admin")], vec![(Create, aggregating("new"), 200)]),
    ]
}

pub fn options(user: &str) -> Options {
    let mut options = Options::default();
    (options.state_is_complete, options.user.name) = (true, user.into());
    options
}

/// Our verdict in a complete state, which also has the namespaces `shop` and `other`.
pub fn judge(state: &[Value], way: Way, sent: &Value, mut options: Options) -> Verdict {
    let state = [&[namespace("shop", ""), namespace("other", "")], state].concat();
    let is_old = |it: &&Value| it["kind"] == sent["kind"] && it["metadata"]["name"] == sent["metadata"]["name"];
    let old: Vec<_> =
        state.iter().filter(is_old).filter(|_| matches!(way, Way::Replace | Way::Delete)).cloned().collect();
    let new = Vec::from_iter((way != Way::Delete).then(|| sent.clone()));
    let texts = [&state, &old, &new].map(|objects| text(objects));
    let [state, old, new] = texts.each_ref().map(|text| [Source { name: "all", text }]);
    let mut bundle = Bundle::new(&new);
    (bundle.state_sources, bundle.old_sources, bundle.prune) = (&state, &old, true);
    options.apply = options.apply.or((way == Way::Apply).then_some(Apply::ServerSide));
    Engine::new().validate_bundle(&bundle, &options).unwrap().remove(0)
}

pub fn code(verdict: &Verdict) -> u16 {
    verdict.status().map_or(200, |status| status.code)
}
