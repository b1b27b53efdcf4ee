//! REST routes: links.

use utoipa_axum::router::OpenApiRouter;

use crate::server::App;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
}
