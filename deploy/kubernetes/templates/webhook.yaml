{{- if .Values.webhook.enabled }}
{{- $_ := required "webhook.enabled needs tls.secretName" .Values.tls.secretName }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "kubeverdict.clusterWideName" . }}
  annotations: {{ toJson .Values.webhook.annotations }}
webhooks:
  - name: {{ .Release.Name }}.{{ .Release.Namespace }}.svc
    admissionReviewVersions: [v1]
    sideEffects: None
    # The cluster goes on without it.
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: {{ quote .Release.Name }}
        namespace: {{ quote .Release.Namespace }}
        port: 8080
        path: /v1/admission-review
      {{- with .Values.webhook.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ quote .Release.Namespace }}]}
    # Nobody reads the warnings that a controller or a kubelet gets.
    matchConditions:
      - name: not-the-cluster-itself
        expression: >-
          request.userInfo.username != 'system:kube-controller-manager' &&
          !request.userInfo.groups.exists(group, group in ['system:nodes', 'system:serviceaccounts:kube-system'])
    # Secrets are left out, so that none is ever sent here.
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [endpoints, persistentvolumeclaims, persistentvolumes, pods, podtemplates, replicationcontrollers, services]
      - operations: [CREATE, UPDATE]
        apiGroups:
          - apiextensions.k8s.io
          - apps
          - autoscaling
          - batch
          - discovery.k8s.io
          - flowcontrol.apiserver.k8s.io
          - networking.k8s.io
          - policy
          - resource.k8s.io
          - storage.k8s.io
        apiVersions: ["*"]
        resources: ["*"]
{{- end }}
