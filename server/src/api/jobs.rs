//! `/check`, `/audit` and `/grade`. Each answers as its command does with `--json`.

use admiralty_tasks::{Audit, AuditedSentence, CheckedClaim, GradedUrl};
use axum::Json;
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, Query, Request, State};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::Problem;
use crate::{Service, ServiceError};

pub(super) fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(check))
        .routes(routes!(audit))
        .routes(routes!(grade))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Claim {
    claim: String,
    /// The server's collections to search, by name, in place of its usual sources.
    #[serde(default)]
    collections: Vec<String>,
    /// The same for uploaded files.
    #[serde(default)]
    uploads: Vec<String>,
}

/// Grades a claim against the server's sources.
#[utoipa::path(post, path = "/check", request_body = Claim, responses((status = OK, body = Object), (status = "4XX", body = Problem), (status = BAD_GATEWAY, body = Problem)))]
async fn check(
    State(service): State<Service>,
    Json(body): Json<Claim>,
) -> Result<Json<CheckedClaim>, ServiceError> {
    let corpora = service.chosen(&body.collections, &body.uploads)?;
    service.check(body.claim, corpora).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// md (the default), txt, html, docx or pdf.
    format: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Audited {
    summary: String,
    share_supported: Option<f64>,
    unchecked: usize,
    sentences: Vec<AuditedSentence>,
    uncited: Vec<String>,
}

impl From<Audit> for Audited {
    fn from(audit: Audit) -> Self {
        Self {
            summary: audit.summary(),
            share_supported: audit.supported().ratio(),
            unchecked: audit.unchecked(),
            sentences: audit.sentences,
            uncited: audit.uncited,
        }
    }
}

/// Checks the cited report that is the request's body.
#[utoipa::path(post, path = "/audit", params(Upload), request_body(content = String, content_type = "application/octet-stream"), responses((status = OK, body = Object), (status = "4XX", body = Problem)))]
async fn audit(
    State(service): State<Service>,
    Query(upload): Query<Upload>,
    request: Request,
) -> Result<Json<Audited>, Response> {
    let (format, limit) = (
        upload.format.unwrap_or_else(|| "md".to_owned()),
        service.limits().file_bytes,
    );
    // Most of such a file is pictures and markup.
    let body = match ["docx", "pdf", "html"].contains(&&*format.to_lowercase()) {
 true => to_bytes(request.into_body(), limit as usize).await.map_err(|_| ServiceError::Invalid(format!("the file did not arrive within the limit of {limit} bytes (setting: limits.file_bytes)")).into_response())?,
 false => Bytes::from_request(request, &()).await.map_err(IntoResponse::into_response)?,
 };
    let audit = async {
        service
            .audit(service.read_report(format, body.into()).await?)
            .await
    };
    Ok(Json(
        audit.await.map_err(IntoResponse::into_response)?.into(),
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Address {
    url: String,
}

/// A URL's tier, and why. Nothing is fetched.
#[utoipa::path(get, path = "/grade", params(Address), responses((status = OK, body = Object), (status = "4XX", body = Problem)))]
async fn grade(
    State(service): State<Service>,
    Query(address): Query<Address>,
) -> Result<Json<GradedUrl>, ServiceError> {
    service.grade(&address.url).map(Json)
}
