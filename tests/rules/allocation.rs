//! The Services of a bundle, and the options that describe their cluster.

use std::collections::BTreeSet;

use kubeverdict::{Bundle, Engine, Input, Options, Outcome, RequestError, Source, Verdict};
use serde_json::{Value, json};

use crate::support;

fn service(name: &str, spec: &str) -> String {
    format!("---\n{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

/// A node port of 0 asks for any.
fn on_port(name: &str, node_port: u16) -> String {
    service(name, &format!("type: NodePort, ports: [{{port: 80, nodePort: {node_port}}}]"))
}

fn at_address(name: &str, address: &str) -> String {
    service(name, &format!("clusterIP: '{address}', ports: [{{port: 80}}]"))
}

#[derive(Default)]
struct Release {
    sources: Vec<String>,
    old: String,
    cluster: Value,
    one_cluster: bool,
    parallel: bool,
}

impl Release {
    fn of(services: &[String]) -> Self {
        Self { sources: vec![services.concat()], ..Self::default() }
    }

    fn judge(&self) -> Vec<Verdict> {
        let sources: Vec<_> = self.sources.iter().map(|text| Source { name: "all.yaml", text }).collect();
        let old_sources = [Source { name: "all.yaml", text: &self.old }];
        let mut bundle = Bundle::new(&sources);
        (bundle.old_sources, bundle.one_cluster, bundle.parallel) = (&old_sources, self.one_cluster, self.parallel);
        Engine::new().validate_bundle(&bundle, &support::options(&json!({"cluster": self.cluster}))).unwrap()
    }

    /// What each Service got at this place of its spec, or `null` if it was refused.
    fn got(&self, pointer: &str) -> Value {
        let read = |verdict: &Verdict| {
            let object: Value = serde_json::from_str(verdict.normalized.as_deref().unwrap_or("null")).unwrap();
            object["spec"].pointer(pointer).cloned()
        };
        self.judge().iter().map(read).collect()
    }

    fn node_ports(&self) -> Value {
        self.got("/ports/0/nodePort")
    }
}

#[test]
fn the_second_request_for_a_value_is_refused_and_names_the_first() {
    let services =
        [on_port("a", 30080), on_port("b", 30080), at_address("c", "10.0.0.7"), at_address("d", "10.0.0.07")];
    let verdicts = Release::of(&services).judge();
    let errors: Vec<_> = verdicts.iter().map(support::error_keys).map(Vec::from_iter).collect();
    assert_eq!(errors, [&[][..], &["spec.ports[0].nodePort Invalid"], &[], &["spec.clusterIPs Invalid"]]);
    assert!(verdicts[1].errors[0].detail.contains("the Service default/a"));
}

#[test]
fn each_source_is_a_cluster_unless_all_are_one() {
    let apart = Release { sources: vec![on_port("a", 30080), on_port("b", 30080)], ..Release::default() };
    assert_eq!(apart.node_ports(), json!([30080, 30080]));
    assert_eq!(Release { one_cluster: true, ..apart }.node_ports(), json!([30080, null]));
}

#[test]
fn a_refused_service_takes_nothing() {
    let services = [on_port("Bad", 30080), on_port("Worse", 0), on_port("a", 30080), on_port("b", 0)];
    assert_eq!(Release::of(&services).node_ports(), json!([null, null, 30080, 30000]));
}

#[test]
fn a_choice_keeps_clear_of_later_requests() {
    let services = [on_port("a", 0), on_port("b", 30000), at_address("c", "10.0.0.1")];
    let release = Release { cluster: json!({"serviceCidrs": ["10.0.0.0/24"]}), ..Release::of(&services) };
    assert_eq!(release.node_ports(), json!([30001, 30000, null]));
    assert_eq!(release.got("/clusterIP"), json!(["10.0.0.2", "10.0.0.3", "10.0.0.1"]));
}

#[test]
fn a_choice_yields_to_a_request_even_when_nothing_else_is_left() {
    let services = [on_port("a", 0), on_port("b", 8000), on_port("c", 0)];
    let release = Release { cluster: json!({"nodePortRange": "8000-8000"}), ..Release::of(&services) };
    assert_eq!(release.node_ports(), json!([8000, 8000, null]));
}

#[test]
fn an_update_releases_what_it_drops_once_it_is_accepted() {
    let cluster = json!({"nodePortRange": "8000-8001", "usedNodePorts": [8000]});
    let after = |services: &[String]| {
        Release { old: on_port("a", 8000), cluster: cluster.clone(), ..Release::of(services) }.node_ports()
    };
    assert_eq!(after(&[on_port("a", 8001), on_port("b", 8000)]), json!([8001, 8000]));
    assert_eq!(after(&[on_port("a", 8001), on_port("b", 0)]), json!([8001, 8000]));
    assert_eq!(after(&[on_port("b", 8000), on_port("a", 8001)]), json!([null, 8001]));
    assert_eq!(after(&[on_port("a", 9000), on_port("b", 8000)]), json!([null, null]));
}

#[test]
fn a_service_holds_its_old_values_wherever_it_stands() {
    let release = Release { old: on_port("a", 30080), ..Release::of(&[on_port("b", 30080), on_port("a", 0)]) };
    assert_eq!(release.node_ports(), json!([null, 30080]));
}

#[test]
fn a_service_conflicts_with_its_namesakes_only_if_their_names_are_generated() {
    assert_eq!(Release::of(&[on_port("a", 30080), on_port("a", 30080)]).node_ports(), json!([30080, 30080]));
    let generated = on_port("a", 30080).replace("name:", "generateName:");
    assert_eq!(Release::of(&[generated.clone(), generated]).node_ports(), json!([30080, null]));
}

#[test]
fn thousands_of_services_get_distinct_values_on_any_number_of_threads() {
    let services: Vec<_> = (0..3000).map(|index| on_port(&format!("s{index}"), 0)).collect();
    let release = Release { cluster: json!({"serviceCidrs": ["fd00::/64"]}), ..Release::of(&services) };
    let verdicts = release.judge();
    let accepted = || verdicts.iter().take_while(|verdict| verdict.outcome == Outcome::Valid);
    let address = |verdict: &Verdict| {
        serde_json::from_str::<Value>(verdict.normalized.as_ref().unwrap()).unwrap()["spec"]["clusterIP"].to_string()
    };
    assert_eq!(accepted().map(address).collect::<BTreeSet<_>>().len(), (30000..=32767).count());
    assert!(verdicts == Release { parallel: true, ..release }.judge());
}

#[test]
fn a_malformed_cluster_is_a_bad_request() {
    let malformed = [
        (json!({"serviceCidrs": ["10.0.0.0"]}), "service_cidrs"),
        (json!({"nodePortRange": "30000"}), "node_port_range"),
        (json!({"nodePortRange": "0-100"}), "node_port_range"),
        (json!({"nodePortRange": "200-100"}), "node_port_range"),
        (json!({"nodePortRange": "1-65536"}), "node_port_range"),
        (json!({"usedClusterIps": ["None"]}), "used_cluster_ips"),
        (json!({"usedNodePorts": [0]}), "used_node_ports"),
    ];
    for (cluster, option) in malformed {
        let options: Options = support::options(&json!({"cluster": cluster}));
        let answer = Engine::new().validate(Input::Manifest(&on_port("a", 0)), &options);
        assert!(matches!(answer, Err(RequestError::Invalid(why)) if why.contains(option)), "{cluster}");
    }
}
