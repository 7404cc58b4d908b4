# One field for each format.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: labels.pottery.example.com}
spec:
  group: pottery.example.com
  scope: Cluster
  names: {kind: Label, plural: labels}
  versions:
    - name: v1
      served: true
      storage: true
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            bsonobjectid: {type: string, format: bsonobjectid}
            byte: {type: string, format: byte}
            cidr: {type: string, format: cidr}
            creditcard: {type: string, format: creditcard}
            date: {type: string, format: date}
            date-time: {type: string, format: date-time}
            duration: {type: string, format: duration}
            email: {type: string, format: email}
            hexcolor: {type: string, format: hexcolor}
            hostname: {type: string, format: hostname}
            ipv4: {type: string, format: ipv4}
            ipv6: {type: string, format: ipv6}
            isbn: {type: string, format: isbn}
            isbn10: {type: string, format: isbn10}
            isbn13: {type: string, format: isbn13}
            mac: {type: string, format: mac}
            rgbcolor: {type: string, format: rgbcolor}
            ssn: {type: string, format: ssn}
            uri: {type: string, format: uri}
            uuid: {type: string, format: uuid}
            uuid3: {type: string, format: uuid3}
            uuid4: {type: string, format: uuid4}
            uuid5: {type: string, format: uuid5}
            password: {type: string, format: password}
            k8s-short-name: {type: string, format: k8s-short-name}
            int32: {type: integer, format: int32}
            status: {type: string}
    - {name: v1beta2, served: true, storage: false, deprecated: true, schema: *schema}
    - {name: v1beta1, served: true, storage: false, deprecated: true, deprecationWarning: Move to v1., schema: *schema}
    - {name: v1alpha1, served: false, storage: false, schema: *schema}
