//! The handlers of `ValidationService`.

use bytes::Bytes;
use futures_util::{StreamExt, stream::BoxStream};
use prost::Message;
use tonic::{Request, Response, Status, Streaming};

use super::{bundle, codec::Encoded, object, proto::*, stream};
use crate::server::{
    Shared,
    call::Call,
    clusters::{self, Health},
    failure::internal_error,
    metrics::StateOrigin,
};

pub struct Validation(pub Shared);

type Reply<T> = Result<Response<Encoded<T>>, Status>;

impl Validation {
    fn open<T>(&self, mut request: Request<T>) -> Result<(Call, T), Status> {
        Ok((Call::new(self.0, request.extensions_mut())?, request.into_inner()))
    }

    async fn receive<T: Message + Default>(&self, request: Request<Encoded<T>>) -> Result<(Call, Encoded<T>), Status> {
        let (call, request) = self.open(request)?;
        let request = request.inflated(&call).await?;
        Ok((call, request))
    }
}

include!(concat!(env!("OUT_DIR"), "/unary.rs"));

/// Calls the handler of a unary RPC with an encoded request, and gives its encoded answer.
pub async fn call_unary(state: Shared, name: &str, request: Request<Bytes>) -> Result<Bytes, Status> {
    dispatch(Validation(state), name, request).await?.ok_or_else(internal_error)
}

fn reply<T: Message + Default>(message: &T) -> Reply<T> {
    Ok(Response::new(Encoded::new(message)))
}

#[tonic::async_trait]
impl ValidationService for Validation {
    async fn validate(&self, request: Request<Encoded<ValidateRequest>>) -> Reply<ValidateResponse> {
        let (call, request) = self.receive(request).await?;
        reply(&ValidateResponse { verdict: Some(object::judge(&call, request).await?) })
    }

    async fn validate_update(&self, request: Request<Encoded<ValidateUpdateRequest>>) -> Reply<ValidateUpdateResponse> {
        let (call, request) = self.receive(request).await?;
        reply(&ValidateUpdateResponse { verdict: Some(object::judge(&call, request).await?) })
    }

    async fn validate_patch(&self, request: Request<Encoded<ValidatePatchRequest>>) -> Reply<ValidatePatchResponse> {
        let (call, request) = self.receive(request).await?;
        reply(&ValidatePatchResponse { verdict: Some(object::judge(&call, request).await?) })
    }

    async fn validate_bundle(&self, request: Request<Encoded<ValidateBundleRequest>>) -> Reply<ValidateBundleResponse> {
        let (call, request) = self.receive(request).await?;
        call.offload(request.bytes.len(), move |call| bundle::judge(call, &request)).await.map(Response::new)
    }

    type ValidateStreamStream = BoxStream<'static, Result<Encoded<ValidateStreamResponse>, Status>>;

    async fn validate_stream(
        &self,
        request: Request<Streaming<Encoded<ValidateStreamRequest>>>,
    ) -> Result<Response<Self::ValidateStreamStream>, Status> {
        let (call, items) = self.open(request)?;
        Ok(Response::new(stream::answers(call, items).boxed()))
    }

    async fn list_kinds(&self, request: Request<Encoded<ListKindsRequest>>) -> Reply<ListKindsResponse> {
        let (_, request) = self.receive(request).await?;
        let revision = self.0.clusters.named(&request.decode()?.cluster_name)?.revision()?;
        reply(&ListKindsResponse { kinds: revision.engine.kinds().map(Kind::from).collect() })
    }

    async fn list_clusters(&self, _: Request<Encoded<ListClustersRequest>>) -> Reply<ListClustersResponse> {
        reply(&ListClustersResponse { clusters: self.0.clusters.all().map(describe).collect() })
    }
}

fn describe(cluster: &clusters::NamedCluster) -> ClusterInfo {
    let source = match cluster.origin {
        None => StateSource::Unspecified,
        Some(StateOrigin::Files) => StateSource::Files,
        Some(StateOrigin::Watch) => StateSource::Watch,
    };
    let health = match cluster.health() {
        Health::Current => ClusterHealth::Current,
        Health::Stale => ClusterHealth::Stale,
        Health::Unavailable => ClusterHealth::Unavailable,
    };
    let unread = ClusterInfo {
        name: cluster.name.to_owned(),
        source: source.into(),
        health: health.into(),
        ..Default::default()
    };
    let Ok(revision) = cluster.revision() else { return unread };
    ClusterInfo {
        kubernetes_version: revision.engine.default_release.name().to_owned(),
        state_revision: revision.number,
        state_age_seconds: cluster.age().as_secs().try_into().unwrap_or(u32::MAX),
        unreadable_kinds: revision.engine.unreadable_kinds().cloned().collect(),
        ..unread
    }
}
