unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings}
  data: {digest: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: libraries}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
    variables: [{name: image, expression: "image('example.com:5000/team/app:1.2')"}]
    validations: [{expression: $each}]
cases:
  - name: it holds
    warnings: []
    each:
      - "[variables.image.registry(), variables.image.repository(), variables.image.tag()] == ['example.com:5000', 'team/app', '1.2']"
      - "cel.bind(it, image('nginx'), [it.registry(), it.repository(), it.identifier(), it.digest()]) == ['index.docker.io', 'library/nginx', 'latest', '']"
      - "parseImageReference('docker.io/nginx').registry() == 'index.docker.io' && image('team/app').repository() == 'team/app'"
      - "cel.bind(it, image('app:1@' + object.data.digest), it.containsDigest() && it.tag() == '1' && it.identifier() == '1@' + it.digest())"
      - "cel.bind(it, image('a.b:80/app@' + object.data.digest), it.tag() == '' && it.identifier() == it.digest())"
      - "image('localhost/app').registry() == 'localhost'"
      - "['', 'App', 'app:', 'app:a b', 'app@sha256:12', 'a.b:x/app', 'a b.c/app'].all(it, !isImage(it))"
      - "['app:.1', '_app', 'a.b//app', 'A.b/app', '[::1]:80/app'].all(it, isImage(it))"
      - isImage('ab') && !isImage('a')
      - "cel.bind(it, parseServiceAccount('system:serviceaccount:shop:web'), it.Namespace + it.Name) == 'shopweb'"
      - user.parseServiceAccount('alice').Name == ''
      - md5('a') == '0cc175b9c0f1b6a831c399e269772661' && hash.sha1('a').startsWith('86f7e437') && sha256('a').endsWith('afee48bb')
      - base64.encode(b'hi') == 'aGk=' && base64.decode('aGk') == b'hi'
      - "json.unmarshal('{\"a\": [1, null]}').a[0] + 0.5 == 1.5"
      - "json.marshal({'b': dyn('<'), 'a': dyn([1.0, 2.5])}) == '{\"a\":[1,2.5],\"b\":\"\\\\u003c\"}'"
      - "yaml.parse('a: {b: 2, c: yes}').a == {'b': dyn(2.0), 'c': dyn(true)} && yaml.parse('') == null"
      - math.round(2.345, 1) == 2.3 && math.round(2.5) == 3.0 && math.ceil(-0.5) == 0.0 && math.trunc(1.9) == 1.0
      - math.least(3.0, 1.5, 2.0) == 1.5 && math.greatest([1, 4]) == 4 && math.abs(-2) == 2 && math.sign(-2.5) == -1.0
      - math.bitShiftRight(-1, 60) == 15 && math.bitAnd(6u, 3u) == 2u && math.bitNot(0) == -1 && math.sqrt(9) == 3.0
      - regex.replace('a-1 b-2', '([a-z])-([0-9])', '\\2\\1') == '1a 2b' && regex.replace('aaa', 'a', 'b', 2) == 'bba'
      - regex.extract('v1.2', 'v([0-9]+)') == optional.of('1') && regex.extractAll('a1b22', '[0-9]+') == ['1', '22']
      - time.truncate(timestamp('2025-01-02T03:45:27Z'), duration('1h')) == timestamp('2025-01-02T03:00:00Z')
      - time.toCron(timestamp('2025-01-02T15:30:00Z')) == '30 15 2 1 4'
      - "listObjToMap([{'k': 'a'}], [{'v': 1}], 'k', 'v') == {'a': 1}"
      - object.metadata.name.orValue('other') == 'settings' && object.?spec.orValue(1) == 1
      - "[2, 1].sort() == [1, 2] && {'a': 1}.all(key, value, value == 1) && semver('1.2.3').major() == 1"
      - exceptions.allowedImages == [] && exceptions.allowedValues == []
  - name: no answer
    errors: [" Forbidden: gives no answer"]
    each:
      - image('App').tag() == ''
      - base64.decode('*') == b''
      - json.unmarshal('{') == 1
      - regex.extract('ab', '(a)(b)').hasValue()
      - regex.replace('a', 'a', '\\1') == ''
      - math.bitShiftLeft(1, -1) == 0
      - optional.of(1).orValue(1 / 0) == 1
