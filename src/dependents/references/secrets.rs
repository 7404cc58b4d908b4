//! The Secrets and ConfigMaps that well-known controllers make, or fill, under a name that their objects spell out.

use crate::{
    cluster::{ClusterState, ObjectKey},
    manifest::{Node, dotted::at},
};

/// A custom kind that makes one Secret in its own namespace, and nothing else that others name.
pub struct SecretMaker {
    pub group: &'static str,
    pub kind: &'static str,
    /// Where it names the Secret. Without that, the Secret has its own name.
    name: &'static str,
    /// All keys of the Secret, if the object tells.
    keys: for<'n> fn(&'n Node<'n>) -> Option<Vec<&'n str>>,
}

pub const MAKERS: [SecretMaker; 4] = [
    SecretMaker { group: "external-secrets.io", kind: "ExternalSecret", name: "spec.target.name", keys: external_keys },
    SecretMaker { group: "bitnami.com", kind: "SealedSecret", name: "", keys: sealed_keys },
    SecretMaker { group: "cert-manager.io", kind: "Certificate", name: "spec.secretName", keys: |_| None },
    SecretMaker {
        group: "cert-manager.io",
        kind: "Issuer",
        name: "spec.acme.privateKeySecretRef.name",
        keys: |_| None,
    },
];

/// The starts of the annotations that have an object copied to other namespaces, or filled from one.
const COPIERS: [&str; 3] = ["reflector.v1.k8s.emberstack.com/", "replicator.v1.mittwald.de/", "kubed.appscode.com/"];
/// The same for those that have keys added to it.
const FILLERS: [&str; 2] = ["secret-generator.v1.mittwald.de/", "service.beta.openshift.io/"];

/// Whether one of these controllers may make the object.
pub fn is_made(cluster: ClusterState, key: ObjectKey) -> bool {
    matches!((key.group, key.kind), ("", "Secret" | "ConfigMap"))
        && (!makers_of(cluster, key).is_empty() || is_asked_by_annotation(cluster, key) || is_copied(cluster, key))
}

/// Whether one of them may add keys to an object that exists.
pub fn is_filled(cluster: ClusterState, key: ObjectKey, object: &Node) -> bool {
    !makers_of(cluster, key).is_empty() || has_key_starting(object, &COPIERS) || has_key_starting(object, &FILLERS)
}

/// The kind of the object that makes a Secret, if that is certain to lack a key.
pub fn maker_without(cluster: ClusterState, secret: ObjectKey, key: &str) -> Option<&'static str> {
    let [(maker, object)] = makers_of(cluster, secret)[..] else { return None };
    (maker.keys)(object).filter(|keys| !keys.is_empty() && !keys.contains(&key)).map(|_| maker.kind)
}

fn makers_of<'a>(cluster: ClusterState<'a>, key: ObjectKey) -> Vec<(&'static SecretMaker, &'a Node<'a>)> {
    let mut found = Vec::new();
    for maker in &MAKERS {
        for object in cluster.objects(maker.group, maker.kind, key.namespace).into_iter().map(|it| it.tree()) {
            let written = at(object, maker.name).and_then(Node::as_str).filter(|name| !name.is_empty());
            // An ExternalSecret can ask for another kind.
            let kind = at(object, "spec.target.manifest.kind").and_then(Node::as_str).unwrap_or("Secret");
            if (kind, written.unwrap_or(object.name())) == (key.kind, key.name) {
                found.push((maker, object));
            }
        }
    }
    found
}

fn external_keys<'n>(object: &'n Node<'n>) -> Option<Vec<&'n str>> {
    let policy = at(object, "spec.target.creationPolicy").and_then(Node::as_str).unwrap_or("Owner");
    let has_others = ["spec.dataFrom", "spec.target.template"].iter().any(|path| at(object, path).is_some());
    let data = at(object, "spec.data").filter(|_| policy == "Owner" && !has_others)?;
    Some(data.items().iter().map(|item| item.text_of("secretKey")).collect())
}

fn sealed_keys<'n>(object: &'n Node<'n>) -> Option<Vec<&'n str>> {
    let maps = ["spec.encryptedData", "spec.template.data"].into_iter().filter_map(|path| at(object, path));
    let is_whole = !has_key_starting(object, &["sealedsecrets.bitnami.com/patch"]);
    is_whole.then(|| maps.flat_map(Node::entries).map(|entry| &*entry.key).collect())
}

/// cert-manager makes the TLS Secrets of an Ingress, and OpenShift the certificate of a Service.
fn is_asked_by_annotation(cluster: ClusterState, key: ObjectKey) -> bool {
    let objects = |group, kind| cluster.arriving().objects(group, kind, key.namespace).into_iter().map(|it| it.tree());
    let of_ingress = |ingress: &Node| {
        has_key_starting(ingress, &["cert-manager.io/", "kubernetes.io/tls-acme"])
            && at(ingress, "spec.tls")
                .is_some_and(|tls| tls.items().iter().any(|it| it.text_of("secretName") == key.name))
    };
    let of_service = |service: &Node| {
        service.metadata_entry("annotations", "service.beta.openshift.io/serving-cert-secret-name") == key.name
    };
    objects("networking.k8s.io", "Ingress").any(of_ingress) || objects("", "Service").any(of_service)
}

fn is_copied(cluster: ClusterState, key: ObjectKey) -> bool {
    let arriving = cluster.arriving();
    let kinds = MAKERS.iter().map(|maker| (maker.group, maker.kind)).chain([(key.group, key.kind)]);
    let mut namespaces = kinds.flat_map(|(group, kind)| arriving.namespaces_with(group, kind));
    namespaces.any(|namespace| {
        let key = ObjectKey { namespace, ..key };
        let makers = makers_of(arriving, key).into_iter().map(|(_, object)| object);
        let mut originals = makers.chain(arriving.get(key).map(|it| it.tree()));
        !cluster.budget.spend(1, BYTES_PER_NAMESPACE) || originals.any(|original| has_key_starting(original, &COPIERS))
    })
}

/// What looking into one namespace costs.
const BYTES_PER_NAMESPACE: usize = 32;

/// At any depth, since a maker has the annotations of its Secret in a template.
fn has_key_starting(node: &Node, starts: &[&str]) -> bool {
    let has_it = |key: &str| starts.iter().any(|start| key.starts_with(start));
    node.entries().iter().any(|entry| has_it(&entry.key) || has_key_starting(&entry.node, starts))
}
