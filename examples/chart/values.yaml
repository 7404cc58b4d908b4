port: 80
type: ClusterIP
