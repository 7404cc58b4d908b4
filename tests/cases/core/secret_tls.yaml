# These keys were made for this file, and protect nothing.
base:
  apiVersion: v1
  kind: Secret
  metadata: {name: serving}
  type: kubernetes.io/tls
  stringData:
    tls.crt: &ecdsa-certificate |
      -----BEGIN CERTIFICATE-----
      MIIBEjCBuQIUWH5BjIpjls/jmSQAP9SJrCWSX6swCgYIKoZIzj0EAwIwDDEKMAgG
      A1UEAwwBdDAeFw0yNjEyMjUxNzQ0NTJaFw0yNjEyMjYxNzQ0NTJaMAwxCjAIBgNV
      BAMMAXQwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATw33UdhOsXl8SzHSFNfj7v
      7I7g415q5UpF5LGkpgblCmDce4e4LlwvpfWY0KuVC0OTRoNbsjPZuNuSb2C+Jkt0
      MAoGCCqGSM49BAMCA0gAMEUCIB5q3ER8T4lqRUnI3/muEX+VlwHH24cKDJMzM/U3
      fgoGAiEAhPSSGhc9XdQDg5alcXQw5T2s9++rhGr2hTr3YVAxXK0=
      -----END CERTIFICATE-----
    tls.key: |
      -----BEGIN PRIVATE KEY-----
      MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgO+ovDeontrkgEp/2
      94kPywgAOF0Qlj0hGgTkhDZu2FmhRANCAATw33UdhOsXl8SzHSFNfj7v7I7g415q
      5UpF5LGkpgblCmDce4e4LlwvpfWY0KuVC0OTRoNbsjPZuNuSb2C+Jkt0
      -----END PRIVATE KEY-----
cases:
  - name: an ECDSA pair is usable
    warnings: []
  - name: an Ed25519 pair is usable
    object:
      stringData:
        tls.crt: &ed25519-certificate |
          -----BEGIN CERTIFICATE-----
          MIHSMIGFAhRdufygNPL1lVkxNENWp8EZmOaaGzAFBgMrZXAwDDEKMAgGA1UEAwwB
          dDAeFw0yNjEyMjUxNzQ0NTJaFw0yNjEyMjYxNzQ0NTJaMAwxCjAIBgNVBAMMAXQw
          KjAFBgMrZXADIQCpRmNw5/KkejdLMNVmgjbA5LjPP0dHgnfbkdzkpo5tOzAFBgMr
          ZXADQQBWCeCv82iPIvgrHq1tpHy3D2dmYr5Z5KZ0rdIgiZ+hn1LzhZKBkxqGsj1L
          VDn4SoHqmmtw7p3yUiYWz70BgRgC
          -----END CERTIFICATE-----
        tls.key: &ed25519-key |
          -----BEGIN PRIVATE KEY-----
          MC4CAQAwBQYDK2VwBCIEIGX65eilXpk5oOQKxPTX4nXxf8WoVjLi+qUk1ywH1nMv
          -----END PRIVATE KEY-----
    warnings: []
  - name: an RSA pair in the older form is usable
    object:
      stringData:
        tls.crt: |
          -----BEGIN CERTIFICATE-----
          MIIBFDCBvwIUFEJiQgCesrtwGp/r3p8K1JxubRcwDQYJKoZIhvcNAQELBQAwDDEK
          MAgGA1UEAwwBdDAeFw0yNjEyMjUxNzQ0NTJaFw0yNjEyMjYxNzQ0NTJaMAwxCjAI
          BgNVBAMMAXQwXDANBgkqhkiG9w0BAQEFAANLADBIAkEAx/s18TnHzRG6ZZFhAhuO
          BVMIksJYnODbOwLnn/VaKKSEbtdCZ0ftNinIeSrSWg4B5R9XDDAvuqgWLK3V+N8u
          kQIDAQABMA0GCSqGSIb3DQEBCwUAA0EAxfOMLnr6fSrqRk6sWtkLOLsD/JKFCIbf
          OwuBIraQYVBggaw3opkiIqdB96XL3quaCNlUTBmEEfmd9w+58YDuHA==
          -----END CERTIFICATE-----
        tls.key: &rsa-key |
          -----BEGIN RSA PRIVATE KEY-----
          MIIBOgIBAAJBAMf7NfE5x80RumWRYQIbjgVTCJLCWJzg2zsC55/1WiikhG7XQmdH
          7TYpyHkq0loOAeUfVwwwL7qoFiyt1fjfLpECAwEAAQJAVgaajcptSKn3pPmE4YM4
          9NFjPr6bn+Cabigxu32v6wsXq+BpboReebCKfSjpWEur2Pvlcd7skYlTq7QtPobe
          AQIhAOkwqMdvQw1DrTZZAl/9WyPszU/FoKM35XqGbFAFd5RtAiEA24r3XhDiLYyl
          y4kr3+Y+BEi9jo901GzEmEMY5/8ixDUCIQDf0zXdn7zzaWdDyDHQYwXtOKllDWN/
          5vIcJhSmxmieDQIgYXZR1pqcLihwOelNZvppsbExJaad8OfQZt/yoJttLbkCIBAo
          Hfi2FxqisUnn6sz3sZkqtT0oTLaD0ujgNuBp//H9
          -----END RSA PRIVATE KEY-----
    warnings: []
  - name: an ECDSA key belongs to its certificate
    object: {stringData: {tls.crt: *ed25519-certificate}}
    warnings: &bad-key ["data[tls.key] unusable-tls-pair"]
  - name: so does an Ed25519 key
    object: {stringData: {tls.key: *ed25519-key}}
    warnings: *bad-key
  - name: and an RSA key, on update too
    old: {}
    object: {stringData: {tls.key: *rsa-key}}
    warnings: *bad-key
  - name: a certificate is no key
    object: {stringData: {tls.key: *ecdsa-certificate}}
    warnings: *bad-key
