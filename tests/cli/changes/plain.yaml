# Files, kustomizations and charts that no known tool deploys.
base:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers:
          - name: web
            image: web:1
            ports:
            - containerPort: 80
  claim.yaml: >
    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
cases:
  - name: the old object comes from the base
    change: {web.yaml: &selector ["{app: web}", "{tier: front}"]}
    findings: ["web.yaml:6 spec.selector INVALID"]
    shows: ["(update)", "(the merge base with origin/main)", "1 update"]
  - name: without a base it is a create
    change: {web.yaml: *selector}
    args: --base none .
  - name: an object that moves to another file keeps its old self
    change:
      web.yaml: null
      moved.yaml: >
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
         template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: web}]}}}}
    findings: ["moved.yaml:1 spec.selector INVALID"]
  - name: what the base could never create is no old object
    base: {web.yaml: ["{app: web}", "{app: wbe}"]}
    change: {web.yaml: ["{app: wbe}", "{app: web}"]}
  - name: a fault of the base stays one, and is marked
    base: {web.yaml: &port ["80", "80800"]}
    change: {claim.yaml: [1Gi, 1024Mi]}
    findings: ["web.yaml:14 spec.template.spec.containers[0].ports[0].containerPort INVALID"]
    shows: ["(already in the base)"]
  - name: only new findings are asked for
    base: {web.yaml: *port}
    change: {README.md: text}
    args: --only-new .
    shows: ["1 finding already in the base"]
  - name: a new fault beside an old one
    base: {web.yaml: *port}
    change: {web.yaml: ["- name: web", "- name: Web"]}
    args: --only-new .
    findings: ["web.yaml:11 spec.template.spec.containers[0].name INVALID"]
  - name: a deleted claim destroys data
    change: {claim.yaml: null}
    findings: ["claim.yaml:null metadata.name destroys-data"]
    exit: 0
    shows: ["deleted: PersistentVolumeClaim default/data"]
  - name: the rest is judged without what is deleted
    base:
      web.yaml: ["    spec:\n", "    spec:\n      serviceAccountName: web\n"]
      account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}"
    change: {account.yaml: null}
    findings: ["web.yaml:10 spec.template.spec.serviceAccountName dependent-refused"]
  - name: what git ignores is not read
    change: {.gitignore: out/, out/a.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: _}}"}
  - name: a named file is judged though the settings exclude it
    change: {.kubeverdict.yaml: "{version: 1, flags: {exclude: web.yaml}}", web.yaml: *selector}
    args: web.yaml
    findings: ["web.yaml:6 spec.selector INVALID"]
  - name: what the settings exclude is counted
    change: {.kubeverdict.yaml: "{version: 1, flags: {exclude: web.yaml}}", web.yaml: *selector}
    shows: ["settings: .kubeverdict.yaml", "left out: 1 file excluded"]
  - name: a run that judges nothing does not pass
    args: --skip Deployment,PersistentVolumeClaim .
    exit: 2
    shows: [nothing was judged]
  - name: a named file is judged in each overlay, and one cause is told once
    base: &overlays
      web.yaml: null
      base/kustomization.yaml: "resources: [map.yaml, other.yaml]"
      base/map.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b}"
      base/other.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}"
      prod/kustomization.yaml: "{resources: [../base], namespace: prod}"
      test/kustomization.yaml: "{resources: [../base], namespace: test}"
    change: {base/map.yaml: ["{a: b}", "{é: b}"]}
    args: base/map.yaml
    findings: ["base/map.yaml:4 data[é] INVALID", "base/map.yaml:4 data[é] INVALID"]
    shows: ["and 1 more: ConfigMap test/a", "2 objects in 1 file"]
  - name: a base that does not build does not block its mend
    base: {kustomization.yaml: "resources: [web.yaml, gone.yaml]"}
    change: {kustomization.yaml: "resources: [web.yaml]"}
  - name: kustomizations that include each other
    change: {a/kustomization.yaml: "resources: [../b]", b/kustomization.yaml: "resources: [../a]"}
    findings: ["b/kustomization.yaml:1  INVALID"]
  - name: a kustomization stays in its repository
    change: {kustomization.yaml: "resources: [web.yaml]\nconfigMapGenerator: [{name: a, files: [/etc/hostname]}]"}
    findings: ["kustomization.yaml:2  INVALID"]
    shows: [outside the repository]
  - name: a generator's literals are not shown
    change: {kustomization.yaml: "secretGenerator: [{name: a, literals: [a=open-sesame, b]}]"}
    findings: ["kustomization.yaml:1  INVALID"]
    hides: [open-sesame]
  - name: a plugin is not run
    change:
      kustomization.yaml: "resources: [web.yaml]\ntransformers: [plugin.yaml]"
      plugin.yaml: "{apiVersion: example.com/v1, kind: Plugin, metadata: {name: a}}"
    findings: ["kustomization.yaml:2  not-rendered"]
  - name: an unknown kind is told once
    change:
      kustomization.yaml: "resources: [a.yaml]"
      a.yaml: |
        {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}
        ---
        {apiVersion: example.com/v1, kind: Widget, metadata: {name: b}}
    findings: ["a.yaml:1 kind unknown-kind", "a.yaml:3 kind unknown-kind"]
    shows: ["and 1 more: Widget b"]
  - name: a chart is rendered with the values of its tests, and a file beside it is judged
    change:
      Chart.yaml: &chart "{apiVersion: v2, name: shop, version: 1.0.0}"
      templates/map.yaml: &map |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: {{ required "name it" .Values.name }}
      ci/good-values.yaml: "name: good"
      ci/bad-values.yaml: "name: Bad"
      web.yaml: *port
    findings:
      - ci/bad-values.yaml:1 metadata.name INVALID
      - web.yaml:14 spec.template.spec.containers[0].ports[0].containerPort INVALID
  - name: a chart that needs values is not rendered
    change: {chart/Chart.yaml: *chart, chart/templates/map.yaml: *map}
    findings: ["chart/templates/map.yaml:4  not-rendered"]
  - name: a release of the settings has its values and its name
    change:
      chart/Chart.yaml: *chart
      chart/templates/map.yaml: *map
      prod-values.yaml: "other: 1\nname: Bad"
      .kubeverdict.yaml: "{version: 1, releases: [{chart: chart, name: shop, namespace: shop, values: [prod-values.yaml]}]}"
    findings: ["prod-values.yaml:2 metadata.name INVALID"]
  - name: a chart is told the cluster's APIs
    change:
      chart/Chart.yaml: *chart
      chart/templates/a.yaml: |
        {{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}{{ fail "gone" }}{{ end }}
        {{- if not (.Capabilities.APIVersions.Has "apps/v1/Deployment") }}{{ fail "there" }}{{ end }}
        {{- if ne .Capabilities.KubeVersion.Minor "33" }}{{ fail "release" }}{{ end }}
    args: --kubernetes-version 1.33 .
  - name: helmfile is named
    change: {helmfile.yaml: "releases: []"}
    findings: ["helmfile.yaml:1  not-rendered"]
  - name: an apply keeps the labels of the state's Namespace
    base: {web.yaml: ["    spec:\n", "    spec:\n      hostNetwork: true\n"]}
    change:
      ns.yaml: "{apiVersion: v1, kind: Namespace, metadata: {name: default}}"
      state: "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}}"
    args: --state state web.yaml ns.yaml
    findings:
      - web.yaml:10 spec.template.spec.hostNetwork pod-security
      - web.yaml:10 spec.template.spec.hostNetwork dependent-refused
      - web.yaml:15 spec.template.spec.containers[0].ports[0].hostPort dependent-refused
  - name: what a snapshot keeps of an object may not change either
    change:
      state: |
        {apiVersion: kubeverdict/v1, kind: Snapshot, kubernetesVersion: v1.34, served: {apps/v1: [Deployment]}}
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {tier: front}}}}
        # The end of the snapshot.
    args: --base none --state state web.yaml
    findings: ["web.yaml:6 spec.selector INVALID"]
  - name: another tool's template is not rendered
    change: {role/map.yaml: "apiVersion: v1\nkind: ConfigMap\ndata:\n  {% for key in keys %}"}
    findings: ["role/map.yaml:4  not-rendered"]
  - name: Helm sends the last of a repeated key
    change:
      chart/Chart.yaml: *chart
      chart/templates/map.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: A, name: a}}"
  - name: a change to what is not judged is new, though the base has the same gap
    base:
      a.yaml: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, size: 1}"
      b.yaml: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: b}, size: 1}"
    change: {a.yaml: ["size: 1", "size: 2"]}
    args: --only-new .
    findings: ["a.yaml:1 kind unknown-kind"]
  - name: a misspelt kind of Flux is not passed over
    change: {a.yaml: "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: Helmrelease, metadata: {name: a}}"}
    findings: ["a.yaml:1 kind unknown-kind"]
  - name: a committed snapshot is no manifest
    change:
      cluster.yaml: |
        {apiVersion: kubeverdict/v1, kind: Snapshot, kubernetesVersion: v1.34}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: a}}
        # The end of the snapshot.
  - name: a named file is judged with the rest of the change
    base:
      web.yaml: ["    spec:\n", "    spec:\n      serviceAccountName: web\n"]
      account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}"
    change: {account.yaml: null}
    args: web.yaml
    findings: ["web.yaml:10 spec.template.spec.serviceAccountName dependent-refused"]
  - name: a deleted file can be named
    change: {claim.yaml: null}
    args: claim.yaml
    findings: ["claim.yaml:null metadata.name destroys-data"]
    exit: 0
  - name: a fault that moves is no new one
    base: {a.yaml: &bad "{apiVersion: v1, kind: ConfigMap, metadata: {name: _}}"}
    change: {a.yaml: null, b.yaml: *bad}
    args: --only-new .
  - name: a change inside a build that the base has broken is not passed
    base: {kustomization.yaml: "resources: [web.yaml, gone.yaml]"}
    change: {web.yaml: *port}
    args: --only-new .
    findings: ["kustomization.yaml:1  INVALID"]
    shows: ["Kustomization kustomization.yaml"]
  - name: the first overlays of a base are no updates of it
    base: &based
      web.yaml: null
      base/kustomization.yaml: "resources: [web.yaml]"
      base/web.yaml: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 1
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: web}]}
    change:
      dev/kustomization.yaml: "{resources: [../base], labels: [{pairs: {env: dev}, includeSelectors: true}]}"
      prod/kustomization.yaml: "{resources: [../base], labels: [{pairs: {env: prod}, includeSelectors: true}]}"
  - name: a finding points into a JSON patch, and at a new tag
    base: *based
    change:
      prod/kustomization.yaml: |
        resources: [../base]
        patches:
          - target: {kind: Deployment}
            patch: |
              - op: replace
                path: /spec/replicas
                value: -3
      test/kustomization.yaml: "resources: [../base]\nimages:\n  - name: web\n    newTag: a+b"
    findings:
      - prod/kustomization.yaml:7 spec.replicas INVALID
      - test/kustomization.yaml:4 spec.template.spec.containers[0].image node-refused
  - name: a folder of transformers reads its patch
    base: *based
    change:
      prod/kustomization.yaml: "{resources: [../base], transformers: [more]}"
      prod/more/kustomization.yaml: "resources: [scale.yaml]"
      prod/more/scale.yaml: "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: patch.yaml}"
      prod/patch.yaml: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}"
  - name: a finding points at its own object of a template, and at the value that the template names
    change:
      chart/Chart.yaml: *chart
      chart/values.yaml: "metrics:\n  port: 80800\nport: 80800"
      chart/templates/a.yaml: |
        apiVersion: v1
        kind: Service
        metadata:
          name: {{ .Release.Name }}-a
        spec:
          ports:
            - port: {{ .Values.port }}
              targetPort: 80
        ---
        apiVersion: v1
        kind: Service
        metadata:
          name: {{ .Release.Name }}-b
        spec:
          ports:
            - port: 0
              targetPort: 80
    findings: ["chart/values.yaml:3 spec.ports[0].port INVALID", "chart/templates/a.yaml:16 spec.ports[0].port INVALID"]
  - name: a schema that refers outside itself still holds for the rest
    change:
      chart/Chart.yaml: *chart
      chart/values.schema.json: '{"required": ["name"], "properties": {"a": {"$ref": "http://127.0.0.1:1/a.json"}}}'
      chart/ci/a-values.yaml: "a: 1"
    findings: ["chart/Chart.yaml:1  INVALID"]
    shows: ["name"]
  - name: values that cannot be read are pointed at
    change: {chart/Chart.yaml: *chart, chart/ci/a-values.yaml: "a: 1\n b: 2"}
    findings: ["chart/ci/a-values.yaml:2  INVALID"]
  - name: no value that goes into a Secret is shown
    change:
      chart/Chart.yaml: *chart
      chart/values.yaml: "dsn: open-sesame!"
      chart/ci/a-values.yaml: 'password: "*opensesame"'
      chart/templates/a.yaml: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  a: {{ .Values.password | default .Values.dsn }}"
    findings: ["chart/templates/a.yaml:6 data[a] INVALID", "chart/templates/a.yaml:1  INVALID"]
    hides: [sesame]
