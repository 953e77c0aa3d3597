//! The HTTP API, and the page that uses it.

mod documents;
mod guard;
mod jobs;
mod page;
mod problem;
mod research;

use std::io;
use std::net::SocketAddr;

use admiralty_core::Secret;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde::Serialize;
use tokio::net::TcpListener;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::{Service, ServiceError};

/// A socket that the API is about to be served on.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    token: Option<Secret>,
}

impl Listener {
    /// With a `token`, every route but `/health` requires it.
    ///
    /// # Errors
    ///
    /// If the address is taken, or is not loopback and there is no token.
    pub async fn bind(address: SocketAddr, token: Option<Secret>) -> Result<Self, ServiceError> {
        let token = token.filter(|token| !token.expose().is_empty());
        if token.is_none() && !address.ip().is_loopback() {
            return Err(ServiceError::Invalid(format!(
                "others can reach {}, so it needs a token: set DEEP_RESEARCH_TOKEN",
                address.ip()
            )));
        }
        let socket = TcpListener::bind(address).await.map_err(|error| {
            ServiceError::Conflict(format!("cannot listen on {address}: {error}"))
        })?;
        Ok(Self { socket, token })
    }

    /// Where it listens, which says the port if the system chose it.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Answers requests until it is dropped.
    pub async fn serve(self, service: Service) -> io::Result<()> {
        axum::serve(self.socket, router(service, self.token)).await
    }
}

#[derive(OpenApi)]
#[openapi(info(
    title = "Admiralty",
    description = "Research in which every claim is tied to a quote, checked and graded. A server with a token wants it as a bearer token."
))]
struct Document;

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

/// Says that the server is up.
#[utoipa::path(get, path = "/health", responses((status = OK, body = Health)))]
async fn health() -> Json<Health> {
    Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
    })
}

fn router(service: Service, token: Option<Secret>) -> Router {
    let (api, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(health))
        .merge(research::routes())
        .merge(jobs::routes())
        .merge(documents::routes())
        .split_for_parts();
    document
        .components
        .get_or_insert_default()
        .add_security_scheme(
            "token",
            SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
        );
    let body_bytes = service.limits().request_bytes;
    api.route("/openapi.json", get(Json(document)))
        .merge(page::routes())
        .layer(DefaultBodyLimit::max(body_bytes))
        .layer(middleware::from_fn_with_state(token, guard::guard))
        .layer(middleware::map_response_with_state(
            body_bytes,
            problem::as_json,
        ))
        .with_state(service)
}
