# Ten checks of a Pod, from which the policies of Gatekeeper and of Kyverno are made. Each is a CEL expression that must
# hold, and the body of a Rego rule that must not. Both are given the containers with the init containers.
name: trustedregistry
cel: variables.all.all(c, ['registry.example/shop/', 'registry.example/tools/'].exists(r, c.image.startsWith(r)))
rego: c := containers[_]; not strings.any_prefix_match(c.image, ["registry.example/shop/", "registry.example/tools/"])
---
name: pinnedtag
cel: variables.all.all(c, c.image.matches(':[0-9]+[.][0-9]+[.][0-9]+'))
rego: c := containers[_]; not regex.match(":[0-9]+[.][0-9]+[.][0-9]+", c.image)
---
name: requiredlabels
cel: "['app.kubernetes.io/name', 'example.com/team'].all(key, key in object.metadata.?labels.orValue({}))"
rego: 'count({"app.kubernetes.io/name", "example.com/team"} - {key | input.review.object.metadata.labels[key]}) > 0'
---
name: memorylimit
cel: variables.all.all(c, has(c.resources.limits.memory) && quantity(c.resources.limits.memory).isLessThan(quantity('8Gi')))
rego: c := containers[_]; units.parse_bytes(object.get(c, ["resources", "limits", "memory"], "1Ti")) >= 8589934592
---
name: noescalation
cel: variables.all.all(c, c.?securityContext.?allowPrivilegeEscalation.orValue(true) == false)
rego: c := containers[_]; not c.securityContext.allowPrivilegeEscalation == false
---
name: readonlyroot
cel: variables.all.all(c, c.?securityContext.?readOnlyRootFilesystem.orValue(false) == true)
rego: c := containers[_]; not c.securityContext.readOnlyRootFilesystem
---
name: droppedcapabilities
cel: variables.all.all(c, 'ALL' in c.?securityContext.?capabilities.?drop.orValue([]))
rego: 'c := containers[_]; dropped := {name | name := c.securityContext.capabilities.drop[_]}; not dropped["ALL"]'
---
name: nohostpath
cel: object.spec.?volumes.orValue([]).all(v, !has(v.hostPath))
rego: input.review.object.spec.volumes[_].hostPath
---
name: nohostnamespaces
cel: "!has(object.spec.hostNetwork) && !has(object.spec.hostPID) && !has(object.spec.hostIPC)"
rego: field := ["hostNetwork", "hostPID", "hostIPC"][_]; input.review.object.spec[field]
---
name: nowrittenpassword
cel: variables.all.all(c, c.?env.orValue([]).all(e, !has(e.value) || !e.name.endsWith('PASSWORD')))
rego: e := containers[_].env[_]; e.value; endswith(e.name, "PASSWORD")
