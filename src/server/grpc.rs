//! `ValidationService`: each handler translates between the messages and the engine.

use bytes::Bytes;
use tonic::{Request, Response, Status, Streaming};

use super::proto::{self, ValidationService};
use crate::{Engine, Input, Options, RequestError};

pub struct Validation {
    pub engine: Engine,
}

type Reply<T> = Result<Response<T>, Status>;

impl From<RequestError> for Status {
    fn from(error: RequestError) -> Self {
        Self::invalid_argument(error.to_string())
    }
}

fn input<'a>(role: &str, resource: &'a Option<Bytes>) -> Result<Input<'a>, Status> {
    resource.as_deref().map(Input::Resource).ok_or_else(|| Status::invalid_argument(format!("{role} is required")))
}

#[tonic::async_trait]
impl ValidationService for Validation {
    async fn validate(&self, request: Request<proto::ValidateRequest>) -> Reply<proto::ValidateResponse> {
        let proto::ValidateRequest { resource, options } = request.into_inner();
        let options = Options::try_from(options.unwrap_or_default())?;
        let verdict = self.engine.validate(input("resource", &resource)?, &options)?;
        Ok(Response::new(proto::ValidateResponse { verdict: Some(verdict.into()) }))
    }

    async fn validate_update(
        &self,
        request: Request<proto::ValidateUpdateRequest>,
    ) -> Reply<proto::ValidateUpdateResponse> {
        let proto::ValidateUpdateRequest { resource, old_resource, subresource, options } = request.into_inner();
        let options = Options::try_from(options.unwrap_or_default())?;
        let (object, old) = (input("resource", &resource)?, input("old_resource", &old_resource)?);
        let verdict = self.engine.validate_update(object, old, &subresource, &options)?;
        Ok(Response::new(proto::ValidateUpdateResponse { verdict: Some(verdict.into()) }))
    }

    async fn validate_bundle(&self, _: Request<proto::ValidateBundleRequest>) -> Reply<proto::ValidateBundleResponse> {
        Err(Status::unimplemented("ValidateBundle"))
    }

    type ValidateStreamStream = tokio_stream::Empty<Result<proto::ValidateStreamResponse, Status>>;

    async fn validate_stream(
        &self,
        _: Request<Streaming<proto::ValidateStreamRequest>>,
    ) -> Reply<Self::ValidateStreamStream> {
        Err(Status::unimplemented("ValidateStream"))
    }

    async fn list_kinds(&self, _: Request<proto::ListKindsRequest>) -> Reply<proto::ListKindsResponse> {
        Ok(Response::new(proto::ListKindsResponse { kinds: self.engine.kinds().map(proto::Kind::from).collect() }))
    }
}
