apiVersion: v2
name: kubeverdict
description: Tells whether Kubernetes would accept an object or a change, by the live state of the cluster that it runs in
type: application
version: 0.1.0
appVersion: 0.1.0
