# A real server confirms that these are accepted. What a node makes of them is model-labelled.
options: {admission: true}
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: web, image: "web:1"}], volumes: [{name: files}]}
cases:
  - name: a mount over the root
    each: [/, //, /., .]
    object: {spec: {containers: {"0": {volumeMounts: [{name: files, mountPath: $each}]}}}}
    warnings: ["spec.containers[0].volumeMounts[0].mountPath node-refused"]
  - name: a mount below it
    each: [/files, /.cache, files]
    object: {spec: {containers: {"0": {volumeMounts: [{name: files, mountPath: $each}]}}}}
    warnings: []
  - name: a malformed image
    each: ["Shop/Web:1", "web:", "web:1+2", "https://example.com/web", "web@sha256:abc", "web::1"]
    object: {spec: {initContainers: [{name: setup, image: $each}]}}
    warnings: ["spec.initContainers[0].image node-refused"]
  - name: a well-formed one
    each: [web, "Example.com:5000/shop/web:V1_2", "localhost/a__b"]
    object: {spec: {containers: {"0": {image: $each}}}}
    warnings: []
  - name: a container's user 0 under the Pod's runAsNonRoot
    object: {spec: {securityContext: {runAsNonRoot: true, runAsUser: 1000}, containers: {"0": {securityContext: {runAsUser: 0}}}}}
    warnings: ["spec.containers[0].securityContext.runAsUser node-refused"]
  - name: and the other way round
    object: {spec: {securityContext: {runAsUser: 0}, containers: {"0": {securityContext: {runAsNonRoot: true}}}}}
    warnings: [spec.securityContext.runAsUser node-refused]
  - name: a container may override either
    each: [{runAsNonRoot: false}, {runAsUser: 1000}]
    object: {spec: {securityContext: {runAsNonRoot: true, runAsUser: 0}, containers: {"0": {securityContext: $each}}}}
    warnings: []
  - name: a sysctl that kubelets allow by default
    each: [net.ipv4.tcp_syncookies, net/ipv4/tcp_syncookies]
    object: {spec: {securityContext: {sysctls: [{name: $each, value: "1"}]}}}
    warnings: []
  - name: one that they can be told to allow
    each: [net.core.somaxconn, kernel.shmmax, fs.mqueue.msg_max]
    object: {spec: {securityContext: {sysctls: [{name: $each, value: "1"}]}}}
    warnings: ["spec.securityContext.sysctls[0].name unsafe-sysctl"]
  - name: one of the whole node
    each: [vm.max_map_count, fs.inotify.max_user_watches]
    object: {spec: {securityContext: {sysctls: [{name: $each, value: "1"}]}}}
    warnings: ["spec.securityContext.sysctls[0].name node-refused"]
---
options: {admission: true}
base:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: report, image: "report:"}]}}}}}
cases:
  - name: the finding is at the template
    warnings: ["spec.jobTemplate.spec.template.spec.containers[0].image node-refused"]
