# The known differences from the API server. Each is also in docs/differences.md.
#
# All members but `why` and `example` are regular expressions, and an entry covers a difference when each of them finds
# a match: `kind`, `difference` (as the test prints it), and optionally `release`, the JSON of `object` and `old`, and
# the message of the `server`.
#
# The `example` is a case with its own `base`, as in tests/cases. It is sent to each server whose release fits, and the
# test fails unless it shows the difference, so that no entry outlives its cause.

- why: Whether brackets may stand in a host's name depends on the Go that a patch release was built with.
  kind: WebhookConfiguration$|^CustomResourceDefinition$
  release: ^1\.3[0-3]$
  difference: ^extra \S*clientConfig\.url FieldValueRequired$
  object: '"url":"[^"]*\['
  example:
    base: &webhooks
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: a}
      webhooks:
        - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://a[b]"}}

- why: The server reports some faults inside a list that is too long.
  kind: ^(EndpointSlice|Resource(Slice|Claim|ClaimTemplate))$
  release: ^1\.3[78]$
  difference: ^missing \S*\]\S* FieldValue(Required|NotSupported|Duplicate)$
  server: 'Too many: '
  example:
    base: &slice {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4}
    object: {endpoints: {$repeat: 1001, item: {hostname: a}}}

- why: These releases count the registry's name towards the length of an image's path.
  kind: .
  release: ^1\.3[01]$
  difference: imagePullPolicy is "Always", not "IfNotPresent"$
  object: '"image":"[^"]{238}'
  example:
    base: &pod {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}
    object: {spec: {containers: {"0": {image: {$repeat: 240, text: a}}}}}

- why: These releases give a projected source without items the paths of the one before it.
  kind: .
  release: ^1\.3[23]$
  difference: '^missing warning .*\(Projected\): overlapping paths'
  example:
    base: *pod
    object: {spec: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}, {secret: {name: a}}]}}]}}

- why: An old manifest of a claim counts as bound, and no controller binds the server's.
  kind: ^PersistentVolumeClaim$
  release: ^1\.3[2-9]$
  difference: ^extra spec\.resources\.requests\.storage FieldValueForbidden$
  server: spec is immutable after creation
  old: .
  example:
    base: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
    old: {}
    object: {spec: {resources: {requests: {storage: 1Gi}}}}

- why: For the same reason, such a claim may change here and not there.
  kind: ^PersistentVolumeClaim$
  difference: ^missing spec FieldValueForbidden$
  # The server's message ends with a diff, in which only the size and the class of attributes may change.
  server: '^(([^-+\n].*|[-+].*(storage|Requests|\t\},|VolumeAttributesClassName).*)?\n?)*$'
  old: .
  example: {base: *claim, old: {}, object: {spec: {resources: {requests: {storage: 3Gi}}}}}

- why: For the same reason, such a claim has the status of a bound one.
  kind: ^PersistentVolumeClaim$
  difference: ^/status/(phase is "Bound", not "Pending"|(accessModes|capacity/\S+) is .*, not null)$
  old: .
  example: {base: *claim, old: {}}

- why: On an update the server warns about the old template.
  kind: ^ReplicationController$
  release: ^1\.3[0-7]$
  difference: ^(missing|extra) warning spec\.template\.
  old: .
  example:
    base:
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: a}
      spec: {template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}}
    old: {spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}}}

- why: The server leaves `spec` out of the path of a warning about a claim template's size.
  kind: ^StatefulSet$
  difference: ^(missing|extra) warning spec\.volumeClaimTemplates\S*\[storage\]:? fractional
  example:
    base: &stateful-set
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec:
        serviceName: a
        selector: {matchLabels: {a: a}}
        template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}
        volumeClaimTemplates:
          - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    object: {spec: {volumeClaimTemplates: {"0": {spec: {resources: {requests: {storage: 500m}}}}}}}

- why: The server takes an empty key in place of a topology label for no change.
  kind: ^PersistentVolume$
  difference: ^extra nodeAffinity FieldValueInvalid$
  server: 'key: Invalid value: ""'
  example:
    base:
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec:
        accessModes: [ReadWriteOnce]
        capacity: {storage: 1Gi}
        hostPath: {path: /a}
        nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: "", operator: Exists}]}]}}
    old: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions:
      [{key: topology.kubernetes.io/zone, operator: Exists}]}]}}}}

