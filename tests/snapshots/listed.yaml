# What the stand-in for a cluster holds. Nothing that starts with "leak" may reach its snapshot.
- apiVersion: v1
  kind: Namespace
  metadata:
    name: shop
    uid: leak-uid
    labels: {pod-security.kubernetes.io/enforce: baseline, open: "yes", mode: "0755", "<<": "~"}
    annotations:
      example.com/owner: "tea\u0085team\n\n"
      example.com/token: leak-annotation
      kubectl.kubernetes.io/last-applied-configuration: leak-copy
  status: {phase: Active}
- {apiVersion: v1, kind: Namespace, metadata: {name: default}}
- {apiVersion: v1, kind: Namespace, metadata: {name: cafe}, status: {phase: Terminating}}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds, namespace: shop}
  spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: share, namespace: shop}
  spec: {hard: {cpu: "3", count/pots.example.com: "1"}}
  status: {hard: {cpu: "3", count/pots.example.com: "1"}, used: {cpu: "2", count/pots.example.com: "1"}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: builder, namespace: shop}, secrets: [{name: leak-token-name}]}
- {apiVersion: v1, kind: Pod, metadata: {name: leak-pod, namespace: shop}}
- apiVersion: v1
  kind: Secret
  metadata: {name: db-password, namespace: shop, annotations: {kubectl.kubernetes.io/last-applied-configuration: leak-copy}}
  data: {password: leak}
- {apiVersion: v1, kind: Secret, metadata: {name: bootstrap-token-leak01, namespace: kube-system}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.leak.v7, namespace: shop}}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    namespace: shop
    labels: &by-flux {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux-system, tier: leak}
  data: {url: leak-url}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: most, namespace: shop, labels: {limits: pots}}
  data: {cups: "4", password: leak-unread}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: most, namespace: cafe, labels: {limits: pots}}, data: {cups: leak-unmatched}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: sh.helm.release.v1.leak.v1, namespace: shop, labels: {limits: pots}}
  data: {cups: leak-record}
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    namespace: shop
    labels: &helm-labels {app.kubernetes.io/managed-by: Helm, helm.sh/chart: leak-1.2.3}
    annotations: &by-helm {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: shop, note: leak}
  spec: {type: NodePort, clusterIP: 10.96.0.7, clusterIPs: [10.96.0.7], ports: [{port: 80, nodePort: 30080, targetPort: leak}]}
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: extra}, spec: {cidrs: ["fd00::/112"]}}
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: kubernetes}, spec: {cidrs: [10.96.0.0/12]}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 9, description: leak-prose}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    name: fast
    creationTimestamp: "2024-01-01T00:00:00Z"
    annotations: {storageclass.kubernetes.io/is-default-class: "true"}
  parameters: {restuserkey: leak-key}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: free, namespace: default, labels: *helm-labels, annotations: *by-helm}
  spec: {replicas: 1}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tracked, namespace: default, annotations: {argocd.argoproj.io/tracking-id: "tea:apps/Deployment:default/tracked"}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: copy, namespace: default, annotations: {argocd.argoproj.io/tracking-id: "leak:example.com/Pot:default/tea"}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 2
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
          - {name: web, image: "web:1", args: [leak-flag], env: [{name: KEY, value: leak-value}], resources: {requests: {cpu: "1"}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: small-pots}
  spec:
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [pots], operations: ["*"]}]}
    validations:
      - expression: "object.spec.cups <= int(params.data.cups)"
      - expression: |
          namespaceObject.metadata.annotations['example.com/owner']
            == 'tea\u0085team\n\n'
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: small-pots}
  spec:
    policyName: small-pots
    validationActions: [Deny]
    matchResources: {namespaceSelector: {matchLabels: {open: "yes"}}}
    paramRef: {selector: {matchLabels: {limits: pots}}, parameterNotFoundAction: Deny}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: audit}
  webhooks:
    - name: audit.example.com
      clientConfig: {url: "https://audit.example.com/leak-token", caBundle: leak}
      rules: [{apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}]
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: pots.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Pot, plural: pots}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            description: leak-prose
            properties:
              spec:
                type: object
                properties:
                  cups: {type: integer, description: leak-prose}
                  description: {type: string}
  status: {storedVersions: [v1], acceptedNames: {kind: leak}}
- {apiVersion: example.com/v1, kind: Pot, metadata: {name: tea, namespace: shop}, spec: {description: leak}}
- {apiVersion: metrics.example.com/v1, kind: Gauge, metadata: {name: leak}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate, namespace: shop}
  spec: &job
    parallelism: 2
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: leak-uid}}
    template:
      spec:
        restartPolicy: Never
        containers: [{name: a, image: a, command: [leak], resources: {requests: {cpu: "1"}}}]
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: backup, namespace: shop}
  spec: {schedule: "@daily", jobTemplate: {spec: *job}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: leak-run, namespace: shop, ownerReferences: [{kind: CronJob, name: backup}]}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: seed, namespace: shop}
  spec: {template: {metadata: {labels: {job-name: seed, controller-uid: leak-uid, batch.kubernetes.io/controller-uid: leak-uid}}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: orders, namespace: shop, labels: {keep: leak-unless-a-policy-guards-deletes}}
  spec: {storageClassName: fast, volumeName: leak-uid, resources: {requests: {storage: 1Gi}}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: brew}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/aggregate-to-brew: "true"}}]}
  rules: &rules [{apiGroups: [example.com], resources: [pots], verbs: [create]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: pots, labels: {example.com/aggregate-to-brew: "true", team: leak}}
  rules: *rules
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: pots, namespace: shop}, rules: *rules}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: pots, namespace: shop}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pots}
  subjects: [{kind: ServiceAccount, name: builder, namespace: shop}, {kind: User, name: leak@example.com}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: brew}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: brew}
  subjects: [{kind: Group, name: brewers}, {kind: User, name: "system:kube-scheduler"}]
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps, namespace: flux-system, labels: *by-flux}
  spec: {path: ./apps, prune: true, sourceRef: {kind: GitRepository, name: fleet}, postBuild: {substitute: {KEY: leak}}}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: fleet, namespace: flux-system}
  spec: {url: "https://leak:leak@git.example.com/fleet.git", ref: {branch: main}}
  status: {artifact: {revision: leak}}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: web, namespace: flux-system}
  spec: {releaseName: web, targetNamespace: shop, storageNamespace: shop, values: {password: leak}}
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: tea, namespace: argocd, annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:argocd/tea"}}
  spec:
    project: drinks
    destination: {server: "https://kubernetes.default.svc", namespace: default}
    sources:
      - {repoURL: "https://leak@git.example.com/fleet.git", path: tea, targetRevision: main}
      - {repoURL: charts.example.com, chart: pot, targetRevision: 1.0.0, helm: {parameters: [{name: key, value: leak}]}}
- {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: teas, namespace: argocd}, spec: {template: leak}}
- apiVersion: argoproj.io/v1alpha1
  kind: AppProject
  metadata: {name: drinks, namespace: argocd}
  spec:
    sourceRepos: ["https://leak:leak@git.example.com/*", "ssh://git@git.example.com/*"]
    destinations: [{server: "*", namespace: default}]
    roles: [{name: leak, jwtTokens: [{id: leak}]}]
  status: {jwtTokensByRole: {leak: {}}}
