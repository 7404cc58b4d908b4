# What Argo CD does with a change. Whether each one applies was confirmed against the real controllers of Argo CD 3.6.7.
base:
  bootstrap/root.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: root, namespace: argocd}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: apps}
      destination: {server: "https://kubernetes.default.svc", namespace: argocd}
      syncPolicy: {automated: {prune: true}}
  apps/namespace.yaml: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  apps/web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: web, namespace: argocd}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: shop}
      source:
        repoURL: https://git.example.com/fleet.git
        targetRevision: main
        path: web
      syncPolicy:
        automated: {prune: true}
  web/account.yaml: |
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
  web/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          serviceAccountName: web
          containers:
          - name: web
            image: web:1
            ports: [{containerPort: 80}]
  charts/cache/Chart.yaml: |
    {apiVersion: v2, name: cache, version: 1.0.0}
  charts/cache/values.yaml: |
    port: 6379
  charts/cache/templates/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata:
      name: {{ .Release.Name }}
    spec:
      ports:
      - port: {{ .Values.port }}
  .gitignore: state
  state: |
    {apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: argocd}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: [{kind: ServiceAccount, name: argocd-application-controller, namespace: argocd}]
cases:
  - name: Replace sends a Job without the selector that the server gave it
    base:
      web/job.yaml: &job |
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: seed
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: seed, image: "seed:1"}]}}}
    change: {web/job.yaml: ["name: seed\n", "name: seed\n  annotations: {argocd.argoproj.io/sync-options: Replace=true}\n"]}
    findings: ["web/job.yaml:6 spec.selector REQUIRED"]
  - name: a pattern among the value files takes in a new file, last
    base:
      apps/cache.yaml: &cache |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: cache, namespace: argocd}
        spec:
          project: default
          destination: {server: "https://kubernetes.default.svc", namespace: shop}
          syncPolicy: {automated: {prune: true}}
          source:
            repoURL: https://git.example.com/fleet.git
            targetRevision: main
            path: charts/cache
            helm:
              valueFiles: [env/*.yaml]
      charts/cache/env/10-prod.yaml: &prod "port: 6380\n"
    change: {charts/cache/env/20-region.yaml: "port: 70000\n"}
    findings:
      - charts/cache/env/20-region.yaml:1 spec.ports[0].port INVALID
      - charts/cache/templates/service.yaml:7 spec.ports[0].targetPort INVALID
  - name: ignoreMissingValueFiles passes over a file that is not there
    base: &withCache {apps/cache.yaml: *cache, charts/cache/env/10-prod.yaml: *prod}
    change: {apps/cache.yaml: ["[env/*.yaml]", "[env/10-prod.yaml, local.yaml]\n      ignoreMissingValueFiles: true"]}
  - name: a file parameter goes over the value files
    base: *withCache
    change:
      apps/cache.yaml: ["helm:", "helm:\n      fileParameters: [{name: port, path: port.txt}]"]
      charts/cache/port.txt: "70000"
    findings:
      - charts/cache/templates/service.yaml:7 spec.ports[0].port INVALID
      - charts/cache/templates/service.yaml:7 spec.ports[0].targetPort INVALID
  - name: skipSchemaValidation lets values pass that the chart's schema refuses
    base: *withCache
    change:
      apps/cache.yaml: ["helm:", "helm:\n      skipSchemaValidation: true"]
      charts/cache/values.schema.json: |
        {"properties": {"port": {"type": "integer", "maximum": 6379}}}
  - name: kustomize replicas name a workload that there is not
    base: {web/kustomization.yaml: "resources: [account.yaml, web.yaml]\n"}
    change: {apps/web.yaml: ["path: web", "path: web\n    kustomize: {replicas: [{name: frontend, count: 2}]}"]}
    findings: ["apps/web.yaml:7 spec.source INVALID"]
  - name: a file that asks not to be rendered is left out
    change:
      web/values.yaml: |
        # +argocd:skip-file-rendering
        apiVersion: v1
        kind: Service
        metadata: {name: "{{ name }}"}
  - name: a Skip hook is never sent
    change:
      web/draft.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: draft, annotations: {argocd.argoproj.io/hook: Skip}}, spec: {ports: [{port: 0}]}}
  - name: a workload waits in an earlier wave than its account
    change:
      web/worker.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: worker, annotations: {argocd.argoproj.io/sync-wave: "1"}}}
      web/web.yaml: ["serviceAccountName: web", "serviceAccountName: worker"]
    args: --state state --state-is-complete --skip-unknown-kinds .
    findings: ["web/web.yaml:10 spec.template.spec.serviceAccountName dependent-refused"]
  - name: Prune=false on the Application keeps the account that a rollout needs
    base: {apps/web.yaml: ["{prune: true}", "{prune: true}\n    syncOptions: [Prune=false]"]}
    change: {web/account.yaml: null, web/web.yaml: &rollout [web:1, web:2]}
  - name: a project denies a namespaced kind
    base:
      apps/project.yaml: &project |
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {name: shop, namespace: argocd}
        spec:
          sourceRepos: ["*"]
          destinations: [{server: "*", namespace: "*"}]
          namespaceResourceBlacklist: [{group: networking.k8s.io, kind: "*"}]
      apps/web.yaml: &inProject ["project: default", "project: shop"]
    change:
      web/policy.yaml: |
        {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}
    findings: ["web/policy.yaml:1 kind FORBIDDEN"]
  - name: an object's own ignored differences are respected
    base:
      apps/web.yaml: ["{prune: true}", "{prune: true}\n    syncOptions: [RespectIgnoreDifferences=true]"]
      web/web.yaml: ["  name: web\n", "  name: web\n  annotations: {argocd.argoproj.io/ignore-differences: \"jsonPointers: [/spec/selector]\"}\n"]
    change:
      web/web.yaml: ["spec:\n  selector: {matchLabels: {app: web}}", "spec:\n  replicas: 2\n  selector: {matchLabels: {app: web, tier: front}}"]
  - name: a templatePatch brings a bad value
    base: &withSet
      apps/caches.yaml: |
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {name: caches, namespace: argocd}
        spec:
          goTemplate: true
          generators:
          - list: {elements: [{name: pages, port: "6379"}]}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              destination: {server: "https://kubernetes.default.svc", namespace: shop}
              syncPolicy: {automated: {prune: true}}
              source:
                repoURL: https://git.example.com/fleet.git
                targetRevision: main
                path: charts/cache
                helm: {values: "port: {{ .port }}"}
    change:
      apps/caches.yaml:
        - "goTemplate: true"
        - |-
          goTemplate: true
            templatePatch: |
              {{- if eq .name "pages" }}
              spec: {source: {helm: {releaseName: 1st-{{ .name }}.cache}}}
              {{- end }}
    findings: ["charts/cache/templates/service.yaml:4 metadata.name INVALID"]
  - name: a generator's selector leaves a bad element out
    base: *withSet
    change:
      apps/caches.yaml:
        - '"6379"}]}'
        - |-
          "6379"}, {name: drafts, port: "0", stage: draft}]}
              selector: {matchExpressions: [{key: stage, operator: NotIn, values: [draft]}]}
  - name: a merge generator overrides a value
    base: *withSet
    change:
      apps/caches.yaml:
        - '- list: {elements: [{name: pages, port: "6379"}]}'
        - |-
          - merge:
                mergeKeys: [name]
                generators:
                - list: {elements: [{name: pages, port: "6379"}]}
                - list: {elements: [{name: pages, port: "70000"}]}
    findings:
      - apps/caches.yaml:11 spec.ports[0].port INVALID
      - charts/cache/templates/service.yaml:7 spec.ports[0].targetPort INVALID
  - name: a new selector is refused
    change: {web/web.yaml: &selector ["matchLabels: {app: web}", "matchLabels: {app: web, tier: front}"]}
    findings: ["web/web.yaml:6 spec.selector INVALID"]
  - name: Force and Replace on the live object make it anew
    base: {web/web.yaml: &forced ["  name: web\n", "  name: web\n  annotations: {argocd.argoproj.io/sync-options: \"Force=true,Replace=true\"}\n"]}
    change:
      web/web.yaml:
        - "  annotations: {argocd.argoproj.io/sync-options: \"Force=true,Replace=true\"}\nspec:\n  selector: {matchLabels: {app: web}}"
        - "spec:\n  selector: {matchLabels: {app: web, tier: front}}"
  - name: Force does nothing in a server-side apply
    base: {web/web.yaml: ["  name: web\n", "  name: web\n  annotations: {argocd.argoproj.io/sync-options: \"Force=true,ServerSideApply=true\"}\n"]}
    change: {web/web.yaml: *selector}
    findings: ["web/web.yaml:7 spec.selector INVALID"]
  - name: a comparison on the server fails before Force and Replace are tried
    base:
      web/web.yaml: *forced
      apps/web.yaml: ["namespace: argocd}", "namespace: argocd, annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}"]
    change: {web/web.yaml: *selector}
    findings: ["web/web.yaml:7 spec.selector INVALID"]
  - name: without a comparison on the server Force and Replace go before a server-side apply
    base:
      web/web.yaml: *forced
      apps/web.yaml:
        - "namespace: argocd}\nspec:\n"
        - "namespace: argocd, annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=false}}\nspec:\n"
    change:
      web/web.yaml: *selector
      apps/web.yaml: &serverSide ["{prune: true}", "{prune: true}\n    syncOptions: [ServerSideApply=true]"]
  - name: a server-side apply refuses a field that the kind lacks
    base: {apps/web.yaml: *serverSide}
    change: {web/web.yaml: ["spec:\n", "spec:\n  replica: 2\n"]}
    findings: ["web/web.yaml:6 spec.replica UNKNOWN_FIELD"]
  - name: an object cannot opt out of the Application's Replace
    base:
      apps/web.yaml: &replacing ["{prune: true}", "{prune: true}\n    syncOptions: [Replace=true]"]
      web/job.yaml: *job
    change: {web/job.yaml: ["name: seed\n", "name: seed\n  annotations: {argocd.argoproj.io/sync-options: Replace=false}\n"]}
    findings: ["web/job.yaml:6 spec.selector REQUIRED"]
  - name: ApplyOutOfSyncOnly spares a Job from Replace
    base:
      apps/web.yaml: ["{prune: true}", "{prune: true}\n    syncOptions: [Replace=true, ApplyOutOfSyncOnly=true]"]
      web/job.yaml: *job
    change: {web/web.yaml: *rollout}
  - name: an Application that is in sync replaces nothing
    base: {web/job.yaml: *job}
    change: {apps/web.yaml: *replacing}
  - name: a change to ignored fields alone starts no sync
    base:
      apps/web.yaml: ["project: default", "project: default\n  ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/selector]}]"]
    change: {web/web.yaml: *selector}
    findings: ["web/web.yaml:4 metadata.name change-not-deployed"]
    exit: 0
  - name: a hook is made anew for each sync
    base:
      web/job.yaml: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: seed, annotations: {argocd.argoproj.io/hook: PreSync}}
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: seed, image: "seed:1"}]}}}
    change: {web/job.yaml: ["seed:1", "seed:2"], web/web.yaml: *rollout}
  - name: a rollout needs the account that is pruned
    change: {web/account.yaml: null, web/web.yaml: *rollout}
    findings: ["web/web.yaml:10 spec.template.spec.serviceAccountName dependent-refused"]
  - name: an account moves to another Application
    change:
      web/account.yaml: null
      web/web.yaml: *rollout
      apps/account.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: shop}}
  - name: a renamed Service gets its node port, since pruning comes first
    base:
      web/door.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30010}]}}
    change: {web/door.yaml: [door, gate]}
  - name: under PruneLast the old Service keeps the node port
    base:
      apps/web.yaml: ["{prune: true}", "{prune: true}\n    syncOptions: [PruneLast=true]"]
      web/door.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30011}]}}
    change: {web/door.yaml: [door, gate]}
    findings: ["web/door.yaml:1 spec.ports[0].nodePort INVALID"]
  - name: a definition is moved ahead of the earlier wave that needs it
    change:
      web/kites.yaml: |
        {apiVersion: toys.example.com/v1, kind: Kite, metadata: {name: red}}
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: kites.toys.example.com, annotations: {argocd.argoproj.io/sync-wave: "1"}}
        spec:
          group: toys.example.com
          names: {kind: Kite, plural: kites}
          scope: Namespaced
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  - name: FailOnSharedResource refuses the object of another Application
    base: *withCache
    change:
      apps/web.yaml: ["{prune: true}", "{prune: true}\n    syncOptions: [FailOnSharedResource=true]"]
      web/service.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: cache}, spec: {ports: [{port: 80}]}}
    findings:
      - web/service.yaml:1 metadata.name DUPLICATE
      - web/service.yaml:1 metadata.name duplicate-object
  - name: a project denies a namespace
    base: {apps/project.yaml: *project, apps/web.yaml: *inProject}
    change: {apps/project.yaml: ['namespace: "*"', 'namespace: "!shop"']}
    findings: ["apps/web.yaml:6 spec.destination FORBIDDEN"]
  - name: CreateNamespace needs a project that allows a Namespace
    base: {apps/project.yaml: *project}
    change:
      apps/store.yaml: |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: depot, namespace: argocd}
        spec:
          project: shop
          destination: {server: "https://kubernetes.default.svc", namespace: depot}
          source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: web}
          syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}
    args: --state state --state-is-complete --skip-unknown-kinds .
    findings: ["apps/store.yaml:1 kind FORBIDDEN"]
  - name: a destination has both a name and a server
    change: {apps/web.yaml: ["destination: {", "destination: {name: in-cluster, "]}
    findings: ["apps/web.yaml:6 spec.destination INVALID"]
  - name: a destination has neither a name nor a server
    change: {apps/web.yaml: ['server: "https://kubernetes.default.svc", ', ""]}
    findings: ["apps/web.yaml:6 spec.destination REQUIRED"]
  - name: neither the destination nor the object has a namespace
    change: {apps/web.yaml: [", namespace: shop}", "}"]}
    findings:
      - web/account.yaml:1 metadata.namespace REQUIRED
      - web/web.yaml:3 metadata.namespace REQUIRED
  - name: a source has no path
    change: {apps/web.yaml: ["    path: web\n", ""]}
    findings: ["apps/web.yaml:7 spec.source INVALID"]
  - name: a value file that is named keeps its place, though a later pattern matches it
    base: *withCache
    change:
      apps/cache.yaml: ["[env/*.yaml]", "[env/20-region.yaml, env/*.yaml]"]
      charts/cache/env/20-region.yaml: "port: 70000\n"
  - name: a pattern takes a folder's own files before those below it
    base: *withCache
    change:
      apps/cache.yaml: ["[env/*.yaml]", "[env/**/*.yaml]"]
      charts/cache/env/00-draft/port.yaml: "port: 70000\n"
    findings:
      - charts/cache/env/00-draft/port.yaml:1 spec.ports[0].port INVALID
      - charts/cache/templates/service.yaml:7 spec.ports[0].targetPort INVALID
  - name: an override file in the source's folder sets a parameter
    base: *withCache
    change: {charts/cache/.argocd-source-cache.yaml: "helm: {parameters: [{name: port, value: \"70000\"}]}\n"}
    findings:
      - charts/cache/.argocd-source-cache.yaml:1 spec.ports[0].port INVALID
      - charts/cache/templates/service.yaml:7 spec.ports[0].targetPort INVALID
  - name: the settings exclude a kind
    base:
      bootstrap/settings.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: argocd-cm, namespace: argocd}
        data: {resource.exclusions: "[{apiGroups: [''], kinds: [Endpoints], clusters: ['*']}]"}
    change:
      web/web.yaml: *rollout
      web/endpoints.yaml: |
        {apiVersion: v1, kind: Endpoints, metadata: {name: outside}, subsets: [{addresses: [{ip: nowhere}]}]}
    findings: ["web/endpoints.yaml:1 metadata.name change-not-deployed"]
    exit: 0
  - name: an impersonated account may not make the kind
    base: &impersonating
      bootstrap/settings.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: argocd-cm, namespace: argocd}
        data: {application.sync.impersonation.enabled: "true"}
        ---
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {name: default, namespace: argocd}
        spec:
          sourceRepos: ["*"]
          destinations: [{server: "*", namespace: "*"}]
          clusterResourceWhitelist: [{group: "*", kind: "*"}]
          destinationServiceAccounts:
          - {server: "*", namespace: argocd, defaultServiceAccount: argocd-application-controller}
          - {server: "*", namespace: shop, defaultServiceAccount: tenant}
      apps/tenant.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant, namespace: shop}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: tenant, namespace: shop}
        rules: [{apiGroups: ["", apps], resources: [serviceaccounts, deployments], verbs: ["*"]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant, namespace: shop}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: ServiceAccount, name: tenant, namespace: shop}]
    change:
      web/settings.yaml: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
    args: --state state --state-is-complete --skip-unknown-kinds .
    findings: ["web/settings.yaml:1 kind FORBIDDEN"]
  - name: with impersonation a destination needs an account
    base: *impersonating
    change: {apps/web.yaml: ["namespace: shop}", "namespace: default}"]}
    findings: ["apps/web.yaml:6 spec.destination FORBIDDEN"]
  - name: an object that opts out of a server-side apply is still compared on the server
    base:
      apps/web.yaml: *serverSide
      web/web.yaml: ["  name: web\n", "  name: web\n  annotations: {argocd.argoproj.io/sync-options: ServerSideApply=false}\n"]
    change: {web/web.yaml: ["spec:\n", "spec:\n  replica: 2\n"]}
    findings: ["web/web.yaml:7 spec.replica UNKNOWN_FIELD"]
  - name: a hook is made anew whatever its policy
    base:
      web/job.yaml: |
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: seed
          annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: seed, image: "seed:1"}]}}}
    change: {web/job.yaml: ["seed:1", "seed:2"], web/web.yaml: *rollout}
