//! The error as one that Leptos's server functions can give.

use server_fn::codec::JsonEncoding;
use server_fn::error::{FromServerFnError, ServerFnErrorErr};

use crate::text::{common, layout};
use crate::{Error, ErrorCode};

impl FromServerFnError for Error {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(cause: ServerFnErrorErr) -> Self {
        match cause {
            // No answer, or one from a proxy in duan's place.
            _ if cfg!(target_arch = "wasm32") => ErrorCode::Unavailable.because(layout::no_answer()),
            ServerFnErrorErr::Args(cause)
            | ServerFnErrorErr::MissingArg(cause)
            | ServerFnErrorErr::Deserialization(cause) => {
                ErrorCode::InvalidRequest.because(common::unreadable_request(cause))
            }
            _ => ErrorCode::Internal.because(common::internal()),
        }
    }
}
