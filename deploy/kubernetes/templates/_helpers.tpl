{{- define "kubeverdict.selector" -}}
{ app.kubernetes.io/name: kubeverdict, app.kubernetes.io/instance: {{ quote .Release.Name }} }
{{- end }}

{{/* The start of the metadata of an object in the release's namespace. */}}
{{- define "kubeverdict.metadata" -}}
name: {{ quote .Release.Name }}
namespace: {{ quote .Release.Namespace }}
labels: {{ include "kubeverdict.selector" . }}
{{- end }}

{{/* Releases of one name may stand in several namespaces. */}}
{{- define "kubeverdict.clusterWideName" -}}
{{ .Release.Name }}.{{ .Release.Namespace }}
{{- end }}