- why: The server overlooks an `items` that is no schema in the two types of an integer or string.
  kind: ^CustomResourceDefinition$
  difference: ^extra \S*anyOf\[[01]\]\.type FieldValueForbidden$
  object: '"anyOf":\[[^\]]*"items":[^{\[]'
  example:
    base: &definition
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: samples.example.com}
      spec:
        group: example.com
        scope: Cluster
        names: {kind: Sample, plural: samples}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {properties: {a:
      {x-kubernetes-int-or-string: true, anyOf: [{type: integer, items: 1}, {type: string}]}}}}}}}}

- why: The server reports a second `None` at the list alone.
  kind: ^Service$
  release: ^1\.3[1-9]$
  difference: ^extra spec\.clusterIPs\[1\] FieldValueInvalid$
  server: must be the first and only value
  old: .
  example:
    base: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None, clusterIPs: [None], selector: {a: a}}}
    old: {}
    object: {spec: {clusterIPs: [None, None]}}

- why: The test of a JSON patch compares the spelling of strings, and the server spells `&` as an escape.
  kind: .
  difference: ^the outcome is Valid$
  object: '"op":"test".*&'
  server: rejected our request
  example:
    base: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: a&b}}
    patch: {json: [{op: test, path: /data/a, value: a&b}]}

- why: The server starts a generation of a slice before it drops the old topology.
  kind: ^EndpointSlice$
  difference: &fewer-generations ^/metadata/generation is (1, not 2|2, not 3|3, not 4|4, not 5)$
  object: deprecatedTopology
  example:
    base: *slice
    old: {endpoints: [{addresses: [192.0.2.1]}]}
    object: {endpoints: [{addresses: [192.0.2.1], deprecatedTopology: {a: a}}]}

- why: It starts a generation of a definition before it drops what a closed gate hides.
  kind: ^CustomResourceDefinition$
  release: ^1\.30$
  difference: *fewer-generations
  object: selectableFields
  example: {base: *definition, old: {}, object: {spec: {versions: {"0": {selectableFields: [{jsonPath: .a}]}}}}}

- why: So it does for a slice of devices.
  kind: ^ResourceSlice$
  release: ^1\.3[45]$
  difference: *fewer-generations
  object: '"(bind\w+|allowMultipleAllocations|requestPolicy|\w+Counters|perDeviceNodeSelection|taints)"|"devices":\[.*"(allNodes|nodeName|nodeSelector)".*\],"driver"'
  example:
    base:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: a}
      spec: {driver: example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a}]}
    old: {}
    object: {spec: {devices: [{name: a, bindsToNode: true}]}}

- why: And for an apply, before it prunes a field below one whose unknown fields are kept.
  kind: ^Kiln$
  difference: *fewer-generations
  object: '"known":\{"'
  example:
    crds: [kilns.yaml]
    base: {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: a}, spec: {fuel: Gas, extra: {known: {b: 1}}}}
    options: {apply: APPLY_SERVER_SIDE}
    old: {}

- why: In a webhook the server takes an empty value in place of none for a new generation.
  kind: WebhookConfiguration$
  difference: *fewer-generations
  object: '"caBundle":""|:\[\]|"matchLabels":\{\}'
  example:
    base: *webhooks
    old: {webhooks: {"0": {clientConfig: {url: "https://a.invalid"}}}}
    object: {webhooks: {"0": {clientConfig: {url: "https://a.invalid", caBundle: ""}}}}

- why: Elsewhere it does not, and we do for the few lists whose presence a rule reads.
  kind: .
  difference: ^/metadata/generation is (2, not 1|3, not 2|4, not 3|5, not 4)$
  object: ':\[\]'
  example:
    base:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: a}
      spec:
        selector: {matchLabels: {a: a}}
        template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}
    old: {}
    object: {spec: {template: {spec: {securityContext: {supplementalGroups: []}}}}}

- why: The status of a definition is its controllers' to write, and of an old manifest we only take it to be established.
  kind: ^CustomResourceDefinition$
  difference: ^/status/(acceptedNames/\w+ is null|conditions is)
  old: .
  example: {base: *definition, old: {}}

- why: The Scale that we give back has no selector.
  kind: ^(Scale|Deployment|ReplicaSet|StatefulSet|ReplicationController)$
  difference: ^/status/selector is null, not
  example: {base: *stateful-set, subresource: scale, patch: {merge: {spec: {replicas: 2}}}}

- why: We take a live object without managers for a stripped dump, and the server gives its fields to a manager of its own.
  kind: .
  difference: ^missing status 409$
  server: before-first-apply
  # No list of managers ends before the name.
  old: '([^\]]|"\]|\[\{\}\]),"name":"[^"]*",("namespace":"[^"]*",)?"(resourceVersion|uid)"'
  example:
    base: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}
    options: {apply: APPLY_SERVER_SIDE}
    old: {metadata: {uid: u, managedFields: [{}]}, data: {a: a}}
