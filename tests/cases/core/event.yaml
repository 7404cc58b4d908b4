base: {apiVersion: v1, kind: Event, metadata: {name: web.started}}
cases:
  - name: an Event without a time needs next to nothing
    object: {metadata: {name: Web Started}, type: Odd}
  - name: it stands beside its object
    object: {involvedObject: {namespace: shop}}
    errors: [involvedObject.namespace Invalid]
  - name: or in default, when the object is cluster-wide
    object: {metadata: {namespace: kube-system}}
    errors: [involvedObject.namespace Invalid]
  - name: with a time, it says who did what and why
    object: {eventTime: "2025-01-31T08:00:00.000000Z"}
    errors:
      - reportingComponent Required
      - reportingComponent Invalid
      - reportingInstance Required
      - action Required
      - reason Required
  - name: anything may change
    old: {reason: Started}
    object: {reason: Stopped, count: 2}
---
base:
  apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: web.pulled}
  eventTime: "2025-01-31T08:00:00.000000Z"
  reportingController: example.com/puller
  reportingInstance: puller-1
  action: Pull
  reason: Pulled
  type: Normal
cases:
  - name: it may be about an object elsewhere
    object: {regarding: {namespace: shop}}
  - name: kube-system may hold one about a cluster-wide object
    object: {metadata: {namespace: kube-system}}
  - name: no other namespace may
    object: {metadata: {namespace: shop}}
    errors: [involvedObject.namespace Invalid]
  - name: it has a proper name, a time and a type
    object: {metadata: {name: Web}, eventTime: null, type: warning}
    errors: [metadata.name Invalid, eventTime Required, 'type Invalid: did you mean "Warning"']
  - name: its words may have 128 bytes, and its note 1024
    object: {action: &most {$repeat: 128, text: a}, reason: *most, reportingInstance: *most, note: {$repeat: 1024, text: a}}
  - name: but no more
    object: {action: &over {$repeat: 129, text: a}, reason: *over, reportingInstance: *over, note: {$repeat: 1025, text: a}}
    errors: [action Invalid, reason Invalid, reportingInstance Invalid, message Invalid]
  - name: the deprecated fields stay unset
    object: &deprecated
      deprecatedCount: 1
      deprecatedSource: {host: a}
      deprecatedFirstTimestamp: "2025-01-31T08:00:00Z"
      deprecatedLastTimestamp: "2025-01-31T08:00:00Z"
    errors: &all-four [count Invalid, source Invalid, firstTimestamp Invalid, lastTimestamp Invalid]
  - name: an update cannot set them either
    old: {}
    object: *deprecated
    errors: *all-four
  - name: a series has two Events and a last time
    object: {series: {count: 1}}
    errors: [series.count Invalid, series.lastObservedTime Required]
  - name: an update may start a series
    old: {}
    object: {series: {count: 2, lastObservedTime: "2025-01-31T08:01:00.000000Z"}}
  - name: and change nothing else
    old: {}
    object:
      eventTime: "2025-01-31T08:00:00.000001Z"
      reportingController: other
      reportingInstance: other
      action: Other
      reason: Other
      type: Warning
      note: other
      regarding: {name: other}
      related: {name: other}
    errors:
      - eventTime Invalid
      - reportingController Invalid
      - reportingInstance Invalid
      - action Invalid
      - reason Invalid
      - type Invalid
      - message Invalid
      - "involvedObject Invalid: regarding.name"
      - related Invalid
