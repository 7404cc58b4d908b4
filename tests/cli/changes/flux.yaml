# What Flux does with a change. Whether each one applies was confirmed against the real controllers:
# kustomize-controller 1.10.3 and helm-controller 1.7.3.
base:
  clusters/prod/flux-system/gotk-sync.yaml: |
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: flux-system, namespace: flux-system}
    spec: {interval: 1h, url: "https://git.example.com/fleet.git", ref: {branch: main}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec: {interval: 1h, path: ./clusters/prod, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
  clusters/prod/namespace.yaml: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  clusters/prod/apps.yaml: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: apps, namespace: flux-system}
    spec:
      interval: 1h
      sourceRef: {kind: GitRepository, name: flux-system}
      path: ./apps
      targetNamespace: shop
      prune: true
  clusters/prod/cache.yaml: |
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: cache, namespace: shop}
    spec:
      chart:
        spec:
          sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
          chart: ./charts/cache
      interval: 1h
  apps/account.yaml: &account |
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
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
          serviceAccountName: web
          containers:
          - name: web
            image: web:1
            ports: [{containerPort: 80}]
  charts/cache/Chart.yaml: |
    {apiVersion: v2, name: cache, version: 1.0.0}
  charts/cache/values.yaml: |
    port: 6379
    role: cache
  charts/cache/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cache
    spec:
      selector:
        matchLabels: &labels
          app: {{ .Chart.Name }}
          role: {{ .Values.role }}
      template:
        metadata: {labels: *labels}
        spec:
          containers:
          - name: cache
            image: cache:1
            ports:
            - containerPort: {{ .Values.port }}
  .gitignore: state
  state: |
    {apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}
