//! The ways in which callers show who they are, which OpenAPI calls security schemes.

use strum::VariantArray;
use utoipa::openapi::Components;
use utoipa::openapi::security::{
    ApiKey, ApiKeyValue, HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme,
};

use crate::http::caller::SESSION_COOKIE;

#[derive(Clone, Copy, strum::AsRefStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Credential {
    Token,
    Cookie,
    WorkerSecret,
    Nothing,
}

impl Credential {
    pub fn requirement(self) -> SecurityRequirement {
        match self {
            Self::Nothing => SecurityRequirement::default(),
            _ => SecurityRequirement::new(self.as_ref(), Vec::<String>::new()),
        }
    }

    fn scheme(self) -> Option<SecurityScheme> {
        Some(match self {
            Self::Token => bearer(
                "The owner's token, which is in the file `token` in GRAPHMOOT_HOME, or one that `POST /api/session` \
                returned.",
            ),
            Self::Cookie => SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::with_description(
                SESSION_COOKIE,
                "Signing in sets this cookie. It does not count in a request that another site's page sends.",
            ))),
            Self::WorkerSecret => bearer(
                "A secret of 20 characters or more, which a study's worker makes up and then sends with every step.",
            ),
            Self::Nothing => return None,
        })
    }
}

fn bearer(description: &str) -> SecurityScheme {
    SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(description)).build())
}

pub fn declare(components: &mut Components) {
    for credential in Credential::VARIANTS {
        if let Some(scheme) = credential.scheme() {
            components.add_security_scheme(credential.as_ref(), scheme);
        }
    }
}
