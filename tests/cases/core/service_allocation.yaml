base:
  apiVersion: v1
  kind: Service
  metadata: {name: cart}
  spec: {selector: {app: cart}, ports: [{name: http, port: 80}]}
options: {cluster: {serviceCidrs: [10.96.0.0/12], usedClusterIps: [10.96.0.1]}}
cases:
  - name: the lowest free address
    contains: {spec: {clusterIP: 10.96.0.2, clusterIPs: [10.96.0.2], ipFamilies: [IPv4]}}
  - name: the last usable address
    object: {spec: {clusterIP: 10.111.255.254}}
  - name: the broadcast address
    object: {spec: {clusterIP: 10.111.255.255}}
    errors: [spec.clusterIPs Invalid]
  - name: the network's address
    object: {spec: {clusterIP: 10.96.0.0}}
    errors: [spec.clusterIPs Invalid]
  - name: an address in use
    object: {spec: {clusterIP: 10.96.0.1}}
    errors: ["spec.clusterIPs Invalid: in use"]
  - name: the first failure is the only error
    object: {spec: {type: NodePort, clusterIP: 192.0.2.1, ports: [{port: 0, nodePort: 80}]}}
    errors: [spec.clusterIPs Invalid]
  - name: clusterIPs needs clusterIP
    object: {spec: {clusterIPs: [None]}}
    errors: [spec.clusterIPs Invalid]
  - name: None stands alone
    object: {spec: {clusterIP: None, clusterIPs: [None, 10.96.3.3]}}
    errors: [spec.clusterIPs Invalid]
  - name: two addresses of one family
    object: {spec: {clusterIP: 10.96.3.3, clusterIPs: [10.96.3.3, 10.96.3.4], ipFamilyPolicy: PreferDualStack}}
    errors: [spec.clusterIPs Invalid]
  - name: malformed families hide the other errors
    object: {spec: {clusterIP: none, ipFamilies: [ipv4, ipv4], ipFamilyPolicy: DualStack, ports: null}}
    errors:
      - spec.clusterIPs[0] Invalid
      - spec.ipFamilies[0] NotSupported
      - spec.ipFamilies[1] NotSupported
      - spec.ipFamilies[1] Duplicate
      - spec.ipFamilyPolicy NotSupported
  - name: an address of the other family
    object: {spec: {clusterIP: 10.96.3.3, ipFamilies: [IPv6]}}
    errors: ["spec.clusterIPs[0] Invalid"]
  - name: two families need a policy
    object: {spec: {ipFamilies: [IPv4, IPv6]}}
    errors: [spec.ipFamilyPolicy Invalid]
  - name: a family that the cluster lacks
    object: {spec: {ipFamilies: [IPv6], ipFamilyPolicy: RequireDualStack}}
    errors: ["spec.ipFamilies[0] Invalid", spec.ipFamilyPolicy Invalid]
  - name: an address of such a family
    object: {spec: {clusterIP: "fd00::5"}}
    errors: ["spec.clusterIPs[0] Invalid"]
  - name: preferring two families settles for one
    object: {spec: {ipFamilyPolicy: PreferDualStack}}
    contains: {spec: {ipFamilies: [IPv4]}}
  - name: a headless Service without a selector has both families
    object: {spec: {clusterIP: None, selector: null}}
    contains: {spec: {ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack}}
  - name: the ends of the node port range
    object: {spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30000}, {name: b, port: 2, nodePort: 32767}]}}
  - name: below the range
    object: {spec: {type: NodePort, ports: {"0": {nodePort: 29999}}}}
    errors: ["spec.ports[0].nodePort Invalid: from 30000 to 32767"]
  - name: above the range
    object: {spec: {type: NodePort, ports: {"0": {nodePort: 32768}}}}
    errors: ["spec.ports[0].nodePort Invalid"]
  - name: entries with one port share a node port
    object:
      spec:
        type: NodePort
        ports:
          - {name: a, port: 53}
          - {name: b, port: 53, protocol: UDP, nodePort: 30053}
          - {name: c, port: 54}
          - {name: d, port: 54, protocol: UDP}
    contains: {spec: {ports: [{nodePort: 30053}, {nodePort: 30053}, {nodePort: 30000}, {nodePort: 30000}]}}
  - name: other entries do not
    object:
      spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 54, protocol: UDP, nodePort: 30053}]}
    errors: ["spec.ports[1].nodePort Invalid"]
  - name: requests come before choices
    object:
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        ports: [{name: a, port: 1}, {name: b, port: 2, nodePort: 30000}]
    contains: {spec: {ports: [{nodePort: 30001}, {nodePort: 30000}], healthCheckNodePort: 30002}}
  - name: a load balancer may do without node ports
    object: {spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false}}
    contains: {spec: {ports: [{nodePort: null}]}}
  - name: the health check needs a port of its own
    object:
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30053, ports: {"0": {nodePort: 30053}}}
    errors: [spec.healthCheckNodePort Invalid]
    unconfirmed: the server fails with an internal error
  - name: no node port is left
    options: {cluster: {nodePortRange: 8000-8001, usedNodePorts: [8000]}}
    object: {spec: {type: NodePort, ports: [{name: a, port: 1}, {name: b, port: 2}]}}
    errors: ["spec.ports[1].nodePort Invalid: no node port is left"]
    unconfirmed: depends on the cluster's settings
  - name: no address is left
    options: {cluster: {serviceCidrs: [10.96.0.0/30], usedClusterIps: [10.96.0.1, 10.96.0.2]}}
    errors: ["spec.clusterIPs Invalid: no IPv4 address is left"]
    unconfirmed: depends on the cluster's settings
  - name: a further range takes over
    options: {cluster: {serviceCidrs: [10.96.0.0/30, 10.97.0.0/31, 10.98.0.0/24], usedClusterIps: [10.96.0.1, 10.96.0.2]}}
    contains: {spec: {clusterIP: 10.98.0.1}}
  - name: without ranges any address and family will do
    options: {cluster: null}
    object: {spec: {clusterIP: "fd00::5", ipFamilyPolicy: RequireDualStack}}
    contains: {spec: {clusterIPs: ["fd00::5"], ipFamilies: [IPv6, IPv4]}}
    unconfirmed: depends on the cluster's settings
  - name: without ranges no address is chosen
    options: {cluster: null}
    contains: {spec: {clusterIP: null, ipFamilies: null}}
  - name: an update inherits its address and node ports
    old: {spec: {type: NodePort, clusterIP: 10.96.3.3, ports: {"0": {nodePort: 31033}}}}
    object: {spec: {type: NodePort, ports: [{name: https, port: 443}, {name: http, port: 8080}]}}
    contains: {spec: {clusterIP: 10.96.3.3, ports: [{nodePort: 30000}, {nodePort: 31033}]}}
  - name: and what was chosen for a manifest
    old: {spec: {type: NodePort, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}}
    object: {spec: {type: NodePort, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}}
    contains: {spec: {clusterIP: 10.96.0.2, ports: [{nodePort: 30000}, {nodePort: 30000}]}}
  - name: its own values are not in its way
    options: {cluster: {usedClusterIps: [10.96.3.3], usedNodePorts: [31033]}}
    old: {spec: {type: NodePort, clusterIP: 10.96.3.3, ports: {"0": {nodePort: 31033}}}}
    object: {spec: {type: NodePort, clusterIP: 10.96.3.3, ports: {"0": {name: web, nodePort: 31033}}}}
  - name: an address cannot change
    old: {spec: {clusterIP: 10.96.3.3}}
    object: {spec: {clusterIP: 10.96.0.50}}
    errors: ["spec.clusterIPs[0] Invalid: cannot change"]
  - name: on update other protocols may share a node port
    old: {spec: {type: NodePort, ports: {"0": {nodePort: 31033}}}}
    object:
      spec: {type: NodePort, ports: [{name: http, port: 80, nodePort: 31033}, {name: b, port: 81, protocol: UDP, nodePort: 31033}]}
  - name: but not the same protocol
    old: {spec: {type: NodePort, ports: {"0": {nodePort: 31033}}}}
    object: {spec: {type: NodePort, ports: [{name: http, port: 80, nodePort: 31033}, {name: b, port: 81, nodePort: 31033}]}}
    errors: ["spec.ports[1].nodePort Duplicate"]
    unconfirmed: the server fails with an internal error
