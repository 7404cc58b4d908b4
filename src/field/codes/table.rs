// Every code, sorted within errors and within warnings, as `LEVEL "name": "meaning", example;`. The level is `error`,
// `warning` or `failing_warning`. `tests/cli/codes/example.rs` has the functions that examples are written with.
//
// After a change, this runs each example and its mend, and rewrites `docs/warnings.md`:
//     UPDATE_DOCS=1 cargo test --test cli codes
codes! {
    error "cannot-be-recreated":
        "After the upgrade the object keeps running and can be updated, but could not be created again.",
        workload("StatefulSet", "", "volumeMounts: [{name: data, mountPath: /data}]")
            .upgrade("1.33", "1.34").mend("containers:", "volumes: [{name: data}], containers:");
    error "duplicate": "A value or key that must be unique is repeated.",
        pod("volumes: [{name: data}, {name: data}]").mend("data}]", "cache}]");
    error "forbidden": "A well-formed value is not allowed here.",
        config_map("immutable: true\ndata: {mode: slow}")
            .old(config_map("immutable: true\ndata: {mode: fast}")).mend("name: web", "name: web-2");
    error "internal": "The API server would fail on this value with an internal error.",
        policy("int('one') == 1", "Deny").mend("'one'", "'1'");
    error "invalid": "A value is malformed or out of range, or may not change.",
        container("ports: [{containerPort: 80800}]").mend("80800", "8080");
    error "newly-refused": "After the upgrade the object can be neither created nor updated as it is.",
        object("flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema", "spec: {priorityLevelConfiguration: {name: low}}")
            .upgrade("1.31", "1.32").mend("v1beta3", "v1");
    error "not-found": "A value refers to something that does not exist.",
        container("volumeMounts: [{name: data, mountPath: /data}]")
            .mend("containers:", "volumes: [{name: data}]\n  containers:");
    error "not-supported": "A value, a kind or an apiVersion is not among the choices.",
        pod("restartPolicy: always").mend("always", "Always");
    error "omitted-errors": "An object has more errors than the 100 that are listed.",
        custom("{type: array, items: {type: string}}", "[1, ]").repeat("1, ", 101).mend("1, ", "one, ");
    error "required": "A value that Kubernetes needs is missing.",
        object("v1 Pod", "spec: {containers: [{name: web}]}").mend("[{name: web", "[{name: web, image: nginx");
    error "syntax": "The text is not JSON or YAML as kubectl reads them.",
        config_map("data: {mode: fast").mend("fast", "fast}");
    error "too-long": "A value is too long.",
        custom("{type: string, maxLength: 4}", "enormous").mend("enormous", "big");
    error "too-many": "A list or map has too many items.",
        custom("{type: array, maxItems: 1, items: {type: string}}", "[red, blue]").mend(", blue", "");
    error "type-invalid": "A value has the wrong type.",
        config_map("data: {port: 80}").mend("80", "'80'");
    error "unknown-field": "The kind has no such field.",
        pod("restartPolicies: Never").mend("restartPolicies", "restartPolicy");

    warning "already-refused": "In an upgrade, the older release refuses the object too.",
        pod("restartPolicy: always").upgrade("1.33", "1.34").mend("always", "Always");
    warning "ambiguous-cidr": "A range has bits set past its prefix.",
        object("networking.k8s.io/v1 NetworkPolicy", "spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}")
            .mend("0.1/8", "0.0/8");
    warning "ambiguous-port": "A host port is listed both with and without a hostIP.",
        container("ports: [{containerPort: 80, hostPort: 80}, {containerPort: 80, hostPort: 80, hostIP: 10.0.0.1}]")
            .mend("{containerPort: 80, hostPort: 80}, ", "");
    warning "change-not-deployed": "The tool would not notice this change, so it stays undeployed for now.",
        helm_release().base().file("chart/templates/more.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: web}}")
            .mend("chart: ./chart", "chart: ./chart, reconcileStrategy: Revision");
    failing_warning "dependent-refused": "The object is accepted, but what a controller makes of it would not be.",
        workload("Deployment", "replicas: 3", "").state(object("v1 ResourceQuota", "spec: {hard: {pods: 2}}"))
            .mend("replicas: 3", "replicas: 2");
    warning "deprecated-annotation": "An annotation is deprecated, or no longer has any effect.",
        object("networking.k8s.io/v1 Ingress", "spec: {rules: [{host: example.com}]}")
            .metadata("annotations: {kubernetes.io/ingress.class: edge}")
            .mend(", annotations: {kubernetes.io/ingress.class: edge}}\nspec: {", "}\nspec: {ingressClassName: edge, ");
    warning "deprecated-api": "The kind, or this version of a custom kind, is deprecated.",
        object("v1 Endpoints", "")
            .mend("v1\nkind: Endpoints", "discovery.k8s.io/v1\nkind: EndpointSlice\naddressType: IPv4");
    warning "deprecated-field": "The field is deprecated, or nothing reads it any more.",
        object("v1 Service", "spec: {ports: [{port: 80}], externalIPs: [192.0.2.1]}").args("--kubernetes-version 1.36")
            .mend("externalIPs: [192.0.2.1]", "type: LoadBalancer");
    warning "deprecated-node-label": "A selector names a label that nodes may no longer carry.",
        pod("nodeSelector: {beta.kubernetes.io/os: linux}").mend("beta.", "");
    warning "deprecated-value": "This value of the field is deprecated.",
        object("discovery.k8s.io/v1 EndpointSlice", "addressType: FQDN").mend("FQDN", "IPv4");
    warning "destroys-data": "The change deletes a claim, a Namespace, or a definition that has objects.",
        config_map("").and("---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}").base()
            .edit("name: shop", "name: store").mend("name: store", "name: shop");
    warning "dropped-field":
        "In an upgrade, the newer release accepts the field and drops it, as for a closed feature gate.",
        pod("hostUsers: false").upgrade("1.31", "1.32").mend("--to 1.32", "--to 1.33");
    warning "dropped-text": "kubectl would drop the text after an object without a word.",
        config_map("...\ndata: {mode: fast}").mend("...\n", "");
    warning "duplicate-env-name": "A variable hides an earlier one.",
        container("env: [{name: MODE, value: fast}, {name: MODE, value: slow}]")
            .mend("{name: MODE, value: fast}, ", "");
    warning "duplicate-field": "A key is written twice, under --field-validation warn.",
        config_map("data: {mode: fast, mode: slow}").args("--field-validation warn").mend("mode: fast, ", "");
    warning "duplicate-host-alias": "Two host aliases have one address.",
        pod("hostAliases: [{ip: 10.0.0.1, hostnames: [db]}, {ip: 10.0.0.1, hostnames: [cache]}]")
            .mend("]}, {ip: 10.0.0.1, hostnames: [", ", ");
    warning "duplicate-object": "A bundle defines an object twice for one cluster.",
        config_map("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}").mend("web}}", "web-2}}");
    warning "duplicate-owner": "An owner is listed twice.",
        config_map("").metadata("ownerReferences: [&node {apiVersion: v1, kind: Node, name: a, uid: u}, *node]")
            .mend(", *node", "");
    warning "duplicate-port": "A port and protocol are listed twice.",
        container("ports: [{containerPort: 53}, {containerPort: 53}]").mend("53}]", "53, protocol: UDP}]");
    warning "duplicate-port-name": "Two containers have a port of one name.",
        container("ports: [{name: http, containerPort: 80}]")
            .and("  - {name: proxy, image: envoy, ports: [{name: http, containerPort: 81}]}")
            .mend("http, containerPort: 81", "proxy, containerPort: 81");
    warning "duplicate-pull-secret": "A pull secret is listed twice.",
        pod("imagePullSecrets: [{name: login}, {name: login}]").mend(", {name: login}", "");
    warning "empty-device-selector": "A DeviceTaintRule selects every device, and does not say all: true.",
        object("resource.k8s.io/v1 DeviceTaintRule", "spec: {deviceSelector: {}, taint: {key: drain, effect: NoExecute}}")
            .args("--kubernetes-version 1.38").mend("{}", "{all: true}");
    warning "empty-projection": "An entry of a projected volume has no source.",
        pod("volumes: [{name: files, projected: {sources: [{}]}}]").mend("{}", "{secret: {name: login}}");
    warning "empty-pull-secret": "A pull secret has no name.",
        pod("imagePullSecrets: [{}]").mend("{}", "{name: login}");
    warning "exposed-token": "A CSI driver asks for tokens, and does not say whether it takes them as secrets.",
        object("storage.k8s.io/v1 CSIDriver", "spec: {tokenRequests: [{audience: vault}]}")
            .args("--kubernetes-version 1.35").mend("spec: {", "spec: {serviceAccountTokenInSecrets: true, ");
    warning "field-takes-effect": "In an upgrade, a field that was dropped is now kept.",
        pod("hostUsers: false").upgrade("1.32", "1.33").mend("  hostUsers: false\n", "");
    warning "fractional-bytes": "An amount of memory or storage is no whole number of bytes, as 100m is.",
        container("resources: {limits: {memory: 100m}}").mend("100m", "100Mi");
    warning "host-ip-without-port": "A hostIP has no hostPort.",
        container("ports: [{containerPort: 80, hostIP: 10.0.0.1}]").mend("hostIP", "hostPort: 80, hostIP");
    warning "ignored-field": "A field has no effect on this type of Service.",
        object("v1 Service", "spec: {clusterIP: None, sessionAffinity: ClientIP}")
            .mend(", sessionAffinity: ClientIP", "");
    warning "invalid-label-value": "A preferred node affinity names a value that no label can have.",
        pod("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [\n    \
             {weight: 1, preference: {matchExpressions: [{key: disk, operator: In, values: [very fast]}]}}]}}")
            .mend("very fast", "very-fast");
    warning "missing-label-selector": "An affinity term or spread constraint has no selector, and so matches no pod.",
        pod("topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]")
            .mend("maxSkew", "labelSelector: {matchLabels: {app: web}}, maxSkew");
    warning "missing-reference":
        "The object names something that is known not to exist. If a Pod cannot start without that, it fails the run.",
        object("networking.k8s.io/v1 Ingress", "spec: {ingressClassName: wbe, rules: [{host: example.com}]}")
            .state(object("networking.k8s.io/v1 IngressClass", "spec: {controller: example.com/edge}"))
            .args("--state-is-complete").mend("wbe", "web");
    warning "name-not-dns-label": "The name becomes part of host names, but is no DNS label.",
        pod("").named("web.v2").mend("web.v2", "web-v2");
    warning "negative-grace-period": "terminationGracePeriodSeconds is negative.",
        object("v1 PodTemplate", "template:\n  spec:\n    terminationGracePeriodSeconds: -1")
            .and("    containers: [{name: web, image: nginx}]").mend("-1", "0");
    warning "new-default": "In an upgrade, a field that is not written gets a new default.",
        workload("StatefulSet", "", "").upgrade("1.36", "1.37")
            .mend("  selector", "  updateStrategy: {rollingUpdate: {maxUnavailable: 1}}\n  selector");
    warning "no-room-for-surge": "A quota has no room for the extra Pod that a Deployment's rollout starts with.",
        workload("Deployment", "replicas: 2", "").state(object("v1 ResourceQuota", "spec: {hard: {pods: 2}}"))
            .mend("replicas: 2", "replicas: 2\n  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}");
    failing_warning "node-refused": "The API server accepts the Pod, but no kubelet or runtime would start it.",
        container("securityContext: {runAsNonRoot: true, runAsUser: 0}")
            .mend("runAsUser: 0", "runAsUser: 1000");
    warning "non-canonical-ip": "An address has a spelling that programs read differently, such as leading zeros.",
        pod("hostAliases: [{ip: 10.0.0.01, hostnames: [db]}]").mend(".01", ".1");
    warning "one-apply-refuses":
        "It is not known how the object is sent, and only one of client-side and server-side apply refuses it.",
        container("env: [{name: MODE, value: fast}, {name: MODE, value: slow}]")
            .mend("{name: MODE, value: fast}, ", "");
    failing_warning "not-rendered": "Something that is deployed could not be built here, so it is not judged.",
        config_map("").file("kustomization.yaml", "resources: [web.yaml, https://example.com/base.yaml]").rendered()
            .mend(", https://example.com/base.yaml", "");
    warning "overlapping-port": "A port is listed both with and without a hostPort.",
        container("ports: [{containerPort: 80}, {containerPort: 80, hostPort: 80}]").mend("{containerPort: 80}, ", "");
    warning "overlapping-volume-paths": "Two files of a volume have one path, or one lies below the other.",
        pod("volumes: [{name: tls, secret: {secretName: tls, items: [{key: a, path: tls}, {key: b, path: tls/key}]}}]")
            .mend("path: tls}", "path: tls/crt}");
    warning "pod-security": "A Pod or template misses the standard that its namespace warns of.",
        pod("hostPID: true").args("--namespace web")
            .state(object("v1 Namespace", "").metadata("labels: {pod-security.kubernetes.io/warn: baseline}"))
            .mend("true", "false");
    warning "policy-warning": "An admission policy objects, and its binding only warns.",
        config_map("").state(policy("has(object.data)", "Warn")).mend("web}\n", "web}\ndata: {mode: fast}\n");
    warning "ratcheted-rule": "An unchanged value of a custom object breaks a CEL rule.",
        custom("{type: integer, x-kubernetes-validations: [{rule: self < 10}]}", "12")
            .old(object("example.com/v1 Widget", "spec: 12")).mend("12", "9");
    warning "removed-volume-driver": "The volume's driver is deprecated or gone.",
        pod("volumes: [{name: data, cephfs: {monitors: [ceph]}}]")
            .mend("cephfs: {monitors: [ceph]}", "persistentVolumeClaim: {claimName: ceph}");
    warning "requests-above-limits": "A new ResourceQuota allows more requests of a resource than limits.",
        object("v1 ResourceQuota", "spec: {hard: {requests.cpu: 4, limits.cpu: 2}}")
            .args("--kubernetes-version 1.36").mend("cpu: 2", "cpu: 8");
    warning "stored-differently": "In an upgrade, the server stores another value, or no longer a default.",
        pod("securityContext: {appArmorProfile: {type: RuntimeDefault}}").upgrade("1.33", "1.34")
            .mend("appArmorProfile: {type: RuntimeDefault}", "");
    warning "time-zone-in-schedule": "A schedule has TZ or CRON_TZ, which an update may keep.",
        cron_job("schedule: TZ=UTC 0 3 * * *").old(cron_job("schedule: TZ=UTC 0 3 * * *"))
            .mend("schedule: TZ=UTC", "timeZone: UTC\n  schedule:");
    warning "too-many-indexes": "An indexed Job is so large that its status may overflow.",
        job("completionMode: Indexed\n  completions: 200000\n  parallelism: 20000")
            .mend("parallelism: 20000", "parallelism: 10000");
    warning "unchecked-pattern": "A schema's pattern is too large to compile, so the value was not checked.",
        custom("{type: string, pattern: 'x{1000}'}", "x").repeat("x{1000}", 900).mend("x{1000}", "x?");
    warning "unevaluated-rule":
        "A CEL rule could not be run here, a policy needs what is not known, or a field is behind a gate that no \
         release opens.",
        custom("{type: number, x-kubernetes-validations: [{rule: \"'%e'.format([self]) != ''\"}]}", "1.5")
            .mend("%e", "%f");
    warning "unknown-field": "The kind has no such field, under --field-validation warn.",
        config_map("date: {mode: fast}").args("--field-validation warn").mend("date", "data");
    warning "unknown-format": "The server ignores this format of a schema.",
        definition("{type: string, format: mail}").mend("mail", "email");
    failing_warning "unknown-kind": "An object of a folder or a build is not judged, as no definition of its kind is known.",
        object("example.com/v1 Widget", "").in_folder()
            .mend("example.com/v1\nkind: Widget", "v1\nkind: ConfigMap");
    warning "unlimited-history": "A negative revisionHistoryLimit keeps every revision.",
        workload("StatefulSet", "revisionHistoryLimit: -1", "").mend("-1", "10");
    warning "unqualified-finalizer": "A finalizer has no domain.",
        custom("{type: string}", "big").metadata("finalizers: [cleanup]").mend("cleanup", "example.com/cleanup");
    warning "unsafe-sysctl": "A Pod sets a kernel parameter that kubelets refuse unless they are told to allow it.",
        pod("securityContext: {sysctls: [{name: net.core.somaxconn, value: '4096'}]}")
            .mend("{name: net.core.somaxconn, value: '4096'}", "");
    warning "unusable-old-object":
        "An object of a bundle was judged as a create, because its old object could not be used.",
        config_map("").old(object("v2 ConfigMap", "")).mend("v2", "v1");
    warning "unusable-tls-pair": "A TLS Secret's certificate or key cannot be read, or they do not match.",
        object("v1 Secret", "type: kubernetes.io/tls\nstringData: {tls.crt: to-do, tls.key: to-do}")
            .mend("kubernetes.io/tls", "Opaque");
    warning "unused-ignore": "An ignore in .kubeverdict.yaml matches no finding.",
        config_map("").file(".kubeverdict.yaml", "version: 1\nignore: [{code: invalid, reason: Mended long ago.}]\n")
            .mend("{code: invalid, reason: Mended long ago.}", "");
    warning "upper-case-driver": "A ResourceSlice's driver has a capital letter.",
        object("resource.k8s.io/v1 ResourceSlice", "spec:\n  driver: GPU.example.com")
            .and("  allNodes: true\n  pool: {name: a, resourceSliceCount: 1}")
            .args("--kubernetes-version 1.35").mend("GPU", "gpu");
}
