//! The routes under `/research`.

use admiralty_artifacts::Artifact;
use admiralty_tasks::ExportFormat;
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::Problem;
use crate::service::task_id;
use crate::submission::Submission;
use crate::task::Task;
use crate::{Service, ServiceError, mail_report};

type Reply<T> = Result<T, ServiceError>;

pub(super) fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(research, history))
        .routes(routes!(research_async))
        .routes(routes!(task, delete))
        .routes(routes!(approve))
        .routes(routes!(cancel))
        .routes(routes!(retry))
        .routes(routes!(events))
        .routes(routes!(artifact))
        .routes(routes!(export))
        .routes(routes!(email))
}

/// Researches a question, and answers when the task has ended or awaits approval.
#[utoipa::path(post, path = "/research", request_body = Submission, responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn research(
    State(service): State<Service>,
    Json(submission): Json<Submission>,
) -> Reply<Json<Task>> {
    let id = service.submit(submission).await?.task_id;
    service.news(id, usize::MAX).await.map(Json)
}

/// Queues a question, and answers at once.
#[utoipa::path(post, path = "/research/async", request_body = Submission, responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn research_async(
    State(service): State<Service>,
    Json(submission): Json<Submission>,
) -> Reply<Json<Task>> {
    service.submit(submission).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Paging {
    offset: Option<u32>,
    /// 100 by default, and at most 1,000.
    limit: Option<u32>,
}

/// The tasks, the newest first, without their logs and reports.
#[utoipa::path(get, path = "/research", params(Paging), responses((status = OK, body = [Task]), (status = "4XX", body = Problem)))]
async fn history(
    State(service): State<Service>,
    Query(paging): Query<Paging>,
) -> Reply<Json<Vec<Task>>> {
    service
        .history(
            paging.offset.unwrap_or(0),
            paging.limit.unwrap_or(100).min(1_000),
        )
        .await
        .map(Json)
}

/// One task.
#[utoipa::path(get, path = "/research/{task_id}", params(("task_id" = String, Path)), responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn task(State(service): State<Service>, Path(id): Path<String>) -> Reply<Json<Task>> {
    service.task(task_id(&id)?).await.map(Json)
}

/// Stops a task, and removes it with its files and snapshots.
#[utoipa::path(delete, path = "/research/{task_id}", params(("task_id" = String, Path)), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete(State(service): State<Service>, Path(id): Path<String>) -> Reply<StatusCode> {
    service
        .delete(task_id(&id)?)
        .await
        .map(|()| StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Approval {
    /// The plan's Markdown, if it has been edited.
    plan: Option<String>,
}

/// Runs a plan that awaits approval.
#[utoipa::path(post, path = "/research/{task_id}/approve", params(("task_id" = String, Path)), request_body = Option<Approval>, responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn approve(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Task>> {
    // Whatever its content type, a body is read: to pass over an edit would run a plan that nobody approved.
    let approval: Option<Approval> = if body.is_empty() {
        None
    } else {
        serde_json::from_slice(&body).map_err(|error| ServiceError::Invalid(error.to_string()))?
    };
    service
        .approve(task_id(&id)?, approval.unwrap_or_default().plan)
        .await
        .map(Json)
}

/// Stops a task that has not ended.
#[utoipa::path(post, path = "/research/{task_id}/cancel", params(("task_id" = String, Path)), responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn cancel(State(service): State<Service>, Path(id): Path<String>) -> Reply<Json<Task>> {
    service.cancel(task_id(&id)?).await.map(Json)
}

/// Lets a failed or cancelled task go on from its last finished step.
#[utoipa::path(post, path = "/research/{task_id}/retry", params(("task_id" = String, Path)), responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn retry(State(service): State<Service>, Path(id): Path<String>) -> Reply<Json<Task>> {
    service.retry(task_id(&id)?).await.map(Json)
}