---
base:
  apiVersion: v1
  kind: Service
  metadata: {name: cart}
  spec: {selector: {app: cart}, ports: [{port: 80}], ipFamilyPolicy: RequireDualStack}
options: {cluster: {serviceCidrs: ["fd00::/64", 10.96.0.0/12]}}
cases:
  - name: the first range gives the first family
    contains: {spec: {clusterIP: "fd00::1", clusterIPs: ["fd00::1", 10.96.0.1], ipFamilies: [IPv6, IPv4]}}
    unconfirmed: &dual needs a cluster with two families
  - name: the last address of an IPv6 range is usable
    object: {spec: {clusterIP: "fd00::ffff:ffff:ffff:ffff"}}
    unconfirmed: *dual
  - name: an update adds a family
    old: {spec: {ipFamilyPolicy: null, clusterIP: 10.96.3.3}}
    contains: {spec: {clusterIPs: [10.96.3.3, "fd00::1"]}}
    unconfirmed: *dual
  - name: SingleStack gives it up
    old: {}
    object: {spec: {ipFamilyPolicy: SingleStack}}
    contains: {spec: {clusterIPs: ["fd00::1"], ipFamilies: [IPv6]}}
    unconfirmed: *dual
  - name: a shorter list does not
    old: {}
    object: {spec: {ipFamilies: [IPv6]}}
    errors: [spec.ipFamilyPolicy Invalid]
    unconfirmed: *dual
  - name: the second address cannot change
    old: {spec: {clusterIP: "fd00::5", clusterIPs: ["fd00::5", 10.96.3.3]}}
    object: {spec: {clusterIP: "fd00::5", clusterIPs: ["fd00::5", 10.96.3.4]}}
    errors: ["spec.clusterIPs[1] Invalid"]
    unconfirmed: *dual
