apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: {{ .Values.type }}
  selector:
    app: {{ .Release.Name }}
  ports:
    - port: {{ .Values.port }}