/// A `log` event for each entry after Last-Event-ID, and a closing `status` event with the task once it has ended or awaits approval.
#[utoipa::path(get, path = "/research/{task_id}/events", params(("task_id" = String, Path)), responses((status = OK, content_type = "text/event-stream"), (status = "4XX", body = Problem)))]
async fn events(
    State(service): State<Service>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Reply<impl IntoResponse> {
    let id = service.task(task_id(&id)?).await?.task_id;
    let seen = headers
        .get("last-event-id")
        .and_then(|value| value.to_str().ok()?.parse::<usize>().ok())
        .unwrap_or(0);
    let batches = stream::unfold(Some(seen), move |seen| {
        let service = service.clone();
        async move {
            let task = service.news(id, seen?).await.ok()?;
            let entries = (1_usize..).zip(&task.log).skip(seen?);
            let mut events: Vec<_> = entries
                .map(|(number, entry)| {
                    Event::default()
                        .event("log")
                        .id(number.to_string())
                        .json_data(entry)
                })
                .collect();
            let next = task.status.is_under_way().then_some(task.log.len());
            events.extend(next.is_none().then(|| {
                Event::default().event("status").json_data(Task {
                    report: None,
                    log: Vec::new(),
                    ..task
                })
            }));
            Some((stream::iter(events), next))
        }
    });
    Ok(Sse::new(batches.flatten()).keep_alive(KeepAlive::default()))
}

/// One of the four files, by its name.
#[utoipa::path(get, path = "/research/{task_id}/artifacts/{name}", params(("task_id" = String, Path), ("name" = String, Path, example = "research-report.md")), responses((status = OK), (status = "4XX", body = Problem)))]
async fn artifact(
    State(service): State<Service>,
    Path((id, name)): Path<(String, String)>,
) -> Reply<impl IntoResponse> {
    let all = [
        Artifact::Plan,
        Artifact::Report,
        Artifact::Sources,
        Artifact::Evidence,
    ];
    let unknown = || {
        ServiceError::NotFound(format!(
            "the artifacts are {}",
            all.map(Artifact::file_name).join(", ")
        ))
    };
    let artifact = all
        .into_iter()
        .find(|artifact| artifact.file_name() == name)
        .ok_or_else(unknown)?;
    let kind = if name.ends_with(".json") {
        "application/json"
    } else {
        "text/markdown; charset=utf-8"
    };
    Ok((
        [(header::CONTENT_TYPE, kind)],
        service.artifact(task_id(&id)?, artifact).await?,
    ))
}

/// The report as html, pdf or docx, or its sources as bibtex or ris.
#[utoipa::path(get, path = "/research/{task_id}/export/{format}", params(("task_id" = String, Path), ("format" = String, Path, example = "html")), responses((status = OK), (status = "4XX", body = Problem)))]
async fn export(
    State(service): State<Service>,
    Path((id, format)): Path<(String, String)>,
) -> Reply<impl IntoResponse> {
    let format: ExportFormat = format
        .parse()
        .map_err(|error| ServiceError::NotFound(format!("{error}")))?;
    let headers = [
        (header::CONTENT_TYPE, format.media_type().to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!(
                "{}; filename=\"{}\"",
                if format == ExportFormat::Html {
                    "inline"
                } else {
                    "attachment"
                },
                format.file_name()
            ),
        ),
        // The page holds sources' words, so it gets no share in this origin.
        (
            header::CONTENT_SECURITY_POLICY,
            "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"
                .to_owned(),
        ),
    ];
    Ok((headers, service.export(task_id(&id)?, format).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Recipients {
    /// Addresses, with commas between. By default, the server's SMTP_TO.
    to_addrs: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Mailed {
    sent_to: Vec<String>,
}

/// Mails a completed task's report.
#[utoipa::path(post, path = "/research/{task_id}/email", params(("task_id" = String, Path), Recipients), responses((status = OK, body = Mailed), (status = "4XX", body = Problem), (status = BAD_GATEWAY, body = Problem)))]
async fn email(
    State(service): State<Service>,
    Path(id): Path<String>,
    Query(recipients): Query<Recipients>,
) -> Reply<Json<Mailed>> {
    let id = service.completed(task_id(&id)?).await?.task.task_id;
    let to: Vec<_> = recipients
        .to_addrs
        .iter()
        .flat_map(|list| list.split(','))
        .map(str::trim)
        .filter(|to| !to.is_empty())
        .map(str::to_owned)
        .collect();
    Ok(Json(Mailed {
        sent_to: mail_report(service.0.setup.config(), &service.folder(id), &to).await?,
    }))
}
