base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app:1}]
    serviceAccountName: web
    volumes: [{name: data}]
cases:
  - name: a volume without a source is an emptyDir
    contains: {spec: {volumes: [{emptyDir: {}}]}}
    warnings: []
  - name: names are distinct labels
    object: {spec: {volumes: [{name: a}, {name: a}, {name: a.b}, {}, {name: {$repeat: 63, text: a}}, {name: {$repeat: 64, text: a}}]}}
    errors:
      - spec.volumes[1].name Duplicate
      - spec.volumes[2].name Invalid
      - spec.volumes[3].name Required
      - spec.volumes[5].name Invalid
  - name: a faulty volume does not count as declared
    object:
      spec:
        containers: {"0": {volumeMounts: [{name: data, mountPath: /data}]}}
        volumes: [{name: data, secret: {}}]
    errors: ["spec.volumes[0].secret.secretName Required", "spec.containers[0].volumeMounts[0].name NotFound"]
  - name: only the first source is checked, and the others are forbidden
    object: {spec: {volumes: {"0": {emptyDir: {}, secret: {}, cephfs: {}, downwardAPI: {}, gcePersistentDisk: {}}}}}
    errors:
      - "spec.volumes[0].secret Forbidden: keep emptyDir or secret"
      - spec.volumes[0].cephFS Forbidden
      - spec.volumes[0].downwarAPI Forbidden
      - spec.volumes[0].gcePersistentDisk Forbidden
  - name: an emptyDir's limit is not negative
    object: {spec: {volumes: [{name: a, emptyDir: {sizeLimit: 0}}, {name: b, emptyDir: {sizeLimit: -1}}]}}
    errors: ["spec.volumes[1].emptyDir.sizeLimit Forbidden"]
  - name: a claim is named
    object: {spec: {volumes: {"0": {persistentVolumeClaim: {}}}}}
    errors: ["spec.volumes[0].persistentVolumeClaim.claimName Required"]

  - name: files are readable by default
    object:
      spec:
        volumes:
          - {name: a, secret: {secretName: tls}}
          - {name: b, configMap: {name: settings}}
          - {name: c, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
          - {name: d, projected: {sources: [{serviceAccountToken: {path: token}}]}}
    contains:
      spec:
        volumes:
          - secret: {defaultMode: 420}
          - configMap: {defaultMode: 420}
          - downwardAPI: {defaultMode: 420, items: [{fieldRef: {apiVersion: v1}}]}
          - projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3600}}]}
  - name: a mode is at most 0777
    object:
      spec:
        volumes:
          - {name: a, secret: {secretName: tls, defaultMode: 511, items: [{key: k, path: p, mode: 512}]}}
          - {name: b, configMap: {name: settings, defaultMode: -1, items: [{key: k, path: p, mode: 0}]}}
    errors: ["spec.volumes[0].secret.items[0].mode Invalid: octal", "spec.volumes[1].configMap.defaultMode Invalid"]
  - name: an item stays inside its volume
    object:
      spec:
        volumes:
          - name: a
            configMap:
              items: [{key: k, path: /a}, {key: k, path: a/../b}, {key: k, path: ..data}, {}, {key: k, path: a/..b}]
    errors:
      - spec.volumes[0].configMap.name Required
      - spec.volumes[0].configMap.items[0].path Invalid
      - spec.volumes[0].configMap.items[1].path Invalid
      - "spec.volumes[0].configMap.items[2].path Invalid: kubelet"
      - spec.volumes[0].configMap.items[3].key Required
      - spec.volumes[0].configMap.items[3].path Required
  - name: a downward item has one reference
    object:
      spec:
        volumes:
          - name: a
            downwardAPI:
              items: [{path: a}, {path: b, fieldRef: {fieldPath: metadata.uid}, resourceFieldRef: {resource: limits.cpu}}]
    errors: ["spec.volumes[0].downwardAPI Required: item 0", "spec.volumes[0].downwardAPI Invalid: item 1"]
  - name: a file shows metadata only
    object:
      spec:
        volumes:
          - {name: a, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: spec.nodeName}}]}}
          - {name: b, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.nmae}}]}}
          - {name: c, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: "metadata.labels['Example.com/a']"}}]}}
          - {name: d, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: "metadata.annotations['Example.com/a']"}}]}}
          - {name: e, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: "metadata.name['a']"}}]}}
          - {name: f, downwardAPI: {items: [{path: p, fieldRef: {apiVersion: v2, fieldPath: metadata.name}}]}}
          - {name: g, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: spec.host}}]}}
          - {name: h, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: status.phase}}]}}
    errors:
      - spec.volumes[0].downwardAPI.fieldRef.fieldPath NotSupported
      - 'spec.volumes[1].downwardAPI.fieldRef.fieldPath Invalid: did you mean "metadata.name"'
      - spec.volumes[2].downwardAPI.fieldRef Invalid
      - spec.volumes[4].downwardAPI.fieldRef.fieldPath Invalid
      - spec.volumes[5].downwardAPI.fieldRef.fieldPath Invalid
      - spec.volumes[6].downwardAPI.fieldRef.fieldPath NotSupported
      - spec.volumes[7].downwardAPI.fieldRef.fieldPath NotSupported
  - name: a resource has a container, and a divisor of one unit
    object:
      spec:
        volumes:
          - {name: a, downwardAPI: {items: [{path: p, resourceFieldRef: {resource: limits.cpu, divisor: 1Ki}}]}}
          - {name: b, downwardAPI: {items: [{path: p, resourceFieldRef: {containerName: app, resource: limits.gpu}}]}}
          - {name: c, downwardAPI: {items: [{path: p, resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1024}}]}}
          - {name: d, downwardAPI: {items: [{path: p, resourceFieldRef: {containerName: app, resource: limits.hugepages-2Mi, divisor: 1024Ki}}]}}
          - {name: e, downwardAPI: {items: [{path: p, resourceFieldRef: {containerName: app, resource: requests.cpu, divisor: "0.001"}}]}}
    errors:
      - spec.volumes[0].downwardAPI.resourceFieldRef.containerName Required
      - spec.volumes[0].downwardAPI.resourceFieldRef.divisor Invalid
      - spec.volumes[1].downwardAPI.resourceFieldRef.resource NotSupported
      - spec.volumes[2].downwardAPI.resourceFieldRef.divisor Invalid
  - name: overlapping paths get a warning
    needs: VolumeFileWarnings
    object: {spec: {volumes: {"0": {secret: {secretName: tls, items: [{key: a, path: x/y}, {key: b, path: x-y}, {key: c, path: x/}]}}}}}
    warnings: ["spec.volumes[0].secret overlapping-volume-paths"]
  - name: paths that only start alike get none
    object: {spec: {volumes: {"0": {configMap: {name: settings, items: [{key: a, path: x}, {key: b, path: xy/z}]}}}}}
    warnings: []

  - name: a projection has one source and paths of its own
    object:
      spec:
        volumes:
          - name: a
            projected:
              sources:
                - {secret: {items: [{key: k, path: p}]}, configMap: {}}
                - downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}
    errors:
      - spec.volumes[0].projected.sources[0] Forbidden
      - spec.volumes[0].projected.sources[0].secret.name Required
      - spec.volumes[0].projected.sources[0].configMap.name Required
      - spec.volumes[0].projected Invalid
  - name: a token lasts from ten minutes to 2^32 seconds
    object:
      spec:
        volumes:
          - name: a
            projected:
              sources:
                - serviceAccountToken: {path: a, expirationSeconds: 599}
                - serviceAccountToken: {path: b, expirationSeconds: 600}
                - serviceAccountToken: {path: ../c, expirationSeconds: 4294967296}
                - serviceAccountToken: {expirationSeconds: 4294967297}
    errors:
      - spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds Invalid
      - spec.volumes[0].projected.sources[3].serviceAccountToken.expirationSeconds Invalid
      - spec.volumes[0].projected.path Invalid
      - spec.volumes[0].projected.path Required
  - name: a token over another file gets a warning only
    needs: VolumeFileWarnings
    object:
      spec:
        volumes:
          - {name: a, projected: {sources: [{secret: {name: tls, items: [{key: k, path: p}]}}, {serviceAccountToken: {path: p}}]}}
    warnings: ["spec.volumes[0].projected overlapping-volume-paths"]
  - name: a source without items overlaps nothing
    object:
      spec:
        volumes:
          - {name: a, projected: {sources: [{secret: {name: tls, items: [{key: k, path: p}]}}, {configMap: {name: settings}}]}}
    warnings: []
  - name: gated projections are dropped
    without: [ClusterTrustBundleProjection, PodCertificateRequest]
    object: {spec: {volumes: {"0": {projected: {sources: [{clusterTrustBundle: {}}, {podCertificate: {}}]}}}}}
    contains: {spec: {volumes: [{projected: {sources: [{clusterTrustBundle: null}, {podCertificate: null}]}}]}}
    warnings:
      - spec.volumes[0].projected.sources[0] empty-projection
      - spec.volumes[0].projected.sources[1] empty-projection
  - name: a closed gate drops the owner of a certificate's file
    needs: [ClusterTrustBundleProjection, PodCertificateRequest]
    without: AtomicWriteVolumeUserFields
    object:
      spec:
        volumes:
          "0":
            projected:
              sources:
                - clusterTrustBundle: {name: roots, path: ca.pem, user: -1}
                - podCertificate: {signerName: example.com/web, keyType: ED25519, credentialBundlePath: web.pem, user: -1}
    contains: {spec: {volumes: [{projected: {sources: [{clusterTrustBundle: {user: null}}, {podCertificate: {user: null}}]}}]}}
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers: [{name: app, image: app:1}]
    volumes:
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  - name: an ephemeral volume gets a claim's defaults
    contains: {spec: {volumes: [{ephemeral: {volumeClaimTemplate: {spec: {volumeMode: Filesystem}}}}]}}
  - name: it needs a template
    object: {spec: {volumes: {"0": {ephemeral: {volumeClaimTemplate: null}}}}}
    errors: ["spec.volumes[0].ephemeral.volumeClaimTemplate Required"]
  - name: the template has only labels and annotations
    object: {spec: {volumes: {"0": {ephemeral: {volumeClaimTemplate: {metadata: {name: a, uid: b, labels: {a: "-"}}}}}}}}
    errors:
      - spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.name Forbidden
      - spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.uID Forbidden
      - spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.labels Invalid
  - name: the template's data source is not dropped
    object: {spec: {volumes: {"0": {ephemeral: {volumeClaimTemplate: {spec: {dataSource: {kind: Backup, name: b}}}}}}}}
    errors: ["spec.volumes[0].ephemeral.volumeClaimTemplate.spec.dataSource Invalid"]
  - name: a data source in another namespace stands alone
    object:
      spec:
        volumes:
          "0":
            ephemeral:
              volumeClaimTemplate:
                spec:
                  dataSource: {kind: PersistentVolumeClaim, name: b}
                  dataSourceRef: {kind: PersistentVolumeClaim, name: b, namespace: Other}
    errors:
      - spec.volumes[0].ephemeral.volumeClaimTemplate.spec Invalid
      - spec.volumes[0].ephemeral.volumeClaimTemplate.spec.dataSourceRef.namespace Invalid
  - name: the claim's name just fits
    object: {metadata: {name: {$repeat: 245, text: a}}}
  - name: the claim's name is too long
    object: {metadata: {name: {$repeat: 246, text: a}}}
    errors: ["spec.volumes[0].name Invalid"]
  - name: no volume names the generated claim
    object:
      spec:
        volumes:
          - {name: a, persistentVolumeClaim: {claimName: web-b}}
          - {name: b, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}
    errors: ["spec.volumes[0].persistentVolumeClaim.claimName Invalid"]
  - name: a size in thousandths gets a warning
    object: {spec: {volumes: {"0": {ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 500m}}}}}}}}}
    warnings: ["spec.volumes[0].ephemeral.volumeClaimTemplate.spec.resources.requests[storage] fractional-bytes"]
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: owners}
  spec: {containers: [{name: app, image: app:1}], serviceAccountName: web}
