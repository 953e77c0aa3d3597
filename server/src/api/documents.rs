//! The routes under `/documents`, and a cited PDF.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::Problem;
use crate::documents::Documents;
use crate::service::task_id;
use crate::{Service, ServiceError};

pub(super) fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(documents))
        .routes(routes!(upload, delete_upload))
        .routes(routes!(cited_pdf))
}

/// The collections and uploads that a question may name.
#[utoipa::path(get, path = "/documents", responses((status = OK, body = Documents)))]
async fn documents(State(service): State<Service>) -> Json<Documents> {
    Json(service.documents())
}

/// Keeps the file that is the request's body. It may be as large as limits.file_bytes.
#[utoipa::path(put, path = "/documents/{name}", params(("name" = String, Path, example = "notes.md")), request_body(content = String, content_type = "application/octet-stream"), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn upload(
    State(service): State<Service>,
    Path(name): Path<String>,
    body: Body,
) -> Result<StatusCode, ServiceError> {
    service
        .upload(&name, body.into_data_stream())
        .await
        .map(|()| StatusCode::NO_CONTENT)
}

/// Removes an upload. Reports that cite it keep their quotes.
#[utoipa::path(delete, path = "/documents/{name}", params(("name" = String, Path)), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_upload(
    State(service): State<Service>,
    Path(name): Path<String>,
) -> Result<StatusCode, ServiceError> {
    service
        .delete_upload(&name)
        .map(|()| StatusCode::NO_CONTENT)
}

/// A local PDF that a completed task cites, by its source's id.
#[utoipa::path(get, path = "/research/{task_id}/sources/{source}", params(("task_id" = String, Path), ("source" = String, Path, example = "S001")), responses((status = OK, content_type = "application/pdf"), (status = "4XX", body = Problem)))]
async fn cited_pdf(
    State(service): State<Service>,
    Path((id, source)): Path<(String, String)>,
) -> Result<impl IntoResponse, ServiceError> {
    Ok((
        [(header::CONTENT_TYPE, "application/pdf")],
        service.cited_pdf(task_id(&id)?, &source).await?,
    ))
}