cases:
  - name: nameSuffix puts a dot into the name of a Service
    change:
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  nameSuffix: -v1.2"]
      apps/service.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
    findings:
      - clusters/prod/apps.yaml:10 metadata.name INVALID
      - clusters/prod/apps.yaml:10 metadata.name name-not-dns-label
  - name: ignoreMissingComponents passes over a component that is not there
    change:
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  components: [../tls]\n  ignoreMissingComponents: true"]
  - name: an object that opts out of substitution keeps its variable
    change:
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  postBuild: {substitute: {REGION: north}}"]
      apps/settings.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
          annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
          labels:
            region: ${REGION}
    findings: ["apps/settings.yaml:7 metadata.labels INVALID"]
  - name: an ignore rule does not spare a new selector the dry run
    change:
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  ignore: [{paths: [/spec/selector], target: {kind: Deployment}}]"]
      apps/web.yaml: &selector ["matchLabels: {app: web}", "matchLabels: {app: web, tier: front}"]
    findings: ["apps/web.yaml:6 spec.selector INVALID"]
  - name: the force label makes one object anew
    base: {apps/web.yaml: ["  name: web\n", "  name: web\n  labels: {kustomize.toolkit.fluxcd.io/force: enabled}\n"]}
    change: {apps/web.yaml: *selector}
  - name: a Kustomization that orphans leaves the account that a rollout needs
    base:
      apps/account.yaml: null
      accounts/web.yaml: *account
      clusters/prod/accounts.yaml: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: accounts, namespace: flux-system}
        spec:
          interval: 1h
          sourceRef: {kind: GitRepository, name: flux-system}
          path: ./accounts
          targetNamespace: shop
          prune: true
          deletionPolicy: Orphan
    change:
      clusters/prod/accounts.yaml: null
      accounts/web.yaml: null
      apps/web.yaml: &rollout [web:1, web:2]
  - name: dependsOn names a Kustomization that there is not
    change: {clusters/prod/apps.yaml: ["prune: true", "prune: true\n  dependsOn: [{name: infrastructure}]"]}
    findings: ["clusters/prod/apps.yaml:10 spec.dependsOn[0].name NOT_FOUND"]
  - name: the inline values go over a targetPath at the top
    change:
      clusters/prod/cache.yaml:
        - "interval: 1h"
        - "interval: 1h\n  values: {port: 6380}\n  valuesFrom: [{kind: ConfigMap, name: ports, valuesKey: cache, targetPath: port}]"
      clusters/prod/ports.yaml: &ports |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: ports, namespace: shop}, data: {cache: "70000"}}
  - name: optional values excuse a missing key
    change:
      clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  valuesFrom: [{kind: ConfigMap, name: ports, optional: true}]"]
      clusters/prod/ports.yaml: *ports
  - name: disableSchemaValidation lets values pass that the chart's schema refuses
    base:
      charts/cache/values.schema.json: &schema |
        {"properties": {"port": {"type": "integer", "minimum": 1024}}}
    change:
      clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  values: {port: 80}\n  upgrade: {disableSchemaValidation: true}"]
  - name: a post-renderer changes the selector
    change:
      clusters/prod/cache.yaml:
        - "interval: 1h"
        - |-
          interval: 1h
            postRenderers:
            - kustomize:
                patches:
                - target: {kind: Deployment}
                  patch: '[{"op": "remove", "path": "/spec/selector/matchLabels/role"}]'
    findings: ["charts/cache/templates/deployment.yaml:9 spec.selector INVALID"]
  - name: disableHooks keeps a bad hook from being sent
    change:
      clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  upgrade: {disableHooks: true}"]
      charts/cache/Chart.yaml: &bump [1.0.0, 1.0.1]
      charts/cache/templates/flush.yaml: &badHook |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: flush, annotations: {helm.sh/hook: pre-upgrade}}
        spec: {template: {spec: {restartPolicy: Always, containers: [{name: flush, image: "cache:1"}]}}}
  - name: enabled tests are sent
    base:
      charts/cache/templates/tests/ping.yaml: &badTest |
        apiVersion: v1
        kind: Pod
        metadata: {name: ping, annotations: {helm.sh/hook: test}}
        spec: {restartPolicy: Never, containers: [{name: Ping, image: "cache:1"}]}
    change: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  test: {enable: true}"]}
    findings: ["charts/cache/templates/tests/ping.yaml:4 spec.containers[0].name INVALID"]
  - name: a new storageNamespace installs the release anew
    change: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  storageNamespace: flux-system\n  values: {role: store}"]}
  - name: a chart of another name that is updated in place meets the old selector
    base: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  upgrade: {chartNameChangeStrategy: InPlaceUpdate}"]}
    change:
      charts/cache/Chart.yaml: &renamed ["name: cache, version: 1.0.0", "name: store, version: 2.0.0"]
    findings: ["charts/cache/templates/deployment.yaml:8 spec.selector INVALID"]
  - name: a new selector is refused
    change: {apps/web.yaml: *selector}
    findings: ["apps/web.yaml:6 spec.selector INVALID"]
  - name: force makes the object anew
    change: {apps/web.yaml: *selector, clusters/prod/apps.yaml: ["prune: true", "prune: true\n  force: true"]}
  - name: IfNotPresent leaves what exists alone
    base: {apps/web.yaml: ["  name: web\n", "  name: web\n  annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}\n"]}
    change: {apps/web.yaml: *selector}
  - name: a field that a built-in kind lacks is dropped
    change: {apps/web.yaml: ["spec:\n", "spec:\n  replica: 2\n"]}
    findings: ["apps/web.yaml:6 spec.replica unknown-field"]
    exit: 0
  - name: without a targetNamespace an object needs its own
    change: {clusters/prod/apps.yaml: ["  targetNamespace: shop\n", ""]}
    findings:
      - apps/account.yaml:1 metadata.namespace REQUIRED
      - apps/web.yaml:3 metadata.namespace REQUIRED
  - name: a default is filled in with no variable set, if the strategy says so
    change:
      apps/web.yaml: ["[{containerPort: 80}]", "[{containerPort: '${PORT:=8080}'}]"]
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  postBuild: {substituteStrategy: Always}"]
  - name: a field that kustomize does not know is dropped from the kustomization
    change: {apps/kustomization.yaml: "resources: [account.yaml, web.yaml]\nowner: sales\n"}
    findings: ["clusters/prod/apps.yaml:7 spec.path change-not-deployed"]
    exit: 0
  - name: a kustomization may list nothing
    change: {apps/kustomization.yaml: "resources: []\n"}
  - name: a kustomization may be an empty file
    change: {apps/kustomization.yaml: "# Nothing yet.\n"}
  - name: a CronJob needs the account that is pruned
    base:
      apps/report.yaml: |
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec:
          schedule: "@daily"
          jobTemplate:
            spec:
              template:
                spec: {serviceAccountName: web, restartPolicy: Never, containers: [{name: report, image: "report:1"}]}
    change: {apps/account.yaml: null, apps/web.yaml: null}
    findings: ["apps/report.yaml:9 spec.jobTemplate.spec.template.spec.serviceAccountName dependent-refused"]
  - name: a field that a Role lacks is refused
    change:
      apps/role.yaml: |
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rule: []}
    findings: ["apps/role.yaml:1 rule UNKNOWN_FIELD"]
  - name: an account moves to a Kustomization that comes first
    change:
      apps/account.yaml: null
      apps/web.yaml: *rollout
      accounts/web.yaml: *account
      clusters/prod/apps.yaml: &afterAccounts ["prune: true", "prune: true\n  dependsOn: [{name: accounts}]"]
      clusters/prod/accounts.yaml: &accounts |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: accounts, namespace: flux-system}
        spec:
          interval: 1h
          sourceRef: {kind: GitRepository, name: flux-system}
          path: ./accounts
          targetNamespace: shop
          prune: true
  - name: two Kustomizations wait for each other
    base: &withAccounts
      apps/account.yaml: null
      accounts/web.yaml: *account
      clusters/prod/accounts.yaml: *accounts
      clusters/prod/apps.yaml: *afterAccounts
    change: {clusters/prod/accounts.yaml: ["prune: true", "prune: true\n  dependsOn: [{name: apps}]"]}
    findings:
      - clusters/prod/accounts.yaml:10 spec.dependsOn[0].name INVALID
      - clusters/prod/apps.yaml:10 spec.dependsOn[0].name INVALID
  - name: a custom object holds up the Kustomization that defines its kind
    base: *withAccounts
    change:
      accounts/kite.yaml: &kite |
        {apiVersion: toys.example.com/v1, kind: Kite, metadata: {name: red}}
      apps/kites.yaml: &kites |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: kites.toys.example.com}
        spec:
          group: toys.example.com
          names: {kind: Kite, plural: kites}
          scope: Namespaced
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    findings: ["accounts/kite.yaml:1 kind NOT_SUPPORTED"]
  - name: a custom object comes beside its definition
    change: {apps/kite.yaml: *kite, apps/kites.yaml: *kites}
  - name: a health check names the workload by its old name
    base:
      clusters/prod/apps.yaml:
        - "prune: true"
        - "prune: true\n  timeout: 30s\n  healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: web, namespace: shop}]"
    change: {apps/web.yaml: ["  name: web\n", "  name: front\n"]}
    findings: ["clusters/prod/apps.yaml:11 spec.healthChecks[0].name NOT_FOUND"]
  - name: a Pod is tried in a dry run before its new account exists
    change:
      apps/probe.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: probe}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: probe}
        spec: {serviceAccountName: probe, containers: [{name: probe, image: "probe:1"}]}
    args: --state state --state-is-complete --skip-unknown-kinds .
    findings: ["apps/probe.yaml:6 spec.serviceAccountName NOT_FOUND"]
  - name: a renamed Service wants its node port before the old one is pruned
    base:
      apps/door.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30010}]}}
    change: {apps/door.yaml: [door, gate]}
    findings: ["apps/door.yaml:1 spec.ports[0].nodePort INVALID"]
  - name: a tenant's account may not make the kind
    base: &tenant
      clusters/prod/apps.yaml: ["prune: true", "prune: true\n  serviceAccountName: tenant"]
      clusters/prod/tenant.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant, namespace: flux-system}}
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
        subjects: [{kind: ServiceAccount, name: tenant, namespace: flux-system}]
    change:
      apps/settings.yaml: &settings |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
    args: --state state --state-is-complete --skip-unknown-kinds .
    findings: ["apps/settings.yaml:1 kind FORBIDDEN"]
  - name: a tenant's account gets the grant in the same change
    base: *tenant
    change: {apps/settings.yaml: *settings, clusters/prod/tenant.yaml: ["deployments]", "deployments, configmaps]"]}
  - name: a chart's edit is not deployed without a new version
    change: {charts/cache/values.yaml: ["6379", "70000"]}
    findings: ["clusters/prod/cache.yaml:8 spec.chart.spec.chart change-not-deployed"]
    exit: 0
  - name: a chart of another name is installed anew
    change: {charts/cache/Chart.yaml: *renamed}
  - name: a bad hook fails the upgrade
    change: {charts/cache/Chart.yaml: *bump, charts/cache/templates/flush.yaml: *badHook}
    findings: ["charts/cache/templates/flush.yaml:4 spec.template.spec.restartPolicy REQUIRED"]
  # Model-labelled.
  - name: an upgrade's hook has the chart's new account, though an install would run it first
    change:
      charts/cache/Chart.yaml: *bump
      charts/cache/templates/account.yaml: |
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: flush}}
      charts/cache/templates/flush.yaml: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: flush, annotations: {helm.sh/hook: "pre-install,post-upgrade"}}
        spec: {template: {spec: {serviceAccountName: flush, restartPolicy: Never, containers: [{name: flush, image: "cache:1"}]}}}
  - name: a test that is filtered out is not sent
    base: {charts/cache/templates/tests/ping.yaml: *badTest}
    change: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  test: {enable: true, filters: [{name: ping, exclude: true}]}"]}
  - name: an upgrade checks the schema although an install would not
    base: {charts/cache/values.schema.json: *schema}
    change:
      clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  values: {port: 80}\n  install: {disableSchemaValidation: true}"]
    findings: ["clusters/prod/cache.yaml:5 spec.chart INVALID"]
  - name: an upgrade creates the definition that is new in crds/
    change: {charts/cache/Chart.yaml: *bump, charts/cache/crds/kites.yaml: *kites, charts/cache/templates/kite.yaml: *kite}
  - name: what is no definition in crds/ is not sent
    change:
      clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  upgrade: {crds: CreateReplace}"]
      charts/cache/Chart.yaml: *bump
      charts/cache/crds/other.yaml: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: Not_A_Name}}
  - name: a targetPath inside a map goes over the inline values
    base:
      charts/cache/values.yaml: ["port: 6379", "listen: {port: 6379}"]
      charts/cache/templates/deployment.yaml: [.Values.port, .Values.listen.port]
    change:
      clusters/prod/cache.yaml:
        - "interval: 1h"
        - |-
          interval: 1h
            values: {listen: {port: 6380}}
            valuesFrom: [{kind: ConfigMap, name: ports, valuesKey: cache, targetPath: listen.port}]
      clusters/prod/ports.yaml: *ports
    findings: ["clusters/prod/ports.yaml:1 spec.template.spec.containers[0].ports[0].containerPort INVALID"]
  - name: later values go over a targetPath
    change:
      clusters/prod/cache.yaml:
        - "interval: 1h"
        - |-
          interval: 1h
            valuesFrom:
            - {kind: ConfigMap, name: ports, valuesKey: cache, targetPath: port}
            - {kind: ConfigMap, name: ports}
      clusters/prod/ports.yaml: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: ports, namespace: shop}, data: {cache: "70000", values.yaml: "port: 6380"}}
  - name: preserveValues keeps the value that the selector has
    base: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  upgrade: {preserveValues: true}\n  values: {role: store}"]}
    change: {clusters/prod/cache.yaml: ["role: store", "port: 6380"]}
  - name: a release may not take the object of a Kustomization
    base: {clusters/prod/cache.yaml: ["interval: 1h", "interval: 1h\n  upgrade: {disableTakeOwnership: true}"]}
    change:
      charts/cache/Chart.yaml: *bump
      charts/cache/templates/account.yaml: *account
    findings:
      - charts/cache/templates/account.yaml:1 metadata.name DUPLICATE
      - charts/cache/templates/account.yaml:1 metadata.name duplicate-object
  - name: a chart's renamed Service wants its node port before the old one is deleted
    base:
      charts/cache/templates/door.yaml: |
        {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30011}]}}
    change: {charts/cache/Chart.yaml: *bump, charts/cache/templates/door.yaml: [door, gate]}
    findings: ["charts/cache/templates/door.yaml:1 spec.ports[0].nodePort INVALID"]
  - name: skipCRDs no longer does anything
    base: {clusters/prod/cache.yaml: null}
    change:
      clusters/prod/store.yaml: |
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: cache, namespace: shop}
        spec:
          chart: {spec: {chart: ./charts/cache, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
          interval: 1h
          install: {skipCRDs: true}
      charts/cache/crds/kites.yaml: *kites
      charts/cache/templates/kite.yaml: *kite
