apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "kubeverdict.clusterWideName" . }}
rules:
  {{- range (.Files.Get "snapshot-role.yaml" | fromYaml).rules }}
  {{- if or $.Values.rbac.secrets (not (has "secrets" (.resources | default list))) }}
  - {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- range .Values.rbac.extraRules }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "kubeverdict.clusterWideName" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "kubeverdict.clusterWideName" . }} }
subjects:
  - {kind: ServiceAccount, name: {{ quote .Release.Name }}, namespace: {{ quote .Release.Namespace }} }
---
# The Pod's own cluster as a context, so that it can stand beside those of another kubeconfig.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kubeverdict.metadata" . | nindent 2 }}
data:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    contexts:
      - {name: in-cluster, context: {cluster: in-cluster, user: in-cluster}}
    clusters:
      - name: in-cluster
        cluster:
          server: https://kubernetes.default.svc
          certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
    users:
      - name: in-cluster
        user:
          tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
