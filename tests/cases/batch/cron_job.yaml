base:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly-report}
  spec:
    schedule: 0 3 * * *
    jobTemplate:
      spec:
        template:
          spec: {restartPolicy: OnFailure, containers: [{name: task, image: "task:1"}]}
cases:
  - name: defaults, but none of a Job's
    warnings: []
    contains:
      spec:
        concurrencyPolicy: Allow
        suspend: false
        successfulJobsHistoryLimit: 3
        failedJobsHistoryLimit: 1
        jobTemplate: {spec: {backoffLimit: null, completionMode: null}}
  - name: the longest name
    object: {metadata: {name: {$repeat: 52, text: a}}}
  - name: too long a name
    object: {metadata: {name: {$repeat: 53, text: a}}}
    errors: ["metadata.name Invalid: 52"]
  - name: a stored long name may stay
    old: {metadata: {name: {$repeat: 53, text: a}}}
    object: {metadata: {name: {$repeat: 53, text: a}}, spec: {suspend: true}}
    unconfirmed: only an older server stores the old object
  - name: a name with dots makes odd host names
    object: {metadata: {name: nightly.report}}
    warnings: [metadata.name name-not-dns-label]
  - name: counts may be 0
    object: {spec: {startingDeadlineSeconds: 0, successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 0}}
  - name: counts may not be negative
    object: {spec: {startingDeadlineSeconds: -1, successfulJobsHistoryLimit: -1, failedJobsHistoryLimit: -1}}
    errors:
      - spec.startingDeadlineSeconds Invalid
      - spec.successfulJobsHistoryLimit Invalid
      - spec.failedJobsHistoryLimit Invalid
  - name: an unknown concurrency policy
    object: {spec: {concurrencyPolicy: Forbidden}}
    errors: [spec.concurrencyPolicy NotSupported]
  - name: the template is a Job's spec without a selector
    object: {spec: {jobTemplate: {spec: {selector: {}, manualSelector: true, backoffLimit: -1}}}}
    errors:
      - spec.jobTemplate.spec.selector Invalid
      - spec.jobTemplate.spec.manualSelector NotSupported
      - spec.jobTemplate.spec.backoffLimit Invalid
  - name: the template may change
    old: {}
    object: {spec: {jobTemplate: {spec: {template: {spec: {containers: {"0": {image: "task:2"}}}}}}}}
  - name: an update does not check generateName
    old: {}
    object: {metadata: {generateName: Report_}}

  - {name: the lowest values, object: {spec: {schedule: 0 0 1 1 0}}}
  - {name: the highest values, object: {spec: {schedule: 59 23 31 12 6}}}
  - {name: lists and ranges and steps, object: {spec: {schedule: "*/15 1-5/2,22 5/10 JAN-mar,Dec mon-FRI"}}}
  - {name: oddities that the server takes, object: {spec: {schedule: " ,+5,  *-x ? * */99 "}}}
  - {name: a macro, object: {spec: {schedule: "@midnight"}}}
  - {name: an interval, object: {spec: {schedule: "@every 1h.5m10µs"}}}
  - {name: the longest interval, object: {spec: {schedule: "@every 2562047h47m16.854775807s"}}}
  - {name: too long an interval, object: {spec: {schedule: "@every 2562047h47m17s"}}, errors: [spec.schedule Invalid]}
  - {name: an interval in days, object: {spec: {schedule: "@every 1d"}}, errors: ["spec.schedule Invalid: duration"]}
  - {name: an interval without a unit, object: {spec: {schedule: "@every 1h30"}}, errors: [spec.schedule Invalid]}
  - {name: no schedule, object: {spec: {schedule: null}}, errors: [spec.schedule Required]}
  - {name: seconds, object: {spec: {schedule: 0 0 3 * * *}}, errors: ["spec.schedule Invalid: not 6"]}
  - {name: minute 60, object: {spec: {schedule: 60 * * * *}}, errors: ["spec.schedule Invalid: minute"]}
  - {name: hour 24, object: {spec: {schedule: 0 24 * * *}}, errors: ["spec.schedule Invalid: hour"]}
  - {name: day 0, object: {spec: {schedule: 0 0 0 * *}}, errors: ["spec.schedule Invalid: day of the month"]}
  - {name: day 32, object: {spec: {schedule: 0 0 1-32 * *}}, errors: [spec.schedule Invalid]}
  - {name: month 13, object: {spec: {schedule: 0 0 1 13 *}}, errors: [spec.schedule Invalid]}
  - {name: Sunday as 7, object: {spec: {schedule: 0 0 * * 7}}, errors: ["spec.schedule Invalid: 0 to 6"]}
  - {name: a range that wraps, object: {spec: {schedule: 0 0 * * sat-sun}}, errors: ["spec.schedule Invalid: low to high"]}
  - {name: a step of 0, object: {spec: {schedule: "*/0 * * * *"}}, errors: ["spec.schedule Invalid: step"]}
  - {name: two steps, object: {spec: {schedule: "*/2/2 * * * *"}}, errors: [spec.schedule Invalid]}
  - {name: two dashes, object: {spec: {schedule: 0--0 * * * *}}, errors: [spec.schedule Invalid]}
  - {name: a misspelt macro, object: {spec: {schedule: "@dayly"}}, errors: ['spec.schedule Invalid: mean "@daily"']}

  - {name: a time zone, object: {spec: {timeZone: America/Argentina/Buenos_Aires}}}
  - {name: an old time zone, object: {spec: {timeZone: Etc/GMT+5}}}
  - {name: a zone in lower case, object: {spec: {timeZone: asia/tokyo}}, errors: ['spec.timeZone Invalid: "Asia/Tokyo"']}
  - {name: the server's zone, object: {spec: {timeZone: Local}}, errors: [spec.timeZone Invalid]}
  - {name: an empty zone, object: {spec: {timeZone: ""}}, errors: [spec.timeZone Invalid]}
  - name: a zone in the schedule
    object: {spec: {schedule: TZ=UTC 0 3 * * *}}
    errors: ["spec.schedule Invalid: spec.timeZone"]
  - name: a stored zone in the schedule may stay
    old: {spec: {schedule: TZ=UTC 0 3 * * *}}
    object: {spec: {schedule: CRON_TZ=Asia/Tokyo 0 4 * * *}}
    warnings: [spec.schedule time-zone-in-schedule]
    unconfirmed: only an older server stores the old object
  - name: but not beside a timeZone
    old: {spec: {schedule: TZ=UTC 0 3 * * *}}
    object: {spec: {schedule: TZ=UTC 0 3 * * *, timeZone: UTC}}
    errors: [spec.schedule Invalid]
    unconfirmed: only an older server stores the old object
  - name: a stored unknown zone may stay
    old: {spec: {timeZone: Moon/Base}}
    object: {spec: {timeZone: Moon/Base, suspend: true}}
    unconfirmed: only a server that knows the zone stores the old object
