# Which cluster deploys what, and which state is whose.
base:
  clusters/prod/flux-system/gotk-sync.yaml: |
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: flux-system, namespace: flux-system}
    spec: {url: "ssh://git@git.example.com/fleet", ref: {branch: main}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec: {path: ./clusters/prod, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
  clusters/prod/apps.yaml: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: apps, namespace: flux-system}
    spec:
      path: ./apps
      prune: true
      targetNamespace: default
      sourceRef: {kind: GitRepository, name: flux-system}
      postBuild:
        substitute:
          PORT: "80"
  clusters/test/flux-system/gotk-sync.yaml: |
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: flux-system, namespace: flux-system}
    spec: {url: "ssh://git@git.example.com/fleet", ref: {branch: main}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec: {path: ./clusters/test, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
  clusters/test/apps.yaml: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: apps, namespace: flux-system}
    spec:
      path: ./apps
      prune: true
      targetNamespace: default
      sourceRef: {kind: GitRepository, name: flux-system}
      postBuild:
        substitute:
          PORT: "80"
  apps/web.yaml: |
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
            - containerPort: ${PORT}
  .gitignore: state
  state: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: few, namespace: default}
    spec: {hard: {pods: 1}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec: {path: ./clusters/prod}
cases:
  - name: a finding points at the variable, and says what deploys it
    change: {clusters/prod/apps.yaml: ['"80"', '"80800"']}
    findings: ["clusters/prod/apps.yaml:11 spec.template.spec.containers[0].ports[0].containerPort INVALID"]
    shows:
      - "in prod: Kustomization flux-system/flux-system > Kustomization flux-system/apps"
      - "prod: 2 of 2 releases rendered"
      - "test: 2 of 2 releases rendered"
  - name: one cluster is asked for
    change: {clusters/prod/apps.yaml: ['"80"', '"80800"']}
    args: --cluster test .
    hides: [prod]
  - name: a cluster that there is not
    args: --cluster stage .
    exit: 2
    shows: ["the repository has prod, test"]
  - name: the state is that of the cluster whose root it holds, and no undeployed file's
    change:
      apps/web.yaml: &two ["spec:\n", "spec:\n  replicas: 2\n"]
      scratch/big.yaml: >
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: big}, spec: {replicas: 5, selector: {matchLabels: {a: b}},
         template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    args: --state state .
    findings: ["apps/web.yaml:6 spec.replicas dependent-refused"]
    shows: ["test: 2 of 2 releases rendered, and judged without the state"]
  - name: a state that is of no known cluster
    change: {state: [./clusters/prod, ./elsewhere]}
    args: --state state .
    exit: 2
    shows: [name that with --cluster]
  - name: the settings give each cluster its state
    change:
      apps/web.yaml: *two
      .kubeverdict.yaml: "{version: 1, clusters: {staging: {path: clusters/test, state: state}}}"
    findings: ["apps/web.yaml:6 spec.replicas dependent-refused"]
    shows: ["in staging:"]
  - name: a value from a Secret is not known, and not shown
    change:
      clusters/prod/apps.yaml: ["substitute:\n      PORT: \"80\"", "substituteFrom: [{kind: Secret, name: ports}]"]
      clusters/prod/ports.yaml: >
        {apiVersion: v1, kind: Secret, metadata: {name: ports, namespace: flux-system}, stringData: {PORT: open-sesame}}
    shows: [are not judged]
    hides: [open-sesame]
  - name: a chart that is not fetched is named and counted
    change:
      clusters/prod/cache.yaml: |
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: {name: charts, namespace: flux-system}
        spec: {url: "http://127.0.0.1:1"}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: cache, namespace: flux-system}
        spec:
          chart: {spec: {chart: cache, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}
    findings: ["clusters/prod/cache.yaml:10 spec.chart not-rendered"]
    shows: ["prod: 2 of 3 releases rendered", "run once with --fetch"]
  - name: what the source leaves out is skipped
    change: {.sourceignore: draft.yaml, apps/draft.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: _}}"}
    shows: [1 file not judged]
  - name: a dependency that is nowhere
    change: {clusters/prod/apps.yaml: ["  prune: true", "  prune: true\n  dependsOn: [{name: gone}]"]}
    findings: ["clusters/prod/apps.yaml:7 spec.dependsOn[0].name NOT_FOUND"]
  - name: a dependency on itself
    change: {clusters/prod/apps.yaml: ["  prune: true", "  prune: true\n  dependsOn: [{name: apps}]"]}
    findings: ["clusters/prod/apps.yaml:7 spec.dependsOn[0].name INVALID"]
  - name: an artifact that is put together from folders is followed
    change:
      clusters/prod/more.yaml: |
        apiVersion: source.extensions.fluxcd.io/v1beta1
        kind: ArtifactGenerator
        metadata: {name: parts, namespace: flux-system}
        spec:
          sources: [{alias: own, kind: GitRepository, name: flux-system}]
          artifacts: [{name: more, copy: [{from: "@own/teams/a/**", to: "@artifact/prod/", exclude: [draft.yaml]}]}]
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: more, namespace: flux-system}
        spec: {path: ./prod, namePrefix: _, targetNamespace: default, sourceRef: {kind: ExternalArtifact, name: more}}
      teams/a/map.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
      teams/a/draft.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}"
    findings: ["teams/a/map.yaml:1 metadata.name INVALID"]
  - name: a tenant's own branch holds other folders
    change:
      clusters/prod/tenant.yaml: |
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: tenant, namespace: flux-system}
        spec: {url: "https://git.example.com/fleet", ref: {branch: tenant}}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: tenant, namespace: flux-system}
        spec: {path: ./elsewhere, sourceRef: {kind: GitRepository, name: tenant}}
    findings: ["clusters/prod/tenant.yaml:9 spec.sourceRef not-rendered"]
  - name: a cluster whose folder is renamed keeps its base
    change:
      clusters/test/apps.yaml: null
      clusters/test/flux-system/gotk-sync.yaml: null
      clusters/stage/flux-system/gotk-sync.yaml: >
        {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux-system, namespace: flux-system},
         spec: {path: ./clusters/stage, sourceRef: {kind: GitRepository, name: own}}}
      clusters/stage/apps.yaml: >
        {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: flux-system},
         spec: {path: ./apps, targetNamespace: default, sourceRef: {kind: GitRepository, name: own}, postBuild: {substitute: {PORT: "80"}}}}
      apps/web.yaml: ["{app: web}", "{tier: front}"]
    findings: ["apps/web.yaml:6 spec.selector INVALID", "apps/web.yaml:6 spec.selector INVALID"]