cases:
  - name: files have an owner
    needs: AtomicWriteVolumeUserFields
    object: {spec: {volumes: [{name: a, secret: {secretName: a, defaultUser: 0, items: [{key: a, path: a, user: 2147483647}]}}]}}
    contains: {spec: {volumes: [{secret: {items: [{user: 2147483647}]}}]}}
    warnings: []
  - name: who is a user
    needs: [AtomicWriteVolumeUserFields, ClusterTrustBundleProjection, PodCertificateRequest]
    object:
      spec:
        volumes:
          - {name: a, secret: {secretName: a, defaultUser: -1}}
          - {name: b, configMap: {name: b, defaultUser: -1, items: [{key: a, path: a, user: 2147483648}]}}
          - {name: c, downwardAPI: {defaultUser: -1, items: [{path: a, fieldRef: {fieldPath: metadata.name}, user: -1}]}}
          - name: d
            projected:
              defaultUser: -1
              sources:
                - serviceAccountToken: {path: a, user: -1}
                - clusterTrustBundle: {name: roots, path: b, user: -1}
                - podCertificate: {signerName: example.com/pods, keyType: ED25519, keyPath: c, user: -1}
    errors:
      - spec.volumes[0].secret.defaultUser Invalid
      - spec.volumes[1].configMap.defaultUser Invalid
      - spec.volumes[1].configMap.items[0].user Invalid
      - spec.volumes[2].downwardAPI.defaultUser Invalid
      - spec.volumes[2].downwardAPI.user Invalid
      - spec.volumes[3].projected.defaultUser Invalid
      - spec.volumes[3].projected.sources[0].serviceAccountToken.user Invalid
      - spec.volumes[3].projected.sources[1].clusterTrustBundle.user Invalid
      - spec.volumes[3].projected.sources[2].podCertificate.user Invalid
  - name: an emptyDir's mode can have the sticky bit, and no more
    needs: EmptyDirVolumeMode
    object: {spec: {volumes: [{name: a, emptyDir: {mode: 1023}}, {name: b, emptyDir: {mode: 1024}}, {name: c, emptyDir: {mode: -1}}]}}
    errors: ["spec.volumes[1].emptyDir.mode Invalid", "spec.volumes[2].emptyDir.mode Invalid"]
  - name: keys of ML-DSA need their gate
    needs: PodCertificateRequest
    object: &lattice {spec: {volumes: [{name: a, projected: {sources: [{podCertificate: {signerName: example.com/pods, keyType: MLDSA65, keyPath: a}}]}}]}}
    errors: ["spec.volumes[0].projected.sources[0].podCertificate.keyType NotSupported"]
  - name: and pass with it
    options: {featureGates: {PodCertificateMLDSA: true}}
    object: *lattice
