base:
  apiVersion: apps.openshift.io/v1
  kind: DeploymentConfig
  metadata: {name: storefront, namespace: shop}
  spec:
    template:
      metadata: {labels: {app: shop}}
      spec: {containers: [{name: app, image: "shop:1"}]}
cases:
  - name: defaults, under the old apiVersion too
    object: {apiVersion: v1}
    contains:
      spec:
        selector: {app: shop}
        triggers: [{type: ConfigChange}]
        strategy:
          type: Rolling
          activeDeadlineSeconds: 21600
          rollingParams: {timeoutSeconds: 600, intervalSeconds: 1, updatePeriodSeconds: 1, maxSurge: 25%, maxUnavailable: 25%}
  - name: the selector need not match, and pods may end
    object: {spec: {selector: {app: cart}, template: {spec: {restartPolicy: Never}}}}
  - name: nothing to run
    object: {spec: {replicas: -1, template: null}}
    errors: [spec.replicas Invalid, spec.selector Invalid, spec.template Required]

  - name: an empty list of triggers stays
    object: {spec: {triggers: []}}
    contains: {spec: {triggers: []}}
  - name: a trigger supplies the image
    object:
      spec:
        triggers: [{type: ImageChange, imageChangeParams: {containerNames: [app], from: {kind: ImageStream, name: shop}}}]
        template: {spec: {containers: {"0": {image: null}}}}
    contains:
      spec:
        triggers: [{imageChangeParams: {from: {kind: ImageStreamTag, name: "shop:latest", namespace: shop}}}]
        template: {spec: {containers: [{image: null}]}}
  - name: a trigger of another type supplies none
    object:
      spec:
        triggers: [{type: Manual, imageChangeParams: {containerNames: [app]}}]
        template: {spec: {containers: {"0": {image: null}}}}
    errors: ["spec.template.spec.containers[0].image Required"]
  - name: faulty triggers
    object:
      spec:
        triggers:
          - {}
          - {type: ImageChange}
          - {type: ImageChange, imageChangeParams: {from: {kind: DockerImage}}}
          - {type: ImageChange, imageChangeParams: {containerNames: [app], from: {kind: DockerImage, name: shop, namespace: A}}}
          - {type: ImageChange, imageChangeParams: {containerNames: [app], from: {name: "a--b:1"}}}
    errors:
      - spec.triggers[0].type Required
      - spec.triggers[1].imageChangeParams Required
      - spec.triggers[2].imageChangeParams.from Required
      - spec.triggers[2].imageChangeParams.containerNames Required
      - spec.triggers[3].imageChangeParams.from.kind Invalid
      - spec.triggers[3].imageChangeParams.from.name Invalid
      - spec.triggers[3].imageChangeParams.from.namespace Invalid
      - spec.triggers[4].imageChangeParams.from.name Invalid

  - name: a faulty strategy
    object:
      spec:
        strategy:
          type: RollingUpdate
          labels: {a: b c}
          annotations: {a b: c}
          resources: {limits: {cpu: "-1"}}
          customParams: {environment: [{name: a.b}]}
    errors:
      - spec.strategy.type Invalid
      - spec.strategy.labels Invalid
      - spec.strategy.annotations Invalid
      - spec.strategy.resources.limits[cpu] Invalid
      - spec.strategy.customParams.environment[0].name Invalid
  - name: Recreate ignores the rolling parameters
    object: {spec: {strategy: {type: Recreate, rollingParams: {timeoutSeconds: 0}}}}
    contains: {spec: {strategy: {recreateParams: {timeoutSeconds: 600}}}}
  - name: Custom checks both kinds of parameters
    object:
      spec:
        strategy:
          type: Custom
          recreateParams: {timeoutSeconds: 0}
          rollingParams: {timeoutSeconds: 0, intervalSeconds: 0, updatePeriodSeconds: 0}
    errors:
      - spec.strategy.customParams Required
      - spec.strategy.recreateParams.timeoutSeconds Invalid
      - spec.strategy.rollingParams.timeoutSeconds Invalid
      - spec.strategy.rollingParams.intervalSeconds Invalid
      - spec.strategy.rollingParams.updatePeriodSeconds Invalid
  - name: one amount leaves the other at 0
    object: {spec: {strategy: {rollingParams: {maxSurge: 2}}}}
    contains: {spec: {strategy: {rollingParams: {maxUnavailable: 0}}}}
  - name: unless it is 0 itself
    object: {spec: {strategy: {rollingParams: {maxUnavailable: 0%}}}}
    contains: {spec: {strategy: {rollingParams: {maxSurge: 25%}}}}
  - name: a standstill
    object: {spec: {strategy: {rollingParams: {maxUnavailable: 0, maxSurge: 0}}}}
    errors: [spec.strategy.rollingParams.maxUnavailable Invalid]
  - name: the highest updatePercent
    object: {spec: {strategy: {rollingParams: {updatePercent: 100, maxUnavailable: 3}}}}
    contains: {spec: {strategy: {rollingParams: {maxSurge: 100%, maxUnavailable: 0}}}}
  - name: the lowest updatePercent
    object: {spec: {strategy: {rollingParams: {updatePercent: -100}}}}
    contains: {spec: {strategy: {rollingParams: {maxSurge: 0, maxUnavailable: 100%}}}}
  - name: too high an updatePercent
    object: {spec: {strategy: {rollingParams: {updatePercent: 101}}}}
    errors: [spec.strategy.rollingParams.updatePercent Invalid]
  - name: too low an updatePercent
    object: {spec: {strategy: {rollingParams: {updatePercent: -101}}}}
    errors: [spec.strategy.rollingParams.updatePercent Invalid, spec.strategy.rollingParams.maxUnavailable Invalid]

  - name: hooks default to the only container
    object:
      spec:
        strategy:
          rollingParams:
            pre: {failurePolicy: Abort, execNewPod: {command: [migrate]}}
            post: {failurePolicy: Ignore, tagImages: [{to: {kind: ImageStreamTag, name: "shop:live"}}]}
    contains:
      spec: {strategy: {rollingParams: {pre: {execNewPod: {containerName: app}}, post: {tagImages: [{containerName: app}]}}}}
  - name: a hook does exactly one thing
    object: {spec: {strategy: {rollingParams: {pre: {}, post: {failurePolicy: Abort, execNewPod: {}, tagImages: [{}]}}}}}
    errors:
      - spec.strategy.rollingParams.pre.failurePolicy Required
      - spec.strategy.rollingParams.pre Invalid
      - spec.strategy.rollingParams.post Invalid
  - name: faulty hooks
    object:
      spec:
        template: {spec: {containers: [{name: app, image: "shop:1"}, {name: blank, image: " "}]}}
        strategy:
          type: Recreate
          recreateParams:
            mid: {failurePolicy: Retry, execNewPod: {env: [{}], volumes: [""]}}
            post:
              failurePolicy: Retry
              tagImages:
                - {}
                - {containerName: other, to: &live {kind: ImageStreamTag, name: "shop:live"}}
                - {containerName: blank, to: *live}
    errors:
      - spec.strategy.recreateParams.mid.execNewPod.command Required
      - spec.strategy.recreateParams.mid.execNewPod.containerName Required
      - spec.strategy.recreateParams.mid.execNewPod.env[0].name Required
      - spec.strategy.recreateParams.mid.execNewPod.env[0].name Invalid
      - spec.strategy.recreateParams.mid.execNewPod.volumes[0] Invalid
      - spec.strategy.recreateParams.post.tagImages[0].containerName Required
      - spec.strategy.recreateParams.post.tagImages[0].to.kind Invalid
      - spec.strategy.recreateParams.post.tagImages[0].to.name Required
      - "spec.strategy.recreateParams.post.tagImages[1].containerName Invalid: name a container"
      - "spec.strategy.recreateParams.post.tagImages[2].containerName Invalid: image reference"

  - name: a create checks the status
    object: {status: {latestVersion: -1, observedGeneration: -1}}
    errors: [status.latestVersion Invalid, status.observedGeneration Invalid]
  - name: an update without a status keeps the old one
    old: {status: {latestVersion: 4}}
    contains: {status: {latestVersion: 4}}
  - name: the next version
    old: {status: {latestVersion: 4}}
    object: {status: {latestVersion: 5}}
  - name: a version is skipped
    old: {status: {latestVersion: 4}}
    object: {status: {latestVersion: 6}}
    errors: ["status.latestVersion Invalid: keep it at 4"]
  - name: the status goes back
    old: {status: {latestVersion: 4, observedGeneration: 2}}
    subresource: status
    object: {spec: null, status: {latestVersion: 3, observedGeneration: 1}}
    errors: [status.latestVersion Invalid, status.observedGeneration Invalid]
