//! `spec.conversion`. The server reports its fields under the names that they had in v1beta1.

use crate::{
    model::apiextensions_v1::{CustomResourceConversion, WebhookClientConfig},
    rules::{
        admission::endpoint::{self, Endpoint, Service},
        pem,
        prelude::*,
    },
};

const CONFIG: Path = Root("spec.conversion.webhookClientConfig");
const REVIEW_VERSIONS: Path = Root("spec.conversion.conversionReviewVersions");

impl CustomResourceConversion {
    pub(super) fn set_defaults(&mut self) {
        let config = self.webhook.as_mut().and_then(|webhook| webhook.client_config.as_mut());
        if let Some(service) = config.and_then(|config| config.service.as_mut()) {
            service.port.get_or_insert(endpoint::DEFAULT_PORT);
        }
    }

    pub(super) fn validate(&self, e: &mut Errors, old: Option<&Self>) {
        e.required_one_of(Root("spec.conversion.strategy"), &self.strategy, &["None", "Webhook"]);
        let versions = self.review_versions();
        if self.strategy != "Webhook" {
            for (at, is_set) in [(CONFIG, self.config().is_some()), (REVIEW_VERSIONS, !versions.is_empty())] {
                if is_set {
                    e.forbidden(at, "set the strategy to \"Webhook\", or remove spec.conversion.webhook");
                }
            }
            return;
        }
        match self.config() {
            Some(config) => config.endpoint().validate(e, CONFIG),
            None => e.required(CONFIG, "say where the webhook is, in spec.conversion.webhook.clientConfig"),
        }
        let old_versions = old.map_or(&[][..], Self::review_versions);
        let was_understood = old_versions.is_empty() || endpoint::has_understood_version(old_versions);
        endpoint::review_versions(e, REVIEW_VERSIONS, versions, was_understood);
    }

    /// A placeholder is allowed until the definition is established, and may stay after that.
    pub(super) fn validate_ca_bundle(&self, e: &mut Errors, old: &Self) {
        if self.strategy == "Webhook" && self.has_broken_ca_bundle() && !old.has_broken_ca_bundle() {
            e.invalid(CONFIG.field("caBundle"), "", "holds no certificate; give one in PEM, encoded as base64");
        }
    }

    fn has_broken_ca_bundle(&self) -> bool {
        self.config().is_some_and(|config| !config.ca_bundle.0.is_empty() && !pem::has_certificate(&config.ca_bundle.0))
    }

    fn config(&self) -> Option<&WebhookClientConfig> {
        self.webhook.as_ref()?.client_config.as_deref()
    }

    fn review_versions(&self) -> &[String] {
        self.webhook.as_ref().map_or(&[], |webhook| &webhook.conversion_review_versions)
    }
}

impl WebhookClientConfig {
    fn endpoint(&self) -> Endpoint<'_> {
        let service = self.service.as_ref().map(|service| Service {
            namespace: &service.namespace,
            name: &service.name,
            path: service.path.as_deref(),
            port: service.port,
        });
        Endpoint { url: self.url.as_deref(), service }
    }
}
