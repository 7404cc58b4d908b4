# `name` is short for spec.template.metadata.name. A case expects `names`, whole `applications`, or a part of the
# message of an error that is `refused` or `unsupported`.
files:
  .hidden/a/file: ""
  apps/Web_1/config.json: '{"team": {"name": "red"}, "replicas": 2, "ports": [80]}'
  apps/api/config.json: '[{"team": {"name": "blue"}}, {"team": {"name": "green"}}]'
  apps/api/old/config.json: '{"team": {"name": "grey"}}'
  envs/prod.yaml: "regions: [{region: eu}, {region: us}]"
  notes.txt: words
cases:
  a list, with an unknown name left alone:
    spec: {generators: [list: {elements: [{a: x, values: {b: z}}]}]}
    name: "{{a}}-{{ values.b }}-{{c}}"
    names: ["x-z-{{c}}"]
  a number in a list without goTemplate:
    spec: {generators: [list: {elements: [port: 1]}]}
    refused: port must be a string
  a missing key:
    spec: {goTemplate: true, goTemplateOptions: [missingkey=error], generators: [list: {elements: [a: 1]}]}
    name: "{{ .replicas }}"
    refused: the key replicas is missing
  one name twice:
    spec: {generators: [list: {elements: [a: x]}, list: {elements: [a: x]}]}
    name: "{{a}}"
    refused: two Applications are named x
  a post selector on a nested parameter:
    spec:
      goTemplate: true
      generators:
        - list: {elements: [a: {b: 1}, a: {b: 2}]}
          selector: {matchExpressions: [{key: a.b, operator: NotIn, values: ["1"]}]}
    name: "{{ .a.b }}"
    names: ["2"]
  directories, without hidden and excluded ones:
    spec:
      generators:
        - git: {directories: [{path: apps/api, exclude: true}, path: "*/**"], values: {v: "{{path[0]}}"}}
    name: "{{path}} {{path.basename}} {{path.basenameNormalized}} {{values.v}}"
    names: [apps/Web_1 Web_1 web-1 apps]
  files, where a star crosses directories:
    spec: {generators: [git: {files: [path: apps/*/config.json], pathParamPrefix: p}]}
    name: "{{team.name}} {{p.path}} {{p.path.filename}} {{ports.0}}"
    names:
      - red apps/Web_1 config.json 80
      - blue apps/api config.json {{ports.0}}
      - green apps/api config.json {{ports.0}}
      - grey apps/api/old config.json {{ports.0}}
  files with goTemplate:
    spec:
      goTemplate: true
      generators: [git: {files: [path: apps/**/config.json, {path: apps/api, exclude: true}]}]
    name: "{{ .replicas }} {{ .path.path }} {{ index .path.segments 1 }} {{ .path.filenameNormalized }}"
    names: [2 apps/Web_1 Web_1 config.json]
  a file that holds no map:
    spec: {generators: [git: {files: [path: "*.txt"]}]}
    refused: notes.txt
  a repository that cannot be read:
    spec: {generators: [git: {repoURL: other, files: [path: a]}]}
    unsupported: not fetched
  a generator that needs a service:
    spec: {generators: [pullRequest: {}]}
    unsupported: "pullRequest: this generator needs a service"
  all clusters:
    spec: {generators: [clusters: {}]}
    name: "{{nameNormalized}} {{metadata.labels.env}}"
    names: ["in-cluster {{metadata.labels.env}}", eu-1 prod, "lab {{metadata.labels.env}}"]
  clusters with a Secret, where a missing label is empty:
    spec:
      goTemplate: true
      generators: [clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster}}}]
    name: '{{ .name }}-{{ index .metadata.labels "env" }}'
    names: [EU_1-prod, lab-]
  a flat list of clusters, where any selector leaves out the local one:
    spec:
      goTemplate: true
      generators: [clusters: {flatList: true, selector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}]
    name: "{{ range .clusters }}{{ .name }}{{ end }}"
    names: [lab]
  a matrix whose second generator uses the first:
    spec:
      goTemplate: true
      generators:
        - matrix:
            generators: [git: {files: [path: envs/*.yaml]}, list: {elementsYaml: "{{ .regions | toJson }}"}]
    name: "{{ .region }}"
    names: [eu, us]
  values in a matrix use either generator, and the first wins a key:
    spec:
      goTemplate: true
      generators:
        - matrix:
            generators:
              - list: {elements: [{env: prod, server: mine}]}
              - clusters: {selector: {matchLabels: {env: "{{ .env }}"}}, values: {a: "{{ .env }}", b: "{{ .name }}"}}
    name: "{{ .values.a }} {{ .values.b }} {{ .server }}"
    names: [prod EU_1 mine]
  a key with two values in a matrix without goTemplate:
    spec: {generators: [matrix: {generators: [list: {elements: [a: x]}, list: {elements: [a: z]}]}]}
    refused: give a different values
  a matrix of three:
    spec: {generators: [matrix: {generators: [clusters: {}, clusters: {}, clusters: {}]}]}
    refused: exactly two
  a merge inside a matrix:
    spec:
      generators:
        - matrix:
            generators:
              - list: {elements: [app: web]}
              - merge:
                  mergeKeys: [name]
                  generators:
                    - clusters: {values: {size: s}}
                    - list: {elements: [{name: lab, values.size: "{{app}}"}, name: other]}
    name: "{{name}}-{{values.size}}"
    names: [in-cluster-s, EU_1-s, lab-web]
  merge keys that repeat:
    spec: {generators: [merge: {mergeKeys: [project], generators: [clusters: {}, list: {}]}]}
    refused: two sets of parameters
  three levels:
    spec:
      generators:
        - matrix: {generators: [matrix: {generators: [merge: {}, clusters: {}]}, clusters: {}]}
    refused: nested only once
  the template of a generator, and a patch:
    spec:
      goTemplate: true
      generators:
        - list:
            elements: [{a: x, prune: true}]
            template: {metadata: {labels: {own: "1"}}, spec: {project: "", source: {path: own}}}
      template:
        metadata: {name: "{{ .a }}", namespace: other, labels: {"{{ .a }}": b, gone: c}}
        spec: {project: default, source: {path: base, repoURL: url}}
      templatePatch: |
        metadata: {labels: {gone: null}, finalizers: [mine]}
        spec:
          project: other
          {{- if .prune }}
          syncPolicy: {automated: {prune: {{ .prune }}}}
          {{- end }}
    applications:
      - apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: x
          namespace: argocd
          labels: {own: "1", x: b}
          finalizers: [mine, resources-finalizer.argocd.argoproj.io]
        spec: {project: default, source: {path: own, repoURL: url}, syncPolicy: {automated: {prune: true}}}
  preserved resources need no finalizer:
    spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [list: {elements: [a: x]}]}
    name: a
    applications:
      - {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a, namespace: argocd}, spec: {}}
  a patch that is no map:
    spec: {generators: [list: {elements: [a: x]}], templatePatch: "[a]"}
    refused: must be a map
