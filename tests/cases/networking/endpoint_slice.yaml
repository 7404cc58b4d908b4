base:
  apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: ledger}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1]}]
  ports: [{port: 5432}]
cases:
  - name: defaults
    contains: {ports: [{name: "", protocol: TCP}], metadata: {generation: 1}}
    warnings: []
  - name: a change of labels starts a generation
    old: {}
    object: {metadata: {labels: {tier: gold}}}
    contains: {metadata: {generation: 2}}
  - name: the address type is required
    object: {addressType: null}
    errors: [addressType Required]
  - name: an unknown type checks no address
    object: {addressType: IP, endpoints: [{addresses: [nowhere]}]}
    errors: [addressType NotSupported]
  - name: the most endpoints
    object: {endpoints: {$repeat: 1000, item: {addresses: [192.0.2.1]}}}
  - name: too many endpoints are not checked
    object: {endpoints: {$repeat: 1001, item: {}}}
    errors: [endpoints TooMany]
  - name: the most addresses
    object: {endpoints: [{addresses: {$repeat: 100, item: 192.0.2.$i}}]}
  - name: too many addresses, and none
    object: {endpoints: [{addresses: {$repeat: 101, item: 192.0.2.$i}}, {}]}
    errors: ["endpoints[0].addresses TooMany", "endpoints[1].addresses Required"]
  - name: the most ports
    object: {ports: {$repeat: 20000, item: {name: p$i}}}
  - name: too many ports are not checked
    object: {ports: {$repeat: 20001, item: {}}}
    errors: [ports TooMany]
  - name: bad ports
    object: {ports: [{}, {protocol: QUIC}, {name: a.b, appProtocol: "a b"}]}
    errors: ["ports[1].name Duplicate", "ports[1].protocol NotSupported", "ports[2].name Invalid", "ports[2].appProtocol Invalid"]
  - name: bad IPv4 addresses
    needs: CanonicalEndpointAddresses
    object: {endpoints: [{addresses: [192.0.2.256, 127.0.0.1, "2001:db8::1"]}]}
    errors: ["endpoints[0].addresses[0] Invalid", "endpoints[0].addresses[1] Invalid", "endpoints[0].addresses Invalid"]
  - name: IPv4 may be spelled loosely
    needs: AddressWarnings
    without: StrictIPCIDRValidation
    object: {endpoints: [{addresses: [192.0.2.01]}]}
    warnings: ["endpoints[0].addresses[0] non-canonical-ip"]
  - name: IPv6 may not
    needs: CanonicalEndpointAddresses
    object: {addressType: IPv6, endpoints: [{addresses: ["2001:db8::1", "2001:DB8::2", "ff12::1", "ff05::1"]}]}
    errors: ['endpoints[0].addresses[1] Invalid: "2001:db8::2"', "endpoints[0].addresses[2] Invalid"]
  - name: domains are deprecated
    object: {addressType: FQDN, endpoints: [{addresses: [db.example.com.]}]}
    warnings: [addressType deprecated-value]
  - name: bad domains
    object: {addressType: FQDN, endpoints: [{addresses: [db, "", {$repeat: 64, text: a, after: .com}]}]}
    errors: ["endpoints[0].addresses[0] Invalid", "endpoints[0].addresses[1] Required", "endpoints[0].addresses[2] Invalid"]
  - name: bad names
    object: {endpoints: {"0": {hostname: a.b, nodeName: Node}}}
    errors: ["endpoints[0].hostname Invalid", "endpoints[0].nodeName Invalid"]
  - name: the most hints
    object: {endpoints: {"0": {hints: {forZones: {$repeat: 8, item: {name: z$i}}, forNodes: {$repeat: 8, item: {name: n$i}}}}}}
  - name: too many zones hide the nodes
    object: {endpoints: {"0": {hints: {forZones: {$repeat: 9, item: {name: z}}, forNodes: [{name: Node}]}}}}
    errors: ["endpoints[0].hints.forZones TooMany"]
  - name: bad hints
    needs: PreferSameTrafficDistribution
    object: {endpoints: {"0": {hints: {forZones: [{name: "a b"}, {name: z}, {name: z}], forNodes: {$repeat: 9, item: {name: n$i}}}}}}
    errors:
      - endpoints[0].hints.forZones[0].name Invalid
      - endpoints[0].hints.forZones[2].name Duplicate
      - endpoints[0].hints.forNodes TooMany
  - name: the topology is dropped
    object: {endpoints: {"0": {deprecatedTopology: {"a b": c}}}}
    contains: {endpoints: [{deprecatedTopology: null}]}
  - name: the address type cannot change, and unchanged endpoints are not checked
    needs: KeptEndpointsUnchecked
    old: {}
    object: {addressType: IPv6}
    errors: [addressType Invalid]
  - name: changed endpoints are
    old: {}
    object: {endpoints: [{addresses: [0.0.0.0]}]}
    errors: ["endpoints[0].addresses[0] Invalid"]
  - name: a stored topology gives the node its name
    old: {metadata: {uid: a1}, endpoints: {"0": {deprecatedTopology: {kubernetes.io/hostname: n1}}}}
    object: {endpoints: [{addresses: [192.0.2.2], deprecatedTopology: {kubernetes.io/hostname: n1}}]}
    contains: {endpoints: [{nodeName: n1, deprecatedTopology: null}]}
    unconfirmed: the server no longer stores such an object
  - name: at first IPv6 had any spelling, and the wrong family was reported at its item
    without: CanonicalEndpointAddresses
    object: {addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1", 192.0.2.1]}]}
    errors: ["endpoints[0].addresses[1] Invalid"]
  - name: a closed gate drops hints for nodes
    without: PreferSameTrafficDistribution
    object: {endpoints: {"0": {hints: {forZones: [{name: a}], forNodes: [{name: "-"}]}}}}
    contains: {endpoints: [{hints: {forZones: [{name: a}], forNodes: null}}]}
