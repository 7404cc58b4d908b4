FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# Any value builds the program as `cargo install` does: far sooner, and slower to run.
ARG QUICK=
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    if [ -n "$QUICK" ]; then cargo build --release --locked && cp target/release/kubeverdict /kubeverdict; \
    else cp "$(scripts/build-dist)" /kubeverdict; fi

FROM golang:1.26-bookworm AS renderers
ENV CGO_ENABLED=0
RUN go install helm.sh/helm/v4/cmd/helm@v4.2.0 && go install sigs.k8s.io/kustomize/kustomize/v5@v5.8.1

FROM debian:bookworm-slim
# A mounted repository belongs to another user than the image's.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* && git config --system safe.directory '*'
COPY --from=renderers /go/bin/helm /go/bin/kustomize /usr/local/bin/
COPY --from=build /kubeverdict /usr/local/bin/kubeverdict
ENV HOME=/tmp KUBEVERDICT_LISTEN=0.0.0.0:50051 KUBEVERDICT_HTTP_LISTEN=0.0.0.0:8080
USER 65532:65532
EXPOSE 50051 8080
ENTRYPOINT ["kubeverdict"]
CMD ["serve"]
